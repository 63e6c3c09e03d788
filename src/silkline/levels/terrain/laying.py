"""Lays a finished level, which was built on flat ground at 0, on real ground."""

from dataclasses import replace
from pathlib import Path

import numpy as np
import shapely
from numpy.typing import NDArray
from pyproj.exceptions import ProjError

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
# The slope at which a deck may leave the ground, and how far its piers go in, in metres.
STEEPEST_BANK, PIER_FOOTING = 2.0, 0.5

Numbers = NDArray[np.intp]


def _least(values: Floats, groups: Numbers, count: int) -> Floats:
    least = np.full(count, np.inf)
    np.minimum.at(least, groups, values)
    return least


def _middles(corners: Floats, things: Numbers) -> Floats:
    """Of each thing's bounds, in plan."""
    count, middles = int(things.max()) + 1, []
    for values in (corners[..., 0], corners[..., 1]):
        low, high = values.min(axis=1), values.max(axis=1)
        middles.append((_least(low, things, count) - _least(-high, things, count)) / 2.0)
    return np.column_stack(middles)


def _with_supports(corners: Floats, things: Numbers, is_building: NDArray[np.bool_]) -> Numbers:
    """A building that does not reach the ground joins the one that it overlaps most."""
    count = len(is_building)
    is_aloft = _least(corners[..., 2].min(axis=1), things, count) > 0.0
    if not (is_aloft & is_building).any():
        return things
    order = np.argsort(things, kind="stable")
    outlines = shapely.linestrings(
        corners[order, :, :2].reshape(-1, 2), indices=things[order].repeat(3)
    )
    plans, joined = shapely.convex_hull(outlines), np.arange(count)
    standing = np.flatnonzero(~is_aloft & is_building)
    tree = shapely.STRtree(plans[standing])
    for thing in np.flatnonzero(is_aloft & is_building):
        reach = plans[thing].buffer(0.5)
        near = standing[np.sort(tree.query(reach, predicate="intersects"))]
        if len(near):
            joined[thing] = near[
                shapely.area(shapely.intersection(plans[near], reach)).round(1).argmax()
            ]
    return np.unique(joined[things], return_inverse=True)[1]


def _clearances(terrain: Terrain, corners: Floats, things: Numbers) -> tuple[Floats, Floats]:
    """For each thing: the lowest ground under it, and the least that it must rise."""
    count = int(things.max()) + 1
    found = np.full((2, count), np.inf)
    # An edge of each at a time, which bounds the memory.
    for edge in range(3):
        starts, ends = corners[:, edge], corners[:, edge - 1]
        lines, shares = terrain.creases(starts[:, :2], ends[:, :2])
        places = starts[lines] + (ends - starts)[lines] * shares[:, None]
        ground, heights = terrain.height_at(places[:, :2]), places[:, 2]
        is_aloft = np.minimum(starts[:, 2], ends[:, 2])[lines] > 0.0
        room = np.where(is_aloft, heights - heights.clip(max=HEADROOM) - ground, np.inf)
        for least, values in zip(found, (ground, room), strict=True):
            np.minimum.at(least, things[lines], values)
    return found[0], -found[1]


def _spanning(terrain: Terrain, corners: Floats) -> Floats:
    """The heights of a bridge's corners. It follows a hill, and goes straight across a valley.

    Its ends keep their heights above the ground, and so still meet a road or the next bridge.
    """
    plan, heights = corners[:, :2], corners[:, 2]
    ground = terrain.height_at(plan)
    first = np.square(plan - plan[0]).sum(axis=1).argmax()
    east, north = (plan - plan[first]).T
    last = (east * east + north * north).argmax()
    length = max(float(np.sqrt(east[last] ** 2 + north[last] ** 2)), 1e-3)
    along = (east * east[last] + north * north[last]) / length
    across = np.ptp(east * north[last] - north * east[last]) / length
    # The line is a diagonal of the deck, so each end's other corner lies this far along it.
    end = across * across / (3.0 * length)
    chord = ground[first] + (ground[last] - ground[first]) * along / length
    most = STEEPEST_BANK * (np.minimum(along, length - along) - end).clip(0.0)
    lifts = np.where(heights > 0.0, (chord - ground).clip(0.0, most), -PIER_FOOTING)
    return heights + rounded_heights(ground + lifts)


def _stood(terrain: Terrain, level: Level, things: Numbers, kinds: NDArray[np.int8]) -> Floats:
    """The height of every corner. Each thing rises as one, and its feet go down to the ground."""
    corners = rounded_in_plan(level.triangles)
    heights, count = corners[..., 2], int(things.max()) + 1
    is_building = _least(kinds.astype(np.float64), things, count) <= Kind.ROOF
    things = _with_supports(corners, things, is_building)
    lowest, least = _clearances(terrain, corners, things)
    middles = terrain.height_at(_middles(corners, things))
    lifts = rounded_heights(np.maximum(middles, least))[things, None]
    feet = (rounded_heights(lowest) - HEIGHT_GRAIN)[things, None]
    stood: Floats = heights + np.where(heights > 0.0, lifts, feet)
    of_bridges = np.flatnonzero(kinds == Kind.BRIDGE)
    for thing in np.unique(things[of_bridges]):
        own = of_bridges[things[of_bridges] == thing]
        stood[own] = _spanning(terrain, corners[own].reshape(-1, 3)).reshape(-1, 3)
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
    sites = _middles(level.triangles, things)
    try:
        with explained("read", file):
            raster = read_raster(file)
        terrain = survey(raster, level, sites[np.unique(things[kinds <= Kind.ROOF])])
    except (BadValueError, ProjError) as error:
        raise BadValueError(f"Cannot use the terrain {file}: {error}") from None
    triangles = level.triangles.copy()
    triangles[..., 2] = _stood(terrain, level, things, kinds)
    if raster.guess:
        level.tally[raster.guess] += 1
    spawns = [_spawn_on(terrain, each) for each in level.spawns]
    return replace(level, terrain=terrain, triangles=triangles, spawns=spawns, tally=+level.tally)
