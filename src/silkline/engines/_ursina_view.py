"""What a `SwingController` shows: its camera, its cursor, its body and its webs."""

import logging
import math
import os
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import ursina
from panda3d.core import Mat4, NodePath

from silkline.camera import ChaseCamera
from silkline.engines._ursina_colliders import SWAP, swapped
from silkline.engines.panda3d._avatar import Avatar
from silkline.engines.panda3d._viewport import Viewport
from silkline.errors import BadValueError
from silkline.spatial.checks import VectorLike
from silkline.spatial.values import Vec3
from silkline.state import State
from silkline.world import World

RIG_SUFFIXES = (".glb", ".gltf", ".vrm")
# In metres: the eye keeps this far under a ceiling, and a first-person web starts this far aside.
HEADROOM, HAND_ASIDE = 0.15, 0.3
# In metres: Ursina's own near and far planes.
NEAR, FAR = 0.1, 1e4


def is_rig_file(model: Any) -> bool:
    is_named = isinstance(model, str) and model.lower().endswith(RIG_SUFFIXES)
    return is_named or isinstance(model, os.PathLike)


def _among_assets(model: str | os.PathLike[str]) -> Path | None:
    """Ursina finds a model by its name, anywhere below the game's folder."""
    if not isinstance(model, str) or Path(model).is_absolute():
        return None
    folders = (Path(each) for each, _, _ in os.walk(ursina.application.asset_folder))
    return next((folder / model for folder in folders if (folder / model).is_file()), None)


class View:
    def __init__(self, player: Any, world: World, unit: float) -> None:
        self._player, self._world, self._unit = player, world, unit
        # The game's own pivot turns the view, so the chase camera must only move it.
        self._chase = ChaseCamera(world, drift=0.0, bank=0.0, tilt=0.0, give=0.0)
        self.space = ursina.scene.attach_new_node("silkline")
        self.space.set_mat(SWAP * Mat4.scale_mat(1.0 / unit))
        self.space.set_two_sided(True)
        self.avatar = Avatar(self.space, ursina.camera)
        # An Ursina model hangs from this, to lean as the body does.
        self.mount = player.attach_new_node("mount")
        self._viewport: Viewport | None = None
        self.cam, self.has_camera = ursina.camera, False
        self._pivot = NodePath(player.camera_pivot)
        self._kept: Any = None
        # How far this has moved the camera from where the game put it.
        self._moved = ursina.Vec3(0, 0, 0)

    def open(self, camera: bool, region: VectorLike | None) -> None:
        """Take Ursina's camera, or a region of the window, or neither."""
        self.has_camera, pivot = camera and region is None, self._player.camera_pivot
        if region is not None:
            self._viewport = Viewport(ursina.application.base, pivot, region)
            self.cam, (left, right, bottom, top) = self._viewport.cam, region
            across = (left + right - 1.0) / 2.0 * ursina.window.aspect_ratio
            self._player.cursor.position = across, (bottom + top - 1.0) / 2.0
            self.cam.node().get_lens().set_near_far(NEAR / self._unit, FAR / self._unit)
        elif camera:
            ursina.camera.parent, ursina.camera.fov = pivot, 90
            ursina.camera.position = ursina.camera.rotation = (0, 0, 0)
            if self._unit != 1.0 and ursina.application.base.win:
                ursina.camera.clip_plane_near = NEAR / self._unit
                ursina.camera.clip_plane_far = FAR / self._unit

    @property
    def is_own(self) -> bool:
        """Whether the pivot aims this player's view, if the game has not borrowed the camera."""
        return self.has_camera or self._viewport is not None

    def show(self, is_shown: bool) -> None:
        """A disabled player gives up the camera and the mouse, and an enabled one takes them."""
        # `scene.clear()` may have destroyed the cursor and the pivot already.
        if self._player.cursor:
            self._player.cursor.enabled = is_shown and self.is_own
        self.space.show() if is_shown else self.space.hide()
        if self.is_own and hasattr(ursina.application.base.win, "request_properties"):
            ursina.mouse.locked = is_shown
        if is_shown and self._kept is not None:
            ursina.camera.parent = self._player.camera_pivot
            ursina.camera.transform, self._kept = self._kept, None
        elif not is_shown and self.has_camera and self._kept is None:
            # A cutscene may have taken the camera first.
            at_rest = ursina.Vec3(self._moved), ursina.Vec3(0, 0, 0), ursina.Vec3(1, 1, 1)
            self._kept = ursina.camera.transform if self._holds_camera else at_rest
            if self._holds_camera:
                ursina.camera.world_parent = ursina.scene

    def wear_rig(self, model: Any, bones: Mapping[str, str] | None, height: float) -> bool:
        """Returns False for a file that Ursina can draw but that is no humanoid."""
        asset = _among_assets(model)
        try:
            self.avatar.wear(asset or model, bones, height)
        except BadValueError as error:
            if asset is None or bones or asset.suffix.lower() == ".vrm":
                raise
            logging.getLogger("silkline").warning("%s It is drawn as a still model.", error)
            return False
        return True

    def draw(self, state: State, look: Vec3, seconds: float) -> None:
        player, avatar = self._player, self.avatar
        is_inside = self._holds_camera and not player.third_person
        if self._viewport:
            self._viewport.fit()
        if self._holds_camera:
            self._move_camera(state, look, seconds)
        self._lean_model(state, is_inside)
        is_shown = player.show_figure and player.visible and player.visible_self
        self.mount.show() if player.show_figure else self.mount.hide()
        # The other players see one who looks through its own eyes.
        is_seen = is_shown and (not is_inside or self._viewport is not None)
        avatar.pose(state, seconds, player.hero.tuning.body.height, is_seen)
        if self._viewport and avatar.figure:
            root, mask = avatar.figure.root, self._viewport.mask
            root.hide(mask) if is_inside else root.show(mask)
        if is_inside and not is_seen:
            aside = swapped(player.right.normalized()) * HAND_ASIDE
            avatar.hands = {"left": state.position - aside, "right": state.position + aside}
        avatar.draw_webs(state, seconds, player.show_webs)

    def destroy(self) -> None:
        self.show(False)
        self.avatar.destroy()
        if self._viewport:
            self._viewport.destroy()
        self.space.remove_node()

    @property
    def _holds_camera(self) -> bool:
        return self.is_own and self.cam.get_parent() == self._pivot

    def _move_camera(self, state: State, look: Vec3, seconds: float) -> None:
        """Move it by the difference, so that the game's own offset or shake stays."""
        pivot, moved = self._player.camera_pivot, ursina.Vec3(0, 0, 0)
        place: Vec3 | None = None
        if self._player.third_person:
            self._chase.face(look)
            self._chase.turn(0.0, math.degrees(math.asin(look.z) - math.asin(self._chase.look.z)))
            place = self._chase.update(state, seconds).position
        else:
            # The eye is above the capsule, and must not go through a ceiling that the head meets.
            eye = Vec3(*pivot.get_pos(self.space))
            rise = max(eye.z - state.position.z, 0.0) + HEADROOM
            if ceiling := self._world.raycast(state.position, (0.0, 0.0, 1.0), rise):
                place = eye - (0.0, 0.0, rise - ceiling.distance)
        if place is not None:
            moved = ursina.Vec3(*pivot.get_relative_point(self.space, place[:]))
        if self._player.third_person:
            self.cam.set_pos(moved)
        elif moved != self._moved:
            self.cam.set_pos(self.cam.get_pos() + moved - self._moved)
        self._moved = moved

    def _lean_model(self, state: State, is_inside: bool) -> None:
        if is_inside or self.avatar.figure:
            self.mount.clear_transform()
            return
        ways = (swapped(way) for way in (state.right, state.up, state.forward))
        sizes = NodePath.get_scale(self._player, ursina.scene)
        rows = [(*(way * size), 0.0) for way, size in zip(ways, sizes, strict=True)]
        feet = swapped(state.position - state.up * self._player._lift) / self._unit
        self.mount.set_mat(ursina.scene, Mat4(*rows[0], *rows[1], *rows[2], *feet, 1.0))
