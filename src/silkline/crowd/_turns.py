"""The order in which a crowd's rows are stepped. It changes no result.

Neighbours' assists ask about the same triangles, which the cache then still holds. With no
assists, that is worth less than going straight through the bodies' memory.
"""

import numpy as np
from numpy.typing import NDArray

from silkline._core.runtime.record import Table
from silkline._core.stepping import Turn
from silkline.crowd._store import MOST_WHOLE, Store
from silkline.tuning import Tuning

# Rows are sorted by squares this many metres wide, and again after this many ticks.
SQUARE, LASTS = 24.0, 120
# Fewer rows than this have too few neighbours. A packed crowd has no memory to spare.
FEWEST = 500


class Turns:
    def __init__(self, count: int, tunings: list[Tuning]) -> None:
        is_assisted = any(each._knobs.assist.strength > 0.0 for each in tunings)
        self.table = Table(Turn, count if is_assisted and FEWEST <= count <= MOST_WHOLE else 0)
        self._ticks_left = 0

    def prepare(self, store: Store, ticks: int) -> None:
        """Before some ticks. No row may be behind the rest."""
        if self._ticks_left <= 0 and len(self.table):
            places = store.outlines["position"]
            # NumPy sorts 16 bits fastest, and it does no harm that far squares share a number.
            squares = [(places[:, axis] / SQUARE).astype(np.int64).astype("i2") for axis in (0, 1)]
            self.table.columns["row"], self._ticks_left = np.lexsort(squares), LASTS
        self._ticks_left -= ticks

    def rows(self, first: int, end: int) -> slice | NDArray[np.int32]:
        """Those that have these turns."""
        return self.table.columns["row"][first:end] if len(self.table) else slice(first, end)
