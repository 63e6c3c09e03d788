"""The compass and both maps, kept up with a session."""

import re
from typing import Any

from silkline.game.life.still import still_world
from silkline.game.session import Session
from silkline.game.settings import Settings
from silkline.game.wayfinding import compass
from silkline.game.wayfinding.chart import draw_chart
from silkline.game.wayfinding.maps import LargeMap, Minimap, texture_of
from silkline.game.wayfinding.sightings import north_of, sightings


class Wayfinder:
    def __init__(self, base: Any, session: Session, settings: Settings) -> None:
        self._session, self._settings, world = session, settings, session.world
        chart = draw_chart(still_world(world))
        texture = texture_of(chart)
        self.compass, self.minimap = compass.Compass(base), Minimap(base, chart, texture)
        self.large_map = LargeMap(base, chart, texture, world._level.credit)
        self.large_map.root.hide()
        self.is_open = self._was_down = False

    @property
    def room_at_top(self) -> float:
        """In halves of the window's height."""
        return compass.ROOM if self._settings.compass else 0.0

    def hear(self, is_down: bool, *, is_in_menu: bool) -> None:
        """Each press of the map's button opens or closes the large map."""
        self.is_open ^= is_down and not self._was_down
        self.is_open &= self._settings.large_map and not is_in_menu
        self._was_down = is_down

    def update(self, button: str) -> None:
        """`button` is the name of the map's."""
        session, settings = self._session, self._settings
        if session.is_showing_off:
            return
        place, look = session.state.position, session.camera.look
        seen, north = sightings(session.mode.marks, place, look), north_of(look)
        if _shown(self.compass, settings.compass and not self.is_open):
            self.compass.update(seen, north)
        if _shown(self.minimap, settings.minimap and not self.is_open):
            self.minimap.update(seen, north, place)
        if _shown(self.large_map, self.is_open):
            name = session.world._level.name.partition(".")[0].replace("_", " ")
            # The wide gaps of a status part its figures, which must not wrap away from their words.
            lines = name, re.sub(" {3,}", "\n", session.mode.status), f"{button} to close"
            self.large_map.update(seen, north, place, "\n\n".join(filter(None, lines)))

    def destroy(self) -> None:
        for each in (self.compass, self.minimap, self.large_map):
            each.root.remove_node()


def _shown(thing: Any, is_shown: bool) -> bool:
    thing.root.show() if is_shown else thing.root.hide()
    return is_shown
