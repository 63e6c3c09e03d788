"""A level seen from above, as a picture. Its triangles alone are enough."""

import math
from typing import Any, NamedTuple

import numpy as np
from PIL import Image, ImageDraw

from silkline.levels.level import Kind, Level
from silkline.spatial.checks import Floats
from silkline.world import World

# The picture is square. A pixel is about these metres wide, within these limits of size.
GRAIN, FEWEST_PIXELS, MOST_PIXELS = 1.5, 512, 2048
# In metres, and as a share of the level's width.
LEAST_MARGIN, MARGIN = 20.0, 0.04
# A triangle under this many pixels across is a dot, and dots are drawn all at once.
DOT = 2.0
# A mesh's ground may be vast, so this percentage of its corners on each side is left off.
STRAYS = 0.5

# Each pixel is a number in a palette. Slopes of land and heights of roofs each have a range.
VOID, WATER, PARK, STREET, TREE, EDGE = range(6)
LAND, ROOFS = range(8, 24), range(32, 256)
_COLOURS = {
    VOID: (10, 14, 24),
    WATER: (22, 66, 112),
    PARK: (34, 74, 52),
    STREET: (14, 18, 28),
    TREE: (44, 98, 62),
    EDGE: (20, 26, 38),
    LAND[0]: (16, 22, 32),
    LAND[-1]: (54, 64, 78),
    ROOFS[0]: (66, 78, 98),
    ROOFS[-1]: (196, 206, 220),
}
# A step of this many shades between two roofs is drawn as a line.
STEP = 12


class Chart(NamedTuple):
    """North is up. `west` and `south` are of its corner, in metres."""

    picture: Any
    west: float
    south: float
    width: float

    def shares(self, places: Floats) -> Floats:
        """How far east and north across the picture each place is, from 0 to 1."""
        shares: Floats = (places[..., :2] - (self.west, self.south)) / self.width
        return shares

    def pixels(self, places: Floats) -> Floats:
        pixels: Floats = (self.shares(places) * (1.0, -1.0) + (0.0, 1.0)) * self.picture.width
        return pixels


def draw_chart(world: World) -> Chart:
    """Give it a still world."""
    level = world._level
    triangles = level.triangles if world._level_parts else world.triangles
    chart = _blank(world, triangles)
    _draw_ground(chart, level)
    if len(level.kinds):
        _draw_trees(chart, level)
        triangles = triangles[level.kinds != Kind.TREE]
    _draw_roofs(chart, level, triangles)
    shades = np.array(chart.picture)
    is_step = np.zeros(shades.shape, bool)
    for ours, theirs in ((np.s_[1:], np.s_[:-1]), (np.s_[:, 1:], np.s_[:, :-1])):
        is_step[ours] |= shades[theirs] > np.maximum(shades[ours], ROOFS[0]).astype(np.int16) + STEP
    shades[is_step] = EDGE
    picture, numbers = Image.fromarray(shades), sorted(_COLOURS)
    channels = np.transpose([_COLOURS[each] for each in numbers])
    palette = np.column_stack([np.interp(range(256), numbers, each) for each in channels])
    picture.putpalette(palette.astype(np.uint8).tobytes())
    return chart._replace(picture=picture.convert("RGB"))


def _blank(world: World, triangles: Floats) -> Chart:
    low = high = np.array(world.spawn[:2])
    if len(triangles):
        strays = 0.0 if world._level.has_ground else STRAYS
        bounds = np.percentile(triangles[..., :2].reshape(-1, 2), [strays, 100.0 - strays], axis=0)
        low, high = np.minimum(low, bounds[0]), np.maximum(high, bounds[1])
    width = float((high - low).max())
    width += 2.0 * max(LEAST_MARGIN, MARGIN * width)
    west, south = ((low + high - width) / 2.0).tolist()
    size = min(max(4 * math.ceil(width / GRAIN / 4), FEWEST_PIXELS), MOST_PIXELS)
    floor = LAND[len(LAND) // 2] if world._level.has_ground else VOID
    return Chart(Image.new("L", (size, size), floor), west, south, width)


def _fill(chart: Chart, corners: Floats, shades: Any) -> None:
    """Triangles in pixels, each over those before it."""
    pen, every = ImageDraw.Draw(chart.picture), np.broadcast_to(shades, len(corners))
    for outline, shade in zip(corners.reshape(-1, 6).tolist(), every.tolist(), strict=True):
        pen.polygon(outline, shade)


def _draw_ground(chart: Chart, level: Level) -> None:
    if level.terrain:
        along = np.linspace(0.0, chart.width, FEWEST_PIXELS // 2)
        grid = np.stack(np.meshgrid(chart.west + along, chart.south + along[::-1]), axis=-1)
        # Lit from the north-west, as maps are.
        facing = np.add(*np.gradient(level.terrain.height_at(grid), along[1]))
        shades = np.interp(facing, (-0.6, 0.6), (LAND[0], LAND[-1])).astype(np.uint8)
        chart.picture.paste(
            Image.fromarray(shades).resize(chart.picture.size, Image.Resampling.BILINEAR)
        )
    _fill(chart, chart.pixels(level.parks), PARK)
    _fill(chart, chart.pixels(level.water), WATER)
    pen, scale = ImageDraw.Draw(chart.picture), chart.picture.width / chart.width
    for street in level.streets:
        line = chart.pixels(street.points).ravel().tolist()
        pen.line(line, STREET, max(round(street.width * scale), 1))


def _draw_trees(chart: Chart, level: Level) -> None:
    is_tree = level.kinds == Kind.TREE
    firsts = np.flatnonzero(np.diff(level.owners[is_tree], prepend=-1))
    corners, pen = (
        chart.pixels(level.triangles[is_tree]).reshape(-1, 2),
        ImageDraw.Draw(chart.picture),
    )
    if len(firsts):
        lows, highs = (each.reduceat(corners, 3 * firsts) for each in (np.minimum, np.maximum))
        for box in np.hstack([lows, highs]).tolist():
            pen.ellipse(box, TREE)


def _draw_roofs(chart: Chart, level: Level, triangles: Floats) -> None:
    """The higher, the lighter. Walls have no area from above, and are left out."""
    corners, size = chart.pixels(triangles), chart.picture.width
    one, other = corners[:, 1] - corners[:, 0], corners[:, 2] - corners[:, 0]
    has_area = np.abs(one[:, 0] * other[:, 1] - one[:, 1] * other[:, 0]) > 1e-6
    corners, middles = corners[has_area], triangles[has_area].mean(axis=1)
    if not len(corners):
        return
    heights = middles[:, 2]
    if level.terrain:
        heights = heights - level.terrain.height_at(middles[:, :2])
    low, high = 0.0 if level.has_ground else heights.min(), np.percentile(heights, 99.0)
    shares = ((heights - low) / max(high - low, 1.0)).clip(0.0, 1.0)
    # A town's low roofs are many, and need more of the shades.
    shares = np.sqrt(shares) if level.has_ground else shares
    shades = (ROOFS[0] + shares * (len(ROOFS) - 1)).astype(np.uint8)
    is_dot = np.ptp(corners, axis=1).max(axis=1) < DOT
    order = np.flatnonzero(~is_dot)[np.argsort(heights[~is_dot], kind="stable")]
    _fill(chart, corners[order], shades[order])
    dots = np.floor(corners[is_dot].mean(axis=1)).astype(np.int64)
    is_inside, pixels = ((dots >= 0) & (dots < size)).all(axis=1), np.array(chart.picture)
    np.maximum.at(pixels, (dots[is_inside, 1], dots[is_inside, 0]), shades[is_dot][is_inside])
    chart.picture.paste(Image.fromarray(pixels))
