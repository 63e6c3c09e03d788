"""Flies a swing ahead of time, coarsely but by the real forces, to see how it would go."""

import math
from typing import Annotated, NamedTuple

from silkline._core.assist import chain
from silkline._core.assist.fit import fitted, lowness
from silkline._core.assist.senses import is_in_sight
from silkline._core.collision.geometry import NO_PART, Capsule, Geometry
from silkline._core.collision.queries import cast
from silkline._core.maths.vector import ZERO, dot, flatten, is_zero, norm, right_of
from silkline._core.model.body import RIGHT, Body, Command
from silkline._core.model.hooks import web_caught
from silkline._core.model.knobs import Knobs
from silkline._core.model.modes import lift_off
from silkline._core.model.names import Reason
from silkline._core.motion import forces, stages
from silkline._core.motion.fly import plan_move
from silkline._core.ropes import solving
from silkline._core.ropes.grip import tie, untie_all
from silkline._core.runtime.doors import kernel
from silkline._core.runtime.record import Record, Rows, clone, scratch_maker
from silkline.spatial.values import Vec3

STEP_SECONDS = 0.1
SECONDS_AFTER_RELEASE = 0.75
MOST_STEPS = 36
# The rehearsed body is this many times as wide as the real one, to leave room for error.
GIRTH = 1.6

# What each fault costs, per metre, second or m/s of it.
COST_OF_ANY_IMPACT = 4.0
COST_OF_IMPACT = 0.4
COST_OF_BLOCKED = 2.3
COST_OF_DURATION = 1.1
COST_OF_DRIFT = 0.04
COST_OF_SLOWNESS = 0.1
COST_OF_SCRAPING = 0.15
COST_OF_FLATNESS = 0.4
COST_OF_LINGERING = 0.2
# An arc that drops or rises less than this, in metres, does not read as a swing.
DEEP_ENOUGH = 4.0


class Outcome(NamedTuple):
    cost: float
    # The speed into the first surface met, or 0.
    impact: float
    seconds_blocked: float


class Look(Record):
    point: Vec3
    is_roped: bool


class Trail(Record):
    is_blind: bool
    count: int
    looks: Annotated[Rows[Look], MOST_STEPS // 2]


_new_trails = scratch_maker(Trail, 1)


@kernel
def _shape(tuning: Knobs) -> Capsule:
    return Capsule(GIRTH * tuning.body.radius, 0.0)


@kernel
def _cost_of_shape(tuning: Knobs, real: Body, seconds: float, lowest: float, depth: float) -> float:
    """`depth` is the lesser of the drop and the rise."""
    scraping = real.senses.street_height + tuning.flow.clearance / 2.0 - lowest
    return (
        COST_OF_DURATION * abs(seconds - tuning.flow.swing_time)
        + COST_OF_SCRAPING * max(scraping, 0.0)
        + COST_OF_FLATNESS * max(DEEP_ENOUGH - depth / tuning.scale, 0.0)
    )


@kernel
def _cost_of_exit(tuning: Knobs, body: Body, impact: float, blocked: float) -> float:
    course = body.intent.course
    return (
        (COST_OF_ANY_IMPACT + COST_OF_IMPACT * impact if impact > 0.0 else 0.0)
        + COST_OF_BLOCKED * blocked
        + COST_OF_DRIFT * abs(dot(body.velocity, right_of(course)))
        + COST_OF_SLOWNESS * max(tuning.flow.top_speed - dot(body.velocity, course), 0.0)
    )


@kernel
def _least_cost_of_slowness(tuning: Knobs, body: Body, command: Command) -> float:
    """For a body that has let go. The assists only turn it, and the stick brings it up to a run."""
    if not (command.move_right == 0.0 and is_zero(body.external_force + body.zones.force)):
        return 0.0
    fastest = max(norm(flatten(body.velocity)), tuning.run.speed)
    return COST_OF_SLOWNESS * max(tuning.flow.top_speed - fastest, 0.0)


@kernel
def _fly(
    world: Geometry,
    tuning: Knobs,
    real: Body,
    command: Command,
    anchor: Vec3,
    pivot: Vec3,
    limit: float,
    trail: Trail,
) -> Outcome:
    """If the trail `is_blind`, this takes the way to be clear, and notes where it would look."""
    low = lowness(tuning, real, anchor.z)
    body = clone(real)
    untie_all(body, Reason.NONE)
    lift_off(body, Reason.ROPE)
    body.senses.wall_push, body.intent.effort, body.touch.is_blocked = ZERO, 1.0, False
    tie(body, RIGHT, anchor, pivot, NO_PART, True)
    web_caught(tuning, body)
    rope, shape = body.ropes[RIGHT], _shape(tuning)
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
        if is_looking and trail.is_blind:
            look = trail.looks[trail.count]
            look.point, look.is_roped, is_looking = body.position + move, rope.held, False
            trail.count += 1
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
            solving.hold(tuning, body, seconds)
            lowest = min(lowest, body.position.z)
            rise = body.position.z - lowest
            if is_looking:
                hidden = 0.0 if is_in_sight(world, body.position, anchor) else 2.0 * seconds
                rope.blocked_for, blocked = hidden, blocked + hidden
            if chain.is_spent(tuning, body, rope):
                untie_all(body, Reason.CHAIN)
            # The least that the shape can come to: a swing that goes on may yet be long and deep.
            seconds_on_rope, depth = rope.age, min(real.position.z - lowest, rise)
            if rope.held:
                seconds_on_rope, depth = max(rope.age, tuning.flow.swing_time), math.inf
            shape_cost = _cost_of_shape(tuning, real, seconds_on_rope, lowest, depth)
            least = COST_OF_BLOCKED * blocked + fitted(shape_cost, 0.0, low)
            if not rope.held:
                least += _least_cost_of_slowness(tuning, body, command)
            if least > limit:
                return Outcome(math.inf, impact, blocked)
        if flown >= SECONDS_AFTER_RELEASE:
            break
    depth = min(real.position.z - lowest, rise)
    shape_cost = _cost_of_shape(tuning, real, rope.age, lowest, depth)
    # Under a low anchor no arc has the usual shape, and what counts is getting on.
    speed = dot(body.position - real.position, body.intent.course) / max(elapsed, seconds)
    lingering = COST_OF_LINGERING * max(tuning.flow.top_speed - speed, 0.0)
    cost = _cost_of_exit(tuning, body, impact, blocked) + fitted(shape_cost, lingering, low)
    return Outcome(cost, impact, blocked)


@kernel
def _is_clear(world: Geometry, tuning: Knobs, start: Vec3, anchor: Vec3, trail: Trail) -> bool:
    for index in range(trail.count):
        look = trail.looks[index]
        chord = look.point - start
        if cast(world, _shape(tuning), start, chord).found:
            return False
        if look.is_roped and not is_in_sight(world, look.point, anchor):
            return False
        start += chord
    return True


@kernel
def rehearse(
    world: Geometry,
    tuning: Knobs,
    real: Body,
    command: Command,
    anchor: Vec3,
    pivot: Vec3,
    limit: float,
) -> Outcome:
    """An arc that costs more than `limit` may be given up, and its cost is then infinite.

    Where an impact alone would cost more, the arc is first flown blind. Most lose even with a
    clear way, and then the world need not be asked.
    """
    trail = _new_trails()[0]
    trail.is_blind, trail.count = limit < COST_OF_ANY_IMPACT, 0
    while True:
        arc = _fly(world, tuning, real, command, anchor, pivot, limit, trail)
        if not trail.is_blind or arc.cost > limit:
            return arc
        if _is_clear(world, tuning, real.position, anchor, trail):
            return arc
        trail.is_blind = False
