"""Threads for compiled code that holds no GIL, made to survive a fork."""

import _signal  # type: ignore[import-not-found]
import math
import os
import threading
import weakref
from collections.abc import Callable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor, wait
from contextlib import contextmanager
from functools import lru_cache
from itertools import pairwise
from typing import Any, TypeVar

Result = TypeVar("Result")

# Work is handed out in ever smaller slices, down to this share of a thread's, so that the threads
# end together.
SMALLEST_SHARE = 1 / 40
MOST_THREADS = 256

_pool = ThreadPoolExecutor(MOST_THREADS, "silkline")
_locks: "weakref.WeakSet[threading.RLock]" = weakref.WeakSet()
_registering = threading.Lock()
_held_for_fork: "list[threading.RLock]" = []


def cores() -> int:
    """Those that this process may use."""
    if hasattr(os, "sched_getaffinity"):
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1


def new_lock() -> "threading.RLock":
    """A lock that a fork waits for, so that the child never inherits half-done work."""
    lock = threading.RLock()
    with _registering:
        _locks.add(lock)
    return lock


@contextmanager
def uninterrupted() -> Iterator[None]:
    """Holds back Ctrl+C until the end of some short work that must not be left half done."""
    # The `signal` module would try to name each handler, which takes a tenth of a crowd's step.
    handler = _signal.getsignal(_signal.SIGINT)
    if threading.current_thread() is not threading.main_thread() or not callable(handler):
        yield
        return
    presses: list[tuple[int, Any]] = []
    _signal.signal(_signal.SIGINT, lambda number, frame: presses.append((number, frame)))
    try:
        yield
    finally:
        _signal.signal(_signal.SIGINT, handler)
        if presses:
            handler(*presses[0])


def started(work: Callable[[], Result]) -> Future[Result]:
    """On a thread of its own, which can be abandoned."""
    outcome: Future[Result] = Future()

    def run() -> None:
        try:
            outcome.set_result(work())
        except BaseException as error:
            outcome.set_exception(error)

    # Not on the pool, whose threads a program waits for when it exits.
    threading.Thread(target=run, name="silkline", daemon=True).start()
    return outcome


def interruptibly(work: Callable[[], Result]) -> Result:
    """For a long compiled call on memory of its own. Ctrl+C abandons it to finish unseen."""
    outcome = started(work)
    # On Windows, Ctrl+C does not end a wait that has no time limit.
    while not wait([outcome], timeout=0.1).done:
        pass
    return outcome.result()


@lru_cache(maxsize=16)
def _slices(count: int, threads: int) -> list[tuple[int, int]]:
    smallest = math.ceil(count / threads * SMALLEST_SHARE)
    cuts, end = [0], count - smallest
    while cuts[-1] < end:
        cuts.append(min(cuts[-1] + max((end - cuts[-1]) * 2 // (3 * threads), smallest), end))
    return list(pairwise([*cuts, count]))


def in_slices(work: Callable[[int, int], None], count: int, threads: int) -> None:
    """Call `work(first, end)` over all of `range(count)`, on this thread and on others."""
    threads = min(threads, count, MOST_THREADS)
    if threads <= 1:
        work(0, count)
        return
    # The threads share one iterator, and the GIL gives each of its slices to only one of them.
    *shared, last = _slices(count, threads)
    slices = iter(shared)

    def take_slices() -> None:
        for first, end in slices:
            work(first, end)

    # An early exit must not leave some rows a tick behind the rest, or threads still at work.
    with uninterrupted():
        helpers = [_pool.submit(take_slices) for _ in range(1, threads)]
        try:
            take_slices()
        except BaseException:
            take_slices()
            raise
        finally:
            try:
                # The others end meanwhile. To sleep and be woken by them would take longer.
                work(*last)
            finally:
                failures = [helper.exception() for helper in helpers]
    for failure in filter(None, failures):
        raise failure


def _before_fork() -> None:
    _registering.acquire()
    for lock in list(_locks):
        lock.acquire()
        _held_for_fork.append(lock)


def _after_fork() -> None:
    while _held_for_fork:
        _held_for_fork.pop().release()
    _registering.release()


def _in_child() -> None:
    global _pool
    _pool = ThreadPoolExecutor(MOST_THREADS, "silkline")
    _after_fork()


if hasattr(os, "register_at_fork"):
    os.register_at_fork(before=_before_fork, after_in_parent=_after_fork, after_in_child=_in_child)
