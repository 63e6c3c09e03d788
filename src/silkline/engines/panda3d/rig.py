"""`SwingRig`: a swinging hero for a Panda3D game, in one line."""

from collections.abc import Mapping
from typing import Any

from panda3d.core import ClockObject, NodePath, Quat

from silkline.camera import ChaseCamera
from silkline.engines._following import FOLLOWED
from silkline.engines._player import Player, checked_unit
from silkline.engines.panda3d._avatar import Avatar
from silkline.engines.panda3d._viewport import Viewport, check_base, check_viewport
from silkline.engines.panda3d.controls import Controls
from silkline.engines.panda3d.figure import Figure
from silkline.engines.panda3d.panel import TuningPanel
from silkline.engines.panda3d.scenery import UNITS
from silkline.engines.panda3d.view import NEAR, aim_node, place_camera
from silkline.errors import BadValueError
from silkline.input import Input
from silkline.spatial import checks
from silkline.spatial.axes import OURS, Axes
from silkline.spatial.checks import VectorLike
from silkline.spatial.values import Vec3
from silkline.state import State
from silkline.swinger import Swinger
from silkline.tuning import Tuning
from silkline.world import World

# In metres: how far a crosshair reaches, and the least that a camera in small units must see.
FAR = 1e4


def _axes_for(world: World, unit: float | None) -> Axes:
    known = UNITS.get(world)
    size = (known or 1.0) if unit is None else checked_unit(unit)
    if known is not None and size != known:
        raise BadValueError(
            f"unit is {size:g}, but world_from made this world with unit={known:g}. "
            "Give it to world_from alone."
        )
    return OURS if size == 1.0 else Axes(up="+z", forward="+y", right="+x", unit=size)


class SwingRig(Player):
    """A `Swinger`, run by a task and drawn under `base.render`.

    `model` is the path of a rigged glTF, GLB or VRM, which Silkline poses, or a `NodePath` or an
    `Actor` that stands on its origin and faces +Y. With `controls=False`, set `rig.input` yourself.
    With `camera=False`, the hero goes where your camera looks. `region` gives it a share of the
    window, and `cam` a camera of yours. With `panel=True`, F1 opens the sliders.

    Each event is sent through the messenger as `silkline-attach`, `silkline-land` and so on, and
    with a `name` as `NAME-attach` too. The parts that `world_from` made for nodes follow them.
    """

    def __init__(
        self,
        base: Any,
        world: World,
        *,
        position: VectorLike | None = None,
        tuning: Tuning | None = None,
        model: Any = None,
        bones: Mapping[str, str] | None = None,
        camera: bool = True,
        cam: Any = None,
        region: VectorLike | None = None,
        controls: bool | Controls = True,
        panel: bool = False,
        name: str | None = None,
        unit: float | None = None,
    ) -> None:
        check_base(base)
        checks.expect(world, World, "world", "world_from(level)")
        if not isinstance(camera, int | None):
            raise BadValueError(
                f"camera must be True or False, not {camera!r}. Give yours as cam=."
            )
        if not isinstance(controls, int | Controls | None):
            raise BadValueError(
                f"controls must be True, False or Controls(base, keys=...), not {controls!r}."
            )
        cam = None if cam is not None and cam == base.cam else cam
        check_viewport(base, region, cam)
        axes = _axes_for(world, unit)
        place = None if position is None else checks.vector(position, "position") * axes.unit
        hero = Swinger(world, place, tuning=tuning)
        if position is None:
            hero.teleport(world.spawn, facing=world.spawn_facing)
        self._drive(hero, axes, FOLLOWED.get(world))
        self._base, self.name, self.input = base, name, Input()
        self._dress(model, bones)
        has_own_view = region is not None or cam is not None
        self._viewport = Viewport(base, base.render, region, cam) if has_own_view else None
        self.cam = self._viewport.cam if self._viewport else base.cam
        self.camera = ChaseCamera(world, hero.state.forward) if camera else None
        self.panel = TuningPanel(base, hero) if panel else None
        if camera:
            self._take_camera()
        self.controls = controls if isinstance(controls, Controls) else None
        if controls is not self.controls and controls:
            self.controls = Controls(base)
        if self.controls:
            self.controls.on_press = self._press
            self.controls.holds_pointer = bool(camera)
        # Intervals move their nodes at sort 20, and a rider must be drawn where they leave them.
        sort = 10 if self._followers is None else 25
        self._task = base.task_mgr.add(self._each_frame, "silkline", sort=sort)

    @property
    def figure(self) -> Figure | None:
        """Ours or the rig, for its `pose`. None with a `NodePath` for a model."""
        return self._avatar.figure

    @property
    def hands(self) -> dict[str, Vec3]:
        """Where the `left` and `right` webs start, under `render`."""
        return {side: place / self._axes.unit for side, place in self._avatar.hands.items()}

    def teleport(self, position: VectorLike, facing: VectorLike | None = None) -> None:
        """`hero.teleport` in the scene's unit. The camera takes the `facing` too."""
        self.hero.teleport(checks.vector(position, "position") * self._axes.unit, facing=facing)
        if facing is not None and self.camera:
            self.camera.face(facing)

    def update(self, seconds: float) -> None:
        own_seconds = self._own_seconds(seconds)
        if isinstance(self.camera, NodePath):
            raise BadValueError("rig.camera is a ChaseCamera, or None. Give a NodePath as cam=.")
        if self._followers and self._pace:
            self._followed_to = self._followers.update(seconds, self._pace, self._followed_to)
        if self.controls:
            self._read(self.controls, seconds)
        self._draw(self._advance(own_seconds, self.input), own_seconds)
        if self.panel:
            self.panel.update()
        for event in self._own_events():
            for prefix in dict.fromkeys(("silkline", self.name or "silkline")):
                self._base.messenger.send(f"{prefix}-{event.kind}", [event])

    def destroy(self) -> None:
        self._task.remove()
        if self._model is not None:
            self._model.detach_node()
        for part in (self._avatar, self._viewport, self.controls, self.panel):
            if part is not None:
                part.destroy()
        self.node.remove_node()
        self._space.remove_node()

    def _show_loaded(self, heading: Vec3) -> None:
        self._place_node(self.hero.state)
        if self.camera:
            self.camera.face(heading)

    def _dress(self, model: Any, bones: Mapping[str, str] | None) -> None:
        render = self._base.render
        self._space = render.attach_new_node("silkline")
        self._space.set_scale(1.0 / self._axes.unit)
        self._avatar = Avatar(self._space, self._base.cam)
        try:
            self._avatar.wear(model, bones, self.hero.tuning.body.height)
        except Exception:
            self._space.remove_node()
            raise
        # At the capsule's centre, and leaning as the body does.
        self.node = render.attach_new_node("swinger")
        self._feet = self.node.attach_new_node("feet")
        self._model = None if self._avatar.figure else model
        if self._model is not None:
            self._model.reparent_to(self._feet)
        self._place_node(self.hero.state)

    def _take_camera(self) -> None:
        if self._viewport:
            # `make_camera` puts it under `base.camera`, which another rig may move.
            self.cam.wrt_reparent_to(self._base.render)
        else:
            self._base.disable_mouse()
        if self._axes.unit < 1.0 and self.cam is not None:
            lens = self.cam.node().get_lens()
            lens.far = max(lens.far, FAR / self._axes.unit)

    def _read(self, controls: Controls, seconds: float) -> None:
        turn = controls.turn(seconds)
        if self.camera and not self.paused:
            self.camera.turn(*turn)
        look = self.camera.look if self.camera else self._sight()
        is_aimed = self.hero.tuning._needs_crosshair
        self.input = controls.read(look, self._under_crosshair, aims_webs=is_aimed)

    def _place_node(self, state: State) -> None:
        unit = self._axes.unit
        self.node.set_pos_quat((state.position / unit)[:], Quat(*state.rotation))
        self._feet.set_z(-self._lift / unit)

    def _draw(self, state: State, seconds: float) -> None:
        self._place_node(state)
        unit, view = self._axes.unit, self.camera and self.camera.update(state, seconds)
        if self._viewport:
            self._viewport.fit(view.fov if view else None)
        if view and self._viewport:
            aim_node(self.cam, self._base.render, view, unit)
            self.cam.node().get_lens().near = NEAR / unit
        elif view:
            place_camera(self._base, view, unit)
        self._feet.show() if self.show_figure else self._feet.hide()
        self._avatar.pose(state, seconds, self.hero.tuning.body.height, self.show_figure)
        self._avatar.draw_webs(state, seconds, self.show_webs)

    def _each_frame(self, task: Any) -> Any:
        self.update(ClockObject.get_global_clock().dt)
        return task.cont

    def _sight(self) -> Vec3:
        return Vec3(*self.cam.get_quat(self._base.render).get_forward())

    def _under_crosshair(self) -> Vec3:
        eye, look = Vec3(*self.cam.get_pos(self._space)), self._sight()
        hit = self.hero.world.raycast(eye, look)
        return hit.point if hit else eye + look * FAR

    def _press(self, device: str, button: str) -> None:
        if self.controls is None:
            return
        if button == "f1" and self.panel:
            self.panel.visible = not self.panel.visible
            self.controls.holds_pointer = bool(self.camera) and not self.panel.visible
        elif button == "escape" and self.camera:
            self.controls.holds_pointer = not self.controls.holds_pointer
        elif button == getattr(self.controls, device).get("respawn") and not self.paused:
            self.hero.teleport(*self.hero._birth)
