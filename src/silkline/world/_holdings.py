"""The triangles and the tree of each shape, stored once however many parts have it."""

from collections import Counter
from functools import partial
from typing import Any, NamedTuple

import numpy as np

from silkline._core.collision.bvh import build_tree
from silkline._core.collision.geometry import TOUCHING, Node, Triangle
from silkline._core.runtime.record import Table
from silkline._system.threads import interruptibly
from silkline.spatial.checks import Floats
from silkline.world._facts import Shape
from silkline.world._pool import Pool

# From this many triangles, building a tree takes long enough for Ctrl+C to matter.
MANY_TRIANGLES = 100_000


class Holding(NamedTuple):
    first_triangle: int
    triangle_count: int
    first_node: int
    node_count: int


def _lengths(vectors: Any) -> Floats:
    # Spelt out, because NumPy does not promise the order of a sum.
    x, y, z = vectors.T
    lengths: Floats = np.sqrt(x * x + y * y + z * z)
    return lengths


def _solid_triangles(corners: Floats) -> Table[Triangle]:
    """Records for the triangles that have an area. The rest have no normal to collide with."""
    one, other = corners[:, 1] - corners[:, 0], corners[:, 2] - corners[:, 0]
    normals = np.cross(one, other)
    sizes = _lengths(normals)
    solid = sizes > np.maximum(_lengths(one), _lengths(other)) * (10.0 * TOUCHING)
    a, b, c = corners[solid].transpose(1, 0, 2)
    return Table.of(Triangle, a=a, b=b, c=c, normal=normals[solid] / sizes[solid, None])


class Holdings:
    def __init__(self, nodes: Pool[Node], triangles: Pool[Triangle]) -> None:
        self._nodes, self._triangles = nodes, triangles
        self._held: dict[Shape, Holding] = {}
        self._users: Counter[Shape] = Counter()

    def __getitem__(self, shape: Shape) -> Holding:
        return self._held[shape]

    def build(self, shape: Shape) -> tuple[Any, Any] | None:
        """The slow half of `hold`, which changes nothing. `None` if the shape is held already."""
        if shape in self._held:
            return None
        triangles = _solid_triangles(shape.solid_corners)
        nodes, count = Table(Node, max(2 * len(triangles), 1)), 1
        if len(triangles) >= MANY_TRIANGLES:
            count = interruptibly(partial(build_tree, triangles, nodes))
        elif len(triangles):
            count = build_tree(triangles, nodes)
        else:
            nodes[0].low, nodes[0].high = shape.box
        return triangles.columns, nodes.columns[:count]

    def hold(self, shape: Shape, built: tuple[Any, Any] | None) -> Holding:
        if shape not in self._held:
            self._held[shape] = self._store(*(built or self.build(shape) or ()))
        self._users[shape] += 1
        return self._held[shape]

    def let_go(self, shape: Shape) -> None:
        self._users[shape] -= 1
        if not self._users[shape]:
            del self._users[shape]
            holding = self._held.pop(shape)
            if holding.triangle_count:
                self._triangles.give_back(holding.first_triangle, holding.triangle_count)
            self._nodes.give_back(holding.first_node, holding.node_count)

    def _store(self, triangles: Any, nodes: Any) -> Holding:
        first_triangle = self._triangles.take(len(triangles)) if len(triangles) else 0
        first_node = self._nodes.take(len(nodes))
        is_fork = nodes["right"] > 0
        nodes["left"] += np.where(is_fork, first_node, first_triangle)
        nodes["right"] += is_fork * first_node
        self._triangles.fill(first_triangle, triangles)
        self._nodes.fill(first_node, nodes)
        return Holding(first_triangle, len(triangles), first_node, len(nodes))
