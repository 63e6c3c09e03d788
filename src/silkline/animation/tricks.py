"""Whole turns of the body: flips, twists, and the roll out of a landing."""

import math
from typing import NamedTuple

from silkline.animation import poses
from silkline.animation.springs import Spring, ease
from silkline.spatial.checks import Floats

# In 1/s: how closely the body follows a trick's timing, and so how soon a cut one is over.
RATE = 17.0
# A trick that is cut short goes on to its end if it has turned this far, and else turns back.
POINT_OF_NO_RETURN = 110.0


class Trick(NamedTuple):
    shape: Floats
    # The channel of the shape that turns, and which way.
    axis: str
    sense: float
    seconds: float


FLIP = Trick(poses.TUCK, "tilt", 1.0, 0.72)
TWIST = Trick(poses.PENCIL, "turn", 1.0, 0.7)
BACKFLIP = Trick(poses.LAYOUT, "tilt", -1.0, 0.95)
CARTWHEEL = Trick(poses.STAR, "bank", 1.0, 0.85)
ROLL = Trick(poses.ROLL, "tilt", 1.0, 0.5)
# An odd number, so that with alternate hands each is seen on both sides.
REPERTOIRE = (FLIP, TWIST, BACKFLIP, TWIST, FLIP, CARTWHEEL, TWIST)


class Tricks:
    def __init__(self) -> None:
        self.current: Trick | None = None
        self._angles = {axis: Spring(RATE, 0.0) for axis in ("tilt", "bank", "turn")}
        # The whole turns that each axis has made, in degrees.
        self._done = dict.fromkeys(self._angles, 0.0)
        self._sense = self._age = 0.0

    def start(self, trick: Trick, side: float) -> None:
        self.stop()
        self.current, self._age = trick, 0.0
        self._sense = trick.sense * (1.0 if trick.axis == "tilt" else side)

    def stop(self) -> None:
        if trick := self.current:
            turned = (self._angles[trick.axis].value - self._done[trick.axis]) * self._sense
            self._done[trick.axis] += 360.0 * self._sense * (turned > POINT_OF_NO_RETURN)
            self.current = None

    @property
    def share(self) -> float:
        """How much of the trick's time has gone."""
        return self._age / self.current.seconds if self.current else 1.0

    def update(self, seconds: float) -> dict[str, float]:
        """The degrees to add to each channel."""
        goals, self._age = dict(self._done), self._age + seconds
        if trick := self.current:
            goals[trick.axis] += 360.0 * self._sense * ease(self.share)
            if self.share >= 1.0:
                self._done, self.current = goals, None
        return {
            axis: math.remainder(angle.follow(goals[axis], seconds), 360.0)
            for axis, angle in self._angles.items()
        }
