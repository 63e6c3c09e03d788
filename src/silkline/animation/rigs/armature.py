"""A model as its file has it: bones, and meshes in the stance that they were bound in."""

import unicodedata
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from silkline._gltf.document import Document
from silkline._gltf.materials import Material, read_material
from silkline._gltf.meshes import Primitive, check_triangles, read_mesh
from silkline._gltf.scene import NO_PARENT, Scene, read_scene, read_skin
from silkline.animation.rigs.binding import as_bound
from silkline.errors import BadValueError
from silkline.levels.text import plain_text
from silkline.spatial.checks import Floats

UNCARRIED = "meshes that no bone carries"


@dataclass
class Skin:
    """Triangles of one material. Each vertex follows its row of `nodes`, by `weights`."""

    points: Floats
    normals: Floats
    faces: NDArray[np.int64]
    nodes: NDArray[np.int64]
    weights: Floats
    # Linear RGBA, and places on the material's picture.
    colours: Floats
    chart: Floats | None
    material: Material
    is_rigid: bool

    def deform(self, matrices: Floats) -> None:
        """Move each vertex with its nodes, which have a matrix each."""
        blended = np.zeros((len(self.points), 3, 4))
        for nodes, weights in zip(self.nodes.T, self.weights.T, strict=True):
            blended += matrices[nodes, :3] * weights[:, None, None]
        x, y, z, shift = blended.transpose(2, 0, 1)
        self.points = (
            x * self.points[:, :1] + y * self.points[:, 1:2] + z * self.points[:, 2:] + shift
        )
        # These keep a normal square to its surface under any stretch.
        duals = np.stack([np.cross(y, z), np.cross(z, x), np.cross(x, y)], axis=1)
        self.normals = _unit((duals * self.normals[:, :, None]).sum(axis=1))
        if np.median((duals[:, 0] * x).sum(axis=1)) < 0.0:
            self.faces, self.normals = self.faces[:, ::-1], -self.normals


def bone_name(name: object) -> str:
    """As it is typed: a Mac may save a letter and its accent apart."""
    return unicodedata.normalize("NFC", plain_text(name))


def _unit(vectors: Floats) -> Floats:
    return np.asarray(vectors / np.linalg.norm(vectors, axis=1, keepdims=True).clip(1e-300))


def _skin(document: Document, primitive: Primitive, joints: list[int], is_rigid: bool) -> Skin:
    """In the mesh's own space. `nodes` counts within `joints` for now."""
    attributes, faces = primitive.attributes, primitive.faces
    points = attributes["POSITION"].astype(float).reshape(-1, 3)
    normals = attributes.get("NORMAL")
    if normals is None:
        corners, normals = points[faces], np.zeros_like(points)
        facing = np.cross(corners[:, 1] - corners[:, 0], corners[:, 2] - corners[:, 0])
        np.add.at(normals, faces, facing[:, None])
    nodes, weights = np.zeros((len(points), 1), int), np.ones((len(points), 1))
    if not is_rigid:
        sets = [name[-1] for name in sorted(attributes) if name[:-1] == "JOINTS_"]
        nodes = np.hstack([attributes[f"JOINTS_{n}"] for n in sets]).astype(int)
        weights = np.hstack([attributes[f"WEIGHTS_{n}"] for n in sets]).astype(float).clip(0.0)
        # Exporters leave any number in a slot that has no weight.
        nodes[weights == 0.0] = 0
        weights[weights.sum(axis=1) == 0.0, 0] = 1.0
        if not 0 <= nodes.min() <= nodes.max() < len(joints):
            raise ValueError("a vertex follows a joint that its skin does not have")
    material = read_material(document, primitive.material)
    colours = np.tile(material.colour, (len(points), 1))
    if (tint := attributes.get("COLOR_0")) is not None:
        colours[:, : tint.shape[1]] *= tint.clip(0.0, 1.0)
    chart = attributes.get(material.chart) if material.image is not None else None
    if chart is not None:
        chart = chart @ material.chart_transform[:2] + material.chart_transform[2]
    weights /= weights.sum(axis=1, keepdims=True)
    return Skin(points, normals, faces, nodes, weights, colours, chart, material, is_rigid)


class Armature:
    """Nodes go by their numbers in the file. `bones` are those that may have a role."""

    def __init__(self, document: Document) -> None:
        scene, nodes = read_scene(document), document.all("nodes")
        check_triangles(document, scene.shown)
        self.parents = scene.parents
        self.names = [bone_name(node.get("name") or f"#{n}") for n, node in enumerate(nodes)]
        self.children: list[list[int]] = [[] for _ in nodes]
        for node, parent in enumerate(self.parents):
            if parent != NO_PARENT:
                self.children[parent].append(node)
        self.skipped: Counter[str] = Counter()
        placing = [node for node in scene.shown if "mesh" in nodes[node]]
        used = {nodes[node]["skin"] for node in placing if "skin" in nodes[node]}
        scene = as_bound(scene, [read_skin(document, scene, index) for index in used])
        self.places = scene.matrices[:, :3, 3]
        skins = {index: read_skin(document, scene, index) for index in used}
        joints = {joint for members, _ in skins.values() for joint in members}
        # With no skin, it may be a puppet of rigid pieces, and then any node may be a bone.
        self.bones = sorted(joints or scene.shown)
        self.skins = [
            skin for node in placing for skin in self._skins(document, scene, node, skins, joints)
        ]
        if not self.skins:
            raise BadValueError("it has no triangles. Export the mesh along with its skeleton.")
        # How many vertices' worth each node moves.
        self.loads: Any = sum(
            (np.bincount(s.nodes.ravel(), s.weights.ravel(), len(nodes)) for s in self.skins),
            np.zeros(len(nodes)),
        )
        # Every vertex, and the node that has most say in it.
        self.points = np.concatenate([skin.points for skin in self.skins])
        self.owners = np.concatenate(
            [s.nodes[np.arange(len(s.nodes)), s.weights.argmax(axis=1)] for s in self.skins]
        )
        # What is rigid on a skinned model is a prop, such as a sword, and not its body.
        self.is_body = np.concatenate(
            [np.full(len(skin.points), not (skin.is_rigid and joints)) for skin in self.skins]
        )
        if not self.is_body.any():
            self.is_body[:] = True

    def _skins(
        self, document: Document, scene: Scene, node: int, skins: dict[Any, Any], joints: set[int]
    ) -> Iterable[Skin]:
        entry = document.item("nodes", node)
        holder = next((each for each in self.lineage(node) if each in joints or not joints), None)
        for primitive in read_mesh(document, entry):
            is_rigid = "skin" not in entry or "JOINTS_0" not in primitive.attributes
            if not is_rigid:
                members, matrices = skins[entry["skin"]]
            elif holder is not None:
                members, matrices = [holder], scene.matrices[[node]]
            else:
                self.skipped[UNCARRIED] += 1
                continue
            skin = _skin(document, primitive, members, is_rigid)
            skin.deform(matrices)
            skin.nodes = np.array(members)[skin.nodes]
            yield skin

    def lineage(self, node: int) -> list[int]:
        """The node, its parent, and so on."""
        line = []
        while node != NO_PARENT:
            line.append(node)
            node = self.parents[node]
        return line

    def below(self, node: int) -> list[int]:
        """The node and all that it carries, each after its parent."""
        found = [node]
        for each in found:
            found += self.children[each]
        return found

    def fork(self, one: int, other: int) -> int | None:
        """The last node that carries both."""
        line = set(self.lineage(other))
        return next((node for node in self.lineage(one) if node in line), None)

    def points_of(self, nodes: Iterable[int]) -> Floats:
        """The vertices of the body that these have most say in."""
        return np.asarray(self.points[np.isin(self.owners, list(nodes)) & self.is_body])
