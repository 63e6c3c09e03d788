"""The stages of a tick that need no world.

The step, the rehearsal of a swing and the plain functions all call these, each round its own way of
moving the body.
"""

import math

from silkline._core.assist import assists
from silkline._core.collision.geometry import NO_PART
from silkline._core.maths.vector import ZERO
from silkline._core.model.body import HANDS, Body, Command, is_roped
from silkline._core.model.hooks import modify
from silkline._core.model.knobs import Knobs
from silkline._core.motion import forces
from silkline._core.ropes import rigid, strain
from silkline._core.ropes.reel import reel_if_asked
from silkline._core.runtime.doors import inlined
from silkline.spatial.values import Vec3


@inlined
def update_modifiers(tuning: Knobs, body: Body) -> None:
    usual = body.modifiers
    usual.acceleration, usual.drag, usual.firmness, usual.reel_to = ZERO, 1.0, 1.0, math.inf
    usual.fastest_fall = tuning.body.max_fall_speed
    usual.keeps_fall = usual.skips_brake = usual.keeps_energy = usual.keeps_web = False
    usual.wants_flat_web = usual.seeks_walls = usual.steers_itself = usual.holds_length = False
    usual.clings_to = NO_PART
    modify(tuning, body)


@inlined
def _tend_rope(tuning: Knobs, body: Body, command: Command, hand: int, seconds: float) -> None:
    rope = body.ropes[hand]
    if command.reel != 0.0 or (not rope.assisted and rope.reel_speed != 0.0):
        reel_if_asked(tuning, body, command, hand, seconds)
    if rope.assisted:
        assists.tend(tuning, body, rope, seconds)
    if rope.anchor_seconds < seconds / 2.0:
        rope.anchor_velocity = ZERO
    rope.anchor_seconds -= seconds
    rope.age += seconds
    rope.is_sharp = False
    rope.driven_for = rope.driven_for + seconds if body.intent.effort > assists.HELD else 0.0


@inlined
def gather_forces(tuning: Knobs, body: Body, command: Command, seconds: float) -> Vec3:
    """Before the move. Returns the change of velocity from all but gravity and a taut rope."""
    update_modifiers(tuning, body)
    assists.ease_speed_cap(tuning, body, seconds)
    for hand in range(HANDS):
        if body.ropes[hand].held:
            _tend_rope(tuning, body, command, hand, seconds)
    body.has_plain_rope = rigid.has_plain_rope(tuning, body)
    if is_roped(body) and not body.has_plain_rope:
        strain.ease(tuning, body, seconds)
    return forces.add_up(tuning, body, command, seconds)
