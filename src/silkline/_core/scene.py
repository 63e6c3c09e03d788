"""Owns the memory of a world's geometry, and changes it one part at a time."""

from typing import NamedTuple

import numpy as np

from silkline._core import bvh
from silkline._core.geometry import TOUCHING, Buffers, Node, PartFlags, Triangle, parts_in
from silkline._core.part_tree import PartTree
from silkline._core.pool import Pool
from silkline._core.record import Memory, table, zeros
from silkline.spatial.checks import Floats


class _Holding(NamedTuple):
    first_triangle: int
    triangle_count: int
    first_node: int
    node_count: int


def _solid_triangles(corners: Floats, part: int) -> Memory:
    """Records for the triangles that have an area. The rest have no normal to collide with."""
    one, other = corners[:, 1] - corners[:, 0], corners[:, 2] - corners[:, 0]
    normals = np.cross(one, other)
    sizes = np.linalg.norm(normals, axis=1)
    longer_side = np.maximum(np.linalg.norm(one, axis=1), np.linalg.norm(other, axis=1))
    solid = sizes > longer_side * (10.0 * TOUCHING)
    memory = zeros(Triangle, int(solid.sum()))
    records = table(Triangle, memory)
    records["a"], records["b"], records["c"] = corners[solid].transpose(1, 0, 2)
    records["normal"] = normals[solid] / sizes[solid, None]
    records["part"] = part
    return memory


class Scene:
    def __init__(self) -> None:
        self._nodes, self._triangles, self._parts = Pool(Node), Pool(Triangle), Pool(PartFlags)
        self._tree = PartTree(self._nodes)
        self._holdings: dict[int, _Holding] = {}
        self._revision = 0
        # NO_PART is always present, so that a rope to a point in the air is never freed.
        parts_in(self._parts.memory)[self._parts.take(1)].present = True
        self._publish()

    def add(self, corners: Floats, takes_web: bool) -> int:
        """Take in an `(n, 3, 3)` array; returns a part number that is never used again."""
        part = self._parts.take(1)
        triangles = _solid_triangles(corners, part)
        if len(triangles):
            self._holdings[part] = self._store(triangles)
            self._tree.insert(self._holdings[part].first_node)
        flags = parts_in(self._parts.memory)[part]
        flags.present, flags.takes_web = True, takes_web
        self._publish()
        return part

    def remove(self, part: int) -> None:
        if holding := self._holdings.pop(part, None):
            self._tree.remove(holding.first_node)
            self._triangles.give_back(holding.first_triangle, holding.triangle_count)
            self._nodes.give_back(holding.first_node, holding.node_count)
        parts_in(self._parts.memory)[part].present = False
        self._publish()

    @property
    def part_count(self) -> int:
        """How many part numbers have been given out."""
        return self._parts.take(0)

    def skip_to_part(self, number: int) -> None:
        """Make `number` the next to be given out, as if those before it had come and gone."""
        self._parts.take(max(number - self.part_count, 0))
        self._publish()

    @property
    def triangle_room(self) -> int:
        return len(self._triangles.table)

    def _store(self, triangle_memory: Memory) -> _Holding:
        triangles = table(Triangle, triangle_memory)
        node_memory = zeros(Node, 2 * len(triangles))
        nodes = table(Node, node_memory)[: bvh.build(triangle_memory, len(triangles), node_memory)]
        first_triangle = self._triangles.take(len(triangles))
        first_node = self._nodes.take(len(nodes))
        is_fork = nodes["right"] > 0
        nodes["left"] += np.where(is_fork, first_node, first_triangle)
        nodes["right"] += is_fork * first_node
        self._triangles.table[first_triangle : first_triangle + len(triangles)] = triangles
        self._nodes.table[first_node : first_node + len(nodes)] = nodes
        return _Holding(first_triangle, len(triangles), first_node, len(nodes))

    def _publish(self) -> None:
        self._revision += 1
        self.buffers: Buffers = (
            self._nodes.memory,
            self._triangles.memory,
            self._parts.memory,
            self._revision,
        )
