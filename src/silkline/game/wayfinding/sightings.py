"""Where a mode's marks lie from the hero, and which of them are worth showing."""

import math
from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from silkline.game.modes.mode import Mark
from silkline.spatial import bearing
from silkline.spatial.values import Vec3

# A mark is above or below when it is so by this many metres.
LEVEL = 10.0
# Of each kind, so many of the nearest are pointed to from afar. A level has dozens of finds.
MOST_POINTED_TO = {"goal": 2, "find": 3, "threat": 8}


class Sighting(NamedTuple):
    mark: Mark
    # Degrees to the right of the look, and metres on the map.
    angle: float
    range: float
    # 1 for above, -1 for below, and else 0.
    rise: int
    is_pointed_to: bool


def sightings(marks: list[Mark], place: Vec3, look: Vec3) -> list[Sighting]:
    """The nearest first."""
    if not marks:
        return []
    seen = bearing(place, look, np.array([mark.position for mark in marks]))
    angles, distances, elevations = seen.angle, seen.distance, np.radians(seen.elevation)
    ranges, heights = distances * np.cos(elevations), distances * np.sin(elevations)
    rises = (np.sign(heights) * (np.abs(heights) > LEVEL)).astype(int)
    rows = zip(marks, angles.tolist(), ranges.tolist(), rises.tolist(), strict=True)
    counts: Counter[str] = Counter()
    found = []
    for mark, angle, far, rise in sorted(rows, key=lambda row: row[2]):
        counts[mark.kind] += 1
        is_pointed_to = counts[mark.kind] <= MOST_POINTED_TO[mark.kind]
        found.append(Sighting(mark, angle, far, rise, is_pointed_to))
    return found


def north_of(look: Vec3) -> float:
    """Degrees to the right of the look."""
    return float(bearing((0.0, 0.0, 0.0), look, (0.0, 1.0, 0.0)).angle)


def on_a_dial(
    seen: list[Sighting], metres: float, radius: float
) -> Iterator[tuple[Sighting, float, float]]:
    """Places right of and above the middle of a round map that shows `metres` to its rim."""
    for each in seen:
        if each.is_pointed_to or each.range <= metres:
            out, turn = radius * min(each.range / metres, 1.0), math.radians(each.angle)
            yield each, out * math.sin(turn), out * math.cos(turn)


def in_words(metres: float) -> str:
    """In steps that are coarse enough to read on the move."""
    return f"{5 * round(metres / 5)} m" if metres < 995.0 else f"{metres / 1000.0:.1f} km"
