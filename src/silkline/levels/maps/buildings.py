"""From footprints in metres to solid buildings."""

from collections import Counter
from collections.abc import Iterator
from typing import Any, NamedTuple

import mapbox_earcut
import numpy as np
import shapely

from silkline.levels.maps import heights
from silkline.levels.maps.features import Area, Tags, says
from silkline.levels.options import LoadOptions
from silkline.levels.shapes import split_quads
from silkline.spatial.checks import Floats

# What is left of an outline round its parts is dropped if it is this thin on average, in metres.
SLIVER = 0.3


class Prism(NamedTuple):
    shape: Any
    base: float
    top: float
    owner: int
    # The area that it is the whole of, whose roof it has.
    area: int | None = None
    is_from_storeys: bool = False


def polygons_of(shape: Any) -> list[Any]:
    pieces = shapely.get_parts(shapely.get_parts(shape))
    return [each for each in pieces if each.geom_type == "Polygon" and not each.is_empty]


def _is_underground(tags: Tags) -> bool:
    return tags.get("location") == "underground" or says(tags, "underground")


def _remainder(outline: Prism, parts: list[Prism]) -> Iterator[Prism]:
    """What no part covers, kept low. At full height it would swallow the setbacks."""
    within = [part for part in parts if part.base < outline.top - 0.5]
    top = min([outline.top, *(part.top for part in within)])
    rest = outline.shape.difference(shapely.union_all([part.shape for part in within]))
    for piece in polygons_of(rest):
        if 2.0 * piece.area / piece.length > SLIVER and top > outline.base:
            yield outline._replace(shape=piece, top=top, area=None)


def prisms_of(areas: list[Area], options: LoadOptions, tally: Counter[str]) -> list[Prism]:
    reader = heights.HeightReader([area.tags for area in areas], options, tally)
    outlines: list[Prism] = []
    parts: list[Prism] = []
    for number, (shape, tags) in enumerate(areas):
        is_part = says(tags, "building:part") and not says(tags, "building")
        tally["read: building parts" if is_part else "read: buildings"] += 1
        if _is_underground(tags):
            tally["skipped: underground"] += 1
            continue
        base, top = reader.span(tags)
        if top <= base or shape.area == 0.0:
            tally["skipped: no volume"] += 1
        else:
            is_from_storeys = "roof:shape" in tags and reader.is_from_storeys(tags)
            prism = Prism(shape, base, top, number, number, is_from_storeys)
            (parts if is_part else outlines).append(prism)

    tree = shapely.STRtree([part.shape for part in parts])
    prisms: list[Prism] = []
    for outline in outlines:
        own = [
            index
            for index in tree.query(outline.shape, predicate="intersects")
            if parts[index].shape.intersection(outline.shape).area > parts[index].shape.area / 2.0
        ]
        # An outline that is tagged as a part too stands at its full height.
        if own and not says(areas[outline.owner].tags, "building:part"):
            prisms += _remainder(outline, [parts[index] for index in own])
        else:
            prisms.append(outline)
        for index in own:
            parts[index] = parts[index]._replace(owner=outline.owner)
    return prisms + parts


def _rings(polygon: Any) -> list[Floats]:
    """The outline anticlockwise, then the courtyards clockwise, none closed."""
    tidy = shapely.orient_polygons(polygon)
    return [shapely.get_coordinates(ring)[:-1] for ring in shapely.get_rings(tidy)]


def _fill(rings: list[Floats]) -> Floats:
    points = np.concatenate(rings)
    ends = np.cumsum([len(ring) for ring in rings]).astype(np.uint32)
    return points[mapbox_earcut.triangulate_float64(points, ends)].reshape(-1, 3, 2)


def flat_triangles(shape: Any) -> Floats:
    return np.concatenate([np.empty((0, 3, 2)), *(_fill(_rings(p)) for p in polygons_of(shape))])


def _at_height(flat: Floats, height: float) -> Floats:
    return np.concatenate([flat, np.full((*flat.shape[:-1], 1), height)], axis=-1)


def extrude(prism: Prism) -> Floats:
    pieces = [np.empty((0, 3, 3))]
    for polygon in polygons_of(prism.shape):
        rings = _rings(polygon)
        roof = _fill(rings)
        pieces.append(_at_height(roof, prism.top))
        if prism.base > 0.0:
            pieces.append(_at_height(roof[:, ::-1], prism.base))
        starts = np.concatenate(rings)
        ends = np.concatenate([np.concatenate([ring[1:], ring[:1]]) for ring in rings])
        walls = _at_height(np.stack([starts, ends, ends, starts], axis=1), prism.base)
        walls[:, 2:, 2] = prism.top
        pieces.append(split_quads(walls))
    return np.concatenate(pieces)
