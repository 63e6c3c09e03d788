"""Moving parts push the body out of their way, or crush it.

Time goes on in steps so short that no surface can get past the capsule's spine, and after each the
body is swept out of whatever overlaps it. So nothing is passed through, at any speed or spin.
"""

import math

from silkline._core.collision.geometry import (
    GRAZING,
    NO_MOVER,
    NO_PART,
    SKIN,
    Capsule,
    Geometry,
    Path,
)
from silkline._core.collision.lanes import new_stack, overlap
from silkline._core.collision.movers import (
    begin_search,
    fastest_surface,
    fit_box,
    new_nodes,
    next_mover,
)
from silkline._core.collision.orders import INSTANT
from silkline._core.collision.poses import (
    is_mover,
    pose_at,
    pose_during,
    pose_of,
    surface_velocity,
    to_local,
    to_world,
)
from silkline._core.collision.queries import (
    Contact,
    Tree,
    lanes_round,
    nearest_in,
    nothing_within,
    tree_of,
)
from silkline._core.collision.squeeze import MOST_SQUEEZE, Squeezed, squeeze_out, way_out
from silkline._core.maths.vector import ZERO, clamp, cross, dot, is_longer, norm, reject, unit
from silkline._core.model.body import Body, capsule_of
from silkline._core.model.events import NO_HAND, note
from silkline._core.model.frames import foot_of
from silkline._core.model.knobs import Knobs
from silkline._core.model.modes import fall
from silkline._core.model.names import EventKind, Mode, Reason, is_flying, is_grounded
from silkline._core.motion.contact import LEAST_BOUNCE, NEW_HIT, place, try_to_stand
from silkline._core.ropes.grip import untie_all
from silkline._core.runtime.doors import kernel
from silkline.spatial.values import Vec3

MOST_STEPS = 4096
# How far round the body a turning part is felt for, in metres. Further out it moves faster.
TURNING_RANGE = 3.0
# A part that catches the body again within this long, in seconds, is still the same crush.
SAME_CRUSH = 0.75


@kernel
def core_of(tuning: Knobs) -> Capsule:
    """All of a crushed body that is still solid."""
    return Capsule(min(2.0 * SKIN, tuning.body.radius / 2.0), 0.0)


@kernel
def _speed_past(world: Geometry, path: Path, body: Body, reach: float) -> tuple[float, bool]:
    """The most that a part's surface within `reach` can close on the body; and whether it turns."""
    clock, own = world.clock, body.frame.velocity
    fastest, is_turning = 0.0, False
    for index in range(path.count - 1, -1, -1):
        motion = path.motions[index]
        if motion.starts_at < clock.until and motion.ends_at > clock.time:
            arm = body.position - pose_during(motion, clock.time).position
            travel = reach + norm(motion.velocity - own) * clock.tick
            speed = (
                norm(motion.velocity + cross(motion.spin, arm) - own) + norm(motion.spin) * travel
            )
            fastest, is_turning = max(fastest, speed), is_turning or is_longer(motion.spin, 0.0)
        if motion.ends_at < clock.until or motion.starts_at > clock.time:
            fastest = max(fastest, norm(own))
        if motion.starts_at <= clock.time:
            break
    return fastest, is_turning


@kernel
def _seconds_clear(
    world: Geometry, tree: Tree | None, shape: Capsule, position: Vec3, speed: float, reach: float
) -> float:
    """How long one tree needs to come within half a radius of the spine."""
    rest = world.clock.until - world.clock.time
    if speed * rest <= shape.radius / 8.0:
        return rest
    within = nothing_within(min(speed * rest + shape.radius, reach))
    gap = nearest_in(world, tree, position, shape.half_spine, within, False).measure
    return max(gap - shape.radius / 2.0, shape.radius / 8.0) / speed


@kernel
def _safe_seconds(
    world: Geometry, tuning: Knobs, body: Body, shape: Capsule, bulge: float
) -> float:
    """`bulge` is how far the carried body's speed may be from the frame's mean."""
    here, own = body.position, norm(body.frame.velocity) + bulge
    seconds = _seconds_clear(world, None, shape, here, own, math.inf)
    near, box = TURNING_RANGE + shape.radius, new_nodes()[0]
    lanes, stack = (
        lanes_round(here, shape.half_spine, shape.radius + own * tuning.tick),
        new_stack(),
    )
    row, depth = next_mover(world, lanes, stack, begin_search(world, stack))
    while row != NO_MOVER:
        tree, mover = tree_of(world, row), world.movers[row]
        # The tree's boxes depend on who was stepped last, and the steps must not.
        fit_box(world, mover, world.clock.since, world.clock.until, box)
        if not mover.is_zone and overlap(box, lanes, 1.0)[0]:
            speed, is_turning = _speed_past(world, mover.path, body, near + shape.half_spine)
            reach = near if is_turning else math.inf
            seconds = min(seconds, _seconds_clear(world, tree, shape, here, speed + bulge, reach))
        row, depth = next_mover(world, lanes, stack, depth)
    return seconds


@kernel
def _take_push(world: Geometry, tuning: Knobs, body: Body, push: Contact, distance: float) -> None:
    """Give the body the surface's speed, and count the push toward this tick's move."""
    frame, normal = body.frame, push.normal
    surface = surface_velocity(world, push.part, push.point) - frame.velocity
    closing, bounce = (
        dot(surface - body.velocity - frame.shove, normal),
        world.parts[push.part].bounce,
    )
    is_floor = normal.z >= tuning.run.floor_cosine
    if is_grounded(body.mode) and not is_floor:
        level = reject(normal, body.footing.normal)
        closing, normal = closing / max(norm(level), 1.0 / MOST_SQUEEZE), unit(level)
    elif is_grounded(body.mode):
        return
    is_new, frame.is_pushed = not (frame.was_pushed or frame.is_pushed), True
    own = dot(body.velocity, normal)
    used = own if closing > 0.0 else clamp(own, 0.0, distance * tuning.tick_rate)
    rebound = closing * bounce if closing * bounce > LEAST_BOUNCE else 0.0
    body.velocity -= normal * used
    frame.shove += normal * (used + max(closing, 0.0) + rebound)
    if closing > 0.0 and is_floor and rebound == 0.0 and is_flying(body.mode):
        body.velocity += frame.shove
        frame.shove = ZERO
        if try_to_stand(world, tuning, body, SKIN):
            note(body.log, EventKind.LAND, Reason.NONE, NO_HAND, push.point, closing, push.part)
            return
    if is_new and closing > NEW_HIT:
        note(body.log, EventKind.HIT, Reason.NONE, NO_HAND, push.point, closing, push.part)


@kernel
def _crush(world: Geometry, body: Body, squeezed: Squeezed) -> None:
    push, part = squeezed.push, squeezed.mover
    speed = norm(surface_velocity(world, part, push.point))
    if part != body.frame.crusher or body.frame.free_for > SAME_CRUSH:
        note(body.log, EventKind.CRUSH, Reason.NONE, NO_HAND, push.point, speed, part)
    untie_all(body, Reason.BLOCKED)
    if body.mode != Mode.GROUND:
        fall(body, Reason.BLOCKED)
    body.frame.is_crushed, body.frame.crusher = True, part


@kernel
def _give_way(world: Geometry, tuning: Knobs, body: Body, carried_from: Vec3) -> None:
    frame = body.frame
    if not frame.is_crushed:
        start = body.position
        walls = tuning.run.floor_cosine if is_grounded(body.mode) else 0.0
        squeezed = squeeze_out(world, capsule_of(tuning), start, frame.part, walls)
        place(body, squeezed.position)
        is_wedged = squeezed.depth > min(2.0 * SKIN, tuning.body.radius / 4.0)
        if is_wedged and squeezed.mover != NO_PART:
            _crush(world, body, squeezed)
        elif is_wedged and start != carried_from:
            # Still surfaces crush nobody. They only stop the frame from taking the body further.
            place(body, carried_from)
            _take_push(world, tuning, body, squeezed.push, norm(carried_from - start))
        elif is_longer(body.position - start, GRAZING):
            _take_push(world, tuning, body, squeezed.push, norm(body.position - start))
    if frame.is_crushed:
        core = core_of(tuning)
        squeezed = squeeze_out(world, core, body.position, frame.part, 0.0)
        place(body, squeezed.position)
        is_wedged = squeezed.depth > core.radius / 4.0
        if is_wedged and squeezed.mover == NO_PART:
            place(body, carried_from)
        elif is_wedged:
            has_left, position = way_out(world, core, squeezed, tuning.body.reach)
            place(body, position)
            if not has_left:
                # There is no room at all. The body stays on this side of the other surface.
                frame.ghost = world.clock.skipped = squeezed.mover


@kernel
def _carried(world: Geometry, body: Body, local: Vec3, since: float) -> Vec3:
    """How far the frame has taken the body, from that time to now."""
    part = body.frame.part
    if not is_mover(world, part):
        return body.frame.velocity * (world.clock.time - since)
    return to_world(pose_of(world, part), local) - to_world(pose_at(world, part, since), local)


@kernel
def _bulge(world: Geometry, body: Body, point: Vec3) -> float:
    """How far the velocity of the point that carries the body may be from the frame's mean."""
    if not is_mover(world, body.frame.part):
        return 0.0
    path = world.movers[world.parts[body.frame.part].mover].path
    return _speed_past(world, path, body, norm(point - body.position))[0]


@kernel
def carry_and_push(world: Geometry, tuning: Knobs, body: Body, point: Vec3) -> None:
    """Take the clock to the end of the tick. The body goes with `point` of its frame's part."""
    clock, frame = world.clock, body.frame
    local, bulge = to_local(pose_of(world, frame.part), point), _bulge(world, body, point)
    # A body that was put deep into a squeeze has no room for even the shortest step.
    is_deep = body.cleared_radius == 0.0 and body.clearance < tuning.body.reach / 2.0
    was_put_in = is_deep and not (frame.is_crushed or body.is_carried)
    body.clearance -= fastest_surface(clock) * tuning.tick
    room = body.clearance - (norm(frame.velocity) + bulge) * tuning.tick
    is_clear = body.is_carried or (room > tuning.body.reach and not frame.is_crushed)
    # Measured from the last push, so that steps which meet nothing change no bit.
    start, since = body.position, clock.time
    for step in range(MOST_STEPS):
        shape, later = core_of(tuning) if frame.is_crushed else capsule_of(tuning), clock.time
        if step > 0 or not was_put_in:
            later += math.inf if is_clear else _safe_seconds(world, tuning, body, shape, bulge)
        clock.time = later if later < clock.until - INSTANT else clock.until
        last, part = body.position, frame.part
        carried = start + _carried(world, body, local, since)
        place(body, carried)
        if not is_clear:
            _give_way(world, tuning, body, last)
        if clock.time == clock.until:
            return
        if body.position != carried or frame.part != part:
            start, since = body.position, clock.time
        if frame.part != part:
            # It has landed on something, which carries it from here on.
            point = foot_of(tuning, body.position)
            local, bulge = to_local(pose_of(world, frame.part), point), _bulge(world, body, point)
    clock.time = clock.until
    note(body.log, EventKind.LIMIT, Reason.PUSHES, NO_HAND, body.position, 0.0, NO_PART)
