"""Puts a skeleton that was saved in the middle of a clip back as its skin was bound."""

import numpy as np

from silkline._gltf.scene import NO_PARENT, Scene
from silkline.spatial.checks import Floats

# A bone is posed if one of its axes is further than this cosine from where it was bound.
UNTURNED = 0.996
# A skin describes its skeleton if most of its bones are as long in both, to within a tolerance.
MOST, TOLERANCE = 0.75, 0.05


def _lengths(matrix: Floats) -> Floats:
    """Of its three axes, and of its move."""
    return np.asarray(np.linalg.norm(matrix[:3], axis=0))


def as_bound(scene: Scene, skins: list[tuple[list[int], Floats]]) -> Scene:
    """Each bone keeps the scale that it was saved with, which may be what shapes the character."""
    matrices, parents = scene.matrices, scene.parents
    is_solid = np.linalg.matrix_rank(matrices[:, :3, :3]) == 3
    saved = {
        node: np.linalg.solve(matrices[parents[node]], matrices[node])
        for node in scene.shown
        if parents[node] != NO_PARENT and is_solid[parents[node]]
    }
    bound = {}
    for joints, moves in skins:
        binds = {
            joint: np.linalg.solve(matrices[joint], move)
            for joint, move in zip(joints, moves, strict=True)
            if is_solid[joint] and np.linalg.matrix_rank(move) == 4
        }
        for joint, bind in binds.items():
            # Some exporters leave the matrix of a joint that moves no skin as the identity.
            if joint in saved and parents[joint] in binds and not np.allclose(bind, np.eye(4)):
                bound[joint] = binds[parents[joint]] @ np.linalg.inv(bind)
    agreeing, is_posed = 0, False
    for joint, local in bound.items():
        was, now = _lengths(local), _lengths(saved[joint])
        local[:3, :3] *= now[:3] / was[:3]
        agreeing += abs(was[3] - now[3]) <= TOLERANCE * now[3]
        cosines = (local[:3, :3] * saved[joint][:3, :3]).sum(axis=0) / now[:3] ** 2
        is_posed |= cosines.min() < UNTURNED
    if not is_posed or agreeing < MOST * len(bound):
        return scene
    matrices = matrices.copy()
    for node, local in (saved | bound).items():
        matrices[node] = matrices[parents[node]] @ local
    return scene._replace(matrices=matrices)
