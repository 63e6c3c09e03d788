"""Keeps a part in a world for each collider in Ursina's scene."""

import weakref
from typing import Any

import numpy as np
from panda3d.core import Mat4

from silkline.engines._following import Follower, Followers
from silkline.engines.panda3d.scenery import solid_triangles, transformed
from silkline.errors import BadValueError
from silkline.world import World

# Between Ursina's axes and ours, in either direction.
SWAP = Mat4(1, 0, 0, 0, 0, 0, 1, 0, 0, 1, 0, 0, 0, 0, 0, 1)
SURFACE = ("takes_web", "friction", "bounce", "wall_run")
# Attributes are slow to read, so each frame reads those of only this many entities, in turn.
CHECKS_A_FRAME = 25


def _options_of(entity: Any) -> dict[str, Any]:
    surface = {name: getattr(entity, name) for name in SURFACE if hasattr(entity, name)}
    return {"owner": entity, **surface}


class _Collidables(set[Any]):
    """Ursina adds an entity to its set again for each new collider, and only this tells of that."""

    def __init__(self, entities: set[Any]) -> None:
        super().__init__(entities)
        self.added: weakref.WeakKeyDictionary[Colliders, set[int]] = weakref.WeakKeyDictionary()

    def add(self, entity: Any) -> None:
        super().add(entity)
        for keys in self.added.values():
            keys.add(id(entity))


class Colliders:
    def __init__(self, scene: Any, player: Any) -> None:
        self.world, self._scene, self._player = World.empty(), scene, player
        self.followers = Followers(self.world, scene, scene, SWAP, has_still_ends=True)
        # By `id`, because destroying an entity changes what it is equal to.
        self._entities: dict[int, Any] = {}
        self._followed: dict[int, Follower] = {}
        self._collidables: set[Any] = set()
        self._ignored: set[int] = set()
        self._turns: list[int] = []
        if not isinstance(scene.collidables, _Collidables):
            scene.collidables = _Collidables(scene.collidables)
        self._added: set[int] = scene.collidables.added.setdefault(self, set())

    def update(self, seconds: float) -> bool:
        """Returns whether any collider has changed."""
        self._take_roll()
        self._turns = self._turns or list(self._entities)
        for key in self._turns[-CHECKS_A_FRAME:]:
            if key in self._entities and self._is_in_doubt(key):
                self._review(key)
        del self._turns[-CHECKS_A_FRAME:]
        changed = self.followers.changed(seconds)
        for follower in changed:
            key = id(follower.options["owner"])
            if self._collider_of(key) != follower.path:
                self._review(key)
            else:
                self.followers.place(follower, seconds)
        return bool(changed)

    def refresh(self, ridden: int) -> None:
        """The part numbered `ridden` waits for the frame, as a jump would shake its rider off."""
        self._take_roll()
        for key in self._entities:
            self._review(key)
        for follower in self._followed.values():
            if follower is not self.followers.of_part(ridden):
                self.followers.place(follower)

    def _take_roll(self) -> None:
        ignored = set(map(id, self._player.ignore_list))
        due, self._ignored = [*ignored ^ self._ignored, *self._added], ignored
        self._added.clear()
        if self._scene.collidables != self._collidables:
            self._collidables = set(self._scene.collidables)
            before = self._entities
            self._entities = dict(zip(map(id, self._collidables), self._collidables, strict=True))
            due += before.keys() ^ self._entities.keys()
        for key in dict.fromkeys(due):
            self._review(key)

    def _is_in_doubt(self, key: int) -> bool:
        """A quick look for the changes that nothing tells of."""
        old = self._followed.get(key)
        return (
            old is None
            or not old.path.has_parent()
            or old.options != _options_of(self._entities[key])
        )

    def _collider_of(self, key: int) -> Any:
        entity = self._entities.get(key)
        if entity is None or entity.is_empty() or key in self._ignored:
            return None
        path = getattr(entity.collider, "node_path", None)
        # The user interface is a scene of its own.
        if path is None or self._player.is_ancestor_of(path):
            return None
        return path if self._scene.is_ancestor_of(path) else None

    def _review(self, key: int) -> None:
        """Make an entity's part again, if its collider or its surface is not what it was."""
        path, old, entity = self._collider_of(key), self._followed.get(key), self._entities.get(key)
        options = _options_of(entity)
        if old is not None:
            if path is not None and path == old.path and options == old.options:
                return
            self.followers.remove(self._followed.pop(key))
        if path is None:
            return
        corners = np.concatenate([np.empty((0, 3, 3)), *map(solid_triangles, path.node().solids)])
        follower = Follower(path, lambda stretch: transformed(corners, SWAP * stretch), **options)
        try:
            self.followers.add(follower)
        except BadValueError as error:
            raise BadValueError(f"On the entity {getattr(entity, 'name', '')!r}: {error}") from None
        self._followed[key] = follower
