"""A rope that is reeled in to its last bend hauls the body round that edge, as over a ledge."""

from __future__ import annotations

from typing import TYPE_CHECKING, Annotated

from silkline._core.collision.geometry import Geometry, PartNumber
from silkline._core.collision.poses import shift_of, to_world
from silkline._core.maths.quaternion import rotate
from silkline._core.maths.vector import UP, capped, dot, norm, reject, unit
from silkline._core.model.body import (
    HANDS,
    Command,
    free_length,
    pivot_of,
    set_velocity,
    tether_of,
    tether_part,
)
from silkline._core.model.names import Mode
from silkline._core.ropes.bends import point_before
from silkline._core.ropes.reel import SHORTEST_WOUND
from silkline._core.runtime.doors import kernel, rare
from silkline._core.runtime.record import Record
from silkline.spatial.values import Vec3

if TYPE_CHECKING:
    from silkline._core.roster import FullBody, FullKnobs

# In metres: how near the end of its winding the reel hands over, and the room left at the edge.
HANDOVER, ROOM = 0.4, 0.05
# In m/s. A slower reel hauls at its own speed.
SPEED = 4.0
# A haul that has taken this many times as long as it should is blocked, and rests for as long.
PATIENCE = 2.0


class Haul(Record):
    cold_from = "is_past_the_face"
    is_on: bool
    is_past_the_face: bool
    hand: Annotated[int, range(HANDS)]
    part: PartNumber
    edge: Vec3
    # Toward the anchor's side of the edge, and square to that, away from what the edge is on.
    onward: Vec3
    outward: Vec3
    gives_up_at: float
    not_before: float


@kernel
def _extent(tuning: FullKnobs, way: Vec3) -> float:
    return tuning.body.reach + tuning.body.half_spine * abs(way.z) + ROOM


@rare
def start(tuning: FullKnobs, body: FullBody, hand: int) -> None:
    haul, rope = body.haul, body.ropes[hand]
    haul.is_on, haul.is_past_the_face, haul.hand, haul.edge = True, False, hand, tether_of(rope)
    haul.part = tether_part(rope)
    haul.onward = unit(point_before(rope, rope.bend_count - 1) - haul.edge)
    haul.outward = unit(reject(haul.edge - body.position, haul.onward))
    way = norm(haul.edge - body.position) + tuning.body.height
    seconds = PATIENCE * way / min(tuning.rope.reel_speed, SPEED)
    haul.gives_up_at, haul.not_before = body.time + seconds, body.time + 2.0 * seconds


@kernel
def forget(body: FullBody) -> None:
    body.haul.is_on, body.haul.not_before = False, 0.0


@kernel
def carry(world: Geometry, body: FullBody) -> None:
    haul = body.haul
    if haul.is_on:
        shift = shift_of(world, haul.part)
        haul.edge = to_world(shift, haul.edge)
        haul.onward, haul.outward = (
            rotate(shift.rotation, haul.onward),
            rotate(shift.rotation, haul.outward),
        )


@rare
def _pull(tuning: FullKnobs, body: FullBody) -> None:
    """Out past the face, and then in over the edge."""
    haul, rope = body.haul, body.ropes[body.haul.hand]
    clear = haul.edge + haul.outward * _extent(tuning, haul.outward)
    if dot(body.position - clear, haul.outward) > -ROOM:
        haul.is_past_the_face = True
    inset = tuning.body.reach if haul.is_past_the_face else -_extent(tuning, haul.onward)
    stride = min(tuning.rope.reel_speed, SPEED) * tuning.tick
    move = capped(clear + haul.onward * inset - body.position, stride)
    weight = UP * (tuning.body.gravity * tuning.tick / 2.0)
    body.forces.tension += set_velocity(tuning, body, move * tuning.tick_rate + weight)
    rope.length = max(
        rope.length, rope.wrapped + norm(body.position - pivot_of(rope)) + 2.0 * stride
    )
    if (
        dot(body.position - haul.edge, haul.onward) > tuning.body.reach / 2.0
        and haul.is_past_the_face
    ):
        forget(body)


@kernel
def act(tuning: FullKnobs, body: FullBody, command: Command) -> None:
    haul = body.haul
    is_winding = command.reel > 0.0 and tuning.rope.reel_speed > 0.0 and body.mode == Mode.SWING
    if haul.is_on and not (is_winding and body.ropes[haul.hand].held):
        forget(body)
    if not is_winding:
        return
    reach = max(SHORTEST_WOUND, tuning.body.height / 2.0) + HANDOVER
    for hand in range(HANDS):
        rope = body.ropes[hand]
        is_at_bend = rope.held and rope.bend_count > 0 and free_length(rope) < reach
        if is_at_bend and not haul.is_on and body.time >= haul.not_before:
            start(tuning, body, hand)
    haul.is_on = haul.is_on and body.time < haul.gives_up_at
    if haul.is_on:
        _pull(tuning, body)
