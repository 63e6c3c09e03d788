"""The pages of settings, which follow from the fields of `Settings`, and the page of controls."""

from collections.abc import Callable
from functools import partial

from silkline.engines.panda3d import Controls
from silkline.engines.panda3d.controls import KEYS
from silkline.game.menu import Menu, Row, Sheet
from silkline.game.settings import Offer, Settings, offers
from silkline.game.ui.buttons import ButtonNames
from silkline.game.ui.navigation import Navigation

RESERVED = ("escape", "start", "f1", "f2", "f11")
_PERCENTAGES = ("volume", "text_size")
_ACTIONS = {
    "swing_left": "Left web",
    "swing_right": "Right web",
    "zip": "Zip forward",
    "zip_to": "Zip to a point",
    "throw": "Throw a web",
    "back": "Backward",
    "map": "Large map",
}


class SettingsPages:
    def __init__(
        self,
        menu: Menu,
        navigation: Navigation,
        controls: Controls,
        names: ButtonNames,
        settings: Settings,
        changed: Callable[[], None],
    ) -> None:
        self._menu, self._navigation, self._controls = menu, navigation, controls
        self._names, self._settings, self._changed = names, settings, changed
        self._rebinding: str | None = None

    def row(self) -> Row:
        return Row("Settings", partial(self._menu.push, self._first_page))

    def _first_page(self) -> Sheet:
        rows = []
        for page in dict.fromkeys(offer.page for offer in offers().values()):
            own = self._rows_of(page)
            about = ", ".join(row.text for row in own[:4]).capitalize() + " and more" * (
                len(own) > 4
            )
            link = Row(page, partial(self._menu.push, partial(self._page, page)), about=f"{about}.")
            rows.append(link if len(own) > 1 else own[0])
        about = "Every key and button, and how to change them."
        controls = Row("Controls", partial(self._menu.push, self._controls_page), about=about)
        return Sheet("Settings", [*rows, controls, self._menu.back_row()])

    def _page(self, page: str) -> Sheet:
        return Sheet(page, [*self._rows_of(page), self._menu.back_row()])

    def _rows_of(self, page: str) -> list[Row]:
        return [self._setting(name, each) for name, each in offers().items() if each.page == page]

    def _setting(self, name: str, offer: Offer) -> Row:
        now, values = getattr(self._settings, name), offer.values

        def adjust(step: int, *, wraps: bool = isinstance(now, bool)) -> None:
            # A value typed into the file may lie between two of the menu's.
            index = step + (
                values.index(now)
                if now in values
                else sum(each < now for each in values) - (step > 0)
            )
            index = index % len(values) if wraps else min(max(index, 0), len(values) - 1)
            setattr(self._settings, name, values[index])
            self._changed()

        if isinstance(now, bool):
            shown = "on" if now else "off"
        else:
            shown = f"{now:.0%}" if name in _PERCENTAGES else str(now)
        return Row(offer.text, partial(adjust, 1, wraps=True), shown, adjust=adjust)

    def _controls_page(self) -> Sheet:
        def row(action: str) -> Row:
            bound = "  /  ".join(
                self._names.of_action(action, each) or "" for each in ("keys", "pad")
            )
            text = _ACTIONS.get(action, action.replace("_", " ").capitalize())
            if action == self._rebinding:
                about = self._names.spell("{menu} leaves it as it is.")
                return Row(text, value="press a key or a button", about=about)
            return Row(text, partial(self._listen_for, action), bound, "Choose it to change it.")

        def reset() -> None:
            self._settings.keys, self._settings.pad = {}, {}
            self._changed()

        fixed = {"Tuning sliders": "F1", "Show the forces": "F2", "Full screen": "F11"}
        rows = [*map(row, KEYS), *(Row(text, value=key) for text, key in fixed.items())]
        return Sheet(
            "Controls", [*rows, Row("Reset all", reset), self._menu.back_row()], is_wide=True
        )

    def _listen_for(self, action: str) -> None:
        self._rebinding, self._navigation.capture = action, partial(self._bind, action)

    def _bind(self, action: str, device: str, button: str) -> None:
        """An action that had the button takes this one's old button, so none is left without."""
        self._rebinding = None
        if button in RESERVED:
            return
        bindings = getattr(self._controls, device)
        swaps = {other: bindings.get(action, "") for other in bindings if bindings[other] == button}
        setattr(self._settings, device, getattr(self._settings, device) | swaps | {action: button})
        self._changed()
