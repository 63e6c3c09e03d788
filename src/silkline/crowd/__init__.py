"""`Crowd`: any number of characters, stepped together."""

import copy
import reprlib
import time
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from silkline._core import batch, stepping
from silkline._core.model import body as core
from silkline._core.packed_knobs import side_by_side
from silkline._core.ropes import laws
from silkline._core.roster import FullBody
from silkline._core.runtime.crew import together
from silkline._core.runtime.record import Table, code_of
from silkline._system.threads import cores, new_lock, uninterrupted
from silkline.crowd._input import CrowdInput, spread
from silkline.crowd._store import Store
from silkline.crowd._turns import Turns
from silkline.errors import BadValueError, suggest
from silkline.spatial import checks
from silkline.spatial.checks import Floats, expect
from silkline.state import EventKind, Mode, State
from silkline.swinger._checks import LEAST_LEVEL, check_reach, hand_number, level_facing
from silkline.tuning import Tuning
from silkline.world import World

# A row's number, several, a mask or a slice. None is all of them.
Selection = ArrayLike | slice | None
Indices = NDArray[np.int64]
# The arguments of `step_rows` that stay the same throughout a step.
Given = tuple[Any, ...]

# With less than this for each, in ticks of one body, more threads cost more than they save.
TICKS_A_THREAD = 400
MOST_TICKS = 10**9
# A long step goes in rounds, and Ctrl+C is heard between them. The first has this many ticks of
# one body, and the rest are sized to take these seconds.
FIRST_ROUND, ROUND_SECONDS = 10_000, 0.1
# One tick is long too if many rows all seek an anchor in it. So a round goes in blocks, of this
# many rows for each core.
BLOCK = 5000
_MODE_NAMES = np.array([mode.value for mode in Mode], "U12")


def _frozen(column: NDArray[Any]) -> NDArray[Any]:
    """A copy, which the next step leaves alone, and into which a write is an error."""
    result = column.copy()
    result.flags.writeable = False
    return result


class Crowd(CrowdInput):
    """Characters that share a world and pass through each other. Each is a row of every array.

    Write the arrays `move`, `look`, `swing` and the rest, call `step`, and read `positions`.
    A row gives the same bits as a lone `Swinger`. `tuning` is one for all, or one each.
    """

    __slots__ = (
        "__weakref__",
        "_held",
        "_knobs",
        "_leans",
        "_lock",
        "_store",
        "_tunings",
        "_turns",
        "_unfinished",
        "_world",
    )

    def __init__(
        self,
        world: World,
        positions: ArrayLike,
        velocities: ArrayLike | None = None,
        tuning: Tuning | Sequence[Tuning] | None = None,
        facings: ArrayLike = (0.0, 1.0, 0.0),
    ) -> None:
        expect(world, World, "world", "World.city()")
        count = len(checks.rows(positions, "positions", 3))
        super().__init__(count)
        self._world, self._lock = world, new_lock()
        # An owner that reads no rotation may turn this off.
        self._leans = True
        # The blocks of rows that have yet to run the present round.
        self._unfinished: deque[Callable[[], None]] = deque()
        self._store, self._held = Store(count), Table(stepping.Member, count)
        self._tunings: list[Tuning] = []
        new = FullBody.blank()
        new.frame.time = new.frame.last_time = new.frame.level_at = world.time
        batch.renew_rows(*self._store.tables, new, Table.of(batch.Chosen, row=np.arange(count)))
        self.tuning = Tuning.preset("arcade") if tuning is None else tuning
        self.teleport(positions, velocities, facings)

    def __len__(self) -> int:
        return len(self._store.outlines)

    @property
    def world(self) -> World:
        return self._world

    @property
    def tuning(self) -> Tuning | Sequence[Tuning]:
        """One for all, or a tuple of one each where they differ."""
        with self._whole():
            if len(self._tunings) == 1:
                return self._tunings[0]
            return tuple(self._tunings[each] for each in self._tuning_numbers)

    @tuning.setter
    def tuning(self, tuning: Tuning | Sequence[Tuning]) -> None:
        is_many = isinstance(tuning, Sequence) and not isinstance(tuning, str)
        is_many = is_many or (isinstance(tuning, np.ndarray) and tuning.ndim > 0)
        given: list[Any] = list(tuning) if is_many else [tuning]  # type: ignore[arg-type]
        if is_many and len(given) != len(self):
            raise BadValueError(
                f"There are {len(given)} tunings for {len(self)} characters. Give one each, or one "
                "for all."
            )
        distinct = list({id(each): each for each in given}.values()) or [Tuning()]
        for each in distinct:
            expect(each, Tuning, "tuning", 'Tuning.preset("arcade")')
        rates = sorted({each.tick_rate for each in distinct})
        if len(rates) > 1:
            raise BadValueError(
                f"A crowd has one tick rate, but these tunings have {rates[0]:g} and {rates[-1]:g} "
                "Hz. Give them the same tick_rate."
            )
        numbers = {id(each): number for number, each in enumerate(distinct)}
        with self._whole():
            was_euler = self._by_row([each.lean.is_euler for each in self._tunings or distinct])
            self._tuning_numbers[:] = [numbers[id(each)] for each in given]
            self._tunings = distinct
            self._knobs = side_by_side([each._packed for each in distinct])
            self._turns = Turns(len(self), distinct)
            is_euler = self._by_row([each.lean.is_euler for each in distinct])
            if (is_euler != was_euler).any():
                changed = Table.of(batch.Chosen, row=self._rows(is_euler != was_euler))
                batch.carry_rotations_over(*self._store.tables, changed)

    @property
    def _tuning_numbers(self) -> Indices:
        return self._members.columns["tuning"]

    def _by_row(self, by_tuning: ArrayLike) -> NDArray[Any]:
        values: NDArray[Any] = np.asarray(by_tuning)[self._tuning_numbers]
        return values

    def step(self, ticks: int = 1, threads: int | None = None) -> None:
        """Run every row for some ticks, with its input held. By default, on the cores that pay.

        Ctrl+C stops it early. Rows that it leaves behind catch up when the crowd is next used.
        """
        # The last step has emptied the cache, so even a check that passes is slow to call.
        if not (ticks.__class__ is int and 0 <= ticks <= MOST_TICKS):
            ticks = checks.whole_number(ticks, "ticks")
            checks.number(ticks, "ticks", most=MOST_TICKS)
        count = len(self)
        if threads is None:
            threads = min(cores(), count * ticks // TICKS_A_THREAD) or 1
        elif not (threads.__class__ is int and threads >= 1):
            threads = checks.whole_number(threads, "threads", least=1)
        threads = min(threads, count) or 1
        with self._lock:
            self._finish_round()
            is_short = ticks == 0 or (count <= BLOCK and count * ticks <= FIRST_ROUND)
            if not is_short:
                # The arrays may be written to before every round has run.
                self._held.memory[:] = self._members.memory
            wishes = self._members if is_short else self._held
            scene = self._world._scene
            memory = scene.view, self._knobs, *self._store.tables
            given = *memory, self._members, wishes, self._turns.table, self._leans
            # Where no part moves the rows need not join in, and the step can make its own check.
            if (
                is_short
                and not scene.mover_rows
                and self._step_at_once(given, True, ticks, threads)
            ):
                return
            row = stepping.first_refused(wishes)
            if row != stepping.ALL_WELL:
                self._refuse(row)
            if is_short:
                stepping.join_rows(*memory, ticks)
                self._step_at_once(given, False, ticks, threads)
            else:
                self._step_in_rounds(given, ticks, threads)

    def _step_at_once(self, given: Given, must_check: bool, ticks: int, threads: int) -> bool:
        """False if the check refused a row, and so none was stepped."""
        self._turns.prepare(self._store, ticks)
        if not together(stepping.step_rows, range(len(self)), threads, *given, must_check, ticks):
            return False
        self._keep_time()
        return True

    def _step_in_rounds(self, given: Given, ticks: int, threads: int) -> None:
        happened = self._members.columns["happened"]
        so_far, size = np.zeros_like(happened), max(FIRST_ROUND // len(self), 1)
        block, count = BLOCK * min(threads, cores()), len(self)

        def run_block(size: int, start: int) -> None:
            end = min(start + block, count)
            rows = self._turns.rows(start, end)
            together(stepping.step_rows, range(start, end), threads, *given, False, size)
            so_far[rows] |= happened[rows]
            happened[rows] = so_far[rows]

        while ticks:
            size, began = min(size, ticks), time.perf_counter()
            stepping.join_rows(self._world._scene.view, self._knobs, *self._store.tables, size)
            self._turns.prepare(self._store, size)
            blocks = [partial(run_block, size, each) for each in range(0, count, block)]
            self._unfinished += [*blocks, self._keep_time]
            self._finish_round()
            ticks -= size
            growth = ROUND_SECONDS / max(time.perf_counter() - began, ROUND_SECONDS / 4.0)
            size = max(int(size * growth), 1)

    def _keep_time(self) -> None:
        stepping.keep_time_of_rows(self._world._scene.view, self._knobs, *self._store.tables)

    def _finish_round(self) -> None:
        while self._unfinished:
            with uninterrupted():
                self._unfinished.popleft()()

    @contextmanager
    def _whole(self) -> Iterator[None]:
        """Holds the lock, with every row at the same tick."""
        with self._lock:
            self._finish_round()
            yield

    def _read(self, name: str) -> Floats:
        with self._whole():
            return _frozen(self._store.outlines[name])

    @property
    def positions(self) -> Floats:
        """The capsules' centres, `(n, 3)`."""
        return self._read("position")

    @property
    def velocities(self) -> Floats:
        return self._read("velocity")

    @velocities.setter
    def velocities(self, velocities: ArrayLike) -> None:
        with self._whole():
            self._store.outlines["velocity"] = spread(velocities, "velocities", len(self), 3)

    @property
    def rotations(self) -> Floats:
        """The leans, `(n, 4)`, as (w, x, y, z)."""
        return self._read("rotation")

    @property
    def modes(self) -> NDArray[np.str_]:
        """Each row's `Mode`, as its text: `crowd.modes == "swing"` is a mask."""
        with self._whole():
            return _frozen(_MODE_NAMES[self._store.outlines["mode"]])

    def happened(self, kind: EventKind | str) -> NDArray[np.bool_]:
        """Which rows had an event of this kind, in any tick of the last `step`."""
        if not isinstance(kind, str) or kind not in list(EventKind):
            raise BadValueError(
                f"Unknown kind of event {kind!r}: {suggest(kind, map(str, EventKind))}"
            )
        with self._whole():
            bits = self._members.columns["happened"]
            return _frozen(bits & (1 << code_of(EventKind(kind))) != 0)

    def state(self, row: int) -> State:
        """All about one row, with its ropes, its forces and its last tick's events."""
        if not isinstance(row, int | np.integer) or isinstance(row, bool):
            raise BadValueError(f"row must be a whole number, not {reprlib.repr(row)}.")
        with self._whole():
            return State(bytes(self._store.body(int(self._rows(row)[0]))), self._world._parts)

    def _rows(self, rows: Selection) -> Indices:
        everyone = np.arange(len(self), dtype=np.int64)
        try:
            if rows is None or isinstance(rows, slice):
                return np.array(everyone if rows is None else everyone[rows])
            chosen = np.atleast_1d(rows)
            if chosen.ndim != 1:
                raise IndexError
            return everyone[chosen] if chosen.size else everyone[:0]
        except (IndexError, TypeError, ValueError):
            raise BadValueError(
                f"rows must be numbers under {len(self)}, a slice, or a mask of {len(self)} "
                f"booleans, not {reprlib.repr(rows)}."
            ) from None

    def teleport(
        self,
        positions: ArrayLike,
        velocities: ArrayLike | None = None,
        facings: ArrayLike | None = None,
        *,
        rows: Selection = None,
    ) -> None:
        """Put rows elsewhere, upright and with no rope. No `facings` keeps the headings."""
        chosen, still = self._rows(rows), (0.0, 0.0, 0.0)
        places = spread(positions, "positions", len(chosen), 3)
        motions = spread(still if velocities is None else velocities, "velocities", len(chosen), 3)
        ways = spread(still if facings is None else facings, "facings", len(chosen), 3)
        if facings is not None:
            level = np.hypot(ways[:, 0], ways[:, 1])
            for index in np.flatnonzero(level <= LEAST_LEVEL * np.abs(ways[:, 2])):
                level_facing(ways[index], f"facings[{index}]")
        moves = Table.of(batch.Teleport, row=chosen, position=places, velocity=motions, facing=ways)
        with self._whole():
            batch.teleport_rows(*self._store.tables, moves)

    def attach(
        self,
        points: ArrayLike,
        lengths: ArrayLike | None = None,
        hand: str = "right",
        *,
        rows: Selection = None,
    ) -> None:
        """Give rows a rope each, by default of the present distance."""
        chosen, number = self._rows(rows), hand_number(hand)
        anchors = spread(points, "points", len(chosen), 3)
        sizes = spread(0.0 if lengths is None else lengths, "lengths", len(chosen))
        if lengths is not None and len(sizes):
            checks.number(sizes.min(), "lengths", least=laws.SHORTEST, unit="m")
        with self._whole():
            distances = np.linalg.norm(anchors - self._store.outlines["position"][chosen], axis=1)
            longest = self._by_row([laws.longest_rope(each._knobs) for each in self._tunings])
            is_doubtful = (distances < laws.SHORTEST) | (distances > longest[chosen])
            for row, distance in zip(chosen[is_doubtful], distances[is_doubtful], strict=True):
                tuning = self._tunings[self._tuning_numbers[row]]
                check_reach(distance, lengths is not None, tuning, f"row {row}'s")
            ropes = Table.of(batch.Attachment, row=chosen, anchor=anchors, length=sizes)
            batch.attach_rows(
                self._world._scene.view, self._knobs, *self._store.tables, number, ropes
            )

    def release(self, hand: str | None = None, *, rows: Selection = None) -> None:
        """Let go of one hand's rope, or of both."""
        chosen = Table.of(batch.Chosen, row=self._rows(rows))
        with self._whole():
            for number in range(core.HANDS) if hand is None else [hand_number(hand)]:
                batch.release_rows(*self._store.tables, number, chosen)

    def add_impulse(self, impulses: ArrayLike, *, rows: Selection = None) -> None:
        """Blasts, in newton seconds. They act on the next tick."""
        chosen = self._rows(rows)
        blasts = spread(impulses, "impulses", len(chosen), 3)
        with self._whole():
            np.add.at(self._store.outlines["impulse"], chosen, blasts)

    def __getstate__(self) -> dict[str, Any]:
        with self._whole():
            return {
                "world": self._world,
                "tunings": tuple(self._tunings),
                "store": copy.copy(self._store),
                "members": self._members.memory.tobytes(),
                # A subclass may have some.
                "attributes": dict(getattr(self, "__dict__", {})),
            }

    def __setstate__(self, state: dict[str, Any]) -> None:
        # Built afresh, because each array is a view of one table's memory.
        self._world, self._lock, self._unfinished = state["world"], new_lock(), deque()
        self._store, self._leans = state["store"], True
        self._held = Table(stepping.Member, len(self))
        CrowdInput.__init__(self, len(self))
        self._members.memory[:] = np.frombuffer(state["members"], np.uint8)
        self._tunings = list(state["tunings"])
        self._knobs = side_by_side([each._packed for each in self._tunings])
        self._turns = Turns(len(self), self._tunings)
        getattr(self, "__dict__", {}).update(state["attributes"])

    def __deepcopy__(self, memo: dict[Any, Any]) -> "Crowd":
        twin = memo[id(self)] = object.__new__(type(self))
        state = self.__getstate__()
        twin.__setstate__(state | {"attributes": copy.deepcopy(state["attributes"], memo)})
        self._world._house(twin, memo)
        return twin

    def __repr__(self) -> str:
        return f"<Crowd of {len(self)}>"
