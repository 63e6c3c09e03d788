"""Reads OpenStreetMap's own formats, through osmium."""

import contextlib
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple
from xml.etree import ElementTree

import numpy as np
import osmium
import shapely

from silkline.errors import BadValueError
from silkline.levels.level import MOST_BUILDINGS
from silkline.levels.maps.features import (
    CUT_SCENERY,
    CUT_STREET,
    OSM_CREDIT,
    UNCLOSED,
    Area,
    Features,
    Road,
    Tags,
    is_building,
    is_park,
    is_scenery,
    take_line,
)
from silkline.levels.maps.osm_xml import tidied
from silkline.levels.maps.outlines import enclosed
from silkline.levels.maps.overpass import read_overpass

_AREA_KEYS = ("building", "building:part", "leisure", "landuse", "natural", "waterway", "man_made")
_SCENERY_KEYS = ("natural", "waterway", "man_made", "landuse", "railway")


class _Promise(NamedTuple):
    """A building's ways. It has tags of its own if it is a relation."""

    ways: list[int]
    tags: Tags | None


class _UnusualLayoutError(RuntimeError):
    """Osmium keeps no place for a node with a negative id."""


def _take_road(way: Any, features: Features) -> None:
    # An extract cuts ways at its edge, so some nodes may have no place.
    points = [(node.lon, node.lat) for node in way.nodes if node.location.valid()]
    features.tally[CUT_STREET] += len(points) < max(len(way.nodes), 2)
    if len(points) >= 2:
        features.roads.append(Road(np.array(points), dict(way.tags)))


def _take_scenery(item: Any, to_wkb: Any, features: Features) -> None:
    tags = dict(item.tags)
    if item.is_node():
        if is_scenery(tags, 0) and item.location.valid():
            features.scenery.append(Area(shapely.Point(item.lon, item.lat), tags))
    elif item.is_area():
        if is_scenery(tags, 2) and item.num_rings()[0] > 0:
            features.scenery.append(Area(shapely.from_wkb(to_wkb.create_multipolygon(item)), tags))
            features.detail_tally[CUT_SCENERY] -= 1
    elif is_scenery(tags, 2) and (
        len(item.nodes) > 2 and item.is_closed()
        if item.is_way()
        else tags.get("type") == "multipolygon"
    ):
        # It is counted as cut until osmium gives its area.
        features.detail_tally[CUT_SCENERY] += 1
    elif item.is_way() and is_scenery(tags, 1):
        places = [(node.lon, node.lat) if node.location.valid() else None for node in item.nodes]
        take_line(places, tags, features)


def _read(file: Any, features: Features) -> dict[tuple[bool, int], _Promise]:
    """Gives back the buildings that osmium made nothing of."""
    to_wkb = osmium.geom.WKBFactory()
    promised: dict[tuple[bool, int], _Promise] = {}
    built: set[tuple[bool, int]] = set()
    wanted = osmium.filter.KeyFilter("highway", "bridge", *_AREA_KEYS)
    reader = osmium.FileProcessor(file).with_areas(osmium.filter.KeyFilter(*_AREA_KEYS))
    item: Any
    nodes = osmium.filter.TagFilter(("natural", "tree"), ("highway", "street_lamp"))
    nodes.enable_for(osmium.osm.NODE)
    for item in reader.with_filter(wanted).with_filter(nodes):
        if any(key in item.tags for key in _SCENERY_KEYS) or item.is_node():
            _take_scenery(item, to_wkb, features)
        if item.is_node():
            continue
        if item.is_area():
            tags = dict(item.tags)
            if item.num_rings()[0] > 0 and (is_building(tags) or is_park(tags)):
                area = Area(shapely.from_wkb(to_wkb.create_multipolygon(item)), tags)
                (features.buildings if is_building(tags) else features.parks).append(area)
                built.add((item.from_way(), item.orig_id()))
        elif is_building(item.tags) and item.is_way():
            promised[True, item.id] = _Promise([item.id], None)
        elif is_building(item.tags) and item.tags.get("type") == "multipolygon":
            ways = [member.ref for member in item.members if member.type == "w"]
            promised[False, item.id] = _Promise(ways, dict(item.tags))
        elif item.is_way() and "highway" in item.tags:
            _take_road(item, features)
    return {key: promise for key, promise in promised.items() if key not in built}


def _mend(file: Any, broken: list[_Promise], features: Features) -> None:
    """Osmium drops an outline that crosses itself, though only a corner of it may be twisted."""
    wanted = {way for promise in broken for way in promise.ways}
    ways: dict[int, Road] = {}
    reader = osmium.FileProcessor(file, osmium.osm.NODE | osmium.osm.WAY).with_locations()
    way: Any
    for way in reader.with_filter(osmium.filter.EntityFilter(osmium.osm.WAY)):
        if way.id not in wanted:
            continue
        if any(node.ref < 0 for node in way.nodes):
            raise _UnusualLayoutError
        if len(way.nodes) >= 2 and all(node.location.valid() for node in way.nodes):
            points = np.array([(node.lon, node.lat) for node in way.nodes])
            ways[way.id] = Road(points, dict(way.tags))
    for members, tags in broken:
        is_whole = all(member in ways for member in members)
        outline = enclosed([ways[member].points for member in members] if is_whole else [])
        if outline.area > 0.0:
            features.buildings.append(Area(outline, tags or ways[members[0]].tags))
        else:
            features.tally[UNCLOSED] += 1


def _read_sorted(file: Any) -> Features:
    features = Features(credit=OSM_CREDIT)
    if broken := _read(file, features):
        _mend(file, list(broken.values()), features)
    return features


def _read_any_layout(file: Any) -> Features:
    """Slowly, a PBF that is unsorted, has new ids, or keeps its places on its ways."""
    elements = []
    item: Any
    for item in osmium.FileProcessor(file):
        element = {"id": item.id} | ({"tags": dict(item.tags)} if len(item.tags) else {})
        if item.is_node() and item.location.valid():
            elements.append(element | {"type": "node", "lon": item.lon, "lat": item.lat})
        elif item.is_way():
            element |= {"type": "way", "nodes": [node.ref for node in item.nodes]}
            if all(node.location.valid() for node in item.nodes):
                element["geometry"] = [{"lon": node.lon, "lat": node.lat} for node in item.nodes]
            elements.append(element)
        elif item.is_relation():
            members = [{"type": "way", "ref": one.ref} for one in item.members if one.type == "w"]
            elements.append(element | {"type": "relation", "members": members})
    return read_overpass({"elements": elements})


def _pbf(path: Path) -> Any:
    """Not by its name: on Windows osmium cannot open one with an accent, and a URL it fetches."""
    return osmium.io.FileBuffer(path.read_bytes(), "pbf")


def pbf_buildings(path: Path) -> int:
    """Counted without their nodes, and no further than the limit."""
    count = 0
    shapes = osmium.FileProcessor(_pbf(path), osmium.osm.WAY | osmium.osm.RELATION)
    item: Any
    # A damaged file is left to the reader.
    with contextlib.suppress(RuntimeError, ValueError):
        for item in shapes.with_filter(osmium.filter.KeyFilter("building", "building:part")):
            is_area = item.is_way() or item.tags.get("type") == "multipolygon"
            count += is_area and is_building(item.tags)
            if count > MOST_BUILDINGS:
                break
    return count


@contextlib.contextmanager
def _explained(source: object) -> Iterator[None]:
    try:
        yield
    except BadValueError as error:
        raise BadValueError(f"{source}: {error}") from None
    except (
        RuntimeError,
        ValueError,
        KeyError,
        ElementTree.ParseError,
        osmium.InvalidLocationError,
    ) as error:
        if re.search("not (supported|implemented)", str(error)):
            raise BadValueError(
                f"{source} needs what is not supported ({error}). Save it again with `osmium cat`."
            ) from None
        raise BadValueError(
            f"{source} is cut short, damaged, or not OpenStreetMap data ({error}). "
            "Export or download it again."
        ) from None


def read_xml(text: str, source: object) -> Features:
    with _explained(source):
        return _read_sorted(osmium.io.FileBuffer(tidied(text), "osm"))


def read_pbf(path: Path) -> Features:
    with _explained(path):
        file = _pbf(path)
        if osmium.FileProcessor(file).header.has_multiple_object_versions:
            raise BadValueError(
                "it holds a map's history, which is not supported. Take one moment of it with "
                "`osmium time-filter`."
            )
        # Osmium raises this both for disorder and for damage. The second reader fails on damage.
        with contextlib.suppress(RuntimeError):
            features = _read_sorted(file)
            if features.buildings or not features.tally[UNCLOSED]:
                return features
        return _read_any_layout(file)
