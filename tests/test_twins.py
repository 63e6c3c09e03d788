"""A copy or a pickle goes on exactly as its original does, and neither changes the other."""

import copy
import multiprocessing
import pickle
from concurrent.futures import ProcessPoolExecutor

import numpy as np
import pytest
from random_play import random_play
from scenes import ARCADE, DATA, FLOOR, HOLD, PHYSICAL, avenue, boxes, hang, play, standing

import silkline as sl
from silkline import world as world_module

ROOF = boxes(((-9, -9, 20), (9, 9, 21))).triangles


def pickled(value):
    return pickle.loads(pickle.dumps(value))


each_way = pytest.mark.parametrize("twin_of", [copy.copy, copy.deepcopy, pickled])


def future_of(hero):
    return list(map(facts_of, random_play(hero, np.random.default_rng(1), 2)))


def facts_of(state):
    return state.position, state.velocity, state.rotation, [each.kind for each in state.events]


def future_of_crowd(crowd):
    crowd.step(100)
    crowd.jump[::2] = True
    crowd.step(100)
    return [facts_of(crowd.state(row)) for row in range(len(crowd))]


def swinging_hero():
    hero = sl.Swinger(avenue(), (0, 0, 40), (0, 20, 0))
    play(hero, 1, HOLD)
    assert hero.state.ropes
    return hero


def wrapped_hero():
    hero = hang(20, 45, world=boxes(((-5, 0, -10.4), (5, 0.4, -10))))
    while len(hero.step().ropes[0].points) < 3:
        assert hero.state.time < 9
    return hero


def swinging_crowd():
    crowd = sl.Crowd(avenue(), [(x, 0, 40) for x in range(4)], tuning=[ARCADE, PHYSICAL] * 2)
    crowd.move, crowd.swing, crowd.external_forces = (0, 1), True, (9, 0, 0)
    crowd.step(60)
    return crowd


@each_way
@pytest.mark.parametrize("make", [swinging_hero, wrapped_hero])
def test_a_hero_and_its_twin_have_one_future(make, twin_of):
    hero = make()
    twin, start = twin_of(hero), hero.snapshot()
    future = future_of(twin)
    assert hero.snapshot() == start != twin.snapshot()
    assert future_of(hero) == future


@each_way
def test_a_twin_has_the_time_owed_and_the_press_that_no_tick_has_had(twin_of):
    hero = standing(boxes(FLOOR))
    hero.advance(0.6 / 120, sl.Input(jump=True))
    for each in (twin_of(hero), hero):
        assert [event.kind for event in each.advance(0.6 / 120).events] == ["jump"]


@each_way
def test_a_crowd_and_its_twin_have_one_future(twin_of):
    crowd = swinging_crowd()
    twin, start = twin_of(crowd), crowd.positions
    assert twin.tuning == crowd.tuning
    assert twin.happened("attach").tolist() == crowd.happened("attach").tolist() != [False] * 4
    future = future_of_crowd(twin)
    assert (crowd.positions == start).all()
    assert not crowd.jump.any()
    assert future_of_crowd(crowd) == future


@each_way
def test_a_world_and_its_twin_change_apart(twin_of):
    def ceiling(world):
        hit = world.raycast((0, 0, 5), (0, 0, 1))
        return len(world.triangles), hit and hit.point.z

    world = boxes(FLOOR)
    roof = world.add(ROOF)
    assert ceiling(world) == (24, 20)
    twin = twin_of(world)
    twin.add(ROOF - (0, 0, 10))
    assert (ceiling(world), ceiling(twin)) == ((24, 20), (36, 10))
    world.remove(roof)
    twin.remove(twin.parts[-1])
    assert (ceiling(world), ceiling(twin)) == ((12, None), (24, 20))


@each_way
@pytest.mark.parametrize("level", ["block.osm", "tower.obj"])
def test_the_twin_of_a_loaded_level_is_that_level(level, twin_of, tmp_path):
    world = sl.World.load(DATA / level)
    twin = twin_of(world)
    assert (twin.spawn, list(twin.routes)) == (world.spawn, list(world.routes))
    assert not any(part.triangles.flags.writeable for part in twin.parts)
    if level == "block.osm":
        assert twin.locate(lon=1, lat=2) == world.locate(lon=1, lat=2)
    with sl.Recorder(hero := sl.Swinger(twin), tmp_path / "a.silk"):
        play(hero, 0.5, HOLD)
    assert sl.Replay(tmp_path / "a.silk").verify() is None


@pytest.mark.parametrize("twin_of", [copy.deepcopy, pickled])
@pytest.mark.parametrize("order", [1, -1], ids=["world first", "world last"])
def test_a_game_that_is_copied_whole_hangs_together(twin_of, order):
    world = boxes(FLOOR)
    game = [world, world.parts[0], standing(world), sl.Crowd(world, [(0, 0, 5)])]
    twin, floor, hero, crowd = twin_of(game[::order])[::order]
    assert hero.world is crowd.world is twin is not world
    assert hero.state.footing is floor
    twin.remove(floor)
    assert (hero.step().mode, game[2].step().mode) == ("air", "ground")


@pytest.mark.parametrize("twin_of", [copy.copy, copy.deepcopy])
def test_a_hero_or_a_crowd_that_is_copied_alone_stays_in_its_world(twin_of):
    for each in (swinging_hero(), swinging_crowd()):
        assert twin_of(each).world is each.world


@each_way
def test_twins_are_not_recorded(twin_of, tmp_path):
    hero = swinging_hero()
    with sl.Recorder(hero, tmp_path / "a.silk") as recorder:
        play(twin_of(hero), 1)
        twin_of(hero.world).add(boxes(((-9, -99, 0), (9, 99, 99))).triangles)
        play(hero, 0.5, HOLD)
        with pytest.raises(sl.SilklineError, match="Recorder of its own"):
            twin_of(recorder)
    replay = sl.Replay(tmp_path / "a.silk")
    assert (replay.ticks, replay.verify()) == (60, None)


def test_twins_live_in_a_spawned_process_and_come_back():
    hero, crowd = wrapped_hero(), swinging_crowd()
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
        back = pool.submit(copy.copy, hero).result()
        futures = pool.submit(future_of, hero), pool.submit(future_of_crowd, crowd)
        there = [each.result() for each in futures]
    assert there == [future_of(hero), future_of_crowd(crowd)]
    assert future_of(back) == there[0]


@pytest.mark.parametrize("make", [avenue, swinging_hero, swinging_crowd])
def test_a_pickle_from_another_release_is_refused(make, monkeypatch):
    data = pickle.dumps(make())
    monkeypatch.setattr(world_module, "kernels_digest", lambda: "another")
    with pytest.raises(sl.SilklineError, match="another release"):
        pickle.loads(data)


def test_a_pickled_state_does_not_carry_its_world(city):
    small, large = (pickle.dumps(sl.Swinger(each).state) for each in (boxes(FLOOR), city))
    assert len(small) == len(large)


@pytest.mark.parametrize("protocol", range(pickle.HIGHEST_PROTOCOL + 1))
def test_a_pickled_input_is_equal_and_steers_alike(protocol):
    input = sl.Input(move=(0.3, 1), look=(1, 2, 3))
    twin = pickle.loads(pickle.dumps(input, protocol))
    ours, theirs = (sl.Swinger(sl.World.empty()).step(each) for each in (twin, input))
    assert twin == input and ours == theirs and ours.velocity.x > 0
