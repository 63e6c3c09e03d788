"""When a wall run starts, and its curve onto the wall."""

from __future__ import annotations

from typing import TYPE_CHECKING

from silkline._core.assist.assists import HELD, is_chaining
from silkline._core.collision.geometry import Geometry
from silkline._core.collision.poses import surface_velocity
from silkline._core.collision.queries import cast, face_of
from silkline._core.collision.triangle import is_face_on
from silkline._core.maths.vector import UP, dot, flatten, is_longer, norm, reject, saturate, unit
from silkline._core.model.body import HANDS, Command, capsule_of
from silkline._core.model.events import retract
from silkline._core.model.frames import board
from silkline._core.model.modes import announce, fall
from silkline._core.model.names import EventKind, Mode, Reason, is_flying
from silkline._core.motion.contact import is_in_the_open, refresh_clearance, sweep, sweep_and_land
from silkline._core.motion.forces import stick_direction
from silkline._core.moves.wall.footing import (
    AWAY,
    FOOT_REACH,
    HOP_SPEED,
    INTO,
    UPRIGHT,
    steer,
    take_wall,
    turned_onto,
    wanted_way,
)
from silkline._core.ropes.grip import take_over
from silkline._core.runtime.doors import kernel, rare
from silkline.spatial.values import Vec3

if TYPE_CHECKING:
    from silkline._core.roster import FullBody, FullKnobs

# The stick points firmly into a wall beyond this cosine.
FIRMLY = 0.6
# Above this speed, in m/s, the stick must point into a wall beyond this cosine, so that a swing
# which only brushes one goes on.
PASSING_SPEED, INTO_AT_SPEED = 15.0, 0.45
# A swing that hits a wall this hard, in m/s, turns into a run.
CRASH_SPEED = 8.0
# A wall that closes more slowly than this, in m/s, needs no curve.
LEAST_CLOSING = 2.0
# A run starts this long before the body would touch the wall, in seconds.
CURVE_SECONDS = 0.12
# A body is wedged if it goes level more slowly than this, in m/s, with a second wall within this
# many metres along the first.
WEDGED_SPEED, WEDGED_GAP = 2.0, 0.1
# A run that starts within this many seconds of one that an overhang turned aside is a second try.
ESCAPE_MEMORY = 6.0


@kernel
def start(
    tuning: FullKnobs, body: FullBody, stick: Vec3, normal: Vec3, part: int, arrival: Vec3
) -> None:
    """On a wall that the body has just flown into, or is about to."""
    wall = body.wall
    wall.is_curving = not body.touch.is_blocked or normal != body.touch.normal
    wall.barred_for, wall.escaping_for = 0.0, 0.0
    wall.has_escaped = wall.has_escaped and body.time < wall.not_before + ESCAPE_MEMORY
    wall.is_at_rim, wall.is_spanning = False, False
    retract(body.log, EventKind.HIT)
    take_over(body, Mode.WALL, Reason.WALL)
    take_wall(body, normal)
    wanted = wanted_way(tuning, body, normal, stick)
    wall.onto = turned_onto(normal, arrival, wanted if dot(stick, normal) < -HELD else UP)
    wall.carried_for, wall.outward, wall.unfooted, wall.part = 0.0, 0.0, 0.0, part
    if not wall.is_curving:
        steer(tuning, body, wall.onto)
    announce(body, EventKind.WALL_RUN, Reason.NONE, part)


@kernel
def _is_runnable(world: Geometry, normal: Vec3, part: int) -> bool:
    return abs(normal.z) < UPRIGHT and world.parts[part].wall_run


@kernel
def _is_free_to_run(body: FullBody) -> bool:
    """A rope that one hand holds, or that the game tied, is not dropped for a wall."""
    for hand in range(HANDS):
        rope = body.ropes[hand]
        if rope.held and (rope.is_button_down or not rope.is_fired):
            return False
    return True


@kernel
def _is_asked(
    world: Geometry, body: FullBody, stick: Vec3, normal: Vec3, part: int, arrival: Vec3
) -> bool:
    if not _is_runnable(world, normal, part):
        return False
    into = -dot(stick, normal)
    if not is_chaining(body):
        return into > FIRMLY and norm(flatten(arrival)) > HOP_SPEED
    is_crash = -dot(arrival, normal) > CRASH_SPEED
    least = INTO_AT_SPEED if is_longer(arrival, PASSING_SPEED) else INTO
    return into > least or (body.intent.effort > HELD and is_crash and into > -AWAY)


@kernel
def _is_near_a_wall(tuning: FullKnobs, body: FullBody) -> bool:
    """Whether there may be one to curve onto. It asks nothing of the world."""
    if not tuning.wall.curve or body.modifiers.holds_length:
        return False
    move = body.velocity * CURVE_SECONDS
    return is_longer(move * 3.0, body.senses.room_ahead) and not is_in_the_open(tuning, body, move)


@kernel
def _look_ahead(world: Geometry, tuning: FullKnobs, body: FullBody, stick: Vec3) -> None:
    hit = cast(world, capsule_of(tuning), body.position, body.velocity * CURVE_SECONDS)
    if not (hit.found and is_face_on(face_of(world, hit), hit.normal)):
        return
    arrival = body.velocity + body.frame.velocity - surface_velocity(world, hit.part, hit.point)
    is_closing = -dot(arrival, hit.normal) > LEAST_CLOSING
    if is_closing and _is_asked(world, body, stick, hit.normal, hit.part, arrival):
        board(world, body, hit.part, body.position)
        start(tuning, body, stick, hit.normal, hit.part, body.velocity)


@kernel
def _climb_out_of_a_wedge(world: Geometry, tuning: FullKnobs, body: FullBody, stick: Vec3) -> None:
    """In a narrow corner the stick points along each wall, and yet the two together stop it."""
    touch = body.touch
    if not is_chaining(body) or is_longer(flatten(body.velocity), WEDGED_SPEED):
        return
    along = unit(flatten(reject(stick, touch.normal)))
    other = cast(world, capsule_of(tuning), body.position, along * WEDGED_GAP)
    if not other.found or dot(other.normal, touch.normal) > 0.0:
        return
    if _is_runnable(world, touch.normal, touch.part) and dot(stick, touch.normal) < INTO:
        start(tuning, body, stick, touch.normal, touch.part, touch.velocity)
    elif _is_runnable(world, other.normal, other.part) and dot(stick, other.normal) < INTO:
        board(world, body, other.part, body.position)
        start(tuning, body, stick, other.normal, other.part, body.velocity)


@rare
def _meet(world: Geometry, tuning: FullKnobs, body: FullBody, stick: Vec3) -> None:
    touch = body.touch
    if not (is_longer(stick, HELD) and _is_free_to_run(body)):
        return
    if touch.is_blocked and _is_asked(world, body, stick, touch.normal, touch.part, touch.velocity):
        start(tuning, body, stick, touch.normal, touch.part, touch.velocity)
    elif touch.is_blocked:
        _climb_out_of_a_wedge(world, tuning, body, stick)
    if not touch.is_blocked:
        refresh_clearance(world, tuning, body)
    if body.mode != Mode.WALL and _is_near_a_wall(tuning, body):
        _look_ahead(world, tuning, body, stick)


@kernel
def react(world: Geometry, tuning: FullKnobs, body: FullBody, command: Command) -> None:
    if not (tuning.wall.enabled and is_flying(body.mode) and body.intent.is_moving):
        return
    is_near = body.touch.is_blocked or _is_near_a_wall(tuning, body)
    if is_near and body.time >= body.wall.not_before:
        _meet(world, tuning, body, stick_direction(body, command))


@kernel
def curve(world: Geometry, tuning: FullKnobs, body: FullBody) -> None:
    """Turn evenly toward the run's velocity, so as to meet the wall along it."""
    wall, velocity = body.wall, body.velocity
    closing = -dot(velocity, wall.normal)
    reach = 2.0 * max(closing, 0.0) * CURVE_SECONDS + FOOT_REACH
    hit = cast(world, capsule_of(tuning), body.position, wall.normal * -reach)
    if not hit.found:
        fall(body, Reason.NO_SURFACE)
        sweep_and_land(world, tuning, body, velocity * tuning.tick)
        return
    share = saturate(closing * tuning.tick / max(2.0 * hit.measure * reach, 1e-6))
    if closing < LEAST_CLOSING / 2.0:
        share = 1.0
    speed = norm(velocity) + (norm(wall.onto) - norm(velocity)) * share
    steer(tuning, body, unit(velocity + (wall.onto - velocity) * share) * speed)
    slid = sweep(world, tuning, body, body.velocity * tuning.tick)
    wall.is_curving = share < 1.0 and not slid.blocked
    if slid.blocked:
        steer(tuning, body, wall.onto)
