"""The ground, flat or hilly, and the layers that are painted on it: parks, water and streets."""

from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from silkline.game import streets
from silkline.game.draping import draped
from silkline.game.facades import HOUSE_HEIGHT
from silkline.game.shore import banks
from silkline.game.tiles import tiled
from silkline.levels import shapes
from silkline.levels.level import Kind, Level
from silkline.levels.terrain.ground import Terrain
from silkline.spatial.checks import Floats

PAVEMENT, ASPHALT, GRASS = (0.62, 0.6, 0.57, 1.0), (0.3, 0.3, 0.31, 1.0), (0.33, 0.5, 0.22, 1.0)
WATER, QUAY, WET_STONE = (0.07, 0.27, 0.36, 1.0), (0.72, 0.69, 0.62, 1.0), (0.2, 0.24, 0.24, 1.0)
# The fourth value is how much of the paving shows.
SCRUB, ROCK = np.array([0.27, 0.39, 0.2, 0.0]), np.array([0.5, 0.46, 0.39, 0.0])
GARDENS, PAVING = (0.36, 0.46, 0.26, 0.0), (0.0, 0.0, 1.0, 0.0)
# A town has gardens if under this share of its buildings are taller than a house.
MOST_TALL_SHARE = 0.2
# In metres. Hills are paved about this far round each building.
QUAY_WIDTH, WET_WIDTH, PAVED_REACH = 1.2, 0.5, 20.0
# A tile of the hills is this many cells wide, which makes the far ones large.
TILE_CELLS = 24

Colour = tuple[float, float, float, float]


class Painter:
    """Makes nodes of flat triangles, laid on a level's ground."""

    def __init__(self, terrain: Terrain | None) -> None:
        self._terrain = terrain
        self._slopes = (
            [replace(terrain, heights=each) for each in _slopes(terrain)] if terrain else []
        )

    def layer(
        self,
        triangles: Floats,
        colour: ArrayLike,
        style: ArrayLike = (0.0, 0.0, 0.0, 0.0),
        chart: Floats | None = None,
    ) -> Any:
        chart = triangles if chart is None else chart
        if self._terrain is None or not len(triangles):
            corners = np.pad(triangles, ((0, 0), (0, 0), (0, 1)))
            return tiled(corners, normal=(0, 0, 1), color=colour, texcoord=chart, detail=style)
        pieces, sources = draped(self._terrain, np.concatenate([triangles, chart], axis=-1))
        styles = np.broadcast_to(style, (len(triangles), 1, 4))[sources]
        return self.on_hills(pieces[..., :2], color=colour, texcoord=pieces[..., 2:], detail=styles)

    def on_hills(self, plan: Floats, **attributes: Any) -> Any:
        """For triangles that cross no crease."""
        terrain = self._terrain
        assert terrain is not None
        middles = plan.mean(axis=1)
        cells = [terrain.xs.searchsorted(middles[:, 0]), terrain.ys.searchsorted(middles[:, 1])]
        east, north = (slope.height_at(plan) for slope in self._slopes)
        return tiled(
            np.dstack([plan, terrain.height_at(plan)]),
            homes=np.column_stack(cells) // TILE_CELLS,
            normal=np.dstack([-east, -north, np.ones_like(east)]),
            **attributes,
        )


def _slopes(terrain: Terrain) -> tuple[Floats, Floats]:
    """Eastward and northward, at each crossing."""
    north, east = np.gradient(terrain.heights, terrain.ys, terrain.xs)
    return east, north


def _hill_colours(terrain: Terrain, town: Floats, colour: Colour) -> Floats:
    """`colour` near the `(n, 2)` places of the town, and else scrub, or rock where it is steep."""
    paved = np.zeros((len(terrain.ys), len(terrain.xs)))
    rows, columns = terrain.ys.searchsorted(town[:, 1]), terrain.xs.searchsorted(town[:, 0])
    paved[rows.clip(max=len(terrain.ys) - 1), columns.clip(max=len(terrain.xs) - 1)] = 3.0
    for _ in range(round(PAVED_REACH / np.diff(terrain.xs).min())):
        for axis in (0, 1):
            paved = (np.roll(paved, 1, axis) + paved + np.roll(paved, -1, axis)) / 3.0
    steepness = np.hypot(*_slopes(terrain))
    paved = paved.clip(max=1.0) * (2.5 - 4.0 * steepness).clip(0.0, 1.0)
    # A quay is paved, and so is a sea that the level does not know of.
    paved[terrain.heights == 0.0] = 1.0
    patches = np.random.default_rng(0).uniform(0.86, 1.14, (*paved.shape, 1))
    wild = (SCRUB + (ROCK - SCRUB) * (2.5 * steepness - 1.4).clip(0.0, 1.0)[..., None]) * patches
    colours: Floats = wild + (colour - wild) * paved[..., None]
    return colours


def _has_gardens(level: Level) -> bool:
    """With detail, a town whose buildings are mostly houses is green between its streets."""
    if not len(level.kinds):
        return False
    is_building = level.kinds <= Kind.ROOF
    corners, owners = level.triangles[is_building], level.owners[is_building]
    heights = corners[..., 2] - (
        level.terrain.height_at(corners[..., :2]) if level.terrain else 0.0
    )
    is_tall = heights.max(axis=1) >= HOUSE_HEIGHT
    return len(np.unique(owners[is_tall])) < MOST_TALL_SHARE * len(np.unique(owners))


def _bare_ground(painter: Painter, level: Level, colour: Colour) -> Any:
    if level.terrain is None:
        return painter.layer(shapes.ground_under(level.triangles)[..., :2], colour, PAVING)
    plan = level.terrain.triangles[..., :2]
    town = level.triangles[level.kinds != Kind.TREE] if len(level.kinds) else level.triangles
    colours = _hill_colours(level.terrain, town[:, 0, :2], colour)
    return painter.on_hills(plan, color=shapes.sheet(colours), texcoord=plan, detail=PAVING)


def _edging(water: Floats, width: float) -> Floats:
    """A strip along the banks: on the land, or in the water if its width is negative."""
    starts, ends, inland = banks(water)
    return shapes.split_quads(
        np.stack([starts, ends, ends + inland * width, starts + inland * width], axis=1)
    )


def build_ground(land: Any, water: Any, level: Level) -> None:
    """The layers lie on one another, so they are painted in order, and only hills write depth."""
    painter, roads = Painter(level.terrain), streets.roadways(level.streets)
    has_gardens = _has_gardens(level)
    layers = [
        (land, _bare_ground(painter, level, GARDENS if has_gardens else PAVEMENT)),
        (land, painter.layer(level.parks, GRASS)),
        (water, painter.layer(level.water, WATER)),
        (land, painter.layer(_edging(level.water, -WET_WIDTH), WET_STONE)),
        (land, painter.layer(_edging(level.water, QUAY_WIDTH), QUAY)),
        (
            land,
            painter.layer(
                streets.pavements(level.streets if has_gardens else []), PAVEMENT, PAVING
            ),
        ),
        (land, painter.layer(roads.junctions, ASPHALT)),
        (land, painter.layer(roads.marked, ASPHALT, roads.styles, roads.charts)),
    ]
    for order, (parent, layer) in enumerate(layers):
        layer.reparent_to(parent)
        layer.set_bin("fixed", order - 10)
        layer.set_two_sided(True)
        layer.set_depth_write(level.terrain is not None and order == 0)
        if level.terrain and order:
            layer.set_depth_offset(2)
