"""Reads a glTF or GLB scene as it stands, with no animation playing."""

from typing import Any

import numpy as np

from silkline._gltf import document as documents
from silkline._gltf.document import Document, Limits
from silkline._gltf.meshes import DRACO, Primitive, read_primitive, triangle_count
from silkline._gltf.scene import read_scene
from silkline.levels import counting
from silkline.levels.level import MOST_BYTES, MOST_TRIANGLES, Surface
from silkline.levels.meshes import gltf_places
from silkline.levels.meshes.gltf_paint import Paint, Painter
from silkline.levels.meshes.reading import POINTS_OR_LINES, Mesh, Reading, joined

# A file may require these too. Those after the first two have no bearing on a level.
EXTENSIONS = (
    gltf_places.INSTANCING,
    gltf_places.VISIBILITY,
    "EXT_lights_ies",
    "EXT_lights_image_based",
    "EXT_texture_astc",
    "KHR_animation_pointer",
    "KHR_technique_webgl",
    "KHR_techniques_webgl",
    "KHR_xmp_json_ld",
    "MSFT_texture_dds",
)


def _with_only(source: Any, *names: str) -> Any:
    """Exporters leave NaNs in normals and tangents, which a level has no use for."""

    def trimmed(holder: Any) -> Any:
        kept = {
            name: each
            for name, each in holder["attributes"].items()
            if name in names or name.partition("_")[0] in names
        }
        return holder | {"attributes": kept}

    packing = source.get("extensions", {}).get(DRACO)
    return trimmed(source) | {"extensions": {DRACO: trimmed(packing)} if packing else {}}


def _painted(
    document: Document, reading: Reading, painter: Painter, source: Any, node: Any
) -> tuple[Primitive, Paint]:
    morphs = node.get("weights", document.item("meshes", node["mesh"]).get("weights", []))
    shape = ("POSITION", "JOINTS", "WEIGHTS") if "skin" in node else ("POSITION",)
    material = painter.material(source.get("material"))
    colour = ("COLOR_0",) if material.image is None else ("COLOR_0", material.chart)
    try:
        primitive = read_primitive(document, _with_only(source, *shape, *colour), morphs)
    except ValueError:
        primitive = read_primitive(document, _with_only(source, *shape), morphs)
        reading.tally["skipped: vertex colours or texture coordinates that are faulty"] += 1
    return primitive, painter.paint(primitive)


def _find_buffers(document: Document, reading: Reading) -> None:
    """Before any work. One with an extension may be a stand-in for packed data, and absent."""
    for buffer in document.all("buffers"):
        uri = buffer.get("uri", "data:")
        if not uri.startswith("data:") and not buffer.get("extensions"):
            reading.find(uri)


def _surfaces(document: Document, reading: Reading) -> list[Surface]:
    scene, painter = read_scene(document), Painter(document, reading)
    placings = [
        (
            node,
            matrix,
            source,
            triangle_count(document, source),
            gltf_places.copy_count(document, node),
        )
        for node, matrix in gltf_places.shown_meshes(document, scene)
        for source in document.item("meshes", node["mesh"])["primitives"]
    ]
    counting.check_triangles(sum(count * copies for *_, count, copies in placings))
    used = {node["mesh"] for node, *_ in placings}
    unused = len(document.all("meshes")) - len(used)
    reading.tally["skipped: meshes that its scene does not show"] += unused
    surfaces, known = [], {}
    for node, matrix, source, count, copies in placings:
        if not count * copies:
            reading.tally[POINTS_OR_LINES] += 1
            continue
        key = id(source), str(node.get("weights")), "skin" in node
        if key not in known:
            known[key] = _painted(document, reading, painter, source, node)
        primitive, (colours, uv, picture) = known[key]
        points = reading.placed(gltf_places.vertices_of(document, scene, node, matrix, primitive))
        triangles = points.reshape(copies, -1, 3).take(primitive.faces, axis=1).reshape(-1, 3, 3)
        if copies > 1:
            colours = colours if colours.ndim == 1 else np.tile(colours, (copies, 1, 1))
            uv = None if uv is None else np.tile(uv, (copies, 1, 1))
        surfaces.append(Surface(triangles, colours, uv, picture))
    return surfaces


def read_gltf(reading: Reading) -> Mesh:
    limits = Limits(MOST_BYTES, MOST_TRIANGLES)
    with documents.reading(reading.file, limits, EXTENSIONS) as document, np.errstate(all="ignore"):
        _find_buffers(document, reading)
        return joined(_surfaces(document, reading))
