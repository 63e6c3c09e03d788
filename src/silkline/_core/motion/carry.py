"""The parts move on by a tick, and take the body with them. It then makes its own move among them.

In flight the body keeps the frame that it left, so a jump on a train comes down where it began.
"""

import math

from silkline._core.collision.geometry import NO_PART, Geometry
from silkline._core.collision.poses import (
    has_jumped,
    pose_of,
    shift_of,
    surface_velocity,
    to_local,
    to_world,
)
from silkline._core.maths.quaternion import NO_TURN, rotate, turn_toward
from silkline._core.maths.vector import ZERO, is_longer, reject
from silkline._core.model.body import (
    HANDS,
    LEFT,
    RIGHT,
    Body,
    has_lone_rope,
    is_roped,
    lone_rope,
    set_velocity,
    tether_of,
    tether_part,
)
from silkline._core.model.frames import change_frame, foot_of
from silkline._core.model.hooks import carry_moves
from silkline._core.model.knobs import Knobs
from silkline._core.model.modes import fall
from silkline._core.model.names import Mode, Reason, is_falling, is_flying, is_grounded
from silkline._core.motion import lean
from silkline._core.motion.forces import NEARLY_TAUT
from silkline._core.motion.push import carry_and_push
from silkline._core.motion.stages import update_modifiers
from silkline._core.ropes.carried import carry_rope, follow_jumps
from silkline._core.ropes.grip import stop_lagging
from silkline._core.ropes.laws import is_taut
from silkline._core.runtime.doors import kernel, rare
from silkline.spatial.values import Vec3

# After this long in flight, in seconds, the frame fades into the world's at this rate, in 1/s.
FRAME_SECONDS, FRAME_FADE = 3.0, 1.0
# A frame slower than this, in m/s, is the world's.
SLOWEST_FRAME = 0.01


@rare
def enter_frame(world: Geometry, body: Body) -> None:
    """At the start of a tick: from the world's velocity to the frame's, and after any teleports."""
    clock, frame = world.clock, body.frame
    body.velocity -= frame.velocity
    if clock.last_jump > frame.last_time:
        body.clearance_revision = 0
        for hand in range(HANDS):
            if body.ropes[hand].held:
                follow_jumps(world, body.ropes[hand], frame.last_time, False)
        if has_jumped(world, frame.part, frame.last_time):
            was_grounded, frame.part = is_grounded(body.mode), NO_PART
            if not is_flying(body.mode):
                fall(body, Reason.NO_SURFACE)
            # It looks for a floor again, as when it is first placed.
            body.is_new = body.is_new or was_grounded


@kernel
def mount_of(tuning: Knobs, body: Body) -> tuple[int, Vec3, bool]:
    """The part that carries the body, the point that it does so by, and whether that is a grip."""
    if is_grounded(body.mode):
        return body.footing.part, foot_of(tuning, body.position), True
    if body.modifiers.clings_to != NO_PART and not is_flying(body.mode):
        return body.modifiers.clings_to, body.position, True
    if body.towline.is_out:
        return body.towline.part, body.towline.anchor, False
    if is_roped(body):
        rope = lone_rope(body) if has_lone_rope(body) else body.ropes[body.last_hand]
        return tether_part(rope), tether_of(rope), False
    return NO_PART, body.position, False


@rare
def leave_frame(world: Geometry, tuning: Knobs, body: Body) -> None:
    frame = body.frame
    body.velocity += frame.velocity + frame.shove
    frame.shove, frame.was_pushed, frame.is_pushed = ZERO, frame.is_pushed, False
    frame.carrier, frame.point, _ = mount_of(tuning, body)
    frame.local_point = to_local(pose_of(world, frame.carrier), frame.point)
    frame.knows_carrier = True
    frame.free_for = 0.0 if frame.is_crushed else frame.free_for + tuning.tick
    for hand in range(HANDS):
        stop_lagging(body.ropes[hand])


@kernel
def _grip(world: Geometry, tuning: Knobs, body: Body, part: int, velocity: Vec3) -> None:
    """The body takes up each change in the part's motion, but for what a slippery floor lets go."""
    turn, before = shift_of(world, part).rotation, body.velocity
    slip = 0.0
    if is_grounded(body.mode):
        slip = max(1.0 - world.parts[part].friction, 0.0)
        body.footing.normal = rotate(turn, body.footing.normal)
    change_frame(body, velocity)
    held = rotate(turn, before)
    held += reject(body.velocity - held, body.footing.normal) * slip
    body.forces.control += set_velocity(tuning, body, held)
    if slip < 1.0:
        lean.turn_with(body, turn_toward(NO_TURN, turn, 1.0 - slip, math.inf) if slip else turn)


@kernel
def _hangs(body: Body) -> bool:
    """A slack rope carries nobody."""
    here = body.position
    return is_taut(body.ropes[LEFT], here, NEARLY_TAUT) or is_taut(
        body.ropes[RIGHT], here, NEARLY_TAUT
    )


@kernel
def _drift(tuning: Knobs, body: Body) -> Vec3:
    """The frame's velocity, for a body that holds on to nothing."""
    velocity = body.frame.velocity
    if body.frame.adrift_for < FRAME_SECONDS:
        return velocity
    velocity *= max(1.0 - FRAME_FADE * tuning.tick, 0.0)
    return velocity if is_longer(velocity, SLOWEST_FRAME) else ZERO


@rare
def carry_along(world: Geometry, tuning: Knobs, body: Body) -> None:
    frame, start = body.frame, body.position
    update_modifiers(tuning, body)
    part, point, grips = mount_of(tuning, body)
    velocity = surface_velocity(world, part, point)
    frame.adrift_for = frame.adrift_for + tuning.tick if is_falling(body.mode) else 0.0
    is_adrift = is_falling(body.mode) or (body.mode == Mode.SWING and not _hangs(body))
    part = NO_PART if is_adrift else part
    if grips and part == frame.part:
        _grip(world, tuning, body, part, velocity)
    else:
        change_frame(body, _drift(tuning, body) if is_adrift else velocity)
    frame.part = part
    if is_grounded(body.mode):
        body.footing.height += frame.velocity.z * tuning.tick
    carry_and_push(world, tuning, body, point)
    for hand in range(HANDS):
        if body.ropes[hand].held:
            carry_rope(world, tuning, body, hand, start)
    if body.towline.is_out:
        body.towline.anchor = to_world(shift_of(world, body.towline.part), body.towline.anchor)
    carry_moves(world, body)
