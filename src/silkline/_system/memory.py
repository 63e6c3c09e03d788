"""Gives memory back, after something large has been dropped."""

import ctypes
import gc
import sys


def give_back() -> None:
    # Much memory in few objects would wait long for Python's own collection.
    gc.collect()
    # The GNU C library keeps what is freed in the middle of its heap, unless it is asked.
    if sys.platform == "linux" and (trim := getattr(ctypes.CDLL(None), "malloc_trim", None)):
        trim(0)
