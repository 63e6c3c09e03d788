"""Rotations for kernels."""

import math

from silkline._core.maths.elementary import acos, atan2, sin_cos
from silkline._core.maths.vector import UP, cross, dot, inverse_root, norm, right_of, unit
from silkline._core.runtime.doors import inlined, kernel
from silkline.spatial.values import Quat, Vec3

NO_TURN = Quat(1.0, 0.0, 0.0, 0.0)
# While 1 - cos of the half angle is under this, two terms of a series are within 1e-5 of the slerp.
NEAR = 0.025


@kernel
def rotate(q: Quat, vector: Vec3) -> Vec3:
    axis = Vec3(q.x, q.y, q.z)
    twice = cross(axis, vector) * 2.0
    return vector + twice * q.w + cross(axis, twice)


@kernel
def normalised(q: Quat) -> Quat:
    size = math.sqrt(q.w * q.w + q.x * q.x + q.y * q.y + q.z * q.z)
    return Quat(q.w / size, q.x / size, q.y / size, q.z / size)


@inlined
def scaled_from_frame(right: Vec3, forward: Vec3, up: Vec3) -> tuple[Quat, float]:
    """`from_frame`, times some length; and the square of that, if the frame is true."""
    # Each branch starts from the largest component, so that none is lost to rounding.
    trace = right.x + forward.y + up.z
    wx, wy, wz = forward.z - up.y, up.x - right.z, right.y - forward.x
    xy, xz, yz = forward.x + right.y, up.x + right.z, up.y + forward.z
    if trace > 0.0:
        largest = 1.0 + trace
        q = Quat(largest, wx, wy, wz)
    elif right.x > forward.y and right.x > up.z:
        largest = 1.0 + 2.0 * right.x - trace
        q = Quat(wx, largest, xy, xz)
    elif forward.y > up.z:
        largest = 1.0 + 2.0 * forward.y - trace
        q = Quat(wy, xy, largest, yz)
    else:
        largest = 1.0 + 2.0 * up.z - trace
        q = Quat(wz, xz, yz, largest)
    return q, 4.0 * largest


@kernel
def from_frame(right: Vec3, forward: Vec3, up: Vec3) -> Quat:
    """The rotation that takes +X, +Y and +Z to these three."""
    return normalised(scaled_from_frame(right, forward, up)[0])


@kernel
def upright(heading: Vec3) -> Quat:
    return from_frame(right_of(heading), heading, UP)


@kernel
def _weights_of_far_turn(cosine: float, share: float, most: float) -> tuple[float, float]:
    """Angles are halves here."""
    # The angle's square is at least twice 1 - cos, which often shows that the limit decides.
    is_limited = 2.0 * (1.0 - cosine) * share * share >= most * most
    sine_taken, cosine_taken = sin_cos(most if is_limited else min(acos(cosine) * share, most))
    sine = math.sqrt(1.0 - cosine * cosine)
    return sine * cosine_taken - cosine * sine_taken, sine_taken


@inlined
def scaled_turn(
    start: Quat, goal: Quat, squared: float, size: float, share: float, most_radians: float
) -> Quat:
    """`turn_toward`, times some length. `size` is the goal's length, and the root of `squared`."""
    along = start.w * goal.w + start.x * goal.x + start.y * goal.y + start.z * goal.z
    most = most_radians / 2.0
    # This is `size` times 1 - cos.
    gap = size - abs(along)
    if gap < NEAR * size and gap * ((2.0 + NEAR) * share * share) < most * most * size:
        keep = (1.0 - share) * squared
        take = share * size + gap * (share * (1.0 - 2.0 * share) * (1.0 / 3.0))
    elif gap < 1e-14:
        return start
    else:
        keep, take = _weights_of_far_turn(abs(along) / size, share, most)
        keep *= size
    take = math.copysign(take, along)
    w, x = start.w * keep + goal.w * take, start.x * keep + goal.x * take
    y, z = start.y * keep + goal.y * take, start.z * keep + goal.z * take
    return Quat(w, x, y, z)


@inlined
def quickly_normalised(q: Quat) -> Quat:
    shrink = inverse_root((q.w * q.w + q.x * q.x) + (q.y * q.y + q.z * q.z))
    return Quat(q.w * shrink, q.x * shrink, q.y * shrink, q.z * shrink)


@kernel
def turn_toward(start: Quat, goal: Quat, share: float, most_radians: float) -> Quat:
    """Slerp by `share` of the short way from `start` to `goal`, but no more than an angle."""
    return quickly_normalised(scaled_turn(start, goal, 1.0, 1.0, share, most_radians))


@kernel
def inverse(q: Quat) -> Quat:
    return Quat(q.w, -q.x, -q.y, -q.z)


@kernel
def product(after: Quat, before: Quat) -> Quat:
    one, other = Vec3(after.x, after.y, after.z), Vec3(before.x, before.y, before.z)
    axis = other * after.w + one * before.w + cross(one, other)
    return Quat(after.w * before.w - dot(one, other), axis.x, axis.y, axis.z)


@kernel
def from_turn(turn: Vec3) -> Quat:
    """The rotation about `turn`, by its length in radians."""
    sine, cosine = sin_cos(norm(turn) / 2.0)
    axis = unit(turn) * sine
    return Quat(cosine, axis.x, axis.y, axis.z)


@kernel
def turn_of(q: Quat) -> Vec3:
    """The reverse of `from_turn`, by the short way."""
    axis = Vec3(q.x, q.y, q.z)
    return unit(axis) * math.copysign(2.0 * atan2(norm(axis), abs(q.w)), q.w)
