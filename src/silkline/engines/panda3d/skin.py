"""A model's pieces as a node that follows bones. It is skinned on the CPU, and needs no shader."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray
from panda3d import core

from silkline._gltf.materials import Material
from silkline.animation.rigs.model import Piece
from silkline.animation.rigs.skinning import Place, Skinner, as_matrices
from silkline.engines.panda3d import meshes

_WRAPS = {
    "repeat": core.SamplerState.WM_repeat,
    "clamp": core.SamplerState.WM_clamp,
    "mirror": core.SamplerState.WM_mirror,
}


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


def _geom(pieces: Sequence[Piece], skinner: Skinner) -> Any:
    fixed = np.concatenate([piece.colours for piece in pieces])
    columns = [("color", 4)]
    if all(piece.chart is not None for piece in pieces):
        fixed = np.hstack([fixed, np.concatenate([np.asarray(piece.chart) for piece in pieces])])
        columns.append(("texcoord", 2))
    # What moves is apart from what does not, which is then sent to the graphics card only once.
    layout = core.GeomVertexFormat(meshes.array_format(("vertex", 3), ("normal", 3)))
    layout.add_array(meshes.array_format(*columns))
    data = core.GeomVertexData(
        "hero", core.GeomVertexFormat.register_format(layout), core.Geom.UH_static
    )
    meshes.set_rows(data, skinner.vertices)
    data.modify_array(0).set_usage_hint(core.Geom.UH_dynamic)
    data.modify_array_handle(1).copy_data_from(fixed[skinner.order].astype(np.float32))
    geom = core.Geom(data)
    geom.add_primitive(meshes.triangles_of(skinner.faces))
    return geom


class Skin:
    """`reach` is how far a bone's joint ever is from the origin."""

    def __init__(
        self,
        pieces: Sequence[Piece],
        pictures: Mapping[int, NDArray[np.uint8]],
        rests: Sequence[Place],
        reach: float,
    ) -> None:
        textures: dict[Any, Any] = {}
        by_state: dict[Any, list[Piece]] = {}
        for piece in pieces:
            material, texture = piece.material, None
            image = material.image if material and piece.chart is not None else None
            if material and image is not None and image in pictures:
                key = image, material.wraps, material.is_pixelated, material.alpha_mode
                if key not in textures:
                    textures[key] = _texture(pictures[image], material)
                texture = textures[key]
            by_state.setdefault(_state(material, texture), []).append(piece)
        self._skinners = [Skinner(alike, rests) for alike in by_state.values()]
        self._node = core.GeomNode("hero")
        # Fixed bounds spare Panda3D a pass over the vertices on every frame.
        furthest = max(float(np.linalg.norm(piece.points, axis=1).max()) for piece in pieces)
        bounds = core.BoundingSphere((0, 0, 0), reach + furthest)
        for (state, alike), skinner in zip(by_state.items(), self._skinners, strict=True):
            geom = _geom(alike, skinner)
            geom.set_bounds(bounds)
            self._node.add_geom(geom, state)
        self._node.set_final(True)
        self.path = core.NodePath(self._node)

    def update(self, places: Sequence[Place]) -> None:
        matrices = as_matrices(places)
        for number, skinner in enumerate(self._skinners):
            data = self._node.modify_geom(number).modify_vertex_data()
            data.modify_array_handle(0).copy_data_from(skinner.update(matrices))
