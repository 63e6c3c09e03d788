"""The race that agents learn: what an action does, and what a racer sees and earns."""

import math
from typing import Annotated

from silkline._core.batch import Member
from silkline._core.collision.geometry import Geometry
from silkline._core.collision.queries import RAY, cast
from silkline._core.maths.vector import (
    UP,
    ZERO,
    clamp,
    dot,
    flatten,
    is_longer,
    norm,
    right_of,
    unit,
)
from silkline._core.model.body import HANDS, is_roped, pivot_of
from silkline._core.model.names import EventKind, Mode, is_grounded
from silkline._core.packing import PackedBody, new_bodies, open_row
from silkline._core.riders.pilot import FINISH_RADIUS, turned
from silkline._core.roster import FullBody
from silkline._core.runtime.doors import entry, kernel, long_entry
from silkline._core.runtime.record import Float32, Record, Rows, Table, code_of
from silkline.spatial.values import Vec3

# In degrees to the right of the heading, and above the level.
RAYS = (
    *((0, 0), (-25, 0), (25, 0), (-90, 0), (90, 0), (0, -90)),
    *((-20, 35), (20, 35), (-45, 45), (45, 45)),
)
_RAY_WAYS = tuple(turned(Vec3(0.0, 1.0, 0.0), yaw, pitch)[:] for yaw, pitch in RAYS)
# An observation is 1 at these, in metres and m/s.
RAY_RANGE, FASTEST, FURTHEST_GOAL = 100.0, 50.0, 500.0
OBSERVATIONS, ACTIONS = len(RAYS) + 13, 6
# An action of 1 turns the look by these, in degrees.
MOST_YAW, MOST_PITCH = 90.0, 80.0
REWARD_A_METRE, COST_A_SECOND, ARRIVAL_REWARD, FALL_COST = 0.01, 0.02, 1.0, 1.0
# In metres: a floor this near the street's height is the street, and this far below it is a fall.
KERB, ABYSS = 1.0, 50.0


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


class PictureRay(Record):
    way: Vec3
    # Of `way`, to the first surface, or infinity.
    share: float
    normal: Vec3


class Racer(Record):
    goal: Vec3
    # Level, and the way that the body last travelled. Actions and observations are about it.
    heading: Vec3
    distance: float
    reward: float
    has_arrived: bool
    has_fallen: bool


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


@kernel
def _as_seen(vector: Vec3, heading: Vec3) -> Vec3:
    return Vec3(dot(vector, right_of(heading)), dot(vector, heading), vector.z)


@kernel
def _look(world: Geometry, body: FullBody, racer: Racer, seen: Rows[Reading]) -> None:
    heading = racer.heading
    for index in range(len(_RAY_WAYS)):
        right, ahead, up = _RAY_WAYS[index]
        way = right_of(heading) * right + heading * ahead + UP * up
        seen[index].value = cast(world, RAY, body.position, way * RAY_RANGE).measure
    rope = ZERO
    for hand in range(HANDS):
        if body.ropes[hand].held:
            rope = _as_seen(pivot_of(body.ropes[hand]) - body.position, heading) / RAY_RANGE
    velocity = _as_seen(body.velocity, heading) / FASTEST
    goal = _as_seen(unit(flatten(racer.goal - body.position)), heading)
    motion = (velocity.x, velocity.y, velocity.z, 1.0 * is_roped(body), rope.x, rope.y, rope.z)
    flags = (
        1.0 * is_grounded(body.mode),
        1.0 * (body.mode == Mode.WALL),
        1.0 * body.intent.down.swing,
    )
    rest = motion + flags + (goal.x, goal.y, racer.distance / FURTHEST_GOAL)
    for index in range(len(rest)):
        seen[len(_RAY_WAYS) + index].value = clamp(rest[index], -1.0, 1.0)


@long_entry
def observe(
    world: Geometry,
    bodies: Table[FullBody],
    packed: Table[PackedBody],
    members: Table[Member],
    racers: Table[Racer],
    seconds: float,
    seen: Table[Observation],
    first: int,
    end: int,
) -> None:
    """Score the `seconds` that have just passed, and fill in what each racer sees now."""
    spare = new_bodies()[0]
    for row in range(first, end):
        body, racer = open_row(bodies, packed, row, spare), racers[row]
        if is_longer(flatten(body.velocity), 1.0):
            racer.heading = unit(flatten(body.velocity))
        _score(body, racer, members[row].happened, seconds)
        _look(world, body, racer, seen[row].readings)


@long_entry
def cast_picture(world: Geometry, eye: Vec3, rays: Table[PictureRay]) -> None:
    for row in range(len(rays)):
        ray = rays[row]
        hit = cast(world, RAY, eye, ray.way)
        ray.share, ray.normal = hit.measure if hit.found else math.inf, hit.normal
