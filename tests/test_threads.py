"""Work that is shared among threads is all done, and done once."""

import signal
import threading
import time
import weakref

import numpy as np
import pytest
from scenes import PHYSICAL

import silkline as sl
from silkline._core.runtime.shares import open_shares, shares_of, take_share
from silkline._system.threads import together


@pytest.mark.parametrize("threads", [1, 2, 3, 50])
@pytest.mark.parametrize("count", [0, 1, 7, 10_000])
def test_every_row_is_taken_once(count, threads):
    done, shares = [], shares_of(5, 5 + count, threads)

    def work(is_helper):
        if not is_helper:
            open_shares(shares)
        while rows := range(*take_share(shares, is_helper, 4)):
            done.extend(rows)

    together(work, threads)
    assert sorted(done) == list(range(5, 5 + count))


@pytest.mark.parametrize("threads", [2, 9])
def test_compiled_threads_give_each_row_one_tick_a_step(threads):
    crowd = sl.Crowd(sl.World.empty(), np.zeros((700, 3)), (1, 0, 0), PHYSICAL)
    for _ in range(120):
        crowd.step(threads=threads)
    assert crowd.positions[:, 0] == pytest.approx(120 / PHYSICAL.tick_rate)


@pytest.mark.parametrize("threads", [1, 2, 9])
def test_a_refused_row_leaves_every_row_and_the_worlds_time_as_they_were(threads):
    crowd = sl.Crowd(sl.World.empty(), np.zeros((4000, 3)), (1, 0, 0))
    crowd.look[-1] = np.nan
    for _ in range(20):
        with pytest.raises(sl.SilklineError, match=r"look\[3999\]"):
            crowd.step(threads=threads)
    assert not crowd.positions.any() and crowd.world.time == 0


@pytest.mark.parametrize("on_helper", [False, True])
@pytest.mark.parametrize("error", [KeyboardInterrupt, ValueError])
def test_an_error_is_raised_only_when_every_thread_is_done(error, on_helper):
    done, raised = [], threading.Event()

    def work(is_helper):
        if is_helper != on_helper:
            assert raised.wait(30)
            time.sleep(0.01)
            done.append(is_helper)
            return
        raised.set()
        if error is KeyboardInterrupt:
            signal.raise_signal(signal.SIGINT)
        else:
            raise error

    with pytest.raises(error):
        together(work, 2)
    assert done == [not on_helper]


def test_a_helper_keeps_nothing_of_its_last_work():
    def work(is_helper):
        pass

    kept = weakref.ref(work)
    together(work, 3)
    del work
    assert kept() is None


def test_two_callers_do_not_wait_for_each_others_helpers():
    everyone = threading.Barrier(4, timeout=30)
    other = threading.Thread(target=together, args=(lambda _: everyone.wait(), 2))
    other.start()
    together(lambda _: everyone.wait(), 2)
    other.join()
    assert not everyone.broken
