"""Free swing: spools to find, and a score for flow."""

import math
from collections import deque
from typing import Literal, NamedTuple

from silkline._core.model.names import is_grounded
from silkline.game.life.still import still_world
from silkline.game.modes.free.feats import SPOOL, Feat, Spotter
from silkline.game.modes.free.finds import hide_finds
from silkline.game.modes.free.flow import Flow
from silkline.game.modes.free.street import Street
from silkline.game.modes.mode import Cue, Mark, Mode
from silkline.game.progress import LevelProgress, load_progress
from silkline.input import Input
from silkline.spatial.values import Vec3
from silkline.swinger import Swinger
from silkline.world import World

# In metres: a spool is picked up from the first, and one that was saved within the second is it.
PICK_UP, SAME_FIND = 3.0, 6.0
# While the hero stays on its feet, the floor is asked about this often, in seconds.
FLOOR_INTERVAL = 0.1
# A best under this is kept with no fuss, as a first hop would be one.
WORTH_TELLING = 500
MOST_POPUPS = 4
# One who has yet to do these is told how, between these seconds of play.
FIND_TIP = (12.0, 20.0), "A spool lies at the foot of each beam.   {map} for the map."
FLOW_TIP = (
    (28.0, 36.0),
    "For flow, press {jump} as a swing rises, mix your moves, and keep off the street.",
)


class Popup(NamedTuple):
    text: str
    tone: Literal["fresh", "repeat", "loss", "total"]


class FreeSwing(Mode):
    """Unless it `earns`, as for the autopilot, flow is only shown, and nothing is found or kept."""

    def __init__(self, world: World, *, earns: bool = True) -> None:
        super().__init__()
        self.finds, self.flow = hide_finds(still_world(world)), Flow()
        # Whoever shows them empties it.
        self.popups: deque[Popup] = deque(maxlen=MOST_POPUPS)
        self._street, self._spotter, self._floor_wait = Street(world), Spotter(), 0.0
        self._stored = load_progress() if earns else None
        self._level = self._stored.value.level(world) if self._stored else LevelProgress()
        if self._stored and self._stored.problem:
            self.messages.append(self._stored.problem)
        self.hidden, self._played = self._not_found(), 0.0

    @property
    def best(self) -> int:
        return self._level.best_flow

    @property
    def status(self) -> str:
        if not self.finds or self._stored is None:
            return ""
        return f"Spools {len(self.finds) - len(self.hidden)} / {len(self.finds)}"

    @property
    def prompt(self) -> str:
        for is_needed, ((start, end), tip) in (
            (self.hidden and not self._level.finds, FIND_TIP),
            (max(self.best, self.flow.total) < WORTH_TELLING, FLOW_TIP),
        ):
            if is_needed and start < self._played < end:
                return tip
        return ""

    @property
    def marks(self) -> list[Mark]:
        return [Mark("find", place) for place in self.hidden]

    def start(self, hero: Swinger) -> Vec3:
        self._end_flow()
        self._spotter = Spotter()
        return super().start(hero)

    def before_tick(self, hero: Swinger, input: Input) -> None:
        state, seconds = hero.state, 1.0 / hero.tuning.tick_rate
        events, place = state.events, state.position
        kinds = [event.kind for event in events]
        self._played += seconds
        self.flow.wait(seconds)
        for feat in self._spotter.feats(hero, state, events):
            self._score(feat, place)
        self._spotter.hear(input)
        if "stumble" in kinds and self.flow.stumble():
            self.popups.append(Popup("Let go too soon", "loss"))
        if self._stored:
            for find in [each for each in self.hidden if math.dist(each, place) < PICK_UP]:
                self._pick_up(find)
        self._floor_wait -= seconds
        is_due = is_grounded(state.mode) and self._floor_wait <= 0.0
        if self.flow.total and (is_due or "land" in kinds or "hit" in kinds):
            self._floor_wait = FLOOR_INTERVAL
            floor = self._street.floor_under(hero)
            if floor and self._street.has(floor):
                self._end_flow()

    def close(self) -> None:
        self._end_flow()

    def _not_found(self) -> list[Vec3]:
        saved = self._level.finds
        return [
            find
            for find in self.finds
            if not any(math.dist(find[:2], each) < SAME_FIND for each in saved)
        ]

    def _score(self, feat: Feat, place: Vec3) -> None:
        if score := self.flow.score(feat, place, is_meant=self._spotter.is_meant(feat)):
            tone: Literal["fresh", "repeat"] = "fresh" if score.is_fresh else "repeat"
            again = "" if score.is_fresh else " again"
            self.popups.append(Popup(f"{feat.name}{again}  +{score.points:,}", tone))
            if score.is_fresh and feat is not SPOOL:
                self.cues.append(Cue("feat", 0.35))

    def _pick_up(self, find: Vec3) -> None:
        self._level.finds.append((round(find.x), round(find.y)))
        self._score(SPOOL, find)
        problem = self._save()
        count, left = len(self.finds), len(self.hidden)
        told = (
            f"A spool! {left} to go." if left else f"That is every spool here, {count} of {count}!"
        )
        self.messages += filter(None, [told, problem])
        self.cues.append(Cue("find" if left else "won"))

    def _end_flow(self) -> None:
        total, self.flow = self.flow.total, Flow()
        if not total:
            return
        is_best = self._stored is not None and total > self.best
        if is_best:
            self._level.best_flow = total
            self.messages += filter(None, [self._save()])
        if is_best and self.best == total >= WORTH_TELLING:
            self.popups.append(Popup(f"New best flow  {total:,}", "total"))
            self.cues.append(Cue("won", 0.5))
        else:
            self.popups.append(Popup(f"Flow ended  {total:,}", "total"))

    def _save(self) -> str:
        """Returns what to tell the player. It also brings in what another open game has found."""
        problem = self._stored.save() if self._stored else ""
        self.hidden = self._not_found()
        return problem
