"""Keeps the body of a side-on game in its plane, whichever move or rounding took it out."""

from silkline._core.collision.geometry import Geometry
from silkline._core.collision.queries import RAY, cast
from silkline._core.maths.vector import NORTH
from silkline._core.model.body import Body, capsule_of, set_velocity
from silkline._core.model.knobs import Knobs
from silkline._core.model.modes import fall
from silkline._core.model.names import Reason, is_flying, is_grounded
from silkline._core.motion.contact import place
from silkline._core.runtime.doors import kernel
from silkline.spatial.values import Vec3

# In metres: a drift that is only rounding, and needs no sweep.
ROUNDING = 1e-9
# A move that drives the body across the plane faster than this, in m/s, has no way on within it.
LEAVING_SPEED = 1.0


@kernel
def _at_y(vector: Vec3, y: float) -> Vec3:
    return Vec3(vector.x, y, vector.z)


@kernel
def keep_to_plane(world: Geometry, tuning: Knobs, body: Body, y: float) -> None:
    """Only a surface that slants across the plane can bar the way back. A flat level has none."""
    drift = body.position.y - y
    if drift != 0.0:
        is_overlapping = body.frame.is_crushed or body.cleared_radius == 0.0
        shape = RAY if is_overlapping else capsule_of(tuning)
        if abs(drift) < ROUNDING or not cast(world, shape, body.position, NORTH * -drift).found:
            place(body, _at_y(body.position, y))
    is_driven = not (is_flying(body.mode) or is_grounded(body.mode))
    is_leaving = is_driven and abs(body.velocity.y) > LEAVING_SPEED
    # It is booked as drag, because it only ever takes speed away.
    body.forces.drag += set_velocity(tuning, body, _at_y(body.velocity, 0.0))
    body.footing.bump = _at_y(body.footing.bump, 0.0)
    if is_leaving:
        fall(body, Reason.BLOCKED)
