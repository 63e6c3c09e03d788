"""What a game does to the rows of a `Crowd` between its steps."""

from silkline._core.assist import grapples
from silkline._core.collision.geometry import Geometry
from silkline._core.model.body import LEFT, RIGHT
from silkline._core.model.names import Reason
from silkline._core.motion import lean, placing
from silkline._core.motion.timing import join_in, seen_by
from silkline._core.packed_knobs import PackedKnobs
from silkline._core.packing import PackedBody, close_row, new_bodies, open_row
from silkline._core.ropes import grip
from silkline._core.roster import FullBody
from silkline._core.runtime.doors import entry
from silkline._core.runtime.record import Record, Table, clone, copy_record
from silkline.spatial.values import Vec3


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
