"""The memory of a crowd's bodies."""

import mmap
from contextlib import suppress
from typing import Any

import numpy as np
from numpy.typing import NDArray

from silkline._core import batch
from silkline._core.packing import PackedBody
from silkline._core.roster import FullBody
from silkline._core.runtime.record import Table

# A crowd of more than this many is packed, which trades some speed for most of its memory.
MOST_WHOLE = 50_000


def _untouched_rows(count: int) -> Table[FullBody]:
    """They take memory only where they are written to. NumPy's would, 2 MB at a time."""
    memory = mmap.mmap(-1, count * FullBody.dtype.itemsize, access=mmap.ACCESS_COPY)
    if hasattr(mmap, "MADV_NOHUGEPAGE"):
        with suppress(OSError):
            memory.madvise(mmap.MADV_NOHUGEPAGE)
    return Table.over(FullBody, np.frombuffer(memory, np.uint8))


class Store:
    def __init__(self, count: int) -> None:
        self._allot(count, count > MOST_WHOLE)

    def _allot(self, count: int, is_packed: bool) -> None:
        whole = _untouched_rows(count) if is_packed else Table(FullBody, count)
        # As the kernels take them.
        self.tables = whole, packed = whole, Table(PackedBody, count * is_packed)
        # The columns of `Outline`.
        self.outlines: NDArray[Any] = packed.columns["outline"] if is_packed else whole.columns

    def body(self, row: int) -> FullBody:
        """A copy."""
        body = FullBody.blank()
        batch.copy_row(*self.tables, row, body)
        return body

    def _whole_rows(self) -> Any:
        packed = self.tables[1]
        return packed.columns["is_whole"] if len(packed) else slice(None)

    def __getstate__(self) -> tuple[int, bytes, bytes]:
        whole, packed = self.tables
        rows = whole.memory.reshape(-1, FullBody.dtype.itemsize)[self._whole_rows()]
        return len(whole), rows.tobytes(), packed.memory.tobytes()

    def __setstate__(self, state: tuple[int, bytes, bytes]) -> None:
        count, rows, packed_rows = state
        self._allot(count, bool(packed_rows))
        (whole, packed), size = self.tables, FullBody.dtype.itemsize
        packed.memory[:] = np.frombuffer(packed_rows, np.uint8)
        whole.memory.reshape(-1, size)[self._whole_rows()] = np.frombuffer(rows, np.uint8).reshape(
            -1, size
        )
