"""The sun, the shadows that it casts, and the shaders that use them."""

import math
from functools import cache
from importlib import resources
from typing import Any

from panda3d import core
from panda3d.core import Mat4, Point3, Vec3

from silkline.game.quality import Quality
from silkline.game.tiles import SMALL_THINGS_RANGE, lod_scale
from silkline.spatial.values import Triple
from silkline.world import World

# In degrees. The sun shines nearly along the spawn's street, or it would leave the street dark.
SUN_ELEVATION, SUN_TO_THE_RIGHT = 31.0, 7.0
# On `low`, the hero's shadow is drawn only if it falls within this many metres.
HERO_SHADOW_REACH = 70.0
# The cameras that a node may be shown to.
VIEW, CITY_SHADOW, HERO_SHADOW = (core.BitMask32.bit(n) for n in range(3))
_CLIP_TO_TEXTURE = Mat4.scale_mat(0.5) * Mat4.translate_mat(0.5, 0.5, 0.5)
_OFF_THE_MAP = Mat4.scale_mat(0.0) * Mat4.translate_mat(2.0, 2.0, 0.0)
_DEPTH_ONLY = (
    "#version 150\nuniform mat4 p3d_ModelViewProjectionMatrix; in vec4 p3d_Vertex;\n"
    "void main() { gl_Position = p3d_ModelViewProjectionMatrix * p3d_Vertex; }",
    "#version 150\nout vec4 pixel; void main() { pixel = vec4(1.0); }",
)


@cache
def shader_source(name: str) -> str:
    return (resources.files("silkline.game") / "shaders" / name).read_text(encoding="utf-8")


class _ShadowMap:
    def __init__(self, base: Any, mask: Any, pixels: int, span: float, depth: float) -> None:
        self.texture = core.Texture("shadow")
        self.texture.minfilter = self.texture.magfilter = core.SamplerState.FT_shadow
        self.texture.wrap_u = self.texture.wrap_v = core.SamplerState.WM_clamp
        wanted = core.FrameBufferProperties()
        wanted.depth_bits = 24
        size, flags = core.WindowProperties.size(pixels, pixels), core.GraphicsPipe.BF_refuse_window
        self.buffer = base.graphics_engine.make_output(
            base.pipe, "shadow", -10, wanted, size, flags, base.win.get_gsg(), base.win
        )
        output = core.GraphicsOutput
        self.buffer.add_render_texture(self.texture, output.RTM_bind_or_copy, output.RTP_depth)
        self.buffer.set_clear_depth_active(True)
        lens = core.OrthographicLens()
        lens.set_film_size(span, span)
        lens.set_near_far(-depth, depth)
        camera = core.Camera("shadow", lens)
        camera.camera_mask, camera.lod_scale = mask, lod_scale(span / 2.0 / SMALL_THINGS_RANGE)
        shader = core.ShaderAttrib.make(core.Shader.make(core.Shader.SL_GLSL, *_DEPTH_ONLY), 100)
        camera.initial_state = core.RenderState.make(shader, 100)
        self.camera = base.render.attach_new_node(camera)
        self.buffer.make_display_region().camera = self.camera

    def aim(self, centre: Any, sun: Any) -> Any:
        """Centre the shadow map on a point, and return the matrix from the world to the map."""
        self.camera.set_pos(centre)
        self.camera.look_at(centre - sun)
        to_camera = self.camera.get_transform().get_inverse().get_mat()
        return to_camera * self.camera.node().get_lens().get_projection_mat() * _CLIP_TO_TEXTURE


class Lighting:
    def __init__(self, base: Any, quality: Quality, street: Triple) -> None:
        self._base, self._quality = base, quality
        bearing = math.atan2(street[0], street[1]) + math.radians(SUN_TO_THE_RIGHT)
        rise = math.tan(math.radians(SUN_ELEVATION))
        self._sun = Vec3(math.sin(bearing), math.cos(bearing), rise).normalized()
        self._city = _ShadowMap(
            base, CITY_SHADOW, quality.shadow_pixels, quality.shadow_span, 3000.0
        )
        self._hero = _ShadowMap(base, HERO_SHADOW, 128 if quality.soft_shadows else 256, 3.6, 3.0)
        if not quality.soft_shadows:
            # One texel costs a software renderer far less than a comparison with four.
            texture = self._hero.texture
            texture.minfilter = texture.magfilter = core.SamplerState.FT_nearest
        self._city_centre: Any = None
        # Written in place: setting a shader input anew would remake every node's state.
        self._eye, self._hero_place, self._clock = (
            core.PTA_LVecBase3f.empty_array(1),
            core.PTA_LVecBase3f.empty_array(1),
            core.PTA_float.empty_array(1),
        )
        self._to_city, self._to_hero = (core.PTA_LMatrix4f.empty_array(1) for _ in range(2))
        base.cam.node().camera_mask = VIEW
        base.render.hide(CITY_SHADOW | HERO_SHADOW)
        base.render.set_shader_inputs(
            eye=self._eye,
            hero=self._hero_place,
            clock=self._clock,
            sun=self._sun,
            view_distance=quality.view_distance,
            city_shadow=self._city.texture,
            hero_shadow=self._hero.texture,
            to_city_shadow=self._to_city,
            to_hero_shadow=self._to_hero,
            shadow_texel=1.0 / quality.shadow_pixels,
            shadow_offset=1.6 * quality.shadow_span / quality.shadow_pixels,
        )

    def shader(self, name: str, *, traffic: bool = False) -> Any:
        is_lean = name in ("facade", "water") and not self._quality.soft_shadows
        flags = {
            "SOFT_SHADOWS": self._quality.soft_shadows,
            "LEAN": is_lean,
            "TRAFFIC": traffic,
            "SKY": name == "sky",
        }
        head = "#version 150\n" + "".join(f"#define {key} {on:d}\n" for key, on in flags.items())
        head += shader_source("light.glsl")
        body = shader_source(f"{name}_lean.frag" if is_lean else f"{name}.frag")
        fragment = head + shader_source("common.glsl") + body
        return core.Shader.make(core.Shader.SL_GLSL, head + shader_source("surface.vert"), fragment)

    def update(self, eye: Triple, hero: Triple, clock: float, world: World) -> None:
        place = Point3(*hero)
        self._eye[0], self._hero_place[0], self._clock[0] = Vec3(*eye), place, clock
        falls_near = world.raycast(hero, (*-self._sun,), HERO_SHADOW_REACH) is not None
        has_shadow = falls_near or self._quality.soft_shadows
        self._hero.buffer.set_active(has_shadow)
        self._to_hero[0] = self._hero.aim(place, self._sun) if has_shadow else _OFF_THE_MAP
        # The city's shadow map is redrawn only when the hero nears its edge.
        is_stale = (
            self._city_centre is None
            or (place - self._city_centre).length() > self._quality.shadow_span / 4.0
        )
        self._city.buffer.set_active(is_stale)
        if is_stale:
            self._city_centre = place
            self._to_city[0] = self._city.aim(place, self._sun)

    def refresh(self) -> None:
        """Redraw the city's shadows on the next frame. Call it after updates that drew nothing."""
        self._city.buffer.set_active(True)

    def destroy(self) -> None:
        for shadow in (self._city, self._hero):
            self._base.graphics_engine.remove_window(shadow.buffer)
            shadow.camera.remove_node()
