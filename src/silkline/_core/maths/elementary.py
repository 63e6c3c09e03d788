"""Sines, arc tangents and exponentials that give the same bits on every machine.

Maths libraries differ in their last digits, even between two processors under one system. These
use only the four operations and the square root, which IEEE 754 defines exactly. Each brings its
argument near zero and sums a Taylor series there, and is within 4 units in the last place.
"""

import math

from silkline._core.runtime.doors import kernel

# Adding this and taking it off again rounds a float to a whole number.
ROUNDER = 1.5 * (1 << 52)
# A quarter turn and the logarithm of 2, each in parts that are short enough to multiply exactly.
QUARTER_TURN = (1.5707963267341256, 6.077100506303966e-11, 2.0222662487959506e-21)
LOG_OF_2 = (0.6931471803691238, 1.9082149292705877e-10)

# Highest power first, and without the first term, which is added last to keep its precision.
_SINE_SERIES = tuple((-1) ** n / math.factorial(2 * n + 1) for n in range(8, 0, -1))
_COSINE_SERIES = tuple((-1) ** n / math.factorial(2 * n) for n in range(8, 0, -1))
_ARC_TANGENT_SERIES = tuple((-1) ** n / (2 * n + 1) for n in range(8, 0, -1))
_EXPONENTIAL_SERIES = tuple(1 / math.factorial(n) for n in range(13, 0, -1))
# The arc tangents of 0, 1/4, 1/2, 3/4 and 1.
_ARC_TANGENTS = (0.0, 0.24497866312686414, 0.4636476090008061, 0.6435011087932844, math.pi / 4.0)
# Beyond this, an exponential is 0 or infinite as a float.
FURTHEST_EXPONENT = 746.0


@kernel
def nearest_whole(value: float) -> float:
    return (value + ROUNDER) - ROUNDER


@kernel
def _polynomial(coefficients: tuple[float, ...], x: float) -> float:
    total = 0.0
    for coefficient in coefficients:
        total = total * x + coefficient
    return total


@kernel
def sin_cos(radians: float) -> tuple[float, float]:
    """Accurate up to a million radians."""
    quarters = nearest_whole(radians * (2.0 / math.pi))
    x = radians
    for part in QUARTER_TURN:
        x -= quarters * part
    square = x * x
    sine = x + x * square * _polynomial(_SINE_SERIES, square)
    cosine = 1.0 + square * _polynomial(_COSINE_SERIES, square)
    quadrant = quarters - 4.0 * nearest_whole(quarters / 4.0)
    # The cosine and the sine of the whole quarters. A test of the quadrant would be slower.
    kept, swapped = 1.0 - abs(quadrant), quadrant * (2.0 - abs(quadrant))
    return sine * kept + cosine * swapped, cosine * kept - sine * swapped


@kernel
def sin(radians: float) -> float:
    return sin_cos(radians)[0]


@kernel
def cos(radians: float) -> float:
    return sin_cos(radians)[1]


def tan(radians: float) -> float:
    sine, cosine = sin_cos(radians)
    return sine / cosine


@kernel
def _atan_of_share(share: float) -> float:
    """For a `share` from 0 to 1."""
    quarters = int(share * 4.0 + 0.5) if share <= 1.0 else 0
    near = quarters / 4.0
    x = (share - near) / (1.0 + share * near)
    return _ARC_TANGENTS[quarters] + (x + x * (x * x) * _polynomial(_ARC_TANGENT_SERIES, x * x))


@kernel
def atan2(y: float, x: float) -> float:
    """It ignores the sign of a zero, so the angle of no vector at all is 0."""
    if abs(y) > abs(x):
        angle = math.pi / 2.0 - _atan_of_share(abs(x) / abs(y))
    else:
        angle = _atan_of_share(abs(y) / abs(x)) if x != 0.0 else 0.0
    angle = math.pi - angle if x < 0.0 else angle
    return -angle if y < 0.0 else angle


@kernel
def acos(cosine: float) -> float:
    return atan2(math.sqrt((1.0 - cosine) * (1.0 + cosine)), cosine)


@kernel
def exp(power: float) -> float:
    if not abs(power) < FURTHEST_EXPONENT:
        return 0.0 if power < 0.0 else power * math.inf
    doublings = nearest_whole(power / (LOG_OF_2[0] + LOG_OF_2[1]))
    x = power - doublings * LOG_OF_2[0] - doublings * LOG_OF_2[1]
    result = 1.0 + x * _polynomial(_EXPONENTIAL_SERIES, x)
    for _ in range(int(abs(doublings))):
        result *= 2.0 if doublings > 0.0 else 0.5
    return result


@kernel
def short_way(radians: float) -> float:
    """The same turn, from over -pi up to pi."""
    turn = radians - math.tau * nearest_whole(radians / math.tau)
    return turn + math.tau if turn <= -math.pi else turn
