"""One player in one world: the game without its window."""

import math
from collections import Counter
from collections.abc import Callable
from typing import NamedTuple

from silkline.camera import CameraView, ChaseCamera
from silkline.errors import BadValueError, SilklineError, suggest
from silkline.game.courses import Catalogue, CourseRace, CourseTour
from silkline.game.life.city import Life, end_life, showcase
from silkline.game.life.still import still_world
from silkline.game.modes.free import FreeSwing
from silkline.game.modes.hunt import DroneHunt
from silkline.game.modes.hunt.hunter import Hunter
from silkline.game.modes.lessons import Lessons
from silkline.game.modes.mode import Mode
from silkline.game.modes.trial import TimeTrial
from silkline.game.shore import Shore
from silkline.input import Input
from silkline.preview import AnchorPreview
from silkline.replays.recorder import Recorder
from silkline.riders import rider
from silkline.riders.routes import Route, find_route, routes_of
from silkline.spatial import bearing
from silkline.spatial.values import Vec3
from silkline.swinger import Swinger
from silkline.tuning import Tuning
from silkline.world import World


class ModeKind(NamedTuple):
    """What `--mode` and the menus know of a mode."""

    title: str
    about: str
    make: Callable[["Session"], Mode]


MODES = {
    "free": ModeKind(
        "Free swing",
        "Find the spools on high perches, and keep your flow off the street.",
        lambda session: FreeSwing(session.world, earns=not session.autopilot),
    ),
    "course": ModeKind(
        "Courses",
        "Corners, roofs, a dive and a glide, for medals.",
        lambda session: session.courses.race(),
    ),
    "trial": ModeKind(
        "Time trial",
        "One street, against the clock and your own ghost.",
        lambda session: TimeTrial(session.still, find_route(session.still, session.route)),
    ),
    "hunt": ModeKind(
        "Drone hunt",
        "Waves of drones. Hit them fast, and from behind.",
        lambda session: DroneHunt(session.world, is_autopilot=session.autopilot),
    ),
    "lessons": ModeKind(
        "Lessons",
        "One move at a time.",
        lambda session: Lessons(session.hero.tuning, saved=not session.autopilot),
    ),
}
# This far below the level, in metres, the hero has fallen off it.
ABYSS = 60.0
# The markers are worked out this often, in seconds, and the landing looks this far ahead.
FORESIGHT_INTERVAL, FORESIGHT = 0.1, 3.0
# A view that no player holds turns to where the hero steers at this rate, in 1/s.
FOLLOW_RATE = 5.0
# An autopilot that has got no further in this many seconds is put on its next route.
AUTOPILOT_PATIENCE = 10.0


def check_mode(name: str) -> None:
    if name not in MODES:
        raise BadValueError(f"Unknown mode {name!r}: {suggest(name, MODES)}")


def follow_look(camera: ChaseCamera, look: Vec3, seconds: float, *, at_once: bool) -> None:
    off = bearing((0.0, 0.0, 0.0), camera.look, look).angle
    # A level look is a script's, and the camera's own pitch suits it better.
    rise = math.degrees(math.asin(look.z) - math.asin(camera.look.z)) if look.z else 0.0
    share = 1.0 if at_once else -math.expm1(-FOLLOW_RATE * seconds)
    camera.turn(off * share, rise * share)


class Tour:
    """The autopilot: it rides each route, there and back, for ever."""

    def __init__(self, routes: list[Route], *, starts_itself: bool = True) -> None:
        self._routes = [way for route in routes for way in (route, route.reversed())]
        self._rider = None if starts_itself else self._next_rider()
        self._furthest, self._stalled_for = 0.0, 0.0
        self.has_jumped = False

    def _next_rider(self) -> rider.Autopilot:
        self._routes.append(self._routes.pop(0))
        return rider.Autopilot(self._routes[-1])

    def __call__(self, hero: Swinger) -> Input:
        pilot = self._rider
        if pilot is None or pilot.pilot.finished or self._stalled_for > AUTOPILOT_PATIENCE:
            pilot = self._rider = self._next_rider()
            self._furthest, self._stalled_for, self.has_jumped = 0.0, 0.0, True
            hero.teleport(*rider.flying_start(hero.world, pilot), pilot.heading)
        self._stalled_for += 1.0 / hero.tuning.tick_rate
        if pilot.pilot.progress > self._furthest + 1.0:
            self._furthest, self._stalled_for = pilot.pilot.progress, 0.0
        return pilot(hero)


def _tour_routes(world: World, route: str | None) -> list[Route]:
    return routes_of(world)[:6] if route is None else [find_route(world, route)]


class Session:
    def __init__(
        self, world: World, tuning: Tuning, *, autopilot: bool = False, route: str | None = None
    ) -> None:
        end_life(world)
        self.life: Life | None = None
        self.world: World = world
        self.route: str | None = route
        self.autopilot: bool = autopilot
        self.is_showing_off = False
        self.hero: Swinger = Swinger(world, world.spawn, facing=world.spawn_facing, tuning=tuning)
        self.camera = ChaseCamera(world, world.spawn_facing)
        self.mode = Mode()
        self._tour: Tour | CourseTour | None = (
            Tour(_tour_routes(world, route)) if autopilot else None
        )
        self._courses = Catalogue(world, tuning)
        self.state = self.hero.state
        self.view: CameraView = self.camera.update(self.state, 0.0)
        self.preview: AnchorPreview | None = None
        self.landing: Vec3 | None = None
        # The ledge that a zip at the crosshair would perch on.
        self.ledge: Vec3 | None = None
        self.tally: Counter[str] = Counter()
        self.distance = 0.0
        self._input = Input()
        self._floor = float(world.triangles[..., 2].min(initial=0.0)) - ABYSS
        self._shore = Shore(self.still) if len(world._level.water) else None
        self._foresight_wait = 0.0
        self._hunter = Hunter()
        self._told_of: list[Recorder] = []

    @property
    def still(self) -> World:
        """The world without its traffic, to plan in."""
        return still_world(self.world)

    @property
    def has_crosshair(self) -> bool:
        return self.hero.tuning._needs_crosshair

    @property
    def courses(self) -> Catalogue:
        """Those of this level, for the tuning as it is now."""
        if self._courses.tuning != self.hero.tuning:
            self._courses = Catalogue(self.world, self.hero.tuning)
        return self._courses

    def aim_point(self) -> Vec3:
        tuning = self.hero.tuning
        x, y, z = self.camera.aim_point(self.view, 2.0 * max(tuning.rope.range, tuning.zip.range))
        # Whole steps of a millimetre or so take half the room in a replay.
        return Vec3(round(x * 1024.0), round(y * 1024.0), round(z * 1024.0)) / 1024.0

    def throw(self) -> None:
        """Along the look that the player sees, which in a dive or by a wall is not the aim."""
        self.mode.throw(self.hero, self.view.look)

    def start_mode(self, mode: str | Mode) -> None:
        """Takes a name from `MODES`, or a mode that is already made."""
        was_showing_off = self.is_showing_off
        self.autopilot &= not was_showing_off
        try:
            if isinstance(mode, str):
                check_mode(mode)
                mode = MODES[mode].make(self)
        except SilklineError:
            self.autopilot |= was_showing_off
            raise
        if was_showing_off:
            self.is_showing_off, self._tour = False, None
        self.mode.close()
        self.mode = mode
        self.respawn()

    def show_off(self) -> None:
        """The autopilot tours the place for the title, uncounted, until a mode starts."""
        self._tour = Tour(showcase(self.world) + _tour_routes(self.still, self.route))
        self.mode.close()
        self.mode, self.autopilot, self.is_showing_off = Mode(), True, True

    def set_living(self, is_living: bool) -> None:
        """Bring the traffic and the rest into the world, or take them out."""
        if is_living and self.life is None:
            self.life = Life(self.world)
        elif not is_living:
            end_life(self.world)
            self.life = None

    def respawn(self) -> None:
        self.mode.wants_restart = False
        self.camera.face(self.mode.start(self.hero))
        if self.autopilot and isinstance(self.mode, TimeTrial):
            self._tour = Tour([self.mode.route], starts_itself=False)
        if self.autopilot and isinstance(self.mode, CourseRace):
            self._tour = CourseTour(self.mode)

    def advance(self, seconds: float, input: Input) -> None:
        if self.autopilot and isinstance(self.mode, DroneHunt):
            self._tour, input = None, self._hunter(self, seconds)
        elif self.autopilot and self._tour is None:
            self._tour = Tour(_tour_routes(self.still, self.route))
        self._input = input if self._tour is None else self._input
        self.state = self.hero.advance(seconds, input, self._before_tick)
        self.mode.after_frame(self.hero, self.state)
        if not self.is_showing_off:
            self.tally.update(event.kind for event in self.state.events)
            self.distance += math.hypot(*self.state.velocity) * seconds
        if self._tour is not None:
            follow_look(self.camera, self._input.look, seconds, at_once=self._tour.has_jumped)
            self._tour.has_jumped = False
        if self.state.position.z < self._floor or self.mode.wants_restart:
            self.respawn()
        self.view = self.camera.update(self.state, seconds)
        self._foresee(seconds)
        for recorder in self.hero._recorders:
            if recorder.error and recorder not in (self.mode.recorder, *self._told_of):
                self._told_of.append(recorder)
                self.mode.messages.append(str(recorder.error))

    def _before_tick(self, hero: Swinger) -> Input | None:
        if self._shore and self._shore.has_fallen_in(hero):
            self._put_ashore(self._shore)
        if self._tour is not None:
            self._input = self._tour(hero)
        self.mode.before_tick(hero, self._input)
        if self.life is not None:
            self.life.before_tick(hero)
        return None if self._tour is None else self._input

    def _put_ashore(self, shore: Shore) -> None:
        """A mode goes on, so a swim costs a race only its time."""
        position, facing = shore.landing(self.hero) or (self.still.spawn, self.still.spawn_facing)
        self.hero.teleport(position, facing=facing)
        self.camera.face(facing)
        self.mode.messages.append("Splash! Back on the shore.")

    def _foresee(self, seconds: float) -> None:
        self._foresight_wait -= seconds
        if self._foresight_wait <= 0.0 or self.has_crosshair:
            self.preview = self.hero.preview_anchor(self._input)
        if self._foresight_wait <= 0.0:
            self._foresight_wait = FORESIGHT_INTERVAL
            target = self.hero.preview_zip(Input(aim_at=self.aim_point()))
            self.ledge = target.point if target and target.is_ledge else None
            is_falling = self.state.mode in ("air", "dive", "glide")
            self.landing = self.hero.predict(FORESIGHT, self._input).landing if is_falling else None
