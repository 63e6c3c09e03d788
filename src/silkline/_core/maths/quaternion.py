"""Rotations for kernels."""

import math

from silkline._core.maths.elementary import acos, atan2, cos, sin, sin_cos
from silkline._core.maths.vector import UP, cross, dot, norm, right_of, unit
from silkline._core.runtime.doors import inlined, kernel
from silkline.spatial.values import Quat, Vec3

NO_TURN = Quat(1.0, 0.0, 0.0, 0.0)
# Within this half angle, in radians, a straight blend is within 1e-5 of the slerp, and quicker.
NEAR = 0.06
_NEAR_COSINE = cos(NEAR)


@kernel
def rotate(q: Quat, vector: Vec3) -> Vec3:
    axis = Vec3(q.x, q.y, q.z)
    twice = cross(axis, vector) * 2.0
    return vector + twice * q.w + cross(axis, twice)


@kernel
def normalised(q: Quat) -> Quat:
    size = math.sqrt(q.w * q.w + q.x * q.x + q.y * q.y + q.z * q.z)
    return Quat(q.w / size, q.x / size, q.y / size, q.z / size)


@kernel
def from_frame(right: Vec3, forward: Vec3, up: Vec3) -> Quat:
    """The rotation that takes +X, +Y and +Z to these three."""
    # Each branch starts from the largest component, so that none is lost to rounding.
    trace = right.x + forward.y + up.z
    wx, wy, wz = forward.z - up.y, up.x - right.z, right.y - forward.x
    xy, xz, yz = forward.x + right.y, up.x + right.z, up.y + forward.z
    if trace > 0.0:
        q = Quat(1.0 + trace, wx, wy, wz)
    elif right.x > forward.y and right.x > up.z:
        q = Quat(wx, 1.0 + 2.0 * right.x - trace, xy, xz)
    elif forward.y > up.z:
        q = Quat(wy, xy, 1.0 + 2.0 * forward.y - trace, yz)
    else:
        q = Quat(wz, xz, yz, 1.0 + 2.0 * up.z - trace)
    return normalised(q)


@kernel
def upright(heading: Vec3) -> Quat:
    return from_frame(right_of(heading), heading, UP)


@inlined
def turn_toward(start: Quat, goal: Quat, share: float, most_radians: float) -> Quat:
    """Slerp by `share` of the short way from `start` to `goal`, but no more than an angle."""
    cosine = start.w * goal.w + start.x * goal.x + start.y * goal.y + start.z * goal.z
    if abs(cosine) > _NEAR_COSINE and NEAR * share < most_radians / 2.0:
        keep, take = 1.0 - share, math.copysign(share, cosine)
    else:
        half_angle = acos(min(abs(cosine), 1.0))
        if half_angle < 1e-7:
            return start
        half_turn = min(half_angle * share, most_radians / 2.0)
        keep, take = sin(half_angle - half_turn), math.copysign(sin(half_turn), cosine)
    return normalised(
        Quat(
            start.w * keep + goal.w * take,
            start.x * keep + goal.x * take,
            start.y * keep + goal.y * take,
            start.z * keep + goal.z * take,
        )
    )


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
