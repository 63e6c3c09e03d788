"""Ends the process on Ctrl+C, and leaves nothing behind, while the main thread is in a library."""

import os
import signal
import socket
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress

# The main thread has this long, in seconds, to stop in the usual way.
PATIENCE = 0.3

_chores: list[Callable[[], object]] = []


@contextmanager
def tidied(chore: Callable[[], object]) -> Iterator[None]:
    """Does `chore` after the block, or before `impatiently` ends the process. It may run twice."""
    _chores.append(chore)
    try:
        yield
    finally:
        try:
            chore()
        finally:
            _chores.remove(chore)


@contextmanager
def impatiently(exit_code: int) -> Iterator[None]:
    """For a command's work in calls that free the GIL, but are long and need the main thread."""
    if threading.current_thread() is not threading.main_thread():
        yield
        return
    # Python writes each signal's number here as it arrives, long before it calls a handler.
    heard, told = socket.socketpair()
    told.setblocking(False)
    has_ended = threading.Event()

    def watch() -> None:
        with heard:
            while (number := heard.recv(1)) != bytes([signal.SIGINT]):
                if not number:
                    return
            if has_ended.wait(PATIENCE):
                return
        for chore in _chores[::-1]:
            with suppress(Exception):
                chore()
        os._exit(exit_code)

    threading.Thread(target=watch, name="silkline", daemon=True).start()
    with told:
        before = signal.set_wakeup_fd(told.fileno())
        try:
            yield
        finally:
            signal.set_wakeup_fd(before)
            has_ended.set()
