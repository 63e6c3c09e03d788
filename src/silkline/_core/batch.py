"""The calls that a `Crowd` makes into compiled code. Each works on many bodies."""

from silkline._core.assist import grapples
from silkline._core.collision.geometry import Geometry
from silkline._core.collision.movers import fit
from silkline._core.maths.vector import ZERO, clamp, direction_of
from silkline._core.model.body import LEFT, RIGHT, Command
from silkline._core.model.names import Reason
from silkline._core.motion import lean, placing
from silkline._core.motion.timing import join_in, keep_time, seen_by
from silkline._core.packed_knobs import PackedKnobs
from silkline._core.packing import PackedBody, close_row, new_bodies, open_row
from silkline._core.ropes import grip
from silkline._core.roster import FullBody
from silkline._core.runtime.doors import entry, kernel, long_entry
from silkline._core.runtime.record import (
    Record,
    Table,
    clone,
    code_of,
    copy_record,
)
from silkline._core.step import step
from silkline.spatial.values import LARGEST, Vec3

ALL_WELL = -1


class Member(Record):
    """What a crowd keeps for each body, beside the body."""

    # As the user wrote them, and so unchecked.
    wish: Command
    force: Vec3
    tuning: int
    # A bit for each kind of event in the last call of `step_rows`.
    happened: int


class Order(Record):
    """One body's checked input. Users cannot reach it, so no other thread can spoil it."""

    command: Command
    force: Vec3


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


@kernel
def _size(a: Vec3) -> float:
    return abs(a.x) + abs(a.y) + abs(a.z)


@entry
def take_orders(members: Table[Member], orders: Table[Order]) -> int:
    """Tidy each wish as `Input` would; returns the first row that it would refuse."""
    for row in range(len(members)):
        member, order = members[row], orders[row]
        command = order.command
        copy_record(command, member.wish)
        order.force = member.force
        command.aim_at = command.aim_at if command.has_aim else ZERO
        sticks = Vec3(command.move_right, command.move_forward, command.reel)
        total = _size(sticks) + _size(command.look) + _size(command.aim_at) + _size(order.force)
        if not total <= LARGEST or _size(command.look) == 0.0:
            return row
        command.move_right = clamp(sticks.x, -1.0, 1.0)
        command.move_forward = clamp(sticks.y, -1.0, 1.0)
        command.reel = clamp(sticks.z, -1.0, 1.0)
        command.look = direction_of(command.look)
    return ALL_WELL


@long_entry
def step_rows(
    world: Geometry,
    tunings: Table[PackedKnobs],  # type: ignore[type-var]
    bodies: Table[FullBody],
    packed: Table[PackedBody],
    members: Table[Member],
    orders: Table[Order],
    ticks: int,
    first: int,
    end: int,
) -> None:
    spare = new_bodies()[0]
    for row in range(first, end):
        body, member, order = open_row(bodies, packed, row, spare), members[row], orders[row]
        tuning = tunings[member.tuning]
        following = body if len(packed) > 0 else bodies[min(row + 1, end - 1)]
        body.external_force, member.happened = order.force, 0
        for _ in range(ticks):
            step(world, tuning, body, order.command, following)
            for index in range(body.log.told):
                member.happened |= 1 << code_of(body.log.events[index].kind)
        close_row(bodies, packed, row, body)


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
