"""Gates to pass in order, and the clock that a race through them is run against."""

import math
from collections.abc import Sequence
from typing import Literal, NamedTuple

from silkline._core.maths.vector import cross, dot, flatten, right_of, unit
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
    # The half width and half height of the oval within which a pass is a near miss.
    near: tuple[float, float] = (45.0, math.inf)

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
        if not before < 0.0 <= after:
            return None
        offset = start + (end - start) * (before / (before - after)) - gate.centre
        aside, above = dot(offset, gate.across), dot(offset, gate.upward)
        if math.hypot(aside / gate.near[0], above / gate.near[1]) > 1.0:
            return None
        is_through = math.hypot(aside / gate.half_width, above / gate.half_height) <= 1.0
        self.misses += not is_through
        self.splits.append(seconds + PENALTY * self.misses)
        return "through" if is_through else "near"
