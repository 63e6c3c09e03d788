"""From a file's heights to the ground under a map."""

import math
from functools import partial

import numpy as np

from silkline.errors import BadValueError
from silkline.levels.level import MOST_TRIANGLES, Level, rounded_in_plan
from silkline.levels.maps.features import transformed
from silkline.levels.shapes import GROUND_MARGIN
from silkline.levels.terrain.ground import Terrain
from silkline.levels.terrain.hgt import tile_name
from silkline.levels.terrain.raster import Raster
from silkline.levels.terrain.sea import in_the_sea
from silkline.spatial.checks import Floats

# Under the map, there are this many cells to a sample, within these limits of metres and number.
CELLS_A_SAMPLE, FINEST_CELL, MOST_CELLS = 3.0, 4.0, 120_000
# Cells are even for this many more past the map. Then each is larger, up to so many metres.
EVEN_CELLS, GROWTH, COARSEST_CELL = 4, 1.25, 250.0
# A building may stand this far past the last sample, in metres, as those on a map's edge do.
OVERHANG = 30.0
# No town stands outside these heights, in metres.
LOWEST_LAND, HIGHEST_LAND = -500.0, 9000.0
# Heights are rounded to this, in metres, so that each machine has the same.
HEIGHT_GRAIN = 1.0 / 64.0


def rounded_heights(heights: Floats) -> Floats:
    # Not at the half, where a file's own values can lie, and the last bit would decide.
    rounded: Floats = np.floor(heights / HEIGHT_GRAIN + 0.499) * HEIGHT_GRAIN + 0.0
    return rounded


def _degrees(level: Level, places: Floats) -> Floats:
    """A map's projection is `transformed`, with a `pyproj.Proj`."""
    assert isinstance(level.projection, partial)
    return transformed(partial(level.projection.args[0], inverse=True), places)


def _spacings(raster: Raster, level: Level) -> Floats:
    """Metres between columns, and between rows, at the middle of the map."""
    here, *others = raster.indices(_degrees(level, np.array([[0.0, 0.0], [1.0, 0.0], [0.0, 1.0]])))
    spacings: Floats = 1.0 / np.hypot(*(others - here)).clip(1e-6)
    return spacings


def _heights_of_buildings(raster: Raster, level: Level, sites: Floats, spacings: Floats) -> Floats:
    """Those that the file has. It is refused if it is not fit for this map."""
    degrees = _degrees(level, sites)
    indices = raster.indices(degrees)
    is_outside = ((raster.samples_outside(indices) - 0.5) * spacings > OVERHANG).any(axis=1)
    if is_outside.any():
        lon, lat = degrees[is_outside][0]
        tiles = sorted({tile_name(*each) for each in np.unique(np.floor(degrees), axis=0)})
        remedy = f"Use one that does, such as {tiles[0]}."
        if len(tiles) > 1:
            remedy = f"Join {', '.join(tiles[:4])} with: gdalwarp *.hgt joined.tif"
        raise BadValueError(
            f"it does not cover the map: {is_outside.sum():,} of {len(sites):,} buildings lie "
            f"outside it, one at {lat:.4f},{lon:.4f}. {remedy}"
        )
    heights = raster.heights(indices)
    known: Floats = heights[~np.isnan(heights)]
    if 2 * len(known) < len(sites):
        raise BadValueError(
            f"it does not cover the map: it has no data under {len(sites) - len(known):,} of "
            f"{len(sites):,} buildings. Use another."
        )
    if known.max() > HIGHEST_LAND or np.median(known) < LOWEST_LAND:
        raise BadValueError(
            f"its values under the map run from {known.min():,.0f} to {known.max():,.0f}, which "
            "are not heights of land in metres. Check its unit and its no-data value."
        )
    return known


def _lines(low: float, high: float, cell: float) -> Floats:
    even = cell * np.arange(low // cell - EVEN_CELLS, high // cell + EVEN_CELLS + 2)
    beyond, step = [0.0], cell
    while beyond[-1] < GROUND_MARGIN:
        step = max(min(math.ceil(step * GROWTH), COARSEST_CELL), cell)
        beyond.append(beyond[-1] + step)
    return np.concatenate([even[0] - beyond[:0:-1], even, even[-1] + beyond[1:]])


def _filled(heights: Floats) -> Floats:
    """Voids are filled from their rims inward, each place with the mean of its neighbours."""
    padded = np.pad(heights, 1, constant_values=np.nan)
    is_void = np.pad(np.isnan(heights), 1).ravel()
    flat, width = padded.reshape(-1), padded.shape[1]
    around = np.array([-width - 1, -width, -width + 1, -1, 1, width - 1, width, width + 1])
    rim = np.flatnonzero(is_void)
    rim = rim[~np.isnan(flat[rim[:, None] + around]).all(axis=1)]
    while len(rim):
        neighbours = rim[:, None] + around
        flat[rim], is_void[rim] = np.nanmean(flat[neighbours], axis=1), False
        rim = np.unique(neighbours[is_void[neighbours]])
    return padded[1:-1, 1:-1]


def survey(raster: Raster, level: Level, sites: Floats) -> Terrain:
    """`sites` are the places of the buildings."""
    spacings = _spacings(raster, level)
    built_on = _heights_of_buildings(raster, level, sites, spacings)
    plan = level.triangles[..., :2]
    low, high = rounded_in_plan(np.array([plan.min(axis=(0, 1)), plan.max(axis=(0, 1))]))
    east, north = high - low
    affordable = max(math.sqrt(east * north / MOST_CELLS), 20.0 * max(east, north) / MOST_CELLS)
    # Whole metres, and again not rounded where a file's own spacing can lie.
    cell = float(math.ceil(max(spacings.min() / CELLS_A_SAMPLE, FINEST_CELL, affordable) - 0.4321))
    cell = min(cell, max(math.ceil(affordable), COARSEST_CELL))
    xs, ys = (_lines(*ends, cell) for ends in zip(low, high, strict=True))
    count = len(level.triangles) + 2 * len(xs) * len(ys)
    if count > MOST_TRIANGLES:
        raise BadValueError(
            f"with it the level would have {count:,} triangles, and the limit is "
            f"{MOST_TRIANGLES:,}. Export a smaller area."
        )
    places = np.stack(np.meshgrid(xs, ys), axis=-1).reshape(-1, 2)
    # What lies below 0 is the bed of the sea, unless the town itself is down there.
    floor = 0.0 if np.median(built_on) >= 0.0 else max(built_on.min() - 50.0, LOWEST_LAND)
    heights = raster.heights(raster.indices(_degrees(level, places)), floor)
    heights[heights > HIGHEST_LAND] = np.nan
    if np.isnan(heights).all():
        raise BadValueError("it does not cover the map: it has almost no data. Use another.")
    heights[in_the_sea(level, Terrain(xs, ys, heights.reshape(len(ys), len(xs))))] = 0.0
    level.tally["guessed: ground under buildings, in voids"] += len(sites) - len(built_on)
    return Terrain(xs, ys, rounded_heights(_filled(heights.reshape(len(ys), len(xs)))))
