"""A rope bends round the edges that it meets, slides along them, and comes off them again."""

from silkline._core.collision.edges import Snag, first_snag, has_edge
from silkline._core.collision.geometry import Geometry
from silkline._core.collision.triangle import NEVER
from silkline._core.maths.vector import ZERO, is_zero, norm
from silkline._core.model.body import (
    HANDS,
    LEFT,
    MOST_BENDS,
    RIGHT,
    Body,
    Rope,
    free_length,
    pivot_of,
    tether_of,
    tether_part,
)
from silkline._core.model.events import note
from silkline._core.model.knobs import Knobs
from silkline._core.model.names import EventKind, Reason
from silkline._core.ropes import bends
from silkline._core.ropes.grip import untie
from silkline._core.ropes.laws import SHORTEST, is_elastic
from silkline._core.ropes.leeway import has_leeway
from silkline._core.runtime.doors import inlined, kernel, rare
from silkline.spatial.values import Vec3

# A rope takes no more new bends than this in one tick.
MOST_NEW_BENDS = 64


@kernel
def wraps(tuning: Knobs, rope: Rope) -> bool:
    """With all its help, the chain lets go of a hidden web and has no use for bends."""
    if rope.assisted and tuning.assist.strength == 1.0 and tuning.assist.pivot_offset:
        return False
    return rope.held and tuning.rope.wrap and not tuning.rope.is_damper


@kernel
def _add_bend(tuning: Knobs, body: Body, rope: Rope, point: Vec3, snag: Snag) -> None:
    slack = free_length(rope) - norm(body.position - pivot_of(rope))
    bends.insert(rope, rope.bend_count, point, snag)
    bends.measure(rope)
    if not is_zero(rope.pivot_offset):
        # From here on the body swings on the web that is seen.
        rope.pivot_offset = ZERO
        rope.length = rope.wrapped + norm(body.position - point) + slack
    elif is_elastic(tuning, rope):
        # The way round the edge is longer than the one just taken, which must store no energy.
        rope.length = max(rope.length, rope.wrapped + norm(body.position - point) + min(slack, 0.0))


@kernel
def _wind_on(world: Geometry, tuning: Knobs, body: Body, rope: Rope) -> Reason:
    """Returns why the rope cannot be kept, if it cannot."""
    start = rope.last_end
    for _ in range(MOST_NEW_BENDS):
        snag = first_snag(world, tether_of(rope), start, body.position)
        if snag.share == NEVER:
            return Reason.NONE
        if rope.bend_count == MOST_BENDS and not bends.make_room(world, rope):
            return Reason.TOO_MANY_BENDS
        sweep = body.position - start
        start += sweep * snag.share
        is_placed, point = bends.stand_off(world, snag, tether_of(rope), start, sweep)
        if not is_placed:
            break
        _add_bend(tuning, body, rope, point, snag)
    return Reason.NONE if bends.is_clear(world, tether_of(rope), body.position) else Reason.BLOCKED


@kernel
def _settle_bends(world: Geometry, body: Body, rope: Rope) -> None:
    for index in range(rope.bend_count - 1, -1, -1):
        bends.settle(world, rope, index, body.position)
    bends.measure(rope)


@rare
def _drop_lost_bends(world: Geometry, tuning: Knobs, rope: Rope) -> None:
    for index in range(rope.bend_count):
        bend = rope.bends[index]
        if not (wraps(tuning, rope) and has_edge(world, bend.part, bend.edge)):
            rope.bend_count, rope.is_clear = index, False
            break
    bends.measure(rope)


@kernel
def check_ropes(world: Geometry, tuning: Knobs, body: Body) -> None:
    """Before the move: drop bends that have lost their edges, and see which ropes run clear."""
    for hand in range(HANDS):
        rope = body.ropes[hand]
        if not rope.held:
            continue
        if rope.bend_count > 0:
            _drop_lost_bends(world, tuning, rope)
        else:
            rope.wrapped = 0.0
        if not wraps(tuning, rope):
            rope.is_clear = False
        # A rope that a game has tied through a wall is left so, until it comes clear.
        elif not rope.is_clear or not is_zero(rope.anchor_velocity):
            rope.is_clear = bends.is_clear(world, tether_of(rope), body.position)
            rope.last_end = body.position


@rare
def _wrap(world: Geometry, tuning: Knobs, body: Body, hand: int) -> None:
    rope = body.ropes[hand]
    count, tether, part = rope.bend_count, tether_of(rope), tether_part(rope)
    trouble, rope.last_end = _wind_on(world, tuning, body, rope), body.position
    if trouble == Reason.NONE and rope.bend_count > 0:
        _settle_bends(world, body, rope)
        is_used_up = rope.bend_count > 0 and free_length(rope) < SHORTEST and not rope.is_wound
        trouble = Reason.TOO_SHORT if is_used_up else trouble
    if rope.bend_count > count:
        note(
            body.log,
            EventKind.WRAP,
            Reason.NONE,
            hand,
            tether_of(rope),
            norm(body.velocity),
            tether_part(rope),
        )
    elif rope.bend_count < count:
        note(body.log, EventKind.UNWRAP, Reason.NONE, hand, tether, norm(body.velocity), part)
    if trouble == Reason.BLOCKED and not is_zero(rope.anchor_velocity):
        rope.is_clear = False
    elif trouble != Reason.NONE:
        untie(body, hand, trouble)


@inlined
def _wrap_if_near(world: Geometry, tuning: Knobs, body: Body, hand: int) -> None:
    rope = body.ropes[hand]
    if not (rope.held and rope.is_clear):
        return
    if rope.bend_count == 0 and has_leeway(world, rope, body.position):
        rope.last_end = body.position
    else:
        _wrap(world, tuning, body, hand)


@inlined
def wrap_ropes(world: Geometry, tuning: Knobs, body: Body) -> None:
    _wrap_if_near(world, tuning, body, LEFT)
    _wrap_if_near(world, tuning, body, RIGHT)
