"""Reads the Overpass API's JSON, from `out geom` or with its nodes listed apart."""

from typing import Any

import numpy as np
import shapely

from silkline._system.files import keyword
from silkline.errors import BadValueError
from silkline.levels.maps.features import (
    CUT_SCENERY,
    CUT_STREET,
    ELEMENTS,
    NO_GEOMETRY,
    OSM_CREDIT,
    UNCLOSED,
    Area,
    Features,
    Road,
    check_finished,
    is_building,
    is_park,
    is_scenery,
    take_line,
)
from silkline.levels.maps.outlines import enclosed
from silkline.spatial.checks import Floats

_MALFORMED = (
    KeyError,
    TypeError,
    ValueError,
    AttributeError,
    OverflowError,
    shapely.errors.ShapelyError,
)


def _nodes(way: Any, by_id: dict[tuple[str, str], Any]) -> Any:
    return way.get("geometry") or [by_id.get(("node", str(node))) for node in way.get("nodes", ())]


def _line(way: Any, by_id: dict[tuple[str, str], Any]) -> tuple[Floats, bool]:
    """The places of the nodes that the file has, and whether they are the whole way."""
    nodes = _nodes(way, by_id)
    line = np.array([(node["lon"], node["lat"]) for node in nodes if node], float).reshape(-1, 2)
    if not np.isfinite(line).all():
        raise ValueError
    return line, len(line) >= max(len(nodes), 2)


def _outline(element: Any, by_id: dict[tuple[str, str], Any]) -> Any:
    ways = [element]
    if keyword(element["type"]) == "relation":
        # Passing over a member of no known kind could fill a courtyard in.
        if any(keyword(member["type"]) not in ELEMENTS for member in element["members"]):
            raise ValueError
        members = [member for member in element["members"] if keyword(member["type"]) == "way"]
        ways = [
            each if "geometry" in each else by_id.get(("way", str(each["ref"])), {})
            for each in members
        ]
    lines = [_line(way, by_id) for way in ways]
    # Going on without a node or a member would cut a corner off, or fill a courtyard in.
    if not all(is_whole for _, is_whole in lines):
        return shapely.Polygon()
    return enclosed([line for line, _ in lines])


def _place(node: Any) -> tuple[float, float]:
    place = float(node["lon"]), float(node["lat"])
    if not np.isfinite(place).all():
        raise ValueError
    return place


def _take_scenery(element: Any, by_id: dict[tuple[str, str], Any], features: Features) -> None:
    kind, tags = keyword(element["type"]), element["tags"]
    if kind == "node":
        if is_scenery(tags, 0):
            features.scenery.append(Area(shapely.Point(_place(element)), tags))
    elif is_scenery(tags, 2) and (outline := _outline(element, by_id)).area > 0.0:
        features.scenery.append(Area(outline, tags))
    elif kind == "way" and is_scenery(tags, 1):
        places = [_place(node) if node else None for node in _nodes(element, by_id)]
        take_line(places, tags, features)
    else:
        features.detail_tally[CUT_SCENERY] += is_scenery(tags, 2)


def read_overpass(content: Any) -> Features:
    check_finished(str(content.get("remark", "")))
    if "error" in content:
        check_finished(f"error: {content['error']}")
    if not isinstance(content["elements"], list):
        raise BadValueError('its "elements" is not a list. Download it again.')
    by_id: dict[tuple[str, str], Any] = {}
    for number, element in enumerate(
        each for each in content["elements"] if isinstance(each, dict)
    ):
        # A way can be listed twice: once with its tags, and once bare as a relation's member.
        key = keyword(element.get("type")), str(element.get("id", f"#{number}"))
        by_id[key] = by_id.get(key, {}) | element
    features = Features(credit=OSM_CREDIT)
    for (kind, _), element in by_id.items():
        tags = element.get("tags")
        features.tally["skipped: elements that are no node, way or relation"] += (
            kind not in ELEMENTS
        )
        if kind not in ELEMENTS or not isinstance(tags, dict):
            continue
        # Other relations, such as a site, only group things that have outlines of their own.
        if kind == "relation" and keyword(tags.get("type") or "multipolygon") != "multipolygon":
            continue
        try:
            _take_scenery(element, by_id, features)
        except _MALFORMED:
            features.detail_tally[NO_GEOMETRY] += 1
        if kind == "node":
            continue
        try:
            if is_building(tags) or is_park(tags):
                outline = _outline(element, by_id)
                if outline.area > 0.0:
                    (features.buildings if is_building(tags) else features.parks).append(
                        Area(outline, tags)
                    )
                else:
                    features.tally[UNCLOSED] += 1
            elif kind == "way" and isinstance(tags.get("highway"), str):
                line, is_whole = _line(element, by_id)
                features.tally[CUT_STREET] += not is_whole
                if len(line) >= 2:
                    features.roads.append(Road(line, tags))
        except _MALFORMED:
            features.tally[NO_GEOMETRY] += 1
    return features
