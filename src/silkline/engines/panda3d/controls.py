"""Mouse, keyboard and gamepad, turned into an `Input`."""

import logging
import math
import weakref
from collections import deque
from collections.abc import Callable, Mapping
from typing import Any, ClassVar

from direct.showbase.DirectObject import DirectObject
from panda3d.core import ButtonHandle, ButtonRegistry, ButtonThrower, InputDevice

from silkline._core.model.buttons import BINDINGS
from silkline.engines._bindings import check_action, named_bindings
from silkline.engines.panda3d._gamepad import SONY, Gamepad
from silkline.engines.panda3d._viewport import check_base
from silkline.engines.panda3d.pointer import Pointer
from silkline.input import BUTTONS, Input
from silkline.spatial import checks
from silkline.spatial.checks import VectorLike

# Keys go by their place on a US keyboard, so that WASD is one cluster on any layout.
KEYS = {
    "forward": "w",
    "back": "s",
    "left": "a",
    "right": "d",
    **{name: binding.key for name, binding in BINDINGS.items()},
    "zip_to": "mouse3",
    "reel_in": "c",
    "reel_out": "z",
    "throw": "x",
    "respawn": "r",
    "map": "m",
}
PAD = {
    **{name: binding.pad for name, binding in BINDINGS.items()},
    "zip_to": "ltrigger",
    "reel_in": "dpad_up",
    "reel_out": "dpad_down",
    "throw": "face_y",
    "respawn": "back",
    "map": "dpad_left",
}
# These have no key until a game gives them one.
TURNS = ("turn_left", "turn_right")
ACTIONS = (*KEYS, *TURNS)

KEY_DEGREES_PER_SECOND = 120.0
DEGREES_PER_PIXEL = 0.12
STICK_DEGREES_PER_SECOND = 200.0
DEAD_ZONE = 0.18


def with_changes(
    defaults: Mapping[str, str], changes: Mapping[str, str] | None, name: str = "keys"
) -> dict[str, str]:
    chosen = named_bindings(changes, name, ACTIONS)
    # A game or a player from before there were these may have given their buttons other uses.
    for action in ("glide", "map"):
        if defaults[action] in chosen.values():
            chosen.setdefault(action, "")
    return {**defaults, **chosen}


def _warn_of_unknown(keys: Mapping[str, str]) -> None:
    """It is no error, as a game may turn an action off by naming a key that does not exist."""
    for action, key in keys.items():
        if key and (
            key != key.lower() or ButtonRegistry.ptr().find_button(key) == ButtonHandle.none()
        ):
            logging.getLogger("silkline").warning(
                'Panda3D has no key %r, so %s has none. Its names are like "w", "space", '
                '"lshift", "arrow_up" and "mouse1".',
                key,
                action,
            )


class Controls:
    """Reads the player. `keys` and `pad` map actions to buttons, and may be changed at any time.

    It listens through a button thrower of its own, so the game's other events are as they were.
    A `guest` is a second player: it has only the `keys` that it is given, leaves the pointer alone,
    and takes a gamepad that nobody else has.
    """

    _all: ClassVar["weakref.WeakSet[Controls]"] = weakref.WeakSet()

    def __init__(
        self,
        base: Any,
        *,
        keys: Mapping[str, str] | None = None,
        pad: Mapping[str, str] | None = None,
        sensitivity: float = 1.0,
        invert: bool = False,
        use_pad: bool = True,
        guest: bool = False,
    ) -> None:
        check_base(base)
        self.keys = with_changes(dict.fromkeys(KEYS, "") if guest else KEYS, keys)
        _warn_of_unknown(self.keys)
        self.pad, self._is_guest = with_changes(PAD, pad, "pad"), guest
        self.sensitivity, self.invert = checks.positive(sensitivity, "sensitivity"), invert
        # Told of every press, as ("keys" or "pad", the button). For menus and rebinding.
        self.on_press: Callable[[str, str], None] | None = None
        # "keys" or "pad", for prompts. The mouse counts as the keys.
        self.last_device = "keys"
        self._base, self._pointer = base, Pointer(base.win)
        self._gamepad: Gamepad | None = None
        self._was_zipping = False
        self._down: set[tuple[str, str]] = set()
        self._used_up: set[tuple[str, str]] = set()
        self._changes: dict[str, deque[bool]] = {action: deque(maxlen=4) for action in ACTIONS}
        self._events, self._prefix = DirectObject(), f"silkline-{id(self)}"
        self._thrower = self._listen_to_window() if base.mouseWatcher else None
        self._events.accept("connect-device", self._connect)
        self._events.accept("disconnect-device", self._disconnect)
        # So that `on_press` hears the pad in a menu too, where nobody may call `turn`.
        self._events.add_task(self._poll_each_frame, f"{self._prefix}-pad")
        self.enabled = True
        self._all.add(self)
        self.use_pad = use_pad

    @property
    def use_pad(self) -> bool:
        """While it is false, every gamepad is ignored."""
        return self._use_pad

    @use_pad.setter
    def use_pad(self, use_pad: bool) -> None:
        self._use_pad = bool(use_pad)
        if use_pad:
            self._find_pad()
        else:
            self._drop_pad()

    @property
    def enabled(self) -> bool:
        """While it is not, the player asks for nothing. Setting it also sets `holds_pointer`."""
        return self._enabled

    @enabled.setter
    def enabled(self, enabled: bool) -> None:
        self._enabled = self.holds_pointer = enabled
        for changes in self._changes.values():
            changes.clear()

    @property
    def holds_pointer(self) -> bool:
        """Whether the mouse turns the view. If not, it is free to work menus and sliders."""
        return self._pointer.is_held

    @holds_pointer.setter
    def holds_pointer(self, holds: bool) -> None:
        if not self._is_guest:
            self._pointer.hold(holds)

    @property
    def stick(self) -> tuple[float, float]:
        """The left stick, to the right and up, even while it is not `enabled`."""
        return self._stick("left_x", "left_y")

    @property
    def _has_sony_pad(self) -> bool:
        return self._gamepad is not None and self._gamepad.device.vendor_id == SONY

    def is_pressed(self, device: str, button: str) -> bool:
        """Whatever the button is bound to, and even while it is not `enabled`."""
        return (device, button) in self._down

    def use_up(self, device: str, button: str) -> None:
        """A press that a menu has taken asks for nothing, however long it is held."""
        self._used_up |= {(device, button)} & self._down

    def turn(self, seconds: float) -> tuple[float, float]:
        """Degrees to the right and up since the last call, for `ChaseCamera.turn`."""
        self._poll_pad()
        right, down = self._pointer.movement()
        x, y = self._stick("right_x", "right_y")
        if right or down:
            self.last_device = "keys"
        elif x or y or any(self.stick):
            self.last_device = "pad"
        # Squaring the stick leaves room for fine aim near its centre.
        stick = math.hypot(x, y) * STICK_DEGREES_PER_SECOND * seconds * self.enabled
        yaw, pitch = right * DEGREES_PER_PIXEL + x * stick, -down * DEGREES_PER_PIXEL + y * stick
        held = self._is_held("turn_right") - self._is_held("turn_left")
        yaw += held * KEY_DEGREES_PER_SECOND * seconds
        return yaw * self.sensitivity, pitch * self.sensitivity * (-1.0 if self.invert else 1.0)

    def read(
        self,
        look: VectorLike,
        aim: Callable[[], VectorLike] | None = None,
        *,
        aims_webs: bool = False,
    ) -> Input:
        """This frame's input. Call it once a frame, after `turn`.

        `aim()` gives the point under the crosshair. It is where `zip_to` goes, and with
        `aims_webs` where every web goes.
        """
        aim_at = aim() if aim and aims_webs else None
        if not self.enabled:
            return Input(look=look, aim_at=aim_at)
        x, y = self._stick("left_x", "left_y")
        move = (
            x + self.is_down("right") - self.is_down("left"),
            y + self.is_down("forward") - self.is_down("back"),
        )
        buttons = {name: self.is_down(name) for name in BUTTONS}
        if self.is_down("zip_to"):
            buttons["zip"] = True
            # Only on the press, or a swing that follows the zip would be aimed too.
            aim_at = aim() if aim and not self._was_zipping else aim_at
        self._was_zipping = buttons["zip"]
        reel = self.is_down("reel_in") - self.is_down("reel_out")
        return Input(move=move, look=look, aim_at=aim_at, reel=reel, **buttons)

    def is_down(self, action: str) -> bool:
        """Ask once a frame. A tap that fell between two frames is down for one of them."""
        check_action(action, ACTIONS)
        changes = self._changes[action]
        return changes.popleft() if changes else self._is_held(action)

    def destroy(self) -> None:
        self.enabled = False
        self._events.ignore_all()
        self._events.remove_all_tasks()
        self.use_pad = False
        if self._thrower is not None:
            self._thrower.remove_node()

    def _is_held(self, action: str) -> bool:
        buttons = ("keys", self.keys.get(action)), ("pad", self.pad.get(action))
        return self.enabled and not (self._down - self._used_up).isdisjoint(buttons)

    def _listen_to_window(self) -> Any:
        thrower = ButtonThrower(self._prefix)
        thrower.set_specific_flag(False)
        for name, is_down in (("down", True), ("up", False)):
            setattr(thrower, f"raw_button_{name}_event", f"{self._prefix}-raw-{name}")
            setattr(thrower, f"button_{name}_event", f"{self._prefix}-{name}")
            self._events.accept(f"{self._prefix}-raw-{name}", self._key, [is_down])
            self._events.accept(f"{self._prefix}-{name}", self._mouse_button, [is_down])
        self._events.accept(self._base.win.get_window_event(), self._notice_focus)
        return self._base.mouseWatcher.attach_new_node(thrower)

    def _key(self, is_down: bool, name: str) -> None:
        self._change("keys", name, is_down)

    def _mouse_button(self, is_down: bool, name: str) -> None:
        if name.startswith(("mouse", "wheel")):
            self._change("keys", name, is_down)

    def _notice_focus(self, window: Any) -> None:
        properties = window.get_properties()
        if properties.has_foreground() and not properties.foreground:
            # The release of a key that is down now will go to another window.
            self._let_go_of("keys")

    def _let_go_of(self, device: str) -> None:
        for button in [each for each in self._down if each[0] == device]:
            self._change(*button, False)

    def _change(self, device: str, name: str, is_down: bool) -> None:
        if ((device, name) in self._down) == is_down:
            return
        self._down ^= {(device, name)}
        self._used_up.discard((device, name))
        for action, button in (self.keys if device == "keys" else self.pad).items():
            if button == name and self.enabled:
                self._changes[action].append(self._is_held(action))
        if is_down:
            self.last_device = device
        if is_down and self.on_press is not None:
            self.on_press(device, name)

    def _connect(self, device: Any) -> None:
        is_pad = device.device_class == InputDevice.DeviceClass.gamepad
        if self.use_pad and self._gamepad is None and is_pad and not self._is_taken(device):
            self._gamepad = Gamepad(self._base, device)

    def _is_taken(self, device: Any) -> bool:
        rivals = (each for each in self._all if each._is_guest or self._is_guest)
        return any(each._gamepad and each._gamepad.device == device for each in rivals)

    def _disconnect(self, device: Any) -> None:
        if self._gamepad is not None and device == self._gamepad.device:
            self._drop_pad()
            self._find_pad(gone=device)

    def _find_pad(self, gone: Any = None) -> None:
        for device in self._base.devices.get_devices(InputDevice.DeviceClass.gamepad):
            if device != gone:
                self._connect(device)

    def _drop_pad(self) -> None:
        self._gamepad, self.last_device = None, "keys"
        self._let_go_of("pad")

    def _poll_each_frame(self, task: Any) -> Any:
        self._poll_pad()
        return task.cont

    def _poll_pad(self) -> None:
        if (gamepad := self._gamepad) is None:
            return
        down, presses = gamepad.poll()
        was_down = {name for device, name in self._down if device == "pad"}
        changes = [(name, is_down) for name in presses for is_down in (False, True)]
        changes += [(name, name in down) for name in sorted({*was_down, *down, *presses})]
        for name, is_down in changes:
            # A press in a menu may have turned the pad off.
            if self._gamepad is gamepad:
                self._change("pad", name, is_down)

    def _stick(self, across: str, along: str) -> tuple[float, float]:
        axes = self._gamepad.axes if self._gamepad else {}
        x, y = axes.get(across, 0.0), axes.get(along, 0.0)
        size = math.hypot(x, y)
        scale = min((size - DEAD_ZONE) / (1.0 - DEAD_ZONE), 1.0) / size if size > DEAD_ZONE else 0.0
        # No stick is finer than this, and round numbers take less room in a replay.
        return round(x * scale * 1024.0) / 1024.0, round(y * scale * 1024.0) / 1024.0
