"""Many rays at once."""

from collections.abc import Mapping
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from silkline._core.collision.geometry import Geometry
from silkline._core.collision.rays import ALL_CAST, RayEnd, Vector, cast_rays
from silkline._core.collision.volleys import MOST_RAYS, own_volleys
from silkline._core.runtime.record import Table
from silkline.errors import BadValueError
from silkline.spatial import checks
from silkline.spatial.checks import Floats
from silkline.world._part import Part


class Hits:
    """Where each of many rays met the world, as arrays with a row for each ray."""

    __slots__ = ("_ends", "_parts")

    def __init__(self, ends: NDArray[Any], parts: Mapping[int, Part]) -> None:
        ends.flags.writeable = False
        self._ends, self._parts = ends, parts

    def __len__(self) -> int:
        return len(self._ends)

    @property
    def found(self) -> NDArray[np.bool_]:
        return np.isfinite(self.distances)

    @property
    def distances(self) -> Floats:
        """Infinite for a miss."""
        return self._ends["distance"]

    @property
    def points(self) -> Floats:
        """For a miss, where the ray ended."""
        return self._ends["point"]

    @property
    def normals(self) -> Floats:
        """Each faces its ray. Zero for a miss."""
        return self._ends["normal"]

    @property
    def parts(self) -> NDArray[np.object_]:
        """`Part`s, and `None` for a miss."""
        numbers, places = np.unique(self._ends["part"], return_inverse=True)
        return np.fromiter(map(self._parts.get, numbers.tolist()), object)[places]

    def __reduce__(self) -> tuple[Any, ...]:
        # A part brings its triangles, so those that no ray met are left behind.
        met = self._parts.keys() & np.unique(self._ends["part"]).tolist()
        return Hits, (self._ends, {number: self._parts[number] for number in met})

    def __repr__(self) -> str:
        return f"<Hits: {np.count_nonzero(self.found)} of {len(self)} rays>"


def cast_many(
    view: Geometry,
    parts: Mapping[int, Part],
    origins: ArrayLike,
    directions: ArrayLike,
    reach: float,
) -> Hits:
    starts, ways = (
        checks.one_or_many(origins, "origins"),
        checks.one_or_many(directions, "directions"),
    )
    if max(starts.ndim, ways.ndim) > 2:
        raise BadValueError("Give the rays as (n, 3) arrays: use reshape(-1, 3) on a grid of them.")
    if starts.ndim == ways.ndim == 2 and len(starts) != len(ways):
        raise BadValueError(
            f"There are {len(starts)} origins for {len(ways)} directions. Give one each, or "
            "a single vector, of shape (3,), for all."
        )
    count = np.broadcast_shapes(starts.shape, ways.shape, (1, 3))[0]
    rays, ends = (Table.over(Vector, starts), Table.over(Vector, ways)), Table(RayEnd, count)
    for first in range(0, count, MOST_RAYS):
        row = cast_rays(view, *rays, reach, ends, own_volleys(), first)
        if row != ALL_CAST:
            raise BadValueError(f"The direction of ray {row} is zero. Give it any other length.")
    # A part may be removed before it is asked for. Keep all, or those met, whichever is quicker.
    numbers = parts.keys() if len(parts) < count else parts.keys() & ends.columns["part"].tolist()
    return Hits(ends.columns, {number: parts[number] for number in list(numbers)})
