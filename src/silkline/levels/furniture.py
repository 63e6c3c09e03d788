"""Trees and street lamps, for maps and the built-in city. Each stands on the ground at z = 0."""

from typing import NamedTuple

import numpy as np

from silkline._core.maths.elementary import sin_cos
from silkline.levels.shapes import split_quads
from silkline.spatial.checks import Floats

BARK, LEAVES = (0.36, 0.27, 0.2), (0.3, 0.48, 0.22)
IRON, LANTERN = (0.2, 0.22, 0.23), (0.96, 0.92, 0.74)
# As shares of a tree's height.
CROWN_RADIUS, CROWN_BASE = 0.28, 0.36
# In metres.
POST_RADIUS, LANTERN_RADIUS, LANTERN_HEIGHT = 0.1, 0.3, 0.55


class Copies(NamedTuple):
    """`n` things of `k` triangles each: `(n, k, 3, 3)` corners, and `(n, k, 3)` colours."""

    triangles: Floats
    colours: Floats


def turned(profile: list[tuple[float, float]], sides: int) -> Floats:
    """The surface that `(radius, height)` pairs, lowest first, sweep round the z axis."""
    # Our own sines are the same on every machine, and so is the level.
    ways = np.array([sin_cos(side * 2.0 * np.pi / sides)[::-1] for side in range(sides)])
    rings = np.array([[(*(radius * way), z) for way in ways] for radius, z in profile])
    after = np.roll(rings, -1, axis=1)
    faces = split_quads(np.stack([rings[:-1], after[:-1], after[1:], rings[1:]], axis=2))
    has_area = (faces != np.roll(faces, 1, axis=1)).any(axis=2).all(axis=1)
    return faces.compress(has_area, axis=0)


def _on_the_ground(places: Floats) -> Floats:
    return np.column_stack([places, np.zeros(len(places))])[:, None, None]


def trees(places: Floats, heights: Floats) -> Copies:
    """At `(n, 2)` places. Each has a width and a shade of its own, which its place decides."""
    trunk = turned([(0.03, 0.0), (0.018, CROWN_BASE + 0.04)], 3)
    crown = turned(
        [(0.0, CROWN_BASE), (CROWN_RADIUS, 0.54), (0.8 * CROWN_RADIUS, 0.84), (0.0, 1.0)], 5
    )
    chance = (np.floor(places) @ [[0.377, 0.731, 0.569], [0.613, 0.293, 0.859]]).round(3) % 1.0
    sizes = np.column_stack([1.0 - 0.2 * chance[:, :2], np.ones(len(places))]) * heights[:, None]
    # Half a turn, so that the trees of a row do not all show the same side.
    sizes[chance[:, 2] < 0.5, :2] *= -1.0
    shades = LEAVES + (chance[:, :1] - 0.5) * (0.14, 0.12, 0.04)
    is_trunk = np.arange(len(trunk) + len(crown))[:, None] < len(trunk)
    return Copies(
        np.concatenate([trunk, crown]) * sizes[:, None, None] + _on_the_ground(places),
        np.where(is_trunk, BARK, shades[:, None]),
    )


def lamps(places: Floats, heights: Floats) -> Copies:
    """At `(n, 2)` places."""
    post = turned([(POST_RADIUS, 0.0), (0.6 * POST_RADIUS, -0.5 * LANTERN_HEIGHT)], 3)
    lantern = turned([(0.0, -LANTERN_HEIGHT), (LANTERN_RADIUS, -0.15), (0.0, -0.001)], 4)
    shape = np.concatenate([post, lantern])
    corners = shape + _on_the_ground(places)
    # All but the post's foot is measured down from the top.
    corners[..., 2] += (shape[..., 2] < 0.0) * heights[:, None, None]
    is_glass = shape[..., 2].min(axis=1, keepdims=True) == -LANTERN_HEIGHT
    return Copies(corners, np.tile(np.where(is_glass, LANTERN, IRON), (len(places), 1, 1)))
