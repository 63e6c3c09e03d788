"""`Controls`: from pygame's keys and mouse to what `SwingSprite.update` takes."""

from collections.abc import Iterable, Mapping
from typing import Any

import pygame

from silkline.engines._bindings import checked_bindings
from silkline.engines.pygame._view import View
from silkline.errors import BadValueError
from silkline.input import BUTTONS

KEYS: dict[str, tuple[int, ...]] = {
    "left": (pygame.K_a, pygame.K_LEFT),
    "right": (pygame.K_d, pygame.K_RIGHT),
    "reel_in": (pygame.K_w, pygame.K_UP),
    "reel_out": (pygame.K_s, pygame.K_DOWN),
    "swing": (pygame.K_x, pygame.K_j),
    "jump": (pygame.K_SPACE,),
    "zip": (pygame.K_f,),
    "dive": (pygame.K_c,),
    "glide": (pygame.K_g,),
}
MOUSE: dict[str, tuple[int, ...]] = {"swing": (pygame.BUTTON_LEFT,), "zip": (pygame.BUTTON_RIGHT,)}
ACTIONS = ("left", "right", "reel_in", "reel_out", *BUTTONS)
# In the order of `pygame.mouse.get_pressed`.
MOUSE_BUTTONS = (
    pygame.BUTTON_LEFT,
    pygame.BUTTON_MIDDLE,
    pygame.BUTTON_RIGHT,
    pygame.BUTTON_X1,
    pygame.BUTTON_X2,
)


def _bindings(given: Mapping[str, Any] | None, name: str) -> dict[str, tuple[int, ...]]:
    result = {}
    for action, codes in checked_bindings(given, name, ACTIONS).items():
        result[action] = tuple(codes) if isinstance(codes, list | tuple | set) else (codes,)
        if not all(isinstance(code, int) for code in result[action]):
            raise BadValueError(
                f"{action} takes pygame's constants, such as pygame.K_w, not {codes!r}. "
                "To turn it off, give ()."
            )
    return result


class Controls:
    """`keys` and `mouse` give, for each action that they change, a constant or a list of them.

    A key's web finds its own anchor, and a mouse button's goes toward the pointer.
    """

    def __init__(
        self, keys: Mapping[str, Any] | None = None, mouse: Mapping[str, Any] | None = None
    ) -> None:
        self.keys, self.mouse = KEYS | _bindings(keys, "keys"), MOUSE | _bindings(mouse, "mouse")

    def read(
        self, events: Iterable[pygame.event.Event] = (), view: View | None = None
    ) -> dict[str, Any]:
        """The keywords for `SwingSprite.update`.

        Given the frame's `events`, it hears taps that were over before it looked. Given the `view`,
        it aims at the right place in a level that scrolls.
        """
        if not isinstance(events, Iterable) or not hasattr(view or View, "to_level"):
            raise BadValueError(
                "read takes a list of events and a View, as in read(pygame.event.get(), view)."
            )
        told, down = list(events), pygame.key.get_pressed()
        tapped = {event.key for event in told if event.type == pygame.KEYDOWN}
        clicked = {event.button for event in told if event.type == pygame.MOUSEBUTTONDOWN}
        clicked |= {
            button
            for button, is_down in zip(MOUSE_BUTTONS, pygame.mouse.get_pressed(5), strict=True)
            if is_down
        }
        by_key = {
            action
            for action, keys in _bindings(self.keys, "keys").items()
            if any(key in tapped or down[key] for key in keys)
        }
        by_mouse = {
            action for action, each in _bindings(self.mouse, "mouse").items() if clicked & set(each)
        }
        held, pointer = by_key | by_mouse, pygame.Vector2(pygame.mouse.get_pos())
        return {
            "move": ("right" in held) - ("left" in held),
            "reel": ("reel_in" in held) - ("reel_out" in held),
            "aim_at": (view.to_level(pointer) if view else pointer) if by_mouse else None,
            **{name: name in held for name in BUTTONS},
        }
