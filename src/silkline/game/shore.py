"""Where a level's water is, and where a hero who falls in climbs out."""

from typing import NamedTuple

import numpy as np

from silkline._core.maths.vector import DOWN, UP
from silkline.spatial.checks import Floats
from silkline.spatial.values import Vec3
from silkline.swinger import Swinger
from silkline.world import World

# In metres: feet this near the water are in it, and landings lie this far inland and apart.
WET_FEET, INLAND, LANDING_SPACING = 0.1, 4.0, 6.0
# The far side of a sea is no shore. One counts up to this many metres past the last building.
OUTSKIRTS = 300.0
MOST_LANDINGS_TRIED = 400


class Landing(NamedTuple):
    position: Vec3
    facing: Vec3


def _cross(first: Floats, second: Floats) -> Floats:
    return first[..., 0] * second[..., 1] - first[..., 1] * second[..., 0]


def _anticlockwise(triangles: Floats) -> Floats:
    areas = _cross(triangles[:, 1] - triangles[:, 0], triangles[:, 2] - triangles[:, 0])
    return np.concatenate([triangles[areas > 0.0], triangles[areas < 0.0, ::-1]])


def banks(water: Floats) -> tuple[Floats, Floats, Floats]:
    """The edges that no two triangles share: their starts, their ends, and the way inland."""
    triangles = _anticlockwise(water)
    starts, ends = triangles.reshape(-1, 2), np.roll(triangles, -1, axis=1).reshape(-1, 2)
    middles = (starts + ends) @ (1.0, 1.0j)
    _, firsts, counts = np.unique(middles, return_index=True, return_counts=True)
    starts, ends = starts[firsts[counts == 1]], ends[firsts[counts == 1]]
    along = (ends - starts) / np.linalg.norm(ends - starts, axis=1, keepdims=True)
    return starts, ends, along[:, ::-1] * (1.0, -1.0)


class Shore:
    """The water is painted on the level's ground, so a bridge or a raft above it is dry."""

    def __init__(self, world: World) -> None:
        self._world, level = world, world._level
        self._ground = world._level_parts[-1]
        self._water = _anticlockwise(level.water)
        self._lows, self._highs = self._water.min(axis=1).T, self._water.max(axis=1).T
        low, high = level.triangles.min(axis=(0, 1)), level.triangles.max(axis=(0, 1))
        self._sky = float(high[2]) + 1000.0
        starts, ends, inland = banks(level.water)
        counts = np.ceil(np.linalg.norm(ends - starts, axis=1) / LANDING_SPACING).astype(int)
        edges = np.repeat(np.arange(len(counts)), counts)
        shares = (np.arange(len(edges)) - (np.cumsum(counts) - counts)[edges] + 0.5) / counts[edges]
        places = (starts + inland * INLAND)[edges] + (ends - starts)[edges] * shares[:, None]
        is_near = ((places > low[:2] - OUTSKIRTS) & (places < high[:2] + OUTSKIRTS)).all(axis=1)
        self._places, self._inland = places[is_near], inland[edges][is_near]

    def is_water(self, x: float, y: float) -> bool:
        (west, south), (east, north) = self._lows, self._highs
        near = self._water[(west <= x) & (x <= east) & (south <= y) & (y <= north)] - (x, y)
        return bool(len(near) and (_cross(near, near[:, [1, 2, 0]]) >= 0.0).all(axis=1).any())

    def has_fallen_in(self, hero: Swinger) -> bool:
        """One who is on a web only skims it."""
        state = hero.state
        under = self._world.raycast(state.position, DOWN, hero.tuning.body.height / 2.0 + WET_FEET)
        if under is None or under.part is not self._ground or state.mode in ("swing", "zip"):
            return False
        return self.is_water(under.point.x, under.point.y)

    def landing(self, hero: Swinger) -> Landing | None:
        """The nearest dry ground with open sky above it."""
        body = hero.tuning.body
        distances = np.linalg.norm(self._places - hero.state.position[:2], axis=1)
        for index in np.argsort(distances, kind="stable")[:MOST_LANDINGS_TRIED]:
            x, y = self._places[index].tolist()
            above = Vec3(x, y, self._sky)
            hit = self._world.spherecast(above, DOWN, 2e4, body.reach)
            if hit and hit.part is self._ground and not self.is_water(x, y):
                east, north = self._inland[index].tolist()
                return Landing(
                    above + UP * (body.half_spine - hit.distance), Vec3(east, north, 0.0)
                )
        return None
