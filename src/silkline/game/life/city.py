"""`Life`: everything in a level that moves by itself, as parts of the player's world."""

import math
from typing import Any

import numpy as np

from silkline._core.maths.quaternion import inverse, rotate, upright
from silkline._core.maths.vector import EAST, UP, ZERO, norm, unit
from silkline.game.life import machines
from silkline.game.life.circuits import Run
from silkline.game.life.driver import BEAT
from silkline.game.life.models import Model
from silkline.game.life.sites import Sites, sites_in
from silkline.game.life.still import still_world
from silkline.game.life.traffic import SHIFTS, Traffic
from silkline.game.life.vehicles import AXLE
from silkline.riders.routes import Route
from silkline.spatial.values import Vec3
from silkline.swinger import Swinger
from silkline.world import Part, World

TRAINS, CARRIAGES, COUPLING = 3, 4, 0.4
# In m/s, and in degrees a second.
TRAIN_SPEED, AIRSHIP_SPEED, CRANE_SPIN = 16.0, 7.0, 7.0
# The first train, the jib and the airship cross the avenue this many seconds after the start.
TRAIN_CUE, CRANE_CUE, AIRSHIP_CUE = 1.0, 2.0, 2.0
# In metres up the avenue: where the showcase starts, and its length.
SHOWCASE = (12.0, 420.0)
# In m/s. A hero on foot who is run into faster than the first is thrown aside, and up.
SLOWEST_TOSS, TOSS_ASIDE, TOSS_UP = 2.0, 6.0, 5.0
# Up to this many metres left of a vehicle's middle, the throw is to the kerb.
KERB_BIAS = 0.3
# A hero who is still crushed after this many seconds is lifted onto the vehicle.
LONGEST_CRUSH = 0.5


def showcase(world: World) -> list[Route]:
    """A way from the spawn, over the train and under the crane and the airship, if it has them."""
    if sites_in(world) is None:
        return []
    start = world._level.spawns[0].position.y + SHOWCASE[0]
    return [Route("showcase", np.array([(0.0, start), (0.0, start + SHOWCASE[1])]))]


def end_life(world: World) -> None:
    for life in {part.owner for part in world.parts if isinstance(part.owner, Life)}:
        life.close()


class Life:
    """A world has one at most, so this ends any other. Call `before_tick` before each tick."""

    def __init__(self, world: World) -> None:
        end_life(world)
        self._world, self._born = world, world.time
        self.traffic = Traffic(world, still_world(world), self)
        self.trains: list[list[Part]] = []
        self.crane: Part | None = None
        self.airship: Part | None = None
        self._runs: list[tuple[Run, Part]] = []
        self._due = self._crushed_for = 0.0
        self._last_place = Vec3(math.inf, 0.0, 0.0)
        if sites := sites_in(world):
            self._build(sites)

    def _add(self, model: Model, **pose: Any) -> Part:
        return self._world.add(model.solid, owner=self, **pose)

    def _set_running(self, model: Model, run: Run) -> Part:
        part = self._add(model, **run.pose_at(0.0)._asdict())
        self._runs.append((run, part))
        return part

    def _build(self, sites: Sites) -> None:
        world, railway, airway = self._world, sites.railway, sites.airway
        self._add(sites.track)
        self._add(sites.mast)
        first = railway.at(0.0).x - TRAIN_SPEED * TRAIN_CUE
        for train in range(TRAINS):
            self.trains.append([])
            for place in range(CARRIAGES):
                start = first + railway.length * train / TRAINS
                start -= place * (machines.CARRIAGE + COUPLING)
                # The last carriage is an engine that faces backward.
                reach = AXLE * machines.CARRIAGE * (-1.0 if place == CARRIAGES - 1 else 1.0)
                model = machines.COACH if 0 < place < CARRIAGES - 1 else machines.ENGINE
                run = Run(railway, start, TRAIN_SPEED, reach)
                self.trains[-1].append(self._set_running(model, run))

        early = math.radians(CRANE_SPIN * CRANE_CUE)
        way = Vec3(math.cos(early), -math.sin(early), 0.0) * -math.copysign(1.0, sites.crane.x)
        self.crane = self._add(machines.CRANE, position=sites.crane, rotation=upright(unit(way)))
        self.crane.set_motion(spin=UP * CRANE_SPIN)
        # A thin jib is easily missed, and the search for an anchor favours these.
        for share in (0.5, 1.0):
            under = sites.crane + way * (share * (machines.JIB - 2.75)) - UP * 2.7
            drop = UP * (machines.HOOK_DROP - 2.6) * (share == 1.0)
            world.add_grapple_point(under - drop, on=self.crane)

        run = Run(airway, airway.at(0.0).x - AIRSHIP_SPEED * AIRSHIP_CUE, AIRSHIP_SPEED, 10.0)
        self.airship = self._set_running(machines.AIRSHIP, run)
        keel = self.airship.position - UP * (machines.GONDOLA_DROP + 0.1)
        world.add_grapple_point(keel, on=self.airship)

    def before_tick(self, hero: Swinger) -> None:
        """Call it last, after anything that may put the hero elsewhere."""
        state, now, tick = hero.state, self._world.time, 1.0 / hero.tuning.tick_rate
        # A move ends on a tick, or the part would stand still for the rest of that one.
        place, shift = state.position, max(round(BEAT / SHIFTS / tick), 1) * tick
        moved, self._last_place = math.dist(place, self._last_place), place
        # A teleport lets go of every rope.
        if moved > 1.0 and moved > 1.0 + 2.0 * tick * norm(state.velocity) and not state.ropes:
            self.traffic.arrive(state, now, shift)
        if now > self._due - tick / 2.0:
            self._due = now + shift
            self.traffic.serve(state, now, shift)
            for run, part in self._runs:
                run.serve(part, now - self._born, SHIFTS * shift)
            self._crushed_for = self._crushed_for + shift if hero._body.frame.is_crushed else 0.0
            if self._crushed_for > LONGEST_CRUSH:
                self._lift_out(hero)
        for event in state.events if hero._body.log.told else ():
            if event.kind == "hit" and event.part and event.part.owner is self:
                self._toss(hero, event.part, event.point)

    def _toss(self, hero: Swinger, part: Part, point: Vec3) -> None:
        """Or a hero who stood still would be pushed along the street for ever."""
        state, back = hero.state, inverse(part.rotation)
        is_riding = state.footing is not None and state.footing.position != ZERO
        if state.mode != "ground" or is_riding:
            return
        place, away = (
            rotate(back, state.position - part.position),
            rotate(back, state.position - point),
        )
        if away.y > abs(away.x) and rotate(back, state.velocity).y > SLOWEST_TOSS:
            aside = rotate(part.rotation, EAST) * math.copysign(TOSS_ASIDE, place.x + KERB_BIAS)
            hero.add_impulse((aside + UP * TOSS_UP) * hero.tuning.body.mass)

    def _lift_out(self, hero: Swinger) -> None:
        self._crushed_for, place = 0.0, hero.state.position
        for part in sorted(self.traffic.parts, key=lambda each: math.dist(each.position, place))[
            :1
        ]:
            if math.dist(part.position, place) < 10.0:
                top = float(part.triangles[..., 2].max()) + hero.tuning.body.height / 2.0 + 0.1
                self._last_place = part.position._replace(z=top)
                hero.teleport(self._last_place)

    def close(self) -> None:
        """Take it all out of the world."""
        for part in self._world.parts:
            if part.owner is self:
                self._world.remove(part)
        self._runs, self.traffic = [], Traffic(World(), World(), self)
