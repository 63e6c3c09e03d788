"""Triangles from simple descriptions. Faces wind anticlockwise, seen from outside."""

import numpy as np
from numpy.typing import ArrayLike

from silkline.errors import BadValueError
from silkline.spatial import checks
from silkline.spatial.checks import Floats

# How far the ground reaches past the last building, in metres.
GROUND_MARGIN = 5000.0

# A box's corners are numbered by three bits: x, y and z, each low or high.
_BOX_SIDES = np.array(
    [[0, 2, 3, 1], [4, 5, 7, 6], [0, 1, 5, 4], [2, 6, 7, 3], [0, 4, 6, 2], [1, 3, 7, 5]]
)
_IS_HIGH = (_BOX_SIDES[..., None] >> np.arange(3) & 1).astype(bool)


def split_quads(quads: Floats) -> Floats:
    """Two triangles for each of `(..., 4, k)` quads."""
    return quads[..., [[0, 1, 2], [0, 2, 3]], :].reshape(-1, 3, quads.shape[-1])


def sheet(grid: Floats) -> Floats:
    """The triangles of an `(m, n, 3)` grid of points."""
    return split_quads(
        np.stack([grid[:-1, :-1], grid[:-1, 1:], grid[1:, 1:], grid[1:, :-1]], axis=2)
    )


def ball() -> Floats:
    """Of radius 1."""
    tilt, turn = np.meshgrid(
        np.linspace(-0.5, 0.5, 13) * np.pi, np.linspace(0, 2, 25) * np.pi, indexing="ij"
    )
    return sheet(
        np.stack([np.cos(tilt) * np.cos(turn), np.cos(tilt) * np.sin(turn), np.sin(tilt)], axis=-1)
    )


def boxes(lows: ArrayLike, highs: ArrayLike) -> Floats:
    def corners(value: ArrayLike, name: str) -> Floats:
        given = checks.floats(value, name)
        return checks.rows(given[None] if given.shape == (3,) else given, name, 3)

    low, high = corners(lows, "lows"), corners(highs, "highs")
    if len(low) != len(high):
        raise BadValueError(f"There are {len(low)} lows but {len(high)} highs. Give one of each.")
    for index in np.flatnonzero((low > high).any(axis=1))[:1]:
        raise BadValueError(
            f"Box {index} has its low corner {low[index].tolist()} above its high corner "
            f"{high[index].tolist()} on some axis. Swap those values."
        )
    return split_quads(np.where(_IS_HIGH, high[:, None, None], low[:, None, None]))


def indexed(vertices: ArrayLike, faces: ArrayLike) -> Floats:
    points, indices = checks.rows(vertices, "vertices", 3), checks.rows(faces, "faces", 3)
    is_bad = (indices < 0) | (indices >= len(points)) | (indices != np.floor(indices))
    for row in np.flatnonzero(is_bad.any(axis=1))[:1]:
        raise BadValueError(
            f"Face {row} is {indices[row].tolist()}, but faces must be whole numbers from 0 to "
            f"{len(points) - 1}, one for each vertex. If they count from 1, subtract 1."
        )
    return points[indices.astype(np.int64)]


def ground_under(triangles: Floats) -> Floats:
    west, south = triangles[..., :2].min(axis=(0, 1)) - GROUND_MARGIN
    east, north = triangles[..., :2].max(axis=(0, 1)) + GROUND_MARGIN
    return split_quads(
        np.array([[west, south, 0], [east, south, 0], [east, north, 0], [west, north, 0]])
    )
