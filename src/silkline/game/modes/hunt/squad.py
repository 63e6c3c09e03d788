"""One wave of drones, and what they do together: arrive, call out, surround, and take turns."""

import cmath
import math
import random
from typing import Literal

from silkline._core.maths.vector import UP, norm, unit
from silkline.game.modes.hunt.airways import Airways, at_height, in_plan
from silkline.game.modes.hunt.drone import AIMING_SECONDS, PATIENCE, SHOT_RANGE, Drone
from silkline.game.modes.hunt.flight import STEP, STEPS_A_THOUGHT, THINK_INTERVAL
from silkline.spatial.values import Vec3

# Each is also the name of its sound.
Deed = Literal["alarm", "aim", "shot"]

# In metres: how far off a wave arrives, and how far apart if there is room.
NEAREST_ARRIVAL, FURTHEST_ARRIVAL, APART = 80.0, 130.0, 20.0
# In metres: how far an alarm carries, and how far from the hero and above it a flanker hovers.
EARSHOT, STAND_OFF, ABOVE = 200.0, 27.0, 10.0
# Flankers that share a post stack up by this many metres.
TIER = 3.0
# A flanker gets a new post this often, in steps. One that is alone circles by this many radians.
POST_STEPS, CIRCLING = 18, 0.5
# No more than this many take aim at once, so that a player can follow them.
MOST_AIMING = 2
# One that has had no line to the hero for this many seconds is lost, and another takes its place.
LOST_SECONDS = 40.0


class Squad:
    def __init__(self, airways: Airways, drones: list[Drone], reload: float) -> None:
        self._airways, self.drones, self._reload = airways, drones, reload
        self._steps = 0

    @property
    def flying(self) -> list[Drone]:
        return [drone for drone in self.drones if drone.fall is None]

    def arrive(self, count: int, hunters: int, hero: Vec3, look: Vec3, dice: random.Random) -> None:
        """All round the hero. The first is ahead, with its back turned. The last are hunters."""
        for index in range(count):
            angle = cmath.phase(in_plan(look)) + math.tau * index / count + dice.uniform(-0.3, 0.3)
            distance = dice.uniform(NEAREST_ARRIVAL, FURTHEST_ARRIVAL)
            turn = dice.uniform(-2.0, 2.0) if index else 0.0
            is_hunter = index >= count - hunters
            offset = cmath.rect(distance, angle)
            self.drones.append(self._newcomer(hero, offset, None if is_hunter else turn))

    def _newcomer(self, hero: Vec3, offset: complex, turn: float | None) -> Drone:
        """It patrols at `turn` radians to the offset, or with none comes straight for the hero."""
        others = [hero, *(drone.position for drone in self.flying)]
        for place in self._airways.arrivals(hero, in_plan(hero) + offset):
            if all(math.dist(place, other) > APART for other in others):
                break
        else:
            place += UP * (TIER * len(others))
        way = at_height(-offset if turn is None else offset * cmath.rect(1.0, turn), 0.0)
        route = [place, self._airways.hop(place, way) or place + unit(way)]
        return Drone(route, 0.0 if turn is None else PATIENCE)

    def think(self, hero: Vec3, may_shoot: bool) -> list[tuple[Deed, Drone]]:
        """One step. Returns what the player should hear of, and which drone did it."""
        self._steps += 1
        deeds: list[tuple[Deed, Drone]] = []
        for index, drone in enumerate(self.drones):
            # They think by turns, to spread the cost. A newcomer stays still until it has thought.
            turn = self._steps + index
            if drone.fall is not None or turn % STEPS_A_THOUGHT:
                continue
            if drone.unseen_for > LOST_SECONDS and not drone.is_ridden:
                offset = cmath.rect(NEAREST_ARRIVAL, self._steps)
                self.drones[index] = self._newcomer(hero, offset, None)
                continue
            if drone.mood == "flank" and (
                drone.post is None or (turn + 3 * index) % POST_STEPS < 3
            ):
                drone.post = self._post(drone, hero)
            was_calm = drone.mood == "patrol"
            drone.think(self._airways, hero)
            if drone.sees_hero:
                self._call_out(drone)
            if was_calm and drone.mood == "alert":
                deeds.append(("alarm", drone))
            if drone.mood == "flank" and (deed := self._fight(drone, hero, may_shoot)):
                deeds.append((deed, drone))
        return deeds

    def move(self) -> None:
        for drone in self.drones:
            drone.move(STEP)

    def _call_out(self, caller: Drone) -> None:
        for drone in self.flying:
            if math.dist(drone.position, caller.position) < EARSHOT:
                drone.alarm()

    def _post(self, drone: Drone, hero: Vec3) -> Vec3 | None:
        """Evenly round the hero, in the order that they are in, and turned to move them least."""
        flankers = [each for each in self.flying if each.mood == "flank"]
        ways = {each: in_plan(each.position - hero) or 1j for each in flankers}
        flankers.sort(key=lambda each: cmath.phase(ways[each]))
        gap, rank = math.tau / len(flankers), flankers.index(drone)
        first = sum(
            cmath.rect(1.0, cmath.phase(ways[each]) - gap * place)
            for place, each in enumerate(flankers)
        )
        angle = cmath.phase(first) + gap * rank + CIRCLING * (len(flankers) == 1)
        rise = ABOVE + TIER * (self.drones.index(drone) % 3 - 1)
        return self._airways.vantage(hero, angle, STAND_OFF, rise)

    def _aiming(self) -> int:
        return sum(drone.aimed_for is not None for drone in self.flying)

    def _fight(self, drone: Drone, hero: Vec3, may_shoot: bool) -> Deed | None:
        """Take aim, fire or flee."""
        if not (may_shoot and drone.sees_hero):
            drone.aimed_for = None
        elif drone.aimed_for is not None:
            drone.aimed_for += THINK_INTERVAL
            if drone.aimed_for > AIMING_SECONDS - STEP:
                drone.aimed_for, drone.reload_in = None, self._reload
                return "shot"
        elif drone.reload_in > 0.0:
            # The last of a squad has a parting shot, and runs.
            if len(self.flying) == 1 < len(self.drones):
                drone.flee()
        elif norm(hero - drone.position) < SHOT_RANGE and self._aiming() < MOST_AIMING:
            drone.aimed_for = 0.0
            return "aim"
        return None
