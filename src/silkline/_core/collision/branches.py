"""The trees over triangles. Each branch holds four boxes, which are tested at once.

The boxes are in 32 bits, rounded outward, and every test errs toward a meeting. So they decide
only which triangles are looked at, and never a result.
"""

import math
from typing import NamedTuple

from silkline._core.collision.geometry import OUTLOOK_BRANCHES, Branch, Geometry, Outlook
from silkline._core.maths.vector import greater, lesser
from silkline._core.runtime.doors import inlined, kernel
from silkline._core.runtime.fours import (
    Four,
    four_from,
    four_of,
    greater_each,
    inverse_each,
    lesser_each,
    lowest_slot,
    signed_like,
    which_at_most,
)
from silkline._core.runtime.record import (
    Float32,
    Int32,
    Record,
    Rows,
    prefetch,
    scratch_maker,
    viewer,
)
from silkline.spatial.values import Vec3

SLOTS = 4
# A child is a branch's row, from 1 up. Or it is a leaf: minus its first triangle times this, and
# minus how many it has. NOTHING is the leaf with none.
LEAF_STRIDE = 8
NOTHING = 0
# Of the deepest tree: see `bvh.MOST_UNEVEN_LEVELS` and `part_tree`.
MOST_LEVELS = 108
MOST_WAITING = SLOTS * OUTLOOK_BRANCHES + (SLOTS - 1) * MOST_LEVELS

# Twice the share of a number that rounding it to 32 bits can change it by.
ROUNDING = 1.0 / (1 << 23)
# A time or a distance that has been through a few roundings is no longer than the true one, once
# it is multiplied by this.
UNDERSTATED = 1.0 - 8.0 * ROUNDING
# A bound is moved outward by this share of itself. That makes up for the rounding of any point that
# is near it, and UNDERSTATED does for the rest.
MARGIN = 4.0 * ROUNDING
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
_new_entries = scratch_maker(_Bounds, OUTLOOK_BRANCHES)
bounds_of, _bound_of = viewer(_Bounds), viewer(_Bound)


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
    return value - abs(value) * MARGIN


@kernel
def _over(value: float) -> float:
    return value + abs(value) * MARGIN


@kernel
def empty_slot(branch: Branch, slot: int) -> None:
    branch.children[slot].number = NOTHING
    for bound in range(6):
        _bound_of(branch)[bound * SLOTS + slot].value = math.inf if bound < 3 else -math.inf


@kernel
def empty_out(branch: Branch) -> None:
    for slot in range(SLOTS):
        empty_slot(branch, slot)


@kernel
def put_child(branch: Branch, slot: int, child: int, low: Vec3, high: Vec3) -> None:
    branch.children[slot].number = child
    for axis in range(3):
        _bound_of(branch)[axis * SLOTS + slot].value = _under(low[axis])
        _bound_of(branch)[(axis + 3) * SLOTS + slot].value = _over(high[axis])


@inlined
def copy_child(target: Branch, place: int, source: Branch, slot: int) -> None:
    target.children[place].number = source.children[slot].number
    for bound in range(0, 6 * SLOTS, SLOTS):
        _bound_of(target)[bound + place].value = _bound_of(source)[bound + slot].value


@kernel
def box_in(branch: Branch, slot: int) -> tuple[Vec3, Vec3]:
    return (
        Vec3(1.0 * branch.low_x[slot], 1.0 * branch.low_y[slot], 1.0 * branch.low_z[slot]),
        Vec3(1.0 * branch.high_x[slot], 1.0 * branch.high_y[slot], 1.0 * branch.high_z[slot]),
    )


@inlined
def _spread(four: Four, slot: int) -> Four:
    return four_of(1.0 * four[slot])


@inlined
def _course(axis: int, front: Four, back: Four, slowness: Four) -> _Course:
    # Without a branch, as the sign of a move cannot be foretold.
    flip = 3 * (which_at_most(slowness, four_of(0.0)) >> axis & 1)
    return _Course(
        _spread(front, axis),
        _spread(back, axis),
        _spread(slowness * four_of(UNDERSTATED), axis),
        _spread(slowness, axis),
        axis + flip,
        axis + 3 - flip,
    )


@inlined
def slowness_of(move: Vec3) -> Four:
    slowness = inverse_each(four_from(*move))
    return lesser_each(greater_each(slowness, four_of(-SLOWEST)), four_of(SLOWEST))


@inlined
def moving_box(centre: Vec3, extent: Vec3, move: Vec3) -> MovingBox:
    """`extent` is half of its size."""
    middle, reach = four_from(*centre), four_from(*extent)
    slowness = slowness_of(move)
    margin = (signed_like(middle, four_of(1.0)) + reach) * four_of(2.0 * ROUNDING)
    reach = signed_like(reach + margin, slowness)
    front, back = middle + reach, middle - reach
    return (
        _course(0, front, back, slowness),
        _course(1, front, back, slowness),
        _course(2, front, back, slowness),
    )


@inlined
def moving_point(point: Vec3, move: Vec3) -> MovingBox:
    """A box of no size, which takes fewer registers. MARGIN makes up for its rounding."""
    start, slowness = four_from(*point), slowness_of(move)
    return (
        _course(0, start, start, slowness),
        _course(1, start, start, slowness),
        _course(2, start, start, slowness),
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
    return (bounds_of(branch)[course.near_bound].each - course.front) * course.front_slowness


@inlined
def _leaves(branch: Branch, course: _Course) -> Four:
    return (bounds_of(branch)[course.far_bound].each - course.back) * course.back_slowness


@inlined
def latest_entry(x: Four, y: Four, z: Four) -> Four:
    return greater_each(greater_each(x, y), greater_each(z, four_of(0.0)))


@inlined
def earliest_exit(x: Four, y: Four, z: Four, limit: Four) -> Four:
    return lesser_each(lesser_each(x, y), lesser_each(z, limit))


@inlined
def _met(branch: Branch, box: MovingBox, limit: Four) -> tuple[int, Four]:
    """A bit for each child whose box is met within `limit` of the move, and from when."""
    x, y, z = box
    first = latest_entry(_enters(branch, x), _enters(branch, y), _enters(branch, z))
    last = earliest_exit(_leaves(branch, x), _leaves(branch, y), _leaves(branch, z), limit)
    return which_at_most(first, last), first


@inlined
def squared_gaps(branch: Branch, box: StillBox) -> Four:
    low_x, low_y, low_z, high_x, high_y, high_z = box
    x = greater_each(greater_each(branch.low_x - high_x, low_x - branch.high_x), four_of(0.0))
    y = greater_each(greater_each(branch.low_y - high_y, low_y - branch.high_y), four_of(0.0))
    z = greater_each(greater_each(branch.low_z - high_z, low_z - branch.high_z), four_of(0.0))
    return x * x + y * y + z * z


@inlined
def overlapping(branch: Branch, box: StillBox) -> int:
    """A bit for each child whose box does."""
    low_x, low_y, low_z, high_x, high_y, high_z = box
    return (
        which_at_most(greater_each(branch.low_x, low_x), lesser_each(branch.high_x, high_x))
        & which_at_most(greater_each(branch.low_y, low_y), lesser_each(branch.high_y, high_y))
        & which_at_most(greater_each(branch.low_z, low_z), lesser_each(branch.high_z, high_z))
    )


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
def is_in_outlook(world: Geometry, start: Vec3, move: Vec3, radius: float) -> bool:
    first, last = start - world.outlook.centre, start - world.outlook.centre + move
    furthest = greater(greater(abs(first.x), abs(first.y)), greater(abs(last.x), abs(last.y)))
    return furthest + radius < world.outlook.reach


@inlined
def begin_cast(outlook: Outlook, box: MovingBox, waiting: Rows[Waiting]) -> int:
    """`begin_walk`, for a cast that `is_in_outlook`."""
    entries, slots, depth = _new_entries(), 0, 0
    for row in range(outlook.count):
        met, entries[row].each = _met(outlook.branches[row], box, four_of(1.0))
        slots |= met << (SLOTS * row)
    # An outlook lists the furthest first, roughly, and so the nearest is entered first.
    while slots != 0:
        slot = lowest_slot(slots)
        waiting[depth].child = outlook.branches[slot >> 2].children[slot & 3].number
        waiting[depth].measure = _bound_of(entries[0])[slot].value
        slots, depth = slots & (slots - 1), depth + 1
    return depth


@inlined
def _fetch_children(world: Geometry, branch: Branch) -> None:
    for slot in range(SLOTS):
        prefetch(world.branches[max(branch.children[slot].number, NOTHING)], 0, 1)


@inlined
def next_leaf_met(
    world: Geometry,
    box: MovingBox,
    limit: float,
    waiting: Rows[Waiting],
    depth: int,
    goes_far: bool,
) -> tuple[int, int]:
    """Another leaf that a box may meet within `limit` of its move, or NOTHING; and the depth.

    A walk that `goes_far` leaves what the cache holds, so children are fetched as they are tested.
    """
    limits = four_of(limit)
    while depth > 0:
        depth -= 1
        child = waiting[depth].child if waiting[depth].measure <= limit else NOTHING
        while child > NOTHING:
            if goes_far:
                _fetch_children(world, world.branches[child])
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
            _fetch_children(world, world.branches[child])
            gaps = squared_gaps(world.branches[child], box)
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
        slots = which_at_most(squared_gaps(world.branches[root], box), limits)
        if slots & (slots - 1) != 0:
            break
        root = world.branches[root].children[lowest_slot(slots)].number if slots else NOTHING
    nodes, branches, triangles, parts, movers, clock, outlook, _ = world
    return Geometry(nodes, branches, triangles, parts, movers, clock, outlook, root)
