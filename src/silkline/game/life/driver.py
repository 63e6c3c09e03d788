"""One vehicle's journey: which way it turns, how fast it goes, and where that puts it."""

import math
from bisect import bisect_left, bisect_right
from random import Random
from typing import NamedTuple

import numpy as np

from silkline._core.collision.poses import Pose
from silkline.game.life.claims import CELL, Claim, Claims
from silkline.game.life.lanes import STRAIGHT, Lanes, Line, Way
from silkline.game.life.posing import pose_between
from silkline.game.life.vehicles import AXLE, Vehicle
from silkline.spatial.values import Triple

# In m/s^2.
PICK_UP, BRAKING, CORNERING = 3.0, 4.5, 3.5
# In m/s: round the tightest turn, and the least that is worth moving for.
SLOWEST_TURN, CREEP = 3.0, 0.3
# The cruising speed in m/s, on a roadway of no width and for each metre of its half width.
NARROW_PACE, PACE_A_METRE, FASTEST = 6.5, 0.8, 15.0
# A vehicle decides afresh this often, in seconds. On a clear, straight road it lets some pass.
BEAT, STEADY_BEATS = 0.25, 4
# In metres: kept clear at each side, planned ahead, and crossed in one go at most.
ELBOW_ROOM, PLANNED, LONGEST_CROSSING = 0.2, 45.0, 90.0
# Going straight on is this many times as likely as turning.
STRAIGHT_ON = 4.0


class Point(NamedTuple):
    claim: Claim
    bank: float
    bend: float
    # Whether the vehicle may wait with its nose here, and be in nobody's way but its followers'.
    is_stop: bool


class Driver:
    """It claims a junction whole, with room to wait beyond it, and so never blocks one."""

    def __init__(self, number: int, kind: Vehicle, lanes: Lanes, claims: Claims, dice: Random):
        self._number, self._kind, self._lanes = number, kind, lanes
        self._claims, self._dice = claims, dice
        self._haste = kind.haste * dice.uniform(0.9, 1.1)
        self._points: list[Point] = []
        # For each point: how far along the journey it is, and the most speed to pass it at.
        self._stations: list[float] = []
        self._paces: list[float] = []
        # The first so many points are claimed.
        self._claimed = 0
        # The last lane that is planned, or `None` if there is no way on from it.
        self._way: Way | None = None
        self._blocked_at = self._stop_at = self._station = self.speed = 0.0

    @property
    def is_on_the_road(self) -> bool:
        return bool(self._points)

    def leave(self) -> None:
        self._claims.give_up([point.claim for point in self._points[: self._claimed]])
        self._points, self._stations, self._paces, self._claimed = [], [], [], 0

    def join(self, way: Way, x: float, y: float) -> bool:
        """Start on a lane near a place, if there is room."""
        self.leave()
        line, length = self._lanes.lane(way), self._kind.length
        if line is None or (self._kind.is_bus and not line.takes_bus):
            return False
        nearest = int(np.square(line.points[:, :2] - (x, y)).sum(axis=1).argmin())
        x, y, z = line.points[nearest, :3].tolist()
        rival = self._claims.holder_of([Claim(x, y, z, self._kind.width / 2.0, self._number)])
        if rival is not None or not self._lanes.leads_on(way, self._kind.is_bus):
            return False
        self._blocked_at, self._stop_at, self._way = -math.inf, 0.0, way
        self._append(line._replace(points=line.points[max(nearest - 2, 0) :]), way)
        self._station = length / 2.0
        if not self._claim_to(length) or self._room() < 0.0:
            self.leave()
            return False
        self._claim_to(length + FASTEST**2 / (2.0 * BRAKING))
        self.speed = min(self._paces[0], math.sqrt(2.0 * BRAKING * self._room()))
        return True

    def drive(self, beat: float) -> int:
        """Go on to a new `pose`. Returns how many beats that takes."""
        self._forget_behind()
        self._plan_to(self._station + PLANNED)
        here = bisect_right(self._stations, self._station)
        ahead = bisect_right(self._stations, self._station + self.speed * beat) + 1
        wanted = min(self.speed + PICK_UP * beat, *self._paces[here - 1 : ahead])
        if wanted == self.speed and self._can_cruise(STEADY_BEATS * beat):
            self._station += wanted * STEADY_BEATS * beat
            return STEADY_BEATS
        self._claim_to(self._nose() + wanted * beat + wanted**2 / (2.0 * BRAKING))
        # The fastest from which it can still stop within its claim.
        slack = BRAKING * beat
        safe = math.sqrt(slack**2 + 2.0 * BRAKING * max(self._room(), 0.0)) - slack
        self.speed = min(wanted, safe) if safe > CREEP else 0.0
        self._station += self.speed * beat
        return 1

    @property
    def pose(self) -> Pose:
        reach = AXLE * self._kind.length
        back, one = self._at(self._station - reach)
        front, other = self._at(self._station + reach)
        return pose_between(back, front, (one + other) / 2.0)

    def _at(self, station: float) -> tuple[Triple, float]:
        """The place and the bank."""
        index = min(max(bisect_right(self._stations, station), 1), len(self._points) - 1)
        start, end = self._stations[index - 1 : index + 1]
        (one, bank, _, _), (other, next_bank, _, _) = self._points[index - 1 : index + 1]
        share = (station - start) / (end - start)
        rest = 1.0 - share
        x, y = one.x * rest + other.x * share, one.y * rest + other.y * share
        return (x, y, one.z * rest + other.z * share), bank * rest + next_bank * share

    def _nose(self) -> float:
        return self._station + self._kind.length / 2.0

    def _room(self) -> float:
        return self._stations[self._claimed - 1] - self._nose()

    def _can_cruise(self, seconds: float) -> bool:
        travel = self.speed * seconds
        end = bisect_right(self._stations, self._nose() + travel) + 1
        return (
            min(self._paces[:end]) >= self.speed
            and all(point.bend < STRAIGHT for point in self._points[:end])
            and self._claim_to(self._nose() + travel + self.speed**2 / (2.0 * BRAKING))
        )

    def _forget_behind(self) -> None:
        count = bisect_left(self._stations, self._station - self._kind.length / 2.0) - 1
        if count > 0:
            self._claims.give_up([point.claim for point in self._points[:count]])
            del self._points[:count], self._stations[:count], self._paces[:count]
            self._claimed -= count

    def _claim_to(self, station: float) -> bool:
        """From one place to wait to the next, until it has this station or is refused."""
        while not self._claimed or self._stations[self._claimed - 1] < station:
            last = self._claimed
            while self._plan_points(last + 1) and not self._points[last].is_stop:
                last += 1
            wanted = [point.claim for point in self._points[self._claimed : last + 1]]
            if not wanted or not self._claims.take(wanted):
                return False
            self._claimed += len(wanted)
        return True

    def _plan_to(self, station: float) -> None:
        while self._way and self._stations[-1] < station:
            self._choose_turn(self._way)

    def _plan_points(self, count: int) -> bool:
        while self._way and len(self._points) < count:
            self._choose_turn(self._way)
        return len(self._points) >= count

    def _choose_turn(self, way: Way) -> None:
        lanes, is_bus, self._way = self._lanes, self._kind.is_bus, None
        ranked = [
            (rank, self._dice.expovariate(STRAIGHT_ON if is_straight else 1.0), after)
            for rank, is_straight, after in lanes.choices(way)
        ]
        for *_, after in sorted(ranked):
            if lanes.is_open(way, after, is_bus) and lanes.leads_on(after, is_bus):
                for line in filter(None, (lanes.turn(way, after), lanes.lane(after))):
                    self._append(line, after)
                self._way = after
                return

    def _append(self, line: Line, way: Way) -> None:
        kind, points, stations, paces = self._kind, self._points, self._stations, self._paces
        half_width = self._lanes.network.roads[way.road].half_width
        cruise = min((NARROW_PACE + PACE_A_METRE * half_width) * self._haste, FASTEST)
        swing, least, first = kind.swing, kind.width / 2.0 + ELBOW_ROOM, len(points)
        for x, y, z, bank, bend, may_wait in line.points.tolist():
            station = stations[-1] + math.dist(points[-1].claim[:3], (x, y, z)) if points else 0.0
            if points and station < stations[-1] + 1e-3:
                continue
            if not may_wait:
                self._blocked_at = station
            is_stop = (
                station - self._blocked_at > kind.length
                or station - self._stop_at > LONGEST_CROSSING
            )
            self._stop_at = station if is_stop else self._stop_at
            claim = Claim(x, y, z, min(least + swing * bend, CELL / 2.0), self._number)
            points.append(Point(claim, bank, bend, is_stop))
            stations.append(station)
            paces.append(min(max(math.sqrt(CORNERING / (bend + 1e-9)), SLOWEST_TURN), cruise))
        # It brakes for a bend before it gets there.
        for index in range(len(points) - 2, -1, -1):
            gap = stations[index + 1] - stations[index]
            most = math.sqrt(paces[index + 1] ** 2 + BRAKING * gap)
            if most >= paces[index] and index < first:
                break
            paces[index] = min(paces[index], most)
