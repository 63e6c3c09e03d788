"""What the player's own keyboard or gamepad calls each button."""

import re
from typing import Any

from silkline.engines.panda3d import Controls

_KEYS = {
    "mouse1": "Left mouse",
    "mouse2": "Middle mouse",
    "mouse3": "Right mouse",
    "lshift": "Shift",
    "rshift": "Right shift",
    "lcontrol": "Ctrl",
    "rcontrol": "Right ctrl",
    "lalt": "Alt",
    "ralt": "Right alt",
    "escape": "Esc",
    "arrow_up": "\N{UPWARDS ARROW}",
    "arrow_down": "\N{DOWNWARDS ARROW}",
    "arrow_left": "\N{LEFTWARDS ARROW}",
    "arrow_right": "\N{RIGHTWARDS ARROW}",
}
# As an Xbox pad is marked, and as a PlayStation's is.
_PAD = {
    "face_a": ("A", "\N{MULTIPLICATION X}"),
    "face_b": ("B", "\N{WHITE CIRCLE}"),
    "face_x": ("X", "\N{WHITE SQUARE}"),
    "face_y": ("Y", "\N{WHITE UP-POINTING TRIANGLE}"),
    "lshoulder": ("LB", "L1"),
    "rshoulder": ("RB", "R1"),
    "ltrigger": ("LT", "L2"),
    "rtrigger": ("RT", "R2"),
    "lstick": ("Left stick click", "L3"),
    "rstick": ("Right stick click", "R3"),
    "back": ("Back", "Share"),
    "start": ("Start", "Options"),
}
_STICK = {
    "move": "Left stick",
    "look": "Right stick",
    "forward": "Left stick \N{UPWARDS ARROW}",
    "back": "Left stick \N{DOWNWARDS ARROW}",
    "left": "Left stick \N{LEFTWARDS ARROW}",
    "right": "Left stick \N{RIGHTWARDS ARROW}",
}
# These cannot be rebound.
FIXED = {
    "keys": {"menu": "escape", "choose": "enter", "cancel": "escape"},
    "pad": {"menu": "start", "choose": "face_a", "cancel": "face_b"},
}
_MOVES = ("forward", "left", "back", "right")
UNBOUND = "no button"


class ButtonNames:
    def __init__(self, window: Any, controls: Controls) -> None:
        self._controls = controls
        # Bindings go by a key's place, and on a French keyboard the "w" is marked Z.
        self._layout = window.get_keyboard_map() if hasattr(window, "get_keyboard_map") else None

    def of_button(self, device: str, button: str) -> str:
        if device == "pad" and button in _PAD:
            return _PAD[button][self._controls._has_sony_pad]
        if device == "keys" and len(button) == 1 and self._layout is not None:
            marked = self._layout.get_mapped_button(button).name
            button = (
                marked
                if len(marked) == 1
                else self._layout.get_mapped_button_label(button) or button
            )
        plain = button.replace("dpad", "D-pad").replace("_", " ").capitalize()
        return _KEYS.get(button, plain) or UNBOUND

    def of_action(self, action: str, device: str | None = None) -> str | None:
        """On the device that was used last, unless one is given. `None` if it is no action."""
        device = device or self._controls.last_device
        bindings = FIXED[device] | getattr(self._controls, device)
        if action in bindings:
            return self.of_button(device, bindings[action])
        if device == "pad":
            return _STICK.get(action)
        if action == "move":
            return " ".join(self.of_button(device, bindings[each]) for each in _MOVES)
        return "Mouse" if action == "look" else None

    def split(self, prompt: str) -> list[tuple[str, bool]]:
        """Its stretches of text and its `{action}`s' buttons, each with whether it is a button."""
        pieces = []
        for piece in filter(None, re.split(r"(\{\w+\})", prompt)):
            name = self.of_action(piece[1:-1]) if re.fullmatch(r"\{\w+\}", piece) else None
            pieces.append((name or piece, name is not None))
        return pieces

    def spell(self, prompt: str) -> str:
        return "".join(text for text, _ in self.split(prompt))
