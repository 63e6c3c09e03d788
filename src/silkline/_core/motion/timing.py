"""Keeps each body's time in step with its world's."""

from silkline._core.collision.geometry import Clock, Geometry, with_clock
from silkline._core.collision.movers import fit
from silkline._core.collision.orders import INSTANT
from silkline._core.collision.poses import is_mover, pose_of, to_world
from silkline._core.model.body import HANDS, Body
from silkline._core.model.knobs import Knobs
from silkline._core.motion.carry import mount_of
from silkline._core.ropes.carried import follow_jumps
from silkline._core.runtime.doors import kernel

# A body that has not been level with the world for this long, in seconds, has been left behind.
LEFT_BEHIND = 1.0 + 1e-6


@kernel
def _rejoin(shared: Geometry, tuning: Knobs, body: Body) -> None:
    """Skip to the world's time, and to wherever the part that carries the body has got to."""
    frame = body.frame
    frame.time = frame.last_time = shared.clock.time
    if not frame.knows_carrier:
        # Nothing could move when it was last stepped, so every part's frame was the world's.
        frame.carrier, frame.point, _ = mount_of(tuning, body)
        frame.local_point, frame.knows_carrier = frame.point, True
    if is_mover(shared, frame.carrier):
        body.position += to_world(pose_of(shared, frame.carrier), frame.local_point) - frame.point
        frame.point = to_world(pose_of(shared, frame.carrier), frame.local_point)
    for hand in range(HANDS):
        if body.ropes[hand].held:
            follow_jumps(shared, body.ropes[hand], frame.time, True)
    body.clearance_revision = 0


@kernel
def join_in(shared: Geometry, tuning: Knobs, body: Body) -> None:
    """Before a body's ticks. Where nothing moves, its time makes no difference, and is left."""
    clock, frame = shared.clock, body.frame
    if clock.mover_count > 0 and frame.time != clock.time:
        is_behind = clock.time - frame.level_at > LEFT_BEHIND or frame.time < clock.horizon
        if frame.time > clock.time or (is_behind and clock.time - frame.time > INSTANT):
            _rejoin(shared, tuning, body)
            frame.level_at = frame.time
    fit(shared, frame.time, frame.time + tuning.tick)


@kernel
def keep_time(shared: Geometry, tuning: Knobs, body: Body) -> None:
    """After a body's ticks. The world's time is the furthest that any body has got."""
    clock, frame = shared.clock, body.frame
    if frame.time > clock.time:
        clock.time = clock.since = clock.until = frame.time
        clock.tick = tuning.tick
    if clock.time - frame.time < 1.5 * tuning.tick:
        frame.level_at = frame.time


@kernel
def seen_by(shared: Geometry, own: Clock, tuning: Knobs, body: Body) -> Geometry:
    """The world at the start of a body's next tick. `own` is a copy of its clock."""
    own.time = own.since = body.frame.time
    own.until, own.tick, own.skipped = own.time + tuning.tick, tuning.tick, body.frame.ghost
    return with_clock(shared, own)
