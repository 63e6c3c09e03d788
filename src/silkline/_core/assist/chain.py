"""When the assist lets go of one web, and when it fires the next."""

import math

from silkline._core.assist.assists import HELD, is_chained
from silkline._core.assist.fit import fitted, lowness
from silkline._core.maths.elementary import atan2, tan
from silkline._core.maths.vector import dot, flatten, norm, saturate
from silkline._core.model.body import HANDS, Body, Rope, pivot_of
from silkline._core.model.knobs import Knobs
from silkline._core.model.names import Reason
from silkline._core.ropes.grip import untie
from silkline._core.runtime.doors import kernel

# From this height above the street, over this range, the body goes from low to high.
LOW_HEIGHT = 10.0
HEIGHT_RANGE = 18.0
# With the look fully up, the body counts as this much lower, in metres, and so it climbs.
CLIMB_HEIGHT = 60.0

SHORTEST_SWING = 1.3
LONGEST_SWING = 2.9
LONGEST_BLOCKED = 0.2
# In degrees: the furthest past the pivot, and how much flatter a high body lets go.
FURTHEST_SWING = 70.0
FLATTER_WHEN_HIGH = 10.0
STEEPER_WHEN_CLIMBING = 12.0
_FURTHEST_TANGENT = tan(math.radians(FURTHEST_SWING))
# In a low place: the shortest swing, the climb that ends one, and the furthest past as a tangent.
LOW_SHORTEST, LOW_RELEASE, LOW_FURTHEST = 0.4, 24.0, 0.8

SHORTEST_FLIGHT = 0.2
# A high body falls to this speed, in m/s, before it fires again.
FALL_WHEN_HIGH = 16.0
FURTHER_WHEN_SHEDDING = 10.0


@kernel
def _loftiness(body: Body) -> float:
    height = (
        body.position.z - body.senses.street_height - CLIMB_HEIGHT * max(body.intent.climb, 0.0)
    )
    return saturate((height - LOW_HEIGHT) * (1.0 / HEIGHT_RANGE)) * (
        1.0 - max(body.intent.climb, 0.0)
    )


@kernel
def climb_degrees(body: Body) -> float:
    return math.degrees(atan2(body.velocity.z, norm(flatten(body.velocity))))


@kernel
def _is_steep(tuning: Knobs, body: Body, low: float) -> bool:
    enough = (
        tuning.flow.release_angle
        - FLATTER_WHEN_HIGH * _loftiness(body)
        + STEEPER_WHEN_CLIMBING * body.intent.climb
    )
    enough = fitted(enough, min(LOW_RELEASE, enough), low)
    # An angle is less than its tangent, which most often spares working it out.
    is_flat = body.velocity.z < math.radians(enough) * norm(flatten(body.velocity))
    return not (enough > 0.0 and is_flat) and climb_degrees(body) > enough


@kernel
def is_spent(tuning: Knobs, body: Body, rope: Rope) -> bool:
    """Whether a chained swing has given all it has."""
    if body.intent.effort < HELD or body.modifiers.keeps_web:
        return False
    from_pivot = body.position - pivot_of(rope)
    past, ridden = dot(from_pivot, body.intent.course), rope.driven_for / tuning.flow.leisure
    # A hidden web is kept until the body rises: to let go while falling would drop it.
    if ridden > LONGEST_SWING or (rope.blocked_for >= LONGEST_BLOCKED and body.velocity.z > 0.0):
        return True
    if past <= 0.0:
        return False
    low = lowness(tuning, body, rope.anchor.z)
    if past > -from_pivot.z * fitted(_FURTHEST_TANGENT, LOW_FURTHEST, low):
        return True
    return ridden > fitted(SHORTEST_SWING, LOW_SHORTEST, low) and _is_steep(tuning, body, low)


@kernel
def is_due(tuning: Knobs, body: Body) -> bool:
    """Whether it is time for the next web. The higher the body, the longer it falls."""
    fall = FALL_WHEN_HIGH + FURTHER_WHEN_SHEDDING * max(-body.intent.climb, 0.0)
    if tuning.body.max_fall_speed > 0.0:
        fall = min(fall, tuning.body.max_fall_speed / 2.0)
    has_fallen = body.velocity.z <= -fall * _loftiness(body) or body.since_rope > LONGEST_SWING
    return body.since_rope >= SHORTEST_FLIGHT and has_fallen


@kernel
def drop_chained_webs(tuning: Knobs, body: Body) -> None:
    for hand in range(HANDS):
        if body.ropes[hand].assisted and is_chained(tuning, body):
            untie(body, hand, Reason.CHAIN)
