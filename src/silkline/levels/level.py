"""What a file or the generator gives to a `World`."""

from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, field
from enum import IntEnum
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from silkline.levels.spawn import Spawn
from silkline.levels.terrain.ground import Terrain
from silkline.spatial.checks import Floats

MOST_BYTES, MOST_TRIANGLES, MOST_BUILDINGS = 500_000_000, 10_000_000, 300_000
# A map's projection uses the machine's maths library, and so differs by a nanometre from one
# machine to the next. Rounding to this, in metres, gives bodies the same triangles on each.
MAP_GRAIN = 1.0 / 32768.0

# From (n, 2) longitudes and latitudes to (n, 2) metres.
Projection = Callable[[Floats], Floats]


def rounded_in_plan(corners: Floats) -> Floats:
    rounded = corners.copy()
    # Adding zero clears the sign of a negative zero.
    rounded[..., :2] = np.round(corners[..., :2] / MAP_GRAIN) * MAP_GRAIN + 0.0
    return rounded


class Kind(IntEnum):
    """What a triangle is part of. A fixture is a lamp, a mast, a tank or the like."""

    BUILDING = 0
    ROOF = 1
    TREE = 2
    FIXTURE = 3
    BRIDGE = 4


class Street(NamedTuple):
    points: Floats
    width: float


class Carriageway(NamedTuple):
    """A way for cars. On a bridge, `deck` is its number in `owners` and `width` is the deck's."""

    points: Floats
    width: float
    # Then it runs from the first point to the last.
    is_one_way: bool = False
    deck: int | None = None


class Surface(NamedTuple):
    """A piece of a mesh as it is drawn. `colours` broadcasts to `(n, 3, 4)`."""

    triangles: Floats
    colours: Floats
    uv: Floats | None
    # A Pillow image.
    picture: Any


@dataclass
class Level:
    name: str = "world"
    # What made it: a `seed`, or a `file` and its `options`.
    source: dict[str, Any] = field(default_factory=dict)
    triangles: Floats = field(default_factory=lambda: np.empty((0, 3, 3)))
    # The building, tree, lamp or bridge that each triangle belongs to.
    owners: NDArray[np.int64] = field(default_factory=lambda: np.empty(0, np.int64))
    # With detail, and else empty: each triangle's `Kind`, and its red, green and blue from 0 to 1,
    # which are NaN where the map gives none.
    kinds: NDArray[np.int8] = field(default_factory=lambda: np.empty(0, np.int8))
    colours: Floats = field(default_factory=lambda: np.empty((0, 3)))
    surfaces: list[Surface] = field(default_factory=list)
    has_ground: bool = False
    # The ground, unless it is flat and at 0. `triangles` stand on it, and do not include it.
    terrain: Terrain | None = None
    # Whether bodies collide with its corners as `rounded_in_plan` gives them.
    is_rounded: bool = False
    # Best first.
    routes: dict[str, Floats] = field(default_factory=dict)
    spawns: list[Spawn] = field(default_factory=list)
    # For drawing only: the streets, and the parks as flat (n, 3, 2) triangles.
    streets: list[Street] = field(default_factory=list)
    parks: Floats = field(default_factory=lambda: np.empty((0, 3, 2)))
    # Where cars may drive, unless that is simply on every street.
    carriageways: list[Carriageway] | None = None
    # With detail: rivers, lakes and the sea, as flat (n, 3, 2) triangles. The ground goes on under.
    water: Floats = field(default_factory=lambda: np.empty((0, 3, 2)))
    # What lies seaward of the coastline, piers and all, in the same form.
    sea: Floats = field(default_factory=lambda: np.empty((0, 3, 2)))
    projection: Projection | None = None
    credit: str = ""
    # What was read, guessed and skipped.
    tally: Counter[str] = field(default_factory=Counter)
