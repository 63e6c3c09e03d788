"""Reads Stanford PLY."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from silkline.errors import BadValueError
from silkline.levels import counting
from silkline.levels.level import Surface
from silkline.levels.meshes import polygons, words
from silkline.levels.meshes.ply_tables import Column, read_tables
from silkline.levels.meshes.reading import PLAIN, POINTS_OR_LINES, Mesh, Reading, rgba
from silkline.levels.meshes.words import Indices
from silkline.spatial.checks import Floats

Table = dict[str, Column]

_CORNER_LISTS = ("vertex_indices", "vertex_index")
_COLOURS = ("red green blue", "diffuse_red diffuse_green diffuse_blue", "r g b")
_CHARTS = ("texture_u texture_v", "u v", "s t", "texture_s texture_t")


def _stacked(table: Table, *spellings: str) -> NDArray[Any] | None:
    for names in map(str.split, spellings):
        if all(name in table and table[name].sizes is None for name in names):
            return np.column_stack([table[name].values for name in names])
    return None


def _colours(table: Table) -> Floats | None:
    values = _stacked(table, *_COLOURS)
    if values is None:
        return None
    if values.dtype.kind == "f" and not (values > 2.0).any():
        return rgba(values)
    return rgba(values / (65535.0 if values.max() > 255 else 255.0))


def _corners(table: Table) -> tuple[Indices, Indices]:
    lists = {name: each for name, each in table.items() if each.sizes is not None}
    names = [name for name in _CORNER_LISTS if name in lists] or list(lists)
    if len(names) != 1:
        raise BadValueError("its faces have no list named vertex_indices. Export it again.")
    values, sizes = lists[names[0]]
    assert sizes is not None
    if values.dtype.kind == "f" and not ((np.abs(values) < 2**53) & (values % 1 == 0)).all():
        raise ValueError("a corner is not a whole number")
    return values.astype(np.int64), sizes


def _from_strips(vertices: Indices, sizes: Indices) -> Indices:
    """A strip ends with its row, or at a -1."""
    listed = np.insert(vertices, np.cumsum(sizes), -1)
    rank = words.ranks(np.diff(np.flatnonzero(listed == -1), prepend=-1))
    (last,) = np.nonzero((rank >= 2) & (listed != -1))
    counting.check_triangles(len(last))
    odd = rank[last] % 2
    return listed[np.column_stack([last - 2 + odd, last - 1 - odd, last])].reshape(-1)


def _chart(points: Table, faces: Table, vertices: Indices, sizes: Indices) -> Floats | None:
    """A row for each corner."""
    uv = _stacked(points, *_CHARTS)
    values, counts = faces.get("texcoord", (np.empty(0), None))
    if counts is not None and len(counts) == len(sizes):
        is_whole = counts == 2 * sizes
        uv = np.zeros((len(vertices), 2))
        uv[np.repeat(is_whole, sizes)] = values[np.repeat(is_whole, counts)].reshape(-1, 2)
    elif uv is not None:
        uv = uv[vertices]
    return None if uv is None else np.nan_to_num(uv.astype(float), posinf=0.0, neginf=0.0)


def read_ply(reading: Reading) -> Mesh:
    tables, names = read_tables(reading.file.read_bytes())
    points, faces = tables.get("vertex", {}), tables.get("face", {})
    reading.tally[POINTS_OR_LINES] += "edge" in tables or not tables.keys() & {"face", "tristrips"}
    reading.tally["skipped: range grids, which are not supported"] += "range_grid" in tables
    vertices, sizes = _corners(faces) if faces else (np.empty(0, np.int64),) * 2
    if "tristrips" in tables:
        more, faces = _from_strips(*_corners(tables["tristrips"])), {}
        vertices, sizes = np.append(vertices, more), np.append(sizes, np.full(len(more) // 3, 3))
    if not len(vertices):
        return Mesh(np.empty((0, 3, 3)), [])
    places = _stacked(points, "x y z")
    if places is None:
        raise BadValueError("its vertices have no x, y and z. Export it again.")
    if vertices.min() < 0 or vertices.max() >= len(places):
        raise ValueError("a face has a corner that is not among the vertices")
    places = reading.placed(places)
    cut = polygons.cut(places, vertices, sizes)
    # Triangles, the first halves of quads, their second halves, and then the rest.
    size = sizes[cut.faces]
    order = np.argsort(
        np.where(size == 4, size + cut.ranks, np.where(size > 4, 6, 3)), kind="stable"
    )
    corners, owners = cut.corners.take(order, axis=0), cut.faces[order]
    triangles = places.take(vertices[corners], axis=0)

    colours = np.array(PLAIN)
    if (by_vertex := _colours(points)) is not None:
        colours = by_vertex[vertices[corners]]
    elif (by_face := _colours(faces)) is not None:
        colours = by_face[owners, None]
    pictures = [reading.picture(name) for name in names]
    uv = _chart(points, faces, vertices, sizes) if any(pictures) else None
    if uv is None:
        return Mesh(triangles, [Surface(triangles, colours, None, None)])
    numbers = _stacked(faces, "texnumber")
    shown = np.zeros(len(owners), int) if numbers is None else numbers[owners, 0].astype(int)
    surfaces = []
    for number in np.unique(shown).tolist():
        rows, picture = shown == number, pictures[number] if 0 <= number < len(names) else None
        if picture:
            surfaces.append(Surface(triangles[rows], np.ones(4), uv[corners[rows]], picture))
        else:
            own = colours if colours.ndim == 1 else colours[rows]
            surfaces.append(Surface(triangles[rows], own, None, None))
    return Mesh(triangles, surfaces)
