"""What is drawn over the picture while playing."""

import math
from functools import partial
from typing import Any

import numpy as np
from panda3d.core import Point2, Point3

from silkline.engines.panda3d import meshes, widgets
from silkline.engines.panda3d.widgets import Colour, Label
from silkline.game.ui.prompt import Pieces, draw_prompt
from silkline.game.ui.scale import text_scale
from silkline.levels.shapes import split_quads
from silkline.spatial.values import Triple

NOTICE_SECONDS = 5.0
# In halves of the window's height: what is kept clear at each side, and above the status.
CORNER_WIDTH, STATUS_TOP = 0.55, 0.04
# Words are drawn over the markers that stray behind them, and under the large map.
OVER_MARKERS = ("gui-popup", -1)


def ring(
    parent: Any, inner: float, outer: float, colour: Colour, sides: int = 24, degrees: float = 360.0
) -> Any:
    """A flat ring on the screen, or an arc centred on its top, with an outline for contrast."""
    turns = np.radians(np.linspace(-degrees / 2.0, degrees / 2.0, sides + 1))
    way = np.column_stack([np.sin(turns), 0.0 * turns, np.cos(turns)])

    def band(near: float, far: float) -> Any:
        return split_quads(
            np.stack([way[:-1] * near, way[:-1] * far, way[1:] * far, way[1:] * near], axis=1)
        )

    corners = np.concatenate([band(max(inner - 0.004, 0.0), outer + 0.004), band(inner, outer)])
    colours = np.repeat([(0.0, 0.0, 0.0, 0.55), colour], len(corners) // 2, axis=0)[:, None]
    path = meshes.soup("ring", corners, color=colours)
    meshes.make_plain(path)
    path.set_transparency(True)
    path.reparent_to(parent)
    return path


def pin(base: Any, marker: Any, point: Triple | None) -> None:
    """Show a marker over a point of the world, if that is in view."""
    spot = Point2()
    if point is not None and base.camLens.project(
        base.cam.get_relative_point(base.render, Point3(*point)), spot
    ):
        marker.set_pos(spot.x * base.a2dRight, 0.0, spot.y * base.a2dTop)
        marker.show()
    else:
        marker.hide()


class Hud:
    def __init__(self, base: Any, credit: str) -> None:
        self._base = base
        self.speedometer = base.a2dBottomLeft.attach_new_node("speedometer")
        self._speed = Label(self.speedometer, 0.3, 0.08, 0.13, align="right")
        Label(self.speedometer, 0.32, 0.08, 0.055, "m/s", colour=widgets.DIM)
        Label(base.a2dBottomRight, -0.03, 0.03, 0.04, credit, align="right").path.show_through()
        banner = partial(Label, align="centre", wrap=2.4, backed=True)
        self.hint = banner(base.a2dBottomCenter, 0.0, 0.2, 0.046)
        self.status = banner(base.a2dTopCenter, 0.0, -0.11, 0.07)
        self.error = banner(base.a2dTopCenter, 0.0, -0.5, 0.05, colour=widgets.RED)
        self._notice = banner(base.a2dTopCenter, 0.0, -0.25, 0.06, colour=widgets.GOLD)
        for label in (self._notice, self.error):
            label.path.show_through()
            label.path.set_bin("gui-popup", 0)
        self._notices: list[str] = []
        self.status.path.set_bin(*OVER_MARKERS)
        self._notice_left, self._is_in_menu = 0.0, False
        # What the compass takes, above the status.
        self.room_at_top = 0.0
        self._prompt: Any = None
        self._prompted: tuple[Pieces, float] = ([], 0.0)
        self._laid_out: tuple[Any, ...] = ()
        self._anchor = ring(base.aspect2d, 0.022, 0.032, widgets.TEAL, sides=4)
        self._landing = ring(base.aspect2d, 0.05, 0.064, widgets.GOLD)
        self._landing.set_sz(0.45)
        self._ledge = ring(base.aspect2d, 0.024, 0.036, widgets.GOLD, sides=3)
        self._crosshair = ring(base.aspect2d, 0.008, 0.014, widgets.WHITE)
        for marker in (self._anchor, self._landing, self._ledge):
            marker.hide()

    def notify(self, message: str) -> None:
        """It replaces the last notice, unless that has not had a moment to be seen."""
        if message:
            unseen = self._notices if self._notice_left == NOTICE_SECONDS else []
            self._notices = [*dict.fromkeys([*unseen, message])]
            self._notice.say("\n".join(self._notices))
            self._notice_left = NOTICE_SECONDS

    def prompt(self, pieces: Pieces) -> None:
        width = self._free_width()
        if self._prompted != (pieces, width):
            self._prompted = pieces, width
            if self._prompt is not None:
                self._prompt.remove_node()
                self._prompt = None
            if pieces:
                parent = self._base.a2dBottomCenter
                self._prompt = draw_prompt(parent, pieces, 0.06, width, is_banner=True)
                self._prompt.set_z(0.12)
                self._prompt.set_bin(*OVER_MARKERS)

    def make_way(self, for_menu: bool) -> None:
        """Under a menu only the notices and the map's credit show, and they keep to the right."""
        if for_menu != self._is_in_menu:
            self._is_in_menu = for_menu
            self._base.aspect2d.hide() if for_menu else self._base.aspect2d.show()
            if for_menu and self._notice_left < NOTICE_SECONDS:
                self._notice.say("")

    def pass_time(self, seconds: float) -> None:
        self._notice_left -= seconds
        if self._notice_left <= 0.0:
            self._notice.say("")
        self._lay_out()

    def _free_width(self) -> float:
        whole = 2.0 * float(self._base.a2dRight) / text_scale(self._base)
        return max(min(whole - 2.0 * CORNER_WIDTH, 2.4), 0.55 * whole)

    def _lay_out(self) -> None:
        """The status, the notice and the error lie one under another."""
        labels, width = [self.status, self._notice, self.error], self._free_width()
        looks = (self._is_in_menu, width, self.room_at_top, *(label.height for label in labels))
        if looks == self._laid_out:
            return
        self._laid_out, x, top = looks, 0.0, -STATUS_TOP - self.room_at_top * (not self._is_in_menu)
        if self._is_in_menu:
            labels, width = labels[1:], 0.6 * width
            x = self._base.a2dRight / text_scale(self._base) - width / 2.0 - 0.08
        for label in labels:
            label.wrap_at(width)
            label.path.set_pos(x, 0.0, top - label.path.get_sz())
            top -= label.height + 0.04 * bool(label.height)

    def update(
        self,
        seconds: float,
        velocity: Triple,
        anchor: Triple | None = None,
        landing: Triple | None = None,
        has_crosshair: bool = False,
        ledge: Triple | None = None,
    ) -> None:
        self._speed.say(f"{math.hypot(*velocity):.0f}")
        pin(self._base, self._anchor, anchor)
        pin(self._base, self._landing, landing)
        pin(self._base, self._ledge, ledge)
        # With assisted webs the crosshair aims only zips, so it shrinks to a dot.
        self._crosshair.set_scale(1.0 if has_crosshair else 0.4)
        self.pass_time(seconds)
