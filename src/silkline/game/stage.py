"""Everything that is drawn in 3D: the level, its parts, the sky, the hero and the webs."""

import math
from typing import Any

from panda3d import core

from silkline.animation.rigs.model import Model
from silkline.camera import CameraView
from silkline.engines.panda3d import Figure, RopeDrawer, meshes, place_camera
from silkline.game import facades, streets
from silkline.game.ground import PAINTS_ONCE, build_ground
from silkline.game.life.views import LifeViews
from silkline.game.lighting import CITY_SHADOW, HERO_SHADOW, VIEW, Lighting
from silkline.game.part_views import PartViews
from silkline.game.quality import Quality
from silkline.game.sifter import Sifter
from silkline.game.surfaces import build_surfaces
from silkline.game.tiles import lod_scale
from silkline.levels import shapes
from silkline.levels.level import Level
from silkline.state import State
from silkline.world import World

# Nearer than this, in metres, the camera would be inside the hero.
TOO_CLOSE = 0.9
# The sky is a cube round the eye, which its shader draws behind all else.
SKY_SIZE = 100.0
# The web is as many pixels wide in a small window as in one this tall.
WEB_WINDOW_HEIGHT = 720.0


class Stage:
    def __init__(
        self, base: Any, world: World, quality: Quality, hero: Model | None = None
    ) -> None:
        self._base, self._world = base, world
        level, render = world._level, base.render
        self._layers: list[tuple[Any, str, bool]] = []
        self.figure = Figure(render, model=hero)
        self.figure.root.show_through(HERO_SHADOW)
        self._layers.append((self.figure.root, "figure", False))
        self.ropes = RopeDrawer(render, base.cam)
        # For what a mode adds, lit as the hero is.
        self.actors = self._layer("figure")

        scenery: list[list[Any]] = []
        self._sifter: Sifter | None = None
        self._still_layers: list[Any] = []
        if level.has_ground:
            scenery = self._build_city(level)
        elif level.surfaces:
            scenery = [[self._layer("plain", casts_shadows=True)]]
            build_surfaces(scenery[0][0], level.surfaces)
        # What moves by itself casts no shadow, or the city's would be drawn on every frame.
        moving, fixed = self._layer("plain", traffic=True), self._layer("plain", casts_shadows=True)
        self._parts = PartViews(
            self._layer("plain", casts_shadows=True),
            world,
            dict(zip(world._level_parts, scenery, strict=False)),
            LifeViews(base.cam, moving, fixed, world),
        )

        self._sky = self._layer("sky")
        dome = shapes.boxes((-1.0, -1.0, -1.0), (1.0, 1.0, 1.0)) * SKY_SIZE
        meshes.soup("sky", dome[:, ::-1], normal=(0, 0, 1)).reparent_to(self._sky)
        # After the buildings and the ground, so that only what shows of it is shaded.
        self._sky.set_bin("fixed", -1)
        self._sky.set_attrib(PAINTS_ONCE)
        base.win.set_clear_stencil_active(True)
        self._sky.set_depth_write(False)
        self._lighting: Lighting | None = None
        self.set_quality(quality)

    def set_quality(self, quality: Quality) -> None:
        if self._lighting is not None:
            self._lighting.destroy()
        self._lighting = Lighting(self._base, quality, self._world.spawn_facing)
        for path, shader, traffic in self._layers:
            path.set_shader(self._lighting.shader(shader, traffic=traffic))
        self._base.camLens.set_far(quality.view_distance)
        self._base.cam.node().lod_scale = lod_scale(quality.detail)
        if quality.sifts and self._still_layers and self._sifter is None:
            self._sifter = Sifter(self._base, self._world._level, self._still_layers)
        if self._sifter is not None:
            self._sifter.switch(quality.sifts)
        smoothing = core.AntialiasAttrib
        self._base.render.set_antialias(
            smoothing.M_multisample if quality.multisamples else smoothing.M_none
        )

    def update(self, state: State, view: CameraView, seconds: float) -> None:
        place_camera(self._base, view)
        self._sky.set_pos(view.position[:])
        self.figure.update(state, seconds, self._world)
        is_too_close = math.dist(view.position, state.position) < TOO_CLOSE
        self.figure.root.hide(VIEW) if is_too_close else self.figure.root.show(VIEW)
        # A window can be dragged to no height at all.
        height = max(self._base.win.get_y_size(), 1)
        self.ropes.thickness = max(WEB_WINDOW_HEIGHT / height, 1.0) ** 0.7
        self.ropes.update(state, seconds, self.figure.hands)
        if self._lighting is not None:
            self._lighting.update(view.position, state.position, state.time, self._world)
        if self._parts.update(state):
            self.refresh_shadows()

    def change_hero(self, hero: Model | None) -> None:
        old, self.figure = self.figure, Figure(self._base.render, model=hero)
        self.figure.root.show_through(HERO_SHADOW)
        self.figure.root.set_state(old.root.get_state())
        self._layers = [
            (self.figure.root, *layer[1:]) if layer[0] == old.root else layer
            for layer in self._layers
        ]
        old.destroy()

    def destroy(self) -> None:
        """Its nodes are left to whoever clears the scene."""
        if self._lighting is not None:
            self._lighting.destroy()
        if self._sifter is not None:
            self._sifter.switch(False)

    def refresh_shadows(self) -> None:
        if self._lighting is not None:
            self._lighting.refresh()

    def _build_city(self, level: Level) -> list[list[Any]]:
        """Returns the layers of the buildings, and those of the ground."""
        bins = core.CullBinManager.get_global_ptr()
        if bins.find_bin("buildings") < 0:
            bins.add_bin("buildings", bins.BT_front_to_back, 21)
        buildings = self._layer("facade", casts_shadows=True)
        buildings.set_bin("buildings", 0)
        facades.build_facades(buildings, level)
        land, water = self._layer("ground"), self._layer("water")
        build_ground(land, water, level)
        trees = self._layer("plain", casts_shadows=True)
        # With detail, the trees are solid, and are drawn with the buildings.
        if not len(level.kinds):
            streets.build_trees(level.parks, level.terrain).reparent_to(trees)
        self._still_layers = [buildings, land, water, trees]
        return [[buildings], [land, water, trees]]

    def _layer(self, shader: str, *, casts_shadows: bool = False, traffic: bool = False) -> Any:
        path = self._base.render.attach_new_node(shader)
        path.set_attrib(core.ColorAttrib.make_vertex())
        if casts_shadows:
            path.show_through(CITY_SHADOW)
        self._layers.append((path, shader, traffic))
        return path
