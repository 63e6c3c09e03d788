"""Cuts faces of any number of corners into triangles that cover them, and no more."""

from typing import NamedTuple

import mapbox_earcut
import numpy as np
from numpy.typing import NDArray

from silkline.levels import counting
from silkline.levels.meshes.words import Indices, firsts, ranks
from silkline.spatial.checks import Floats

# Rounded corners along a straight edge make a fan stray a little from its face. It may do so by
# this many square metres, kept between these shares of the face.
SLIVER, SLIVER_SHARES = 0.01, (1e-5, 1e-3)
# Triangles that miss an outline's area by more than this share show that it crosses itself.
MISFIT = 0.01
# Faces are measured this many corners at a time, which keeps the memory small.
CORNERS_AT_ONCE = 1 << 15


class Cut(NamedTuple):
    """A row for each triangle, face after face."""

    # Places in the list of all the faces' corners.
    corners: Indices
    faces: Indices
    # Which of its face's triangles it is.
    ranks: Indices

    def only(self, rows: Indices) -> "Cut":
        return Cut(*(column.take(rows, axis=0) for column in self))


def _is_folded(outlines: Floats) -> NDArray[np.bool_]:
    """Whether any triangle of an outline's fan faces against the rest."""
    spokes = outlines[:, 1:] - outlines[:, :1]
    fans = np.cross(spokes[:, :-1], spokes[:, 1:])
    return np.asarray((np.einsum("nkd,nd->nk", fans, np.einsum("nkd->nd", fans)) < 0.0).any(axis=1))


def _flattened(outlines: Floats) -> Floats:
    """`(n, k, 3)` outlines, each in its own plane, anticlockwise, with its first corner at zero."""
    spokes = outlines - outlines[:, :1]
    normals = np.cross(spokes[:, 1:-1], spokes[:, 2:]).sum(axis=1)
    across = np.cross(normals, np.eye(3)[np.abs(normals).argmin(axis=1)])
    axes = np.stack([across, np.cross(normals, across)], axis=2)
    return np.asarray(spokes @ (axes / np.linalg.norm(axes, axis=1, keepdims=True).clip(1e-300)))


def _areas(first: Floats, second: Floats) -> Floats:
    """Of the triangles with these two sides. They are negative if clockwise."""
    return (first[..., 0] * second[..., 1] - first[..., 1] * second[..., 0]) / 2.0


def _recut(outlines: Floats) -> tuple[Indices, Indices]:
    """The outlines that a fan does not fit, and their triangles. Spare ones are all zeros."""
    flat, size = _flattened(outlines), outlines.shape[1]
    fans = _areas(flat[:, 1:-1], flat[:, 2:])
    area, covered = fans.sum(axis=1), np.abs(fans).sum(axis=1)
    allowed = np.clip(SLIVER, *(share * area for share in SLIVER_SHARES))
    (bad,) = np.nonzero(covered - area > 2.0 * allowed)
    ears, ends = np.zeros((len(bad), 3 * (size - 2)), np.int64), np.array([size], np.uint32)
    for row, outline in zip(ears, flat[bad], strict=True):
        found = mapbox_earcut.triangulate_float64(outline, ends)[: len(row)]
        row[: len(found)] = found
    triangles = ears.reshape(len(bad), size - 2, 3)
    a, b, c = np.moveaxis(flat[bad[:, None, None], triangles], 2, 0)
    areas = _areas(b - a, c - a)
    triangles[areas < 0.0] = triangles[areas < 0.0, ::-1]
    # An outline that crosses itself has no right answer. As a fan, it at least has no holes.
    misfit = np.abs(np.abs(areas).sum(axis=1) - area[bad])
    is_better = misfit < np.minimum(covered - area, MISFIT * area)[bad]
    return bad[is_better], triangles[is_better]


def cut(points: Floats, vertices: Indices, sizes: Indices) -> Cut:
    """`vertices` lists each face's corners in turn, and `sizes` says how many it has."""
    counts, starts = np.maximum(sizes - 2, 0), firsts(sizes)
    counting.check_triangles(int(counts.sum()))
    if (sizes == 3).all():
        return Cut(np.arange(len(vertices)).reshape(-1, 3), np.arange(len(sizes)), counts - 1)
    faces, rank = np.repeat(np.arange(len(sizes)), counts), ranks(counts)
    corners = np.column_stack([np.zeros_like(rank), rank + 1, rank + 2])
    corners[(sizes[faces] == 4) & (rank == 1)] = (2, 3, 0)
    first_triangles = firsts(counts)
    for size in np.unique(sizes[sizes > 3]).tolist():
        (alike,) = np.nonzero(sizes == size)
        for some in np.array_split(
            alike, min(len(alike) * size // CORNERS_AT_ONCE + 1, len(alike))
        ):
            outlines = points.take(vertices[starts[some, None] + np.arange(size)], axis=0)
            is_folded = _is_folded(outlines)
            bad, triangles = _recut(outlines[is_folded])
            corners[first_triangles[some[is_folded][bad], None] + np.arange(size - 2)] = triangles
    corners += starts[faces, None]
    return Cut(corners, faces, rank).only(np.flatnonzero(corners[:, 0] != corners[:, 1]))
