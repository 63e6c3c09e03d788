"""The time trial, with no window."""

import math
import shutil

import pytest
from pytest import approx
from scenes import ARCADE, DATA, IDLE, silkline

import silkline as sl
from silkline.game.modes import best_times
from silkline.game.session import Session
from silkline.game.stored import config_folder


def race(world, tuning=ARCADE, midway=lambda session: None):
    session = Session(world, tuning, autopilot=True)
    session.start_mode("trial")
    for frame in range(1000):
        session.advance(0.1, IDLE)
        if frame == 50:
            midway(session)
        if session.mode.is_finished:
            return session.mode
    raise AssertionError("the race was not finished")


@pytest.mark.parametrize("level", ["city", "manhattan"])
def test_scripted_input_wins_a_medal_and_leaves_a_ghost(level, request):
    world = request.getfixturevalue(level)
    first = race(world)
    assert first.medal is not None
    assert first.splits == sorted(first.splits)
    assert first.ghost is None
    again = race(world)
    assert again.ghost.seconds == approx(first.running_for, abs=0.02)
    assert math.dist(again.ghost.state_at(99).position, first.rings[-1].centre) < 25
    assert f"best {first.seconds:.2f}" in again.status


def test_times_are_kept_for_each_tuning_and_not_if_it_changes(city):
    race(city)
    assert race(city, ARCADE.replace({"flow.top_speed": 33})).ghost is None
    cheat = race(
        city,
        midway=lambda session: setattr(
            session.hero, "tuning", ARCADE.replace({"flow.top_speed": 40})
        ),
    )
    assert "Not kept" in cheat.messages[-1]
    assert len(best_times.load_best_times().value.runs) == 2


def test_a_damaged_file_of_best_times_is_set_aside(city):
    config_folder().mkdir()
    (config_folder() / "best_times.toml").write_text("runs = [oops")
    assert "kept as" in race(city).messages[0]
    assert (config_folder() / "best_times.toml.damaged-1").read_text() == "runs = [oops"


def test_the_first_format_of_best_times_is_still_found():
    config_folder().mkdir()
    shutil.copy(DATA / "best_times_v1.toml", config_folder() / "best_times.toml")
    session = Session(sl.World.city(0), ARCADE)
    session.start_mode("trial")
    assert "best 41.25" in session.mode.status


@pytest.mark.parametrize("mode", ["trial", "hunt"])
def test_each_mode_starts_from_the_command_line(mode):
    result = silkline(
        "play", "--mode", mode, "--autopilot", "--seconds", 6, "--size", "64x64", "--json"
    )
    assert (result.returncode, result.stderr) == (0, "")
