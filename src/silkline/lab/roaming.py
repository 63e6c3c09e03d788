"""The roam test: head straight across a level, and measure the hero and the camera."""

import math
import random
import statistics
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from silkline.camera import RESTING_PITCH, CameraView, ChaseCamera
from silkline.errors import BadValueError
from silkline.input import Input
from silkline.spatial.checks import Floats
from silkline.state import State
from silkline.swinger import Swinger
from silkline.tuning import Tuning
from silkline.world import World

# A trip's length, and how near its goal counts as there, in metres.
LENGTH, ARRIVAL = 400.0, 25.0
FRAME, MOST_FRAMES = 1.0 / 60.0, 3600
# A surface this far above the ground, in metres, is a building's. With no terrain, that is at 0.
BUILT = 3.0
# A start lies within this many metres, each way, of a piece of a building.
SCATTER = 40.0
# The height of the body's centre at the start, and the room round it, in metres.
START_HEIGHT, START_ROOM = 0.95, 2.0
# A trip's line is sounded at this many points, and one of the last few must be on a building.
SOUNDINGS, LAST_SOUNDINGS = 41, 5
LEAST_BUILT_SHARE = 0.25
# After this many unsuitable lines in a row, the level is taken to have no trips.
MOST_DRAWS = 5000
# Each frame the player turns by this share of the aim's error, up to this many degrees.
TURN_SHARE, MOST_TURN = 0.2, 6.0
# Too small a turn to see, in degrees. It keeps the camera from drifting.
TOUCH = 1e-9
# Below this speed, in m/s, the hero has stalled.
STALL_SPEED = 5.0
# The camera hides the hero within this distance, and pops if that changes by this in a frame.
HIDDEN, POP = 0.9, 0.5

FIGURES = {
    "arrived": ("Arrived", "{:.1%}"),
    "speed": ("Speed, m/s", "{:.1f}"),
    "stalled_seconds": ("Stalled, s a trip", "{:.2f}"),
    "on_a_rope": ("On a rope", "{:.1%}"),
    "hero_hidden": ("Hero hidden", "{:.2%}"),
    "pops_a_minute": ("Camera pops a minute", "{:.2f}"),
}


@dataclass(frozen=True)
class Trip:
    """`heading` is level, and of length 1."""

    start: tuple[float, float]
    heading: tuple[float, float]

    def point_at(self, distance: float) -> tuple[float, float]:
        (x, y), (east, north) = self.start, self.heading
        return x + east * distance, y + north * distance

    @property
    def goal(self) -> tuple[float, float]:
        return self.point_at(LENGTH)


@dataclass(frozen=True)
class Journey:
    """How a trip went, with a row for each frame. `booms` are the camera's distances."""

    trip: Trip
    path: Floats
    speeds: Floats
    ropes: Floats
    booms: Floats

    @property
    def seconds(self) -> float:
        return len(self.path) * FRAME

    @property
    def has_arrived(self) -> bool:
        return len(self.path) < MOST_FRAMES

    @property
    def speed(self) -> float:
        """Toward the goal, so a detour earns nothing."""
        return (LENGTH - math.dist(self.path[-1], self.trip.goal)) / self.seconds


def _ground_at(world: World, place: tuple[float, float]) -> float:
    terrain = world._level.terrain
    return float(terrain.height_at(place)) if terrain else 0.0


def _has_open_start(world: World, trip: Trip) -> bool:
    above = (*trip.start, _ground_at(world, trip.start) + 1500.0)
    return not world.spherecast(above, (0, 0, -1), 1500.0 - BUILT, START_ROOM)


def _is_suitable(world: World, trip: Trip) -> bool:
    if not _has_open_start(world, trip):
        return False
    is_built: list[bool] = []
    # From the far end, which rules most lines out.
    for n in reversed(range(SOUNDINGS)):
        if len(is_built) == LAST_SOUNDINGS and not any(is_built):
            return False
        place = trip.point_at(n * LENGTH / (SOUNDINGS - 1))
        ground = _ground_at(world, place)
        hit = world.raycast((*place, ground + 2000.0), (0, 0, -1), 3000.0)
        if hit is None:
            return False
        is_built.append(hit.point.z > ground + BUILT)
    return sum(is_built) >= LEAST_BUILT_SHARE * SOUNDINGS


def plan_trips(world: World, seed: int, count: int, detailed: World | None = None) -> list[Trip]:
    """The first `count` trips of a seed, less any whose start the `detailed` world blocks."""
    corners, dice = world.triangles, random.Random(seed)
    terrain = world._level.terrain
    heights = corners[..., 2] - (terrain.height_at(corners[..., :2]) if terrain else 0.0)
    sites = corners[(heights > BUILT).all(axis=1)].mean(axis=1)

    def next_trip() -> Trip:
        for _ in range(MOST_DRAWS if len(sites) else 0):
            x, y = (
                float(each) + dice.uniform(-SCATTER, SCATTER)
                for each in sites[dice.randrange(len(sites)), :2]
            )
            bearing = dice.uniform(0.0, math.tau)
            trip = Trip((x, y), (math.sin(bearing), math.cos(bearing)))
            if _is_suitable(world, trip) and _has_open_start(detailed or world, trip):
                return trip
        raise BadValueError(
            f"This level has too few trips to roam. A trip starts on open ground at height 0, or "
            f"on the terrain, and runs {LENGTH:g} m, a quarter of it over buildings more than "
            f"{BUILT:g} m tall. Use a larger or denser level, or check its scale with `silkline "
            "inspect`."
        )

    return [next_trip() for _ in range(count)]


def _turn_toward(camera: ChaseCamera, east: float, north: float) -> None:
    def eased(error: float) -> float:
        return max(-MOST_TURN, min(TURN_SHARE * error, MOST_TURN))

    x, y, z = camera.look
    across = math.remainder(math.atan2(east, north) - math.atan2(x, y), math.tau)
    rise = RESTING_PITCH - math.degrees(math.asin(z))
    camera.turn(eased(math.degrees(across)) or TOUCH, eased(rise))


def frames_of(world: World, trip: Trip, tuning: Tuning) -> Iterator[tuple[State, CameraView]]:
    facing, goal = (*trip.heading, 0.0), trip.goal
    height = _ground_at(world, trip.start) + START_HEIGHT
    hero = Swinger(world, (*trip.start, height), facing=facing, tuning=tuning)
    camera, state = ChaseCamera(world, facing), hero.state
    for _ in range(MOST_FRAMES):
        _turn_toward(camera, goal[0] - state.position.x, goal[1] - state.position.y)
        state = hero.advance(FRAME, Input(move=(0, 1), look=camera.look, swing=True))
        yield state, camera.update(state, FRAME)
        if math.dist(state.position[:2], goal) <= ARRIVAL:
            return


def travel(world: World, trip: Trip, tuning: Tuning) -> Journey:
    rows = np.array(
        [
            (
                *state.position[:2],
                math.hypot(*state.velocity),
                len(state.ropes),
                math.dist(state.position, view.position),
            )
            for state, view in frames_of(world, trip, tuning)
        ]
    )
    return Journey(trip, rows[:, :2], speeds=rows[:, 2], ropes=rows[:, 3], booms=rows[:, 4])


def figures_of(journeys: Sequence[Journey]) -> dict[str, float]:
    frames = sum(len(each.path) for each in journeys)
    stalled = sum(int((each.speeds < STALL_SPEED).sum()) for each in journeys)
    pops = sum(int((np.abs(np.diff(each.booms)) > POP).sum()) for each in journeys)
    return {
        "arrived": sum(each.has_arrived for each in journeys) / len(journeys),
        "speed": statistics.median(each.speed for each in journeys),
        "stalled_seconds": stalled * FRAME / len(journeys),
        "on_a_rope": sum(int((each.ropes > 0).sum()) for each in journeys) / frames,
        "hero_hidden": sum(int((each.booms < HIDDEN).sum()) for each in journeys) / frames,
        "pops_a_minute": pops / (frames * FRAME / 60.0),
    }
