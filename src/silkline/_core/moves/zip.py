"""A quick pull on a web: forward, or to a point. At a ledge it ends in a perch."""

from __future__ import annotations

import math
from typing import TYPE_CHECKING

from silkline._core.assist import anchors
from silkline._core.assist.assists import allow_speed
from silkline._core.assist.grapples import ON_SURFACE, aimed_at, part_at
from silkline._core.assist.ledges import LEDGE_REACH, Target, ledge_above, ledge_near_aim
from silkline._core.assist.perches import Ledge, Route, no_ledge, route_to
from silkline._core.collision.geometry import NO_PART, Geometry
from silkline._core.collision.poses import shift_of, to_world
from silkline._core.collision.queries import RAY, cast, face_of, nearest
from silkline._core.maths.vector import DOWN, UP, ZERO, capped, dot, flatten, is_longer, norm, unit
from silkline._core.model.body import Command, set_velocity
from silkline._core.model.events import NO_HAND, note, retract
from silkline._core.model.knobs import Group, knob, option
from silkline._core.model.modes import allow_jump, announce, fall
from silkline._core.model.names import EventKind, Mode, Reason, is_grounded
from silkline._core.motion.contact import (
    is_in_the_open,
    report_contact,
    sweep,
    sweep_and_land,
    try_to_stand,
)
from silkline._core.moves import perch
from silkline._core.ropes.grip import take_over
from silkline._core.runtime.doors import kernel, rare
from silkline._core.runtime.record import Record
from silkline.spatial.values import Vec3

if TYPE_CHECKING:
    from silkline._core.roster import FullBody, FullKnobs

# In m/s^2. Strong enough to cancel any sideways speed long before the point, so it cannot orbit.
PULL = 130.0
# In seconds: a forward zip's pull, the rest before another, and how late a zip gives up.
DASH_SECONDS, DASH_REST, GRACE = 0.2, 0.9, 1.0
DASH_LIFT = 3.0
# The speed onto a ledge, in m/s.
PERCHING_SPEED = 7.0
# Each zip in a row has this share of the last one's speed, down to the second share of the first's.
TIRING, MOST_TIRED = 0.6, 0.35
# A swing this long, in seconds, or a touch of the feet, rests the arm.
RESTING_SWING = 1.0


# fmt: off
class ZipKnobs(Group):
    """A quick pull, forward or to a point."""

    enabled: bool = option(True, "Off, the zip button does nothing.")
    speed: float = knob(40.0, unit="m/s", low=5, high=100,
        doc="Toward a point. Too low and it is a lift; too high and the eye cannot follow.")
    range: float = knob(140.0, unit="m", low=1, high=1000,
        doc="How far off a point may be. Too long and nobody swings.")
    dash: float = knob(9.0, unit="m/s", low=0, high=40,
        doc="What a forward zip adds, up to `flow.top_speed`.")
    perch: bool = option(True, "A zip to just under a ledge ends on top of it.")
    snap: bool = option(True, "An aim within 5.5 degrees of a ledge means the ledge.")
    tires: bool = option(True, "Zips in a row, with no swing or landing between, get slower.")
    launch_speed: float = knob(22.0, unit="m/s", low=0, high=100,
        doc="Of a jump from a perch. One made on arrival is faster still.")
# fmt: on


class Zip(Record):
    cold_from = "speed"
    is_asked: bool
    # The share of `zip.speed` that the next zip has lost, and the speed of this one.
    tiredness: float
    speed: float
    # Where the body is bound. To a ledge, it goes on from there by way of `beside` to `perch`.
    goal: Vec3
    beside: Vec3
    perch: Vec3
    dash_velocity: Vec3
    # Where a game has asked for a zip to, on the next tick.
    asked_point: Vec3
    seconds_left: float
    not_before: float
    is_dash: bool
    ends_on_ledge: bool
    has_detoured: bool


@kernel
def start(tuning: FullKnobs, body: FullBody, point: Vec3, part: int) -> None:
    take_over(body, Mode.ZIP, Reason.ZIP)
    zip, line = body.zip, body.towline
    line.is_out, line.anchor, line.part = True, point, part
    zip.goal, zip.is_dash, zip.ends_on_ledge = point, False, False
    zip.speed = tuning.zip.speed * (1.0 - zip.tiredness)
    zip.seconds_left = norm(point - body.position) / zip.speed + GRACE
    note(body.log, EventKind.ZIP, Reason.NONE, NO_HAND, point, norm(body.velocity), part)


@kernel
def end(body: FullBody, reason: Reason) -> None:
    if reason == Reason.LANDED:
        reason = Reason.ARRIVED
    elif reason == Reason.ROPE:
        reason = Reason.LET_GO
    announce(body, EventKind.ZIP_END, reason, body.towline.part)
    # A zip counts as a rope, so it flows on into a wall run or the next swing.
    body.towline.is_out, body.since_rope = False, 0.0
    if not body.zip.is_dash:
        allow_speed(body)


@kernel
def ask(body: FullBody, point: Vec3) -> None:
    """For a game: zip on the next tick, to a point that need not be on anything."""
    body.zip.asked_point, body.zip.is_asked = point, True


@kernel
def forget(body: FullBody) -> None:
    body.zip.is_asked, body.zip.tiredness = False, 0.0


@kernel
def react(body: FullBody) -> None:
    if body.zip.tiredness > 0.0:
        has_swung = body.mode == Mode.SWING and body.ropes[body.last_hand].age > RESTING_SWING
        if has_swung or is_grounded(body.mode):
            body.zip.tiredness = 0.0


@kernel
def carry(world: Geometry, body: FullBody) -> None:
    if body.mode == Mode.ZIP:
        zip, shift = body.zip, shift_of(world, body.towline.part)
        zip.goal, zip.beside = to_world(shift, zip.goal), to_world(shift, zip.beside)
        zip.perch = to_world(shift, zip.perch)


@kernel
def _take_route(body: FullBody, route: Route) -> None:
    zip, is_sheltered = body.zip, is_longer(route.clear - body.position, 0.0)
    zip.goal, zip.beside = route.clear if is_sheltered else route.beside, route.beside
    slow_part = norm(route.clear - body.position) + norm(zip.perch - route.beside)
    seconds = norm(route.beside - route.clear) / zip.speed
    zip.seconds_left = seconds + slow_part / min(PERCHING_SPEED, zip.speed) + GRACE


@rare
def _zip_to(tuning: FullKnobs, body: FullBody, point: Vec3, part: int, ledge: Ledge) -> None:
    start(tuning, body, point, part)
    if ledge.found:
        zip = body.zip
        zip.perch, zip.ends_on_ledge, zip.has_detoured = ledge.perch, True, False
        _take_route(body, ledge.route)


@rare
def _ledge_over(world: Geometry, tuning: FullKnobs, start: Vec3, point: Vec3) -> Ledge:
    near = nearest(world, point, 0.0, ON_SURFACE)
    if not (near.found and tuning.zip.perch):
        return no_ledge()
    normal = face_of(world, near)
    facing = normal if dot(normal, start - point) > 0.0 else -normal
    return ledge_above(world, tuning, start, point, facing)


@rare
def _dash(world: Geometry, tuning: FullKnobs, body: FullBody, command: Command) -> None:
    candidates = anchors.new_candidates()
    best = candidates[anchors.choose(world, tuning, body, command, candidates, NO_HAND)[0]]
    if best.refusal != Reason.NONE:
        note(body.log, EventKind.MISS, best.refusal, NO_HAND, best.anchor, 0.0, best.part)
        return
    start(tuning, body, best.anchor, best.part)
    zip, course = body.zip, body.intent.course
    # It adds speed only up to a limit, so that zipping on and on is no way to fly.
    speed = norm(flatten(body.velocity))
    speed = max(speed, min(speed + tuning.zip.dash, tuning.flow.top_speed))
    zip.is_dash, zip.seconds_left, zip.not_before = True, DASH_SECONDS, body.time + DASH_REST
    zip.dash_velocity = course * speed + UP * max(body.velocity.z, DASH_LIFT)


@kernel
def _choose(world: Geometry, tuning: FullKnobs, start: Vec3, aim: Vec3) -> tuple[Target, Ledge]:
    way, reach = unit(aim - start), tuning.zip.range
    part, point = aimed_at(world, start, way, reach)
    if part != NO_PART:
        ledge = _ledge_over(world, tuning, start, point)
        return Target(True, point, part, ledge.found), ledge
    hit = cast(world, RAY, start, way * reach)
    is_webbed, ledge = hit.found and world.parts[hit.part].takes_web, no_ledge()
    if tuning.zip.perch and tuning.zip.snap:
        ledge = ledge_near_aim(world, tuning, start, way, reach)
    if ledge.found:
        is_under = hit.part == ledge.part and hit.normal.z < 0.5 and hit.point.z <= ledge.edge.z
        is_on_its_wall = is_under and not is_longer(hit.point - ledge.edge, LEDGE_REACH)
        return Target(True, hit.point if is_on_its_wall else ledge.edge, ledge.part, True), ledge
    if tuning.zip.perch and is_webbed:
        ledge = ledge_above(world, tuning, start, hit.point, hit.normal)
    point = hit.point if hit.found else start + way * reach
    return Target(is_webbed, point, hit.part, ledge.found), ledge


@kernel
def target_of(world: Geometry, tuning: FullKnobs, start: Vec3, aim: Vec3) -> Target:
    return _choose(world, tuning, start, aim)[0]


@rare
def _aim(world: Geometry, tuning: FullKnobs, body: FullBody, aim: Vec3) -> None:
    target, ledge = _choose(world, tuning, body.position, aim)
    if target.found:
        body.zip.is_asked = False
        _zip_to(tuning, body, target.point, target.part, ledge)
        if tuning.zip.tires:
            body.zip.tiredness = min(1.0 - (1.0 - body.zip.tiredness) * TIRING, 1.0 - MOST_TIRED)
    else:
        reason = Reason.TAKES_NO_WEB if target.part != NO_PART else Reason.OUT_OF_RANGE
        note(body.log, EventKind.MISS, reason, NO_HAND, target.point, 0.0, target.part)


@kernel
def act(world: Geometry, tuning: FullKnobs, body: FullBody, command: Command) -> None:
    is_pressed = body.intent.pressed.zip and tuning.zip.enabled
    if is_pressed and command.has_aim:
        _aim(world, tuning, body, command.aim_at)
    elif is_pressed and body.time >= body.zip.not_before:
        _dash(world, tuning, body, command)
    if body.zip.is_asked:
        point, body.zip.is_asked = body.zip.asked_point, False
        ledge = _ledge_over(world, tuning, body.position, point)
        _zip_to(tuning, body, point, part_at(world, point), ledge)


@kernel
def _pull(tuning: FullKnobs, body: FullBody, kick: Vec3) -> float:
    """The web bears the body's weight, and hauls it in. Returns the speed that it aims for."""
    zip, forces = body.zip, body.forces
    to_goal, speed = zip.goal - body.position, zip.speed
    if zip.ends_on_ledge:
        room_to_brake = max(norm(to_goal) - 1.0, 0.0)
        speed = min(speed, math.sqrt(PERCHING_SPEED * PERCHING_SPEED + PULL * room_to_brake))
    wanted = zip.dash_velocity if zip.is_dash else unit(to_goal) * speed
    body.velocity += kick
    pulled = body.velocity + capped(wanted - body.velocity, PULL * tuning.tick)
    forces.gravity = DOWN * (tuning.body.gravity * tuning.body.mass)
    forces.tension += set_velocity(tuning, body, pulled) - forces.gravity
    body.towline.tension = norm(forces.tension)
    return speed


@kernel
def _brush_past(world: Geometry, tuning: FullKnobs, body: FullBody, move: Vec3) -> None:
    """Slide along a floor without landing on it. Only the first touch of a surface is a hit."""
    was_touching = body.touch.is_blocked
    slid = sweep(world, tuning, body, move)
    report_contact(body, slid, body.touch.velocity)
    if was_touching:
        retract(body.log, EventKind.HIT)
    if slid.blocked and slid.normal.z >= tuning.run.floor_cosine:
        allow_jump(body)


@kernel
def _arrive(world: Geometry, tuning: FullKnobs, body: FullBody) -> None:
    zip = body.zip
    if zip.ends_on_ledge and norm(zip.goal - zip.perch) > 0.0:
        zip.goal = zip.beside if is_longer(zip.goal - zip.beside, 0.0) else zip.perch
        return
    if zip.ends_on_ledge:
        body.forces.control += set_velocity(tuning, body, ZERO)
        if try_to_stand(world, tuning, body, tuning.body.radius):
            perch.start(body)
            return
    fall(body, Reason.ARRIVED)


@kernel
def _find_detour(world: Geometry, tuning: FullKnobs, body: FullBody) -> bool:
    """A zip that its own momentum has carried behind something seeks its ledge again, once."""
    zip = body.zip
    if not zip.ends_on_ledge or zip.has_detoured:
        return False
    is_from_above = not is_longer(flatten(zip.beside - zip.perch), 1e-6)
    out = unit(flatten((body.position if is_from_above else zip.beside) - zip.perch))
    route, zip.has_detoured = route_to(world, tuning, body.position, zip.perch, out), True
    if route.found:
        _take_route(body, route)
    return route.found


@rare
def tick(world: Geometry, tuning: FullKnobs, body: FullBody, kick: Vec3) -> None:
    zip, seconds = body.zip, tuning.tick
    to_goal = zip.goal - body.position
    approach = dot(body.velocity, unit(to_goal))
    speed = _pull(tuning, body, kick)
    zip.seconds_left -= seconds
    stride = norm(body.velocity) * seconds
    is_last_step = not zip.is_dash and norm(to_goal) <= stride + 0.1
    move = to_goal if is_last_step and zip.ends_on_ledge else body.velocity * seconds
    # A capsule cannot put its centre on a surface, so touching one near the point is arriving.
    is_near = not zip.ends_on_ledge and norm(to_goal) < tuning.body.height + stride
    if zip.is_dash or is_near or is_in_the_open(tuning, body, move):
        sweep_and_land(world, tuning, body, move)
    else:
        _brush_past(world, tuning, body, move)
    if body.mode != Mode.ZIP:
        return
    # Slow, and gathering next to no speed.
    is_stalled = dot(body.velocity, unit(to_goal)) < min(
        0.1 * speed, approach + 0.1 * PULL * seconds
    )
    is_stuck = zip.seconds_left <= 0.0 or (body.touch.is_blocked and is_stalled)
    if is_last_step or (is_near and body.touch.is_blocked):
        _arrive(world, tuning, body)
    elif not world.parts[body.towline.part].present:
        fall(body, Reason.PART_REMOVED)
    elif zip.is_dash and zip.seconds_left <= 0.0:
        fall(body, Reason.ARRIVED)
    elif is_stuck and not _find_detour(world, tuning, body):
        fall(body, Reason.BLOCKED)
