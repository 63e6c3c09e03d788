"""A level's carriageways as a network of roads, each from one junction to the next."""

import math
from collections import Counter, defaultdict
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from silkline.levels.level import Carriageway, Kind, Level
from silkline.levels.polylines import stations, without_repeats
from silkline.spatial.checks import Floats

# The share of a street's width, from building to building, that is roadway.
ROADWAY = 0.72
# In metres. Places to join the traffic lie this far apart, and a longer road is cut into pieces.
SPOT_SPACING, LONGEST_ROAD = 6.0, 300.0

Junction = tuple[float, float]


class Road(NamedTuple):
    points: Floats
    half_width: float
    is_one_way: bool
    deck: int | None

    def end(self, is_forward: bool) -> Junction:
        x, y = self.points[-1 if is_forward else 0].tolist()
        return x, y


def _in_short_legs(line: Floats) -> Floats:
    along = stations(line)
    if np.diff(along).max(initial=0.0) <= LONGEST_ROAD:
        return line
    # The ends must stay the same to the bit, as they are how junctions are known.
    counts = np.ceil(np.diff(along) / LONGEST_ROAD).astype(int)
    legs = zip(line[:-1], line[1:], counts, strict=True)
    return np.concatenate([*(np.linspace(*leg, endpoint=False) for leg in legs), line[-1:]])


def _cut_at_junctions(ways: list[Carriageway]) -> list[Road]:
    lines = [_in_short_legs(without_repeats(way.points)) for way in ways]
    uses = Counter((x, y) for line in lines for x, y in line.tolist())
    roads = []
    for way, line in zip(ways, lines, strict=True):
        shared = (index for index, (x, y) in enumerate(line.tolist()) if uses[x, y] > 1)
        far = np.flatnonzero(np.diff(stations(line) // LONGEST_ROAD)).tolist()
        half = way.width / 2.0 * (ROADWAY if way.deck is None else 1.0)
        for first, last in pairwise(sorted({0, len(line) - 1, *shared, *far})):
            roads.append(Road(line[first : last + 1], half, way.is_one_way, way.deck))
    return roads


class Roads:
    def __init__(self, level: Level) -> None:
        ways = level.carriageways
        if ways is None:
            ways = [Carriageway(*street) for street in level.streets]
        self.roads, self._level = _cut_at_junctions(ways), level
        # The roads that leave each junction, and whether each does so from its first point.
        self.exits: dict[Junction, list[tuple[int, bool]]] = defaultdict(list)
        for number, road in enumerate(self.roads):
            for is_forward in (True, False):
                self.exits[road.end(not is_forward)].append((number, is_forward))
        none = np.empty((0, 2))
        self._starts = np.concatenate([none, *(road.points[:-1] for road in self.roads)])
        self._legs = (
            np.concatenate([none, *(road.points[1:] for road in self.roads)]) - self._starts
        )
        counts = [len(road.points) - 1 for road in self.roads]
        self._owners = np.repeat(np.arange(len(counts)), counts)
        self._halves = np.array([road.half_width for road in self.roads])[self._owners]
        self._is_deck = np.array([road.deck is not None for road in self.roads], bool)[self._owners]
        ends = np.stack([self._starts, self._starts + self._legs])
        self._lows, self._highs = ends.min(axis=0).T.copy(), ends.max(axis=0).T.copy()
        self._bridges = np.flatnonzero(level.kinds == Kind.BRIDGE)

    def heading_out(self, number: int, is_forward: bool) -> Floats:
        """The way that a road leaves the junction at its first point, or at its last."""
        points = self.roads[number].points
        way: Floats = points[1] - points[0] if is_forward else points[-2] - points[-1]
        return way / math.hypot(*way)

    def _legs_in(self, low: Floats, high: Floats) -> NDArray[np.intp]:
        (west, south), (east, north) = self._lows, self._highs
        return np.flatnonzero(
            (west < high[0]) & (east > low[0]) & (south < high[1]) & (north > low[1])
        )

    def spots_near(self, place: Floats, reach: float) -> Floats:
        """Round a place: rows of x, y, the ground's z, the way east and north, and the road."""
        legs = self._legs_in(place - reach, place + reach)
        lengths = np.hypot(*self._legs[legs].T)
        counts = np.ceil(lengths / SPOT_SPACING).astype(np.intp)
        own = np.repeat(np.arange(len(legs)), counts)
        shares = (np.arange(len(own)) - (np.cumsum(counts) - counts)[own] + 0.5) / counts[own]
        ways = self._legs[legs][own]
        places = self._starts[legs][own] + ways * shares[:, None]
        return np.column_stack(
            [places, self.heights(places, None), ways / lengths[own, None], self._owners[legs][own]]
        )

    def is_crossed(self, number: int, places: Floats) -> NDArray[np.bool_]:
        """Whether each of some places on one road is on the roadway of another too."""
        margin = float(self._halves.max())
        legs = self._legs_in(places.min(axis=0) - margin, places.max(axis=0) + margin)
        is_level = self._is_deck[legs] == (self.roads[number].deck is not None)
        legs = legs[is_level & (self._owners[legs] != number)]
        ways, gaps = self._legs[legs], places[:, None] - self._starts[legs]
        shares = ((gaps * ways).sum(axis=-1) / (ways * ways).sum(axis=-1)).clip(0.0, 1.0)
        misses = np.square(gaps - ways * shares[..., None]).sum(axis=-1)
        return np.asarray((misses < np.square(self._halves[legs] + 1.0)).any(axis=1))

    def heights(self, places: Floats, deck: int | None) -> Floats:
        """Of the ground, or of a bridge's deck, at `(..., 2)` places. Off a deck it is NaN."""
        level = self._level
        if deck is None:
            return level.terrain.height_at(places) if level.terrain else np.zeros(places.shape[:-1])
        faces = level.triangles[self._bridges[level.owners[self._bridges] == deck]]
        one, other = faces[:, 1] - faces[:, 0], faces[:, 2] - faces[:, 0]
        areas = one[:, 0] * other[:, 1] - one[:, 1] * other[:, 0]
        faces, one, other, areas = (each[areas > 1e-3] for each in (faces, one, other, areas))
        east, north = places[..., :1] - faces[:, 0, 0], places[..., 1:] - faces[:, 0, 1]
        u = (east * other[:, 1] - north * other[:, 0]) / areas
        v = (north * one[:, 0] - east * one[:, 1]) / areas
        tops = faces[:, 0, 2] + u * one[:, 2] + v * other[:, 2]
        is_over = (u > -1e-6) & (v > -1e-6) & (u + v < 1.0 + 1e-6)
        found: Floats = np.fmax.reduce(np.where(is_over, tops, np.nan), axis=-1, initial=np.nan)
        return found
