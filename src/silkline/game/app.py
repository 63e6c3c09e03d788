"""The game: a session, shown in a window and played with the controls."""

import inspect
import time
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from silkline._frames import LONGEST_FRAME
from silkline.camera import ChaseCamera
from silkline.engines.panda3d import Controls, TuningPanel
from silkline.engines.panda3d.controls import KEYS, PAD
from silkline.game import window
from silkline.game.debug_view import DebugView
from silkline.game.hud import Hud
from silkline.game.pause import PauseMenu, button_name
from silkline.game.quality import QUALITIES, quality_for
from silkline.game.session import Session
from silkline.game.settings import CAMERA_EFFECTS, load_settings
from silkline.game.sound import Sound
from silkline.game.stage import Stage
from silkline.game.tuning_watch import TuningWatch

HINT_SECONDS = 60.0
OFFSCREEN_FRAME = 1.0 / 60.0
_HINTED = (
    "jump",
    "zip_to",
    "zip",
    "dive",
    "swing_left",
    "swing_right",
    "reel_in",
    "reel_out",
    "respawn",
)


@dataclass(frozen=True)
class Options:
    size: tuple[int, int] = (1280, 720)
    offscreen: bool = False
    quality: str | None = None
    tuning_file: Path | None = None


class Game:
    def __init__(self, session: Session, options: Options) -> None:
        self.session, self._options = session, options
        self._stored = load_settings()
        self._quality = options.quality or self._stored.value.quality
        samples = QUALITIES.get(self._quality, QUALITIES["high"]).multisamples
        self.base = window.open_window(
            options.size, offscreen=options.offscreen, multisamples=samples
        )
        self._fit_quality = quality_for(self.base.win.get_gsg().get_driver_renderer())
        self._quality = self._wanted_quality()
        if samples and not QUALITIES[self._quality].multisamples:
            # Software pays for a multisampled window even with smoothing off.
            self.base.destroy()
            self.base = window.open_window(
                options.size, offscreen=options.offscreen, multisamples=0
            )
        base = self.base
        self.stage = Stage(base, session.world, QUALITIES[self._quality])
        self.hud, self.sound = Hud(base, session.world._level.credit), Sound(base)
        self.controls, self.debug = Controls(base), DebugView(base)
        self.panel = TuningPanel(base, session.hero, options.tuning_file or "tuning.toml")
        self._watch = TuningWatch(options.tuning_file) if options.tuning_file else None
        actions = {"Respawn": session.respawn, "Quit": self.quit}
        self.menu = PauseMenu(base, self.controls, self._stored.value, self._save_settings, actions)
        self.controls.on_press = self._press
        base.userExit = self.quit
        self.played, self._is_running, self._hint = 0.0, True, ""
        self._apply_settings()
        self.hud.notify(self._stored.problem)

    def quit(self) -> None:
        self._is_running = False

    def draw_first_frame(self) -> None:
        """It compiles the shaders, and so is no part of the play."""
        self.frame(0.0)
        self.base.task_mgr.step()

    def run(self, seconds: float | None = None) -> None:
        """Play until the player quits, or for so many seconds of play."""
        last = time.perf_counter()
        while self._is_running and (seconds is None or self.played < seconds):
            now = time.perf_counter()
            self.frame(OFFSCREEN_FRAME if self._options.offscreen else now - last)
            last = now
            if not self._options.offscreen:
                self.base.task_mgr.step()

    def frame(self, seconds: float) -> None:
        """All our work for one frame. Panda3D's task manager then draws it."""
        session, controls, hero = self.session, self.controls, self.session.hero
        seconds = min(seconds, LONGEST_FRAME)
        if self._watch is not None:
            if self._watch.update(hero, seconds):
                self.hud.notify("Tuning reloaded")
            self.hud.error.say(self._watch.error)
        self.panel.update()
        self._share_the_pointer()
        session.camera.turn(*controls.turn(seconds))
        played = 0.0 if self.menu.is_open else seconds
        if not self.menu.is_open:
            session.advance(
                played,
                controls.read(
                    session.camera.look, session.aim_point, aims_webs=session.has_crosshair
                ),
            )
            self.played += played
            self._draw(played)
        self.sound.update(session.state, self.menu.is_open)

    def screenshot(self, path: Path) -> None:
        self.stage.refresh_shadows()
        for _ in range(2):
            self.base.graphics_engine.render_frame()
        window.save_screenshot(self.base, path)

    def close(self) -> None:
        self.controls.destroy()
        self.base.destroy()

    def _draw(self, seconds: float) -> None:
        session, body = self.session, self.session.hero.tuning.body
        self.stage.figure.height = body.height
        self.stage.update(session.state, session.view, seconds)
        self.debug.update(session.state, body.mass, session.preview)
        chosen = session.preview.chosen if session.preview and not session.state.ropes else None
        anchor = chosen.anchor if chosen else None
        self.hud.update(
            seconds, session.state.velocity, anchor, session.landing, session.has_crosshair
        )
        self.hud.hint.say(self._hint if self.played < HINT_SECONDS and session.tour is None else "")

    def _share_the_pointer(self) -> None:
        if self.controls.enabled == self.menu.is_open:
            self.controls.enabled = not self.menu.is_open
        wanted = not self.menu.is_open and not self.panel.visible
        if self.controls.holds_pointer != wanted:
            self.controls.holds_pointer = wanted

    def _press(self, device: str, button: str) -> None:
        if self.menu.is_open or button not in ("f1", "f2"):
            is_respawn = getattr(self.controls, device).get("respawn") == button
            self.session.respawn() if is_respawn and not self.menu.is_open else self.menu.press(
                device, button
            )
        elif button == "f1":
            self.panel.visible = not self.panel.visible
        else:
            self.debug.toggle()

    def _wanted_quality(self) -> str:
        wanted = self._options.quality or self._stored.value.quality
        return self._fit_quality if wanted == "auto" else wanted

    def _save_settings(self) -> None:
        self._apply_settings()
        self.hud.notify(self._stored.save())

    def _apply_settings(self) -> None:
        settings, controls = self._stored.value, self.controls
        controls.keys, controls.pad = KEYS | settings.keys, PAD | settings.pad
        controls.sensitivity, controls.invert = settings.sensitivity, settings.invert
        self.sound.set_volume(settings.volume)
        usual: Any = inspect.signature(ChaseCamera).parameters
        for effect in CAMERA_EFFECTS:
            setattr(self.session.camera, effect, usual[effect].default * getattr(settings, effect))
        if self._quality != self._wanted_quality():
            self._quality = self._wanted_quality()
            self.stage.set_quality(QUALITIES[self._quality])
        names = {action: button_name(button) for action, button in controls.keys.items()}
        moves = " ".join(names[action] for action in ("forward", "left", "back", "right"))
        others = (
            f"{names[action]} {action.replace('_', ' ')}".replace(" ", "\N{NO-BREAK SPACE}")
            for action in _HINTED
        )
        self._hint = (
            f"Hold {names['forward']} and {names['swing']} to swing.  {moves} to move.\n"
            + "  \N{MIDDLE DOT}  ".join([*others, "ESC menu", "F1 tune", "F2 forces"])
        )
