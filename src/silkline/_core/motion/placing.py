"""What a game does to a body between ticks. A `Swinger` and a `Crowd` both do it this way."""

import math

from silkline._core.collision.geometry import NO_PART, SKIN
from silkline._core.maths.quaternion import upright
from silkline._core.maths.vector import ZERO, direction_of, flatten, is_longer, norm, unit
from silkline._core.model.body import LONG_AGO, Body
from silkline._core.model.hooks import forget_moves
from silkline._core.model.modes import lift_off
from silkline._core.model.names import Reason
from silkline._core.motion import lean
from silkline._core.ropes import grip
from silkline._core.runtime.doors import kernel
from silkline.spatial.values import Vec3


@kernel
def _heading(body: Body, facing: Vec3) -> Vec3:
    if facing.x != 0.0 or facing.y != 0.0:
        return direction_of(flatten(facing))
    level = flatten(body.facing)
    return unit(level) if norm(level) > 1e-6 else body.intent.heading


@kernel
def teleport(body: Body, position: Vec3, velocity: Vec3, facing: Vec3) -> None:
    """Upright, and with no rope. A zero `facing` keeps the heading."""
    heading = _heading(body, facing)
    grip.untie_all(body, Reason.TELEPORT)
    lift_off(body, Reason.TELEPORT)
    forget_moves(body)
    # A body that stays where it is keeps its ghost, or it would be shut into that part.
    if is_longer(position - body.position, SKIN):
        body.frame.ghost = NO_PART
    body.position, body.velocity, body.impulse = position, velocity, ZERO
    body.rotation, body.intent.heading = upright(heading), heading
    lean.carry_rotation_over(body)
    body.is_new, body.touch.is_blocked = True, False
    frame = body.frame
    frame.velocity, frame.is_crushed, frame.knows_carrier = ZERO, False, True
    frame.part = frame.carrier = frame.crusher = NO_PART
    body.since_touch = body.since_rope = body.intent.since_jump_press = LONG_AGO
    body.stumble = body.surge = body.earned_speed = 0.0
    body.clearance = body.senses.next_look = 0.0


@kernel
def attach(body: Body, hand: int, anchor: Vec3, part: int, length: float, mass: float) -> None:
    """A `length` of zero is the present distance. A `mass` of zero is a fixed anchor."""
    grip.untie(body, hand, Reason.LET_GO)
    grip.tie(body, hand, anchor, anchor, NO_PART if mass > 0.0 else part, False)
    rope = body.ropes[hand]
    if mass > 0.0:
        rope.is_firm, rope.anchor_mass, rope.anchor_seconds = False, mass, math.inf
        rope.anchor_told = anchor
    if length > 0.0:
        rope.is_drawing, rope.length = length < rope.length, length
