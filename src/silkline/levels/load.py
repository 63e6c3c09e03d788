"""Tells what a level's file holds, and hands it to its reader."""

import importlib.util
import json
import re
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

from silkline._system.apart import apart
from silkline._system.files import PathLike, read_text, readable
from silkline._system.threads import interruptibly
from silkline.errors import BadValueError, FileError, MissingExtraError, SilklineError
from silkline.levels import counting
from silkline.levels.level import MOST_BYTES, Level
from silkline.levels.options import LoadOptions
from silkline.levels.text import plain_text

if TYPE_CHECKING:
    from silkline.levels.maps.features import Features

# What each ending may hold. Downloads often have no ending, and are told by their content.
ENDINGS = {
    ".pbf": ("OpenStreetMap PBF",),
    ".osm": ("OpenStreetMap XML",),
    ".xml": ("OpenStreetMap XML",),
    ".json": ("GeoJSON", "Overpass JSON"),
    ".geojson": ("GeoJSON", "Overpass JSON"),
    ".gltf": ("glTF",),
    ".glb": ("GLB",),
    ".obj": ("OBJ",),
    ".stl": ("STL",),
    ".ply": ("PLY",),
}
MESHES = ("glTF", "GLB", "OBJ", "STL", "PLY")
# From these sizes, a reader may keep the GIL, and so Ctrl+C waiting, for a third of a second.
LARGE_BYTES, LARGE_PBF_BYTES = 8_000_000, 4_000_000
_SIGNS = (
    (rb"^.{4,12}OSMHeader", "OpenStreetMap PBF"),
    (rb"^glTF", "GLB"),
    (rb"^ply\s", "PLY"),
    (rb"^(PK\x03\x04|\x1f\x8b|BZh\d)", "a compressed archive"),
    (rb"^version https://git-lfs", "a Git LFS pointer"),
    (rb"(?i)^\s*(<\?xml[^>]*>\s*)?<(!doctype html|html)", "a web page"),
    (rb"^\s*<.*<osm[\s>]|^\s*<osm[\s>]", "OpenStreetMap XML"),
    (rb'^\s*\{.*?"elements"\s*:\s*\[', "Overpass JSON"),
    (rb'^\s*[{\[].*?"(FeatureCollection|Feature|Polygon|MultiPolygon)"', "GeoJSON"),
    (rb'^\s*\{.*?"(asset|accessors|bufferViews)"\s*:', "glTF"),
    (rb"^\s*solid.*facet normal", "STL"),
    (rb"(^|\n)v\s+[-+\d.]", "OBJ"),
)


def _kind_seen(file: Path) -> str | None:
    with file.open("rb") as stream:
        head = stream.read(4096)
    if head.startswith((b"\xff\xfe", b"\xfe\xff")):
        head = head[2:].replace(b"\0", b"")
    head = head.removeprefix(b"\xef\xbb\xbf")
    return next((kind for sign, kind in _SIGNS if re.search(sign, head, re.DOTALL)), None)


def is_level(file: Path) -> bool:
    """By its name and its first bytes. A binary STL begins with anything at all."""
    kinds = ENDINGS.get(file.suffix.lower(), ())
    return bool(kinds) and ("STL" in kinds or _kind_seen(file) in kinds)


def _kind_of(file: Path) -> str:
    seen, allowed = _kind_seen(file), ENDINGS.get(file.suffix.lower(), ())
    fitting = [ending for ending, kinds in ENDINGS.items() if seen in kinds]
    if seen and not fitting:
        raise BadValueError(f"{file} is {seen}, not a level. Unpack it, or download it again.")
    if seen and (seen in allowed or not file.suffix):
        return seen
    if seen:
        raise BadValueError(f"{file} is misnamed: it holds {seen}. End its name in {fitting[0]}.")
    if not allowed:
        raise BadValueError(f"Cannot tell what {file} holds. A level ends in {', '.join(ENDINGS)}.")
    return allowed[0]


def read_json(file: Path) -> Any:
    text = read_text(file, most_bytes=MOST_BYTES)
    try:
        # Ctrl+C is heard only in Python code, which the hook is.
        return json.loads(text, strict=False, object_hook=lambda each: each)
    except RecursionError:
        raise BadValueError(
            f"{file} nests far deeper than any level does. Export it again."
        ) from None
    except ValueError as error:
        raise BadValueError(
            f"{file} is cut short or not valid JSON ({error}). Export it again."
        ) from None


def _check_map(file: Path, kind: str) -> None:
    if importlib.util.find_spec("pyproj") is None:
        raise MissingExtraError(
            "Maps need pyproj, which is not installed. Run: pip install pyproj. On a macOS older "
            "than 14, use Python 3.11 or 3.12, or else take pyproj from conda-forge."
        )
    if kind == "OpenStreetMap PBF":
        from silkline.levels.maps.osm import pbf_buildings

        count = pbf_buildings(file)
    else:
        count = (counting.xml_buildings if "XML" in kind else counting.json_buildings)(file)
    try:
        counting.check_buildings(count)
    except BadValueError as error:
        raise BadValueError(f"{file}: {error}") from None


def _read_map(file: Path, kind: str) -> "Features":
    if kind.startswith("OpenStreetMap"):
        from silkline.levels.maps.osm import read_osm

        return read_osm(file, is_pbf=kind == "OpenStreetMap PBF")
    from silkline.levels.maps import geojson, overpass

    content = read_json(file)
    is_overpass = isinstance(content, dict) and "elements" in content
    try:
        return overpass.read_overpass(content) if is_overpass else geojson.read_geojson(content)
    except BadValueError as error:
        raise BadValueError(f"{file}: {error}") from None


def _read_mesh(file: Path, kind: str, options: LoadOptions) -> Level:
    from silkline.levels.mesh import read_mesh

    return read_mesh(file, kind, options)


def _read(file: Path, kind: str, options: LoadOptions) -> Level:
    if kind in MESHES:
        # Trimesh catches Ctrl+C, even while it is imported, and goes on without a texture or a
        # library. On another thread it never sees one.
        return interruptibly(partial(_read_mesh, file, kind, options))
    _check_map(file, kind)
    from silkline.levels.maps import build_map

    return build_map(_read_map(file, kind), file, options)


class _Undecoded:
    """Is unpickled as `picture`. Pillow's own pickle would decode every pixel, used or not."""

    def __init__(self, picture: Any) -> None:
        self._file = picture.fp

    def __reduce__(self) -> tuple[Any, ...]:
        from PIL import Image

        return Image.open, (self._file,)


def _read_to_send(file: Path, kind: str, options: LoadOptions) -> Level:
    level = _read(file, kind, options)
    # By identity, so that surfaces that share a picture still do.
    undecoded = {
        id(each.picture): _Undecoded(each.picture)
        for each in level.surfaces
        if getattr(each.picture, "fp", None)
    }
    level.surfaces = [
        each._replace(picture=undecoded.get(id(each.picture), each.picture))
        for each in level.surfaces
    ]
    return level


def _is_slow_to_stop(file: Path, kind: str) -> bool:
    """glTF is arrays already, and NumPy frees the GIL."""
    large = LARGE_PBF_BYTES if kind == "OpenStreetMap PBF" else LARGE_BYTES
    return kind not in ("glTF", "GLB") and file.stat().st_size >= large


def _load(path: PathLike, options: LoadOptions) -> Level:
    file = readable(path, most_bytes=MOST_BYTES)
    kind = _kind_of(file)
    options.check(is_mesh=kind in MESHES)
    read = partial(_read, file, kind, options)
    if _is_slow_to_stop(file, kind):
        level = apart(partial(_read_to_send, file, kind, options), otherwise=read)
    else:
        level = read()
    level.source = {"file": str(file.resolve()), "options": options.given()}
    level.name, level.credit = plain_text(level.name), plain_text(level.credit)
    return level


def load_level(path: PathLike, options: LoadOptions) -> Level:
    try:
        return _load(path, options)
    except SilklineError:
        raise
    except OSError as error:
        raise FileError(
            f"Cannot read {path}: {error.strerror or error}. Check the path and the disk."
        ) from error
    except MemoryError:
        raise SilklineError(
            f"There is too little memory to read {path}. Close other programs, or export less."
        ) from None
