"""Recording and playing back."""

import json
import shutil

import numpy as np
import pytest
from display import DRAG_FIRST_SLIDER, playing
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image
from pytest import approx
from random_play import random_play
from scenes import DATA, FLOOR, HOLD, PHYSICAL, boxes, hang, play, python, silkline

import silkline as sl
from silkline.game.session import Session
from silkline.replays import container

SAMPLE = (DATA / "replay_v1.silk").read_bytes()


def test_every_call_is_recorded_and_the_path_is_kept(tmp_path):
    world, dice = boxes(FLOOR, ((5, -9, 0), (9, 9, 30))), np.random.default_rng(0)
    world.remove(world.add(world.triangles))
    hero = sl.Swinger(world, (0, 0, 10), facing=(1, 2, 0))
    play(hero, 0.3)
    saved, states = hero.snapshot(), []
    calls = [
        lambda: hero.attach((0, 0, 30), 15, "left"),
        lambda: (hero.attach((1, 1, 40)), hero.move_anchor((1, 2, 40), velocity=(1, 0, 0))),
        lambda: hero.add_impulse((300, 0, 900)),
        lambda: setattr(hero, "external_force", (0, 50, 0)),
        lambda: setattr(hero, "velocity", (1, 2, 3)),
        lambda: hero.zip_to((5, 0, 29)),
        lambda: world.add(boxes(((-50, -50, 0), (50, 50, 2))).triangles),
        lambda: hero.teleport((1, 1, 2.91), facing=(3, 1, 0)),
        lambda: world.remove(world.parts[-1]),
        lambda: hero.restore(saved),
        lambda: setattr(hero, "tuning", PHYSICAL),
        hero.release,
    ]
    with sl.Recorder(hero, tmp_path / "a.silk"):
        for call in calls:
            call()
            states += random_play(hero, dice, 0.3, blasts=False)
    replay = sl.Replay(tmp_path / "a.silk")
    assert (replay.ticks, replay.is_complete, replay.verify()) == (len(states), True, None)
    for tick, state in list(enumerate(states, 1))[::7]:
        stored = replay.state_at(tick / 120, since=(tick - 1) / 120)
        assert (*stored.position, *stored.velocity) == approx(
            (*state.position, *state.velocity), abs=1e-3
        )
        assert [event.kind for event in stored.events] == [event.kind for event in state.events]


def test_bends_are_drawn_in_a_replay(tmp_path):
    hero = hang(20, 45, world=boxes(((-5, 0, -10.4), (5, 0.4, -10))))
    with sl.Recorder(hero, tmp_path / "a.silk"):
        state = play(hero, 3.5)[-1]
    points = sl.Replay(tmp_path / "a.silk").state_at(3.5).ropes[0].points
    assert np.array(points) == approx(np.array(state.ropes[0].points), abs=1e-3)


def test_real_input_with_a_slider_and_a_respawn_verifies_and_can_be_watched(tmp_path):
    with playing("--mode", "free", "--record", "a.silk", cwd=tmp_path) as player:
        player.do(
            "keydown w",
            "mousedown 1",
            1.0,
            "mousemove_relative 30 5",
            0.3,
            "mouseup 1",
            "key F1",
            0.2,
        )
        player.do(
            *DRAG_FIRST_SLIDER,
            "key F1",
            0.2,
            "key r",
            0.2,
            "mousedown 1",
            2.5,
        )
        player.close_window()
        player.result()
    calls = {call[0] for calls in sl.Replay(tmp_path / "a.silk")._calls.values() for call in calls}
    assert {"tuning", "teleport"} <= calls
    assert "bit for bit" in silkline("replay", "a.silk", "--verify", cwd=tmp_path).stderr
    with playing("a.silk", cwd=tmp_path, command="replay") as player:
        player.do(
            "key space", 0.2, "key Left", 0.2, "key Right", 0.2, "key Right", 0.6, "key Escape"
        )
        assert "Stopped at 4.0 s" in player.result()


@pytest.mark.slow
def test_ten_restless_minutes_take_under_5_mb(city, tmp_path):
    session, dice = Session(city, sl.Tuning()), np.random.default_rng(0)
    with sl.Recorder(session.hero, tmp_path / "a.silk"):
        for tick in range(72_000):
            session.camera.turn(*dice.normal(size=2) * 0.2)
            session.hero.step(
                sl.Input(
                    move=dice.integers(900, 1024, 2) / 1024, look=session.camera.look, swing=True
                )
            )
            if tick % 3000 == 0:
                session.respawn()
    assert (tmp_path / "a.silk").stat().st_size < 5e6


def test_a_crash_keeps_all_but_the_last_second(run, tmp_path):
    script = """
import os, silkline as sl
hero = sl.Swinger(sl.World.empty(), (0, 0, 0))
recorder = sl.Recorder(hero, "a.silk")
for _ in range(530):
    hero.step()
os._exit(1)
"""
    python("-c", script, cwd=tmp_path)
    replay = sl.Replay(tmp_path / "a.silk")
    assert (replay.ticks >= 530 - 120, replay.is_complete, replay.verify()) == (True, False, None)
    assert "cut short" in run("replay", "a.silk", "--json")[2]


def test_a_replay_gives_the_figures_of_simulate_a_plot_and_a_video(tmp_path):
    live = silkline("simulate", "--record", "a.silk", "--json", cwd=tmp_path).stdout
    options = [
        "--plot",
        "a.png",
        "--video",
        "a.gif",
        "--size",
        "160x90",
        "--seconds",
        1,
        "--quality",
        "low",
    ]
    assert silkline("replay", "a.silk", "--json", *options, cwd=tmp_path).stdout == live
    with Image.open(tmp_path / "a.gif") as gif:
        assert (gif.size, gif.n_frames) == ((160, 90), 15)
    assert (tmp_path / "a.png").exists()


def test_verify_names_the_first_tick_that_differs(run, tmp_path):
    hero = hang(20, 60)
    with sl.Recorder(hero, tmp_path / "a.silk"):
        play(hero, 1)
        hero._body.velocity += (1e-13, 0, 0)
        play(hero, 1)
    assert sl.Replay(tmp_path / "a.silk").verify() == 121
    code, _, messages = run("replay", "a.silk", "--verify")
    assert (code, "tick 121" in messages) == (1, True)


def test_a_changed_level_is_named_and_the_figures_still_come(run, tmp_path):
    level = shutil.copy(DATA / "block.osm", tmp_path / "block.osm")
    hero = sl.Swinger(sl.World.load(level))
    with sl.Recorder(hero, tmp_path / "a.silk"):
        swings = len(play(hero, 3, HOLD).events("attach"))
    level.write_text(level.read_text().replace('v="50"', 'v="51"'))
    with pytest.raises(ValueError, match=r"block\.osm has changed"):
        sl.Replay(tmp_path / "a.silk").verify()
    assert sl.Replay(tmp_path / "a.silk").verify(DATA / "block.osm") is None
    assert json.loads(run("replay", "a.silk", "--json")[1])["swings"] == swings


def test_the_first_format_still_plays():
    replay = sl.Replay(DATA / "replay_v1.silk")
    assert (replay.ticks, replay.is_complete, replay.input_at(1)) == (360, True, HOLD)
    assert replay.state_at(0).position == approx(replay.world().spawn, abs=1e-3)
    assert replay.state_at(0.2).ropes
    assert replay.state_at(3, since=0).events[0].reason == "leap"


@given(where=st.integers(len(container.opening()), len(SAMPLE) - 1))
def test_a_cut_plays_up_to_it_and_damage_is_refused(tmp_path_factory, where):
    path = tmp_path_factory.mktemp("replay") / "a.silk"
    path.write_bytes(SAMPLE[:where] + bytes([SAMPLE[where] ^ 4]) + SAMPLE[where + 1 :])
    with pytest.raises(ValueError, match="damaged"):
        sl.Replay(path)
    path.write_bytes(SAMPLE[:where])
    try:
        assert not sl.Replay(path).is_complete
    except ValueError as error:
        assert "before its first tick" in str(error)


@pytest.mark.parametrize(
    ("data", "complaint"),
    [
        (b"hello, world", "not a Silkline replay"),
        (container.SIGNATURE + b"\x09\0\0\0", "newer Silkline"),
        (container.opening() + container.encode({"release": 1}), "damaged"),
    ],
)
def test_other_files_are_refused(tmp_path, data, complaint):
    (tmp_path / "a.silk").write_bytes(data)
    with pytest.raises(ValueError, match=complaint):
        sl.Replay(tmp_path / "a.silk")
