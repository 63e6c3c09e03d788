"""The game's parts, one at a time and with no window."""

import math
import shutil
import tomllib
from collections import deque

import numpy as np
import pytest
from panda3d.core import NodePath
from pytest import approx
from scenes import ARCADE, CLASSIC, DATA, HOLD, PHYSICAL, avenue, hang, play

import silkline as sl
from silkline.engines.panda3d import Figure
from silkline.engines.panda3d.ropes import SHOOT_SECONDS, curve
from silkline.game import settings
from silkline.game.debug_lines import COLOURS, FORCE_SCALE, debug_lines
from silkline.game.quality import quality_for
from silkline.game.session import Session
from silkline.game.settings import load_settings
from silkline.game.stored import config_folder
from silkline.game.tuning_watch import TuningWatch


def test_the_hand_is_on_the_line_of_the_web_and_poses_never_snap(city):
    hero, figure, hands, checked = sl.Swinger(city), Figure(NodePath("scene")), [], 0
    fired_at = 0
    for frame in range(860):
        state = hero.advance(1 / 60, HOLD if 40 < frame < 700 else sl.Input(move=(0, frame > 10)))
        figure.update(state, 1 / 60)
        hands.append(np.subtract(list(figure.hands.values()), state.position))
        # The arm takes a sixth of a second to reach for a new web.
        fired_at = frame if any(event.kind == "attach" for event in state.events) else fired_at
        for rope in state.ropes if frame > fired_at + 10 else ():
            if abs(rope.anchor.y - state.position.y) < 5:
                web = np.subtract(rope.anchor, state.position)
                assert np.dot(
                    np.subtract(figure.hands[rope.hand], state.position), web
                ) > 0.9 * np.linalg.norm(web)
                checked += 1
    assert checked > 45
    assert np.linalg.norm(np.diff(hands, axis=0), axis=2).max() < 0.4


def test_a_web_shoots_out_runs_straight_when_taut_and_sags_by_its_slack():
    hero = hang(20, 70)
    taut = hero.state.ropes[0]
    hero.attach((0, 0, 0), length=21)

    def drawn_length(rope, age):
        return np.linalg.norm(np.diff(curve(rope, rope.points[-1], age), axis=0), axis=1).sum()

    tip = curve(taut, taut.points[-1], 0.4 * SHOOT_SECONDS)[-1]
    assert np.linalg.norm(tip - taut.points[-1]) == approx(0.4 * 20)
    assert drawn_length(taut, 1) == approx(20)
    assert drawn_length(hero.state.ropes[0], 1) == approx(21, abs=0.2)


def test_the_debug_lines_show_the_state():
    hero = sl.Swinger(avenue(), (0, 0, 40), (0, 20, 0))
    run = play(hero, 1, HOLD)
    trail = deque(state.position for state in run)
    lines = {line.name: line for line in debug_lines(run[-1], 100, hero.preview_anchor(), trail)}
    assert (
        {"pivot", "chosen anchor", "trail", "up", *run[-1].forces} <= lines.keys() <= COLOURS.keys()
    )
    assert math.dist(*lines["gravity"][1:]) == approx(ARCADE.body.gravity * FORCE_SCALE)


@pytest.mark.parametrize("tuning", [PHYSICAL, CLASSIC])
def test_with_no_assists_the_web_goes_to_the_crosshair(city, tuning):
    session = Session(city, tuning)
    session.hero.teleport((0, 45, 5))
    session.camera.turn(70, 15)
    session.advance(0.02, sl.Input())
    target = session.aim_point()
    session.advance(0.02, sl.Input(look=session.camera.look, aim_at=target, swing=True))
    assert session.state.ropes[0].anchor == approx(tuple(target), abs=1e-3)


def test_a_web_is_thrown_along_the_look_that_the_player_sees():
    session, thrown = Session(avenue(), ARCADE), []
    session.mode.throw = lambda hero, look: thrown.append(look)
    session.hero.teleport((0, 0, 200), (0, 20, -30))
    for _ in range(20):
        session.advance(0.1, sl.Input(dive=True))
    session.throw()
    assert thrown == [session.view.look]
    assert math.dist(session.view.look, session.camera.look) > 0.02


def test_falling_off_the_world_respawns():
    session = Session(avenue(), ARCADE)
    session.hero.teleport((9000, 0, 0))
    for _ in range(20):
        session.advance(0.25, sl.Input())
    assert session.state.position == approx(session.world.spawn)


def test_an_edited_tuning_is_taken_and_a_bad_edit_is_not(tmp_path):
    path, hero = tmp_path / "feel.toml", hang(20, tuning=ARCADE)
    ARCADE.save(path)
    watch = TuningWatch(path)
    for text, gravity, complaint in [
        ("gravity = 5", 5, ""),
        ("gravity = -55", 5, "from 0 to 100"),
        ("gravity = 7", 7, ""),
    ]:
        path.write_text(f"[body]\n{text}")
        watch.update(hero, 1)
        assert (hero.tuning.body.gravity, bool(watch.error)) == (gravity, bool(complaint))
        assert complaint in watch.error


def test_software_rendering_gets_the_low_quality():
    assert (quality_for("llvmpipe (LLVM 15)"), quality_for("Radeon RX 580")) == ("low", "high")


@pytest.mark.parametrize("version", range(1, settings.VERSION + 1))
def test_each_format_of_settings_opens_whole_and_is_saved_as_the_latest(version):
    sample, file = DATA / f"settings_v{version}.toml", config_folder() / "settings.toml"
    config_folder().mkdir()
    shutil.copy(sample, file)
    expected = settings.Settings().model_dump() | tomllib.loads(sample.read_text())
    stored = load_settings()
    assert stored.value.model_dump() | {"version": version} == expected
    assert (stored.problem, stored.save()) == ("", "")
    assert tomllib.loads(file.read_text()) == expected | {"version": settings.VERSION}


@pytest.mark.parametrize(
    "text",
    [
        "volume = 11",
        "text_size = 9.0",
        'costume = "tael"',
        "[keys\n",
        '[keys]\nswnig = "x"',
        "version = 9\nnew = 1",
    ],
)
def test_settings_that_cannot_be_read_are_never_lost(text):
    config_folder().mkdir()
    (config_folder() / "settings.toml").write_text(text)
    stored = load_settings()
    stored.save()
    assert "settings.toml" in stored.problem
    assert text in [path.read_text() for path in config_folder().iterdir()]
