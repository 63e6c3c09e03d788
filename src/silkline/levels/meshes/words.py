"""Finds the words in many lines of text at once."""

from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.typing import NDArray

from silkline.levels import counting

Indices = NDArray[np.int64]

NEWLINE = ord("\n")
# The bytes at which `bytes.split` splits.
IS_GAP = np.isin(np.arange(256), list(b" \t\n\r\v\f"))


def pieces(text: bytes) -> Iterator[bytes]:
    """Whole lines, few enough at a time that Ctrl+C is heard. Each piece ends with a newline."""
    start = 0
    while start < len(text):
        end = text.find(b"\n", start + counting.BLOCK_BYTES) + 1 or len(text)
        yield text[start:end].removesuffix(b"\n") + b"\n"
        start = end


def word_starts(lines: bytes) -> Indices:
    is_gap = IS_GAP[np.frombuffer(b" " + lines, np.uint8)]
    return np.flatnonzero(is_gap[:-1] & ~is_gap[1:])


def count_by_line(lines: bytes, places: Indices) -> Indices:
    ends = np.flatnonzero(np.frombuffer(lines, np.uint8) == NEWLINE)
    return np.diff(np.searchsorted(places, ends), prepend=0)


def numbers(lines: bytes) -> tuple[NDArray[np.float64], Indices]:
    """All of them, and how many each line has. Any other word raises a `ValueError`."""
    return np.array(lines.split(), np.float64), count_by_line(lines, word_starts(lines))


def firsts(sizes: NDArray[Any]) -> Indices:
    """Where each of a row of runs begins."""
    return np.asarray(np.cumsum(sizes, dtype=np.int64) - sizes)


def ranks(sizes: NDArray[Any]) -> Indices:
    """For every item of those runs, its place in its own run."""
    return np.arange(sizes.sum(), dtype=np.int64) - np.repeat(firsts(sizes), sizes)
