"""Pull back against two ropes, and let go."""

from __future__ import annotations

from typing import TYPE_CHECKING

from silkline._core.assist.assists import allow_speed
from silkline._core.collision.geometry import NO_PART
from silkline._core.maths.vector import UP, dot, saturate, unit
from silkline._core.model.body import HANDS, LEFT, RIGHT, Command, pivot_of, set_velocity
from silkline._core.model.knobs import Group, knob, option
from silkline._core.model.modes import announce, lift_off
from silkline._core.model.names import EventKind, Reason, is_flying, is_grounded
from silkline._core.motion.intent import PULLED_BACK
from silkline._core.ropes.grip import untie_all
from silkline._core.ropes.laws import is_taut
from silkline._core.runtime.doors import kernel, rare
from silkline._core.runtime.record import Record
from silkline.spatial.values import Vec3

if TYPE_CHECKING:
    from silkline._core.roster import FullBody, FullKnobs

# Ropes this near their length, in metres, are being pulled against.
STRAINED = 0.5
# A draw eases off over this long, in seconds, and under this share it does not fire.
EASE_SECONDS = 1.0
LEAST_DRAW = 0.2
# So that a shot from level anchors still leaves the ground.
LOFT = 0.2


# fmt: off
class SlingshotKnobs(Group):
    """Pulling back against two ropes, and letting go."""

    enabled: bool = option(True, "Off, two ropes only hold.")
    speed: float = knob(40.0, unit="m/s", low=0, high=150,
        doc="At full draw. Too high and the first wall comes before the first web.")
    draw_time: float = knob(1.0, unit="s", low=0.05, high=10,
        doc="To full draw. Too short and it replaces swinging; too long and it is a chore.")
# fmt: on


class Slingshot(Record):
    draw: float
    way: Vec3


@kernel
def forget(body: FullBody) -> None:
    body.slingshot.draw = 0.0


@rare
def _draw(tuning: FullKnobs, body: FullBody, command: Command) -> None:
    left, right, here, sling = body.ropes[LEFT], body.ropes[RIGHT], body.position, body.slingshot
    is_strained = is_taut(left, here, STRAINED) and is_taut(right, here, STRAINED)
    is_pulling = is_strained and command.move_forward < -PULLED_BACK
    change = 1.0 / tuning.slingshot.draw_time if is_pulling else -1.0 / EASE_SECONDS
    sling.draw = saturate(sling.draw + change * tuning.tick)
    sling.way = unit(unit(unit(pivot_of(left) - here) + unit(pivot_of(right) - here)) + UP * LOFT)


@kernel
def _is_let_fly(body: FullBody) -> bool:
    """Not if another move took the ropes, or the body, or if a rope broke."""
    for hand in range(HANDS):
        rope = body.ropes[hand]
        if not (rope.held or rope.released_for in (Reason.LET_GO, Reason.JUMP)):
            return False
    return is_grounded(body.mode) or is_flying(body.mode)


@rare
def _shoot(tuning: FullKnobs, body: FullBody) -> None:
    sling = body.slingshot
    untie_all(body, Reason.LET_GO)
    lift_off(body, Reason.THROWN)
    speed = sling.draw * tuning.slingshot.speed + max(-dot(body.velocity, sling.way), 0.0)
    body.forces.tension += set_velocity(tuning, body, body.velocity + sling.way * speed)
    allow_speed(body)
    announce(body, EventKind.SLINGSHOT, Reason.NONE, NO_PART)


@kernel
def act(tuning: FullKnobs, body: FullBody, command: Command) -> None:
    if tuning.slingshot.enabled and body.ropes[LEFT].held and body.ropes[RIGHT].held:
        _draw(tuning, body, command)
        return
    if tuning.slingshot.enabled and body.slingshot.draw >= LEAST_DRAW and _is_let_fly(body):
        _shoot(tuning, body)
    forget(body)
