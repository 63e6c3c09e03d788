"""The ground of a level that is not flat."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike, NDArray

from silkline.levels.shapes import sheet
from silkline.spatial.checks import Floats


def _cells(lines: Floats, places: Floats) -> tuple[NDArray[np.intp], Floats]:
    """The cell that each place is in, and the share of the way across it."""
    cells = (np.searchsorted(lines, places, "right") - 1).clip(0, len(lines) - 2)
    return cells, ((places - lines[cells]) / (lines[cells + 1] - lines[cells])).clip(0.0, 1.0)


@dataclass(frozen=True, eq=False)
class Terrain:
    """Heights where lines cross. Each cell is cut in two, from south-west to north-east.

    The lines are evenly spaced under the buildings, and further apart toward the horizon.
    """

    # Both rise.
    xs: Floats
    ys: Floats
    # A row for each of `ys`.
    heights: Floats

    @property
    def grid(self) -> Floats:
        """The crossings, as `(rows, columns, 3)` points."""
        return np.stack([*np.meshgrid(self.xs, self.ys), self.heights], axis=-1)

    @property
    def triangles(self) -> Floats:
        """What is drawn, and what is solid. They face up."""
        return sheet(self.grid)

    def height_at(self, points: ArrayLike) -> Floats:
        """Of `triangles`, at `(..., 2)` points. Past their edge, it is the edge's."""
        places = np.asarray(points, float)
        column, east = _cells(self.xs, places[..., 0])
        row, north = _cells(self.ys, places[..., 1])
        is_south = east >= north
        first, last = self.heights[row, column], self.heights[row + 1, column + 1]
        between = self.heights[row + ~is_south, column + is_south]
        more, less = np.maximum(east, north), np.minimum(east, north)
        heights: Floats = first + (between - first) * more + (last - between) * less
        return heights

    def corners_at(self, points: Floats) -> list[tuple[NDArray[np.intp], NDArray[np.intp]]]:
        """The rows and columns of the three corners of the triangle at each of `(n, 2)` points."""
        column, east = _cells(self.xs, points[:, 0])
        row, north = _cells(self.ys, points[:, 1])
        is_south = east >= north
        return [(row, column), (row + ~is_south, column + is_south), (row + 1, column + 1)]

    def creases(self, starts: Floats, ends: Floats) -> tuple[NDArray[np.intp], Floats]:
        """The ends of straight lines, and the places between where the ground under them bends.

        Returns each one's line, and its share of the way along, in no order. It is exact where
        the cells are even.
        """
        count = len(starts)
        lines, shares = [np.arange(count)] * 2, [np.zeros(count), np.ones(count)]
        both = np.stack([starts, ends])
        east, north = np.add(*_cells(self.xs, both[..., 0])), np.add(*_cells(self.ys, both[..., 1]))
        for start, end in (east, north, east - north):
            first = np.floor(np.minimum(start, end)) + 1.0
            counts = (np.ceil(np.maximum(start, end)) - first).clip(0).astype(np.intp)
            line = np.repeat(np.arange(count), counts)
            crossed = first[line] + np.arange(len(line)) - (np.cumsum(counts) - counts)[line]
            lines.append(line)
            shares.append((crossed - start[line]) / (end - start)[line])
        return np.concatenate(lines), np.concatenate(shares)
