"""Casts thousands of rays together. Each meets just what it would have met alone.

A lone ray spends most of its time on turns that the processor cannot foretell. A volley takes each
branch once, for all the rays that reach it, and deals them out to its children with no turn at all.
"""

import threading
from typing import Annotated

from silkline._core.collision.branches import (
    MOST_LEVELS,
    NOTHING,
    SLOTS,
    UNDERSTATED,
    bounds_of,
    earliest_exit,
    latest_entry,
    slowness_of,
    triangles_of,
)
from silkline._core.collision.geometry import NO_PART, Branch, Geometry
from silkline._core.collision.movers import sees_fixed_parts
from silkline._core.collision.queries import NO_TRIANGLE, RAY, First, cast_at_movers, is_sooner
from silkline._core.collision.rims import Rim, depth_within, rim_of
from silkline._core.collision.triangle import covers, plane_fraction
from silkline._core.maths.vector import ZERO, lesser
from silkline._core.runtime.doors import inlined, kernel
from silkline._core.runtime.fours import (
    Four,
    four_from,
    four_of,
    lowest_slot,
    signed_like,
    which_at_most,
)
from silkline._core.runtime.record import Float32, Int32, Record, Rows, Table, copy_record, prefetch
from silkline.spatial.values import Vec3

MOST_RAYS = 16384
# Rays go together only if they run the same way along each axis.
OCTANTS = 8
# The lists begin with one for each octant. The rest of the room is for those of a walk.
ROOM = 2 * OCTANTS * MOST_RAYS
# A ray is fetched this many places before its turn.
AHEAD = 6


class _Beam(Record):
    """A ray in 32 bits, for the boxes."""

    padded_to = 32
    x: Float32
    y: Float32
    z: Float32
    slowness_x: Float32
    slowness_y: Float32
    slowness_z: Float32
    limit: Float32


class Ray(Record):
    origin: Vec3
    move: Vec3
    # What it has met so far, as a `First`.
    share: float
    triangle: Int32
    part: Int32


class _Listed(Record):
    ray: Int32


class _Crossing(Record):
    """Where a listed ray goes through the plane of the triangle in hand."""

    share: float
    from_corner: Vec3
    depth: float


class _Job(Record):
    """A child that is yet to be entered, by the rays listed from `first` to `end`."""

    child: Int32
    first: Int32
    end: Int32
    # From here on, the lists are free.
    free: Int32
    remoteness: Float32


class _Octant(Record):
    end: int


class Volley(Record):
    rays: Annotated[Rows[Ray], MOST_RAYS]
    beams: Annotated[Rows[_Beam], MOST_RAYS]
    crossings: Annotated[Rows[_Crossing], MOST_RAYS]
    # The places in the list of those that may be on the triangle.
    likely: Annotated[Rows[_Listed], MOST_RAYS]
    octants: Annotated[Rows[_Octant], OCTANTS]
    jobs: Annotated[Rows[_Job], SLOTS * MOST_LEVELS + 1]
    # However little room is left, one ray at a time can reach the deepest leaf.
    lists: Annotated[Rows[_Listed], ROOM + SLOTS * MOST_LEVELS + AHEAD]


class _Kept(threading.local):
    table: Table[Volley] | None = None


_kept = _Kept()


def own_volleys(count: int = 1) -> Table[Volley]:
    """For this thread and its helpers. They are kept: to be given 3 MB takes longer than a cast."""
    if _kept.table is None or len(_kept.table) < count:
        _kept.table = Table(Volley, count)
    return _kept.table


@kernel
def clear(volley: Volley) -> None:
    for octant in range(OCTANTS):
        volley.octants[octant].end = octant * MOST_RAYS


@inlined
def add_ray(volley: Volley, number: int, start: Vec3, move: Vec3) -> None:
    """The numbers count up from 0, and stay under MOST_RAYS."""
    ray, beam, slowness = volley.rays[number], volley.beams[number], slowness_of(move)
    beam.x, beam.y, beam.z = start
    beam.slowness_x, beam.slowness_y, beam.slowness_z = slowness[0], slowness[1], slowness[2]
    ray.origin, ray.move, beam.limit = start, move, 1.0
    ray.share, ray.triangle, ray.part = 1.0, NO_TRIANGLE, NO_PART
    signs = signed_like(four_of(1.0), four_from(*move))
    octant = volley.octants[which_at_most(signs, four_of(0.0))]
    end = octant.end
    volley.lists[end].ray, octant.end = number, end + 1


@inlined
def first_of(ray: Ray) -> First:
    # The sums widen them to 64 bits.
    return First(ray.share, ray.triangle + 0, ray.part + 0)


@inlined
def _sides(branch: Branch, octant: int, axis: int) -> tuple[Four, Four]:
    """The bounds along one axis that an octant's rays meet first, and last."""
    flip = 3 * (octant >> axis & 1)
    return bounds_of(branch)[axis + flip].each, bounds_of(branch)[axis + 3 - flip].each


@inlined
def _passage(sides: tuple[Four, Four], start: float, slowness: float) -> tuple[Four, Four]:
    origin, rate = four_of(1.0 * start), four_of(1.0 * slowness)
    return (sides[0] - origin) * rate, (sides[1] - origin) * rate


@inlined
def _deal(
    volley: Volley, branch: Branch, octant: int, first: int, end: int, free: int
) -> tuple[int, int, int, int]:
    """List each ray for the children whose boxes it meets. Returns where their lists end."""
    x, y, z = _sides(branch, octant, 0), _sides(branch, octant, 1), _sides(branch, octant, 2)
    lists, size = volley.lists, end - first
    a, b, c, d = free, free + size, free + 2 * size, free + 3 * size
    last = met = 0
    for place in range(first, end):
        # A ray is written to every list, and counted in some: a test would be slower. That is done
        # a turn late, when its result is ready.
        lists[a].ray = lists[b].ray = lists[c].ray = lists[d].ray = last
        number = lists[place].ray
        beam = volley.beams[number]
        prefetch(volley.beams[lists[place + AHEAD].ray], 0, 1)
        enters_x, leaves_x = _passage(x, beam.x, beam.slowness_x)
        enters_y, leaves_y = _passage(y, beam.y, beam.slowness_y)
        enters_z, leaves_z = _passage(z, beam.z, beam.slowness_z)
        enters = latest_entry(enters_x, enters_y, enters_z)
        leaves = earliest_exit(leaves_x, leaves_y, leaves_z, four_of(1.0 * beam.limit))
        a, b, c, d = a + (met & 1), b + (met >> 1 & 1), c + (met >> 2 & 1), d + (met >> 3)
        last, met = number, which_at_most(enters * four_of(UNDERSTATED), leaves)
    lists[a].ray = lists[b].ray = lists[c].ray = lists[d].ray = last
    return a + (met & 1), b + (met >> 1 & 1), c + (met >> 2 & 1), d + (met >> 3)


@inlined
def _remoteness(branch: Branch, octant: int) -> Four:
    """Of each child's box, along the middle of an octant."""
    total = four_of(0.0)
    for axis in range(3):
        near, far = _sides(branch, octant, axis)
        total = total + (near + far) * four_of(1.0 - 2.0 * (octant >> axis & 1))
    return total


@inlined
def _open(volley: Volley, branch: Branch, octant: int, waiting: int) -> int:
    """Put jobs for a branch's children in the place of its own, the nearest last."""
    jobs, job = volley.jobs, volley.jobs[waiting - 1]
    first, free = job.first + 0, job.free + 0
    # Half of the room is left for the levels below. Rays that do not fit wait for another turn.
    size = min(job.end - first, max((ROOM - free) // (2 * SLOTS), 1))
    job.first += size
    if job.first == job.end:
        waiting -= 1
    ends = _deal(volley, branch, octant, first, first + size, free)
    remoteness, slots, oldest = _remoteness(branch, octant), 0, waiting
    for slot in range(SLOTS):
        slots |= (ends[slot] > free + slot * size) << slot
    while slots != 0:
        slot, place = lowest_slot(slots), waiting
        while place > oldest and jobs[place - 1].remoteness < remoteness[slot]:
            copy_record(jobs[place], jobs[place - 1])
            place -= 1
        job = jobs[place]
        job.child, job.remoteness = branch.children[slot].number, remoteness[slot]
        job.first, job.end, job.free = free + slot * size, ends[slot], free + SLOTS * size
        slots, waiting = slots & (slots - 1), waiting + 1
    return waiting


@inlined
def _cross_plane(volley: Volley, corner: Vec3, normal: Vec3, first: int, end: int) -> None:
    for place in range(end - first):
        ray = volley.rays[volley.lists[first + place].ray]
        crossing, start, move = volley.crossings[place], ray.origin, ray.move
        share = plane_fraction(corner, normal, start, move)
        crossing.share, crossing.from_corner = share, start - corner + move * share


@inlined
def _sift(volley: Volley, rim: Rim, crossings: int) -> int:
    """List those that may be on a triangle. Returns how many."""
    count = 0
    for place in range(crossings):
        crossing = volley.crossings[place]
        depth = crossing.depth = depth_within(rim, crossing.from_corner)
        volley.likely[count].ray = place
        count += lesser(crossing.share, depth + rim.doubt) >= 0.0
    return count


@inlined
def _meet_leaf(
    world: Geometry, volley: Volley, leaf: int, first: int, end: int, furthest: float
) -> None:
    """In passes, so that no ray waits for its quotient, and few turns come by surprise."""
    corner = normal = ZERO
    for index in range(*triangles_of(leaf)):
        triangle = world.triangles[index]
        if triangle.a != corner or triangle.normal != normal:
            corner, normal = triangle.a, triangle.normal
            _cross_plane(volley, corner, normal, first, end)
        rim = rim_of(triangle, furthest)
        for each in range(_sift(volley, rim, end - first)):
            place = volley.likely[each].ray
            number, crossing = volley.lists[first + place].ray, volley.crossings[place]
            ray, share = volley.rays[number], crossing.share
            is_met = crossing.depth > rim.doubt or covers(triangle, ray.origin + ray.move * share)
            if is_met and is_sooner(First(share, index, triangle.part), first_of(ray)):
                ray.share, ray.triangle, ray.part = share, index, triangle.part
                volley.beams[number].limit = share


@kernel
def cast_volley(world: Geometry, volley: Volley, count: int, furthest: float) -> None:
    """No ray goes further than `furthest` from the world's origin."""
    for octant in range(OCTANTS if sees_fixed_parts(world) else 0):
        job = volley.jobs[0]
        job.child, job.free = world.root, OCTANTS * MOST_RAYS
        job.first, job.end = octant * MOST_RAYS, volley.octants[octant].end
        waiting = int(job.end > job.first)
        while waiting > 0:
            job = volley.jobs[waiting - 1]
            if job.child > NOTHING:
                waiting = _open(volley, world.branches[job.child], octant, waiting)
            else:
                _meet_leaf(world, volley, job.child + 0, job.first + 0, job.end + 0, furthest)
                waiting -= 1
    for number in range(count if world.clock.mover_count > 0 else 0):
        ray = volley.rays[number]
        first = cast_at_movers(world, RAY, ray.origin, ray.move, first_of(ray))
        ray.share, ray.triangle, ray.part = first
