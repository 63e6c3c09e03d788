"""Feels for walls with a fan of level rays, and finds the push that keeps the body off them."""

import math

from silkline._core.collision.geometry import Capsule, Geometry
from silkline._core.collision.queries import RAY, Contact, cast
from silkline._core.maths.elementary import sin_cos
from silkline._core.maths.vector import ZERO, dot, flatten, norm, right_of, saturate, unit
from silkline._core.model.body import Body
from silkline._core.model.knobs import Knobs
from silkline._core.runtime.doors import kernel
from silkline.spatial.values import Vec3

# Each ray: its angle from the heading in degrees, and the share of the full reach it has.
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
# The push would stop the body this far from a wall, which also repels within the second distance.
WALL_MARGIN = 2.0
WALL_CUSHION = 3.5
CUSHION_STIFFNESS = 3.3
# A wall that faces the heading more squarely than this cosine is met head on. The push from it
# goes aside by the first tangent, or by the second toward a way past.
HEAD_ON = 0.85
DODGE, DODGE_PAST = 1.1, 3.0
# In metres: a way past lies this far to a side of the course, and is open this far beyond the wall.
WAYS_PAST, OPEN_BEYOND = (0.0, 1.8, -1.8, 3.6, -3.6), 8.0
# It has room for a body this many times as wide.
PASSING_GIRTH = 2.0
# A wall that faces the heading at all is in the way only within this of the path, in metres.
# Otherwise the far side of every cross street would be avoided.
FACING = 0.6
IN_THE_WAY = 1.9
# Two directions are the same, for a player's aim, beyond this cosine.
SQUARELY = 0.92


@kernel
def _is_wanted(world: Geometry, body: Body, normal: Vec3, reach: float) -> bool:
    """Whether the look, the stick and the motion all point squarely into a wall that faces so."""
    heading, level = body.intent.heading, flatten(body.velocity)
    is_straight = dot(unit(level), heading) > SQUARELY or norm(level) < 5.0
    is_aiming = body.modifiers.seeks_walls and body.intent.is_dead_ahead and is_straight
    if not (is_aiming and dot(normal, heading) < -FACING):
        return False
    hit = cast(world, RAY, body.position, heading * (reach + SHORTEST_WHISKER))
    is_square = dot(hit.normal, heading) < -SQUARELY and dot(hit.normal, normal) > SQUARELY
    return is_square and world.parts[hit.part].wall_run


@kernel
def _side_to_pass(world: Geometry, tuning: Knobs, body: Body, hit: Contact, away: Vec3) -> float:
    """1 or -1 to go right or left of a wall that only juts into the course. 0 if it bars it."""
    course, to_wall = body.intent.course, hit.point - body.position
    side, shape = right_of(course), Capsule(PASSING_GIRTH * tuning.body.radius, 0.0)
    likelier = math.copysign(1.0, dot(body.velocity, side))
    for offset in WAYS_PAST:
        aim = course * -dot(to_wall, away) + side * (likelier * offset)
        if not cast(world, shape, body.position, aim + unit(aim) * OPEN_BEYOND).found:
            return math.copysign(1.0, likelier * offset if offset else -dot(to_wall, side))
    return 0.0


@kernel
def _urgency(body: Body, heading: Vec3, hit: Contact, away: Vec3) -> float:
    """In m/s^2, along `away`."""
    gap, closing = dot(body.position - hit.point, away), max(-dot(body.velocity, away), 0.0)
    stopping = closing * closing / (2.0 * max(gap - WALL_MARGIN, 0.5))
    if dot(away, heading) < -FACING:
        aside = abs(dot(hit.point - body.position, right_of(heading)))
        stopping *= saturate(2.0 - aside / IN_THE_WAY)
    return stopping + CUSHION_STIFFNESS * max(WALL_CUSHION - gap, 0.0)


@kernel
def _without_braking(push: Vec3, heading: Vec3) -> Vec3:
    return push - heading * min(dot(push, heading), 0.0)


@kernel
def _push_from(
    world: Geometry, tuning: Knobs, body: Body, heading: Vec3, hit: Contact, reach: float
) -> Vec3:
    """It turns the body, and brakes it only before a wall with no way past."""
    away, side = unit(flatten(hit.normal)), right_of(heading)
    urgency, is_head_on = _urgency(body, heading, hit, away), dot(away, heading) < -HEAD_ON
    if urgency == 0.0:
        return ZERO
    if is_head_on and not tuning.body.side_on:
        past = _side_to_pass(world, tuning, body, hit, away)
        if past != 0.0:
            dodge = unit(away + side * (DODGE_PAST * past))
            return _without_braking(dodge * urgency, heading)
    if _is_wanted(world, body, hit.normal, reach):
        return ZERO
    if not is_head_on:
        return _without_braking(away * urgency, heading)
    turn = dot(body.intent.course * 4.0 + away, side)
    return unit(away + side * math.copysign(DODGE, turn)) * urgency


@kernel
def wall_push(world: Geometry, tuning: Knobs, body: Body) -> Vec3:
    """The strongest push from a wall on each side, added together. Also notes the room ahead."""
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
        push = _push_from(world, tuning, body, heading, hit, full_reach)
        if dot(push, side) > 0.0:
            from_left = push if norm(push) > norm(from_left) else from_left
        else:
            from_right = push if norm(push) > norm(from_right) else from_right
    return from_left + from_right
