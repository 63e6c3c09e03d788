"""What the near buildings hide: how high their walls rise in each direction from the eye."""

import math
from typing import Any

import numpy as np
from numpy.typing import NDArray

from silkline.levels.level import Kind, Level
from silkline.spatial.checks import Floats
from silkline.spatial.values import Triple

# Rays go out all round, about two pixels apart at 720p. Each sector keeps the lowest of its own.
SECTORS, RAYS_A_SECTOR = 256, 8
RAYS = SECTORS * RAYS_A_SECTOR
# Nothing spans more than half of the sectors and two, which is under 2 to this power.
POWERS = 8
# Only what is behind a wall is hidden, so there is a horizon for each of these rings round the eye.
# Ring `n` is `n * n * RING` metres out.
RINGS, RING = 14, 2.0
REACH = (RINGS - 1) ** 2 * RING
# In metres: a lower wall hides too little to count, and the walls in reach are listed this often.
LOWEST_WALL, RELIST = 6.0, 40.0
# A wall whose foot is this near the ground, in metres, has no gap under it.
FOOTING = 0.05
# A wall is seen edge on if its length times its distance from the eye is less, in square metres.
EDGE_ON = 0.01
_WAYS = np.exp(2j * np.pi * np.arange(RAYS) / RAYS).astype(np.complex64)
_POWERS = np.log2(np.arange(SECTORS).clip(1)).astype(np.int32)
_CELLS = np.arange(RAYS).reshape(RAYS_A_SECTOR, SECTORS).T.ravel()


def runs(firsts: NDArray[Any], counts: NDArray[Any]) -> NDArray[np.intp]:
    """So many numbers from each first, one run after another."""
    ends = counts.cumsum()
    numbers: NDArray[np.intp] = (firsts - ends + counts).repeat(counts)
    return numbers + np.arange(len(numbers))


def _walls(level: Level) -> tuple[NDArray[np.complex128], NDArray[np.complex128], Floats]:
    """The left end, the right end and the top of each wall that is level and meets the ground."""
    corners = level.triangles[level.kinds == Kind.BUILDING] if len(level.kinds) else level.triangles
    # The lowest corner comes first, and the winding is kept.
    order = (corners[..., 2].argmin(axis=1)[:, None] + np.arange(3)) % 3
    corners = np.take_along_axis(corners, order[..., None], axis=1)
    foot, right, left = (corners[..., 0] + 1j * corners[..., 1]).T
    bottoms, tops, other_tops = corners[..., 2].T
    grounds: Any = 0.0
    if level.terrain:
        grounds = level.terrain.height_at(corners[..., :2]).min(axis=1)
    is_wall = ((foot == left) ^ (foot == right)) & (tops == other_tops)
    is_wall &= (bottoms <= grounds + FOOTING) & (tops >= grounds + LOWEST_WALL)
    return left[is_wall], right[is_wall], tops[is_wall]


class Horizon:
    """Places on the map are complex numbers: east, and north times `1j`."""

    def __init__(self, level: Level) -> None:
        self._walls = self._near = _walls(level)
        self._listed_at, self._here, self._height = complex(math.inf), 0j, 0.0
        # The least slope, by power of two sectors, by ring and by first sector.
        self._lowest = np.full((POWERS, RINGS, SECTORS), -np.inf, np.float32)

    def look_from(self, eye: Triple, look: Triple) -> None:
        """Walls that are behind the eye are left out, and so hide nothing."""
        self._here, self._height = complex(eye[0], eye[1]), eye[2]
        slopes, lowest = self._slopes(complex(look[0], look[1])), self._lowest
        for ring in range(1, RINGS):
            np.maximum(slopes[ring], slopes[ring - 1], out=slopes[ring])
        slopes.min(axis=1, out=lowest[0])
        for power in range(POWERS - 1):
            halves, step = lowest[power], 1 << power
            np.minimum(halves[:, :-step], halves[:, step:], out=lowest[power + 1, :, :-step])
            np.minimum(halves[:, -step:], halves[:, :step], out=lowest[power + 1, :, -step:])

    def hides(self, cylinders: NDArray[np.float32]) -> NDArray[np.bool_]:
        """Which are wholly behind walls. The rows are their easts, norths, radii and tops."""
        easts, norths = cylinders[0] - self._here.real, cylinders[1] - self._here.imag
        radii, rises = cylinders[2], cylinders[3] - self._height
        distances = np.sqrt(easts * easts + norths * norths)
        nearest = np.maximum(distances - radii, 1e-3)
        slopes = rises / np.where(rises > 0.0, nearest, distances + radii)
        middles = np.arctan2(norths, easts) * (SECTORS / math.tau) + SECTORS
        halves = np.arcsin(radii / (nearest + radii)) * (SECTORS / math.tau) + 1.0 / RAYS_A_SECTOR
        firsts, ends = (middles - halves).astype(np.int32), (middles + halves).astype(np.int32) + 1
        rings = np.minimum(np.sqrt(nearest / RING), RINGS - 1).astype(np.int32)
        # Two spans of a power of two sectors cover any span.
        powers = _POWERS.take(ends - firsts)
        rows = (powers * RINGS + rings) * SECTORS
        one, other = (
            self._lowest.take(rows + (each & (SECTORS - 1)))
            for each in (firsts, ends - (1 << powers))
        )
        is_hidden: NDArray[np.bool_] = slopes < np.minimum(one, other)
        return is_hidden

    def _slopes(self, heading: complex) -> NDArray[np.float32]:
        """Up to the highest wall's top, by ring, by ray of a sector and by sector."""
        here, height = self._here, self._height
        if abs(here - self._listed_at) > RELIST:
            lefts, rights, tops = self._walls
            is_near = np.abs((lefts + rights) / 2.0 - here) < REACH
            self._near, self._listed_at = (lefts[is_near], rights[is_near], tops[is_near]), here
        lefts, rights, tops = self._near[0] - here, self._near[1] - here, self._near[2]
        turns = lefts * rights.conj()
        ahead = np.maximum((lefts * heading.conjugate()).real, (rights * heading.conjugate()).real)
        facing = np.flatnonzero((turns.imag > EDGE_ON) & (ahead > 0.0))
        lefts, rights, turns, tops = lefts[facing], rights[facing], turns[facing], tops[facing]
        starts = np.angle(rights) * (RAYS / math.tau)
        firsts = np.ceil(starts).astype(np.intp)
        counts = np.ceil(starts + np.angle(turns) * (RAYS / math.tau)).astype(np.intp) - firsts
        rays = runs(firsts, counts) & (RAYS - 1)
        # One over the distance along a ray is linear in the ray's direction.
        leans = ((lefts - rights) / turns.imag).astype(np.complex64).repeat(counts)
        nearness = np.maximum((leans * _WAYS.take(rays).conj()).imag, 1e-6)
        rings = np.minimum(np.sqrt(1.0 / RING / nearness) + 1.0, RINGS).astype(np.intp)
        cells = rings * RAYS + _CELLS.take(rays)
        # The last ring takes the walls that are out of reach.
        slopes = np.full((RINGS + 1) * RAYS, -np.inf, np.float32)
        rises = (tops - height).astype(np.float32).repeat(counts)
        np.maximum.at(slopes, cells, rises * nearness)
        return slopes.reshape(-1, RAYS_A_SECTOR, SECTORS)[:RINGS]
