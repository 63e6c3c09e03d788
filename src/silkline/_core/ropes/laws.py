"""The two rope laws.

The `taut` law is RATTLE: one impulse before the move, sized so that the move ends within the
rope's length, and one after, which removes outward speed. Ropes change only velocity, so they
cannot drag a body through a wall. Both hands' ropes are solved together. An elastic rope takes
the same two impulses, each solved for the stretch at its end, which is stable at any stiffness.
A move that is too long for either takes the way of `sharp_turns.py`.
"""

import math
from typing import NamedTuple

from silkline._core.maths.vector import (
    ZERO,
    capped,
    clamp,
    dot,
    is_longer,
    is_zero,
    norm,
    reject,
    unit,
)
from silkline._core.model.body import (
    HANDS,
    LEFT,
    RIGHT,
    Body,
    Rope,
    free_length,
    pivot_of,
    pivot_velocity,
    set_velocity,
)
from silkline._core.model.knobs import Knobs
from silkline._core.model.names import Mode
from silkline._core.ropes.energy import affordable_speed
from silkline._core.ropes.sharp_turns import nearest_in_both, nearest_on_floor, share_of_pull
from silkline._core.runtime.doors import inlined, kernel, rare
from silkline.spatial.values import Vec3

SHORTEST = 0.5
# A rope within this of its length, in metres, is taut.
TAUT = 1e-6
# How fast a body is drawn in by a rope that is too short to reach it, in m/s.
TAKE_UP_SPEED = 6.0
MOST_REFINEMENTS = 6
# A rope nearly square to the way that the body can give would ask for an endless pull.
LEAST_GIVE = 0.05
# A rope drags a body along the floor no faster than this many times its reel or its anchor.
MOST_FLOOR_GEARING = 2.0
# A move is a sharp turn if it is longer than this share of the radius that the ropes turn it on.
SHARP = 0.3
# Two ropes that sag by less than this share of their length are always taken as a sharp turn.
IN_LINE = 0.02
# An elastic rope with less softness than this is as good as rigid within one tick.
STIFF = 4.0
# In m/s^2: the hardest that an anchor drags a body along a surface which is holding it back.
HARD_PULL = 100.0
# The `damper` law scales velocity into this range, in m/s.
DAMPER_SLOWEST, DAMPER_FASTEST = 1.0, 30.0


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
def damper_tension(velocity: Vec3, from_anchor: Vec3, damping: float) -> Vec3:
    scaled = unit(velocity) * clamp(norm(velocity), DAMPER_SLOWEST, DAMPER_FASTEST)
    return unit(from_anchor) * (-damping * dot(scaled, from_anchor))


@kernel
def longest_rope(tuning: Knobs) -> float:
    """Past this length, one tick of the `damper` law overshoots by more than it corrects."""
    if not tuning.rope.is_damper or tuning.rope.damping == 0.0:
        return math.inf
    return 2.0 * tuning.body.mass * tuning.tick_rate / tuning.rope.damping


@kernel
def is_taut(rope: Rope, position: Vec3, margin: float) -> bool:
    return rope.held and is_longer(position - pivot_of(rope), max(free_length(rope) - margin, 0.0))


@kernel
def _has_one_firm_rope(body: Body) -> bool:
    """A rope to a loose thing does not count here: `loose.py` has its law."""
    return body.ropes[LEFT].is_firm != body.ropes[RIGHT].is_firm


@kernel
def _firm_rope(body: Body) -> Rope:
    return body.ropes[LEFT if body.ropes[LEFT].is_firm else RIGHT]


@kernel
def is_elastic(tuning: Knobs, rope: Rope) -> bool:
    return tuning.rope.stiffness > 0.0 and not rope.is_drawing


@kernel
def softness_of(tuning: Knobs, seconds: float) -> float:
    return 2.0 * tuning.body.mass / (max(tuning.rope.stiffness, 1e-6) * seconds * seconds)


@kernel
def _line(
    tuning: Knobs, body: Body, rope: Rope, held: bool, floor_normal: Vec3, seconds: float
) -> Line:
    if not held:
        return Line(False, ZERO, ZERO, ZERO, 0.0, 0.0)
    from_pivot = body.position - pivot_of(rope)
    softness = softness_of(tuning, seconds) if is_elastic(tuning, rope) else 0.0
    outward = unit(from_pivot)
    most = max(_strength(tuning, body, rope) - rope.tension / tuning.body.mass, 0.0) * seconds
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
def most_stretch(tuning: Knobs, rope: Rope) -> float:
    """How far a hard pull, on top of the body's weight, stretches a rope."""
    pull = (HARD_PULL + tuning.body.gravity) * tuning.body.mass
    return pull / max(tuning.rope.stiffness, 1e-6) if is_elastic(tuning, rope) else 0.0


@kernel
def drawn_over_bend(rope: Rope) -> float:
    """How fast a moving anchor pulls the rope over its first bend."""
    if rope.bend_count == 0:
        return 0.0
    return dot(rope.anchor_velocity, unit(rope.anchor - rope.bends[0].point))


@kernel
def shortening(rope: Rope) -> float:
    """How fast the free stretch shrinks."""
    return rope.reel_speed + drawn_over_bend(rope) + rope.lag.draw_speed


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
def _strength(tuning: Knobs, body: Body, rope: Rope) -> float:
    """In m/s^2."""
    is_snagged = body.touch.is_blocked and not is_zero(rope.anchor_velocity + rope.lag.velocity)
    return (
        min(rope.strongest_pull, HARD_PULL + tuning.body.gravity)
        if is_snagged
        else rope.strongest_pull
    )


@inlined
def _apply(
    tuning: Knobs, body: Body, rope: Rope, line: Line, speed_change: float, seconds: float
) -> Vec3:
    """Book a pull, within what is left of the rope's strength; returns the change of velocity."""
    if speed_change <= 0.0:
        return ZERO
    mass = tuning.body.mass
    pull = clamp(
        _strength(tuning, body, rope) - rope.tension / mass, 0.0, speed_change * (1.0 / seconds)
    )
    rope.tension += pull * mass
    body.forces.tension -= line.outward * (pull * mass)
    return line.give * (-pull * seconds)


@kernel
def _is_simple(tuning: Knobs, body: Body, floor_normal: Vec3) -> bool:
    """One rigid rope, off the ground: the usual case, which has an exact answer."""
    return _has_one_firm_rope(body) and tuning.rope.stiffness == 0.0 and floor_normal.z == 0.0


@kernel
def _rigid_line(body: Body, rope: Rope) -> Line:
    from_pivot = body.position - pivot_of(rope)
    return Line(True, from_pivot, unit(from_pivot), unit(from_pivot), 0.0, math.inf)


@inlined
def _restrain_simply(tuning: Knobs, body: Body, velocity: Vec3, seconds: float) -> Vec3:
    rope = _firm_rope(body)
    line = _rigid_line(body, rope)
    allowed = max(free_length(rope), norm(line.from_pivot)) - shortening(rope) * seconds
    end = line.from_pivot + (velocity - pivot_velocity(rope)) * seconds
    along, over = dot(end, line.outward), dot(end, end) - allowed * abs(allowed)
    if over <= 0.0:
        return velocity
    if along <= 0.0 or along * along <= over + 0.5 * allowed * allowed:
        return _restrain_sharply(tuning, body, velocity, ZERO, seconds)
    # The nearer root of |end - pull * outward| = allowed.
    pull = over / (along + math.sqrt(along * along - over))
    return velocity + _apply(tuning, body, rope, line, pull * (1.0 / seconds), seconds)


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
        radius = stretched if _has_one_firm_rope(body) else max(stretched, norm(to_pivot))
    return centre, max(radius, 0.0)


@kernel
def _drive(rope: Rope) -> float:
    return max(shortening(rope), 0.0) + norm(pivot_velocity(rope))


@rare
def _restrain_sharply(
    tuning: Knobs, body: Body, velocity: Vec3, floor_normal: Vec3, seconds: float
) -> Vec3:
    end, mass = velocity * seconds, tuning.body.mass
    first = _firm_rope(body)
    second = first if _has_one_firm_rope(body) else body.ropes[RIGHT]
    one, one_radius = _ball(tuning, body, first, end, seconds)
    other, other_radius = _ball(tuning, body, second, end, seconds)
    if floor_normal.z == 0.0:
        allowed = nearest_in_both(end, one, one_radius, other, other_radius)
    else:
        # A steep rope is a lever against the floor, so the speed that it gives is bounded.
        drive = max(_drive(first), _drive(second)) * MOST_FLOOR_GEARING * seconds
        allowed = nearest_on_floor(end, one, one_radius, other, other_radius, floor_normal)
        allowed = capped(allowed, max(norm(end), drive))
    strength = max(_strength(tuning, body, first), _strength(tuning, body, second))
    pull = capped((allowed - end) / (seconds * seconds), strength)
    body.forces.tension += pull * mass
    one_way = reject(unit(one - allowed), floor_normal)
    other_way = reject(unit(other - allowed), floor_normal)
    first.tension = mass * share_of_pull(pull, one_way, other_way)
    second.tension = mass * share_of_pull(pull, other_way, one_way)
    first.is_sharp = second.is_sharp = True
    return velocity + pull * seconds


@rare
def _is_sharp(tuning: Knobs, body: Body, move: Vec3, is_on_foot: bool, seconds: float) -> bool:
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
    if is_on_foot or _has_one_firm_rope(body):
        return is_on_foot
    axis = unit(pivot_of(right) - pivot_of(left))
    to_left, to_right = pivot_of(left) - body.position, pivot_of(right) - body.position
    travel = norm(move - (pivot_velocity(left) + pivot_velocity(right)) * (seconds / 2.0))
    sag = norm(reject(to_left, axis))
    is_in_line = sag < IN_LINE * min(norm(to_left), norm(to_right))
    return dot(to_left, to_right) < 0.0 and (travel > SHARP * sag or is_in_line)


@inlined
def restrain(tuning: Knobs, body: Body, velocity: Vec3, floor_normal: Vec3, seconds: float) -> Vec3:
    """`velocity`, changed so that moving by it ends within every rope's length."""
    if _is_simple(tuning, body, floor_normal):
        return _restrain_simply(tuning, body, velocity, seconds)
    if not (body.ropes[LEFT].is_firm or body.ropes[RIGHT].is_firm):
        return velocity
    if _is_sharp(tuning, body, velocity * seconds, floor_normal.z > 0.0, seconds):
        return _restrain_sharply(tuning, body, velocity, floor_normal, seconds)
    return _restrain_by_refining(tuning, body, velocity, floor_normal, seconds)


@rare
def _restrain_by_refining(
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


@inlined
def hold(tuning: Knobs, body: Body, floor_normal: Vec3, seconds: float) -> None:
    """After the move: carry the anchors and the reels on, and stop outward motion."""
    for hand in range(HANDS):
        rope = body.ropes[hand]
        if rope.held:
            rope.lag.move, rope.lag.draw = ZERO, 0.0
            rope.wrapped += drawn_over_bend(rope) * seconds
            rope.anchor += rope.anchor_velocity * seconds
            rope.length -= rope.reel_speed * seconds
            if rope.strongest_pull < math.inf:
                reach = rope.wrapped + norm(body.position - pivot_of(rope))
                if is_elastic(tuning, rope):
                    reach -= rope.strongest_pull * tuning.body.mass / tuning.rope.stiffness
                rope.length = max(rope.length, reach)
    if tuning.rope.is_damper:
        return
    if _is_simple(tuning, body, floor_normal):
        _hold_simply(tuning, body, _firm_rope(body), seconds)
    elif floor_normal.z == 0.0 or not _firm_rope(body).is_sharp:
        _hold_both(tuning, body, floor_normal, seconds)
    if body.touch.is_blocked and body.mode == Mode.SWING:
        _hold_to_energy(tuning, body, seconds)


@inlined
def _hold_simply(tuning: Knobs, body: Body, rope: Rope, seconds: float) -> None:
    if is_taut(rope, body.position, TAUT):
        line = _rigid_line(body, rope)
        speed = _outward_speed(rope, line, body.velocity, seconds)
        body.velocity += _apply(tuning, body, rope, line, speed, seconds)


@kernel
def _hold_to_energy(tuning: Knobs, body: Body, seconds: float) -> None:
    """A surface turned the body off a rope's circle, so the second pull did not undo the first."""
    work, has_pulled = 0.0, False
    for hand in range(HANDS):
        rope = body.ropes[hand]
        if rope.held:
            has_pulled = has_pulled or (rope.is_firm and rope.tension > 0.0)
            stretch = rope.tension / tuning.rope.stiffness if is_elastic(tuning, rope) else 0.0
            work += rope.tension / tuning.body.mass * (_drive(rope) * seconds + stretch / 2.0)
    if has_pulled:
        slower = capped(body.velocity, affordable_speed(tuning, body, work))
        body.forces.tension += set_velocity(tuning, body, slower)


@rare
def _hold_both(tuning: Knobs, body: Body, floor_normal: Vec3, seconds: float) -> None:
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


@inlined
def excess(tuning: Knobs, body: Body, seconds: float) -> Vec3:
    """This tick's share of the move that would bring the body back within its ropes."""
    move = ZERO
    for hand in range(HANDS):
        rope = body.ropes[hand]
        if rope.is_firm and not tuning.rope.is_damper and not is_elastic(tuning, rope):
            to_pivot = pivot_of(rope) - body.position
            is_over = is_longer(to_pivot, max(free_length(rope) + TAUT, 0.0))
            rope.is_drawing = rope.is_drawing and is_over
            if is_over:
                move += unit(to_pivot) * (norm(to_pivot) - free_length(rope))
    return capped(move, TAKE_UP_SPEED * seconds)
