"""The pages that break into play: the pause, and a mode's result."""

from functools import partial
from typing import TYPE_CHECKING

from silkline.game.menu import Row, Sheet
from silkline.game.modes.lessons import Lessons
from silkline.game.modes.mode import Outcome

if TYPE_CHECKING:
    from silkline.game.shell import Shell


class PausePages:
    def __init__(self, shell: "Shell") -> None:
        self._shell = shell

    def pause(self) -> Sheet:
        shell, mode = self._shell, self._shell.session.mode
        rows = [Row("Resume", shell.menu.close)]
        if isinstance(mode, Lessons):
            rows.append(Row("Skip this lesson", partial(shell.resume_with, mode.skip)))
            rows.append(Row("Skip all the lessons", partial(shell.play, "free")))
        rows += [
            Row("Start again", partial(shell.resume_with, shell.session.respawn)),
            Row("Choose a mode", partial(shell.menu.push, shell.mode_pages.modes)),
            shell.settings_pages.row(),
        ]
        return Sheet("Paused", [*rows, *self._ways_out()])

    def result(self, outcome: Outcome) -> Sheet:
        shell = self._shell
        rows = [
            Row("Again", partial(shell.resume_with, shell.session.respawn)),
            Row("Choose another", shell.mode_pages.open_another),
        ]
        if isinstance(shell.session.mode, Lessons):
            rows = [rows[1]._replace(text="Play"), rows[0]]
        text = "\n".join(map(shell.names.spell, outcome.lines))
        return Sheet(outcome.title, [*rows, *self._ways_out()], text)

    def _ways_out(self) -> list[Row]:
        shell = self._shell
        title = Row("Title", shell.show_title, "ends the recording" if shell.recorder else "")
        return [title, Row("Quit", shell.quit)]
