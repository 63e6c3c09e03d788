"""The game in one place: a session, drawn and played with the controls. `shell` has the menus."""

import inspect

from silkline.animation.rigs.model import Model
from silkline.camera import ChaseCamera
from silkline.engines.panda3d import Controls, TuningPanel
from silkline.engines.panda3d.controls import KEYS, PAD, with_changes
from silkline.game import costumes
from silkline.game.debug_view import DebugView
from silkline.game.quality import QUALITIES
from silkline.game.screen import Display, Options, Screen
from silkline.game.session import Session
from silkline.game.settings import CAMERA_EFFECTS
from silkline.game.tuning_watch import TuningWatch
from silkline.game.ui.buttons import ButtonNames
from silkline.game.ui.scale import set_text_scale
from silkline.game.views import view_of
from silkline.game.wayfinding.wayfinder import Wayfinder
from silkline.swinger import NO_INPUT
from silkline.swinger._frames import LONGEST_FRAME


class Game(Screen):
    """It makes a `display` and `controls` of its own, unless it is lent them."""

    def __init__(
        self,
        session: Session,
        options: Options,
        display: Display | None = None,
        controls: Controls | None = None,
    ) -> None:
        super().__init__(session.world, options, display)
        self.session, base = session, self.base
        self.controls, self._owns_controls = controls or Controls(base), controls is None
        self.debug, self._names = DebugView(base), ButtonNames(base.win, self.controls)
        self.panel = TuningPanel(base, session.hero, options.tuning_file or "tuning.toml")
        self._watch = TuningWatch(options.tuning_file) if options.tuning_file else None
        self._mode, self._mode_view = session.mode, view_of(session.mode, base, self.stage.actors)
        self.hero_model, self._costume = options.hero, next(iter(costumes.COSTUMES))
        self.wayfinder = Wayfinder(base, session, self._stored.value)
        self.is_paused = False
        # Shown while the mode has no prompt of its own.
        self.tip = ""
        self.apply_settings()

    def frame(self, seconds: float) -> None:
        session, controls = self.session, self.controls
        seconds = min(seconds, LONGEST_FRAME)
        if self._watch is not None:
            if self._watch.update(session.hero, seconds):
                self.hud.notify("Tuning reloaded")
            self.hud.error.say(self._watch.error)
        self.panel.update()
        session.camera.turn(*controls.turn(seconds))
        self.wayfinder.hear(controls.is_down("map"), is_in_menu=self.is_paused)
        is_still = self.is_paused or self.wayfinder.is_open
        if is_still:
            self.hud.pass_time(seconds)
        else:
            look = session.camera.look
            if controls.is_down("throw"):
                session.throw()
            input = NO_INPUT
            if not session.autopilot:
                input = controls.read(look, session.aim_point, aims_webs=session.has_crosshair)
            session.advance(seconds, input)
            self.played += seconds
            self._draw(seconds)
        self.wayfinder.update(self._names.of_action("map") or "")
        self.sound.update(session.state, is_still)

    def close(self) -> None:
        self.session.mode.close()
        self.hud.make_way(False)
        self._mode_view.destroy()
        self.wayfinder.destroy()
        self.panel.destroy()
        self.debug.destroy()
        if self._owns_controls:
            self.controls.destroy()
        super().close()

    def change_hero(self, model: Model | None) -> None:
        self.hero_model, self._costume = model, self._stored.value.costume
        self.stage.change_hero(model)
        if model is None:
            costumes.dress(self.stage.figure.root, self._costume)

    def _draw(self, seconds: float) -> None:
        session, state, mode = self.session, self.session.state, self.session.mode
        if mode is not self._mode:
            self._mode_view.destroy()
            self._mode, self._mode_view = mode, view_of(mode, self.base, self.stage.actors)
        self.stage.figure.height = session.hero.tuning.body.height
        self.show(state, session.view, seconds)
        self._mode_view.update(session, seconds)
        self.debug.update(state, session.hero.tuning.body.mass, session.preview)
        self.hud.status.say(mode.status)
        self.hud.notify("\n".join(mode.messages[-2:]))
        chosen = session.preview.chosen if session.preview and not state.ropes else None
        anchor = chosen.anchor if chosen else None
        self.hud.update(
            seconds, state.velocity, anchor, session.landing, session.has_crosshair, session.ledge
        )
        sliders = self.panel._frame
        self.hud.speedometer.set_x(sliders["frameSize"][1] * sliders.get_sx() * self.panel.visible)
        is_prompted = not (session.autopilot or self.panel.visible)
        self.hud.prompt(self._names.split(mode.prompt or self.tip) if is_prompted else [])
        for cue in mode.cues:
            self.sound.play(*cue)
        mode.messages, mode.cues = [], []

    def apply_settings(self) -> None:
        settings, controls = self._stored.value, self.controls
        controls.keys, controls.pad = (
            with_changes(KEYS, settings.keys),
            with_changes(PAD, settings.pad),
        )
        controls.sensitivity, controls.invert = settings.sensitivity, settings.invert
        controls.use_pad = settings.use_pad
        self.session.set_living(settings.living_city)
        self.sound.switch(settings)
        self.effects.switch(settings)
        set_text_scale(self.base, settings.text_size)
        self.hud.room_at_top = self.wayfinder.room_at_top
        # The sliders fill the window's height as they are.
        self.panel._frame.set_scale(1.0 / settings.text_size)
        usual = inspect.signature(ChaseCamera).parameters
        for effect in CAMERA_EFFECTS:
            setattr(self.session.camera, effect, usual[effect].default * getattr(settings, effect))
        if self._quality != self.display.quality:
            self._quality = self.display.quality
            self.stage.set_quality(QUALITIES[self._quality])
            # The new lights need placing, and a paused game draws nothing.
            self.stage.update(self.session.state, self.session.view, 0.0)
        if self.hero_model is None and self._costume != settings.costume:
            self.change_hero(None)
