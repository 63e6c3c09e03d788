"""Keeps the body's speed to what its energy pays for, where a rope or a surface has upset it."""

import math

from silkline._core.maths.vector import clamp, dot, norm, unit
from silkline._core.model.body import LEFT, RIGHT, Body, set_velocity
from silkline._core.model.knobs import Knobs
from silkline._core.runtime.doors import kernel, rare

# Keeping a body's energy changes its speed by no more than this factor in one tick.
MOST_RESTORED = 1.5


@kernel
def _kinetic_share(tuning: Knobs, body: Body) -> float:
    """In J/kg: what this tick's forces gave, less what the body's height now takes."""
    return body.unroped_energy - tuning.body.gravity * body.position.z


@kernel
def affordable_speed(tuning: Knobs, body: Body, work: float) -> float:
    """Where the body is now, with `work` in J/kg from a reel or an anchor."""
    return math.sqrt(2.0 * max(_kinetic_share(tuning, body) + work, 0.0))


@rare
def restore(tuning: Knobs, body: Body) -> None:
    """Give back what a rope's catch took, and take back what its reel gave."""
    speed = norm(body.velocity)
    if speed > 1.0:
        factor = affordable_speed(tuning, body, 0.0) / speed
        factor = clamp(factor, 1.0 / MOST_RESTORED, MOST_RESTORED)
        body.forces.assist += set_velocity(tuning, body, body.velocity * factor)


@kernel
def _is_drawn_in(body: Body) -> bool:
    return body.ropes[LEFT].is_drawing or body.ropes[RIGHT].is_drawing


@kernel
def affordable_share(tuning: Knobs, body: Body, lift: float) -> float:
    """How much of a lift the body's speed, or the energy that it lost in this tick, can pay for."""
    cost = tuning.body.gravity * lift
    if cost <= 0.0 or _is_drawn_in(body):
        return 1.0
    spare = max(dot(body.velocity, body.velocity) / 2.0, _kinetic_share(tuning, body))
    return min(spare / cost, 1.0)


@kernel
def pay_for_lift(tuning: Knobs, body: Body, lift: float) -> None:
    """Take out of the speed the height that taking up an accidental excess gave."""
    if lift > 0.0 and not _is_drawn_in(body):
        squared = dot(body.velocity, body.velocity) - 2.0 * tuning.body.gravity * lift
        slower = unit(body.velocity) * math.sqrt(max(squared, 0.0))
        body.forces.tension += set_velocity(tuning, body, slower)
