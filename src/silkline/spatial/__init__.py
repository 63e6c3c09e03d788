"""Vectors, axes, bearings and arcs. Needs only NumPy."""

from silkline.spatial.aiming import aim, aim_in_time, aim_least_speed, aim_with_apex
from silkline.spatial.arc import Arc
from silkline.spatial.axes import Axes, facing
from silkline.spatial.bearings import Bearing, bearing
from silkline.spatial.values import Vec3

__all__ = [
    "Arc",
    "Axes",
    "Bearing",
    "Vec3",
    "aim",
    "aim_in_time",
    "aim_least_speed",
    "aim_with_apex",
    "bearing",
    "facing",
]
