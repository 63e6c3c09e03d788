"""Parses a map in JSON, whole or by lines, and tells which kind it is."""

import json
import re
from typing import Any

from silkline.errors import BadValueError
from silkline.levels.maps.cityjson import read_cityjson
from silkline.levels.maps.features import Features
from silkline.levels.maps.geojson import read_geojson
from silkline.levels.maps.overpass import read_overpass

# GeoJSON text sequences put a record separator before each value.
_GAP = re.compile(r"[\s\x1e]*")


def _values(text: str) -> list[Any]:
    # Ctrl+C is heard only in Python code, which the hook is.
    decoder = json.JSONDecoder(strict=False, object_hook=lambda each: each)
    values: list[Any] = []
    end = 0
    while (gap := _GAP.match(text, end)) and (gap.end() < len(text) or not values):
        value, end = decoder.raw_decode(text, gap.end())
        values.append(value)
    return values


def _read(values: list[Any]) -> Features:
    match values:
        case [{"elements": _} as reply]:
            return read_overpass(reply)
        case [{"elements": _}, *_]:
            raise BadValueError("it holds several replies of Overpass. Save each in its own file.")
        case [{"CityObjects": _} | {"type": "CityJSON"}, *_]:
            return read_cityjson(values)
        case [{"type": "Topology"}, *_]:
            raise BadValueError("it is TopoJSON, which is not supported. Export it as GeoJSON.")
        case [{"features": [{"attributes": _, "geometry": {"rings": _}}, *_]}, *_]:
            raise BadValueError(
                "it is Esri JSON, which is not supported. Ask the server for f=geojson."
            )
    return read_geojson(values)


def read_json(text: str, source: object) -> Features:
    try:
        values = _values(text)
    except RecursionError:
        raise BadValueError(
            f"{source} nests far deeper than any level does. Export it again."
        ) from None
    except ValueError as error:
        raise BadValueError(
            f"{source} is cut short or not valid JSON ({error}). Export it again."
        ) from None
    try:
        return _read(values)
    except BadValueError as error:
        raise BadValueError(f"{source}: {error}") from None
