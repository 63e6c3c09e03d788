"""Cuts scenery into tiles, so that what is out of view is never sent to be drawn."""

import math
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike
from panda3d import core

from silkline.engines.panda3d import meshes
from silkline.spatial.checks import Floats

# In metres. Smaller tiles are culled more closely, but each costs a draw call.
TILE = 150.0
# Trees and fixtures are drawn only this far off, in metres, times a quality's `detail`.
SMALL_THINGS_RANGE = 280.0


class Range(NamedTuple):
    """Between what distances, in metres, the `Sifter` shows some tiles."""

    nearest: float = 0.0
    furthest: float = math.inf
    # What is solid is never seen from behind, and a speck of it can be left out.
    is_solid: bool = True


def ranged(tiles: Any, seen: Range) -> Any:
    tiles.set_python_tag("range", seen)
    return tiles


def range_of(tiles: Any) -> Range:
    return tiles.get_python_tag("range") or Range()


def tiled(
    corners: Floats,
    homes: Floats | None = None,
    **attributes: ArrayLike,
) -> Any:
    """Like `meshes.soup`.

    `homes` is the column and the row of each triangle's tile, where its place is not to decide.
    """
    columns = {
        name: np.broadcast_to(values, (len(corners), 3, np.shape(values)[-1]))
        for name, values in attributes.items()
    }
    homes = np.floor(corners[:, 0, :2] / TILE) if homes is None else homes
    root, tiles = core.NodePath("tiles"), homes @ (1.0, 1e6)
    order = np.argsort(tiles, kind="stable")
    for chosen in filter(len, np.split(order, np.flatnonzero(np.diff(tiles[order])) + 1)):
        own = {name: values[chosen] for name, values in columns.items()}
        tile = meshes.soup("tile", corners[chosen], shares_corners=True, **own)
        tile.reparent_to(root)
        tile.node().set_bounds_type(core.BoundingVolume.BT_box)
    return root


def lod_scale(reach: float) -> float:
    """For a camera to see small things `reach` times as far. Panda3D scales squared distances."""
    return 1.0 / (reach * reach)


def only_when_near(tiles: Any) -> Any:
    for tile in list(tiles.children):
        switch = core.LODNode("near")
        switch.add_switch(SMALL_THINGS_RANGE, 0.0)
        switch.center = tile.get_bounds().get_approx_center()
        tile.reparent_to(tiles.attach_new_node(switch))
    return ranged(tiles, Range(furthest=SMALL_THINGS_RANGE))
