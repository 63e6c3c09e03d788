"""The city's open ground: its park with a pond, and the green shore that makes it an island."""

from collections.abc import Iterator
from itertools import groupby, pairwise, product
from typing import NamedTuple

import numpy as np

from silkline._core.maths.elementary import sin_cos
from silkline.levels import furniture, shapes
from silkline.levels.city.grid import SIDE, Dice, Plan
from silkline.levels.level import Street
from silkline.spatial.checks import Floats

# In metres: the lawn between the last street and the promenade, and the promenade's own width.
LAWN_WIDTHS, PROMENADE = (22.0, 75.0), 9.0
# The shore has this many points for each side of the city, and a new width at every few.
SHORE_POINTS, POINTS_A_BAY = 80, 10
# The sea reaches this many times as far from the middle as the shore, which is past the ground.
SEA_REACH = 9.0
POND_POINTS, POND_SHARE = 40, 0.42
TREE_SPACING, TREE_HEIGHTS, LAMP_HEIGHT = 16.0, (12.0, 24.0), 6.5


class Grounds(NamedTuple):
    streets: list[Street]
    parks: Floats
    water: Floats
    trees: furniture.Copies
    lamps: furniture.Copies


def _stopped_at_the_park(streets: list[Street], low: Floats, high: Floats) -> Iterator[Street]:
    for points, width in streets:
        middles = (points[:-1] + points[1:]) / 2.0
        is_open = [not ((low < middle) & (middle < high)).all() for middle in middles]
        for is_kept, run in groupby(range(len(middles)), key=is_open.__getitem__):
            if is_kept:
                legs = list(run)
                yield Street(points[legs[0] : legs[-1] + 2], width)


def _wavy(dice: Dice, count: int, low: float, high: float) -> Floats:
    """A column of values that changes smoothly, and ends as it began."""
    knots = [dice.between(low, high) for _ in range(count // POINTS_A_BAY)]
    share = np.arange(POINTS_A_BAY)[:, None] / POINTS_A_BAY
    eased = share * share * (3.0 - 2.0 * share)
    return np.concatenate([a + (b - a) * eased for a, b in pairwise([*knots, knots[0]])])


def _circle(count: int) -> Floats:
    return np.array([sin_cos(step * 2.0 * np.pi / count)[::-1] for step in range(count)])


def _band(inner: Floats, outer: Floats) -> Floats:
    """The triangles between two closed rings."""
    after = np.roll([inner, outer], -1, axis=1)
    return shapes.split_quads(np.stack([inner, outer, after[1], after[0]], axis=1))


def _edge(plan: Plan) -> tuple[Floats, Floats]:
    """Points round the outermost kerbs, anticlockwise, and the way out to sea from each."""
    (west, east), (south, north) = (
        [axis.middles[way * SIDE] + way * axis.widths[way * SIDE] / 2.0 for way in (-1, 1)]
        for axis in (plan.xs, plan.ys)
    )
    corners = np.array([(east, south), (east, north), (west, north), (west, south), (east, south)])
    share = np.arange(SHORE_POINTS)[:, None] / SHORE_POINTS
    points = np.concatenate([start + (end - start) * share for start, end in pairwise(corners)])
    squares = points * points
    return points, points / np.sqrt(squares[:, :1] + squares[:, 1:])


def _park_trees(dice: Dice, low: Floats, high: Floats) -> Iterator[Floats]:
    """One in most cells of a grid, so that there is room to swing between them."""
    cells = np.floor((high - low) / TREE_SPACING)
    for cell in product(*(range(int(count)) for count in cells)):
        share = np.add(cell, (dice.between(0.25, 0.75), dice.between(0.25, 0.75))) / cells
        x, y = 2.0 * share - 1.0
        if x * x + y * y > 1.4 * POND_SHARE * POND_SHARE and dice.roll() < 0.7:
            yield low + (high - low) * share


def lay_out(dice: Dice, plan: Plan) -> Grounds:
    park = plan.level.parks
    low, high = park.min(axis=(0, 1)), park.max(axis=(0, 1))
    middle = (low + high) / 2.0
    bank = _circle(POND_POINTS) * _wavy(dice, POND_POINTS, 0.6, 1.0) * POND_SHARE * (high - middle)
    pond = middle + np.stack([0.0 * bank, bank, np.roll(bank, -1, axis=0)], axis=1)

    kerb, outward = _edge(plan)
    lawn = outward * _wavy(dice, len(kerb), *LAWN_WIDTHS)
    shore = kerb + lawn + outward * PROMENADE
    places = [
        *_park_trees(dice, low, high),
        *(
            start + across * dice.between(0.35, 0.8)
            for start, across in zip(kerb, lawn, strict=True)
        ),
    ]
    heights = np.array([dice.between(*TREE_HEIGHTS) for _ in places])
    return Grounds(
        streets=list(_stopped_at_the_park(plan.level.streets, low, high)),
        parks=np.concatenate([park, _band(kerb, kerb + lawn)]),
        water=np.concatenate([pond, _band(shore, shore * SEA_REACH)]),
        trees=furniture.trees(np.array(places), heights),
        lamps=furniture.lamps(kerb + lawn + outward, np.full(len(kerb), LAMP_HEIGHT)),
    )
