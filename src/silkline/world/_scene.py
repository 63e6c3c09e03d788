"""Owns the memory of a world's geometry, and changes it one part at a time."""

import copy
import math
import struct
import threading
import weakref
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

import numpy as np

from silkline._core.collision.geometry import (
    EVERY_PART,
    NO_MOVER,
    NO_PART,
    Branch,
    Clock,
    Geometry,
    Mover,
    Node,
    Outlook,
    PartFlags,
    Triangle,
)
from silkline._core.collision.orders import OrderKind, PartOrder, fit_now, obey_orders
from silkline._core.collision.poses import AT_REST, Pose, pose_on
from silkline._core.entries import pose_of_part
from silkline._core.runtime.record import Table, copy_record, handle_to, pointer_to
from silkline.world._facts import Facts
from silkline.world._holdings import Holdings
from silkline.world._part_tree import PartTree
from silkline.world._pool import Pool

# Until a character has been stepped, in seconds.
USUAL_TICK = 1.0 / 120.0
# Orders wait to be passed to the kernels together, but no more than this many.
MOST_WAITING = 4096
# As a `PartOrder`.
pack_order = struct.Struct("2q8d").pack


_NO_OUTLOOK = Table(Outlook, 1)


class _View(Geometry):
    """A `Geometry` that can pass a door. It keeps its tables alive."""

    _as_parameter_: Any
    pointer: Any


class Scene:
    def __init__(self) -> None:
        self._nodes, self._triangles, self._parts = Pool(Node), Pool(Triangle), Pool(PartFlags)
        self._branches, self._movers, self._clocks = Pool(Branch), Pool(Mover), Pool(Clock)
        self._tree = PartTree(self._nodes, self._branches)
        self._holdings = Holdings(self._nodes, self._branches, self._triangles)
        self._facts: dict[int, Facts] = {}
        # The row of each part that has a pose. The rest are fixed.
        self.mover_rows: dict[int, int] = {}
        self._has_new_movers, self._most_parts = False, 0
        self._waiting: list[bytes] = []
        # Each is given the orders that are about to be obeyed, as the bytes of `PartOrder`s.
        self.listeners: list[Callable[[bytes], None]] = []
        self._lock = threading.RLock()
        self._view: _View | None = None
        # NO_PART is always present, so that a rope to a point in the air is never freed.
        nothing = self._parts.table[self._parts.take(1)]
        nothing.present, nothing.friction = True, 1.0
        self._branches.take(1)
        self._movers.take(1)
        self._clocks.take(1)
        clock = self.clock
        clock.revision, clock.only, clock.tick = 1, EVERY_PART, USUAL_TICK
        clock.horizon = clock.last_jump = -math.inf

    @property
    def clock(self) -> Clock:
        return self._clocks.table[0]

    @property
    def view(self) -> Geometry:
        """The geometry as it is now. No part comes or goes in it while anyone holds it."""
        if self._waiting:
            self.obey()
        return self._view or self._new_view()

    def pose_of(self, part: int, time: float | None) -> Pose:
        if part not in self.mover_rows:
            return AT_REST
        if self._view is None and not self._waiting and self._facts[part].host == NO_PART:
            # While parts are being added, a new view for each would make the work quadratic.
            time = self.clock.time if time is None else time
            return pose_on(self._movers.table[self.mover_rows[part]].path, time, time)
        view = self.view
        return pose_of_part(view, part, view.clock.time if time is None else time)

    def _new_view(self) -> Geometry:
        with self._lock:
            if self._view is None:
                if self._has_new_movers:
                    self._plant_movers()
                tables = [pool.table for pool in self._pools()]
                view = _View(*tables[:-1], self.clock, _NO_OUTLOOK[0], self._tree.root())  # type: ignore[call-arg, arg-type]
                addresses = (table.address for table in [*tables, _NO_OUTLOOK])
                view._as_parameter_ = handle_to(Geometry, *addresses, view.root)
                view.pointer = pointer_to(view)
                if self.mover_rows:
                    fit_now(view)
                self._view = view
            return self._view

    def _pools(self) -> tuple[Pool[Any], ...]:
        return self._nodes, self._branches, self._triangles, self._parts, self._movers, self._clocks

    def _plant_movers(self) -> None:
        """Give the movers' tree its leaves. The kernels do the rest."""
        clock, count = self.clock, len(self.mover_rows)
        if clock.mover_count:
            self._nodes.give_back(clock.first_node, 2 * clock.mover_count - 1)
        if count:
            clock.first_node = first = self._nodes.take(2 * count - 1)
            leaves = self._nodes.table.columns[first + count - 1 : first + 2 * count - 1]
            leaves["left"], leaves["right"] = np.fromiter(self.mover_rows.values(), np.int64), -1
        clock.mover_count, clock.mover_rows = count, self._movers.end
        clock.fitted_from, clock.fits_since_sorting, self._has_new_movers = math.inf, 0, False

    @contextmanager
    def _changing(self) -> Iterator[None]:
        with self._lock:
            readers = self._view and weakref.ref(self._view._as_parameter_)
            self._view = None
            if readers and readers() is not None:
                # Another thread is walking the tree, and half a change could lead it anywhere.
                for pool in self._pools():
                    pool.reallocate(len(pool.table))
            self.clock.revision += 1
            yield

    def order(self, part: int, order: bytes) -> None:
        """It is obeyed before the geometry is next looked at, and so at the present time."""
        if part not in self.mover_rows:
            self.set_free(part, True)
        self._waiting.append(order)
        if len(self._waiting) >= MOST_WAITING:
            self.obey()

    def begin_frame(self, seconds: float) -> None:
        if self.mover_rows:
            self._waiting.append(pack_order(OrderKind.FRAME, NO_PART, *[0.0] * 7, seconds))
            self.obey()
        # Within a frame, a part that is moved is timed by the ticks.
        self.clock.frame_time = 0.0

    def obey(self) -> None:
        with self._lock:
            waiting, self._waiting = self._waiting, []
            if waiting:
                self.obey_packed(b"".join(waiting))

    def obey_packed(self, orders: bytes) -> None:
        for listener in self.listeners:
            listener(orders)
        table = Table.copy_of(PartOrder, orders)
        obey_orders(self.view, table, len(table))

    def add(self, facts: Facts, part: int | None = None) -> int:
        """Returns the part's number: a new one, unless it is given one that it had before."""
        built = self._holdings.build(facts.shape)
        with self._changing():
            part = self._parts.take(1) if part is None else part
            holding, flags = self._holdings.hold(facts.shape, built), self._parts.table[part]
            flags.first_triangle, flags.triangle_count = holding[:2]
            flags.present, flags.takes_web, flags.wall_run = True, facts.takes_web, facts.wall_run
            flags.friction, flags.bounce, flags.mover = facts.friction, facts.bounce, NO_MOVER
            self._facts[part] = facts
            self._enter(part, is_free=facts.pose is not None)
        return part

    def remove(self, part: int) -> None:
        self.obey()
        with self._changing():
            self._leave(part)
            self._holdings.let_go(self._facts.pop(part).shape)
            self._parts.table[part].present = False

    def set_free(self, part: int, is_free: bool) -> None:
        """Take a part from the fixed ones to the movers, or back."""
        with self._changing():
            self._leave(part)
            self._enter(part, is_free)

    def _enter(self, part: int, is_free: bool) -> None:
        facts = self._facts[part]
        holding = self._holdings[facts.shape]
        if not is_free:
            first, count = holding[:2]
            self._triangles.table.columns["part"][first : first + count] = part
            if count:
                self._tree.insert(holding.node)
            return
        row = self.mover_rows[part] = self._parts.table[part].mover = self._movers.take(1)
        mover, now = self._movers.table[row], self.clock.time
        copy_record(mover, Mover.blank())
        mover.part, mover.root, mover.force, mover.host = (
            part,
            holding.node,
            facts.force,
            facts.host,
        )
        mover.is_zone, mover.is_grapple_point = facts.kind == "zone", facts.kind == "grapple point"
        motion = mover.path.motions[0]
        mover.path.count, mover.path.called_at = 1, max(now, self.clock.frame_time)
        # It has rested here from the first, so that a teleport is a motion of its own.
        motion.starts_at = motion.ends_at = -1.0
        motion.position, motion.rotation = facts.pose or AT_REST
        self._count(mover, 1)

    def _leave(self, part: int) -> None:
        if row := self.mover_rows.pop(part, NO_MOVER):
            self._count(self._movers.table[row], -1)
            self._movers.table[row].is_grapple_point = False
            self._movers.give_back(row, 1)
            self._parts.table[part].mover = NO_MOVER
        elif (holding := self._holdings[self._facts[part].shape]).triangle_count:
            self._tree.remove(holding.node)

    def _count(self, mover: Mover, change: int) -> None:
        self.clock.zone_count += change * mover.is_zone
        self.clock.grapple_count += change * mover.is_grapple_point
        self._has_new_movers = True

    def grapples_on(self, part: int) -> list[int]:
        if not self.clock.grapple_count:
            return []
        movers = self._movers.table.columns[: self._movers.end]
        return sorted(
            movers["part"][movers["is_grapple_point"] & (movers["host"] == part)].tolist()
        )

    def paths(self, parts: list[int]) -> Any:
        """A copy of some movers' `Path`s, as a structured array."""
        self.obey()
        return self._movers.table.columns["path"][[self.mover_rows[part] for part in parts]]

    def latest_motions(self, rows: Any) -> Any:
        """A copy of the `Motion` that each of some rows of movers is in, as a structured array."""
        self.obey()
        paths = self._movers.table.columns["path"]
        return paths["motions"][rows, paths["count"][rows] - 1]

    def set_paths(self, parts: list[int], paths: Any) -> None:
        self.obey()
        with self._changing():
            self._movers.table.columns["path"][[self.mover_rows[part] for part in parts]] = paths
            self.clock.fitted_from = math.inf

    @property
    def part_count(self) -> int:
        """How many part numbers have been given out."""
        return self._parts.end

    @property
    def part_room(self) -> int:
        """How many numbers have ever been given out, at one time."""
        return max(self._most_parts, self._parts.end)

    def skip_to_part(self, number: int) -> None:
        """Make `number` the next to be given out, as if those before it had come and gone."""
        with self._changing():
            self._parts.take(max(number - self.part_count, 0))

    def rewind_to_part(self, number: int) -> None:
        """Give out numbers from this one again. None of them is present."""
        with self._changing():
            self._most_parts = self.part_room
            self._parts.end = min(number, self._parts.end)

    def twin(self) -> "Scene":
        with self._lock:
            return copy.deepcopy(self)

    def __getstate__(self) -> dict[str, Any]:
        self.obey()
        own = ("_lock", "_view", "listeners")
        return {name: each for name, each in vars(self).items() if name not in own}

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state, _lock=threading.RLock(), _view=None, listeners=[])
