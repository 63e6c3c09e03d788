"""Counts a level's triangles or buildings in little time and memory, before it is read.

A count may fall short, and the readers count again. A file that makes no sense counts as
nothing, and is left to its reader to complain of.
"""

import re
import struct
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np

from silkline.errors import BadValueError
from silkline.levels.level import MOST_BUILDINGS, MOST_TRIANGLES

BLOCK_BYTES = 1 << 20

_PLY_SIZES = {
    **dict.fromkeys((b"char", b"uchar", b"int8", b"uint8"), 1),
    **dict.fromkeys((b"short", b"ushort", b"int16", b"uint16"), 2),
    **dict.fromkeys((b"int", b"uint", b"int32", b"uint32", b"float", b"float32"), 4),
    **dict.fromkeys((b"double", b"float64", b"int64", b"uint64"), 8),
}
# The numbers that a list of a PLY face holds for each corner.
_PLY_LISTS = {b"vertex_indices": 1, b"vertex_index": 1, b"texcoord": 2}


def check_triangles(count: int) -> None:
    if count > MOST_TRIANGLES:
        raise BadValueError(
            f"it has {count:,} triangles, and the limit is {MOST_TRIANGLES:,}. Decimate it, or "
            "export less."
        )


def check_buildings(count: int) -> None:
    if count > MOST_BUILDINGS:
        raise BadValueError(
            f"it has {count:,} buildings or more, and the limit is {MOST_BUILDINGS:,}. Export a "
            "smaller area."
        )


def _blocks(file: Path, start: int = 0, cuts: bytes = b"\n\r") -> Iterator[bytes]:
    """A text file in pieces that end at one of `cuts`, where there is one to be had."""
    rest = b""
    with file.open("rb") as stream:
        stream.seek(start)
        while block := stream.read(BLOCK_BYTES):
            # Without its zeros, UTF-16 is near enough to ASCII.
            block = rest + block.replace(b"\0", b"")
            end = max(map(block.rfind, cuts)) + 1 or len(block)
            yield block[:end]
            rest = block[end:]
    yield rest


def _word_starts(text: Any) -> Any:
    is_gap = text <= ord(" ")
    return np.flatnonzero(is_gap[:-1] & ~is_gap[1:]) + 1


def obj_triangles(file: Path) -> int:
    count = 0
    for block in _blocks(file):
        if b"f" not in block:
            continue
        lines = re.sub(rb"#[^\r\n]*", b"", block).replace(b"\\\r\n", b" ").replace(b"\\\n", b" ")
        text = np.frombuffer(b"\n" + lines + b"\n", np.uint8)
        words = _word_starts(text)
        firsts = np.searchsorted(words, np.flatnonzero((text == ord("\n")) | (text == ord("\r"))))
        # A face's line has three words more than it has triangles.
        sizes = np.diff(firsts) - 3
        starts = words[firsts[:-1][sizes > 0]]
        is_face = (text[starts] == ord("f")) & (text[starts + 1] <= ord(" "))
        count += int(sizes[sizes > 0][is_face].sum())
    return count


def stl_triangles(file: Path) -> int:
    with file.open("rb") as stream:
        (promised,) = struct.unpack_from("<I", stream.read(84).ljust(84), 80)
    if file.stat().st_size == 84 + 50 * promised:
        return int(promised)
    return sum(block.lower().count(b"endfacet") for block in _blocks(file))


def ply_triangles(file: Path) -> int:
    """The header gives the faces. The room that they take gives their corners."""
    with file.open("rb") as stream:
        header = re.match(rb"(?s).*?end_header\r?\n", stream.read(1 << 16))
    if header is None:
        return 0
    is_text = re.search(rb"format\s+ascii", header[0]) is not None
    sizes = dict.fromkeys(_PLY_SIZES, 1) if is_text else _PLY_SIZES
    faces = rows = fixed = a_corner = 0
    element = b""
    for line in header[0].splitlines():
        match line.split():
            case [b"element", element, number] if number.isdigit():
                rows = int(number)
                faces = rows if element == b"face" else faces
            case [b"property", kind, _] if kind in sizes:
                fixed += rows * sizes[kind]
            case [b"property", b"list", length, kind, name] if (
                element == b"face" and name in _PLY_LISTS and {length, kind} <= sizes.keys()
            ):
                fixed += rows * sizes[length]
                a_corner += _PLY_LISTS[name] * sizes[kind]
            case [b"property", *_] if rows:
                return _ply_faces(header[0])
    if faces > MOST_TRIANGLES or not a_corner:
        return faces
    room = file.stat().st_size - header.end()
    if is_text:
        blocks = (np.frombuffer(b" " + each, np.uint8) for each in _blocks(file, header.end()))
        room = sum(len(_word_starts(block)) for block in blocks)
    return max((room - fixed) // a_corner - 2 * faces, faces)


def _ply_faces(header: bytes) -> int:
    promised = re.search(rb"element\s+face\s+(\d+)", header)
    return int(promised[1]) if promised else 0


def _matches(file: Path, cuts: bytes, *patterns: bytes) -> list[int]:
    counts = [0] * len(patterns)
    for block in _blocks(file, cuts=cuts):
        for index, pattern in enumerate(patterns):
            counts[index] += len(re.findall(pattern, block))
    return counts


def xml_buildings(file: Path) -> int:
    tag = rb"""building%b["']\s+v=["'](?!(?:no|false|0|)["'])"""
    wholes, parts, shapes = _matches(
        file, b">", rb"""k=["']""" + tag % b"", tag % b":part", rb"<(?:way|relation)\s"
    )
    # One shape may have both tags, and a node may have either.
    return min(max(wholes, parts), shapes)


def json_buildings(file: Path) -> int:
    tag = rb'"building%b"\s*:\s*(?!\s|null|false|0|"(?:no|false|0|)")'
    wholes, parts, polygons, ways, others = _matches(
        file,
        b",",
        tag % b"",
        tag % b":part",
        rb'Polygon"',
        rb'"(?:way|relation)"',
        rb'"(?:building|building:part|highway|leisure|landuse|natural)"\s*:',
    )
    if wholes or parts:
        return min(max(wholes, parts), max(polygons, ways))
    # With no OpenStreetMap tags, every polygon is a building.
    return polygons - others
