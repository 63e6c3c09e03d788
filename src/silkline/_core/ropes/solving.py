"""The two halves of the `taut` law, either side of a move. Each takes the quickest way it can."""

import math

from silkline._core.maths.vector import (
    ZERO,
    capped,
    norm,
)
from silkline._core.model.body import (
    HANDS,
    LEFT,
    RIGHT,
    Body,
    Rope,
    lone_rope,
    pivot_of,
    set_velocity,
)
from silkline._core.model.knobs import Knobs
from silkline._core.model.names import Mode, is_grounded
from silkline._core.ropes import energy, loose, refining, rigid, sharp_turns
from silkline._core.ropes.laws import (
    TAKE_UP_SPEED,
    drawn_over_bend,
    drive_of,
    firm_rope,
    is_elastic,
)
from silkline._core.runtime.doors import inlined, kernel, rare
from silkline.spatial.values import Vec3


@inlined
def restrain(tuning: Knobs, body: Body, velocity: Vec3, floor_normal: Vec3, seconds: float) -> Vec3:
    """`velocity`, changed so that moving by it ends within every rope's length."""
    if body.has_plain_rope:
        rope = lone_rope(body)
        hang = rigid.plain_hang_of(body, rope)
        return rigid.restrain(tuning, body, rope, hang, velocity, seconds)
    return _restrain_any(tuning, body, velocity, floor_normal, seconds)


@rare
def _restrain_any(
    tuning: Knobs, body: Body, velocity: Vec3, floor_normal: Vec3, seconds: float
) -> Vec3:
    for hand in range(HANDS):
        rope = body.ropes[hand]
        if rope.held and not rope.is_firm:
            velocity = loose.pull(tuning, body, rope, velocity, floor_normal, seconds)
    if tuning.rope.is_damper or not (body.ropes[LEFT].is_firm or body.ropes[RIGHT].is_firm):
        return velocity
    if rigid.applies(tuning, body, floor_normal):
        rope = firm_rope(body)
        return rigid.restrain(tuning, body, rope, rigid.hang_of(body, rope), velocity, seconds)
    if sharp_turns.is_sharp(tuning, body, velocity * seconds, floor_normal.z > 0.0, seconds):
        return sharp_turns.restrain_sharply(tuning, body, velocity, floor_normal, seconds)
    return refining.restrain_by_refining(tuning, body, velocity, floor_normal, seconds)


@inlined
def hold(tuning: Knobs, body: Body, seconds: float) -> Vec3:
    """After the move: carry the anchors and the reels on, and stop outward motion.

    Returns this tick's share of a further move, which takes up what a rope is too short by.
    """
    if not (body.has_plain_rope and body.mode == Mode.SWING):
        return _hold_any(tuning, body, seconds)
    rope = lone_rope(body)
    rope.length -= rope.reel_speed * seconds
    if rope.strongest_pull < math.inf:
        rope.length = max(rope.length, norm(rigid.plain_hang_of(body, rope).from_pivot))
    hang = rigid.plain_hang_of(body, rope)
    rigid.hold(tuning, body, rope, hang, seconds)
    _keep_to_energy(tuning, body, seconds)
    return (
        capped(rigid.excess(hang), TAKE_UP_SPEED * seconds) if rigid.is_over(rope, hang) else ZERO
    )


@kernel
def _carry_on(tuning: Knobs, body: Body, rope: Rope, seconds: float) -> None:
    rope.lag.move, rope.lag.draw = ZERO, 0.0
    rope.wrapped += drawn_over_bend(rope) * seconds
    rope.anchor += rope.anchor_velocity * seconds
    rope.length -= rope.reel_speed * seconds
    if rope.strongest_pull < math.inf:
        reach = rope.wrapped + norm(body.position - pivot_of(rope))
        if is_elastic(tuning, rope):
            reach -= rope.strongest_pull * tuning.body.mass / tuning.rope.stiffness
        rope.length = max(rope.length, reach)


@rare
def _hold_any(tuning: Knobs, body: Body, seconds: float) -> Vec3:
    for hand in range(HANDS):
        if body.ropes[hand].held:
            _carry_on(tuning, body, body.ropes[hand], seconds)
    if tuning.rope.is_damper:
        _keep_to_energy(tuning, body, seconds)
        return ZERO
    floor_normal, rope = body.footing.normal if is_grounded(body.mode) else ZERO, firm_rope(body)
    if rigid.applies(tuning, body, floor_normal):
        rigid.hold(tuning, body, rope, rigid.hang_of(body, rope), seconds)
    elif floor_normal.z == 0.0 or not rope.is_sharp:
        refining.hold_both(tuning, body, floor_normal, seconds)
    _keep_to_energy(tuning, body, seconds)
    excess = ZERO
    for hand in range(HANDS):
        rope = body.ropes[hand]
        if rope.is_firm and not is_elastic(tuning, rope):
            hang = rigid.hang_of(body, rope)
            excess += rigid.excess(hang) if rigid.is_over(rope, hang) else ZERO
    return capped(excess, TAKE_UP_SPEED * seconds)


@inlined
def _keep_to_energy(tuning: Knobs, body: Body, seconds: float) -> None:
    if not body.touch.is_blocked:
        if body.modifiers.keeps_energy:
            energy.restore(tuning, body)
    elif body.mode == Mode.SWING and not tuning.rope.is_damper:
        _hold_to_energy(tuning, body, seconds)


@rare
def _hold_to_energy(tuning: Knobs, body: Body, seconds: float) -> None:
    """A surface turned the body off a rope's circle, so the second pull did not undo the first."""
    work, has_pulled = 0.0, False
    for hand in range(HANDS):
        rope = body.ropes[hand]
        if rope.held:
            has_pulled = has_pulled or (rope.is_firm and rope.tension > 0.0)
            stretch = rope.tension / tuning.rope.stiffness if is_elastic(tuning, rope) else 0.0
            work += rope.tension / tuning.body.mass * (drive_of(rope) * seconds + stretch / 2.0)
    if has_pulled:
        slower = capped(body.velocity, energy.affordable_speed(tuning, body, work))
        body.forces.tension += set_velocity(tuning, body, slower)
