"""One player in one world: the game without its window."""

import math
from collections import Counter

from silkline.camera import CameraView, ChaseCamera
from silkline.input import Input
from silkline.lab import rider
from silkline.lab.routes import routes_of
from silkline.preview import AnchorPreview
from silkline.spatial.values import Vec3
from silkline.swinger import Swinger
from silkline.tuning import Tuning
from silkline.world import World

# This far below the level, in metres, the hero has fallen off it.
ABYSS = 60.0
# The markers are worked out this often, in seconds, and the landing looks this far ahead.
FORESIGHT_INTERVAL, FORESIGHT = 0.1, 3.0
# The autopilot's view turns to where it steers at this rate, in 1/s.
AUTOPILOT_TURN_RATE = 4.0
# An autopilot that has got no further in this many seconds is put on its next route.
AUTOPILOT_PATIENCE = 10.0


class Tour:
    """The autopilot: it rides each of the level's best routes, there and back, for ever."""

    def __init__(self, world: World) -> None:
        self._routes = [way for route in routes_of(world)[:6] for way in (route, route.reversed())]
        self._rider: rider.Autopilot | None = None
        self._furthest = self._progress_time = 0.0
        self.input = Input()

    def __call__(self, hero: Swinger) -> Input:
        now, pilot = hero.state.time, self._rider
        if pilot is None or pilot.pilot.finished or now - self._progress_time > AUTOPILOT_PATIENCE:
            pilot = self._rider = rider.Autopilot(self._routes[0])
            self._routes.append(self._routes.pop(0))
            self._furthest, self._progress_time = 0.0, now
            hero.teleport(*rider.flying_start(hero.world, pilot), pilot.heading)
        if pilot.pilot.progress > self._furthest + 1.0:
            self._furthest, self._progress_time = pilot.pilot.progress, now
        self.input = pilot(hero)
        return self.input


class Session:
    def __init__(self, world: World, tuning: Tuning, *, autopilot: bool = False) -> None:
        self.world = world
        self.hero = Swinger(world, world.spawn, facing=world.spawn_facing, tuning=tuning)
        self.camera = ChaseCamera(world, world.spawn_facing)
        self.tour = Tour(world) if autopilot else None
        self.state = self.hero.state
        self.view: CameraView = self.camera.update(self.state, 0.0)
        self.preview: AnchorPreview | None = None
        self.landing: Vec3 | None = None
        self.tally: Counter[str] = Counter()
        self.distance = 0.0
        self._floor = float(world.triangles[..., 2].min(initial=0.0)) - ABYSS
        self._foresight_wait = 0.0

    @property
    def has_crosshair(self) -> bool:
        assist = self.hero.tuning.assist
        return assist.strength == 0.0 or not assist.search

    def warm_up(self) -> None:
        """Compile now whatever play will need, and not in the middle of a swing."""
        trial = Swinger(self.world, tuning=self.hero.tuning)
        trial.step(Tour(self.world)(trial) if self.tour else Input())
        trial.preview_anchor()

    def aim_point(self) -> Vec3:
        tuning = self.hero.tuning
        return self.camera.aim_point(self.view, 2.0 * max(tuning.rope.range, tuning.zip.range))

    def respawn(self) -> None:
        spare_height = max(self.hero.tuning.body.height - Tuning().body.height, 0.0)
        spawn = self.world.spawn + (0.0, 0.0, spare_height / 2.0)
        self.hero.teleport(spawn, facing=self.world.spawn_facing)
        self.camera.face(self.world.spawn_facing)

    def advance(self, seconds: float, input: Input) -> None:
        self.state = self.hero.advance(seconds, input, self.tour)
        self.tally.update(event.kind for event in self.state.events)
        self.distance += math.hypot(*self.state.velocity) * seconds
        if self.tour is not None:
            input = self.tour.input
            self._look_toward(input.look, seconds)
        if self.state.position.z < self._floor:
            self.respawn()
        self.view = self.camera.update(self.state, seconds)
        self._foresee(seconds, input)

    def _look_toward(self, way: Vec3, seconds: float) -> None:
        look = self.camera.look
        off = math.degrees(
            math.atan2(way.x * look.y - way.y * look.x, way.x * look.x + way.y * look.y)
        )
        is_new_route = (
            any(event.reason == "teleport" for event in self.state.events) or abs(off) > 100.0
        )
        self.camera.turn(
            off * (1.0 if is_new_route else -math.expm1(-AUTOPILOT_TURN_RATE * seconds)), 0.0
        )

    def _foresee(self, seconds: float, input: Input) -> None:
        self._foresight_wait -= seconds
        if self._foresight_wait <= 0.0 or self.has_crosshair:
            self.preview = self.hero.preview_anchor(input)
        if self._foresight_wait <= 0.0:
            self._foresight_wait = FORESIGHT_INTERVAL
            is_falling = self.state.mode in ("air", "dive")
            self.landing = self.hero.predict(FORESIGHT, input).landing if is_falling else None
