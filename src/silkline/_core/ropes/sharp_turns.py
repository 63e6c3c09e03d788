"""Where a body may end its move, when the move is long beside its ropes, or is on foot.

RATTLE pulls along where a rope was. If the move turns the rope far, or two ropes lie nearly in
line, no such pull will do, and the search for one flings the body. The nearest allowed point serves
instead. What the ropes allow is convex and holds the start, so that can only shorten the move.
"""

import math

from silkline._core.maths.vector import (
    capped,
    dot,
    is_longer,
    norm,
    reject,
    unit,
)
from silkline._core.model.body import (
    LEFT,
    RIGHT,
    Body,
    Rope,
    free_length,
    pivot_of,
    pivot_velocity,
)
from silkline._core.model.knobs import Knobs
from silkline._core.ropes.laws import (
    drive_of,
    firm_rope,
    has_one_firm_rope,
    is_elastic,
    shortening,
    softness_of,
    strength_of,
)
from silkline._core.runtime.doors import kernel, rare
from silkline.spatial.values import Vec3

# Two ropes are in line if the sine of the angle between them is less than this.
LEAST_APART = 0.05
# A rope drags a body along the floor no faster than this many times its reel or its anchor.
MOST_FLOOR_GEARING = 2.0
# A move is a sharp turn if it is longer than this share of the radius that the ropes turn it on.
SHARP = 0.3
# Two ropes that sag by less than this share of their length are always taken as a sharp turn.
IN_LINE = 0.02
# An elastic rope with less softness than this is as good as rigid within one tick.
STIFF = 4.0


@kernel
def nearest_in_ball(point: Vec3, centre: Vec3, radius: float) -> Vec3:
    return centre + capped(point - centre, radius)


@kernel
def nearest_in_both(
    point: Vec3, one: Vec3, one_radius: float, other: Vec3, other_radius: float
) -> Vec3:
    """The nearest point that lies in two balls. If they do not meet, one between them."""
    in_one, in_other = (
        nearest_in_ball(point, one, one_radius),
        nearest_in_ball(point, other, other_radius),
    )
    if not is_longer(in_one - other, other_radius):
        return in_one
    span = norm(other - one)
    if not is_longer(in_other - one, one_radius) or span < 1e-9:
        return in_other
    axis = (other - one) / span
    along = (span + (one_radius - other_radius) * (one_radius + other_radius) / span) / 2.0
    rim = math.sqrt(max((one_radius - along) * (one_radius + along), 0.0))
    return one + axis * along + unit(reject(point - one, axis)) * rim


@kernel
def _disc_radius(centre: Vec3, radius: float, normal: Vec3) -> float:
    height = dot(centre, normal)
    return math.sqrt(max((radius - height) * (radius + height), 0.0))


@kernel
def nearest_on_floor(
    point: Vec3, one: Vec3, one_radius: float, other: Vec3, other_radius: float, normal: Vec3
) -> Vec3:
    """The same within a plane through the origin, which cuts each ball in a disc."""
    return nearest_in_both(
        point,
        reject(one, normal),
        _disc_radius(one, one_radius, normal),
        reject(other, normal),
        _disc_radius(other, other_radius, normal),
    )


@kernel
def share_of_pull(pull: Vec3, own: Vec3, other: Vec3) -> float:
    """How hard one rope pulls along `own`. Ropes in line report none of their tug on each other."""
    apart = reject(own, unit(other))
    way = apart if is_longer(apart, LEAST_APART) else own
    return max(dot(pull, way), 0.0) / max(dot(way, way), LEAST_APART * LEAST_APART)


@kernel
def _ball(tuning: Knobs, body: Body, rope: Rope, end: Vec3, seconds: float) -> tuple[Vec3, float]:
    """The centre and the radius that a rope allows at the end of a move, about the body."""
    to_pivot, length = pivot_of(rope) - body.position, free_length(rope)
    centre = to_pivot + pivot_velocity(rope) * seconds
    radius = max(length, norm(to_pivot)) - shortening(rope) * seconds
    if is_elastic(tuning, rope):
        # All of the tick's pull is taken here, by the backward Euler method.
        softness, length = softness_of(tuning, seconds) / 2.0, length - shortening(rope) * seconds
        stretched = length + max(norm(end - centre) - length, 0.0) * softness / (1.0 + softness)
        radius = stretched if has_one_firm_rope(body) else max(stretched, norm(to_pivot))
    return centre, max(radius, 0.0)


@rare
def restrain_sharply(
    tuning: Knobs, body: Body, velocity: Vec3, floor_normal: Vec3, seconds: float
) -> Vec3:
    end, mass = velocity * seconds, tuning.body.mass
    first = firm_rope(body)
    second = first if has_one_firm_rope(body) else body.ropes[RIGHT]
    one, one_radius = _ball(tuning, body, first, end, seconds)
    other, other_radius = _ball(tuning, body, second, end, seconds)
    if floor_normal.z == 0.0:
        allowed = nearest_in_both(end, one, one_radius, other, other_radius)
    else:
        # A steep rope is a lever against the floor, so the speed that it gives is bounded.
        drive = max(drive_of(first), drive_of(second)) * MOST_FLOOR_GEARING * seconds
        allowed = nearest_on_floor(end, one, one_radius, other, other_radius, floor_normal)
        allowed = capped(allowed, max(norm(end), drive))
    strength = max(strength_of(tuning, body, first), strength_of(tuning, body, second))
    pull = capped((allowed - end) / (seconds * seconds), strength)
    body.forces.tension += pull * mass
    one_way = reject(unit(one - allowed), floor_normal)
    other_way = reject(unit(other - allowed), floor_normal)
    first.tension = mass * share_of_pull(pull, one_way, other_way)
    second.tension = mass * share_of_pull(pull, other_way, one_way)
    first.is_sharp = second.is_sharp = True
    return velocity + pull * seconds


@rare
def is_sharp(tuning: Knobs, body: Body, move: Vec3, is_on_foot: bool, seconds: float) -> bool:
    left, right = body.ropes[LEFT], body.ropes[RIGHT]
    softness = softness_of(tuning, seconds) if tuning.rope.stiffness > 0.0 else 0.0
    for rope in (left, right):
        if rope.is_firm:
            distance = norm(body.position - pivot_of(rope))
            travel = norm(move - pivot_velocity(rope) * seconds) + abs(shortening(rope)) * seconds
            stretch = distance - free_length(rope) if is_elastic(tuning, rope) else 0.0
            if travel + stretch / (1.0 + softness) > SHARP * distance:
                return True
    if softness > STIFF:
        return False
    if is_on_foot or has_one_firm_rope(body):
        return is_on_foot
    axis = unit(pivot_of(right) - pivot_of(left))
    to_left, to_right = pivot_of(left) - body.position, pivot_of(right) - body.position
    travel = norm(move - (pivot_velocity(left) + pivot_velocity(right)) * (seconds / 2.0))
    sag = norm(reject(to_left, axis))
    is_in_line = sag < IN_LINE * min(norm(to_left), norm(to_right))
    return dot(to_left, to_right) < 0.0 and (travel > SHARP * sag or is_in_line)
