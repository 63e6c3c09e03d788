"""A level as the planners feel it out, by rays."""

from collections.abc import Callable, Sequence
from functools import cached_property
from typing import TypeVar

import numpy as np
import shapely

from silkline._core.maths.vector import DOWN, UP, flatten, norm, unit
from silkline._core.riders.pilot import turned
from silkline.game.life.machines import JIB
from silkline.game.life.sites import sites_in, with_works
from silkline.game.shore import Shore
from silkline.input import Input
from silkline.levels.city.grid import Dice
from silkline.riders.gates import LEEWAY, Gate
from silkline.spatial.values import Vec3
from silkline.swinger import Swinger
from silkline.tuning import Tuning
from silkline.world import World

Item = TypeVar("Item")

# A course is as long as this many seconds at the tuning's top speed, or at this pace with no help.
SECONDS, UNAIDED_PACE = 41.0, 12.5
# Zips keep up about this share of their speed, whatever the top speed of a swing.
ZIP_PACE = 0.75
# What is found out about a place holds for a square of this side, in metres.
CELL = 20.0
# The buildings beside a place are sought at these distances, in metres.
BESIDE = (15.0, 30.0)
# A ring is tried at these shares of its size, and keeps these metres from everything.
SHRINKING, RING_ROOM = (1.0, 0.8, 0.62, 0.48, 0.36), 0.6
# The line from one ring to the next has this much room, in metres.
SIGHT = 0.5
# A flat roof slopes by less than this cosine, and has a triangle of this many square metres.
FLAT, LEAST_AREA = 0.97, 10.0
# A roof is paced in these steps, for this many. Its edge is where it drops by this, in metres.
PACE, MOST_PACES, EDGE_DROP = 1.5, 40, 2.5
# A start on a roof is this many metres from its edge, and sees from this high.
RUN_UP, EYE = 3.5, 2.5
# A ring keeps this many metres from the living city's track, crane and airship.
MACHINE_ROOM = 12.0
_ROUND = [turned(Vec3(0.0, 1.0, 0.0), 30.0 * step, 0.0) for step in range(12)]


def pick(dice: Dice, items: Sequence[Item]) -> Item:
    return items[dice.whole(0, len(items) - 1)]


class Site:
    def __init__(self, world: World, tuning: Tuning) -> None:
        self.world, self.tuning = with_works(world), tuning
        self._machines = sites_in(world)
        self.level = self.world._level
        self.triangles = self.level.triangles if len(self.level.triangles) else self.world.triangles
        self._sky = float(self.triangles[..., 2].max(initial=0.0)) + 1000.0
        self.shore = Shore(self.world) if len(self.level.water) else None
        self._known: dict[tuple[str, int, int], float] = {}

    @cached_property
    def length(self) -> float:
        """Of a course, in metres."""
        tuning = self.tuning
        if tuning._needs_crosshair:
            return SECONDS * UNAIDED_PACE
        return SECONDS * max(
            tuning.flow.top_speed, ZIP_PACE * tuning.zip.speed * tuning.zip.enabled
        )

    @cached_property
    def roofs(self) -> list[tuple[Vec3, float]]:
        """A point on the highest flat roof in each square, and its height. The tallest is first."""
        corners = self.triangles
        normals = np.cross(corners[:, 1] - corners[:, 0], corners[:, 2] - corners[:, 0])
        upward = np.abs(normals[:, 2])
        is_flat = upward * upward > FLAT * FLAT * (normals * normals).sum(axis=1)
        points = corners[is_flat & (upward > 2.0 * LEAST_AREA)].mean(axis=1)
        if self.level.terrain:
            heights = points[:, 2] - self.level.terrain.height_at(points[:, :2])
        elif self.level.has_ground or not len(points):
            heights = points[:, 2]
        else:
            heights = points[:, 2] - np.percentile(corners[..., 2], 5.0, method="lower")
        order = np.argsort(-heights, kind="stable")
        squares = np.round(points[order, :2] / (2.0 * CELL)) @ (1.0, 1.0j)
        firsts = order[np.sort(np.unique(squares, return_index=True)[1])]
        return [(Vec3(*points[each].tolist()), float(heights[each])) for each in firsts]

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
        return bool(hit and abs(hit.point.z - feet.z) < reach and self.is_dry(feet))

    def edge(self, roof: Vec3, way: Vec3) -> Vec3 | None:
        """The last point of a roof along a level way, unless something taller comes first."""
        for _ in range(MOST_PACES):
            ahead = self.top(roof + way * PACE)
            if ahead is None or ahead.z < roof.z - EDGE_DROP:
                return roof
            if ahead.z > roof.z + EDGE_DROP:
                break
            roof = ahead
        return None

    def brink(self, roof: Vec3, way: Vec3) -> Vec3 | None:
        """A place to stand on a flat roof, a few steps short of its edge along a level way."""
        edge = self.edge(roof, way)
        feet = self.top(edge - way * RUN_UP) if edge else None
        return feet if feet and abs(feet.z - roof.z) < 1.0 and self.can_stand(feet) else None

    def ledge_at(self, edge: Vec3, seen_from: Vec3) -> Vec3 | None:
        """Where a zip at a roof's edge would stick, if it would perch there."""
        target = Swinger(self.world, seen_from, tuning=self.tuning).preview_zip(Input(aim_at=edge))
        is_there = target and target.is_ledge and norm(target.point - edge) < 3.0 * PACE
        return target.point if target and is_there else None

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

    def is_among_machines(self, gate: Gate) -> bool:
        """What moves is not in this world, but a ring must hang clear of them in the player's."""
        sites = self._machines
        if sites is None:
            return False
        reaches = [(each.line, 0.0) for each in (sites.railway, sites.airway)]
        return any(
            abs(line[0, 2] - gate.centre.z) < gate.half_height + MACHINE_ROOM
            and shapely.LineString(line).distance(shapely.Point(gate.centre))
            < gate.half_width + reach + MACHINE_ROOM
            for line, reach in (*reaches, (np.array([sites.crane, sites.crane]), JIB))
        )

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
