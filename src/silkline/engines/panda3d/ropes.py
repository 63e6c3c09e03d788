"""Draws ropes as ribbons that face the camera."""

import math
from collections.abc import Mapping
from itertools import pairwise
from typing import Any

import numpy as np
from panda3d import core

from silkline.engines.panda3d import meshes
from silkline.engines.panda3d._nodes import check_alive, check_node
from silkline.errors import BadValueError
from silkline.spatial import checks
from silkline.spatial.checks import Floats, VectorLike
from silkline.state import HAND_NAMES, Rope, State

# Points along the free stretch. They crowd toward the hand, where the camera is.
_ALONG = np.linspace(0.0, 1.0, 20)[:, None] ** 1.7
_BULGE = 4.0 * _ALONG * (1.0 - _ALONG)
MOST_POINTS = 64
# A pale core between dark edges shows against any wall and against the sky.
_ACROSS = np.array([-1.0, -0.5, 0.5, 1.0])[:, None]
_COLOURS = [
    (0.03, 0.04, 0.1, 1.0),
    (1.0, 1.0, 1.0, 1.0),
    (1.0, 1.0, 1.0, 1.0),
    (0.03, 0.04, 0.1, 1.0),
]
# Half a web's width in metres, and its least share of the distance, so a far web stays visible.
HALF_WIDTH, HALF_ANGLE = 0.016, 0.003
SHOOT_SECONDS, SHIVER_SECONDS = 0.1, 0.3


def curve(rope: Rope, hand: VectorLike, age: float, down: VectorLike = (0.0, 0.0, -1.0)) -> Floats:
    """The web from the hand to the anchor: shooting out when new, and sagging when slack."""
    start, end = np.array(hand, float), np.array(rope.points[-2])
    span = math.dist(start, end)
    stretches = (rope.pivot, *rope.points[1:])
    slack = rope.length - sum(math.dist(a, b) for a, b in pairwise(stretches))
    # The depth of a parabola that is longer than its chord by the slack.
    sag = min(math.sqrt(0.375 * span * max(slack, 0.0)), rope.length / 2.0)
    shiver = 0.35 * max(1.0 - age / SHIVER_SECONDS, 0.0)
    depth = _BULGE * (sag + shiver * np.sin(_ALONG * 14.0 - age * 70.0)) if shiver else _BULGE * sag
    out = min(age / SHOOT_SECONDS, 1.0)
    free = start + (end - start) * (_ALONG * out) + depth * np.asarray(down)
    if len(rope.points) == 2 or out < 1.0:
        return np.asarray(free)
    return np.asarray(np.concatenate([free, rope.points[-3::-1]])[:MOST_POINTS])


def _start(hands: Mapping[str, VectorLike] | None, hand: str, state: State) -> VectorLike:
    if hands is None or (isinstance(hands, Mapping) and not hands):
        return state.position
    if not isinstance(hands, Mapping) or hand not in hands:
        raise BadValueError("hands must map 'left' and 'right' to points, as figure.hands does.")
    return checks.vector(hands[hand], f"hands[{hand!r}]")


class _Ribbon:
    def __init__(self, parent: Any) -> None:
        layout = meshes.array_format(("vertex", 3), ("color", 4))
        data = core.GeomVertexData(
            "web", core.GeomVertexFormat.register_format(layout), core.Geom.UH_dynamic
        )
        self._rows = np.zeros((MOST_POINTS, len(_ACROSS), 7), np.float32)
        self._rows[..., 3:] = _COLOURS
        meshes.set_rows(data, self._rows)
        grid = np.arange(self._rows[..., 0].size).reshape(MOST_POINTS, -1)[:-1, :-1, None]
        self.path = meshes.node_of(
            "web", data, meshes.triangles_of(grid + np.array([0, 1, 5, 0, 5, 4]))
        )
        self.path.reparent_to(parent)
        self.path.hide()
        meshes.never_cull(self.path)
        self.age = 0.0

    def show(self, points: Floats, eye: Floats, scale: float) -> None:
        sight, way = points - eye, np.empty_like(points)
        way[:-1], way[-1] = points[1:] - points[:-1], points[-1] - points[-2]
        side = way[:, [1, 2, 0]] * sight[:, [2, 0, 1]] - way[:, [2, 0, 1]] * sight[:, [1, 2, 0]]
        width = np.maximum(np.sqrt((sight * sight).sum(axis=1)) * HALF_ANGLE, HALF_WIDTH) * scale
        side *= (width / (np.sqrt((side * side).sum(axis=1)) + 1e-12))[:, None]
        self._rows[: len(points), :, :3] = points[:, None] + side[:, None] * _ACROSS
        self._rows[len(points) :, :, :3] = points[-1]
        meshes.set_rows(self.path.node().modify_geom(0).modify_vertex_data(), self._rows)
        self.path.show()


class RopeDrawer:
    """The webs of one hero, under `parent`, whose space must be that of the states it is given."""

    def __init__(
        self,
        parent: Any,
        camera: Any,
        *,
        thickness: float = 1.0,
        down: VectorLike = (0.0, 0.0, -1.0),
    ) -> None:
        check_node(parent, "parent", "base.render")
        check_node(camera, "camera", "base.cam")
        self.thickness = checks.number(thickness, "thickness", least=0.0)
        self._camera, self._down = camera, checks.vector(down, "down")
        self.root = parent.attach_new_node("webs")
        meshes.make_plain(self.root)
        self._ribbons = {hand: _Ribbon(self.root) for hand in HAND_NAMES}

    def update(
        self, state: State, seconds: float, hands: Mapping[str, VectorLike] | None = None
    ) -> None:
        """`hands` says where the `left` and `right` webs start; by default, the body's centre."""
        checks.expect(state, State, "state", "hero.state")
        seconds = checks.number(seconds, "seconds", least=0.0)
        ropes = {rope.hand: rope for rope in state.ropes}
        if ropes:
            check_alive(self.root, "RopeDrawer")
            check_node(self._camera, "camera", "base.cam")
        starts = {hand: _start(hands, hand, state) for hand in ropes}
        fired = {event.hand or "right" for event in state.events if event.kind in ("attach", "zip")}
        for hand, ribbon in self._ribbons.items():
            ribbon.age = seconds + (ribbon.age if hand in ropes and hand not in fired else 0.0)
            if hand in ropes:
                points = curve(ropes[hand], starts[hand], ribbon.age, self._down)
                ribbon.show(points, np.array(self._camera.get_pos(self.root)), self.thickness)
            else:
                ribbon.path.hide()

    def destroy(self) -> None:
        self.root.remove_node()
