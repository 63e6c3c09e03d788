"""The elements of a PLY file, as columns. Text and binary differ only in how a value is fetched."""

import re
import struct
from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from silkline.errors import BadValueError
from silkline.levels.meshes import words
from silkline.levels.meshes.words import Indices

_TYPES = {
    **dict(zip(("char", "uchar", "short", "ushort", "int", "uint"), "bBhHiI", strict=True)),
    **dict(zip(("int8", "uint8", "int16", "uint16", "int32", "uint32"), "bBhHiI", strict=True)),
    **{"int64": "q", "uint64": "Q", "float16": "e"},
    **{"float": "f", "float32": "f", "double": "d", "float64": "d"},
}
_BYTE_ORDERS = {"binary_little_endian": "<", "binary_big_endian": ">"}
_CUT_SHORT = "it is cut short. Export it again."


class Column(NamedTuple):
    values: NDArray[Any]
    # For a list: how many of the values each row has.
    sizes: Indices | None


Tables = dict[str, dict[str, Column]]


class _Property(NamedTuple):
    name: str
    kind: str
    # For a list: the type of its length.
    length: str | None


class _Element(NamedTuple):
    name: str
    rows: int
    properties: list[_Property]


class _Binary:
    def __init__(self, data: memoryview, order: str) -> None:
        self._data, self._order, self.end = data, order, len(data)

    def width(self, kind: str) -> int:
        return struct.calcsize(self._order + kind)

    def fetch(self, kind: str, places: Indices) -> NDArray[Any]:
        count = max(self.end - self.width(kind) + 1, 0)
        # A value begins at every byte.
        return np.ndarray(count, self._order + kind, self._data, 0, (1,))[places]

    def fetcher(self, kind: str) -> Callable[[int], int]:
        unpack, data = struct.Struct(self._order + kind).unpack_from, self._data
        return data.__getitem__ if kind == "B" else lambda place: int(unpack(data, place)[0])


class _Text:
    def __init__(self, text: bytes) -> None:
        parts = [words.numbers(piece) for piece in words.pieces(text or b"\n")]
        self._values, sizes = map(np.concatenate, zip(*parts, strict=True))
        self.end, self.lines = len(self._values), words.firsts(sizes[sizes > 0])

    def width(self, kind: str) -> int:
        return 1

    def fetch(self, kind: str, places: Indices) -> NDArray[Any]:
        values = self._values[places]
        with np.errstate(all="ignore"):
            typed = values.astype(kind)
        # Writers put a number that its type cannot hold, such as 300 corners in a uchar.
        return np.asarray(typed if kind in "efd" or (typed == values).all() else values)

    def fetcher(self, kind: str) -> Callable[[int], int]:
        return lambda place: int(self._values[place])


_Body = _Binary | _Text


def _kind(name: str) -> str:
    if name not in _TYPES:
        raise BadValueError(f"its type {name[:20]!r} is not supported. Export it again.")
    return _TYPES[name]


def _read_header(header: str) -> tuple[str, list[_Element], list[str]]:
    form, elements, pictures = "", list[_Element](), []
    for line in header.splitlines():
        match line.lower().split():
            case ["format", form, *_]:
                pass
            case ["element", name, rows] if rows.isdigit():
                elements.append(_Element(name, int(rows), []))
            case ["property", "list", length, kind, name] if elements:
                elements[-1].properties.append(_Property(name, _kind(kind), _kind(length)))
            case ["property", kind, name, *_] if elements and kind != "list":
                elements[-1].properties.append(_Property(name, _kind(kind), None))
            case ["comment", "texturefile", _, *_]:
                pictures.append(line.split(maxsplit=2)[2].strip())
            case ["element" | "property", *_]:
                raise ValueError(f"its header has {line[:60]!r}")
    if form != "ascii" and form not in _BYTE_ORDERS:
        raise BadValueError(f"its format {form[:30]!r} is not supported. Export it again.")
    return form, elements, pictures


def _walk(body: _Body, element: _Element, place: int, rows: int) -> Indices:
    """Where each row begins, and the last ends. Each list's length leads to the next."""
    steps, fixed = [], 0
    for each in element.properties:
        if each.length:
            steps.append(
                (fixed, body.fetcher(each.length), body.width(each.length), body.width(each.kind))
            )
        fixed = 0 if each.length else fixed + body.width(each.kind)
    places = [place]
    for _ in range(rows):
        for before, length_at, head, width in steps:
            place += before + head + width * abs(length_at(place + before))
        place += fixed
        places.append(place)
    return np.array(places, np.int64)


def _row_starts(body: _Body, element: _Element, start: int) -> Indices:
    """As `_walk`, but at once where all the rows are as long as the first."""
    step = _walk(body, element, start, 1)[1] - start
    places = start + step * np.arange(element.rows + 1)
    is_alike, at = places[-1] <= body.end, places[:-1]
    for each in element.properties:
        if is_alike and each.length:
            lengths = body.fetch(each.length, at)
            is_alike = (lengths == lengths[0]).all()
            at = at + body.width(each.length) + int(lengths[0]) * body.width(each.kind)
        else:
            at = at + body.width(each.kind)
    return places if is_alike else _walk(body, element, start, element.rows)


def _columns(body: _Body, element: _Element, places: Indices) -> dict[str, Column]:
    columns, at = {}, places[:-1]
    for name, kind, length in element.properties:
        sizes, wanted = None, at
        if length:
            sizes, at = body.fetch(length, at).astype(np.int64), at + body.width(length)
        end = at + body.width(kind) * (1 if sizes is None else sizes)
        if (end > places[1:]).any() or (end < at).any() or places[-1] > body.end:
            raise BadValueError(_CUT_SHORT)
        if sizes is not None and (sizes == sizes[0]).all():
            wanted = (at[:, None] + np.arange(sizes[0]) * body.width(kind)).reshape(-1)
        elif sizes is not None:
            wanted = np.repeat(at, sizes) + words.ranks(sizes) * body.width(kind)
        columns[name], at = Column(body.fetch(kind, wanted), sizes), end
    return columns


def read_tables(data: bytes) -> tuple[Tables, list[str]]:
    """Each element that has rows, and the pictures that the header names."""
    ending = re.search(rb"(?i)([\r\n])[ \t]*end_header[ \t]*(?:\r\n|\n|\r)", data)
    if ending is None:
        raise BadValueError(_CUT_SHORT)
    form, elements, pictures = _read_header(data[: ending.start()].decode(errors="replace"))
    elements = [each for each in elements if each.rows and each.properties]
    body: _Body
    if form == "ascii":
        body = _Text(data[ending.end() :].replace(b"\r", b"\n").rstrip(b"\0\x1a"))
    else:
        body = _Binary(memoryview(data)[ending.end() :], _BYTE_ORDERS[form])
    rows = sum(each.rows for each in elements)
    if rows > body.end:
        raise BadValueError(_CUT_SHORT)
    # A row is nearly always a line, and may then have more values than the header says.
    is_by_line = isinstance(body, _Text) and len(body.lines) == rows
    tables, start, row = {}, 0, 0
    try:
        for element in elements:
            if isinstance(body, _Text) and is_by_line:
                places = np.append(body.lines, body.end)[row : row + element.rows + 1]
            else:
                places = _row_starts(body, element, start)
            tables[element.name] = _columns(body, element, places)
            start, row = int(places[-1]), row + element.rows
    except (IndexError, OverflowError, struct.error):
        raise BadValueError(_CUT_SHORT) from None
    if start < body.end and (isinstance(body, _Text) or data[start - body.end :].strip(b"\0\r\n ")):
        raise BadValueError("it holds more than its header says. Export it again.")
    return tables, pictures
