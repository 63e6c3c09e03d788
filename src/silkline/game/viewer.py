"""Plays a replay, in a window or into a video."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

from direct.gui.DirectGui import DirectSlider

from silkline.camera import ChaseCamera
from silkline.engines.panda3d import widgets
from silkline.game import video
from silkline.game.screen import Options, Screen
from silkline.game.session import follow_look
from silkline.replays.replay import Replay

SPEEDS = (0.1, 0.25, 0.5, 1.0, 2.0)
SKIP_SECONDS = 2.0


class Viewer(Screen):
    def __init__(
        self, replay: Replay, level: Path | None, options: Options, start: float = 0.0
    ) -> None:
        world = replay.world_at(0.0, level)
        super().__init__(world, options)
        self._replay, self._camera = replay, ChaseCamera(world, drift=0.0)
        self.stage.figure.height = replay.tuning.body.height
        self.time, self.speed, self.is_paused = 0.0, 1.0, False
        self._bar: Any = None
        self.seek(start)
        if not options.offscreen:
            self._add_controls()

    def seek(self, seconds: float) -> None:
        self.time, self._has_jumped = min(max(seconds, 0.0), self._replay.seconds), True
        self.effects.clear()

    def frame(self, seconds: float) -> None:
        replay, before = self._replay, self.time
        self.played += seconds
        self.time = min(before + (0.0 if self.is_paused else seconds * self.speed), replay.seconds)
        state = replay.state_at(self.time, since=before)
        # The stage and the camera have this same world.
        replay.world_at(self.time)
        # After a jump the poses and the webs settle at once, as they would have by then.
        passed = 1.0 if self._has_jumped else self.time - before
        follow_look(
            self._camera, replay.input_at(self.time).look, 3.0 * passed, at_once=self._has_jumped
        )
        self._has_jumped = False
        self.show(state, self._camera.update(state, passed), passed)
        self.hud.update(seconds, state.velocity)
        self.sound.update(state, self.time == before)
        if self._bar is not None:
            pace = "paused" if self.is_paused else f"{self.speed:g}x"
            end = "" if replay.is_complete else ", cut short"
            self.hud.status.say(f"{self.time:.1f} / {replay.seconds:.1f} s{end}     {pace}")
            self._bar["value"] = self.time

    def film(self, path: Path, seconds: float, report: Callable[[int, int], None]) -> None:
        rate = video.VIDEOS[path.suffix.lower()].rate
        count = max(round(min(seconds, self._replay.seconds - self.time) * rate), 1)
        with video.writing(path, self._options.size) as write:
            for done in range(count):
                self.frame(1.0 / rate if done else 0.0)
                self.base.task_mgr.step()
                write(bytes(self.base.win.get_screenshot().get_ram_image_as("RGB")))
                report(done + 1, count)

    def _add_controls(self) -> None:
        def change_speed(step: int) -> None:
            self.speed = SPEEDS[min(max(SPEEDS.index(self.speed) + step, 0), len(SPEEDS) - 1)]

        def scrubbed() -> None:
            if abs(self._bar["value"] - self.time) > 0.02:
                self.seek(self._bar["value"])

        self.base.accept("space", lambda: setattr(self, "is_paused", not self.is_paused))
        self.base.accept("escape", self.quit)
        for key, step in (("arrow_left", -1), ("arrow_right", 1)):
            for event in (key, f"{key}-repeat"):
                self.base.accept(
                    event, lambda step=step: self.seek(self.time + step * SKIP_SECONDS)
                )
        self.base.accept("arrow_down", change_speed, [-1])
        self.base.accept("arrow_up", change_speed, [1])
        self.hud.hint.say("SPACE pause    LEFT RIGHT or the bar scrub    DOWN UP speed    ESC quit")
        self._bar = DirectSlider(
            self.base.a2dBottomCenter,
            pos=(0, 0, 0.11),
            range=(0.0, max(self._replay.seconds, 1e-3)),
            command=scrubbed,
            **widgets.slider_look(1.0),
        )
