"""Deals rows out among threads that are already in compiled code, and so need no GIL for it.

Each thread begins on its own lane of the rows, the same at every call, and then helps in the
others. So a thread that is late or held up delays no more than the share that it has in hand.
"""

import struct
from typing import Annotated

from silkline._core.runtime.doors import kernel
from silkline._core.runtime.record import CACHE_LINE, Record, Rows

MOST_THREADS = 256
# A helper looks this often, for about 0.1 ms, whether the shares are open. Then it gives up.
MOST_LOOKS = 20_000


class Counter(Record):
    """Several threads use it, and so only through `add_at_once`."""

    count: int


class Lane(Record):
    """The rows from `next` to `end` are yet to be taken."""

    padded_to = CACHE_LINE
    next: Counter
    end: int


class Shares(Record):
    opened: Counter
    first: int
    end: int
    threads: int
    lanes: Annotated[Rows[Lane], MOST_THREADS]


_pack_into = struct.Struct("4q").pack_into


def deal(shares: Shares, rows: range, threads: int) -> None:
    """They are shut until the caller's kernel opens them."""
    _pack_into(shares.memory, 0, False, rows.start, rows.stop, threads)


def add_at_once(counter: Counter, amount: int) -> int:
    """In a kernel, no other thread can come between. Returns what it was."""
    counter.count += amount
    return counter.count - amount


@kernel
def open_shares(shares: Shares) -> None:
    start = shares.first
    for thread in range(shares.threads):
        lane = shares.lanes[thread]
        lane.next.count = start
        lane.end = start = start + (shares.end - start) // (shares.threads - thread)
    add_at_once(shares.opened, 1)


@kernel
def take_share(shares: Shares, thread: int, fewest: int, most: int) -> tuple[int, int]:
    """The first row and the one after the last, or no rows. Ever fewer, so all end together."""
    looks = 0
    while not add_at_once(shares.opened, 0):
        looks += 1
        if looks == MOST_LOOKS:
            return 0, 0
    for other in range(thread, thread + shares.threads):
        lane = shares.lanes[other % shares.threads]
        half = (lane.end - add_at_once(lane.next, 0)) // 2
        size = min(max(half, fewest), most) if shares.threads > 1 else most
        first = add_at_once(lane.next, size)
        if first < lane.end:
            return first, min(first + size, lane.end)
    return 0, 0
