"""A race on a generated course."""

from silkline._core.maths.vector import dot
from silkline.game.courses.course import Course
from silkline.game.courses.records import CourseBest, CourseTimes, Venue, load_course_times
from silkline.game.modes.earlier_times import Earlier
from silkline.game.modes.race import Race
from silkline.game.stored import Stored
from silkline.input import Input
from silkline.riders.racer import Racer
from silkline.spatial.values import Vec3
from silkline.state import State
from silkline.swinger import Swinger
from silkline.world import World

PROMPTS = {
    "zip": "Aim at the ledge, and press {zip_to}",
    "dive": "Hold {dive} to dive",
    "glide": "Hold {glide} to glide",
}
OPENINGS = {
    "zip": PROMPTS["zip"],
    "dive": "Jump off the edge, and hold {dive}",
    "glide": "Jump off the edge, and hold {glide}",
}
# A hero this far past a ring that it has not passed, in metres, is told to go back.
OVERSHOOT = 30.0


class CourseRace(Race):
    def __init__(self, world: World, course: Course) -> None:
        self.course, self._venue = course, Venue.of(world, course.tuning)
        super().__init__(course.title, course.layout.gates, course.medals)
        self._state: State | None = None

    @property
    def prompt(self) -> str:
        gate, state = self.card.next_gate, self._state
        if gate is None or state is None:
            return super().prompt
        if not self.running_for:
            return OPENINGS.get(gate.move) or super().prompt
        if dot(state.position - gate.centre, gate.facing) > OVERSHOOT:
            return "Go back to the ring, or press {respawn} to start again"
        if state.mode == "perch":
            return "Press {jump} to launch"
        return "" if state.mode == gate.move else PROMPTS.get(gate.move, "")

    def after_frame(self, hero: Swinger, state: State) -> None:
        self._state = state

    def _load_times(self) -> Stored[CourseTimes]:
        return load_course_times()

    def _line_up(self, hero: Swinger) -> Vec3:
        layout = self.course.layout
        hero.teleport(layout.start_for(hero.tuning), facing=layout.facing)
        return layout.facing

    def _key_for(self, hero: Swinger) -> str:
        return self._venue.key_of(self.course) if hero.tuning == self.course.tuning else ""

    def _medal_won(self) -> str | None:
        """The medals are of riders with one tuning, and mean nothing under another."""
        return super()._medal_won() if self._key else None

    def _recall_earlier(self, hero: Swinger) -> str:
        """Its ghost would lead the player astray, so only the time is shown."""
        if not self._key:
            self._earlier = None
            return "The tuning has changed, so no time or medal counts. Choose the course again."
        runs = self._venue.runs(self._stored.value, self.course.name)
        others = (Earlier(run, None) for key, run in runs.items() if key != self._key)
        self._earlier = next(others, None)
        if self._earlier is None or self._best:
            return ""
        return f"Set when this course was laid differently: {self._earlier.best.seconds:.2f} s"

    def _run_to_keep(self, hero: Swinger) -> CourseBest:
        run = {"route": self.course.name, "seconds": self.seconds, "splits": self.splits}
        return CourseBest.model_validate(run | self._venue._asdict() | {"medal": self.medal or ""})


class CourseTour:
    """The autopilot on a course: the rider that uses the moves. It begins again at each start."""

    def __init__(self, race: CourseRace) -> None:
        self._race, self.has_jumped = race, False
        self._racer = Racer(race.card, race.course.layout.start, uses_moves=True)

    def __call__(self, hero: Swinger) -> Input:
        if self._racer.card is not self._race.card:
            self._racer = Racer(self._race.card, self._race.course.layout.start, uses_moves=True)
        return self._racer(hero)
