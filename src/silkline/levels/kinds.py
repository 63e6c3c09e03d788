"""Tells what a level's file holds, by its name and its first bytes."""

import re
import zlib
from pathlib import Path

from silkline.errors import BadValueError
from silkline.levels.packed import PACKED_ENDINGS, Packed, unpacking

PBF, XML = "OpenStreetMap PBF", "OpenStreetMap XML"
MESHES = ("glTF", "GLB", "OBJ", "STL", "PLY")
GIS_FILES = ("a Shapefile", "a GeoPackage")
_JSON = ("GeoJSON", "Overpass JSON", "CityJSON")
# What each ending may hold. Downloads often have no ending, and are told by their content.
ENDINGS = {
    ".pbf": (PBF,),
    ".osm": (XML,),
    ".xml": (XML,),
    ".json": _JSON,
    ".geojson": _JSON,
    ".geojsonl": _JSON,
    ".cityjson": _JSON,
    ".shp": GIS_FILES[:1],
    ".gpkg": GIS_FILES[1:],
    ".gltf": ("glTF",),
    ".glb": ("GLB",),
    ".obj": ("OBJ",),
    ".stl": ("STL",),
    ".ply": ("PLY",),
}
# Other endings of JSON by lines. Microsoft ends its footprints in .csv.
_LINES_ENDINGS = (".jsonl", ".ndjson", ".geojsons", ".geojsonseq", ".ndgeojson", ".csv")
_BESIDE_A_SHAPEFILE = (".dbf", ".shx", ".prj", ".cpg")
_TERRAIN_NAME = re.compile(r"\.(hgt|tiff?)(\.(zip|gz|bz2))?$", re.IGNORECASE)

_ARCHIVE = "a compressed archive"
_NO_LEVELS = (_ARCHIVE, "a Git LFS pointer", "a web page")
_SIGNS = (
    (rb"^.{4,12}OSMHeader", PBF),
    (rb"^glTF", "GLB"),
    (rb"^ply\s", "PLY"),
    (rb"^\0\0\x27\x0a.{24}\xe8\x03", "a Shapefile"),
    (rb"^SQLite format 3\0", "a GeoPackage"),
    (rb"^(PK\x03\x04|\x1f\x8b|BZh\d|\xfd7zXZ|7z\xbc\xaf|\x28\xb5\x2f\xfd|.{257}ustar)", _ARCHIVE),
    (rb"^version https://git-lfs", "a Git LFS pointer"),
    (rb"(?i)^\s*(<\?xml[^>]*>\s*)?<(!doctype html|html)", "a web page"),
    (rb"^\s*<.*<osm[\s>]|^\s*<osm[\s>]", XML),
    (rb"^\s*(<.*)?<(osmChange|osmAugmentedDiff)[\s>]", "a list of changes to OpenStreetMap"),
    (rb"^\s*(<.*)?<(\w+:)?CityModel[\s>]", "CityGML"),
    (rb"^\s*(<.*)?<(\w+:)?FeatureCollection[\s>]", "GML"),
    (rb"^\s*(<.*)?<kml[\s>]", "KML"),
    (rb"^PAR1", "Parquet"),
    (rb"^fgb\x03fgb", "FlatGeobuf"),
    (rb"^\xff\xe0\x04o5m2", "O5M"),
    (rb'^\s*\{.*?"elements"\s*:\s*\[', "Overpass JSON"),
    (rb'^[\s\x1e]*\{.*?("type"\s*:\s*"CityJSON"|"CityObjects"\s*:)', "CityJSON"),
    (rb'^[\s\x1e]*[{\[].*?"(FeatureCollection|Feature|Polygon|MultiPolygon)"', "GeoJSON"),
    (rb'^\s*\{.*?"(asset|accessors|bufferViews)"\s*:', "glTF"),
    (rb"^\s*solid.*facet normal", "STL"),
    (rb"(^|\n)v\s+[-+\d.]", "OBJ"),
    (rb'[,;\t\n]"?(MULTI)?POLYGON ?Z? ?\(\(', "a table of outlines in WKT"),
)


def _kind_seen(file: Path) -> str | None:
    with file.open("rb") as stream:
        head = stream.read(4096)
    if head.startswith((b"\xff\xfe", b"\xfe\xff")):
        head = head[2:].replace(b"\0", b"")
    head = head.removeprefix(b"\xef\xbb\xbf")
    return next((kind for sign, kind in _SIGNS if re.search(sign, head, re.DOTALL)), None)


def _ending(file: Path) -> str:
    return (Path(file.stem) if file.suffix.lower() in PACKED_ENDINGS else file).suffix.lower()


def is_level(file: Path) -> bool:
    """A binary STL begins with anything at all, and so do the files beside a Shapefile."""
    ending = _ending(file)
    if ending in _BESIDE_A_SHAPEFILE:
        return any(file.with_suffix(each).exists() for each in (".shp", ".SHP"))
    kinds = _JSON if ending in _LINES_ENDINGS else ENDINGS.get(ending, ())
    kinds = kinds if ending else (PBF, XML, *_JSON)
    try:
        return bool(kinds) and ("STL" in kinds or _kind_seen(unpacking(file)) in kinds)
    except (EOFError, OSError, zlib.error):
        return False


def kind_of(file: Path) -> str:
    seen, ending = _kind_seen(file), _ending(file)
    allowed = ENDINGS.get(ending, ())
    fitting = [each for each, kinds in ENDINGS.items() if seen in kinds]
    if ending in _BESIDE_A_SHAPEFILE:
        raise BadValueError(f"{file} is only a part of a Shapefile. Load the .shp beside it.")
    if not fitting and _TERRAIN_NAME.search(file.name):
        raise BadValueError(
            f"{file} is not a level. If it holds the ground's heights, load a map and give this "
            "file as its --terrain."
        )
    if isinstance(file, Packed) and {seen, *allowed} & {*MESHES, *GIS_FILES}:
        seen = _ARCHIVE
    if seen in _NO_LEVELS:
        raise BadValueError(f"{file} is {seen}, not a level. Unpack it, or download it again.")
    if seen and not fitting:
        raise BadValueError(
            f"{file} is {seen}, which is not supported. Convert or export the map as GeoJSON, "
            "CityJSON or .osm."
        )
    if seen and (seen in allowed or not ending or (seen in _JSON and ending in _LINES_ENDINGS)):
        return seen
    if seen:
        raise BadValueError(f"{file} is misnamed: it holds {seen}. End its name in {fitting[0]}.")
    if not allowed:
        raise BadValueError(f"Cannot tell what {file} holds. A level ends in {', '.join(ENDINGS)}.")
    if allowed[0] in GIS_FILES:
        # GDAL goes by content, and some of its other formats name files and URLs to fetch.
        raise BadValueError(f"{file} does not begin as {allowed[0]} does. Export it again.")
    return allowed[0]
