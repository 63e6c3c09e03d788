"""The feats that earn flow, and what spots them in a hero's ticks."""

import math
from collections.abc import Iterator
from typing import NamedTuple

from silkline._core.entries import nearest_surface
from silkline._core.maths.vector import norm
from silkline._core.model.names import is_flying
from silkline.animation import tricks
from silkline.animation.director import earns_a_trick
from silkline.input import BUTTONS, Input
from silkline.spatial.values import Vec3
from silkline.state import Event, State
from silkline.swinger import Swinger


class Feat(NamedTuple):
    name: str
    points: int
    # The button whose press makes it the player's own doing. The rest can happen by themselves.
    button: str = ""
    # The share of its points that it keeps however often it is repeated, so long as it is meant.
    least: float = 0.0


TIMED_RELEASE = Feat("Timed release", 100, "jump", least=0.3)
AIR_TRICK = Feat("Air trick", 40)
NEAR_MISS = Feat("Near miss", 60)
SKIM = Feat("Skim", 80)
CLOSE_CALL = Feat("Close call", 120)
WHIP = Feat("Corner whip", 80)
WALL_RUN = Feat("Wall run", 50)
VAULT = Feat("Vault", 50)
DIVE = Feat("Dive", 80, "dive")
LOOP = Feat("Loop", 300, "dive")
GLIDE = Feat("Glide", 80, "glide")
PERCH = Feat("Perch", 40, "zip")
LAUNCH = Feat("Launch", 80, "jump")
SLINGSHOT = Feat("Slingshot", 200, "swing_left")
RIDE = Feat("Hitched a ride", 120)
SPOOL = Feat("Spool", 250, least=1.0)

_TOLD = {
    "good_release": TIMED_RELEASE,
    "whip": WHIP,
    "vault": VAULT,
    "loop": LOOP,
    "perch": PERCH,
    "slingshot": SLINGSHOT,
}
# For each mode that is a feat once it has lasted: the feat, and the metres that it takes.
_LASTING = {"dive": (DIVE, 20.0), "glide": (GLIDE, 40.0), "wall": (WALL_RUN, 15.0)}
# A trick is done when the body has turned, which takes this many seconds with no web.
TRICK_SECONDS = min(trick.seconds for trick in tricks.REPERTOIRE)
# A near miss comes within the first gap and gets away beyond the second, in metres.
NEAR, CLEAR = 2.5, 3.5
# In m/s. Passing any more slowly takes no nerve.
DARING_SPEED = 15.0
# What is passed is under the body if its normal points up by this much.
UNDERFOOT = 0.7


class Spotter:
    def __init__(self) -> None:
        self._mode, self._began = "", Vec3(0.0, 0.0, 0.0)
        self._has_lasted = self._is_clear = False
        self._passing: Feat | None = None
        self._trick_ends = math.inf
        self._down: set[str] = set()
        # The buttons that have been pressed since each feat was last done.
        self._presses = dict.fromkeys(BUTTONS, 0)
        self._used: dict[Feat, int] = {}

    def hear(self, input: Input) -> None:
        down = {name for name, is_down in zip(BUTTONS, input._buttons, strict=True) if is_down}
        for name in down - self._down:
            self._presses[name] += 1
        self._down = down

    def is_meant(self, feat: Feat) -> bool:
        """Whether it has a press of its own, as opposed to a button that is merely held."""
        presses, used = self._presses.get(feat.button, 0), self._used.get(feat, 0)
        self._used[feat] = presses
        return presses > used

    def feats(self, hero: Swinger, state: State, events: tuple[Event, ...]) -> Iterator[Feat]:
        """Those of the tick that gave `state`."""
        for event in events:
            if event.kind in _TOLD:
                yield _TOLD[event.kind]
            elif event.kind == "jump" and event.reason == "launch":
                yield LAUNCH
            elif event.kind in ("land", "attach") and event.part and event.part._facts.pose:
                yield RIDE
        spotted = self._trick(state, events), self._lasting(state), self._pass(hero, state, events)
        yield from filter(None, spotted)

    def _trick(self, state: State, events: tuple[Event, ...]) -> Feat | None:
        """The turn that the figure is seen to make, if it is not cut short."""
        if any(earns_a_trick(event, state._own_velocity) for event in events):
            self._trick_ends = state.time + TRICK_SECONDS
        if state.mode != "air" or any(event.kind == "stumble" for event in events):
            self._trick_ends = math.inf
        if state.time < self._trick_ends:
            return None
        self._trick_ends = math.inf
        return AIR_TRICK

    def _lasting(self, state: State) -> Feat | None:
        mode = state.mode
        if mode != self._mode:
            self._mode, self._began, self._has_lasted = mode, state.position, False
        if self._has_lasted or mode not in _LASTING:
            return None
        feat, metres = _LASTING[mode]
        gone = self._began - state.position
        self._has_lasted = (gone.z if feat is DIVE else norm(gone)) >= metres
        return feat if self._has_lasted else None

    def _pass(self, hero: Swinger, state: State, events: tuple[Event, ...]) -> Feat | None:
        """From the open, close by something at speed, and into the open again with no touch."""
        if not is_flying(state.mode) or any(event.kind == "hit" for event in events):
            self._is_clear, self._passing = False, None
            return None
        world, body = hero.world, hero.tuning.body
        near = nearest_surface(
            world._scene.view, state.position, body.half_spine, body.radius + CLEAR
        )
        if not near.found:
            passed, self._passing, self._is_clear = self._passing, None, True
            return passed
        is_close = near.measure < body.radius + NEAR and norm(state.velocity) > DARING_SPEED
        if self._is_clear and is_close:
            if world._parts[near.part]._facts.pose:
                self._passing = CLOSE_CALL
            elif self._passing is None:
                self._passing = SKIM if near.normal.z > UNDERFOOT else NEAR_MISS
        return None
