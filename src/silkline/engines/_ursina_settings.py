"""A `SwingController`'s usual keys, and checks of what a game gives it in Ursina's own forms."""

import difflib
from collections.abc import Mapping, Sized
from typing import Any

from silkline._core.model.buttons import BINDINGS
from silkline.engines._bindings import named_bindings
from silkline.engines.panda3d.controls import TURNS
from silkline.errors import BadValueError
from silkline.input import BUTTONS
from silkline.spatial import checks

# Ursina's names for the keys that Panda3D names differently.
_KEY_NAMES = {
    **{"mouse1": "left mouse", "mouse2": "middle mouse", "mouse3": "right mouse"},
    **{f"l{key}": f"left {key}" for key in ("shift", "control", "alt")},
}
KEYS = {name: _KEY_NAMES.get(binding.key, binding.key) for name, binding in BINDINGS.items()}
MOVE_KEYS = {"forward": "w", "back": "s", "left": "a", "right": "d"}


def checked_keys(keys: Any, move_keys: Any) -> tuple[dict[str, str], dict[str, str]]:
    """A game may keep actions of its own among `keys`, but one that is nearly ours is a slip."""
    moves = (*MOVE_KEYS, *TURNS)
    if isinstance(keys, Mapping):
        keys = {
            action: key
            for action, key in keys.items()
            if difflib.get_close_matches(str(action), BUTTONS, cutoff=0.85)
        }
    return named_bindings(keys, "keys", BUTTONS), named_bindings(move_keys, "move_keys", moves)


def check_vector(vector: Any, name: str, example: str) -> None:
    """Ursina takes two numbers or three."""
    if not isinstance(vector, Sized) or len(vector) not in (2, 3):
        raise BadValueError(f"{name} must be a vector, such as {example}, not {vector!r}.")
    checks.numbers(vector, name, len(vector))
