"""Which of the ground's crossings lie at sea level, whatever the file of heights says."""

from collections.abc import Iterator
from typing import Any

import numpy as np
import shapely
from numpy.typing import NDArray

from silkline.levels.level import Level
from silkline.levels.terrain.ground import Terrain
from silkline.spatial.checks import Floats

# In metres. Water that no coastline bounds may be the sea where it is this wide. Either is the sea
# only if a quarter of it lies below the second figure. A shore is followed in steps of the third.
NARROWEST_SEA, HIGHEST_SEA, SHORE_STEP = 60.0, 2.0, 0.5


def _joined(triangles: Floats) -> Any:
    # Grown a little, so that the triangles of one body of water are sure to join.
    return shapely.union_all(shapely.buffer(shapely.polygons(triangles), 0.01, join_style="bevel"))


def _bodies(level: Level) -> Iterator[Any]:
    if len(level.sea):
        # As one: under a cliff, a coarse file has a cove or a harbour far above the sea.
        yield _joined(level.sea)
    if len(level.water):
        # A river that runs down to the sea is too narrow to be left.
        middles = _joined(level.water).buffer(-NARROWEST_SEA / 2.0, 2)
        yield from (each.buffer(NARROWEST_SEA / 2.0, 2) for each in shapely.get_parts(middles))


def _under(body: Any, ground: Terrain) -> NDArray[np.intp]:
    """Every corner of every triangle that it covers any of, or else water would climb a slope."""
    west, south, east, north = body.bounds
    rows, columns = np.mgrid[
        slice(*ground.ys.searchsorted([south, north])), slice(*ground.xs.searchsorted([west, east]))
    ]
    is_inside = shapely.contains_xy(body, ground.xs[columns], ground.ys[rows])
    shore = shapely.get_coordinates(shapely.segmentize(body.boundary, SHORE_STEP))
    crossings = [(rows[is_inside], columns[is_inside]), *ground.corners_at(shore)]
    return np.unique(np.concatenate([row * len(ground.xs) + column for row, column in crossings]))


def in_the_sea(level: Level, ground: Terrain) -> NDArray[np.intp]:
    """Flat indices into the ground's heights, which are NaN where the file has no data."""
    heights, found = ground.heights.ravel(), [np.empty(0, np.intp)]
    for body in filter(None, _bodies(level)):
        wet = _under(body, ground)
        known = heights[wet][~np.isnan(heights[wet])]
        is_low = len(known) and np.quantile(np.abs(known), 0.25) < HIGHEST_SEA
        is_unsurveyed = 2 * len(known) < len(wet)
        if is_low or (is_unsurveyed and np.nanmin(heights) < HIGHEST_SEA):
            found.append(wet)
    return np.concatenate(found)
