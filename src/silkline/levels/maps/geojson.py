"""Reads GeoJSON: from overpass turbo, Overture, Microsoft, or a city's own open data."""

from collections.abc import Iterator
from typing import Any

import numpy as np
import shapely
from shapely.geometry import shape as to_shape

from silkline.errors import BadValueError
from silkline.levels.maps.features import NO_GEOMETRY, OSM_CREDIT, Features
from silkline.levels.maps.records import Record, sort_records
from silkline.levels.maps.systems import System, named_system

ONE_PAGE = "skipped: pages that the server did not send, at least"


def _features(content: Any) -> list[Any]:
    match content:
        case {"features": [*features]}:
            return features
        case [*items]:
            return [each for item in items for each in _listed(item)]
        case {"type": "Feature"} | {"geometry": _}:
            return [content]
        case {"coordinates": _} | {"geometries": _}:
            return [{"geometry": content}]
    raise BadValueError(
        "it is JSON, but has no GeoJSON features and no Overpass elements. Export it as GeoJSON."
    )


def _listed(item: Any) -> list[Any]:
    match item:
        case {"features": [*_]} | {"coordinates": _} | {"geometries": _} if "geometry" not in item:
            return _features(item)
    return [item]


def _system(headers: list[dict[str, Any]]) -> System | None:
    names = {str(header["crs"]) for header in headers if header.get("crs")}
    if len(names) > 1:
        raise BadValueError("it mixes coordinate systems. Export all of it in EPSG:4326.")
    return next((named_system(name) for name in names if "CRS84" not in name), None)


def _positions(coordinates: Any) -> Any:
    """Each as x, y and z. Databases often quote their numbers, and add a null or a measure."""
    if not isinstance(coordinates, list):
        raise TypeError
    if not coordinates or isinstance(coordinates[0], list):
        return [*map(_positions, coordinates)]
    x, y, z, *_ = *coordinates, None
    return float(x), float(y), float(z or 0.0)


def _shapes(geometry: Any) -> Iterator[Any]:
    if "geometries" in geometry:
        for member in geometry["geometries"]:
            yield from _shapes(member)
        return
    shape = to_shape({**geometry, "coordinates": _positions(geometry["coordinates"])})
    if shape.is_empty or not np.isfinite(shapely.get_coordinates(shape)).all():
        raise ValueError
    yield shape


def _record(feature: Any) -> Record:
    given = feature.get("properties") if isinstance(feature, dict) else None
    properties = given if isinstance(given, dict) else {}
    try:
        return Record(list(_shapes(feature["geometry"])), properties)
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
        return Record([], properties)


def _is_one_page(header: dict[str, Any]) -> bool:
    """ArcGIS and WFS servers stop at a number of features, and say so only here."""
    match header:
        case {"exceededTransferLimit": True} | {"properties": {"exceededTransferLimit": True}}:
            return True
        case {"numberMatched": int(matched), "numberReturned": int(returned)}:
            return matched > returned
    return False


def read_geojson(values: list[Any]) -> Features:
    """From the one value of a whole file, or from one for each line."""
    features = _features(values[0] if len(values) == 1 else values)
    headers = [each for each in values if isinstance(each, dict)]
    first = headers[0] if headers else {}
    about = str(first.get("copyright") or first.get("attribution") or "")
    result = Features(credit=OSM_CREDIT if "openstreetmap" in about.lower() else about[:120])
    records = [*map(_record, features)]
    result.tally[NO_GEOMETRY] += sum(not record.shapes for record in records)
    result.tally[ONE_PAGE] += bool(headers) and _is_one_page(headers[-1])
    sort_records(records, _system(headers), result)
    return result
