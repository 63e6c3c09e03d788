"""Zones: boxes that are not solid, which tell when the body comes and goes, and push it."""

from silkline._core.collision.geometry import NO_MOVER, NO_PART, Geometry, Mover
from silkline._core.collision.lanes import lanes_of, new_stack, overlap
from silkline._core.collision.movers import begin_search, next_mover
from silkline._core.collision.poses import extent_of, pose_at, pose_of, to_local
from silkline._core.maths.quaternion import inverse
from silkline._core.maths.vector import ZERO, norm
from silkline._core.model.body import MOST_ZONES, Body
from silkline._core.model.events import NO_HAND, note
from silkline._core.model.knobs import Knobs
from silkline._core.model.names import EventKind, Reason
from silkline._core.runtime.doors import kernel, rare
from silkline._core.runtime.record import Record, Rows, clone, copy_record, scratch_maker
from silkline.spatial.values import Vec3


class _Met(Record):
    share: float
    zone: int
    is_inside: bool


_new_met = scratch_maker(_Met, MOST_ZONES + 1)


@kernel
def _meeting(
    world: Geometry, mover: Mover, extent: Vec3, start: Vec3, started: float, end: Vec3
) -> tuple[bool, float, bool]:
    """Whether the body's box met a zone on its way, after what share, and whether it is in it."""
    pose, box = pose_of(world, mover.part), world.nodes[mover.root]
    first, last = to_local(pose_at(world, mover.part, started), start), to_local(pose, end)
    extent = extent_of(inverse(pose.rotation), extent)
    is_met, share = overlap(box, lanes_of(first - extent, first + extent, last - first), 1.0)
    is_inside = overlap(box, lanes_of(last - extent, last + extent, ZERO), 1.0)[0]
    return is_met or is_inside, min(share, 1.0), is_inside


@kernel
def _gather(
    world: Geometry, tuning: Knobs, body: Body, start: Vec3, started: float, met: Rows[_Met]
) -> int:
    """The zones met, in the order of meeting; returns how many."""
    radius, count, stack = tuning.body.radius, 0, new_stack()
    extent = Vec3(radius, radius, tuning.body.height / 2.0)
    # The box round a turned zone may miss a corner of the body's, once that is turned too.
    wide = Vec3(1.0, 1.0, 1.0) * (3.0 * norm(extent))
    lanes = lanes_of(start - wide, start + wide, body.position - start)
    row, depth = next_mover(world, lanes, stack, begin_search(world, stack))
    while row != NO_MOVER:
        mover = world.movers[row]
        row, depth = next_mover(world, lanes, stack, depth)
        if not mover.is_zone:
            continue
        is_met, share, is_inside = _meeting(world, mover, extent, start, started, body.position)
        if is_met:
            index = count
            while index > 0 and (met[index - 1].share, met[index - 1].zone) > (share, mover.part):
                copy_record(met[index], met[index - 1])
                index -= 1
            met[index].share, met[index].zone, met[index].is_inside = share, mover.part, is_inside
            if count == MOST_ZONES and started < world.clock.time:
                note(body.log, EventKind.LIMIT, Reason.ZONES, NO_HAND, body.position, 0.0, NO_PART)
            count = min(count + 1, MOST_ZONES)
    return count


@kernel
def _tell(body: Body, kind: EventKind, point: Vec3, zone: int) -> None:
    note(body.log, kind, Reason.NONE, NO_HAND, point, norm(body.velocity), zone)


@rare
def cross_zones(world: Geometry, tuning: Knobs, body: Body, start: Vec3, started: float) -> None:
    """The body has come from `start`, where it was at the time `started`."""
    met, zones = _new_met(), body.zones
    count, before = _gather(world, tuning, body, start, started, met), clone(zones)
    for old in range(before.count):
        is_kept = False
        for index in range(count):
            is_kept = is_kept or (met[index].zone == before.each[old].zone and met[index].is_inside)
        if not is_kept:
            _tell(body, EventKind.LEAVE, body.position, before.each[old].zone)
    zones.count, zones.force = 0, ZERO
    for index in range(count):
        each, was_inside = met[index], False
        for old in range(before.count):
            was_inside = was_inside or before.each[old].zone == each.zone
        if not was_inside:
            _tell(body, EventKind.ENTER, start + (body.position - start) * each.share, each.zone)
        if each.is_inside:
            zones.each[zones.count].zone = each.zone
            zones.count += 1
            zones.force += world.movers[world.parts[each.zone].mover].force
        elif not was_inside:
            _tell(body, EventKind.LEAVE, body.position, each.zone)


@kernel
def has_zones(world: Geometry, body: Body) -> bool:
    return world.clock.zone_count > 0 or body.zones.count > 0
