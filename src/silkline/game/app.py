"""The game: a session, shown in a window and played with the controls."""

import inspect
from collections.abc import Callable
from functools import partial

from silkline.camera import ChaseCamera
from silkline.engines.panda3d import Controls, TuningPanel
from silkline.engines.panda3d.controls import KEYS, PAD, with_changes
from silkline.errors import SilklineError
from silkline.game.debug_view import DebugView
from silkline.game.pause import PauseMenu, button_name
from silkline.game.quality import QUALITIES
from silkline.game.screen import Options, Screen
from silkline.game.session import MODES, Session
from silkline.game.settings import CAMERA_EFFECTS
from silkline.game.tuning_watch import TuningWatch
from silkline.game.ui.scale import set_text_scale
from silkline.game.views import view_of
from silkline.swinger import NO_INPUT
from silkline.swinger._frames import LONGEST_FRAME

HINT_SECONDS = 60.0
_MOVES = ("forward", "left", "back", "right")


def _hint(keys: dict[str, str]) -> str:
    names = {action: button_name(button) for action, button in keys.items()}
    moves = " ".join(names[action] for action in _MOVES)
    others = [
        f"{name} {action}" for action, name in names.items() if action not in (*_MOVES, "swing")
    ]
    unbroken = str.maketrans("_ ", "\N{NO-BREAK SPACE}" * 2)
    rest = (each.translate(unbroken) for each in (*others, "ESC menu", "F1 tune", "F2 forces"))
    first = f"Hold {names['forward']} and {names['swing']} to swing.  {moves} to move."
    return f"{first}\n" + "  \N{MIDDLE DOT}  ".join(rest)


class Game(Screen):
    def __init__(self, session: Session, options: Options) -> None:
        super().__init__(session.world, options)
        self.session, base = session, self.base
        self.controls, self.debug = Controls(base), DebugView(base)
        self.panel = TuningPanel(base, session.hero, options.tuning_file or "tuning.toml")
        self._watch = TuningWatch(options.tuning_file) if options.tuning_file else None
        self._mode_view = view_of(session.mode, base, self.stage.actors)
        modes = {kind.title: partial(self._start_mode, name) for name, kind in MODES.items()}
        actions: dict[str, Callable[[], None]] = {
            "Respawn": session.respawn,
            **modes,
            "Quit": self.quit,
        }
        self.menu = PauseMenu(base, self.controls, self._stored.value, self._save_settings, actions)
        self.controls.on_press = self._press
        self._apply_settings()

    def frame(self, seconds: float) -> None:
        session, controls = self.session, self.controls
        seconds = min(seconds, LONGEST_FRAME)
        if self._watch is not None:
            if self._watch.update(session.hero, seconds):
                self.hud.notify("Tuning reloaded")
            self.hud.error.say(self._watch.error)
        self.panel.update()
        self._share_the_pointer()
        session.camera.turn(*controls.turn(seconds))
        if not self.menu.is_open:
            look = session.camera.look
            if controls.is_down("throw"):
                session.throw()
            input = NO_INPUT
            if not session.autopilot:
                input = controls.read(look, session.aim_point, aims_webs=session.has_crosshair)
            session.advance(seconds, input)
            self.played += seconds
            self._draw(seconds)
        self.sound.update(session.state, self.menu.is_open)

    def close(self) -> None:
        self.session.mode.close()
        self.controls.destroy()
        super().close()

    def _draw(self, seconds: float) -> None:
        session, state, mode = self.session, self.session.state, self.session.mode
        self.stage.figure.height = session.hero.tuning.body.height
        self.stage.update(state, session.view, seconds)
        self._mode_view.update(session, seconds)
        self.debug.update(state, session.hero.tuning.body.mass, session.preview)
        chosen = session.preview.chosen if session.preview and not state.ropes else None
        anchor = chosen.anchor if chosen else None
        self.hud.update(
            seconds, state.velocity, anchor, session.landing, session.has_crosshair, session.ledge
        )
        is_new = self.played < HINT_SECONDS and not (session.autopilot or self.panel.visible)
        self.hud.hint.say(self._hint if is_new else "")
        self.hud.status.say(mode.status)
        self.hud.notify("\n".join(mode.messages[-2:]))
        for cue in mode.cues:
            self.sound.play(*cue)
        mode.messages, mode.cues = [], []

    def _start_mode(self, name: str) -> None:
        try:
            self.session.start_mode(name)
        except SilklineError as error:
            self.hud.notify(str(error))
        self._mode_view.destroy()
        self._mode_view = view_of(self.session.mode, self.base, self.stage.actors)

    def _share_the_pointer(self) -> None:
        if self.controls.enabled == self.menu.is_open:
            self.controls.enabled = not self.menu.is_open
        wanted = not self.menu.is_open and not self.panel.visible
        if self.controls.holds_pointer != wanted:
            self.controls.holds_pointer = wanted

    def _press(self, device: str, button: str) -> None:
        if self.menu.is_open:
            self.menu.press(device, button)
        elif button == "f1":
            self.panel.visible = not self.panel.visible
        elif button == "f2":
            self.debug.toggle()
        elif getattr(self.controls, device).get("respawn") == button:
            self.session.respawn()
        else:
            self.menu.press(device, button)

    def _save_settings(self) -> None:
        self._apply_settings()
        self.hud.notify(self._stored.save())

    def _apply_settings(self) -> None:
        settings, controls = self._stored.value, self.controls
        controls.keys, controls.pad = (
            with_changes(KEYS, settings.keys),
            with_changes(PAD, settings.pad),
        )
        controls.sensitivity, controls.invert = settings.sensitivity, settings.invert
        controls.use_pad = settings.use_pad
        self.sound.set_volume(settings.volume)
        set_text_scale(self.base, settings.text_size)
        usual = inspect.signature(ChaseCamera).parameters
        for effect in CAMERA_EFFECTS:
            setattr(self.session.camera, effect, usual[effect].default * getattr(settings, effect))
        if self._quality != self._wanted_quality():
            self._quality = self._wanted_quality()
            self.stage.set_quality(QUALITIES[self._quality])
        self._hint = _hint(controls.keys)
