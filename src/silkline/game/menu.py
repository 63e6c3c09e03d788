"""Pages of rows, and the player's way through them. `ui.menu_view` draws them."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import NamedTuple


class Row(NamedTuple):
    text: str
    # With none, the row is only there to be read.
    choose: Callable[[], None] | None = None
    value: str = ""
    # Shown under the list while the row is the current one.
    about: str = ""
    # Called with -1 or 1 to lower or raise the row's value, if it has one.
    adjust: Callable[[int], None] | None = None
    # "Gold", "Silver" or "Bronze".
    medal: str | None = None


class Sheet(NamedTuple):
    """What a page holds just now. With no title, it is headed by the game's name."""

    title: str
    rows: Sequence[Row]
    text: str = ""
    is_wide: bool = False
    # The row that is current when the page opens.
    first: int = 0
    # A letter goes to the next row that begins with it, and so W, A, S and D do not steer.
    is_alphabetical: bool = False


Page = Callable[[], Sheet]


@dataclass
class _Visit:
    page: Page
    current: int
    top: int = 0


class Menu:
    def __init__(self) -> None:
        self._visits: list[_Visit] = []
        self._can_close = True
        self.sheet = Sheet("", ())
        # How many rows there is room for, which the view says.
        self._room = 1

    @property
    def is_open(self) -> bool:
        return bool(self._visits)

    @property
    def page(self) -> Page | None:
        return self._visits[-1].page if self._visits else None

    @property
    def can_go_back(self) -> bool:
        return len(self._visits) > 1 or self._can_close

    @property
    def current(self) -> int:
        return self._visits[-1].current

    @property
    def shown(self) -> range:
        top = self._visits[-1].top
        return range(top, min(top + self._room, len(self.sheet.rows)))

    def open(self, page: Page, *, can_close: bool = True) -> None:
        self._visits, self._can_close = [], can_close
        self.push(page)

    def push(self, page: Page) -> None:
        self.sheet = page()
        self._visits.append(_Visit(page, self.sheet.first))
        self.go_to(self.sheet.first)

    def replace(self, page: Page) -> None:
        self._visits.pop()
        self.push(page)

    def close(self) -> None:
        self._visits, self.sheet = [], Sheet("", ())

    def back(self) -> None:
        if len(self._visits) > 1:
            self._visits.pop()
            self.refresh()
        elif self._can_close:
            self.close()

    def back_to_first(self) -> None:
        del self._visits[1:]
        self.refresh()

    def back_row(self) -> Row:
        return Row("Back", self.back)

    def refresh(self) -> None:
        if self.is_open:
            self.sheet = self._visits[-1].page()
            self.go_to(self.current)

    def make_room(self, rows: int) -> None:
        self._room = max(rows, 1)
        self.go_to(self.current)

    def go_to(self, index: int) -> None:
        visit, count = self._visits[-1], len(self.sheet.rows)
        visit.current = max(min(index, count - 1), 0)
        top = min(max(visit.top, visit.current - self._room + 1), visit.current)
        visit.top = max(min(top, count - self._room), 0)

    def step(self, rows: int) -> None:
        self.go_to((self.current + rows) % len(self.sheet.rows))

    def turn_page(self, pages: int) -> None:
        self.scroll(pages * self._room)
        self.go_to(self.shown[-1] if pages > 0 else self.shown[0])

    def scroll(self, rows: int) -> None:
        """The list moves, and the current row changes only if it would go out of sight."""
        visit = self._visits[-1]
        visit.top = max(min(visit.top + rows, len(self.sheet.rows) - self._room), 0)
        visit.current = min(max(visit.current, self.shown[0]), self.shown[-1])

    def go_to_letter(self, letter: str) -> None:
        rows = self.sheet.rows
        for index in (*range(self.current + 1, len(rows)), *range(self.current)):
            if rows[index].text.casefold().startswith(letter.casefold()):
                self.go_to(index)
                return

    def choose(self) -> None:
        if choose := self.sheet.rows[self.current].choose:
            sheet = self.sheet
            choose()
            if self.sheet is sheet:
                self.refresh()

    def adjust(self, step: int) -> None:
        if adjust := self.sheet.rows[self.current].adjust:
            adjust(step)
            self.refresh()
