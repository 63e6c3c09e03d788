"""Keeps a reel or an anchor from straining a rope without limit.

Two ropes that are nearly in line act as a lever: a little shortening moves the body a long way,
and without bound as they come straight. So the reel stalls, and a rope that its anchor goes on
pulling is let go.
"""

import math

from silkline._core.maths.vector import is_longer, norm, saturate
from silkline._core.model.body import (
    HANDS,
    LEFT,
    RIGHT,
    Body,
    Rope,
    free_length,
    pivot_of,
    pivot_velocity,
)
from silkline._core.model.knobs import Knobs
from silkline._core.model.names import Reason, is_grounded
from silkline._core.ropes import laws
from silkline._core.ropes.grip import untie
from silkline._core.runtime.doors import kernel, rare

# Leverage is the sine of the ropes' sag. The reel slows from the first, and stops at the second.
FULL_REEL, STALLED = 0.65, 0.15
# An anchor may move the body at this speed, in m/s, or at this many times its own.
GENTLE_SPEED, MOST_GEARING = 10.0, 1.5
STRAIGHT = 0.02
# Two elastic ropes are stretched against each other by this share of a hard pull.
MOST_STRAIN = 0.2
# Anchors that part more slowly than this, in m/s, are still.
STILL = 1e-3
# A rope that is forced to be this much too long, in metres, is let go.
MOST_EXCESS = 2.0


@kernel
def _leverage(one: float, other: float, span: float) -> float:
    """For two taut ropes of these lengths, from pivots `span` apart."""
    slack = (one + other - span) * (one + other + span)
    return math.sqrt(max(slack, 0.0) / (4.0 * one * other))


@kernel
def _longest(tuning: Knobs, body: Body, rope: Rope) -> float:
    """The free length of a rope that is strained as far as it may be."""
    if laws.is_elastic(tuning, rope):
        return max(free_length(rope) + MOST_STRAIN * laws.most_stretch(tuning, rope), 1e-3)
    return max(free_length(rope), norm(body.position - pivot_of(rope)), 1e-3)


@kernel
def _drawn(rope: Rope) -> float:
    return laws.shortening(rope) - rope.reel_speed


@kernel
def _speed_of(body: Body, rope: Rope) -> float:
    """Of what pulls at its far end, in the world."""
    return norm(pivot_velocity(rope) + body.frame.velocity) + abs(_drawn(rope))


@kernel
def _is_torn(tuning: Knobs, body: Body, rope: Rope) -> bool:
    """Whether a moving part or a loose thing is forcing the two ends apart."""
    is_forced = body.frame.is_pushed or not rope.is_firm or is_longer(rope.lag.velocity, STILL)
    is_forced = is_forced or rope.lag.draw_speed > STILL
    if not is_forced or rope.is_drawing or rope.strongest_pull < math.inf:
        return False
    longest = free_length(rope) + laws.most_stretch(tuning, rope) + MOST_EXCESS
    return norm(body.position - pivot_of(rope)) > longest and (
        rope.is_firm or not laws.is_elastic(tuning, rope)
    )


@rare
def _ease_two(tuning: Knobs, body: Body, seconds: float) -> None:
    left, right = body.ropes[LEFT], body.ropes[RIGHT]
    one, other = _longest(tuning, body, left), _longest(tuning, body, right)
    apart = pivot_of(right) - pivot_of(left)
    span = norm(apart)
    reeled = max(left.reel_speed, 0.0) + max(right.reel_speed, 0.0)
    if reeled > 0.0:
        share = saturate(
            (_leverage(one, other, span + reeled * seconds) - STALLED) / (FULL_REEL - STALLED)
        )
        for rope in (left, right):
            if share < 1.0:
                rope.reel_speed = min(rope.reel_speed, tuning.rope.reel_speed * share)
    later = norm(apart + (pivot_velocity(right) - pivot_velocity(left)) * seconds)
    parting = (later - span) / seconds + _drawn(left) + _drawn(right)
    if parting > STILL:
        leverage = _leverage(one, other, span + parting * seconds)
        allowed = max(GENTLE_SPEED, MOST_GEARING * parting)
        if leverage < STRAIGHT or parting > 2.0 * leverage * allowed:
            is_left_faster = _speed_of(body, left) > _speed_of(body, right)
            untie(body, LEFT if is_left_faster else RIGHT, Reason.OVERSTRETCHED)


@rare
def ease(tuning: Knobs, body: Body, seconds: float) -> None:
    if tuning.rope.is_damper:
        return
    if body.ropes[LEFT].is_firm and body.ropes[RIGHT].is_firm:
        _ease_two(tuning, body, seconds)
    for hand in range(HANDS):
        rope = body.ropes[hand]
        if rope.held and _is_torn(tuning, body, rope):
            untie(body, hand, Reason.OVERSTRETCHED)
        if rope.is_firm and tuning.rope.stiffness > 0.0 and not rope.is_drawing:
            # While a surface or the other rope holds the body, this slips, and stores up no fling.
            over = norm(body.position - pivot_of(rope)) - free_length(rope)
            if body.touch.is_blocked or is_grounded(body.mode) or body.ropes[1 - hand].is_drawing:
                rope.length += max(over - laws.most_stretch(tuning, rope), 0.0)
