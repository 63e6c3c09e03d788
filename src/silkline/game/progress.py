"""What the player has done, in `progress.toml`: on each level, in the lessons, and lately."""

import hashlib
import json
import time
import weakref
from contextlib import suppress
from pathlib import Path
from typing import Any, Self

from pydantic import BaseModel, ConfigDict, NonNegativeInt

from silkline.errors import SilklineError
from silkline.game.stored import Stored, config_folder
from silkline.world import World

VERSION = 1
MOST_RECENT = 8
# These options of a map only say where to start.
_STARTING_PLACE = ("lat", "lon")

_keys: weakref.WeakKeyDictionary[World, str] = weakref.WeakKeyDictionary()


class _Table(BaseModel):
    model_config = ConfigDict(extra="forbid", allow_inf_nan=False)


class LevelProgress(_Table):
    # For whoever reads the file. The key alone tells levels apart.
    name: str = ""
    # Where each find was, in metres east and north. A number would change its meaning whenever a
    # release placed them differently.
    finds: list[tuple[int, int]] = []
    best_flow: NonNegativeInt = 0
    # The drone hunt's.
    best_wave: NonNegativeInt = 0
    best_hunt_score: NonNegativeInt = 0

    def absorb(self, other: Self) -> None:
        self.name = self.name or other.name
        self.finds = sorted({*self.finds, *other.finds})
        self.best_flow = max(self.best_flow, other.best_flow)
        self.best_wave = max(self.best_wave, other.best_wave)
        self.best_hunt_score = max(self.best_hunt_score, other.best_hunt_score)


class Recent(_Table):
    file: str
    # What it takes to open it in the same way again.
    options: dict[str, str | float | bool] = {}
    # In seconds since 1970.
    opened: float = 0.0


def _latest(recents: list[Recent]) -> list[Recent]:
    newest: dict[str, Recent] = {}
    for each in sorted(recents, key=lambda each: -each.opened):
        newest.setdefault(each.file, each)
    return list(newest.values())[:MOST_RECENT]


def remember(recents: list[Recent], file: Path, options: dict[str, Any] | None = None) -> None:
    """Put a file first among the `places` or the `heroes`."""
    # It comes first even if the clock has been put back.
    now = max([round(time.time(), 3), *(each.opened + 0.001 for each in recents)])
    recent = Recent(file=str(file.absolute()), options=options or {}, opened=now)
    recents[:] = _latest([recent, *recents])


class Progress(_Table):
    # The names of those that are done.
    lessons: list[str] = []
    # The latest first.
    places: list[Recent] = []
    heroes: list[Recent] = []
    levels: dict[str, LevelProgress] = {}

    def level(self, world: World) -> LevelProgress:
        """Change it, and then save."""
        return self.levels.setdefault(level_key(world), LevelProgress(name=world._level.name))

    def absorb(self, other: Self) -> None:
        """In place, so that whoever holds a level's table goes on holding the live one."""
        self.lessons[:] = dict.fromkeys([*other.lessons, *self.lessons])
        self.places[:] = _latest([*self.places, *other.places])
        self.heroes[:] = _latest([*self.heroes, *other.heroes])
        for key, level in other.levels.items():
            self.levels.setdefault(key, LevelProgress()).absorb(level)


class StoredProgress(Stored[Progress]):
    """Progress only grows. Any number of these may be open, in one game or in several."""

    def save(self) -> str:
        """Keep all that this and the file hold, and return what the player should be told."""
        try:
            with self.locked() as latest:
                self.value.absorb(latest)
                self.write(self.value)
        except SilklineError as error:
            return f"Not saved: {error} {self.notice}".strip()
        return self.notice


def load_progress() -> StoredProgress:
    return StoredProgress(config_folder() / "progress.toml", Progress, VERSION)


def level_key(world: World) -> str:
    """By what the level is made from: its seed, or its file's bytes, and how those are read.

    So it outlasts a move of the file, parts that a game adds, and a release that draws the same
    map better. Without detail, or on terrain, the perches differ, and so does the key.
    """
    if world not in _keys:
        facts = json.dumps(_origin(world), sort_keys=True)
        _keys[world] = hashlib.sha256(facts.encode()).hexdigest()[:16]
    return _keys[world]


def _origin(world: World) -> dict[str, Any]:
    source = world._level.source
    if "seed" in source:
        return {"seed": source["seed"], "detail": source.get("detail", False)}
    with suppress(KeyError, OSError), Path(source["file"]).open("rb") as file:
        options = source["options"]
        return {
            **{name: options[name] for name in options if name not in _STARTING_PLACE},
            "bytes": hashlib.file_digest(file, "sha256").hexdigest(),
            "terrain": "terrain" in source,
        }
    return {"shapes": [part._facts.shape.digest for part in world.parts if not part._facts.pose]}
