"""Where a level's spools are hidden: in each district, on its highest and most exposed perch."""

import heapq
import itertools
import math
import statistics

import numpy as np

from silkline._core.entries import nearest_surface
from silkline._core.maths.vector import DOWN, UP
from silkline.game.shore import Shore
from silkline.levels.level import Kind
from silkline.levels.spawn import HEADINGS, is_safe
from silkline.spatial.checks import Floats
from silkline.spatial.values import Vec3
from silkline.world import World

# A level gets about this many, unless they would be nearer to each other than these metres.
USUAL_COUNT, MOST_FINDS, LEAST_SPACING = 24, 36, 35.0
# Discs that are dropped at random until no more fit number this share of area / spacing^2.
PACKING = 0.7
# A perch's normal points up by this much, and it is this many metres above what is round it.
LEAST_UPWARD, LEAST_DROP = 0.8, 3.0
# In metres: perches nearer than the first are one perch, and a drop is sought as far as the others.
PERCH_SIZE, DROP_RADII = 4.0, (2.0, 8.0, 30.0)
# So many perches are compared for each find, and no level has more districts tried.
RIVALS, MOST_TRIES = 10, 300
# A perch with a drop all round counts as this many times higher than the middle of a wide roof.
EXPOSED = 2.5
# A district with no perch this share as high as the usual one has only lamps and sheds.
LEAST_SHARE = 0.12
# None is nearer than this to the spawn, in metres.
FROM_SPAWN = 12.0
# A spool floats where the middle of one who stands there would be. Both are in metres.
STANDING, BODY_RADIUS = 0.95, 0.4
# In metres. A way to a perch goes by cubes this wide, each with a surface within reach of its
# middle, so that no gap in it is longer than a zip.
STRIDE, REACH = 40.0, 35.0
MOST_STRIDES = 3000
_STEPS = [step for step in itertools.product((-1, 0, 1), repeat=3) if any(step)]

Cell = tuple[int, ...]


def hide_finds(world: World) -> list[Vec3]:
    """The same on every call. Give it a still world."""
    perches, heights = _perches(world)
    spacing, links = _spacing(perches), _Links(world)
    finds: list[Vec3] = []
    tops: list[float] = []
    for _ in range(MOST_TRIES):
        if not len(perches) or len(finds) == MOST_FINDS:
            break
        if tops and heights[0] < LEAST_SHARE * statistics.median(tops):
            break
        # They are in order of height, so these are the highest that are left and its neighbours.
        rivals = np.flatnonzero(_is_within(perches, perches[0], spacing / 3.0))[:RIVALS]
        judged = [(*_judged(world, perches[each]), heights[each]) for each in rivals]
        ranked = sorted(judged, key=lambda each: -each[1] * each[2])
        find = next((place for place, merit, _ in ranked if merit and links.reach(place)), None)
        is_left = np.ones(len(perches), bool)
        is_left[rivals] = False
        if find is not None:
            finds.append(find)
            tops.append(heights[0])
            is_left &= ~_is_within(perches, np.array(find), spacing)
        perches, heights = perches[is_left], heights[is_left]
    return finds


def _is_within(places: Floats, middle: Floats, distance: float) -> np.ndarray:
    east, north = places[:, 0] - middle[0], places[:, 1] - middle[1]
    is_within: np.ndarray = east * east + north * north <= distance * distance
    return is_within


def _squares(places: Floats, width: float) -> np.ndarray:
    """A number for the square that each place is in."""
    squares: np.ndarray = np.floor(places[:, 0] / width) + 1j * np.floor(places[:, 1] / width)
    return squares


def _perches(world: World) -> tuple[Floats, Floats]:
    """The middles of the level's floors, and their heights above the street, highest first."""
    level = world._level
    triangles = level.triangles if world._level_parts else world.triangles
    if len(level.kinds):
        triangles = triangles[level.kinds != Kind.TREE]
    # To the centimetre, so that the last digit of a map's projection breaks no tie.
    triangles = np.round(triangles, 2)
    normals = np.cross(triangles[:, 1] - triangles[:, 0], triangles[:, 2] - triangles[:, 0])
    floors = triangles[np.abs(normals[:, 2]) > LEAST_UPWARD * np.linalg.norm(normals, axis=1)]
    places = floors.mean(axis=1)
    heights = places[:, 2]
    if level.terrain:
        heights = heights - level.terrain.height_at(places[:, :2])
    elif not level.has_ground:
        heights = heights - heights.min(initial=math.inf)
    order = np.argsort(-heights, kind="stable")
    order = order[heights[order] >= LEAST_DROP]
    # A few from each square, as the highest may be a strut that no one could stand on.
    storeys = _squares(places[order], PERCH_SIZE / 2.0) + 1e7 * np.floor(
        heights[order] / PERCH_SIZE
    )
    order = order[np.sort(np.unique(storeys, return_index=True)[1])]
    return places[order], heights[order]


def _spacing(perches: Floats) -> float:
    """Of the area that is built on, which may be a small part of the level's bounds."""
    if not len(perches):
        return LEAST_SPACING
    spacing = max(float(np.ptp(perches[:, :2], axis=0).max()) / 4.0, LEAST_SPACING)
    for _ in range(3):
        area = len(np.unique(_squares(perches, spacing / 2.0))) * spacing * spacing / 4.0
        spacing = max(math.sqrt(PACKING * area / USUAL_COUNT), LEAST_SPACING)
    return spacing


def _judged(world: World, perch: Floats) -> tuple[Vec3, float]:
    """Where a spool would float, and how exposed it would be: 0 if this is no perch."""
    floor = Vec3(*perch.tolist())
    place = floor + UP * STANDING
    feet = world.spherecast(floor + UP * 2.0, DOWN, 2.0, BODY_RADIUS)
    if feet is None or feet.normal.z < LEAST_UPWARD:
        return place, 0.0
    place = floor + UP * (2.0 - feet.distance - BODY_RADIUS + STANDING)
    if not is_safe(world._scene.view, place) or math.dist(place, world.spawn) < FROM_SPAWN:
        return place, 0.0
    for radius in DROP_RADII:
        # A slope falls away too, so a drop must be steeper than one that could be walked up.
        depth = STANDING + LEAST_DROP + 0.25 * radius
        drops = sum(not world.raycast(place + way * radius, DOWN, depth) for way in HEADINGS)
        if drops:
            return place, 1.0 + (EXPOSED - 1.0) * drops / len(HEADINGS) * DROP_RADII[0] / radius
    return place, 0.0


class _Links:
    """Tells what is joined to the spawn from what floats far off, or stands far out at sea."""

    def __init__(self, world: World) -> None:
        self._world, self._home = world, self._cell(world.spawn)
        self._shore = Shore(world) if len(world._level.water) else None
        self._joined = {self._home}
        self._cut_off: set[Cell] = set()

    def reach(self, place: Vec3) -> bool:
        start = self._cell(place)
        if start in self._cut_off:
            return False
        waiting, seen = [(0.0, start)], {start}
        held: set[Cell] = set()
        while waiting and len(held) < MOST_STRIDES:
            _, cell = heapq.heappop(waiting)
            if cell in self._joined:
                self._joined |= held
                return True
            if self._has_hold(cell):
                held.add(cell)
                x, y, z = cell
                for other in {(x + i, y + j, z + k) for i, j, k in _STEPS} - seen:
                    seen.add(other)
                    heapq.heappush(waiting, (math.dist(other, self._home), other))
        self._cut_off |= held
        return False

    @staticmethod
    def _cell(place: Vec3) -> Cell:
        return tuple(round(each / STRIDE) for each in place)

    def _has_hold(self, cell: Cell) -> bool:
        middle = Vec3(*(each * STRIDE for each in cell))
        near = nearest_surface(self._world._scene.view, middle, 0.0, REACH)
        if not near.found:
            return False
        if self._shore is None or near.part != self._world._level_parts[-1]._number:
            return True
        # A jump clears a canal.
        around = (middle + way * (STRIDE / 2.0) for way in HEADINGS[::2])
        return not all(self._shore.is_water(each.x, each.y) for each in around)
