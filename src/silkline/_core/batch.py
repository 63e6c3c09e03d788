"""The calls that a `Crowd` makes into compiled code. Each works on many bodies."""

import numpy as np
from numpy.typing import NDArray

from silkline._core import grip, lean, placing
from silkline._core.body import HANDS, Command, bodies_in
from silkline._core.events import Reason
from silkline._core.geometry import Buffers, geometry_in
from silkline._core.jit import entry, kernel
from silkline._core.packed_knobs import knobs_in
from silkline._core.queries import nearest
from silkline._core.record import Memory, Record, copy_record, prefetch, rows_reader
from silkline._core.step import step
from silkline._core.vector import ZERO, clamp, direction_of
from silkline.spatial.checks import LARGEST, Floats
from silkline.spatial.values import Vec3

Indices = NDArray[np.int64]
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


members_in = rows_reader(Member)
orders_in = rows_reader(Order)


@kernel
def _vector(rows: Floats, index: int) -> Vec3:
    return Vec3(rows[index, 0], rows[index, 1], rows[index, 2])


@kernel
def _size(a: Vec3) -> float:
    return abs(a.x) + abs(a.y) + abs(a.z)


@entry
def take_orders(member_memory: Memory, order_memory: Memory, count: int) -> int:
    """Tidy each wish as `Input` would; returns the first row that it would refuse."""
    for row in range(count):
        member, order = members_in(member_memory)[row], orders_in(order_memory)[row]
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


@entry
def step_rows(
    buffers: Buffers,
    knobs: Memory,
    bodies: Memory,
    members: Memory,
    orders: Memory,
    ticks: int,
    first: int,
    end: int,
) -> None:
    world = geometry_in(buffers)
    for row in range(first, end):
        body, member = bodies_in(bodies)[row], members_in(members)[row]
        tuning, order = knobs_in(knobs)[member.tuning], orders_in(orders)[row]
        # A crowd outgrows the cache, and waiting for memory would take a third of the time.
        following = bodies_in(bodies)[min(row + 1, end - 1)]
        prefetch(following)
        for hand in range(HANDS):
            prefetch(following.ropes[hand])
        body.external_force, member.happened = order.force, 0
        for _ in range(ticks):
            step(world, tuning, body, order.command)
            for index in range(body.log.told):
                member.happened |= 1 << body.log.events[index].kind.value


@entry
def teleport_rows(
    bodies: Memory, rows: Indices, positions: Floats, velocities: Floats, facings: Floats
) -> None:
    for index in range(len(rows)):
        placing.teleport(
            bodies_in(bodies)[rows[index]],
            _vector(positions, index),
            _vector(velocities, index),
            _vector(facings, index),
        )


@entry
def attach_rows(
    buffers: Buffers, bodies: Memory, rows: Indices, hand: int, points: Floats, lengths: Floats
) -> None:
    for index in range(len(rows)):
        anchor = _vector(points, index)
        part = nearest(geometry_in(buffers), anchor, 0.0, placing.ON_SURFACE).part
        placing.attach(bodies_in(bodies)[rows[index]], hand, anchor, part, lengths[index])


@entry
def release_rows(bodies: Memory, rows: Indices, hand: int) -> None:
    for index in range(len(rows)):
        grip.untie(bodies_in(bodies)[rows[index]], hand, Reason.LET_GO)


@entry
def carry_rotations_over(bodies: Memory, rows: Indices) -> None:
    for index in range(len(rows)):
        lean.carry_rotation_over(bodies_in(bodies)[rows[index]])
