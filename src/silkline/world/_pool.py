"""A growing table of records, lent out in runs."""

import bisect
from typing import Any, Generic

import numpy as np

from silkline._core.runtime.record import Item, Table


class Pool(Generic[Item]):
    def __init__(self, item: type[Item]) -> None:
        self.table = Table(item, 1)
        self.end = 0
        self._gaps: list[tuple[int, int]] = []

    def take(self, count: int) -> int:
        """The index of the first of `count` records. It may replace `table`."""
        for place, (start, end) in enumerate(self._gaps):
            if end - start >= count:
                self._gaps[place : place + 1] = [(start + count, end)] * (start + count < end)
                return start
        if self.end + count > len(self.table):
            # Spare room costs nothing until it is touched, and makes later parts cheap.
            self.reallocate(2 * (self.end + count))
        self.end += count
        return self.end - count

    def fill(self, start: int, records: Any) -> None:
        """As bytes, which is several times as quick as NumPy's copy of each field."""
        size = records.itemsize
        self.table.memory[start * size : (start + len(records)) * size] = records.view(np.uint8)

    def reallocate(self, room: int) -> None:
        """Go on in a new table, and leave the old one as it is for whoever still reads it."""
        table, used = Table(self.table.item, room), self.end * self.table.columns.itemsize
        table.memory[:used] = self.table.memory[:used]
        self.table = table

    def give_back(self, start: int, count: int) -> None:
        end = start + count
        place = bisect.bisect(self._gaps, (start, end))
        if place < len(self._gaps) and self._gaps[place][0] == end:
            end = self._gaps.pop(place)[1]
        if place > 0 and self._gaps[place - 1][1] == start:
            place -= 1
            start = self._gaps.pop(place)[0]
        if end == self.end:
            self.end = start
        else:
            self._gaps.insert(place, (start, end))
