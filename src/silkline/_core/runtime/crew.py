"""Runs an entry on several threads at once. The helpers never leave compiled code.

So they need no GIL, to start or to finish, and Ctrl+C cannot come between them and their caller.
The library links to nothing. Its threads and locks are those of Python's stable ABI for C.
"""

import ctypes
import os
import struct
from collections.abc import Callable
from functools import cache
from typing import Any

from silkline._core.runtime import library
from silkline._core.runtime.doors import Function, kernel, long_entry, signature_of
from silkline._core.runtime.record import CACHE_LINE, IS_PLAIN_PYTHON, Record, Table
from silkline._core.runtime.shares import MOST_THREADS, Shares, deal

MOST_ARGUMENTS = 16
# In bytes. A program may have given its own threads less than a tick needs.
LEAST_STACK = 1 << 20
# The caller looks this often whether a helper has finished, for about 0.1 ms, before it sleeps.
# A helper's last share takes less time than to be woken would.
MOST_LOOKS = 3000
# Each of these entries has a second door, which takes an array of words and a thread's number.
SHARED: set[str] = set()
SUFFIX = "_from_words"
_CALLED = ctypes.CFUNCTYPE(ctypes.c_int, ctypes.c_void_p, ctypes.c_int64)


class Helper(Record):
    padded_to = CACHE_LINE
    thread: int
    # Two locks, which are held until there is work, and until it is done.
    called: int
    finished: int
    # The addresses of Python's functions for them.
    acquire: int
    release: int
    # The addresses of the work's door and of its arguments, and what it returned.
    door: int
    words: int
    failed: int


def shared_entry(function: Function) -> Function:
    """A `long_entry` for `together`. It ends with `Shares` and a thread: 0 is the caller."""
    SHARED.add(function.__name__)
    return long_entry(function)


def call_c(function: int, pointer: int, number: int) -> int:
    """Call the C function at an address. It may ignore the number, and may return nothing."""
    return int(_CALLED(function)(pointer, number))


@long_entry
def serve(helper: Helper) -> None:
    """The whole life of a helper's thread. It never returns."""
    while call_c(helper.acquire, helper.called, 1):
        helper.failed = call_c(helper.door, helper.words, helper.thread)
        call_c(helper.release, helper.finished, 0)


@kernel
def _dismiss(helper: Helper) -> int:
    """Wait for it, if it has begun. Returns nonzero if it failed."""
    if call_c(helper.acquire, helper.called, 0):
        return 0
    looks = 0
    while not call_c(helper.acquire, helper.finished, int(looks >= MOST_LOOKS)):
        looks += 1
    return helper.failed


@long_entry
def lead(helpers: Table[Helper], count: int, door: int, words: int) -> None:
    for index in range(count):
        helper = helpers[index]
        helper.door, helper.words = door, words
        call_c(helper.release, helper.called, 0)
    failed = call_c(door, words, 0)
    for index in range(count):
        failed |= _dismiss(helpers[index])
    if failed:
        raise IndexError


def _address_in_python(name: str) -> int:
    return ctypes.cast(ctypes.pythonapi[name], ctypes.c_void_p).value or 0


def _call_python(name: str, *words: int) -> int:
    prototype = ctypes.PYFUNCTYPE(ctypes.c_size_t, *[ctypes.c_size_t] * len(words))
    return int(prototype(_address_in_python(name))(*words))


def _held_lock() -> int:
    lock = _call_python("PyThread_allocate_lock")
    _call_python("PyThread_acquire_lock", lock, 1)
    return lock


def _start_thread(function: int, argument: int) -> None:
    asked = _call_python("PyThread_get_stacksize")
    _call_python("PyThread_set_stacksize", max(asked, LEAST_STACK))
    try:
        _call_python("PyThread_start_new_thread", function, argument)
    finally:
        _call_python("PyThread_set_stacksize", asked)


@cache
def _door_of(entry: Callable[..., None]) -> tuple[int, struct.Struct, list[int]]:
    """Its address, the layout of its words, and the places of those that are pointers."""
    kinds = signature_of(entry)[0][:-1]
    layout = struct.Struct("".join("d" if kind is float else "q" for kind in kinds))
    pointers = [place for place, kind in enumerate(kinds) if kind not in (int, float)]
    return library.address_of(entry.__name__ + SUFFIX), layout, pointers


class _Crew:
    """The helpers of one caller at a time."""

    def __init__(self) -> None:
        self.helpers, self.count = Table(Helper, MOST_THREADS - 1), 0
        # The helpers outlive Python's own end, so their records must never be freed.
        _call_python("Py_IncRef", id(self.helpers))
        self.words, self.shares = (ctypes.c_int64 * MOST_ARGUMENTS)(), Shares.blank()

    def run(self, entry: Callable[..., None], count: int, words: list[Any]) -> None:
        while self.count < count:
            self._add_helper()
        door, layout, pointers = _door_of(entry)
        for place in pointers:
            words[place] = words[place].pointer
        layout.pack_into(self.words, 0, *words)
        lead(self.helpers, count, door, ctypes.addressof(self.words))

    def _add_helper(self) -> None:
        """If the system has no thread to give, the others do that helper's share."""
        helper = self.helpers[self.count]
        helper.thread = self.count + 1
        helper.acquire = _address_in_python("PyThread_acquire_lock")
        helper.release = _address_in_python("PyThread_release_lock")
        helper.called, helper.finished = _held_lock(), _held_lock()
        _start_thread(library.address_of(serve.__name__), self.helpers.address + helper.start)
        self.count += 1


_idle: list[_Crew] = []
if hasattr(os, "register_at_fork"):
    # A child has none of its parent's threads.
    os.register_at_fork(after_in_child=_idle.clear)


def together(entry: Callable[..., None], rows: range, threads: int, *values: Any) -> bool:
    """Share rows out among threads, each in a `shared_entry`. False if it left the shares shut."""
    try:
        crew = _idle.pop()
    except IndexError:
        crew = _Crew()
    try:
        threads = 1 if IS_PLAIN_PYTHON else min(threads, MOST_THREADS)
        deal(crew.shares, rows, threads)
        if threads == 1:
            entry(*values, crew.shares, 0)
        else:
            crew.run(entry, threads - 1, [*values, crew.shares])
        return crew.shares.opened.count > 0
    finally:
        _idle.append(crew)
