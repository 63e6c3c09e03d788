"""A few blended quads that a vertex shader places, so that a frame changes only some numbers."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike
from panda3d import core

from silkline.engines.panda3d import meshes
from silkline.game.lighting import shader_source
from silkline.levels.shapes import split_quads

# After the ground and the sky, which would paint over what writes no depth.
LAST = 10
_QUAD = np.array([(-1.0, -1.0, 0.0), (1.0, -1.0, 0.0), (1.0, 1.0, 0.0), (-1.0, 1.0, 0.0)])


class Sprites:
    """`NAME.vert` gets a quad's corner as the vertex, its row of `seeds`, and `count` vec4s."""

    def __init__(self, parent: Any, name: str, seeds: ArrayLike, count: int) -> None:
        rows = np.repeat(seeds, 2, axis=0)[:, None]
        corners = split_quads(np.broadcast_to(_QUAD, (len(rows) // 2, 4, 3)))
        path = self.path = meshes.soup(name, corners, shares_corners=True, seed=rows)
        path.reparent_to(parent)
        meshes.never_cull(path)
        head = f"#version 150\n#define COUNT {count}\n"
        vertex = head + shader_source("sprite.glsl") + shader_source(f"{name}.vert")
        path.set_shader(
            core.Shader.make(core.Shader.SL_GLSL, vertex, head + shader_source("sprite.frag"))
        )
        # Written in place: setting a shader input anew would remake the node's state.
        self._given = core.PTA_LVecBase4f.empty_array(count)
        path.set_shader_input("given", self._given)
        path.set_bin("fixed", LAST)
        path.set_transparency(True)
        path.set_depth_write(False)
        path.set_two_sided(True)
        path.hide()

    def show(self, rows: ArrayLike) -> None:
        np.asarray(memoryview(self._given))[:] = rows
        self.path.show()

    def hide(self) -> None:
        self.path.hide()
