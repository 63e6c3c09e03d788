"""A level as the planners feel it out, by rays."""

from collections.abc import Callable, Sequence
from functools import cached_property
from typing import TypeVar

from silkline._core.maths.vector import DOWN, UP, flatten, norm, unit
from silkline._core.riders.pilot import turned
from silkline.game.life.still import still_world
from silkline.game.shore import Shore
from silkline.levels.city.grid import Dice
from silkline.riders.gates import LEEWAY, Gate
from silkline.spatial.values import Vec3
from silkline.tuning import Tuning
from silkline.world import World

Item = TypeVar("Item")

# A course is as long as this many seconds at the tuning's top speed, or at this pace with no help.
SECONDS, UNAIDED_PACE = 41.0, 16.0
# What is found out about a place holds for a square of this side, in metres.
CELL = 20.0
# The buildings beside a place are sought at these distances, in metres.
BESIDE = (15.0, 30.0)
# A ring is tried at these shares of its size, and keeps these metres from everything.
SHRINKING, RING_ROOM = (1.0, 0.8, 0.62, 0.48, 0.36), 0.6
# The line from one ring to the next has this much room, in metres.
SIGHT = 0.5
_ROUND = [turned(Vec3(0.0, 1.0, 0.0), 30.0 * step, 0.0) for step in range(12)]


def pick(dice: Dice, items: Sequence[Item]) -> Item:
    return items[dice.whole(0, len(items) - 1)]


class Site:
    def __init__(self, world: World, tuning: Tuning) -> None:
        self.world, self.tuning = still_world(world), tuning
        self.level = self.world._level
        self.triangles = self.level.triangles if len(self.level.triangles) else self.world.triangles
        self._sky = float(self.triangles[..., 2].max(initial=0.0)) + 1000.0
        self.shore = Shore(self.world) if len(self.level.water) else None
        self._known: dict[tuple[str, int, int], float] = {}

    @cached_property
    def length(self) -> float:
        """Of a course, in metres."""
        tuning = self.tuning
        return SECONDS * (UNAIDED_PACE if tuning._needs_crosshair else tuning.flow.top_speed)

    def top(self, place: Vec3) -> Vec3 | None:
        """The highest surface over or under a place."""
        hit = self.world.raycast((place.x, place.y, self._sky), DOWN)
        return hit.point if hit else None

    def ground(self, place: Vec3) -> float:
        if self.level.terrain:
            return float(self.level.terrain.height_at(place[:2]))
        if self.level.has_ground:
            return 0.0
        # A mesh does not say what is ground, so it is the lowest surface nearby.
        return self._recall("ground", place, lambda at: min(self._tops_round(at), default=0.0))

    def skyline(self, place: Vec3) -> float:
        """How far the tallest thing beside a place rises above the ground."""

        def measure(at: Vec3) -> float:
            ground = self.ground(at)
            return max(self._tops_round(at), default=ground) - ground

        return self._recall("skyline", place, measure)

    def is_dry(self, place: Vec3) -> bool:
        return not (self.shore and self.shore.is_water(place.x, place.y))

    def room(self, place: Vec3, way: Vec3, most: float, radius: float = 0.0) -> float:
        hit = self.world.spherecast(place, way, most, radius)
        return hit.distance if hit else most

    def is_clear(self, start: Vec3, end: Vec3, radius: float = SIGHT) -> bool:
        return not self.world.spherecast(start, end - start, norm(end - start), radius)

    def can_stand(self, feet: Vec3) -> bool:
        """On a level floor, under the open sky, with room for the body."""
        reach = self.tuning.body.reach
        hit = self.world.spherecast((feet.x, feet.y, self._sky), DOWN, 2.0 * self._sky, 2.0 * reach)
        return bool(hit and abs(hit.point.z - feet.z) < 0.1 * reach and self.is_dry(feet))

    def fit(self, gate: Gate, *, keeps_height: bool = False) -> Gate | None:
        """The gate, made small enough that its ring hangs in clear air."""
        across, upward = gate.across, gate.upward
        for share in SHRINKING:
            width = (gate.half_width - LEEWAY) * share
            height = (gate.half_height - LEEWAY) * (1.0 if keeps_height else share)
            spokes = (
                across * (way.x * (width + RING_ROOM)) + upward * (way.y * (height + RING_ROOM))
                for way in _ROUND
            )
            if all(self.is_clear(gate.centre, gate.centre + spoke, 0.0) for spoke in spokes):
                return gate._replace(half_width=width + LEEWAY, half_height=height + LEEWAY)
        return None

    def _tops_round(self, place: Vec3) -> list[float]:
        near, far = BESIDE
        ways = [way * near for way in _ROUND[::3]] + [way * far for way in _ROUND[1::2]]
        return [top.z for way in ways if (top := self.top(place + way))]

    def _recall(self, name: str, place: Vec3, measure: Callable[[Vec3], float]) -> float:
        """Measured at the square's middle, so that the order of asking makes no difference."""
        key = name, round(place.x / CELL), round(place.y / CELL)
        if key not in self._known:
            self._known[key] = measure(Vec3(key[1] * CELL, key[2] * CELL, 0.0))
        return self._known[key]


def facing_between(before: Vec3, here: Vec3, after: Vec3 | None) -> Vec3:
    """Level, and halfway between the way in and the way out."""
    arriving = unit(flatten(here - before))
    return unit(arriving + unit(flatten(after - here))) if after else arriving


def raised(place: Vec3, height: float) -> Vec3:
    return flatten(place) + UP * height
