"""The calls that Python makes into compiled code. Each is compiled on its first use."""

from silkline._core import anchors
from silkline._core.body import bodies_in, commands_in, new_bodies
from silkline._core.events import NO_HAND
from silkline._core.geometry import Buffers, Capsule, geometry_in
from silkline._core.jit import entry
from silkline._core.packed_knobs import knobs_in
from silkline._core.queries import cast, nearest
from silkline._core.record import Memory, copy_record
from silkline._core.step import read_command, sense, step
from silkline._core.web import leap_if_asked
from silkline.spatial.values import Triple, Vec3


@entry
def step_one(
    nodes: Memory,
    triangles: Memory,
    parts: Memory,
    revision: int,
    knobs: Memory,
    body: Memory,
    command: Memory,
) -> None:
    # The world comes as four arguments because a tuple of arrays is slow to pass.
    world = geometry_in((nodes, triangles, parts, revision))
    step(world, knobs_in(knobs)[0], bodies_in(body)[0], commands_in(command)[0])


@entry
def preview_anchor(
    buffers: Buffers, knobs: Memory, body: Memory, command_memory: Memory, candidates: Memory
) -> tuple[int, int]:
    """What a press would find: the index of the best candidate, and how many there are."""
    world, tuning, command = (
        geometry_in(buffers),
        knobs_in(knobs)[0],
        commands_in(command_memory)[0],
    )
    trial = new_bodies()[0]
    copy_record(trial, bodies_in(body)[0])
    read_command(trial, command)
    trial.intent.swing = trial.intent.swing_pressed = True
    trial.velocity += trial.impulse / tuning.body.mass
    sense(world, tuning, trial)
    leap_if_asked(tuning, trial)
    best = anchors.choose(world, tuning, trial, command, anchors.candidates_in(candidates), NO_HAND)
    return best, anchors.MOST_CANDIDATES if anchors.is_searching(tuning, command) else 1


@entry
def cast_sphere(
    buffers: Buffers, radius: float, start: Triple, move: Triple
) -> tuple[bool, float, Triple, Triple, int]:
    hit = cast(geometry_in(buffers), Capsule(radius, 0.0), Vec3(*start), Vec3(*move))
    return hit.found, hit.measure, hit.point, hit.normal, hit.part


@entry
def nearest_surface(
    buffers: Buffers, centre: Triple, half_spine: float, within: float
) -> tuple[bool, float, Triple, Triple, int]:
    near = nearest(geometry_in(buffers), Vec3(*centre), half_spine, within)
    return near.found, near.measure, near.point, near.normal, near.part
