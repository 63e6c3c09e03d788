"""Springs that follow a goal. They are solved exactly, so no frame is too long for them."""

import math

import numpy as np

from silkline.spatial.checks import Floats


class Spring:
    """One number, critically damped. It starts at its first goal, unless it is given a value."""

    def __init__(self, rate: float, value: float = math.nan) -> None:
        self.rate, self.value, self._speed = rate, value, 0.0

    def follow(self, goal: float, seconds: float) -> float:
        if math.isnan(self.value):
            self.value = goal
        off, kept = self.value - goal, math.exp(-self.rate * seconds)
        drift = (self._speed + self.rate * off) * seconds
        self.value = goal + (off + drift) * kept
        self._speed = (self._speed - self.rate * drift) * kept
        return self.value


class Springs:
    """Many numbers, each with its rate in 1/s, and a damping under 1 that lets it overshoot."""

    def __init__(self, rates: Floats, dampings: Floats) -> None:
        self._squares, self._decays = rates * rates, rates * dampings
        self._swings = rates * np.sqrt(1.0 - dampings * dampings)
        self._values: Floats | None = None
        self._speeds = np.zeros(len(rates))

    def follow(self, goals: Floats, seconds: float) -> Floats:
        off, speeds = (goals if self._values is None else self._values) - goals, self._speeds
        kept, angles = np.exp(self._decays * -seconds), self._swings * seconds
        cosines, sines = np.cos(angles) * kept, np.sin(angles) * kept / self._swings
        self._values = values = goals + off * cosines + (speeds + self._decays * off) * sines
        self._speeds = speeds * cosines - (self._squares * off + self._decays * speeds) * sines
        return np.asarray(values)


def ease(share: float) -> float:
    """From 0 to 1, starting and ending at rest."""
    share = 0.0 if share < 0.0 else 1.0 if share > 1.0 else share
    return share * share * (3.0 - 2.0 * share)


def ramp(value: float, start: float, end: float) -> float:
    """Eases from 0 at `start` to 1 at `end`, which may be the lower."""
    return ease((value - start) / (end - start))
