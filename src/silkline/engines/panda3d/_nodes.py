"""Checks the nodes that a game hands over."""

from typing import Any

from panda3d.core import NodePath

from silkline.errors import BadValueError


def check_node(value: Any, name: str, example: str) -> None:
    if not isinstance(value, NodePath) or value.is_empty():
        found = "an empty one" if isinstance(value, NodePath) else type(value).__name__
        raise BadValueError(f"{name} must be a NodePath, such as {example}, not {found}.")


def check_alive(root: Any, kind: str) -> None:
    if root.is_empty():
        raise BadValueError(f"This {kind} has been destroyed. Make another.")
