"""Gates to pass in order, and the clock that a race through them is run against."""

import math
from collections.abc import Sequence
from typing import Literal, NamedTuple

from silkline._core.maths.vector import cross, dot, flatten, norm, right_of, unit
from silkline.spatial.values import Vec3

Move = Literal["swing", "zip", "dive", "glide"]
# Passing near a gate, but not through it, costs this many seconds.
PENALTY = 3.0
# A gate is drawn this many metres smaller than it counts, so a pass that grazes it is good.
LEEWAY = 3.0


class Gate(NamedTuple):
    """An oval, in metres. It is passed along `facing`, which may slope but is never vertical."""

    centre: Vec3
    facing: Vec3
    half_width: float
    half_height: float
    # The move that the way to it is laid for.
    move: Move = "swing"
    # For a zip: the edge of the roof to perch on, and launch from.
    ledge: Vec3 | None = None
    # A pass within this many metres of the centre, but outside the oval, is a near miss.
    near_miss: float = 45.0
    # If so, that is measured on the level, and holds for one who comes near it from beyond. So a
    # racer who has fallen from a high gate need not climb back.
    is_lenient: bool = True

    @property
    def across(self) -> Vec3:
        return right_of(unit(flatten(self.facing)))

    @property
    def upward(self) -> Vec3:
        return cross(self.across, self.facing)


class Scorecard:
    """The gates that have been passed, and when."""

    def __init__(self, gates: Sequence[Gate]) -> None:
        self.gates = gates
        # With the penalties so far.
        self.splits: list[float] = []
        self.misses = 0

    @property
    def next_gate(self) -> Gate | None:
        return self.gates[len(self.splits)] if len(self.splits) < len(self.gates) else None

    def follow(self, start: Vec3, end: Vec3, seconds: float) -> Literal["through", "near"] | None:
        """Note a straight move that ended at this time, and say how it passed the next gate."""
        gate = self.next_gate
        if gate is None:
            return None
        before, after = dot(start - gate.centre, gate.facing), dot(end - gate.centre, gate.facing)
        if after < 0.0:
            return None
        if before < 0.0:
            offset = start + (end - start) * (before / (before - after)) - gate.centre
            aside, above = dot(offset, gate.across), dot(offset, gate.upward)
            is_through = math.hypot(aside / gate.half_width, above / gate.half_height) <= 1.0
            is_near = math.hypot(aside, 0.0 if gate.is_lenient else above) <= gate.near_miss
        else:
            is_through = False
            is_near = gate.is_lenient and norm(flatten(end - gate.centre)) <= gate.near_miss
        if not is_near:
            return None
        self.misses += not is_through
        self.splits.append(seconds + PENALTY * self.misses)
        return "through" if is_through else "near"
