"""Where rides are run: on this machine's cores, or on a Dask cluster."""

import multiprocessing
import pickle
import signal
import sys
from collections.abc import Iterator, Mapping
from concurrent.futures import Executor, Future, ProcessPoolExecutor
from contextlib import AbstractContextManager, contextmanager
from typing import Any, NamedTuple

from silkline._core.runtime.library import kernels_digest
from silkline._system.threads import cores
from silkline._version import __version__
from silkline.errors import SilklineError, needs_extra
from silkline.lab import _worker_start, suite
from silkline.levels.level import Level
from silkline.levels.terrain import ground
from silkline.riders.routes import Route
from silkline.spatial.checks import Floats
from silkline.tuning import Tuning
from silkline.world import World

BUILD = f"{__version__} ({kernels_digest()})"
CONNECT_SECONDS = 10
MOST_WORLDS_KEPT = 256
# A process pool on Windows refuses more.
MOST_ON_WINDOWS = 61


class Terrain(NamedTuple):
    """All of a level that a ride needs, so that a worker needs none of our files."""

    triangles: Floats
    has_ground: bool
    is_rounded: bool = False
    terrain: ground.Terrain | None = None


class Job(NamedTuple):
    build: str
    level: str
    route: Route
    tuning: Tuning
    runs: int
    steady_only: bool


class Workers(NamedTuple):
    executor: Executor
    # For each level, what to pass to `run_job` as its terrain.
    terrains: Mapping[str, Any]


_worlds: dict[str, World] = {}


def world_of(level: str, terrain: Terrain | None) -> World:
    world = _worlds.get(level)
    if world is None:
        assert terrain is not None
        if len(_worlds) >= MOST_WORLDS_KEPT:
            _worlds.clear()
        made = Level(**terrain._asdict())
        world = _worlds[level] = World._from_level(made)
    return world


def run_job(job: Job, terrain: Terrain | None) -> suite.Tally:
    if job.build != BUILD:
        raise SilklineError(
            f"A worker has Silkline {BUILD}, and this is {job.build}. Install the same one on all."
        )
    course = suite.Course("", world_of(job.level, terrain), job.route)
    return suite.ride_course(course, job.tuning, job.runs, job.steady_only)


class _Pool(ProcessPoolExecutor):
    def submit(self, *call: Any, **named: Any) -> Future[Any]:
        """This may start a worker, which inherits a blocked Ctrl+C until it can ignore it."""
        if sys.platform == "win32":
            return super().submit(*call, **named)
        before = signal.pthread_sigmask(signal.SIG_BLOCK, {signal.SIGINT})
        try:
            return super().submit(*call, **named)
        finally:
            signal.pthread_sigmask(signal.SIG_SETMASK, before)


def _local_count() -> int:
    return min(cores(), MOST_ON_WINDOWS) if sys.platform == "win32" else cores()


@contextmanager
def _local(terrains: Mapping[str, Terrain]) -> Iterator[Workers]:
    context = multiprocessing.get_context("spawn")
    theirs, ours = context.Pipe(duplex=False)
    pool = _Pool(_local_count(), context, _worker_start.start, (theirs, pickle.dumps(terrains)))
    with theirs, ours, pool:
        try:
            yield Workers(pool, dict.fromkeys(terrains))
        except BaseException:
            # This ends the workers, and so the pool does not wait for the rides under way.
            ours.close()
            raise


@contextmanager
def _cluster(terrains: Mapping[str, Terrain], address: str) -> Iterator[Workers]:
    with needs_extra("tune"):
        import distributed
    try:
        client = distributed.Client(address, timeout=CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError, TypeError) as error:
        raise SilklineError(
            f"Cannot reach a Dask scheduler at {address!r} ({error}). Start one with `dask "
            "scheduler`, and give the address that it prints."
        ) from None
    with client:
        # As tasks, and not scattered data, so that the scheduler can make up for a lost worker.
        shared = {level: client.submit(Terrain, *terrain) for level, terrain in terrains.items()}
        yield Workers(client.get_executor(pure=False), shared)


def hired(
    terrains: Mapping[str, Terrain], scheduler: str | None
) -> AbstractContextManager[Workers]:
    return _local(terrains) if scheduler is None else _cluster(terrains, scheduler)
