"""Gives each building a material, each wall a grid of windows, and the rest its own colours."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from silkline.engines.panda3d import meshes
from silkline.game.tiles import only_when_near, tiled
from silkline.levels.level import Kind, Level
from silkline.spatial.checks import Floats

# Columns: red, green, blue, the glass's share of a bay and of a storey, and a bay's width in m.
MASONRY = np.array(
    [
        (0.68, 0.33, 0.24, 0.46, 0.56, 3.0),
        (0.55, 0.27, 0.22, 0.5, 0.58, 3.2),
        (0.83, 0.72, 0.56, 0.48, 0.6, 3.0),
        (0.88, 0.83, 0.74, 0.55, 0.62, 3.4),
        (0.76, 0.55, 0.38, 0.5, 0.55, 2.8),
        (0.62, 0.61, 0.62, 0.74, 0.5, 3.8),
    ]
)
TOWERS = np.array(
    [
        (0.2, 0.38, 0.6, 0.92, 0.8, 2.4),
        (0.2, 0.47, 0.52, 0.9, 0.76, 2.6),
        (0.2, 0.24, 0.33, 0.9, 0.84, 2.2),
        (0.42, 0.56, 0.72, 0.93, 0.72, 3.0),
        (0.86, 0.81, 0.72, 0.52, 0.86, 2.4),
        (0.74, 0.64, 0.54, 0.5, 0.8, 2.6),
    ]
)
HOUSES = np.array(
    [
        (0.76, 0.75, 0.72, 0.4, 0.44, 2.8),
        (0.76, 0.68, 0.52, 0.38, 0.46, 2.9),
        (0.74, 0.6, 0.52, 0.4, 0.44, 3.0),
        (0.7, 0.71, 0.72, 0.44, 0.42, 3.1),
        (0.75, 0.71, 0.62, 0.36, 0.48, 2.7),
        (0.62, 0.42, 0.34, 0.4, 0.46, 2.8),
    ]
)
ROOF_TILES = np.array(
    [(0.56, 0.25, 0.16), (0.62, 0.33, 0.2), (0.43, 0.22, 0.17), (0.27, 0.28, 0.32)]
)
# With detail, a building lower than this, in metres, is a house: it has low storeys and no shop.
HOUSE_HEIGHT, HOUSE_STOREY, TILE_COURSE = 12.5, 3.0, 0.7
# Buildings are towers more often as they near this height, in metres.
TOWER_HEIGHT = 130.0
STOREY, ROOF_SLAB = 4.0, 4.0
ROOF = np.array([0.5, 0.49, 0.48])
# A wall has a pale band under its top. With this for a top, it has none.
NO_TOP = 1e5
# A fixture taller than this, in metres, such as a crane, is part of the skyline.
LANDMARK = 25.0


def _greatest(values: Floats, owners: NDArray[np.int64]) -> Floats:
    """Of each owner's values, for each of them."""
    greatest = np.full(owners.max() + 1, -np.inf)
    np.maximum.at(greatest, owners, values)
    return greatest[owners]


def _materials(
    owners: NDArray[np.int64], heights: Floats, is_house: NDArray[np.bool_]
) -> tuple[Floats, Floats]:
    """A row of the tables above, and a seed, for each triangle."""
    count, dice = int(owners.max()) + 1, np.random.default_rng(0)
    is_tower = dice.random(count)[owners] < (heights - 25.0) / TOWER_HEIGHT
    pick = dice.integers(len(MASONRY), size=count)[owners]
    rows = np.array([MASONRY, TOWERS, HOUSES])[np.where(is_house, 2, is_tower), pick]
    rows[:, :3] *= dice.uniform(0.88, 1.08, (count, 1))[owners]
    return rows, dice.integers(97, size=count)[owners].astype(float)


def _weathered(colours: Floats) -> Floats:
    """A map says "red" or "white" of what is neither so pure nor so bright."""
    return colours * 0.7 + (0.15, 0.13, 0.11)


def _wall_tops(heights: Floats, owners: NDArray[np.int64], is_tiled: NDArray[np.bool_]) -> Floats:
    """Under a tiled roof they are its eaves, since the slope of a gable would cut its windows."""
    lows, highs = heights.min(axis=1), heights.max(axis=1)
    eaves = _greatest(np.where(is_tiled, lows, -np.inf), owners)
    ridges = _greatest(np.where(is_tiled, highs, -np.inf), owners)
    return np.where(ridges >= _greatest(highs, owners), np.minimum(highs, eaves + 0.8), highs)


def _buildings(level: Level, chosen: NDArray[np.bool_]) -> Any:
    corners, owners, has_detail = (
        level.triangles[chosen],
        level.owners[chosen],
        len(level.kinds) > 0,
    )
    normals, heights = meshes.face_normals(corners), corners[..., 2]
    if level.terrain:
        lowest = level.terrain.height_at(corners[..., :2]).min(axis=1)
        heights = heights + _greatest(-lowest, owners)[:, None]
    tallness, rise = _greatest(heights.max(axis=1), owners), np.abs(normals[..., 2])
    is_house = (tallness < HOUSE_HEIGHT) & has_detail
    materials, seeds = _materials(owners, tallness, is_house)
    is_roof = (level.kinds[chosen] == Kind.ROOF)[:, None] if has_detail else rise >= 0.5
    is_wall = rise < np.where(is_roof, 0.02, 0.5)
    is_pitched = is_roof & ~is_wall & (rise < 0.99) & has_detail

    along = corners[..., 1] * normals[..., 0] - corners[..., 0] * normals[..., 1]
    width = np.ptp(along, axis=1, keepdims=True)
    # A whole number of bays, so that no window is cut by a corner.
    bays = np.round(width / materials[:, 5:])
    across = (along - along.min(axis=1, keepdims=True)) / width.clip(1e-9) * bays
    # Only storey 0 is a shop.
    storeys = np.where(is_house[:, None], heights / HOUSE_STOREY + 4.0, heights / STOREY)
    chart = np.where(is_wall[..., None], np.dstack([across, storeys]), corners[..., :2] / ROOF_SLAB)
    courses = (
        np.dstack([along, heights]) / np.sqrt(1.0 - rise**2).clip(0.1)[..., None] / TILE_COURSE
    )
    chart = np.where(is_pitched[..., None], courses, chart)
    has_windows = (bays > 0) & (np.ptp(heights, axis=1, keepdims=True) >= 3.0) & is_wall & ~is_roof

    colours = np.where(is_wall, materials[:, :3], ROOF * 0.8 + materials[:, :3] * 0.2)
    is_tiled = is_pitched & (tallness < 3.0 * HOUSE_HEIGHT)[:, None]
    colours = np.where(is_tiled, ROOF_TILES[seeds.astype(int) % len(ROOF_TILES)], colours)
    if has_detail:
        given = level.colours[chosen]
        colours = np.where(np.isnan(given), colours, _weathered(given))
    seeds += np.round(normals[:, 0, 0] * 7.0 + normals[:, 0, 1] * 17.0)
    tops = np.where(is_roof[:, 0], NO_TOP, _wall_tops(corners[..., 2], owners, is_tiled[:, 0]))
    style = np.column_stack([materials[:, 3:5] * has_windows, seeds, tops])
    is_seen = heights.max(axis=1) > 0.0
    return tiled(
        corners[is_seen],
        normal=normals[is_seen],
        color=np.column_stack([colours, np.ones(len(colours))])[is_seen, None],
        texcoord=chart[is_seen],
        detail=style[is_seen, None],
    )


def _painted(level: Level, chosen: NDArray[np.bool_]) -> Any:
    """As a blank wall, all of which is one spot between the joints.

    Dark paint is lifted and pale paint held back, or shade and sun would hide their shapes.
    """
    corners, given = level.triangles[chosen], level.colours[chosen]
    colours = np.where(np.isnan(given), ROOF, (1.2 * given).clip(max=0.5 * given + 0.38))
    return tiled(
        corners,
        normal=meshes.face_normals(corners),
        color=np.column_stack([colours, np.ones(len(colours))])[:, None],
        texcoord=(0.25, 5.25),
        detail=(0.0, 0.0, 0.0, NO_TOP),
    )


def build_facades(parent: Any, level: Level) -> None:
    kinds = level.kinds if len(level.kinds) else np.full(len(level.triangles), Kind.BUILDING)
    is_building = kinds <= Kind.ROOF
    _buildings(level, is_building).reparent_to(parent)
    if not is_building.all():
        heights = level.triangles[..., 2]
        tallness = _greatest(heights.max(axis=1), level.owners)
        tallness += _greatest(-heights.min(axis=1), level.owners)
        is_large = (kinds == Kind.BRIDGE) | ((kinds == Kind.FIXTURE) & (tallness > LANDMARK))
        _painted(level, is_large).reparent_to(parent)
        only_when_near(_painted(level, ~is_building & ~is_large)).reparent_to(parent)
