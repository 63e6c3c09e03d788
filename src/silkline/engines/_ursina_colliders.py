"""Keeps a part in a world for each collider in Ursina's scene."""

import math
import weakref
from collections.abc import Iterable
from typing import Any

import numpy as np
from panda3d.core import CollisionBox, CollisionSphere, Mat4, NodePath

from silkline.engines._following import Follower, Followers
from silkline.engines.panda3d.scenery import solid_triangles, transformed
from silkline.errors import BadValueError
from silkline.spatial.values import Vec3
from silkline.world import World

# Between Ursina's axes and ours, in either direction.
SWAP = Mat4(1, 0, 0, 0, 0, 0, 1, 0, 0, 1, 0, 0, 0, 0, 0, 1)
SURFACE = ("takes_web", "friction", "bounce", "wall_run")
# Attributes are slow to read, so each frame reads those of only this many entities, in turn.
CHECKS_A_FRAME = 25
# In metres: far enough off a surface to be on one side of it.
HAIR = 0.005
# A body is lifted through at most this many surfaces.
MOST_LAYERS = 256


def swapped(vector: Any) -> Vec3:
    """Convert between Ursina's axes and ours, in either direction."""
    return Vec3(vector[0], vector[2], vector[1])


def _holds(solid: Any, point: Any) -> bool:
    if isinstance(solid, CollisionBox):
        return all(solid.min[axis] < point[axis] < solid.max[axis] for axis in range(3))
    return isinstance(solid, CollisionSphere) and (point - solid.center).length() < solid.radius


def _options_of(entity: Any) -> dict[str, Any]:
    if getattr(entity, "zone", None) is True:
        return {"owner": entity, "zone": True}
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
    def __init__(self, scene: Any, player: Any, unit: float) -> None:
        self.world, self._scene, self._player = World.empty(), scene, player
        self.followers = Followers(self.world, scene, scene, SWAP, has_still_ends=True, unit=unit)
        self._unit, self._target = unit, scene
        # By `id`, because destroying an entity changes what it is equal to.
        self._entities: dict[int, Any] = {}
        self._followed: dict[int, Follower] = {}
        self._collidables: set[Any] = set()
        self._ignored: set[int] = set()
        self._turns: list[int] = []
        self._new: list[Follower] = []
        if not isinstance(scene.collidables, _Collidables):
            scene.collidables = _Collidables(scene.collidables)
        self._added: set[int] = scene.collidables.added.setdefault(self, set())

    def update(self, seconds: float, pace: float = 1.0) -> bool:
        """Returns whether any collider has changed."""
        self._new.clear()
        self._take_roll()
        self._turns = self._turns or list(self._entities)
        for key in self._turns[-CHECKS_A_FRAME:]:
            if key in self._entities and self._is_in_doubt(key):
                self._review(key)
        del self._turns[-CHECKS_A_FRAME:]
        changed = self.followers.changed(seconds, pace)
        for follower in changed:
            key = id(follower.options["owner"])
            if self._collider_of(key) != follower.path:
                self._review(key)
            else:
                self.followers.place(follower, seconds)
        return bool(changed)

    def refresh(self, ridden: int) -> None:
        """The part numbered `ridden` waits for the frame, as a jump would shake its rider off."""
        known = list(self._followed.items())
        reviewed = self._take_roll()
        for key in self._entities.keys() - reviewed:
            self._review(key)
        for key, follower in known:
            if self._followed.get(key) is follower is not self.followers.of_part(ridden):
                self.followers.place(follower)

    def has_appeared_at(self, feet: Vec3) -> bool:
        """Whether the last `update` found a new solid box or sphere round this point."""
        return bool(self._around(feet + (0.0, 0.0, HAIR), self._new))

    def way_out(self, feet: Vec3) -> Vec3:
        """The top of the solid boxes and spheres that a point is in, or the point if it is in none.

        A collider with a floor inside it is a room, and is not left.
        """
        point = feet + (0.0, 0.0, HAIR)
        around = self._around(point)
        floor = self.world.raycast(point, (0.0, 0.0, -1.0)) if around else None
        if floor and around <= self._around(floor.point - (0.0, 0.0, HAIR)):
            return feet
        for _ in range(MOST_LAYERS):
            if not around or not (top := self.world.raycast(point, (0.0, 0.0, 1.0))):
                break
            feet, point = top.point, top.point + (0.0, 0.0, HAIR)
            around = self._around(point)
        return feet

    def _around(self, point: Vec3, among: list[Follower] | None = None) -> set[Follower]:
        place = swapped(point / self._unit)[:]
        return {
            each
            for each in (self._followed.values() if among is None else among)
            if each.part is not None
            and math.dist(each.pose.position, point) <= each.radius
            and "zone" not in each.options
            and each.path.node().get_num_solids() == 1
            and _holds(
                each.path.node().get_solid(0), each.path.get_relative_point(self._scene, place)
            )
        }

    def _take_roll(self) -> set[int]:
        """Returns the entities that it has reviewed."""
        self._check_player()
        ignored = set(map(id, self._player.ignore_list))
        due, self._ignored = [*ignored ^ self._ignored, *self._added], ignored
        self._added.clear()
        if self._scene.collidables != self._collidables:
            self._collidables = set(self._scene.collidables)
            before = self._entities
            self._entities = dict(zip(map(id, self._collidables), self._collidables, strict=True))
            due += before.keys() ^ self._entities.keys()
        if self._player.traverse_target is not self._target:
            self._target = self._player.traverse_target
            due += self._entities
        for key in dict.fromkeys(due):
            self._review(key)
        return set(due)

    def _check_player(self) -> None:
        ignored, target = self._player.ignore_list, self._player.traverse_target
        if not isinstance(ignored, Iterable):
            raise BadValueError(f"ignore_list must be a list of entities, not {ignored!r}.")
        if not isinstance(target, NodePath):
            raise BadValueError(f"traverse_target must be an Entity, or scene, not {target!r}.")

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
        is_wanted = self._scene.is_ancestor_of(path) and self._target.is_ancestor_of(path)
        return path if is_wanted else None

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
        if not len(corners):
            return
        follower = Follower(path, lambda stretch: transformed(corners, SWAP * stretch), **options)
        try:
            self.followers.add(follower)
        except BadValueError as error:
            raise BadValueError(f"On the entity {getattr(entity, 'name', '')!r}: {error}") from None
        self._followed[key] = follower
        if old is None:
            self._new.append(follower)
