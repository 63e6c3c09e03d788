"""Draws the debug lines over everything else, with a key to their colours."""

from collections import deque
from typing import Any

from panda3d.core import LineSegs

from silkline.engines.panda3d import widgets
from silkline.game.debug_lines import COLOURS, debug_lines
from silkline.preview import AnchorPreview
from silkline.spatial.values import Vec3
from silkline.state import State

TRAIL_POINTS = 150


class DebugView:
    def __init__(self, base: Any) -> None:
        self._root = widgets.plain_node(base.render, "debug")
        self._root.set_depth_test(False)
        self._root.set_bin("fixed", 50)
        self._key = widgets.backdrop(base.a2dTopRight, -0.42, 0.0, -0.05 * len(COLOURS) - 0.05, 0.0)
        for row, (name, colour) in enumerate(COLOURS.items()):
            widgets.Label(self._key, -0.39, -0.06 - 0.05 * row, 0.038, name, colour=(*colour, 1.0))
        self._key.hide()
        self._trail: deque[Vec3] = deque(maxlen=TRAIL_POINTS)

    def destroy(self) -> None:
        self._root.remove_node()
        self._key.destroy()

    def toggle(self) -> None:
        self._key.show() if self._key.is_hidden() else self._key.hide()
        self._root.node().remove_all_children()
        self._trail.clear()

    def update(self, state: State, mass: float, preview: AnchorPreview | None) -> None:
        if self._key.is_hidden():
            return
        self._trail.append(state.position)
        pen = LineSegs()
        pen.set_thickness(2.0)
        for name, start, end in debug_lines(state, mass, preview, self._trail):
            pen.set_color(*COLOURS[name])
            pen.move_to(*start)
            pen.draw_to(*end)
        self._root.node().remove_all_children()
        self._root.attach_new_node(pen.create())
