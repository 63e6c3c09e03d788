"""Ways between a level's buildings: along its streets, or by rays if it names none."""

import math
from collections import Counter, defaultdict
from itertools import pairwise

import numpy as np

from silkline._core.maths.vector import NORTH, UP, dot, flatten, norm, saturate, unit
from silkline._core.riders.pilot import turned
from silkline.game.courses.site import Site, pick, raised
from silkline.levels.city.grid import Dice
from silkline.spatial.values import Vec3

# A street has a point at least this often, in metres.
STRIDE = 25.0
# A turn is a corner below the first cosine, and too sharp below the second.
CORNER, HAIRPIN = 0.65, -0.3
# In metres: the least run between corners, and the run after which a corner is as likely as not.
SHORTEST_RUN, USUAL_RUN = 80.0, 130.0
# A street that only bends may do so after this many metres.
SHORTEST_BEND = 30.0
# A walk keeps this many metres from where it has been, so that no ring is met out of turn.
APART = 45.0
# Buildings this tall, in metres, are all that a swing needs. A walk ends after this many steps.
TALL_ENOUGH, MOST_STEPS = 30.0, 400
# With no streets, ways are felt out this high and this wide, and as far as this, in metres.
LANE_HEIGHT, LANE_RADIUS, LONGEST_LANE = 8.0, 3.0, 260.0


def lining(site: Site, place: Vec3) -> float:
    """From 0, with nothing to swing from, to 1."""
    return saturate(site.skyline(place) / TALL_ENOUGH)


def _retraces(path: list[Vec3], lengths: list[float], place: Vec3) -> bool:
    old = lengths[-1] - 2.5 * APART
    return any(
        math.dist(each, place) < APART for each, at in zip(path, lengths, strict=True) if at < old
    )


def _thinned(line: list[Vec3], junctions: set[Vec3]) -> list[Vec3]:
    """A curve is drawn with many points, and a walk needs few."""
    kept = line[:1]
    for place in line[1:]:
        if place in junctions or place == line[-1] or norm(place - kept[-1]) > STRIDE / 2.0:
            kept.append(place)
    return kept


class Streets:
    """Every place here has a height of 0."""

    def __init__(self, site: Site) -> None:
        self._site = site
        self._links: dict[Vec3, list[Vec3]] = defaultdict(list)
        lines = [
            [Vec3(x, y, 0.0) for x, y in street.points.round(2).tolist()]
            for street in site.level.streets
        ]
        counts = Counter(place for line in lines for place in line)
        junctions = {place for place, count in counts.items() if count > 1}
        for line in lines:
            for start, end in pairwise(_thinned(line, junctions)):
                count = math.ceil(norm(end - start) / STRIDE)
                steps = [start + (end - start) * (step / count) for step in range(count)]
                for one, other in pairwise([*steps, end]):
                    self._links[one].append(other)
                    self._links[other].append(one)
        self._places = list(self._links)
        self._table = np.array(self._places).reshape(-1, 3)

    def somewhere(self, dice: Dice) -> Vec3:
        return pick(dice, self._places)

    def near(self, place: Vec3, least: float, most: float) -> list[Vec3]:
        offsets = self._table - flatten(place)
        squares = (offsets * offsets).sum(axis=1)
        is_near = (squares >= least * least) & (squares <= most * most)
        return [self._places[index] for index in np.flatnonzero(is_near)]

    def walk(
        self, dice: Dice, start: Vec3, heading: Vec3 | None, length: float, straight: float = 0.0
    ) -> list[Vec3] | None:
        """It takes no corner in the first `straight` metres, and backs out of dead ends."""
        path, lengths, corners = [start], [0.0], [max(straight - SHORTEST_RUN, 0.0)]
        choices = [self._choices(dice, path, lengths, heading, -corners[-1])]
        for _ in range(MOST_STEPS):
            if not choices[-1]:
                for each in (path, lengths, corners, choices):
                    each.pop()
                if not path:
                    return None
                continue
            place, is_corner = choices[-1].pop()
            corners.append(lengths[-1] if is_corner else corners[-1])
            lengths.append(lengths[-1] + norm(place - path[-1]))
            path.append(place)
            if lengths[-1] >= length:
                return path
            # Over a stride or more, since a junction is often drawn in short pieces.
            back = max((n for n, at in enumerate(lengths) if at < lengths[-1] - 15.0), default=0)
            way = unit(place - path[back])
            choices.append(self._choices(dice, path, lengths, way, lengths[-1] - corners[-1]))
        return None

    def _choices(
        self, dice: Dice, path: list[Vec3], lengths: list[float], way: Vec3 | None, run: float
    ) -> list[tuple[Vec3, bool]]:
        """The next places, and whether each is round a corner. The one to try first is last."""
        ranked, links = [], self._links[path[-1]]
        least_run = SHORTEST_RUN if len(links) > 2 else SHORTEST_BEND
        for place in links:
            cosine = dot(unit(place - path[-1]), way) if way else 1.0
            is_corner = cosine < CORNER
            if cosine < HAIRPIN or (is_corner and run < least_run) or place in path:
                continue
            if not _retraces(path, lengths, place):
                ahead = path[-1] + unit(place - path[-1]) * (2.0 * STRIDE)
                urge = run * run / (USUAL_RUN * USUAL_RUN) if is_corner else 1.0
                rank = urge * (0.1 + lining(self._site, ahead)) * dice.between(0.3, 1.0)
                ranked.append((rank, place, is_corner))
        return [(place, is_corner) for _, place, is_corner in sorted(ranked)]


class Lanes:
    """The same, for a level with no streets: straight runs of open air near the ground."""

    def __init__(self, site: Site) -> None:
        self._site = site

    def somewhere(self, dice: Dice) -> Vec3:
        triangles = self._site.triangles
        corner = Vec3(*triangles[dice.whole(0, len(triangles) - 1), 0].tolist())
        return flatten(corner) + turned(NORTH, dice.between(0.0, 360.0), 0.0) * (STRIDE / 2.0)

    def near(self, place: Vec3, least: float, most: float) -> list[Vec3]:
        distances = np.linspace(least, most, 5).tolist()
        ways = [turned(NORTH, 15.0 * step, 0.0) for step in range(24)]
        places = (flatten(place) + way * distance for way in ways for distance in distances)
        return [each for each in places if self._is_open(each)]

    def walk(
        self, dice: Dice, start: Vec3, heading: Vec3 | None, length: float, straight: float = 0.0
    ) -> list[Vec3] | None:
        if not self._is_open(start):
            return None
        path, lengths = [start], [0.0]
        turns = range(-45, 46, 5) if heading else range(0, 360, 5)
        way, room = self._longest(start, heading or NORTH, turns)
        least = max(straight, SHORTEST_RUN)
        while lengths[-1] + room - STRIDE < length:
            turn = self._turn_off(dice, path, lengths, way, least, room)
            if turn is None:
                return None
            run, onward, room = turn
            self._go(path, lengths, way, run)
            way, least = onward, SHORTEST_RUN
        self._go(path, lengths, way, max(length - lengths[-1], SHORTEST_RUN / 2.0))
        return path

    def _turn_off(
        self,
        dice: Dice,
        path: list[Vec3],
        lengths: list[float],
        way: Vec3,
        least: float,
        room: float,
    ) -> tuple[float, Vec3, float] | None:
        """How far to go before a corner, the way on from it, and the room that way."""
        best, best_rank = None, 0.0
        for run in range(round(least), round(room), 6):
            corner = path[-1] + way * float(run)
            onward, beyond = self._longest(corner, way, (-90, -75, -60, 60, 75, 90))
            ahead = [corner + onward * (beyond * share) for share in (0.25, 0.5, 0.75)]
            if beyond < SHORTEST_RUN + STRIDE or not self._is_open(corner):
                continue
            if not any(_retraces(path, lengths, each) for each in ahead):
                rank = beyond * sum(lining(self._site, each) for each in ahead) * dice.between(1, 2)
                if rank > best_rank:
                    best, best_rank = (float(run), onward, beyond), rank
        return best

    def _longest(
        self, place: Vec3, way: Vec3, turns: range | tuple[int, ...]
    ) -> tuple[Vec3, float]:
        start = raised(place, self._site.ground(place)) + UP * LANE_HEIGHT
        ways = (turned(way, float(turn), 0.0) for turn in turns)
        rooms = ((each, self._site.room(start, each, LONGEST_LANE, LANE_RADIUS)) for each in ways)
        return max(rooms, key=lambda each: each[1])

    def _is_open(self, place: Vec3) -> bool:
        top = self._site.top(place)
        return top is not None and top.z < self._site.ground(place) + LANE_RADIUS

    @staticmethod
    def _go(path: list[Vec3], lengths: list[float], way: Vec3, run: float) -> None:
        count = math.ceil(run / STRIDE)
        for _ in range(count):
            path.append(path[-1] + way * (run / count))
            lengths.append(lengths[-1] + run / count)


Ways = Streets | Lanes


def ways_of(site: Site) -> Ways:
    return Streets(site) if site.level.streets else Lanes(site)
