"""A window with a world in it: what playing and watching a replay share."""

import time
from dataclasses import dataclass
from pathlib import Path

from silkline.animation.rigs.model import Model
from silkline.game import window
from silkline.game.hud import Hud
from silkline.game.quality import QUALITIES, quality_for
from silkline.game.settings import load_settings
from silkline.game.sound import Sound
from silkline.game.stage import Stage
from silkline.world import World

OFFSCREEN_FRAME = 1.0 / 60.0


@dataclass(frozen=True)
class Options:
    size: tuple[int, int] = (1280, 720)
    offscreen: bool = False
    quality: str | None = None
    tuning_file: Path | None = None
    hero: Model | None = None


class Screen:
    def __init__(self, world: World, options: Options) -> None:
        self._options, self._stored = options, load_settings()
        self._fitting_quality = "high"
        samples = QUALITIES[self._wanted_quality()].multisamples
        self.base = window.open_window(options.size, options.offscreen, samples)
        self._fitting_quality = quality_for(self.base.win.get_gsg().get_driver_renderer())
        self._quality = self._wanted_quality()
        if samples and not QUALITIES[self._quality].multisamples:
            # A multisampled window slows a software renderer, even with antialiasing off.
            self.base.destroy()
            self.base = window.open_window(options.size, options.offscreen, 0)
        self.stage = Stage(self.base, world, QUALITIES[self._quality], options.hero)
        self.hud, self.sound = Hud(self.base, world._level.credit), Sound(self.base)
        self.sound.set_volume(self._stored.value.volume)
        self.hud.notify(self._stored.problem)
        self.base.userExit = self.quit
        self.played, self._is_running = 0.0, True

    def frame(self, seconds: float) -> None:
        """All our work for one frame. Panda3D's task manager then draws it."""
        raise NotImplementedError

    def draw_first_frame(self) -> None:
        """Draw one frame before play starts, because the first compiles the shaders."""
        self.frame(0.0)
        self.base.task_mgr.step()

    def run(self, seconds: float | None = None) -> None:
        """Run until the player quits, or for the given seconds of play."""
        last = time.perf_counter()
        while self._is_running and (seconds is None or self.played < seconds):
            now = time.perf_counter()
            self.frame(OFFSCREEN_FRAME if self._options.offscreen else now - last)
            last = now
            if not self._options.offscreen:
                self.base.task_mgr.step()

    def quit(self) -> None:
        self._is_running = False

    def screenshot(self, path: Path) -> None:
        self.stage.refresh_shadows()
        for _ in range(2):
            self.base.graphics_engine.render_frame()
        window.save_screenshot(self.base, path)

    def close(self) -> None:
        self.base.destroy()

    def _wanted_quality(self) -> str:
        wanted = self._options.quality or self._stored.value.quality
        return self._fitting_quality if wanted == "auto" else wanted
