"""Reads STL, through trimesh."""

import io
import logging
import struct

import numpy as np
from trimesh.exchange.stl import load_stl

from silkline.errors import BadValueError
from silkline.levels import counting
from silkline.levels.level import Surface
from silkline.levels.meshes.reading import PLAIN, Mesh, Reading, joined

logging.getLogger("trimesh").addHandler(logging.NullHandler())


def read_stl(reading: Reading) -> Mesh:
    data = reading.file.read_bytes()
    is_binary = len(data) >= 84 and len(data) == 84 + 50 * struct.unpack_from("<I", data, 80)[0]
    if not is_binary and b"endsolid" not in data[-1000:].lower():
        raise BadValueError("it is cut short, or is not STL. Export it again.")
    if not is_binary:
        data = data.removeprefix(b"\xef\xbb\xbf").replace(b"\r", b"\n")
    found = load_stl(io.BytesIO(data))
    solids = found["geometry"].values() if "geometry" in found else [found]
    counting.check_triangles(sum(len(solid["faces"]) for solid in solids))
    shapes = (reading.placed(solid["vertices"])[solid["faces"]] for solid in solids)
    return joined([Surface(triangles, np.array(PLAIN), None, None) for triangles in shapes])
