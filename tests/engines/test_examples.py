"""Each example is played in a real window: where its hero stands, and that it then travels."""

import json
import re

import numpy as np
import pytest
from display import virtual_screen
from PIL import Image
from pytest import approx
from scenes import ARCADE, ROOT, python

EXAMPLES = ROOT / "examples"


@pytest.fixture(scope="module")
def screen():
    with virtual_screen() as env:
        yield {"DISPLAY": env["DISPLAY"]}


@pytest.fixture
def play(screen, tmp_path):
    def play(name, *starts):
        player = ROOT / "tests" / "engines" / "example_player.py"
        result = python(player, EXAMPLES / f"{name}.py", tmp_path, env=screen, cwd=tmp_path)
        assert result.returncode == 0, result.stderr
        report = json.loads(result.stdout.splitlines()[-1])
        assert np.array(report["start"]) == approx(np.array(starts or [(0, 0, 0)]), abs=0.02)
        start, end = (np.array(Image.open(tmp_path / f"{n}.png"), float) for n in ("start", "end"))
        assert report["drawn floor"] == approx(0, abs=0.01)
        assert np.abs(start - end).mean() > 5
        return report

    return play


@pytest.mark.parametrize("name", ["panda3d_rig", "ursina_street", "bullet_body", "matplotlib_view"])
def test_a_first_example_is_short(name):
    assert len((EXAMPLES / f"{name}.py").read_text().splitlines()) <= 20


def test_the_bullet_body_swings(tmp_path):
    result = python(EXAMPLES / "bullet_body.py", cwd=tmp_path)
    assert "release" in result.stdout, result.stderr


def test_the_matplotlib_view_swings(tmp_path):
    script = """
import runpy, sys, matplotlib.pyplot as plt
# Drawing every frame would take twenty times as long as drawing the last.
plt.pause = lambda seconds: None
runpy.run_path(sys.argv[1])
plt.savefig("last.png")
"""
    example = EXAMPLES / "matplotlib_view.py"
    result = python("-c", script, example, env={"MPLBACKEND": "agg"}, cwd=tmp_path)
    assert "swung" in result.stdout and result.returncode == 0, result.stderr


@pytest.mark.parametrize("name", ["panda3d_rig", "ursina_street", "bullet_crates"])
def test_a_hero_stands_on_the_street_and_then_swings_down_it(name, play):
    report = play(name)
    ((x, y, z),) = report["end"]
    assert report["events"].count("attach") == 2
    assert abs(x) < 12.5
    assert y > 50
    assert z > 3


def test_two_players_have_their_own_keys_cameras_and_events(play):
    report = play("split_screen", (-3, 0, 0), (3, 0, 0))
    left, right = report["left runs"]
    assert (left[1] > 3, right) == (True, approx([3, 0, 0], abs=1e-6))
    assert report["right turns"] == approx([0, np.sin(np.radians(120 * 0.2))], abs=0.01)
    assert all(y > 25 and z > 5 for _, y, z in report["race"])
    assert report["aspects"] == approx([report["window"] / 2] * 2)
    assert report["sign"] == "Right wins"


def test_a_player_gets_through_the_obstacle_course(play):
    report = play("obstacle_course")
    assert report["met"][1:] == ["lift", "train", "Checkpoint", "grapple point", "You made it!"]
    assert report["end"][0][2] == approx(6)


def test_the_tutorials_game_is_played_to_its_end(play):
    report, jump = play("small_game"), ARCADE.jump.speed**2 / 2 / ARCADE.body.gravity
    assert report["lift"] == [True, approx(10, abs=0.01)]
    assert report["one jump"] == approx(jump, abs=0.1)
    assert report["first respawn"] == approx([0, 0, 0], abs=0.01)
    assert report["three presses"] == approx(2 * jump, abs=0.2)
    assert report["checkpoint"] == "Checkpoint"
    assert report["second respawn"] == approx([0, 13.5, 40], abs=0.01)
    assert (report["sign"], report["end"][0][2]) == ("You made it!", approx(0, abs=0.01))


def test_the_tutorial_is_that_game_in_under_80_lines_with_no_private_name():
    source = (EXAMPLES / "small_game.py").read_text()
    steps = re.findall(r"```py\n(.*?)```", (ROOT / "docs" / "tutorial.md").read_text(), re.DOTALL)
    assert "".join(steps).split() == source.split('"""')[2].split()
    assert len(source.splitlines()) < 80
    assert not re.search(r"\b_", source)
