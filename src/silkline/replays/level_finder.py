"""Makes again the level that a replay was recorded in."""

import logging
import os
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from silkline._system.files import PathLike, as_path
from silkline._version import __version__
from silkline.errors import BadValueError
from silkline.levels.text import plain_text
from silkline.replays import level_path
from silkline.world import World


class LevelFinder:
    def __init__(self, replay: Path, identity: Any, release: str) -> None:
        self._replay, self.identity, self._release = replay, identity, release
        # The level is sought from here, even if the program changes its folder meanwhile.
        self._place = replay.absolute()
        self._told: set[str] = set()

    def files(self) -> list[Path]:
        """Those that may be the level, likeliest first."""
        # `Path.is_file` raises where a name is too long, or a folder is closed to us.
        places = level_path.places(self.identity, self._place)
        return list(dict.fromkeys(filter(os.path.isfile, places)))

    def world(self, moved: PathLike | None) -> World:
        identity = self.identity
        given = None if moved is None or (isinstance(moved, str) and not moved) else as_path(moved)
        if "file" in identity:
            world = self._from_file(given)
        else:
            detail = identity.get("detail", False)
            world = (
                World.city(identity["seed"], detail=detail) if "seed" in identity else World.empty()
            )
            if given:
                made_in = "the built-in city" if "seed" in identity else "a world that it holds"
                self._tell(f"{given} is not used: {self._replay} was recorded in {made_in}.")
        if world is None:
            return World.empty()
        if not self._fits(world):
            self._allow_change(world._level.name)
        return world

    def _fits(self, world: World) -> bool:
        return bool(world._identity()["digest"] == self.identity["digest"])

    def _terrains(self, levels: list[Path]) -> Sequence[Path | None]:
        """Those that may be the level's ground, likeliest first."""
        if "terrain" not in self.identity:
            return [None]
        places = list(level_path.places(self.identity["terrain"], self._place))
        places += [level.parent / places[-1].name for level in levels]
        found = {os.path.normpath(each): each for each in places if os.path.isfile(each)}  # noqa: PTH113
        if not found:
            raise BadValueError(
                f"{self._replay} was made on the terrain {self.identity['terrain']['file']}, and "
                f"there is no {places[0]}. Put it beside the replay, or beside the level."
            )
        return list(found.values())

    def _from_file(self, given: Path | None) -> World | None:
        """The one that fits, or else the likeliest. `None` if this release will not read it."""
        files = [*filter(os.path.isfile, [given])] if given else self.files()
        if not files:
            sought = given or next(level_path.places(self.identity, self._place))
            raise BadValueError(
                f"{self._replay} was made in {self.identity['file']}, and there is no {sought}. "
                "Name the level's file (--level)."
            )
        likeliest, refusals = None, []
        for file, terrain in [(file, each) for file in files for each in self._terrains(files)]:
            try:
                world = World.load(file, terrain=terrain, **self.identity["options"])
            except BadValueError as error:
                if given or self._release == __version__:
                    raise
                refusals.append(error)
                continue
            if self._fits(world):
                return world
            likeliest = likeliest or world
        if likeliest is None:
            self._tell(
                f"{self._replay} plays without its level, which Silkline {self._release} read and "
                f"this release does not. {refusals[0]}"
            )
        return likeliest

    def _allow_change(self, name: str) -> None:
        """Within a release, only a changed file gives another shape."""
        if "terrain" in self.identity:
            name += ", or its terrain,"
        if self._release == __version__:
            raise BadValueError(
                f"The level {name} has changed since {self._replay} was recorded. "
                "Name the file as it was then (--level)."
            )
        self._tell(
            f"The level {name} reads differently now, or has changed, since Silkline "
            f"{self._release} recorded {self._replay}. The hero keeps to the stored path, which "
            "may pass through things."
        )

    def _tell(self, notice: str) -> None:
        if notice not in self._told:
            self._told.add(notice)
            logging.getLogger("silkline").warning("%s", plain_text(notice))
