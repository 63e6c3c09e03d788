"""The drone hunt: waves to clear before the hero's health runs out."""

import math
import random
from typing import NamedTuple

from silkline._core.maths.vector import norm, saturate, unit
from silkline.game.life.still import still_world
from silkline.game.modes.hunt.airways import Airways
from silkline.game.modes.hunt.drone import ARMOUR, Drone
from silkline.game.modes.hunt.flight import STEP
from silkline.game.modes.hunt.missiles import (
    SHOT_RADIUS,
    WEB_RADIUS,
    Shot,
    Web,
    damage,
    is_behind,
)
from silkline.game.modes.hunt.ride import Ride, drone_in_view
from silkline.game.modes.hunt.squad import Squad
from silkline.game.modes.hunt.tally import Tally
from silkline.game.modes.mode import Cue, Mark, Mode
from silkline.input import Input
from silkline.spatial import bearing
from silkline.spatial.values import Vec3
from silkline.swinger import Swinger
from silkline.world import World


class Wave(NamedTuple):
    drones: int
    # How many of them come straight for the hero.
    hunters: int
    # Seconds between a drone's shots.
    reload: float


WAVES = (Wave(2, 0, 2.5), Wave(4, 1, 2.0), Wave(5, 3, 1.6), Wave(7, 5, 1.2))
# The hero's health, and what a cleared wave gives back.
HEALTH, HEALING = 6, 1
# In seconds: between waves, and after a hit until the next can hurt.
BREATHER, MERCY = 4.0, 1.0
# A hero off its feet is fast above this speed, in m/s, and for this many seconds afterwards.
FAST, STILL_FAST = 15.0, 0.7
# What a shot adds to the hero's velocity, in m/s.
KNOCK = 7.0
# How wide a cone about the look, in degrees, and how far, a throw finds its target.
THROW_CONE, THROW_RANGE, THROW_REST = 70.0, 50.0, 0.5
THREAT_RANGE, HUM_STEPS = 160.0, 18
# This far below the level, in metres, a fall costs health. The session would start all over.
FALLEN_OFF = 30.0


class Threat(NamedTuple):
    angle: float
    sector: str
    distance: float
    is_alert: bool
    drone: Drone


class DroneHunt(Mode):
    def __init__(
        self,
        world: World,
        drones: list[Drone] | None = None,
        *,
        seed: int | None = None,
        is_autopilot: bool = False,
    ) -> None:
        """`drones` are a single wave, in place of the usual ones.

        With no seed each hunt differs, but for the autopilot's, which also earns nothing.
        """
        super().__init__()
        self._world, self.airways = world, Airways(world)
        self._dice = random.Random(seed or 0 if is_autopilot else seed)
        self._floor = float(still_world(world).triangles[..., 2].min(initial=0.0)) - FALLEN_OFF
        self._given, self._earns = drones, not is_autopilot
        self.waves = WAVES if drones is None else (Wave(len(drones), 0, WAVES[0].reload),)
        self._reset()

    def _reset(self) -> None:
        self.outcome, self.tally = None, Tally(self._world, earns=self._earns)
        self.health, self.hits_taken, self.seconds = HEALTH, 0, 0.0
        self.wave = 1
        self._squad = Squad(self.airways, list(self._given or ()), self.waves[0].reload)
        self.missiles: list[Shot | Web] = []
        # How long ago the drones and the missiles were where they are, in seconds.
        self.lateness = 0.0
        self.hurt_at = self._fast_at = self._threw_at = self._cleared_at = -math.inf
        self._ride, self._steps = Ride(), 0

    def start(self, hero: Swinger) -> Vec3:
        self._reset()
        return super().start(hero)

    @property
    def drones(self) -> list[Drone]:
        return self._squad.drones

    @property
    def flying(self) -> list[Drone]:
        return self._squad.flying

    @property
    def is_fast(self) -> bool:
        return self.seconds - self._fast_at < STILL_FAST

    @property
    def status(self) -> str:
        left = len(self.flying) if self.drones else self.waves[0].drones
        drones = f"{left} drone{'s' * (left != 1)} left"
        return f"Wave {self.wave} of {len(self.waves)}     {drones}     Score {self.tally.score:,}"

    @property
    def prompt(self) -> str:
        if self.outcome or not self.flying:
            return ""
        if self.seconds - self.hurt_at < BREATHER and not self.is_fast:
            return "Hold {swing} and keep moving: shots lose a fast hero"
        if not self.tally.downed:
            return "Swing in fast or from behind, and press {throw} to web a drone"
        if self.wave <= 2 and any(drone.mood == "flee" for drone in self.flying):
            return "Chase it down before it mends itself"
        return ""

    @property
    def marks(self) -> list[Mark]:
        return [Mark("threat", drone.position) for drone in self.flying]

    def threats(self, position: Vec3, look: Vec3) -> list[Threat]:
        """The drones that are near, and always the nearest, nearest first."""
        found = [(bearing(position, look, drone.position), drone) for drone in self.flying]
        threats = [
            Threat(way.angle, way.sector, way.distance, drone.mood in ("alert", "flank"), drone)
            for way, drone in found
        ]
        threats.sort(key=lambda threat: threat.distance)
        return threats[:1] + [threat for threat in threats[1:] if threat.distance < THREAT_RANGE]

    def target(self, origin: Vec3, look: Vec3) -> Drone | None:
        """What a web thrown now would be aimed at."""
        return drone_in_view(self._world, self.flying, origin, look, THROW_CONE, THROW_RANGE)

    def throw(self, hero: Swinger, look: Vec3) -> None:
        if self.outcome or self.seconds < self._threw_at + THROW_REST:
            return
        self._threw_at, origin = self.seconds, hero.state.position
        run_up = max(norm(hero.velocity), FAST) * self.is_fast
        self.missiles.append(
            Web.thrown(self._world, origin, look, run_up, self.target(origin, look))
        )
        self.cues.append(Cue("web"))

    def before_tick(self, hero: Swinger, input: Input) -> None:
        if not self._steps:
            self._step(hero, input.look)
        self._ride.grab(hero, input, self.drones)
        # Rounding must not put a step off until the next tick.
        while self.lateness > STEP - 1e-9:
            self.lateness -= STEP
            self._step(hero, input.look)
        self.lateness += 1.0 / hero.tuning.tick_rate

    def _step(self, hero: Swinger, look: Vec3) -> None:
        state, self.seconds = hero.state, self._steps * STEP
        position = state.position
        self._steps += 1
        if state.mode != "ground" and norm(state.velocity) > FAST:
            self._fast_at = self.seconds
        if self.missiles:
            self.missiles = [each for each in self.missiles if self._fly(each, hero)]
        self._squad.move()
        if not self.outcome:
            self._call_waves(position, look)
        for deed, drone in self._squad.think(position, may_shoot=not self.outcome):
            self.cues.append(Cue(deed, 0.6, bearing(position, look, drone.position).angle))
            if deed == "shot":
                self.missiles.append(Shot.fired(drone, position, state.velocity))
        self._ride.tow(hero, self.lateness)
        if self._steps % HUM_STEPS == 1 and not self.outcome:
            for threat in self.threats(position, look)[:1]:
                nearness = saturate(1.0 - threat.distance / THREAT_RANGE)
                self.cues.append(Cue("drone", nearness**2, threat.angle))
        if position.z < self._floor and not self.outcome:
            super().start(hero)
            self.messages.append("You fell.")
            self._hurt()

    def _call_waves(self, position: Vec3, look: Vec3) -> None:
        if self.flying or self.seconds < self._cleared_at + BREATHER:
            return
        self.wave += bool(self.drones)
        wave = self.waves[self.wave - 1]
        self._squad = Squad(self.airways, [], wave.reload)
        self._squad.arrive(wave.drones, wave.hunters, position, look, self._dice)
        self.tally.begin_wave(self.wave, self.seconds)
        if self.wave > 1:
            self.messages.append(
                "The last wave!" if wave is self.waves[-1] else f"Wave {self.wave}"
            )
            self.cues.append(Cue("alarm"))

    def _fly(self, missile: Shot | Web, hero: Swinger) -> bool:
        """Returns whether it flies on."""
        world, position = self._world, hero.state.position
        if isinstance(missile, Shot):
            missile.steer(world, position, hero.velocity, self.is_fast)
            # The hero has already made this step.
            if missile.strikes(world, SHOT_RADIUS, position - hero.velocity * STEP, hero.velocity):
                if self.seconds >= self.hurt_at + MERCY and not self.outcome:
                    hero.add_impulse(unit(missile.velocity) * (KNOCK * hero.tuning.body.mass))
                    self._hurt()
                return False
        else:
            if missile.warn(world):
                self.cues.append(Cue("miss", 0.5))
            for drone in () if self.outcome else self.flying:
                if missile.strikes(world, WEB_RADIUS, drone.position, drone.velocity):
                    self._strike(drone, missile)
                    return False
        missile.move()
        return missile.age < missile.lifetime

    def _hurt(self) -> None:
        self.health, self.hits_taken = self.health - 1, self.hits_taken + 1
        self.hurt_at = self.seconds
        self.cues.append(Cue("hurt"))
        if not self.health:
            self._end(f"Beaten in wave {self.wave} of {len(self.waves)}", "lost")

    def _strike(self, drone: Drone, web: Web) -> None:
        worth, behind = damage(drone, web.arc.origin, web.is_fast), is_behind(drone, web.arc.origin)
        drone.armour = max(drone.armour - worth, 0)
        if drone.armour:
            self.cues.append(Cue("clang"))
            drone.alarm()
            if drone.armour <= ARMOUR // 2:
                drone.flee()
            return
        is_surprise = behind and drone.mood == "patrol" and not drone.is_ridden
        drone.go_down(self._world)
        self.cues.append(Cue("ring"))
        self.messages.append(self.tally.down(is_surprise, behind, web.is_fast))
        if not self.flying:
            self._clear_wave()

    def _clear_wave(self) -> None:
        self._cleared_at = self.seconds
        bonus = self.tally.clear_wave(self.seconds, self.health)
        if self.wave == len(self.waves):
            self._end("The sky is clear!", "won")
        else:
            self.health = min(self.health + HEALING, HEALTH)
            self.messages.append(f"Wave {self.wave} cleared  +{bonus}")
            self.messages += self.tally.keep()

    def _end(self, title: str, sound: str) -> None:
        self.outcome = self.tally.outcome(title, self.seconds, self.hits_taken)
        self.messages += self.tally.keep()
        self.cues.append(Cue(sound))
