"""Best times that were set when a level had another shape, as an earlier release read it."""

from typing import NamedTuple

from silkline.errors import SilklineError
from silkline.game.modes.best_times import Best, BestTimes, ghost_file
from silkline.replays.replay import Replay
from silkline.tuning import Tuning
from silkline.world import World

# The notice names this many routes. The file of best times has them all.
MOST_NAMED = 4


class Earlier(NamedTuple):
    best: Best
    # Only a ghost tells a run's level and tuning. With none, either may be what differs.
    ghost: Replay | None


def _is_of_another_shape(ghost: Replay, world: World, digest: str) -> bool:
    finder, file = ghost._level_finder, world._level.source.get("file")
    if finder.identity["digest"] == digest:
        return False
    # Many a download is called map.osm, and one that is still there is another level.
    files = finder.files() if file and "file" in finder.identity else []
    return not files or any(each.samefile(str(file)) for each in files)


def earlier_runs(times: BestTimes, world: World, tuning: Tuning) -> dict[str, Earlier]:
    """The fastest on each route, under the preset that `tuning` is made from."""
    runs: dict[str, Earlier] = {}
    here = {key: best for key, best in times.runs.items() if best.level == world._level.name}
    digest = world._identity()["digest"] if here else ""
    for key, best in sorted(here.items(), key=lambda each: each[1].seconds):
        try:
            ghost = Replay(ghost_file(key))
            if ghost.tuning._preset == tuning._preset and _is_of_another_shape(
                ghost, world, digest
            ):
                runs.setdefault(best.route, Earlier(best, ghost))
        except (SilklineError, OSError, LookupError, TypeError):
            runs.setdefault(best.route, Earlier(best, None))
    return runs


def notice(runs: dict[str, Earlier], route: str) -> str:
    """Of this route first."""
    known = [name for name, run in runs.items() if run.ghost or name == route]
    named = sorted(known, key=lambda name: name != route)[:MOST_NAMED]
    if not named:
        return ""
    times = ", ".join(f"{name} {runs[name].best.seconds:.2f} s" for name in named)
    if not all(runs[name].ghost for name in named):
        return f"Set with another tuning, or when this level read differently: {times}"
    racing = "\nThat ghost races you, and may pass through things." if route in runs else ""
    return f"Set when this level read differently: {times}{racing}"
