"""Moves a capsule as far as it can go, along whatever it meets. It knows nothing of feel."""

from typing import NamedTuple

from silkline._core.collision.geometry import NO_PART, SKIN, TOUCHING, Capsule, Geometry
from silkline._core.collision.queries import cast, nearest
from silkline._core.collision.triangle import PARALLEL
from silkline._core.maths.vector import (
    ZERO,
    cross,
    dot,
    flatten,
    is_longer,
    is_zero,
    norm,
    reject,
    unit,
)
from silkline._core.runtime.doors import inlined, kernel, rare
from silkline.spatial.values import Vec3

MOST_SLIDES = 8
MOST_PUSHES = 4
# As `floor_cosine`, for a body in flight: no surface is treated as a floor or as a wall.
FLYING = -2.0
# Likewise, for a level move: every surface is an upright wall.
LEVEL = 2.0

Planes = tuple[Vec3, Vec3, Vec3]


class Slid(NamedTuple):
    position: Vec3
    velocity: Vec3
    # Whether it met something from above, which may be a floor or the edge of one.
    is_borne: bool
    # Whether it met something that is not a floor.
    blocked: bool
    # Whether it met something from below.
    is_roofed: bool
    # The first point touched, and the share of the move after which that was.
    point: Vec3
    share: float
    # Of the last thing that blocked it.
    normal: Vec3
    part: int
    ran_out: bool


@kernel
def _is_allowed(motion: Vec3, planes: Planes) -> bool:
    # Rounding only. A sweep is stopped by an approach of `PARALLEL`, so none may be let through.
    margin = -min(1e-12 * norm(motion), PARALLEL / 2.0)
    return min(dot(motion, planes[0]), dot(motion, planes[1]), dot(motion, planes[2])) >= margin


@inlined
def clip_to_one(motion: Vec3, plane: Vec3) -> Vec3:
    into = dot(motion, plane)
    is_allowed = into >= 0.0 or (into > -PARALLEL and _is_allowed(motion, (plane, ZERO, ZERO)))
    return motion if is_allowed else motion - plane * into


@kernel
def clip(motion: Vec3, planes: Planes) -> Vec3:
    """The nearest motion that enters none of the planes: along one, along a crease, or none."""
    if is_zero(planes[1]):
        return clip_to_one(motion, planes[0])
    if _is_allowed(motion, planes):
        return motion
    best = ZERO
    for index in range(3):
        plane, crease = planes[index], unit(cross(planes[index], planes[(index + 1) % 3]))
        for option in (reject(motion, plane), crease * dot(motion, crease)):
            if dot(option, option) > dot(best, best) and _is_allowed(option, planes):
                best = option
    return best


@kernel
def slide(
    world: Geometry, shape: Capsule, position: Vec3, move: Vec3, velocity: Vec3, floor_cosine: float
) -> Slid:
    """On foot, floors turn the move but cost no speed, and steeper slopes are upright walls."""
    planes = walls = (ZERO, ZERO, ZERO)
    point, touched, is_borne, blocked, ran_out = position, False, False, False, True
    rest, share, is_roofed, part = move, 1.0, False, NO_PART
    for _ in range(MOST_SLIDES):
        hit = cast(world, shape, position, rest)
        position += rest * hit.measure
        if not hit.found:
            ran_out = False
            break
        if not touched:
            point, share, touched = hit.point, hit.measure, True
        normal = hit.normal
        is_borne, is_roofed = is_borne or normal.z > 0.0, is_roofed or normal.z < -0.01
        if floor_cosine == FLYING or normal.z < floor_cosine:
            upright = unit(flatten(normal))
            if floor_cosine != FLYING and dot(rest, upright) < -PARALLEL:
                normal = upright
            walls, blocked, part = (normal, walls[0], walls[1]), True, hit.part
        planes = (normal, planes[0], planes[1])
        # Clipping the first wish, not the last slide, is what lets a body rest in a corner.
        move *= 1.0 - hit.measure
        rest = clip(move, planes)
        if not is_longer(rest, TOUCHING):
            ran_out = False
            break
    velocity = clip(velocity, walls)
    return Slid(
        position, velocity, is_borne, blocked, is_roofed, point, share, walls[0], part, ran_out
    )


@kernel
def with_velocity(slid: Slid, velocity: Vec3) -> Slid:
    position, _, is_borne, blocked, is_roofed, point, share, normal, part, ran_out = slid
    return Slid(
        position, velocity, is_borne, blocked, is_roofed, point, share, normal, part, ran_out
    )


@rare
def shift(world: Geometry, shape: Capsule, position: Vec3, move: Vec3) -> Vec3:
    """A swept move that has nothing to do with velocity."""
    return slide(world, shape, position, move, ZERO, FLYING).position


@rare
def depenetrate(world: Geometry, shape: Capsule, position: Vec3) -> Vec3:
    """One tick's way out of the surfaces that the shape overlaps."""
    allowance = max(shape.radius / 4.0, SKIN)
    for _ in range(MOST_PUSHES):
        near = nearest(world, position, shape.half_spine, shape.radius - 100.0 * TOUCHING)
        if not near.found or allowance <= 0.0:
            break
        push = min(shape.radius - near.measure, allowance)
        position = shift(world, shape, position, near.normal * push)
        allowance -= push
    return position
