"""The calls that a `Crowd` makes into compiled code. Each works on many bodies."""

from silkline._core.assist import grapples
from silkline._core.collision.geometry import Geometry, with_clock
from silkline._core.collision.movers import fit
from silkline._core.maths.vector import NORTH, ZERO, as_direction, clamp, size_of
from silkline._core.model.body import LEFT, RIGHT, Command
from silkline._core.model.names import Reason
from silkline._core.motion import lean, placing
from silkline._core.motion.intent import read_sticks
from silkline._core.motion.timing import join_in, keep_time, seen_by
from silkline._core.packed_knobs import PackedKnobs
from silkline._core.packing import PackedBody, close_row, new_bodies, open_row
from silkline._core.ropes import grip
from silkline._core.roster import FullBody
from silkline._core.runtime.doors import entry, inlined, kernel, long_entry
from silkline._core.runtime.record import (
    Record,
    Rows,
    Table,
    clone,
    code_of,
    copy_record,
    prefetch,
    scratch_maker,
    viewer,
)
from silkline._core.runtime.shares import Shares, take_share
from silkline._core.step import advance
from silkline.spatial.values import LARGEST, Vec3

ALL_WELL = -1
# The input of this many rows is tidied at a time, so that no body waits for its own.
RUN = 16


class Member(Record):
    """What a crowd keeps for each body, beside the body."""

    # As the user wrote them, and so unchecked.
    wish: Command
    force: Vec3
    tuning: int
    # A bit for each kind of event in the last call of `step_rows`.
    happened: int


class Chosen(Record):
    row: int


class Teleport(Record):
    row: int
    position: Vec3
    velocity: Vec3
    facing: Vec3


class Attachment(Record):
    row: int
    anchor: Vec3
    length: float


class Order(Record):
    """For a row that is being stepped."""

    # A tidied copy.
    member: Member
    turning: lean.Turning


_new_orders = scratch_maker(Order, RUN)
_bodies_from = viewer(FullBody)


@inlined
def _is_sound(member: Member) -> bool:
    wish = member.wish
    sticks, look = Vec3(wish.move_right, wish.move_forward, wish.reel), size_of(wish.look)
    total = size_of(sticks) + look + size_of(member.force)
    if wish.has_aim:
        total += size_of(wish.aim_at)
    return total <= LARGEST and look > 0.0


@entry
def first_refused(wishes: Table[Member]) -> int:
    """The first row whose input `Input` would refuse."""
    for row in range(len(wishes)):
        prefetch(wishes[min(row + RUN, len(wishes) - 1)], 0, 1)
        if not _is_sound(wishes[row]):
            return row
    return ALL_WELL


@inlined
def _take_order(member: Member, order: Member) -> None:
    """Copy a row's input, and tidy it as `Input` would."""
    copy_record(order, member)
    command = order.wish
    command.move_right = clamp(command.move_right, -1.0, 1.0)
    command.move_forward = clamp(command.move_forward, -1.0, 1.0)
    command.reel = clamp(command.reel, -1.0, 1.0)
    command.look = as_direction(command.look)
    if not command.has_aim:
        command.aim_at = ZERO
    if not size_of(command.look) + size_of(command.aim_at) + size_of(order.force) <= 2.0 * LARGEST:
        # Another thread has spoilt it since it was checked.
        command.look, command.aim_at, command.has_aim, order.force = NORTH, ZERO, False, ZERO


@inlined
def _tick(
    own: Geometry, tuning: PackedKnobs, body: FullBody, order: Order, later: FullBody
) -> None:
    member = order.member
    advance(own, tuning, body, member.wish, order.turning, later)
    for index in range(body.log.told):
        member.happened |= 1 << code_of(body.log.events[index].kind)


@inlined
def _finish_leans(run: Rows[FullBody], orders: Rows[Order], count: int) -> None:
    for index in range(count):
        lean.square_up(orders[index].turning)
    for index in range(count):
        lean.find_goal(run[index], orders[index].turning)
    for index in range(count):
        lean.take_share(run[index], orders[index].turning)
    for index in range(count):
        lean.settle(run[index], orders[index].turning)


@kernel
def _step_run(
    own: Geometry,
    tunings: Table[PackedKnobs],  # type: ignore[type-var]
    run: Rows[FullBody],
    orders: Rows[Order],
    count: int,
    last: int,
    ticks: int,
    leans: bool,
) -> None:
    """`step`, for the first `count` bodies. Those as far as the `last` come next."""
    for index in range(count):
        body, member = run[index], orders[index].member
        body.external_force, member.happened, orders[index].turning.is_wanted = (
            member.force,
            0,
            leans,
        )
        if ticks > 0:
            read_sticks(tunings[member.tuning], body, member.wish)
    if leans:
        for _ in range(ticks):
            for index in range(count):
                order, later = orders[index], run[min(index + 2, last)]
                _tick(own, tunings[order.member.tuning], run[index], order, later)
            _finish_leans(run, orders, count)
        return
    # A body's turns are easier to foretell when its ticks come together.
    for index in range(count):
        order, later = orders[index], run[min(index + 2, last)]
        for _ in range(ticks):
            _tick(own, tunings[order.member.tuning], run[index], order, later)


@long_entry
def step_rows(
    world: Geometry,
    tunings: Table[PackedKnobs],  # type: ignore[type-var]
    bodies: Table[FullBody],
    packed: Table[PackedBody],
    members: Table[Member],
    wishes: Table[Member],
    leans: int,
    ticks: int,
    shares: Shares,
    is_helper: int,
) -> None:
    """`wishes` is `members`, or a copy of it."""
    orders, own, spare = _new_orders(), with_clock(world, clone(world.clock)), new_bodies()[0]
    size = 1 if len(packed) > 0 else RUN
    first, end = take_share(shares, is_helper != 0, RUN)
    while first < end <= len(bodies):
        count = min(end - first, size)
        for index in range(count):
            _take_order(wishes[first + index], orders[index].member)
            prefetch(wishes[min(first + index + RUN, end - 1)], 0, 1)
        body = open_row(bodies, packed, first, spare)
        last = 0 if len(packed) > 0 else end - 1 - first
        _step_run(own, tunings, _bodies_from(body), orders, count, last, ticks, leans != 0)
        close_row(bodies, packed, first, body)
        for index in range(count):
            members[first + index].happened = orders[index].member.happened
        first += count
        if first == end:
            first, end = take_share(shares, is_helper != 0, RUN)


@entry
def join_rows(
    world: Geometry,
    tunings: Table[PackedKnobs],  # type: ignore[type-var]
    bodies: Table[FullBody],
    packed: Table[PackedBody],
    ticks: int,
) -> None:
    """Before `step_rows`, whose threads only read the world. The rows share one time."""
    spare = new_bodies()[0]
    for row in range(len(bodies) if world.clock.mover_count > 0 else 0):
        body = open_row(bodies, packed, row, spare)
        join_in(world, tunings[0], body)
        close_row(bodies, packed, row, body)
    if len(bodies) > 0:
        time = open_row(bodies, packed, 0, spare).frame.time
        fit(world, time, time + (ticks + 1) * tunings[0].tick)


@entry
def keep_time_of_rows(
    world: Geometry,
    tunings: Table[PackedKnobs],  # type: ignore[type-var]
    bodies: Table[FullBody],
    packed: Table[PackedBody],
) -> None:
    spare = new_bodies()[0]
    for row in range(len(bodies) if world.clock.mover_count > 0 else min(len(bodies), 1)):
        body = open_row(bodies, packed, row, spare)
        keep_time(world, tunings[0], body)
        close_row(bodies, packed, row, body)


@entry
def copy_row(bodies: Table[FullBody], packed: Table[PackedBody], row: int, copy: FullBody) -> None:
    copy_record(copy, open_row(bodies, packed, row, copy))


@entry
def renew_rows(
    bodies: Table[FullBody], packed: Table[PackedBody], new: FullBody, chosen: Table[Chosen]
) -> None:
    for index in range(len(chosen)):
        if len(packed) == 0:
            copy_record(bodies[chosen[index].row], new)
        close_row(bodies, packed, chosen[index].row, new)


@entry
def teleport_rows(
    bodies: Table[FullBody], packed: Table[PackedBody], teleports: Table[Teleport]
) -> None:
    spare = new_bodies()[0]
    for index in range(len(teleports)):
        each = teleports[index]
        body = open_row(bodies, packed, each.row, spare)
        placing.teleport(body, each.position, each.velocity, each.facing)
        close_row(bodies, packed, each.row, body)


@entry
def attach_rows(
    shared: Geometry,
    tunings: Table[PackedKnobs],  # type: ignore[type-var]
    bodies: Table[FullBody],
    packed: Table[PackedBody],
    is_right: int,
    attachments: Table[Attachment],
) -> None:
    spare = new_bodies()[0]
    for index in range(len(attachments)):
        each = attachments[index]
        body = open_row(bodies, packed, each.row, spare)
        join_in(shared, tunings[0], body)
        part = grapples.part_at(seen_by(shared, clone(shared.clock), tunings[0], body), each.anchor)
        placing.attach(body, RIGHT if is_right else LEFT, each.anchor, part, each.length, 0.0)
        close_row(bodies, packed, each.row, body)


@entry
def release_rows(
    bodies: Table[FullBody], packed: Table[PackedBody], is_right: int, chosen: Table[Chosen]
) -> None:
    spare = new_bodies()[0]
    for index in range(len(chosen)):
        body = open_row(bodies, packed, chosen[index].row, spare)
        grip.untie(body, RIGHT if is_right else LEFT, Reason.LET_GO)
        close_row(bodies, packed, chosen[index].row, body)


@entry
def carry_rotations_over(
    bodies: Table[FullBody], packed: Table[PackedBody], chosen: Table[Chosen]
) -> None:
    spare = new_bodies()[0]
    for index in range(len(chosen)):
        body = open_row(bodies, packed, chosen[index].row, spare)
        lean.carry_rotation_over(body)
        close_row(bodies, packed, chosen[index].row, body)
