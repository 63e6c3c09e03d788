"""A ride, tick by tick, kept as a table."""

from silkline._core.body import HANDS, Body, Command, Forces, Mode, bodies_in, commands_in, pivot_of
from silkline._core.events import NO_HAND, Kind
from silkline._core.geometry import Buffers, geometry_in
from silkline._core.jit import entry, kernel
from silkline._core.packed_knobs import knobs_in
from silkline._core.pilot import decide, follow, pilots_in, tremors_in, waypoints_in
from silkline._core.record import Memory, Record, copy_record, rows_reader
from silkline._core.step import step
from silkline._core.vector import ZERO
from silkline.spatial.values import Quat, Vec3


class Sample(Record):
    time: float
    position: Vec3
    velocity: Vec3
    rotation: Quat
    mode: Mode
    forces: Forces
    # Of two ropes, the newer.
    hand: int
    anchor: Vec3
    pivot: Vec3
    length: float
    tension: float
    attached: bool
    # The speed that a hit or a landing took in this tick.
    impact: float
    landed: bool
    floor_height: float
    progress: float
    command: Command


samples_in = rows_reader(Sample)


@kernel
def take_sample(body: Body, sample: Sample) -> None:
    sample.time, sample.position, sample.velocity = body.time, body.position, body.velocity
    sample.rotation, sample.mode = body.rotation, body.mode
    sample.floor_height = body.footing.height
    copy_record(sample.forces, body.forces)
    sample.hand, sample.anchor, sample.pivot = NO_HAND, ZERO, ZERO
    sample.length = sample.tension = sample.impact = 0.0
    for hand in range(HANDS):
        rope = body.ropes[hand]
        if rope.held and (sample.hand == NO_HAND or rope.age < body.ropes[sample.hand].age):
            sample.hand, sample.anchor, sample.pivot = hand, rope.anchor, pivot_of(rope)
            sample.length, sample.tension = rope.length, rope.tension
    sample.attached = sample.landed = False
    for index in range(body.log.told):
        event = body.log.events[index]
        sample.attached = sample.attached or event.kind == Kind.ATTACH
        sample.landed = sample.landed or event.kind == Kind.LAND
        if event.kind == Kind.HIT or event.kind == Kind.LAND:
            sample.impact += event.speed


@entry
def ride_route(
    buffers: Buffers,
    knobs: Memory,
    body_memory: Memory,
    pilot_memory: Memory,
    waypoints: Memory,
    tremors: Memory,
    sample_memory: Memory,
    most_samples: int,
) -> int:
    """Ride until the route is finished or the samples run out; returns how many were taken."""
    world, tuning, body = geometry_in(buffers), knobs_in(knobs)[0], bodies_in(body_memory)[0]
    pilot, route = pilots_in(pilot_memory)[0], waypoints_in(waypoints)
    for tick in range(most_samples):
        sample = samples_in(sample_memory)[tick]
        if tick > 0:
            decide(pilot, route, tuning, body, tremors_in(tremors)[tick], sample.command)
            step(world, tuning, body, sample.command)
        follow(pilot, route, body.position)
        take_sample(body, sample)
        sample.progress = pilot.progress
        if pilot.finished:
            return tick + 1
    return most_samples


@entry
def pilot_once(
    knobs: Memory,
    body_memory: Memory,
    pilot_memory: Memory,
    waypoints: Memory,
    tremor: Memory,
    command: Memory,
) -> None:
    """One tick's input, for a caller that steps the body itself."""
    pilot, route, body = (
        pilots_in(pilot_memory)[0],
        waypoints_in(waypoints),
        bodies_in(body_memory)[0],
    )
    follow(pilot, route, body.position)
    decide(pilot, route, knobs_in(knobs)[0], body, tremors_in(tremor)[0], commands_in(command)[0])


@entry
def sample_once(
    body_memory: Memory, pilot_memory: Memory, waypoints: Memory, samples: Memory, index: int
) -> None:
    body, pilot, sample = (
        bodies_in(body_memory)[0],
        pilots_in(pilot_memory)[0],
        samples_in(samples)[index],
    )
    follow(pilot, waypoints_in(waypoints), body.position)
    take_sample(body, sample)
    sample.progress = pilot.progress
