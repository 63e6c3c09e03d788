"""A window with a world in it: what playing and watching a replay share."""

import time
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from silkline.animation.rigs.model import Model
from silkline.camera import CameraView
from silkline.game import window
from silkline.game.effects import Effects
from silkline.game.hud import Hud
from silkline.game.quality import QUALITIES, quality_for
from silkline.game.settings import load_settings
from silkline.game.sound import Sound
from silkline.game.stage import Stage
from silkline.game.ui.scale import anchors
from silkline.state import State
from silkline.world import World

OFFSCREEN_FRAME = 1.0 / 60.0


@dataclass(frozen=True)
class Options:
    size: tuple[int, int] = (1280, 720)
    offscreen: bool = False
    quality: str | None = None
    tuning_file: Path | None = None
    hero: Model | None = None


class Display:
    """The window, the sound and the settings, which outlast a change of place."""

    def __init__(self, options: Options) -> None:
        self.options, self.stored = options, load_settings()
        self._fitting_quality = "high"
        self._flagged_quality, self._saved_quality = options.quality, self.stored.value.quality
        samples = QUALITIES[self.quality].multisamples
        self.base = window.open_window(options.size, options.offscreen, samples)
        self._fitting_quality = quality_for(self.base.win.get_gsg().get_driver_renderer())
        if samples and not QUALITIES[self.quality].multisamples:
            # A multisampled window slows a software renderer, even with antialiasing off.
            self.base.destroy()
            self.base = window.open_window(options.size, options.offscreen, 0)
        self.sound = Sound(self.base)
        self.sound.switch(self.stored.value)
        self.base.userExit = self.quit
        self.is_running = True

    @property
    def quality(self) -> str:
        """That of the options, until the player chooses another under Settings."""
        if self.stored.value.quality != self._saved_quality:
            self._flagged_quality = None
        wanted = self._flagged_quality or self.stored.value.quality
        return self._fitting_quality if wanted == "auto" else wanted

    def quit(self) -> None:
        self.is_running = False

    def nodes(self) -> set[Any]:
        """All that hangs straight from the scene, the camera and the screen."""
        base = self.base
        roots = base.render, base.camera, base.cam, base.render2d, base.aspect2d, *anchors(base)
        return {child for root in roots for child in root.children}


class Loop:
    """Runs frames on a display."""

    def __init__(self, display: Display) -> None:
        self.display, self.base, self.played = display, display.base, 0.0

    def frame(self, seconds: float) -> None:
        """All our work for one frame. Panda3D's task manager then draws it."""
        raise NotImplementedError

    def draw_first_frame(self) -> None:
        """Draw one frame before play starts, because the first compiles the shaders."""
        self.frame(0.0)
        self.base.task_mgr.step()

    def run(self, seconds: float | None = None) -> None:
        """Run until the player quits, or for the given seconds of play."""
        last, offscreen = time.perf_counter(), self.display.options.offscreen
        while self.display.is_running and (seconds is None or self.played < seconds):
            now = time.perf_counter()
            self.frame(OFFSCREEN_FRAME if offscreen else now - last)
            last = now
            if not offscreen:
                self.base.task_mgr.step()

    def quit(self) -> None:
        self.display.quit()


class Screen(Loop):
    """It opens a window of its own, unless it is lent a `display`."""

    def __init__(self, world: World, options: Options, display: Display | None = None) -> None:
        super().__init__(display or Display(options))
        self._options, self._stored = options, self.display.stored
        self._lent_nodes = display.nodes() if display else None
        self._quality, self.sound = self.display.quality, self.display.sound
        self.stage = Stage(self.base, world, QUALITIES[self._quality], options.hero)
        self.effects = Effects(self.base, world, self._stored.value, self.sound.splash)
        self.hud = Hud(self.base, world._level.credit)
        self.hud.notify(self._stored.problem)
        self._stored.problem = ""

    def show(self, state: State, view: CameraView, seconds: float) -> None:
        view = self.effects.follow(state, view)
        self.stage.update(state, view, seconds)
        self.effects.draw(state, view, self.stage.figure.hands)

    def screenshot(self, path: Path) -> None:
        self.stage.refresh_shadows()
        for _ in range(2):
            self.base.task_mgr.step()
        window.save_screenshot(self.base, path)

    def close(self) -> None:
        self.stage.destroy()
        if self._lent_nodes is None:
            self.base.destroy()
            return
        for node in self.display.nodes() - self._lent_nodes:
            node.remove_node()
