"""What F2 shows, as plain data: coloured line segments in the world."""

from collections import deque
from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

from silkline.preview import AnchorPreview
from silkline.spatial.values import Triple, Vec3
from silkline.state import State

# An arrow's length in metres, for each m/s^2 and for each m/s.
FORCE_SCALE, VELOCITY_SCALE = 0.05, 0.1
COLOURS: dict[str, Triple] = {
    "velocity": (1.0, 1.0, 1.0),
    "gravity": (0.6, 0.6, 0.7),
    "tension": (1.0, 0.5, 0.1),
    "push": (0.2, 1.0, 0.3),
    "boost": (1.0, 1.0, 0.1),
    "steering": (1.0, 0.3, 1.0),
    "external": (0.7, 0.4, 1.0),
    "drag": (0.7, 0.55, 0.4),
    "assist": (0.1, 1.0, 1.0),
    "control": (1.0, 0.7, 0.7),
    "right": (1.0, 0.15, 0.15),
    "forward": (0.1, 0.75, 0.1),
    "up": (0.25, 0.4, 1.0),
    "pivot": (1.0, 0.5, 0.1),
    "chosen anchor": (0.2, 1.0, 0.3),
    "outscored anchor": (1.0, 1.0, 0.1),
    "refused anchor": (1.0, 0.15, 0.15),
    "trail": (0.5, 0.8, 1.0),
}


class Line(NamedTuple):
    name: str
    start: Vec3
    end: Vec3


def _star(name: str, centre: Vec3, size: float) -> Iterator[Line]:
    for arm in ((size, 0.0, 0.0), (0.0, size, 0.0), (0.0, 0.0, size)):
        yield Line(name, centre - arm, centre + arm)


def debug_lines(
    state: State, mass: float, preview: AnchorPreview | None, trail: deque[Vec3]
) -> Iterator[Line]:
    centre = state.position
    yield Line("velocity", centre, centre + state.velocity * VELOCITY_SCALE)
    for name, force in state.forces.items():
        yield Line(name, centre, centre + force * (FORCE_SCALE / mass))
    for name in ("right", "forward", "up"):
        yield Line(name, centre, centre + getattr(state, name) * 1.2)
    for rope in state.ropes:
        yield Line("pivot", centre, rope.pivot)
        yield from _star("pivot", rope.pivot, 1.5)
    for candidate in preview.candidates if preview else ():
        if candidate.refusal != "out_of_range":
            kind = {None: "chosen", "outscored": "outscored"}.get(candidate.refusal, "refused")
            yield from _star(f"{kind} anchor", candidate.anchor, 0.8)
    for start, end in pairwise(trail):
        yield Line("trail", start, end)
