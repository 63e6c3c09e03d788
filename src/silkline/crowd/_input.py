"""A crowd's input: `Input`'s fields, as arrays with a row for each character."""

from functools import partial
from typing import TYPE_CHECKING, Any, NoReturn

import numpy as np
from numpy.typing import ArrayLike, NDArray

from silkline._core.runtime.record import Table
from silkline._core.stepping import Member
from silkline.errors import BadValueError
from silkline.input import BUTTONS
from silkline.spatial import checks
from silkline.spatial.checks import Floats


def spread(value: ArrayLike, name: str, *shape: int) -> Floats:
    """A finite array of this shape, from that or from one row for all."""
    given = _fitting(value, name, shape)
    return np.array(np.broadcast_to(given, shape) if given.size else np.empty(shape), order="C")


def _fitting(value: ArrayLike, name: str, shape: tuple[int, ...]) -> Floats:
    given = checks.floats(value, name)
    if given.shape not in (shape, shape[1:]) and not (given.size == 0 == shape[0]):
        raise BadValueError(
            f"{name} must have the shape {shape}, or {shape[1:]} for all rows, not {given.shape}."
        )
    return given


class Column:
    """An array to write into. Assigning to it fills it, so references to it stay good."""

    def __init__(self, name: str) -> None:
        self.name = name

    def __get__(self, crowd: "CrowdInput", owner: type | None = None) -> NDArray[Any]:
        return self if crowd is None else crowd._columns[self.name]

    def __set__(self, crowd: "CrowdInput", value: ArrayLike) -> None:
        column = crowd._columns[self.name]
        given = _fitting(value, self.name, column.shape)
        if column.size:
            column[...] = given


class CrowdInput:
    __slots__ = ("_columns", "_members")

    move = Column("move")
    look = Column("look")
    aim_at = Column("aim_at")
    # Whether each row's `aim_at` counts.
    aiming = Column("aiming")
    reel = Column("reel")
    external_forces = Column("external_forces")

    if TYPE_CHECKING:
        # There is a column for each button too.
        def __getattr__(self, button: str) -> NDArray[np.bool_]: ...
        def __setattr__(self, button: str, value: Any) -> None: ...

    def __init__(self, count: int) -> None:
        self._members = Table(Member, count)
        members = self._members.columns
        wishes, sticks = members["wish"], members["wish"]["move_right"]
        side_by_side = partial(np.lib.stride_tricks.as_strided, shape=(count, 2))
        self._columns: dict[str, NDArray[Any]] = {
            "move": side_by_side(sticks, strides=(members.itemsize, sticks.itemsize)),
            "aiming": wishes["has_aim"],
            "external_forces": members["force"],
            **{name: wishes[name] for name in ("look", "aim_at", "reel", *BUTTONS)},
        }
        self.look = (0.0, 1.0, 0.0)

    def _refuse(self, row: int) -> NoReturn:
        """Say what is wrong with a row's input."""
        for name in ("move", "look", "reel", "external_forces", "aim_at"):
            if name != "aim_at" or self.aiming[row]:
                checks.floats(self._columns[name][row], f"{name}[{row}]")
        checks.direction(self.look[row], f"look[{row}]")
        raise BadValueError(f"The input of row {row} is too large. Keep it under 1e12.")


for _button in BUTTONS:
    setattr(CrowdInput, _button, Column(_button))
