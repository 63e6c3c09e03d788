"""What a course is, from its first layout to its medals."""

from collections.abc import Generator
from itertools import pairwise
from typing import NamedTuple, TypeVar

from silkline._core.maths.vector import flatten, norm, unit
from silkline.errors import BadValueError
from silkline.game.modes.race import Medal
from silkline.riders.gates import Gate
from silkline.spatial.values import Vec3
from silkline.tuning import Tuning

Result = TypeVar("Result")
# Work that pauses every few milliseconds, so that a menu can go on drawing.
Work = Generator[None, None, Result]


class NoCourseError(BadValueError):
    """A level or a tuning has no course of some kind. The message says why."""


class Layout(NamedTuple):
    # Where the hero's feet are.
    start: Vec3
    gates: tuple[Gate, ...]

    @property
    def facing(self) -> Vec3:
        return unit(flatten(self.gates[0].centre - self.start))

    @property
    def length(self) -> float:
        points = [self.start, *(gate.centre for gate in self.gates)]
        return sum(norm(end - start) for start, end in pairwise(points))

    def start_for(self, tuning: Tuning) -> Vec3:
        """The centre of the body."""
        return self.start + (0.0, 0.0, tuning.body.half_spine + tuning.body.reach)


class Course(NamedTuple):
    name: str
    title: str
    layout: Layout
    medals: tuple[Medal, ...]
    # The medals are of riders with this tuning.
    tuning: Tuning
