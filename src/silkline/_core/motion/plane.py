"""Keeps the body of a side-on game in its plane, whichever move or rounding took it out."""

from silkline._core.collision.geometry import Geometry
from silkline._core.collision.queries import RAY, cast, nearest
from silkline._core.model.body import Body, capsule_of, set_velocity
from silkline._core.model.knobs import Knobs
from silkline._core.model.modes import fall
from silkline._core.model.names import Reason, is_flying, is_grounded
from silkline._core.motion.contact import place
from silkline._core.runtime.doors import kernel, rare
from silkline.spatial.values import Vec3

# In metres: a drift that is only rounding, and needs no check; and a loss of room that is none.
ROUNDING, SAME_ROOM = 1e-9, 1e-6
# A move that drives the body across the plane faster than this, in m/s, has no way on within it.
LEAVING_SPEED = 1.0


@kernel
def _at_y(vector: Vec3, y: float) -> Vec3:
    return Vec3(vector.x, y, vector.z)


@kernel
def _is_way_back(world: Geometry, tuning: Knobs, start: Vec3, goal: Vec3) -> bool:
    """A sweep would not do: a body that is pressed to a flat face catches on its diagonal."""
    shape = capsule_of(tuning)
    room_now = nearest(world, start, shape.half_spine, shape.radius).measure
    room_there = nearest(world, goal, shape.half_spine, shape.radius).measure
    return room_there > room_now - SAME_ROOM and not cast(world, RAY, start, goal - start).found


@rare
def keep_to_plane(world: Geometry, tuning: Knobs, body: Body, y: float) -> None:
    """Only a surface that slants across the plane can bar the way back. A flat level has none."""
    drift, goal = abs(body.position.y - y), _at_y(body.position, y)
    if drift > 0.0 and (drift < ROUNDING or _is_way_back(world, tuning, body.position, goal)):
        place(body, goal)
    is_driven = not (is_flying(body.mode) or is_grounded(body.mode))
    is_leaving = is_driven and abs(body.velocity.y) > LEAVING_SPEED
    # It is booked as drag, because it only ever takes speed away.
    body.forces.drag += set_velocity(tuning, body, _at_y(body.velocity, 0.0))
    body.footing.bump = _at_y(body.footing.bump, 0.0)
    if is_leaving:
        fall(body, Reason.BLOCKED)
