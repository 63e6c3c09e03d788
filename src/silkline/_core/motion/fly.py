"""Off the ground, with a rope or without."""

from silkline._core.collision.geometry import Geometry
from silkline._core.maths.vector import UP, ZERO, capped, dot
from silkline._core.model.body import Body
from silkline._core.model.frames import has_frames
from silkline._core.model.knobs import Knobs
from silkline._core.model.names import Mode, is_falling
from silkline._core.motion.contact import sweep_and_land
from silkline._core.ropes.energy import affordable_speed
from silkline._core.ropes.solving import restrain
from silkline._core.runtime.doors import inlined, kernel
from silkline.spatial.values import Vec3


@kernel
def energy_of(tuning: Knobs, velocity: Vec3, height: float) -> float:
    """For each kilogram."""
    return dot(velocity, velocity) / 2.0 + tuning.body.gravity * height


@inlined
def plan_move(tuning: Knobs, body: Body, kick: Vec3, seconds: float) -> Vec3:
    """Give the body its velocity for the end of the step; returns the move that leads there.

    Gravity comes in two halves, either side of the move, which makes free flight the exact
    parabola.
    """
    velocity = body.velocity + kick
    drop = -tuning.body.gravity * seconds
    fastest = body.modifiers.fastest_fall
    if fastest > 0.0:
        floor = min(body.velocity.z, -fastest) if body.modifiers.keeps_fall else -fastest
        drop = max(drop, floor - velocity.z)
    body.unroped_energy = energy_of(tuning, velocity, body.position.z)
    body.forces.gravity = UP * (drop * (tuning.body.mass / seconds))
    later = UP * (drop / 2.0)
    velocity += later
    if body.mode == Mode.SWING:
        # On a rope every force comes in halves, or one that lifts would make the tension flicker.
        held_back = kick * (0.0 if tuning.rope.is_damper else 0.5)
        velocity = restrain(tuning, body, velocity - held_back, ZERO, seconds)
        later += held_back
    body.velocity = velocity + later
    return velocity * seconds


@inlined
def fly(world: Geometry, tuning: Knobs, body: Body, kick: Vec3) -> None:
    sweep_and_land(world, tuning, body, plan_move(tuning, body, kick, tuning.tick))
    if body.touch.is_blocked and is_falling(body.mode) and not has_frames(world, body):
        # A fall that a surface has held back does not earn the speed of a whole one.
        body.velocity = capped(body.velocity, affordable_speed(tuning, body, 0.0))
