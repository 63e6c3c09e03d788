"""A virtual screen, and a hand on its mouse and keys."""

import os
import shutil
import signal
import subprocess
import sys
import tempfile
import time
from contextlib import contextmanager

import pytest

from silkline.game.ui import menu_view
from silkline.tuning._knob_table import KNOBS

# The panel opens on the swing's knobs, whose rows are 15 pixels apart.
_SWING_KINDS = [knob.kind for key, knob in KNOBS.items() if key.startswith("swing.")]
_SLIDER_Y = 70 + 15 * _SWING_KINDS.index(float)
DRAG_FIRST_SLIDER = (
    f"mousemove 108 {_SLIDER_Y}",
    0.3,
    "mousedown 1",
    0.2,
    f"mousemove 140 {_SLIDER_Y}",
    0.3,
    "mouseup 1",
)

# The command, which also adds a byte to a file after each frame, and closes its window on a signal.
COUNTING_FRAMES = """
import builtins, signal, sys
from direct.task.Task import TaskManager
from silkline.cli import main
frames, step = open(sys.argv.pop(1), "wb", buffering=0), TaskManager.step
TaskManager.step = lambda self: (step(self), frames.write(b"."))
signal.signal(signal.SIGUSR1, lambda *_: builtins.base.userExit())
main()
"""
# The frame under way may have missed an input. The next one takes it, and the third acts on it.
FRAMES_TO_ACT = 3


def keys(*names):
    return [step for name in names for step in (f"key {name}", 0.05)]


def click_row(place):
    """On a page that has a heading and no text under it."""
    y = 180 * (menu_view.ROWS_TOP + menu_view.PITCH * (place + 0.5))
    return f"mousemove 80 {y:.0f}", 0.05, "click 1", 0.05


class Player:
    def __init__(self, process, env, frames):
        self.process, self.env, self._frames = process, env, frames

    def do(self, *commands):
        """Each is the words of an xdotool command, or seconds to wait, and more if frames lag."""
        for command in commands:
            if isinstance(command, str):
                subprocess.run(["xdotool", *command.split()], env=self.env, check=True, timeout=200)
            else:
                due = os.fstat(self._frames).st_size + FRAMES_TO_ACT
                time.sleep(command)
                deadline = time.monotonic() + 120
                while os.fstat(self._frames).st_size < due and self.process.poll() is None:
                    assert time.monotonic() < deadline, "the game hangs"
                    time.sleep(0.01)

    def close_window(self):
        self.process.send_signal(signal.SIGUSR1)

    def wait_for(self, words):
        while words not in (line := self.process.stderr.readline()):
            assert line, "the game ended first"

    def result(self):
        out, errors = self.process.communicate(timeout=120)
        assert (self.process.returncode, errors) == (0, "")
        return out


@contextmanager
def virtual_screen(size="640x360"):
    if not (shutil.which("Xvfb") and shutil.which("xdotool")):
        pytest.skip("needs Xvfb and xdotool")
    server = ["Xvfb", "-displayfd", "1", "-screen", "0", f"{size}x24", "-nolisten", "tcp"]
    with subprocess.Popen(
        server, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True
    ) as screen:
        try:
            yield os.environ | {"DISPLAY": f":{screen.stdout.readline().strip()}"}
        finally:
            screen.terminate()


@contextmanager
def playing(*arguments, cwd=None, command="play"):
    start = [sys.executable, "-c", COUNTING_FRAMES]
    line = [command, "--size", "640x360", *map(str, arguments)]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    with (
        virtual_screen() as env,
        tempfile.NamedTemporaryFile() as frames,
        subprocess.Popen([*start, frames.name, *line], env=env, cwd=cwd, **pipes) as game,
    ):
        try:
            player = Player(game, env, frames.fileno())
            player.wait_for("Playing")
            player.do("mousemove 320 180", 0.5)
            yield player
        finally:
            game.kill()
