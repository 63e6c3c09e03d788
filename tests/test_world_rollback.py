"""Snapshots of a world, beside those of its heroes."""

import gc
import struct
import weakref
from contextlib import suppress

import numpy as np
import pytest
from random_play import random_change, random_input
from scenes import FLOOR, HOLD, boxes, hang, play
from test_crashes import HEADER, forged

import silkline as sl

BEAMS = [((-1, -1, 0), (1, 1, 1)), ((9, -1, 0), (11, 1, 1))]


@pytest.mark.parametrize("carried_as", [lambda data: data, bytes])
def test_a_removed_part_comes_back_and_its_rope_holds(carried_as):
    world = boxes(BEAMS[0])
    world.parts[0].set_motion((2, 0, 0), (0, 0, 30))
    hero = hang(20, 40, world=world)
    play(hero, 0.5)
    saved, expected = (carried_as(world.snapshot()), hero.snapshot()), play(hero, 1)
    world.remove(world.parts[0])
    assert play(hero, 1).events("release")
    world.restore(saved[0]), hero.restore(saved[1])
    assert play(hero, 1) == expected and expected[-1].ropes[0].part is world.parts[0]


def test_a_snapshot_is_refused_where_the_parts_came_in_another_order():
    one, other = sl.World.empty(), sl.World.empty()
    for world, beams in ((one, BEAMS), (other, BEAMS[::-1])):
        for beam in beams:
            world.add_box(*beam)
    with pytest.raises(sl.SilklineError, match="order"):
        sl.Swinger(other).restore(hang(20, world=one).snapshot())
    before = other.snapshot()
    with pytest.raises(sl.SilklineError, match="order"):
        other.restore(one.snapshot())
    assert other.snapshot() == before


def busy_play(world, hero, seed):
    dice, states = np.random.default_rng(seed), []
    for _ in range(25):
        random_change(world, hero.state.position, dice)
        states += play(hero, 0.1, random_input(dice))
    return states


@pytest.mark.parametrize("seed", range(8))
def test_play_repeats_after_a_rollback(seed):
    world = boxes(FLOOR)
    hero = sl.Swinger(world, (0, 0, 3))
    busy_play(world, hero, seed)
    saved = world.snapshot(), hero.snapshot()
    expected, ended = busy_play(world, hero, seed + 100), bytes(world.snapshot())
    world.restore(saved[0]), hero.restore(saved[1])
    assert (world.snapshot(), hero.snapshot()) == saved
    assert busy_play(world, hero, seed + 100) == expected and world.snapshot() == ended


def test_a_removed_part_lives_only_while_a_snapshot_may_need_it():
    world = boxes(FLOOR)
    part = weakref.ref(world.add_box(*BEAMS[0]))
    saved = world.snapshot()
    world.remove(part())
    for _ in range(sl.world.KEPT_PARTS):
        world.remove(world.add_box(*BEAMS[1]))
    assert part() is not None
    saved = bytes(saved)
    gc.collect()
    with pytest.raises(sl.SilklineError, match="keep any Part"):
        world.restore(saved)


def test_any_word_of_a_worlds_snapshot_is_refused_or_harmless():
    world = boxes(BEAMS[0])
    world.add_zone((-9, -9, -30), (9, 9, 0))
    world.parts[0].set_motion((1, 0, 0), (0, 9, 0))
    hero, taken = hang(20, 40, world=world), 0
    hero.step()
    saved, start = world.snapshot(), hero.snapshot()
    words = [struct.pack("q", each) for each in (-1, 0, 9)] + [
        struct.pack("d", each) for each in (np.inf, 1e11)
    ]
    for offset in range(HEADER, 500, 8):
        for word in words:
            world.restore(saved), hero.restore(start)
            with suppress(sl.SilklineError):
                world.restore(forged(saved, offset, word))
                assert hero.advance(0.02, HOLD).mode in set(sl.Mode)
                taken += 1
    assert taken > 50


@pytest.mark.parametrize("seed", range(12))
def test_ticks_that_are_run_again_give_the_same_bytes_to_hash(seed):
    dice, world = np.random.default_rng(seed), sl.World.from_boxes((-50, -50, -9), (50, 50, -8))
    beam = world.add_box((-3, -3, -1), (3, 3, 1), position=dice.uniform(3, 6, 3))
    beam.set_motion(dice.uniform(-4, 4, 3), (0, 0, 20))
    hero = sl.Swinger(world, (0, 0, 0), dice.uniform(-9, 9, 3))
    wish = sl.Input(swing=seed % 2 == 0, aim_at=beam.position, move=(0, 1))

    def run(ticks):
        return [(hero.step(wish), hero.snapshot()) for _ in range(ticks)]

    run(20)
    saved = world.snapshot(), hero.snapshot()
    first = run(90)
    world.restore(saved[0])
    hero.restore(saved[1])
    assert run(90) == first
