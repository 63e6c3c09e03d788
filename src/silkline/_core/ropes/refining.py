"""The `taut` law where it has no exact answer: for two ropes, for elastic ones, and on foot.

Both hands' ropes are solved together. An elastic rope takes the same two impulses as a rigid one,
each solved for the stretch at its end, which is stable at any stiffness.
"""

from typing import NamedTuple

from silkline._core.maths.vector import (
    ZERO,
    clamp,
    dot,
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
    LEAST_GIVE,
    TAUT,
    is_elastic,
    is_taut,
    shortening,
    softness_of,
    strength_of,
)
from silkline._core.runtime.doors import inlined, kernel, rare
from silkline.spatial.values import Vec3

MOST_REFINEMENTS = 6


class Line(NamedTuple):
    """A rope as the solver sees it."""

    held: bool
    from_pivot: Vec3
    outward: Vec3
    # The way that the body gives under a pull: outward, less what a floor forbids.
    give: Vec3
    # For an elastic rope, the stretch that it takes to move the body a metre in half a step.
    softness: float
    # In m/s: the most that it can still change the velocity by in this tick.
    most: float


@kernel
def _line(
    tuning: Knobs, body: Body, rope: Rope, held: bool, floor_normal: Vec3, seconds: float
) -> Line:
    if not held:
        return Line(False, ZERO, ZERO, ZERO, 0.0, 0.0)
    from_pivot = body.position - pivot_of(rope)
    softness = softness_of(tuning, seconds) if is_elastic(tuning, rope) else 0.0
    outward = unit(from_pivot)
    most = max(strength_of(tuning, body, rope) - rope.tension / tuning.body.mass, 0.0) * seconds
    return Line(True, from_pivot, outward, reject(outward, floor_normal), softness, most)


@kernel
def _least_pulls(
    left_error: float,
    right_error: float,
    left_axis: Vec3,
    right_axis: Vec3,
    left: Line,
    right: Line,
    scale: float,
) -> tuple[float, float]:
    """The least two pulls, neither a push, that leave no error along either axis.

    A rope that is too weak for its share leaves the other less to pull against. `scale` turns a
    speed into the errors' unit.
    """
    left_on_left = max(dot(left_axis, left.give), LEAST_GIVE) + left.softness
    right_on_right = max(dot(right_axis, right.give), LEAST_GIVE) + right.softness
    right_on_left, left_on_right = dot(left_axis, right.give), dot(right_axis, left.give)
    left_alone = max(left_error, 0.0) / left_on_left
    right_alone = max(right_error, 0.0) / right_on_right
    left_most, right_most = left.most * scale, right.most * scale
    left_alone, right_alone = min(left_alone, left_most), min(right_alone, right_most)
    if right_error <= left_on_right * left_alone:
        return left_alone, 0.0
    if left_error <= right_on_left * right_alone:
        return 0.0, right_alone
    determinant = left_on_left * right_on_right - right_on_left * left_on_right
    if determinant < 1e-4:
        return left_alone / 2.0, right_alone / 2.0
    left_pull = max(left_error * right_on_right - right_error * right_on_left, 0.0) / determinant
    right_pull = max(right_error * left_on_left - left_error * left_on_right, 0.0) / determinant
    if left_pull > left_most:
        return left_most, max(right_error - left_on_right * left_most, 0.0) / right_on_right
    if right_pull > right_most:
        return max(left_error - right_on_left * right_most, 0.0) / left_on_left, right_most
    return left_pull, right_pull


@kernel
def _overshoot(rope: Rope, line: Line, move: Vec3, seconds: float) -> tuple[float, Vec3]:
    """How far past its length a move would leave the rope, and its direction there."""
    if not line.held:
        return -1.0, ZERO
    # A rope that is already too long only stops growing: the solver would turn excess to speed.
    allowed = max(free_length(rope), 0.0 if line.softness > 0.0 else norm(line.from_pivot))
    end = line.from_pivot + move - pivot_velocity(rope) * seconds
    return norm(end) - allowed + shortening(rope) * seconds, unit(end)


@kernel
def _apply(
    tuning: Knobs, body: Body, rope: Rope, line: Line, speed_change: float, seconds: float
) -> Vec3:
    """Book a pull, within what is left of the rope's strength; returns the change of velocity."""
    if speed_change <= 0.0:
        return ZERO
    mass = tuning.body.mass
    pull = clamp(
        strength_of(tuning, body, rope) - rope.tension / mass, 0.0, speed_change * (1.0 / seconds)
    )
    rope.tension += pull * mass
    body.forces.tension -= line.outward * (pull * mass)
    return line.give * (-pull * seconds)


@rare
def restrain_by_refining(
    tuning: Knobs, body: Body, velocity: Vec3, floor_normal: Vec3, seconds: float
) -> Vec3:
    left_rope, right_rope = body.ropes[LEFT], body.ropes[RIGHT]
    left = _line(tuning, body, left_rope, left_rope.is_firm, floor_normal, seconds)
    right = _line(tuning, body, right_rope, right_rope.is_firm, floor_normal, seconds)
    free_move = velocity * seconds
    left_pull = right_pull = 0.0
    for _ in range(MOST_REFINEMENTS):
        pulled = left.give * left_pull + right.give * right_pull
        left_error, left_axis = _overshoot(left_rope, left, free_move - pulled, seconds)
        right_error, right_axis = _overshoot(right_rope, right, free_move - pulled, seconds)
        before = left_pull, right_pull
        left_pull, right_pull = _least_pulls(
            left_error + dot(left_axis, pulled),
            right_error + dot(right_axis, pulled),
            left_axis,
            right_axis,
            left,
            right,
            seconds,
        )
        # A move too long for the rope has no solution. Never pull the body past the pivot.
        left_pull = min(left_pull, abs(dot(left.from_pivot + free_move, left.outward)))
        right_pull = min(right_pull, abs(dot(right.from_pivot + free_move, right.outward)))
        if abs(left_pull - before[0]) + abs(right_pull - before[1]) < TAUT / 100.0:
            break
    velocity += _apply(tuning, body, left_rope, left, left_pull / seconds, seconds)
    return velocity + _apply(tuning, body, right_rope, right, right_pull / seconds, seconds)


@inlined
def _outward_speed(rope: Rope, line: Line, velocity: Vec3, seconds: float) -> float:
    if not line.held or (rope.is_sharp and line.softness > 0.0):
        return -1.0
    stretch = norm(line.from_pivot) - free_length(rope) if line.softness > 0.0 else 0.0
    return dot(velocity - pivot_velocity(rope), line.outward) + shortening(rope) + stretch / seconds


@rare
def hold_both(tuning: Knobs, body: Body, floor_normal: Vec3, seconds: float) -> None:
    position, velocity = body.position, body.velocity
    left_rope, right_rope = body.ropes[LEFT], body.ropes[RIGHT]
    left = _line(
        tuning,
        body,
        left_rope,
        left_rope.is_firm and is_taut(left_rope, position, TAUT),
        floor_normal,
        seconds,
    )
    right = _line(
        tuning,
        body,
        right_rope,
        right_rope.is_firm and is_taut(right_rope, position, TAUT),
        floor_normal,
        seconds,
    )
    left_pull, right_pull = _least_pulls(
        _outward_speed(left_rope, left, velocity, seconds),
        _outward_speed(right_rope, right, velocity, seconds),
        left.outward,
        right.outward,
        left,
        right,
        1.0,
    )
    velocity += _apply(tuning, body, left_rope, left, left_pull, seconds)
    body.velocity = velocity + _apply(tuning, body, right_rope, right, right_pull, seconds)
