"""The time trial: rings along a route, against the clock and a ghost."""

from typing import NamedTuple

import numpy as np

from silkline._core.maths.vector import DOWN, UP, clamp, right_of, unit
from silkline.game.modes import best_times, earlier_times
from silkline.game.modes.race import Medal, Race
from silkline.game.stored import Stored
from silkline.riders.gates import PENALTY as PENALTY
from silkline.riders.gates import Gate
from silkline.riders.rider import Autopilot, street_height
from silkline.riders.routes import Route
from silkline.spatial.values import Vec3
from silkline.swinger import Swinger
from silkline.world import World

RING_SPACING, RING_RADIUS = 110.0, 15.0
LOWEST_RING, HIGHEST_RING = 8.0, 28.0
# Passing a ring within this many metres, but not through it, costs the penalty.
NEAR_MISS = 70.0
# The pace for each, in m/s over the whole route from a standing start.
MEDALS = (("Gold", 28.0), ("Silver", 23.0), ("Bronze", 16.0))


class Ring(NamedTuple):
    centre: Vec3
    facing: Vec3


def lay_rings(world: World, route: Route) -> list[Ring]:
    rings = []
    # The last is a little short of the end, which is often a wall or the water.
    last = max(route.length - 20.0, route.length / 2.0)
    for station in np.linspace(0.0, last, max(round(last / RING_SPACING), 1) + 1)[1:].tolist():
        before, here = (
            Autopilot(route, progress=max(station - 20.0, 0.0)),
            Autopilot(route, progress=station),
        )
        side, street = right_of(before.heading), street_height(world, here.start)
        around = (
            here.start + side * across + before.heading * along
            for across in (-35.0, -20.0, 20.0, 35.0)
            for along in (-40.0, 0.0)
        )
        roofs = (world.raycast(place + UP * 5000.0, DOWN) for place in around)
        tallest = max((hit.point.z - street for hit in roofs if hit), default=0.0)
        height = street + clamp(0.55 * tallest, LOWEST_RING, HIGHEST_RING)
        rings.append(Ring(here.start + UP * height, unit(before.heading)))
    return rings


class TimeTrial(Race):
    def __init__(self, world: World, route: Route) -> None:
        self.route, self.rings = route, lay_rings(world, route)
        gates = [
            Gate(*ring, RING_RADIUS, RING_RADIUS, near_miss=NEAR_MISS, is_lenient=False)
            for ring in self.rings
        ]
        medals = [Medal(name, route.length / pace) for name, pace in MEDALS]
        super().__init__(route.name, gates, medals)

    def _load_times(self) -> Stored[best_times.BestTimes]:
        return best_times.load_best_times()

    def _line_up(self, hero: Swinger) -> Vec3:
        line, body = Autopilot(self.route), hero.tuning.body
        height = street_height(hero.world, line.start) + body.half_spine + body.reach
        hero.teleport(line.start + UP * height, facing=line.heading)
        return line.heading

    def _key_for(self, hero: Swinger) -> str:
        return best_times.key_of(hero.world, self.route, hero.tuning)

    def _recall_earlier(self, hero: Swinger) -> str:
        """An earlier time stays in sight. Its ghost races until the level as it is has a best."""
        times = self._stored.value
        runs = earlier_times.earlier_runs(times, hero.world, hero.tuning)
        self._earlier = runs.get(self.route.name)
        if self._key in times.runs:
            if self._earlier and not self._earlier.ghost:
                self._earlier = None
            return ""
        if self._earlier and not self.ghost:
            self.ghost = self._earlier.ghost
        return earlier_times.notice(runs, self.route.name)

    def _run_to_keep(self, hero: Swinger) -> best_times.Best:
        level = hero.world._level.name
        return best_times.Best(
            level=level, route=self.route.name, seconds=self.seconds, splits=self.splits
        )
