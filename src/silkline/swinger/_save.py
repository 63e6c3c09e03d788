"""From a body to the facts of a saved game."""

import math
from itertools import takewhile
from typing import Any

import numpy as np

from silkline._core.collision.poses import to_world
from silkline._core.model.body import HANDS, Bend
from silkline._core.model.buttons import BUTTONS
from silkline._core.model.names import Mode, is_grounded
from silkline._core.roster import FullBody
from silkline.spatial.checks import Floats
from silkline.spatial.values import Vec3
from silkline.state import HAND_NAMES
from silkline.swinger._save_format import FORMAT, VERSION, SavedHero
from silkline.world import World


def edges_of(world: World, number: int) -> Floats:
    """A part's edges in its own frame, as an `(n, 2, 3)` array in the order of `Bend.edge`."""
    view = world._scene.view
    part, table = view.parts[number], view.triangles.columns  # type: ignore[attr-defined]
    own = table[part.first_triangle : part.first_triangle + part.triangle_count]
    edges: Floats = np.stack([own[corner] for corner in "abbcca"], axis=1).reshape(-1, 2, 3)
    return edges


class _Describer:
    def __init__(self, body: FullBody, world: World) -> None:
        self.body, self.world = body, world

    def part(self, number: int) -> dict[str, Any] | None:
        part = self.world._parts.get(number)
        if part is None:
            return None
        digests = {"shape": part._facts.shape.digest, "origin": part._facts.digest}
        return {"number": number, **digests, **part._pose(self.body.frame.time)._asdict()}

    def is_gone(self, number: int) -> bool:
        return not self.world._scene.view.parts[number].present

    def bend(self, bend: Bend) -> dict[str, Any]:
        pose = self.world._parts[bend.part]._pose(self.body.frame.time)
        ends = edges_of(self.world, bend.part)[bend.edge].tolist()
        edge = [to_world(pose, Vec3(*end)) for end in ends]
        return {"point": bend.point, "part": self.part(bend.part), "edge": edge}

    def rope(self, hand: int) -> dict[str, Any]:
        rope = self.body.ropes[hand]
        bends = (rope.bends[index] for index in range(rope.bend_count))
        moves_for = max(rope.anchor_seconds, 0.0)
        return {
            "hand": HAND_NAMES[hand],
            "anchor": {"point": rope.anchor, "part": self.part(rope.part)},
            "bends": [*map(self.bend, takewhile(lambda bend: not self.is_gone(bend.part), bends))],
            "length": rope.length,
            "pivot_offset": rope.pivot_offset,
            "tension": rope.tension,
            "reel_speed": rope.reel_speed,
            "age": rope.age,
            "driven_for": rope.driven_for,
            "is_fired": rope.is_fired,
            "is_assisted": rope.assisted,
            "is_drawing": rope.is_drawing,
            "is_reeling": rope.is_wound,
            "anchor_velocity": rope.anchor_velocity,
            "anchor_seconds": None if moves_for == math.inf else moves_for,
            "anchor_mass": rope.anchor_mass,
        }

    def floor(self) -> dict[str, Any] | None:
        footing = self.body.footing
        part = self.part(footing.part) if is_grounded(self.body.mode) else None
        return part and {"part": part, "normal": footing.normal, "height": footing.height}

    def zip(self) -> dict[str, Any] | None:
        zip, line = self.body.zip, self.body.towline
        if zip.is_asked:
            return {"point": zip.asked_point, "part": None}
        if self.body.mode != Mode.ZIP or zip.is_dash or self.is_gone(line.part):
            return None
        return {"point": line.anchor, "part": self.part(line.part)}


def described(body: FullBody, world: World) -> SavedHero:
    """What hangs on a part that has just been removed is left out, as the next tick frees it."""
    describe, footing = _Describer(body, world), body.footing
    held = [hand for hand in range(HANDS) if body.ropes[hand].held]
    # A stair's rise shows in the velocity, but is no speed to go on with.
    is_bumped = is_grounded(body.mode) and body.velocity.z == footing.bumped_rise
    facts = {
        "format": FORMAT,
        "version": VERSION,
        "time": body.time,
        "position": body.position,
        "velocity": body.velocity - footing.bump if is_bumped else body.velocity,
        "rotation": body.rotation,
        "heading": body.intent.heading,
        "carried_at": body.frame.velocity,
        "external_force": body.external_force,
        "impulse": body.impulse,
        "buttons": [name for name in BUTTONS if getattr(body.intent.down, name)],
        "ropes": [
            describe.rope(hand) for hand in held if not describe.is_gone(body.ropes[hand].part)
        ],
        "floor": describe.floor(),
        "wall": describe.part(body.wall.part) if body.mode == Mode.WALL else None,
        "zip": describe.zip(),
        "flow": {
            "last_hand": HAND_NAMES[body.last_hand],
            "since_rope": body.since_rope,
            "since_footing": body.since_footing,
            "surge": body.surge,
            "stumble": body.stumble,
            "street_height": body.senses.street_height,
            "skyline": body.senses.skyline,
        },
    }
    return SavedHero.model_validate(facts)
