"""Simple shapes for the things that modes add."""

import math
from typing import Any

import numpy as np

from silkline.engines.panda3d import meshes, widgets
from silkline.levels import shapes
from silkline.spatial.checks import Floats


def torus(radius: float, thickness: float, sides: int = 40) -> Floats:
    """A torus about the Y axis."""
    around, through = np.meshgrid(
        np.linspace(0, math.tau, sides + 1), np.linspace(0, math.tau, 7), indexing="ij"
    )
    reach = radius + thickness * np.cos(through)
    grid = np.stack(
        [reach * np.cos(around), thickness * np.sin(through), reach * np.sin(around)], axis=-1
    )
    return shapes.sheet(grid)


def solid(parent: Any, triangles: Floats, colour: widgets.Colour, *, glows: bool = False) -> Any:
    path = meshes.soup("prop", triangles, normal=meshes.face_normals(triangles), color=colour)
    path.reparent_to(parent)
    path.set_two_sided(True)
    if glows:
        meshes.make_plain(path)
    return path
