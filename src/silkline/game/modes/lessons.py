"""The lessons: one move at a time, each passed only by doing it."""

import math
from collections import defaultdict
from collections.abc import Callable
from typing import Literal, NamedTuple

from silkline._core.maths.vector import DOWN, UP, flatten, norm
from silkline.game.life.still import still_world
from silkline.game.modes.mode import Cue, Mode, Outcome
from silkline.game.progress import load_progress
from silkline.input import Input
from silkline.riders import rider
from silkline.riders.routes import find_route
from silkline.spatial import bearing
from silkline.spatial.values import Vec3
from silkline.state import Event, State
from silkline.swinger import Swinger
from silkline.tuning import Tuning

# Praise shows for this many seconds before the next lesson begins.
PRAISE_SECONDS = 1.5
# A web counts as a swing once it has carried the hero this many metres.
REAL_SWING = 10.0
# The cue to jump shows between these climbs, in degrees, on a web this many seconds old. That is a
# fifth of a second before the jump would be a good one, which is about the time to react.
CUE_CLIMBS, CUE_AGE = (7.0, 40.0), 0.97
# After this many seconds of one lesson, the prompt offers ways out.
PATIENCE = 20.0
# A lesson in the sky begins this far above the street, or above the roof that is there, in metres.
SKY_HEIGHT = 170.0
# A swing this many seconds after a dive still comes out of it.
DIVE_TO_SWING = 1.5
SHORTEST_DIVE = 0.7


class Deeds:
    """What the hero has done in one lesson."""

    def __init__(self, state: State) -> None:
        # The count of each kind of event, the metres gone in each mode, and those named below.
        self.tally: defaultdict[str, float] = defaultdict(float)
        self.state, self.began = state, state.time
        self._carried = self._dived = self._turn = 0.0
        self._dive_ended = self._attached = -math.inf

    def note(self, state: State) -> None:
        before, self.state, tally = self.state, state, self.tally
        seconds = state.time - before.time
        # By the speed, so that being put somewhere else is no travel.
        metres = norm(state.velocity) * seconds
        tally[f"{state.mode} metres"] += metres
        for event in state.events:
            tally[event.kind] += 1
            if event.kind == "attach":
                self._carried, self._attached = 0.0, event.time
            elif event.kind == "dive":
                self._dived = 0.0
            elif event.kind == "jump" and event.reason == "launch":
                tally["launches"] += 1
        if state.mode == "dive":
            self._dived += seconds
            if self._dived >= SHORTEST_DIVE:
                tally["dives"], self._dive_ended = 1, state.time
        elif state.mode == "swing":
            tally["swings"] += self._carried < REAL_SWING <= self._carried + metres
            tally["swings from dives"] += state.time - self._dive_ended < DIVE_TO_SWING
            self._carried += metres

    def note_turn(self, degrees: float) -> None:
        self._turn += degrees
        self.tally["degrees turned"] = max(self.tally["degrees turned"], abs(self._turn))

    @property
    def is_time_to_jump(self) -> bool:
        velocity = self.state.velocity
        climb = math.degrees(math.atan2(velocity.z, norm(flatten(velocity))))
        is_rising = CUE_CLIMBS[0] < climb < CUE_CLIMBS[1]
        is_ridden = self.state.time - self._attached > CUE_AGE
        return self.state.mode == "swing" and is_ridden and is_rising


class Step(NamedTuple):
    prompt: str
    # It is done when this much of this is in the tally.
    deed: str
    amount: float = 1.0
    # The prompt where webs go to the crosshair, if that differs.
    aimed: str = ""


class Lesson(NamedTuple):
    # As the progress file has it.
    name: str
    title: str
    steps: tuple[Step, ...]
    # Where it begins. One for the street goes on from wherever the last one ended.
    start: Literal["spawn", "street", "sky"] = "street"
    suits: Callable[[Tuning], bool] = lambda tuning: True


LESSONS = (
    Lesson(
        "swing",
        "Swing",
        (
            Step(
                "Hold {forward} and {swing} to swing down the street",
                "swings",
                3,
                aimed="Jump off with {forward} and {jump}, aim at a wall, and hold {swing}",
            ),
        ),
        "spawn",
    ),
    Lesson(
        "steer",
        "Steer",
        (Step("Keep swinging, and turn a corner with {look}", "degrees turned", 60),),
    ),
    Lesson(
        "release",
        "Let go at the right time",
        (Step("Hold {swing}, and press {jump} as you rise, for a burst of speed", "good_release"),),
        suits=lambda tuning: tuning.jump.rope_boost > 0.0,
    ),
    Lesson(
        "zip",
        "Zip",
        (Step("In the air, press {zip} to zip forward", "zip"),),
        suits=lambda tuning: tuning.zip.enabled,
    ),
    Lesson(
        "perch",
        "Perch",
        (
            Step("Look at a roof's edge until a triangle shows, and press {zip_to}", "perch"),
            Step("Press {jump} to launch from the perch", "launches"),
        ),
        "spawn",
        suits=lambda tuning: tuning.zip.enabled and tuning.zip.perch,
    ),
    Lesson(
        "wall",
        "Run on walls",
        (Step("Swing or jump at a wall, and keep holding {forward}", "wall metres", 12),),
        suits=lambda tuning: tuning.wall.enabled,
    ),
    Lesson(
        "dive",
        "Dive",
        (
            Step("Hold {dive} to dive", "dives"),
            Step("Between the buildings, hold {swing} to swing out of it", "swings from dives"),
        ),
        "sky",
        lambda tuning: tuning.dive.enabled,
    ),
    Lesson(
        "glide",
        "Glide",
        (Step("Hold {glide} to glide, and steer with {look}", "glide metres", 70),),
        "sky",
        lambda tuning: tuning.glide.enabled,
    ),
)


def lessons_for(tuning: Tuning) -> list[Lesson]:
    return [lesson for lesson in LESSONS if lesson.suits(tuning)]


def _is_jump_off_a_web(event: Event) -> bool:
    return event.kind == "jump" and event.reason == "rope"


class Lessons(Mode):
    """From the first that is not done, unless `first` names one. An autopilot's are not `saved`."""

    def __init__(self, tuning: Tuning, first: str | None = None, *, saved: bool = True) -> None:
        super().__init__()
        self._lessons, self._progress, self._is_saved = lessons_for(tuning), load_progress(), saved
        names, done = [each.name for each in self._lessons], self._progress.value.lessons
        first = first or next((name for name in names if name not in done), names[0])
        self._index = names.index(first)
        self._deeds: Deeds | None = None
        self._praise_until: float | None = None
        self._look: Vec3 | None = None
        self._has_crosshair = tuning._needs_crosshair

    @property
    def lesson(self) -> Lesson:
        return self._lessons[self._index]

    @property
    def status(self) -> str:
        return f"Lesson {self._index + 1} of {len(self._lessons)}:  {self.lesson.title}"

    @property
    def prompt(self) -> str:
        deeds, step = self._deeds, self._step()
        if deeds is None or self.outcome:
            return ""
        if step is None:
            return "\N{CHECK MARK} Well done"
        if step.deed == "good_release" and deeds.is_time_to_jump:
            return "Now!  {jump}"
        text = step.aimed if step.aimed and self._has_crosshair else step.prompt
        if step.amount > 1.0:
            pips = min(int(step.amount), 5)
            full = int(pips * deeds.tally[step.deed] / step.amount)
            text += "   " + "\N{BLACK CIRCLE}" * full + "\N{WHITE CIRCLE}" * (pips - full)
        if deeds.state.time - deeds.began > PATIENCE:
            return text + "\n{respawn} for a fresh start, or {menu} to skip"
        return text + "\n{menu} to skip" * (self._index == 0)

    def start(self, hero: Swinger) -> Vec3:
        if self.outcome:
            self._index, self.outcome = 0, None
        facing = self._place(hero)
        self._begin(hero.state)
        return facing

    def skip(self) -> None:
        self._go_on()
        self.wants_restart = self.outcome is None

    def before_tick(self, hero: Swinger, input: Input) -> None:
        last, self._look = self._look, input.look
        deeds = self._deeds
        # Only in flight, and between webs only once there has been a swing.
        if deeds and last and deeds.tally["swing metres"] and deeds.state.mode in ("swing", "air"):
            deeds.note_turn(bearing((0.0, 0.0, 0.0), last, input.look).angle)

    def after_frame(self, hero: Swinger, state: State) -> None:
        if self._deeds is None or self.outcome:
            return
        self._deeds.note(state)
        if self._praise_until is not None:
            if state.time >= self._praise_until:
                self._go_on()
                self._begin(state)
                self.wants_restart = self.outcome is None and self.lesson.start != "street"
        elif self._step() is None:
            self._pass(state)
        elif self.lesson.start == "sky" and state.mode in ("ground", "perch"):
            self.messages.append("Once more, from the top.")
            self.wants_restart = True
        elif self.lesson.name == "release" and any(map(_is_jump_off_a_web, state.events)):
            self.messages.append(
                "Not quite. Ride the web for a second, until it starts to lift you."
            )

    def _step(self) -> Step | None:
        tally = self._deeds.tally if self._deeds else {}
        return next((s for s in self.lesson.steps if tally.get(s.deed, 0.0) < s.amount), None)

    def _begin(self, state: State) -> None:
        self._deeds, self._praise_until, self._look = Deeds(state), None, None

    def _place(self, hero: Swinger) -> Vec3:
        if self.lesson.start == "spawn":
            return super().start(hero)
        world = still_world(hero.world)
        line = rider.Autopilot(find_route(world, None))
        position, velocity = rider.flying_start(world, line)
        if self.lesson.start == "sky":
            below = world.raycast(line.start + UP * 1e4, DOWN)
            position = (below.point if below else position) + UP * SKY_HEIGHT
        hero.teleport(position, velocity, line.heading)
        return line.heading

    def _pass(self, state: State) -> None:
        self._praise_until = state.time + PRAISE_SECONDS
        self.cues.append(Cue("ring"))
        done = self._progress.value.lessons
        if self.lesson.name not in done:
            done.append(self.lesson.name)
            self.messages += filter(None, [self._progress.save() if self._is_saved else ""])

    def _go_on(self) -> None:
        if self._index + 1 < len(self._lessons):
            self._index += 1
            return
        left = [
            each.title for each in self._lessons if each.name not in self._progress.value.lessons
        ]
        if left:
            self.outcome = Outcome("End of the lessons", (f"Still to learn: {', '.join(left)}.",))
        else:
            self.outcome = Outcome("Lessons done", ("You know the moves. Now try a course.",))
