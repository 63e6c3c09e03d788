"""`SwingController`: Ursina's `FirstPersonController`, with webs."""

import inspect
import math
from typing import Any

from silkline._core.model.buttons import BINDINGS
from silkline.camera import ChaseCamera
from silkline.engines._following import FASTEST
from silkline.engines._ursina_colliders import SWAP, Colliders
from silkline.engines.panda3d import Figure, RopeDrawer
from silkline.errors import BadValueError, needs_extra
from silkline.input import BUTTONS, Input
from silkline.spatial.values import Vec3
from silkline.state import State
from silkline.swinger import Swinger
from silkline.swinger._frames import LONGEST_FRAME
from silkline.tuning import Tuning

with needs_extra("ursina"):
    import ursina

__all__ = ["SwingController"]

# Ursina's names for the keys that Panda3D names differently.
_KEY_NAMES = {
    **{"mouse1": "left mouse", "mouse2": "middle mouse", "mouse3": "right mouse"},
    **{f"l{key}": f"left {key}" for key in ("shift", "control", "alt")},
}
KEYS = {name: _KEY_NAMES.get(binding.key, binding.key) for name, binding in BINDINGS.items()}
EYE_SHARE = 0.92


def _swap_y_and_z(vector: Any) -> Vec3:
    """Convert between Ursina's axes and ours, in either direction."""
    return Vec3(vector[0], vector[2], vector[1])


class SwingController(ursina.Entity):  # type: ignore[misc]
    """An `Entity` at the player's feet, which walks, jumps and swings among the scene's colliders.

    Everything on it is in Ursina's axes, except `hero`, which is its `Swinger`. Give it
    `on_attach`, `on_land` and so on, for any kind of event; each may take the event.
    """

    def __init__(
        self, *, tuning: Tuning | None = None, third_person: bool = False, **kwargs: Any
    ) -> None:
        super().__init__()
        self.cursor = ursina.Entity(
            parent=ursina.camera.ui,
            model="quad",
            color=ursina.color.pink,
            scale=0.008,
            rotation_z=45,
        )
        self.ignore_list: list[Any] = []
        self._colliders = Colliders(ursina.scene, self)
        self.hero = Swinger(self._colliders.world, (0.0, 0.0, 0.0), tuning=tuning)
        self.camera_pivot = ursina.Entity(parent=self, y=EYE_SHARE * self.height)
        self.mouse_sensitivity, self.keys = ursina.Vec2(40, 40), dict(KEYS)
        self.third_person, self.state = third_person, self.hero.state.in_axes("ursina")
        # The game's own pivot turns the view, so the chase camera must only move it.
        self._chase = ChaseCamera(self._colliders.world, drift=0.0, bank=0.0, tilt=0.0, give=0.0)
        self._space = ursina.scene.attach_new_node("silkline")
        self._space.set_mat(SWAP)
        self._space.set_two_sided(True)
        self._figure, self._ropes = Figure(self._space), RopeDrawer(self._space, ursina.camera)
        self._tapped: set[str] = set()
        self._placed: Any = None
        self._seat = self.get_parent(), self.get_pos()
        ursina.camera.parent, ursina.camera.fov = self.camera_pivot, 90
        ursina.camera.position = ursina.camera.rotation = (0, 0, 0)
        self.on_enable()
        for name, value in kwargs.items():
            setattr(self, name, value)
        self.refresh_colliders()

    @property
    def speed(self) -> float:
        return self.hero.tuning.run.speed

    @speed.setter
    def speed(self, speed: float) -> None:
        self.hero.tuning = self.hero.tuning.replace({"run.speed": speed})

    @property
    def height(self) -> float:
        return self.hero.tuning.body.height

    @height.setter
    def height(self, height: float) -> None:
        self.hero.tuning = self.hero.tuning.replace({"body.height": height})
        self.camera_pivot.y, self._placed = EYE_SHARE * height, None

    @property
    def jump_height(self) -> float:
        return self.hero.tuning.jump.speed**2 / (2.0 * max(self.hero.tuning.body.gravity, 1e-9))

    @jump_height.setter
    def jump_height(self, height: float) -> None:
        if not height >= 0.0:
            raise BadValueError(f"jump_height must be 0 or more, not {height}.")
        speed = math.sqrt(2.0 * self.hero.tuning.body.gravity * height)
        self.hero.tuning = self.hero.tuning.replace({"jump.speed": speed})

    @property
    def grounded(self) -> bool:
        return self.state.mode in ("ground", "perch")

    @property
    def velocity(self) -> Any:
        return ursina.Vec3(*_swap_y_and_z(self.hero.velocity))

    @velocity.setter
    def velocity(self, velocity: Any) -> None:
        self._follow_assignment()
        self.hero.velocity = _swap_y_and_z(velocity)

    def jump(self) -> None:
        self._tapped.add(self.keys["jump"])

    def refresh_colliders(self) -> None:
        """Take in every change to a collider now. The next frame would find most by itself."""
        self._colliders.refresh(self.hero._body.frame.carrier)

    def input(self, key: str) -> None:
        self._tapped.add(key.removesuffix(" down"))

    def update(self) -> None:
        self.rotation_y += ursina.mouse.velocity[0] * self.mouse_sensitivity[1]
        pitch = self.camera_pivot.rotation_x - ursina.mouse.velocity[1] * self.mouse_sensitivity[0]
        self.camera_pivot.rotation_x = ursina.clamp(pitch, -85, 85)
        if self._colliders.update(ursina.time.dt) and ursina.scene.entities[-1] is not self:
            # Ursina is going through that list now, so it is changed afterwards.
            ursina.application.base.task_mgr.add(self._go_last, "silkline-last", sort=1)
        self._follow_assignment()
        held, look, seconds = (
            ursina.held_keys,
            _swap_y_and_z(self.camera_pivot.forward),
            ursina.time.dt,
        )
        buttons: dict[str, Any] = {
            name: bool(held[key]) or key in self._tapped
            for name in BUTTONS
            if (key := self.keys.get(name))
        }
        self._tapped.clear()
        move = held["d"] - held["a"], held["w"] - held["s"]
        state = self.hero.advance(seconds, Input(move=move, look=look, **buttons))
        state = self._colliders.followers.as_drawn(state, 1.0 / self.hero.tuning.tick_rate)
        self.set_pos(ursina.scene, _swap_y_and_z(state.position - (0.0, 0.0, self._lift))[:])
        self._placed, self.state = self.get_pos(ursina.scene), state.in_axes("ursina")
        self._seat = self.get_parent(), self.get_pos()
        self._draw(state, look, min(seconds, LONGEST_FRAME))
        for event in self.state.events:
            if callback := getattr(self, f"on_{event.kind}", None):
                callback(event) if inspect.signature(callback).parameters else callback()

    def on_enable(self) -> None:
        self._show(True)

    def on_disable(self) -> None:
        self._show(False)

    def on_destroy(self) -> None:
        self._show(False)
        ursina.camera.world_parent = ursina.scene
        self._space.remove_node()
        ursina.destroy(self.cursor)

    @property
    def _lift(self) -> float:
        return self.hero.tuning.body.half_spine + self.hero.tuning.body.reach

    def _go_last(self, task: Any) -> None:
        """An entity that moved after the player's update would be drawn a frame ahead of it."""
        ursina.scene.entities.sort(key=lambda entity: entity is self)

    def _show(self, is_shown: bool) -> None:
        # Entity's own constructor enables it, before there is anything to show.
        if hasattr(self, "_space"):
            self.cursor.enabled = is_shown
            self._space.show() if is_shown else self._space.hide()
            if hasattr(ursina.application.base.win, "request_properties"):
                ursina.mouse.locked = is_shown

    def _follow_assignment(self) -> None:
        """Teleport the hero if the game moved the entity, by `position`, `y` or an animation."""
        place = self.get_pos(ursina.scene)
        if self._placed is None or (place != self._placed and not self._has_drifted(place)):
            self.hero.teleport(
                _swap_y_and_z(place) + (0.0, 0.0, self._lift), facing=_swap_y_and_z(self.forward)
            )
            self._placed = place

    def _has_drifted(self, place: Any) -> bool:
        """Whether it was only taken along by its parent, whose colliders do the carrying."""
        (parent, seat), gap = self._seat, (place - self._placed).length()
        if parent != self.get_parent():
            # A new parent that the player already rides has moved as the player has.
            return bool(gap <= 2.0 * math.hypot(*self.hero.velocity) * ursina.time.dt + 1e-3)
        return bool(seat == self.get_pos() and gap <= FASTEST * ursina.time.dt)

    def _draw(self, state: State, look: Vec3, seconds: float) -> None:
        if self.third_person:
            self._chase.face(look)
            self._chase.turn(0.0, math.degrees(math.asin(look.z) - math.asin(self._chase.look.z)))
            ursina.camera.set_pos(self._space, self._chase.update(state, seconds).position[:])
            self._figure.height = self.height
            self._figure.update(state, seconds)
            self._figure.root.show()
            hands = self._figure.hands
        else:
            ursina.camera.set_pos(0.0, 0.0, 0.0)
            self._figure.root.hide()
            side = _swap_y_and_z(self.right) * 0.3
            hands = {"left": state.position - side, "right": state.position + side}
        self._ropes.update(state, seconds, hands)
