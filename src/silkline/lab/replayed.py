"""Between rides and replays."""

import numpy as np

from silkline._core.collision.geometry import NO_PART
from silkline._core.model.body import Command
from silkline._core.model.events import NO_HAND, note
from silkline._core.model.names import Reason
from silkline._core.riders.track import Sample, sample_once
from silkline._core.roster import FullBody
from silkline._core.runtime.record import Table
from silkline._system.files import PathLike, replacing
from silkline.input import unpacked
from silkline.levels.polylines import without_repeats
from silkline.replays.playhead import Rebuilder
from silkline.replays.recorder import Recorder
from silkline.replays.replay import Replay
from silkline.riders import rider
from silkline.riders.routes import Route
from silkline.spatial import checks
from silkline.swinger import Swinger
from silkline.tuning import Tuning
from silkline.world import World


def record(world: World, tuning: Tuning, route: Route, path: PathLike) -> None:
    autopilot = rider.Autopilot(route)
    hero = Swinger(world, *rider.flying_start(world, autopilot), autopilot.heading, tuning)
    notes = {"route": route.name, "points": route.points.tolist()}
    # A recorder keeps what it has when it is stopped, but here only the whole ride is of use.
    with replacing(path) as scratch, Recorder(hero, scratch, notes):
        for stretch in rider.stretches(world, tuning, route):
            for command in stretch.track["command"][1:]:
                hero.step(unpacked(Command(command.tobytes())))


def _route_of(replay: Replay) -> Route | None:
    match replay.notes:
        case {"route": str(name), "points": [_, _, *_] as points}:
            return Route(name, without_repeats(checks.rows(points, "the route", 2)))
    return None


def _stored_body(replay: Replay, tick: int) -> bytes:
    body = replay._body(tick)
    for event in replay._events_of(tick):
        note(body.log, event.kind, Reason.NONE, NO_HAND, event.point, event.speed, NO_PART)
    body.log.told = body.log.count
    return bytes(body.memory)


def ride_of(replay: Replay, rebuilder: Rebuilder | None) -> rider.Ride:
    """Exact, with forces, for as long as running it again matches; from the stored path after."""
    path = without_repeats(
        np.concatenate([replay._positions[::60, :2], replay._positions[-1:, :2]])
    )
    given = _route_of(replay)
    route = given or Route(
        "free play", path if len(path) > 1 else path + np.array([[0, 0], [0, 1e-3]])
    )
    autopilot, samples = rider.Autopilot(route), Table(Sample, replay.ticks + 1)
    # Before running it again, which moves the parts.
    street = rider.street_height(rebuilder.world, autopilot.start) if rebuilder else 0.0
    exact = replay._matching_bodies(rebuilder) if rebuilder else iter(())
    for tick in range(replay.ticks + 1):
        body = FullBody.copy_of(next(exact, None) or _stored_body(replay, tick))
        sample_once(body, autopilot.pilot, autopilot.waypoints, samples, tick)
    track = samples.columns
    if given is None:
        # With no route, progress is the way gone, teleports apart.
        track["time"] = replay._times
        track["progress"][1:] = np.cumsum(
            np.hypot(*track["velocity"][1:, :2].T) * np.diff(replay._times)
        )
    finished = given is not None and autopilot.pilot.finished
    terrain = rebuilder.world._level.terrain if rebuilder else None
    return rider.Ride(route, replay.tuning, track, finished, street, terrain)
