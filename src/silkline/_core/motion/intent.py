"""Turns the player's input into what the rest of the step asks about."""

import math

from silkline._core.assist.assists import HELD, help_from
from silkline._core.maths.vector import flatten, is_longer, norm, right_of, unit
from silkline._core.model.body import Body, Command, Intent
from silkline._core.model.buttons import BUTTONS
from silkline._core.model.knobs import Knobs
from silkline._core.runtime.doors import inlined, kernel
from silkline._core.runtime.record import Record, viewer
from silkline.spatial.values import Vec3

# A full stick to the side turns the course by the angle with this tangent.
STICK_TURN = 0.5
# The stick is pulled back beyond this.
PULLED_BACK = 0.5
# The sines of the pitch at which a look starts to ask for height, and asks for all it can.
LEVEL_LOOK, STEEP_LOOK = 0.17, 0.64
# The buttons are a byte each, and are read eight at a time. A command has padding after them.
_BUTTON_MASKS = tuple(
    int.from_bytes(b"\1" * len(BUTTONS[first : first + 8]), "little")
    for first in range(0, len(BUTTONS), 8)
)


class _Eight(Record):
    flags: int


_eights_of = viewer(_Eight)


@kernel
def read_buttons(intent: Intent, command: Command) -> None:
    for word in range(len(_BUTTON_MASKS)):
        down = _eights_of(command)[word].flags & _BUTTON_MASKS[word]
        was_down, _eights_of(intent.down)[word].flags = _eights_of(intent.down)[word].flags, down
        _eights_of(intent.pressed)[word].flags = down & ~was_down
        _eights_of(intent.released)[word].flags = was_down & ~down
    if intent.pressed.jump:
        intent.since_jump_press = 0.0


@inlined
def read_sticks(tuning: Knobs, body: Body, command: Command) -> None:
    """And the look. No tick changes what this finds, so a command that is held is read once."""
    intent, right, forward = body.intent, command.move_right, command.move_forward
    level = flatten(command.look)
    if is_longer(level, 1e-9):
        intent.heading = flatten(level / norm(level))
    intent.course = intent.heading
    can_reverse = tuning.swing.enabled and help_from(tuning, tuning.assist.turn_round) > 0.0
    intent.is_reversed = can_reverse and command.swing and forward < -PULLED_BACK
    if intent.is_reversed:
        intent.course, forward = -intent.heading, -forward
    effort = max(forward, 0.0)
    if right != 0.0:
        intent.course = unit(intent.course + right_of(intent.heading) * (STICK_TURN * right))
        effort = norm(Vec3(right, effort, 0.0))
    intent.effort = min(effort, 1.0)
    intent.is_moving = max(intent.effort, -forward) > HELD
    intent.climb, steepness = 0.0, abs(command.look.z) - LEVEL_LOOK
    if steepness > 0.0:
        intent.climb = math.copysign(
            min(steepness / (STEEP_LOOK - LEVEL_LOOK), 1.0), command.look.z
        )
    intent.is_dead_ahead = command.move_forward > 0.7 and abs(right) < 0.3


@kernel
def wants_to_jump(tuning: Knobs, body: Body) -> bool:
    return body.intent.since_jump_press <= tuning.jump.buffer_time
