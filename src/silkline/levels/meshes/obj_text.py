"""The statements of an OBJ file, as arrays."""

import re
from collections import Counter
from collections.abc import Callable
from typing import Any, NamedTuple, TypeVar

import numpy as np
from numpy.typing import NDArray

from silkline.errors import BadValueError
from silkline.levels.meshes import words
from silkline.levels.meshes.words import IS_GAP, NEWLINE, Indices
from silkline.spatial.checks import Floats

Parsed = TypeVar("Parsed")

NO_UV = -1
_SLASH = ord("/")
_OTHERS = re.compile(rb"(?m)^(usemtl|mtllib|surf|call|curv|l|p)[ \t]+(\S.*)")


class Statements(NamedTuple):
    points: Floats
    # NaN where a vertex has no colour. There are no rows if none has.
    colours: Floats
    uv: Floats
    # For each corner of each face, counted from 0.
    vertices: Indices
    uv_rows: Indices
    # For each face: its corners, all the numbers on its line, and its place in `materials`.
    sizes: Indices
    widths: Indices
    paints: Indices
    # In the order of their first use. The first is for faces that come before any.
    materials: list[str]
    libraries: list[str]
    # The statements that make no faces.
    others: Counter[str]


class _Piece:
    """Some whole lines of the file."""

    def __init__(self, text: bytes, lines_before: int) -> None:
        self._text, self._lines_before = re.sub(rb"\n[ \t]+", b"\n", b"\n" + text)[1:], lines_before
        self._bytes = np.frombuffer(self._text + b"  ", np.uint8)
        self._lengths = np.diff(np.flatnonzero(self._bytes == NEWLINE), prepend=-1)
        self._starts = words.firsts(self._lengths)

    def lines_of(self, keyword: bytes) -> NDArray[np.bool_]:
        is_chosen: NDArray[np.bool_] = IS_GAP[self._bytes[self._starts + len(keyword)]]
        for offset, letter in enumerate(keyword):
            is_chosen &= self._bytes[self._starts + offset] == letter
        return is_chosen

    def text_of(self, is_chosen: NDArray[np.bool_], blanked: int = 0) -> bytes:
        text = self._bytes[:-2][np.repeat(is_chosen, self._lengths)]
        text[words.firsts(self._lengths[is_chosen])[:, None] + np.arange(blanked)] = ord(" ")
        return text.tobytes()

    def parse(self, keyword: bytes, parser: Callable[[bytes], Parsed]) -> Parsed:
        is_chosen = self.lines_of(keyword)
        lines = re.sub(rb"#.*", b"", self.text_of(is_chosen, len(keyword)))
        try:
            return parser(lines)
        except (ValueError, OverflowError):
            for index, line in zip(np.flatnonzero(is_chosen), lines.split(b"\n"), strict=False):
                try:
                    parser(line + b"\n")
                except (ValueError, OverflowError):
                    shown = (keyword + line[len(keyword) :]).decode().strip()
                    raise _bad_line(self._lines_before + index + 1, shown) from None
            raise


def _bad_line(number: int, line: str) -> BadValueError:
    return BadValueError(
        f"line {number}, {line[:60]!r}, is cut short or is not plain numbers. Export it again."
    )


def _columns(values: Floats, sizes: Indices, first: int, count: int, missing: float) -> Floats:
    wanted = first + np.arange(count)
    places = np.where(wanted < sizes[:, None], words.firsts(sizes)[:, None] + wanted, -1)
    return np.asarray(np.append(values, missing)[places])


def _points(lines: bytes) -> tuple[Floats, Floats | None]:
    values, sizes = words.numbers(lines)
    if ((sizes < 3) | (sizes > 7)).any():
        raise ValueError
    points, has_colour = _columns(values, sizes, 0, 3, 0.0), sizes >= 6
    if not np.isfinite(points).all():
        raise ValueError
    if not has_colour.any():
        return points, None
    return points, np.where(has_colour[:, None], _columns(values, sizes, 3, 3, 0.0), np.nan)


def _uv(lines: bytes) -> Floats:
    try:
        return np.nan_to_num(_columns(*words.numbers(lines), 0, 2, 0.0), posinf=0.0, neginf=0.0)
    except ValueError:
        # Exporters write such things as -1.#IND here, which do not bear on the shape.
        rows = lines.split(b"\n")[:-1]
        return np.concatenate([_uv(row + b"\n") for row in rows]) if rows[1:] else np.zeros((1, 2))


def _faces(lines: bytes) -> tuple[Indices, Indices, Indices, Indices]:
    """A corner is `v`, `v/uv`, `v//normal` or `v/uv/normal`. A missing `uv` is given as 0."""
    apart = lines.replace(b"/", b" ")
    values, starts = np.array(apart.split(), np.int64), words.word_starts(apart)
    text = np.frombuffer(lines, np.uint8)
    (leads,) = np.nonzero(text[starts - 1] != _SLASH)
    sizes = words.count_by_line(lines, starts[leads])
    if len(leads) != len(words.word_starts(lines)) or not values[leads].all() or (sizes < 2).any():
        raise ValueError
    is_uv = (text[starts - 1] == _SLASH) & (text[starts - 2] != _SLASH)
    uv = np.append(values * is_uv, 0)[leads + 1]
    return values[leads], uv, sizes, words.count_by_line(lines, starts)


def _from_zero(given: Indices, known: Indices) -> Indices:
    """A negative index counts back from the last that is `known` on its line."""
    return np.where(given < 0, given + known, given - 1)


def _tidied(text: str) -> bytes:
    if "\\\n" in text:
        # A comment may end with a Windows folder, and does not go on to the next line.
        text = re.sub(r"(?m)^#.*\\$", "#", text).replace("\\\n", " ")
    last = text[text.rfind("\n") + 1 :]
    # A face of two corners is an edge, as old exporters write it, unless the file stops there.
    if last.split()[:1] == ["f"] and len(last.split()) < 4:
        raise _bad_line(text.count("\n") + 1, last)
    return text.replace("\u2212", "-").replace("\xa0", " ").encode()


def read_statements(text: str) -> Statements:
    parts: list[tuple[Any, ...]] = []
    colours: list[Floats | None] = []
    materials, libraries, others = {"": 0}, [], Counter[str]()
    lines = point_count = uv_count = paint = 0
    for some in words.pieces(_tidied(text) or b"\n"):
        piece = _Piece(some, lines)
        is_point, is_uv, is_face = map(piece.lines_of, (b"v", b"vt", b"f"))
        points, colour = piece.parse(b"v", _points)
        uv = piece.parse(b"vt", _uv)
        vertices, uv_rows, sizes, widths = piece.parse(b"f", _faces)
        known_points, known_uv = (
            np.repeat(before + np.cumsum(is_kind)[is_face], sizes)
            for before, is_kind in ((point_count, is_point), (uv_count, is_uv))
        )

        is_other = ~(is_point | is_uv | is_face | piece.lines_of(b"vn"))
        faces_before, paints = np.cumsum(is_face)[is_other].tolist(), np.full(len(sizes), paint)
        for line, done in zip(piece.text_of(is_other).split(b"\n"), faces_before, strict=False):
            if found := _OTHERS.match(line):
                keyword, name = found[1].decode(), " ".join(found[2].decode().split())
                if keyword == "usemtl":
                    paints[done:] = paint = materials.setdefault(name, len(materials))
                elif keyword == "mtllib":
                    libraries.append(name)
                else:
                    others[keyword] += 1

        vertices, uv_rows = _from_zero(vertices, known_points), _from_zero(uv_rows, known_uv)
        parts.append((points, uv, vertices, uv_rows, sizes, widths, paints))
        colours.append(colour)
        lines, point_count = lines + len(is_face), point_count + len(points)
        uv_count += len(uv)
    filled = [
        np.full(part[0].shape, np.nan) if colour is None else colour
        for part, colour in zip(parts, colours, strict=True)
        if any(each is not None for each in colours)
    ]
    points, uv, vertices, uv_rows, sizes, widths, paints = map(
        np.concatenate, zip(*parts, strict=True)
    )
    uv_rows[(uv_rows < 0) | (uv_rows >= len(uv))] = NO_UV
    return Statements(
        points,
        np.concatenate([np.empty((0, 3)), *filled]),
        uv,
        vertices,
        uv_rows,
        sizes,
        widths,
        paints,
        list(materials),
        libraries,
        others,
    )
