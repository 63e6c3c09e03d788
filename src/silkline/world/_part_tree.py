"""The top of the world's tree, whose leaves are the roots of its parts' own trees.

It is kept balanced in height, so adding or removing a part touches only a few nodes. Queries
walk a copy of it in branches, each of which spans two of its levels.
"""

from silkline._core.collision.branches import NOTHING, SLOTS, copy_child, empty_out, put_child
from silkline._core.collision.bvh import half_area
from silkline._core.collision.geometry import Branch, Node
from silkline._core.maths.vector import highest, lowest
from silkline._core.runtime.record import copy_record
from silkline.world._pool import Pool


class PartTree:
    def __init__(self, nodes: Pool[Node], branches: Pool[Branch]) -> None:
        self._nodes, self._branches = nodes, branches
        # Each fork's branch, and the forks that have changed since theirs was written.
        self._branch_rows: dict[int, int] = {}
        self._changed: set[int] = set()
        # Node 0 holds a copy of whichever node is on top.
        nodes.take(1)
        self._top: int | None = None
        self._parents: dict[int, int] = {}
        self._heights: dict[int, int] = {}

    def root(self) -> int:
        """The child that queries start from, with every branch under it up to date."""
        for fork in self._changed:
            self._write_branch(fork)
        self._changed.clear()
        return NOTHING if self._top is None else self._as_child(self._top)

    def insert(self, leaf: int) -> None:
        self._heights[leaf] = 0
        if self._top is None:
            self._settle(leaf)
            return
        sibling = self._top
        while self._heights[sibling] > 0:
            sibling = min(self._children(sibling), key=lambda child: self._growth(child, leaf))
        fork = self._nodes.take(1)
        self._branch_rows[fork] = self._branches.take(1)
        self._substitute(sibling, fork)
        self._join(fork, sibling, leaf)
        self._settle(fork)

    def remove(self, leaf: int) -> None:
        del self._heights[leaf]
        fork = self._parents.pop(leaf, None)
        if fork is None:
            self._top = None
            copy_record(self._node(0), Node.blank())
            return
        (sibling,) = (child for child in self._children(fork) if child != leaf)
        del self._parents[sibling], self._heights[fork]
        self._substitute(fork, sibling)
        self._nodes.give_back(fork, 1)
        self._branches.give_back(self._branch_rows.pop(fork), 1)
        self._changed.discard(fork)
        self._settle(sibling)

    def _as_child(self, index: int) -> int:
        return self._branch_rows.get(index) or self._node(index).left

    def _write_branch(self, fork: int) -> None:
        branch = self._branches.table[self._branch_rows[fork]]
        members = [
            member
            for child in self._children(fork)
            for member in (self._children(child) if self._heights[child] else [child])
        ]
        empty_out(branch)
        for slot, member in enumerate(members):
            node = self._node(member)
            put_child(branch, slot, self._as_child(member), node.low, node.high)
        if fork == self._top and len(members) == 2:
            self._open_town(branch)

    def _open_town(self, top: Branch) -> None:
        """If one of two parts has a slot free in its root, every query can be spared a level."""
        for slot in range(2):
            child = top.children[slot].number
            town = self._branches.table[max(child, NOTHING)]
            if child > NOTHING and town.children[SLOTS - 1].number == NOTHING:
                for own, place in enumerate((slot, 2, 3)):
                    copy_child(top, place, town, own)
                return

    def _node(self, index: int) -> Node:
        return self._nodes.table[index]

    def _children(self, index: int) -> tuple[int, int]:
        node = self._node(index)
        return node.left, node.right

    def _growth(self, index: int, leaf: int) -> float:
        old, new = self._node(index), self._node(leaf)
        joined = half_area(lowest(old.low, new.low), highest(old.high, new.high))
        return joined - (half_area(old.low, old.high) if self._heights[index] else 0.0)

    def _substitute(self, old: int, new: int) -> None:
        if old in self._parents:
            self._parents[new] = self._parents.pop(old)
            parent = self._node(self._parents[new])
            setattr(parent, "left" if parent.left == old else "right", new)

    def _join(self, fork: int, left: int, right: int) -> None:
        node, one, other = self._node(fork), self._node(left), self._node(right)
        node.left, node.right = left, right
        node.low, node.high = lowest(one.low, other.low), highest(one.high, other.high)
        self._parents[left] = self._parents[right] = fork
        self._changed.add(fork)
        self._heights[fork] = 1 + max(self._heights[left], self._heights[right])

    def _settle(self, index: int) -> None:
        """Refit and balance everything above a node."""
        while index in self._parents:
            index = self._parents[index]
            short, tall = sorted(self._children(index), key=self._heights.__getitem__)
            if self._heights[tall] > self._heights[short] + 1:
                lesser, greater = sorted(self._children(tall), key=self._heights.__getitem__)
                self._join(tall, short, lesser)
                short = greater
            self._join(index, short, tall)
        self._top = index
        copy_record(self._node(0), self._node(index))
