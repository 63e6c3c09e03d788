"""Where drones fly in a level: along its streets if it has any, and else wherever there is room."""

import cmath
import math
from collections.abc import Iterator, Sequence

import numpy as np
from numpy.typing import NDArray

from silkline._core.maths.vector import DOWN, UP, clamp, norm
from silkline.game.life.still import still_world
from silkline.levels.polylines import points_at, stations
from silkline.riders.rider import street_height
from silkline.spatial.values import Vec3
from silkline.world import World

# In metres: between the points kept of a street, and the shortest and the longest hop between them.
SPACING, SHORTEST_HOP, LONGEST_HOP = 12.0, 18.0, 50.0
# A hop needs this much room round it, in metres.
CLEARANCE = 2.0
# Of a hop that follows no street, in metres.
FREE_HOP = 30.0
MOST_TRIED = 12
# Drones cruise at this share of the height of the taller roofs, which is where a hero swings.
ROOF_SHARE, LOWEST_CRUISE, HIGHEST_CRUISE = 0.6, 12.0, 30.0
# In metres: how far round the spawn those roofs are, and how far above a roof a drone arrives.
NEIGHBOURHOOD, OVER_ROOF = 150.0, 6.0
SKY = 5000.0
_COMPASS = np.exp(1j * np.linspace(0.0, math.tau, 12, endpoint=False))

# Places in plan, as east + north * 1j.
Plan = NDArray[np.complex128]


def is_visible(world: World, start: Vec3, end: Vec3, radius: float = 0.0) -> bool:
    return start == end or world.spherecast(start, end - start, norm(end - start), radius) is None


def in_plan(vector: Vec3) -> complex:
    return complex(vector.x, vector.y)


def at_height(place: complex, height: float) -> Vec3:
    return Vec3(float(place.real), float(place.imag), height)


def _street_points(world: World) -> Plan:
    """Sorted from west to east."""
    lines = [street.points for street in world._level.streets] or world.routes.values()
    points = [points_at(line, np.arange(0.0, stations(line)[-1], SPACING)) for line in lines]
    return np.sort(np.concatenate([np.empty((0, 2)), *points]) @ (1.0, 1.0j))


class Airways:
    def __init__(self, world: World) -> None:
        self.world, self._streets = world, _street_points(world)
        # Heights are planned without the traffic.
        self._still = world = still_world(world)
        self._eastings, self._sky = self._streets.real.copy(), world.spawn.z + SKY
        rings = np.outer(np.linspace(0.2, 1.0, 5) * NEIGHBOURHOOD, _COMPASS).ravel()
        heights = [
            top - self._street_under(place)
            for place in in_plan(world.spawn) + rings
            if (top := self._top_at(place)) is not None
        ]
        roofs = float(np.percentile(heights, 80)) if heights else 0.0
        self.cruise = clamp(ROOF_SHARE * roofs, LOWEST_CRUISE, HIGHEST_CRUISE)

    def hop(self, position: Vec3, wish: Vec3) -> Vec3 | None:
        """A place in clear sight, as nearly in the wished direction as the streets allow."""
        here, way = in_plan(position), in_plan(wish) or 1j
        streets = self._streets_between(here, SHORTEST_HOP, LONGEST_HOP)
        for places in (streets, here + _COMPASS * FREE_HOP):
            for place in places[np.argsort(np.abs(np.angle((places - here) / way)))[:MOST_TRIED]]:
                # Past the edge of a level, a hero could not follow.
                if places is streets or self._top_at(place) is not None:
                    end = at_height(place, self._street_under(place) + self.cruise)
                    if is_visible(self.world, position, end, CLEARANCE):
                        return end
        return None

    def shortcut(self, position: Vec3, goal: Vec3, been: Sequence[Vec3]) -> Vec3 | None:
        """A place in clear sight that is toward a goal, down a street or over a roof.

        It shuns where it has `been`, and so works its way round a block.
        """
        here, way = in_plan(position), in_plan(goal - position) or 1j
        streets = self._streets_between(here, SHORTEST_HOP, LONGEST_HOP)
        places = np.concatenate([streets, here + _COMPASS[::2] * (FREE_HOP * way / abs(way))])
        costs = np.abs(np.angle((places - here) / way))
        for each in been:
            costs += math.pi * (np.abs(places - in_plan(each)) < SHORTEST_HOP)
        for place in places[np.argsort(costs)[:MOST_TRIED]]:
            top = self._top_at(place)
            height = max(goal.z, self._street_under(place) + self.cruise)
            end = at_height(place, height if top is None else max(height, top + OVER_ROOF))
            is_within_climb = end.z < max(position.z, height) + FREE_HOP
            if is_within_climb and is_visible(self.world, position, end, CLEARANCE):
                return end
        return None

    def arrivals(self, hero: Vec3, wish: complex) -> Iterator[Vec3]:
        """Places under open sky, the nearest to `wish` first. The last is right above the hero."""
        here = in_plan(hero)
        streets = self._streets_between(wish, 0.0, 2.0 * LONGEST_HOP)
        nearest = streets[np.argsort(np.abs(streets - wish))[: 2 * MOST_TRIED]]
        for place in (*nearest, *np.linspace(wish, here, 10)):
            if (top := self._top_at(place)) is not None:
                cruise = self._street_under(place) + self.cruise
                yield at_height(place, max(cruise, top + OVER_ROOF, hero.z - self.cruise))
        top = self._top_at(here)
        yield at_height(here, (hero.z if top is None else max(top, hero.z)) + self.cruise)

    def _streets_between(self, centre: complex, near: float, far: float) -> Plan:
        west, east = np.searchsorted(self._eastings, (centre.real - far, centre.real + far))
        strip = self._streets[west:east]
        distances = np.abs(strip - centre)
        return strip[(near <= distances) & (distances <= far)]

    def _top_at(self, place: complex) -> float | None:
        hit = self._still.spherecast(at_height(place, self._sky), DOWN, 2.0 * SKY, CLEARANCE)
        return hit.point.z if hit else None

    def _street_under(self, place: complex) -> float:
        return street_height(self._still, at_height(place, 0.0))

    def vantage(self, hero: Vec3, angle: float, distance: float, rise: float) -> Vec3 | None:
        """A place with the hero in sight, as near to this angle in plan as the walls allow."""
        for height, reach in ((rise, distance), (distance, rise)):
            for turn in (0.0, 0.5, -0.5, 1.0, -1.0, 1.5, -1.5):
                place = hero + at_height(cmath.rect(reach, angle + turn), 0.0) + UP * height
                if is_visible(self.world, hero, place):
                    return place
        return None
