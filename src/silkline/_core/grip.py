"""Taking hold of a rope, and letting go."""

import math

from silkline._core.body import HANDS, Body, Mode, leave_ground
from silkline._core.events import Kind, Reason, note
from silkline._core.jit import kernel
from silkline._core.vector import ZERO, norm
from silkline.spatial.values import Vec3


@kernel
def tie(body: Body, hand: int, anchor: Vec3, pivot: Vec3, part: int, assisted: bool) -> None:
    """Hold a rope that is just taut."""
    rope = body.ropes[hand]
    rope.held, rope.assisted, rope.part = True, assisted, part
    rope.anchor, rope.anchor_velocity, rope.pivot_offset = anchor, ZERO, pivot - anchor
    rope.length, rope.strongest_pull = norm(body.position - pivot), math.inf
    rope.tension = rope.reel_speed = rope.age = rope.driven_for = rope.blocked_for = 0.0
    body.since_rope, body.is_retrying, body.last_hand = 0.0, False, hand
    if body.mode != Mode.GROUND:
        leave_ground(body)
    note(body.log, Kind.ATTACH, Reason.NONE, hand, anchor, norm(body.velocity))


@kernel
def untie(body: Body, hand: int, reason: Reason) -> None:
    rope = body.ropes[hand]
    if not rope.held:
        return
    rope.held = False
    if body.mode != Mode.GROUND:
        leave_ground(body)
    note(body.log, Kind.RELEASE, reason, hand, rope.anchor, norm(body.velocity))


@kernel
def untie_all(body: Body, reason: Reason) -> None:
    for hand in range(HANDS):
        untie(body, hand, reason)
