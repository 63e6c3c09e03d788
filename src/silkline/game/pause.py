"""The pages of the pause menu."""

from collections.abc import Callable
from functools import partial
from typing import Any

from silkline.engines.panda3d import Controls
from silkline.engines.panda3d.controls import KEYS
from silkline.game.menu import Menu, Row
from silkline.game.settings import Settings, offers

PAUSE_BUTTONS = ("escape", "start")
_NAMES = {
    "mouse1": "left mouse",
    "mouse2": "middle mouse",
    "mouse3": "right mouse",
    "lshift": "shift",
}


def button_name(button: str | None) -> str:
    return _NAMES.get(button or "", button or "none").replace("_", " ").upper()


class PauseMenu:
    def __init__(
        self,
        base: Any,
        controls: Controls,
        settings: Settings,
        changed: Callable[[], None],
        actions: dict[str, Callable[[], None]],
    ) -> None:
        self._menu, self._controls, self._settings = Menu(base), controls, settings
        self._changed, self._actions = changed, actions
        self._rebinding: str | None = None

    @property
    def is_open(self) -> bool:
        return self._menu.is_open

    def press(self, device: str, button: str) -> None:
        if self._rebinding is not None:
            if button not in PAUSE_BUTTONS:
                self._bind(device, self._rebinding, button)
            self._rebinding = None
            self._menu.redraw()
        elif button in PAUSE_BUTTONS:
            self._menu.open(None if self.is_open else self._main_page)
        elif self.is_open:
            self._menu.press(button)

    def _bind(self, device: str, action: str, button: str) -> None:
        """An action that had the button takes this one's old button, so none is left without."""
        bindings = getattr(self._controls, device)
        swaps = {other: bindings.get(action, "") for other in bindings if bindings[other] == button}
        setattr(self._settings, device, getattr(self._settings, device) | swaps | {action: button})
        self._changed()

    def _main_page(self) -> tuple[str, list[Row]]:
        def close_and(action: Callable[[], None]) -> None:
            self._menu.open(None)
            action()

        *others, last = (Row(text, partial(close_and, do)) for text, do in self._actions.items())
        return "Paused", [
            Row("Resume", partial(self._menu.open, None)),
            *others,
            Row("Settings", partial(self._menu.open, self._settings_page)),
            Row("Controls", partial(self._menu.open, self._controls_page)),
            last,
        ]

    def _setting(self, text: str, name: str, values: list[Any]) -> Row:
        def adjust(step: int, wraps: bool = False) -> None:
            now = getattr(self._settings, name)
            # A value typed into the file may lie between two of the menu's.
            index = (
                values.index(now)
                if now in values
                else sum(each < now for each in values) - (step > 0)
            )
            index = (
                (index + step) % len(values)
                if wraps
                else min(max(index + step, 0), len(values) - 1)
            )
            setattr(self._settings, name, values[index])
            self._changed()

        value = getattr(self._settings, name)
        shown = ("on" if value else "off") if isinstance(value, bool) else value
        return Row(f"{text}: {shown}", partial(adjust, 1, True), adjust)

    def _settings_page(self) -> tuple[str, list[Row]]:
        return "Settings", [
            *(self._setting(each.text, name, [*each.values]) for name, each in offers().items()),
            Row("Back", partial(self._menu.open, self._main_page)),
        ]

    def _controls_page(self) -> tuple[str, list[Row]]:
        def row(action: str) -> Row:
            bound = (
                button_name(each.get(action)) for each in (self._controls.keys, self._controls.pad)
            )
            shown = "press a key or a button" if action == self._rebinding else "  /  ".join(bound)
            return Row(
                f"{action.replace('_', ' ')}:  {shown}",
                partial(setattr, self, "_rebinding", action),
            )

        def reset() -> None:
            self._settings.keys, self._settings.pad = {}, {}
            self._changed()

        back = Row("Back", partial(self._menu.open, self._main_page))
        return "Controls", [*map(row, KEYS), Row("Reset all", reset), back]
