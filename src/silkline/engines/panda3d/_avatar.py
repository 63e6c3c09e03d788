"""What is seen of a player: our figure, a rig or the game's own model, and the webs."""

import os
from collections.abc import Callable, Iterator, Mapping
from functools import partial
from typing import Any

from panda3d import core

from silkline.animation.rigs.names import parse
from silkline.animation.rigs.roles import check_bones
from silkline.engines.panda3d import _viewport
from silkline.engines.panda3d.figure import Figure
from silkline.engines.panda3d.ropes import RopeDrawer
from silkline.errors import BadValueError, suggest
from silkline.spatial.values import Vec3
from silkline.state import HAND_NAMES, State

_HAND_WORDS = ("hand", "palm", "wrist")
# Where a hand would be on a body with none: out from its centre and up, in shares of its height.
HAND_OUT, HAND_UP = 0.17, 0.2
_EVERY_CAMERA = core.PandaNode.get_all_camera_mask()

# Gives a point of a model, in the space that it is given.
Locator = Callable[[Any], Any]


def is_file(model: Any) -> bool:
    return isinstance(model, str | os.PathLike)


def _lamps() -> tuple[Any, Any]:
    sun, sky = core.DirectionalLight("sun"), core.AmbientLight("sky")
    sun.direction, sun.color, sky.color = (
        (-0.5, 0.4, -0.8),
        (0.5, 0.5, 0.45, 1),
        (0.6, 0.6, 0.65, 1),
    )
    return sun, sky


def _joints_below(group: Any) -> Iterator[Any]:
    for child in group.children:
        if isinstance(child, core.CharacterJoint):
            yield child
        yield from _joints_below(child)


def _joint_place(character: Any, joint: Any, space: Any) -> Any:
    # Panda3D would otherwise play the clip only as it draws, a frame after the web.
    character.node().update()
    matrix = core.Mat4()
    joint.get_net_transform(matrix)
    return space.get_relative_point(character, matrix.get_row3(3))


def _hands_of(model: Any, bones: Mapping[str, str]) -> dict[str, Locator]:
    """Among its joints and nodes: those that `bones` names, or else those named like hands."""
    places: dict[str, Locator] = {}
    for character in model.find_all_matches("**/+Character"):
        for bundle in character.node().get_bundles():
            for joint in _joints_below(bundle):
                places.setdefault(joint.name, partial(_joint_place, character, joint))
    for path in model.find_all_matches("**/*"):
        # Ursina keeps an entity's name on the entity.
        name = getattr(path.get_python_tag("Entity"), "name", path.name)
        places.setdefault(name, path.get_pos)
    hands = {}
    for side in HAND_NAMES:
        guesses = (name for word in _HAND_WORDS for name in places if parse(name) == (side, word))
        name = bones.get(f"{side}_hand") or next(guesses, None)
        if name in places:
            hands[side] = places[name]
        elif name is not None:
            raise BadValueError(
                f"The model has no joint or node {name!r} for {side}_hand: {suggest(name, places)}"
            )
    return hands


class Avatar:
    """It draws under `space`, which has our axes and metres, for `camera` and every viewport."""

    def __init__(self, space: Any, camera: Any) -> None:
        self._space, self._camera = space, camera
        self.figure: Figure | None = None
        # In `space`.
        self.hands = dict.fromkeys(HAND_NAMES, Vec3(0.0, 0.0, 0.0))
        self._locators: dict[str, Locator] = {}
        self._lamps = [space.attach_new_node(lamp) for lamp in _lamps()]
        self._webs: dict[_viewport.Viewport | None, RopeDrawer] = {}

    def wear(self, model: Any, bones: Mapping[str, str] | None, height: float) -> None:
        """`model` is None for our figure, a rig's path, or a `NodePath` that the caller places."""
        figure, locators = None, {}
        if model is None or is_file(model):
            figure = Figure(self._space, height, model, bones)
        elif isinstance(model, core.NodePath) and not model.is_empty():
            locators = _hands_of(model, check_bones(bones))
        else:
            raise BadValueError(
                "model must be the path of a rigged glTF, GLB or VRM, a NodePath or an Actor, "
                f"not {model!r}."
            )
        if self.figure:
            self.figure.destroy()
        self.figure, self._locators = figure, locators

    def pose(self, state: State, seconds: float, height: float, is_shown: bool) -> None:
        """Pose the figure, and find the hands. The game's own model must be in place by now."""
        if figure := self.figure:
            figure.root.show() if is_shown else figure.root.hide()
        if figure and is_shown:
            self._light(figure.root)
            figure.height = height
            figure.update(state, seconds)
            self.hands = {side: Vec3(*place) for side, place in figure.hands.items()}
            return
        chest, out = state.position + state.up * (HAND_UP * height), state.right * HAND_OUT * height
        self.hands = {"left": chest - out, "right": chest + out}
        for side, locate in self._locators.items():
            self.hands[side] = Vec3(*locate(self._space))

    def draw_webs(self, state: State, seconds: float, is_shown: bool) -> None:
        """A web is a ribbon that faces one camera, so each camera is shown one of its own."""
        main = [] if self._camera is None else [None]
        wanted = [*main, *_viewport.OPEN] if is_shown else []
        if list(self._webs) != wanted:
            self._clear_webs()
            self._webs = {viewport: self._new_webs(viewport) for viewport in wanted}
        for webs in self._webs.values():
            webs.update(state, seconds, self.hands)

    def destroy(self) -> None:
        self._clear_webs()
        if self.figure:
            self.figure.destroy()

    def _light(self, root: Any) -> None:
        """In a scene with no lights, a figure of one colour would be a flat shape."""
        lights = self._space.get_net_state().get_attrib(core.LightAttrib)
        is_dark = lights is None or not lights.has_any_on_light()
        if is_dark != root.has_light(self._lamps[0]):
            for lamp in self._lamps:
                root.set_light(lamp) if is_dark else root.clear_light(lamp)

    def _new_webs(self, viewport: _viewport.Viewport | None) -> RopeDrawer:
        webs = RopeDrawer(self._space, viewport.cam if viewport else self._camera)
        if viewport:
            webs.root.hide(_EVERY_CAMERA & ~viewport.mask)
        else:
            for other in _viewport.OPEN:
                webs.root.hide(other.mask)
        return webs

    def _clear_webs(self) -> None:
        for webs in self._webs.values():
            webs.destroy()
        self._webs = {}
