"""Glide on lift and drag. Lift is square to the velocity, so it gives no energy."""

from __future__ import annotations

from typing import TYPE_CHECKING

from silkline._core.assist.assists import allow_speed
from silkline._core.assist.chain import drop_chained_webs
from silkline._core.collision.geometry import NO_PART
from silkline._core.maths.elementary import atan2
from silkline._core.maths.vector import (
    ZERO,
    capped,
    clamp,
    cross,
    dot,
    flatten,
    is_longer,
    norm,
    right_of,
    saturate,
    unit,
)
from silkline._core.model.knobs import Group, knob, option
from silkline._core.model.modes import announce, change_mode, fall
from silkline._core.model.names import EventKind, Mode, Reason
from silkline._core.runtime.doors import inlined, kernel, rare
from silkline.spatial.values import Vec3

if TYPE_CHECKING:
    from silkline._core.roster import FullBody, FullKnobs

# Looking fully up or down asks for a path at this sine. A level look asks for a level path.
STEEPEST_PATH = 0.7
# In 1/s: how fast the path is brought to that slope, and round to the course.
PITCH_RATE, TURN_RATE = 2.5, 2.5
# The body lies forward by this tangent.
LEAN = 3.0


# fmt: off
class GlideKnobs(Group):
    """Trading height for distance."""

    enabled: bool = option(True, "Off, the glide button does nothing.")
    lift: float = knob(0.025, unit="1/m", low=0, high=1,
        doc="The most lift is this times speed squared. Too low and it is a fall; too high and "
            "it is a parachute.")
    drag: float = knob(0.005, unit="1/m", low=0, high=1,
        doc="In place of `body.drag`. A steady glide goes lift over drag metres for each it falls.")
    turning: float = knob(25.0, unit="m/s^2", low=0, high=100,
        doc="Toward the look. A real banked turn would be too wide for a street.")
# fmt: on


@kernel
def start(body: FullBody) -> None:
    change_mode(body, Mode.GLIDE, Reason.LET_GO)
    announce(body, EventKind.GLIDE, Reason.NONE, NO_PART)


@kernel
def end(body: FullBody, reason: Reason) -> None:
    body.tilt = ZERO
    announce(body, EventKind.GLIDE_END, reason, NO_PART)


@inlined
def act(tuning: FullKnobs, body: FullBody) -> None:
    if body.intent.down.glide or body.mode == Mode.GLIDE:
        _act(tuning, body)


@rare
def _act(tuning: FullKnobs, body: FullBody) -> None:
    intent = body.intent
    is_asked = intent.down.glide and tuning.glide.enabled
    if is_asked and intent.pressed.glide:
        drop_chained_webs(tuning, body)
    # With dive held too, the later press wins.
    is_free = body.mode == Mode.AIR and not (intent.down.dive and tuning.dive.enabled)
    if body.mode == Mode.GLIDE and (intent.pressed.dive or not is_asked):
        fall(body, Reason.LET_GO)
    elif is_asked and (is_free or (body.mode == Mode.DIVE and intent.pressed.glide)):
        start(body)
    if body.mode == Mode.GLIDE:
        body.tilt = unit(flatten(body.velocity)) * (
            LEAN * saturate(norm(flatten(body.velocity)) / 15.0)
        )
        allow_speed(body)


@kernel
def _bending(tuning: FullKnobs, body: FullBody, way: Vec3, speed: float) -> Vec3:
    """The acceleration across the path."""
    level = unit(flatten(way)) if is_longer(flatten(way), 1e-3) else body.intent.course
    side = right_of(level)
    above = cross(side, way)
    # No more lift than holds the slope that is asked for, or a dive's speed would be a loop.
    wanted = tuning.body.gravity * above.z + PITCH_RATE * speed * (
        STEEPEST_PATH * body.intent.climb - way.z
    )
    lift = clamp(wanted, 0.0, tuning.glide.lift * speed * speed)
    off = atan2(dot(body.intent.course, side), dot(body.intent.course, level))
    most = tuning.glide.turning
    return above * lift + side * clamp(TURN_RATE * off * norm(flatten(body.velocity)), -most, most)


@inlined
def modify(tuning: FullKnobs, body: FullBody) -> None:
    if body.mode == Mode.GLIDE:
        _modify(tuning, body)


@rare
def _modify(tuning: FullKnobs, body: FullBody) -> None:
    modifiers, speed, way = body.modifiers, norm(body.velocity), unit(body.velocity)
    modifiers.drag, modifiers.fastest_fall = 0.0, 0.0
    modifiers.skips_brake = modifiers.steers_itself = True
    # A push across the velocity lengthens it a little in each tick, but never by more than drag.
    slowed = body.velocity / (1.0 + tuning.glide.drag * speed * tuning.tick)
    bent = slowed + _bending(tuning, body, way, speed) * tuning.tick
    modifiers.acceleration += (capped(bent, speed) - body.velocity) * tuning.tick_rate
