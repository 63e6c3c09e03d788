"""Threads of vapour that the wind draws from the hands."""

from collections import deque
from collections.abc import Mapping
from typing import Any

import numpy as np

from silkline.game.effects.sprites import Sprites
from silkline.spatial.values import Triple

# A trail has a point for each of these ages, in seconds.
AGES = np.linspace(0.0, 0.16, 9)
# It shows from this much rush.
LEAST_RUSH = 0.3


class Trails:
    def __init__(self, parent: Any) -> None:
        self.root = parent.attach_new_node("trails")
        count = len(AGES)
        links = [(hand * count, link, count - 1, 0) for hand in (0, 1) for link in range(count - 1)]
        self._sprites = Sprites(self.root, "trail", np.array(links, float), 2 * count)
        # Each row has a time, and the places of both hands then.
        self._past: deque[tuple[float, ...]] = deque()

    def clear(self) -> None:
        self._past.clear()

    def update(self, now: float, hands: Mapping[str, Triple], rush: float) -> None:
        past = self._past
        if not past or now > past[-1][0]:
            past.append((now, *hands["left"], *hands["right"]))
        while len(past) > 2 and past[1][0] < now - AGES[-1]:
            past.popleft()
        if rush <= LEAST_RUSH or len(past) < 2:
            self._sprites.hide()
            return
        times, *columns = np.array(past).T
        rows = np.full((2, 4, len(AGES)), (rush - LEAST_RUSH) / (1.0 - LEAST_RUSH))
        rows[:, :3] = np.reshape(
            [np.interp(now - AGES, times, each) for each in columns], (2, 3, -1)
        )
        self._sprites.show(rows.swapaxes(1, 2).reshape(-1, 4))
