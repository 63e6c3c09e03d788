"""Flies a swing ahead of time, coarsely but by the real forces, to see how it would go."""

from typing import NamedTuple

from silkline._core.assist import chain
from silkline._core.assist.senses import is_in_sight
from silkline._core.collision.geometry import NO_PART, Capsule, Geometry
from silkline._core.collision.queries import cast
from silkline._core.maths.vector import ZERO, dot, right_of
from silkline._core.model.body import RIGHT, Body, Command
from silkline._core.model.hooks import web_caught
from silkline._core.model.knobs import Knobs
from silkline._core.model.modes import lift_off
from silkline._core.model.names import Reason
from silkline._core.motion import forces, stages
from silkline._core.motion.fly import plan_move
from silkline._core.ropes.grip import tie, untie_all
from silkline._core.runtime.doors import kernel
from silkline._core.runtime.record import clone
from silkline.spatial.values import Vec3

STEP_SECONDS = 0.1
SECONDS_AFTER_RELEASE = 0.75
MOST_STEPS = 36
# The rehearsed body is this many times as wide as the real one, to leave room for error.
GIRTH = 1.6


class Outcome(NamedTuple):
    # The speed into the first surface met, or 0.
    impact: float
    seconds_on_rope: float
    seconds_blocked: float
    drop: float
    rise: float
    lowest: float
    # Along and across the course, at the end.
    exit_speed: float
    exit_drift: float
    # Along the course, over the whole flight.
    mean_speed: float


@kernel
def rehearse(
    world: Geometry, tuning: Knobs, real: Body, command: Command, anchor: Vec3, pivot: Vec3
) -> Outcome:
    body = clone(real)
    untie_all(body, Reason.NONE)
    lift_off(body, Reason.ROPE)
    body.senses.wall_push, body.intent.effort, body.touch.is_blocked = ZERO, 1.0, False
    tie(body, RIGHT, anchor, pivot, NO_PART, True)
    web_caught(tuning, body)
    rope, shape = body.ropes[RIGHT], Capsule(GIRTH * tuning.body.radius, 0.0)
    seconds = STEP_SECONDS * tuning.flow.leisure
    impact = blocked = flown = rise = elapsed = 0.0
    lowest, swept_to = body.position.z, body.position
    for step in range(MOST_STEPS):
        flown += 0.0 if rope.held else seconds
        forces.clear(body.forces)
        kick = stages.gather_forces(tuning, body, command, seconds)
        move = plan_move(tuning, body, kick, seconds)
        # The world is asked on every second step. The girth covers what the chord cuts off.
        is_looking = step % 2 == 1
        if is_looking:
            chord = body.position + move - swept_to
            hit = cast(world, shape, swept_to, chord)
            if hit.found:
                impact = -dot(chord, hit.normal) / (2.0 * seconds)
                break
            swept_to += chord
        body.position += move
        elapsed += seconds
        if rope.held:
            stages.hold_ropes(tuning, body, seconds)
            lowest = min(lowest, body.position.z)
            rise = body.position.z - lowest
            if is_looking:
                hidden = 0.0 if is_in_sight(world, body.position, anchor) else 2.0 * seconds
                rope.blocked_for, blocked = hidden, blocked + hidden
            if chain.is_spent(tuning, body, rope):
                untie_all(body, Reason.CHAIN)
        if flown >= SECONDS_AFTER_RELEASE:
            break
    course = body.intent.course
    return Outcome(
        impact,
        rope.age,
        blocked,
        real.position.z - lowest,
        rise,
        lowest,
        dot(body.velocity, course),
        dot(body.velocity, right_of(course)),
        dot(body.position - real.position, course) / max(elapsed, seconds),
    )
