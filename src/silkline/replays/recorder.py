"""`Recorder`: writes a hero's life to a file as it happens."""

import logging
import os
import weakref
from contextlib import suppress
from pathlib import Path
from types import TracebackType
from typing import Any, NoReturn

import numpy as np

from silkline._core.roster import FullBody
from silkline._core.runtime.record import columns_of
from silkline._system.files import PathLike, explained, file_error, real_path, replacing, writable
from silkline._system.threads import uninterrupted
from silkline._version import __version__
from silkline.errors import BadValueError, FileError
from silkline.input import Input
from silkline.replays import changes, container, level_path, motion, ticks
from silkline.replays.catalogue import Describer
from silkline.replays.world_log import WorldLog, start_of
from silkline.spatial.checks import expect
from silkline.state import State
from silkline.swinger import Swinger

# Play is written in pieces this long, in seconds, which is the most that a crash can lose.
CHUNK_SECONDS = 0.75
# Or sooner, once this many calls or bytes of orders wait, so that no write holds a frame up for
# long, and a world that goes on without its hero does not fill the memory.
MOST_CALLS, MOST_ORDER_BYTES = 2000, 1_000_000


class _Writer:
    """Apart from the recorder, so that it can finish the file when the program exits.

    It never raises. A write that fails sets `error`, and is the last.
    """

    def __init__(self, path: Path, header: bytes, describer: Describer) -> None:
        self.path, self.process, self.describer = path, os.getpid(), describer
        self.error: FileError | None = None
        # Each tick's command and body, as one item, so that Ctrl+C cannot part them.
        self.ticks: list[tuple[bytes, bytes]] = []
        self.calls: list[list[Any]] = []
        self.order_bytes = 0
        self.seconds = self.seconds_written = 0.0
        opening = container.opening() + container.framed(header)
        self.size, self.unpacked = len(opening), len(header)
        with replacing(path) as scratch:
            scratch.write_bytes(opening)
        with explained("write", path):
            # With a buffer, what a failed write left in it would come out with the next.
            self.stream = path.open("ab", buffering=0)

    def flush(self) -> None:
        with uninterrupted():
            if self.ticks or self.calls:
                self._write(self._content())
            self.seconds_written += self.seconds
            self.ticks, self.calls, self.seconds, self.order_bytes = [], [], 0.0, 0

    def finish(self) -> None:
        with uninterrupted():
            self.flush()
            self._write(container.content({"end": True}))
            try:
                self.stream.close()
            except OSError as error:
                self._stop(str(file_error("write", self.path, error)))

    def finish_unasked(self) -> None:
        """Nobody called `close`, so there is nobody to raise to."""
        self.finish()
        if self.error:
            logging.getLogger("silkline").warning("%s", self.error)

    def _write(self, content: bytes) -> None:
        # A forked child has the same open file, which is its parent's to write.
        if self.error or os.getpid() != self.process:
            return
        rest = memoryview(container.framed(content, self.order_bytes >= MOST_ORDER_BYTES))
        size, unpacked = self.size + len(rest), self.unpacked + len(content)
        if size > container.MOST_BYTES or unpacked > container.MOST_UNPACKED:
            self._stop(f"{self.path} is as long as a replay can be. Begin another.")
            return
        try:
            while rest:
                rest = rest[self.stream.write(rest) :]
            self.size, self.unpacked = size, unpacked
        except OSError as error:
            # If this fails too, the file reads as one that is cut short.
            with suppress(OSError):
                self.stream.truncate(self.size)
            self._stop(str(file_error("write", self.path, error)))

    def _stop(self, cause: str) -> None:
        kept = f"The recording has stopped, and holds its first {self.seconds_written:.1f} s."
        self.error = self.error or FileError(f"{cause} {kept}")

    def _content(self) -> bytes:
        facts, numbers = changes.encode(self.calls, self.describer)
        facts["ticks"] = len(self.ticks)
        if not self.ticks:
            return container.content(facts, numbers)
        commands, each_body = zip(*self.ticks, strict=True)
        bodies = columns_of(FullBody, b"".join(each_body))
        events = [
            [
                tick,
                event.kind,
                event.reason,
                event.hand,
                *np.round([*event.point, event.speed], 3).tolist(),
            ]
            for tick in np.flatnonzero(bodies["log"]["told"]).tolist()
            for event in State(each_body[tick], {}).events
        ]
        rooms, bends = ticks.encode_bends(ticks.bends_of(bodies))
        facts |= {"events": events, "bend_room": rooms, "world_times": ticks.time_jumps(bodies)}
        return container.content(facts, numbers + bends + ticks.encode(b"".join(commands), bodies))


def _header(hero: Swinger, path: Path, notes: Any, describer: Describer) -> bytes:
    world, body = hero.world, columns_of(FullBody, hero._now)
    level = world._identity()
    start, numbers = changes.encode(start_of(world), describer)
    if "file" in level:
        folder, home = real_path(path).parent, level_path.home_folder()
        level |= level_path.relative(Path(level["file"]), folder, home)
        if "terrain" in level:
            level["terrain"] = level_path.relative(Path(level["terrain"]["file"]), folder, home)
    facts = {
        "release": __version__,
        "layout": ticks.LAYOUT._asdict(),
        "level": level,
        **start,
        "order_kinds": motion.ORDER_KINDS,
        "part_count": world._scene.part_room,
        "world_time": hero._body.frame.time,
        "tuning": [hero.tuning._preset, hero.tuning.as_dict()],
        "birth": hero._birth,
        "start": ticks.path_of(body)[0],
        "bends": [each.at(0) for each in ticks.bends_of(body)],
        "notes": notes,
    }
    try:
        return container.content(facts, numbers)
    except (TypeError, ValueError, RecursionError) as error:
        raise BadValueError(
            f"The notes cannot be kept: {error}. Use numbers, text, lists, and dicts with text "
            "for keys."
        ) from None


class Recorder:
    """Records every tick of `hero`, and every call that changes it or its world, until `close()`.

    It is a context manager. `notes` is anything that JSON can hold, and comes back as
    `Replay.notes`. A write that fails ends the recording, and not the play: see `error`.
    """

    def __init__(self, hero: Swinger, path: PathLike, notes: Any = None) -> None:
        expect(hero, Swinger, "hero", "Swinger(world)")
        self._hero, world, file = hero, hero.world, writable(path)
        start, newborn = hero.snapshot(), Swinger(world, *hero._birth, hero.tuning)
        describer = Describer(world._level_parts)
        self._writer = _Writer(file, _header(hero, file, notes, describer), describer)
        self._finish = weakref.finalize(self, self._writer.finish_unasked)
        self._log = WorldLog(world, self._note)
        if newborn.snapshot() != start:
            self._called("restore", start.hex())
        hero._recorders.append(self)

    @property
    def error(self) -> FileError | None:
        """Why the recording stopped early, or `None`. What was written before is a valid replay."""
        return self._writer.error

    def close(self) -> None:
        """Finish the file. The first call raises `error`, if there is one."""
        if self._finish.detach():
            self._hero._recorders.remove(self)
            self._log.close()
            self._writer.finish()
            if self.error:
                raise self.error

    def __enter__(self) -> "Recorder":
        return self

    def __exit__(
        self, kind: type | None, error: BaseException | None, trace: TracebackType | None
    ) -> None:
        try:
            self.close()
        except FileError as failure:
            if error is None:
                raise
            # It must not hide the error that is already on its way.
            error.add_note(str(failure))

    def __reduce__(self) -> NoReturn:
        raise BadValueError(
            "A Recorder cannot be copied or pickled, as it holds an open file. Copy the hero, "
            "and give the copy a Recorder of its own."
        )

    def _stepping(self) -> None:
        self._log.catch_up()

    def _stepped(self, input: Input, body: bytes) -> None:
        self._log.stepped()
        writer = self._writer
        if writer.error:
            return
        writer.ticks.append((bytes(input._packed), body))
        writer.seconds += 1.0 / self._hero.tuning.tick_rate
        if writer.seconds >= CHUNK_SECONDS:
            writer.flush()

    def _called(self, name: str, *arguments: Any) -> None:
        self._log.catch_up()
        self._note(name, *arguments)

    def _note(self, name: str, *arguments: Any) -> None:
        writer = self._writer
        if writer.error:
            return
        writer.calls.append([len(writer.ticks), name, *arguments])
        writer.order_bytes += len(arguments[0]) if name == "orders" else 0
        if len(writer.calls) >= MOST_CALLS or writer.order_bytes >= MOST_ORDER_BYTES:
            writer.flush()
