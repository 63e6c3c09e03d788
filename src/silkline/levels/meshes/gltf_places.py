"""Where a glTF scene puts each vertex: by its nodes, its instances or its skin."""

from collections.abc import Iterator
from functools import reduce
from typing import Any

import numpy as np
import trimesh

from silkline._gltf.accessors import read_accessor
from silkline._gltf.document import Document
from silkline._gltf.meshes import Primitive
from silkline._gltf.scene import NO_PARENT, Scene, read_skin
from silkline.spatial.checks import Floats

INSTANCING, VISIBILITY = "EXT_mesh_gpu_instancing", "KHR_node_visibility"
# A skin that moves nothing by more than this share of the mesh's size only holds it at rest.
AT_REST = 1e-5
_SAME = np.eye(4)
# It has no annotations.
transformations: Any = trimesh.transformations


def _local_matrix(node: Any) -> Floats:
    matrix = np.array(node["matrix"], float).reshape(4, 4).T if "matrix" in node else _SAME
    if "translation" in node:
        matrix = matrix.dot(transformations.translation_matrix(node["translation"]))
    if "rotation" in node:
        matrix = matrix.dot(transformations.quaternion_matrix(np.roll(node["rotation"], 1)))
    if "scale" in node:
        matrix = matrix.dot(np.diag([*node["scale"], 1.0]))
    return matrix


def shown_meshes(document: Document, scene: Scene) -> Iterator[tuple[Any, Floats]]:
    """Each visible node that has a mesh, and its matrix: depth first, from the last child.

    `scene.matrices` differs from these in the last digits, which is enough to make another level.
    """
    shown = set(scene.shown)
    roots = [node for node in scene.shown if scene.parents[node] == NO_PARENT]
    if document.all("scenes"):
        roots = document.item("scenes", document.tree.get("scene", 0)).get("nodes", ())
    waiting: list[tuple[int, tuple[Floats, ...]]] = [(root, ()) for root in roots]
    while waiting:
        index, chain = waiting.pop()
        node = document.item("nodes", index)
        if index not in shown or not _extension(node, VISIBILITY).get("visible", True):
            continue
        shown.remove(index)
        if np.abs((local := _local_matrix(node)) - _SAME).max() > 1e-8:
            chain = (local, *chain)
        waiting += [(child, chain) for child in node.get("children", ())]
        if "mesh" in node:
            matrix = reduce(lambda inner, outer: outer.dot(inner), chain or [_SAME])
            is_single = len(document.item("meshes", node["mesh"])["primitives"]) == 1
            if is_single and scene.parents[index] == NO_PARENT:
                matrix = local
            # Exporters write a scale of 1 as 0.9999999.
            yield node, transformations.fix_rigid(matrix, 1e-5)


def _extension(node: Any, name: str) -> Any:
    return node.get("extensions", {}).get(name, {})


def copy_count(document: Document, node: Any) -> int:
    columns = _extension(node, INSTANCING).get("attributes", {}).values()
    counts = {int(document.item("accessors", each)["count"]) for each in columns}
    if len(counts) > 1:
        raise ValueError("its instances' attributes differ in length")
    return counts.pop() if counts else 1


def _copies(document: Document, node: Any, points: Floats) -> Floats:
    columns = _extension(node, INSTANCING).get("attributes")
    if not columns:
        return points
    copies = np.broadcast_to(points, (copy_count(document, node), *points.shape))
    if "SCALE" in columns:
        copies = copies * read_accessor(document, columns["SCALE"])[:, None]
    if "ROTATION" in columns:
        turns = np.roll(read_accessor(document, columns["ROTATION"]), 1, axis=1)
        matrices = transformations.quaternion_matrix(turns).reshape(-1, 4, 4)
        copies = copies @ matrices[:, :3, :3].transpose(0, 2, 1)
    if "TRANSLATION" in columns:
        copies = copies + read_accessor(document, columns["TRANSLATION"])[:, None]
    return copies.reshape(-1, 3)


def _moved(points: Floats, matrix: Floats) -> Floats:
    return points @ matrix[:3, :3].T + matrix[:3, 3]


def _skinned(primitive: Primitive, points: Floats, matrices: Floats, rigid: Floats) -> Floats:
    sums, totals = np.zeros_like(points), np.zeros((len(points), 1))
    for name, joints in primitive.attributes.items():
        if name.startswith("JOINTS_"):
            weights = primitive.attributes[name.replace("JOINTS", "WEIGHTS")].astype(float)
            for joint, weight in zip(joints.T, weights.T[..., None], strict=True):
                # A joint with no weight may be any number.
                own = matrices[np.where(weight[:, 0] > 0.0, joint, 0).astype(int), :3]
                sums += weight * (np.einsum("nij,nj->ni", own[..., :3], points) + own[..., 3])
                totals += weight
    posed = np.divide(sums, totals, out=rigid.copy(), where=totals > 0.0)
    return rigid if np.abs(posed - rigid).max() <= AT_REST * np.ptp(rigid, axis=0).max() else posed


def vertices_of(
    document: Document, scene: Scene, node: Any, matrix: Floats, primitive: Primitive
) -> Floats:
    """In the scene's space, one copy after another."""
    points = primitive.attributes["POSITION"].astype(float)
    rigid = _moved(_copies(document, node, points), matrix)
    if "skin" not in node or len(rigid) != len(points):
        return rigid
    return _skinned(primitive, points, read_skin(document, scene, node["skin"])[1], rigid)
