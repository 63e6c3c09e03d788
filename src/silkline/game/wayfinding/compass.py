"""A strip at the top of the screen: the points of the compass, and the way to each mark."""

import math
from typing import Any

from silkline.engines.panda3d import widgets
from silkline.engines.panda3d.widgets import Label
from silkline.game.wayfinding.markers import Markers, card, flat
from silkline.game.wayfinding.sightings import Sighting, in_words

# In halves of the window's height: the strip's half width and half height, and all that it takes.
HALF_WIDTH, HALF_HEIGHT, ROOM = 0.62, 0.042, 0.18
# It shows these degrees to each side. A mark that is further round waits past that end.
HALF_SPAN, TICK_DEGREES = 90.0, 15
# In degrees to each side.
AHEAD = 25.0
POINTS = {0: "N", 90: "E", 180: "S", 270: "W"}


def along_strip(angle: float) -> float:
    if abs(angle) > HALF_SPAN:
        return math.copysign(HALF_WIDTH + 0.05, angle)
    return HALF_WIDTH * angle / HALF_SPAN


class Compass:
    def __init__(self, base: Any) -> None:
        self.root = base.a2dTopCenter.attach_new_node("compass")
        self.root.set_z(-HALF_HEIGHT - 0.03)
        strip = card(-HALF_WIDTH - 0.02, HALF_WIDTH + 0.02, -HALF_HEIGHT, HALF_HEIGHT)
        middle = card(-0.003, 0.003, -HALF_HEIGHT, HALF_HEIGHT)
        flat(self.root, (strip, (*widgets.BACKDROP[:3], 0.6)), (middle, (1.0, 1.0, 1.0, 0.5)))
        # The ticks are all alike, so they only slide by up to one space.
        places = [along_strip(each) for each in range(-90, 90, TICK_DEGREES)]
        self._ticks = flat(
            self.root, *((card(x - 0.003, x + 0.003, -0.04, -0.026), widgets.DIM) for x in places)
        )
        self._points = {
            degrees: Label(self.root, 0.0, -0.018, 0.06, letter, align="centre").path
            for degrees, letter in POINTS.items()
        }
        self._markers = Markers(self.root, 0.027)
        self._distance = Label(self.root, 0.0, -0.118, 0.052, align="centre", backed=True)

    def update(self, seen: list[Sighting], north: float) -> None:
        self._ticks.set_x(along_strip(north % TICK_DEGREES))
        for degrees, letter in self._points.items():
            angle = math.remainder(north + degrees, 360.0)
            letter.set_x(along_strip(angle))
            letter.show() if abs(angle) <= HALF_SPAN else letter.hide()
        shown = [each for each in seen if each.is_pointed_to]
        self._markers.show((each, along_strip(each.angle), 0.0) for each in shown)
        # The one that the player is heading for: the nearest that is ahead, or the most nearly so.
        ahead = min(shown, key=lambda each: max(abs(each.angle), AHEAD), default=None)
        self._distance.say(in_words(ahead.range) if ahead else "")
        self._distance.path.set_x(along_strip(ahead.angle) if ahead else 0.0)
