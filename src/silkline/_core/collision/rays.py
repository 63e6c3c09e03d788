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
from silkline._core.maths.vector import direction_of, size_of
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
    volley = volleys[0]
    clear(volley)
    for row in range(first, min(first + MOST_RAYS, len(ends))):
        start = origins[row if len(origins) > 1 else 0].value
        way = directions[row if len(directions) > 1 else 0].value
        if not size_of(way) > 0.0:
            return row
        add_ray(volley, start, direction_of(way) * reach)
    cast_volley(world, volley)
    for number in range(volley.count):
        ray, end = volley.rays[number], ends[first + number]
        hit = contact_on_ray(world, ray.origin, ray.move, first_of(ray))
        end.distance = hit.measure * reach if hit.found else math.inf
        end.point, end.normal, end.part = ray.origin + ray.move * hit.measure, hit.normal, hit.part
    return ALL_CAST
