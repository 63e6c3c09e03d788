"""Mouse look: holds the pointer, and measures how far it moves."""

import sys
from typing import Any

from panda3d.core import WindowProperties

# Relative mode is silently refused under X and on Windows, and is the only one that suits macOS.
_HELD_MODE = (
    WindowProperties.M_relative if sys.platform == "darwin" else WindowProperties.M_confined
)


class Pointer:
    def __init__(self, window: Any) -> None:
        self._window = window if hasattr(window, "request_properties") else None
        self._last: tuple[float, float] | None = None
        self.is_held = False

    def hold(self, held: bool) -> None:
        self.is_held, self._last = held, None
        if self._window is not None:
            mode = _HELD_MODE if held else WindowProperties.M_absolute
            if mode == WindowProperties.M_relative:
                # That mode freezes the pointer where it is, and outside the window it is not heard.
                self._window.move_pointer(0, *self._middle())
            self._window.request_properties(WindowProperties(cursor_hidden=held, mouse_mode=mode))

    def movement(self) -> tuple[float, float]:
        """Pixels right and down since the last call. The first call after a gap gives none."""
        window = self._window
        if window is None or not self.is_held or not (pointer := window.get_pointer(0)).in_window:
            self._last = None
            return 0.0, 0.0
        now = pointer.x, pointer.y
        last, self._last = self._last or now, now
        if window.get_properties().mouse_mode != WindowProperties.M_relative:
            middle = self._middle()
            if now != middle and window.move_pointer(0, *middle):
                # X holds a move back until it is next asked something, which may be a frame later.
                # All that the mouse did meanwhile would be lost.
                moved = window.get_pointer(0)
                self._last = moved.x, moved.y
        return now[0] - last[0], now[1] - last[1]

    def _middle(self) -> tuple[int, int]:
        window: Any = self._window
        return window.get_x_size() // 2, window.get_y_size() // 2
