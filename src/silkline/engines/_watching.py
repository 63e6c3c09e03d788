"""Finds the few nodes of a Panda3D scene graph that have changed, among thousands that have not.

Panda3D tells nobody of a change, so each frame must ask, and it asks one question of each node. The
questions go through `map`, so that no Python runs for a still node. The cheapest is for the node's
count of changes of every kind. Once that has risen it may rise on every frame, as with Ursina 8's
shaders, so from then on the question is for the node's transform.
"""

from collections.abc import Callable
from itertools import compress
from operator import ne
from typing import Any, Generic, TypeVar

from panda3d.core import NodePath, PandaNode

Watcher = TypeVar("Watcher")
# Only this finds a node that has gone to another parent at the same depth, with the same transform.
ROLL_CALLS_A_FRAME = 8


class _Poll:
    """One question, put to many things."""

    def __init__(self, question: Callable[[Any], Any]) -> None:
        self._question = question
        self._things: dict[int, Any] = {}
        self._answers: dict[int, Any] = {}

    def add(self, key: int, thing: Any, answer: Any = None) -> None:
        self._things[key] = thing
        self._answers[key] = self._question(thing) if answer is None else answer

    def discard(self, key: int) -> None:
        if key in self._things:
            del self._things[key], self._answers[key]

    def changed(self) -> list[int]:
        answers = map(self._question, self._things.values())
        keys = list(compress(self._things, map(ne, answers, self._answers.values())))
        for key in keys:
            self._answers[key] = self._question(self._things[key])
        return keys


class _Watched(Generic[Watcher]):
    """A node, as it was when it was first watched."""

    def __init__(self, path: Any) -> None:
        self.path, self.transform, self.depth = path, path.get_transform(), path.get_num_nodes()
        self.watchers: dict[Watcher, None] = {}
        # None unless it is the parent of a watched node. `is_stashed` would slow with every
        # stashed sibling.
        self.stash: set[int] | None = None

    def read_stash(self) -> set[int]:
        """Returns the nodes that have come into it or left it."""
        before, self.stash = (
            self.stash,
            set(map(NodePath.get_key, self.path.get_stashed_children())),
        )
        return self.stash ^ (before or set())


class Watch(Generic[Watcher]):
    """Tells whose path has been moved, stashed, unstashed or given another parent.

    With `has_still_ends`, the last node of each path is trusted to stay put on its parent.
    """

    def __init__(self, has_still_ends: bool = False) -> None:
        self._has_still_ends = has_still_ends
        # Each watcher's path and those above it.
        self._chains: dict[Watcher, list[Any]] = {}
        self._nodes: dict[int, _Watched[Watcher]] = {}
        self._untouched = _Poll(PandaNode.get_bam_modified)
        # These three are for the nodes that have been touched.
        self._transforms = _Poll(PandaNode.get_transform)
        self._depths = _Poll(NodePath.get_num_nodes)
        self._parents = _Poll(PandaNode.get_bam_modified)
        self._turns: list[Watcher] = []

    def add(self, watcher: Watcher, path: Any) -> None:
        chain = self._chains[watcher] = list(path.ancestors)
        for level, above in enumerate(chain[self._has_still_ends :]):
            key = above.get_key()
            if key not in self._nodes:
                self._nodes[key] = _Watched(above)
                self._untouched.add(key, above.node())
            node = self._nodes[key]
            node.watchers[watcher] = None
            if level >= 1 and node.stash is None:
                node.read_stash()
                if len(node.watchers) > 1:
                    self._parents.add(key, above.node())

    def remove(self, watcher: Watcher) -> None:
        for key in map(NodePath.get_key, self._chains.pop(watcher)[self._has_still_ends :]):
            watchers = self._nodes[key].watchers
            del watchers[watcher]
            if not watchers:
                del self._nodes[key]
                for poll in (self._untouched, self._transforms, self._depths, self._parents):
                    poll.discard(key)

    def changed(self) -> list[Watcher]:
        """Since the last call."""
        parents, touched = self._parents.changed(), self._untouched.changed()
        for key in touched:
            node = self._nodes[key]
            self._untouched.discard(key)
            self._transforms.add(key, node.path.node(), node.transform)
            self._depths.add(key, node.path, node.depth)
            if node.stash is not None:
                self._parents.add(key, node.path.node())
                parents.append(key)
        keys = self._transforms.changed()
        if parents:
            keys += self._depths.changed()
            keys += (key for parent in parents for key in self._nodes[parent].read_stash())
        found = self._watchers_of(keys)
        self._turns = self._turns or list(self._chains)
        for watcher in (*found, *self._watchers_of(touched), *self._turns[-ROLL_CALLS_A_FRAME:]):
            chain = self._chains.get(watcher)
            if chain is not None and list(chain[0].ancestors) != chain:
                self.remove(watcher)
                self.add(watcher, chain[0])
                found[watcher] = None
        del self._turns[-ROLL_CALLS_A_FRAME:]
        return list(found)

    def _watchers_of(self, keys: list[int]) -> dict[Watcher, None]:
        nodes = (self._nodes[key] for key in keys if key in self._nodes)
        return {watcher: None for node in nodes for watcher in node.watchers}
