"""Locks that survive a fork, and ways to hold back Ctrl+C or to hear it during compiled code."""

import _signal  # type: ignore[import-not-found]
import os
import threading
import weakref
from collections.abc import Callable, Iterator
from concurrent.futures import Future, wait
from contextlib import contextmanager
from typing import Any, TypeVar

Result = TypeVar("Result")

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


def _before_fork() -> None:
    _registering.acquire()
    for lock in list(_locks):
        lock.acquire()
        _held_for_fork.append(lock)


def _after_fork() -> None:
    while _held_for_fork:
        _held_for_fork.pop().release()
    _registering.release()


if hasattr(os, "register_at_fork"):
    os.register_at_fork(
        before=_before_fork, after_in_parent=_after_fork, after_in_child=_after_fork
    )
