"""What the web buttons do: fire, hold, chain and let go."""

from __future__ import annotations

from typing import TYPE_CHECKING, Annotated

from silkline._core.assist import anchors, chain, side_on
from silkline._core.assist.assists import HELD, help_from, is_chained
from silkline._core.collision.geometry import Geometry
from silkline._core.maths.vector import is_longer
from silkline._core.model.body import HANDS, Command, Rope, is_roped, pivot_of
from silkline._core.model.events import NO_HAND, note
from silkline._core.model.hooks import web_caught
from silkline._core.model.names import EventKind, Mode, Reason, is_grounded
from silkline._core.moves import slingshot
from silkline._core.moves.jump import leap
from silkline._core.ropes.grip import tie, untie
from silkline._core.ropes.laws import longest_rope
from silkline._core.runtime.doors import inlined, kernel, rare
from silkline._core.runtime.record import Record, Rows

if TYPE_CHECKING:
    from silkline._core.roster import FullBody, FullKnobs

# A held button that found no anchor tries again after this long, in seconds.
RETRY_SECONDS = 0.05


class Hand(Record):
    # Its web came from a saved game, so the next press takes hold of that one and fires none.
    is_resuming: bool


class Web(Record):
    retry_in: float
    is_retrying: bool
    hands: Annotated[Rows[Hand], HANDS]


@inlined
def _reason_to_let_go(world: Geometry, tuning: FullKnobs, body: FullBody, rope: Rope) -> Reason:
    if not world.parts[rope.part].present:
        return Reason.PART_REMOVED
    if tuning.rope.is_damper and is_longer(body.position - pivot_of(rope), longest_rope(tuning)):
        return Reason.TOO_LONG
    if rope.assisted and is_chained(tuning, body):
        is_running = is_grounded(body.mode) and body.intent.effort > HELD
        if is_running or chain.is_spent(tuning, body, rope):
            return Reason.CHAIN
    return Reason.NONE


@rare
def _fire(world: Geometry, tuning: FullKnobs, body: FullBody, command: Command, hand: int) -> None:
    """With one hand, or with NO_HAND for whichever suits."""
    candidates, web = anchors.new_candidates(), body.web
    best = candidates[anchors.choose(world, tuning, body, command, candidates, hand)[0]]
    if best.refusal != Reason.NONE:
        # Only the first miss is an event. The retries that follow it are not.
        if body.intent.pressed.swing or hand != NO_HAND or not web.is_retrying:
            note(body.log, EventKind.MISS, best.refusal, hand, best.anchor, 0.0, best.part)
        web.is_retrying, web.retry_in = hand == NO_HAND, RETRY_SECONDS
        return
    if hand == NO_HAND:
        assisted = tuning.assist.strength > 0.0 and not command.has_aim
        tie(body, best.hand, best.anchor, best.pivot, best.part, assisted)
    else:
        untie(body, hand, Reason.LET_GO)
        tie(body, hand, best.anchor, best.anchor, best.part, False)
    rope = body.ropes[body.last_hand]
    rope.is_fired, rope.is_clear, rope.last_end = True, best.is_shot, body.position
    web.is_retrying = False
    web.hands[body.last_hand].is_resuming = False
    web_caught(tuning, body)


@kernel
def leap_if_asked(tuning: FullKnobs, body: FullBody) -> bool:
    """Holding swing on the ground leaps: on the press, and again while the stick is held."""
    intent = body.intent
    is_asked = intent.pressed.swing or (intent.down.swing and intent.effort > HELD)
    if body.mode == Mode.GROUND and is_asked and help_from(tuning, tuning.assist.leap) > 0.0:
        leap(tuning, body)
        return True
    return False


@kernel
def _press(world: Geometry, tuning: FullKnobs, body: FullBody, command: Command, hand: int) -> None:
    rope, own = body.ropes[hand], body.web.hands[hand]
    if not (own.is_resuming and rope.held and rope.is_fired and not rope.assisted):
        _fire(world, tuning, body, command, hand)
    own.is_resuming = False


@kernel
def _work_each_hand(world: Geometry, tuning: FullKnobs, body: FullBody, command: Command) -> None:
    for hand in range(HANDS):
        rope, is_down = body.ropes[hand], command.swing_right if hand else command.swing_left
        was_down, rope.is_button_down = rope.is_button_down, is_down and tuning.rope.two_hands
        if rope.is_button_down and not was_down:
            _press(world, tuning, body, command, hand)
        elif was_down and not rope.is_button_down:
            untie(body, hand, Reason.LET_GO)
        if rope.held:
            reason = _reason_to_let_go(world, tuning, body, rope)
            if reason != Reason.NONE:
                untie(body, hand, reason)


@kernel
def _is_due(tuning: FullKnobs, body: FullBody) -> bool:
    is_too_high = tuning.body.side_on and not side_on.has_fallen_enough(tuning, body)
    return chain.is_due(tuning, body) and not is_too_high


@rare
def _stand_down(world: Geometry, tuning: FullKnobs, body: FullBody) -> None:
    """The game has taken the webs away. That costs no stumble, and fires no slingshot."""
    body.web.is_retrying = False
    for hand in range(HANDS):
        rope = body.ropes[hand]
        rope.is_button_down = False
        if rope.held and rope.is_fired:
            rope.assisted = False
            untie(body, hand, Reason.LET_GO)
            slingshot.forget(body)
        elif rope.held and _reason_to_let_go(world, tuning, body, rope) != Reason.NONE:
            untie(body, hand, _reason_to_let_go(world, tuning, body, rope))


@kernel
def act(world: Geometry, tuning: FullKnobs, body: FullBody, command: Command) -> None:
    if not tuning.swing.enabled:
        _stand_down(world, tuning, body)
        return
    web = body.web
    if body.intent.released.swing or is_roped(body):
        web.is_retrying = False
    if body.intent.released.swing:
        for hand in range(HANDS):
            if not body.ropes[hand].is_button_down:
                untie(body, hand, Reason.LET_GO)
    _work_each_hand(world, tuning, body, command)
    if body.intent.down.swing and not is_roped(body):
        has_leapt = leap_if_asked(tuning, body)
        web.retry_in -= tuning.tick
        is_due = web.retry_in <= 0.0 if web.is_retrying else has_leapt or _is_due(tuning, body)
        is_next = is_due and body.mode == Mode.AIR and is_chained(tuning, body)
        if body.intent.pressed.swing or is_next:
            _fire(world, tuning, body, command, NO_HAND)
