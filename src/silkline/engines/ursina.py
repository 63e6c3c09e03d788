"""`SwingController`: Ursina's `FirstPersonController`, with webs."""

import copy
import math
from collections.abc import Callable, Mapping
from typing import Any

from silkline._core.collision.geometry import NO_PART
from silkline._core.maths.vector import capped, direction_of, flatten, norm
from silkline.engines._following import FASTEST
from silkline.engines._player import Player, checked_unit, takes
from silkline.engines._ursina_colliders import HAIR, Colliders, swapped
from silkline.engines._ursina_settings import KEYS, MOVE_KEYS, check_vector, checked_keys
from silkline.engines.panda3d import Figure
from silkline.engines.panda3d._viewport import check_viewport
from silkline.engines.panda3d.controls import KEY_DEGREES_PER_SECOND
from silkline.errors import BadValueError, needs_extra
from silkline.input import BUTTONS, Input
from silkline.spatial import checks
from silkline.spatial.axes import Axes
from silkline.spatial.checks import VectorLike
from silkline.spatial.values import Vec3
from silkline.state import Event
from silkline.swinger import Swinger
from silkline.tuning import Tuning
from silkline.tuning._knob_table import KNOBS

with needs_extra("ursina"):
    import ursina

    from silkline.engines._ursina_view import View, is_rig_file

__all__ = ["SwingController"]

# Of the eye's height. `FirstPersonController` walks through a doorway that is as high as its eye.
BODY_SHARE = 0.9
# In metres. A position that is assigned further off than this is a teleport.
LONGEST_NUDGE = 2.0
# What `FirstPersonController.air_time` gains in a second, with a gravity of 1.
AIR_TIME_RATE = 0.25


class _Yielding:
    """A property to read, whose name a game may take for an attribute of its own."""

    def __init__(self, read: Callable[[Any], Any]) -> None:
        self._read, self.__doc__ = read, read.__doc__

    def __get__(self, player: Any, kind: type | None = None) -> Any:
        return self if player is None else self._read(player)


class SwingController(Player, ursina.Entity):  # type: ignore[misc]
    """An `Entity` at the player's feet, which walks, jumps and swings among the scene's colliders.

    Everything on it is in Ursina's axes and the scene's `unit`, except `hero`, which is its
    `Swinger`, and the `Input` that `on_input` is given. Give it `on_attach`, `on_land` and so on,
    for any kind of event; each may take the event.
    """

    def __init__(
        self,
        *,
        tuning: Tuning | None = None,
        third_person: bool = False,
        model: Any = None,
        bones: Mapping[str, str] | None = None,
        camera: bool = True,
        region: VectorLike | None = None,
        unit: float = 1.0,
        **kwargs: Any,
    ) -> None:
        axes = Axes.named("ursina")
        if checked_unit(unit) != 1.0:
            axes = Axes(up="+y", forward="+z", right="+x", unit=unit)
        if not isinstance(camera, int | None):
            raise BadValueError(
                f"camera must be True, or False to keep Ursina's camera yours, not {camera!r}."
            )
        if "position" in kwargs:
            check_vector(kwargs["position"], "position", "(0, 2, 0)")
        check_viewport(ursina.application.base, region)
        colliders = Colliders(ursina.scene, self, axes.unit)
        hero = Swinger(colliders.world, (0.0, 0.0, 0.0), tuning=tuning)
        super().__init__()
        self._drive(hero, axes, colliders.followers)
        self._colliders, self._bones, self.third_person = colliders, bones, third_person
        self.cursor = ursina.Entity(
            parent=ursina.camera.ui,
            model="quad",
            color=ursina.color.pink,
            scale=0.008,
            rotation_z=45,
        )
        self.camera_pivot = ursina.Entity(parent=self, y=self.height)
        self.traverse_target, self.ignore_list = ursina.scene, [self]
        self.mouse_sensitivity, self.direction = ursina.Vec2(40, 40), ursina.Vec3(0, 0, 0)
        self.keys, self.move_keys = dict(KEYS), dict(MOVE_KEYS)
        # `FirstPersonController` has these. It never sets the first, and jumps by the others.
        self.jumping, self.jump_up_duration, self.fall_after = False, 0.5, 0.35
        self._gravity, self._full_gravity = 1.0, hero.tuning.body.gravity
        self._air_time, self._kept_jump_height = 0.0, 0.0
        self._is_said_grounded = self._is_jump_asked = False
        self._tapped: set[str] = set()
        self._placed: Any = None
        self._first_places: tuple[Any, Vec3] | None = None
        self._given_keys: tuple[Any, Any] | None = None
        self._seat = self.get_parent(), self.get_pos()
        self._view = View(self, colliders.world, axes.unit)
        try:
            self.model = model
            # A collider is fitted to the model where its origin has put it.
            for name in sorted(kwargs, key=lambda name: name in ("collider", "enabled")):
                setattr(self, name, kwargs[name])
            self._check_settings()
            self.refresh_colliders()
            if self._placed is None:
                self._start_at(self.get_pos(ursina.scene))
        except Exception:
            # Ursina 7 has listed the entity already, and would update it.
            ursina.destroy(self)
            raise
        self._view.open(camera, region)
        self._view.show(self.enabled)

    @property
    def model(self) -> Any:
        """A rig's path, which Silkline poses, or anything that an `Entity` takes."""
        return ursina.Entity.model.fget(self)

    @model.setter
    def model(self, model: Any) -> None:
        set_model, view = ursina.Entity.model.fset, getattr(self, "_view", None)
        if view is None:
            # Entity's own constructor is setting it.
            set_model(self, model)
            return
        height = self.hero.tuning.body.height
        if is_rig_file(model) and view.wear_rig(model, self._bones, height):
            set_model(self, None)
            return
        set_model(self, model)
        view.avatar.wear(self.model or None, self._bones if self.model else None, height)
        if self.model:
            self.model.reparent_to(view.mount)

    @_Yielding
    def figure(self) -> Figure | None:
        """Ours or the rig. None with an Ursina model."""
        return self._view.avatar.figure

    @_Yielding
    def cam(self) -> Any:
        """Ursina's camera, or with a `region` this player's own `NodePath`."""
        return self._view.cam

    @_Yielding
    def hands(self) -> dict[str, Any]:
        """Where the `left` and `right` webs start."""
        return {side: self._theirs(place) for side, place in self._view.avatar.hands.items()}

    @property
    def speed(self) -> float:
        return self.hero.tuning.run.speed / self._axes.unit

    @speed.setter
    def speed(self, speed: float) -> None:
        self._tune({"run.speed": checks.number(speed, "speed") * self._axes.unit})

    @property
    def height(self) -> float:
        """Of the eye."""
        return round(self.hero.tuning.body.height / BODY_SHARE / self._axes.unit, 9)

    @height.setter
    def height(self, height: float) -> None:
        size = checks.positive(height, "height") * BODY_SHARE * self._axes.unit
        self._tune({"body.height": size, "body.radius": min(self._radius(), size / 2.0)})
        self.camera_pivot.y = height

    @property
    def jump_height(self) -> float:
        gravity, speed = self.hero.tuning.body.gravity, self.hero.tuning.jump.speed
        return speed**2 / (2.0 * gravity) / self._axes.unit if gravity else self._kept_jump_height

    @jump_height.setter
    def jump_height(self, height: float) -> None:
        self._set_jump(
            checks.number(height, "jump_height", least=0.0), self.hero.tuning.body.gravity
        )

    @property
    def gravity(self) -> float:
        """A share of the tuning's. It leaves `jump_height` as it is."""
        return self._gravity

    @gravity.setter
    def gravity(self, share: float) -> None:
        if self._gravity:
            self._full_gravity = self.hero.tuning.body.gravity / self._gravity
        most = KNOBS["body.gravity"].high / (self._full_gravity or 1.0)
        share = float(share) if isinstance(share, bool) else share
        share = checks.number(share, "gravity", least=0.0, most=most)
        self._set_jump(self.jump_height, self._full_gravity * share)
        self._gravity = share

    @property
    def grounded(self) -> bool:
        """Setting it lets `jump()` work in the air, until the next frame."""
        return self._is_said_grounded or self.state.mode in ("ground", "perch")

    @grounded.setter
    def grounded(self, grounded: bool) -> None:
        self._is_said_grounded = bool(grounded)

    @property
    def air_time(self) -> float:
        """Setting it to 0 stops a fall."""
        return self._air_time

    @air_time.setter
    def air_time(self, time: float) -> None:
        self._air_time = checks.number(time, "air_time")
        if time == 0.0 and not self.grounded and self.hero.velocity.z < 0.0:
            self.hero.velocity = flatten(self.hero.velocity)

    @property
    def velocity(self) -> Any:
        return self._theirs(self.hero.velocity)

    @velocity.setter
    def velocity(self, velocity: Any) -> None:
        ours = self._ours(checks.vector(velocity, "velocity"))
        self._follow_assignment()
        self.hero.velocity = ours

    def jump(self) -> None:
        if self._is_said_grounded and self.state.mode in ("air", "dive", "glide"):
            self.hero.velocity = flatten(self.hero.velocity) + (0, 0, self.hero.tuning.jump.speed)
        else:
            self._is_jump_asked = True
        self._is_said_grounded = False

    def land(self) -> None:
        """Called on each landing, for a subclass to extend."""
        self._air_time = 0.0

    def refresh_colliders(self) -> None:
        """Take in every change to a collider now. The next frame would find most by itself."""
        self._colliders.refresh(self.hero._body.frame.carrier)

    def save(self) -> dict[str, Any]:
        self._follow_assignment()
        return super().save()

    def input(self, key: str) -> None:
        self._tapped.add(key.removesuffix(" down"))

    def update(self) -> None:
        seconds = self._own_seconds(ursina.time.dt)
        self._check_settings()
        if not self.paused:
            self._turn()
        has_changed = self._pace and self._colliders.update(ursina.time.dt, self._pace)
        if has_changed and not isinstance(ursina.scene.entities[-1], SwingController):
            # Ursina is going through that list now, so it is changed afterwards.
            ursina.application.base.task_mgr.add(_put_players_last, "silkline-last", sort=1)
        self._follow_assignment()
        if self._pace:
            self._leave_new_blocks()
        input = self._read()
        if self._last_lift != self._lift:
            self.camera_pivot.y = self.height
        state = self._advance(seconds, input)
        if not self.hero.tuning.body.gravity and state.mode == "air" and seconds:
            self._hover(seconds)
        self._stand_at(state.position)
        self._is_said_grounded = False
        fall = 0.0 if self.grounded or state.mode == "wall" or state.ropes else self._gravity
        self._view.draw(state, input.look, seconds)
        for event in self._own_events():
            if event.kind == "land":
                self.land()
            self._tell(event)
        self._air_time = self._air_time + seconds * AIR_TIME_RATE * fall if fall else 0.0

    def on_enable(self) -> None:
        # Entity's own constructor enables it, before there is anything to show.
        if hasattr(self, "_view"):
            self._view.show(True)

    def on_disable(self) -> None:
        if hasattr(self, "_view"):
            self._view.show(False)

    def on_destroy(self) -> None:
        self._view.destroy()
        for part in filter(None, (self.cursor, self.camera_pivot)):
            ursina.destroy(part)

    def _tell(self, event: Event) -> None:
        name = f"on_{event.kind}"
        if not (callback := getattr(self, name, None)):
            return
        if takes(callback, 1):
            callback(event)
        elif takes(callback, 0):
            callback()
        else:
            raise BadValueError(
                f"{name} must be a function that takes the event, or nothing, not {callback!r}."
            )

    def _check_settings(self) -> None:
        """These are plain attributes, which a game may also change in place."""
        check_vector(self.mouse_sensitivity, "mouse_sensitivity", "Vec2(40, 40)")
        if (self.keys, self.move_keys) != self._given_keys:
            self._button_keys, self._stick_keys = checked_keys(self.keys, self.move_keys)
            self._given_keys = copy.copy(self.keys), copy.copy(self.move_keys)

    def _catch_up_with_scenery(self) -> None:
        self._colliders.refresh(NO_PART)

    def _show_loaded(self, heading: Vec3) -> None:
        self._stand_at(self.hero.state.position)
        self._face(heading)

    def _face(self, way: Vec3) -> None:
        self.world_rotation_y = math.degrees(math.atan2(way.x, way.y))

    def _stand_at(self, centre: Vec3) -> None:
        self.set_pos(ursina.scene, self._theirs(centre - (0.0, 0.0, self._lift)))
        self._placed, self._seat = self.get_pos(ursina.scene), (self.get_parent(), self.get_pos())

    def _ours(self, vector: Any) -> Vec3:
        return swapped(vector) * self._axes.unit

    def _theirs(self, vector: Vec3) -> Any:
        return ursina.Vec3(*swapped(vector / self._axes.unit))

    def _radius(self) -> float:
        """The tuning's own, which a low `height` only borrows from."""
        body = self.hero.tuning.body
        if body.half_spine > 0.0 or not hasattr(self, "_full_radius"):
            self._full_radius: float = body.radius
        return self._full_radius

    def _tune(self, changes: dict[str, float]) -> None:
        self.hero.tuning = self.hero.tuning.replace(changes)

    def _set_jump(self, height: float, gravity: float) -> None:
        speed = math.sqrt(2.0 * gravity * height * self._axes.unit)
        self._tune({"body.gravity": gravity, "jump.speed": speed})
        self._kept_jump_height = height

    def _held(self, plus: str, minus: str) -> float:
        """Ursina holds a gamepad's axis as a key whose value is from -1 to 1."""
        keys = self._stick_keys
        more, less = (ursina.held_keys.get(keys.get(name), 0) for name in (plus, minus))
        return float(more - less)

    def _turn(self) -> None:
        if not self._view.is_own:
            self._face(self._look())
            return
        right, up = ursina.mouse.velocity[0], ursina.mouse.velocity[1]
        keyed = self._held("turn_right", "turn_left") * KEY_DEGREES_PER_SECOND * ursina.time.dt
        self.rotation_y += right * self.mouse_sensitivity[1] + keyed
        pitch, most = self.camera_pivot.rotation_x - up * self.mouse_sensitivity[0], 90
        most = 85 if self.third_person else most
        self.camera_pivot.rotation_x = ursina.clamp(pitch, -most, most)

    def _look(self) -> Vec3:
        eye = self.camera_pivot if self._view.is_own else ursina.camera
        look, top = (direction_of(swapped(way)) for way in (eye.forward, eye.up))
        # A look straight up or down has no heading, so it is tipped toward the way ahead.
        return direction_of(look - top * (0.01 * look.z)) if abs(look.z) > 0.9999 else look

    def _read(self) -> Input:
        buttons: dict[str, Any] = {
            name: bool(ursina.held_keys.get(key)) or key in self._tapped
            for name in BUTTONS
            if (key := self._button_keys.get(name))
        }
        buttons["jump"] = buttons.get("jump") or self._is_jump_asked
        self._tapped.clear()
        self._is_jump_asked = False
        right, forward = self._held("right", "left"), self._held("forward", "back")
        self.direction = ursina.Vec3(self.forward * forward + self.right * right).normalized()
        return Input(move=(right, forward), look=self._look(), **buttons)

    def _hover(self, seconds: float) -> None:
        """With no gravity the player walks on air, and stops as on the ground."""
        hero, input = self.hero, self.hero._or_last(None)
        ahead, (right, forward) = direction_of(flatten(self._look())), input.move
        wish = capped(ahead * forward + Vec3(ahead.y, -ahead.x, 0.0) * right, 1.0)
        change = wish * hero.tuning.run.speed - hero.velocity
        hero.velocity += capped(change, hero.tuning.run.acceleration * seconds)

    def _follow_assignment(self) -> None:
        """Move the hero if the game moved the entity, by `position`, `y` or an animation."""
        place = self.get_pos(ursina.scene)
        if self._placed is None and self._was_moved_from(place):
            self._stand_at(self.hero.state.position)
            return
        if self._placed is not None and (place == self._placed or self._has_drifted(place)):
            return
        shift = None if self._placed is None else self._ours(place - self._placed)
        if shift is not None and norm(shift) <= LONGEST_NUDGE:
            self._nudge(shift)
            # A player that the game holds up on every frame must not gather speed meanwhile.
            held_up = shift.z / ursina.time.dt if ursina.time.dt else 0.0
            if held_up > 0.0 > self.hero.velocity.z:
                self.hero.velocity += (0.0, 0.0, min(held_up, -self.hero.velocity.z))
        else:
            self._teleport(self._standing_room(self._ours(place)))
        self._placed = place
        self._seat = self.get_parent(), self.get_pos()

    def _teleport(self, feet: Vec3) -> None:
        self.hero.teleport(feet + (0.0, 0.0, self._lift), facing=swapped(self.forward))
        self._last_lift = self._lift

    def _start_at(self, place: Any) -> None:
        """Until the first frame, which looks for standing room among colliders made meanwhile."""
        self._teleport(self._ours(place))
        self.state = self.hero.state.in_axes(self._axes)
        self._first_places = place, self.hero.state.position

    def _was_moved_from(self, place: Any) -> bool:
        """Whether the game has loaded, moved or roped the hero itself before the first frame."""
        if self._first_places is None or place != self._first_places[0]:
            return False
        return self.hero.state.position != self._first_places[1] or bool(self.hero.state.ropes)

    def _leave_new_blocks(self) -> None:
        """Colliders are hollow, so one that appears round the feet would be a cage."""
        feet = self.hero._body.position - (0.0, 0.0, self._lift)
        if self._colliders.has_appeared_at(feet):
            rise = self._colliders.way_out(feet) - feet
            if 0.0 < rise.z <= LONGEST_NUDGE + HAIR:
                self._nudge(rise)

    def _standing_room(self, feet: Vec3) -> Vec3:
        """A player that is put inside a floor stands on it."""
        feet, tall = self._colliders.way_out(feet), self.hero.tuning.body.height
        if self._placed is None and self.gravity:
            floor = self.hero.world.raycast(feet + (0.0, 0.0, tall), (0.0, 0.0, -1.0), tall)
            return floor.point if floor else feet
        return feet

    def _has_drifted(self, place: Any) -> bool:
        """Whether it was only taken along by its parent, whose colliders do the carrying."""
        (parent, seat), gap = self._seat, norm(self._ours(place - self._placed))
        if parent != self.get_parent():
            # A new parent that the player already rides has moved as the player has.
            return bool(gap <= 2.0 * norm(self.hero.velocity) * ursina.time.dt + 1e-3)
        return bool(seat == self.get_pos() and gap <= FASTEST * ursina.time.dt)


def _put_players_last(task: Any) -> None:
    """An entity that moved after a player's update would be drawn a frame ahead of it."""
    ursina.scene.entities.sort(key=lambda entity: isinstance(entity, SwingController))
