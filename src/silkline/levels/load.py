"""Picks the reader for a level's file."""

from silkline._files import PathLike, readable
from silkline.errors import BadValueError
from silkline.levels.level import Level

MOST_BYTES = 1_000_000_000


def load_level(path: PathLike) -> Level:
    file = readable(path, most_bytes=MOST_BYTES)
    if file.suffix.lower() not in (".pbf", ".osm"):
        raise BadValueError(
            f"Cannot tell what {file} holds from its name. A level ends in .osm.pbf or .osm."
        )
    from silkline.levels.maps import build_map
    from silkline.levels.osm import read_osm

    level = build_map(read_osm(file), file)
    level.source = {"file": str(file.resolve()), "options": {}}
    return level
