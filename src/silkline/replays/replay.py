"""`Replay`: a recording, read back."""

import bisect
from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import numpy as np

from silkline._core.roster import FullBody
from silkline._core.runtime.record import columns_of
from silkline._system.files import PathLike, as_path
from silkline.errors import BadValueError, SilklineError
from silkline.input import Input
from silkline.replays import container, ticks
from silkline.replays.changes import WORLD_CALLS, Changes, of_the_world
from silkline.replays.level_finder import LevelFinder
from silkline.replays.playhead import Playhead, Rebuilder
from silkline.spatial import checks
from silkline.state import Event, EventKind, State
from silkline.swinger import Swinger
from silkline.swinger._frames import blend
from silkline.tuning import Tuning
from silkline.tuning._knob_table import KNOBS
from silkline.tuning._presets import PRESETS
from silkline.world import World

# More than fit in `container.MOST_UNPACKED`, unless a file leaves out columns.
MOST_TICKS = 6_000_000
# A file may name these, and nothing else.
_METHODS = ("add_impulse", "attach", "move_anchor", "release", "teleport", "zip_to")
_KINDS = frozenset(EventKind)
_PROPERTIES = ("velocity", "external_force")
_MALFORMED = (KeyError, IndexError, TypeError, ValueError, AttributeError, OverflowError)
# Further than this in one tick, in metres, is a teleport, and is not interpolated.
_LEAP = 20.0


class _TooLongError(Exception):
    pass


class Replay:
    """A `.silk` file. Tick 0 is the start, and tick `ticks` the end.

    `is_complete` is false if the file was cut short, and then it holds what came before the cut.
    """

    def __init__(self, path: PathLike) -> None:
        self._path = as_path(path)
        chunks = container.read(self._path)
        if not chunks:
            raise BadValueError(f"{path} is cut short before its first tick. Record it again.")
        (self._header, numbers), *rest = chunks
        self._playhead: Playhead | None = None
        self.is_complete = bool(rest) and "end" in rest[-1].facts
        try:
            self.release, self.notes = str(self._header["release"]), self._header["notes"]
            self._level_finder = LevelFinder(self._path, self._header["level"], self.release)
            preset, values = self._header["tuning"]
            self.tuning = Tuning.preset(preset if preset in PRESETS else "arcade").replace(
                {key: value for key, value in values.items() if key in KNOBS}
            )
            self._changes = Changes(self._header, numbers)
            self._gather(rest[:-1] if self.is_complete else rest)
        except _TooLongError:
            raise container.too_long(self._path) from None
        except _MALFORMED as error:
            raise container.damaged(self._path, error) from None
        self.ticks, self.seconds = len(self._inputs), float(self._times[-1])

    def _gather(self, chunks: list[container.Chunk]) -> None:
        if sum(checks.whole_number(facts["ticks"], "ticks") for facts, _ in chunks) > MOST_TICKS:
            raise _TooLongError
        named = self._header.get("layout")
        layout = ticks.FIRST_LAYOUT if named is None else ticks.Layout(**named)
        inputs = [np.empty((0, sum(ticks.LAYOUT.inputs.values())))]
        sums = [np.empty(0, np.uint16)]
        start = checks.rows([self._header["start"]], "start", sum(layout.path.values()))
        paths = [ticks.current_path(start, layout)]
        self._calls: dict[int, list[list[Any]]] = defaultdict(list)
        self._events: dict[int, list[dict[str, Any]]] = defaultdict(list)
        # Each run of ticks' bends, by the first tick of the run.
        self._bends = [(0, _fixed_bends(self._header.get("bends", [[], []])))]
        done = 0
        jumps: dict[int, float] = {}
        for facts, whole in chunks:
            own_calls, data = self._changes.read(facts, whole)
            for tick, call in own_calls:
                self._calls[done + tick].append(call)
            if facts["ticks"] == 0:
                continue
            for tick, time in facts.get("world_times", ()):
                if tick not in range(facts["ticks"]):
                    raise ValueError("a time has no tick")
                jumps[done + int(tick)] = checks.number(time, "the world's time", least=0.0)
            bends, numbers = ticks.decode_bends(
                data, facts["ticks"], facts.get("bend_room", [0, 0])
            )
            self._bends.append((done + 1, bends))
            for columns, more in zip(
                (inputs, paths, sums), ticks.decode(numbers, facts["ticks"], layout), strict=True
            ):
                columns.append(more)  # type: ignore[attr-defined]
            for tick, kind, reason, hand, *point, speed in facts["events"]:
                if kind not in _KINDS:
                    continue
                where = {"point": checks.vector(point, "point"), "speed": float(speed)}
                self._events[done + tick + 1].append(
                    {"kind": EventKind(kind), "reason": reason, "hand": hand, **where}
                )
            # In version 1 bends did not slide, and were listed whenever they changed.
            for tick, both in facts.get("bends", ()):
                self._bends.append((done + tick + 1, _fixed_bends(both)))
            done += facts["ticks"]
        self._inputs, self._positions = np.concatenate(inputs), np.concatenate(paths)
        self._sums = np.concatenate(sums)
        rates = np.full(done, self.tuning.tick_rate)
        for tick, calls in sorted(self._calls.items()):
            for name, *arguments in calls:
                if name == "tuning" and "tick_rate" in arguments[0]:
                    rates[tick:] = checks.positive(arguments[0]["tick_rate"], "tick_rate")
        self._times = np.concatenate([[0.0], np.cumsum(1.0 / rates)])
        first = checks.number(self._header.get("world_time", 0.0), "the world's time", least=0.0)
        self._world_times = ticks.world_times(first, jumps, 1.0 / rates)

    def state_at(self, seconds: float, since: float | None = None) -> State:
        """The stored path at any time, to half a millimetre, with the events after `since`.

        It needs neither the level nor the physics that made it, and has no forces.
        """
        time = min(checks.number(seconds, "seconds", least=0.0), self.seconds)
        tick = self._tick_at(time)
        later = min(tick + 1, self.ticks)
        start, end = self._body(tick), self._body(later)
        if later > tick and np.abs(np.subtract(end.position, start.position)).max() < _LEAP:
            data = blend(start.memory, end.memory, (time - start.time) / (end.time - start.time))
        else:
            data = bytes(start.memory)
        first = tick + 1 if since is None else self._tick_at(checks.number(since, "since")) + 1
        return State(
            data,
            {},
            tuple(event for each in range(first, tick + 1) for event in self._events_of(each)),
        )

    def input_at(self, seconds: float) -> Input:
        tick = min(self._tick_at(checks.number(seconds, "seconds", least=0.0)), self.ticks - 1)
        return ticks.input_at(self._inputs[tick]) if self.ticks else Input()

    def world(self, level: PathLike | None = None) -> World:
        """A new world as it was at the start, with its motion. Give `level` if its file moved."""
        return self._rebuilder(level).world

    def world_at(self, seconds: float, level: PathLike | None = None) -> World:
        """The world with its parts where the hero saw them, to draw beside `state_at(seconds)`.

        Every call gives the same `World`, taken to that moment, so it is cheap on each frame.
        """
        time = min(checks.number(seconds, "seconds", least=0.0), self.seconds)
        tick = self._tick_at(time)
        if time - self._times[tick] > 1e-9:
            tick += 1
        early = self._times[tick] - time
        shown = max(float(self._world_times[tick] - (early if early > 1e-9 else 0.0)), 0.0)
        with self._reading():
            if self._playhead is None:
                calls = {tick: of_the_world(each) for tick, each in self._calls.items()}
                self._playhead = Playhead(
                    self._rebuilder(level), {tick: each for tick, each in calls.items() if each}
                )
            self._playhead.seek(tick, shown)
        return self._playhead.world

    def verify(self, level: PathLike | None = None) -> int | None:
        """Run it again. Returns the first tick that differs by so much as a bit, or `None`."""
        matched = sum(1 for _ in self._matching_bodies(self._rebuilder(level)))
        return None if matched == self.ticks + 1 else matched

    @contextmanager
    def _reading(self) -> Iterator[None]:
        try:
            yield
        except SilklineError:
            raise
        except _MALFORMED as error:
            raise container.damaged(self._path, error) from None

    def _rebuilder(self, level: PathLike | None) -> Rebuilder:
        with self._reading():
            return Rebuilder(self._level_finder.world(level), self._changes)

    def _matching_bodies(self, rebuilder: Rebuilder) -> Iterator[bytes]:
        """The start, and then each tick run again for as long as it matches."""
        try:
            position, velocity, facing = self._header["birth"]
            hero = Swinger(rebuilder.world, position, velocity, facing, self.tuning)
            for tick in range(self.ticks + 1):
                if tick > 0:
                    hero.step(ticks.input_at(self._inputs[tick - 1]))
                    if ticks.checksums(columns_of(FullBody, hero._now))[0] != self._sums[tick - 1]:
                        return
                    yield hero._now
                for call in self._calls.get(tick, ()):
                    if call[0] in WORLD_CALLS:
                        rebuilder.run([call])
                    else:
                        _call(hero, call[0], call[1:])
                if tick == 0:
                    yield hero._now
        except SilklineError:
            # A call that this release refuses, such as another's snapshot, is a difference.
            return
        except _MALFORMED as error:
            raise container.damaged(self._path, error) from None

    def _tick_at(self, seconds: float) -> int:
        return max(int(np.searchsorted(self._times, seconds + 1e-9)) - 1, 0)

    def _events_of(self, tick: int) -> Iterator[Event]:
        return (Event(time=float(self._times[tick]), **each) for each in self._events.get(tick, ()))

    def _body(self, tick: int) -> FullBody:
        first, both = self._bends[bisect.bisect(self._bends, tick, key=lambda each: each[0]) - 1]
        bends = [each.at(tick - first) for each in both]
        body = ticks.body_at(self._positions[tick], float(self._times[tick]), bends)
        body.frame.time = float(self._world_times[tick])
        return body


def _fixed_bends(both: Any) -> list[ticks.Bends]:
    left, right = (checks.rows(each, "bends", 3) for each in both)
    return [ticks.Bends(np.array([len(each)]), each[None]) for each in (left, right)]


def _call(hero: Swinger, name: str, arguments: list[Any]) -> None:
    if name in _METHODS:
        getattr(hero, name)(*arguments)
    elif name in _PROPERTIES:
        setattr(hero, name, arguments[0])
    elif name == "tuning":
        hero.tuning = hero.tuning.replace(arguments[0])
    elif name == "restore":
        hero.restore(bytes.fromhex(arguments[0]))
        # A loose anchor is stored where it was at the tick, with the time owed taken off already.
        hero._clock.owed = 0.0
    else:
        raise BadValueError(f"This release has no call named {name!r}.")
