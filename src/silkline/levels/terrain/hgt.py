"""SRTM's tiles: one degree of big-endian metres, north row first, placed only by their name."""

import math
import re

import numpy as np
import pyproj

from silkline.errors import BadValueError
from silkline.levels.terrain.raster import Raster

_CORNER = re.compile(r"([NS])(\d\d)_?([EW])(\d{3})(?!\d)", re.IGNORECASE)
# North of 50 degrees, some tiles have half as many columns as rows.
_NARROW = (3601, 1801)


def tile_name(lon: float, lat: float) -> str:
    east, north = math.floor(lon), math.floor(lat)
    return f"{'NS'[north < 0]}{abs(north):02}{'EW'[east < 0]}{abs(east):03}.hgt"


def is_tile_sized(size: int) -> bool:
    return size >= 8 and size in (2 * math.isqrt(size // 2) ** 2, 2 * math.prod(_NARROW))


def read_hgt(data: bytes, name: str) -> Raster:
    if not is_tile_sized(len(data)):
        raise BadValueError(
            f"it has {len(data):,} bytes, which is no square of heights, so it is cut short or "
            "is not a .hgt file. Download it again."
        )
    corner = _CORNER.search(name)
    if corner is None or int(corner[2]) > 90 or int(corner[4]) > 180:
        raise BadValueError(
            f"only its name says where a .hgt file lies, and {name!r} does not. Give it back the "
            "name that it came with, which is like N43E007.hgt."
        )
    south = int(corner[2]) * (-1 if corner[1] in "Ss" else 1)
    west = int(corner[4]) * (-1 if corner[3] in "Ww" else 1)
    samples = np.frombuffer(data, ">i2")
    rows, columns = (
        _NARROW if len(samples) == math.prod(_NARROW) else [math.isqrt(len(samples))] * 2
    )
    steps = np.diag([1.0 / (columns - 1), -1.0 / (rows - 1)])
    origin = np.array([west, south + 1.0])
    return Raster(samples.reshape(rows, columns), pyproj.CRS(4326), origin, steps)
