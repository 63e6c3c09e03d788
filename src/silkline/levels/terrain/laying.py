"""Lays a finished level, which was built on flat ground at 0, on real ground."""

from dataclasses import replace
from pathlib import Path

import numpy as np
import shapely
from numpy.typing import NDArray

from silkline._core.maths.vector import UP
from silkline._core.model.knobs import BodyKnobs
from silkline._system.files import explained
from silkline.errors import BadValueError
from silkline.levels.level import Kind, Level, rounded_in_plan
from silkline.levels.spawn import Spawn
from silkline.levels.terrain.files import read_raster
from silkline.levels.terrain.ground import Terrain
from silkline.levels.terrain.survey import HEIGHT_GRAIN, rounded_heights, survey
from silkline.spatial.checks import Floats

# A roof stays this far above the hill behind it, in metres, or as far as it was above flat ground.
HEADROOM = 2.5

Numbers = NDArray[np.intp]


def _least(values: Floats, groups: Numbers, count: int) -> Floats:
    least = np.full(count, np.inf)
    np.minimum.at(least, groups, values)
    return least


def _middles(values: Floats, groups: Numbers, count: int) -> Floats:
    return (_least(values, groups, count) - _least(-values, groups, count)) / 2.0


def _with_supports(corners: Floats, things: Numbers, is_building: NDArray[np.bool_]) -> Numbers:
    """A building that does not reach the ground joins the one that it overlaps most."""
    count = len(is_building)
    is_aloft = _least(corners[..., 2].min(axis=1), things, count) > 0.0
    if not (is_aloft & is_building).any():
        return things
    order = np.argsort(things, kind="stable")
    outlines = shapely.linestrings(corners[order, :, :2].reshape(-1, 2), indices=things[order].repeat(3))
    plans, joined = shapely.convex_hull(outlines), np.arange(count)
    standing = np.flatnonzero(~is_aloft & is_building)
    tree = shapely.STRtree(plans[standing])
    for thing in np.flatnonzero(is_aloft & is_building):
        reach = plans[thing].buffer(0.5)
        near = standing[np.sort(tree.query(reach, predicate="intersects"))]
        if len(near):
            joined[thing] = near[shapely.area(shapely.intersection(plans[near], reach)).round(1).argmax()]
    return np.unique(joined[things], return_inverse=True)[1]


def _clearances(terrain: Terrain, corners: Floats, things: Numbers) -> tuple[Floats, Floats, Floats]:
    """For each thing: the lowest and the highest ground under it, and the least it must rise."""
    count = int(things.max()) + 1
    found = np.full((3, count), np.inf)
    # An edge of each at a time, which bounds the memory.
    for edge in range(3):
        starts, ends = corners[:, edge], corners[:, edge - 1]
        lines, shares = terrain.creases(starts[:, :2], ends[:, :2])
        places = starts[lines] + (ends - starts)[lines] * shares[:, None]
        ground, heights = terrain.height_at(places[:, :2]), places[:, 2]
        is_aloft = np.minimum(starts[:, 2], ends[:, 2])[lines] > 0.0
        room = np.where(is_aloft, heights - heights.clip(max=HEADROOM) - ground, np.inf)
        for least, values in zip(found, (ground, -ground, room), strict=True):
            np.minimum.at(least, things[lines], values)
    return found[0], -found[1], -found[2]


def _stood(terrain: Terrain, level: Level, things: Numbers, kinds: NDArray[np.int8]) -> Floats:
    """The height of every corner. Each thing rises as one, and its feet go down to the ground."""
    corners = rounded_in_plan(level.triangles)
    heights, count = corners[..., 2], int(things.max()) + 1
    things = _with_supports(corners, things, _least(kinds * 1.0, things, count) <= Kind.ROOF)
    lowest, highest, least = _clearances(terrain, corners, things)
    lifts = rounded_heights(np.maximum((lowest + highest) / 2.0, least))[things, None]
    feet = (rounded_heights(lowest) - HEIGHT_GRAIN)[things, None]
    stood = heights + np.where(heights > 0.0, lifts, feet)
    return stood


def _spawn_on(terrain: Terrain, spawn: Spawn) -> Spawn:
    """On a slope, a round foot stands higher than the ground under its middle."""
    step = 0.5
    near = np.add(spawn.position[:2], [[0.0, 0.0], [step, 0], [-step, 0], [0, step], [0, -step]])
    here, *around = terrain.height_at(rounded_in_plan(near))
    east, north = (np.reshape(around, (2, 2)).max(axis=1) - here) / step
    rise = here + BodyKnobs().reach * (np.sqrt(1.0 + east * east + north * north) - 1.0)
    return spawn._replace(position=spawn.position + UP * float(rise))


def laid_on(file: Path, level: Level) -> Level:
    if level.projection is None:
        raise BadValueError(
            f"{level.name} names no coordinate system, so its place in {file} cannot be found. "
            "Leave terrain out."
        )
    things = np.unique(level.owners, return_inverse=True)[1]
    kinds = level.kinds if len(level.kinds) else np.zeros(len(things), np.int8)
    centres, count = level.triangles.mean(axis=1), int(things.max()) + 1
    sites = np.column_stack([_middles(centres[:, axis], things, count) for axis in (0, 1)])
    try:
        with explained("read", file):
            raster = read_raster(file)
        terrain = survey(raster, level, sites[np.unique(things[kinds <= Kind.ROOF])])
    except BadValueError as error:
        raise BadValueError(f"Cannot use the terrain {file}: {error}") from None
    triangles = level.triangles.copy()
    triangles[..., 2] = _stood(terrain, level, things, kinds)
    if raster.guess:
        level.tally[raster.guess] += 1
    spawns = [_spawn_on(terrain, each) for each in level.spawns]
    return replace(level, terrain=terrain, triangles=triangles, spawns=spawns, tally=+level.tally)
