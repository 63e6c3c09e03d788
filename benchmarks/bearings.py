"""Bearings, beside what a user would write: `uv run python benchmarks/bearings.py`."""

import math

import numpy as np
from common import show, typical

import silkline as sl

POSITION, FORWARD = (1.0, 2.0, 3.0), (0.6, 0.8, 0.1)
TARGETS = np.random.default_rng(0).normal(size=(1_000_000, 3)) * 100
FEW = [tuple(row) for row in TARGETS[:20_000].tolist()]


def plain_numpy():
    offsets, heading = (TARGETS - POSITION)[:, :2], np.array(FORWARD[:2])
    ahead, aside = offsets @ heading, offsets @ (heading[1], -heading[0])
    return np.degrees(np.arctan2(aside, ahead)), ahead > 0, aside > 0


def plain_python(position, forward, target):
    x, y = target[0] - position[0], target[1] - position[1]
    ahead, aside = x * forward[0] + y * forward[1], x * forward[1] - y * forward[0]
    return math.degrees(math.atan2(aside, ahead)), ahead > 0, aside > 0


def ours(position, forward, target):
    found = sl.bearing(position, forward, target)
    return found.angle, found.in_front, found.right


def each(function):
    return typical(lambda: [function(POSITION, FORWARD, target) for target in FEW]) / len(FEW) * 1e6


if __name__ == "__main__":
    many = typical(lambda: ours(POSITION, FORWARD, TARGETS), 9) * 1e3
    show("a million bearings", many, "ms", "plain NumPy", typical(plain_numpy, 9) * 1e3)
    show("one bearing", each(ours), "us", "plain Python", each(plain_python))
