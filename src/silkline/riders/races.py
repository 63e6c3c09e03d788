"""Many races at once, on a `Crowd`. It knows nothing of Gymnasium."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from silkline._core.collision.volleys import own_volleys
from silkline._core.entries import nearest_surface
from silkline._core.riders import race
from silkline._core.roster import FullBody
from silkline._core.runtime.crew import together
from silkline._core.runtime.record import Table
from silkline._core.runtime.shares import MOST_THREADS
from silkline._system.threads import cores
from silkline.crowd import Crowd
from silkline.errors import BadValueError
from silkline.levels.polylines import points_at
from silkline.riders import rider
from silkline.riders.routes import SHORTEST, best_routes
from silkline.spatial import checks
from silkline.spatial.checks import Floats, expect
from silkline.spatial.values import Vec3
from silkline.tuning import Tuning
from silkline.world import World

# Starts lie this many metres apart along a route.
START_SPACING = 10.0
# A start has this much room, in metres: more than its jitter can take up.
START_ROOM = 2.0 * rider.JITTER + 1.0
ROWS_A_THREAD = 64

_BLANK = FullBody.blank()

Singles = NDArray[np.float32]


def _courses(world: World, distance: float) -> Floats:
    """Each is a start, a heading, and a goal at the street's height."""
    found, terrain = [], world._level.terrain
    for street in best_routes(world):
        for route in (street, street.reversed()):
            for station in np.arange(0.0, max(route.length - distance, 1.0), START_SPACING):
                pilot = rider.Autopilot(route, progress=station)
                start, _ = rider.flying_start(world, pilot)
                x, y = points_at(route.points, np.array([station + distance]))[0]
                if not nearest_surface(world._scene.view, start, 0.0, START_ROOM).found:
                    z = terrain.height_at((x, y)) if terrain else start.z - rider.START_HEIGHT
                    found.append((start, pilot.heading, Vec3(x, y, float(z))))
    if not found:
        raise BadValueError(
            f"No route of this world has room to start {rider.START_HEIGHT:g} m above it. Use an "
            "outdoor level."
        )
    return np.array(found)


class Races:
    def __init__(
        self,
        count: int,
        world: World | None,
        tuning: Tuning | None,
        distance: float,
        ticks: int,
        threads: int | None,
    ) -> None:
        self.ticks = checks.whole_number(ticks, "ticks", least=1)
        self.threads = min(cores(), max(count // ROWS_A_THREAD, 1))
        if threads is not None:
            self.threads = checks.whole_number(threads, "threads", least=1)
        tuning = Tuning().replace({"assist.strength": 0.0}) if tuning is None else tuning
        expect(tuning, Tuning, "tuning", 'Tuning.preset("arcade")')
        length = checks.number(distance, "distance", least=SHORTEST, unit="m")
        world = World.city() if world is None else world
        self.crowd = Crowd(world, np.zeros((count, 3)), tuning=tuning)
        self._courses = Table.over(race.Course, _courses(world, length))
        self._racers = Table(race.Racer, count)
        self._actions, self._seen = Table(race.Action, count), Table(race.Observation, count)
        self._draws = Table(race.Draw, count)
        self._steers_by_body = tuning._knobs.swing.steers_by_body
        self.seconds_a_step = self.ticks / tuning.tick_rate

    @property
    def racers(self) -> NDArray[Any]:
        # Not kept, as a copy of a view would be cut off from the copy of its table.
        return self._racers.columns

    def start(self, rows: NDArray[np.intp], dice: Sequence[np.random.Generator]) -> None:
        """Put rows on the start, each by its own dice, with no memory of their last race."""
        draws = self._draws.columns[: len(rows)]
        draws["row"] = rows
        # All of a draw but its row is shares.
        for each, shares in zip(dice, draws.view(float).reshape(-1, 8)[:, 1:], strict=True):
            each.random(out=shares)
        memory = *self.crowd._store.tables, self.crowd._members, self._racers, self._courses
        with self.crowd._whole():
            race.line_up(*memory, self._draws, len(rows), _BLANK, rider.START_SPEED, rider.JITTER)

    def act(
        self,
        actions: ArrayLike,
        shape: tuple[int, ...],
        *,
        is_drawn: bool = False,
        idle: NDArray[np.bool_] | bool = False,
    ) -> None:
        """The `idle` rows are about to start again, and are not run on."""
        given = checks.floats(actions, "The action")
        if given.shape != shape:
            raise BadValueError(f"The action must have the shape {shape}, not {given.shape}.")
        self._actions.memory.view(float).reshape(shape)[:] = given
        race.take_actions(self._racers, self.crowd._members, self._actions)
        self.crowd._members.columns["is_idle"] = idle
        # No observation or reward depends on the lean.
        self.crowd._leans = is_drawn or self._steers_by_body
        self.crowd.step(self.ticks, self.threads)

    def observe(self) -> Singles:
        crowd, seen = self.crowd, self._seen
        memory = crowd.world._scene.view, *crowd._store.tables, crowd._members, self._racers
        threads = min(self.threads, len(crowd), MOST_THREADS)
        values = *memory, self.seconds_a_step, seen, own_volleys(threads)
        if terrain := crowd.world._level.terrain:
            # The kernel takes the goal's height for the street's, and wants it under the body.
            heights = self.racers["goal"][:, 2].copy()
            self.racers["goal"][:, 2] = terrain.height_at(crowd.positions[:, :2])
        together(race.observe, range(len(crowd)), threads, *values)
        if terrain:
            self.racers["goal"][:, 2] = heights
        readings: Singles = seen.memory.view(np.float32).copy()
        return readings.reshape(len(crowd), race.OBSERVATIONS)

    def facts(self) -> dict[str, NDArray[Any]]:
        return {
            "is_success": self.racers["has_arrived"].copy(),
            "distance": self.racers["distance"].copy(),
        }
