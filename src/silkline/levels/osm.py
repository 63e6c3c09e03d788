"""Reads OpenStreetMap's own formats, through osmium."""

from pathlib import Path
from typing import Any

import numpy as np
import osmium
import shapely

from silkline.errors import BadValueError
from silkline.levels.features import OSM_CREDIT, Area, Features, Road, is_building, is_park

_AREA_KEYS = ("building", "building:part", "leisure", "landuse")


def _take_road(way: Any, features: Features) -> None:
    # An extract cuts ways at its edge, so some nodes may have no place.
    points = [(node.lon, node.lat) for node in way.nodes if node.location.valid()]
    if len(points) >= 2:
        features.roads.append(Road(np.array(points), dict(way.tags)))


def _read(file: Any, features: Features) -> None:
    to_wkb = osmium.geom.WKBFactory()
    promised: set[tuple[bool, int]] = set()
    built: set[tuple[bool, int]] = set()
    wanted = osmium.filter.KeyFilter("highway", *_AREA_KEYS)
    reader = osmium.FileProcessor(file).with_areas(osmium.filter.KeyFilter(*_AREA_KEYS))
    item: Any
    for item in reader.with_filter(osmium.filter.EntityFilter(~osmium.osm.NODE)).with_filter(
        wanted
    ):
        if item.is_area():
            tags = dict(item.tags)
            if item.num_rings()[0] > 0 and (is_building(tags) or is_park(tags)):
                area = Area(shapely.from_wkb(to_wkb.create_multipolygon(item)), tags)
                (features.buildings if is_building(tags) else features.parks).append(area)
                built.add((item.from_way(), item.orig_id()))
        elif is_building(item.tags) and (item.is_way() or item.tags.get("type") == "multipolygon"):
            promised.add((item.is_way(), item.id))
        elif item.is_way() and "highway" in item.tags:
            _take_road(item, features)
    features.tally["skipped: outline not closed, or members missing"] += len(promised - built)


def read_osm(path: Path) -> Features:
    with path.open("rb") as stream:
        is_pbf = b"OSMHeader" in stream.read(32)
    features = Features(credit=OSM_CREDIT)
    try:
        # An absolute path cannot be mistaken for a URL, which osmium would fetch.
        _read(osmium.io.File(str(path.resolve()), "pbf" if is_pbf else "osm"), features)
    except (RuntimeError, ValueError, osmium.InvalidLocationError) as error:
        raise BadValueError(
            f"{path} is cut short, damaged, or not OpenStreetMap data ({error}). "
            "Export or download it again."
        ) from None
    return features
