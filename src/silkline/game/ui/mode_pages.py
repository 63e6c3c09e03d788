"""The pages for choosing a mode, a course or a lesson."""

from functools import partial
from typing import TYPE_CHECKING

from silkline.game.courses import KINDS, CourseRace, Entry
from silkline.game.menu import Row, Sheet
from silkline.game.modes.best_times import key_of, load_best_times
from silkline.game.modes.earlier_times import earlier_runs
from silkline.game.modes.lessons import Lessons, lessons_for
from silkline.game.modes.trial import MEDALS, TimeTrial
from silkline.game.progress import Progress, load_progress
from silkline.game.session import MODES
from silkline.riders.routes import Route, best_routes, find_route, routes_of

if TYPE_CHECKING:
    from silkline.game.shell import Shell

# Each frame of the page of courses gives this many seconds to laying them.
LAYING_SECONDS = 0.012


class ModePages:
    def __init__(self, shell: "Shell") -> None:
        self._shell, self._menu = shell, shell.menu

    def modes(self) -> Sheet:
        progress = load_progress().value
        rows = {
            name: Row(kind.title, partial(self._shell.play, name), about=kind.about)
            for name, kind in MODES.items()
        }
        for name, page in (("course", self._courses), ("trial", self._trials)):
            rows[name] = rows[name]._replace(choose=partial(self._menu.push, page))
        level = progress.level(self._shell.session.world)
        for name, what, best in (
            ("free", "flow", level.best_flow),
            ("hunt", "wave", level.best_wave),
        ):
            rows[name] = rows[name]._replace(value=f"best {what} {best:,}" if best else "")
        rows["lessons"] = self.lessons_row(progress)
        return Sheet("Play", [*rows.values(), self._menu.back_row()])

    def open_another(self) -> None:
        """After a race, it goes on to the page of its fellows."""
        mode = self._shell.session.mode
        self._menu.push(self.modes)
        if isinstance(mode, CourseRace | TimeTrial):
            self._menu.push(self._courses if isinstance(mode, CourseRace) else self._trials)

    def update(self) -> None:
        """The courses are laid while the player reads of them."""
        if self._menu.page == self._courses:
            under_the_cursor = [*KINDS, None][self._menu.current]
            if self._shell.session.courses.work(LAYING_SECONDS, under_the_cursor):
                self._menu.refresh()

    def _courses(self) -> Sheet:
        shell, courses = self._shell, self._shell.session.courses

        def row(entry: Entry) -> Row:
            if entry.is_refused:
                return Row(entry.title, value=entry.record or "none here", about=entry.detail)
            race = partial(courses.race, entry.name)
            choose = partial(shell.waiting.start, f"Laying {entry.title.lower()}", race, shell.play)
            medal = next((name for name, _ in MEDALS if entry.record.startswith(name)), None)
            return Row(entry.title, choose, entry.record, entry.detail, medal=medal)

        return Sheet("Courses", [*map(row, courses.entries()), self._menu.back_row()], is_wide=True)

    def _trials(self) -> Sheet:
        """The best streets, after any that `--route` names, and all others that have a time."""
        session, stored = self._shell.session, load_best_times()
        world, tuning, times = session.still, session.hero.tuning, stored.value
        self._shell.game.hud.notify(stored.problem)
        timed = {run.route for run in times.runs.values() if run.level == world._level.name}
        earlier, routes = earlier_runs(times, world, tuning), dict[str, Route]()
        others = (route for route in routes_of(world) if route.name in timed)
        for route in (find_route(world, session.route), *best_routes(world), *others):
            routes.setdefault(route.name, route)

        def row(route: Route) -> Row:
            best = times.runs.get(key_of(world, route, tuning)) if route.name in timed else None
            limits = {name: route.length / pace for name, pace in MEDALS}
            medal = next((name for name in limits if best and best.seconds <= limits[name]), None)
            record = f"{medal or 'No medal'}, best {best.seconds:.2f} s" if best else ""
            if not best and route.name in earlier:
                record = f"earlier {earlier[route.name].best.seconds:.2f} s"
            targets = ", ".join(f"{name.lower()} {most:.1f} s" for name, most in limits.items())
            about = f"{route.length:,.0f} m: {targets}"
            return Row(
                route.name,
                lambda: self._shell.play(TimeTrial(world, route)),
                record,
                about,
                medal=medal,
            )

        return Sheet(
            "Time trial", [*map(row, routes.values()), self._menu.back_row()], is_wide=True
        )

    def lessons_row(self, progress: Progress) -> Row:
        lessons, kind = lessons_for(self._shell.session.hero.tuning), MODES["lessons"]
        done = sum(lesson.name in progress.lessons for lesson in lessons)
        if not done:
            return Row(kind.title, partial(self._shell.play, "lessons"), "start here", kind.about)
        choose = partial(self._menu.push, self._lessons)
        return Row(kind.title, choose, f"{done} of {len(lessons)}", kind.about)

    def _lessons(self) -> Sheet:
        session, done = self._shell.session, load_progress().value.lessons

        def start(name: str) -> None:
            saved = session.is_showing_off or not session.autopilot
            self._shell.play(Lessons(session.hero.tuning, name, saved=saved))

        rows = [
            Row(each.title, partial(start, each.name), "\N{CHECK MARK}" * (each.name in done))
            for each in lessons_for(session.hero.tuning)
        ]
        first = next((index for index, row in enumerate(rows) if not row.value), 0)
        return Sheet("Lessons", [*rows, self._menu.back_row()], first=first)
