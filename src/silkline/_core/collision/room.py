"""How far off the nearest surface is, for a caller who needs it exactly only when it is near."""

import math

from silkline._core.collision.branches import (
    NOTHING,
    begin_walk,
    new_waiting,
    next_leaf_near,
    still_box,
    triangles_of,
)
from silkline._core.collision.geometry import Geometry, Triangle
from silkline._core.collision.queries import nearest
from silkline._core.collision.triangle import plane_gap, separation
from silkline._core.maths.vector import UP, ZERO, dot, greater, highest, lesser, lowest
from silkline._core.runtime.doors import inlined, kernel
from silkline.spatial.values import Vec3


@inlined
def _least_gap(triangle: Triangle, centre: Vec3, half_spine: float) -> float:
    """To its plane or to its box, whichever is further. It takes no turn."""
    a, b, c = triangle.a, triangle.b, triangle.c
    below = lowest(lowest(a, b), c) - (centre + UP * half_spine)
    above = centre - UP * half_spine - highest(highest(a, b), c)
    gaps = highest(highest(below, above), ZERO)
    return greater(plane_gap(triangle, centre, half_spine), math.sqrt(dot(gaps, gaps)))


@kernel
def room_at(world: Geometry, centre: Vec3, half_spine: float, exact: float, most: float) -> float:
    """No surface is nearer than this to an upright segment. Under `exact`, one is just so near."""
    if world.clock.mover_count > 0:
        return nearest(world, centre, half_spine, most).measure
    box, waiting = still_box(centre - UP * half_spine, centre + UP * half_spine), new_waiting()
    room, depth = most, begin_walk(waiting, world.root)
    while True:
        leaf, depth = next_leaf_near(world, box, greater(room, 0.0), waiting, depth)
        if leaf == NOTHING:
            return room
        for index in range(*triangles_of(leaf)):
            gap = _least_gap(world.triangles[index], centre, half_spine)
            if gap < exact:
                gap = separation(world.triangles[index], centre, half_spine).distance
            room = lesser(room, gap)
