"""Scripted players who race through gates. They see what a player sees, and give only `Input`."""

import math
import random

from silkline._core.maths.vector import UP, ZERO, clamp, dot, flatten, norm, right_of, unit
from silkline._core.moves.jump import BEST_CLIMB, EARNED_SECONDS
from silkline._core.riders.pilot import turned
from silkline.input import Input
from silkline.riders.gates import Gate, Scorecard
from silkline.spatial.values import Vec3
from silkline.state import State
from silkline.swinger import Swinger

FORWARD = (0.0, 1.0)
# The look follows the way ahead with this lag, in seconds, or the second if the rider is shaky.
LAG, SHAKY_LAG = 0.06, 0.15
# A shaky look wanders by these, in degrees, and forgets its error in this many seconds.
YAW_WANDER, PITCH_WANDER, WANDER_SECONDS = 4.0, 4.0, 0.5
# The turn for the next gate begins this many seconds before a gate, and within these metres.
TURN_SECONDS, NEAREST_TURN, FURTHEST_TURN = 0.9, 6.0, 32.0
# A gate nearer than this, in metres, is looked up or down to as if it were this far.
NEAREST_PITCH, STEEPEST_PITCH = 25.0, 50.0
# A rider who is past a gate that has not counted goes this many metres back behind it.
RUN_UP = 15.0
# A forward zip is worth it below this share of the top speed, measured along the way ahead.
DASH_BELOW = 0.8
# A zip is fired within this share of its range, if its marker is within these metres of the ledge.
ZIP_SHARE, ON_THE_LEDGE = 0.9, 12.0
_BEST_RISE = math.sin(math.radians(BEST_CLIMB - 2.0))


class Racer:
    """Call it before each tick. It holds forward and swing, and looks where the gates lead.

    With `uses_moves` it also times its releases, zips, launches, dives and glides. `shake` seeds
    a look that lags and wanders. It decides `rate` times a second, as a player does once a frame.
    """

    def __init__(
        self,
        card: Scorecard,
        start: Vec3,
        *,
        uses_moves: bool = False,
        shake: int | None = None,
        rate: float = 30.0,
    ) -> None:
        self.card, self._start, self._uses_moves, self._rate = card, start, uses_moves, rate
        self._dice = None if shake is None else random.Random(shake)
        self._heading = unit(flatten(card.gates[0].centre - start))
        self._pitch = self._yaw_error = self._pitch_error = 0.0
        self._input, self._ticks_left = Input(look=self._heading), 0
        self._on_rope = 0.0

    def __call__(self, hero: Swinger) -> Input:
        if self._ticks_left == 0:
            tick_rate = hero.tuning.tick_rate
            self._ticks_left = max(round(tick_rate / self._rate), 1)
            self._input = self.decide(hero, self._ticks_left / tick_rate)
        self._ticks_left -= 1
        return self._input

    def decide(self, hero: Swinger, seconds: float) -> Input:
        """The input for a frame of this length."""
        gate, state = self.card.next_gate, hero.state
        if gate is None:
            return Input(look=self._heading)
        self._on_rope = self._on_rope + seconds if state.mode == "swing" else 0.0
        look = self._look(state, gate, seconds)
        if self._uses_moves:
            self._input = self._with_moves(hero, state, gate, look)
        else:
            self._input = Input(move=FORWARD, look=look, swing=True)
        return self._input

    def _goal(self, state: State, gate: Gate) -> Vec3:
        """A point some way ahead, on the line from gate to gate."""
        here, index, gates = state.position, len(self.card.splits), self.card.gates
        if dot(here - gate.centre, gate.facing) > 0.0:
            return gate.centre - gate.facing * RUN_UP
        before = gates[index - 1].centre if index else self._start
        way = unit(flatten(gate.centre - before))
        ahead = clamp(TURN_SECONDS * norm(flatten(state.velocity)), NEAREST_TURN, FURTHEST_TURN)
        left = max(dot(gate.centre - here, way), 0.0)
        if gate.move != "swing":
            ahead = min(ahead, gate.half_width)
            left = norm(flatten(gate.centre - here))
            if left > ahead:
                return gate.centre
        if left > ahead:
            return gate.centre - way * max(left - FURTHEST_TURN, 0.0)
        onward = gates[index + 1].centre - gate.centre if index + 1 < len(gates) else way
        return gate.centre + unit(flatten(onward)) * (ahead - left)

    def _look(self, state: State, gate: Gate, seconds: float) -> Vec3:
        wanted = unit(flatten(self._goal(state, gate) - state.position))
        if dot(wanted, self._heading) < 0.0:
            # A half turn goes by one side.
            side = right_of(self._heading)
            wanted = side if dot(wanted, side) >= 0.0 else -side
        share = seconds / (seconds + (SHAKY_LAG if self._dice else LAG))
        if wanted != ZERO:
            self._heading = unit(self._heading + (wanted - self._heading) * share)
        offset = gate.centre - state.position
        slope = offset.z / max(norm(flatten(offset)), NEAREST_PITCH)
        pitch = clamp(math.degrees(slope), -STEEPEST_PITCH, STEEPEST_PITCH)
        self._pitch += (pitch - self._pitch) * share
        if self._dice:
            kept = WANDER_SECONDS / (WANDER_SECONDS + seconds)
            # An even draw from this range has the spread that keeps the error's own at 1.
            fresh = math.sqrt(12.0 * (1.0 - kept * kept))
            across, up = (fresh * (self._dice.random() - 0.5) for _ in range(2))
            self._yaw_error = self._yaw_error * kept + YAW_WANDER * across
            self._pitch_error = self._pitch_error * kept + PITCH_WANDER * up
        return turned(self._heading, self._yaw_error, self._pitch + self._pitch_error)

    def _with_moves(self, hero: Swinger, state: State, gate: Gate, look: Vec3) -> Input:
        mode, velocity, last, tuning = state.mode, state.velocity, self._input, hero.tuning
        offset = gate.centre - state.position
        if mode == "perch":
            return Input(move=FORWARD, look=look, jump=not last.jump)
        if mode == "zip":
            return Input(move=FORWARD, look=look, swing=last.swing)
        if gate.ledge and not last.zip and (aim := self._aim_at_ledge(hero, state, gate)):
            return Input(move=FORWARD, look=aim - state.position, aim_at=aim, zip=True)
        is_in_the_air = mode in ("air", "dive", "glide", "swing")
        if gate.move == "glide" and is_in_the_air and offset.z < gate.half_height:
            return Input(move=FORWARD, look=look, glide=True)
        is_ripe = self._on_rope >= EARNED_SECONDS and velocity.z >= _BEST_RISE * norm(velocity)
        is_slow = dot(velocity, self._heading) < DASH_BELOW * tuning.flow.top_speed
        dashes = mode == "air" and is_slow and not last.zip
        return Input(move=FORWARD, look=look, swing=True, jump=is_ripe, zip=dashes)

    def _aim_at_ledge(self, hero: Swinger, state: State, gate: Gate) -> Vec3 | None:
        """Where the crosshair is, once the game would mark the gate's ledge under it."""
        assert gate.ledge is not None
        offset = gate.ledge - state.position
        distance = norm(offset)
        is_ahead = dot(unit(flatten(offset)), self._heading) > 0.8
        if not (is_ahead and ON_THE_LEDGE < distance < ZIP_SHARE * hero.tuning.zip.range):
            return None
        error = right_of(self._heading) * self._yaw_error + UP * self._pitch_error
        aim = gate.ledge + error * math.radians(distance)
        target = hero.preview_zip(Input(aim_at=aim))
        is_marked = target and target.is_ledge and norm(target.point - gate.ledge) < ON_THE_LEDGE
        return aim if is_marked else None
