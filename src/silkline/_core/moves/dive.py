"""Dive for speed, which the next swing keeps. With enough of it, that swing is a loop."""

from __future__ import annotations

import math
from typing import TYPE_CHECKING

from silkline._core.assist.assists import allow_speed
from silkline._core.assist.chain import drop_chained_webs
from silkline._core.collision.geometry import NO_PART
from silkline._core.maths.vector import DOWN, dot, is_longer, norm, unit
from silkline._core.model.body import HANDS, Rope, free_length, pivot_of
from silkline._core.model.events import note
from silkline._core.model.knobs import Group, knob, option
from silkline._core.model.modes import announce, change_mode, fall
from silkline._core.model.names import EventKind, Mode, Reason
from silkline._core.motion.fly import energy_of
from silkline._core.runtime.doors import inlined, kernel, rare
from silkline._core.runtime.record import Record

if TYPE_CHECKING:
    from silkline._core.roster import FullBody, FullKnobs

# A swing that starts this soon after a dive, in seconds, keeps the dive's speed.
MEMORY = 0.6
# That swing's web reels this many times as fast, and bears the square of it.
FIRMNESS = 2.0
# A rope stays taut over the top if the body has 1.5 g times its length in energy. With a margin:
LOOP_ENERGY = 1.7
# A rope is reeled in to make a loop only if this share of it, or more, would be left.
LEAST_SHARE_LEFT = 0.55
# A swing that has not gone round after this long, in seconds, becomes an ordinary one.
LONGEST_SECONDS = 8.0


# fmt: off
class DiveKnobs(Group):
    """Falling head first, for speed."""

    enabled: bool = option(True, "Off, the dive button does nothing.")
    acceleration: float = knob(20.0, unit="m/s^2", low=0, high=100,
        doc="On top of gravity. Too low and a dive needs a tower; too high and it is a slam.")
    speed: float = knob(55.0, unit="m/s", low=5, high=200,
        doc="The fastest fall of a dive. Too low and no swing has enough for a loop.")
    loop: bool = option(True, "Reel the next web in far enough to go over the top.")
# fmt: on


class Dive(Record):
    # Whether the body is in the swing that follows a dive.
    is_swinging: bool
    is_over_the_top: bool
    # How much longer, in seconds, a new swing would count as following the dive.
    remembered: float


@kernel
def start(body: FullBody) -> None:
    change_mode(body, Mode.DIVE, Reason.NONE)
    announce(body, EventKind.DIVE, Reason.NONE, NO_PART)


@kernel
def end(body: FullBody, reason: Reason) -> None:
    announce(body, EventKind.DIVE_END, reason, NO_PART)


@kernel
def act(tuning: FullKnobs, body: FullBody) -> None:
    if body.intent.down.dive and tuning.dive.enabled:
        if body.intent.pressed.dive:
            drop_chained_webs(tuning, body)
        if body.mode == Mode.AIR:
            start(body)
    elif body.mode == Mode.DIVE:
        fall(body, Reason.LET_GO)
    dive = body.dive
    dive.remembered = MEMORY if body.mode == Mode.DIVE else max(dive.remembered - tuning.tick, 0.0)


@kernel
def _has_speed_to_keep(tuning: FullKnobs, body: FullBody) -> bool:
    return body.dive.remembered > 0.0 and is_longer(body.velocity, tuning.flow.top_speed)


@kernel
def web_caught(tuning: FullKnobs, body: FullBody) -> None:
    body.dive.is_swinging, body.dive.remembered = _has_speed_to_keep(tuning, body), 0.0


@kernel
def forget(body: FullBody) -> None:
    body.dive.is_swinging, body.dive.remembered = False, 0.0


@kernel
def _looping_length(tuning: FullKnobs, body: FullBody, rope: Rope) -> float:
    """The length to reel to for a loop, or infinity if there is to be none."""
    if not (rope.held and tuning.dive.loop):
        return math.inf
    energy = energy_of(tuning, body.velocity, body.position.z - pivot_of(rope).z)
    length = energy / (LOOP_ENERGY * max(tuning.body.gravity, 1e-6))
    return length if length > LEAST_SHARE_LEFT * free_length(rope) else math.inf


@inlined
def modify(tuning: FullKnobs, body: FullBody) -> None:
    if body.dive.remembered > 0.0:
        _remember(tuning, body)
    if body.mode == Mode.DIVE or body.dive.is_swinging:
        _modify(tuning, body)


@rare
def _remember(tuning: FullKnobs, body: FullBody) -> None:
    body.modifiers.keeps_fall, body.modifiers.wants_flat_web = (
        True,
        _has_speed_to_keep(tuning, body),
    )


@rare
def _modify(tuning: FullKnobs, body: FullBody) -> None:
    modifiers = body.modifiers
    if body.mode == Mode.DIVE:
        modifiers.acceleration += DOWN * tuning.dive.acceleration
        modifiers.drag, modifiers.skips_brake = 0.0, True
        modifiers.fastest_fall = tuning.dive.speed
    elif body.dive.is_swinging and body.mode == Mode.SWING:
        modifiers.drag, modifiers.fastest_fall, modifiers.firmness = 0.0, 0.0, FIRMNESS
        modifiers.skips_brake = modifiers.keeps_energy = modifiers.keeps_web = True
        for hand in range(HANDS):
            length = _looping_length(tuning, body, body.ropes[hand])
            modifiers.reel_to = min(modifiers.reel_to, length)


@kernel
def react(tuning: FullKnobs, body: FullBody) -> None:
    """The swing that follows a dive becomes an ordinary one when it has gone round, or cannot."""
    dive = body.dive
    if not (dive.is_swinging and body.mode == Mode.SWING):
        dive.is_swinging = dive.is_over_the_top = False
        return
    allow_speed(body)
    for hand in range(HANDS):
        rope = body.ropes[hand]
        if not rope.held:
            continue
        outward, is_rising = unit(body.position - pivot_of(rope)), body.velocity.z > 0.0
        dive.is_over_the_top = dive.is_over_the_top or (outward.z > 0.8 and not is_rising)
        is_round = dive.is_over_the_top and outward.z < 0.0 and is_rising
        is_past = dot(outward, body.intent.course) > 0.3 and is_rising
        falls_short = is_past and _looping_length(tuning, body, rope) == math.inf
        if is_round:
            note(
                body.log,
                EventKind.LOOP,
                Reason.NONE,
                hand,
                body.position,
                norm(body.velocity),
                rope.part,
            )
            # The chain sees a swing that is ripe, and lets go on the way up.
            rope.driven_for = 1.5 * tuning.flow.leisure
        if is_round or falls_short or rope.age > LONGEST_SECONDS:
            dive.is_swinging = dive.is_over_the_top = False
