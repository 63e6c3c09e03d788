"""A sharp turn of the look whips the body round a corner, on a short web to that side."""

from __future__ import annotations

from typing import TYPE_CHECKING, Annotated

from silkline._core.assist.anchors import LONGEST_OFFSET
from silkline._core.assist.assists import HELD, is_chained
from silkline._core.assist.chain import drop_chained_webs
from silkline._core.collision.geometry import Capsule, Geometry
from silkline._core.collision.queries import RAY, cast, nothing_within
from silkline._core.maths.elementary import atan2, sin_cos
from silkline._core.maths.vector import (
    UP,
    ZERO,
    dot,
    flatten,
    is_longer,
    is_zero,
    norm,
    right_of,
    unit,
)
from silkline._core.model.body import HANDS, LEFT, RIGHT, pivot_of
from silkline._core.model.knobs import Group, option
from silkline._core.model.modes import announce
from silkline._core.model.names import EventKind, Mode, Reason
from silkline._core.ropes.grip import tie, untie
from silkline._core.runtime.doors import kernel, rare
from silkline._core.runtime.record import Record
from silkline.spatial.values import Vec3

if TYPE_CHECKING:
    from silkline._core.roster import FullBody, FullKnobs

# In m/s, and in seconds: the least speed that needs a whip, and the longest that one lasts.
LEAST_SPEED, LONGEST_SECONDS = 14.0, 2.0
# It starts when the path is beyond the first cosine of the course, and ends within the second.
SHARP_TURN, DONE = 0.6, 0.98
# In m/s^2: the hardest turn that it plans. Wider turns are tried at these multiples of its radius.
TURNING = 62.0
WIDER = (1.0, 1.35, 1.8)
# A turn that would be clear after one of these waits, in seconds, is waited for.
WAITS = (0.0, 0.2, 0.4, 0.6)
# In metres: the room that a turn should have, or must have; and how far the way out is followed.
ROOMS, WAY_OUT = (2.5, 1.0), 20.0
RETRY_SECONDS = 0.05
# The look has turned while it is beyond this cosine of its own mean, which follows at this rate.
TURNED, HABIT_RATE = 0.9, 1.2
CHORDS = 4
# Rays for the anchor, as their shares ahead and up for each one to the side.
RAYS = ((0.0, 0.3), (-0.5, 0.4), (0.5, 0.4), (0.0, 1.0), (-1.2, 0.6), (1.2, 0.8))


# fmt: off
class WhipKnobs(Group):
    """Sharp turns."""

    enabled: bool = option(True, "Off, a sharp turn is left to the steering.")
# fmt: on


class Whip(Record):
    is_on: bool
    is_waiting: bool
    hand: Annotated[int, range(HANDS)]
    not_before: float
    # The course as it has lately been.
    usual_course: Vec3


@kernel
def forget(body: FullBody) -> None:
    body.whip.is_on = body.whip.is_waiting = False
    body.whip.usual_course = ZERO


@kernel
def modify(body: FullBody) -> None:
    whip, modifiers = body.whip, body.modifiers
    if whip.is_on or whip.is_waiting:
        modifiers.steers_itself = True
    if whip.is_on:
        modifiers.keeps_web = modifiers.holds_length = True


@kernel
def _is_clear(
    world: Geometry, body: FullBody, start: Vec3, side: Vec3, radius: float, room: float
) -> bool:
    """Whether a level turn from `start`, and the way on from it, touch nothing."""
    ahead, course, ball = unit(flatten(body.velocity)), body.intent.course, Capsule(room, 0.0)
    angle, last = atan2(abs(dot(course, side)), dot(course, ahead)), start
    for chord in range(1, CHORDS + 1):
        sine, cosine = sin_cos(angle * chord / CHORDS)
        point = start + (ahead * sine + side * (1.0 - cosine)) * radius
        if cast(world, ball, last, point - last).found:
            return False
        last = point
    return not cast(world, ball, last, course * WAY_OUT).found


@rare
def _plan(world: Geometry, body: FullBody, side: Vec3) -> tuple[float, float]:
    """How long to wait, and the radius to turn on, which is 0 if no turn is clear."""
    level = flatten(body.velocity)
    for room in ROOMS:
        for wait in WAITS:
            if cast(world, Capsule(room, 0.0), body.position, level * wait).found:
                break
            for wider in WIDER:
                radius = dot(level, level) / TURNING * wider
                if _is_clear(world, body, body.position + level * wait, side, radius, room):
                    return wait, radius
    return 0.0, 0.0


@rare
def start(world: Geometry, tuning: FullKnobs, body: FullBody, side: Vec3, radius: float) -> None:
    """Nothing happens unless there is something on that side to web, near enough to the pivot."""
    level, best, least = flatten(body.velocity), nothing_within(0.0), LONGEST_OFFSET
    # As high as a conical pendulum's, so that the turn is level.
    pivot = (
        body.position
        + side * radius
        + UP * (tuning.body.gravity * radius * radius / dot(level, level))
    )
    for ahead, up in RAYS:
        way = unit(side + unit(level) * ahead + UP * up)
        hit = cast(world, RAY, body.position, way * tuning.rope.range)
        if hit.found and world.parts[hit.part].takes_web and norm(hit.point - pivot) < least:
            best, least = hit, norm(hit.point - pivot)
    if best.found:
        drop_chained_webs(tuning, body)
        whip = body.whip
        whip.is_on, whip.hand = True, RIGHT if dot(side, right_of(level)) > 0.0 else LEFT
        tie(body, whip.hand, best.point, pivot, best.part, True)
        body.ropes[whip.hand].is_fired = True
        announce(body, EventKind.WHIP, Reason.NONE, best.part)


@kernel
def _is_free(body: FullBody) -> bool:
    """Flying, with no rope but the chain's."""
    left, right = body.ropes[LEFT], body.ropes[RIGHT]
    has_own_rope = (left.held and not left.assisted) or (right.held and not right.assisted)
    return (body.mode == Mode.AIR or body.mode == Mode.SWING) and not has_own_rope


@kernel
def act(world: Geometry, tuning: FullKnobs, body: FullBody) -> None:
    whip, level, course = body.whip, flatten(body.velocity), body.intent.course
    if not tuning.whip.enabled:
        whip.is_on = whip.is_waiting = False
        return
    is_able = is_chained(tuning, body) and body.intent.effort > HELD
    share = min(HABIT_RATE * tuning.tick, 1.0) if not is_zero(whip.usual_course) else 1.0
    whip.usual_course += (course - whip.usual_course) * share
    if whip.is_on:
        rope = body.ropes[whip.hand]
        is_round = dot(unit(level), course) > DONE or dot(
            pivot_of(rope) - body.position, course
        ) < 0.0 < dot(level, course)
        if not (is_able and rope.held and rope.assisted):
            whip.is_on = False
        elif is_round or rope.age > LONGEST_SECONDS or body.mode != Mode.SWING:
            whip.is_on = False
            untie(body, whip.hand, Reason.CHAIN)
        return
    # A body that a wall has knocked aside is not turning a corner.
    is_sharp = (
        dot(whip.usual_course, course) < TURNED
        and is_longer(level, LEAST_SPEED)
        and dot(level, course) < SHARP_TURN * norm(level)
    )
    if not (is_sharp and is_able and _is_free(body)) or body.modifiers.keeps_web:
        whip.is_waiting = False
    elif body.time >= whip.not_before and not body.intent.pressed.swing:
        right = right_of(unit(level))
        side = right if dot(course, right) >= 0.0 else -right
        wait, radius = _plan(world, body, side)
        if radius == 0.0 and dot(course, unit(level)) < -DONE:
            # Right round, either side will do.
            side = -side
            wait, radius = _plan(world, body, side)
        whip.is_waiting, whip.not_before = wait > 0.0, body.time + RETRY_SECONDS
        if radius > 0.0 and wait == 0.0:
            start(world, tuning, body, side, radius)
