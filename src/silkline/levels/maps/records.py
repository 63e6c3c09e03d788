"""Tells buildings, parks and streets apart in a table of shapes, by its publisher's columns."""

import math
import re
from typing import Any, NamedTuple

import numpy as np
import shapely

from silkline.levels.maps import heights, models
from silkline.levels.maps.features import (
    OSM_CREDIT,
    UNCLOSED,
    Area,
    Features,
    Road,
    Tags,
    is_building,
    is_park,
    is_scenery,
    says,
)
from silkline.levels.maps.systems import System

OVERTURE_CREDIT = f"{OSM_CREDIT}, Overture Maps Foundation"
# In metres, and in square metres.
DEGREE, LARGEST_USUAL_FOOTPRINT = 111_320.0, 2000.0

_LAND_KEYS = {"highway", "leisure", "landuse", "natural"}
_OSM_IDS = {"@id", "osm_id", "osm_way_id"}
_OVERTURE_LAND = ("land", "land_use", "land_cover", "water", "bathymetry", "infrastructure")
_OVERTURE_NAMES = {
    "num_floors": "building:levels",
    "numFloors": "building:levels",
    "min_floor": "building:min_level",
    "minHeight": "min_height",
    "roof_height": "roof:height",
    "roof_shape": "roof:shape",
    "roof_direction": "roof:direction",
    "roof_orientation": "roof:orientation",
    "roof_color": "roof:colour",
    "roof_material": "roof:material",
    "facade_color": "building:colour",
    "facade_material": "building:material",
    "is_underground": "underground",
}
# Exports of OpenStreetMap to databases lose the colon, and Shapefiles keep only ten letters.
_OSM_COLUMNS = {
    **dict.fromkeys(("building_part", "building_p", "building:p"), "building:part"),
    **dict.fromkeys(("building_l", "building:l"), "building:levels"),
    "building_min_level": "building:min_level",
    "roof_height": "roof:height",
    "roof_shape": "roof:shape",
}
# How GDAL packs the tags that it has no column for.
_OTHER_TAG = re.compile(r'"((?:[^"\\]|\\.)*)"=>"((?:[^"\\]|\\.)*)"')


class Record(NamedTuple):
    """A feature's shapely geometries, each with three coordinates, and its properties."""

    shapes: list[Any]
    properties: dict[str, Any]


def _renamed(tags: Tags, names: dict[str, str]) -> dict[str, Any]:
    return {names.get(key, key): value for key, value in tags.items()}


def _tags(properties: dict[str, Any]) -> Tags:
    merged = dict(properties)
    if isinstance(nested := properties.get("tags"), dict):
        merged |= nested
    if isinstance(packed := properties.get("other_tags"), str):
        merged |= {key: text.replace('\\"', '"') for key, text in _OTHER_TAG.findall(packed)}
    if isinstance(names := properties.get("names"), dict):
        merged.setdefault("name", names.get("primary"))
    tags = {
        key.strip(): value
        for key, value in merged.items()
        if isinstance(value, str | int | float)
        and value != ""
        and not (isinstance(value, float) and math.isnan(value))
    }
    return _renamed(tags, _OSM_COLUMNS) if _OSM_IDS & tags.keys() else tags


def _is_overture(properties: dict[str, Any]) -> bool:
    return (
        {"sources", "version"} <= properties.keys()
        or bool({"has_parts", "is_underground"} & properties.keys())
        or properties.get("theme") == "buildings"
        or properties.get("type") == "building_part"
    )


def _from_overture(tags: Tags) -> Tags:
    """The same, in OpenStreetMap's words."""
    result = _renamed(tags, _OVERTURE_NAMES)
    if tags.get("subtype") == "road":
        return result | {"highway": tags.get("class", "")}
    if tags.get("type") in _OVERTURE_LAND or tags.get("theme", "buildings") != "buildings":
        return result | {"building": "no", "leisure": tags.get("class", "")}
    base, height = (heights.parse_length(result.get(key)) for key in ("min_height", "height"))
    # Overture copies OpenStreetMap's heights, which are from the ground. Its schema measures
    # them from the part's own base, which is all that so low a height can mean.
    if base and height and height <= base:
        result["height"] = base + height
    is_part = tags.get("type") == "building_part" or (
        "building_id" in tags and "has_parts" not in tags and tags.get("type") != "building"
    )
    if is_part:
        return result | {"building:part": "yes"}
    return {"building": "roof" if tags.get("class") == "roof" else "yes"} | result


def _square_metres(shape: Any) -> float:
    return float(shape.area * DEGREE**2 * np.cos(np.radians(shape.bounds[1])))


def _land_keys(areas: list[Area]) -> set[str]:
    """The keys that mark an area as land. A city may give each building a `landuse` column."""
    if not areas or any(_OSM_IDS & tags.keys() for _, tags in areas):
        return _LAND_KEYS
    marked = [tags for _, tags in areas if _LAND_KEYS & tags.keys()]
    columns = {key for tags in marked if heights.has_height(tags) for key in tags}
    if all("landuse" in tags for _, tags in areas) and (
        np.median([_square_metres(shape) for shape, _ in areas]) < LARGEST_USUAL_FOOTPRINT
    ):
        columns.add("landuse")
    return _LAND_KEYS - columns


def _is_footprint(tags: Tags, land_keys: set[str]) -> bool:
    """In a file that does not say which of its areas are buildings."""
    if "building" in tags or land_keys & tags.keys():
        return False
    return not (is_park(tags) or "@id" in tags) or heights.has_height(tags)


def _is_area(shape: Any) -> bool:
    return bool(shape.geom_type.endswith("Polygon"))


def sort_records(records: list[Record], system: System | None, result: Features) -> None:
    given = [_tags(record.properties) for record in records]
    # OpenStreetMap says which areas are buildings. In a city's file of footprints, all are.
    is_tagged = any("building" in tags or "building:part" in tags for tags in given)
    is_overture = not is_tagged and any(_is_overture(each.properties) for each in records)
    all_tags = [*map(_from_overture, given)] if is_overture else given
    rows = [
        (shapely.transform(shape, system.converted, include_z=True) if system else shape, tags)
        for record, tags in zip(records, all_tags, strict=True)
        for shape in record.shapes
    ]
    placed = [row for row in rows if np.isfinite(row[0].bounds).all()]
    land_keys = set() if is_tagged else _land_keys([Area(*at) for at in placed if _is_area(at[0])])
    if any(_OSM_IDS & tags.keys() for tags in given):
        result.credit = OSM_CREDIT
    elif is_overture and any("sources" in each.properties for each in records):
        result.credit = result.credit or OVERTURE_CREDIT
    for shape, tags in rows:
        flat = shapely.force_2d(shape)
        if _is_area(shape) and (
            is_building(tags) or (not is_tagged and _is_footprint(tags, land_keys))
        ):
            if says(tags, "tainted"):
                # This is how overpass turbo marks an outline that lacks a node or a member.
                result.tally[UNCLOSED] += 1
            elif models.has_walls(shape):
                result.models.append(models.from_polygons(shape))
            else:
                result.buildings.append(Area(flat, tags))
        elif _is_area(shape) and is_park(tags):
            result.parks.append(Area(flat, tags))
        elif shape.geom_type.endswith("LineString") and "highway" in tags:
            lines = shapely.get_parts(flat)
            result.roads += [Road(shapely.get_coordinates(line), tags) for line in lines]
        else:
            # Overpass turbo gives an island's coastline as an area.
            is_used = is_scenery(tags, shapely.get_dimensions(flat)) or (
                tags.get("natural") == "coastline"
            )
            if is_used:
                result.scenery += [Area(part, tags) for part in shapely.get_parts(flat)]
            tally = result.plain_tally if is_used else result.tally
            tally[f"skipped: {shape.geom_type} that is no building or street"] += 1
