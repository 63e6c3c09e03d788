"""`View`: the part of a level that is on the screen."""

import math
import reprlib
from typing import Any

from pygame import Rect, Vector2

from silkline.engines.pygame._shapes import outline_of
from silkline.engines.pygame._sprite import SwingSprite
from silkline.errors import BadValueError
from silkline.spatial import checks
from silkline.spatial.checks import VectorLike

# In seconds: how far ahead of the hero's motion it looks, and how long that takes to change.
LEAD, LEAD_EASING = 0.4, 0.6
# In seconds. It follows slowly up and down, so that it does not bob with each swing.
EASING_ACROSS, EASING_DOWN = 0.1, 0.45
# As shares of the screen: how far above him it looks, where the anchors are, and how far from its
# centre he may get.
HEADROOM, FURTHEST = 0.16, 0.36


def _share(seconds: float, easing: float) -> float:
    return 1.0 - math.exp(-seconds / easing)


def _clamp(value: float, low: float, high: float) -> float:
    """The middle, if there is no room."""
    return min(max(value, low), high) if low <= high else (low + high) / 2.0


class View:
    """Scrolls a screen of `size` after a hero, and keeps it within the rectangle `bounds`."""

    def __init__(self, size: VectorLike, bounds: Any = None) -> None:
        width, height = (checks.positive(each, "size") for each in checks.numbers(size, "size", 2))
        self.rect = Rect(0, 0, width, height)
        self._bounds = None if bounds is None else outline_of(bounds)
        self._centre, self._lead = Vector2(math.inf), 0.0

    def follow(self, hero: SwingSprite, seconds: float) -> None:
        """Call it after `hero.update`. If he is far off the screen, it cuts to him."""
        if not hasattr(hero, "position") or not hasattr(hero, "velocity"):
            raise BadValueError(f"follow takes the SwingSprite itself, not {hero!r}.")
        seconds = checks.number(seconds, "seconds", least=0.0)
        size, centre, here = Vector2(self.rect.size), self._centre, Vector2(hero.position)
        self._lead += (hero.velocity[0] * LEAD - self._lead) * _share(seconds, LEAD_EASING)
        goal = here + Vector2(self._lead, -HEADROOM * size.y)
        for axis, easing in enumerate((EASING_ACROSS, EASING_DOWN)):
            if abs(centre[axis] - here[axis]) > size[axis]:
                centre[axis] = goal[axis]
            centre[axis] += (goal[axis] - centre[axis]) * _share(seconds, easing)
            room, half = FURTHEST * size[axis], size[axis] / 2.0
            centre[axis] = _clamp(centre[axis], here[axis] - room, here[axis] + room)
            if self._bounds is not None:
                edges = self._bounds[:, axis]
                centre[axis] = _clamp(centre[axis], edges.min() + half, edges.max() - half)
        self.rect.topleft = round(centre.x - size.x / 2.0), round(centre.y - size.y / 2.0)

    def to_screen(self, place: Any) -> Any:
        """A point, a list of points or a `Rect` of the level, as the screen has it."""
        if hasattr(place, "topleft"):
            return place.move(-self.rect.x, -self.rect.y)
        try:
            if len(place) and not hasattr(place[0], "__len__"):
                return Vector2(*place) - self.rect.topleft
            return [Vector2(*point) - self.rect.topleft for point in place]
        except (TypeError, ValueError):
            raise BadValueError(
                "to_screen takes a point, a list of points or a Rect, such as hero.rect, "
                f"not {reprlib.repr(place)}."
            ) from None

    def to_level(self, point: VectorLike) -> Vector2:
        """A point of the screen, such as the mouse's, as the level has it."""
        return Vector2(checks.numbers(point, "point", 2)) + self.rect.topleft
