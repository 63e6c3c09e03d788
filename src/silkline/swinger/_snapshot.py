"""The bytes of a snapshot: raw records, and the digests of the parts that they touch."""

import struct
from collections.abc import Mapping
from typing import NamedTuple

from silkline._core.collision.geometry import NO_PART, PartNumber
from silkline._core.model.body import HANDS, MOST_BENDS, Bend, Command, Leeway, LoneFace, Touch
from silkline._core.roster import FullBody
from silkline._core.runtime.record import copy_record
from silkline._core.runtime.validity import is_valid, values_of
from silkline.errors import BadValueError
from silkline.input import Input, unpacked
from silkline.spatial.values import LARGEST
from silkline.tuning._knob_table import KNOBS
from silkline.world import Part, World, _envelope

_MAGIC = b"SLSN"
_COUNT, _DIGEST = struct.Struct("Q"), struct.Struct("2q")
_OWED = struct.Struct("d")
_NO_BEND = Bend.blank()
# No tuning has a longer tick, in seconds.
_MOST_OWED = 1.0 / KNOBS["tick_rate"].low


class Snapshot(NamedTuple):
    owed: float
    body: bytes
    earlier_body: bytes
    # The last input used, then those waiting for a tick.
    inputs: list[Input]


def _tidied(data: bytes) -> bytes:
    body = FullBody(bytearray(data))
    body.clearance, body.clearance_found, body.clearance_revision = 0.0, 0.0, 0
    copy_record(body.face, LoneFace.blank())
    # A sweep that meets nothing notes a touch too, and the clearance decides when one is made.
    if not body.touch.is_blocked:
        copy_record(body.touch, Touch.blank())
    # What is left of old ropes and bends may name parts that another world does not have.
    for rope in map(body.ropes.__getitem__, range(HANDS)):
        rope.part, rope.bend_count = (rope.part, rope.bend_count) if rope.held else (NO_PART, 0)
        copy_record(rope.leeway, Leeway.blank())
        for spare in range(rope.bend_count, MOST_BENDS):
            copy_record(rope.bends[spare], _NO_BEND)
    return bytes(body.memory)


def _digests(body: bytes, parts: Mapping[int, Part]) -> dict[int, int]:
    numbers = sorted(set(values_of(FullBody(body), PartNumber)) & parts.keys())
    return {number: parts[number]._facts.digest for number in numbers}


def encode(snapshot: Snapshot, world: World) -> bytes:
    now, earlier = map(_tidied, (snapshot.body, snapshot.earlier_body))
    digests = _digests(now, world._parts)
    touched = [_COUNT.pack(len(digests)), *(_DIGEST.pack(*each) for each in digests.items())]
    inputs = (bytes(each._packed) for each in snapshot.inputs)
    return _envelope.seal(
        _MAGIC, b"".join([_OWED.pack(snapshot.owed), now, earlier, *touched, *inputs])
    )


def _is_possible(data: bytes) -> bool:
    body = FullBody(data)
    return (
        is_valid(body)
        and body.log.told <= body.log.count
        and any(body.rotation)
        and 0.0 <= body.frame.time <= LARGEST
    )


def _check_parts(body: bytes, digests: dict[int, int], world: World) -> None:
    """All that a body refers to must lie within this world's memory, and be what it was."""
    numbers, room = values_of(FullBody(body), PartNumber), world._scene.part_room
    if min(numbers) < 0 or max(numbers) >= room:
        raise BadValueError(
            "This snapshot touches a part that this world never had. Restore it into the "
            "world that it was taken in, or one built the same way."
        )
    for number, digest in _digests(body, world._parts).items():
        if digests.get(number, digest) != digest:
            raise BadValueError(
                f"This snapshot touches another part {number} than this world's. Restore the "
                "world's snapshot first, or add the parts in the order that they had."
            )


def decode(given: bytes, world: World) -> Snapshot:
    """Kernels trust a body, so this passes none that could lead them outside their memory."""
    payload, size = _envelope.opened(_MAGIC, given, "hero.snapshot()"), FullBody.dtype.itemsize
    bodies_end = _OWED.size + 2 * size
    if len(payload) < bodies_end + _COUNT.size:
        raise _envelope.damaged()
    (owed,), (count,) = _OWED.unpack_from(payload), _COUNT.unpack_from(payload, bodies_end)
    inputs_start = bodies_end + _COUNT.size + count * _DIGEST.size
    input_count, spare = divmod(len(payload) - inputs_start, Command.dtype.itemsize)
    bodies = payload[_OWED.size : _OWED.size + size], payload[_OWED.size + size : bodies_end]
    if (
        input_count < 1
        or spare
        or not (0.0 <= owed <= _MOST_OWED and all(map(_is_possible, bodies)))
    ):
        raise _envelope.damaged()
    digests = _DIGEST.iter_unpack(payload[bodies_end + _COUNT.size : inputs_start])
    _check_parts(bodies[0], dict(digests), world)
    starts = range(inputs_start, len(payload), Command.dtype.itemsize)
    return Snapshot(owed, *bodies, [unpacked(Command(payload, start)) for start in starts])
