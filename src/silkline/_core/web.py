"""What the swing button does: fire, hold, chain and let go."""

from silkline._core import anchors, assists, chain
from silkline._core.assists import HELD, help_from
from silkline._core.body import HANDS, Body, Command, Mode, Rope, is_roped, pivot_of
from silkline._core.events import NO_HAND, Kind, Reason, note
from silkline._core.geometry import Geometry
from silkline._core.grip import tie, untie, untie_all
from silkline._core.jit import kernel
from silkline._core.knobs import Knobs
from silkline._core.moves.jump import leap
from silkline._core.rope import longest_rope
from silkline._core.vector import norm

RETRY_SECONDS = 0.05


@kernel
def _chains(tuning: Knobs, body: Body) -> bool:
    return body.intent.swing and help_from(tuning, tuning.assist.chain) > 0.0


@kernel
def _reason_to_let_go(world: Geometry, tuning: Knobs, body: Body, rope: Rope) -> Reason:
    if not world.parts[rope.part].present:
        return Reason.PART_REMOVED
    if norm(body.position - pivot_of(rope)) > longest_rope(tuning):
        return Reason.TOO_LONG
    if rope.assisted and _chains(tuning, body):
        is_grounded = body.mode == Mode.GROUND and body.intent.effort > HELD
        if is_grounded or chain.is_spent(tuning, body, rope):
            return Reason.CHAIN
    return Reason.NONE


@kernel
def _fire(world: Geometry, tuning: Knobs, body: Body, command: Command) -> None:
    candidates = anchors.new_candidates()
    best = candidates[anchors.choose(world, tuning, body, command, candidates)]
    if best.refusal == Reason.NONE:
        assisted = tuning.assist.strength > 0.0 and not command.has_aim
        tie(body, best.hand, best.anchor, best.pivot, best.part, assisted)
        return
    # One miss is news; the retries that follow it are not.
    if body.intent.swing_pressed or not body.is_retrying:
        note(body.log, Kind.MISS, best.refusal, NO_HAND, best.anchor, 0.0)
    body.is_retrying, body.retry_in = True, RETRY_SECONDS


@kernel
def leap_if_asked(tuning: Knobs, body: Body) -> bool:
    """Holding swing on the ground leaps: on the press, and again while the stick is held."""
    intent = body.intent
    is_asked = intent.swing_pressed or (intent.swing and intent.effort > HELD)
    if body.mode == Mode.GROUND and is_asked and help_from(tuning, tuning.assist.leap) > 0.0:
        leap(tuning, body)
        return True
    return False


@kernel
def work_the_web(world: Geometry, tuning: Knobs, body: Body, command: Command) -> None:
    if body.intent.swing_released:
        untie_all(body, Reason.LET_GO)
        body.is_retrying = False
    for hand in range(HANDS):
        if body.ropes[hand].held:
            reason = _reason_to_let_go(world, tuning, body, body.ropes[hand])
            if reason != Reason.NONE:
                untie(body, hand, reason)

    if body.intent.swing and not is_roped(body):
        leapt = leap_if_asked(tuning, body)
        body.retry_in -= tuning.tick
        is_due = body.retry_in <= 0.0 if body.is_retrying else leapt or chain.is_due(tuning, body)
        is_chained = is_due and _chains(tuning, body) and body.mode == Mode.AIR
        if body.intent.swing_pressed or is_chained:
            _fire(world, tuning, body, command)

    for hand in range(HANDS):
        rope = body.ropes[hand]
        if rope.held:
            if rope.assisted:
                assists.tend(tuning, body, rope, tuning.tick)
            rope.age += tuning.tick
            rope.driven_for = rope.driven_for + tuning.tick if body.intent.effort > HELD else 0.0
