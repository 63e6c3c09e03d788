"""A growing array of records, lent out in runs."""

import bisect
from typing import Any

from numpy.typing import NDArray

from silkline._core.record import Record, table, zeros


class Pool:
    def __init__(self, item: type[Record]) -> None:
        self._item = item
        self.memory = zeros(item, 1)
        self._end = 0
        self._gaps: list[tuple[int, int]] = []

    @property
    def table(self) -> NDArray[Any]:
        return table(self._item, self.memory)

    def take(self, count: int) -> int:
        """The index of the first of `count` records. It may replace `memory`."""
        for place, (start, end) in enumerate(self._gaps):
            if end - start >= count:
                self._gaps[place : place + 1] = [(start + count, end)] * (start + count < end)
                return start
        if self._end + count > len(self.table):
            # Spare room costs nothing until it is touched, and makes later parts cheap.
            larger = zeros(self._item, 2 * (self._end + count))
            used = self._end * self._item.dtype.itemsize
            larger[:used] = self.memory[:used]
            self.memory = larger
        self._end += count
        return self._end - count

    def give_back(self, start: int, count: int) -> None:
        end = start + count
        place = bisect.bisect(self._gaps, (start, end))
        if place < len(self._gaps) and self._gaps[place][0] == end:
            end = self._gaps.pop(place)[1]
        if place > 0 and self._gaps[place - 1][1] == start:
            place -= 1
            start = self._gaps.pop(place)[0]
        if end == self._end:
            self._end = start
        else:
            self._gaps.insert(place, (start, end))
