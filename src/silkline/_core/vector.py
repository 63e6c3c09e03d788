"""Vector arithmetic for kernels."""

import math
import operator
from typing import Any

from numba import types
from numba.extending import overload

from silkline._core.jit import OPTIONS, kernel
from silkline.spatial.values import Vec3

ZERO = Vec3(0.0, 0.0, 0.0)
EAST = Vec3(1.0, 0.0, 0.0)
NORTH = Vec3(0.0, 1.0, 0.0)
UP = Vec3(0.0, 0.0, 1.0)
DOWN = Vec3(0.0, 0.0, -1.0)

_VECTOR = types.NamedUniTuple(types.float64, 3, Vec3)


def _when(operation: Any, second: Any) -> Any:
    """Compile the decorated function as `vector <operation> second`."""

    def register(function: Any) -> Any:
        @overload(operation, jit_options=OPTIONS, strict=False)
        def choose(a: Any, b: Any) -> Any:
            return function if a == _VECTOR and b == second else None

        return function

    return register


@_when(operator.add, _VECTOR)
@_when(operator.iadd, _VECTOR)
def _add(a: Vec3, b: Vec3) -> Vec3:
    return Vec3(a.x + b.x, a.y + b.y, a.z + b.z)


@_when(operator.sub, _VECTOR)
@_when(operator.isub, _VECTOR)
def _subtract(a: Vec3, b: Vec3) -> Vec3:
    return Vec3(a.x - b.x, a.y - b.y, a.z - b.z)


@_when(operator.mul, types.float64)
@_when(operator.imul, types.float64)
def _scale(a: Vec3, b: float) -> Vec3:
    return Vec3(a.x * b, a.y * b, a.z * b)


@_when(operator.truediv, types.float64)
def _divide(a: Vec3, b: float) -> Vec3:
    return Vec3(a.x / b, a.y / b, a.z / b)


@overload(operator.neg, jit_options=OPTIONS, strict=False)
def _negate(a: Any) -> Any:
    return (lambda a: Vec3(-a.x, -a.y, -a.z)) if a == _VECTOR else None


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
def unit(a: Vec3) -> Vec3:
    """`a` at length 1; zero stays zero."""
    size = norm(a)
    return a / size if size > 1e-100 else ZERO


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
    size = norm(a)
    return a * (most / size) if size > most else a


@kernel
def lowest(a: Vec3, b: Vec3) -> Vec3:
    return Vec3(min(a.x, b.x), min(a.y, b.y), min(a.z, b.z))


@kernel
def highest(a: Vec3, b: Vec3) -> Vec3:
    return Vec3(max(a.x, b.x), max(a.y, b.y), max(a.z, b.z))


@kernel
def clamp(value: float, low: float, high: float) -> float:
    return min(max(value, low), high)


@kernel
def saturate(value: float) -> float:
    return clamp(value, 0.0, 1.0)
