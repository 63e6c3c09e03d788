"""Makes a level of a mesh. The formats' readers are in `meshes/`."""

from pathlib import Path

import numpy as np

from silkline.errors import BadValueError, SilklineError
from silkline.levels import counting
from silkline.levels.level import Level
from silkline.levels.meshes import gltf, obj, ply, stl
from silkline.levels.meshes.reading import Mesh, Reading
from silkline.levels.options import LoadOptions

Y_UP_KINDS = ("glTF", "GLB", "OBJ")
_COUNTERS = {
    "OBJ": counting.obj_triangles,
    "STL": counting.stl_triangles,
    "PLY": counting.ply_triangles,
}
READERS = {
    "glTF": gltf.read_gltf,
    "GLB": gltf.read_gltf,
    "OBJ": obj.read_obj,
    "STL": stl.read_stl,
    "PLY": ply.read_ply,
}


def _read(reading: Reading, kind: str) -> Mesh:
    file = reading.file
    try:
        if kind in _COUNTERS:
            counting.check_triangles(_COUNTERS[kind](file))
        return READERS[kind](reading)
    except BadValueError as error:
        is_named = str(error).startswith(str(file))
        raise (error if is_named else BadValueError(f"{file}: {error}")) from None
    except (SilklineError, MemoryError, OSError):
        raise
    except Exception as error:  # Trimesh and NumPy raise whatever they trip on.
        raise BadValueError(
            f"{file} is cut short, damaged or not {kind} ({str(error)[:120]}). Export it again."
        ) from None


def read_mesh(file: Path, kind: str, options: LoadOptions) -> Level:
    up = options.up or ("y" if kind in Y_UP_KINDS else "z")
    turn = np.array([[1, 0, 0], [0, 0, 1], [0, -1, 0]]) if up == "y" else np.eye(3)
    reading = Reading(file, turn * (options.scale or 1.0))
    tally = reading.tally
    tally[f"guessed: {up.upper()} is up"] += options.up is None and kind not in ("glTF", "GLB")
    triangles, surfaces = _read(reading, kind)
    has_area = np.cross(triangles[:, 1] - triangles[:, 0], triangles[:, 2] - triangles[:, 0]).any(
        axis=1
    )
    if not has_area.any():
        skipped = [each.removeprefix("skipped: ") for each in +tally if each.startswith("skipped")]
        cause = "it may be cut short, or hold only points or lines"
        if skipped:
            cause = f"it has only {'; '.join(skipped)}. Export it as a mesh of polygons"
        raise BadValueError(f"{file} has no triangles with any area: {cause}.")
    tally["read: meshes"] = len(surfaces)
    tally["skipped: triangles with no area"] = int((~has_area).sum())
    return Level(name=file.name, triangles=triangles, surfaces=surfaces, tally=+tally)
