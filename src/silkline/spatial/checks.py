"""Turn what users pass into clean values, or say what is wrong with it."""

import math
import reprlib
from collections.abc import Iterable
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from silkline.errors import BadValueError
from silkline.spatial.values import LARGEST as LARGEST
from silkline.spatial.values import Vec3

Floats = NDArray[np.float64]
VectorLike = Iterable[float]

_NOT_NUMBERS = (str, bytes, dict, set, frozenset)


def expect(value: Any, kind: type, name: str, example: str) -> None:
    if not isinstance(value, kind):
        raise BadValueError(
            f"{name} must be a silkline.{kind.__name__}, such as {example}, "
            f"not {type(value).__name__}."
        )


def number(
    value: Any, name: str, *, least: float = -LARGEST, most: float = LARGEST, unit: str = ""
) -> float:
    """`value` as a float from `least` to `most`."""
    try:
        if isinstance(value, _NOT_NUMBERS):
            raise TypeError
        result = float(value)
    except (TypeError, ValueError, OverflowError):
        raise BadValueError(f"{name} must be a number, not {reprlib.repr(value)}.") from None
    if least <= result <= most:
        return result
    if not math.isfinite(result):
        raise BadValueError(f"{name} must be a finite number, not {result}.")
    bound = f"at least {least:g}" if result < least else f"at most {most:g}"
    raise BadValueError(f"{name} must be {bound}{' ' if unit else ''}{unit}, not {result:g}.")


def positive(value: Any, name: str) -> float:
    result = number(value, name)
    if result <= 0.0:
        raise BadValueError(f"{name} must be more than 0, not {result:g}.")
    return result


def flag(value: Any, name: str) -> bool:
    try:
        return bool(value)
    except (TypeError, ValueError):
        raise BadValueError(f"{name} must be True or False, not {reprlib.repr(value)}.") from None


def whole_number(value: Any, name: str, *, least: int = 0) -> int:
    if isinstance(value, bool) or not isinstance(value, int | np.integer) or value < least:
        raise BadValueError(
            f"{name} must be a whole number, {least} or more, not {reprlib.repr(value)}."
        )
    return int(value)


def numbers(value: Any, name: str, count: int) -> list[float]:
    """Exactly `count` finite floats, from any sequence."""
    try:
        if isinstance(value, _NOT_NUMBERS) or len(value) != count:
            raise TypeError
        # Adding 0.0 refuses text, which `float` alone would parse.
        result = [float(item + 0.0) for item in value]
    except (TypeError, ValueError, OverflowError):
        raise BadValueError(
            f"{name} must be a sequence of {count} numbers, not {reprlib.repr(value)}."
        ) from None
    if not math.hypot(*result) <= LARGEST:
        raise BadValueError(
            f"{name} must hold finite numbers up to {LARGEST:g} in length, not {tuple(result)}."
        )
    return result


def vector(value: Any, name: str) -> Vec3:
    return Vec3(*numbers(value, name, 3))


def nonzero(value: Any, name: str) -> Vec3:
    result = vector(value, name)
    if not any(result):
        raise BadValueError(f"{name} is zero, so it points nowhere. Give one such as (0, 1, 0).")
    return result


def direction(value: Any, name: str) -> Vec3:
    """`value` scaled to unit length."""
    x, y, z = nonzero(value, name)
    # Not `math.hypot`, whose last digit differs between versions of Python.
    x, y, z = Vec3(x, y, z) / max(abs(x), abs(y), abs(z))
    return Vec3(x, y, z) / math.sqrt(x * x + y * y + z * z)


def floats(value: ArrayLike, name: str) -> Floats:
    """An array of finite floats, of any shape."""
    try:
        given = np.asarray(value)
        if given.dtype.kind not in "biuf":
            raise TypeError
    except (TypeError, ValueError):
        raise BadValueError(
            f"{name} must be a regular array of numbers, not {reprlib.repr(value)}."
        ) from None
    result = given.astype(np.float64, copy=False)
    if result.size and not (result.min() >= -LARGEST and result.max() <= LARGEST):
        where = tuple(int(i) for i in np.argwhere(~(np.abs(result) <= LARGEST))[0])
        place = f" at index {where}" if where else ""
        raise BadValueError(
            f"{name} must hold finite numbers up to {LARGEST:g}, but has {result[where]}{place}."
        )
    return result


def rows(value: ArrayLike, name: str, *shape: int) -> Floats:
    """An array of finite floats with any number of rows, each of `shape`."""
    result = floats(value, name)
    if result.shape == (0,):
        return result.reshape(0, *shape)
    if result.shape[1:] != shape:
        wanted = ", ".join(str(size) for size in shape)
        raise BadValueError(f"{name} must have the shape (n, {wanted}), not {result.shape}.")
    return result


def one_or_many(value: ArrayLike, name: str, size: int = 3) -> Floats:
    """One row of `size` finite floats, or any array of such rows."""
    result = floats(value, name)
    if result.shape == (0,):
        return result.reshape(0, size)
    if result.shape[-1:] != (size,):
        raise BadValueError(
            f"{name} must be {size} numbers, or an (n, {size}) array, not of shape {result.shape}."
        )
    return result
