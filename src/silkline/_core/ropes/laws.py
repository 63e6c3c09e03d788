"""What the two rope laws share, and all of the `damper` law.

The `taut` law is RATTLE: one impulse before the move, sized so that the move ends within the
rope's length, and one after, which removes outward speed. Ropes change only velocity, so they
cannot drag a body through a wall. `solving.py` chooses how the impulses are found.
"""

import math

from silkline._core.maths.vector import (
    clamp,
    dot,
    is_longer,
    is_zero,
    norm,
    unit,
)
from silkline._core.model.body import (
    LEFT,
    RIGHT,
    Body,
    Rope,
    free_length,
    pivot_of,
    pivot_velocity,
)
from silkline._core.model.knobs import Knobs
from silkline._core.runtime.doors import inlined, kernel
from silkline.spatial.values import Vec3

SHORTEST = 0.5
# A rope within this of its length, in metres, is taut.
TAUT = 1e-6
# How fast a body is drawn in by a rope that is too short to reach it, in m/s.
TAKE_UP_SPEED = 6.0
# A rope nearly square to the way that the body can give would ask for an endless pull.
LEAST_GIVE = 0.05
# In m/s^2: the hardest that an anchor drags a body along a surface which is holding it back.
HARD_PULL = 100.0
# The `damper` law scales velocity into this range, in m/s.
DAMPER_SLOWEST, DAMPER_FASTEST = 1.0, 30.0


@kernel
def damper_tension(velocity: Vec3, from_anchor: Vec3, damping: float) -> Vec3:
    scaled = unit(velocity) * clamp(norm(velocity), DAMPER_SLOWEST, DAMPER_FASTEST)
    return unit(from_anchor) * (-damping * dot(scaled, from_anchor))


@kernel
def longest_rope(tuning: Knobs) -> float:
    """Past this length, one tick of the `damper` law overshoots by more than it corrects."""
    if not tuning.rope.is_damper or tuning.rope.damping == 0.0:
        return math.inf
    return 2.0 * tuning.body.mass * tuning.tick_rate / tuning.rope.damping


@kernel
def is_taut(rope: Rope, position: Vec3, margin: float) -> bool:
    return rope.held and is_longer(position - pivot_of(rope), max(free_length(rope) - margin, 0.0))


@kernel
def has_one_firm_rope(body: Body) -> bool:
    """A rope to a loose thing does not count here: `loose.py` has its law."""
    return body.ropes[LEFT].is_firm != body.ropes[RIGHT].is_firm


@kernel
def firm_rope(body: Body) -> Rope:
    return body.ropes[LEFT if body.ropes[LEFT].is_firm else RIGHT]


@kernel
def is_elastic(tuning: Knobs, rope: Rope) -> bool:
    return tuning.rope.stiffness > 0.0 and not rope.is_drawing


@kernel
def softness_of(tuning: Knobs, seconds: float) -> float:
    return 2.0 * tuning.body.mass / (max(tuning.rope.stiffness, 1e-6) * seconds * seconds)


@kernel
def most_stretch(tuning: Knobs, rope: Rope) -> float:
    """How far a hard pull, on top of the body's weight, stretches a rope."""
    pull = (HARD_PULL + tuning.body.gravity) * tuning.body.mass
    return pull / max(tuning.rope.stiffness, 1e-6) if is_elastic(tuning, rope) else 0.0


@kernel
def drawn_over_bend(rope: Rope) -> float:
    """How fast a moving anchor pulls the rope over its first bend."""
    if rope.bend_count == 0:
        return 0.0
    return dot(rope.anchor_velocity, unit(rope.anchor - rope.bends[0].point))


@kernel
def shortening(rope: Rope) -> float:
    """How fast the free stretch shrinks."""
    return rope.reel_speed + drawn_over_bend(rope) + rope.lag.draw_speed


@kernel
def drive_of(rope: Rope) -> float:
    return max(shortening(rope), 0.0) + norm(pivot_velocity(rope))


@inlined
def strength_of(tuning: Knobs, body: Body, rope: Rope) -> float:
    """In m/s^2."""
    is_snagged = body.touch.is_blocked and not is_zero(rope.anchor_velocity + rope.lag.velocity)
    return (
        min(rope.strongest_pull, HARD_PULL + tuning.body.gravity)
        if is_snagged
        else rope.strongest_pull
    )
