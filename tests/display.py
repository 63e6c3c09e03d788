"""A virtual screen, and a hand on its mouse and keys."""

import os
import shutil
import subprocess
import sys
import time
from contextlib import contextmanager
from pathlib import Path

import panda3d
import pytest

# A virtual screen has no refresh to wait for, so a game would draw flat out, on every core.
PRC_FOLDERS = (
    Path(__file__).parent / "data" / "steady_frames",
    Path(panda3d.__file__).parent / "etc",
)
STEADY_FRAMES = {"PANDA_PRC_PATH": os.pathsep.join(map(str, PRC_FOLDERS))}

DRAG_FIRST_SLIDER = (
    "mousemove 108 70",
    0.3,
    "mousedown 1",
    0.2,
    "mousemove 140 70",
    0.3,
    "mouseup 1",
)


class Player:
    def __init__(self, process, env):
        self.process, self.env = process, env

    def do(self, *commands):
        """Each is the words of an xdotool command, or seconds to wait."""
        for command in commands:
            if isinstance(command, str):
                subprocess.run(["xdotool", *command.split()], env=self.env, check=True, timeout=200)
            else:
                time.sleep(command)

    def wait_for(self, words):
        while words not in (line := self.process.stderr.readline()):
            assert line, "the game ended first"

    def result(self):
        out, errors = self.process.communicate(timeout=120)
        assert (self.process.returncode, errors) == (0, "")
        return out


@contextmanager
def virtual_screen():
    if not (shutil.which("Xvfb") and shutil.which("xdotool")):
        pytest.skip("needs Xvfb and xdotool")
    server = ["Xvfb", "-displayfd", "1", "-screen", "0", "640x360x24", "-nolisten", "tcp"]
    with subprocess.Popen(
        server, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True
    ) as screen:
        try:
            yield os.environ | {"DISPLAY": f":{screen.stdout.readline().strip()}"}
        finally:
            screen.terminate()


@contextmanager
def playing(*arguments, cwd=None, command="play"):
    line = [sys.executable, "-m", "silkline", command, "--size", "640x360", *map(str, arguments)]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    with (
        virtual_screen() as env,
        subprocess.Popen(line, env=env | STEADY_FRAMES, cwd=cwd, **pipes) as game,
    ):
        try:
            player = Player(game, env)
            player.wait_for("Playing")
            player.do("mousemove 320 180", 0.5)
            yield player
        finally:
            game.kill()
