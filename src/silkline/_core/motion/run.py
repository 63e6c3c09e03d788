"""On foot: slopes, stairs, and the end of a rope."""

from silkline._core.collision.geometry import Geometry
from silkline._core.collision.poses import is_mover, surface_velocity
from silkline._core.collision.slide import with_velocity
from silkline._core.maths.vector import (
    DOWN,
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
from silkline._core.model.body import (
    HANDS,
    Body,
    is_roped,
    pivot_of,
    pivot_velocity,
)
from silkline._core.model.knobs import Knobs
from silkline._core.model.modes import fall, lift_off
from silkline._core.model.names import Reason, is_grounded
from silkline._core.motion.contact import (
    LIFT_SPEED,
    place,
    report_contact,
    stand_on,
    stride_count,
    sweep_and_land,
    within_a_move,
)
from silkline._core.motion.strides import plan_stride
from silkline._core.ropes.laws import is_taut
from silkline._core.ropes.loose import yielding
from silkline._core.ropes.solving import restrain
from silkline._core.runtime.doors import kernel, rare
from silkline.spatial.values import Vec3

# Above running speed the feet have this share of their grip, so a landing skids on.
SKID_GRIP = 0.5
# The legs give way to a wind by the speed that it would give in this long, in seconds.
WIND_SECONDS = 0.25
# A rope that would lift the body faster than this, in m/s, takes it off its feet.
ROPE_LIFT_SPEED = 0.7
# A stride that covers less than this share of its length has met something, and stops the body.
STUCK = 0.01
# A step that is taken whole shows in the velocity as no more than this many times the pace.
MOST_SHOWN = 1.5


@kernel
def _along(motion: Vec3, floor_normal: Vec3) -> Vec3:
    """`motion` tilted onto a floor, with its size and its compass heading kept."""
    level = flatten(motion)
    return unit(level - UP * (dot(level, floor_normal) / floor_normal.z)) * norm(motion)


@kernel
def _lift_if_pulled(tuning: Knobs, body: Body, kick: Vec3) -> None:
    """Leave the ground when a blast, the forces or a rope say so."""
    normal = body.footing.normal
    is_launched = dot(body.velocity, normal) > LIFT_SPEED
    is_lifted = dot(kick - UP * (tuning.body.gravity * tuning.tick), normal) > 0.0
    for hand in range(HANDS):
        rope = body.ropes[hand]
        outward = unit(body.position - pivot_of(rope))
        speed = dot(body.velocity - pivot_velocity(rope), outward) + rope.reel_speed
        speed /= 1.0 + yielding(tuning, rope)
        if not tuning.rope.is_damper and is_taut(rope, body.position, speed * tuning.tick):
            is_lifted = is_lifted or (
                speed > 0.0 and -speed * dot(outward, normal) > ROPE_LIFT_SPEED
            )
    if is_launched or is_lifted:
        lift_off(body, Reason.THROWN)


@kernel
def check_footing(tuning: Knobs, body: Body, kick: Vec3) -> None:
    body.since_footing += tuning.tick
    if is_grounded(body.mode):
        _lift_if_pulled(tuning, body, kick)


@kernel
def _stride(world: Geometry, tuning: Knobs, body: Body, seconds: float) -> bool:
    """Returns whether the body is still on its feet."""
    move, start = body.velocity * seconds, body.position
    slid, floor = plan_stride(within_a_move(world, tuning, body, norm(move)), tuning, body, move)
    if is_mover(world, slid.part) or is_longer(body.frame.velocity, 0.0):
        # A wall that is drawing away can be followed at its own speed.
        wall = surface_velocity(world, slid.part, slid.position) - body.frame.velocity
        following = min(max(dot(wall, slid.normal), dot(body.velocity, slid.normal)), 0.0)
        slid = with_velocity(slid, slid.velocity + slid.normal * following)
    report_contact(body, slid, body.velocity)
    body.velocity = slid.velocity
    if not floor.found:
        place(body, slid.position)
        fall(body, Reason.NO_SURFACE)
        return False
    stand_on(world, tuning, body, floor)
    is_stuck = not is_longer(body.position - start, STUCK * norm(body.velocity) * seconds)
    is_stuck = is_stuck and not is_mover(world, slid.part)
    body.velocity = ZERO if is_stuck else _along(body.velocity, floor.normal)
    return True


@kernel
def show_bumps(body: Body) -> None:
    """At the end of a tick: make the velocity what the body really did, steps and all."""
    if is_grounded(body.mode):
        body.velocity += body.footing.bump
        body.footing.bumped_rise = body.velocity.z
    else:
        body.footing.bump = ZERO


@kernel
def smooth_bumps(body: Body) -> None:
    """At the start of a tick: go back to the runner's pace, unless the game has set another."""
    if is_grounded(body.mode) and body.velocity.z == body.footing.bumped_rise:
        body.velocity -= body.footing.bump
    body.footing.bump = ZERO


@rare
def run(world: Geometry, tuning: Knobs, body: Body, stick: Vec3, kick: Vec3) -> None:
    normal, seconds = body.footing.normal, tuning.tick
    friction = world.parts[body.footing.part].friction
    if friction < 1.0:
        kick += DOWN * (tuning.body.gravity * seconds * (1.0 - friction))
    velocity = reject(body.velocity + kick, normal)
    wish = _along(stick * tuning.run.speed, normal)
    grip = friction * (SKID_GRIP if norm(body.velocity) > tuning.run.speed + 0.01 else 1.0)
    if body.zones.count > 0:
        wish += reject(body.zones.force, normal) * (WIND_SECONDS / tuning.body.mass)
    stride = capped(wish - velocity, tuning.run.acceleration * grip * seconds)
    body.forces.control += stride * (tuning.body.mass / seconds)
    body.forces.gravity = UP * (-tuning.body.gravity * tuning.body.mass)
    body.velocity = velocity + stride
    if is_roped(body):
        body.velocity = restrain(tuning, body, body.velocity, normal, seconds)

    start, distance = body.position, norm(body.velocity) * seconds
    strides = stride_count(distance, tuning.body.radius / 2.0)
    for done in range(1, strides + 1):
        if not _stride(world, tuning, body, seconds / strides):
            if done < strides:
                sweep_and_land(
                    world, tuning, body, body.velocity * (seconds * (1.0 - done / strides))
                )
            return
    if not body.touch.is_blocked or is_longer(body.velocity, 0.0):
        bump = (
            capped((body.position - start) / seconds, MOST_SHOWN * distance / seconds)
            - body.velocity
        )
        body.footing.bump = bump if is_longer(bump, 1e-6) else ZERO
