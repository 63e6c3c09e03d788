"""The calls that Python makes into compiled code for one body or one query."""

from typing import Annotated

from silkline._core.assist import anchors, grapples
from silkline._core.assist.ledges import Target
from silkline._core.collision.geometry import Capsule, Geometry, with_clock
from silkline._core.collision.movers import fit
from silkline._core.collision.poses import Pose
from silkline._core.collision.queries import Contact, cast, nearest
from silkline._core.model.body import Command
from silkline._core.model.events import NO_HAND
from silkline._core.motion.intent import read_sticks
from silkline._core.motion.timing import join_in, seen_by
from silkline._core.moves import zip
from silkline._core.moves.web import leap_if_asked
from silkline._core.packed_knobs import PackedKnobs
from silkline._core.roster import FullBody
from silkline._core.runtime.doors import entry
from silkline._core.runtime.quick import with_quick_door
from silkline._core.runtime.record import Record, Rows, clone
from silkline._core.step import sense, step, step_in_time
from silkline.spatial.values import Vec3


class Search(Record):
    best: int
    count: int
    candidates: Annotated[Rows[anchors.Candidate], anchors.MOST_CANDIDATES]


@entry
@with_quick_door(copied="body")
def step_one(world: Geometry, tuning: PackedKnobs, body: FullBody, command: Command) -> None:
    step_in_time(world, tuning, body, command)


@entry
def join_one(world: Geometry, tuning: PackedKnobs, body: FullBody) -> None:
    join_in(world, tuning, body)


@entry
def step_ahead(world: Geometry, tuning: PackedKnobs, body: FullBody, command: Command) -> None:
    """For a prediction: the world's time stays as it is."""
    fit(world, body.frame.time, body.frame.time + tuning.tick)
    step(world, tuning, body, command)


@entry
def preview_anchor(
    shared: Geometry, tuning: PackedKnobs, body: FullBody, command: Command, search: Search
) -> None:
    """Fill in what a press would find."""
    trial, press = clone(body), clone(command)
    trial.intent.down.swing, press.swing = False, True
    join_in(shared, tuning, trial)
    world = seen_by(shared, clone(shared.clock), tuning, trial)
    read_sticks(tuning, trial, press)
    sense(world, tuning, trial, press)
    leap_if_asked(tuning, trial)
    search.best, search.count = anchors.choose(
        world, tuning, trial, command, search.candidates, NO_HAND
    )


@entry
def preview_zip(shared: Geometry, tuning: PackedKnobs, body: FullBody, aim: Vec3) -> Target:
    trial = clone(body)
    join_in(shared, tuning, trial)
    return zip.target_of(
        seen_by(shared, clone(shared.clock), tuning, trial), tuning, trial.position, aim
    )


@entry
def cast_sphere(world: Geometry, radius: float, start: Vec3, move: Vec3) -> Contact:
    fit(world, world.clock.time, world.clock.time)
    return cast(world, Capsule(radius, 0.0), start, move)


@entry
def nearest_surface(world: Geometry, centre: Vec3, half_spine: float, within: float) -> Contact:
    fit(world, world.clock.time, world.clock.time)
    return nearest(world, centre, half_spine, within)


@entry
def part_at(shared: Geometry, tuning: PackedKnobs, body: FullBody, point: Vec3) -> int:
    """What a rope tied at a point would hold on to, at a body's own time."""
    join_in(shared, tuning, body)
    return grapples.part_at(seen_by(shared, clone(shared.clock), tuning, body), point)


@entry
def pose_of_part(world: Geometry, part: int, time: float) -> Pose:
    own = clone(world.clock)
    own.time = own.since = time
    return grapples.pose_with_host(with_clock(world, own), part)
