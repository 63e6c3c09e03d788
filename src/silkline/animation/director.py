"""Chooses the shape that a body should have now. Springs make the way there, so it may jump."""

import itertools
import math

from silkline._core.maths.vector import dot, norm, saturate
from silkline._core.model.names import Mode, is_falling
from silkline._core.roster import FullBody
from silkline.animation import poses, tricks
from silkline.animation.gait import effort_at
from silkline.animation.shapes import CHANNELS, blend, mirrored
from silkline.animation.skeleton import SIDES
from silkline.animation.springs import ramp
from silkline.animation.surroundings import Surroundings
from silkline.spatial.checks import Floats
from silkline.spatial.values import Vec3
from silkline.state import Event, State

# In m/s: a release earns a trick if it is this fast, and rises this fast.
TRICK_SPEED, TRICK_RISE = 15.0, 5.0
# In m/s: a landing rolls if it goes on this fast, and the two speeds together are this much.
ROLL_SPEED, ROLL_TOTAL = 7.0, 16.0
# In m/s: a landing this hard takes the deepest crouch.
HARD_LANDING = 18.0
# In seconds: how long a crouch and a stumble last, how long before a landing the feet come down,
# and how long after one web a hand still reaches for the next.
CROUCH_SECONDS, STUMBLE_SECONDS, BRACE_SECONDS, CHAIN_SECONDS = 0.65, 0.5, 0.35, 2.2
# Pulls a second, while reeling.
HAUL_RATE = 2.0
_SKIM_LEFT, _REACH_LEFT = mirrored(poses.SKIM), mirrored(poses.REACH)
_TILT, _BEND = CHANNELS["tilt"], CHANNELS["bend"]


def _tilted(shape: Floats, degrees: float) -> Floats:
    shape = shape.copy()
    shape[_TILT] += degrees
    return shape


def _along(value: float, *keys: tuple[float, Floats]) -> Floats:
    """Through shapes that are set at rising values."""
    for (low, start), (high, end) in itertools.pairwise(keys):
        if value < high:
            return blend(start, end, (value - low) / (high - low))
    return keys[-1][1]


def _zipping(way: Vec3, speed: float) -> Floats:
    """Stretched out along the web, until the feet swing under for the arrival."""
    flying = _tilted(
        poses.ZIP, min(0.85 * math.degrees(math.atan2(math.hypot(*way[:2]), way.z)), 100)
    )
    arriving = ramp(norm(way) - 0.5 * BRACE_SECONDS * speed, 5.0, 2.0)
    return blend(flying, poses.ARRIVE, arriving)


def earns_a_trick(event: Event, velocity: Vec3) -> bool:
    return event.kind == "good_release" or (
        event.kind == "release" and norm(velocity) > TRICK_SPEED and velocity.z > TRICK_RISE
    )


class Director:
    def __init__(self, leg: float) -> None:
        self.tricks, self._repertoire = tricks.Tricks(), itertools.cycle(tricks.REPERTOIRE)
        self._leg, self._clock = leg, 0.0
        # 1 if the last web was in the right hand, and -1 if it was in the left.
        self._lead = 1.0
        self._landed_at = self._stumbled_at = self._held_at = -math.inf
        self._impact = 0.0

    @property
    def is_rolling(self) -> bool:
        return self.tricks.current is tricks.ROLL and self.tricks.share < 0.85

    def choose(
        self, state: State, near: Surroundings, skyward: float, scale: float, seconds: float
    ) -> Floats:
        self._clock += seconds
        mode, velocity, ropes = state.mode, state._own_velocity, state.ropes
        if ropes:
            self._held_at = self._clock
            self._lead = SIDES[ropes[0].hand] if len(ropes) == 1 else self._lead
        for event in state.events:
            self._hear(event, velocity)
        is_on_foot = self.tricks.current is tricks.ROLL
        if mode != (Mode.GROUND if is_on_foot else Mode.AIR):
            self.tricks.stop()
        if mode == Mode.WALL:
            return self._on_wall(norm(velocity), skyward)
        if mode == Mode.GROUND:
            shape = self._on_foot(norm(velocity) / scale)
            if self.is_rolling:
                return poses.ROLL
            return blend(shape, poses.SLING, state.slingshot)
        if mode == Mode.PERCH:
            return poses.PERCH
        if is_falling(mode):
            shape = self._falling(mode, velocity, near)
        elif mode == Mode.ZIP:
            shape = _zipping(
                ropes[0].anchor - state.position if ropes else velocity, norm(velocity)
            )
        else:
            shape = blend(self._swinging(state, velocity), poses.COILED, state.slingshot)
            if len(ropes) == 2:
                return (shape + mirrored(shape)) / 2.0
        return shape if self._lead > 0.0 else mirrored(shape)

    def _hear(self, event: Event, velocity: Vec3) -> None:
        level = math.hypot(velocity.x, velocity.y)
        is_good = earns_a_trick(event, velocity)
        if event.kind == "land":
            if level > ROLL_SPEED and math.hypot(level, event.speed) > ROLL_TOTAL:
                if self.tricks.current is not tricks.ROLL:
                    self.tricks.start(tricks.ROLL, self._lead)
            else:
                self._landed_at, self._impact = self._clock, saturate(event.speed / HARD_LANDING)
        elif event.kind == "stumble":
            self._stumbled_at = self._clock
            self.tricks.stop()
        elif event.kind == "vault":
            self.tricks.start(tricks.FLIP, self._lead)
        elif event.kind == "slingshot":
            self.tricks.start(tricks.TWIST, self._lead)
        elif is_good and not self.tricks.current and self._stumbled_at != self._clock:
            self.tricks.start(next(self._repertoire), self._lead)

    def _on_foot(self, speed: float) -> Floats:
        effort = effort_at(speed / self._leg)
        shape = blend(poses.STAND, poses.RUN, saturate(speed) * (0.3 + 0.7 * effort)).copy()
        shape[_BEND] += 1.5 * math.sin(2.2 * self._clock)
        left = ramp(self._clock - self._landed_at, CROUCH_SECONDS, 0.3 * CROUCH_SECONDS)
        if not left:
            return shape
        crouch = _along(self._impact, (0.1, shape), (0.6, poses.ABSORB), (0.9, poses.THREE_POINT))
        return blend(shape, crouch, left * (1.0 - 0.6 * effort))

    def _on_wall(self, speed: float, skyward: float) -> Floats:
        skim = poses.SKIM if skyward > 0.0 else _SKIM_LEFT
        running = blend(poses.CLIMB, skim, ramp(abs(skyward), 0.35, 0.9))
        return blend(poses.CLING, running, ramp(speed, 0.5, 5.0))

    def _swinging(self, state: State, velocity: Vec3) -> Floats:
        ropes = FullBody(state._data).ropes
        speed = norm(velocity)
        # On a backswing the legs go through the same places, in reverse.
        climb = velocity.z / max(speed, 1.0) * math.copysign(1.0, dot(velocity, state.forward))
        pumping = _along(
            climb,
            (-0.42, poses.TRAIL),
            (-0.1, poses.DRIVE),
            (0.2, poses.KICK),
            (0.65, poses.LAUNCH),
        )
        shape = blend(poses.HANG, pumping, ramp(speed, 1.0, 10.0))
        if (ropes[0].held and ropes[0].is_wound) or (ropes[1].held and ropes[1].is_wound):
            pull = 0.5 + 0.5 * math.sin(math.tau * HAUL_RATE * self._clock)
            return blend(shape, blend(poses.HAUL_HIGH, poses.HAUL_LOW, pull), 0.85)
        return shape

    def _falling(self, mode: Mode, velocity: Vec3, near: Surroundings) -> Floats:
        level, rise = math.hypot(velocity.x, velocity.y), velocity.z
        if mode == Mode.GLIDE:
            return poses.GLIDE
        landing = ramp(near.lands_in(velocity, BRACE_SECONDS), BRACE_SECONDS, 0.6 * BRACE_SECONDS)
        if landing:
            self.tricks.stop()
        if mode == Mode.DIVE:
            path = math.degrees(math.atan2(level, min(rise, 0.0) - 3.0))
            return blend(_tilted(poses.DIVE, min(path + 12.0, 168.0)), poses.BRACE, landing)
        if self.tricks.current and self.tricks.share < 0.8:
            return self.tricks.current.shape
        if self._clock - self._stumbled_at < STUMBLE_SECONDS:
            return poses.FLAIL
        hop = _along(
            rise,
            (-30.0, poses.PLUNGE),
            (-16.0, poses.STRETCH),
            (-6.0, poses.DROP),
            (2.0, poses.LEAP),
        )
        flight = _along(
            rise,
            (-30.0, poses.PLUNGE),
            (-5.0, poses.STRETCH),
            (2.0, poses.CREST),
            (8.0, poses.SOAR),
        )
        shape = blend(hop, flight, ramp(level, 9.0, 16.0))
        if self._clock - self._held_at < CHAIN_SECONDS:
            # The next web of a chain is most often the other hand's.
            reaching = ramp(rise, -7.0, -12.0) * ramp(level, 9.0, 16.0)
            shape = blend(shape, _REACH_LEFT, reaching)
        return blend(shape, poses.BRACE, landing)
