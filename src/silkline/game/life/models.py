"""Painted triangles from a few numbers. A model faces +Y, and stands on z = 0."""

from collections.abc import Iterable, Iterator
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from silkline.levels import shapes
from silkline.spatial.checks import Floats
from silkline.spatial.values import Triple

# Stands for the colour that each copy of a model has of its own.
PAINT = (-1.0, -1.0, -1.0)
GLASS, BLACK, STEEL = (0.09, 0.15, 0.22), (0.07, 0.07, 0.08), (0.3, 0.31, 0.34)
WHITE, LAMP, RED = (0.95, 0.95, 0.92), (1.6, 1.5, 1.1), (0.9, 0.13, 0.1)
# A replay knows a model by its solid corners, which as whole steps of this are the same anywhere.
GRAIN = 1.0 / 1024.0

Piece = tuple[Floats, Triple]


class Model(NamedTuple):
    solid: Floats
    drawn: Floats
    # One for each drawn triangle.
    colours: Floats
    # What `PAINT` may be.
    paints: tuple[Triple, ...] = (WHITE,)


def model_of(
    solid: Iterable[Piece], trim: Iterable[Piece] = (), paints: tuple[Triple, ...] = (WHITE,)
) -> Model:
    """The `trim` is only drawn."""
    body = list(solid)
    pieces = [*body, *trim]
    drawn = np.round(np.concatenate([corners for corners, _ in pieces]) / GRAIN) * GRAIN + 0.0
    colours = np.repeat([each for _, each in pieces], [len(each) for each, _ in pieces], axis=0)
    return Model(drawn[: sum(len(corners) for corners, _ in body)], drawn, colours, paints)


def hull(*levels: tuple[float, float, float, float, Triple]) -> Iterator[Piece]:
    """A closed stack of rectangles, each a height, a half width, a back and a front.

    A level's colour is that of the sides above it, and the last one's is the roof's.
    """
    rings = np.array(
        [
            [(-half, back, z), (half, back, z), (half, front, z), (-half, front, z)]
            for z, half, back, front, _ in levels
        ]
    )
    yield shapes.split_quads(rings[0, ::-1]), STEEL
    for level, pair in zip(levels, pairwise(rings[:, [0, 1, 2, 3, 0]]), strict=False):
        yield shapes.sheet(np.array(pair)), level[4]
    yield shapes.split_quads(rings[-1]), levels[-1][4]


def mirrored(corners: Floats) -> Floats:
    """On the right as given, and on the left."""
    return np.concatenate([corners, corners[:, ::-1] * (-1.0, 1.0, 1.0)])


def side_panels(x: float, back: float, front: float, low: float, high: float) -> Floats:
    corners = [(x, back, low), (x, front, low), (x, front, high), (x, back, high)]
    return mirrored(shapes.split_quads(np.array(corners)))


def end_panels(y: float, inner: float, outer: float, low: float, high: float) -> Floats:
    """A pair, which face away from the middle."""
    corners = np.array([(inner, y, low), (outer, y, low), (outer, y, high), (inner, y, high)])
    return mirrored(shapes.split_quads(corners[::-1] if y > 0.0 else corners))


def bar(start: Triple, end: Triple, half: float) -> Floats:
    """Square in section, and open at its ends."""
    way = np.subtract(end, start)
    side = np.cross(way, (0.0, 0.0, 1.0) if way[:2].any() else (0.0, 1.0, 0.0))
    top = np.cross(side, way)
    side, top = (each * half / np.linalg.norm(each) for each in (side, top))
    ring = np.array([side + top, side - top, -side - top, top - side, side + top])
    return shapes.sheet(np.array([ring + start, ring + end]))
