"""What the game asks of the drawing of a mode."""

from typing import Any

from silkline.game.session import Session


class ModeView:
    def __init__(self, base: Any, actors: Any) -> None:
        self._base = base
        self._root, self._screen = (
            actors.attach_new_node("mode"),
            base.aspect2d.attach_new_node("mode"),
        )

    def update(self, session: Session, seconds: float) -> None:
        pass

    def destroy(self) -> None:
        self._root.remove_node()
        self._screen.remove_node()
