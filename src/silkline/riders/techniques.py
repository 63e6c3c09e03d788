"""What a racer does with the buttons, once it knows where to look."""

import math
from typing import NamedTuple

from silkline._core.maths.elementary import atan2
from silkline._core.maths.vector import UP, clamp, dot, flatten, norm, right_of, unit
from silkline._core.moves.jump import BEST_CLIMB, EARNED_SECONDS
from silkline._core.moves.zip import RESTING_SWING
from silkline._core.riders import pilot
from silkline.input import Input
from silkline.riders.gates import Gate
from silkline.spatial.values import Vec3
from silkline.state import State
from silkline.swinger import Swinger

FORWARD = (0.0, 1.0)
# A jump is pressed this many degrees of climb early, since a frame passes first.
EARLY = 2.0
# A forward zip is worth it below this share of the top speed, and within this rise or fall, in m/s.
DASH_BELOW, LEVEL_ENOUGH = 0.92, 12.0
# A zip is fired within this share of its range, if its marker is within these metres of the ledge.
ZIP_SHARE, ON_THE_LEDGE = 0.9, 12.0
# With a rested arm, a rider zips whenever it is below this share of a zip's speed. It aims at least
# this many metres off, in one of these ways, in degrees right and up.
SLOW_SHARE, NEAREST_AIM = 0.85, 35.0
AIMS_AHEAD = ((0.0, 0.0), (-6.0, 3.0), (6.0, 3.0), (0.0, -3.0), (0.0, -7.0))
# It swings out of that zip this many metres from its end, or when the way turns beyond this cosine.
ZIP_END, ZIP_ASTRAY = 60.0, 0.975
# A rider who is too high looks this many degrees below the gate, to glide down or to swing low.
SINKING, STOOPING = 22.0, 14.0
# It is too high if it would pass over this share of the gate, or rise these metres above it.
TOP_SHARE, HEADROOM = 0.8, 8.0
# An aim is ahead within this cosine of the heading.
AHEAD = 0.8


class Gaze(NamedTuple):
    """The level way that a racer means to go, its pitch, and its errors, in degrees."""

    heading: Vec3
    pitch: float
    yaw_error: float
    pitch_error: float

    @property
    def look(self) -> Vec3:
        return self.aim(0.0, self.pitch)

    def aim(self, right: float, up: float) -> Vec3:
        return pilot.turned(self.heading, right + self.yaw_error, up + self.pitch_error)


def climb_of(state: State) -> float:
    """In degrees."""
    velocity = state.velocity
    return math.degrees(atan2(velocity.z, norm(flatten(velocity))))


def _height_at(gate: Gate, state: State, pull: float, fastest: float) -> float:
    """How far above a gate's middle a fall from here would pass, at this acceleration."""
    offset, velocity = gate.centre - state.position, state.velocity
    way = unit(flatten(gate.facing if gate.move == "dive" else offset))
    seconds = max(dot(offset, way), 0.0) / max(dot(velocity, way), 1.0)
    gaining = clamp((fastest + velocity.z) / max(pull, 1e-6), 0.0, seconds)
    return velocity.z * seconds - pull * gaining * (seconds - gaining / 2.0) - offset.z


class Technique:
    """On its own, it only holds forward and swing."""

    def __init__(self) -> None:
        self._last, self._on_rope = Input(), 0.0

    def decide(self, hero: Swinger, gate: Gate, gaze: Gaze, seconds: float) -> Input:
        state = hero.state
        self._on_rope = self._on_rope + seconds if state.mode == "swing" else 0.0
        self._last = self._press(hero, state, gate, gaze)
        return self._last

    def _press(self, hero: Swinger, state: State, gate: Gate, gaze: Gaze) -> Input:
        return Input(move=FORWARD, look=gaze.look, swing=True)


class Moves(Technique):
    def __init__(self) -> None:
        super().__init__()
        self._is_tired = False
        # Of a zip that is only for speed.
        self._zip_end: Vec3 | None = None

    def _press(self, hero: Swinger, state: State, gate: Gate, gaze: Gaze) -> Input:
        mode, last, look = state.mode, self._last, gaze.look
        if mode == "perch":
            return Input(move=FORWARD, look=look, jump=not last.jump)
        if mode == "zip":
            return Input(move=FORWARD, look=look, swing=self._swings_in_zip(state, gaze))
        self._zip_end = None
        self._is_tired &= mode != "ground" and self._on_rope <= RESTING_SWING
        if not last.zip and (aim := self._aim_at_ledge(hero, state, gate, gaze)):
            return Input(move=FORWARD, look=aim - state.position, aim_at=aim, zip=True)
        if mode == "wall" and state.position.z > gate.centre.z and state.velocity.z > LEVEL_ENOUGH:
            return Input(move=FORWARD, look=look, jump=not last.jump)
        if mode not in ("ground", "wall") and (fall := self._come_down(hero, state, gate, gaze)):
            return fall
        is_free = mode == "air" and not last.zip
        if is_free and (aim := self._aim_ahead(hero, state, gate, gaze)):
            self._is_tired, self._zip_end = True, aim
            return Input(move=FORWARD, look=aim - state.position, aim_at=aim, zip=True)
        if gate.move == "swing" and state.position.z > gate.centre.z:
            look = gaze.aim(0.0, gaze.pitch - STOOPING)
        is_slow = dot(state.velocity, gaze.heading) < DASH_BELOW * hero.tuning.flow.top_speed
        return Input(
            move=FORWARD,
            look=look,
            swing=True,
            jump=self._on_rope >= EARNED_SECONDS and climb_of(state) >= BEST_CLIMB - EARLY,
            zip=is_free and is_slow and abs(state.velocity.z) < LEVEL_ENOUGH,
        )

    def _swings_in_zip(self, state: State, gaze: Gaze) -> bool:
        if self._zip_end is None:
            return self._last.swing
        rest = self._zip_end - state.position
        is_over = norm(rest) < ZIP_END or dot(unit(flatten(rest)), gaze.heading) < ZIP_ASTRAY
        return is_over and not self._last.swing

    def _come_down(self, hero: Swinger, state: State, gate: Gate, gaze: Gaze) -> Input | None:
        """A dive or a glide, if the gate asks for one or a swing would pass over it."""
        tuning, half = hero.tuning, gate.half_height
        falling = _height_at(gate, state, tuning.body.gravity, tuning.dive.speed)
        is_above = state.position.z > gate.centre.z - half
        if gate.move == "dive" and is_above:
            pull = tuning.body.gravity + tuning.dive.acceleration
            diving = _height_at(gate, state, pull, tuning.dive.speed)
            dives = diving > (-2.0 * half if state.mode == "dive" else -half)
            return Input(move=FORWARD, look=gaze.look, dive=dives, glide=falling < -2.0 * half)
        if gate.move == "glide" and is_above:
            return Input(move=FORWARD, look=gaze.look, glide=True)
        rise = max(state.velocity.z, 0.0)
        peak = state.position.z + rise * rise / (2.0 * max(tuning.body.gravity, 1e-6))
        ceiling = half / 2.0 if state.mode == "glide" else half
        is_too_high = falling > ceiling * TOP_SHARE or peak > gate.centre.z + ceiling + HEADROOM
        if gate.move == "swing" and tuning.glide.enabled and is_too_high:
            return Input(move=FORWARD, look=gaze.aim(0.0, gaze.pitch - SINKING), glide=True)
        return None

    def _aim_ahead(self, hero: Swinger, state: State, gate: Gate, gaze: Gaze) -> Vec3 | None:
        """Something to zip at for speed, which the next swing keeps."""
        here, zip = state.position, hero.tuning.zip
        is_slow = norm(state.velocity) < SLOW_SHARE * zip.speed
        if (
            self._is_tired
            or not (zip.enabled and is_slow)
            or norm(gate.centre - here) < NEAREST_AIM
        ):
            return None
        hits = (
            hero.world.raycast(here, gaze.aim(*each), ZIP_SHARE * zip.range) for each in AIMS_AHEAD
        )
        return next(
            (
                hit.point
                for hit in hits
                if hit
                and hit.distance > NEAREST_AIM
                and hit.point.z < gate.centre.z + gate.half_height / 2.0
            ),
            None,
        )

    def _aim_at_ledge(self, hero: Swinger, state: State, gate: Gate, gaze: Gaze) -> Vec3 | None:
        """Where the crosshair is, once the game would mark the gate's ledge under it."""
        if gate.ledge is None:
            return None
        offset = gate.ledge - state.position
        distance = norm(offset)
        is_ahead = dot(unit(flatten(offset)), gaze.heading) > AHEAD
        if not (is_ahead and ON_THE_LEDGE < distance < ZIP_SHARE * hero.tuning.zip.range):
            return None
        error = right_of(gaze.heading) * gaze.yaw_error + UP * gaze.pitch_error
        aim = gate.ledge + error * math.radians(distance)
        target = hero.preview_zip(Input(aim_at=aim))
        is_marked = target and target.is_ledge and norm(target.point - gate.ledge) < ON_THE_LEDGE
        return aim if is_marked else None
