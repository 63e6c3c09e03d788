"""A body against the world: overlaps, flight along surfaces, and landing."""

from silkline._core.collision.branches import around
from silkline._core.collision.floor import (
    Floor,
    find_floor,
    in_a_crease,
    is_at_a_drop,
    moving_if_flush,
)
from silkline._core.collision.geometry import NO_PART, SKIN, TOUCHING, Geometry
from silkline._core.collision.poses import surface_velocity
from silkline._core.collision.room import room_at
from silkline._core.collision.slide import Slid, clip, depenetrate, slide, with_velocity
from silkline._core.collision.triangle import ALIGNED
from silkline._core.maths.vector import ZERO, dot, flatten, is_longer, lesser, norm, reject
from silkline._core.model.body import Body, capsule_of
from silkline._core.model.events import NO_HAND, note
from silkline._core.model.frames import board, foot_of
from silkline._core.model.knobs import Knobs
from silkline._core.model.modes import allow_jump, change_mode
from silkline._core.model.names import EventKind, Mode, Reason, is_falling, is_flying, is_grounded
from silkline._core.motion.rubbing import fly_through
from silkline._core.runtime.doors import inlined, kernel, rare
from silkline.spatial.values import Vec3

# How far to look for the nearest surface. Further would spare few queries and slow each.
CLEARANCE_RANGE = 6.0
# Once the body has gone this far, in metres, its clearance may well be much more than it knows.
STALE_AFTER = 1.5
# Moving off a floor faster than this, in m/s, is leaving it.
LIFT_SPEED = 0.05
# Losing this much speed in one tick, in m/s, is a `hit`: on meeting a surface, and while on it.
NEW_HIT, FURTHER_HIT = 0.05, 0.5
# A fast body takes several strides a tick, so that it meets stairs and corners one at a time.
MOST_STRIDES = 32.0
# A rebound slower than this, in m/s, is none, so that a body comes to rest on a trampoline.
LEAST_BOUNCE = 1.0


@rare
def _measure_clearance(world: Geometry, tuning: Knobs, body: Body) -> None:
    shape = capsule_of(tuning)
    margin = shape.radius + norm(body.velocity) * tuning.tick + 2.0 * SKIN
    room = room_at(world, body.position, shape.half_spine, margin, margin + CLEARANCE_RANGE)
    body.clearance, body.clearance_found, body.clearance_revision = room, room, world.clock.revision
    body.cleared_radius, body.cleared_spine = shape
    if room < shape.radius - 100.0 * TOUCHING:
        place(body, depenetrate(world, shape, body.position))
        body.cleared_radius = 0.0


@inlined
def keep_clear(world: Geometry, tuning: Knobs, body: Body) -> None:
    """Work out of any overlap, and know how far off the nearest surface is."""
    shape = capsule_of(tuning)
    room = body.clearance - shape.radius - 2.0 * SKIN
    has_room = room > 0.0 and not is_longer(body.velocity, room * tuning.tick_rate)
    is_same_shape = body.cleared_radius == shape.radius and body.cleared_spine == shape.half_spine
    # Flying along a surface there is no clearance to find, and the sweep lets no overlap begin.
    is_known = has_room or (body.touch.is_blocked and not is_grounded(body.mode))
    if not (body.clearance_revision == world.clock.revision and is_same_shape and is_known):
        _measure_clearance(world, tuning, body)


@kernel
def refresh_clearance(world: Geometry, tuning: Knobs, body: Body) -> None:
    """Before a long sweep that is made on every tick. One query may spare many of those."""
    if body.clearance_found - body.clearance > STALE_AFTER and world.clock.mover_count == 0:
        reach, half_spine = capsule_of(tuning)
        room = room_at(world, body.position, half_spine, reach, reach + CLEARANCE_RANGE)
        body.clearance = body.clearance_found = room


@kernel
def stride_count(distance: float, longest: float) -> int:
    # Bounded while it is a float: processors disagree on what a huge one is as an integer.
    return int(lesser(distance / longest + 1.0, MOST_STRIDES))


@kernel
def place(body: Body, position: Vec3) -> None:
    body.clearance -= norm(position - body.position)
    body.position = position


@kernel
def report_contact(body: Body, slid: Slid, velocity: Vec3) -> None:
    """`velocity` is the body's before it slid."""
    speed_lost = norm(velocity - slid.velocity)
    if speed_lost > (FURTHER_HIT if body.touch.is_blocked else NEW_HIT):
        note(body.log, EventKind.HIT, Reason.NONE, NO_HAND, slid.point, speed_lost, slid.part)
    if slid.ran_out:
        note(body.log, EventKind.LIMIT, Reason.SLIDE, NO_HAND, slid.position, 0.0, slid.part)
    touch = body.touch
    touch.is_blocked, touch.normal, touch.velocity = slid.blocked, slid.normal, velocity
    touch.part = slid.part
    body.since_touch = 0.0 if slid.blocked else body.since_touch


@kernel
def as_found(floor: Floor, found: bool, height: float) -> Floor:
    return Floor(
        found, floor.position, floor.normal, height, floor.part, floor.point, floor.touch_normal
    )


@kernel
def feel_for_floor(world: Geometry, tuning: Knobs, position: Vec3, reach: float) -> Floor:
    """The floor within `reach` below, unless the body is slipping off the edge of a cliff."""
    shape, run = capsule_of(tuning), tuning.run
    floor = find_floor(world, shape, position, reach, run.floor_cosine)
    if floor.found and world.clock.mover_count > 0:
        floor = moving_if_flush(world, shape, floor)
    is_steep = floor.part != NO_PART and floor.touch_normal.z < run.floor_cosine
    if (
        is_steep
        and floor.found
        and is_at_a_drop(world, shape, floor, run.step_height, run.floor_cosine)
    ):
        floor = as_found(floor, False, floor.height)
    return (
        in_a_crease(world, shape, floor, run.floor_cosine)
        if is_steep and not floor.found
        else floor
    )


@kernel
def stand_on(world: Geometry, tuning: Knobs, body: Body, floor: Floor) -> None:
    place(body, floor.position)
    change = board(world, body, floor.part, foot_of(tuning, floor.position))
    if is_grounded(body.mode):
        # A step onto a lift is no jump and no fall.
        body.velocity -= floor.normal * dot(change, floor.normal)
    if not is_grounded(body.mode):
        change_mode(body, Mode.GROUND, Reason.LANDED)
    allow_jump(body)
    footing = body.footing
    footing.normal, footing.height, footing.part = floor.normal, floor.height, floor.part


@rare
def try_to_stand(world: Geometry, tuning: Knobs, body: Body, reach: float) -> bool:
    floor = feel_for_floor(world, tuning, body.position, reach)
    if not floor.found:
        return False
    own = surface_velocity(world, floor.part, foot_of(tuning, floor.position)) - body.frame.velocity
    if body.is_new and not is_longer(body.velocity, 0.0):
        # Placed at rest on a moving floor, it is at rest on that floor.
        body.velocity = own
    if dot(body.velocity - own, floor.normal) > LIFT_SPEED:
        return False
    stand_on(world, tuning, body, floor)
    body.velocity = reject(body.velocity, floor.normal)
    return True


@kernel
def within_a_move(world: Geometry, tuning: Knobs, body: Body, distance: float) -> Geometry:
    """All that a body can touch, step onto or feel for, in a move of this length."""
    feeling = tuning.body.height / 2.0 + 3.0 * (tuning.run.step_height + tuning.body.reach)
    return around(world, body.position, 4.0 * distance + feeling + 20.0 * SKIN)


@kernel
def is_in_the_open(tuning: Knobs, body: Body, move: Vec3) -> bool:
    """Whether this move is sure to touch nothing."""
    room = body.clearance - tuning.body.reach - SKIN
    return body.is_carried or (room > 0.0 and not is_longer(move, room))


@kernel
def sweep(world: Geometry, tuning: Knobs, body: Body, move: Vec3) -> Slid:
    """Carry a body that is off the ground through `move`, along whatever it meets.

    It takes the frame of what it meets, and `body.touch.velocity` is how it arrived in that.
    """
    slid = fly_through(world, tuning, body, move, body.velocity)
    place(body, slid.position)
    if slid.blocked and is_longer(board(world, body, slid.part, slid.position), 0.0):
        slid = with_velocity(slid, clip(body.velocity, (slid.normal, ZERO, ZERO)))
    body.touch.velocity = body.velocity
    if world.parts[slid.part].bounce > 0.0 and is_flying(body.mode):
        # The velocity is that of the tick's end, and the surface was met sooner.
        sooner = tuning.body.gravity * tuning.tick * (1.0 - slid.share) * slid.normal.z
        rebound = (-dot(body.velocity, slid.normal) - sooner) * world.parts[slid.part].bounce
        if rebound > LEAST_BOUNCE:
            slid = with_velocity(slid, slid.velocity + slid.normal * rebound)
    body.velocity = slid.velocity
    return slid


@rare
def _land(
    world: Geometry, tuning: Knobs, body: Body, start: Vec3, move: Vec3, arrival: Vec3, share: float
) -> bool:
    """The body has slid through `move`, whose first touch was after `share` of it."""
    world = within_a_move(world, tuning, body, 2.0 * norm(move))
    floor = feel_for_floor(world, tuning, start + move * share, SKIN / 10.0)
    if not floor.found or floor.touch_normal.z > ALIGNED or arrival.z >= 0.0:
        return try_to_stand(world, tuning, body, SKIN / 10.0)
    # On a slope or an edge the legs take the fall, and do not turn it into a slide downhill.
    rest, velocity = flatten(move) * (1.0 - share), reject(flatten(arrival), floor.normal)
    slid = slide(world, capsule_of(tuning), floor.position, rest, velocity, tuning.run.floor_cosine)
    further = feel_for_floor(world, tuning, slid.position, tuning.run.step_height + SKIN)
    if not further.found or dot(arrival, floor.normal) > LIFT_SPEED:
        return try_to_stand(world, tuning, body, SKIN / 10.0)
    body.velocity = slid.velocity
    stand_on(world, tuning, body, further)
    body.velocity = reject(body.velocity, further.normal)
    return True


@inlined
def sweep_and_land(world: Geometry, tuning: Knobs, body: Body, move: Vec3) -> None:
    if is_in_the_open(tuning, body, move):
        body.position, body.clearance = body.position + move, body.clearance - norm(move)
        body.touch.is_blocked = False
    else:
        _sweep_and_land_nearby(world, tuning, body, move)


@rare
def _sweep_and_land_nearby(world: Geometry, tuning: Knobs, body: Body, move: Vec3) -> None:
    start, slid = body.position, sweep(world, tuning, body, move)
    before, has_bounced = body.touch.velocity, dot(slid.velocity, slid.normal) > LEAST_BOUNCE / 2.0
    if (
        slid.is_borne
        and not has_bounced
        and _land(world, tuning, body, start, move, before, slid.share)
    ):
        impact = norm(before - body.velocity)
        note(body.log, EventKind.LAND, Reason.NONE, NO_HAND, slid.point, impact, body.footing.part)
        body.touch.is_blocked = False
        return
    report_contact(body, slid, before)
    if is_falling(body.mode) and move.z < 0.0 and abs(slid.position.z - start.z) < TOUCHING:
        # Wedged between steep faces. It is no floor, but a jump must be able to free the body.
        allow_jump(body)
