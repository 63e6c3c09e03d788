"""The forces on a body, from its present state alone."""

from silkline._core.assist import assists
from silkline._core.maths.quaternion import rotate
from silkline._core.maths.vector import (
    DOWN,
    EAST,
    ZERO,
    capped,
    dot,
    flatten,
    norm,
    right_of,
    saturate,
    unit,
)
from silkline._core.model.body import (
    HANDS,
    Body,
    Command,
    Forces,
    Rope,
    is_roped,
    pivot_of,
    pivot_velocity,
)
from silkline._core.model.knobs import Knobs
from silkline._core.model.names import Mode, is_falling, is_flying
from silkline._core.ropes.laws import damper_tension, is_taut
from silkline._core.runtime.doors import inlined, kernel, rare
from silkline.spatial.values import Vec3

# A rope this near its length, in metres, still carries the push.
NEARLY_TAUT = 0.25
# The boost grows to its full size at this forward speed, in m/s, so it cannot start a swing.
BOOST_ONSET = 1.0
# For this long after touching a wall, in seconds, the stick acts at least this hard, in m/s^2, up
# to this speed. With no air control, a jump from the foot of a ledge could never get onto it.
SCRAMBLE_SECONDS, SCRAMBLE, SCRAMBLE_SPEED = 0.6, 6.0, 1.5


@kernel
def stick_direction(body: Body, command: Command) -> Vec3:
    """Where the stick points in the world, at most 1 long."""
    heading = body.intent.heading
    return capped(heading * command.move_forward + right_of(heading) * command.move_right, 1.0)


@kernel
def _is_boosting(tuning: Knobs, body: Body, rope: Rope) -> bool:
    if tuning.swing.boosts_descent:
        return dot(unit(body.velocity), DOWN) > tuning.swing.boost_cosine
    return unit(pivot_of(rope) - body.position).z > tuning.swing.boost_cosine


@rare
def _damper_tension(tuning: Knobs, body: Body) -> Vec3:
    total = ZERO
    for hand in range(HANDS):
        rope = body.ropes[hand]
        if rope.is_firm:
            from_pivot = body.position - pivot_of(rope)
            velocity = body.velocity - pivot_velocity(rope)
            tension = damper_tension(velocity, from_pivot, tuning.rope.damping)
            rope.tension = -dot(tension, unit(from_pivot))
            total += tension
    return total


@kernel
def _add_push_and_boost(tuning: Knobs, body: Body, command: Command) -> None:
    forces, swing = body.forces, tuning.swing
    boosting, taut = False, tuning.rope.is_damper
    for hand in range(HANDS):
        rope = body.ropes[hand]
        if rope.held:
            boosting = boosting or _is_boosting(tuning, body, rope)
            taut = taut or is_taut(rope, body.position, NEARLY_TAUT)
    push = boost = assists.throttle(tuning, body)
    way = -1.0 if body.intent.is_reversed else 1.0
    if swing.needs_stick:
        push *= way * command.move_forward if taut else 0.0
        boost = push * saturate(way * dot(body.velocity, body.intent.heading) / BOOST_ONSET)
    forces.push = flatten(command.look) * (swing.push * push * way)
    forces.boost = unit(body.velocity) * (swing.boost * boost) if boosting else ZERO


@inlined
def _swing_forces(tuning: Knobs, body: Body, command: Command) -> Vec3:
    forces, swing = body.forces, tuning.swing
    tension = _damper_tension(tuning, body) if tuning.rope.is_damper else ZERO
    forces.tension += tension
    if command.move_forward > 0.0 or body.intent.is_reversed or not swing.needs_stick:
        _add_push_and_boost(tuning, body, command)
    right = rotate(body.rotation, EAST) if swing.steers_by_body else right_of(body.intent.heading)
    forces.steering = right * (swing.steering * command.move_right)
    return tension + forces.push + forces.boost + forces.steering


@kernel
def _air_control(tuning: Knobs, body: Body, command: Command, seconds: float) -> Vec3:
    """Toward the stick, up to running speed. It never brakes what already goes that way."""
    wish = stick_direction(body, command)
    direction = unit(wish)
    speed = dot(body.velocity, direction)
    push = min(max(tuning.run.speed * norm(wish) - speed, 0.0) / seconds, tuning.run.air_control)
    if body.since_touch < SCRAMBLE_SECONDS and tuning.run.air_control < SCRAMBLE:
        push = max(push, min((SCRAMBLE_SPEED * norm(wish) - speed) / seconds, SCRAMBLE))
    return direction * push


@kernel
def clear(forces: Forces) -> None:
    forces.gravity = forces.tension = forces.push = forces.boost = forces.steering = ZERO
    forces.external = forces.drag = forces.assist = forces.control = ZERO


@inlined
def add_up(tuning: Knobs, body: Body, command: Command, seconds: float) -> Vec3:
    """Book each force but gravity and a taut rope's; returns their change of velocity."""
    forces, modifiers, mass = body.forces, body.modifiers, tuning.body.mass
    for hand in range(HANDS):
        body.ropes[hand].tension = 0.0
    swing = control = drag = assist = ZERO
    if is_roped(body):
        swing = _swing_forces(tuning, body, command)
    elif is_falling(body.mode):
        stick = ZERO if modifiers.steers_itself else _air_control(tuning, body, command, seconds)
        control = (stick + modifiers.acceleration) * mass
    if is_flying(body.mode):
        if tuning.body.drag > 0.0:
            # Capped, so that no blast is strong enough for drag to reverse it.
            slowing = min(tuning.body.drag * norm(body.velocity), 0.5 / seconds) * modifiers.drag
            drag = body.velocity * (-slowing * mass)
        assist = assists.guidance(tuning, body) * mass
    forces.drag, forces.assist = drag, assist
    outside = body.external_force + body.zones.force
    forces.external += outside
    forces.control += control
    if body.mode == Mode.SWING and tuning.assist.strength > 0.0:
        assists.limit_jolt(
            tuning, body, (swing + drag + assist) / mass + DOWN * tuning.body.gravity
        )
    return (swing + (outside + drag + assist + control)) * (seconds / mass)
