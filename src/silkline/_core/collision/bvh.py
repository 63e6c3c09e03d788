"""Builds the tree over one part's triangles, by the surface-area heuristic."""

import math

from silkline._core.collision.branches import SLOTS, empty_out, leaf_of, put_child
from silkline._core.collision.geometry import TOUCHING, Branch, Node, Triangle
from silkline._core.maths.vector import EAST, NORTH, UP, clamp, dot, highest, lowest
from silkline._core.runtime.doors import kernel, long_entry
from silkline._core.runtime.record import Record, Rows, Table, copy_record, scratch_maker
from silkline.spatial.values import Vec3

# The two halves of a wall or a roof.
LEAF_SIZE = 2
# A cut is sought among this many places along each axis, or fewer for a few triangles.
MOST_BINS = 32
# Below this depth ranges are simply halved, which bounds the depth for any input.
MOST_UNEVEN_LEVELS = 48
# The root of this many triangles leaves a slot free. A town and its ground can then share one.
TOWN_SIZE = 1000

FAR = Vec3(math.inf, math.inf, math.inf)
# Boxes are a little larger than their triangles, so that rounding cannot slip a ray past.
PADDING = Vec3(1.0, 1.0, 1.0) * (100.0 * TOUCHING)


class _Bin(Record):
    low: Vec3
    high: Vec3
    count: int
    cost_onward: float


class _Job(Record):
    """A range of triangles, with the box round them and the one round their centres."""

    first: int
    end: int
    level: int
    low: Vec3
    high: Vec3
    centres_low: Vec3
    centres_high: Vec3
    branch: int


_new_bins = scratch_maker(_Bin, MOST_BINS)
_new_jobs = scratch_maker(_Job, SLOTS * (MOST_UNEVEN_LEVELS + 32))
_new_triangles = scratch_maker(Triangle, 1)


@kernel
def half_area(low: Vec3, high: Vec3) -> float:
    size = high - low
    return size.x * size.y + size.y * size.z + size.z * size.x


@kernel
def _bounds(triangle: Triangle) -> tuple[Vec3, Vec3]:
    a, b, c = triangle.a, triangle.b, triangle.c
    return lowest(lowest(a, b), c), highest(highest(a, b), c)


@kernel
def _bin_count(job: _Job) -> int:
    return min(4 + job.end - job.first, MOST_BINS)


@kernel
def _bin_of(low: Vec3, high: Vec3, origin: Vec3, scale: Vec3, bin_count: int) -> int:
    return int(clamp(dot((low + high) * 0.5 - origin, scale), 0.0, bin_count - 1.0))


@kernel
def _cheapest_cut(
    triangles: Table[Triangle], job: _Job, origin: Vec3, scale: Vec3
) -> tuple[float, int]:
    """The cost of the best cut along one axis, and the first bin beyond it."""
    bins, bin_count = _new_bins(), _bin_count(job)
    for index in range(bin_count):
        bins[index].low, bins[index].high, bins[index].count = FAR, -FAR, 0
    for index in range(job.first, job.end):
        low, high = _bounds(triangles[index])
        into = bins[_bin_of(low, high, origin, scale, bin_count)]
        into.low, into.high = lowest(into.low, low), highest(into.high, high)
        into.count += 1

    low, high, count = FAR, -FAR, 0
    for index in range(bin_count - 1, 0, -1):
        each = bins[index]
        low, high, count = lowest(low, each.low), highest(high, each.high), count + each.count
        each.cost_onward = half_area(low, high) * count if count > 0 else math.inf
    low, high, count = FAR, -FAR, 0
    best_cost, best_cut = math.inf, 0
    for index in range(1, bin_count):
        each = bins[index - 1]
        low, high, count = lowest(low, each.low), highest(high, each.high), count + each.count
        if count > 0:
            cost = half_area(low, high) * count + bins[index].cost_onward
            if cost < best_cost:
                best_cost, best_cut = cost, index
    return best_cost, best_cut


@kernel
def _divide(triangles: Table[Triangle], job: _Job, origin: Vec3, spread: Vec3) -> int:
    """Sort the job's triangles into two groups, and say where the second starts."""
    best_cost, best_cut, best_scale = math.inf, 0, EAST
    for axis in (EAST, NORTH, UP):
        if dot(spread, axis) > TOUCHING and job.level < MOST_UNEVEN_LEVELS:
            scale = axis * (_bin_count(job) / dot(spread, axis))
            cost, cut = _cheapest_cut(triangles, job, origin, scale)
            if cost < best_cost:
                best_cost, best_cut, best_scale = cost, cut, scale
    if best_cost == math.inf:
        return (job.first + job.end) // 2
    spare, middle = _new_triangles()[0], job.first
    for index in range(job.first, job.end):
        low, high = _bounds(triangles[index])
        if _bin_of(low, high, origin, best_scale, _bin_count(job)) < best_cut:
            copy_record(spare, triangles[index])
            copy_record(triangles[index], triangles[middle])
            copy_record(triangles[middle], spare)
            middle += 1
    return middle


@kernel
def _enclose(triangles: Table[Triangle], job: _Job, first: int, end: int, level: int) -> None:
    all_low, all_high, centres_low, centres_high = FAR, -FAR, FAR, -FAR
    for index in range(first, end):
        low, high = _bounds(triangles[index])
        centre = (low + high) * 0.5
        all_low, all_high = lowest(all_low, low), highest(all_high, high)
        centres_low, centres_high = lowest(centres_low, centre), highest(centres_high, centre)
    job.first, job.end, job.level = first, end, level
    job.low, job.high = all_low - PADDING, all_high + PADDING
    job.centres_low, job.centres_high = centres_low, centres_high


@kernel
def _is_leaf(job: _Job) -> bool:
    return job.end - job.first <= LEAF_SIZE


@kernel
def _fan_out(triangles: Table[Triangle], jobs: Rows[_Job], start: int, slots: int) -> int:
    """Divide the last job into one for each child, the largest first; returns their end."""
    for end in range(start + 1, start + slots):
        largest, most = -1, -1.0
        for index in range(start, end):
            area = half_area(jobs[index].low, jobs[index].high)
            if area > most and not _is_leaf(jobs[index]):
                largest, most = index, area
        if largest < 0:
            return end
        job = jobs[largest]
        middle = _divide(triangles, job, job.centres_low, job.centres_high - job.centres_low)
        _enclose(triangles, jobs[end], middle, job.end, job.level + 1)
        _enclose(triangles, job, job.first, middle, job.level + 1)
    return start + slots


@long_entry
def build_tree(triangles: Table[Triangle], branches: Table[Branch], shape: Node) -> int:
    """Reorder the triangles, and fill in their branches and the node round them all.

    The branches begin at row 1, and are fewer than the triangles. Returns the row after the last.
    """
    jobs, waiting, used = _new_jobs(), 1, 2
    _enclose(triangles, jobs[0], 0, len(triangles), 0)
    shape.low, shape.high = jobs[0].low, jobs[0].high
    if _is_leaf(jobs[0]):
        shape.left = leaf_of(0, len(triangles))
        return 1
    shape.left = jobs[0].branch = 1
    while waiting > 0:
        start = waiting = waiting - 1
        branch = branches[jobs[start].branch]
        empty_out(branch)
        is_root_of_a_town = jobs[start].level == 0 and len(triangles) >= TOWN_SIZE
        slots = SLOTS - 1 if is_root_of_a_town else SLOTS
        for index in range(start, _fan_out(triangles, jobs, start, slots)):
            job = jobs[index]
            is_leaf = _is_leaf(job)
            child = leaf_of(job.first, job.end) if is_leaf else used
            put_child(branch, index - start, child, job.low, job.high)
            if not is_leaf:
                job.branch = used
                copy_record(jobs[waiting], job)
                used, waiting = used + 1, waiting + 1
    return used
