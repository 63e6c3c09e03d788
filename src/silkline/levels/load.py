"""Hands a level's file to its reader."""

import importlib.util
import json
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

from silkline._system.apart import apart
from silkline._system.files import PathLike, read_text, readable
from silkline._system.threads import interruptibly
from silkline.errors import BadValueError, FileError, MissingExtraError, SilklineError
from silkline.levels import counting
from silkline.levels.kinds import GIS_FILES, MESHES, PBF, XML
from silkline.levels.kinds import is_level as is_level
from silkline.levels.kinds import kind_of as _kind_of
from silkline.levels.level import MOST_BYTES, Level
from silkline.levels.options import LoadOptions
from silkline.levels.packed import Packed, unpacked_size, unpacking
from silkline.levels.text import plain_text

if TYPE_CHECKING:
    from silkline.levels.maps.features import Features

# From these sizes, a reader may keep the GIL, and so Ctrl+C waiting, for a third of a second.
LARGE_BYTES, LARGE_PBF_BYTES = 8_000_000, 4_000_000


def check_pyproj() -> None:
    if importlib.util.find_spec("pyproj") is None:
        raise MissingExtraError(
            "Maps need pyproj, which is not installed. Run: pip install pyproj. On a macOS older "
            "than 14, use Python 3.11 or 3.12, or else take pyproj from conda-forge."
        )


def _count_buildings(file: Path, kind: str) -> int:
    """A GIS file's reader counts for itself, once it has chosen the layers."""
    if kind == PBF:
        from silkline.levels.maps.osm import pbf_buildings

        return pbf_buildings(file)
    if kind in GIS_FILES:
        return 0
    return (counting.xml_buildings if kind == XML else counting.json_buildings)(file)


def _text(file: Path) -> str:
    if not isinstance(file, Packed):
        return read_text(file, most_bytes=MOST_BYTES)
    data: bytes = file.read_bytes()
    return data.decode(json.detect_encoding(data), errors="replace")


def _read_map(file: Path, kind: str) -> "Features":
    if kind == PBF:
        from silkline.levels.maps.osm import read_pbf

        return read_pbf(file)
    if kind == XML:
        from silkline.levels.maps.osm import read_xml

        return read_xml(_text(file), file)
    if kind in GIS_FILES:
        from silkline.levels.maps.gis import read_gis

        return read_gis(file)
    from silkline.levels.maps.json_maps import read_json

    return read_json(_text(file), file)


def _read_mesh(file: Path, kind: str, options: LoadOptions) -> Level:
    from silkline.levels.mesh import read_mesh

    return read_mesh(file, kind, options)


def _read(file: Path, kind: str, options: LoadOptions) -> Level:
    if kind in MESHES:
        # Trimesh catches Ctrl+C, even while it is imported, and goes on without a texture or a
        # library. On another thread it never sees one.
        return interruptibly(partial(_read_mesh, file, kind, options))
    check_pyproj()
    try:
        counting.check_buildings(_count_buildings(file, kind))
    except BadValueError as error:
        raise BadValueError(f"{file}: {error}") from None
    from silkline.levels.maps import build_map

    level = build_map(_read_map(file, kind), file, options)
    if options.terrain is None:
        return level
    from silkline.levels.terrain.laying import laid_on

    return laid_on(options.terrain, level)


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


def _is_slow_to_stop(size: int, kind: str) -> bool:
    """glTF is arrays already, and NumPy frees the GIL."""
    large = LARGE_PBF_BYTES if kind == PBF else LARGE_BYTES
    return kind not in ("glTF", "GLB") and size >= large


def _load(path: PathLike, options: LoadOptions) -> Level:
    file = unpacking(readable(path, most_bytes=MOST_BYTES))
    size = unpacked_size(file, most_bytes=MOST_BYTES)
    kind = _kind_of(file)
    options.check(is_mesh=kind in MESHES)
    if options.terrain:
        readable(options.terrain, most_bytes=MOST_BYTES)
    read = partial(_read, file, kind, options)
    if _is_slow_to_stop(size, kind):
        level = apart(partial(_read_to_send, file, kind, options), otherwise=read)
    else:
        level = read()
    given = options.given()
    level.source = {"file": str(file.resolve()), "options": given}
    if terrain := given.pop("terrain", None):
        # A link keeps its own name, which is all that says where a .hgt file lies.
        level.source["terrain"] = {"file": str(terrain.parent.resolve() / terrain.name)}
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
