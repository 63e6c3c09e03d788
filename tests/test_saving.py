"""Nothing that a player has stored is lost to another game, a typo or a full disk."""

import multiprocessing
from concurrent.futures import ProcessPoolExecutor

import pytest
from disks import room_for
from scenes import ARCADE, IDLE, PHYSICAL, avenue

import silkline as sl
from silkline.game import stored
from silkline.game.modes import best_times
from silkline.game.session import Session
from silkline.game.settings import load_settings
from silkline.game.stored import config_folder


def run_of(seconds):
    return best_times.Best(level="level", route="route", seconds=seconds, splits=[seconds])


def stored_seconds():
    return {key: run.seconds for key, run in best_times.load_best_times().value.runs.items()}


def test_two_games_keep_each_others_settings():
    one, other = load_settings(), load_settings()
    one.value.volume, one.value.keys = 0.1, {"jump": "j"}
    other.value.invert, other.value.keys = True, {"zip": "z"}
    assert (one.save(), other.save(), one.save()) == ("", "", "")
    both = load_settings().value
    assert (both.volume, both.invert, both.keys) == (0.1, True, {"jump": "j", "zip": "z"})
    one.value.keys, other.value.volume = {}, 0.2
    assert (other.save(), one.save()) == ("", "")
    both = load_settings().value
    assert (both.volume, both.keys) == (0.2, {"zip": "z"})


@pytest.mark.parametrize("times", [(20.0, 30.0), (30.0, 20.0)])
def test_the_faster_of_two_games_keeps_its_time_and_its_ghost(times):
    games = [best_times.load_best_times() for _ in times]
    for game, seconds in zip(games, times, strict=True):
        scratch = best_times.new_scratch_file()
        sl.Recorder(sl.Swinger(sl.World.empty()), scratch, seconds).close()
        verdict = best_times.offer(game, "key", run_of(seconds), scratch)
    assert verdict == ("A new best!" if times[1] < times[0] else "")
    assert stored_seconds() == {"key": 20.0}
    assert sl.Replay(best_times.ghost_file("key")).notes == 20.0


def set_times(name, ready):
    stored.LOCK_PATIENCE = 60.0
    game = best_times.load_best_times()
    ready.wait(60)
    return {best_times.offer(game, f"{name}{n}", run_of(9.0), None) for n in range(15)}


def test_processes_that_save_at_once_lose_nothing():
    context = multiprocessing.get_context("spawn")
    with context.Manager() as manager, ProcessPoolExecutor(2, context) as pool:
        verdicts = list(pool.map(set_times, "ab", [manager.Barrier(2)] * 2))
    assert verdicts == [{"A new best!"}] * 2
    assert len(stored_seconds()) == 2 * 15


def test_a_change_that_could_not_be_saved_goes_with_the_next(monkeypatch):
    monkeypatch.setattr(stored, "LOCK_PATIENCE", 0.0)
    game = load_settings()
    game.save()
    game.value.volume, before = 0.1, game.path.read_bytes()
    with load_settings().locked():
        assert "Another game" in game.save()
    with room_for(9):
        assert "Make room" in game.save()
    assert game.path.read_bytes() == before
    assert (game.save(), load_settings().value.volume) == ("", 0.1)


@pytest.mark.parametrize(
    ("text", "name"),
    [
        ("version = 99\nnovelty = 1\n", "settings.toml"),
        ("volume = [oops\n", "settings.toml.damaged-1"),
        ("volume = 99\n", "settings.toml.damaged-1"),
    ],
)
def test_a_file_that_turns_unreadable_during_a_game_is_kept(text, name):
    game = load_settings()
    game.save()
    game.path.write_text(text)
    game.value.invert = True
    assert name in game.save()
    assert (config_folder() / name).read_text() == text


def race(world):
    session = Session(world, ARCADE, autopilot=True)
    session.start_mode("trial")
    while not session.mode.is_finished:
        session.advance(0.1, IDLE)
        assert session.state.time < 200
    return session.mode


def test_a_time_trial_outlasts_a_disk_too_full_for_its_ghost(city):
    with room_for(6000):
        trial = race(city)
    assert sum("no ghost" in message for message in trial.messages) == 1
    assert list(stored_seconds().values()) == [trial.seconds]
    assert not list(config_folder().rglob("*.silk"))


def test_a_time_trial_outlasts_a_disk_with_no_room_at_all(city):
    with room_for(0):
        trial = race(city)
    assert "Not saved" in trial.messages[-1]
    assert not [each for each in config_folder().rglob("*.*") if each.name != ".lock"]


def test_a_time_trial_that_is_left_leaves_no_recording():
    session = Session(avenue(), ARCADE, autopilot=True)
    session.start_mode("trial")
    session.advance(0.2, IDLE)
    assert list(config_folder().rglob("*.silk"))
    session.start_mode("free")
    assert not list(config_folder().rglob("*.silk"))


@pytest.mark.parametrize(
    "content",
    [
        b"# notes\n[body]\ngravty = 15\n",
        b"# notes\n[body]\ngravity = 'much'\n",
        b"# notes\n[body]\ngravity = -1e9\n",
        b"# notes\n[body\n",
        b"# notes\n",
        b"# notes\nbody = 3\n",
        b"# notes\npreset = 'arcde'\n",
        b"# notes\nversion = 99\n",
        b"# notes\nversion = 'one'\n",
        bytes(range(256)),
    ],
)
def test_saving_a_tuning_keeps_a_file_that_it_cannot_update(tmp_path, content, caplog):
    file = tmp_path / "feel.toml"
    for number in (1, 2):
        file.write_bytes(content)
        kept = PHYSICAL.save(file)
        assert kept.name == f"feel.toml.old-{number}"
        assert (kept.read_bytes(), sl.Tuning.load(file)) == (content, PHYSICAL)
        assert str(kept) in caplog.text


@pytest.mark.parametrize("text", ["", "# notes\n[body]\ngravity = 15\n"])
def test_saving_a_tuning_updates_a_good_file_in_place(tmp_path, text):
    file = tmp_path / "feel.toml"
    file.write_text(text)
    assert PHYSICAL.save(file) is None
    assert (list(tmp_path.iterdir()), sl.Tuning.load(file)) == ([file], PHYSICAL)
    assert ("# notes" in file.read_text()) == bool(text)


@pytest.mark.parametrize("text", ["[body]\ngravity = 15\n", "[body\n"])
def test_a_tuning_that_does_not_fit_on_the_disk_changes_no_file(tmp_path, text):
    file = tmp_path / "feel.toml"
    file.write_text(text)
    with room_for(100), pytest.raises(sl.SilklineError, match="Make room"):
        PHYSICAL.save(file)
    assert (list(tmp_path.iterdir()), file.read_text()) == ([file], text)
