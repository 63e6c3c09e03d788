"""A mesh's primitives as triangles, whether listed, in strips, in fans or compressed."""

from collections.abc import Iterable
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from silkline._gltf.accessors import as_declared, read_accessor
from silkline._gltf.document import Document
from silkline.errors import BadValueError

TRIANGLES, STRIP, FAN = 4, 5, 6
DRACO = "KHR_draco_mesh_compression"


class Primitive(NamedTuple):
    """`attributes` has glTF's names, and only the vertices that `faces` uses."""

    attributes: dict[str, NDArray[Any]]
    faces: NDArray[np.int64]
    material: int | None


def triangle_count(document: Document, primitive: Any) -> int:
    if "POSITION" not in primitive["attributes"]:
        return 0
    source = primitive.get("indices", primitive["attributes"]["POSITION"])
    corners, mode = document.item("accessors", source)["count"], primitive.get("mode", TRIANGLES)
    return int(corners // 3 if mode == TRIANGLES else max(corners - 2, 0) * (mode in (STRIP, FAN)))


def check_triangles(document: Document, nodes: Iterable[int]) -> None:
    """Refuse too many, before any is read. A mesh counts once for each node that places it."""
    sizes = {
        id(mesh): sum(triangle_count(document, each) for each in mesh["primitives"])
        for mesh in document.all("meshes")
    }
    placed = (document.item("nodes", node).get("mesh") for node in nodes)
    count = sum(sizes[id(document.item("meshes", mesh))] for mesh in placed if mesh is not None)
    if count > document.limits.triangles:
        raise BadValueError(
            f"it has {count:,} triangles, and the limit is {document.limits.triangles:,}. "
            "Decimate it, or export less."
        )


def _faces(corners: NDArray[Any], mode: int) -> NDArray[Any]:
    if mode == TRIANGLES:
        return corners[: len(corners) // 3 * 3].reshape(-1, 3)
    first = np.arange(len(corners) - 2)
    if mode == FAN:
        return np.asarray(corners[np.column_stack([first + 1, first + 2, first * 0])])
    # Every other triangle of a strip is turned over, so that all face the same way.
    odd = first % 2
    return np.asarray(corners[np.column_stack([first + 2 * odd, first + 1, first + 2 - 2 * odd])])


def _decompressed(document: Document, primitive: Any) -> tuple[dict[str, Any], NDArray[Any]]:
    import DracoPy

    packing = primitive["extensions"][DRACO]
    try:
        mesh = DracoPy.decode(bytes(document.view(packing["bufferView"])))
    except (DracoPy.FileTypeException, RuntimeError) as error:
        raise ValueError("its Draco data does not decode") from error
    attributes = {
        name: as_declared(
            mesh.get_attribute_by_unique_id(number)["data"],
            document.item("accessors", primitive["attributes"][name]),
        )
        for name, number in packing["attributes"].items()
    }
    if len(mesh.faces) > triangle_count(document, primitive):
        raise ValueError("its Draco data has more triangles than it declares")
    return attributes, np.asarray(mesh.faces)


def read_primitive(document: Document, primitive: Any, morphs: list[float]) -> Primitive:
    attributes: dict[str, Any] = {}
    faces = None
    if DRACO in primitive.get("extensions", ()):
        attributes, faces = _decompressed(document, primitive)
    for name, index in primitive["attributes"].items():
        if name not in attributes:
            attributes[name] = read_accessor(document, index)
    count = len(attributes["POSITION"])
    if faces is None:
        is_indexed = "indices" in primitive
        corners = read_accessor(document, primitive["indices"])[:, 0] if is_indexed else None
        faces = _faces(
            np.arange(count) if corners is None else corners, primitive.get("mode", TRIANGLES)
        )
    if faces.min() < 0 or faces.max() >= min(map(len, attributes.values())):
        raise ValueError("a triangle has a corner that is not among the vertices")
    is_used = np.zeros(count, bool)
    is_used[faces] = True
    used, corners = np.flatnonzero(is_used), (np.cumsum(is_used) - 1)[faces]
    attributes = {name: values.take(used, axis=0) for name, values in attributes.items()}
    for weight, target in zip(morphs, primitive.get("targets", ()), strict=False):
        for name in target.keys() & attributes.keys() & {"POSITION", "NORMAL"} if weight else ():
            change = read_accessor(document, target[name])[used]
            attributes[name] = attributes[name] + float(weight) * change
    return Primitive(attributes, corners.reshape(-1, 3), primitive.get("material"))


def read_mesh(document: Document, node: Any) -> list[Primitive]:
    """A node's mesh in its default shape, in its own space. Points and lines are left out."""
    mesh = document.item("meshes", node["mesh"])
    morphs = node.get("weights", mesh.get("weights", []))
    return [
        read_primitive(document, primitive, morphs)
        for primitive in mesh["primitives"]
        if triangle_count(document, primitive)
    ]
