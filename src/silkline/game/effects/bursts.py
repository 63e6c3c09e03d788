"""The dust of a landing, and the spray of a splash."""

from collections import deque
from typing import Any, NamedTuple

import numpy as np

from silkline.game.effects.sprites import Sprites
from silkline.spatial.values import Vec3

# In m/s: a softer landing raises nothing, and a harder one no more than this.
SOFTEST, HARDEST = 3.5, 36.0
LIFETIME, MOST_BURSTS = 0.85, 3
PUFFS, DROPS = 16, 150


class Burst(NamedTuple):
    time: float
    point: Vec3
    # The hero's, which drags it along.
    velocity: Vec3
    # From 0 to 1.
    strength: float
    is_water: bool


def _seeds(count: int) -> Any:
    """The first column goes evenly round a circle."""
    dice = np.random.default_rng(0)
    return np.column_stack([np.arange(count) / count, dice.random((count, 3))])


class Bursts:
    def __init__(self, parent: Any) -> None:
        self.root = parent.attach_new_node("bursts")
        self.live: deque[Burst] = deque(maxlen=MOST_BURSTS)
        self._places = [
            (
                Sprites(self.root, "dust", _seeds(PUFFS), 2),
                Sprites(self.root, "spray", _seeds(DROPS), 2),
            )
            for _ in range(MOST_BURSTS)
        ]

    def clear(self) -> None:
        self.live.clear()

    def add(self, time: float, point: Vec3, velocity: Vec3, impact: float, is_water: bool) -> None:
        if impact > SOFTEST:
            strength = min((impact - SOFTEST) / (HARDEST - SOFTEST), 1.0) ** 0.5
            self.live.append(Burst(time, point, velocity, strength, is_water))

    def update(self, now: float) -> None:
        while self.live and now - self.live[0].time > LIFETIME:
            self.live.popleft()
        for dust, spray in self._places:
            dust.hide()
            spray.hide()
        for burst, kinds in zip(self.live, self._places, strict=False):
            age, (east, north, _) = max(now - burst.time, 0.0), burst.velocity
            rows = (*burst.point, burst.strength), (east, north, age, age / LIFETIME)
            kinds[burst.is_water].show(rows)
