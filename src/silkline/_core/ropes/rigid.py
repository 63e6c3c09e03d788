"""The `taut` law for one rigid rope, off the ground: the usual case, which has an exact answer."""

import math
from typing import NamedTuple

from silkline._core.maths.vector import (
    ZERO,
    are_zeros,
    bits_in,
    dot,
    greater,
    is_longer,
    norm,
    unit,
)
from silkline._core.model.body import (
    Body,
    Rope,
    free_length,
    has_lone_rope,
    lone_rope,
    pivot_of,
    pivot_velocity,
)
from silkline._core.model.knobs import Knobs
from silkline._core.model.names import Mode
from silkline._core.ropes.laws import (
    TAUT,
    has_one_firm_rope,
    shortening,
    strength_of,
)
from silkline._core.ropes.sharp_turns import restrain_sharply
from silkline._core.runtime.doors import inlined, kernel
from silkline._core.runtime.record import bits_of
from silkline.spatial.values import Vec3


class Hang(NamedTuple):
    """The body's place on a rope, and how the rope's far end acts."""

    from_pivot: Vec3
    length: float
    pivot_velocity: Vec3
    shortening: float


@kernel
def applies(tuning: Knobs, body: Body, floor_normal: Vec3) -> bool:
    return has_one_firm_rope(body) and tuning.rope.stiffness == 0.0 and floor_normal.z == 0.0


@inlined
def has_plain_rope(tuning: Knobs, body: Body) -> bool:
    """Whether it swings on one rigid, straight rope, whose anchor is still."""
    is_rigid = not (tuning.rope.stiffness > 0.0 or tuning.rope.is_damper)
    if not (body.mode == Mode.SWING and is_rigid and has_lone_rope(body)) or body.frame.is_pushed:
        return False
    rope = lone_rope(body)
    lag = rope.lag
    motion = bits_in(rope.anchor_velocity) | bits_in(lag.velocity) | bits_in(lag.move)
    motion |= bits_of(lag.draw_speed) | bits_of(lag.draw)
    return rope.is_firm and rope.bend_count == 0 and are_zeros(motion)


@inlined
def hang_of(body: Body, rope: Rope) -> Hang:
    from_pivot = body.position - pivot_of(rope)
    return Hang(from_pivot, free_length(rope), pivot_velocity(rope), shortening(rope))


@inlined
def plain_hang_of(body: Body, rope: Rope) -> Hang:
    """`hang_of`, without the terms that are zero for a plain rope."""
    from_pivot = body.position - (rope.anchor + rope.pivot_offset)
    return Hang(from_pivot, rope.length, ZERO, rope.reel_speed)


@inlined
def _pull(tuning: Knobs, body: Body, rope: Rope, hang: Hang, rate: float, seconds: float) -> Vec3:
    """Book a pull, within the rope's strength; returns the change of velocity.

    `rate` is that change for each metre of rope, so nothing need wait for a unit vector.
    """
    distance, mass = norm(hang.from_pivot), tuning.body.mass
    force_a_metre, left = (
        rate * (mass / seconds),
        strength_of(tuning, body, rope) * mass - rope.tension,
    )
    if force_a_metre * distance > left:
        force_a_metre = greater(left, 0.0) / distance
        rate = force_a_metre * (seconds / mass)
    rope.tension += force_a_metre * distance
    body.forces.tension -= hang.from_pivot * force_a_metre
    return hang.from_pivot * -rate


@inlined
def restrain(
    tuning: Knobs, body: Body, rope: Rope, hang: Hang, velocity: Vec3, seconds: float
) -> Vec3:
    squared = dot(hang.from_pivot, hang.from_pivot)
    allowed = max(hang.length, math.sqrt(squared)) - hang.shortening * seconds
    end = hang.from_pivot + (velocity - hang.pivot_velocity) * seconds
    along, over = dot(end, hang.from_pivot), dot(end, end) - allowed * abs(allowed)
    if over <= 0.0:
        return velocity
    if along <= 0.0 or along * along <= (over + 0.5 * allowed * allowed) * squared:
        return restrain_sharply(tuning, body, velocity, ZERO, seconds)
    # The nearer root of |end - rate * seconds * from_pivot| = allowed.
    rate = over / ((along + math.sqrt(along * along - over * squared)) * seconds)
    return velocity + _pull(tuning, body, rope, hang, rate, seconds)


@inlined
def hold(tuning: Knobs, body: Body, rope: Rope, hang: Hang, seconds: float) -> None:
    if is_longer(hang.from_pivot, max(hang.length - TAUT, 0.0)):
        outward = dot(body.velocity - hang.pivot_velocity, hang.from_pivot)
        if hang.shortening != 0.0:
            outward += hang.shortening * norm(hang.from_pivot)
        if outward > 0.0:
            rate = outward / dot(hang.from_pivot, hang.from_pivot)
            body.velocity += _pull(tuning, body, rope, hang, rate, seconds)


@inlined
def is_over(rope: Rope, hang: Hang) -> bool:
    """Whether the body is beyond its rope. If it is not, the rope has done drawing it in."""
    if is_longer(hang.from_pivot, max(hang.length + TAUT, 0.0)):
        return True
    rope.is_drawing = False
    return False


@kernel
def excess(hang: Hang) -> Vec3:
    """The move that would bring the body back within its rope."""
    return unit(-hang.from_pivot) * (norm(hang.from_pivot) - hang.length)
