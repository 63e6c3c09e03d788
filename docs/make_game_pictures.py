"""Takes a picture of every screen of the game, with no display and an empty config folder.

    python docs/make_game_pictures.py FOLDER [--size 640x360] [--text 1.4] [--only NAME ...]

It works the menus as a player does. `sheet.png` in the folder has all the pictures together.
"""

import argparse
import os
import tempfile
from pathlib import Path

from PIL import Image

import silkline as sl
from silkline.cli.play import parse_size
from silkline.game.screen import Options
from silkline.game.session import Session, follow_look
from silkline.game.shell import RESULT_DEAF, Shell
from silkline.riders.racer import Racer

DATA = Path(__file__).parents[1] / "tests" / "data"
FRAME = 1 / 30


def wait(shell, seconds=0.0):
    for _ in range(round(seconds / FRAME) + 1):
        shell.frame(FRAME)


def choose(shell, *texts, waits=True):
    for text in texts:
        shell.menu.go_to([row.text for row in shell.menu.sheet.rows].index(text))
        shell.menu.choose()
        while waits and shell.waiting.is_busy:
            wait(shell)


def hold(shell, seconds, *keys):
    for key in keys:
        shell.controls._change("keys", key, True)
    wait(shell, seconds)
    for key in keys:
        shell.controls._change("keys", key, False)


def skip_ahead(shell, seconds, decide):
    """Play without drawing, for this long or until the result shows."""
    session = shell.session
    for _ in range(round(seconds / FRAME)):
        input = decide(session.hero, FRAME)
        follow_look(session.camera, input.look, FRAME, at_once=False)
        session.advance(FRAME, input)
        if session.mode.outcome:
            wait(shell, RESULT_DEAF)
            return


def from_title(shell, *texts):
    shell.menu.back_to_first() if shell.session.is_showing_off else shell.show_title()
    choose(shell, *texts)


def screens(shell):
    """Yields the name of each screen while it shows."""
    shell.show_title()
    wait(shell, 2.2)
    yield "title"
    for page in ("Play", "Place", "Hero", "Settings"):
        from_title(shell, page)
        yield page.lower()
    for page in [row.text for row in shell.menu.sheet.rows if row.about]:
        from_title(shell, "Settings", page)
        yield f"settings-{page.lower()}"
    from_title(shell, "Place", "Open a file")
    yield "files"
    choose(shell, "block.osm", waits=False)
    yield "loading"
    shell.menu.back()
    choose(shell, "hero_v1.json")
    yield "bad-file"
    from_title(shell, "Lessons")
    wait(shell, 0.2)
    yield "lesson"
    hold(shell, 3.0, "w", "mouse1")
    shell.controls.last_device = "pad"
    yield "lesson-with-a-pad"
    hold(shell, 0.0, "escape")
    yield "pause"
    choose(shell, "Resume")
    skip_ahead(shell, 6.0, lambda hero, seconds: sl.Input(move=(0, 1), swing=True))
    from_title(shell, "Lessons")
    yield "lessons"
    from_title(shell, "Play", "Free swing")
    hold(shell, 3.0, "w", "mouse1")
    yield "free-swing"
    hold(shell, 0.1, "m")
    yield "map"
    hold(shell, 0.1, "m")
    from_title(shell, "Play", "Courses", "Street corners")
    yield "course-start"
    race = shell.session.mode
    racer = Racer(race.card, race.course.layout.start, uses_moves=True)
    skip_ahead(shell, 9.0, racer.decide)
    yield "course"
    skip_ahead(shell, 200.0, racer.decide)
    yield "course-result"
    choose(shell, "Choose another")
    yield "courses"
    from_title(shell, "Play", "Time trial")
    yield "trials"
    choose(shell, shell.menu.sheet.rows[0].text)
    hold(shell, 2.0, "w", "mouse1")
    yield "trial"
    from_title(shell, "Play", "Drone hunt")
    hold(shell, 3.0, "w", "mouse1")
    yield "hunt"
    skip_ahead(shell, 200.0, lambda hero, seconds: sl.Input())
    yield "hunt-result"


def main():
    parser = argparse.ArgumentParser()
    parser.add_argument("folder", type=Path)
    parser.add_argument("--size", type=parse_size, default=(1280, 720))
    parser.add_argument("--text", type=float, default=1.0)
    parser.add_argument("--only", nargs="+")
    given = parser.parse_args()
    folder, (width, height), pictures = given.folder.absolute(), given.size, []
    folder.mkdir(parents=True, exist_ok=True)
    os.chdir(DATA)
    with tempfile.TemporaryDirectory() as config:
        os.environ["XDG_CONFIG_HOME"] = config
        shell = Shell(Session(sl.World.city(detail=True), sl.Tuning()), Options(given.size, True))
        shell.display.stored.value.text_size = given.text
        shell.save_settings()
        for name in screens(shell):
            if not given.only or name in given.only:
                shell.navigation.view.update() if shell.waiting.is_busy else wait(shell)
                pictures.append(folder / f"{name}.png")
                shell.game.screenshot(pictures[-1])
            if given.only and len(pictures) == len(given.only):
                break
        shell.close()
    columns = max(1920 // width, 2)
    sheet = Image.new("RGB", (columns * width, -(-len(pictures) // columns) * height))
    for index, file in enumerate(pictures):
        sheet.paste(Image.open(file), (index % columns * width, index // columns * height))
    sheet.save(folder / "sheet.png")


if __name__ == "__main__":
    main()
