"""What the city's buildings carry: cornices, water tanks, masts and cranes."""

import math
from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from silkline.levels import shapes
from silkline.levels.city.grid import SETBACK_HEIGHT, Box, Dice
from silkline.levels.furniture import turned
from silkline.levels.level import Kind
from silkline.spatial.checks import Floats
from silkline.spatial.values import Triple

CORNICE_SHARE, TANK_SHARE, MAST_SHARE, CRANE_SHARE = 0.4, 0.3, 0.4, 0.09
# In metres. A cornice's underside slopes, so that a run up the wall carries on over it.
CORNICE_REACH, CORNICE_DEPTH = 0.6, 1.6
# Cranes stand on roofs at least this high, which keeps their jibs above the swings in the street.
LOWEST_CRANE = 55.0
JIB, COUNTER_JIB, JIB_BAYS = 42.0, 13.0, 7

STONE, TIMBER, STEEL = (0.84, 0.8, 0.72), (0.56, 0.38, 0.24), (0.27, 0.28, 0.3)
RED, WHITE, YELLOW = (0.82, 0.2, 0.14), (0.9, 0.9, 0.88), (0.98, 0.72, 0.1)


class Piece(NamedTuple):
    owner: int
    kind: Kind
    triangles: Floats
    colour: Triple


Painted = Iterator[tuple[Floats, Triple]]


def _cornice(tier: Box) -> Floats:
    (west, south, _), (east, north, top) = tier
    corners = np.array(
        [(west, south, top), (east, south, top), (east, north, top), (west, north, top)]
    )
    outward = np.array([(-1, -1, 0), (1, -1, 0), (1, 1, 0), (-1, 1, 0)]) * CORNICE_REACH
    rings = np.array([corners - (0.0, 0.0, CORNICE_DEPTH), corners + outward, corners])
    return shapes.sheet(rings[:, [0, 1, 2, 3, 0]])


def _tank(dice: Dice) -> Painted:
    radius, legs = dice.between(1.9, 2.5), dice.between(3.0, 4.5)
    rim = legs + 2.0 * radius
    leg = turned([(0.2, 0.0), (0.2, legs)], 3)
    for x, y in ((-1, -1), (1, -1), (1, 1), (-1, 1)):
        yield leg + (0.55 * radius * x, 0.55 * radius * y, 0.0), STEEL
    yield turned([(0.0, legs), (radius, legs), (radius, rim)], 8), TIMBER
    yield turned([(radius, rim), (0.0, rim + 0.65 * radius)], 8), STEEL


def _mast(dice: Dice) -> Painted:
    height = dice.between(14.0, 28.0)
    profile = [(0.8, 0.0), (0.5, 0.35 * height), (0.3, 0.7 * height), (0.0, height)]
    for stretch, colour in zip(pairwise(profile), (RED, WHITE, RED), strict=True):
        yield turned(list(stretch), 4), colour
    low, high = 0.55 * height, 0.7 * height
    yield shapes.boxes((-2.4, -0.15, low), (2.4, 0.15, low + 0.3)), WHITE
    yield shapes.boxes((-0.15, -1.7, high), (0.15, 1.7, high + 0.3)), WHITE


def _strut(start: tuple[float, float], end: tuple[float, float], half: float) -> Floats:
    """A bar between two (x, z) points in the plane y = 0."""
    x, z = end[0] - start[0], end[1] - start[1]
    length = math.sqrt(x * x + z * z)
    along, aside, up = np.moveaxis(shapes.boxes((0.0, -half, -half), (length, half, half)), -1, 0)
    x, z = x / length, z / length
    return np.stack([start[0] + along * x - up * z, aside, start[1] + along * z + up * x], axis=-1)


def _crane(height: float) -> Painted:
    """Its jib points along +X, at `height`."""
    yield shapes.boxes((-0.8, -0.8, 0.0), (0.8, 0.8, height)), YELLOW
    yield shapes.boxes((-COUNTER_JIB, -0.6, height), (JIB, 0.6, height + 0.5)), YELLOW
    deck, chord, peak, bay = height + 0.3, height + 2.4, (0.0, height + 9.0), JIB / JIB_BAYS
    zigzag = [(step * bay / 2.0, chord if step % 2 else deck) for step in range(2 * JIB_BAYS + 1)]
    for start, end in [*pairwise(zigzag), (zigzag[1], zigzag[-2])]:
        yield _strut(start, end, 0.14), YELLOW
    yield _strut((0.0, deck), peak, 0.4), YELLOW
    for end in (zigzag[-6], (1.0 - COUNTER_JIB, deck)):
        yield _strut(peak, end, 0.08), STEEL
    yield (
        shapes.boxes((0.5 - COUNTER_JIB, -1.0, height - 2.6), (4.0 - COUNTER_JIB, 1.0, height)),
        STONE,
    )
    yield shapes.boxes((0.8, -0.9, height - 2.4), (3.0, 0.9, height)), WHITE


def _crane_facing(dice: Dice, foot: Floats, boxes: Floats) -> Painted:
    """Nothing, where a taller building is within the jib's reach."""
    height = dice.between(18.0, 28.0)
    x, y = dice.sign() * dice.between(0.2, 1.0), dice.sign() * dice.between(0.2, 1.0)
    length = math.sqrt(x * x + y * y)
    x, y = x / length, y / length
    is_near = (boxes[:, 0, :2] < foot[:2] + JIB + 1.0) & (boxes[:, 1, :2] > foot[:2] - JIB - 1.0)
    if boxes[is_near.all(axis=1), 1, 2].max() < foot[2] + height - 6.0:
        for triangles, colour in _crane(height):
            along, aside, up = np.moveaxis(triangles, -1, 0)
            yield np.stack([along * x - aside * y, along * y + aside * x, up], axis=-1), colour


def _free_corner(roof: Box, taken: Box) -> Floats:
    """The corner of a roof that is furthest from what stands on it already."""
    low, high = np.array(roof)
    is_low = np.add(*taken) > low + high
    return np.array([*np.where(is_low, low + 3.0, high - 3.0)[:2], high[2]])


def rooftops(dice: Dice, buildings: list[list[Box]]) -> Iterator[Piece]:
    boxes = np.array([box for building in buildings for box in building])
    for owner, (*tiers, topping) in enumerate(buildings):
        foot = _free_corner(tiers[-1], topping)
        is_tower = foot[2] > SETBACK_HEIGHT
        if not is_tower and dice.roll() < CORNICE_SHARE:
            yield Piece(owner, Kind.FIXTURE, _cornice(tiers[0]), STONE)
        if foot[2] > LOWEST_CRANE and dice.roll() < CRANE_SHARE:
            fixture = _crane_facing(dice, foot, boxes)
        elif dice.roll() < (MAST_SHARE if is_tower else TANK_SHARE):
            fixture = _mast(dice) if is_tower else _tank(dice)
        else:
            continue
        for triangles, colour in fixture:
            yield Piece(owner, Kind.FIXTURE, triangles + foot, colour)
