"""The ground, flat or hilly, and the layers that are painted on it: parks, water and streets."""

from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import ArrayLike
from panda3d import core

from silkline.game import streets
from silkline.game.draping import draped
from silkline.game.facades import HOUSE_HEIGHT
from silkline.game.shore import banks
from silkline.game.tiles import Range, ranged, tiled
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
# In metres, on `low`. Markings are drawn to the first distance. Hills give way at the second to
# ones with cells as wide as the third. A piece that spans that distance is drawn both ways.
MARKINGS_RANGE, FINE_HILLS_RANGE, COARSE_CELL = 650.0, 560.0, 40.0

Colour = tuple[float, float, float, float]


def _stencil(test: Any) -> Any:
    """Draws where a pixel passes the test against 1, and sets it to 1. Each frame starts at 0."""
    keep, mark = core.StencilAttrib.SO_keep, core.StencilAttrib.SO_replace
    return core.StencilAttrib.make(True, test, keep, keep, mark, 1, 1, 1)


PAINTS, PAINTS_ONCE = map(_stencil, (core.RenderAttrib.M_always, core.RenderAttrib.M_not_equal))


class Painter:
    """Makes nodes of flat triangles, laid on a level's ground."""

    def __init__(self, terrain: Terrain | None) -> None:
        self.terrain = terrain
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
        if self.terrain is None or not len(triangles):
            corners = np.pad(triangles, ((0, 0), (0, 0), (0, 1)))
            return tiled(corners, normal=(0, 0, 1), color=colour, texcoord=chart, detail=style)
        pieces, sources = draped(self.terrain, np.concatenate([triangles, chart], axis=-1))
        styles = np.broadcast_to(style, (len(triangles), 1, 4))[sources]
        return self.on_hills(pieces[..., :2], color=colour, texcoord=pieces[..., 2:], detail=styles)

    def pool(self, water: Floats) -> Any:
        """Water lies level, so only what laps up a bank has to be cut to fit the hills."""
        if self.terrain is None or not len(water):
            return self.layer(water, WATER)
        levels = self.terrain.height_at(water).min(axis=1)[:, None]
        pieces, sources = draped(self.terrain, water)
        heights = self.terrain.height_at(pieces)
        is_raised = (heights > levels[sources] + 0.01).any(axis=1)
        corners = [
            np.dstack([water, levels.repeat(3, axis=1)]),
            np.dstack([pieces, heights])[is_raised],
        ]
        return tiled(np.concatenate(corners), normal=(0, 0, 1), color=WATER)

    def on_hills(self, plan: Floats, **attributes: Any) -> Any:
        """For triangles that cross no crease."""
        terrain = self.terrain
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
    if level.terrain is None or painter.terrain is None:
        return painter.layer(shapes.ground_under(level.triangles)[..., :2], colour, PAVING)
    plan = painter.terrain.triangles[..., :2]
    town = level.triangles[level.kinds != Kind.TREE] if len(level.kinds) else level.triangles
    colours = _hill_colours(level.terrain, town[:, 0, :2], colour)
    rows, columns = (
        np.isin(level.terrain.ys, painter.terrain.ys),
        np.isin(level.terrain.xs, painter.terrain.xs),
    )
    colours = colours[np.ix_(rows, columns)]
    return painter.on_hills(plan, color=shapes.sheet(colours), texcoord=plan, detail=PAVING)


def _coarse(terrain: Terrain) -> Terrain:
    """With only some of its lines."""

    def kept(lines: Floats) -> list[int]:
        chosen = [0]
        for index in range(1, len(lines) - 1):
            if lines[index] - lines[chosen[-1]] >= COARSE_CELL:
                chosen.append(index)
        return [*chosen, len(lines) - 1]

    columns, rows = kept(terrain.xs), kept(terrain.ys)
    return Terrain(terrain.xs[columns], terrain.ys[rows], terrain.heights[np.ix_(rows, columns)])


def _edging(water: Floats, width: float) -> Floats:
    """A strip along the banks: on the land, or in the water if its width is negative."""
    starts, ends, inland = banks(water)
    return shapes.split_quads(
        np.stack([starts, ends, ends + inland * width, starts + inland * width], axis=1)
    )


def build_ground(land: Any, water: Any, level: Level) -> None:
    """The layers lie on one another, and only hills write depth.

    On hills they are painted from the bottom up. On the flat they go from the top down, and the
    stencil keeps each pixel from being shaded twice.
    """
    painter, roads = Painter(level.terrain), streets.roadways(level.streets)
    has_gardens = _has_gardens(level)
    colour = GARDENS if has_gardens else PAVEMENT
    pavements = streets.pavements(level.streets if has_gardens else [])
    all_of_it = Range(is_solid=False)
    hills = all_of_it._replace(furthest=FINE_HILLS_RANGE) if level.terrain else all_of_it
    markings = hills if level.terrain else all_of_it._replace(furthest=MARKINGS_RANGE)
    layers = [
        (land, _bare_ground(painter, level, colour), hills),
        (land, painter.layer(level.parks, GRASS), hills),
        (water, painter.pool(level.water), all_of_it),
        (land, painter.layer(_edging(level.water, -WET_WIDTH), WET_STONE), markings),
        (land, painter.layer(_edging(level.water, QUAY_WIDTH), QUAY), markings),
        (land, painter.layer(pavements, PAVEMENT, PAVING), markings),
        (land, painter.layer(roads.junctions, ASPHALT), markings),
        (land, painter.layer(roads.marked, ASPHALT, roads.styles, roads.charts), markings),
    ]
    for order, (parent, layer, seen) in enumerate(layers):
        _lay(parent, ranged(layer, seen), order, level)
    if level.terrain:
        painter = Painter(_coarse(level.terrain))
        far = [_bare_ground(painter, level, colour), painter.layer(level.parks, GRASS)]
        for order, layer in enumerate(far):
            # Only the sifter shows it.
            for tile in layer.children:
                tile.hide()
            _lay(land, ranged(layer, all_of_it._replace(nearest=FINE_HILLS_RANGE)), order, level)


def _lay(parent: Any, layer: Any, order: int, level: Level) -> None:
    layer.reparent_to(parent)
    layer.set_two_sided(True)
    layer.set_depth_write(level.terrain is not None and order == 0)
    if level.terrain is None:
        layer.set_bin("fixed", -2 - order)
        layer.set_attrib(PAINTS_ONCE)
    else:
        layer.set_bin("fixed", order - 10)
        layer.set_depth_offset(2 if order else 0)
        layer.set_attrib(PAINTS)
