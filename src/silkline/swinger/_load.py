"""From the facts of a saved game to a body, in a world whose parts may have moved since."""

import math
from typing import Any, NamedTuple

import numpy as np

from silkline._core.collision.geometry import NO_PART, SKIN
from silkline._core.collision.poses import AT_REST, Pose, to_local, to_world
from silkline._core.entries import join_one, part_at
from silkline._core.maths.quaternion import inverse, product, rotate
from silkline._core.maths.vector import ZERO, norm, unit
from silkline._core.model.body import Bend, tether_of
from silkline._core.model.buttons import BUTTONS
from silkline._core.model.frames import foot_of
from silkline._core.model.modes import change_mode
from silkline._core.model.names import Mode, Reason
from silkline._core.motion import lean, placing
from silkline._core.motion.carry import mount_of
from silkline._core.moves import zip
from silkline._core.ropes import bends
from silkline._core.roster import FullBody
from silkline._core.runtime.record import clone, copy_record
from silkline.errors import BadValueError
from silkline.spatial.values import Vec3
from silkline.state import HAND_NAMES
from silkline.swinger._save import edges_of
from silkline.swinger._save_format import (
    SavedBend,
    SavedFloor,
    SavedHero,
    SavedPart,
    SavedPlace,
    SavedRope,
    damaged,
    parsed,
)
from silkline.tuning import Tuning
from silkline.world import Part, World


class _Found(NamedTuple):
    """A part of this world, and the shift that takes its points from where they were saved."""

    number: int
    shift: Pose


_NOTHING = _Found(NO_PART, AT_REST)


def _not_here(what: str, point: Vec3) -> BadValueError:
    return BadValueError(
        f"This saved hero's web {what} near ({point.x:.1f}, {point.y:.1f}, {point.z:.1f}) that "
        'this world does not have. Add that part first, or load {**data, "ropes": []}.'
    )


def _same_part(saved: SavedPart, world: World) -> Part | None:
    """Its number may differ, and so may the place that it was added at, but not both."""

    def likeness(part: Part) -> tuple[bool, ...]:
        is_there = norm(part.position - saved.position) < SKIN
        return part._facts.digest == saved.origin, part._number == saved.number, is_there

    alike = (part for part in world.parts if part._facts.shape.digest == saved.shape)
    return max((part for part in alike if any(likeness(part))), key=likeness, default=None)


class _Loader:
    def __init__(self, body: FullBody, world: World, tuning: Tuning) -> None:
        self.body, self.world, self.tuning = body, world, tuning

    def pose(self, number: int) -> Pose:
        part = self.world._parts.get(number)
        return part._pose(self.body.frame.time) if part else AT_REST

    def find(self, saved: SavedPart | None) -> _Found:
        part = _same_part(saved, self.world) if saved else None
        if saved is None or part is None:
            return _NOTHING
        now = self.pose(part._number)
        if now == (saved.position, saved.rotation):
            return _Found(part._number, AT_REST)
        turn = product(now.rotation, inverse(saved.rotation))
        return _Found(part._number, Pose(now.position - rotate(turn, saved.position), turn))

    def find_under(self, place: SavedPlace | SavedBend) -> _Found:
        """A level that has been edited is another part, but still has a surface there."""
        found = self.find(place.part)
        if found.number != NO_PART or place.part is None:
            return found
        view = self.world._scene.view
        return _Found(part_at(view, self.tuning._packed, self.body, place.point), AT_REST)

    def carried(self, saved: SavedHero) -> Vec3:
        """How far what he stood on, ran on or hung from has gone since."""
        if saved.floor:
            point = foot_of(self.tuning._knobs, saved.position)
            found = self.find(saved.floor.part)
        elif saved.ropes:
            rope = max(saved.ropes, key=lambda rope: rope.hand == saved.flow.last_hand)
            tether = rope.bends[-1] if rope.bends else rope.anchor
            point, found = tether.point, self.find(tether.part)
        elif saved.zip:
            point, found = saved.zip.point, self.find(saved.zip.part)
        else:
            point, found = saved.position, self.find(saved.wall)
        return to_world(found.shift, point) - point

    def bend(self, saved: SavedBend, bend: Bend) -> None:
        number, shift = self.find_under(saved)
        edges = edges_of(self.world, number)
        if not len(edges):
            raise _not_here("goes round a part", saved.point)
        pose = self.pose(number)
        ends = np.array([to_local(pose, to_world(shift, end)) for end in saved.edge])
        # Two triangles share the edge, and the one that runs the same way is taken if it is there.
        misses = np.concatenate([abs(edges - way).max(axis=(1, 2)) for way in (ends, ends[::-1])])
        matches = np.flatnonzero(misses < SKIN / 10.0)
        if not len(matches):
            raise _not_here("goes round an edge", saved.point)
        bend.point, bend.part = to_world(shift, saved.point), number
        bend.edge = int(matches[0]) % len(edges)

    def rope(self, saved: SavedRope, position: Vec3) -> None:
        body, hand = self.body, HAND_NAMES.index(saved.hand)
        number, shift = self.find_under(saved.anchor)
        if saved.anchor.part and number == NO_PART:
            raise _not_here("holds a part", saved.anchor.point)
        anchor = to_world(shift, saved.anchor.point)
        placing.attach(body, hand, anchor, number, saved.length, saved.anchor_mass)
        rope = body.ropes[hand]
        rope.pivot_offset, rope.bend_count = saved.pivot_offset, len(saved.bends)
        was_wrapped, before = 0.0, saved.anchor.point
        for index, bend in enumerate(saved.bends):
            self.bend(bend, rope.bends[index])
            was_wrapped, before = was_wrapped + norm(bend.point - before), bend.point
        bends.measure(rope)
        if saved.length < was_wrapped - self.tuning.body.height:
            raise damaged("ropes", "one is shorter than the way round its bends")
        # If the parts have moved apart, the stretch that he swings on stays as long as it was.
        rope.length += rope.wrapped - was_wrapped
        # An anchor that has moved away from him draws him in, and does not fling him.
        is_further = norm(body.position - tether_of(rope)) > norm(position - before) + SKIN
        rope.is_drawing = saved.is_drawing or is_further
        rope.tension, rope.reel_speed = saved.tension, saved.reel_speed
        rope.age = rope.anchor_moved_at = saved.age
        rope.driven_for, rope.is_wound = saved.driven_for, saved.is_reeling
        rope.is_fired, rope.assisted = saved.is_fired, saved.is_assisted
        rope.anchor_velocity = saved.anchor_velocity
        rope.anchor_seconds = math.inf if saved.anchor_seconds is None else saved.anchor_seconds
        rope.local_anchor, rope.is_seated = to_local(self.pose(rope.part), anchor), True
        body.web.hands[hand].is_resuming = True

    def stand(self, saved: SavedFloor, rise: float) -> None:
        """Where the floor has gone, he looks for another, as when he is first placed."""
        body, (number, shift) = self.body, self.find(saved.part)
        normal = unit(rotate(shift.rotation, saved.normal))
        body.is_new = number == NO_PART or normal.z < self.tuning.run.floor_cosine
        if not body.is_new:
            change_mode(body, Mode.GROUND, Reason.NONE)
            footing = body.footing
            footing.part, footing.normal, footing.height = number, normal, saved.height + rise
            if shift != AT_REST:
                own = rotate(shift.rotation, body.velocity - body.frame.velocity)
                body.velocity = body.frame.velocity + own
                lean.turn_with(body, shift.rotation)

    def board(self) -> None:
        frame = self.body.frame
        frame.carrier, frame.point, _ = mount_of(self.tuning._knobs, self.body)
        frame.part = frame.carrier
        frame.local_point = to_local(self.pose(frame.carrier), frame.point)


def _emptied(old: FullBody, world: World, tuning: Tuning) -> FullBody:
    """A new body, but for the events that end what the old one was doing, and its zones."""
    ending, body = clone(old), FullBody.blank()
    join_one(world._scene.view, tuning._packed, ending)
    placing.teleport(ending, ending.position, ZERO, ZERO)
    copy_record(body.log, ending.log)
    copy_record(body.zones, ending.zones)
    body.frame.time = body.frame.last_time = ending.frame.time
    body.frame.level_at = ending.frame.level_at
    return body


def loaded(data: Any, old: FullBody, world: World, tuning: Tuning) -> FullBody:
    """The body that `old` becomes. That is not changed."""
    saved, body = parsed(data), _emptied(old, world, tuning)
    load, flow, frame = _Loader(body, world, tuning), saved.flow, body.frame
    placing.teleport(body, saved.position + load.carried(saved), saved.velocity, saved.heading)
    body.time, body.rotation, frame.velocity = saved.time, saved.rotation, saved.carried_at
    body.external_force, body.impulse = saved.external_force, saved.impulse
    lean.carry_rotation_over(body)
    body.is_new = False
    if saved.floor:
        load.stand(saved.floor, body.position.z - saved.position.z)
    for rope in saved.ropes:
        load.rope(rope, saved.position)
    if saved.zip:
        zip.ask(body, to_world(load.find(saved.zip.part).shift, saved.zip.point))
    for name in set(saved.buttons).intersection(BUTTONS):
        # A player who loads from a menu is holding nothing, and that must not drop the web.
        setattr(body.intent.down, name, not (name == "swing" and saved.ropes))
    body.last_hand, body.since_footing = HAND_NAMES.index(flow.last_hand), flow.since_footing
    # Just after a rope, any touch of a wall starts a run.
    body.since_rope = 0.0 if saved.wall else flow.since_rope
    body.surge, body.stumble = flow.surge, flow.stumble
    body.senses.street_height, body.senses.skyline = flow.street_height, flow.skyline
    load.board()
    return body
