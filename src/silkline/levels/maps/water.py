"""Lakes, rivers and the sea, in metres."""

from collections import Counter
from typing import Any

import numpy as np
import shapely

from silkline.levels.maps.buildings import polygons_of
from silkline.levels.maps.features import Area, Tags, is_water, says
from silkline.levels.maps.heights import parse_length
from silkline.spatial.checks import Floats

# In metres, where the map gives none.
WIDTHS, PIER_WIDTH = {"river": 20.0, "canal": 12.0}, 3.0
# How far to one side of the coastline its sea or its land is sought, in metres.
ASIDE = 0.01
FLOODED = "skipped: seas that would cover most buildings, as a broken coastline gives"


def _carried_on(coast: Any, middle: Floats, reach: float) -> list[Any]:
    """An extract cuts the coast. Lines straight out from the middle never cross each other."""
    runs = shapely.get_parts(coast)
    ends = [shapely.get_coordinates(run)[n] for run in runs if not run.is_closed for n in (0, -1)]
    return [
        shapely.LineString([end, end + (end - middle) * reach / max(np.hypot(*end - middle), 1e-9)])
        for end in ends
    ]


def _seas(lines: list[Any], bounds: Any, houses: Any, tally: Counter[str]) -> list[Any]:
    """The sea lies to the right of a coastline."""
    coast = shapely.line_merge(shapely.multilinestrings(lines), directed=True)
    middle = np.median(shapely.get_coordinates(houses), axis=0)
    net = shapely.union_all([coast, bounds.boundary, *_carried_on(coast, middle, bounds.length)])
    faces = shapely.get_parts(shapely.polygonize([net]))
    points, owners = shapely.get_coordinates(lines, return_index=True)
    steps = np.diff(points, axis=0)
    lengths = np.hypot(*steps.T)
    is_step = (np.diff(owners) == 0) & (lengths > 0.0)
    centres, lengths = (points[:-1] + steps / 2.0)[is_step], lengths[is_step]
    right = steps[is_step, ::-1] * (ASIDE, -ASIDE) / lengths[:, None]
    votes = np.zeros(len(faces))
    for side in 1.0, -1.0:
        beside = shapely.STRtree(shapely.points(centres + side * right))
        face, step = beside.query(faces, predicate="contains")
        np.add.at(votes, face, side * lengths[step])
    seas = faces[votes > 0.0]
    covered = shapely.STRtree(houses).query(seas, predicate="contains")[0]
    is_flood = np.bincount(covered, minlength=len(seas)) > len(houses) / 2
    tally[FLOODED] += int(is_flood.sum())
    tally["read: seas"] += int((~is_flood).sum())
    return list(seas[~is_flood])


def _as_area(shape: Any, tags: Tags, usual_width: float) -> Any:
    if shapely.get_dimensions(shape) == 2:
        return shape
    return shape.buffer((parse_length(tags.get("width")) or usual_width) / 2.0, quad_segs=2)


def _is_hidden(tags: Tags) -> bool:
    is_elsewhere = tags.get("location") in ("underground", "roof", "rooftop", "indoor")
    return is_elsewhere or says(tags, "tunnel") or says(tags, "covered")


def water_of(
    scenery: list[Area], bounds: Any, houses: Any, streets: Any, tally: Counter[str]
) -> tuple[Any, list[Any]]:
    """All the water, and the seas, within `bounds`.

    `houses` is a point for each building. `streets` and piers stay dry.
    """
    wet, rivers, dry, coast = [], [], [], []
    for shape, tags in scenery:
        dimensions = shapely.get_dimensions(shape)
        if tags.get("natural") == "coastline" and dimensions > 0:
            # An island that is given as an area has its land inside.
            edge = shapely.orient_polygons(shape).boundary if dimensions == 2 else shape
            coast += list(shapely.get_parts(edge))
        elif tags.get("man_made") == "pier":
            dry.append(_as_area(shape, tags, PIER_WIDTH))
        elif dimensions == 2 and is_water(tags) and not _is_hidden(tags):
            wet.append(shape)
        elif dimensions == 1 and str(tags.get("waterway")) in WIDTHS and not _is_hidden(tags):
            rivers.append(Area(shape, tags))
    tally["read: lakes and rivers"] += len(wet) + len(rivers)
    seas = _seas(coast, bounds, houses, tally) if coast else []
    # A river's own banks, where the map has them, are truer than a width.
    banks = shapely.union_all(wet + seas)
    wet = [_as_area(line - banks, tags, WIDTHS[tags["waterway"]]) for line, tags in rivers]
    water = shapely.multipolygons(polygons_of(shapely.union_all([banks, *wet]) & bounds) or [None])
    land = np.array([*dry, *streets], dtype=object)
    shapely.prepare(water)
    causeways = shapely.union_all(land[shapely.intersects(water, land)])
    return shapely.union_all([water]) - causeways, seas
