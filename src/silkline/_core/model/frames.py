"""The frame that a tick is worked out in: that of whatever the body rides or hangs from.

So the forces, the caps and the assists need not know that anything moves.
"""

from silkline._core.collision.geometry import Geometry
from silkline._core.collision.poses import surface_velocity
from silkline._core.maths.vector import DOWN, ZERO, is_zero
from silkline._core.model.body import HANDS, Body
from silkline._core.model.knobs import Knobs
from silkline._core.runtime.doors import kernel
from silkline.spatial.values import Vec3


@kernel
def change_frame(body: Body, velocity: Vec3) -> Vec3:
    """The body goes on as before, seen from another frame. Returns what that adds to a velocity."""
    change = body.frame.velocity - velocity
    body.frame.velocity, body.has_plain_rope = velocity, False
    body.velocity += change
    for hand in range(HANDS):
        body.ropes[hand].lag.velocity += change
    return change


@kernel
def has_frames(world: Geometry, body: Body) -> bool:
    """Whether there is anything to do about them."""
    return world.clock.mover_count > 0 or not is_zero(body.frame.velocity)


@kernel
def board(world: Geometry, body: Body, part: int, point: Vec3) -> Vec3:
    """Take the frame of a part that the body has touched. Returns as `change_frame` does."""
    is_aboard, body.frame.part = body.frame.part == part, part
    if is_aboard or not has_frames(world, body):
        return ZERO
    return change_frame(body, surface_velocity(world, part, point))


@kernel
def foot_of(tuning: Knobs, position: Vec3) -> Vec3:
    """The centre of the capsule's lower end. A floor that carries this point keeps touching."""
    return position + DOWN * tuning.body.half_spine
