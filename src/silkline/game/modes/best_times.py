"""The best run on each route, for each level and tuning, and its ghost."""

import hashlib
import json
import time
import uuid
from contextlib import suppress
from pathlib import Path
from typing import Any

from pydantic import BaseModel, ConfigDict, Field

from silkline._system.files import discard, explained, set_aside
from silkline.errors import SilklineError
from silkline.game.stored import Stored, config_folder
from silkline.replays.replay import Replay
from silkline.riders.routes import Route
from silkline.tuning import Tuning
from silkline.world import World

VERSION = 1
# A race's recording that has not grown for this many seconds was left by a game that crashed.
ABANDONED = 24 * 3600.0


class Best(BaseModel):
    model_config = ConfigDict(extra="forbid", allow_inf_nan=False)

    level: str
    route: str
    seconds: float = Field(gt=0.0)
    splits: list[float]


class BestTimes(BaseModel):
    model_config = ConfigDict(extra="forbid")

    runs: dict[str, Best] = {}


def load_best_times() -> Stored[BestTimes]:
    return Stored(config_folder() / "best_times.toml", BestTimes, VERSION)


def digest_of(*facts: Any) -> str:
    return hashlib.sha256(json.dumps(facts).encode()).hexdigest()[:16]


def tuning_facts(tuning: Tuning) -> tuple[Any, ...]:
    """What differs from the preset, so that a knob added later leaves old times in place."""
    return tuning._preset, sorted(tuning._changes().items())


def key_of(world: World, route: Route, tuning: Tuning) -> str:
    shape = world._identity()["digest"]
    return digest_of(shape, route.points.round(1).tolist(), *tuning_facts(tuning))


def ghost_file(key: str) -> Path:
    return config_folder() / "ghosts" / f"{key}.silk"


def new_scratch_file() -> Path:
    """Where a race can be recorded until it is known to be the best."""
    file = ghost_file(f"running-{uuid.uuid4().hex}")
    with explained("write", file.parent):
        file.parent.mkdir(parents=True, exist_ok=True)
    for other in file.parent.glob("running-*.silk"):
        with suppress(OSError):
            if time.time() - other.stat().st_mtime > ABANDONED:
                discard(other)
    return file


def offer(stored: Stored[Any], key: str, run: Best, recording: Path | None) -> str:
    """Keep a run and its ghost, if no game has stored a better. Returns what to tell the player."""
    verdict = ""
    try:
        with stored.locked() as latest:
            best = latest.runs.get(key)
            if best is None or run.seconds < best.seconds:
                latest.runs[key] = run
                stored.write(latest)
                verdict = "A new best!"
                if recording:
                    _keep_ghost(recording, ghost_file(key), is_beaten=best is not None)
            stored.value = latest
    except SilklineError as error:
        if verdict:
            stored.value = latest
        verdict = f"{verdict} Its ghost is not saved: {error}" if verdict else f"Not saved: {error}"
    return f"{verdict} {stored.notice}".strip()


def _keep_ghost(recording: Path, ghost: Path, *, is_beaten: bool) -> None:
    with explained("write", ghost):
        # A ghost whose time was lost may be the faster one, and one that does not open may be a
        # newer release's.
        if ghost.exists() and not (is_beaten and _opens(ghost)):
            set_aside(ghost, "old")
        recording.replace(ghost)


def _opens(ghost: Path) -> bool:
    try:
        Replay(ghost)
    except SilklineError:
        return False
    return True
