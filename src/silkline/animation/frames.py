"""Orientations as three axes, and the vector sums that posing is made of.

Each is spelt out, because in Python it is the calls and the small arrays that take the time.
"""

import math
from typing import NamedTuple

from silkline._core.maths.quaternion import from_frame
from silkline._core.maths.vector import EAST, NORTH, UP
from silkline.spatial.values import Quat, Vec3

_new = tuple.__new__


def mix(a: Vec3, of_a: float, b: Vec3, of_b: float) -> Vec3:
    x, y, z = a
    u, v, w = b
    return _new(Vec3, (x * of_a + u * of_b, y * of_a + v * of_b, z * of_a + w * of_b))


def moved(point: Vec3, way: Vec3, distance: float) -> Vec3:
    x, y, z = point
    u, v, w = way
    return _new(Vec3, (x + u * distance, y + v * distance, z + w * distance))


def toward(start: Vec3, end: Vec3) -> Vec3:
    """The unit vector from one to the other, or zero."""
    x, y, z = end[0] - start[0], end[1] - start[1], end[2] - start[2]
    size = math.hypot(x, y, z) or 1.0
    return _new(Vec3, (x / size, y / size, z / size))


def square_to(first: Vec3, second: Vec3) -> Vec3:
    """Their cross product, at length 1."""
    (a, b, c), (d, e, f) = first, second
    x, y, z = b * f - c * e, c * d - a * f, a * e - b * d
    size = math.hypot(x, y, z) or 1.0
    return _new(Vec3, (x / size, y / size, z / size))


def _turned(first: Vec3, second: Vec3, degrees: float) -> tuple[Vec3, Vec3]:
    """Both axes, after `first` has turned toward `second`."""
    if -1e-6 < degrees < 1e-6:
        return first, second
    angle, (a, b, c), (d, e, f) = math.radians(degrees), first, second
    sine, cosine = math.sin(angle), math.cos(angle)
    return (
        _new(Vec3, (a * cosine + d * sine, b * cosine + e * sine, c * cosine + f * sine)),
        _new(Vec3, (d * cosine - a * sine, e * cosine - b * sine, f * cosine - c * sine)),
    )


class Frame(NamedTuple):
    right: Vec3
    ahead: Vec3
    up: Vec3

    @staticmethod
    def of(rotation: Quat) -> "Frame":
        w, x, y, z = rotation
        return Frame(
            Vec3(1.0 - 2.0 * (y * y + z * z), 2.0 * (x * y + w * z), 2.0 * (x * z - w * y)),
            Vec3(2.0 * (x * y - w * z), 1.0 - 2.0 * (x * x + z * z), 2.0 * (y * z + w * x)),
            Vec3(2.0 * (x * z + w * y), 2.0 * (y * z - w * x), 1.0 - 2.0 * (x * x + y * y)),
        )

    @property
    def rotation(self) -> Quat:
        return from_frame(self.right, self.ahead, square_to(self.right, self.ahead))

    def out(self, local: tuple[float, float, float], origin: Vec3 | None = None) -> Vec3:
        """A vector of this frame, or with `origin` a point of it, as the world has it."""
        (a, b, c), (d, e, f), (g, h, i) = self
        x, y, z = local
        u, v, w = origin or (0.0, 0.0, 0.0)
        return _new(
            Vec3, (u + a * x + d * y + g * z, v + b * x + e * y + h * z, w + c * x + f * y + i * z)
        )

    def into(self, vector: Vec3) -> Vec3:
        (a, b, c), (d, e, f), (g, h, i) = self
        x, y, z = vector
        return _new(Vec3, (a * x + b * y + c * z, d * x + e * y + f * z, g * x + h * y + i * z))

    def pitched(self, degrees: float) -> "Frame":
        """Forward."""
        up, ahead = _turned(self.up, self.ahead, degrees)
        return _new(Frame, (self.right, ahead, up))

    def banked(self, degrees: float) -> "Frame":
        """To the right."""
        up, right = _turned(self.up, self.right, degrees)
        return _new(Frame, (right, self.ahead, up))

    def turned(self, degrees: float) -> "Frame":
        """To the left."""
        right, ahead = _turned(self.right, self.ahead, degrees)
        return _new(Frame, (right, ahead, self.up))


UPRIGHT = Frame(EAST, NORTH, UP)


def bone_frame(start: Vec3, end: Vec3, hinge: Vec3) -> Frame:
    """A limb's bone is `UPRIGHT` when it hangs straight down, ready to swing forward."""
    x, y, z = start[0] - end[0], start[1] - end[1], start[2] - end[2]
    size, (a, b, c) = math.hypot(x, y, z) or 1.0, hinge
    x, y, z = x / size, y / size, z / size
    u, v, w = y * c - z * b, z * a - x * c, x * b - y * a
    size = math.hypot(u, v, w) or 1.0
    u, v, w = u / size, v / size, w / size
    right = _new(Vec3, (v * z - w * y, w * x - u * z, u * y - v * x))
    return _new(Frame, (right, _new(Vec3, (u, v, w)), _new(Vec3, (x, y, z))))
