"""The assists that act as forces, and those that tend a rope. Accelerations are in m/s^2."""

import math

from silkline._core.assist import side_on
from silkline._core.assist.fit import fitted, lowness
from silkline._core.maths.vector import (
    ZERO,
    are_zeros,
    bits_in,
    capped,
    clamp,
    dot,
    flatten,
    inverse_root,
    is_longer,
    norm,
    right_of,
    saturate,
    unit,
)
from silkline._core.model.body import (
    HANDS,
    LONG_AGO,
    Body,
    Rope,
    free_length,
    pivot_of,
    pivot_velocity,
)
from silkline._core.model.knobs import Knobs
from silkline._core.model.names import Mode, is_grounded
from silkline._core.runtime.doors import inlined, kernel
from silkline.spatial.values import Vec3

# The stick counts as held beyond this.
HELD = 0.2
# Flight this soon after a rope, in seconds, is still part of the chain.
CHAIN_MEMORY = 1.0

# The push fades over this much speed below the top speed. Above it, the brake grows at this rate.
FADE_SPEED = 4.5
BRAKE_GAIN = 2.8
MOST_BRAKE = 10.0
# After a stumble, the top speed on a rope is lower by this share.
STUMBLE_SHARE = 0.3
# Reeling speeds a swing up. It fades out toward this many times the top speed, and past that a
# second brake acts on the whole velocity, at this rate.
RUNAWAY = 1.45
RUNAWAY_GAIN = 6.0
# Speed earned above the cap fades at the first rate, in m/s^2, plus its own size at the second.
SURGE_FADE, SURGE_DECAY = 0.3, 0.12
STUMBLE_SECONDS = 3.0

# Sideways speed is damped at this rate, in 1/s, but for a band that is left to sway.
STEERING_GAIN = 4.5
SWAY_GAIN = 0.85
SWAY_SPEED = 4.0
# Of the speed that steering takes from the side, this share is given back along the course.
CARVE = 0.5
MOST_ROPE_GUIDANCE = 30.0
MOST_AIR_GUIDANCE = 20.0

SETTLE_RATE = 1.0
# How fast, in m/s, the pivot of a hanging body returns to the true anchor.
PIVOT_RETURN_SPEED = 3.0

REEL_SPEED = 20.0
REEL_GAIN = 2.4
SHORTEST_REELED = 6.0
# A side-on level may have no floor, so a web is reeled to this many times `flow.anchor_height`.
LONGEST_SIDE_ON = 1.15
# Looking up or down moves the bottom of the arc by this share of the clearance.
CLIMB_CLEARANCE = 0.25
# In a low place: the reel's gain and its shortest rope, and the clearance as a share of the room.
LOW_REEL_GAIN, LOW_REELED, LOW_CLEARANCE = 3.5, 7.0, 0.32
# A low wall is soon run over, and so is avoided only by this share.
LOW_WARINESS = 0.55

CATCH_SECONDS = 0.38
CATCH_PULL = 80.0
# A soft web pays out before the sum of all accelerations passes this.
MOST_JOLT = 95.0


@kernel
def help_from(tuning: Knobs, switch: bool) -> float:
    return tuning.assist.strength if switch else 0.0


@kernel
def is_chaining(body: Body) -> bool:
    """Whether the player is swinging, as against walking or hopping about."""
    return body.intent.down.swing or body.since_rope < CHAIN_MEMORY


@kernel
def is_chained(tuning: Knobs, body: Body) -> bool:
    """Whether the assist is letting go of webs, and firing new ones, for the player."""
    return body.intent.down.swing and help_from(tuning, tuning.assist.chain) > 0.0


@kernel
def allow_speed(body: Body) -> None:
    """Lift the speed cap to the present speed, so that the brake does not undo a move."""
    body.earned_speed = norm(flatten(body.velocity))


@inlined
def ease_speed_cap(tuning: Knobs, body: Body, seconds: float) -> None:
    """Bring the cap back toward the top speed, after a stumble or a surge."""
    if are_zeros(bits_in(Vec3(body.surge, body.earned_speed, body.stumble))):
        return
    on_foot = is_grounded(body.mode)
    fade = tuning.run.acceleration if on_foot else SURGE_FADE + SURGE_DECAY * body.surge
    body.stumble = max(body.stumble - seconds / STUMBLE_SECONDS, 0.0)
    body.surge = max(body.surge - fade * seconds, body.earned_speed - tuning.flow.top_speed, 0.0)
    body.earned_speed = 0.0


@kernel
def _overspeed(tuning: Knobs, body: Body) -> float:
    stumble = STUMBLE_SHARE * body.stumble if body.mode == Mode.SWING else 0.0
    return norm(flatten(body.velocity)) - tuning.flow.top_speed * (1.0 - stumble) - body.surge


@kernel
def throttle(tuning: Knobs, body: Body) -> float:
    """The share of the push and the boost that the speed cap lets through."""
    cut = saturate(1.0 + _overspeed(tuning, body) * (1.0 / FADE_SPEED))
    return 1.0 - cut * help_from(tuning, tuning.assist.speed_cap)


@inlined
def _steering(tuning: Knobs, body: Body) -> Vec3:
    course = body.intent.course
    side = right_of(course)
    drift, ahead = dot(body.velocity, side), dot(body.velocity, course)
    band = SWAY_SPEED * tuning.flow.sway
    sway = clamp(drift, -band, band)
    sideways = -STEERING_GAIN * (drift - sway) - SWAY_GAIN * sway
    onward = CARVE * abs(sideways) * saturate(abs(drift) / max(ahead, 1.0))
    if body.intent.is_reversed:
        onward += STEERING_GAIN * max(-ahead, 0.0)
    return side * sideways + course * onward


@inlined
def guidance(tuning: Knobs, body: Body) -> Vec3:
    """Steering, wall avoidance, the brake and settling, for a body off the ground."""
    assist, intent = tuning.assist, body.intent
    total = ZERO
    if is_chaining(body) and intent.effort > 0.0 and not body.modifiers.steers_itself:
        steering = _steering(tuning, body) if assist.steering else ZERO
        wariness = fitted(1.0, LOW_WARINESS, lowness(tuning, body, body.position.z))
        walls = body.senses.wall_push * wariness if assist.wall_avoidance else ZERO
        most = MOST_ROPE_GUIDANCE if body.mode == Mode.SWING else MOST_AIR_GUIDANCE
        total += capped(capped(steering, most) + walls, most) * intent.effort
    if assist.speed_cap and not body.modifiers.skips_brake:
        brake = clamp(BRAKE_GAIN * _overspeed(tuning, body), 0.0, MOST_BRAKE * (1.0 + body.stumble))
        if brake > 0.0:
            total -= unit(flatten(body.velocity)) * brake
        too_fast = RUNAWAY * tuning.flow.top_speed + body.surge
        if body.mode == Mode.SWING and is_longer(body.velocity, too_fast):
            runaway = norm(body.velocity) - too_fast
            total -= unit(body.velocity) * clamp(RUNAWAY_GAIN * runaway, 0.0, 3.0 * MOST_BRAKE)
    if assist.settle and body.mode == Mode.SWING and intent.effort < HELD:
        total -= capped(_speed_about_anchor(body) * SETTLE_RATE, MOST_BRAKE) * (
            1.0 - intent.effort / HELD
        )
    return total * assist.strength


@kernel
def _speed_about_anchor(body: Body) -> Vec3:
    """Zero on a slack rope: only a rope that bears weight can take energy out."""
    for hand in range(HANDS):
        rope = body.ropes[hand]
        if rope.held and norm(body.position - pivot_of(rope)) > free_length(rope) - 0.1:
            return body.velocity - pivot_velocity(rope)
    return ZERO


@kernel
def wanted_clearance(tuning: Knobs, body: Body, anchor_height: float) -> float:
    usual, room = tuning.flow.clearance, anchor_height - body.senses.street_height
    when_low = min(max(LOW_CLEARANCE * room, tuning.body.height), usual)
    clearance = fitted(usual, when_low, lowness(tuning, body, anchor_height))
    return clearance * (1.0 + CLIMB_CLEARANCE * body.intent.climb)


@inlined
def _reel(tuning: Knobs, body: Body, rope: Rope, seconds: float) -> None:
    strength = help_from(tuning, tuning.assist.reel)
    pivot, low = pivot_of(rope), lowness(tuning, body, rope.anchor.z)
    shortest, least, longest = (
        fitted(SHORTEST_REELED, LOW_REELED, low),
        SHORTEST_REELED,
        body.modifiers.reel_to,
    )
    if tuning.body.side_on:
        shortest = least = SHORTEST_REELED * tuning.scale
        longest = min(longest, LONGEST_SIDE_ON * tuning.flow.anchor_height)
    slack = free_length(rope) - max(norm(body.position - pivot), least)
    rope.length -= max(slack, 0.0) * strength
    clears = pivot.z - body.senses.street_height - wanted_clearance(tuning, body, pivot.z)
    wanted = max(min(clears, longest), shortest)
    headroom = RUNAWAY * tuning.flow.top_speed + body.surge - norm(body.velocity)
    gain, fastest = (
        fitted(REEL_GAIN, LOW_REEL_GAIN, low),
        clamp(2.0 * headroom, 0.0, REEL_SPEED),
    )
    if body.modifiers.keeps_energy:
        # This reel cannot speed the body up, so it needs no headroom.
        fastest = REEL_SPEED
    gain, fastest = gain * body.modifiers.firmness, fastest * body.modifiers.firmness
    too_long = max(free_length(rope) - wanted, 0.0)
    rope.reel_speed = min(too_long * min(gain, 1.0 / seconds), fastest) * strength


@kernel
def _return_pivot(body: Body, rope: Rope, seconds: float) -> None:
    """Move the pivot toward the anchor, with the length changed to match, so nothing jerks."""
    before = norm(body.position - pivot_of(rope))
    rope.pivot_offset -= capped(rope.pivot_offset, PIVOT_RETURN_SPEED * seconds)
    rope.length += norm(body.position - pivot_of(rope)) - before


@inlined
def tend(tuning: Knobs, body: Body, rope: Rope, seconds: float) -> None:
    """Reel and soften a rope that was fired with help."""
    rope.reel_speed, rope.strongest_pull = 0.0, math.inf
    if tuning.body.side_on and side_on.has_risen_enough(tuning, body, rope):
        # The chain sees a swing that has gone on too long, and lets go.
        rope.driven_for = LONG_AGO
    if tuning.rope.is_damper:
        return
    if body.intent.effort < HELD or help_from(tuning, tuning.assist.pivot_offset) == 0.0:
        _return_pivot(body, rope, seconds)
    if not body.modifiers.holds_length:
        _reel(tuning, body, rope, seconds)
    softness = help_from(tuning, tuning.assist.soft_catch)
    if softness > 0.0:
        # Never under twice the weight once caught, or high gravity would unwind the rope.
        firm = max(CATCH_PULL, 2.0 * tuning.body.gravity)
        firm *= body.modifiers.firmness * body.modifiers.firmness
        share = (
            1.0
            if body.modifiers.holds_length
            else min((rope.age + seconds) * (1.0 / CATCH_SECONDS), 1.0)
        )
        rope.strongest_pull = firm * share / softness


@inlined
def limit_jolt(tuning: Knobs, body: Body, others: Vec3) -> None:
    """Soften the soft ropes further, where their pull would add to the other accelerations."""
    most = max(MOST_JOLT, 4.0 * tuning.body.gravity) / tuning.assist.strength
    for hand in range(HANDS):
        rope = body.ropes[hand]
        is_soft = rope.held and rope.strongest_pull < math.inf and body.modifiers.firmness == 1.0
        # Two accelerations pass a size together only if their sizes do.
        if is_soft and (
            rope.strongest_pull > most or is_longer(others, most - rope.strongest_pull)
        ):
            from_pivot = body.position - pivot_of(rope)
            along = dot(others, from_pivot) * inverse_root(max(dot(from_pivot, from_pivot), 1e-100))
            room = math.sqrt(max(most * most - dot(others, others) + along * along, 0.0))
            rope.strongest_pull = clamp(along + room, 0.0, rope.strongest_pull)
