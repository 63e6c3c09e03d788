"""Where a map's trees and lamps stand, as rows of x, y and height."""

import math
from collections import Counter
from typing import Any

import numpy as np
import shapely

from silkline.levels.maps.features import Area, Tags, is_wood
from silkline.levels.maps.heights import parse_length
from silkline.spatial.checks import Floats

# In metres: heights where the map gives none or an unlikely one, and the gaps between trees.
TREE, FOREST_TREE, LAMP, LOWEST, TALLEST = 10.0, 18.0, 5.0, 1.0, 120.0
ROW_SPACING, FOREST_SPACING = 9.0, 16.0
# Woods are planted more thinly where they would hold more trees than this.
MOST_FOREST_TREES = 5000


def _standing(places: Floats, tags: Tags, usual: float) -> Floats:
    height = parse_length(tags["height"]) or 0.0 if "height" in tags else 0.0
    return np.column_stack(
        [places, np.full(len(places), height if LOWEST <= height <= TALLEST else usual)]
    )


def _scattered(wood: Any, spacing: float) -> Floats:
    """On a grid, with each place moved by an amount that its cell decides."""
    west, south, east, north = (math.floor(each / spacing) for each in wood.bounds)
    cells = np.mgrid[west : east + 1, south : north + 1].reshape(2, -1).T
    shifts = (cells @ [[73, 151], [179, 37]]) ** 2 % 101 / 101.0
    places: Floats = (cells + 0.8 * shifts) * spacing
    return places.compress(shapely.contains_xy(wood, *places.T), axis=0)


def trees_of(scenery: list[Area], bounds: Any, tally: Counter[str]) -> Floats:
    trees, woods = [np.empty((0, 3))], []
    for shape, tags in scenery:
        if tags.get("natural") == "tree" and shape.geom_type.endswith("Point"):
            trees.append(_standing(shapely.get_coordinates(shape), tags, TREE))
        elif tags.get("natural") == "tree_row" and shape.geom_type == "LineString":
            shares = np.linspace(0.0, 1.0, round(shape.length / ROW_SPACING) + 1)
            row = shapely.line_interpolate_point(shape, shares, normalized=True)
            trees.append(_standing(shapely.get_coordinates(row), tags, TREE))
        elif is_wood(tags) and (wood := shape & bounds).area > 0.0:
            woods.append(Area(wood, tags))
    area = sum(wood.area for wood, _ in woods)
    spacing = max(FOREST_SPACING, math.sqrt(area / MOST_FOREST_TREES))
    planted = [_standing(_scattered(wood, spacing), tags, FOREST_TREE) for wood, tags in woods]
    tally["guessed: places of trees in woods"] += sum(map(len, planted))
    return np.concatenate(trees + planted)


def lamps_of(scenery: list[Area]) -> Floats:
    lamps = (
        _standing(shapely.get_coordinates(shape), tags, LAMP)
        for shape, tags in scenery
        if tags.get("highway") == "street_lamp" and shape.geom_type.endswith("Point")
    )
    return np.concatenate([np.empty((0, 3)), *lamps])
