"""The triangles and the tree of each shape, stored once however many parts have it."""

from collections import Counter
from functools import partial
from typing import Any, NamedTuple

import numpy as np

from silkline._core.collision.branches import LEAF_STRIDE, NOTHING
from silkline._core.collision.bvh import build_tree
from silkline._core.collision.geometry import TOUCHING, Branch, Node, Triangle
from silkline._core.runtime.record import Table, copy_record
from silkline._system.threads import interruptibly
from silkline.spatial.checks import Floats
from silkline.world._facts import Shape
from silkline.world._pool import Pool

# From this many triangles, building a tree takes long enough for Ctrl+C to matter.
MANY_TRIANGLES = 100_000


class Holding(NamedTuple):
    first_triangle: int
    triangle_count: int
    first_branch: int
    branch_count: int
    node: int


# The triangles and the branches as structured arrays, and the node round them.
Built = tuple[Any, Any, Node]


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
    def __init__(
        self, nodes: Pool[Node], branches: Pool[Branch], triangles: Pool[Triangle]
    ) -> None:
        self._nodes, self._branches, self._triangles = nodes, branches, triangles
        self._held: dict[Shape, Holding] = {}
        self._users: Counter[Shape] = Counter()

    def __getitem__(self, shape: Shape) -> Holding:
        return self._held[shape]

    def build(self, shape: Shape) -> Built | None:
        """The slow half of `hold`, which changes nothing. `None` if the shape is held already."""
        if shape in self._held:
            return None
        triangles = _solid_triangles(shape.solid_corners)
        branches, node, end = Table(Branch, len(triangles)), Node.blank(), 1
        build = partial(build_tree, triangles, branches, node)
        if len(triangles) >= MANY_TRIANGLES:
            end = interruptibly(build)
        elif len(triangles):
            end = build()
        else:
            node.low, node.high = shape.box
        return triangles.columns, branches.columns[1:end], node

    def hold(self, shape: Shape, built: Built | None) -> Holding:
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
            if holding.branch_count:
                self._branches.give_back(holding.first_branch, holding.branch_count)
            self._nodes.give_back(holding.node, 1)

    def _store(self, triangles: Any, branches: Any, node: Node) -> Holding:
        first_triangle = self._triangles.take(len(triangles)) if len(triangles) else 0
        first_branch = self._branches.take(len(branches)) if len(branches) else 0

        def moved(child: Any) -> Any:
            leaves_by = first_triangle * LEAF_STRIDE
            return child + (child > NOTHING) * (first_branch - 1) - (child < NOTHING) * leaves_by

        children = branches["children"]["number"]
        children[:], node.left = moved(children), moved(node.left)
        self._triangles.fill(first_triangle, triangles)
        self._branches.fill(first_branch, branches)
        row = self._nodes.take(1)
        copy_record(self._nodes.table[row], node)
        return Holding(first_triangle, len(triangles), first_branch, len(branches), row)
