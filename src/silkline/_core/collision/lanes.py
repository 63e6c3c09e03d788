"""A moving box against the box of a whole part, or of several."""

from typing import NamedTuple

from silkline._core.collision.geometry import Node
from silkline._core.maths.vector import greater, lesser
from silkline._core.runtime.doors import kernel
from silkline._core.runtime.record import Record, scratch_maker, viewer
from silkline.spatial.values import Vec3

# Deeper than the movers' tree, which is balanced.
STACK_SIZE = 64


class Pending(Record):
    node: int


class _Bound(Record):
    value: float


new_stack = scratch_maker(Pending, STACK_SIZE)
_bounds_of = viewer(_Bound)


class Lane(NamedTuple):
    """A moving box along one axis, and which of a node's six bounds it meets first and last."""

    front: float
    back: float
    slowness: float
    near_bound: int
    far_bound: int


Lanes = tuple[Lane, Lane, Lane]


@kernel
def _lane(axis: int, low: float, high: float, move: float) -> Lane:
    slowness = 1.0 / move if abs(move) > 1e-200 else 1e200
    if slowness < 0.0:
        return Lane(low, high, slowness, axis + 3, axis)
    return Lane(high, low, slowness, axis, axis + 3)


@kernel
def lanes_of(low: Vec3, high: Vec3, move: Vec3) -> Lanes:
    """For a box that starts from `low` to `high`."""
    return (
        _lane(0, low.x, high.x, move.x),
        _lane(1, low.y, high.y, move.y),
        _lane(2, low.z, high.z, move.z),
    )


@kernel
def _enters(node: Node, lane: Lane) -> float:
    return (_bounds_of(node)[lane.near_bound].value - lane.front) * lane.slowness


@kernel
def _leaves(node: Node, lane: Lane) -> float:
    return (_bounds_of(node)[lane.far_bound].value - lane.back) * lane.slowness


@kernel
def overlap(node: Node, lanes: Lanes, limit: float) -> tuple[bool, float]:
    """Whether a moving box overlaps the node's within `limit` of its move, and from when."""
    x, y, z = lanes
    first = greater(greater(_enters(node, x), _enters(node, y)), greater(_enters(node, z), 0.0))
    last = lesser(lesser(_leaves(node, x), _leaves(node, y)), lesser(_leaves(node, z), limit))
    return first <= last, first
