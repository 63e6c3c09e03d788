"""The round map in the corner, which turns with the look, and the large one of the whole level."""

import math
from typing import Any

import numpy as np
from panda3d import core

from silkline.engines.panda3d import meshes, widgets
from silkline.engines.panda3d.widgets import Label
from silkline.game.wayfinding import markers
from silkline.game.wayfinding.chart import Chart
from silkline.game.wayfinding.markers import Markers, flat
from silkline.game.wayfinding.sightings import Sighting, in_words, on_a_dial
from silkline.spatial.checks import Floats
from silkline.spatial.values import Vec3

# In halves of the window's height: the minimap's radius, and the large map's half width.
RADIUS, HALF_WIDTH = 0.25, 0.9
SIDES = 40
# The minimap shows these metres to its rim, or less in a small level.
METRES = 220.0
KEY = {"find": "To find", "goal": "Goal", "threat": "Threat"}


def texture_of(chart: Chart) -> Any:
    texture = core.Texture("chart")
    texture.setup_2d_texture(*chart.picture.size, texture.T_unsigned_byte, texture.F_rgb8)
    # Panda3D's rows go upward, and its bytes are blue first.
    texture.set_ram_image(chart.picture.tobytes("raw", "BGR", 0, -1))
    texture.minfilter = core.SamplerState.FT_linear_mipmap_linear
    texture.wrap_u = texture.wrap_v = core.SamplerState.WM_border_color
    texture.border_color = (*(each / 255.0 for each in chart.picture.getpixel((0, 0))), 1.0)
    texture.keep_ram_image = False
    return texture


def _picture(parent: Any, texture: Any, corners: Floats, shares: Floats) -> Any:
    path = meshes.soup("chart", np.insert(corners, 1, 0.0, axis=2), texcoord=shares)
    path.set_texture(texture)
    path.set_color(widgets.WHITE)
    path.reparent_to(parent)
    return path


class Minimap:
    def __init__(self, base: Any, chart: Chart, texture: Any) -> None:
        self.root = base.a2dBottomRight.attach_new_node("minimap")
        self.root.set_pos(-RADIUS - 0.055, 0.0, RADIUS + 0.125)
        self._chart, self._metres = chart, min(METRES, chart.width / 3.0)
        disc = markers.fan(markers.round_about([1.0] * SIDES))
        self._disc = _picture(self.root, texture, disc * RADIUS, disc)
        self._spokes = disc.reshape(-1, 2) * (self._metres / chart.width)
        self._rows = np.insert(disc.reshape(-1, 2) * RADIUS, [1, 2, 2], 0.0, axis=1)
        flat(
            self.root,
            (markers.band(RADIUS - 0.004, RADIUS + 0.014, SIDES), widgets.BACKDROP),
            (markers.band(RADIUS + 0.001, RADIUS + 0.008, SIDES), widgets.DIM),
        )
        self._north = self.root.attach_new_node("north")
        flat(self._north, (markers.fan(markers.round_about([0.036] * 16)), widgets.BACKDROP))
        Label(self._north, 0.0, -0.018, 0.05, "N", align="centre")
        self._markers = Markers(self.root, 0.022)
        markers.hero_arrow(self.root, 0.028)

    def update(self, seen: list[Sighting], north: float, place: Vec3) -> None:
        self._rows[:, 3:] = self._chart.shares(np.array(place)) + self._spokes
        meshes.set_rows(self._disc.node().modify_geom(0).modify_vertex_data(), self._rows)
        self._disc.set_r(north)
        turn = math.radians(north)
        self._north.set_pos(RADIUS * math.sin(turn), 0.0, RADIUS * math.cos(turn))
        self._markers.show(on_a_dial(seen, self._metres, RADIUS))


class LargeMap:
    def __init__(self, base: Any, chart: Chart, texture: Any, credit: str) -> None:
        self._base, self._chart = base, chart
        self.root = base.aspect2d.attach_new_node("large map")
        self.root.set_bin("gui-popup", 0)
        flat(self.root, (markers.card(-99.0, 99.0, -99.0, 99.0), (*widgets.BACKDROP[:3], 1.0)))
        square = markers.card(-HALF_WIDTH, HALF_WIDTH, -HALF_WIDTH, HALF_WIDTH)
        flat(self.root, (square * 1.006, widgets.DIM))
        _picture(self.root, texture, square, markers.card(0.0, 1.0, 0.0, 1.0))
        Label(self.root, 0.0, HALF_WIDTH + 0.02, 0.06, "N", align="centre")
        Label(self.root, HALF_WIDTH, -HALF_WIDTH - 0.06, 0.045, credit, align="right")
        self._draw_scale()
        self._draw_key()
        self._words = Label(self.root, -HALF_WIDTH - 0.06, 0.82, 0.07, align="right", wrap=0.75)
        self._markers = Markers(self.root, 0.028)
        self._hero = markers.hero_arrow(self.root, 0.042)

    def update(self, seen: list[Sighting], north: float, place: Vec3, words: str) -> None:
        # The map and what is beside it fit in a window of any shape.
        self.root.set_scale(min(self._base.a2dRight / 1.72, self._base.a2dTop))
        self._markers.show((each, *self._spot(each.mark.position)) for each in seen)
        x, y = self._spot(place)
        self._hero.set_pos(x, 0.0, y)
        self._hero.set_r(-north)
        self._words.say(words)

    def _spot(self, place: Vec3) -> tuple[float, float]:
        """What is off the map waits at its edge."""
        x, y = (self._chart.shares(np.array(place)).clip(0.0, 1.0) * 2.0 - 1.0) * HALF_WIDTH
        return float(x), float(y)

    def _draw_scale(self) -> None:
        metres = max(10.0 ** math.floor(math.log10(self._chart.width / 2.5)), 10.0)
        left, bottom = -HALF_WIDTH, -HALF_WIDTH - 0.05
        right = left + 2.0 * HALF_WIDTH * metres / self._chart.width
        flat(self.root, (markers.card(left, right, bottom, bottom + 0.012), widgets.WHITE))
        Label(self.root, left - 0.02, bottom - 0.01, 0.05, in_words(metres), align="right")

    def _draw_key(self) -> None:
        rows = [
            (markers.hero_arrow(self.root, 1.0), "You"),
            *((markers.marker(self.root, kind), text) for kind, text in KEY.items()),
            (markers.marker(self.root, "find", 1), "Above you"),
            (markers.marker(self.root, "find", -1), "Below you"),
        ]
        for row, (shape, text) in enumerate(rows):
            shape.set_pos(HALF_WIDTH + 0.12, 0.0, 0.84 - 0.13 * row)
            shape.set_scale(0.028)
            Label(self.root, HALF_WIDTH + 0.19, 0.82 - 0.13 * row, 0.06, text)
