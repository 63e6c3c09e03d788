"""Checks the tables from actions to buttons, which every adapter takes."""

from collections.abc import Collection, Mapping
from typing import Any

from silkline.errors import BadValueError, suggest


def check_action(action: str, actions: Collection[str]) -> None:
    if action not in actions:
        raise BadValueError(f"Unknown action {action!r}: {suggest(action, actions)}")


def checked_bindings(given: Any, name: str, actions: Collection[str]) -> dict[str, Any]:
    """None is a table with nothing in it."""
    if not isinstance(given, Mapping | None):
        raise BadValueError(
            f"{name} must be a dict from actions, such as {next(iter(actions))!r}, to buttons, "
            f"not {given!r}."
        )
    for action in given or ():
        check_action(action, actions)
    return dict(given or {})


def named_bindings(given: Any, name: str, actions: Collection[str]) -> dict[str, str]:
    """For an engine whose buttons have names."""
    bindings = checked_bindings(given, name, actions)
    for action, button in bindings.items():
        if button and not isinstance(button, str):
            raise BadValueError(
                f'{name}[{action!r}] must be the name of one button, or "" for none, '
                f"not {button!r}."
            )
    return bindings
