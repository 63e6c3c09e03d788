"""The plain city: a grid of blocks, tall downtown and lower outside, with a park."""

import math
import random
from collections.abc import Iterator
from itertools import pairwise, product
from typing import NamedTuple

import numpy as np

from silkline._core.maths.elementary import exp
from silkline.levels import shapes
from silkline.levels.level import Level, Street
from silkline.levels.spawn import STANDING, Spawn
from silkline.spatial.checks import Floats
from silkline.spatial.values import Vec3

# Streets are numbered from -SIDE to SIDE on each axis, and street 0 passes through the origin.
SIDE = 9
BLOCK_SIZES = (60.0, 90.0)
STREET_WIDTHS = (20.0, 30.0)

OUTSKIRTS_HEIGHT = 42.0
DOWNTOWN_HEIGHT = 135.0
DOWNTOWN_RADIUS = 430.0
LOW_LOT_SHARE = 0.12
LOW_LOT_HEIGHTS = (10.0, 24.0)
# Buildings above this get setbacks, and above the second some get a spire.
SETBACK_HEIGHT, SPIRE_HEIGHT = 65.0, 160.0

PARK_BLOCKS = (3, 2)
# Routes keep to the streets numbered up to this, and the park lies beyond them.
INNER_STREETS = 3
ROUTE_LENGTH = 1000.0
# The hall that the player starts on stands across the main avenue, south of this street.
HALL_STREET, HALL_HEIGHT = -7, 34.0

Box = tuple[tuple[float, float, float], tuple[float, float, float]]


class Axis(NamedTuple):
    """The streets that cross one axis: where their middles are, and how wide they are."""

    middles: dict[int, float]
    widths: dict[int, float]

    def between(self, first: int, last: int) -> tuple[float, float]:
        """From the far kerb of one street to the near kerb of another."""
        return self.middles[first] + self.widths[first] / 2, self.middles[last] - self.widths[
            last
        ] / 2


class Dice:
    """Only `random()` is promised to give the same numbers in every version of Python."""

    def __init__(self, seed: int) -> None:
        self.roll = random.Random(seed).random

    def between(self, low: float, high: float) -> float:
        return low + (high - low) * self.roll()

    def whole(self, low: int, high: int) -> int:
        return math.floor(self.between(low, high + 1))

    def sign(self) -> int:
        return 1 if self.roll() < 0.5 else -1


class Plan(NamedTuple):
    """The plain city, and what its detail is placed by."""

    level: Level
    xs: Axis
    ys: Axis
    # The tiers of each building from the ground up, and then what stands on its roof. The hall is
    # not among them.
    buildings: list[list[Box]]


def _lay_axis(dice: Dice) -> Axis:
    widths = {number: dice.between(*STREET_WIDTHS) for number in range(-SIDE, SIDE + 1)}
    middles = {0: 0.0}
    for way, count in product((1, -1), range(1, SIDE + 1)):
        number, before = way * count, way * (count - 1)
        pitch = dice.between(*BLOCK_SIZES) + (widths[number] + widths[before]) / 2
        middles[number] = middles[before] + way * pitch
    return Axis(middles, widths)


def _tower(
    dice: Dice, xs: tuple[float, float], ys: tuple[float, float], height: float
) -> list[Box]:
    (west, east), (south, north) = xs, ys
    tiers = [1.0]
    if height > SETBACK_HEIGHT:
        tiers = [dice.between(0.45, 0.7), *[dice.between(0.78, 0.9)] * (dice.roll() < 0.6), 1.0]
    boxes: list[Box] = []
    for base, top in pairwise([0.0, *(share * height for share in tiers)]):
        boxes.append(((west, south, base), (east, north, top)))
        inset = min(east - west, north - south) * dice.between(0.08, 0.14)
        west, east, south, north = west + inset, east - inset, south + inset, north - inset
    x, y = dice.between(west + 3, east - 3), dice.between(south + 3, north - 3)
    if height > SPIRE_HEIGHT and dice.roll() < 0.5:
        x, y, half, rise = (west + east) / 2, (south + north) / 2, 0.5, dice.between(15, 40)
    else:
        half, rise = dice.between(1.5, 3.0), dice.between(2.0, 2.9)
    return [*boxes, ((x - half, y - half, height), (x + half, y + half, height + rise))]


def _block(
    dice: Dice, xs: tuple[float, float], ys: tuple[float, float], downtown: tuple[float, float]
) -> Iterator[list[Box]]:
    def lots(low: float, high: float) -> list[tuple[float, float]]:
        cut = low + (high - low) * dice.between(0.38, 0.62)
        return [(low, high)] if dice.roll() < 0.15 else [(low, cut), (cut, high)]

    for lot_xs, lot_ys in product(lots(*xs), lots(*ys)):
        # No `**` or `math.exp`, whose last digits differ between machines.
        east, north = sum(lot_xs) / 2 - downtown[0], sum(lot_ys) / 2 - downtown[1]
        centrality = exp(-(east * east + north * north) / (DOWNTOWN_RADIUS * DOWNTOWN_RADIUS))
        usual = OUTSKIRTS_HEIGHT + (DOWNTOWN_HEIGHT - OUTSKIRTS_HEIGHT) * centrality
        height = usual * (0.65 + 0.6 * dice.roll() + 0.7 * math.prod([dice.roll()] * 6))
        if dice.roll() < LOW_LOT_SHARE:
            height = dice.between(*LOW_LOT_HEIGHTS)
        yield _tower(dice, lot_xs, lot_ys, height)


def _zigzag(dice: Dice, across: Axis, along: Axis) -> Floats:
    """Up one street, two blocks over, and on: as (across, along) points."""
    way = dice.sign()
    first = -way * dice.whole(0, 2)
    start, end = across.middles[first], across.middles[first + 2 * way]
    turn = along.middles[dice.whole(-1, 1)]
    leg = (ROUTE_LENGTH - abs(end - start)) / 2
    return np.array([[start, turn - leg], [start, turn], [end, turn], [end, turn + leg]])


def _routes(dice: Dice, xs: Axis, ys: Axis) -> dict[str, Floats]:
    half = ROUTE_LENGTH / 2
    cross_street = ys.middles[dice.whole(-INNER_STREETS, INNER_STREETS)]
    return {
        "straight-north": np.array([[0.0, -half], [0.0, half]]),
        "straight-east": np.array([[-half, cross_street], [half, cross_street]]),
        "corners-north": _zigzag(dice, xs, ys),
        "corners-east": _zigzag(dice, ys, xs)[:, ::-1].copy(),
    }


def _streets(xs: Axis, ys: Axis) -> Iterator[Street]:
    for across, along, order in ((xs, ys, [0, 1]), (ys, xs, [1, 0])):
        for number, middle in across.middles.items():
            points = np.array([[middle, along.middles[each]] for each in range(-SIDE, SIDE + 1)])
            yield Street(points[:, order], across.widths[number])


def plan_city(seed: int) -> Plan:
    dice = Dice(seed)
    xs, ys = _lay_axis(dice), _lay_axis(dice)
    downtown = dice.between(-120, 120), dice.between(-120, 120)
    park_x, park_y = (
        INNER_STREETS + 1 if dice.sign() > 0 else -INNER_STREETS - 1 - size for size in PARK_BLOCKS
    )
    park_xs, park_ys = (
        range(park_x, park_x + PARK_BLOCKS[0]),
        range(park_y, park_y + PARK_BLOCKS[1]),
    )

    buildings = [
        building
        for x, y in product(range(-SIDE, SIDE), repeat=2)
        if not (x in park_xs and y in park_ys)
        for building in _block(dice, xs.between(x, x + 1), ys.between(y, y + 1), downtown)
    ]
    kerb, (hall_south, hall_north) = xs.widths[0] / 2, ys.between(HALL_STREET - 1, HALL_STREET)
    buildings.append([((-kerb, hall_south, 0.0), (kerb, hall_north, HALL_HEIGHT))])

    lows, highs = np.array([box for building in buildings for box in building]).transpose(1, 0, 2)
    (west, east), (south, north) = (
        xs.between(park_xs.start, park_xs.stop),
        ys.between(park_ys.start, park_ys.stop),
    )
    level = Level(
        name=f"city {seed}",
        source={"seed": seed},
        triangles=shapes.boxes(lows, highs),
        owners=np.repeat(np.arange(len(buildings)), [12 * len(each) for each in buildings]),
        has_ground=True,
        routes=_routes(dice, xs, ys),
        spawns=[Spawn(Vec3(0.0, hall_north - 4.0, HALL_HEIGHT + STANDING), Vec3(0.0, 1.0, 0.0))],
        streets=list(_streets(xs, ys)),
        parks=shapes.split_quads(
            np.array([[west, south], [east, south], [east, north], [west, north]])
        ),
    )
    return Plan(level, xs, ys, buildings[:-1])
