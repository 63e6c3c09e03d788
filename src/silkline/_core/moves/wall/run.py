"""The wall run itself: its strides, its corners, the vault, and how it ends."""

from __future__ import annotations

from typing import TYPE_CHECKING

from silkline._core.assist.assists import HELD
from silkline._core.collision.geometry import SKIN, Geometry
from silkline._core.collision.queries import Contact, cast, face_of
from silkline._core.collision.slide import shift
from silkline._core.collision.triangle import is_face_on
from silkline._core.maths.vector import (
    UP,
    ZERO,
    capped,
    dot,
    flatten,
    is_longer,
    norm,
    reject,
    unit,
)
from silkline._core.model.body import Command, capsule_of
from silkline._core.model.events import NO_HAND, note
from silkline._core.model.frames import board
from silkline._core.model.modes import announce, fall
from silkline._core.model.names import EventKind, Mode, Reason
from silkline._core.motion.contact import place, stride_count, sweep, try_to_stand
from silkline._core.motion.forces import stick_direction
from silkline._core.motion.intent import wants_to_jump
from silkline._core.moves.jump import take_off
from silkline._core.moves.wall.entry import curve
from silkline._core.moves.wall.footing import (
    AWAY,
    FOOT_REACH,
    INTO,
    LEAN,
    SAME_LEAN,
    UPRIGHT,
    steer,
    take_wall,
    turned_onto,
    wanted_way,
)
from silkline._core.moves.wall.overhangs import escape, find_way_round, go_outward, span
from silkline._core.runtime.doors import kernel, rare
from silkline.spatial.values import Vec3

if TYPE_CHECKING:
    from silkline._core.roster import FullBody, FullKnobs

# A wall that turns less than this cosine is the same wall.
SAME_WALL = 0.94
# In seconds: how long a corner carries the run on whatever the stick says, and how long after
# leaving a wall it is not taken again.
CORNER_SECONDS, COOL_OFF = 0.6, 0.3
# A run that rises by more than this sine is a climb, and a wall that ends under it has a top.
CLIMBING = 0.7
# A vault leaves at this tangent above the level, and at least this speed in m/s.
VAULT_RISE, LEAST_VAULT = 0.4, 9.0
# In m/s^2: how the run turns and gathers speed, and how it loses what is above its pace.
GRIP, SLOWING = 55.0, 3.0
# A skim goes round a corner if the stick points into the wall beyond this cosine.
SKIM_CORNER = 0.8


@kernel
def end(body: FullBody, reason: Reason) -> None:
    is_clear = reason in (Reason.VAULT, Reason.TELEPORT)
    rest = 0.0 if is_clear else COOL_OFF
    body.wall.has_escaped = body.wall.has_escaped and not is_clear
    body.wall.not_before = body.time + (2.0 * rest if reason == Reason.BLOCKED else rest)
    body.touch.is_blocked, body.tilt = False, ZERO
    announce(body, EventKind.WALL_RUN_END, reason, body.wall.part)


@kernel
def act(tuning: FullKnobs, body: FullBody, command: Command) -> None:
    if body.mode != Mode.WALL:
        return
    wall, stick = body.wall, stick_direction(body, command)
    is_pulled_off = (
        dot(stick, wall.normal) > AWAY and max(wall.carried_for, wall.escaping_for) <= 0.0
    )
    if wants_to_jump(tuning, body):
        spring = (wall.normal + UP * 0.6) * tuning.wall.jump_speed
        take_off(tuning, body, body.velocity + spring, Reason.WALL)
    elif dot(body.velocity, wall.normal) > 1.0 and wall.outward + wall.unfooted <= 0.0:
        fall(body, Reason.THROWN)
    elif (
        (norm(stick) < HELD and not (tuning.wall.cling and body.intent.down.swing))
        or is_pulled_off
        or not tuning.wall.enabled
    ):
        fall(body, Reason.LET_GO)


@kernel
def _pass_the_top(tuning: FullKnobs, body: FullBody) -> None:
    if not tuning.wall.vault:
        fall(body, Reason.NO_SURFACE)
        return
    fall(body, Reason.VAULT)
    over = unit(UP * VAULT_RISE - unit(flatten(body.wall.face)))
    along = flatten(reject(body.velocity, body.wall.face))
    steer(tuning, body, along + over * max(body.velocity.z, LEAST_VAULT))
    announce(body, EventKind.VAULT, Reason.NONE, body.wall.part)


@kernel
def _follow(
    world: Geometry, tuning: FullKnobs, body: FullBody, hit: Contact, wants_corner: bool
) -> bool:
    """Keep to the wall under the feet; returns whether it goes on."""
    wall = body.wall
    if hit.found and hit.normal.z > UPRIGHT and body.velocity.z > 0.0:
        # The feet are not yet over the top, and a vault now would trip on it.
        wall.is_at_rim = True
        return True
    if not hit.found or abs(hit.normal.z) > UPRIGHT or not world.parts[hit.part].wall_run:
        return False
    board(world, body, hit.part, body.position)
    wall.is_at_rim = False
    wall.part, speed = hit.part, norm(body.velocity)
    if is_face_on(face_of(world, hit), hit.normal):
        wall.face = hit.normal
    elif abs(hit.normal.z - wall.face.z) > SAME_LEAN:
        # The rim of the top or of the bottom: run straight on until it is passed.
        return True
    elif dot(hit.normal, wall.face) < SAME_WALL:
        if not (tuning.wall.corners and wants_corner):
            steer(tuning, body, unit(reject(body.velocity, wall.face)) * speed)
            return False
        wall.carried_for = CORNER_SECONDS
    place(body, body.position - wall.normal * (FOOT_REACH * hit.measure))
    wall.normal, body.tilt = hit.normal, hit.normal * LEAN
    steer(tuning, body, unit(reject(body.velocity, hit.normal)) * speed)
    return True


@kernel
def _find_footing(
    world: Geometry,
    tuning: FullKnobs,
    body: FullBody,
    velocity: Vec3,
    seconds: float,
    wants_corner: bool,
) -> None:
    """After a stride at this velocity: keep to the wall, go on to the one above, or leave it."""
    wall, is_climbing = body.wall, velocity.z > CLIMBING * norm(velocity)
    shape, reach = capsule_of(tuning), wall.normal * -FOOT_REACH
    hit = cast(world, shape, body.position, reach)
    if hit.found and hit.normal.z < -UPRIGHT:
        # A ceiling that the head only grazes must not hide the wall.
        place(body, shift(world, shape, body.position, UP * -SKIN))
        hit = cast(world, shape, body.position, reach)
    has_lost_it = not hit.found or hit.normal.z < -UPRIGHT
    is_above = wall.is_at_rim or (is_climbing and has_lost_it)
    is_between = wall.is_spanning or wall.unfooted > 0.0 or (is_above and tuning.wall.overhangs)
    if is_between and span(world, tuning, body, seconds):
        return
    if not _follow(world, tuning, body, hit, wants_corner):
        if not hit.found and (wall.is_at_rim or is_climbing) and velocity.z > 0.0:
            _pass_the_top(tuning, body)
        else:
            fall(body, Reason.NO_SURFACE)


@kernel
def _stride(
    world: Geometry, tuning: FullKnobs, body: FullBody, seconds: float, wants_corner: bool
) -> None:
    slid = sweep(world, tuning, body, body.velocity * seconds)
    velocity = body.touch.velocity
    is_roofed = slid.is_roofed and velocity.z - slid.velocity.z > 0.1 * norm(velocity)
    lost = reject(flatten(velocity - slid.velocity), body.wall.normal)
    if slid.blocked and is_longer(lost, 1e-3):
        body.wall.barred, body.wall.barred_for = unit(lost), CORNER_SECONDS
    if (
        slid.blocked
        and world.parts[slid.part].wall_run
        and abs(slid.normal.z) < UPRIGHT
        and dot(slid.normal, body.wall.normal) < SAME_WALL
    ):
        onward = body.wall.normal if body.wall.escaping_for > 0.0 else UP
        steer(tuning, body, turned_onto(slid.normal, velocity, onward))
        body.wall.barred = -unit(reject(body.wall.normal, slid.normal))
        take_wall(body, slid.normal)
    elif is_roofed and find_way_round(world, tuning, body):
        steer(tuning, body, velocity)
        return
    elif is_roofed and tuning.wall.overhangs and body.intent.down.swing:
        escape(tuning, body, norm(velocity))
    elif is_roofed and not is_longer(slid.velocity, 0.7 * norm(velocity)):
        note(
            body.log,
            EventKind.HIT,
            Reason.NONE,
            NO_HAND,
            slid.point,
            norm(velocity - slid.velocity),
            slid.part,
        )
        fall(body, Reason.BLOCKED)
        return
    elif slid.blocked and velocity.z < 0.0 and try_to_stand(world, tuning, body, SKIN):
        return
    elif slid.is_roofed:
        # A moulding that is only brushed must not throw the body off.
        steer(tuning, body, unit(reject(body.velocity, body.wall.normal)) * norm(body.velocity))
    _find_footing(world, tuning, body, velocity, seconds, wants_corner)


@kernel
def _wants_corner(tuning: FullKnobs, body: FullBody, stick: Vec3) -> bool:
    wall = body.wall
    if wall.escaping_for > 0.0:
        return True
    if tuning.wall.skim and body.intent.down.swing:
        # A swinger who is only passing flies on from the end, and is not taken round the house.
        is_halfway = wall.carried_for > 0.0 and dot(wall.normal, wall.face) < SAME_WALL
        return is_halfway or -dot(stick, wall.face) > SKIM_CORNER
    return wall.carried_for > 0.0 or -dot(stick, wall.face) > INTO


@rare
def tick(world: Geometry, tuning: FullKnobs, body: FullBody, command: Command, kick: Vec3) -> None:
    wall, seconds, stick = body.wall, tuning.tick, stick_direction(body, command)
    body.velocity += kick
    if wall.is_curving:
        curve(world, tuning, body)
        return
    if wall.outward > 0.0:
        go_outward(world, tuning, body)
        return
    into, way = -dot(stick, wall.normal), wanted_way(tuning, body, wall.normal, stick)
    wall.carried_for -= seconds
    wall.barred_for -= seconds
    wall.escaping_for -= seconds
    if wall.barred_for > 0.0:
        # Speed that would go into an inside corner goes up it.
        barred = max(dot(way, wall.barred), 0.0)
        way = unit(reject(way - wall.barred * barred + UP * barred, wall.normal))
    if norm(stick) < HELD:
        way = ZERO
    elif wall.escaping_for > 0.0:
        way = unit(flatten(body.velocity))
    elif (wall.carried_for > 0.0 and into < 0.0) or wall.unfooted > 0.0 or wall.is_at_rim:
        way = unit(body.velocity)
    velocity = body.velocity
    usual = max(tuning.wall.speed, tuning.wall.rush if body.intent.down.swing else 0.0)
    pace = max(usual * norm(stick), norm(velocity) - SLOWING * seconds)
    change = capped(way * pace - velocity, GRIP * seconds)
    steer(tuning, body, velocity + change)
    distance = norm(body.velocity) * seconds
    strides = stride_count(distance, tuning.body.radius / 3.0)
    for _ in range(strides):
        if body.mode == Mode.WALL and wall.outward <= 0.0:
            _stride(world, tuning, body, seconds / strides, _wants_corner(tuning, body, stick))
