"""Parts that go round a closed line for ever, at a steady speed."""

import math
from bisect import bisect_right

import numpy as np

from silkline._core.collision.poses import Pose
from silkline.game.life.driver import STEADY_BEATS
from silkline.game.life.posing import pose_between
from silkline.levels.polylines import stations
from silkline.spatial.checks import Floats
from silkline.spatial.values import Vec3
from silkline.world import Part

# A bend is made of straight pieces about this long, in metres.
CHORD = 3.5


class Circuit:
    """A level rectangle with round corners, run anticlockwise from the east end of its top."""

    def __init__(self, low: Floats, high: Floats, radius: float, height: float) -> None:
        (west, south), (east, north) = low + radius, high - radius
        quarter = np.linspace(0.0, np.pi / 2.0, math.ceil(radius * np.pi / 2.0 / CHORD) + 1)
        centres = [(west, north), (west, south), (east, south), (east, north)]
        arcs = [
            centre + radius * np.column_stack([np.cos(angles), np.sin(angles)])
            for centre, angles in zip(centres, quarter + np.pi / 2.0 * np.c_[1:5], strict=True)
        ]
        plan = np.concatenate([arcs[-1][-1:], *arcs])
        self.line = np.column_stack([plan, np.full(len(plan), height)])
        self._points: list[Vec3] = [Vec3(*each) for each in self.line.tolist()]
        self._stations: list[float] = stations(self.line).tolist()
        self.length = self._stations[-1]

    def at(self, station: float) -> Vec3:
        station %= self.length
        index = min(bisect_right(self._stations, station), len(self._points) - 1)
        start, end = self._stations[index - 1 : index + 1]
        one, other = self._points[index - 1 : index + 1]
        share: float = (station - start) / (end - start)
        return one + (other - one) * share


class Run:
    """How one thing goes round. Its axles are `reach` metres either side of `start`."""

    def __init__(self, circuit: Circuit, start: float, speed: float, reach: float) -> None:
        self._circuit, self._start, self._speed, self._reach = circuit, start, speed, reach
        self._due = 0.0

    def pose_at(self, seconds: float) -> Pose:
        middle, at = self._start + self._speed * seconds, self._circuit.at
        return pose_between(at(middle - self._reach), at(middle + self._reach))

    def serve(self, part: Part, seconds: float, beat: float) -> None:
        """Call it at least on every beat."""
        if self._due < seconds + 1e-3:
            span = beat * STEADY_BEATS
            pose = self.pose_at(seconds + span)
            if pose.rotation != self.pose_at(seconds).rotation:
                span = beat
                pose = self.pose_at(seconds + span)
            part.move_to(*pose, span)
            self._due = seconds + span
