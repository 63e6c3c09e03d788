"""Work that is shared among threads is all done, and done once."""

import threading
import weakref

import numpy as np
import pytest
from scenes import PHYSICAL, python

import silkline as sl
from silkline._core.runtime import crew
from silkline._core.runtime.shares import MOST_THREADS, Shares, deal, open_shares, take_share


def drifting(count):
    """Each row goes 1 m/s along X."""
    return sl.Crowd(sl.World.empty(), np.zeros((count, 3)), (1, 0, 0), PHYSICAL)


def has_run(crowd, ticks):
    return crowd.positions[:, 0] == pytest.approx(ticks / PHYSICAL.tick_rate)


@pytest.mark.parametrize("threads", [1, 2, 3, 50, MOST_THREADS])
@pytest.mark.parametrize("count", [0, 1, 7, 1000])
def test_every_row_is_taken_once_whichever_threads_come(count, threads):
    dice, done, shares = np.random.default_rng(count + threads), [], Shares.blank()
    deal(shares, range(5, 5 + count), threads)
    open_shares(shares)
    present = dice.integers(threads, size=3).tolist()
    while rows := range(*take_share(shares, dice.choice(present), 4, 30)):
        assert len(rows) <= 30
        done.extend(rows)
    assert sorted(done) == list(range(5, 5 + count))


def test_shares_that_are_dealt_again_give_nothing_until_they_are_opened():
    shares = Shares.blank()
    deal(shares, range(100), 2)
    open_shares(shares)
    deal(shares, range(100), 2)
    assert not range(*take_share(shares, 1, 4, 30))
    open_shares(shares)
    assert take_share(shares, 1, 4, 30)[0] == 100 // 2


@pytest.mark.parametrize("threads", [2, 9, MOST_THREADS + 1])
@pytest.mark.parametrize("count", [2, 700])
def test_compiled_threads_give_each_row_one_tick_a_step(count, threads):
    """Two rows are done before a helper can wake."""
    crowd = drifting(count)
    for _ in range(120):
        crowd.step(threads=threads)
    assert has_run(crowd, 120)


@pytest.mark.parametrize("threads", [1, 2, 9])
def test_a_refused_row_leaves_every_row_and_the_worlds_time_as_they_were(threads):
    crowd = sl.Crowd(sl.World.empty(), np.zeros((4000, 3)), (1, 0, 0))
    crowd.look[-1] = np.nan
    for _ in range(20):
        with pytest.raises(sl.SilklineError, match=r"look\[3999\]"):
            crowd.step(threads=threads)
    assert not crowd.positions.any() and crowd.world.time == 0


@pytest.mark.parametrize("row", [0, 1000, -1])
def test_an_index_out_of_range_on_any_thread_is_raised_and_spoils_no_later_call(row):
    crowd, sound = drifting(2000), drifting(2000)
    crowd._tuning_numbers[row] = 1
    for _ in range(20):
        with pytest.raises(IndexError):
            crowd.step(threads=2)
        sound.step(threads=2)
    assert has_run(sound, 20)


def test_a_helper_keeps_nothing_of_its_last_work():
    crowd = drifting(2000)
    crowd.step(threads=3)
    kept = weakref.ref(crowd.world._scene.view._as_parameter_)
    crowd.world.add(np.eye(3)[None])
    assert kept() is None


def test_helpers_are_kept_for_later_calls_and_every_one_comes_to_work(monkeypatch):
    monkeypatch.setattr(crew, "_idle", [])
    crowd, untouched = drifting(2000), 7
    for threads in (4, 2, 3):
        crowd.step(threads=threads)
    (kept,) = crew._idle
    assert kept.count == 4 - 1
    outcomes = kept.helpers.columns["failed"][: kept.count]
    outcomes[:] = untouched
    for _ in range(10_000):
        if not outcomes.any():
            break
        crowd.step(5, threads=4)
    assert not outcomes.any()


def test_helpers_have_room_for_a_tick_however_small_the_programs_own_threads_are():
    script = """
import threading, numpy as np, silkline as sl
world = sl.World.city()
crowd = sl.Crowd(world, np.tile(world.spawn, (400, 1)))
crowd.move, crowd.swing = (0, 1), True
threading.stack_size(32768)
crowd.step(120, threads=2)
print(threading.stack_size())
"""
    assert python("-c", script).stdout == "32768\n"


def test_several_callers_step_their_own_crowds_at_once():
    crowds = [drifting(1500) for _ in range(4)]

    def run(crowd):
        for _ in range(100):
            crowd.step(threads=3)

    callers = [threading.Thread(target=run, args=[crowd]) for crowd in crowds]
    for caller in callers:
        caller.start()
    for caller in callers:
        caller.join()
    assert all(has_run(crowd, 100) for crowd in crowds)
