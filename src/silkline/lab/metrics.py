"""The figures of one ride."""

from collections.abc import Iterable
from dataclasses import asdict, dataclass, replace
from typing import Any, NamedTuple

import numpy as np

from silkline._core.model.events import NO_HAND
from silkline._core.model.names import Mode, is_grounded
from silkline._core.runtime.record import code_of
from silkline.levels.polylines import points_at
from silkline.riders.rider import Ride, Track
from silkline.spatial.checks import Floats

# A hit that takes more than this, in m/s, spoils a ride.
HARD_HIT = 8.0
# A floor within this of the street's height, in metres, is the street.
KERB = 1.0
# A real swing lasts this long, drops and then rises this far, and turns up through this angle.
REAL_SECONDS, REAL_DEPTH, REAL_DEGREES = (1.2, 3.0), 2.0, 45.0


class Swing(NamedTuple):
    first: int
    last: int
    seconds: float
    is_real: bool
    roll_degrees: float
    sway: float


@dataclass(frozen=True)
class Figures:
    route: str
    finished: bool
    clean: bool
    seconds: float
    distance: float
    speed: float
    swings: int
    real_swings: int
    hits: int
    street_touches: int
    wall_runs: int
    top_speed: float
    top_acceleration: float
    top_turn_rate: float

    def as_dict(self) -> dict[str, Any]:
        return asdict(self)


def roll_degrees(track: Track) -> Floats:
    """How far the body's right side dips below the level."""
    w, x, y, z = track["rotation"].T
    degrees: Floats = np.degrees(np.arcsin(np.clip(2.0 * (w * y - x * z), -1.0, 1.0)))
    return degrees


def side_offsets(ride: Ride) -> Floats:
    """How far to the right of the route the body is."""
    progress, line = ride.track["progress"], ride.route.points
    east, north = (points_at(line, progress + 1.0) - points_at(line, progress - 1.0)).T
    away_east, away_north = (ride.track["position"][:, :2] - points_at(line, progress)).T
    offsets: Floats = (away_east * north - away_north * east) / np.hypot(east, north).clip(1e-9)
    return offsets


def _swing(first: int, pieces: list[Floats], began: float) -> Swing:
    times, heights, climbs, rolls, sides = np.concatenate(pieces, axis=1)
    bottom, seconds = int(heights.argmin()), float(times[-1] - began)
    depth = min(heights[: bottom + 1].max(), heights[bottom:].max()) - heights[bottom]
    turned = climbs[bottom:].max() - climbs[: bottom + 1].min()
    is_real = REAL_SECONDS[0] <= seconds <= REAL_SECONDS[1]
    is_real = bool(is_real and depth >= REAL_DEPTH and turned >= REAL_DEGREES)
    last = first + len(times) - 1
    return Swing(first, last, seconds, is_real, float(rolls.max()), float(np.ptp(sides)))


class _Swings:
    """Finds the swings of a ride, a stretch at a time."""

    def __init__(self) -> None:
        self.ended: list[Swing] = []
        self._ticks = 0
        # The swing under way: its first tick, its pieces so far, and the time before it.
        self._open: tuple[int, list[Floats], float] | None = None

    def add(self, ride: Ride) -> None:
        track, fresh = ride.track, 1 if self._ticks else 0
        velocity, times = track["velocity"], track["time"]
        climbs = np.degrees(np.arctan2(velocity[:, 2], np.hypot(velocity[:, 0], velocity[:, 1])))
        heights, rolls = track["position"][:, 2], np.abs(roll_degrees(track))
        columns = np.array([times, heights, climbs, rolls, side_offsets(ride)])
        starts = np.flatnonzero(track["attached"][fresh:]) + fresh
        is_end = (track["hand"] == NO_HAND) | track["attached"]
        ends = np.append(np.flatnonzero(is_end), len(track))

        def go_on(first: int, after: int) -> None:
            if self._open is not None:
                end = ends[np.searchsorted(ends, after, "right")]
                self._open[1].append(columns[:, first:end])
                if end < len(track):
                    self.ended.append(_swing(*self._open))
                    self._open = None

        go_on(1, 0)
        for first in starts.tolist():
            self._open = self._ticks + first, [], times[first - 1]
            go_on(first, first)
        self._ticks += len(track) - 1

    def all(self) -> list[Swing]:
        return self.ended + ([_swing(*self._open)] if self._open else [])


def swings_of(ride: Ride) -> list[Swing]:
    """Every spell on one rope, the last included though the finish may cut it short."""
    swings = _Swings()
    swings.add(ride)
    return swings.all()


def whole_swings(ride: Ride, swings: list[Swing]) -> list[Swing]:
    return [swing for swing in swings if swing.last < len(ride.track) - 1]


def _sizes(vectors: Floats) -> Floats:
    sizes: Floats = np.sqrt(np.einsum("ij,ij->i", vectors, vectors))
    return sizes


def _counts_and_tops(ride: Ride, is_first: bool) -> tuple[list[int], list[float]]:
    track, fresh = ride.track, 0 if is_first else 1
    ticks = np.diff(track["time"])
    on_floor = (
        np.isin(track["mode"], [code_of(each) for each in Mode if is_grounded(each)])
        | track["landed"]
    )
    on_street = on_floor & (track["floor_height"] < ride.street_heights + KERB)
    on_wall = track["mode"] == code_of(Mode.WALL)
    touches, wall_runs = (
        np.diff(each.astype(int), prepend=0) == 1 for each in (on_street, on_wall)
    )
    counts = [int(each[fresh:].sum()) for each in (track["impact"] > HARD_HIT, touches, wall_runs)]
    on_surface = on_floor | on_wall
    in_contact = (track["impact"][1:] > 0.0) | on_surface[1:] | on_surface[:-1]
    accelerations = _sizes(np.diff(track["velocity"], axis=0)) / ticks
    cosines = np.abs(np.einsum("ij,ij->i", track["rotation"][1:], track["rotation"][:-1]))
    return counts, [
        track["progress"].max(),
        _sizes(track["velocity"]).max(),
        accelerations[~in_contact].max(initial=0.0),
        (np.degrees(2 * np.arccos(cosines.clip(max=1))) / ticks).max(initial=0),
    ]


def measure(stretches: Iterable[Ride], *, find_swings: bool = True) -> tuple[Figures, list[Swing]]:
    """A ride's figures, and the swings that its finish did not cut short. It keeps no stretch.

    Finding the swings is most of the work. Without it, there are none in the figures either.
    """
    found, parts, began = _Swings(), [], 0.0
    for index, ride in enumerate(stretches):
        began = began if index else ride.track["time"][0]
        parts.append(_counts_and_tops(ride, is_first=index == 0))
        if find_swings:
            found.add(ride)
    hits, touches, wall_runs = np.sum([counts for counts, _ in parts], axis=0).tolist()
    furthest, speed, acceleration, turn_rate = np.max([tops for _, tops in parts], axis=0).tolist()
    swings, seconds = found.all(), float(ride.track["time"][-1] - began)
    distance = ride.route.length if ride.finished else furthest
    figures = Figures(
        route=ride.route.name,
        finished=ride.finished,
        clean=ride.finished and touches == hits == wall_runs == 0,
        seconds=seconds,
        distance=distance,
        speed=distance / seconds if seconds else 0.0,
        swings=len(swings),
        real_swings=sum(swing.is_real for swing in swings),
        hits=hits,
        street_touches=touches,
        wall_runs=wall_runs,
        top_speed=speed,
        top_acceleration=acceleration,
        top_turn_rate=turn_rate,
    )
    return figures, found.ended


def figures_of(ride: Ride, swings: list[Swing] | None = None) -> Figures:
    figures, _ = measure([ride])
    if swings is None:
        return figures
    return replace(figures, swings=len(swings), real_swings=sum(each.is_real for each in swings))
