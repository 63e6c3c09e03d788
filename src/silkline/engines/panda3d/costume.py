"""The hero's mesh: a courier in a moth's helmet, with a scarf and a spool of silk.

It is built standing with its arms down, about the capsule's centre, from rings that are joined
into tubes. Each ring follows one bone, or two at a joint.
"""

import math
from collections.abc import Callable, Sequence
from functools import cache
from typing import Any, NamedTuple

import numpy as np

from silkline.animation import scarf
from silkline.animation.rigs.model import Piece
from silkline.animation.skeleton import ROLES, SIDES, STANDARD

Colour = tuple[float, float, float]
Paint = Colour | Callable[[float, float, float], Colour]

JACKET, PANEL, TROUSERS = (0.0, 0.72, 0.72), (0.03, 0.3, 0.4), (0.09, 0.1, 0.2)
SHELL, GOLD, VISOR = (0.95, 0.95, 0.92), (1.0, 0.72, 0.08), (0.05, 0.06, 0.14)

SCARF_LINKS, SCARF_LINK = len(scarf.LINKS), scarf.LINK_LENGTH
# Where each bone starts.
JOINTS = {role: STANDARD.joints[role] for role in ROLES} | scarf.LINKS


class Ring(NamedTuple):
    """A slice at `along` on a tube's axis. Its paint covers the stretch to the next ring."""

    along: float
    width: float
    depth: float
    paint: Paint
    bones: str
    # How far the ring's centre is from the tube's axis, along its depth.
    offset: float = 0.0


class Mesh:
    def __init__(self) -> None:
        self.rows: list[list[float]] = []
        self.bones: list[tuple[str, ...]] = []
        self.faces: list[int] = []

    def tube(
        self,
        origin: Sequence[float],
        rings: list[Ring],
        axis: Sequence[float] = (0, 0, 1),
        sides: int = 16,
    ) -> None:
        way = np.divide(axis, np.linalg.norm(axis))
        across = np.array([1.0, 0.0, 0.0]) - way * way[0]
        across /= np.linalg.norm(across)
        ahead, turns = np.cross(way, across), np.linspace(0.0, math.tau, sides + 1)[:, None]
        grid = np.array(
            [
                np.asarray(origin)
                + way * ring.along
                + across * ring.width * np.cos(turns)
                + ahead * (ring.offset + ring.depth * np.sin(turns))
                for ring in rings
            ]
        )
        around = np.roll(grid[:, :-1], -1, axis=1) - np.roll(grid[:, :-1], 1, axis=1)
        normals = np.cross(
            np.concatenate([around, around[:, :1]], axis=1), np.gradient(grid, axis=0)
        )
        normals /= np.linalg.norm(normals, axis=2, keepdims=True).clip(1e-12)
        # Every quad has its own corners, so that the paint has sharp edges.
        for level, side in np.ndindex(len(rings) - 1, sides):
            corners = [(level, side), (level, side + 1), (level + 1, side + 1), (level + 1, side)]
            paint: Any = rings[level].paint
            middle = np.mean([grid[corner] for corner in corners], axis=0)
            colour = paint(*middle) if callable(paint) else paint
            self.faces += [len(self.rows) + n for n in (0, 1, 2, 0, 2, 3)]
            self.rows += [[*grid[corner], *normals[corner], *colour, 1.0] for corner in corners]
            self.bones += [tuple(rings[corner[0]].bones.split("+")) for corner in corners]


def _jacket(x: float, y: float, z: float) -> Colour:
    if abs(x) > 0.115 and z < 0.42 and abs(y) < 0.075:
        return PANEL
    return SHELL if y > 0.0 and abs(x) < 0.035 else JACKET


def _helmet(x: float, y: float, z: float) -> Colour:
    if y > 0.02 and 0.715 < z < 0.795:
        return VISOR
    return JACKET if abs(x) < 0.025 and (z > 0.79 or y < 0.0) else SHELL


def _trunk(mesh: Mesh) -> None:
    mesh.tube(
        (0, 0, 0),
        [
            Ring(-0.085, 0.01, 0.01, TROUSERS, "hips"),
            Ring(-0.05, 0.12, 0.09, TROUSERS, "hips", -0.005),
            Ring(0.03, 0.168, 0.118, TROUSERS, "hips", -0.012),
            Ring(0.095, 0.152, 0.106, GOLD, "hips"),
            Ring(0.1, 0.16, 0.114, GOLD, "hips"),
            Ring(0.135, 0.152, 0.11, _jacket, "hips+spine"),
            Ring(0.2, 0.138, 0.1, _jacket, "spine"),
            Ring(0.3, 0.158, 0.112, _jacket, "spine+chest", 0.005),
            Ring(0.41, 0.185, 0.128, _jacket, "chest", 0.01),
            Ring(0.48, 0.2, 0.118, SHELL, "chest", 0.005),
            Ring(0.535, 0.175, 0.09, SHELL, "chest"),
            Ring(0.57, 0.08, 0.07, VISOR, "chest"),
            Ring(0.68, 0.05, 0.055, VISOR, "head"),
        ],
    )
    collar = [(0.55, 0.075), (0.565, 0.108), (0.6, 0.112), (0.635, 0.088), (0.645, 0.05)]
    mesh.tube((0, 0, 0), [Ring(z, r, r, GOLD, "chest") for z, r in collar])
    spool = [
        (0.08, 0.1, PANEL),
        (0.135, 0.105, PANEL),
        (0.136, 0.085, SHELL),
        (0.175, 0.085, PANEL),
        (0.176, 0.1, PANEL),
        (0.19, 0.097, SHELL),
        (0.192, 0.075, PANEL),
        (0.193, 0.055, GOLD),
        (0.205, 0.035, GOLD),
        (0.21, 0.002, GOLD),
    ]
    mesh.tube((0, 0, 0.36), [Ring(y, r, r, paint, "chest") for y, r, paint in spool], (0, -1, 0))


def _head(mesh: Mesh) -> None:
    slices = [
        (0.63, 0.02),
        (0.645, 0.06),
        (0.68, 0.092),
        (0.715, 0.106),
        (0.755, 0.112),
        (0.795, 0.108),
        (0.835, 0.09),
        (0.865, 0.058),
        (0.88, 0.003),
    ]
    mesh.tube(
        (0, 0.012, 0), [Ring(z, r * 0.95, r * 1.12, _helmet, "head") for z, r in slices], sides=20
    )
    for sign in SIDES.values():
        feather = [(0.0, 0.008), (0.05, 0.01), (0.11, 0.026), (0.17, 0.02), (0.23, 0.001)]
        rings = [Ring(along, width, 0.008, GOLD, "head") for along, width in feather]
        mesh.tube((sign * 0.07, 0.03, 0.82), rings, (sign * 0.42, -0.7, 0.65), sides=6)


def _limbs(mesh: Mesh, side: str) -> None:
    arm, forearm, thigh, shin, foot = (
        f"{side}_{part}" for part in ("upper_arm", "lower_arm", "upper_leg", "lower_leg", "foot")
    )
    mesh.tube(
        (JOINTS[arm][0], 0, 0),
        [
            Ring(-0.165, 0.005, 0.005, VISOR, forearm),
            Ring(-0.15, 0.03, 0.04, VISOR, forearm),
            Ring(-0.1, 0.038, 0.052, VISOR, forearm),
            Ring(-0.055, 0.03, 0.034, GOLD, forearm),
            Ring(-0.05, 0.044, 0.046, GOLD, forearm),
            Ring(-0.02, 0.046, 0.048, SHELL, forearm),
            Ring(0.11, 0.056, 0.058, JACKET, forearm),
            Ring(0.115, 0.048, 0.05, JACKET, forearm),
            Ring(0.2, 0.046, 0.048, JACKET, f"{arm}+{forearm}"),
            Ring(0.31, 0.057, 0.062, JACKET, arm),
            Ring(0.41, 0.06, 0.064, SHELL, arm),
            Ring(0.48, 0.073, 0.076, SHELL, arm),
            Ring(0.535, 0.054, 0.058, SHELL, arm),
            Ring(0.56, 0.003, 0.003, SHELL, arm),
        ],
        sides=12,
    )

    def striped(x: float, y: float, z: float) -> Colour:
        return JACKET if abs(x) > 0.1 and abs(y) < 0.035 else TROUSERS

    mesh.tube(
        (JOINTS[thigh][0], 0, 0),
        [
            Ring(-0.85, 0.04, 0.045, SHELL, foot),
            Ring(-0.79, 0.043, 0.05, SHELL, shin),
            Ring(-0.62, 0.062, 0.07, GOLD, shin, -0.008),
            Ring(-0.585, 0.068, 0.076, striped, shin, -0.01),
            Ring(-0.58, 0.06, 0.068, striped, shin, -0.01),
            Ring(-0.5, 0.062, 0.068, striped, shin, -0.008),
            Ring(-0.41, 0.06, 0.064, striped, f"{thigh}+{shin}"),
            Ring(-0.28, 0.078, 0.085, striped, thigh),
            Ring(-0.1, 0.09, 0.1, striped, thigh),
            Ring(0.02, 0.082, 0.098, striped, f"{thigh}+hips"),
            Ring(0.08, 0.03, 0.04, TROUSERS, "hips"),
        ],
        sides=14,
    )

    def soled(x: float, y: float, z: float) -> Colour:
        return GOLD if z < -0.875 else SHELL

    shoe = [
        (-0.075, 0.003, 0.003),
        (-0.06, 0.04, 0.04),
        (0.02, 0.05, 0.05),
        (0.12, 0.052, 0.036),
        (0.18, 0.035, 0.024),
        (0.195, 0.003, 0.003),
    ]
    rings = [Ring(y, width, depth, soled, foot, 0.05 - depth) for y, width, depth in shoe]
    mesh.tube((JOINTS[foot][0], 0, -0.85), rings, (0, 1, 0), sides=10)


def _scarf(mesh: Mesh) -> None:
    last = SCARF_LINKS - 1
    rings = [Ring(-SCARF_LINK * SCARF_LINKS, 0.004, 0.004, GOLD, f"scarf{last}")]
    for link in range(last, -1, -1):
        bones = f"scarf{link}+scarf{max(link - 1, 0)}"
        rings.append(Ring(-SCARF_LINK * link, 0.035 + 0.008 * link, 0.012, GOLD, bones))
    mesh.tube(JOINTS["scarf0"], rings, sides=6)


def build() -> Mesh:
    mesh = Mesh()
    _trunk(mesh)
    _head(mesh)
    _scarf(mesh)
    for side in SIDES:
        _limbs(mesh, side)
    return mesh


@cache
def piece() -> Piece:
    mesh, numbers = build(), {bone: number for number, bone in enumerate(JOINTS)}
    # Vertices that are alike are skinned once.
    pairs = [(numbers[names[0]], numbers[names[-1]]) for names in mesh.bones]
    rows, corners = np.unique(np.hstack([mesh.rows, pairs]), axis=0, return_inverse=True)
    points, normals, colours, bones = np.split(rows, [3, 6, 10], axis=1)
    faces = corners.ravel()[mesh.faces].reshape(-1, 3)
    return Piece(points, normals, colours, faces, bones.astype(int), np.full(bones.shape, 0.5))
