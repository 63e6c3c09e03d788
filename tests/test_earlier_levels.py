"""Replays, ghosts and best times of a level that another release read differently."""

import shutil

import numpy as np
import pytest
from scenes import ARCADE, DATA, HOLD, play

import silkline as sl
from silkline.game.modes import best_times
from silkline.game.modes.trial import TimeTrial
from silkline.replays import recorder
from silkline.riders.routes import Route

START = (0, -5, 400)
ROUTE = Route("High Street", np.array([[0.0, -50.0], [0.0, 200.0]]))


@pytest.fixture
def level(tmp_path):
    return shutil.copy(DATA / "tower.obj", tmp_path / "tower.obj")


@pytest.fixture
def record_earlier(monkeypatch):
    def record(world, path):
        path.parent.mkdir(parents=True, exist_ok=True)
        with monkeypatch.context() as patch:
            patch.setattr(recorder, "__version__", "0.1.0")
            with sl.Recorder(hero := sl.Swinger(world, START), path):
                play(hero, 0.2, HOLD)
        return hero.state.position

    return record


def reshape(level):
    level.write_text(level.read_text() + "\nv 900 0 0\nv 901 0 0\nv 900 1 0\nf -3 -2 -1\n")


def test_a_replay_plays_in_the_level_as_it_reads_now_with_one_notice(level, record_earlier, caplog):
    end = record_earlier(sl.World.load(level), file := level.with_name("a.silk"))
    before = len(sl.Replay(file).world().triangles)
    assert caplog.messages == []
    reshape(level)
    replay = sl.Replay(file)
    assert len(replay.world().triangles) == len(replay.world_at(0.1).triangles) == before + 1
    assert replay.state_at(9).position == pytest.approx(end, abs=1e-3)
    (notice,) = caplog.messages
    assert "tower.obj reads differently" in notice


def test_a_replay_plays_without_a_level_that_is_now_refused(level, record_earlier, caplog):
    record_earlier(sl.World.load(level), file := level.with_name("a.silk"))
    level.write_text(level.read_text() + "\nf 0 1 2\n")
    assert sl.Replay(file).world_at(0.1).parts == ()
    assert "plays without its level" in caplog.text
    with pytest.raises(sl.SilklineError, match="f 0 1 2"):
        sl.Replay(file).world(level)


def test_a_level_given_for_a_replay_that_has_no_file_is_not_ignored_in_silence(
    city, level, record_earlier, caplog
):
    record_earlier(city, file := level.with_name("a.silk"))
    assert sl.Replay(file).verify(level) is None
    assert "tower.obj is not used" in caplog.text
    assert "built-in city" in caplog.text


def trial_in(level):
    trial = TimeTrial(world := sl.World.load(level), ROUTE)
    trial.start(sl.Swinger(world, START))
    return trial


def set_time(level, seconds, record=None):
    key = best_times.key_of(world := sl.World.load(level), ROUTE, ARCADE)
    if record:
        record(world, best_times.ghost_file(key))
    run = best_times.Best(level=level.name, route=ROUTE.name, seconds=seconds, splits=[])
    best_times.offer(best_times.load_best_times(), key, run, None)


def test_an_earlier_time_stays_in_sight_and_its_ghost_races(level, record_earlier):
    set_time(level, 12.5, record_earlier)
    assert trial_in(level).status.endswith("best 12.50")
    reshape(level)
    trial = trial_in(level)
    assert trial.ghost.release == "0.1.0"
    assert "read differently: High Street 12.50 s" in trial.messages[-1]
    set_time(level, 20)
    assert trial_in(level).status.endswith("best 20.00     earlier 12.50")


def test_an_earlier_time_with_no_ghost_is_shown_too(level):
    set_time(level, 12.5)
    reshape(level)
    assert "High Street 12.50 s" in trial_in(level).messages[-1]


def test_another_level_of_the_same_name_has_times_of_its_own(level, record_earlier, tmp_path):
    set_time(level, 12.5, record_earlier)
    (tmp_path / "other").mkdir()
    reshape(other := shutil.copy(level, tmp_path / "other" / level.name))
    trial = trial_in(other)
    assert (trial.ghost, "12.50" in trial.status + trial.messages[-1]) == (None, False)
