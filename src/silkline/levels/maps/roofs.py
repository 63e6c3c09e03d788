"""Buildings with the roofs that their tags describe."""

import math
import re
from collections import Counter
from typing import Any

import numpy as np
import shapely

from silkline.levels.maps import roof_shapes
from silkline.levels.maps.buildings import Prism, polygons_of
from silkline.levels.maps.features import Area, Tags
from silkline.levels.maps.heights import parse_length
from silkline.levels.maps.roof_shapes import POINTED, RIDGED, SKILLION, Frame
from silkline.levels.shapes import split_quads
from silkline.spatial.checks import Floats

BUILT = "read: shaped roofs"
UNKNOWN = "skipped: roofs flattened, of a shape that is not supported"
UNFIT = "skipped: roofs flattened, whose shape does not fit their outline"
REPLACED = "skipped: roofs flattened, of buildings that are left out or made of parts"
# In metres: a storey in a roof, and the highest that a pitched roof is guessed to be.
ATTIC, HIGHEST_GUESS = 3.0, 5.0
# Where no height bounds a roof, an angle or storeys that give more metres than this are a slip.
HIGHEST_LIKELY = 100.0
USUAL_SLOPE = 0.7
# One ridge suits an outline that fills this share of its rectangle.
LEAST_FILL = 0.45

_OTHER_NAMES = {"pitched": "gabled", "pyramid": "pyramidal", "shed": SKILLION, "lean_to": SKILLION}
_COMPASS = "N NNE NE ENE E ESE SE SSE S SSW SW WSW W WNW NW NNW"
_DEGREES = re.compile(r"([-+]?\d{1,3}(?:[.,]\d*)?)\s*(?:°|º|deg(?:rees?)?)?")


def shape_named(tags: Tags) -> str:
    """Empty for a flat roof."""
    name = re.sub(r"[-\s]", "_", str(tags.get("roof:shape", "")).strip().lower())
    return "" if name == "flat" else _OTHER_NAMES.get(name, name)


def _degrees(value: object) -> float | None:
    """From `30`, `22,5`, `-90`, `30°` or `30 degrees`."""
    found = _DEGREES.fullmatch(str(value).strip().lower())
    return float(found[1].replace(",", ".")) if found else parse_length(value)


def _across(polygon: Any, tags: Tags) -> Floats:
    """The way that the roof's main face looks."""
    sides = np.diff(shapely.get_coordinates(shapely.oriented_envelope(polygon))[:3], axis=0)
    short, long = (side / np.hypot(*side) for side in sorted(sides, key=lambda side: side @ side))
    written, points = str(tags.get("roof:direction", "")).strip().upper(), _COMPASS.split()
    degrees = 22.5 * points.index(written) if written in points else _degrees(written)
    if degrees is None:
        return np.asarray(long if tags.get("roof:orientation") == "across" else short)
    way = np.array([math.sin(math.radians(degrees)), math.cos(math.radians(degrees))])
    # A point of the compass only says which wall is meant.
    return max((short, -short, long, -long), key=way.dot) if written in points else way


def _rise(tags: Tags, shape: str, frame: Frame, most_guessed: float) -> float:
    run = frame.half_width * (2.0 if shape == SKILLION else 1.0)
    if height := parse_length(tags.get("roof:height")):
        return height
    likely = HIGHEST_LIKELY if math.isinf(most_guessed) else math.inf
    angle = _degrees(tags.get("roof:angle")) or 0.0
    if 0.0 < angle < 90.0 and (rise := run * math.tan(math.radians(angle))) <= likely:
        return rise
    storeys = parse_length(tags.get("roof:levels"))
    if storeys and storeys * ATTIC > likely:
        storeys = None
    if storeys:
        return min(storeys * ATTIC, most_guessed)
    if shape in ("dome", "onion", "round"):
        return min(run, most_guessed)
    # A roof that is said to hold no storey is lower than one.
    highest = HIGHEST_GUESS if storeys is None else ATTIC / 2.0
    return min(USUAL_SLOPE * frame.half_width, highest, most_guessed)


def _surface(polygon: Any, shape: str, frame: Frame) -> Floats | None:
    if shape == SKILLION:
        return roof_shapes.sloped(polygon, shape, frame)
    if shape in POINTED:
        return None if polygon.interiors else roof_shapes.pointed(polygon, shape)
    is_compact = polygon.area >= LEAST_FILL * shapely.oriented_envelope(polygon).area
    return roof_shapes.sloped(polygon, shape, frame) if is_compact else None


def _closed(roof: Floats, base: float) -> Floats:
    """With walls under its edges, and a floor if it is off the ground."""
    edges = [(tuple(each[n - 1]), tuple(each[n])) for each in roof.tolist() for n in range(3)]
    known = set(edges)
    eaves = np.array([edge for edge in edges if edge[::-1] not in known])
    walls = eaves[:, [0, 1, 1, 0]]
    walls[:, :2, 2] = base
    pieces = [roof, roof_shapes.with_area(split_quads(walls))]
    if base > 0.0:
        outline = shapely.build_area(shapely.multilinestrings(eaves[..., :2]))
        floor = roof_shapes.filled(outline)[:, ::-1]
        pieces.append(np.dstack([floor, np.full((len(floor), 3), base)]))
    return np.concatenate(pieces)


def _roofed(prism: Prism, tags: Tags, shape: str) -> Floats | None:
    solids = []
    for polygon in polygons_of(prism.shape):
        frame = roof_shapes.frame_of(polygon, _across(polygon, tags))
        roof = _surface(polygon, shape, frame)
        if roof is None:
            return None
        # A height includes the roof, but a number of storeys does not.
        if prism.is_from_storeys:
            eaves, top = prism.top, prism.top + _rise(tags, shape, frame, math.inf)
        else:
            rise = _rise(tags, shape, frame, (prism.top - prism.base) / 2.0)
            eaves, top = max(prism.top - rise, prism.base), prism.top
        roof[..., 2] = eaves * (1.0 - roof[..., 2]) + top * roof[..., 2]
        solids.append(_closed(roof, prism.base))
    return np.concatenate(solids)


def roofed(prisms: list[Prism], areas: list[Area], tally: Counter[str]) -> list[Floats | None]:
    """Each prism as a solid with its roof, or `None` if its roof is flat."""
    solids: list[Floats | None] = []
    tally[REPLACED] += sum(bool(shape_named(area.tags)) for area in areas)
    for prism in prisms:
        solid = None
        if prism.area is not None and (shape := shape_named(tags := areas[prism.area].tags)):
            is_known = shape in RIDGED or shape in POINTED or shape == SKILLION
            solid = _roofed(prism, tags, shape) if is_known else None
            tally[BUILT if solid is not None else UNFIT if is_known else UNKNOWN] += 1
            tally[REPLACED] -= 1
        solids.append(solid)
    return solids
