"""Steps. A foot that is down moves back exactly as fast as the floor does."""

import math

import numpy as np

from silkline._core.maths.vector import saturate
from silkline.animation.shapes import CHANNELS, both, shape
from silkline.animation.springs import Spring, ease
from silkline.spatial.checks import Floats

# In leg's lengths a second. Past the second the legs would be a blur, so the feet slip instead.
SPRINT, FASTEST = 9.0, 16.0
# Pairs of steps a second: at rest, and more for each leg's length a second.
CADENCE, CADENCE_GROWTH = 0.95, 0.115
# The most of its time that a foot is down, and the furthest that it goes meanwhile.
MOST_DOWN, LONGEST_STEP = 0.58, 0.9
# The share of its length that a leg straightens to.
STRAIGHT = 0.96
RATE = 16.0

_FEET = both(0.0, 0.0, 0.0)
_BACK, _FORWARD = (0.18, -0.5, -0.5), (0.12, 0.58, -0.12)
# What is added while the left foot is ahead.
_ARMS = (shape((_BACK, _FORWARD), _FEET, twist=11) - shape((_FORWARD, _BACK), _FEET, twist=-11)) / 2
_LEFT, _RIGHT, _DROP = (CHANNELS[name] for name in ("left_out", "right_out", "drop"))


def effort_at(speed: float) -> float:
    return saturate(speed / SPRINT)


class Gait:
    def __init__(self) -> None:
        self._phase = 0.0
        self._across, self._along, self._speed = Spring(RATE), Spring(RATE), Spring(RATE)

    def update(self, across: float, along: float, drop: float, seconds: float) -> Floats:
        """What to add to a shape that travels right and forward, in leg's lengths a second."""
        wanted = min(math.hypot(across, along), FASTEST)
        speed = max(self._speed.follow(wanted, seconds), 0.0)
        cadence = CADENCE + CADENCE_GROWTH * speed
        down = min(MOST_DOWN, LONGEST_STEP * cadence / max(speed, 1e-6))
        scale = min(wanted * MOST_DOWN / cadence, LONGEST_STEP) / (math.hypot(across, along) or 1.0)
        across = self._across.follow(across * scale, seconds)
        along = self._along.follow(along * scale, seconds)
        if speed < 1e-3:
            return np.zeros(len(CHANNELS))
        self._phase = (self._phase + cadence * seconds) % 1.0
        effort, stepping = effort_at(speed), ease(speed)
        added = _ARMS * (
            math.cos(math.tau * (self._phase - 0.88)) * (0.3 * stepping + 0.7 * effort)
        )
        # There is less room to lift a foot in a crouch.
        headroom = stepping * saturate(1.0 - drop)
        for start, outward, phase in ((_LEFT, -1.0, self._phase), (_RIGHT, 1.0, self._phase + 0.5)):
            ahead, lift = _foot(phase % 1.0, down, effort)
            added[start : start + 3] = ahead * across * outward, ahead * along, lift * headroom
        # The hips ride low enough for the legs to span a step, and lowest over a planted foot.
        span = min(math.hypot(across, along), LONGEST_STEP) / 2.0 + 0.05 * effort
        bounce = 0.03 * effort * (1.0 + math.cos(2.0 * math.tau * (self._phase - down / 2.0)))
        added[_DROP] = STRAIGHT - math.sqrt(STRAIGHT**2 - span * span) + 0.04 * effort + bounce
        return added


def _foot(phase: float, down: float, effort: float) -> tuple[float, float]:
    """How far ahead it is, in steps, and how high."""
    if phase < down:
        return 0.5 - phase / down, 0.0
    share = (phase - down) / (1.0 - down)
    # The heel kicks up behind, and the foot reaches out ahead before it comes down.
    follow_through = 0.3 * effort * math.sin(math.tau * share)
    lift = (0.1 + 0.46 * effort) * math.sin(math.pi * share) * (1.25 - 0.6 * share)
    return ease(share) - 0.5 - follow_through, lift
