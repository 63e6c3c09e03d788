"""Finds the edges of the world that a taut line meets as it sweeps."""

from typing import NamedTuple

from silkline._core.collision.branches import (
    NOTHING,
    begin_walk,
    moving_box,
    new_waiting,
    next_leaf_met,
    triangles_of,
)
from silkline._core.collision.geometry import NO_MOVER, NO_PART, SKIN, Geometry, Triangle
from silkline._core.collision.lanes import lanes_of, new_stack
from silkline._core.collision.movers import begin_search, next_mover, sees_fixed_parts
from silkline._core.collision.queries import (
    Tree,
    new_triangles,
    root_of,
    seen_from,
    tree_of,
    triangle_in,
    triangle_of,
)
from silkline._core.collision.triangle import NEVER
from silkline._core.maths.vector import (
    ZERO,
    cross,
    dot,
    greater,
    highest,
    is_longer,
    lesser,
    lowest,
    saturate,
    unit,
)
from silkline._core.runtime.doors import kernel, rare
from silkline.spatial.values import Vec3

# An edge this near the line's fixed end, in metres, is the one that the line is tied to.
AT_THE_APEX = SKIN / 100.0


class Snag(NamedTuple):
    # The share of the sweep after which the line meets the edge, or NEVER.
    share: float
    point: Vec3
    along: Vec3
    part: int
    edge: int


@kernel
def _side(triangle: Triangle, side: int) -> tuple[Vec3, Vec3]:
    if side == 0:
        return triangle.a, triangle.b
    return (triangle.b, triangle.c) if side == 1 else (triangle.c, triangle.a)


@kernel
def has_edge(world: Geometry, part: int, edge: int) -> bool:
    return world.parts[part].present and 0 <= edge < 3 * world.parts[part].triangle_count


@kernel
def ends_of(world: Geometry, part: int, edge: int) -> tuple[Vec3, Vec3]:
    index = world.parts[part].first_triangle + edge // 3
    return _side(triangle_of(world, part, index, new_triangles()[0]), edge % 3)


@kernel
def crossing(one: Vec3, other: Vec3, apex: Vec3, start: Vec3, end: Vec3) -> tuple[float, Vec3]:
    """When and where an edge is met by a line from `apex` whose other end moves."""
    first, sweep = start - apex, end - start
    normal = cross(first, sweep)
    before, after = dot(one - apex, normal), dot(other - apex, normal)
    if before * after > 0.0 or before == after or dot(normal, normal) == 0.0:
        return NEVER, ZERO
    point = one + (other - one) * (before / (before - after))
    outward = dot(cross(point - apex, sweep), normal) / dot(normal, normal)
    onward = dot(cross(first, point - apex), normal) / dot(normal, normal)
    if 0.0 <= onward <= outward <= 1.0 and outward > 0.0 and is_longer(point - apex, AT_THE_APEX):
        # A line that comes to lie along a face meets all its edges at once. The furthest holds.
        return onward / outward - 1e-7 * outward, point
    return NEVER, ZERO


@kernel
def _round_fan(apex: Vec3, start: Vec3, end: Vec3) -> tuple[Vec3, Vec3, Vec3]:
    """The corners and the move of a box that covers a triangle."""
    return lowest(start, end), highest(start, end), apex - (start + end) * 0.5


@kernel
def _snag_in(
    world: Geometry, tree: Tree | None, apex: Vec3, start: Vec3, end: Vec3, best: Snag
) -> Snag:
    low, high, move = _round_fan(
        seen_from(tree, apex), seen_from(tree, start), seen_from(tree, end)
    )
    box, waiting = moving_box((low + high) * 0.5, (high - low) * 0.5, move), new_waiting()
    depth, spare = begin_walk(waiting, root_of(world, tree)), new_triangles()[0]
    while True:
        leaf, depth = next_leaf_met(world, box, 1.0, waiting, depth, False)
        if leaf == NOTHING:
            return best
        for index in range(*triangles_of(leaf)):
            triangle = triangle_in(world, tree, index, spare)
            for side in range(3):
                one, other = _side(triangle, side)
                share, point = crossing(one, other, apex, start, end)
                if share <= best.share and share != NEVER:
                    edge = 3 * (index - world.parts[triangle.part].first_triangle) + side
                    if (share, triangle.part, edge) < (best.share, best.part, best.edge):
                        best = Snag(share, point, other - one, triangle.part, edge)


@kernel
def no_snag() -> Snag:
    return Snag(NEVER, ZERO, ZERO, NO_PART, 0)


@rare
def snag_of_movers(world: Geometry, apex: Vec3, start: Vec3, end: Vec3, best: Snag) -> Snag:
    lanes, stack = lanes_of(*_round_fan(apex, start, end)), new_stack()
    row, depth = next_mover(world, lanes, stack, begin_search(world, stack))
    while row != NO_MOVER:
        best = _snag_in(world, tree_of(world, row), apex, start, end, best)
        row, depth = next_mover(world, lanes, stack, depth)
    return best


@kernel
def first_snag(world: Geometry, apex: Vec3, start: Vec3, end: Vec3) -> Snag:
    best = no_snag()
    if sees_fixed_parts(world):
        best = _snag_in(world, None, apex, start, end, best)
    if world.clock.mover_count > 0:
        best = snag_of_movers(world, apex, start, end, best)
    return best


@kernel
def _least_gap(one: Vec3, other: Vec3, start: Vec3, end: Vec3) -> float:
    """No more than the distance between two segments, and near to it unless they are parallel."""
    edge, line, offset = other - one, end - start, start - one
    edge_squared, line_squared, both = (
        dot(edge, edge),
        greater(dot(line, line), 1e-18),
        dot(edge, line),
    )
    skew = greater(edge_squared * line_squared - both * both, 1e-18)
    along = saturate((dot(edge, offset) * line_squared - dot(line, offset) * both) / skew)
    share = saturate(dot(edge * along - offset, line) / line_squared)
    along = saturate(dot(offset + line * share, edge) / edge_squared)
    # The gap between their shadows on any axis is a bound, however rounding has turned that axis.
    axis = unit(offset + line * share - edge * along)
    return dot(offset, axis) + lesser(dot(line, axis), 0.0) - greater(dot(edge, axis), 0.0)


@kernel
def _may_be_within(one: Vec3, other: Vec3, start: Vec3, end: Vec3, reach: float) -> bool:
    """By the gap between the two segments' whole lines, which needs no root and no quotient."""
    edge, line = other - one, end - start
    across = cross(edge, line)
    gap, squared = dot(start - one, across), dot(across, across)
    # Between lines that are all but parallel, rounding could turn `across` any way.
    return gap * gap <= reach * reach * squared or squared < 1e-12 * dot(edge, edge) * dot(
        line, line
    )


@rare
def room_round(world: Geometry, start: Vec3, end: Vec3, most: float) -> float:
    """No edge of a fixed part is nearer than this to a segment."""
    extent = Vec3(most, most, most)
    box, waiting = moving_box(start, extent, end - start), new_waiting()
    room, depth = most, begin_walk(waiting, world.root)
    while room > SKIN:
        leaf, depth = next_leaf_met(world, box, 1.0, waiting, depth, True)
        if leaf == NOTHING:
            break
        for index in range(*triangles_of(leaf)):
            triangle = world.triangles[index]
            first, last = (
                dot(start - triangle.a, triangle.normal),
                dot(end - triangle.a, triangle.normal),
            )
            if lesser(first, last) < room and greater(first, last) > -room:
                for side in range(3):
                    one, other = _side(triangle, side)
                    if _may_be_within(one, other, start, end, room):
                        room = lesser(room, _least_gap(one, other, start, end))
    return room
