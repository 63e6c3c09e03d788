"""The lines that vehicles follow: lanes along the roads, and turns from one lane to the next.

Each is worked out when it is first asked for, and is `None` if anything solid stands in it.
"""

import math
from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from silkline._core.maths.vector import UP
from silkline.game.life.roads import Junction, Roads
from silkline.game.life.vehicles import BUS, VAN
from silkline.levels.polylines import points_at, stations
from silkline.spatial.checks import Floats
from silkline.spatial.values import Vec3
from silkline.world import World

# In metres: between a line's points, and from the middle of a road to the nearest lane's.
SPACING, LEAST_OFFSET = 2.0, 1.6
# Half widths of roadway, in metres, from which two lanes are painted each way, and both are used.
PAINTED_TWICE, DRIVEN_TWICE = 5.0, 7.0
# In metres. A ball must roll along a line, so much wider than a vehicle and so far off the road.
SIDE_ROOM, GROUND_ROOM = 0.25, 0.35
# Half the height of a van, in metres.
WAIST = 1.1
# A bus needs a lane this far from the middle, in metres.
BUS_OFFSET = 2.6
# A rise over a run, and the cosine of a turn.
STEEPEST, STRAIGHT_ON = 0.55, 0.8
# Bends, in radians a metre. Nobody waits on a sharp one, since a bus would not get by.
STRAIGHT, SHARP_BEND = 0.005, 0.05
# A vehicle cuts across a bend sharper than this, and swings out no further.
SHARPEST = 0.25
# No bridge's deck is thicker than this, in metres. Anything else overhead is a building.
THICKEST_DECK = 1.5
# The most that a turn is bent round something in its way, in metres.
SWERVE = 2.0
LINES_KEPT = 600
_SHARES = np.linspace(0.0, 1.0, 13)[:, None]


class Way(NamedTuple):
    road: int
    is_forward: bool
    is_inner: bool


class Line(NamedTuple):
    # Rows of x, y, z, the road's rise to the right, the bend, and 1 where a vehicle may wait.
    points: Floats
    takes_bus: bool
    offset: float = 0.0


def _evenly(line: Floats) -> Floats:
    length = float(stations(line)[-1])
    return points_at(line, np.linspace(0.0, length, max(math.ceil(length / SPACING), 2) + 1))


def _headings(line: Floats) -> Floats:
    ways = np.concatenate([line[1:2] - line[:1], line[2:] - line[:-2], line[-1:] - line[-2:-1]])
    units: Floats = ways / (np.hypot(ways[:, :1], ways[:, 1:]) + 1e-9)
    return units


def _rightward(line: Floats) -> Floats:
    return _headings(line)[:, ::-1] * (1.0, -1.0)


def _bends(line: Floats) -> Floats:
    """The sharpest near each point, as a vehicle is longer than the spacing."""
    steps = line[1:] - line[:-1]
    sizes = np.sqrt((steps * steps).sum(axis=1)) + 1e-6
    steps /= sizes[:, None]
    turns = np.zeros(len(line) + 4)
    turns[3:-3] = np.sqrt(np.square(steps[1:] - steps[:-1]).sum(axis=1)) / sizes[1:]
    threes = np.maximum(np.maximum(turns[:-2], turns[1:-1]), turns[2:])
    sharpest: Floats = np.maximum(threes[:-2], threes[2:])
    return sharpest


class Lanes:
    """`world` is a still one."""

    def __init__(self, world: World) -> None:
        self._world, self.network = world, Roads(world._level)
        self.lane = lru_cache(LINES_KEPT)(self._lane)
        self.choices = lru_cache(LINES_KEPT)(self._choices)
        self.turn = lru_cache(LINES_KEPT)(self._turn)

    def way(self, road: int, is_forward: bool, is_inner: bool) -> Way:
        has_inner = self.network.roads[road].half_width >= DRIVEN_TWICE
        return Way(road, is_forward, is_inner and has_inner)

    def _choices(self, way: Way) -> list[tuple[int, bool, Way]]:
        """The ways on from a lane, best first: a rank, whether it is straight on, and the way.

        Against a one-way street is rank 1, and right about is worse.
        """
        network, choices = self.network, []
        inward = -network.heading_out(way.road, not way.is_forward)
        for number, is_forward in network.exits[network.roads[way.road].end(way.is_forward)]:
            is_about = number == way.road and is_forward != way.is_forward
            is_wrong = network.roads[number].is_one_way and not is_forward
            is_straight = bool(inward @ network.heading_out(number, is_forward) > STRAIGHT_ON)
            after = self.way(number, is_forward, way.is_inner)
            choices.append((2 * is_about + is_wrong, is_straight, after))
        return sorted(choices, key=lambda each: (each[0], not each[1]))

    def is_open(self, before: Way, after: Way, is_bus: bool) -> bool:
        turn = self.turn(before, after)
        return turn is not None and (turn.takes_bus or not is_bus)

    def leads_on(self, way: Way, is_bus: bool) -> bool:
        return any(self.is_open(way, after, is_bus) for *_, after in self.choices(way))

    def _setback(self, junction: Junction) -> float:
        """How far before a junction the lanes end and the turns begin."""
        exits = self.network.exits[junction]
        widest = max(self.network.roads[number].half_width for number, _ in exits)
        return widest + 2.0 if len(exits) != 2 else widest

    def _lane(self, way: Way) -> Line | None:
        road = self.network.roads[way.road]
        middle = road.points if way.is_forward else road.points[::-1]
        length = float(stations(middle)[-1])
        first, last = (
            min(self._setback(road.end(end)), 0.45 * length)
            for end in (not way.is_forward, way.is_forward)
        )
        count = max(math.ceil((length - first - last) / SPACING), 2) + 1
        middle = points_at(middle, np.linspace(first, length - last, count))
        for _ in range(5 if len(road.points) > 2 else 0):
            middle[1:-1] = (middle[:-2] + 2.0 * middle[1:-1] + middle[2:]) / 4.0
        share = 0.25 if way.is_inner else 0.75 if road.half_width >= PAINTED_TWICE else 0.5
        offsets = [max(share * road.half_width, LEAST_OFFSET)]
        if not way.is_inner:
            offsets += [max(0.25 * road.half_width, LEAST_OFFSET)]
            offsets += [0.0] if road.is_one_way and way.is_forward else []
        if road.is_one_way and not way.is_forward:
            legal = self.lane(way._replace(is_forward=True))
            offsets = offsets if legal is None or legal.offset else []
        right, onward = _rightward(middle), np.diff(middle, axis=0)
        for offset in dict.fromkeys(offsets):
            plan = middle + right * offset
            # Inside a tight bend, a lane that is far from the middle would double back.
            if (
                (np.diff(plan, axis=0) * onward).sum(axis=1) > 0.25 * (onward**2).sum(axis=1)
            ).all():
                plan = _evenly(plan) if len(road.points) > 2 else plan
                line = self._checked(plan, *self._surface(plan, road.deck), offset >= BUS_OFFSET)
                if line and not self._is_indoors(line.points):
                    is_free = ~self.network.is_crossed(way.road, plan)
                    line.points[:, 5] = is_free & (line.points[:, 4] < SHARP_BEND)
                    return line._replace(offset=offset)
        return None

    def _turn(self, before: Way, after: Way) -> Line | None:
        """Without the two points that the lanes have."""
        one, other = self.lane(before), self.lane(after)
        if one is None or other is None:
            return None
        start, end = one.points[-1], other.points[0]
        inward, outward = _headings(one.points[-2:, :2])[0], _headings(other.points[:2, :2])[0]
        chord = end[:2] - start[:2]
        size = math.hypot(*chord)
        is_about = before.road == after.road and before.is_forward != after.is_forward
        if not is_about and min(chord @ inward, chord @ outward) <= 0.2 * size:
            return None
        # These handles make the curve all but a circle's arc.
        handle = size / (1.5 + 1.5 * math.sqrt(max(1.0 + float(inward @ outward), 0.0) / 2.0))
        t = _SHARES
        pulls = 3.0 * t * (1.0 - t) * handle * (inward * (1.0 - t) - outward * t)
        curve = start[:2] + chord * t * t * (3.0 - 2.0 * t) + pulls
        # A lamp or a tree on the corner is passed on its left.
        for swerve in (0.0, min(SWERVE, 0.15 * size)):
            plan = _evenly(curve - _rightward(curve) * (swerve * np.sin(np.pi * t) ** 2))
            surface = np.linspace(start[2:4], end[2:4], len(plan)).T
            # A deck lies over the ground, and a gap between two decks is bridged.
            decks = {self.network.roads[way.road].deck for way in (before, after)}
            for deck in sorted(decks, key=lambda deck: -1 if deck is None else deck):
                own = np.array(self._surface(plan, deck))
                surface = np.where(np.isnan(own), surface, own)
            heights, banks = surface
            if line := self._checked(plan, heights, banks, one.takes_bus and other.takes_bus):
                return line._replace(points=line.points[1:-1])
        return None

    def _surface(self, plan: Floats, deck: int | None) -> tuple[Floats, Floats]:
        """The height between the wheels, and the rise from the left one to the right."""
        side = _rightward(plan)
        left, right = self.network.heights(np.stack([plan - side, plan + side]), deck)
        return (left + right) / 2.0, (right - left) / 2.0

    def _checked(self, plan: Floats, heights: Floats, banks: Floats, is_wide: bool) -> Line | None:
        grades = np.diff(heights) / np.hypot(*np.diff(plan, axis=0).T).clip(1e-6)
        # NaN, which is off the side of a deck, fails this too.
        if not np.abs(np.concatenate([grades, banks])).max() < STEEPEST:
            return None
        places = np.column_stack([plan, heights])
        bends = _bends(places)
        # Between knots a line strays from its chord by no more than the room at its side.
        is_knot = np.diff(np.cumsum(np.sqrt(bends * SPACING**2 / SIDE_ROOM)) // 2.0, prepend=-1) > 0
        is_knot[1:] |= np.diff(bends > STRAIGHT)
        is_knot[-1] = True
        # On a bank a vehicle leans. The ball goes with its waist, and must reach its wheels too.
        leans = banks[is_knot, None] * WAIST
        waists = places[is_knot]
        waists[:, :2] -= _rightward(plan)[is_knot] * leans
        for kind in (BUS, VAN) if is_wide else (VAN,):
            swings = kind.swing * bends[is_knot, None].clip(max=SHARPEST)
            radii = kind.width / 2.0 + SIDE_ROOM + swings + np.abs(leans)
            rises = (radii + GROUND_ROOM) * np.hypot(1.0, banks[is_knot, None])
            if self._is_clear(waists + rises * (0.0, 0.0, 1.0), radii[:, 0]):
                return Line(np.column_stack([places, banks, bends, 0.0 * bends]), kind.is_bus)
        return None

    def _is_clear(self, centres: Floats, radii: Floats) -> bool:
        """The first leg is tried both ways, since a cast ignores what it starts in and leaves."""
        knots = list(zip(map(Vec3._make, centres.tolist()), radii.tolist(), strict=True))
        return not any(
            self._world.spherecast(start, end - start, math.dist(start, end), min(one, other))
            for (start, one), (end, other) in [*pairwise(knots), (knots[1], knots[0])]
            if start != end
        )

    def _is_indoors(self, points: Floats) -> bool:
        """A lane that meets no wall may still lie wholly within a building."""
        for x, y, z in points[[0, -1], :3].tolist():
            ceiling = self._world.raycast((x, y, z + 1.0), UP)
            if not ceiling or self._world.raycast(ceiling.point + UP * 0.05, UP, THICKEST_DECK):
                return False
        return True
