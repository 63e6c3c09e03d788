"""A model's pieces as nodes that follow bones. Panda3D skins them on the CPU, with no shader."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray
from panda3d import core

from silkline._gltf.materials import Material
from silkline.animation.rigs.model import Piece
from silkline.engines.panda3d import meshes

# Panda3D works out one matrix for each distinct set of weights, so weights are rounded to shares
# of this. That leaves a few hundred sets where there were thousands.
STEPS = 12
_WRAPS = {
    "repeat": core.SamplerState.WM_repeat,
    "clamp": core.SamplerState.WM_clamp,
    "mirror": core.SamplerState.WM_mirror,
}


def rounded_weights(piece: Piece, bone_count: int) -> NDArray[np.uint8]:
    """A column for each bone. Every row adds up to `STEPS`."""
    weights = np.zeros((len(piece.points), bone_count), np.float32)
    for bones, shares in zip(piece.bones.T, piece.weights.T, strict=True):
        weights[np.arange(len(weights)), bones] += shares
    return np.diff(np.round(weights.cumsum(axis=1) * STEPS), axis=1, prepend=0).astype(np.uint8)


def _layout(has_chart: bool) -> Any:
    # What moves is apart from what does not, which is then neither copied nor sent again.
    layout = core.GeomVertexFormat(meshes.array_format(("vertex", 3), ("normal", 3)))
    layout.add_array(meshes.array_format(("color", 4), *[("texcoord", 2)] * has_chart))
    blends = core.GeomVertexArrayFormat()
    # Panda3D is quickest with two bytes a vertex, and would pad them to four.
    blends.add_column("transform_blend", 1, core.Geom.NT_uint16, core.Geom.C_index, 0, 2)
    layout.add_array(blends)
    animation = core.GeomVertexAnimationSpec()
    animation.set_panda()
    layout.set_animation(animation)
    return core.GeomVertexFormat.register_format(layout)


def _texture(picture: NDArray[np.uint8], material: Material) -> Any:
    texture, sampler = core.Texture("hero"), core.SamplerState
    is_opaque = material.alpha_mode == "OPAQUE"
    height, width, _ = picture.shape
    kind = texture.F_rgb if is_opaque else texture.F_rgba
    texture.setup_2d_texture(width, height, texture.T_unsigned_byte, kind)
    # glTF's v runs down the picture, so the top row stays first.
    texture.set_ram_image_as(picture.tobytes(), "RGBA")
    texture.wrap_u, texture.wrap_v = (_WRAPS[wrap] for wrap in material.wraps)
    texture.minfilter = sampler.FT_linear_mipmap_linear
    texture.magfilter = sampler.FT_nearest if material.is_pixelated else sampler.FT_linear
    return texture


def _state(material: Material | None, texture: Any) -> Any:
    attributes = [core.ColorAttrib.make_vertex()]
    if texture is not None:
        attributes.append(core.TextureAttrib.make(texture))
    if material and material.is_two_sided:
        attributes.append(core.CullFaceAttrib.make(core.CullFaceAttrib.M_cull_none))
    if material and material.alpha_mode == "MASK":
        test = core.RenderAttrib.M_greater_equal
        attributes.append(core.AlphaTestAttrib.make(test, material.alpha_cutoff))
    elif material and material.alpha_mode == "BLEND":
        attributes.append(core.TransparencyAttrib.make(core.TransparencyAttrib.M_dual))
    state = core.RenderState.make_empty()
    for attribute in attributes:
        state = state.add_attrib(attribute)
    return state


def skinned(
    pieces: Sequence[Piece], pictures: Mapping[int, NDArray[np.uint8]], bones: Sequence[Any]
) -> Any:
    """One node. Its pieces share their vertices' table, so that a blend is worked out once."""
    weights = np.concatenate([rounded_weights(piece, len(bones)) for piece in pieces])
    blends, numbers = np.unique(weights.view(f"V{len(bones)}").ravel(), return_inverse=True)
    table = core.TransformBlendTable()
    indices = []
    for shares in blends.view(np.uint8).reshape(-1, len(bones)):
        blend = core.TransformBlend()
        for bone in np.flatnonzero(shares).tolist():
            blend.add_transform(bones[bone], shares[bone] / STEPS)
        indices.append(table.add_blend(blend))
    table.set_rows(core.SparseArray.lower_on(len(weights)))
    # Panda3D moves a run of vertices with the same blend in one go.
    order = np.argsort(numbers, kind="stable")
    has_chart = any(piece.chart is not None for piece in pieces)
    moving = np.concatenate([np.hstack([piece.points, piece.normals]) for piece in pieces])
    fixed = np.concatenate(
        [
            np.hstack([p.colours, p.points[:, :2] * 0.0 if p.chart is None else p.chart])
            for p in pieces
        ]
    )[:, : 6 if has_chart else 4]
    data = core.GeomVertexData("hero", _layout(has_chart), core.Geom.UH_static)
    for array, rows in enumerate(
        (moving.astype(np.float32), fixed.astype(np.float32), np.array(indices, np.uint16)[numbers])
    ):
        data.modify_array_handle(array).copy_data_from(np.ascontiguousarray(rows[order]))
    data.set_transform_blend_table(table)

    textures: dict[Any, Any] = {}
    faces: dict[Any, list[Any]] = {}
    rows, start = np.argsort(order), 0
    for piece in pieces:
        material, texture = piece.material, None
        image = material.image if material and piece.chart is not None else None
        if material and image is not None and image in pictures:
            key = image, material.wraps, material.is_pixelated, material.alpha_mode
            if key not in textures:
                textures[key] = _texture(pictures[image], material)
            texture = textures[key]
        faces.setdefault(_state(material, texture), []).append(rows[piece.faces + start])
        start += len(piece.points)
    node = core.GeomNode("hero")
    for state, corners in faces.items():
        geom = core.Geom(data)
        geom.add_primitive(meshes.triangles_of(np.concatenate(corners)))
        node.add_geom(geom, state)
    return core.NodePath(node)
