"""Reads Shapefiles and GeoPackages, through GDAL."""

import importlib
import re
import struct
import warnings
from pathlib import Path
from typing import Any

import numpy as np
import shapely

from silkline._system.files import readable
from silkline.errors import BadValueError, needs_extra
from silkline.levels import counting
from silkline.levels.level import MOST_BYTES
from silkline.levels.maps.features import NO_GEOMETRY, Features
from silkline.levels.maps.records import Record, sort_records
from silkline.levels.maps.systems import System

with needs_extra("gis"):
    # By name, so that a frozen game does not carry GDAL unless it asks to.
    pyogrio = importlib.import_module("pyogrio")

_BUILDINGS = r"building|bldg|footprint|geb(ae|ä)ude|b[aâ]timent|pand(en)?$|edifici|budov"
_STREETS = re.compile(r"(streets?|roads?)", re.IGNORECASE)


def _check_shapefile(file: Path) -> None:
    """GDAL reads on without the table of heights, and past the end of a file that is cut."""
    beside = {each.suffix.lower(): each for each in file.parent.iterdir() if each.stem == file.stem}
    for ending in (".shx", ".dbf"):
        if ending not in beside:
            raise BadValueError(
                f"{file.stem}{ending} is missing. Keep all of a Shapefile's files in one folder."
            )
    for part in (file, beside[".shx"], beside[".dbf"]):
        with readable(part, most_bytes=MOST_BYTES).open("rb") as stream:
            head = stream.read(28).ljust(28, b"\xff")
        rows, header_size, row_size = struct.unpack_from("<IHH", head, 4)
        is_table = part == beside[".dbf"]
        size = header_size + rows * row_size if is_table else 2 * int.from_bytes(head[24:], "big")
        if part.stat().st_size < size:
            raise BadValueError(f"{part.name} is cut short. Download it again.")


def _building_layers(layers: dict[str, Any]) -> list[str]:
    """Plots and blocks are polygons too, so among several layers only a sure sign will do."""
    areas = [
        name
        for name, about in layers.items()
        if not re.search("Point|LineString", about["geometry_type"])
    ]
    exact = [name for name in areas if re.fullmatch(r"(?i)buildings?([ _:]?parts?)?", name)]
    named = [name for name in areas if re.search(_BUILDINGS, name, re.IGNORECASE)]
    tagged = [name for name in areas if "building" in list(layers[name]["fields"])]
    for choice in (named, tagged, areas):
        if exact or len(choice) == 1 or not areas:
            return exact or choice
    raise BadValueError(
        f"any of its layers {', '.join(named or areas)} may be the buildings. Name the right one "
        '"buildings", or export it alone.'
    )


def _is_streets(name: str, about: Any) -> bool:
    is_named = _STREETS.fullmatch(name) or "highway" in list(about["fields"])
    return bool(is_named) and "LineString" in about["geometry_type"]


def _shapes(shape: Any) -> list[Any]:
    if shape is None or shape.is_empty or not np.isfinite(shapely.get_coordinates(shape)).all():
        return []
    if shape.geom_type == "GeometryCollection":
        return [each for member in shape.geoms for each in _shapes(member)]
    return [shape]


def _read_layer(path: str, name: str, defaults: dict[str, str], result: Features) -> None:
    about, _, geometries, columns = pyogrio.raw.read(path, layer=name, datetime_as_string=True)
    shapes = shapely.force_3d(shapely.from_wkb(geometries, on_invalid="fix"))
    rows = zip(shapes, *(column.tolist() for column in columns), strict=True)
    records = [
        Record(_shapes(shape), defaults | dict(zip(about["fields"], values, strict=True)))
        for shape, *values in rows
    ]
    result.tally[NO_GEOMETRY] += sum(not record.shapes for record in records)
    is_known = about["crs"] and "Undefined" not in about["crs"]
    sort_records(records, System(about["crs"]) if is_known else None, result)


def _read(file: Path) -> Features:
    path, result = str(file.absolute()), Features()
    if pyogrio.util.vsi_path(path) != path:
        raise BadValueError('GDAL takes a path with a "!" for that of an archive. Rename it.')
    with file.open("rb") as stream:
        if not stream.read(6).startswith(b"SQLite"):
            _check_shapefile(file)
    layers = {
        name: pyogrio.read_info(path, layer=name, force_feature_count=True)
        for name, kind in pyogrio.list_layers(path)
        if kind
    }
    chosen = _building_layers(layers)
    # A layer with this column holds other areas too, and is counted once it is read.
    plain = [layers[name] for name in chosen if "building" not in list(layers[name]["fields"])]
    counting.check_buildings(sum(about["features"] for about in plain))
    for name, about in layers.items():
        if name in chosen:
            is_parts = len(chosen) > 1 and "part" in name.lower()
            _read_layer(path, name, {"building:part": "yes"} if is_parts else {}, result)
        elif _is_streets(name, about):
            _read_layer(path, name, {"highway": "residential"}, result)
        else:
            result.tally[f"skipped: the layer {name}"] += about["features"]
    return result


def read_gis(file: Path) -> Features:
    try:
        with warnings.catch_warnings():
            # They are about what is dropped or mended on the way, such as measures.
            warnings.simplefilter("ignore")
            return _read(file)
    except BadValueError as error:
        raise BadValueError(f"{file}: {error}") from None
    except (pyogrio.errors.GeometryError, shapely.errors.ShapelyError, NotImplementedError) as why:
        raise BadValueError(
            f"{file} has a kind of geometry that is not supported ({why}). Convert it with "
            "`ogr2ogr -nlt MULTIPOLYGONZ`."
        ) from None
    except (pyogrio.errors.DataSourceError, pyogrio.errors.DataLayerError, ValueError) as error:
        raise BadValueError(f"GDAL cannot read {file} ({error}). Export it again.") from None
