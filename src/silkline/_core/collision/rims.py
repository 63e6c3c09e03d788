"""Judges many points against one triangle's edges, with less work and no turns.

It leaves only those that are all but on an edge to `covers`, and agrees with it about the rest.
"""

from typing import NamedTuple

from silkline._core.collision.geometry import TOUCHING, Triangle
from silkline._core.maths.vector import cross, dot, lesser, size_of
from silkline._core.runtime.doors import inlined
from silkline.spatial.values import Vec3

# Far more than the share of a length that rounding can change it by, here and in `covers`.
ROUNDING = 1e-13


class Rim(NamedTuple):
    # Across the two edges that meet at the corner `a`, and as long as they are.
    inward: Vec3
    other_inward: Vec3
    twice_the_area: float
    # A depth must be further than this from zero to be believed.
    doubt: float


@inlined
def rim_of(triangle: Triangle, furthest: float) -> Rim:
    """For points that are worked out from numbers no larger than `furthest`."""
    one, other = triangle.b - triangle.a, triangle.c - triangle.a
    inward, size = cross(triangle.normal, one), size_of(one) + size_of(other)
    slop = 2.0 * TOUCHING + ROUNDING * (furthest + size_of(triangle.a) + size)
    return Rim(inward, cross(other, triangle.normal), dot(inward, other), size * slop)


@inlined
def depth_within(rim: Rim, from_corner: Vec3) -> float:
    """The least, for the three edges, of its length times how far inside it the point is."""
    one, other = dot(rim.inward, from_corner), dot(rim.other_inward, from_corner)
    return lesser(lesser(one, other), rim.twice_the_area - one - other)
