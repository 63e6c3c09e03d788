"""Crouching on a ledge that a zip has reached, and launching off it. Its knobs are the zip's."""

from __future__ import annotations

from typing import TYPE_CHECKING

from silkline._core.assist.assists import allow_speed
from silkline._core.collision.geometry import Geometry
from silkline._core.maths.vector import UP, ZERO, unit
from silkline._core.model.modes import announce, change_mode
from silkline._core.model.names import EventKind, Mode, Reason
from silkline._core.motion.intent import wants_to_jump
from silkline._core.motion.run import run
from silkline._core.moves.jump import take_off
from silkline._core.runtime.doors import kernel, rare
from silkline._core.runtime.record import Record
from silkline.spatial.values import Vec3

if TYPE_CHECKING:
    from silkline._core.roster import FullBody, FullKnobs

# For this long, in seconds, the stick does not end a perch: it is often still held from the zip.
HOLD_SECONDS = 0.5
# A launch rises at this tangent. Within the hold, it also keeps this share of the zip's speed.
LAUNCH_RISE, LAUNCH_CARRY = 0.6, 0.3


class Perch(Record):
    started_at: float


@kernel
def start(body: FullBody) -> None:
    change_mode(body, Mode.PERCH, Reason.NONE)
    body.perch.started_at = body.time
    announce(body, EventKind.PERCH, Reason.NONE, body.footing.part)


@kernel
def end(body: FullBody, reason: Reason) -> None:
    announce(body, EventKind.PERCH_END, reason, body.footing.part)


@kernel
def act(tuning: FullKnobs, body: FullBody) -> None:
    if body.mode != Mode.PERCH:
        return
    is_fresh = body.time - body.perch.started_at < HOLD_SECONDS
    if wants_to_jump(tuning, body):
        speed = tuning.zip.launch_speed + (LAUNCH_CARRY * tuning.zip.speed if is_fresh else 0.0)
        way = unit(body.intent.heading + UP * LAUNCH_RISE)
        take_off(tuning, body, way * speed, Reason.LAUNCH)
        allow_speed(body)
    elif body.intent.pressed.swing or (body.intent.is_moving and not is_fresh):
        change_mode(body, Mode.GROUND, Reason.LET_GO)


@rare
def tick(world: Geometry, tuning: FullKnobs, body: FullBody, kick: Vec3) -> None:
    run(world, tuning, body, ZERO, kick)
