"""What every race has: gates in order, a clock, splits, medals, a best time and its ghost."""

import contextlib
import weakref
from collections.abc import Sequence
from pathlib import Path
from typing import Any, NamedTuple

from silkline._system.files import discard
from silkline.errors import SilklineError
from silkline.game.modes import best_times
from silkline.game.modes.earlier_times import Earlier
from silkline.game.modes.mode import Cue, Mark, Mode, Outcome
from silkline.game.stored import Stored
from silkline.input import Input
from silkline.replays.recorder import Recorder
from silkline.replays.replay import Replay
from silkline.riders.gates import PENALTY, Gate, Scorecard
from silkline.spatial.values import Vec3
from silkline.swinger import Swinger


class Medal(NamedTuple):
    name: str
    # The slowest time that wins it.
    seconds: float


def _abandon(recorder: Recorder, file: Path) -> None:
    # The recording is thrown away, so it does not matter if its end cannot be written.
    with contextlib.suppress(SilklineError):
        recorder.close()
    discard(file)


class Race(Mode):
    """A subclass says where it starts, and how its times are filed. `medals` has the best first."""

    def __init__(self, title: str, gates: Sequence[Gate], medals: Sequence[Medal]) -> None:
        super().__init__()
        self.title, self.gates, self.medals = title, gates, medals
        self.card = Scorecard(gates)
        self._stored = self._load_times()
        self.messages += filter(None, [self._stored.problem])
        self.ghost: Replay | None = None
        self._earlier: Earlier | None = None
        self._key = ""
        self.medal: str | None = None
        # The time on the clock, without the penalties.
        self.running_for = 0.0

    def _load_times(self) -> Stored[Any]:
        raise NotImplementedError

    def _line_up(self, hero: Swinger) -> Vec3:
        """Put the hero at the start; returns the way that it faces."""
        raise NotImplementedError

    def _key_for(self, hero: Swinger) -> str:
        """What this race's best time is filed under. With none, no time is kept."""
        raise NotImplementedError

    def _recall_earlier(self, hero: Swinger) -> str:
        """Find a time that was set on this race as it once was; returns what to tell of it."""
        raise NotImplementedError

    def _run_to_keep(self, hero: Swinger) -> best_times.Best:
        raise NotImplementedError

    @property
    def splits(self) -> list[float]:
        return self.card.splits

    @property
    def is_finished(self) -> bool:
        return self.card.next_gate is None

    @property
    def seconds(self) -> float:
        if self.is_finished:
            return self.splits[-1]
        return self.running_for + PENALTY * self.card.misses

    @property
    def status(self) -> str:
        record = f"     best {self._best.seconds:.2f}" if self._best else ""
        if self._earlier:
            record += f"     earlier {self._earlier.best.seconds:.2f}"
        return f"{self.seconds:.2f} s     ring {len(self.splits)} / {len(self.gates)}{record}"

    @property
    def prompt(self) -> str:
        return "" if self.running_for else "Hold {forward} and {swing} to start"

    @property
    def marks(self) -> list[Mark]:
        gate = self.card.next_gate
        return [Mark("goal", gate.centre)] if gate else []

    @property
    def _best(self) -> best_times.Best | None:
        best: best_times.Best | None = self._stored.value.runs.get(self._key)
        return best

    @property
    def _targets(self) -> str:
        return ", ".join(f"{name} {seconds:.1f} s" for name, seconds in self.medals)

    def start(self, hero: Swinger) -> Vec3:
        self.close()
        facing = self._line_up(hero)
        self._tuning, self._last = hero.tuning, hero.state.position
        self._key = self._key_for(hero)
        # Another game may have set a time since, and the ghost would be of that run.
        told, self._stored = self._stored.problem, self._load_times()
        if self._stored.problem not in ("", told):
            self.messages.append(self._stored.problem)
        self.card, self.running_for = Scorecard(self.gates), 0.0
        self.medal = self.ghost = self.outcome = None
        with contextlib.suppress(SilklineError):
            self.ghost = Replay(best_times.ghost_file(self._key))
        opening = f"{self.title}: the clock starts when you move.\n{self._targets}"
        self.messages.append(f"{opening}\n{self._recall_earlier(hero)}".strip())
        return facing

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
        self._pass_gate(hero)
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

    def _pass_gate(self, hero: Swinger) -> None:
        start, self._last = self._last, hero.state.position
        if hero.tuning is not self._tuning and hero.tuning != self._tuning:
            self._key = ""
        passed = self.card.follow(start, self._last, self.running_for)
        if passed is None:
            return
        best, split = self._best, self.splits[-1]
        gap = (
            f"  ({split - best.splits[len(self.splits) - 1]:+.2f})"
            if best and len(best.splits) == len(self.gates)
            else ""
        )
        missed = f"  missed: +{PENALTY:g} s" if passed == "near" else ""
        self.messages.append(f"{split:.2f}{gap}{missed}")
        self.cues.append(Cue("miss" if missed else "ring"))
        if self.is_finished:
            self._finish(hero)

    def _medal_won(self) -> str | None:
        return next((name for name, most in self.medals if self.seconds <= most), None)

    def _finish(self, hero: Swinger) -> None:
        self.medal = self._medal_won()
        title = f"{self.medal or 'No medal'}: {self.seconds:.2f} s"
        kept = self._keep(hero) if self._key else "Not kept, because the tuning changed."
        self.close()
        self.messages.append(f"{title}. {kept}".strip() + "\nRespawn to race again.")
        misses = self.card.misses
        lines = (
            kept,
            f"Rings missed: {misses}, for {PENALTY * misses:g} s" if misses else "",
            self._targets,
            f"Best {self._best.seconds:.2f} s" if self._best else "",
        )
        self.outcome = Outcome(title, tuple(filter(None, lines)))

    def _keep(self, hero: Swinger) -> str:
        try:
            if self.recorder:
                self.recorder.close()
        except SilklineError as error:
            self._go_without_ghost(error)
        recording = self._scratch if self.recorder else None
        return best_times.offer(self._stored, self._key, self._run_to_keep(hero), recording)
