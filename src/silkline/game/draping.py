"""Cuts flat triangles along a terrain's creases, so that every piece lies on the ground."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from silkline.levels.terrain.ground import Terrain
from silkline.spatial.checks import Floats

Numbers = NDArray[np.intp]


class Polygons(NamedTuple):
    """Convex ones. A corner is x, y and whatever else is to be carried along."""

    corners: Floats
    # The polygon that each corner belongs to, in rising order.
    owners: Numbers


def _runs(owners: Numbers) -> tuple[Numbers, Numbers]:
    """Where each polygon's corners start, and how many it has."""
    firsts = np.flatnonzero(np.diff(owners, prepend=-1))
    return firsts, np.diff(firsts, append=len(owners))


def _counted(counts: Numbers) -> tuple[Numbers, Numbers]:
    """Each index as often as its count, and beside it the numbers from 0 up to that count."""
    which = np.repeat(np.arange(len(counts)), counts)
    return which, np.arange(len(which)) - (np.cumsum(counts) - counts)[which]


def _clipped(polygons: Polygons, depths: Floats) -> Polygons:
    """The parts where `depths`, one for each corner, is not negative."""
    corners, owners = polygons
    firsts, counts = _runs(owners)
    after = np.arange(len(owners)) + 1
    after[firsts + counts - 1] = firsts
    is_cut = depths * depths[after] < 0.0
    share = depths / np.where(is_cut, depths - depths[after], 1.0)
    cuts = corners + (corners[after] - corners) * share[:, None]
    is_kept = np.column_stack([depths >= 0.0, is_cut])
    return Polygons(np.stack([corners, cuts], axis=1)[is_kept], owners[np.nonzero(is_kept)[0]])


def _in_strips(polygons: Polygons, lines: Floats, axis: int) -> tuple[Polygons, Numbers, Numbers]:
    """Also returns, by each new owner, the owner that it was cut from and its strip."""
    firsts, counts = _runs(polygons.owners)
    places = polygons.corners[:, axis]
    low = (np.searchsorted(lines, np.minimum.reduceat(places, firsts), "right") - 1).clip(0)
    high = np.searchsorted(lines, np.maximum.reduceat(places, firsts)).clip(max=len(lines) - 1)
    parents, steps = _counted((high - low).clip(0))
    strips = low[parents] + steps
    owners, corner = _counted(counts[parents])
    cut = Polygons(polygons.corners[firsts[parents][owners] + corner], owners)
    cut = _clipped(cut, cut.corners[:, axis] - lines[strips[cut.owners]])
    cut = _clipped(cut, lines[strips[cut.owners] + 1] - cut.corners[:, axis])
    return cut, polygons.owners[firsts[parents]], strips


def draped(terrain: Terrain, triangles: Floats) -> tuple[Floats, Numbers]:
    """The pieces of `(n, 3, k)` triangles, and the triangle that each came from.

    The first two of the `k` values are x and y. The others are interpolated.
    """
    whole = Polygons(
        triangles.reshape(-1, triangles.shape[-1]), np.arange(len(triangles)).repeat(3)
    )
    in_columns, sources, columns = _in_strips(whole, terrain.xs, 0)
    in_cells, parents, rows = _in_strips(in_columns, terrain.ys, 1)
    east, north = (
        (in_cells.corners[:, axis] - lines[cells]) / np.diff(lines)[cells]
        for axis, lines, cells in (
            (0, terrain.xs, columns[parents][in_cells.owners]),
            (1, terrain.ys, rows[in_cells.owners]),
        )
    )
    pieces, origins = [], []
    for depths in (east - north, north - east):
        corners, owners = _clipped(in_cells, depths)
        firsts, counts = _runs(owners)
        polygon, step = _counted((counts - 2).clip(0))
        hubs = firsts[polygon]
        pieces.append(corners[np.column_stack([hubs, hubs + step + 1, hubs + step + 2])])
        origins.append(sources[parents[owners[hubs]]])
    return np.concatenate(pieces), np.concatenate(origins)
