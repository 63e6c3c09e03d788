"""Casts many rays in one call."""

import math

from silkline._core.collision.geometry import Geometry
from silkline._core.collision.queries import RAY, cast
from silkline._core.maths.vector import direction_of
from silkline._core.runtime.doors import long_entry
from silkline._core.runtime.record import Record, Table
from silkline.spatial.values import Vec3

ALL_CAST = -1


class Vector(Record):
    value: Vec3


class RayEnd(Record):
    # Infinite for a miss.
    distance: float
    point: Vec3
    normal: Vec3
    part: int


@long_entry
def cast_rays(
    world: Geometry,
    origins: Table[Vector],
    directions: Table[Vector],
    reach: float,
    ends: Table[RayEnd],
    first: int,
    end: int,
) -> int:
    """One origin or one direction serves all. Returns the first row with no direction, if any."""
    for row in range(first, end):
        start = origins[row if len(origins) > 1 else 0].value
        way = directions[row if len(directions) > 1 else 0].value
        if not abs(way.x) + abs(way.y) + abs(way.z) > 0.0:
            return row
        move = direction_of(way) * reach
        hit, ray = cast(world, RAY, start, move), ends[row]
        ray.distance = hit.measure * reach if hit.found else math.inf
        ray.point, ray.normal, ray.part = start + move * hit.measure, hit.normal, hit.part
    return ALL_CAST
