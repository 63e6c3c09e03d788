"""The game as a whole, in a real window and with none."""

import json
import tomllib

import numpy as np
from display import DRAG_FIRST_SLIDER, click_row, keys, playing
from matplotlib.image import imread
from pytest import approx
from scenes import silkline

import silkline as sl
from silkline.engines.panda3d.controls import DEGREES_PER_PIXEL
from silkline.game.progress import load_progress
from silkline.game.stored import config_folder


def test_from_the_title_real_keys_pass_a_lesson_and_the_mouse_turns_the_view():
    config_folder().mkdir()
    (config_folder() / "settings.toml").write_text("drift = false")
    with playing("--json") as player:
        player.do(*keys("Return"))
        # The right shift key is held too: it must not turn space into another button.
        player.do("keydown 62", "keydown w", 0.3, "key space", 0.4, "mousedown 1", 8.0)
        player.do(*["mousemove_relative 50 0", 0.15] * 6)
        player.close_window()
        result = json.loads(player.result())
    assert result["swings"] >= 3
    assert result["distance"] > 140
    assert load_progress().value.lessons == ["swing"]
    assert result["heading"] == approx(300 * DEGREES_PER_PIXEL)


def test_the_menu_rebinds_and_the_panel_tunes_and_both_are_saved(tmp_path):
    with playing("--mode", "free", "--json", cwd=tmp_path) as player:
        player.do(
            *keys("F2", "F1"),
            *DRAG_FIRST_SLIDER,
        )
        player.do("mousemove 108 345", 0.3, "click 1", 0.3, *keys("F1"))
        # Settings, then Controls, which is the last before Back, and then Forward.
        player.do(*keys("Escape"), *click_row(3), *keys("Up", "Up", "Return"), *click_row(0))
        player.do(*keys("i", "Escape", "Escape", "Escape"), "keydown i", 0.3, "keyup i")
        player.do(*keys("Escape", "Up", "Return"))
        assert json.loads(player.result())["distance"] > 1
    assert tomllib.loads((config_folder() / "settings.toml").read_text())["keys"] == {
        "forward": "i"
    }
    assert sl.Tuning.load(tmp_path / "tuning.toml").swing.push > sl.Tuning().swing.push


def test_with_no_display_it_says_so_and_rides(tmp_path):
    result = silkline(cwd=tmp_path)
    assert "no display" in result.stderr
    assert "Swings" in result.stdout
    assert (tmp_path / "ride.png").exists()
    assert "no display" in silkline("play").stderr


def test_a_screenshot_shows_the_hero_in_a_lit_city(manhattan_file, tmp_path):
    options = ["--autopilot", "--seconds", 2, "--size", "480x270", "--screenshot", "a.png"]
    result = silkline("play", manhattan_file, "--quality", "high", *options, cwd=tmp_path)
    assert result.stderr.splitlines()[-1] == "Wrote a.png"
    picture = imread(tmp_path / "a.png")
    red, green, blue = np.moveaxis(picture[100:230, 180:300, :3], -1, 0)
    assert picture.shape[:2] == (270, 480)
    assert ((green > 0.5) & (blue > 0.5) & (red < 0.25)).sum() > 20
    assert len(np.unique((picture * 32).round().reshape(-1, picture.shape[-1]), axis=0)) > 300


def test_the_wind_is_heard_only_at_speed(tmp_path, monkeypatch):
    (tmp_path / "al.conf").write_text(
        f"[general]\nsample-type = int16\n[wave]\nfile = {tmp_path / 'mix.wav'}\n"
    )
    monkeypatch.setenv("ALSOFT_CONF", str(tmp_path / "al.conf"))
    monkeypatch.setenv("ALSOFT_DRIVERS", "wave")
    with playing("--seconds", 5) as player:
        player.do(1.5, "keydown w", "mousedown 1")
        player.result()
    data = (tmp_path / "mix.wav").read_bytes()
    mix = np.abs(np.frombuffer(data[data.index(b"data") + 8 :], "<i2").astype(float))
    assert mix[: len(mix) // 5].max() < 5
    assert mix[-len(mix) // 4 :].mean() > 100
