"""Draws a world's parts where they are, as they come, move and go."""

from typing import Any

import numpy as np
from panda3d import core

from silkline._core.collision.poses import Pose
from silkline.engines.panda3d import meshes
from silkline.game.life.views import LifeViews
from silkline.levels import shapes
from silkline.state import State
from silkline.world import Part, World
from silkline.world._facts import Shape

FIXED_COLOUR, MOVER_COLOUR = (0.7, 0.7, 0.7, 1.0), (0.85, 0.55, 0.25, 1.0)
POINT_COLOUR = (0.2, 0.9, 1.0, 1.0)
# A grapple point has no triangles, and is drawn as this small cube.
POINT_MARK = shapes.boxes((-0.25, -0.25, -0.25), (0.25, 0.25, 0.25))


class PartViews:
    """`scenery` has the nodes that already show the level's own parts. Zones are not drawn."""

    def __init__(
        self, parent: Any, world: World, scenery: dict[Part, list[Any]], life: LifeViews
    ) -> None:
        self._parent, self._world, self._scenery, self._life = parent, world, scenery, life
        # A level's triangles may have either winding order, and so may a part's.
        parent.set_two_sided(True)
        self._nodes: dict[Part, list[Any]] = dict(scenery)
        self._poses: dict[Part, Pose] = {}
        self._meshes: dict[tuple[Shape, Any], Any] = {}
        self._movers: list[tuple[Part, list[Any]]] = []
        self._revision = -1

    def update(self, state: State) -> bool:
        """Returns whether anything that casts a shadow has changed."""
        revision = self._world._scene.clock.revision
        has_changed = revision != self._revision
        if has_changed:
            self._revision = revision
            self._take_stock()
        self._life.update(state)
        for part, nodes in self._nodes.items() if has_changed else self._movers:
            if (pose := part._pose()) != self._poses.get(part):
                self._poses[part], has_changed = pose, True
                for node in nodes:
                    node.set_pos_quat(core.Point3(*pose.position), core.Quat(*pose.rotation))
        return has_changed

    def _take_stock(self) -> None:
        parts = self._world.parts
        present = {part for part in parts if part._facts.kind != "zone"} - self._life.take(parts)
        for part in self._nodes.keys() - present:
            self._poses.pop(part, None)
            for node in self._nodes.pop(part):
                node.stash() if part in self._scenery else node.remove_node()
        used = {part._facts.shape for part in present}
        self._meshes = {key: mesh for key, mesh in self._meshes.items() if key[0] in used}
        for part in present - self._nodes.keys():
            for node in self._scenery.get(part, ()):
                node.unstash()
            self._nodes[part] = self._scenery.get(part) or [self._mesh(part).copy_to(self._parent)]
        rows = self._world._scene.mover_rows
        self._movers = [each for each in self._nodes.items() if each[0]._number in rows]

    def _mesh(self, part: Part) -> Any:
        """Copies share one."""
        facts = part._facts
        corners, colour = facts.shape.corners, MOVER_COLOUR if facts.pose else FIXED_COLOUR
        if facts.kind == "grapple point":
            corners, colour = POINT_MARK, POINT_COLOUR
        key = facts.shape, colour
        if key not in self._meshes:
            normals = meshes.face_normals(corners)
            self._meshes[key] = meshes.soup("part", corners, normal=normals, color=np.array(colour))
        return self._meshes[key]
