"""Finds the ledge that an aim, or a point on a wall, stands for.

It looks at the edges of floors themselves, since rays pass over a thin slab or a parapet.
"""

import math
from typing import NamedTuple

from silkline._core.assist.perches import Ledge, drops_away, no_ledge, perch_by
from silkline._core.assist.senses import ANCHOR_MARGIN
from silkline._core.collision.branches import (
    NOTHING,
    SLOTS,
    begin_walk,
    box_in,
    new_waiting,
    triangles_of,
)
from silkline._core.collision.geometry import NO_MOVER, Geometry, Triangle
from silkline._core.collision.lanes import lanes_of, new_stack
from silkline._core.collision.movers import begin_search, next_mover, sees_fixed_parts
from silkline._core.collision.queries import (
    RAY,
    Tree,
    cast,
    new_triangles,
    root_of,
    seen_from,
    tree_of,
    triangle_in,
)
from silkline._core.maths.elementary import tan
from silkline._core.maths.vector import UP, dot, flatten, norm, reject, right_of, unit
from silkline._core.model.knobs import Knobs
from silkline._core.runtime.doors import kernel
from silkline.spatial.values import Vec3

# A point this far under a ledge, and this far to its side, in metres, is taken to mean the ledge.
LEDGE_REACH, LEDGE_ASIDE = 3.5, 1.6
# An aim within this many degrees of a ledge means it.
SNAP_DEGREES = 5.5
_SNAP_TANGENT = tan(math.radians(SNAP_DEGREES))
# A ledge that faces away, or that something just before it hides, ranks as further from the aim
# by this share of the most that it may be.
HANDICAP = 0.5
# So does one at the full reach, by this share: an aim just over a roof passes many behind it.
FAR_HANDICAP = 0.35


class Target(NamedTuple):
    """Where an aimed web would stick."""

    found: bool
    point: Vec3
    part: int
    is_ledge: bool


class _Search(NamedTuple):
    """For a body at `start`, a cone that is `radius` wide at its origin and widens by `tangent`."""

    start: Vec3
    origin: Vec3
    way: Vec3
    reach: float
    radius: float
    tangent: float


class _Best(NamedTuple):
    # How far it is from the cone's axis, as a share of the cone's width there, plus any handicap.
    miss: float
    ledge: Ledge


@kernel
def _miss(search: _Search, point: Vec3) -> float:
    offset = point - search.origin
    along = dot(offset, search.way)
    if along <= 0.0 or along > search.reach:
        return math.inf
    return norm(reject(offset, search.way)) / (search.radius + search.tangent * along)


@kernel
def _nearest_on_edge(search: _Search, one: Vec3, other: Vec3, margin: float) -> Vec3:
    """The point that is nearest to the axis, and at least `margin` from the ends if it can be."""
    run = other - one
    across, offset = reject(run, search.way), reject(one - search.origin, search.way)
    least = min(margin / max(norm(run), 1e-9), 0.5)
    share = -dot(offset, across) / max(dot(across, across), 1e-12)
    best = one + run * min(max(share, least), 1.0 - least)
    # Of an edge that runs away from the eye, the far end may look nearer.
    for end in (one + run * least, other - run * least):
        if _miss(search, end) < _miss(search, best):
            best = end
    return best


@kernel
def _beats(miss: float, edge: Vec3, part: int, best: _Best) -> bool:
    """A tie goes by place and part, as the order of the tree depends on the world's history."""
    if miss != best.miss or not best.ledge.found:
        return miss < best.miss
    rival = best.ledge.edge
    for own, other in ((edge.z, rival.z), (edge.x, rival.x), (edge.y, rival.y)):
        if own != other:
            return own < other
    return part < best.ledge.part


@kernel
def _try_edge(
    world: Geometry, tuning: Knobs, search: _Search, floor: Triangle, side: int, best: _Best
) -> _Best:
    corners, start = (floor.a, floor.b, floor.c), search.start
    one, other, third = corners[side], corners[(side + 1) % 3], corners[(side + 2) % 3]
    edge = _nearest_on_edge(search, one, other, tuning.body.radius)
    miss = _miss(search, edge)
    if miss > 1.0:
        return best
    if search.tangent > 0.0:
        miss += FAR_HANDICAP * dot(edge - start, search.way) / search.reach
    if not _beats(miss, edge, floor.part, best):
        return best
    out = right_of(unit(flatten(other - one)))
    out = out if dot(out, third - one) < 0.0 else -out
    if dot(start - edge, out) < -LEDGE_ASIDE or (start.z > edge.z and dot(start - edge, out) < 0.0):
        # Only from well above, or the roof underfoot would catch every aim across it.
        miss += HANDICAP if start.z > edge.z + tuning.body.height else math.inf
    if not _beats(miss, edge, floor.part, best) or not drops_away(world, tuning, edge, out):
        return best
    sight = cast(world, RAY, start, edge - start)
    hidden_by = (1.0 - sight.measure) * norm(edge - start)
    if hidden_by > ANCHOR_MARGIN and search.tangent > 0.0:
        miss += HANDICAP if hidden_by < LEDGE_REACH else math.inf
    if not _beats(miss, edge, floor.part, best):
        return best
    ledge = perch_by(world, tuning, start, edge, out, floor.part)
    return _Best(miss, ledge) if ledge.found else best


@kernel
def _may_hold_better(
    low: Vec3, high: Vec3, search: _Search, origin: Vec3, way: Vec3, miss: float
) -> bool:
    """By the ball round a box. `origin` and `way` are the search's, in its frame."""
    offset, size = (low + high) * 0.5 - origin, norm(high - low) / 2.0
    along = dot(offset, way)
    width = miss * (search.radius + search.tangent * (along + size))
    return -size <= along <= search.reach + size and norm(reject(offset, way)) <= size + width


@kernel
def _best_in(
    world: Geometry, tuning: Knobs, tree: Tree | None, search: _Search, best: _Best
) -> _Best:
    origin, spare = seen_from(tree, search.origin), new_triangles()[0]
    way = unit(seen_from(tree, search.origin + search.way) - origin)
    waiting = new_waiting()
    depth = begin_walk(waiting, root_of(world, tree))
    while depth > 0:
        depth -= 1
        child, miss = waiting[depth].child, min(best.miss, 1.0) + 1e-9
        if child > NOTHING:
            branch = world.branches[child]
            for slot in range(SLOTS):
                (low, high), inner = box_in(branch, slot), branch.children[slot].number
                if inner != NOTHING and _may_hold_better(low, high, search, origin, way, miss):
                    waiting[depth].child, depth = inner, depth + 1
            continue
        for index in range(*triangles_of(child)):
            floor = triangle_in(world, tree, index, spare)
            if abs(floor.normal.z) >= tuning.run.floor_cosine and world.parts[floor.part].takes_web:
                for side in range(3):
                    best = _try_edge(world, tuning, search, floor, side, best)
    return best


@kernel
def _find(world: Geometry, tuning: Knobs, search: _Search) -> Ledge:
    best = _Best(math.inf, no_ledge())
    if sees_fixed_parts(world):
        best = _best_in(world, tuning, None, search, best)
    if world.clock.mover_count > 0:
        extent = Vec3(1.0, 1.0, 1.0) * (search.radius + search.tangent * search.reach)
        lanes = lanes_of(search.origin - extent, search.origin + extent, search.way * search.reach)
        stack = new_stack()
        row, depth = next_mover(world, lanes, stack, begin_search(world, stack))
        while row != NO_MOVER:
            best = _best_in(world, tuning, tree_of(world, row), search, best)
            row, depth = next_mover(world, lanes, stack, depth)
    return best.ledge


@kernel
def ledge_above(world: Geometry, tuning: Knobs, start: Vec3, point: Vec3, normal: Vec3) -> Ledge:
    """The ledge over a point on a wall or under a cornice, if a body at `start` can get to it."""
    if normal.z > 0.5:
        return no_ledge()
    origin = point - UP * ANCHOR_MARGIN
    return _find(
        world, tuning, _Search(start, origin, UP, LEDGE_REACH + ANCHOR_MARGIN, LEDGE_ASIDE, 0.0)
    )


@kernel
def ledge_near_aim(world: Geometry, tuning: Knobs, start: Vec3, way: Vec3, reach: float) -> Ledge:
    """The ledge that is nearest to an aim, of those that the body can get to."""
    return _find(world, tuning, _Search(start, start, way, reach, 0.0, _SNAP_TANGENT))
