"""What drives in the streets. Sizes are in metres."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from silkline.game.life.models import (
    BLACK,
    GLASS,
    LAMP,
    PAINT,
    RED,
    WHITE,
    Model,
    Piece,
    end_panels,
    hull,
    mirrored,
    model_of,
    side_panels,
)
from silkline.levels import shapes

SILVER, NAVY, GREEN, ORANGE = (
    (0.6, 0.63, 0.68),
    (0.12, 0.28, 0.66),
    (0.1, 0.45, 0.32),
    (1, 0.45, 0.1),
)
YELLOW, CRIMSON, SKY = (1.0, 0.76, 0.08), (0.72, 0.1, 0.1), (0.15, 0.55, 0.85)
SHADOW = (0.15, 0.15, 0.17)
# The axles, which keep to the line, lie this share of the length from the middle.
AXLE = 0.35


class Vehicle(NamedTuple):
    name: str
    model: Model
    length: float
    width: float
    # Multiplies the road's own pace.
    haste: float = 1.0
    is_tall: bool = False
    is_bus: bool = False

    @property
    def swing(self) -> float:
        """How far its body leaves a line, for each radian a metre that the line bends."""
        return max((2.0 * AXLE) ** 2, 1.0 - (2.0 * AXLE) ** 2) * self.length**2 / 8.0


def _running_gear(half: float, end: float, axle: float, wheel: float) -> Iterator[Piece]:
    """Wheels, lamps, and a patch of shade, as no shadow map follows the traffic."""
    angles = np.arange(8) * np.pi / 4.0
    rim = np.column_stack([0.0 * angles, np.cos(angles), np.sin(angles)]) * wheel
    disc = rim[[(0, corner, corner + 1) for corner in range(1, 7)],]
    for y in (-axle, axle):
        yield mirrored(disc + (half + 0.03, y, wheel)), BLACK
    for y, colour in ((end + 0.03, LAMP), (-end - 0.03, RED)):
        yield end_panels(y, half - 0.45, half - 0.08, wheel + 0.2, wheel + 0.4), colour
    x, y = half + 0.1, end + 0.1
    patch = np.array([(-x, -y, 0.04), (x, -y, 0.04), (x, y, 0.04), (-x, y, 0.04)])
    yield shapes.split_quads(patch), SHADOW


def _car() -> Model:
    body = hull(
        (0.2, 0.9, -2.2, 2.2, PAINT),
        (0.76, 0.9, -2.2, 2.2, PAINT),
        (0.92, 0.86, -1.75, 1.15, GLASS),
        (1.42, 0.74, -1.3, 0.5, PAINT),
    )
    paints = (YELLOW, WHITE, CRIMSON, NAVY, YELLOW, SILVER, GREEN, YELLOW, BLACK, SKY, WHITE)
    return model_of(body, _running_gear(0.9, 2.2, 1.4, 0.36), paints)


def _van() -> Model:
    body = hull(
        (0.25, 1.0, -2.7, 2.7, PAINT),
        (1.1, 1.0, -2.7, 2.7, PAINT),
        (1.3, 1.0, -2.7, 2.05, GLASS),
        (2.0, 1.0, -2.7, 1.5, PAINT),
        (2.3, 0.94, -2.7, 1.2, PAINT),
    )
    sides = side_panels(1.03, -2.7, 0.5, 1.25, 2.02)
    return model_of(
        body, [*_running_gear(1.0, 2.7, 1.75, 0.4), (sides, PAINT)], (WHITE, ORANGE, SKY)
    )


def _bus() -> Model:
    body = hull(
        (0.3, 1.25, -5.0, 5.0, PAINT),
        (1.45, 1.25, -5.0, 5.0, GLASS),
        (2.55, 1.25, -5.0, 4.85, PAINT),
        (3.0, 1.15, -4.9, 4.7, WHITE),
    )
    posts = [(side_panels(1.28, y, y + 0.22, 1.45, 2.55), PAINT) for y in (-5, -3, -1, 1, 3)]
    return model_of(body, [*_running_gear(1.25, 5.0, 3.2, 0.52), *posts], (CRIMSON, SKY, GREEN))


CAR = Vehicle("car", _car(), 4.4, 1.8)
VAN = Vehicle("van", _van(), 5.4, 2.0, 0.95, is_tall=True)
BUS = Vehicle("bus", _bus(), 10.0, 2.5, 0.85, is_tall=True, is_bus=True)
