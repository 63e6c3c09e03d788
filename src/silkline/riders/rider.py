"""Puts the scripted rider on a route."""

import copy
import math
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from silkline._core.maths.vector import DOWN, UP, ZERO, unit
from silkline._core.model.body import Command
from silkline._core.riders import pilot as core
from silkline._core.riders.pilot import Style
from silkline._core.riders.track import Sample, pilot_once, ride_route
from silkline._core.runtime.record import Table
from silkline.input import Input, unpacked
from silkline.levels.polylines import points_at, stations
from silkline.levels.terrain.ground import Terrain
from silkline.riders.routes import Route
from silkline.spatial.checks import Floats
from silkline.spatial.values import Vec3
from silkline.swinger import Swinger
from silkline.tuning import Tuning
from silkline.world import World

START_HEIGHT, START_SPEED = 40.0, 15.0
# The most by which a start is moved, in metres and in m/s.
JITTER = 2.0
# A ride has failed when it has taken as long as this speed, in m/s, would.
SLOWEST = 8.0
# A ride is made this many ticks at a time, which bounds its memory and the wait for Ctrl+C.
STRETCH_TICKS = 4096

Track = NDArray[Any]


@dataclass(frozen=True, eq=False)
class Ride:
    """A whole ride, or a stretch of one, which begins with the last sample of the one before."""

    route: Route
    tuning: Tuning
    # One `Sample` a tick, from the start.
    track: Track
    finished: bool
    # At the start, and so everywhere unless there is a `terrain`.
    street_height: float
    terrain: Terrain | None = None

    @property
    def street_heights(self) -> Floats:
        """Under each sample."""
        if self.terrain:
            return self.terrain.height_at(self.track["position"][:, :2])
        return np.full(len(self.track), self.street_height)


class Autopilot:
    """The rider's memory. Call it with the hero, before a tick, for that tick's input."""

    def __init__(self, route: Route, style: Style = Style.STEADY, progress: float = 0.0) -> None:
        self.route = route
        along = stations(route.points)
        self.waypoints = Table(core.Waypoint, len(along))
        columns = self.waypoints.columns
        columns["point"][:, :2], columns["station"] = route.points, along
        self.pilot = core.Pilot.blank()
        self.pilot.style, self.pilot.progress = style, progress
        self.pilot.segment = int(np.clip(np.searchsorted(along, progress) - 1, 0, len(along) - 2))
        here, ahead = points_at(route.points, np.array([progress, progress + core.LOOK_AHEAD]))
        self.start = Vec3(float(here[0]), float(here[1]), 0.0)
        self.heading = unit(Vec3(float(ahead[0]), float(ahead[1]), 0.0) - self.start)
        self.pilot.lagged_look = self.heading

    def __call__(self, hero: Swinger) -> Input:
        command, calm = Command.blank(), core.Tremor.blank()
        pilot_once(hero.tuning._packed, hero._body, self.pilot, self.waypoints, calm, command)
        return unpacked(command)


def street_height(world: World, place: Vec3) -> float:
    if terrain := world._level.terrain:
        return float(terrain.height_at(place[:2]))
    if world._level.has_ground:
        return 0.0
    hit = world.raycast(place + UP * 1e5, DOWN)
    return hit.point.z if hit else 0.0


def flying_start(
    world: World, autopilot: Autopilot, jitter: np.random.Generator | None = None
) -> tuple[Vec3, Vec3]:
    """The position and the velocity that a ride begins with."""

    def nudge() -> Vec3:
        if jitter is None:
            return ZERO
        return unit(Vec3(*jitter.normal(size=3).tolist())) * (JITTER * math.cbrt(jitter.random()))

    height = street_height(world, autopilot.start) + START_HEIGHT
    return autopilot.start + UP * height + nudge(), autopilot.heading * START_SPEED + nudge()


def _run(
    hero: Swinger, autopilot: Autopilot, seconds: float, dice: np.random.Generator
) -> Iterator[Ride]:
    ticks, pilot = math.ceil(seconds * hero.tuning.tick_rate), autopilot.pilot
    sizes = [min(STRETCH_TICKS, ticks - done) for done in range(0, ticks, STRETCH_TICKS)] or [0]
    is_shaky = pilot.style == Style.SHAKY
    if is_shaky:
        # A seed gives two draws for the start and for each tick, and then the first errors.
        ahead = copy.deepcopy(dice)
        for size in (1, *sizes):
            ahead.standard_normal(2 * size)
        pilot.yaw_error = core.YAW_WANDER * ahead.standard_normal()
        pilot.pitch_error = core.PITCH_WANDER * ahead.standard_normal()
        dice.standard_normal(2)
    street, last = street_height(hero.world, autopilot.start), None
    for size in sizes:
        tremors, samples = Table(core.Tremor, 1 + size), Table(Sample, 1 + size)
        if is_shaky:
            dice.standard_normal(out=tremors.memory.view(np.float64)[2:])
        if last is not None:
            samples.columns[0] = last
        scene, knobs, first = hero.world._scene.view, hero.tuning._packed, int(last is not None)
        taken = ride_route(
            scene, knobs, hero._body, pilot, autopilot.waypoints, tremors, samples, first
        )
        track, terrain = samples.columns[:taken], hero.world._level.terrain
        yield Ride(autopilot.route, hero.tuning, track, pilot.finished, street, terrain)
        if pilot.finished:
            return
        last = samples.columns[taken - 1]


def tracks_of(stretches: Iterable[Ride]) -> Iterator[Track]:
    """Each sample once."""
    for index, stretch in enumerate(stretches):
        yield stretch.track[1 if index else 0 :]


def _joined(stretches: Iterable[Ride]) -> Ride:
    every = list(stretches)
    # As bytes, because NumPy joins records a field at a time, and without their padding.
    memory = np.concatenate([track.view(np.uint8) for track in tracks_of(every)])
    return replace(every[-1], track=memory.view(Sample.dtype))


def stretches(
    world: World, tuning: Tuning, route: Route, style: Style = Style.STEADY, seed: int | None = None
) -> Iterator[Ride]:
    """One run of the ride test, ridden as it is asked for. With no seed, there is no jitter."""
    autopilot, dice = Autopilot(route, style), np.random.default_rng(seed or 0)
    position, velocity = flying_start(world, autopilot, None if seed is None else dice)
    hero = Swinger(world, position, velocity, autopilot.heading, tuning)
    return _run(hero, autopilot, route.length / SLOWEST, dice)


def ride(
    world: World, tuning: Tuning, route: Route, style: Style = Style.STEADY, seed: int | None = None
) -> Ride:
    """The same run, all at once."""
    return _joined(stretches(world, tuning, route, style, seed))


def ride_from_standing(
    world: World, tuning: Tuning, route: Route, progress: float, seconds: float
) -> Ride:
    autopilot = Autopilot(route, progress=progress)
    height = street_height(world, autopilot.start) + tuning.body.half_spine + tuning.body.reach
    hero = Swinger(world, autopilot.start + UP * height, facing=autopilot.heading, tuning=tuning)
    return _joined(_run(hero, autopilot, seconds, np.random.default_rng(0)))
