"""The score for flow: a run of feats, with a multiplier that variety raises."""

import math
from collections import deque
from typing import NamedTuple

from silkline.game.modes.free.feats import Feat
from silkline.spatial.values import Vec3

MOST_MULTIPLIER = 8
# The multiplier falls by one after the first seconds with no score, and again after each second.
PATIENCE, FADING = 4.0, 1.5
# A feat keeps this share of its worth each time, and wins back the second for each other feat that
# is meant. So feats that happen by themselves soon pay nothing, until the player does something.
REPEAT, RECOVERY = 0.5, 0.2
# It raises the multiplier while it has the first share, and pays while it has the second.
FRESH, STALE = 0.65, 0.1
# A feat does not pay again within these metres, on the map, of where it last paid so many times.
SAME_PLACE, PLACES_KEPT = 30.0, 200


class Score(NamedTuple):
    feat: Feat
    points: int
    is_fresh: bool


class Flow:
    """One run, from its first feat to the street."""

    def __init__(self) -> None:
        self.total, self.multiplier = 0, 1
        self.seconds_left = 0.0
        self._worth: dict[Feat, float] = {}
        self._places: dict[Feat, deque[Vec3]] = {}

    def score(self, feat: Feat, place: Vec3, *, is_meant: bool) -> Score | None:
        places = self._places.setdefault(feat, deque(maxlen=PLACES_KEPT))
        is_rare = feat.least == 1.0
        worth = max(self._worth.get(feat, 1.0), feat.least if is_meant or is_rare else 0.0)
        is_old_ground = any(math.dist(place[:2], each[:2]) < SAME_PLACE for each in places)
        if worth < STALE or (is_old_ground and not is_rare):
            return None
        places.append(place)
        if is_meant:
            self._worth = {each: min(old + RECOVERY, 1.0) for each, old in self._worth.items()}
        self._worth[feat] = worth * REPEAT
        score = Score(feat, round(feat.points * worth) * self.multiplier, worth >= FRESH)
        self.total += score.points
        self.multiplier = min(self.multiplier + score.is_fresh, MOST_MULTIPLIER)
        self.seconds_left = PATIENCE
        return score

    def stumble(self) -> bool:
        """Halve the multiplier, and return whether there was any to lose."""
        before, self.multiplier = self.multiplier, max(self.multiplier // 2, 1)
        return before > 1

    def wait(self, seconds: float) -> None:
        self.seconds_left = max(self.seconds_left - seconds, 0.0)
        if not self.seconds_left and self.multiplier > 1:
            self.multiplier -= 1
            self.seconds_left = FADING if self.multiplier > 1 else 0.0
