"""Who has the right to which piece of road. A vehicle drives only where it has a claim."""

from typing import NamedTuple

# In metres. No claim has a radius over half a cell, and claims further apart in height never meet.
CELL, HEADROOM = 6.0, 4.0


class Claim(NamedTuple):
    """A disc of road."""

    x: float
    y: float
    z: float
    radius: float
    holder: int


class Claims:
    def __init__(self) -> None:
        # Each claim is listed once, in the cell that its centre is in.
        self._cells: dict[tuple[float, float], list[Claim]] = {}

    def holder_of(self, wanted: list[Claim]) -> int | None:
        """Another who has a claim on any of this road."""
        cells = self._cells
        for x, y, z, radius, holder in wanted:
            reach = radius + CELL / 2.0
            for column in range(int((x - reach) // CELL), int((x + reach) // CELL) + 1):
                for row in range(int((y - reach) // CELL), int((y + reach) // CELL) + 1):
                    for east, north, up, size, other in cells.get((column, row), ()):
                        if (
                            other != holder
                            and (x - east) ** 2 + (y - north) ** 2 < (radius + size) ** 2
                            and abs(z - up) < HEADROOM
                        ):
                            return other
        return None

    def take(self, wanted: list[Claim]) -> bool:
        """All of them, or none."""
        if self.holder_of(wanted) is not None:
            return False
        for claim in wanted:
            self._cells.setdefault((claim.x // CELL, claim.y // CELL), []).append(claim)
        return True

    def give_up(self, held: list[Claim]) -> None:
        for claim in held:
            cell = claim.x // CELL, claim.y // CELL
            self._cells[cell].remove(claim)
            if not self._cells[cell]:
                del self._cells[cell]
