"""The game as a whole: the title, play, the pause and the result, and going between them."""

from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

from silkline._system.memory import give_back
from silkline.engines.panda3d import Controls
from silkline.errors import SilklineError
from silkline.game import window
from silkline.game.app import Game
from silkline.game.menu import Menu
from silkline.game.modes.mode import Mode, Outcome
from silkline.game.pause import PausePages
from silkline.game.progress import load_progress
from silkline.game.screen import Display, Loop, Options
from silkline.game.session import Session
from silkline.game.ui.buttons import FIXED, ButtonNames
from silkline.game.ui.mode_pages import ModePages
from silkline.game.ui.navigation import Navigation
from silkline.game.ui.settings_pages import SettingsPages
from silkline.game.ui.title_pages import TitlePages
from silkline.game.ui.waiting import Waiting
from silkline.replays.recorder import Recorder
from silkline.swinger._frames import LONGEST_FRAME

# In seconds after a mode ends: the result shows, and then takes presses, which by now are meant.
RESULT_DELAY, RESULT_DEAF = 1.0, 1.5
# Behind the title, the hero is this share of the window's width to the right, clear of the menu.
TITLE_SHIFT = 0.2
# For a player who went straight in and has never had a lesson, until this many webs.
TIP, TIP_WEBS = "Hold {forward} and {swing} to swing.   {menu} for lessons and controls.", 3
AIMED_TIP = "Aim at a wall, and hold {swing} to swing.   {menu} for lessons and controls."


class Shell(Loop):
    """`record` is written from the first play until the title, since a replay is of one place.

    `detail` is how the places that the player chooses are built.
    """

    def __init__(
        self,
        session: Session,
        options: Options,
        *,
        record: Path | None = None,
        hero_file: Path | None = None,
        detail: bool = True,
    ) -> None:
        super().__init__(Display(options))
        base, settings = self.base, self.display.stored.value
        self.controls, self.menu = Controls(base), Menu()
        self.controls.on_press = self._press
        self.names = ButtonNames(base.win, self.controls)
        self.navigation = Navigation(base, self.controls, self.menu, self.names)
        self.game = Game(session, options, self.display, self.controls)
        self.waiting = Waiting(self.menu)
        self.settings_pages = SettingsPages(
            self.menu, self.navigation, self.controls, self.names, settings, self.save_settings
        )
        self.mode_pages, self._pause_pages = ModePages(self), PausePages(self)
        self._title_pages = TitlePages(self, hero_file, detail)
        # What was played in the places before this one.
        self._swings, self._distance = 0, 0.0
        self.unwritten_record = record
        self.recorder: Recorder | None = None
        self._outcome: Outcome | None = None
        self._since_outcome, self._was_full_screen = 0.0, settings.full_screen
        self._is_new = not load_progress().value.lessons

    @property
    def session(self) -> Session:
        return self.game.session

    @property
    def swings(self) -> int:
        return self._swings + self.session.tally["attach"]

    @property
    def distance(self) -> float:
        return self._distance + self.session.distance

    def frame(self, seconds: float) -> None:
        self.waiting.update()
        self.mode_pages.update()
        self._notice_outcome(min(seconds, LONGEST_FRAME))
        self.navigation.update(seconds)
        game, session, in_menu = self.game, self.session, self.menu.is_open
        self._share_the_pointer()
        # Behind the title and behind a result, the city goes on.
        is_live = not in_menu or session.is_showing_off or self._outcome is not None
        game.is_paused = self.waiting.is_busy or not is_live
        needs_tip = self._is_new and self.swings < TIP_WEBS and session.mode.outcome is None
        game.tip = (AIMED_TIP if session.has_crosshair else TIP) if needs_tip else ""
        game.hud.make_way(in_menu)
        before = game.played
        game.frame(seconds)
        if not session.is_showing_off:
            self.played += game.played - before
        lens = self.base.camLens
        lens.set_film_offset(-TITLE_SHIFT * lens.film_size.x * session.is_showing_off, 0.0)

    def show_title(self) -> None:
        try:
            self._stop_recording()
        except SilklineError as error:
            self.game.hud.notify(str(error))
        try:
            self.session.show_off()
        except SilklineError as error:
            # The file that `--route` named has gone since the game began.
            self.session.route = None
            self.session.show_off()
            self.game.hud.notify(str(error))
        self.game.panel.visible = False
        self.menu.open(self._title_pages.first, can_close=False)

    def play(self, mode: str | Mode) -> None:
        self.session.start_mode(mode)
        self.menu.close()
        self._is_new = not load_progress().value.lessons
        try:
            self.start_recording()
        except SilklineError as error:
            self.game.hud.notify(str(error))

    def resume_with(self, action: Callable[[], None]) -> None:
        self.menu.close()
        action()

    def move_to(self, session: Session) -> None:
        """Show another place behind the title. If it cannot be drawn, this one stays."""
        old, options = self.game, replace(self.display.options, hero=self.game.hero_model)
        swings, distance, nodes = self.swings, self.distance, self.display.nodes()
        old.close()
        nodes &= self.display.nodes()
        try:
            self.game = Game(session, options, self.display, self.controls)
        except Exception:
            for node in self.display.nodes() - nodes:
                node.remove_node()
            self.game = Game(old.session, options, self.display, self.controls)
            raise
        self._swings, self._distance = swings, distance
        del old
        give_back()
        self.show_title()

    def start_recording(self) -> None:
        if self.unwritten_record:
            self.recorder = Recorder(self.session.hero, self.unwritten_record)
            self.unwritten_record = None

    def save_settings(self) -> None:
        self.game.apply_settings()
        if self._was_full_screen != self.display.stored.value.full_screen:
            self.apply_full_screen()
        self.game.hud.notify(self.display.stored.save())

    def apply_full_screen(self) -> None:
        self._was_full_screen = self.display.stored.value.full_screen
        window.fill_screen(self.base, self._was_full_screen, self.display.options.size)

    def close(self) -> None:
        try:
            self._stop_recording()
        finally:
            self.game.close()
            self.controls.destroy()
            self.base.destroy()

    def _stop_recording(self) -> None:
        recorder, self.recorder = self.recorder, None
        if recorder:
            recorder.close()

    def _notice_outcome(self, seconds: float) -> None:
        outcome = self.session.mode.outcome
        if outcome is None or self.session.autopilot:
            self._outcome, self._since_outcome = None, 0.0
            return
        self._since_outcome += seconds
        if self._since_outcome >= RESULT_DELAY and not self.menu.is_open:
            self._outcome = outcome
            self.menu.open(lambda: self._pause_pages.result(outcome), can_close=False)
            self._since_outcome = RESULT_DELAY

    def _share_the_pointer(self) -> None:
        controls, in_menu = self.controls, self.menu.is_open
        if controls.enabled == in_menu:
            controls.enabled = not in_menu
        wanted = not in_menu and not self.game.panel.visible
        if controls.holds_pointer != wanted:
            controls.holds_pointer = wanted

    def _press(self, device: str, button: str) -> None:
        game, menu, settings = self.game, self.menu, self.display.stored.value
        if button == "f11" and not self.navigation.capture:
            settings.full_screen = not self.base.win.is_fullscreen()
            self._was_full_screen = not settings.full_screen
            self.save_settings()
            menu.refresh()
        elif menu.is_open:
            # The press that leaves a menu must not also jump, or start a race's clock.
            self.controls.use_up(device, button)
            self._press_in_menu(device, button)
        elif button == FIXED[device]["menu"]:
            menu.open(self._pause_pages.pause)
        elif button == "f1":
            game.panel.visible = not game.panel.visible
        elif button == "f2":
            game.debug.toggle()
        elif getattr(self.controls, device).get("respawn") == button:
            self.session.respawn()

    def _press_in_menu(self, device: str, button: str) -> None:
        if self._outcome and self._since_outcome < RESULT_DEAF:
            return
        is_free = not (self.navigation.capture or self.waiting.is_busy)
        if is_free and button == "start" and not (self._outcome or self.session.is_showing_off):
            self.menu.close()
        elif is_free and self._outcome and getattr(self.controls, device).get("respawn") == button:
            self.resume_with(self.session.respawn)
        else:
            try:
                self.navigation.press(device, button)
            except SilklineError as error:
                self.waiting.complain(error)
