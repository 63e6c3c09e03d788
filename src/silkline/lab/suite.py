"""The ride test: many rides along many routes, summed up."""

import threading
import zlib
from array import array
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import CancelledError, ThreadPoolExecutor, wait
from dataclasses import asdict, dataclass, field
from typing import Any, NamedTuple

import numpy as np

from silkline._core.riders.pilot import Style
from silkline._system.threads import cores
from silkline.lab import metrics
from silkline.lab.metrics import Figures, Swing
from silkline.riders import rider
from silkline.riders.routes import Route, routes_of
from silkline.tuning import Tuning
from silkline.world import World

# A standing start is good if it reaches this speed, in m/s, within this many seconds.
STANDING_SPEED, STANDING_SECONDS = 20.0, 6.0
# No standing start is nearer than this to the finish, in metres, where the ride would end first.
STANDING_ROOM = 100.0
# Results are waited for this long at a time, because on Windows a wait does not hear Ctrl+C.
WAIT_SECONDS = 0.2

# How each figure of a `Summary` is titled and written.
FIGURES = {
    "runs": ("Runs", "{}"),
    "finished": ("Finished", "{:.1%}"),
    "clean": ("Clean", "{:.1%}"),
    "clean_shaky": ("Clean, shaky rider", "{:.1%}"),
    "speed": ("Speed, m/s", "{:.1f}"),
    "speed_timed": ("Speed with timed jumps, m/s", "{:.1f}"),
    "real_swings": ("Real swings", "{:.1%}"),
    "swing_seconds": ("Swing, s", "{:.2f}"),
    "roll": ("Roll, degrees", "{:.1f}"),
    "sway": ("Sway, m", "{:.1f}"),
    "standing_start": ("Standing starts", "{:.1%}"),
    "top_speed": ("Top speed, m/s", "{:.1f}"),
    "top_acceleration": ("Top acceleration, m/s^2", "{:.1f}"),
    "top_turn_rate": ("Top turn rate, degrees/s", "{:.0f}"),
}


class Course(NamedTuple):
    """A route in its world, and the column of the table that it counts toward."""

    column: str
    world: World
    route: Route


def _numbers() -> "array[float]":
    return array("d")


@dataclass
class Tally:
    """Of many runs, only what a `Summary` needs: counts, tops, and numbers to take medians of."""

    counts: Counter[str] = field(default_factory=Counter)
    tops: dict[str, float] = field(default_factory=dict)
    numbers: "defaultdict[str, array[float]]" = field(default_factory=lambda: defaultdict(_numbers))

    def count(self, name: str, is_true: bool) -> None:
        self.counts[name] += is_true
        self.counts[f"{name}, of"] += 1

    def share(self, name: str) -> float:
        return self.counts[name] / max(self.counts[f"{name}, of"], 1)

    def median(self, name: str) -> float:
        return float(np.median(self.numbers.get(name) or [0.0]))

    def raise_tops(self, figures: dict[str, Any]) -> None:
        for name, value in figures.items():
            if name.startswith("top_"):
                self.tops[name] = max(self.tops.get(name, 0.0), value)

    def add(self, other: "Tally") -> None:
        self.counts.update(other.counts)
        self.raise_tops(other.tops)
        for name, values in other.numbers.items():
            self.numbers[name].extend(values)


@dataclass(frozen=True)
class Summary:
    """Shares are from 0 to 1. The rest are medians, but for the `top_` figures."""

    runs: int
    finished: float
    clean: float
    clean_shaky: float
    speed: float
    speed_timed: float
    real_swings: float
    swing_seconds: float
    roll: float
    sway: float
    standing_start: float
    top_speed: float
    top_acceleration: float
    top_turn_rate: float

    def as_dict(self) -> dict[str, Any]:
        return asdict(self)


def summarise(*tallies: Tally) -> Summary:
    tally = Tally()
    for each in tallies:
        tally.add(each)
    shares = ("finished", "clean", "clean_shaky", "real_swings", "standing_start")
    medians = ("speed", "speed_timed", "swing_seconds", "roll", "sway")
    return Summary(
        runs=len(tally.numbers["speed"]),
        **{name: tally.share(name) for name in shares},
        **{name: tally.median(name) for name in medians},
        **tally.tops,
    )


def _until(stop: threading.Event | None, stretches: Iterable[rider.Ride]) -> Iterator[rider.Ride]:
    for stretch in stretches:
        if stop is not None and stop.is_set():
            raise CancelledError
        yield stretch


def ride_course(
    course: Course,
    tuning: Tuning,
    runs: int,
    steady_only: bool = False,
    stop: threading.Event | None = None,
) -> Tally:
    """Ride a route `runs` times each way. The jitter depends on the route alone."""
    tally, world = Tally(), course.world

    def measure(route: Route, style: Style, seed: int) -> tuple[Figures, list[Swing]]:
        stretches = _until(stop, rider.stretches(world, tuning, route, style, seed))
        return metrics.measure(stretches, find_swings=style == Style.STEADY)

    for route in (course.route, course.route.reversed()):
        dice = np.random.default_rng(zlib.crc32(route.points.round(2).tobytes()))
        for seed in dice.integers(1 << 62, size=runs).tolist():
            steady, swings = measure(route, Style.STEADY, seed)
            tally.count("finished", steady.finished)
            tally.count("clean", steady.clean)
            tally.raise_tops(vars(steady))
            tally.numbers["speed"].append(steady.speed)
            for swing in swings:
                tally.count("real_swings", swing.is_real)
                tally.numbers["swing_seconds"].append(swing.seconds)
                tally.numbers["roll"].append(swing.roll_degrees)
                tally.numbers["sway"].append(swing.sway)
            if steady_only:
                continue
            shaky, _ = measure(route, Style.SHAKY, seed)
            tally.count("clean_shaky", shaky.clean)
            tally.raise_tops(vars(shaky))
            tally.numbers["speed_timed"].append(measure(route, Style.TIMED, seed)[0].speed)
            progress = dice.uniform(0.0, max(route.length - STANDING_ROOM, 0.0))
            track = rider.ride_from_standing(world, tuning, route, progress, STANDING_SECONDS).track
            fastest = np.linalg.norm(track["velocity"], axis=1).max()
            tally.count("standing_start", bool(fastest >= STANDING_SPEED))
    return tally


def city_courses(seeds: Iterable[int], *, detail: bool = False) -> Iterator[Course]:
    for seed in seeds:
        world = World.city(seed, detail=detail)
        for route in routes_of(world):
            yield Course("Straight" if len(route.points) == 2 else "Two corners", world, route)


def level_courses(world: World, routes: Iterable[Route]) -> Iterator[Course]:
    for route in routes:
        yield Course(route.name if route.sparse else world._level.name, world, route)


def by_column(courses: Sequence[Course], tallies: Iterable[Tally]) -> dict[str, Summary]:
    columns: dict[str, list[Tally]] = {}
    for course, tally in zip(courses, tallies, strict=True):
        columns.setdefault(course.column, []).append(tally)
    return {name: summarise(*column) for name, column in columns.items()}


def ride_all(
    courses: Sequence[Course],
    tuning: Tuning,
    runs: int,
    report: Callable[[int, int], None] = lambda done, total: None,
    steady_only: bool = False,
) -> list[Tally]:
    tallies, stop = [], threading.Event()
    with ThreadPoolExecutor(min(cores(), 4)) as pool:
        try:
            jobs = [
                pool.submit(ride_course, each, tuning, runs, steady_only, stop) for each in courses
            ]
            for job in jobs:
                while not wait([job], WAIT_SECONDS).done:
                    pass
                tallies.append(job.result())
                report(len(tallies), len(courses))
        finally:
            # After Ctrl+C or a failure, the threads must not ride on.
            stop.set()
            pool.shutdown(cancel_futures=True)
    return tallies
