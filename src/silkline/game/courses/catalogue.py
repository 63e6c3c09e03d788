"""The courses of one level and tuning, laid a little at a time."""

import threading
import time
from collections.abc import Callable
from functools import cached_property
from typing import NamedTuple

from silkline.errors import BadValueError, suggest
from silkline.game.courses import roofs, streets, towers
from silkline.game.courses.course import Course, Layout, NoCourseError, Work
from silkline.game.courses.judging import judge
from silkline.game.courses.race import CourseRace
from silkline.game.courses.records import Venue, load_course_times
from silkline.game.courses.site import Site
from silkline.game.courses.ways import Ways, ways_of
from silkline.levels.city.grid import Dice
from silkline.tuning import Tuning
from silkline.world import World

# A kind is given up after this many sketches, or after this many layouts have been ridden.
MOST_SKETCHES, MOST_JUDGED = 50, 12


class Kind(NamedTuple):
    title: str
    summary: str
    # It gives `None` if this throw of the dice led nowhere, and raises if none could do better.
    sketch: Callable[[Site, Ways, Dice], Work[Layout | None]]
    # Why there is no course, if every sketch leads nowhere.
    lack: str


KINDS = {
    "corners": Kind(
        "Street corners",
        "Through the streets, and round their corners.",
        streets.sketch,
        "This level has no long enough way between buildings, with corners.",
    ),
    "roofs": Kind(
        "Over the roofs",
        "Zip to each ledge, and launch through its ring.",
        roofs.sketch,
        "This level has too few roofs within reach of each other.",
    ),
    "dive": Kind(
        "The dive",
        "Head first off a tower, and on with all that speed.",
        towers.sketch_dive,
        "No tower here has a clear drop to a long way between buildings.",
    ),
    "glide": Kind(
        "The glide",
        "From the highest roofs, down through the rings.",
        towers.sketch_glide,
        "No tower here has a clear glide to a long way between buildings.",
    ),
}


class Entry(NamedTuple):
    """A line of the menu. Until the course is laid or refused, `detail` is its summary."""

    name: str
    title: str
    # Its length and its medals' times, or why this level has no such course.
    detail: str
    # The player's best time and its medal, or nothing.
    record: str
    is_laid: bool
    is_refused: bool


def check_course(name: str) -> None:
    if name not in KINDS:
        raise BadValueError(f"Unknown course {name!r}: {suggest(name, KINDS)}")


class Catalogue:
    """Making one costs nothing. It never steps or changes the world that it is given.

    A menu shows `entries()`, and calls `work` on each frame. `race(name)` gives the mode, and
    waits for the laying if it must. Any thread may call these.
    """

    def __init__(self, world: World, tuning: Tuning) -> None:
        self.world, self.tuning = world, tuning
        self._jobs = {name: self._lay(name) for name in KINDS}
        self._results: dict[str, Course | str] = {}
        self._working = threading.Lock()

    @cached_property
    def _site(self) -> Site:
        return Site(self.world, self.tuning)

    @cached_property
    def _ways(self) -> Ways:
        return ways_of(self._site)

    @cached_property
    def _venue(self) -> Venue:
        return Venue.of(self.world, self.tuning)

    def entries(self) -> list[Entry]:
        """It reads the file of times, so call it when a menu opens or `work` returns true."""
        times, entries = load_course_times().value, []
        for name, kind in KINDS.items():
            result, runs = self._results.get(name), self._venue.runs(times, name)
            detail, best, label = kind.summary, next(iter(runs.values()), None), "best"
            if isinstance(result, Course):
                medals = ", ".join(f"{medal.lower()} {most:.1f} s" for medal, most in result.medals)
                detail = f"{result.layout.length:,.0f} m: {medals}"
                key = self._venue.key_of(result)
                best, label = (runs[key], "best") if key in runs else (best, "earlier")
            elif result:
                detail, label = result, "earlier"
            record = f"{best.medal or 'No medal'}, {label} {best.seconds:.2f} s" if best else ""
            is_laid, is_refused = isinstance(result, Course), isinstance(result, str)
            entries.append(Entry(name, kind.title, detail, record, is_laid, is_refused))
        return entries

    def is_settled(self, name: str) -> bool:
        """Whether `race` would return, or raise, at once."""
        return name in self._results

    def work(self, seconds: float, first: str | None = None) -> bool:
        """Lay courses for about this long; returns whether one has just been laid or refused.

        How the work is divided makes no difference to the courses.
        """
        with self._working:
            return self._work(seconds, first)

    def _work(self, seconds: float, first: str | None) -> bool:
        name = first if first in self._jobs else next(iter(self._jobs), None)
        if name is None:
            return False
        deadline = time.perf_counter() + seconds
        try:
            next(self._jobs[name])
            while time.perf_counter() < deadline:
                next(self._jobs[name])
        except StopIteration as done:
            self._results[name] = done.value
        except NoCourseError as error:
            self._results[name] = str(error)
        except BaseException:
            # A generator that has raised cannot go on.
            self._jobs[name] = self._lay(name)
            raise
        else:
            return False
        del self._jobs[name]
        return True

    def course(self, name: str | None = None) -> Course:
        """It waits for the laying. With no name, it is the first course that the level has."""
        if name is not None:
            check_course(name)
        reasons = []
        for each in KINDS if name is None else [name]:
            while not self.is_settled(each):
                self.work(1.0, each)
            result = self._results[each]
            if isinstance(result, Course):
                return result
            reasons.append(f"No {each} course: {result}")
        remedy = "Try another course, level or preset." if name else "Try the time trial."
        raise NoCourseError(" ".join([*reasons, remedy]))

    def race(self, name: str | None = None) -> CourseRace:
        return CourseRace(self.world, self.course(name))

    def _lay(self, name: str) -> Work[Course]:
        kind, tried = KINDS[name], set[Layout]()
        if not len(self._site.triangles):
            raise NoCourseError("This level is empty.")
        for seed in range(MOST_SKETCHES):
            yield
            layout = yield from kind.sketch(self._site, self._ways, Dice(seed))
            if layout is None or layout in tried:
                continue
            if any(map(self._site.is_among_machines, layout.gates)):
                continue
            tried.add(layout)
            if medals := (yield from judge(self._site, layout)):
                return Course(name, kind.title, layout, medals, self.tuning)
            if len(tried) == MOST_JUDGED:
                break
        if tried:
            raise NoCourseError("On no layout that was tried did the moves clearly beat steering.")
        raise NoCourseError(kind.lack)
