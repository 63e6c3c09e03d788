"""The bytes of a snapshot: a header that ties them to a release, then raw records."""

import hashlib
import struct
import zlib
from typing import NamedTuple

from silkline._core.body import HANDS, MOST_BENDS, Body, Command
from silkline._core.jit import SOURCE_HASH
from silkline._core.scene import Scene
from silkline._version import __version__
from silkline.errors import BadValueError
from silkline.input import Input, unpacked

_MAGIC = b"SLSN"
_RELEASE = hashlib.sha256(f"{__version__} {SOURCE_HASH}".encode()).digest()[:8]
_HEADER = struct.Struct("4s8sI")
_OWED = struct.Struct("d")


class Snapshot(NamedTuple):
    owed: float
    body: bytes
    earlier_body: bytes
    # The last input used, then those waiting for a tick.
    inputs: list[Input]


def _without_caches(data: bytes) -> bytes:
    body = Body(bytearray(data))
    body.clearance, body.clearance_revision = 0.0, 0
    return bytes(body.memory)


def encode(snapshot: Snapshot) -> bytes:
    bodies = map(_without_caches, (snapshot.body, snapshot.earlier_body))
    inputs = (each._packed.tobytes() for each in snapshot.inputs)
    payload = b"".join([_OWED.pack(snapshot.owed), *bodies, *inputs])
    return _HEADER.pack(_MAGIC, _RELEASE, zlib.crc32(payload)) + payload


def decode(given: bytes) -> Snapshot:
    data = bytes(given) if isinstance(given, bytes | bytearray | memoryview) else b""
    if len(data) < _HEADER.size or not data.startswith(_MAGIC):
        raise BadValueError("This is not a snapshot. Pass the bytes that hero.snapshot() gave.")
    _, release, checksum = _HEADER.unpack_from(data)
    if release != _RELEASE:
        raise BadValueError(
            f"This snapshot is from another release of Silkline than {__version__}. Snapshots "
            "are for rollback; to save a game, keep the position and the velocity."
        )
    payload, size = data[_HEADER.size :], Body.dtype.itemsize
    inputs_start = _OWED.size + 2 * size
    input_count, spare = divmod(len(payload) - inputs_start, Command.dtype.itemsize)
    if zlib.crc32(payload) != checksum or input_count < 1 or spare:
        raise BadValueError("This snapshot is cut short or damaged. Take or send it again.")
    starts = range(inputs_start, len(payload), Command.dtype.itemsize)
    return Snapshot(
        _OWED.unpack_from(payload)[0],
        payload[_OWED.size : _OWED.size + size],
        payload[_OWED.size + size : inputs_start],
        [unpacked(Command(payload, start)) for start in starts],
    )


def fits(snapshot: Snapshot, scene: Scene) -> bool:
    """Whether all that the body refers to lies within this world's memory."""
    body = Body(snapshot.body)
    ropes = [body.ropes[hand] for hand in range(HANDS) if body.ropes[hand].held]
    bends = [rope.bends[n] for rope in ropes for n in range(min(rope.bend_count, MOST_BENDS))]
    parts = [
        body.footing.part,
        body.zip.part,
        *(each.part for each in ropes),
        *(each.part for each in bends),
    ]
    return all(0 <= part < scene.part_count for part in parts) and all(
        0 <= bend.triangle < scene.triangle_room for bend in bends
    )
