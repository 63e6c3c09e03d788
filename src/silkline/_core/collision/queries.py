"""Questions put to the whole world: to the tree of its fixed parts, and to each mover's."""

from typing import NamedTuple

from silkline._core.collision.branches import (
    NOTHING,
    begin_cast,
    begin_walk,
    is_in_outlook,
    moving_box,
    moving_point,
    new_waiting,
    next_leaf_met,
    next_leaf_near,
    still_box,
    triangles_of,
)
from silkline._core.collision.geometry import NO_MOVER, NO_PART, Capsule, Geometry, Triangle
from silkline._core.collision.lanes import Lanes, lanes_of, new_stack
from silkline._core.collision.movers import begin_search, next_mover, sees_fixed_parts
from silkline._core.collision.poses import (
    Pose,
    extent_of,
    is_mover,
    placed,
    pose_of,
    pose_on,
    to_local,
)
from silkline._core.collision.triangle import plane_gap, ray_fraction, separation, sweep_fraction
from silkline._core.maths.quaternion import inverse, rotate
from silkline._core.maths.vector import ZERO, dot, greater
from silkline._core.runtime.doors import inlined, kernel, rare
from silkline._core.runtime.record import prefetch, scratch_maker
from silkline.spatial.values import Vec3

NO_TRIANGLE = -1

RAY = Capsule(0.0, 0.0)


class Contact(NamedTuple):
    """Where a query met the world. `measure` is a share of a cast's move, or else a distance."""

    found: bool
    measure: float
    point: Vec3
    normal: Vec3
    triangle: int
    part: int


class Tree(NamedTuple):
    """A mover's tree. `None` stands for that of the fixed parts, whose walk is compiled apart."""

    root: int
    part: int
    pose: Pose


class First(NamedTuple):
    share: float
    triangle: int
    part: int


new_triangles = scratch_maker(Triangle, 1)


@kernel
def nothing_within(measure: float) -> Contact:
    return Contact(False, measure, ZERO, ZERO, NO_TRIANGLE, NO_PART)


@kernel
def root_of(world: Geometry, tree: Tree | None) -> int:
    if tree is None:
        return world.root
    return world.nodes[tree.root].left


@kernel
def seen_from(tree: Tree | None, point: Vec3) -> Vec3:
    if tree is None:
        return point
    return to_local(tree.pose, point)


@kernel
def tree_of(world: Geometry, row: int) -> Tree:
    mover = world.movers[row]
    return Tree(mover.root, mover.part, pose_on(mover.path, world.clock.time, world.clock.since))


@kernel
def triangle_in(world: Geometry, tree: Tree | None, index: int, spare: Triangle) -> Triangle:
    """As it lies in the world, and with the part that it belongs to."""
    if tree is None:
        return world.triangles[index]
    spare.part = tree.part
    return placed(world.triangles[index], tree.pose, spare)


@kernel
def triangle_of(world: Geometry, part: int, index: int, spare: Triangle) -> Triangle:
    if not is_mover(world, part):
        return world.triangles[index]
    return placed(world.triangles[index], pose_of(world, part), spare)


@kernel
def face_of(world: Geometry, hit: Contact) -> Vec3:
    """The normal of the triangle that was met, on either side of it."""
    return triangle_of(world, hit.part, hit.triangle, new_triangles()[0]).normal


@inlined
def is_sooner(met: First, best: First) -> bool:
    """A tie goes by number, as the order of a walk depends on the world's history."""
    return met.share <= best.share and (
        met.share < best.share
        or best.part == NO_PART
        or met.part < best.part
        or (met.part == best.part and met.triangle < best.triangle)
    )


@inlined
def _cast_in(
    world: Geometry, tree: Tree | None, shape: Capsule, start: Vec3, move: Vec3, first: First
) -> First:
    centre, extent, way = seen_from(tree, start), half_size(shape), move
    if tree is not None:
        back = inverse(tree.pose.rotation)
        extent, way = extent_of(back, extent), rotate(back, move)
    box = moving_point(centre, way) if shape.radius == 0.0 else moving_box(centre, extent, way)
    waiting, spare = new_waiting(), new_triangles()[0]
    if tree is None and is_in_outlook(world, start, move, shape.radius):
        depth = begin_cast(world.outlook, box, waiting)
    else:
        depth = begin_walk(waiting, root_of(world, tree))
    while True:
        leaf, depth = next_leaf_met(world, box, first.share, waiting, depth, shape.radius == 0.0)
        if leaf == NOTHING:
            return first
        prefetch(world.triangles[triangles_of(leaf)[1] - 1], 0, 1)
        for each in range(*triangles_of(leaf)):
            triangle = triangle_in(world, tree, each, spare)
            if shape.radius == 0.0:
                fraction = ray_fraction(triangle, start, move, first.share)
            else:
                fraction = sweep_fraction(triangle, shape, start, move, first.share)
            if is_sooner(First(fraction, each, triangle.part), first):
                first = First(fraction, each, triangle.part)


@rare
def cast_at_movers(world: Geometry, shape: Capsule, start: Vec3, move: Vec3, first: First) -> First:
    lanes, stack = lanes_of(start - half_size(shape), start + half_size(shape), move), new_stack()
    row, depth = next_mover(world, lanes, stack, begin_search(world, stack))
    while row != NO_MOVER:
        first = _cast_in(world, tree_of(world, row), shape, start, move, first)
        row, depth = next_mover(world, lanes, stack, depth)
    return first


@kernel
def half_size(shape: Capsule) -> Vec3:
    return Vec3(shape.radius, shape.radius, shape.radius + shape.half_spine)


@inlined
def _first_met(world: Geometry, shape: Capsule, start: Vec3, move: Vec3) -> First:
    first = First(1.0, NO_TRIANGLE, NO_PART)
    if sees_fixed_parts(world):
        first = _cast_in(world, None, shape, start, move, first)
    if world.clock.mover_count > 0:
        first = cast_at_movers(world, shape, start, move, first)
    return first


@kernel
def first_on_ray(world: Geometry, start: Vec3, move: Vec3) -> First:
    """A ray's `cast`, for a caller that needs no point and no normal."""
    return _first_met(world, RAY, start, move)


@kernel
def contact_on_ray(world: Geometry, start: Vec3, move: Vec3, first: First) -> Contact:
    share, index, part = first
    if index == NO_TRIANGLE:
        return nothing_within(1.0)
    face = triangle_of(world, part, index, new_triangles()[0]).normal
    facing = face * (1.0 - 2.0 * (dot(face, move) > 0.0))
    return Contact(True, share, start + move * share, facing, index, part)


@kernel
def _cast_ray(world: Geometry, start: Vec3, move: Vec3) -> Contact:
    return contact_on_ray(world, start, move, first_on_ray(world, start, move))


@kernel
def _cast_shape(world: Geometry, shape: Capsule, start: Vec3, move: Vec3) -> Contact:
    share, index, part = _first_met(world, shape, start, move)
    if index == NO_TRIANGLE:
        return nothing_within(1.0)
    triangle = triangle_of(world, part, index, new_triangles()[0])
    near = separation(triangle, start + move * share, shape.half_spine)
    return Contact(True, share, near.point, near.normal, index, part)


@inlined
def cast(world: Geometry, shape: Capsule, start: Vec3, move: Vec3) -> Contact:
    """The first surface that `shape` meets on its way from `start`."""
    if shape.radius == 0.0:
        return _cast_ray(world, start, move)
    return _cast_shape(world, shape, start, move)


@kernel
def _remoteness(triangle: Triangle, point: Vec3) -> tuple[int, float, float, float, float]:
    offset = (triangle.a + triangle.b + triangle.c) / 3.0 - point
    return triangle.part, dot(offset, offset), offset.x, offset.y, offset.z


@rare
def _wins_tie(world: Geometry, point: Vec3, triangle: Triangle, best: Contact) -> bool:
    """Many triangles share a corner. Of one part's, that whose centre is nearest counts.

    So the order in which a tree holds them does not change where a web goes.
    """
    spare = new_triangles()[0]
    spare.part = best.part
    return _remoteness(triangle, point) < _remoteness(
        triangle_of(world, best.part, best.triangle, spare), point
    )


@kernel
def nearest_in(
    world: Geometry,
    tree: Tree | None,
    centre: Vec3,
    half_spine: float,
    best: Contact,
    needs_web: bool,
) -> Contact:
    """`best`, or whatever in one tree is nearer."""
    middle, extent = seen_from(tree, centre), Vec3(0.0, 0.0, half_spine)
    if tree is not None:
        extent = extent_of(inverse(tree.pose.rotation), extent)
    box, waiting = still_box(middle - extent, middle + extent), new_waiting()
    depth, spare = begin_walk(waiting, root_of(world, tree)), new_triangles()[0]
    while True:
        leaf, depth = next_leaf_near(world, box, greater(best.measure, 0.0), waiting, depth)
        if leaf == NOTHING:
            return best
        prefetch(world.triangles[triangles_of(leaf)[1] - 1], 0, 1)
        for each in range(*triangles_of(leaf)):
            triangle = triangle_in(world, tree, each, spare)
            if needs_web and not world.parts[triangle.part].takes_web:
                continue
            if plane_gap(triangle, centre, half_spine) <= best.measure:
                near = separation(triangle, centre, half_spine)
                is_tied = near.distance == best.measure and best.found
                if near.distance < best.measure or (
                    is_tied and _wins_tie(world, centre, triangle, best)
                ):
                    best = Contact(
                        True, near.distance, near.point, near.normal, each, triangle.part
                    )


@kernel
def lanes_round(centre: Vec3, half_spine: float, within: float) -> Lanes:
    extent = half_size(Capsule(within, half_spine))
    return lanes_of(centre - extent, centre + extent, ZERO)


@kernel
def nearest_of_kind(
    world: Geometry, centre: Vec3, half_spine: float, within: float, needs_web: bool
) -> Contact:
    best = nothing_within(within)
    if sees_fixed_parts(world):
        best = nearest_in(world, None, centre, half_spine, best, needs_web)
    if world.clock.mover_count > 0:
        lanes, stack = lanes_round(centre, half_spine, max(best.measure, 0.0)), new_stack()
        row, depth = next_mover(world, lanes, stack, begin_search(world, stack))
        while row != NO_MOVER:
            best = nearest_in(world, tree_of(world, row), centre, half_spine, best, needs_web)
            row, depth = next_mover(world, lanes, stack, depth)
    return best


@kernel
def nearest(world: Geometry, centre: Vec3, half_spine: float, within: float) -> Contact:
    """The surface nearest to an upright segment, if there is one `within` that distance."""
    return nearest_of_kind(world, centre, half_spine, within, False)
