"""Vector arithmetic for kernels."""

import math

from silkline._core.runtime.doors import inlined, kernel
from silkline._core.runtime.record import bits_of
from silkline.spatial.values import Vec3

ZERO = Vec3(0.0, 0.0, 0.0)
EAST = Vec3(1.0, 0.0, 0.0)
NORTH = Vec3(0.0, 1.0, 0.0)
UP = Vec3(0.0, 0.0, 1.0)
DOWN = Vec3(0.0, 0.0, -1.0)
_ALL_BUT_THE_SIGN = (1 << 63) - 1


@kernel
def dot(a: Vec3, b: Vec3) -> float:
    return a.x * b.x + a.y * b.y + a.z * b.z


@kernel
def cross(a: Vec3, b: Vec3) -> Vec3:
    return Vec3(a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x)


@kernel
def norm(a: Vec3) -> float:
    return math.sqrt(dot(a, a))


@kernel
def size_of(a: Vec3) -> float:
    """At least its length and at most twice that, with no root and no square to underflow."""
    return abs(a.x) + abs(a.y) + abs(a.z)


@kernel
def is_longer(a: Vec3, length: float) -> bool:
    """`norm(a) > length`, with no root to wait for. `length` is not negative."""
    return dot(a, a) > length * length


@kernel
def bits_in(a: Vec3) -> int:
    return bits_of(a.x) | bits_of(a.y) | bits_of(a.z)


@kernel
def are_zeros(bits: int) -> bool:
    """For the bits of some floats, joined by `|`. It takes a third of the work of a length."""
    return bits & _ALL_BUT_THE_SIGN == 0


@kernel
def is_zero(a: Vec3) -> bool:
    return are_zeros(bits_in(a))


@kernel
def inverse_root(value: float) -> float:
    """The root and the quotient are worked out side by side. `value` is well above zero."""
    return math.sqrt(value) * (1.0 / value)


@kernel
def quick_unit(a: Vec3) -> Vec3:
    """`unit`, a little less exactly, for a vector that is known not to be tiny."""
    return a * inverse_root(dot(a, a))


@kernel
def unit(a: Vec3) -> Vec3:
    """`a` at length 1; zero stays zero."""
    size = norm(a)
    return a / size if size > 1e-100 else ZERO


@kernel
def direction_of(a: Vec3) -> Vec3:
    """`a`, which is not zero but may be too small to square, at length 1."""
    scaled = a / max(abs(a.x), abs(a.y), abs(a.z))
    return scaled / norm(scaled)


@inlined
def as_direction(a: Vec3) -> Vec3:
    """`direction_of`, but one that is a direction already is left as it is."""
    return a if abs(dot(a, a) - 1.0) < 4e-15 else direction_of(a)


@kernel
def flatten(a: Vec3) -> Vec3:
    return Vec3(a.x, a.y, 0.0)


@kernel
def right_of(heading: Vec3) -> Vec3:
    return Vec3(heading.y, -heading.x, 0.0)


@kernel
def reject(a: Vec3, normal: Vec3) -> Vec3:
    """What is left of `a` without its part along a unit `normal`."""
    return a - normal * dot(a, normal)


@kernel
def capped(a: Vec3, most: float) -> Vec3:
    return a * (most / norm(a)) if is_longer(a, most) else a


@kernel
def lesser(a: float, b: float) -> float:
    """One instruction. `min` spends more on its rule for NaN, which matters in a tree's walk."""
    return a if a < b else b


@kernel
def greater(a: float, b: float) -> float:
    return a if a > b else b


@kernel
def lowest(a: Vec3, b: Vec3) -> Vec3:
    return Vec3(lesser(a.x, b.x), lesser(a.y, b.y), lesser(a.z, b.z))


@kernel
def highest(a: Vec3, b: Vec3) -> Vec3:
    return Vec3(greater(a.x, b.x), greater(a.y, b.y), greater(a.z, b.z))


@kernel
def clamp(value: float, low: float, high: float) -> float:
    return lesser(greater(value, low), high)


@kernel
def saturate(value: float) -> float:
    return clamp(value, 0.0, 1.0)
