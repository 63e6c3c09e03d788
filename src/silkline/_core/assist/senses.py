"""What the assists see: the street below and the walls ahead. Never the route."""

import math

from silkline._core.assist import side_on
from silkline._core.assist.assists import HELD, is_chaining
from silkline._core.collision.geometry import Geometry
from silkline._core.collision.queries import RAY, cast
from silkline._core.maths.elementary import sin_cos
from silkline._core.maths.vector import DOWN, ZERO, dot, flatten, norm, right_of, saturate, unit
from silkline._core.model.body import HANDS, Body, tether_of
from silkline._core.model.knobs import Knobs
from silkline._core.model.names import is_grounded
from silkline._core.runtime.doors import kernel
from silkline.spatial.values import Vec3

LOOK_INTERVAL = 1.0 / 15.0
# The street is sought no further down than this, in metres.
DEEPEST_STREET = 150.0
# Over a side-on level's pit the body must not think itself high, and let itself fall. There the
# street is no further below the clearance than this share of `flow.anchor_height`.
DEEPEST_SIDE_ON = 0.7

# Each wall ray: its angle from the heading in degrees, and the share of the full reach it has.
WHISKERS = (
    (0.0, 1.0),
    (10.0, 1.0),
    (-10.0, 1.0),
    (35.0, 0.5),
    (-35.0, 0.5),
    (90.0, 0.0),
    (-90.0, 0.0),
)
_WHISKER_WAYS = tuple((*sin_cos(math.radians(degrees)), share) for degrees, share in WHISKERS)
WHISKER_SECONDS = 1.5
SHORTEST_WHISKER = 5.5
# A wall is braked for so as to stop this far from it, and repels within the second distance.
WALL_MARGIN = 2.0
WALL_CUSHION = 3.5
CUSHION_STIFFNESS = 3.3
# A wall that faces the heading more squarely than this cosine is dodged, not just braked for.
HEAD_ON = 0.85
DODGE = 1.1
# A wall that faces the heading at all is in the way only within this of the path, in metres.
# Otherwise the far side of every cross street would be braked for.
FACING = 0.6
IN_THE_WAY = 1.9
# Two directions are the same, for a player's aim, beyond this cosine.
SQUARELY = 0.92

# A web is in sight if nothing is further than this, in metres, in front of its anchor.
ANCHOR_MARGIN = 0.3


@kernel
def street_height(world: Geometry, tuning: Knobs, body: Body) -> float:
    """The higher of the floors straight below and 45 degrees ahead."""
    height = body.position.z - DEEPEST_STREET
    if tuning.body.side_on:
        height = (
            body.position.z - tuning.flow.clearance - DEEPEST_SIDE_ON * tuning.flow.anchor_height
        )
    for direction in (DOWN, DOWN + body.intent.course):
        hit = cast(world, RAY, body.position, direction * (body.position.z - height))
        if hit.found and hit.normal.z >= tuning.run.floor_cosine:
            height = hit.point.z
    return height


@kernel
def is_in_sight(world: Geometry, position: Vec3, anchor: Vec3) -> bool:
    web = anchor - position
    return not cast(world, RAY, position, web - unit(web) * ANCHOR_MARGIN).found


@kernel
def _wanted_wall(world: Geometry, body: Body, reach: float) -> Vec3:
    """The normal of a wall that the look, the stick and the motion all point squarely into."""
    heading = body.intent.heading
    is_straight = (
        dot(unit(flatten(body.velocity)), heading) > SQUARELY or norm(flatten(body.velocity)) < 5.0
    )
    if not (body.modifiers.seeks_walls and body.intent.is_dead_ahead and is_straight):
        return ZERO
    hit = cast(world, RAY, body.position, heading * (reach + SHORTEST_WHISKER))
    is_wanted = dot(hit.normal, heading) < -SQUARELY and world.parts[hit.part].wall_run
    return hit.normal if is_wanted else ZERO


@kernel
def _wall_push(world: Geometry, body: Body) -> Vec3:
    """The strongest push from a wall on each side, added together."""
    level = flatten(body.velocity)
    heading = unit(level) if norm(level) > 1.0 else body.intent.course
    side = right_of(heading)
    from_left = from_right = ZERO
    body.senses.room_ahead = math.inf
    full_reach = WALL_CUSHION + WHISKER_SECONDS * norm(level)
    for sine, cosine, share in _WHISKER_WAYS:
        reach = max(share * full_reach, SHORTEST_WHISKER)
        if reach < body.clearance and not body.is_carried:
            continue
        hit = cast(world, RAY, body.position, (heading * cosine + side * sine) * reach)
        if not hit.found or abs(hit.normal.z) > 0.7:
            continue
        closing = -dot(heading, hit.normal)
        if closing > 0.0:
            room = dot(body.position - hit.point, hit.normal) / closing
            body.senses.room_ahead = min(body.senses.room_ahead, room)
        # Only a wall that nearly faces the look can be the wanted one, so most need no more rays.
        is_facing = dot(hit.normal, body.intent.heading) < -FACING
        if is_facing and dot(hit.normal, _wanted_wall(world, body, full_reach)) > SQUARELY:
            continue
        away = unit(flatten(hit.normal))
        gap, closing = dot(body.position - hit.point, away), max(-dot(level, away), 0.0)
        stopping = closing * closing / (2.0 * max(gap - WALL_MARGIN, 0.5))
        if dot(away, heading) < -FACING:
            stopping *= saturate(2.0 - abs(dot(hit.point - body.position, side)) / IN_THE_WAY)
        if dot(away, heading) < -HEAD_ON:
            turn = dot(body.intent.course * 4.0 + away, side)
            away = unit(away + side * math.copysign(DODGE, turn))
        push = away * (stopping + CUSHION_STIFFNESS * max(WALL_CUSHION - gap, 0.0))
        if dot(push, side) > 0.0:
            from_left = push if norm(push) > norm(from_left) else from_left
        else:
            from_right = push if norm(push) > norm(from_right) else from_right
    return from_left + from_right


@kernel
def look_around(world: Geometry, tuning: Knobs, body: Body) -> None:
    senses = body.senses
    if tuning.assist.strength == 0.0 or not is_chaining(body):
        senses.next_look = senses.room_ahead = 0.0
        return
    senses.next_look -= tuning.tick
    if senses.next_look > tuning.tick / 2.0:
        return
    senses.next_look, senses.room_ahead = LOOK_INTERVAL, 0.0
    senses.street_height = street_height(world, tuning, body)
    if tuning.body.side_on:
        senses.skyline = side_on.roof_ahead(world, tuning, body)
    avoids = (
        tuning.assist.wall_avoidance and not is_grounded(body.mode) and body.intent.effort > HELD
    )
    senses.wall_push = _wall_push(world, body) if avoids else ZERO
    for hand in range(HANDS):
        rope = body.ropes[hand]
        if rope.held and rope.assisted:
            in_sight = is_in_sight(world, body.position, tether_of(rope))
            rope.blocked_for = 0.0 if in_sight else rope.blocked_for + LOOK_INTERVAL
