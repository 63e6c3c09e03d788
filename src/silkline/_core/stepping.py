"""The step of a `Crowd`: its input, and the ticks of many bodies."""

from silkline._core.collision.geometry import Geometry, with_clock
from silkline._core.collision.movers import fit
from silkline._core.maths.vector import NORTH, ZERO, as_direction, clamp, size_of
from silkline._core.model.body import Command
from silkline._core.motion import lean
from silkline._core.motion.intent import read_sticks
from silkline._core.motion.timing import join_in, keep_time
from silkline._core.packed_knobs import PackedKnobs
from silkline._core.packing import PackedBody, close_row, new_bodies, open_row
from silkline._core.roster import FullBody
from silkline._core.runtime.crew import shared_entry
from silkline._core.runtime.doors import entry, inlined, kernel
from silkline._core.runtime.record import (
    Int32,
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
from silkline._core.runtime.shares import Shares, open_shares, take_share
from silkline._core.step import advance, pass_time
from silkline.spatial.values import LARGEST, Vec3

ALL_WELL = -1
# This many rows go through a step's stages together, so that no body waits for its own roots.
RUN = 16
# A body is fetched this many turns before its own.
AHEAD = 2
# A thread takes no more turns than this at a time.
SHARE = 4 * RUN


class Member(Record):
    """What a crowd keeps for each body, beside the body."""

    # As the user wrote them, and so unchecked.
    wish: Command
    force: Vec3
    tuning: Int32
    # Its owner is about to put a new body in its place, so only its time goes on.
    is_idle: bool
    # A bit for each kind of event in the last call of `step_rows`.
    happened: int


class Turn(Record):
    """A table of these says in what order the rows are stepped. An empty one means their own."""

    row: Int32


class Order(Record):
    """For a row that is being stepped."""

    # A tidied copy.
    member: Member
    turning: lean.Turning
    # Where its body is, and one that comes later, among the bodies in hand.
    place: int
    later: int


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


@kernel
def _first_refused(wishes: Table[Member]) -> int:
    for row in range(len(wishes)):
        prefetch(wishes[min(row + RUN, len(wishes) - 1)], 0, 1)
        if not _is_sound(wishes[row]):
            return row
    return ALL_WELL


@entry
def first_refused(wishes: Table[Member]) -> int:
    """The first row whose input `Input` would refuse."""
    return _first_refused(wishes)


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
def _tick(own: Geometry, tuning: PackedKnobs, bodies: Rows[FullBody], order: Order) -> None:
    body, member = bodies[order.place], order.member
    if member.is_idle:
        pass_time(tuning, body)
        order.turning.is_due = False
        return
    body.external_force = member.force
    advance(own, tuning, body, member.wish, order.turning, bodies[order.later])
    for index in range(body.log.told):
        member.happened |= 1 << code_of(body.log.events[index].kind)


@inlined
def _finish_leans(bodies: Rows[FullBody], orders: Rows[Order], count: int) -> None:
    for index in range(count):
        lean.square_up(orders[index].turning)
    for index in range(count):
        lean.find_goal(bodies[orders[index].place], orders[index].turning)
    for index in range(count):
        lean.take_share(bodies[orders[index].place], orders[index].turning)
    for index in range(count):
        lean.settle(bodies[orders[index].place], orders[index].turning)


@kernel
def _obey(
    own: Geometry,
    tunings: Table[PackedKnobs],  # type: ignore[type-var]
    bodies: Rows[FullBody],
    orders: Rows[Order],
    count: int,
    ticks: int,
    leans: bool,
) -> None:
    """`step`, for each order's body."""
    # A body lies on two pages of memory. Asked for all together, they are looked up side by side.
    for index in range(count):
        prefetch(bodies[orders[index].place].intent, 0, 1)
        prefetch(bodies[orders[index].place].dive, 0, 1)
    for index in range(count):
        body, member = bodies[orders[index].place], orders[index].member
        member.happened = 0
        orders[index].turning.is_wanted = leans
        if ticks > 0:
            read_sticks(tunings[member.tuning], body, member.wish)
    if leans:
        for _ in range(ticks):
            for index in range(count):
                _tick(own, tunings[orders[index].member.tuning], bodies, orders[index])
            _finish_leans(bodies, orders, count)
    else:
        # A body's branches are easier to foretell when its ticks come together.
        for index in range(count):
            for _ in range(ticks):
                _tick(own, tunings[orders[index].member.tuning], bodies, orders[index])


@inlined
def _row_of(turns: Table[Turn], turn: int, last: int) -> int:
    return turns[min(turn, last)].row + 0 if len(turns) > 0 else min(turn, last)


@shared_entry
def step_rows(
    world: Geometry,
    tunings: Table[PackedKnobs],  # type: ignore[type-var]
    bodies: Table[FullBody],
    packed: Table[PackedBody],
    members: Table[Member],
    wishes: Table[Member],
    turns: Table[Turn],
    leans: int,
    must_check: int,
    ticks: int,
    shares: Shares,
    thread: int,
) -> None:
    """`wishes` is `members`, or a copy of it. The shares are of the turns.

    With a row to refuse, it steps none and leaves the shares shut. The helpers wake as it looks.
    """
    if thread == 0:
        if must_check and _first_refused(wishes) != ALL_WELL:
            return
        open_shares(shares)
    orders, own, spare = _new_orders(), with_clock(world, clone(world.clock)), new_bodies()[0]
    is_packed, first, end, last = len(packed) > 0, 0, 0, shares.end - 1
    # `_obey` reaches the bodies unchecked, so each row of the wishes must have one.
    while len(wishes) <= len(bodies):
        if first == end:
            first, end = take_share(shares, thread, RUN, SHARE)
            if first == end:
                return
        count = 1 if is_packed else min(end - first, RUN)
        for index in range(count):
            order, row = orders[index], _row_of(turns, first + index, last)
            _take_order(wishes[row], order.member)
            prefetch(wishes[_row_of(turns, first + index + RUN, last)], 0, 1)
            order.place = 0 if is_packed else row
            order.later = 0 if is_packed else _row_of(turns, first + index + AHEAD, last)
        opened = _row_of(turns, first, last) if is_packed else 0
        body = open_row(bodies, packed, opened, spare)
        _obey(own, tunings, _bodies_from(body), orders, count, ticks, leans != 0)
        close_row(bodies, packed, opened, body)
        for index in range(count):
            member = members[_row_of(turns, first + index, last)]
            # A write would take the row out of the other cores' caches.
            if member.happened != orders[index].member.happened:
                member.happened = orders[index].member.happened
        first += count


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
