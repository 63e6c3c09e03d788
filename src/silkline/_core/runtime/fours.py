"""Four 32-bit floats that one instruction works on, as every 64-bit processor can.

They only ever rule things out, with room for their rounding. So the plain Python here, which does
not round, leads to the same results as the compiled code.
"""

import math
import operator


class Four(tuple[float, ...]):
    __slots__ = ()

    def __add__(self, other: "Four") -> "Four":  # type: ignore[override]
        return Four(map(operator.add, self, other))

    def __sub__(self, other: "Four") -> "Four":
        return Four(map(operator.sub, self, other))

    def __mul__(self, other: "Four") -> "Four":  # type: ignore[override]
        return Four(map(operator.mul, self, other))


def four_of(value: float) -> Four:
    return Four((value,) * 4)


def four_from(x: float, y: float, z: float) -> Four:
    return Four((x, y, z, 0.0))


def inverse_each(four: Four) -> Four:
    return Four(1.0 / each if each else math.copysign(math.inf, each) for each in four)


def signed_like(sizes: Four, signs: Four) -> Four:
    return Four(map(math.copysign, sizes, signs))


def lesser_each(one: Four, other: Four) -> Four:
    return Four(map(min, one, other))


def greater_each(one: Four, other: Four) -> Four:
    return Four(map(max, one, other))


def which_at_most(one: Four, other: Four) -> int:
    """A bit for each slot in which `one` <= `other`."""
    return sum((one[slot] <= other[slot]) << slot for slot in range(4))


def lowest_slot(bits: int) -> int:
    """Of bits that are not all zero."""
    return (bits & -bits).bit_length() - 1
