"""Buildings that a file gives face by face, with their roofs."""

from typing import Any

import mapbox_earcut
import numpy as np
import shapely

from silkline.levels.level import Projection
from silkline.levels.maps.features import Model
from silkline.spatial.checks import Floats

# A face is a wall if it rises this many metres, and covers less than this share of the plan.
LOWEST_WALL, THINNEST_ROOF = 0.5, 1e-3


def has_walls(shape: Any) -> bool:
    """Whether a multipolygon is the faces of a solid, and not a footprint with elevations."""
    if shapely.get_num_geometries(shape) < 3:
        return False
    faces = shapely.get_parts(shape)
    upright = faces[shapely.area(faces) <= THINNEST_ROOF * shape.envelope.area]
    heights = (shapely.get_coordinates(face, include_z=True)[:, 2] for face in upright)
    return sum(len(each) > 0 and np.ptp(each) >= LOWEST_WALL for each in heights) >= 2


def from_polygons(shape: Any) -> Model:
    faces, end = [], 0
    for polygon in shapely.get_parts(shape):
        rings = []
        for count in shapely.get_num_coordinates(shapely.get_rings(polygon)):
            # A ring repeats its first corner.
            rings.append(list(range(end, end + count - 1)))
            end += count
        faces.append(rings)
    corners = np.nan_to_num(shapely.get_coordinates(shape, include_z=True))
    return Model(corners, [face for face in faces if face])


def plan(model: Model) -> Any:
    """The convex outline."""
    return shapely.convex_hull(shapely.multipoints(model.corners[:, :2]))


def triangle_count(model: Model) -> int:
    return sum(sum(map(len, face)) + 2 * len(face) - 4 for face in model.faces)


def on_the_ground(model: Model, projection: Projection) -> Model:
    """In metres. The ground is flat, so each building is lowered until it touches it."""
    heights = model.corners[:, 2] - model.corners[:, 2].min()
    return model._replace(corners=np.column_stack([projection(model.corners[:, :2]), heights]))


def _filled(corners: Floats, face: list[list[int]]) -> Any:
    """Rows of `corners` in threes, which wind as the face does."""
    rows = np.concatenate(face)
    if len(rows) == 3:
        return rows[None]
    points = corners[rows] - corners[rows[0]]
    outline = points[: len(face[0])]
    moments = outline[:-1].T @ outline[1:]
    normal = (moments - moments.T)[(1, 2, 0), (2, 0, 1)]
    axis = int(np.abs(normal).argmax())
    flat = np.ascontiguousarray(points[:, [(axis + 1) % 3, (axis + 2) % 3]])
    ends = np.cumsum([len(ring) for ring in face]).astype(np.uint32)
    # Earcut's triangles are anticlockwise, whichever way the outline goes.
    filling = mapbox_earcut.triangulate_float64(flat, ends).reshape(-1, 3)
    return rows[filling if normal[axis] > 0.0 else filling[:, ::-1]]


def triangles(model: Model) -> Floats:
    rows = [np.empty((0, 3), np.int64), *(_filled(model.corners, face) for face in model.faces)]
    return np.asarray(model.corners[np.concatenate(rows)])
