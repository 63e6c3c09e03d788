"""Long work behind a notice that can be cancelled, and the page that tells of a failure."""

import threading
from collections.abc import Callable
from concurrent.futures import Future, wait
from functools import partial
from typing import Any, TypeVar

from silkline._system.threads import started
from silkline.errors import SilklineError
from silkline.game.menu import Menu, Page, Row, Sheet

Result = TypeVar("Result")

# Each frame leaves the work alone with the processor for this many seconds.
BREATH = 0.15


class Waiting:
    def __init__(self, menu: Menu) -> None:
        self._menu = menu
        self._job: tuple[Page, Future[Any], Callable[[Any], None]] | None = None
        self._frames = 0
        # Cancelled work runs to its end unseen, and the next waits for it.
        self._turn = threading.Lock()

    @property
    def is_busy(self) -> bool:
        return self._job is not None

    def start(self, what: str, work: Callable[[], Result], then: Callable[[Result], None]) -> None:
        """`work` runs on another thread. `then` is given its result, once the notice has gone."""

        def in_turn() -> Result:
            with self._turn:
                return work()

        def page() -> Sheet:
            dots = "." * (self._frames // 2 % 4)
            return Sheet(f"Loading{dots}", [Row("Cancel", self._menu.back)], what, is_wide=True)

        self._job, self._frames = (page, started(in_turn), then), 0
        self._menu.push(page)

    def update(self) -> None:
        if self._job is None:
            return
        page, future, then = self._job
        self._frames += 1
        if self._menu.page is not page:
            self._job = None
        elif not wait([future], BREATH).done:
            self._menu.refresh()
        else:
            self._job = None
            self._menu.back()
            try:
                then(future.result())
            except Exception as error:  # No file may end the game.
                self.complain(error)

    def complain(self, error: Exception) -> None:
        if isinstance(error, SilklineError):
            text = str(error)
        elif isinstance(error, MemoryError):
            text = "There is too little memory. Close other programs, or choose a smaller file."
        else:
            text = f"Silkline failed with {type(error).__name__}: {error}. Please report it."
        rows = [self._menu.back_row()]
        self._menu.push(partial(Sheet, "That did not open", rows, text, is_wide=True))
