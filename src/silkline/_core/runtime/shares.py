"""Deals rows out among threads that are already in compiled code, and so need no GIL for it."""

import threading

from silkline._core.runtime.doors import kernel
from silkline._core.runtime.record import Record, packer

# The helpers leave this share of a thread's rows to the caller, and go back to Python meanwhile.
# For the caller to sleep and be woken by them would take longer.
LEFT_TO_CALLER = 1 / 100
# Until the shares are opened, `next` is greater by this.
SHUT = 1 << 60
# A helper looks at them this often, for about 0.1 ms, and then leaves all the rows to the others.
MOST_LOOKS = 20_000

_adding = threading.Lock()


class Shares(Record):
    """The rows from `next` to `end` are yet to be taken. `next` is first, for `add_to_next`."""

    next: int
    end: int
    # The helpers take no share that begins here or later.
    helpers_end: int
    threads: int


_pack = packer(Shares)


def shares_of(first: int, end: int, threads: int) -> Shares:
    """The caller's kernel must `open_shares`."""
    return _pack(first + SHUT, end, end - int((end - first) / threads * LEFT_TO_CALLER), threads)


def add_to_next(shares: Shares, rows: int) -> int:
    """In one step, which no other thread can come between. Returns what it was."""
    with _adding:
        shares.next += rows
        return shares.next - rows


@kernel
def open_shares(shares: Shares) -> None:
    add_to_next(shares, -SHUT)


@kernel
def take_share(shares: Shares, is_helper: bool, least: int) -> tuple[int, int]:
    """The first row and the one after the last, or no rows. Ever fewer, so all end together."""
    taken = add_to_next(shares, 0)
    for _ in range(MOST_LOOKS):
        if taken < SHUT:
            break
        taken = add_to_next(shares, 0)
    if is_helper and taken >= shares.helpers_end:
        return shares.end, shares.end
    size = max(2 * (shares.end - taken) // (3 * shares.threads - 1), least)
    first = add_to_next(shares, size)
    return min(first, shares.end), min(first + size, shares.end)
