"""The race that agents learn: what an action does, and what a racer sees and earns."""

from typing import Annotated

from silkline._core.collision.geometry import Geometry
from silkline._core.collision.volleys import MOST_RAYS, Volley, add_ray, cast_volley, clear
from silkline._core.maths.vector import (
    UP,
    ZERO,
    clamp,
    dot,
    flatten,
    greater,
    is_longer,
    norm,
    right_of,
    size_of,
    unit,
)
from silkline._core.model.body import HANDS, Outline, is_roped, pivot_of
from silkline._core.model.names import EventKind, Mode, is_grounded
from silkline._core.motion.placing import teleport
from silkline._core.packing import PackedBody, close_row, new_bodies, open_row
from silkline._core.riders.pilot import FINISH_RADIUS, turned
from silkline._core.roster import FullBody
from silkline._core.runtime.crew import shared_entry
from silkline._core.runtime.doors import entry, inlined, kernel
from silkline._core.runtime.record import (
    Float32,
    Record,
    Rows,
    Table,
    code_of,
    copy_record,
    prefetch,
    viewer,
)
from silkline._core.runtime.shares import Shares, open_shares, take_share
from silkline._core.stepping import Member
from silkline.spatial.values import Vec3

# In degrees to the right of the heading, and above the level.
RAYS = (
    *((0, 0), (-25, 0), (25, 0), (-90, 0), (90, 0), (0, -90)),
    *((-20, 35), (20, 35), (-45, 45), (45, 45)),
)
_RAY_WAYS = tuple(turned(Vec3(0.0, 1.0, 0.0), yaw, pitch)[:] for yaw, pitch in RAYS)
_RACERS_A_VOLLEY, _FEWEST_A_VOLLEY = MOST_RAYS // len(RAYS), 32
# An observation is 1 at these, in metres and m/s.
RAY_RANGE, FASTEST, FURTHEST_GOAL = 100.0, 50.0, 500.0
OBSERVATIONS, ACTIONS = len(RAYS) + 13, 6
# An action of 1 turns the look by these, in degrees.
MOST_YAW, MOST_PITCH = 90.0, 80.0
REWARD_A_METRE, COST_A_SECOND, ARRIVAL_REWARD, FALL_COST = 0.01, 0.02, 1.0, 1.0
# In metres: a floor this near the street's height is the street, and this far below it is a fall.
KERB, ABYSS = 1.0, 50.0


_outline_of = viewer(Outline)


class Action(Record):
    move_right: float
    move_forward: float
    yaw: float
    pitch: float
    swing: float
    jump: float


class Reading(Record):
    value: Float32


class Observation(Record):
    readings: Annotated[Rows[Reading], OBSERVATIONS]


class Racer(Record):
    goal: Vec3
    # Level, and the way that the body last travelled. Actions and observations are about it.
    heading: Vec3
    distance: float
    reward: float
    steps: int
    has_arrived: bool
    has_fallen: bool
    has_ended: bool


class Course(Record):
    position: Vec3
    heading: Vec3
    # At the street's height.
    goal: Vec3


class Draw(Record):
    """A row that is to start, and its dice: shares from 0 to 1."""

    row: int
    course: float
    position: Vec3
    velocity: Vec3


@entry
def line_up(
    bodies: Table[FullBody],
    packed: Table[PackedBody],
    members: Table[Member],
    racers: Table[Racer],
    courses: Table[Course],
    draws: Table[Draw],
    count: int,
    blank: FullBody,
    speed: float,
    jitter: float,
) -> None:
    """Put rows on the start, with no memory of their last race."""
    spare, ones = new_bodies()[0], Vec3(1.0, 1.0, 1.0)
    time = open_row(bodies, packed, 0, spare).frame.time
    for index in range(count):
        draw = draws[index]
        course, racer = courses[int(draw.course * len(courses))], racers[draw.row]
        position = course.position + (draw.position * 2.0 - ones) * jitter
        velocity = course.heading * speed + (draw.velocity * 2.0 - ones) * jitter
        body = open_row(bodies, packed, draw.row, spare)
        copy_record(body, blank)
        body.frame.time = body.frame.last_time = body.frame.level_at = time
        teleport(body, position, velocity, course.heading)
        close_row(bodies, packed, draw.row, body)
        members[draw.row].happened, racer.goal, racer.heading = 0, course.goal, course.heading
        racer.distance, racer.steps = norm(flatten(course.goal - position)), 0


@entry
def take_actions(racers: Table[Racer], members: Table[Member], actions: Table[Action]) -> None:
    for row in range(len(actions)):
        wish, action = members[row].wish, actions[row]
        wish.move_right, wish.move_forward = action.move_right, action.move_forward
        wish.look = turned(
            racers[row].heading,
            MOST_YAW * clamp(action.yaw, -1.0, 1.0),
            MOST_PITCH * clamp(action.pitch, -1.0, 1.0),
        )
        wish.swing, wish.jump = action.swing > 0.0, action.jump > 0.0
        racers[row].steps += 1


@kernel
def _score(body: FullBody, racer: Racer, happened: int, seconds: float) -> None:
    before, racer.distance = racer.distance, norm(flatten(racer.goal - body.position))
    has_touched = is_grounded(body.mode) or happened & (1 << code_of(EventKind.LAND)) != 0
    is_on_street = has_touched and body.footing.height < racer.goal.z + KERB
    racer.has_arrived = racer.distance <= FINISH_RADIUS
    racer.has_fallen = not racer.has_arrived and (
        is_on_street or body.position.z < racer.goal.z - ABYSS
    )
    racer.reward = REWARD_A_METRE * (before - racer.distance) - COST_A_SECOND * seconds
    racer.reward += ARRIVAL_REWARD * racer.has_arrived - FALL_COST * racer.has_fallen
    racer.has_ended = racer.has_arrived or racer.has_fallen
    if racer.steps == 0:
        racer.reward, racer.has_ended = 0.0, False


@kernel
def _as_seen(vector: Vec3, heading: Vec3) -> Vec3:
    return Vec3(dot(vector, right_of(heading)), dot(vector, heading), vector.z)


@inlined
def _read(seen: Rows[Reading], first: int, values: Vec3) -> None:
    for axis in range(3):
        seen[first + axis].value = clamp(values[axis], -1.0, 1.0)


@inlined
def _aim_rays(volley: Volley, first: int, position: Vec3, heading: Vec3) -> None:
    for index, (right, ahead, up) in enumerate(_RAY_WAYS):
        way = right_of(heading) * right + heading * ahead + UP * up
        add_ray(volley, first + index, position, way * RAY_RANGE)


@kernel
def _read_body(body: FullBody, racer: Racer, seen: Rows[Reading]) -> None:
    heading, rope = racer.heading, ZERO
    for hand in range(HANDS):
        if body.ropes[hand].held:
            rope = _as_seen(pivot_of(body.ropes[hand]) - body.position, heading) / RAY_RANGE
    goal = _as_seen(unit(flatten(racer.goal - body.position)), heading)
    _read(seen, len(_RAY_WAYS), _as_seen(body.velocity, heading) / FASTEST)
    seen[len(_RAY_WAYS) + 3].value = 1.0 * is_roped(body)
    _read(seen, len(_RAY_WAYS) + 4, rope)
    is_on_wall, is_swing_down = body.mode == Mode.WALL, body.intent.down.swing
    flags = Vec3(1.0 * is_grounded(body.mode), 1.0 * is_on_wall, 1.0 * is_swing_down)
    _read(seen, len(_RAY_WAYS) + 7, flags)
    _read(seen, len(_RAY_WAYS) + 10, Vec3(goal.x, goal.y, racer.distance / FURTHEST_GOAL))


@inlined
def _fetch(body: FullBody) -> None:
    prefetch(_outline_of(body)[0], 0, 1)
    prefetch(body.intent.down, 0, 1)
    for hand in range(HANDS):
        prefetch(body.ropes[hand], 0, 1)


@shared_entry
def observe(
    world: Geometry,
    bodies: Table[FullBody],
    packed: Table[PackedBody],
    members: Table[Member],
    racers: Table[Racer],
    seconds: float,
    seen: Table[Observation],
    volleys: Table[Volley],
    shares: Shares,
    thread: int,
) -> None:
    """Score the `seconds` that have just passed, and fill in what each racer sees now."""
    spare, volley = new_bodies()[0], volleys[thread]
    if thread == 0:
        open_shares(shares)
    while True:
        start, end = take_share(shares, thread, _FEWEST_A_VOLLEY, _RACERS_A_VOLLEY)
        if start == end:
            return
        rows, count, furthest = range(start, end), 0, 0.0
        clear(volley)
        for row in rows:
            body, racer = open_row(bodies, packed, row, spare), racers[row]
            if len(packed) == 0:
                _fetch(bodies[min(row + 2, end - 1)])
            if is_longer(flatten(body.velocity), 1.0):
                racer.heading = unit(flatten(body.velocity))
            _score(body, racer, members[row].happened, seconds)
            _read_body(body, racer, seen[row].readings)
            _aim_rays(volley, count, body.position, racer.heading)
            count, furthest = count + len(_RAY_WAYS), greater(furthest, size_of(body.position))
        cast_volley(world, volley, count, furthest + RAY_RANGE)
        for row in rows:
            for index in range(len(_RAY_WAYS)):
                ray = volley.rays[(row - start) * len(_RAY_WAYS) + index]
                seen[row].readings[index].value = ray.share
