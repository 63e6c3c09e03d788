"""`Input`: what the player asks for on one tick."""

import inspect
import reprlib
from typing import Any

import numpy as np

from silkline._core.maths.vector import as_direction
from silkline._core.model.body import Command
from silkline._core.model.buttons import BUTTONS as BUTTONS
from silkline._core.model.buttons import Buttons
from silkline._core.runtime.record import packer
from silkline.errors import BadValueError, ImmutableError, suggest
from silkline.spatial import checks
from silkline.spatial.checks import VectorLike
from silkline.spatial.values import Vec3

_pack = packer(Command)
_ALL_UP = dict.fromkeys(BUTTONS, False)


class _NoSuchFieldError(BadValueError, TypeError):
    pass


def _button(value: Any, name: str) -> bool:
    if isinstance(value, int | float | np.number | np.bool_) and value == value:
        return bool(value)
    raise BadValueError(f"{name} must be True or False, not {reprlib.repr(value)}.")


class Input(Buttons):
    """The sticks and the buttons. Immutable.

    `move` is (right, forward) relative to `look`, each clamped to -1..1. `look` is normalised.
    `aim_at` is a world point under a crosshair: a web goes there, unassisted. A button is
    true while it is held. `reel` is from -1, paying out, to 1, winding in.
    """

    # A step reads only `_packed`, and reaches a slot sooner than it would the dict.
    __slots__ = ("__dict__", "__weakref__", "_packed")

    move: tuple[float, float]
    look: Vec3
    aim_at: Vec3 | None
    reel: float
    _buttons: tuple[bool, ...]
    _packed: Command

    def __init__(
        self,
        *,
        move: VectorLike = (0.0, 0.0),
        look: VectorLike = (0.0, 1.0, 0.0),
        aim_at: VectorLike | None = None,
        reel: float = 0.0,
        **buttons: bool,
    ) -> None:
        right, forward = checks.numbers(move, "move", 2)
        stick = max(-1.0, min(right, 1.0)), max(-1.0, min(forward, 1.0))
        view = as_direction(checks.nonzero(look, "look"))
        target = None if aim_at is None else checks.vector(aim_at, "aim_at")
        named = _ALL_UP | buttons
        if len(named) > len(BUTTONS):
            name = next(name for name in buttons if name not in BUTTONS)
            raise _NoSuchFieldError(f"Input has no {name!r}: {suggest(name, _FIELDS)}")
        if not {bool}.issuperset(map(type, buttons.values())):
            named = {name: _button(value, name) for name, value in named.items()}
        wind, down = max(-1.0, min(checks.number(reel, "reel"), 1.0)), tuple(named.values())
        packed = _pack(*down, *stick, *view, *(target or (0.0, 0.0, 0.0)), wind, target is not None)
        fields = vars(self)
        fields.update(move=stick, look=view, aim_at=target, reel=wind)
        fields.update(named, _buttons=down)
        object.__setattr__(self, "_packed", packed)

    def replace(self, **changes: Any) -> "Input":
        """A copy with some fields changed, such as `input.replace(swing=False)`."""
        return Input(**self._fields() | changes)

    def _fields(self) -> dict[str, Any]:
        return {name: value for name, value in vars(self).items() if not name.startswith("_")}

    def __setattr__(self, name: str, value: object) -> None:
        raise ImmutableError(f"An Input is immutable. Use input.replace({name}=...).")

    def __getstate__(self) -> dict[str, Any]:
        return vars(self) | {"_packed": self._packed}

    def __setstate__(self, state: dict[str, Any]) -> None:
        for name, value in state.items():
            object.__setattr__(self, name, value)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Input) and self._fields() == other._fields()

    def __hash__(self) -> int:
        return hash(tuple(self._fields().values()))

    def __repr__(self) -> str:
        return f"Input({', '.join(f'{key}={value}' for key, value in self._fields().items())})"


def _signature() -> inspect.Signature:
    """The signature of `Input` with each button listed, for `help` and for editors."""
    *named, _ = inspect.signature(Input).parameters.values()
    buttons = (named[0].replace(name=name, default=False, annotation=bool) for name in BUTTONS)
    return inspect.Signature([*named, *buttons])


Input.__signature__ = _signature()  # type: ignore[attr-defined]
_FIELDS = tuple(inspect.signature(Input).parameters)


def unpacked(command: Command) -> Input:
    """Rebuild an `Input` exactly. Normalising `look` again could change its last bit."""
    result = Input(
        move=(command.move_right, command.move_forward),
        look=command.look,
        aim_at=command.aim_at if command.has_aim else None,
        reel=command.reel,
        **{name: getattr(command, name) for name in BUTTONS},
    )
    vars(result).update(look=command.look)
    object.__setattr__(result, "_packed", Command.copy_of(bytes(command)))
    return result
