"""Marked streets, and the trees of a level with no detail. None of it is solid."""

from collections import defaultdict
from collections.abc import Iterator
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np

from silkline.engines.panda3d import meshes
from silkline.game.life.roads import ROADWAY
from silkline.game.tiles import only_when_near, tiled
from silkline.levels import shapes
from silkline.levels.level import Street
from silkline.levels.polylines import points_at, stations, without_repeats
from silkline.levels.terrain.ground import Terrain
from silkline.spatial.checks import Floats

DIAMOND = np.array([(1.0, 0.0), (0.0, 1.0), (-1.0, 0.0), (0.0, -1.0)])
SQUARE_METRES_A_TREE, MOST_TREES = 260.0, 600


class Roadways(NamedTuple):
    """Flat triangles. The marked ones have the charts and the styles that ground.frag asks for."""

    junctions: Floats
    marked: Floats
    charts: Floats
    styles: Floats


def _ribbon(line: Floats, half_width: float) -> Floats:
    """The quads of a ribbon along a line, `(n, 4, 2)`."""
    way = np.diff(line, axis=0)
    way /= np.linalg.norm(way, axis=1, keepdims=True)
    mean = np.concatenate([way[:1], way[:-1] + way[1:], way[-1:]])
    side = (
        mean[:, ::-1]
        * (1, -1)
        * half_width
        / np.linalg.norm(mean, axis=1, keepdims=True).clip(1e-6)
    )
    left, right = line - side, line + side
    return np.stack([left[:-1], right[:-1], right[1:], left[1:]], axis=1)


def _runs(streets: list[Street]) -> Iterator[tuple[Floats, float, float, float]]:
    """Each stretch between junctions: its line, its half width, and the room at each end."""
    meeting: dict[tuple[float, ...], list[tuple[int, float]]] = defaultdict(list)
    lines = [without_repeats(street.points) for street in streets]
    for number, line in enumerate(lines):
        for point in line.tolist():
            meeting[tuple(point)].append((number, streets[number].width * ROADWAY / 2.0))
    for number, line in enumerate(lines):
        rooms = [
            max((half for other, half in meeting[tuple(point)] if other != number), default=0.0)
            for point in line.tolist()
        ]
        cuts = sorted({0, len(line) - 1, *np.flatnonzero(rooms).tolist()})
        for first, last in pairwise(cuts):
            yield (
                line[first : last + 1],
                streets[number].width * ROADWAY / 2.0,
                rooms[first],
                rooms[last],
            )


def _stretch(line: Floats, start: float, end: float) -> Floats:
    along = stations(line)
    return points_at(
        line, np.array([start, *along[(along > start + 0.1) & (along < end - 0.1)], end])
    )


def pavements(streets: list[Street]) -> Floats:
    """Flat triangles, to go under the roadways."""
    lines = ((without_repeats(points), width) for points, width in streets)
    quads = [_ribbon(line, width / 2.0 + 0.5) for line, width in lines if len(line) > 1]
    return shapes.split_quads(np.concatenate([np.empty((0, 4, 2)), *quads]))


def roadways(streets: list[Street]) -> Roadways:
    junctions, marked, charts, styles = [], [], [], []
    for line, half, first_room, last_room in _runs(streets):
        length = float(stations(line)[-1])
        # Streets that meet at an angle would leave a wedge of pavement between their ends.
        junctions += [(end + DIAMOND * half)[None] for end in line[[0, -1]]]
        if length - first_room - last_room < 4.0:
            junctions.append(_ribbon(line, half))
            continue
        for start, end in ((0.0, first_room), (length - last_room, length)):
            if end > start:
                junctions.append(_ribbon(_stretch(line, start, end), half))
        run = _stretch(line, first_room, length - last_room)
        along = stations(run)
        marked.append(_ribbon(run, half))
        charts.append(_ribbon(np.column_stack([0.0 * along, along]), half))
        styles += [(half, along[-1], 0.0, 0.0)] * (2 * len(run) - 2)

    def joined(quads: list[Floats]) -> Floats:
        return shapes.split_quads(np.concatenate([np.empty((0, 4, 2)), *quads]))

    return Roadways(
        joined(junctions), joined(marked), joined(charts), np.reshape(styles, (-1, 1, 4))
    )


def _copies(model: Floats, places: Floats, ways: Floats, colours: Floats) -> Any:
    """A copy of `model`, which faces +Y, at each place and turned to that place's direction."""
    frames = np.zeros((len(places), 3, 3))
    frames[:, 0, :2], frames[:, 1, :2], frames[:, 2, 2] = (
        ways[:, ::-1] * (1, -1),
        ways,
        np.linalg.norm(ways, axis=1),
    )
    corners = (model @ frames[:, None] + places[:, None, None]).reshape(-1, 3, 3)
    paint = np.pad(colours.reshape(-1, 1, 3), ((0, 0), (0, 0), (0, 1)), constant_values=1.0)
    return only_when_near(tiled(corners, normal=meshes.face_normals(corners), color=paint))


def build_trees(parks: Floats, terrain: Terrain | None) -> Any:
    dice = np.random.default_rng(0)
    (ax, ay), (bx, by) = (parks[:, 1] - parks[:, 0]).T, (parks[:, 2] - parks[:, 0]).T
    homes = np.repeat(
        parks, dice.poisson(np.abs(ax * by - ay * bx) / 2.0 / SQUARE_METRES_A_TREE), axis=0
    )
    homes = dice.permutation(homes)[:MOST_TREES]
    places = (homes * dice.dirichlet((1, 1, 1), len(homes))[..., None]).sum(axis=1)
    turns = np.linspace(0.0, 2.0 * np.pi, 6)
    profile = [(0.25, 0.0), (0.2, 2.6), (2.5, 3.4), (2.3, 5.8), (0.01, 7.2)]
    rings = np.array(
        [np.column_stack([r * np.cos(turns), r * np.sin(turns), 0 * turns + z]) for r, z in profile]
    )
    model = shapes.sheet(rings)
    leaves = dice.uniform((0.2, 0.42, 0.14), (0.45, 0.56, 0.2), (len(places), 1, 3))
    colours = np.where(model[..., 2].min(axis=1)[:, None] == 0.0, (0.35, 0.25, 0.18), leaves)
    angles = dice.uniform(0.0, 2.0 * np.pi, len(places))
    ways = np.column_stack([np.cos(angles), np.sin(angles)]) * dice.uniform(
        0.8, 1.4, (len(places), 1)
    )
    heights = terrain.height_at(places) if terrain else np.zeros(len(places))
    return _copies(model, np.column_stack([places, heights]), ways, colours)
