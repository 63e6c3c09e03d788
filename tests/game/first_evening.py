"""`silkline` in a real window, with a player who looks at the game and acts only through xdotool.

The game's clock moves a fifteenth of a second a frame, so a busy machine changes nothing.
`test_shell.py` runs it, with the name of a player. It prints what that player read in the menus.
"""

import json
import math
import subprocess
import sys
from types import SimpleNamespace

from direct.task.Task import TaskManager
from pupil import FRAME, HELD, Pupil

from silkline import bearing, cli
from silkline.engines.panda3d.controls import DEGREES_PER_PIXEL
from silkline.game import screen
from silkline.game.shell import RESULT_DEAF, Shell
from silkline.riders.racer import Racer

BUTTONS = {"swing": "1", "zip_to": "3"}
KEYS = {
    "forward": "w",
    "jump": "space",
    "zip": "f",
    "dive": "Shift_L",
    "glide": "g",
    "respawn": "r",
}
# A move of more pixels would meet the window's edge.
MOST_PIXELS = 150
held, read = set(), {}


def xdotool(*words):
    subprocess.run(["xdotool", *map(str, words)], check=True)


def act(actions, right=0.0, up=0.0):
    words = []
    for action in held ^ set(actions):
        way = "down" if action in actions else "up"
        words += (
            [f"mouse{way}", BUTTONS[action]] if action in BUTTONS else [f"key{way}", KEYS[action]]
        )
    held.symmetric_difference_update(held ^ set(actions))
    x, y = (min(max(round(d / DEGREES_PER_PIXEL), -MOST_PIXELS), MOST_PIXELS) for d in (right, -up))
    if words or x or y:
        xdotool(*words, "mousemove_relative", "--", x, y)


def wait(seconds=3 * FRAME):
    yield from range(round(seconds / FRAME))


def note(shell):
    sheet = shell.menu.sheet
    read[sheet.title] = {row.text: row.value for row in sheet.rows}


def click(shell, text):
    view, base = shell.navigation.view, shell.base
    wanted = [row.text for row in shell.menu.sheet.rows].index(text), 0
    left, _, bottom, top = next(box for box, target in view.targets if target == wanted)
    spot = base.render2d.get_relative_point(view.root, (left + 0.2, 0, (bottom + top) / 2))
    width, height = base.win.size
    x, y = round((1 + spot.x) * width / 2), round((1 - spot.z) * height / 2)
    xdotool("mousemove", "--window", base.win.get_window_handle().get_int_handle(), x, y)
    yield from wait()
    xdotool("click", 1)
    yield from wait()
    while shell.waiting.is_busy:
        yield


def play_to_the_end(shell, decide, most_seconds):
    for _ in wait(most_seconds):
        if shell.session.mode.outcome:
            act(())
            yield from wait(RESULT_DEAF + 0.3)
            return note(shell)
        act(*decide())
        yield
    raise AssertionError(f"stuck at: {shell.session.mode.status}")


def newcomer(shell):
    session, pupil = shell.session, Pupil()

    def learn():
        actions, right, up = pupil(session)
        return actions, right * FRAME, up * FRAME

    def steer():
        look, wanted = session.camera.look, racer.decide(session.hero, FRAME).look
        rise = math.degrees(math.asin(wanted.z) - math.asin(look.z))
        return HELD, bearing((0, 0, 0), look, wanted).angle, rise

    note(shell)
    xdotool("key", "Return")
    yield from wait()
    yield from play_to_the_end(shell, learn, 240)
    yield from click(shell, "Play")
    yield from click(shell, "Courses")
    yield from click(shell, shell.menu.sheet.rows[0].text)
    racer = Racer(session.mode.card, session.state.position)
    yield from play_to_the_end(shell, steer, 180)
    yield from click(shell, "Quit")


def regular(shell):
    note(shell)
    yield from click(shell, "Play")
    yield from click(shell, "Courses")
    note(shell)
    for name in ("full", "window"):
        xdotool("key", "F11")
        yield from wait(1.0)
        read[name] = [shell.base.win.is_fullscreen(), *shell.base.win.size]
    for _ in range(2):
        yield from click(shell, "Back")
    yield from click(shell, "Quit")


def played_by(player):
    def run(shell, seconds):
        moves, step = player(shell), TaskManager.step

        def look_and_act(manager):
            step(manager)
            clock.now += FRAME
            assert next(moves, "done") != "done", "the game did not quit"

        TaskManager.step = look_and_act
        screen.Loop.run(shell, seconds)
        print(json.dumps(read))

    return run


if __name__ == "__main__":
    screen.time = clock = SimpleNamespace(now=0.0, perf_counter=lambda: clock.now)
    Shell.run = played_by(globals()[sys.argv.pop(1)])
    xdotool("mousemove", 400, 200)
    cli.main()
