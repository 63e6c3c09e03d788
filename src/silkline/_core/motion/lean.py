"""How the drawn body turns. The capsule itself stays upright."""

import math

from silkline._core.maths.elementary import atan2, short_way, sin_cos
from silkline._core.maths.quaternion import (
    from_frame,
    normalised,
    product,
    quickly_normalised,
    rotate,
    scaled_from_frame,
    scaled_turn,
    turn_of,
)
from silkline._core.maths.vector import (
    EAST,
    NORTH,
    UP,
    ZERO,
    cross,
    dot,
    flatten,
    is_longer,
    norm,
    quick_unit,
    reject,
    unit,
)
from silkline._core.model.body import LEFT, RIGHT, Body, tether_of
from silkline._core.model.knobs import Knobs
from silkline._core.model.names import Mode, is_flying
from silkline._core.runtime.doors import inlined, kernel, rare
from silkline._core.runtime.record import Record
from silkline.spatial.values import Quat, Vec3

# Slower than this, in m/s, the velocity gives no heading.
HEADING_SPEED = 0.5


class Turning(Record):
    """A lean on its way through `aim` and the stages of `finish`."""

    # A lean that nothing reads is not wanted.
    is_wanted: bool
    # Whether there is anything to finish. The `euler` law leaves nothing.
    is_due: bool
    # The share of the turn that is taken, and the most of it in radians.
    share: float
    most: float
    up: Vec3
    right: Vec3
    # The goal, and then the rotation, each times some length. `size` is that of the goal.
    scaled: Quat
    squared: float
    size: float


@inlined
def _overhead(body: Body) -> Vec3:
    """Along the webs that are seen, or as a move tilts it. It has any length."""
    left, right = body.ropes[LEFT], body.ropes[RIGHT]
    if body.mode != Mode.SWING:
        total = UP + body.tilt
    elif not left.held:
        total = tether_of(right) - body.position
    elif not right.held:
        total = tether_of(left) - body.position
    else:
        total = unit(tether_of(left) - body.position) + unit(tether_of(right) - body.position)
    return total if is_longer(total, 0.1) else UP


@rare
def _right_by_rotation(body: Body, up: Vec3) -> Vec3:
    """For a body that faces along its own up."""
    right = reject(rotate(body.rotation, EAST), up)
    return right if is_longer(right, 1e-3) else reject(EAST if abs(up.x) < 0.9 else UP, up)


@inlined
def _right(body: Body, overhead: Vec3) -> Vec3:
    """It has any length, so that it need not wait for that of `overhead`."""
    by_travel, squared = cross(body.velocity, overhead), dot(overhead, overhead)
    is_travelling = dot(by_travel, by_travel) > HEADING_SPEED * HEADING_SPEED * squared
    if is_travelling and not (
        is_flying(body.mode) and dot(by_travel, cross(body.intent.heading, overhead)) < 0.0
    ):
        return by_travel
    kept = cross(body.facing, overhead)
    if not dot(kept, kept) > 1e-6 * squared:
        kept = _right_by_rotation(body, unit(overhead))
    # On the backswing the body keeps facing as it did.
    return by_travel if is_travelling and dot(by_travel, kept) >= 0.0 else kept


@kernel
def _swap_axes(a: Vec3) -> Vec3:
    """Between our axes and Unreal's, in which the `euler` law is defined."""
    return Vec3(a.y, a.x, a.z)


@kernel
def _euler_of(forward: Vec3, up: Vec3) -> Vec3:
    """(pitch, yaw, roll), from vectors in Unreal's axes."""
    yaw = atan2(forward.y, forward.x)
    sine, cosine = sin_cos(yaw)
    level_side = Vec3(-sine, cosine, 0.0)
    roll = atan2(dot(up, level_side), dot(cross(up, forward), level_side))
    return Vec3(atan2(forward.z, norm(flatten(forward))), yaw, roll)


@kernel
def _rotation_of(euler: Vec3) -> Quat:
    sin_pitch, cos_pitch = sin_cos(euler.x)
    sin_yaw, cos_yaw = sin_cos(euler.y)
    sin_roll, cos_roll = sin_cos(euler.z)
    level = Vec3(sin_yaw, cos_yaw, 0.0)
    forward = level * cos_pitch + UP * sin_pitch
    unrolled_up = UP * cos_pitch - level * sin_pitch
    up = unrolled_up * cos_roll + cross(forward, unrolled_up) * sin_roll
    return from_frame(cross(forward, up), forward, up)


@kernel
def _ease(now: float, target: float, share: float) -> float:
    return now + short_way(target - now) * share


@rare
def _euler_target(body: Body) -> Vec3:
    velocity = _swap_axes(body.velocity)
    yaw = atan2(velocity.y, velocity.x)
    if body.mode != Mode.SWING:
        return Vec3(0.0, yaw if norm(flatten(velocity)) > HEADING_SPEED else body.euler.y, 0.0)
    up = _swap_axes(unit(_overhead(body)))
    hint = unit(cross(up, unit(velocity)))
    pitch, _, roll = _euler_of(unit(cross(hint, up)), up)
    return Vec3(pitch, yaw, roll)


@rare
def _lean_by_euler(tuning: Knobs, body: Body, target: Vec3) -> None:
    now, share = body.euler, min(tuning.lean.rate * tuning.tick, 1.0)
    body.euler = Vec3(
        _ease(now.x, target.x, share), _ease(now.y, target.y, share), _ease(now.z, target.z, share)
    )
    body.rotation = _rotation_of(body.euler)


@kernel
def goal_before_moving(tuning: Knobs, body: Body) -> Vec3:
    """What `aim` needs from before the move. The `frame` law needs nothing."""
    return _euler_target(body) if tuning.lean.is_euler else ZERO


@inlined
def aim(tuning: Knobs, body: Body, goal: Vec3, turning: Turning) -> None:
    """All of the lean that depends on where in the tick it comes."""
    turning.is_due = not tuning.lean.is_euler
    if tuning.lean.is_euler:
        _lean_by_euler(tuning, body, goal)
    else:
        turning.share = tuning.lean_share
        turning.most = math.radians(tuning.lean.max_turn_rate) * tuning.tick
        turning.up = overhead = _overhead(body)
        turning.right = _right(body, overhead)


@inlined
def square_up(turning: Turning) -> None:
    if turning.is_due:
        turning.up, turning.right = quick_unit(turning.up), quick_unit(turning.right)


@inlined
def find_goal(body: Body, turning: Turning) -> None:
    if turning.is_due:
        up, right = turning.up, turning.right
        body.facing = forward = cross(up, right)
        turning.scaled, squared = scaled_from_frame(right, forward, up)
        turning.squared, turning.size = squared, math.sqrt(squared)


@inlined
def take_share(body: Body, turning: Turning) -> None:
    if turning.is_due:
        goal, squared, size = turning.scaled, turning.squared, turning.size
        turning.scaled = scaled_turn(
            body.rotation, goal, squared, size, turning.share, turning.most
        )


@inlined
def settle(body: Body, turning: Turning) -> None:
    if turning.is_due:
        body.rotation = quickly_normalised(turning.scaled)


@inlined
def finish(body: Body, turning: Turning) -> None:
    """Each stage waits on a root, so a crowd takes several bodies through each in turn."""
    square_up(turning)
    find_goal(body, turning)
    take_share(body, turning)
    settle(body, turning)


@kernel
def carry_rotation_over(body: Body) -> None:
    """Set both laws' memory from the rotation, so that either can go on from it."""
    body.facing = rotate(body.rotation, Vec3(0.0, 1.0, 0.0))
    body.euler = _euler_of(_swap_axes(body.facing), _swap_axes(rotate(body.rotation, UP)))


@kernel
def turn_with(body: Body, turn: Quat) -> None:
    """Turn about the vertical, as far as a floor has."""
    size = math.sqrt(turn.w * turn.w + turn.z * turn.z)
    if turn.z != 0.0:
        yaw = Quat(turn.w / size, 0.0, 0.0, turn.z / size)
        body.rotation, body.facing = (
            normalised(product(yaw, body.rotation)),
            rotate(yaw, body.facing),
        )
        body.euler -= NORTH * turn_of(yaw).z
