"""The maps and the compass, in a game that is drawn."""

import json
import subprocess
import sys
from pathlib import Path

import pytest
from display import keys, playing

from silkline.engines.panda3d.controls import KEYS, PAD, with_changes
from silkline.game.stored import config_folder

BLOCK = Path(__file__).parents[1] / "data" / "block.osm"
# Counts the pixels of a threat's red at the top, in the corner, and in the middle of the screen.
LOOKING = """
import json, sys
from pathlib import Path
import numpy as np
from PIL import Image
import silkline as sl
from silkline.game import app, screen
from silkline.game.modes.mode import Mark, Mode
from silkline.game.session import Session

class Marked(Mode):
    marks = [Mark("threat", sl.Vec3(0.0, 0.0, 0.0))]

session = Session(sl.World.from_boxes((-90, -90, -1), (90, 90, 0)), sl.Tuning())
session.start_mode(Marked())
session.hero.teleport((-20, -20, 1))
session.camera.face((0, 1, 0))
game = app.Game(session, screen.Options((480, 270), True, "low"))

def look():
    game.frame(0.02)
    game.screenshot(Path("a.png"))
    red, green, blue = np.moveaxis(np.array(Image.open("a.png")), -1, 0)
    rows, columns = np.nonzero((red > 240) & (abs(green - 89.0) < 12) & (abs(blue - 77.0) < 12))
    return [[x, y] for x, y in zip(columns.tolist(), rows.tolist())], game.played

def press(device, button):
    for is_down in (True, False):
        game.controls._change(device, button, is_down)
        game.frame(0.0)

seen = {"usual": look()}
press("pad", "dpad_left")
seen["large"] = look()
press("keys", "m")
settings = game._stored.value
settings.minimap = settings.compass = settings.large_map = False
press("keys", "m")
seen["off"] = look()
print(json.dumps(seen))
"""


def test_a_mark_ahead_and_to_the_right_is_drawn_there_and_each_can_be_turned_off(tmp_path):
    run = subprocess.run([sys.executable, "-c", LOOKING], cwd=tmp_path, capture_output=True)
    assert run.stderr == b""
    (usual, first), (large, second), (off, third) = json.loads(run.stdout).values()
    # The compass spans 180 degrees in 167 pixels, and the minimap's middle is at (439, 219).
    assert [x for x, y in usual if y < 30] and [x for x, y in usual if y >= 30]
    assert all(abs(x - 240 - 167 / 4) < 5 for x, y in usual if y < 30)
    assert all(x > 439 and abs((x - 439) - (219 - y)) < 8 for x, y in usual if y >= 30)
    assert any(abs(x - 240) < 4 and abs(y - 135) < 4 for x, y in large)
    assert off == []
    assert first == second < third


def test_a_button_that_a_player_had_already_taken_does_not_also_open_the_map():
    assert with_changes(KEYS, {"dive": "m"})["map"] == ""
    assert with_changes(PAD, {"dive": "dpad_left", "map": "rstick"})["map"] == "rstick"


@pytest.mark.slow
@pytest.mark.parametrize(("presses", "moves"), [("n", False), ("nn", True), ("m", True)])
def test_in_a_real_window_the_rebound_map_key_pauses_the_game(presses, moves):
    config_folder().mkdir()
    (config_folder() / "settings.toml").write_text('keys = {map = "n"}')
    with playing(BLOCK, "--json") as player:
        player.do(*keys(*presses), "keydown w", 0.6)
        player.close_window()
        assert (json.loads(player.result())["distance"] > 1.0) == moves
