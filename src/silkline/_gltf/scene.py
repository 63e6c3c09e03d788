"""The tree of nodes, and where each one is."""

from typing import Any, NamedTuple

import numpy as np

from silkline._gltf.accessors import read_accessor
from silkline._gltf.document import Document
from silkline.errors import BadValueError
from silkline.spatial import rotations
from silkline.spatial.checks import Floats

NO_PARENT = -1


class Scene(NamedTuple):
    """`parents` and `matrices` cover every node. A matrix takes a column to the scene's space."""

    parents: list[int]
    matrices: Floats
    # The nodes of the scene that is shown, each after its parent.
    shown: list[int]


def _local_matrices(nodes: list[Any]) -> Floats:
    def column(name: str, default: tuple[float, ...]) -> Floats:
        values = [node.get(name, default) for node in nodes]
        return np.array(values, float).reshape(len(nodes), len(default))

    turns = np.roll(column("rotation", (0, 0, 0, 1)), 1, axis=1)
    turns /= np.linalg.norm(turns, axis=1, keepdims=True).clip(1e-30)
    matrices = np.tile(np.eye(4), (len(nodes), 1, 1))
    for axis, sizes in enumerate(column("scale", (1, 1, 1)).T):
        matrices[:, :3, axis] = rotations.rotate(turns, np.eye(3)[axis]) * sizes[:, None]
    matrices[:, :3, 3] = column("translation", (0, 0, 0))
    for index, node in enumerate(nodes):
        if "matrix" in node:
            matrices[index] = np.array(node["matrix"], float).reshape(4, 4).T
    return matrices


def read_scene(document: Document) -> Scene:
    nodes = document.all("nodes")
    parents = [NO_PARENT] * len(nodes)
    for index, node in enumerate(nodes):
        for child in node.get("children", ()):
            document.item("nodes", child)
            if parents[child] not in (NO_PARENT, index):
                raise ValueError("a node has two parents")
            parents[child] = index
    order: list[int] = []
    generation = roots = [index for index, parent in enumerate(parents) if parent == NO_PARENT]
    with np.errstate(all="ignore"):
        matrices = _local_matrices(nodes)
        for _ in range(document.limits.depth):
            order += generation
            generation = sorted({c for node in generation for c in nodes[node].get("children", ())})
            matrices[generation] = matrices[[parents[n] for n in generation]] @ matrices[generation]
    if len(order) < len(nodes):
        raise BadValueError(
            f"its nodes loop, or nest more than {document.limits.depth} deep. Flatten the scene."
        )
    if not np.isfinite(matrices).all():
        raise ValueError("a node's place is not finite")
    if document.all("scenes"):
        roots = document.item("scenes", document.tree.get("scene", 0)).get("nodes", ())
    shown = set(roots)
    for node in order:
        if parents[node] in shown:
            shown.add(node)
    return Scene(parents, matrices, [node for node in order if node in shown])


def read_skin(document: Document, scene: Scene, index: Any) -> tuple[list[int], Floats]:
    """A skin's joints, and for each the matrix from the mesh's space to the scene's."""
    skin = document.item("skins", index)
    joints = [int(joint) for joint in skin["joints"] if document.item("nodes", joint) is not None]
    matrices = scene.matrices[joints]
    if "inverseBindMatrices" in skin:
        binds = read_accessor(document, skin["inverseBindMatrices"])[: len(joints)]
        matrices = matrices @ binds.reshape(len(joints), 4, 4).transpose(0, 2, 1)
    return joints, matrices
