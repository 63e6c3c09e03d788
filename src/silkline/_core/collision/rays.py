"""Casts many rays in one call."""

import math

from silkline._core.collision.geometry import Geometry
from silkline._core.collision.queries import contact_on_ray
from silkline._core.collision.volleys import (
    MOST_RAYS,
    Volley,
    add_ray,
    cast_volley,
    clear,
    first_of,
)
from silkline._core.maths.vector import direction_of, greater, size_of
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
    volleys: Table[Volley],
    first: int,
) -> int:
    """Cast a volley's worth. Returns the first row with no direction, if there is one.

    One origin or one direction serves all.
    """
    volley, count, furthest = volleys[0], min(MOST_RAYS, len(ends) - first), 0.0
    clear(volley)
    for row in range(first, first + count):
        start = origins[row if len(origins) > 1 else 0].value
        way = directions[row if len(directions) > 1 else 0].value
        if not size_of(way) > 0.0:
            return row
        add_ray(volley, row - first, start, direction_of(way) * reach)
        furthest = greater(furthest, size_of(start))
    cast_volley(world, volley, count, furthest + reach)
    for number in range(count):
        ray, end = volley.rays[number], ends[first + number]
        hit = contact_on_ray(world, ray.origin, ray.move, first_of(ray))
        end.distance = hit.measure * reach if hit.found else math.inf
        end.point, end.normal, end.part = ray.origin + ray.move * hit.measure, hit.normal, hit.part
    return ALL_CAST
