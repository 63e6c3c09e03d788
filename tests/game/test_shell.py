"""The title and the menus. Panda3D has one window to a process, so the scenes have their own."""

import json
import os
from pathlib import Path

from scenes import ROOT, python

from silkline.game.menu import Menu, Row, Sheet


def test_the_scenes(tmp_path, monkeypatch):
    monkeypatch.setenv("PYTHONPATH", str(ROOT / "tests"), prepend=os.pathsep)
    done = python(Path(__file__).with_name("shell_scenes.py"), cwd=tmp_path)
    assert done.returncode == 0, done.stderr
    failures = json.loads(done.stdout)
    assert not failures, "\n".join(failures.values())


def test_the_current_row_is_always_in_sight_and_going_back_finds_it_again():
    menu, rows = Menu(), [Row(name) for name in "abcdefghij"]
    menu.open(lambda: Sheet("Letters", rows))
    menu.make_room(4)
    for move, current, top in [
        (lambda: menu.step(-1), 9, 6),
        (lambda: menu.scroll(-2), 7, 4),
        (lambda: menu.turn_page(-1), 0, 0),
        (lambda: menu.go_to_letter("F"), 5, 2),
        (lambda: (menu.push(lambda: Sheet("", rows)), menu.back()), 5, 2),
        (lambda: (rows.__delitem__(slice(3, None)), menu.refresh()), 2, 0),
    ]:
        move()
        assert (menu.current, menu.shown.start) == (current, top)
