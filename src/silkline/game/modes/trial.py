"""The time trial: rings along a route, against the clock and a ghost."""

import contextlib
import weakref
from pathlib import Path
from typing import NamedTuple

import numpy as np

from silkline._core.maths.vector import DOWN, UP, clamp, dot, norm, right_of, unit
from silkline._system.files import discard
from silkline.errors import SilklineError
from silkline.game.modes import best_times, earlier_times
from silkline.game.modes.mode import Cue, Mode
from silkline.input import Input
from silkline.replays.recorder import Recorder
from silkline.replays.replay import Replay
from silkline.riders.rider import Autopilot, street_height
from silkline.riders.routes import Route
from silkline.spatial.values import Vec3
from silkline.swinger import Swinger
from silkline.world import World

RING_SPACING, RING_RADIUS = 110.0, 15.0
LOWEST_RING, HIGHEST_RING = 8.0, 28.0
# Passing a ring within this many metres, but not through it, costs these seconds.
NEAR_MISS, PENALTY = 70.0, 3.0
# The pace for each, in m/s over the whole route from a standing start.
MEDALS = (("Gold", 28.0), ("Silver", 23.0), ("Bronze", 16.0))


class Ring(NamedTuple):
    centre: Vec3
    facing: Vec3


def lay_rings(world: World, route: Route) -> list[Ring]:
    rings = []
    # The last is a little short of the end, which is often a wall or the water.
    last = max(route.length - 20.0, route.length / 2.0)
    for station in np.linspace(0.0, last, max(round(last / RING_SPACING), 1) + 1)[1:].tolist():
        before, here = (
            Autopilot(route, progress=max(station - 20.0, 0.0)),
            Autopilot(route, progress=station),
        )
        side, street = right_of(before.heading), street_height(world, here.start)
        around = (
            here.start + side * across + before.heading * along
            for across in (-35.0, -20.0, 20.0, 35.0)
            for along in (-40.0, 0.0)
        )
        roofs = (world.raycast(place + UP * 5000.0, DOWN) for place in around)
        tallest = max((hit.point.z - street for hit in roofs if hit), default=0.0)
        height = street + clamp(0.55 * tallest, LOWEST_RING, HIGHEST_RING)
        rings.append(Ring(here.start + UP * height, unit(before.heading)))
    return rings


def _abandon(recorder: Recorder, file: Path) -> None:
    # The recording is thrown away, so it does not matter if its end cannot be written.
    with contextlib.suppress(SilklineError):
        recorder.close()
    discard(file)


class TimeTrial(Mode):
    def __init__(self, world: World, route: Route) -> None:
        super().__init__()
        self.route, self.rings = route, lay_rings(world, route)
        self._stored = best_times.load_best_times()
        self.messages += filter(None, [self._stored.problem])
        self.splits: list[float] = []
        self.ghost: Replay | None = None
        self._earlier: earlier_times.Earlier | None = None
        self.medal: str | None = None
        # The time on the clock, without the penalties.
        self.running_for = self._penalties = 0.0

    @property
    def is_finished(self) -> bool:
        return len(self.splits) == len(self.rings)

    @property
    def seconds(self) -> float:
        return self.splits[-1] if self.is_finished else self.running_for + self._penalties

    @property
    def status(self) -> str:
        best = self._stored.value.runs.get(self._key)
        record = f"     best {best.seconds:.2f}" if best else ""
        if self._earlier:
            record += f"     earlier {self._earlier.best.seconds:.2f}"
        return f"{self.seconds:.2f} s     ring {len(self.splits)} / {len(self.rings)}{record}"

    def start(self, hero: Swinger) -> Vec3:
        self.close()
        line, body = Autopilot(self.route), hero.tuning.body
        height = street_height(hero.world, line.start) + body.half_spine + body.reach
        hero.teleport(line.start + UP * height, facing=line.heading)
        self._tuning, self._last = hero.tuning, hero.state.position
        self._key = best_times.key_of(hero.world, self.route, hero.tuning)
        # Another game may have set a time since, and the ghost would be of that run.
        told, self._stored = self._stored.problem, best_times.load_best_times()
        if self._stored.problem not in ("", told):
            self.messages.append(self._stored.problem)
        self.splits, self.medal, self.ghost = [], None, None
        self.running_for = self._penalties = 0.0
        with contextlib.suppress(SilklineError):
            self.ghost = Replay(best_times.ghost_file(self._key))
        targets = ", ".join(f"{name} {self.route.length / pace:.0f} s" for name, pace in MEDALS)
        opening = f"{self.route.name}: the clock starts when you move.\n{targets}"
        self.messages.append(f"{opening}\n{self._recall_earlier(hero)}".strip())
        return line.heading

    def _recall_earlier(self, hero: Swinger) -> str:
        """An earlier time stays in sight. Its ghost races until the level as it is has a best."""
        times = self._stored.value
        runs = earlier_times.earlier_runs(times, hero.world, hero.tuning)
        self._earlier = runs.get(self.route.name)
        if self._key in times.runs:
            if self._earlier and not self._earlier.ghost:
                self._earlier = None
            return ""
        if self._earlier and not self.ghost:
            self.ghost = self._earlier.ghost
        return earlier_times.notice(runs, self.route.name)

    def before_tick(self, hero: Swinger, input: Input) -> None:
        if self.is_finished:
            return
        if self.running_for == 0.0:
            if hero.tuning is not self._tuning:
                self.start(hero)
            if not any((*input.move, *input._buttons)):
                return
            self._record(hero)
        if self.recorder and self.recorder.error:
            self._go_without_ghost(self.recorder.error)
        self._pass_ring(hero)
        self.running_for += 1.0 / hero.tuning.tick_rate

    def close(self) -> None:
        if self.recorder is not None:
            self._discard_scratch()
        self.recorder = None

    def _record(self, hero: Swinger) -> None:
        try:
            self._scratch = best_times.new_scratch_file()
            self.recorder = Recorder(hero, self._scratch)
        except SilklineError as error:
            self._go_without_ghost(error)
        else:
            # It also runs at exit, for a game that ends without closing its mode.
            self._discard_scratch = weakref.finalize(self, _abandon, self.recorder, self._scratch)

    def _go_without_ghost(self, cause: SilklineError) -> None:
        self.messages.append(f"This run will leave no ghost, but its time counts.\n{cause}")
        self.close()

    def _pass_ring(self, hero: Swinger) -> None:
        ring, start, end = self.rings[len(self.splits)], self._last, hero.state.position
        self._last = end
        if hero.tuning is not self._tuning and hero.tuning != self._tuning:
            self._key = ""
        before, after = dot(start - ring.centre, ring.facing), dot(end - ring.centre, ring.facing)
        if not before < 0.0 <= after:
            return
        off = norm(start + (end - start) * (before / (before - after)) - ring.centre)
        if off > NEAR_MISS:
            return
        self._penalties += PENALTY * (off > RING_RADIUS)
        self.splits.append(self.running_for + self._penalties)
        best, split = self._stored.value.runs.get(self._key), self.splits[-1]
        gap = (
            f"  ({split - best.splits[len(self.splits) - 1]:+.2f})"
            if best and len(best.splits) == len(self.rings)
            else ""
        )
        self.messages.append(
            f"{split:.2f}{gap}" + (f"  missed: +{PENALTY:g} s" if off > RING_RADIUS else "")
        )
        self.cues.append(Cue("miss" if off > RING_RADIUS else "ring"))
        if self.is_finished:
            self._finish(hero)

    def _finish(self, hero: Swinger) -> None:
        self.medal = next(
            (name for name, pace in MEDALS if self.seconds <= self.route.length / pace), None
        )
        verdict = f"{self.medal or 'No medal'}: {self.seconds:.2f} s."
        if not self._key:
            verdict += " Not kept, because the tuning changed."
        else:
            run = best_times.Best(
                level=hero.world._level.name,
                route=self.route.name,
                seconds=self.seconds,
                splits=self.splits,
            )
            try:
                if self.recorder:
                    self.recorder.close()
            except SilklineError as error:
                self._go_without_ghost(error)
            recording = self._scratch if self.recorder else None
            outcome = best_times.offer(self._stored, self._key, run, recording)
            verdict = f"{verdict} {outcome}".strip()
        self.close()
        self.messages.append(f"{verdict}\nRespawn to race again.")
