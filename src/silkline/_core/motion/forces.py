"""The forces on a body, from its present state alone."""

from silkline._core.assist import assists
from silkline._core.maths.quaternion import rotate
from silkline._core.maths.vector import (
    DOWN,
    EAST,
    ZERO,
    are_zeros,
    bits_in,
    capped,
    clamp,
    dot,
    flatten,
    is_longer,
    norm,
    quick_unit,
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
def _stick(command: Command) -> Vec3:
    return Vec3(command.move_right, command.move_forward, 0.0)


@kernel
def stick_direction(body: Body, command: Command) -> Vec3:
    """Where the stick points in the world, at most 1 long."""
    heading, stick = body.intent.heading, capped(_stick(command), 1.0)
    return heading * stick.y + right_of(heading) * stick.x


@kernel
def _is_boosting(tuning: Knobs, body: Body, rope: Rope) -> bool:
    if tuning.swing.boosts_descent:
        return dot(unit(body.velocity), DOWN) > tuning.swing.boost_cosine
    to_pivot = pivot_of(rope) - body.position
    cosine = tuning.swing.boost_cosine
    # Each side is squared but keeps its sign, so that the turn need not wait for a root.
    return to_pivot.z * abs(to_pivot.z) > cosine * abs(cosine) * dot(to_pivot, to_pivot)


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
    if boosting and is_longer(body.velocity, 1e-100):
        forces.boost = quick_unit(body.velocity) * (swing.boost * boost)


@inlined
def _swing_forces(tuning: Knobs, body: Body, command: Command) -> Vec3:
    forces, swing, total = body.forces, tuning.swing, ZERO
    if tuning.rope.is_damper:
        total = _damper_tension(tuning, body)
        forces.tension += total
    if command.move_forward > 0.0 or body.intent.is_reversed or not swing.needs_stick:
        _add_push_and_boost(tuning, body, command)
        total = total + forces.push + forces.boost
    if command.move_right != 0.0:
        heading = body.intent.heading
        right = rotate(body.rotation, EAST) if swing.steers_by_body else right_of(heading)
        forces.steering = right * (swing.steering * command.move_right)
        total += forces.steering
    return total


@inlined
def _air_control(tuning: Knobs, body: Body, command: Command, seconds: float) -> Vec3:
    """Toward the stick, up to running speed. It never brakes what already goes that way."""
    heading, stick = body.intent.heading, _stick(command)
    if not is_longer(stick, 1e-100):
        return ZERO
    way, effort = quick_unit(stick), min(norm(stick), 1.0)
    direction = heading * way.y + right_of(heading) * way.x
    speed = dot(body.velocity, direction)
    push = clamp((tuning.run.speed * effort - speed) * (1.0 / seconds), 0.0, tuning.run.air_control)
    if body.since_touch < SCRAMBLE_SECONDS and tuning.run.air_control < SCRAMBLE:
        push = max(push, min((SCRAMBLE_SPEED * effort - speed) / seconds, SCRAMBLE))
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
    swing = _swing_forces(tuning, body, command) if is_roped(body) else ZERO
    others = ZERO
    if not are_zeros(bits_in(body.external_force) | bits_in(body.zones.force)):
        others = body.external_force + body.zones.force
        forces.external += others
    if is_flying(body.mode):
        if tuning.body.drag > 0.0:
            # Capped, so that no blast is strong enough for drag to reverse it.
            slowing = min(tuning.body.drag * norm(body.velocity), 0.5 / seconds) * modifiers.drag
            forces.drag = body.velocity * (-slowing * mass)
            others += forces.drag
        if tuning.assist.strength > 0.0:
            forces.assist = assists.guidance(tuning, body) * mass
            others += forces.assist
            if body.mode == Mode.SWING:
                own = (swing + forces.drag + forces.assist) * (1.0 / mass)
                assists.limit_jolt(tuning, body, own + DOWN * tuning.body.gravity)
        if is_falling(body.mode) and not is_roped(body):
            steers = not modifiers.steers_itself
            stick = _air_control(tuning, body, command, seconds) if steers else ZERO
            control = (stick + modifiers.acceleration) * mass
            forces.control += control
            others += control
    return (swing + others) * (seconds / mass)
