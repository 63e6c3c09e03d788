"""A pool of vehicles that keeps to the streets round the hero."""

import heapq
import math
from random import Random
from typing import Any

import numpy as np

from silkline._core.maths.vector import UP
from silkline.game.life.claims import Claim, Claims
from silkline.game.life.driver import NARROW_PACE, Driver
from silkline.game.life.lanes import Lanes
from silkline.game.life.roads import SPOT_SPACING
from silkline.game.life.vehicles import BUS, CAR, VAN
from silkline.spatial.values import Vec3
from silkline.state import State
from silkline.world import Part, World

FLEET = (CAR, CAR, CAR, VAN, CAR, CAR, CAR, BUS) * 5
# In metres from the hero, on the level. Vehicles leave beyond the reach, and join just within it.
REACH, RIM = 200.0, 12.0
# A town with few streets has a vehicle for every so many metres of them.
METRES_A_VEHICLE = 35.0
# A roof is short, so the feet grip it so many times better than the street.
GRIP = 4.0
# Where vehicles wait that are not needed: further down than anyone falls or sees.
GARAGE = Vec3(0.0, 0.0, -20_000.0)
# One that has stood for this many seconds is taken away, if it is hidden and this many metres off.
PATIENCE, OUT_OF_MIND = 6.0, 40.0
# Beyond this many metres a vehicle is no longer close, even in plain view.
CLOSE = 100.0
# A hero who appears has this many metres of empty street all round.
ARRIVAL_ROOM = 14.0
# The radius of the hero's own claim, in metres, and its holder's number.
REFUGE, HERO = 0.45, -1
# The spots to join at are gathered afresh when the hero has gone this many metres.
REGATHER = 60.0
# So many spots are looked at for one that is in the hero's sight, which keeps that street busy.
SPOTS_TRIED = 4
# A hero faster than this, in m/s, will never see a hidden spot so many metres to one side.
SWIFT, ASIDE = 15.0, 90.0
# The vehicles get their orders in so many shifts, since the world does some work after each lot.
SHIFTS = 3
# A vehicle that finds no room tries again after so many beats.
RETRY_BEATS = 4


class Traffic:
    """`still` is the world without any vehicle. `owner` becomes that of every part."""

    def __init__(self, world: World, still: World, owner: Any) -> None:
        self._still, self._lanes, self._dice = still, Lanes(still), Random(0)
        self.parts: list[Part] = []
        self._drivers: list[Driver] = []
        self._claims = claims = Claims()
        # Where the hero appeared, until the hero leaves it. So nobody is bumped off a start line.
        self._refuge: list[Claim] = []
        firsts: dict[str, Part] = {}
        for number, kind in enumerate(FLEET if self._lanes.network.roads else ()):
            if kind.name in firsts:
                part = world.add_copy(firsts[kind.name], owner=owner)
            else:
                # A car is too low to run up.
                part = firsts[kind.name] = world.add(
                    kind.model.solid,
                    position=GARAGE,
                    owner=owner,
                    friction=GRIP,
                    wall_run=kind.is_tall,
                )
            self.parts.append(part)
            self._drivers.append(Driver(number, kind, self._lanes, claims, self._dice))
        # Where each vehicle's present move ends, and when it last got anywhere.
        self._places, self._moved_at = [GARAGE] * len(self.parts), [0.0] * len(self.parts)
        # A heap of when each vehicle next needs an order.
        self._agenda: list[tuple[float, int]] = []
        self._spots, self._gathered_at = np.empty((0, 6)), (math.inf, math.inf)
        self._on_the_road = 0

    def arrive(self, hero: State, now: float, shift: float) -> None:
        """The hero has appeared somewhere. In that cut, vehicles may come and go at any range."""
        for number, part in enumerate(self.parts):
            gap = math.dist(self._places[number][:2], hero.position[:2])
            is_near = math.dist(part.position, hero.position) < ARRIVAL_ROOM
            if gap > REACH or is_near:
                self._park(number)
        self._claims.give_up(self._refuge)
        self._refuge = [Claim(*hero.position, REFUGE, HERO)]
        while (holder := self._claims.holder_of(self._refuge)) is not None:
            self._park(holder)
        self._claims.take(self._refuge)
        for number, driver in enumerate(self._drivers):
            if not driver.is_on_the_road:
                any(self._join(number, hero, now, ARRIVAL_ROOM) for _ in range(3))
        if not self._agenda:
            self._agenda = sorted((now + n % SHIFTS * shift, n) for n in range(len(self.parts)))

    def serve(self, hero: State, now: float, shift: float) -> None:
        """Call it every `shift` seconds, which is a share of a beat."""
        if self._refuge and math.dist(self._refuge[0][:3], hero.position) > 2.0 * REFUGE:
            self._claims.give_up(self._refuge)
            self._refuge = []
        agenda, beat = self._agenda, SHIFTS * shift
        while agenda and agenda[0][0] < now + shift / 2.0:
            number = agenda[0][1]
            heapq.heapreplace(agenda, (now + self._serve(number, hero, now, beat) * beat, number))

    def _serve(self, number: int, hero: State, now: float, beat: float) -> int:
        """Returns the beats until this vehicle is next due."""
        part, driver = self.parts[number], self._drivers[number]
        if driver.is_on_the_road and self._is_spare(number, hero, now):
            self._park(number)
        if not driver.is_on_the_road and not self._join(number, hero, now, REACH - RIM):
            return RETRY_BEATS
        # From afar, nobody sees that a corner is taken in fewer steps.
        stride = 1 if math.dist(self._places[number], hero.position) < CLOSE else 2
        beats = stride * driver.drive(stride * beat)
        if driver.speed:
            position, rotation = driver.pose
            part.move_to(position, rotation, beats * beat)
            self._places[number], self._moved_at[number] = position, now
        return beats

    def _is_spare(self, number: int, hero: State, now: float) -> bool:
        """One that is ridden is too near to be."""
        place = self._places[number]
        gap = math.dist(place[:2], hero.position[:2])
        is_stuck = now - self._moved_at[number] > PATIENCE and gap > OUT_OF_MIND
        is_gone = gap > REACH or (
            is_stuck and (gap > 1.5 * CLOSE or not self._is_in_sight(place, hero))
        )
        return is_gone and all(rope.part != self.parts[number] for rope in hero.ropes)

    def _is_in_sight(self, place: Vec3, hero: State) -> bool:
        eye, top = hero.position + UP * 2.0, place + UP * 3.0
        return eye == top or not self._still.raycast(eye, top - eye, math.dist(eye, top))

    def _park(self, number: int) -> None:
        if self._drivers[number].is_on_the_road:
            self._drivers[number].leave()
            self.parts[number].teleport(GARAGE)
            self._places[number] = GARAGE
            self._on_the_road -= 1

    def _join(self, number: int, hero: State, now: float, nearest: float) -> bool:
        """Put a vehicle on a street, between `nearest` and the reach."""
        here, dice, network = hero.position, self._dice, self._lanes.network
        if math.dist(here[:2], self._gathered_at) > REGATHER:
            self._gathered_at = here.x, here.y
            self._spots = network.spots_near(np.array(here[:2]), REACH + REGATHER)
        gaps = np.hypot(self._spots[:, 0] - here.x, self._spots[:, 1] - here.y)
        is_within = gaps < REACH
        spots = self._spots[is_within & (gaps > nearest)]
        wanted = np.count_nonzero(is_within) * SPOT_SPACING / METRES_A_VEHICLE
        if not len(spots) or self._on_the_road >= wanted:
            return False
        chosen = None
        for _ in range(SPOTS_TRIED):
            x, y, ground, east, north, road = spots[dice.randrange(len(spots))].tolist()
            is_forward = network.roads[int(road)].is_one_way or dice.random() < 0.5
            pace, (vx, vy, _) = NARROW_PACE if is_forward else -NARROW_PACE, hero.velocity
            closing = (east * pace - vx) * (here.x - x) + (north * pace - vy) * (here.y - y)
            # At the rim, one that draws away from the hero would be gone again at once.
            if closing > 0.0 or nearest < REACH - RIM:
                is_in_sight = self._is_in_sight(Vec3(x, y, ground), hero)
                speed, aside = math.hypot(vx, vy), abs(vx * (here.y - y) - vy * (here.x - x))
                if is_in_sight or speed < SWIFT or aside < ASIDE * speed:
                    chosen = int(road), is_forward, x, y
                if is_in_sight:
                    break
        driver = self._drivers[number]
        if chosen is None:
            return False
        is_inner = not FLEET[number].is_bus and dice.random() < 0.5
        if not driver.join(self._lanes.way(*chosen[:2], is_inner), *chosen[2:]):
            return False
        position, rotation = driver.pose
        if math.dist(position[:2], here[:2]) < min(nearest, REACH - 2.0 * RIM):
            driver.leave()
            return False
        self.parts[number].teleport(position, rotation)
        self._places[number], self._moved_at[number] = position, now
        self._on_the_road += 1
        return True
