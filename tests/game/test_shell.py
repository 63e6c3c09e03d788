"""The title and the menus. Panda3D has one window to a process, so the scenes have their own."""

import json
import os
import subprocess
import sys
from pathlib import Path

import pytest
from display import virtual_screen
from scenes import ROOT, python

from silkline import World
from silkline.cli import options
from silkline.errors import SilklineError
from silkline.game import shell, window
from silkline.game.menu import Menu, Row, Sheet
from silkline.game.modes.lessons import LESSONS
from silkline.game.stored import config_folder


def test_the_scenes(tmp_path, monkeypatch):
    monkeypatch.setenv("PYTHONPATH", str(ROOT / "tests"), prepend=os.pathsep)
    done = python(Path(__file__).with_name("shell_scenes.py"), cwd=tmp_path)
    assert done.returncode == 0, done.stderr
    failures = json.loads(done.stdout)
    assert not failures, "\n".join(failures.values())


@pytest.mark.slow
def test_a_first_evening_in_a_real_window_is_there_on_the_next_start(tmp_path):
    def menus_read_by(player):
        script = Path(__file__).with_name("first_evening.py")
        words = [sys.executable, script, player, "play", "--size", "480x270"]
        done = subprocess.run(
            words, env=env, cwd=tmp_path, capture_output=True, text=True, timeout=1800
        )
        assert done.returncode == 0, done.stderr
        return json.loads(done.stdout.splitlines()[0])

    with virtual_screen() as env:
        assert not config_folder().exists()
        first, second = menus_read_by("newcomer"), menus_read_by("regular")
    title, lessons, result = first
    assert (first[title]["Lessons"], lessons) == ("start here", "Lessons done")
    assert second[title]["Lessons"] == f"{len(LESSONS)} of {len(LESSONS)}"
    medal, seconds = result.split(": ")
    record = next(iter(second["Courses"].values()))
    assert record.startswith(medal) and record.endswith(seconds)
    assert (second["full"], second["window"]) == ([True, 640, 360], [False, 480, 270])


@pytest.mark.parametrize(
    ("words", "has_title"),
    [
        ("", True),
        ("play --seed 1 --preset nimble --json --record a.silk --size 99x99 --no-detail", True),
        ("play --mode free", False),
        ("play --autopilot", False),
        ("play --seconds 0", False),
        ("play --screenshot a.png", False),
        ("play level.obj", False),
    ],
)
def test_which_flags_go_straight_in(words, has_title, run, monkeypatch):
    def stop(session, *arguments, **options):
        raise SilklineError(f"title: {session.is_showing_off}")

    monkeypatch.setattr(shell, "Shell", stop)
    monkeypatch.setattr(window, "has_display", lambda: True)
    monkeypatch.setattr(options, "chosen_world", lambda *arguments, **more: World.empty())
    assert f"title: {has_title}" in run(*words.split())[2]


@pytest.mark.parametrize("mode", ["free", "hunt", "lessons"])
def test_the_player_is_told_that_damaged_progress_was_set_aside(mode, run, monkeypatch):
    def stop(*arguments, **options):
        raise SilklineError("No window is needed.")

    monkeypatch.setattr(shell, "Shell", stop)
    monkeypatch.setattr(options, "chosen_world", lambda *arguments, **more: World.empty())
    config_folder().mkdir(parents=True, exist_ok=True)
    (config_folder() / "progress.toml").write_text("lessons = [")
    assert "progress.toml.damaged-1" in run("play", "--mode", mode, "--seconds", "0")[2]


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
