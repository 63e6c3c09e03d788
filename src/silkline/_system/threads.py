"""Threads for compiled code that holds no GIL, made to survive a fork."""

import _signal  # type: ignore[import-not-found]
import os
import threading
import weakref
from collections.abc import Callable, Iterator
from concurrent.futures import Future, wait
from contextlib import contextmanager
from queue import SimpleQueue
from typing import Any, TypeVar

Result = TypeVar("Result")

MOST_THREADS = 256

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
    if threading.get_ident() != threading.main_thread().ident or not callable(handler):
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

    # A program does not wait for a daemon when it exits.
    threading.Thread(target=run, name="silkline", daemon=True).start()
    return outcome


def interruptibly(work: Callable[[], Result]) -> Result:
    """For a long compiled call on memory of its own. Ctrl+C abandons it to finish unseen."""
    outcome = started(work)
    # On Windows, Ctrl+C does not end a wait that has no time limit.
    while not wait([outcome], timeout=0.1).done:
        pass
    return outcome.result()


class _Helper:
    """A thread that waits for work. A pool's futures would add a fortieth to a crowd's tick."""

    def __init__(self) -> None:
        self.jobs: SimpleQueue[Callable[[bool], None]] = SimpleQueue()
        self.outcomes: SimpleQueue[BaseException | None] = SimpleQueue()
        threading.Thread(target=self._serve, name="silkline", daemon=True).start()

    def _serve(self) -> None:
        while True:
            try:
                # The job gets no name, which would keep its world's tables in use.
                self.jobs.get()(True)
            except BaseException as error:
                self.outcomes.put(error)
            else:
                self.outcomes.put(None)


_idle: list[_Helper] = []


def _idle_helper() -> _Helper:
    try:
        return _idle.pop()
    except IndexError:
        return _Helper()


def together(work: Callable[[bool], None], threads: int) -> None:
    """Call `work(is_helper)` on this thread and on others. It shares itself out among them."""
    if threads <= 1:
        work(False)
        return
    # An early exit must not leave some rows a tick behind the rest, or threads still at work.
    with uninterrupted():
        helpers = [_idle_helper() for _ in range(1, min(threads, MOST_THREADS))]
        for helper in helpers:
            helper.jobs.put(work)
        try:
            work(False)
        finally:
            failures = [helper.outcomes.get() for helper in helpers]
            _idle.extend(helpers)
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
    _idle.clear()
    _after_fork()


if hasattr(os, "register_at_fork"):
    os.register_at_fork(before=_before_fork, after_in_parent=_after_fork, after_in_child=_in_child)
