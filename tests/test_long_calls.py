"""A long call hears Ctrl+C between short pieces of work, and keeps only what it returns."""

import contextlib
import copy
import os
import signal
import subprocess
import sys
import threading
import tracemalloc
from types import SimpleNamespace

import numpy as np
import pytest
from PIL import Image
from pytest import approx
from scenes import DATA, FLOOR, HOLD, avenue, boxes, play

import silkline as sl
from silkline import crowd, gym, prediction, swinger, world
from silkline._system import tidying
from silkline.levels import load, mesh
from silkline.world import _holdings


@pytest.fixture(autouse=True)
def ctrl_c_is_heard():
    """A test run that was started in the background ignores it."""
    before = signal.signal(signal.SIGINT, signal.default_int_handler)
    yield
    signal.signal(signal.SIGINT, before)


@pytest.fixture
def ctrl_c_in(monkeypatch):
    """Presses Ctrl+C in the first call of a compiled function. Gives every call's arguments."""

    def arrange(module, name):
        compiled, calls = getattr(module, name), []

        def pressing(*arguments):
            calls.append(arguments)
            if len(calls) == 1:
                signal.raise_signal(signal.SIGINT)
            return compiled(*arguments)

        monkeypatch.setattr(module, name, pressing)
        return calls

    return arrange


def test_ctrl_c_on_the_way_into_compiled_code_stays_a_keyboard_interrupt():
    def vector():
        yield signal.raise_signal(signal.SIGINT)

    with pytest.raises(KeyboardInterrupt):
        world.cast_sphere(avenue()._scene.view, 0.0, vector(), (0, 0, 1))


@pytest.mark.parametrize("count", [None, 3])
def test_ctrl_c_leaves_an_environment_with_its_step_whole(count, city, ctrl_c_in):
    env = gym.SwingVectorEnv(count, world=city) if count else gym.SwingEnv(world=city)
    env.reset(seed=0)
    twin, action = copy.deepcopy(env), np.ones(env.action_space.shape)
    twin.step(action)
    ctrl_c_in(crowd, "together")
    with pytest.raises(KeyboardInterrupt):
        env.step(action)
    np.testing.assert_equal(env.step(action), twin.step(action))


def swinging_crowd(count):
    many = sl.Crowd(avenue(), np.linspace((-5, 0, 40), (5, 0, 40), count), (0, 20, 0))
    many.move, many.swing = (0, 1), True
    return many


def states_of(many):
    return [many.state(row).position for row in range(len(many))]


@pytest.mark.parametrize("threads", [1, 2])
def test_ctrl_c_leaves_a_crowd_as_a_shorter_step_would(threads, ctrl_c_in):
    many, shorter, ticks = swinging_crowd(50), swinging_crowd(50), crowd.FIRST_ROUND // 50
    shorter.step(ticks)
    ctrl_c_in(crowd, "together")
    with pytest.raises(KeyboardInterrupt):
        many.step(100 * ticks, threads)
    assert states_of(many) == states_of(shorter)
    assert signal.getsignal(signal.SIGINT) is signal.default_int_handler


@pytest.mark.parametrize(
    "use", [states_of, copy.copy, sl.Crowd.step, sl.Crowd.release, lambda each: each.positions]
)
def test_ctrl_c_is_heard_within_a_tick_and_no_row_is_ever_seen_behind(use, ctrl_c_in, monkeypatch):
    monkeypatch.setattr(crowd, "BLOCK", 4)
    many, whole = swinging_crowd(10), swinging_crowd(10)
    whole.step()
    calls = ctrl_c_in(crowd, "together")
    with pytest.raises(KeyboardInterrupt):
        many.step(threads=1)
    assert [rows for _, rows, *_ in calls] == [range(4)]
    for each in (many, whole):
        each.swing = False
        use(each)
    assert many._store.__getstate__() == whole._store.__getstate__()


def test_a_step_in_rounds_is_the_same_as_single_ticks(monkeypatch):
    many, single = swinging_crowd(4), swinging_crowd(4)
    with monkeypatch.context() as patch:
        patch.setattr(crowd, "FIRST_ROUND", 8)
        patch.setattr(crowd, "BLOCK", 3)
        many.step(500, threads=1)
    happened = {kind: np.zeros(4, bool) for kind in sl.EventKind}
    for _ in range(500):
        single.step()
        for kind, rows in happened.items():
            rows |= single.happened(kind)
    assert states_of(many) == states_of(single)
    assert all((many.happened(kind) == rows).all() for kind, rows in happened.items())


def test_ctrl_c_stops_a_prediction_within_a_tick(ctrl_c_in):
    hero = sl.Swinger(avenue())
    before, calls = hero.snapshot(), ctrl_c_in(prediction, "step_ahead")
    with pytest.raises(KeyboardInterrupt):
        hero.predict(120, HOLD)
    assert (len(calls), hero.snapshot()) == (1, before)


def test_ctrl_c_is_not_taken_for_a_replay_that_differs(ctrl_c_in, tmp_path):
    with sl.Recorder(hero := sl.Swinger(avenue()), tmp_path / "a.silk"):
        play(hero, 1, HOLD)
    ctrl_c_in(swinger.Swinger, "step")
    with pytest.raises(KeyboardInterrupt):
        sl.Replay(tmp_path / "a.silk").verify()


def test_ctrl_c_stops_a_trace_within_a_short_piece_of_it(ctrl_c_in):
    calls = ctrl_c_in(world, "trace_arc")
    with pytest.raises(KeyboardInterrupt):
        boxes(FLOOR).trace(sl.Arc((0, 0, 1), (0, 0, 5000), 10))
    chord = (8 * world.STRAY / 10) ** 0.5
    assert [arguments[-1] for arguments in calls] == [approx(world.CHORDS_A_CALL * chord)]


@pytest.mark.parametrize("pieces", [0.5, 1 - 1e-9, 1, 1 + 1e-9, 1 + 5e-8, 2, 7.3])
def test_an_arc_does_not_slip_through_a_wall_between_two_pieces(pieces):
    seconds = pieces * world.CHORDS_A_CALL * (8 * world.STRAY / 10) ** 0.5
    wall = boxes(((-9, 40 * seconds, -9999), (9, 40 * seconds + 1, 9)))
    hit = wall.trace(sl.Arc((0, 0, 0), (0, 40, 0), 10))
    assert (hit.time, hit.point.z) == approx((seconds, -5 * seconds**2))


def test_ctrl_c_does_not_wait_for_a_large_part_and_leaves_the_world_as_it_was(monkeypatch):
    is_over, is_built = threading.Event(), threading.Event()

    def endless_build(*_):
        signal.raise_signal(signal.SIGINT)
        is_over.wait(30)
        is_built.set()

    level = boxes(FLOOR)
    monkeypatch.setattr(_holdings, "build_tree", endless_build)
    with pytest.raises(KeyboardInterrupt):
        level.add(np.tile(np.eye(3), (_holdings.MANY_TRIANGLES, 1, 1)))
    assert (is_built.is_set(), len(level.parts)) == (False, 1)
    is_over.set()


def test_ctrl_c_does_not_wait_for_a_mesh_and_its_reader_cannot_swallow_it(monkeypatch):
    is_over, is_read = threading.Event(), threading.Event()

    def deaf_reader(*_, **__):
        with contextlib.suppress(BaseException):
            signal.raise_signal(signal.SIGINT)
        is_over.wait(30)
        is_read.set()

    monkeypatch.setitem(mesh.READERS, "OBJ", deaf_reader)
    with pytest.raises(KeyboardInterrupt):
        sl.World.load(DATA / "tower.obj")
    assert not is_read.is_set()
    is_over.set()


@pytest.fixture
def load_as_large(monkeypatch):
    """Loads a file as if it were large, and fails if it is read in this process."""

    def load_as_large(file):
        with monkeypatch.context() as patch:
            patch.setattr(load, "LARGE_BYTES", 0)
            patch.setattr(load, "_read", lambda *_: pytest.fail("It was read here."))
            return sl.World.load(file)

    return load_as_large


def test_a_large_map_is_read_in_another_process_and_is_the_same(load_as_large):
    here, there = sl.World.load(DATA / "block.osm"), load_as_large(DATA / "block.osm")
    assert there.triangles.tobytes() == here.triangles.tobytes()
    assert (there.spawn, list(there.routes)) == (here.spawn, list(here.routes))
    assert there.locate(lon=10, lat=50) == here.locate(lon=10, lat=50)


def test_a_large_mesh_keeps_its_picture_undecoded(load_as_large, tmp_path):
    Image.new("RGB", (4, 4), "red").save(tmp_path / "a.png")
    (tmp_path / "a.mtl").write_text("newmtl red\nmap_Kd a.png\n")
    corners = "v 0 0 0\nv 1 0 0\nv 0 1 0\nvt 0 0\nvt 1 0\nvt 0 1\n"
    (tmp_path / "a.obj").write_text(f"mtllib a.mtl\nusemtl red\n{corners}f 1/1 2/2 3/3\n")
    (surface,) = load_as_large(tmp_path / "a.obj")._level.surfaces
    assert surface.picture.fp is not None
    assert surface.picture.getpixel((3, 3)) == (255, 0, 0)


def test_a_large_file_is_refused_in_the_same_words(load_as_large, tmp_path):
    (tmp_path / "a.geojson").write_text((DATA / "block.geojson").read_text()[:-9])
    with pytest.raises(ValueError, match=r"a\.geojson is cut short") as refusal:
        load_as_large(tmp_path / "a.geojson")
    assert isinstance(refusal.value, sl.SilklineError)


def test_ctrl_c_ends_the_process_that_reads_a_large_file(load_as_large, monkeypatch):
    children = []

    class Interrupted(subprocess.Popen):
        def __enter__(self):
            children.append(self)
            self.stdout.close()
            self.stdout = SimpleNamespace(read=press, readline=press, close=lambda: None)
            return self

    def press(*_):
        signal.raise_signal(signal.SIGINT)

    monkeypatch.setattr(subprocess, "Popen", Interrupted)
    with pytest.raises(KeyboardInterrupt):
        load_as_large(DATA / "tower.obj")
    assert [child.wait(30) for child in children] == [-signal.SIGKILL]


@pytest.mark.parametrize(("name", "value"), [("frozen", True), ("executable", "/none/python")])
def test_with_no_python_to_start_a_large_file_is_read_here(name, value, monkeypatch):
    expected = sl.World.load(DATA / "tower.obj").triangles
    monkeypatch.setattr(load, "LARGE_BYTES", 0)
    monkeypatch.setattr(sys, name, value, raising=False)
    assert sl.World.load(DATA / "tower.obj").triangles.tolist() == expected.tolist()


def test_work_that_stops_in_the_usual_way_is_not_ended_by_force(monkeypatch):
    exits, before = [], set(threading.enumerate())
    monkeypatch.setattr(os, "_exit", exits.append)
    monkeypatch.setattr(tidying, "PATIENCE", 30)
    with pytest.raises(KeyboardInterrupt), tidying.impatiently(130):
        (watcher,) = set(threading.enumerate()) - before
        signal.raise_signal(signal.SIGINT)
    watcher.join()
    assert exits == []


def test_a_prediction_takes_little_more_memory_than_its_path():
    hero = sl.Swinger(avenue())
    hero.predict(1, HOLD)
    tracemalloc.start()
    path = hero.predict(60, HOLD).path
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert path.nbytes <= peak < 1.2 * path.nbytes
