"""Off the ground, with a rope or without."""

from silkline._core.body import Body, Mode
from silkline._core.contact import glide
from silkline._core.geometry import Geometry
from silkline._core.jit import kernel
from silkline._core.knobs import Knobs
from silkline._core.rope import restrain
from silkline._core.vector import UP, ZERO
from silkline.spatial.values import Vec3


@kernel
def plan_move(tuning: Knobs, body: Body, kick: Vec3, seconds: float) -> Vec3:
    """Give the body its velocity for the end of the step; returns the move that leads there.

    Gravity comes in two halves, either side of the move, which makes free flight the exact
    parabola.
    """
    velocity = body.velocity + kick
    fall = -tuning.body.gravity * seconds
    if tuning.body.max_fall_speed > 0.0:
        fall = max(fall, -tuning.body.max_fall_speed - velocity.z)
    body.forces.gravity = UP * (fall * tuning.body.mass / seconds)
    velocity += UP * (fall / 2.0)
    if body.mode == Mode.SWING and not tuning.rope.is_damper:
        velocity = restrain(tuning, body, velocity, ZERO, seconds)
    body.velocity = velocity + UP * (fall / 2.0)
    return velocity * seconds


@kernel
def fly(world: Geometry, tuning: Knobs, body: Body, kick: Vec3) -> None:
    glide(world, tuning, body, plan_move(tuning, body, kick, tuning.tick))
