"""The help in a side-on game, where walls are in the way and anchors are often on a ceiling."""

import math

from silkline._core.collision.geometry import Geometry
from silkline._core.collision.queries import RAY, cast, nearest_of_kind, new_triangles, triangle_of
from silkline._core.maths.elementary import sin_cos
from silkline._core.maths.vector import EAST, UP, capped, dot, flatten, unit
from silkline._core.model.body import Body, Rope, pivot_of
from silkline._core.model.knobs import Knobs
from silkline._core.runtime.doors import kernel
from silkline.spatial.values import Vec3

# A beam may slip between the rays, so the surfaces nearest to these places are tried too. They
# are shares of the ideal reach ahead and up.
PROBES = (
    (1.0, 1.0), (0.6, 1.0), (1.4, 1.0), (1.0, 0.5), (1.0, 1.5), (0.3, 0.6), (1.5, 0.5), (0.3, 1.5),
)  # fmt: skip
# The other rays fan out between these, in radians above the level.
LOWEST_RAY, HIGHEST_RAY = math.radians(12.0), math.radians(88.0)
# In metres. A web is aimed this far inside a face, whose nearest point is often its very edge.
INSET = 0.1
# A swing needs the way to be open for this many times the distance to its anchor.
SWING_ROOM = 1.3
# As shares of `flow.anchor_height` under an anchor: the top of the flight that follows its swing,
# and where the next web is fired. Without these each swing ends higher, until it hits the ceiling.
HEADROOM, FIRING_DEPTH = 0.4, 0.55
# A roof ahead is sought by rays at these tangents. As shares of `flow.anchor_height`: their length,
# and how far under that roof the flight stays.
ROOF_RISES, ROOF_REACH, ROOF_ROOM = (0.2, 0.35, 0.55, 0.9), 1.8, 0.25
# No swing ends before it climbs at this tangent.
LEAST_CLIMB = 0.25
# The next web waits for no faster a fall than this share of `flow.top_speed`, and for no less room
# below than this many times `flow.clearance`.
FASTEST_FALL, LEAST_ROOM = 0.48, 1.6
# Nor for longer than this many times `flow.swing_time`.
LONGEST_FLIGHT = 2.0


@kernel
def _in_plane(way: Vec3) -> Vec3:
    return Vec3(way.x, 0.0, way.z)


@kernel
def _ahead(body: Body) -> Vec3:
    return EAST * math.copysign(1.0, body.intent.course.x)


@kernel
def open_sky(tuning: Knobs, body: Body) -> float:
    """The `skyline` where no roof is seen."""
    return body.position.z + tuning.rope.range + tuning.flow.anchor_height


@kernel
def roof_ahead(world: Geometry, tuning: Knobs, body: Body) -> float:
    """The height of the lowest underside that a flight from here might meet."""
    lowest, reach = open_sky(tuning, body), ROOF_REACH * tuning.flow.anchor_height
    for rise in ROOF_RISES:
        hit = cast(world, RAY, body.position, unit(_ahead(body) + UP * rise) * reach)
        if hit.found and hit.normal.z < -0.1:
            lowest = min(lowest, hit.point.z)
    return lowest


@kernel
def way_to_try(
    world: Geometry, tuning: Knobs, body: Body, ideal: tuple[float, float], index: int, count: int
) -> Vec3:
    """One of `count` directions, given how far ahead and up the ideal anchor is."""
    ahead = _ahead(body)
    if index >= len(PROBES):
        share = (index - len(PROBES)) / (count - len(PROBES) - 1)
        sine, cosine = sin_cos(LOWEST_RAY + (HIGHEST_RAY - LOWEST_RAY) * share)
        return ahead * cosine + UP * sine
    way = ahead * (PROBES[index][0] * ideal[0]) + UP * (PROBES[index][1] * ideal[1])
    near = nearest_of_kind(world, body.position + way, 0.0, tuning.rope.range / 2.0, True)
    if not near.found:
        return way
    triangle = triangle_of(world, near.part, near.triangle, new_triangles()[0])
    inward = _in_plane((triangle.a + triangle.b + triangle.c) / 3.0 - near.point)
    return _in_plane(near.point + capped(inward, INSET) - body.position)


@kernel
def is_walled_in(world: Geometry, body: Body, anchor: Vec3) -> bool:
    """Whether something stands where the body would pass under the anchor."""
    return cast(world, RAY, body.position, flatten(anchor - body.position) * SWING_ROOM).found


@kernel
def has_risen_enough(tuning: Knobs, body: Body, rope: Rope) -> bool:
    """Whether to let go now would carry the body as near to the anchor, or a roof, as is wise."""
    pivot, velocity = pivot_of(rope), body.velocity
    height = tuning.flow.anchor_height
    top = min(pivot.z - HEADROOM * height, body.senses.skyline - ROOF_ROOM * height)
    return (
        velocity.z > LEAST_CLIMB * abs(velocity.x)
        and dot(body.position - pivot, body.intent.course) > 0.0
        and velocity.z * velocity.z > 2.0 * tuning.body.gravity * (top - body.position.z)
    )


@kernel
def has_fallen_enough(tuning: Knobs, body: Body) -> bool:
    """For the next web of a chain."""
    depth = body.ropes[body.last_hand].anchor.z - body.position.z
    fastest = FASTEST_FALL * tuning.flow.top_speed
    if tuning.body.max_fall_speed > 0.0:
        fastest = min(fastest, tuning.body.max_fall_speed / 2.0)
    return (
        depth > FIRING_DEPTH * tuning.flow.anchor_height
        or body.velocity.z < -fastest
        or body.position.z - body.senses.street_height < LEAST_ROOM * tuning.flow.clearance
        or body.since_rope > tuning.flow.swing_time * LONGEST_FLIGHT
    )
