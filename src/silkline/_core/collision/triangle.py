"""One triangle against a ray, a sphere or an upright capsule. Both sides are solid."""

import math
from typing import NamedTuple

from silkline._core.collision.geometry import GRAZING, TOUCHING, Capsule, Triangle
from silkline._core.maths.vector import (
    UP,
    clamp,
    cross,
    dot,
    flatten,
    greater,
    lesser,
    norm,
    saturate,
)
from silkline._core.runtime.doors import inlined, kernel
from silkline.spatial.values import Vec3

NEVER = math.inf

# An approach slower than this, in metres a move, is rounding left over from a slide.
PARALLEL = TOUCHING * 1e-3
# Directions whose cosine is above this are the same direction.
ALIGNED = 1.0 - 1e-9
# The worst case, a tangent, halves its gap's root each time: 40 reach TOUCHING from any range.
MOST_ADVANCES = 48


class Separation(NamedTuple):
    """From a triangle to a capsule's spine. Negative where the spine passes through."""

    distance: float
    point: Vec3
    normal: Vec3


@inlined
def covers(triangle: Triangle, point: Vec3) -> bool:
    """Whether `point` is over the face. The margin leaves no crack between neighbours."""
    a, b, c, normal = triangle.a, triangle.b, triangle.c, triangle.normal
    for start, end in ((a, b), (b, c), (c, a)):
        edge = end - start
        inside = dot(cross(edge, point - start), normal)
        if inside < 0.0 and inside * inside > TOUCHING * TOUCHING * dot(edge, edge):
            return False
    return True


@inlined
def plane_fraction(corner: Vec3, normal: Vec3, start: Vec3, move: Vec3) -> float:
    """The share of `move` after which a ray is in a plane. It is negative for one behind."""
    closing = dot(move, normal)
    return NEVER if closing == 0.0 else dot(corner - start, normal) / closing


@inlined
def ray_fraction(triangle: Triangle, start: Vec3, move: Vec3, limit: float) -> float:
    """The share of `move` after which a ray meets the triangle, if that is within `limit`."""
    fraction = plane_fraction(triangle.a, triangle.normal, start, move)
    if 0.0 <= fraction <= limit and covers(triangle, start + move * fraction):
        return fraction
    return NEVER


@inlined
def _edge_to_spine(start: Vec3, end: Vec3, centre: Vec3, half_spine: float) -> tuple[Vec3, Vec3]:
    """The point of an edge nearest to the spine, and the offset from it to the spine."""
    edge, offset = end - start, centre - start
    if half_spine == 0.0:
        along = saturate(dot(offset, edge) / dot(edge, edge))
        return start + edge * along, offset - edge * along
    level = flatten(edge)
    run = dot(level, level)
    along = saturate(dot(offset, level) / run) if run > 0.0 else 0.0
    height = clamp(edge.z * along - offset.z, -half_spine, half_spine)
    along = saturate(dot(offset + UP * height, edge) / dot(edge, edge))
    height = clamp(edge.z * along - offset.z, -half_spine, half_spine)
    return start + edge * along, offset + UP * height - edge * along


@inlined
def plane_gap(triangle: Triangle, centre: Vec3, half_spine: float) -> float:
    """From the triangle's plane to an upright segment. The triangle is no nearer."""
    return abs(dot(centre - triangle.a, triangle.normal)) - half_spine * abs(triangle.normal.z)


@inlined
def from_plane(corner: Vec3, face: Vec3, centre: Vec3, half_spine: float) -> Separation:
    height = dot(centre - corner, face)
    if height < 0.0 or (height == 0.0 and face.z < 0.0):
        face, height = -face, -height
    clearance = height - half_spine * abs(face.z)
    if clearance >= 0.0:
        foot = centre - UP * math.copysign(half_spine, face.z) - face * clearance
    else:
        foot = centre - UP * (height / face.z)
    return Separation(clearance, foot, face)


@inlined
def from_edges(triangle: Triangle, centre: Vec3, half_spine: float) -> tuple[Vec3, Vec3]:
    """As `_edge_to_spine`, for the nearest edge."""
    a, b, c = triangle.a, triangle.b, triangle.c
    point, gap = _edge_to_spine(a, b, centre, half_spine)
    for start, end in ((b, c), (c, a)):
        other_point, other_gap = _edge_to_spine(start, end, centre, half_spine)
        if dot(other_gap, other_gap) < dot(gap, gap):
            point, gap = other_point, other_gap
    return point, gap


@kernel
def separation(triangle: Triangle, centre: Vec3, half_spine: float) -> Separation:
    plane = from_plane(triangle.a, triangle.normal, centre, half_spine)
    if covers(triangle, plane.point):
        return plane
    face, (point, gap) = plane.normal, from_edges(triangle, centre, half_spine)
    distance = norm(gap)
    # Level with the face, use its exact normal: a seam must not tilt it.
    if distance < TOUCHING or dot(gap, face) > distance * ALIGNED:
        return Separation(distance, point, face)
    return Separation(distance, point, gap / distance)


@kernel
def _advance(
    triangle: Triangle, shape: Capsule, start: Vec3, move: Vec3, limit: float
) -> tuple[float, Separation]:
    """Newton's method on the gap. The gap is convex in time, so no step can overshoot."""
    fraction = 0.0
    for _ in range(MOST_ADVANCES):
        near = separation(triangle, start + move * fraction, shape.half_spine)
        closing = -dot(near.normal, move)
        if closing <= PARALLEL:
            return NEVER, near
        gap = near.distance - shape.radius
        if gap <= TOUCHING:
            break
        fraction += gap / closing
        if fraction > limit:
            return NEVER, near
    # Running out of advances stops the shape short, which is safe.
    return fraction, near


@kernel
def is_face_on(face: Vec3, normal: Vec3) -> bool:
    return abs(dot(normal, face)) > ALIGNED


@kernel
def sweep_fraction(
    triangle: Triangle, shape: Capsule, start: Vec3, move: Vec3, limit: float
) -> float:
    """The share of `move` after which a shape meets the triangle, if that is within `limit`.

    A shape that already overlaps is stopped only if it moves deeper.
    """
    reach = shape.radius + shape.half_spine * abs(triangle.normal.z) + TOUCHING
    before = dot(start - triangle.a, triangle.normal)
    approach = dot(move, triangle.normal)
    after = before + approach * limit
    if lesser(before, after) > reach or greater(before, after) < -reach:
        return NEVER
    # A shape that is wholly on one side, and comes no nearer, slides along the plane or leaves it.
    if abs(before) >= reach - 2.0 * TOUCHING and math.copysign(1.0, before) * approach >= -PARALLEL:
        return NEVER
    fraction, near = _advance(triangle, shape, start, move, limit)
    if fraction == NEVER or is_face_on(triangle.normal, near.normal):
        return fraction
    # An edge that the line of travel only grazes is a seam between flush surfaces.
    slimmer = Capsule(shape.radius - min(GRAZING, shape.radius / 100.0), shape.half_spine)
    deeper, _ = _advance(triangle, slimmer, start + move * fraction, move, NEVER)
    return NEVER if deeper == NEVER else fraction
