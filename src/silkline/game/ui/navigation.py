"""Works a menu from the mouse, the keys and the gamepad."""

from collections.abc import Callable
from typing import Any

from silkline.engines.panda3d import Controls
from silkline.game.menu import Menu
from silkline.game.ui.buttons import ButtonNames
from silkline.game.ui.menu_view import MenuView

# A held direction repeats after the first of these, at the second, in seconds.
REPEAT_DELAY, REPEAT_INTERVAL = 0.45, 0.09
# A stick points once it is tilted this far.
TILT = 0.55
WHEEL_ROWS = 2

_WAYS = ("up", "down", "left", "right")
_COMMANDS = {
    **{f"{kind}_{way}": way for kind in ("arrow", "dpad") for way in _WAYS},
    **dict.fromkeys(("enter", "space", "face_a"), "choose"),
    **dict.fromkeys(("escape", "backspace", "mouse3", "face_b", "back"), "back"),
    **dict.fromkeys(("page_up", "lshoulder"), "page_up"),
    **dict.fromkeys(("page_down", "rshoulder"), "page_down"),
    "home": "home",
    "end": "end",
}
_WALKING = {"forward": "up", "back": "down", "left": "left", "right": "right"}


class Navigation:
    def __init__(self, base: Any, controls: Controls, menu: Menu, names: ButtonNames) -> None:
        self._base, self._controls, self._menu, self._names = base, controls, menu, names
        self.view = MenuView(base, menu, names)
        # While it is set, the next press goes to it and not to the menu.
        self.capture: Callable[[str, str], None] | None = None
        # The direction that is held, and its device and button unless it is the stick's.
        self._way: str | None = None
        self._held: tuple[str, str] | None = None
        self._tilt: str | None = None
        self._wait = 0.0
        self._pointer: tuple[float, float] | None = None

    def press(self, device: str, button: str) -> None:
        menu, command = self._menu, _COMMANDS.get(button)
        if capture := self.capture:
            self.capture = None
            capture(device, button)
            menu.refresh()
        elif button == "mouse1":
            self._click()
        elif button in ("wheel_up", "wheel_down"):
            menu.scroll(WHEEL_ROWS if button == "wheel_down" else -WHEEL_ROWS)
            self._hover()
        elif menu.sheet.is_alphabetical and len(button) == 1:
            menu.go_to_letter(self._names.of_button(device, button))
        elif command := command or self._walking(device, button):
            self._way, self._held = command if command in _WAYS else None, (device, button)
            self._wait = REPEAT_DELAY
            self._do(command)

    def update(self, seconds: float) -> None:
        tilt, before = self._stick_way(), self._pointer
        self._pointer = self._pointer_now() if self._menu.is_open else None
        if not self._menu.is_open or self.capture:
            # A stick that is still held from play, or a pointer left lying, moves nothing.
            self._way = None
        elif tilt and tilt != self._tilt:
            self._way, self._held, self._wait = tilt, None, REPEAT_DELAY
            self._do(tilt)
        elif self._way:
            self._repeat(self._way, tilt, seconds)
        elif before and self._pointer and before != self._pointer:
            self._controls.last_device = "keys"
            self._hover()
        self._tilt = tilt
        self.view.update()

    def _repeat(self, way: str, tilt: str | None, seconds: float) -> None:
        if not (self._controls.is_pressed(*self._held) if self._held else tilt == way):
            self._way = None
            return
        # One slow frame is no long press.
        self._wait -= min(seconds, REPEAT_INTERVAL)
        if self._wait <= 0.0:
            self._wait = REPEAT_INTERVAL
            self._do(way)

    def _walking(self, device: str, button: str) -> str | None:
        bindings = getattr(self._controls, device)
        return next((way for each, way in _WALKING.items() if bindings.get(each) == button), None)

    def _stick_way(self) -> str | None:
        x, y = self._controls.stick
        # Once it points, it has to come well back, so that it cannot chatter.
        if max(abs(x), abs(y)) < (TILT / 2.0 if self._tilt else TILT):
            return None
        return ("left", "right")[x > 0.0] if abs(x) > abs(y) else ("down", "up")[y > 0.0]

    def _do(self, command: str) -> None:
        menu = self._menu
        match command:
            case "up" | "down":
                menu.step(1 if command == "down" else -1)
            case "left" | "right":
                menu.adjust(1 if command == "right" else -1)
            case "page_up" | "page_down":
                menu.turn_page(1 if command == "page_down" else -1)
            case "home" | "end":
                menu.go_to(len(menu.sheet.rows) if command == "end" else 0)
            case "choose":
                menu.choose()
            case "back":
                menu.back()

    def _pointer_now(self) -> tuple[float, float] | None:
        watcher = self._base.mouseWatcherNode
        if watcher is None or not watcher.has_mouse() or self._controls.holds_pointer:
            return None
        return watcher.get_mouse_x(), watcher.get_mouse_y()

    def _hover(self) -> None:
        pointer = self._pointer_now()
        target = pointer and self.view.target_at(*pointer)
        if target and target.row is not None:
            self._menu.go_to(target.row)

    def _click(self) -> None:
        self._pointer = self._pointer_now()
        target = self._pointer and self.view.target_at(*self._pointer)
        if not target:
            return
        if target.row is None:
            self._menu.turn_page(target.step)
            return
        self._menu.go_to(target.row)
        self._menu.adjust(target.step) if target.step else self._menu.choose()
