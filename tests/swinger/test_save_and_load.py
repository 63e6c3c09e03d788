"""A saved hero goes on as he would have, in this world or in one that is built again."""

import copy
import json
import math

import numpy as np
import pytest
from scenes import ARCADE, DATA, FLOOR, FORWARD, HOLD, IDLE, PHYSICAL, PRESETS, avenue, play

import silkline as sl


def through_json(hero):
    return json.loads(json.dumps(hero.save(), allow_nan=False))


def loaded(data, world, tuning=PHYSICAL):
    hero = sl.Swinger(world, (0, 0, 500), tuning=tuning)
    hero.load(data)
    return hero


def crane(shift=(0, 0, 0), velocity=(0, 0, 0), junk=0):
    """A hook, and a beam under it that a rope from the hook wraps round."""
    world = sl.World.empty()
    for index in range(junk):
        world.add_box((100, index, 0), (101, index + 0.5, 1))
    hook = world.add_box((-1, -1, 20), (1, 1, 21), position=(0, 0, 0))
    beam = world.add_box((-5, 1, 12), (5, 2, 13), position=(0, 0, 0))
    for part in (hook, beam):
        part.teleport(shift)
        part.set_motion(velocity)
    return world


def wrapped(velocity=(0, 0, 0)):
    hero = sl.Swinger(crane(velocity=velocity), (0, -12, 11), velocity, tuning=PHYSICAL)
    hero.attach((0, 0, 20))
    play(hero, 2.6)
    assert len(hero.state.ropes[0].points) > 2
    return hero


@pytest.mark.parametrize("velocity", [(0, 0, 0), (3, -2, 1)])
@pytest.mark.parametrize("junk", [0, 3])
def test_a_wrapped_web_goes_on_wherever_its_parts_now_are(velocity, junk):
    hero, shift = wrapped(velocity), np.array((40, 7, -3))
    twin = loaded(through_json(hero), crane(shift, velocity, junk))
    offset = shift - np.multiply(velocity, hero.world.time)
    assert twin.state.mode == "swing"
    assert twin.state.ropes[0].part == twin.world.parts[junk]
    assert np.allclose(twin.state.ropes[0].points, hero.state.ropes[0].points + offset)
    first, second = play(hero, 3), play(twin, 3)
    assert np.abs(second.positions - first.positions - offset).max() < 1e-3
    assert len(second.events("unwrap")) == len(first.events("unwrap")) > 0


def test_the_version_1_sample_opens():
    data = json.loads((DATA / "hero_v1.json").read_text())
    hero, (saved,) = loaded(data, crane(velocity=(3, -2, 1))), data["ropes"]
    (rope,) = hero.state.ropes
    assert len(rope.points) == 2 + len(saved["bends"]) > 2
    assert rope.anchor == pytest.approx((0, 0, 20))
    assert rope.length == pytest.approx(15)
    assert list(hero.state.velocity) == data["velocity"]
    assert play(hero, 3).events("unwrap")


@pytest.mark.parametrize("tuning", PRESETS)
def test_at_any_moment_of_play_a_load_gives_the_state_that_was_saved(city, tuning):
    dice, hero = np.random.default_rng(5), sl.Swinger(city, tuning=tuning)
    twin, ropes = sl.Swinger(city, tuning=tuning), 0
    for _ in range(40):
        buttons = {name: dice.random() < 0.15 for name in ("jump", "swing_left", "zip", "dive")}
        look = (dice.normal(), 1, dice.random())
        asked = sl.Input(move=(0, 1), look=look, swing=dice.random() < 0.7, **buttons)
        state = play(hero, 0.4, asked)[-1]
        twin.load(through_json(hero))
        now = twin.state
        assert (now.time, now.position, now.rotation) == (
            state.time,
            state.position,
            state.rotation,
        )
        if state.mode in ("ground", "air", "swing"):
            assert (now.mode, now.ropes, now.footing) == (state.mode, state.ropes, state.footing)
            ropes += len(now.ropes)
        assert math.dist(twin.step(asked).position, hero.step(asked).position) < 0.02
    assert ropes


def test_a_chain_goes_on_if_swing_is_held_and_the_web_stays_if_it_is_not():
    hero = sl.Swinger(avenue(), (0, 0, 30), (0, 20, 0))
    while not (play(hero, 0.5, HOLD)[-1].ropes and hero.state.time > 3):
        pass
    holder, waiter = (loaded(through_json(hero), hero.world, ARCADE) for _ in range(2))
    assert not play(waiter, 2).events("release")
    waiter.step(HOLD)
    assert not waiter.step(FORWARD).ropes
    first, second = play(hero, 2, HOLD), play(holder, 2, HOLD)
    assert second.events("release")[0].reason == "chain"
    assert np.abs(first.positions - second.positions).max() < 0.5


@pytest.mark.parametrize("waits", [0, 0.5])
def test_one_hands_button_takes_hold_of_its_web_again(waits):
    hero, left = sl.Swinger(avenue(), (0, 0, 40)), sl.Input(swing_left=True)
    anchor = play(hero, 0.5, left)[-1].ropes[0].anchor
    hero.load(through_json(hero))
    play(hero, waits)
    assert [rope.anchor for rope in play(hero, 0.5, left)[-1].ropes] == [anchor]
    assert not hero.step().ropes


def test_he_stands_on_the_same_spot_of_a_deck_that_has_moved_and_turned():
    world = sl.World.empty()
    deck = world.add_box((-5, -5, -1), (5, 5, 0), position=(0, 0, 0))
    hero = sl.Swinger(world, (3, 0, 0.91), tuning=PHYSICAL)
    deck.set_motion((0, 0, 2), spin=(0, 0, 90))
    play(hero, 1)
    data = through_json(hero)
    play(hero, 1, FORWARD)
    hero.load(data)
    assert hero.state.position == pytest.approx((-3, 0, 4.91))
    run = play(hero, 1)
    assert run.modes == {"ground"}
    assert run[-1].position == pytest.approx((0, -3, 6.91), abs=1e-2)


@pytest.mark.parametrize(
    ("mode", "asked"),
    [
        ("wall", sl.Input(move=(0, 1), look=(1, 0, 0))),
        ("zip", sl.Input(zip=True, aim_at=(13, 60, 60))),
        ("dive", sl.Input(dive=True)),
        ("glide", sl.Input(glide=True)),
    ],
)
def test_a_move_is_taken_up_again_and_each_start_has_its_end(mode, asked):
    hero = sl.Swinger(avenue(), (9, 0, 50), (12, 0, 0) if mode == "wall" else (0, 12, 0))
    run = play(hero, 0.7, asked)
    assert hero.state.mode == mode
    hero.load(through_json(hero))
    run += play(hero, 0.3, asked)
    name = "wall_run" if mode == "wall" else mode
    assert hero.state.mode == mode
    assert (len(run.events(name)), len(run.events(f"{name}_end"))) == (2, 1)


def test_a_web_holds_in_a_level_that_has_been_edited_and_is_refused_where_its_part_is_gone():
    boxes = [((-1, -1, 20), (1, 1, 21)), ((-5, 1, 12), (5, 2, 13))]
    data = wrapped().save()
    edited = sl.World.from_boxes(*zip(((50, 0, 0), (51, 1, 1)), *boxes, strict=True))
    assert len(loaded(data, edited).state.ropes[0].points) == len(wrapped().state.ropes[0].points)
    for kept in boxes:
        world = sl.World.from_boxes(*zip(kept, strict=True))
        with pytest.raises(sl.SilklineError, match="this world does not have"):
            loaded(data, world)
        assert loaded({**data, "ropes": []}, world).state.mode == "air"


def test_a_load_is_recorded(tmp_path):
    hero = wrapped()
    data = hero.save()
    with sl.Recorder(hero, tmp_path / "run.silk"):
        play(hero, 0.2)
        hero.load(data)
        end = play(hero, 0.2)[-1]
    assert sl.Replay(tmp_path / "run.silk").verify() is None
    assert end.time == pytest.approx(data["time"] + 0.2)


def places_in(data):
    items = data.items() if isinstance(data, dict) else enumerate(data)
    for key, value in items:
        yield (key,)
        if isinstance(value, dict | list):
            yield from ((key, *rest) for rest in places_in(value))


def test_bad_data_is_refused_by_name_or_gives_a_hero_who_can_play():
    hero = wrapped()
    hero.world.add_box(*FLOOR)
    good, before = through_json(hero), hero.snapshot()
    for *path, last in places_in(good):
        for bad in ("1", math.nan, None, -1e9, 1e9, 0):
            holder = data = copy.deepcopy(good)
            for key in path:
                holder = holder[key]
            holder[last] = bad
            try:
                hero.load(data)
            except sl.SilklineError as error:
                assert hero.snapshot() == before
                assert bad is not math.nan or [*path, last][0] in str(error) or last == "format"
            else:
                assert bad is not math.nan
                assert np.isfinite(hero.step(IDLE).position).all()
                hero.restore(before)


@pytest.mark.parametrize(
    ("change", "words"),
    [
        (json.dumps, "json.loads"),
        (lambda data: b"SLSN", "hero.restore"),
        (lambda data: data | {"version": 2}, "Upgrade"),
        (lambda data: data | {"ropes": data["ropes"] * 2}, "one hand holds two"),
        (
            lambda data: {key: data[key] for key in data if key != "position"},
            "position: it is miss",
        ),
    ],
)
def test_a_refusal_says_what_to_do(change, words):
    hero = wrapped()
    with pytest.raises(sl.SilklineError, match=words):
        hero.load(change(hero.save()))
