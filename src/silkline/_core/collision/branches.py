"""The trees over triangles. Each branch holds four boxes, which are tested at once.

The boxes are in 32 bits, rounded outward, and every test errs toward a meeting. So they decide
only which triangles are looked at, and never a result.
"""

import math
from typing import NamedTuple

from silkline._core.collision.geometry import Branch, Geometry
from silkline._core.maths.vector import clamp, greater, lesser
from silkline._core.runtime.doors import inlined, kernel
from silkline._core.runtime.fours import (
    Four,
    four_of,
    greater_each,
    lesser_each,
    lowest_slot,
    which_at_most,
)
from silkline._core.runtime.record import Float32, Int32, Record, Rows, scratch_maker, viewer
from silkline.spatial.values import Vec3

SLOTS = 4
# A child is a branch's row, from 1 up. Or it is a leaf: minus its first triangle times this, and
# minus how many it has. NOTHING is the leaf with none.
LEAF_STRIDE = 8
NOTHING = 0
# Three for each level of the deepest tree: see `bvh.MOST_UNEVEN_LEVELS` and `part_tree`.
MOST_WAITING = 320

# Twice the share of a number that rounding it to 32 bits can change it by.
ROUNDING = 1.0 / (1 << 23)
# A time or a distance that has been through a few roundings is no longer than the true one, once
# it is multiplied by this.
UNDERSTATED = 1.0 - 8.0 * ROUNDING
SLOWEST = 1e24


class Waiting(Record):
    """A child that a walk has yet to enter, and how soon or how near its box is."""

    child: Int32
    measure: Float32


class _Bounds(Record):
    each: Four


class _Bound(Record):
    value: Float32


new_waiting = scratch_maker(Waiting, MOST_WAITING)
_bounds_of, _bound_of = viewer(_Bounds), viewer(_Bound)


class _Course(NamedTuple):
    """A moving box along one axis, and which of the six bounds it meets first and last."""

    front: Four
    back: Four
    front_slowness: Four
    back_slowness: Four
    near_bound: int
    far_bound: int


MovingBox = tuple[_Course, _Course, _Course]
# The low and the high end along each axis.
StillBox = tuple[Four, Four, Four, Four, Four, Four]


@kernel
def leaf_of(first: int, end: int) -> int:
    return -(first * LEAF_STRIDE + (end - first))


@kernel
def triangles_of(leaf: int) -> tuple[int, int]:
    """The first, and the one after the last."""
    first = -leaf // LEAF_STRIDE
    return first, first + -leaf % LEAF_STRIDE


@kernel
def _under(value: float) -> float:
    return value - abs(value) * ROUNDING


@kernel
def _over(value: float) -> float:
    return value + abs(value) * ROUNDING


@kernel
def empty_out(branch: Branch) -> None:
    for slot in range(SLOTS):
        branch.children[slot].number = NOTHING
        for bound in range(6):
            _bound_of(branch)[bound * SLOTS + slot].value = math.inf if bound < 3 else -math.inf


@kernel
def put_child(branch: Branch, slot: int, child: int, low: Vec3, high: Vec3) -> None:
    branch.children[slot].number = child
    for axis in range(3):
        _bound_of(branch)[axis * SLOTS + slot].value = _under(low[axis])
        _bound_of(branch)[(axis + 3) * SLOTS + slot].value = _over(high[axis])


@kernel
def box_in(branch: Branch, slot: int) -> tuple[Vec3, Vec3]:
    return (
        Vec3(1.0 * branch.low_x[slot], 1.0 * branch.low_y[slot], 1.0 * branch.low_z[slot]),
        Vec3(1.0 * branch.high_x[slot], 1.0 * branch.high_y[slot], 1.0 * branch.high_z[slot]),
    )


@inlined
def _course(axis: int, low: float, high: float, move: float) -> _Course:
    # Without a branch, as the sign of a move cannot be foretold.
    slowness = clamp(1.0 / move, -SLOWEST, SLOWEST) if move != 0.0 else SLOWEST
    middle, reach = (low + high) * 0.5, (high - low) * 0.5
    reach = math.copysign(reach + (abs(middle) + reach) * ROUNDING, slowness)
    flip = 3 * (slowness < 0.0)
    return _Course(
        four_of(middle + reach),
        four_of(middle - reach),
        four_of(slowness * UNDERSTATED),
        four_of(slowness),
        axis + flip,
        axis + 3 - flip,
    )


@inlined
def moving_box(low: Vec3, high: Vec3, move: Vec3) -> MovingBox:
    return (
        _course(0, low.x, high.x, move.x),
        _course(1, low.y, high.y, move.y),
        _course(2, low.z, high.z, move.z),
    )


@inlined
def still_box(low: Vec3, high: Vec3) -> StillBox:
    return (
        four_of(_under(low.x)),
        four_of(_under(low.y)),
        four_of(_under(low.z)),
        four_of(_over(high.x)),
        four_of(_over(high.y)),
        four_of(_over(high.z)),
    )


@inlined
def _enters(branch: Branch, course: _Course) -> Four:
    return (_bounds_of(branch)[course.near_bound].each - course.front) * course.front_slowness


@inlined
def _leaves(branch: Branch, course: _Course) -> Four:
    return (_bounds_of(branch)[course.far_bound].each - course.back) * course.back_slowness


@inlined
def _met(branch: Branch, box: MovingBox, limit: Four) -> tuple[int, Four]:
    """A bit for each child whose box is met within `limit` of the move, and from when."""
    x, y, z = box
    first = greater_each(
        greater_each(_enters(branch, x), _enters(branch, y)),
        greater_each(_enters(branch, z), four_of(0.0)),
    )
    last = lesser_each(
        lesser_each(_leaves(branch, x), _leaves(branch, y)), lesser_each(_leaves(branch, z), limit)
    )
    return which_at_most(first, last), first


@inlined
def _squared_gaps(branch: Branch, box: StillBox) -> Four:
    low_x, low_y, low_z, high_x, high_y, high_z = box
    x = greater_each(greater_each(branch.low_x - high_x, low_x - branch.high_x), four_of(0.0))
    y = greater_each(greater_each(branch.low_y - high_y, low_y - branch.high_y), four_of(0.0))
    z = greater_each(greater_each(branch.low_z - high_z, low_z - branch.high_z), four_of(0.0))
    return x * x + y * y + z * z


@inlined
def begin_walk(waiting: Rows[Waiting], root: int) -> int:
    """Returns the depth to give `next_leaf_met` or `next_leaf_near`."""
    waiting[0].child, waiting[0].measure = root, 0.0
    return 1


@inlined
def _take_least(
    branch: Branch, slots: int, measures: Four, waiting: Rows[Waiting], depth: int
) -> tuple[int, int]:
    """Of the children with a bit in `slots`, the one of least measure. The rest are to wait."""
    slot = lowest_slot(slots)
    child, least = branch.children[slot].number, measures[slot]
    slots &= slots - 1
    while slots != 0:
        slot = lowest_slot(slots)
        other, measure = branch.children[slot].number, measures[slot]
        swap = (child ^ other) * (measure < least)
        waiting[depth].child, waiting[depth].measure = other ^ swap, greater(least, measure)
        child, least = child ^ swap, lesser(least, measure)
        slots, depth = slots & (slots - 1), depth + 1
    return child, depth


@inlined
def next_leaf_met(
    world: Geometry, box: MovingBox, limit: float, waiting: Rows[Waiting], depth: int
) -> tuple[int, int]:
    """Another leaf that a box may meet within `limit` of its move, or NOTHING; and the depth."""
    limits = four_of(limit)
    while depth > 0:
        depth -= 1
        child = waiting[depth].child if waiting[depth].measure <= limit else NOTHING
        while child > NOTHING:
            slots, entries = _met(world.branches[child], box, limits)
            if slots == 0:
                break
            child, depth = _take_least(world.branches[child], slots, entries, waiting, depth)
        if child < NOTHING:
            return child, depth
    return NOTHING, 0


@inlined
def next_leaf_near(
    world: Geometry, box: StillBox, reach: float, waiting: Rows[Waiting], depth: int
) -> tuple[int, int]:
    """Another leaf that may be within `reach` of a box, or NOTHING; and the depth."""
    limit = reach * reach * (1.0 / UNDERSTATED)
    limits = four_of(limit)
    while depth > 0:
        depth -= 1
        child = waiting[depth].child if waiting[depth].measure <= limit else NOTHING
        while child > NOTHING:
            gaps = _squared_gaps(world.branches[child], box)
            slots = which_at_most(gaps, limits)
            if slots == 0:
                break
            child, depth = _take_least(world.branches[child], slots, gaps, waiting, depth)
        if child < NOTHING:
            return child, depth
    return NOTHING, 0


@kernel
def around(world: Geometry, centre: Vec3, reach: float) -> Geometry:
    """The same world for queries that stay within `reach`, which it spares the top of the tree."""
    root, box = world.root, still_box(centre, centre)
    limits = four_of(reach * reach * (1.0 / UNDERSTATED))
    while root > NOTHING:
        slots = which_at_most(_squared_gaps(world.branches[root], box), limits)
        if slots & (slots - 1) != 0:
            break
        root = world.branches[root].children[lowest_slot(slots)].number if slots else NOTHING
    nodes, branches, triangles, parts, movers, clock, _ = world
    return Geometry(nodes, branches, triangles, parts, movers, clock, root)
