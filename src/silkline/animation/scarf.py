"""The scarf of Silkline's own hero."""

import math

from silkline._core.maths.vector import ZERO, unit
from silkline.animation.frames import Frame, bone_frame, moved, toward
from silkline.animation.skeleton import STANDARD
from silkline.animation.solver import Bones
from silkline.animation.surroundings import Surroundings
from silkline.spatial.values import Vec3

LINK_LENGTH, HALF_WIDTH = 0.17, 0.07
# Where each link starts, when it hangs straight down.
LINKS = {f"scarf{n}": Vec3(0.0, -0.08, 0.58 - LINK_LENGTH * n) for n in range(5)}
# In m/s: its weight, as a wind from above, and the wind in which it flutters most.
WEIGHT, GALE = Vec3(0.0, 0.0, -4.0), 15.0
# In 1/s: how soon it turns with the wind.
RATE = 12.0


class Scarf:
    def __init__(self) -> None:
        self._wind, self._clock = WEIGHT, 0.0

    def update(
        self, chest: Frame, joint: Vec3, velocity: Vec3, near: Surroundings, seconds: float
    ) -> Bones:
        self._clock += seconds
        self._wind = moved(self._wind, WEIGHT - velocity - self._wind, -math.expm1(-RATE * seconds))
        gust, (x, y, z) = min(math.hypot(*self._wind) / GALE, 1.0), chest.into(unit(self._wind))
        # It blows over one shoulder, so that from behind it is not seen end on, and never through
        # the back.
        x, y, z = x + 0.45, min(y, 0.0) - 0.45, z + 0.15 * gust
        start, links = chest.out(LINKS["scarf0"] - STANDARD.joints["chest"], joint), {}
        for number, link in enumerate(LINKS):
            wave, flutter = self._clock * 17.0 - number * 1.3, gust * gust * 0.12 * (number + 1)
            way = chest.out((x + math.sin(wave * 0.6) * flutter, y, z + math.sin(wave) * flutter))
            end = moved(start, toward(ZERO, way), LINK_LENGTH)
            if not near.is_open:
                end += near.way_out(end, HALF_WIDTH)
            right, ahead, _ = bone_frame(start, end, chest.right)
            links[link], start = (Frame(right, ahead, (start - end) / LINK_LENGTH), start), end
            x, y = x - 0.05 * (1.0 - gust), y + 0.09 * (1.0 - gust)
        return links
