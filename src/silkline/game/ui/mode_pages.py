"""The pages for choosing a mode, a course or a lesson."""

from functools import partial
from typing import TYPE_CHECKING

from silkline.game.menu import Row, Sheet
from silkline.game.modes.lessons import Lessons, lessons_for
from silkline.game.progress import Progress, load_progress
from silkline.game.session import MODES

if TYPE_CHECKING:
    from silkline.game.shell import Shell


class ModePages:
    def __init__(self, shell: "Shell") -> None:
        self._shell, self._menu = shell, shell.menu

    def modes(self) -> Sheet:
        progress = load_progress().value
        rows = {
            name: Row(kind.title, partial(self._shell.play, name), about=kind.about)
            for name, kind in MODES.items()
        }
        rows["lessons"] = self.lessons_row(progress)
        return Sheet("Play", [*rows.values(), self._menu.back_row()])

    def open_another(self) -> None:
        self._menu.push(self.modes)

    def lessons_row(self, progress: Progress) -> Row:
        lessons, kind = lessons_for(self._shell.session.hero.tuning), MODES["lessons"]
        done = sum(lesson.name in progress.lessons for lesson in lessons)
        if not done:
            return Row(kind.title, partial(self._shell.play, "lessons"), "start here", kind.about)
        choose = partial(self._menu.push, self._lessons)
        return Row(kind.title, choose, f"{done} of {len(lessons)}", kind.about)

    def _lessons(self) -> Sheet:
        session, done = self._shell.session, load_progress().value.lessons

        def start(name: str) -> None:
            saved = session.is_showing_off or not session.autopilot
            self._shell.play(Lessons(session.hero.tuning, name, saved=saved))

        rows = [
            Row(each.title, partial(start, each.name), "\N{CHECK MARK}" * (each.name in done))
            for each in lessons_for(session.hero.tuning)
        ]
        first = next((index for index, row in enumerate(rows) if not row.value), 0)
        return Sheet("Lessons", [*rows, self._menu.back_row()], first=first)
