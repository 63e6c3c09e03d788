"""`Tuning`: how the swing feels."""

import logging
from collections.abc import Mapping
from functools import cache
from operator import attrgetter
from pathlib import Path
from typing import Any

from silkline._core.model import knobs
from silkline._core.packed_knobs import PackedKnobs, pack
from silkline._core.roster import FullKnobs, MoveKnobs
from silkline._system.files import PathLike
from silkline.errors import BadValueError, ImmutableError, suggest
from silkline.tuning import _knob_table
from silkline.tuning._knob_table import GROUP_DOCS, KNOBS, Value
from silkline.tuning._presets import PRESETS


class Tuning(MoveKnobs):
    """An immutable set of knobs, in groups. `Tuning()` is the `arcade` preset.

    Read a value as `tuning.body.gravity` or `tuning["body.gravity"]`.
    """

    tick_rate: float
    body: knobs.BodyKnobs
    run: knobs.RunKnobs
    jump: knobs.JumpKnobs
    rope: knobs.RopeKnobs
    swing: knobs.SwingKnobs
    lean: knobs.LeanKnobs
    assist: knobs.AssistKnobs
    flow: knobs.FlowKnobs
    _preset: str
    _knobs: FullKnobs
    _packed: PackedKnobs

    def __init__(self) -> None:
        self._become("arcade", {})

    def _become(self, preset: Any, values: Mapping[str, Any]) -> "Tuning":
        if not isinstance(preset, str) or preset not in PRESETS:
            raise BadValueError(f"Unknown preset {preset!r}: {suggest(preset, PRESETS)}")
        checked = _knob_table.build(PRESETS[preset] | dict(values))
        packed = pack(checked)
        if checked.body.side_on:
            # A whip swings the body out to the side, and the fit is to a town's streets.
            packed.whip.enabled = packed.assist.fit = False
        vars(self).update(checked, _preset=preset, _knobs=checked, _packed=packed)
        return self

    @staticmethod
    def preset(name: str) -> "Tuning":
        """`arcade`, `nimble`, `physical` or `classic`."""
        return _shared_preset(name) if isinstance(name, str) else _made(name, {})

    @staticmethod
    def load(path: PathLike) -> "Tuning":
        """Read a TOML file. The preset that it names supplies the keys that it leaves out."""
        from silkline.tuning import _file

        preset, values = _file.read(path)
        try:
            return _made(preset, values)
        except BadValueError as error:
            raise BadValueError(f"{path}: {error}") from None

    def save(self, path: PathLike) -> Path | None:
        """Write every key. Saving over a tuning file keeps its comments.

        Any other file that is there, such as one with a typo, is renamed to `NAME.old-N`. That
        path is logged and returned.
        """
        from silkline.tuning import _file

        kept = _file.write(path, self._preset, self.as_dict(), Tuning.load)
        if kept:
            logging.getLogger("silkline").warning(
                "%s could not be updated in place. What it held is kept as %s.", path, kept
            )
        return kept

    def replace(self, changes: Mapping[str, Any]) -> "Tuning":
        """A copy with some values changed, such as `{"body.gravity": 20}`."""
        if not isinstance(changes, Mapping):
            raise BadValueError('replace takes a mapping, such as {"body.gravity": 20}.')
        return _made(self._preset, self.as_dict() | dict(_knob_table.flattened(changes)))

    def as_dict(self) -> dict[str, Value]:
        """Every value, by dotted key."""
        return {key: attrgetter(key)(self) for key in KNOBS}

    def __getitem__(self, key: str) -> Value:
        value: Value = attrgetter(_knob_table.knob_named(key).key)(self)
        return value

    def __setattr__(self, name: str, value: object) -> None:
        key = f"{name}.<key>" if name in GROUP_DOCS else name
        raise ImmutableError(f'A Tuning is immutable. Use tuning.replace({{"{key}": ...}}).')

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Tuning) and self._knobs == other._knobs

    def __hash__(self) -> int:
        return hash(self._knobs)

    def __reduce__(self) -> tuple[Any, ...]:
        return _made, (self._preset, self.as_dict())

    @property
    def _needs_crosshair(self) -> bool:
        """Whether nothing seeks anchors, so that a web goes where the player aims."""
        return self.assist.strength == 0.0 or not self.assist.search

    def _changes(self, base: "Tuning | None" = None) -> dict[str, Value]:
        """What differs from another tuning, by default this one's preset."""
        usual = (base or Tuning.preset(self._preset)).as_dict()
        return {key: value for key, value in self.as_dict().items() if value != usual[key]}

    def __repr__(self) -> str:
        changes = self._changes()
        return f"Tuning.preset({self._preset!r})" + (f".replace({changes})" if changes else "")


def _made(preset: Any, values: Mapping[str, Any]) -> Tuning:
    return object.__new__(Tuning)._become(preset, values)


@cache
def _shared_preset(name: str) -> Tuning:
    return _made(name, {})
