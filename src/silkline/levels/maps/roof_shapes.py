"""The surfaces of shaped roofs: triangles over a footprint, with heights from 0 to 1."""

from itertools import combinations, pairwise
from typing import Any, NamedTuple

import numpy as np
import shapely

from silkline.levels.shapes import split_quads
from silkline.spatial.checks import Floats

# Corners are snapped to this, in metres, so that faces that meet have the very same ones.
GRAIN = 1.0 / 1024.0

# Each point is a share of the way in from the eaves, and a share of the roof's height.
Profile = tuple[tuple[float, float], ...]
_STRAIGHT = ((0.0, 0.0), (1.0, 1.0))
_BROKEN = ((0.0, 0.0), (0.3, 0.7), (1.0, 1.0))
_FLAT_TOPPED = ((0.0, 0.0), (0.5, 1.0), (1.0, 1.0))
_ARC = ((0.0, 0.0), (0.076, 0.383), (0.293, 0.707), (0.617, 0.924), (1.0, 1.0))
_BULB = ((0.0, 0.0), (-0.2, 0.15), (-0.2, 0.33), (0.15, 0.52), (0.75, 0.72), (1.0, 1.0))

# The profiles of the sides and of the ends. An end with none is a gable.
RIDGED: dict[str, tuple[Profile, Profile]] = {
    "gabled": (_STRAIGHT, ()),
    "hipped": (_STRAIGHT, _STRAIGHT),
    "half_hipped": (_STRAIGHT, ((0.0, 0.5), (0.5, 1.0))),
    "gambrel": (_BROKEN, ()),
    "mansard": (_BROKEN, _BROKEN),
    "round": (_ARC, ()),
    "double_saltbox": (_FLAT_TOPPED, ()),
    "quadruple_saltbox": (_FLAT_TOPPED, _FLAT_TOPPED[:2]),
}
POINTED = {"pyramidal": _STRAIGHT, "cone": _STRAIGHT, "dome": _ARC, "onion": _BULB}
SKILLION = "skillion"


class Frame(NamedTuple):
    """The rectangle round a footprint. Its axes are rows: along the ridge, and across it."""

    middle: Floats
    axes: Floats
    half_length: float
    half_width: float


def frame_of(polygon: Any, across: Floats) -> Frame:
    axes = np.array([(across[1], -across[0]), across])
    corners = shapely.get_coordinates(polygon) @ axes.T
    low, high = corners.min(axis=0), corners.max(axis=0)
    return Frame((low + high) / 2.0 @ axes, axes, *(high - low) / 2.0)


def _planes(shape: str, frame: Frame) -> Floats:
    """Rows of `(a, b, c)`. At `(x, y)` in the frame, the roof is the least `a x + b y + c`."""
    if shape == SKILLION:
        return np.array([(0.0, -1.0, 0.0)])
    halves = frame.half_length, frame.half_width
    sides, ends = RIDGED[shape]
    planes: list[tuple[float, float, float]] = []
    for axis, profile, run in (1, sides, halves[1]), (0, ends, min(halves)):
        for (inset, height), (next_inset, next_height) in pairwise(profile):
            slope = (next_height - height) / ((next_inset - inset) * run)
            middle = height + slope * (halves[axis] - inset * run)
            planes += [(way * (1 - axis), way * axis, middle) for way in (slope, -slope)]
    return np.array(list(dict.fromkeys(planes)))


def _creases(planes: Floats, reach: float) -> Floats:
    """The `(n, 2, 2)` lines on which two planes meet, with no other below them."""
    creases = []
    for one, other in combinations(planes, 2):
        a, b, c = one - other
        if (size := np.hypot(a, b)) < 1e-9:
            continue
        start, way = np.array([a, b]) * -c / size**2, np.array([-b, a]) / size
        gaps = planes - one
        above, gain = gaps[:, :2] @ start + gaps[:, 2], gaps[:, :2] @ way
        rises, falls = gain > 1e-9, gain < -1e-9
        first = (-above[rises] / gain[rises]).max(initial=-reach)
        last = (-above[falls] / gain[falls]).min(initial=reach)
        if first < last and (above[~rises & ~falls] > -1e-9).all():
            creases.append((start + first * way, start + last * way))
    return np.array(creases).reshape(-1, 2, 2)


def plan_areas(triangles: Floats) -> Floats:
    """Positive for those that face up."""
    one, other = triangles[:, 1] - triangles[:, 0], triangles[:, 2] - triangles[:, 0]
    return (one[:, 0] * other[:, 1] - one[:, 1] * other[:, 0]) / 2.0


def filled(faces: Any) -> Floats:
    """Flat triangles, anticlockwise. Earcut would drop corners on a straight edge, and crack."""
    flat = shapely.get_coordinates(shapely.constrained_delaunay_triangles(faces))
    flat = flat.reshape(-1, 4, 2)[:, :3]
    return np.where(plan_areas(flat)[:, None, None] < 0.0, flat[:, ::-1], flat)


def sloped(polygon: Any, shape: str, frame: Frame) -> Floats | None:
    """A ridged roof or a skillion. `None` if the footprint is too small to have a slope."""
    planes = _planes(shape, frame)
    creases = _creases(planes, 2.0 * (frame.half_length + frame.half_width))
    lines = [polygon.boundary, *shapely.linestrings(creases @ frame.axes + frame.middle)]
    net = shapely.union_all(lines, grid_size=GRAIN)
    faces = shapely.get_parts(shapely.polygonize([net]))
    faces = faces[shapely.contains(polygon, shapely.point_on_surface(faces))]
    corners, rows = np.unique(filled(faces).reshape(-1, 2), axis=0, return_inverse=True)
    heights = ((corners - frame.middle) @ frame.axes.T @ planes[:, :2].T + planes[:, 2]).min(axis=1)
    if len(heights) == 0 or np.ptp(heights) < 0.01:
        return None
    shares = ((heights - heights.min()) / np.ptp(heights)).round(4)
    return np.asarray(np.column_stack([corners, shares])[rows.reshape(-1, 3)])


def pointed(polygon: Any, shape: str) -> Floats | None:
    """`None` if some of the outline is hidden from its middle, since the faces would cross."""
    outline = shapely.get_coordinates(shapely.orient_polygons(polygon).exterior)
    middle = shapely.get_coordinates(polygon.centroid)[0]
    insets, heights = np.array(POINTED[shape]).T
    plan = middle + (outline - middle) * (1.0 - insets)[:, None, None]
    rings = np.dstack([plan, np.broadcast_to(heights[:, None], plan.shape[:2])])
    if (plan_areas(np.stack([plan[0, :-1], plan[0, 1:], plan[-1, 1:]], axis=1)) < -1e-6).any():
        return None
    quads = np.stack([rings[:-1, :-1], rings[:-1, 1:], rings[1:, 1:], rings[1:, :-1]], axis=2)
    return with_area(split_quads(quads))


def with_area(triangles: Floats) -> Floats:
    """Those whose three corners differ."""
    differ = (triangles != np.roll(triangles, 1, axis=1)).any(axis=2).all(axis=1)
    return triangles.compress(differ, axis=0)
