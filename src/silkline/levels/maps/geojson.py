"""Reads GeoJSON: from overpass turbo, or from a city's own open data."""

import re
from collections.abc import Iterator
from functools import partial
from typing import Any

import numpy as np
import pyproj
import shapely
from shapely.geometry import shape as to_shape

from silkline.errors import BadValueError
from silkline.levels.maps.features import (
    NO_GEOMETRY,
    OSM_CREDIT,
    Area,
    Features,
    Road,
    Tags,
    is_building,
    is_park,
    transformed,
)

_OSM_KEYS = {"building", "building:part", "highway", "leisure", "landuse", "natural"}


def _features(content: Any) -> list[Any]:
    match content:
        case {"features": [*features]} | [*features]:
            return features
        case {"type": "Feature"}:
            return [content]
        case {"coordinates": _} | {"geometries": _}:
            return [{"geometry": content}]
    raise BadValueError(
        "it is JSON, but has no GeoJSON features and no Overpass elements. Export it as GeoJSON."
    )


def _tags(feature: Any) -> Tags:
    given = feature.get("properties") if isinstance(feature, dict) else None
    properties = given if isinstance(given, dict) else {}
    nested = properties.get("tags")
    merged = properties | (nested if isinstance(nested, dict) else {})
    return {
        key.strip(): value
        for key, value in merged.items()
        if isinstance(value, str | int | float) and value != ""
    }


def _to_degrees(content: Any) -> Any:
    """The conversion from the system that the file names, if it names one."""
    named = str(content.get("crs") or "") if isinstance(content, dict) else ""
    if not named or "CRS84" in named:
        return None
    # Only a code is passed on: PROJ would follow a full definition to other files.
    code = re.search(r"EPSG\D*(?:\d+\.[\d.]+\D+|0/)?(\d{4,6})", named, re.IGNORECASE)
    try:
        return pyproj.Transformer.from_crs(f"EPSG:{code[1] if code else ''}", 4326, always_xy=True)
    except pyproj.exceptions.ProjError:
        raise BadValueError(
            f"its coordinate system, {named[:80]}, is not a known EPSG code. Export it in "
            "EPSG:4326."
        ) from None


def _numeric(coordinates: Any) -> Any:
    """Spreadsheets and databases often quote their numbers."""
    return [*map(_numeric, coordinates)] if isinstance(coordinates, list) else float(coordinates)


def _shapes(geometry: Any) -> Iterator[Any]:
    if "geometries" in geometry:
        for member in geometry["geometries"]:
            yield from _shapes(member)
        return
    shape = shapely.force_2d(
        to_shape({**geometry, "coordinates": _numeric(geometry["coordinates"])})
    )
    if shape.is_empty or not np.isfinite(shapely.get_coordinates(shape)).all():
        raise ValueError
    yield shape


def read_geojson(content: Any) -> Features:
    features, result = _features(content), Features()
    all_tags, converter = [_tags(feature) for feature in features], _to_degrees(content)
    # OpenStreetMap says which areas are buildings. In a city's file of footprints, all are.
    is_tagged = any("building" in tags or "building:part" in tags for tags in all_tags)
    about = (
        str(content.get("copyright") or content.get("attribution") or "")
        if isinstance(content, dict)
        else ""
    )
    is_osm = "openstreetmap" in about.lower() or any("@id" in tags for tags in all_tags)
    result.credit = OSM_CREDIT if is_osm else about[:120]
    for feature, tags in zip(features, all_tags, strict=True):
        try:
            shapes = list(_shapes(feature["geometry"]))
        except (
            KeyError,
            TypeError,
            ValueError,
            IndexError,
            AttributeError,
            RecursionError,
            OverflowError,
            shapely.errors.ShapelyError,
        ):
            result.tally[NO_GEOMETRY] += 1
            continue
        for shape in shapes:
            if converter:
                shape = shapely.transform(shape, partial(transformed, converter.transform))
            is_plain = not is_tagged and not _OSM_KEYS & tags.keys()
            if shape.geom_type.endswith("Polygon") and (is_building(tags) or is_plain):
                result.buildings.append(Area(shape, tags))
            elif shape.geom_type.endswith("Polygon") and is_park(tags):
                result.parks.append(Area(shape, tags))
            elif shape.geom_type.endswith("LineString") and "highway" in tags:
                result.roads += [
                    Road(shapely.get_coordinates(line), tags) for line in shapely.get_parts(shape)
                ]
            else:
                result.tally[f"skipped: {shape.geom_type} that is no building or street"] += 1
    return result
