"""Scripted players who race through gates. They see what a player sees, and give only `Input`."""

import math
import random

from silkline._core.maths.vector import ZERO, clamp, dot, flatten, norm, right_of, unit
from silkline.input import Input
from silkline.riders.gates import Gate, Scorecard
from silkline.riders.techniques import Gaze, Moves, Technique
from silkline.riders.unaided import AimedWebs, OnFoot
from silkline.spatial.values import Vec3
from silkline.state import State
from silkline.swinger import Swinger

# The look follows the way ahead with this lag, in seconds, or the second if the rider is shaky.
LAG, SHAKY_LAG = 0.06, 0.15
# A shaky look wanders by this, in degrees, and forgets its error in this many seconds.
WANDER, WANDER_SECONDS = 4.0, 0.5
# The turn for the next gate begins this many seconds before a gate, and within these metres.
TURN_SECONDS, NEAREST_TURN, FURTHEST_TURN = 0.9, 6.0, 32.0
# A gate is looked up or down to as if it were at least this many metres off, and by these degrees.
NEAREST_PITCH, STEEPEST_PITCH = 25.0, 50.0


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
        self._gaze = Gaze(unit(flatten(card.gates[0].centre - start)), 0.0, 0.0, 0.0)
        self._technique: Technique | None = None
        self._input, self._ticks_left = Input(), 0

    def __call__(self, hero: Swinger) -> Input:
        if self._ticks_left == 0:
            tick_rate = hero.tuning.tick_rate
            self._ticks_left = max(round(tick_rate / self._rate), 1)
            self._input = self.decide(hero, self._ticks_left / tick_rate)
        self._ticks_left -= 1
        return self._input

    def decide(self, hero: Swinger, seconds: float) -> Input:
        """The input for a frame of this length."""
        gate = self.card.next_gate
        if gate is None:
            return Input(look=self._gaze.heading)
        self._turn(hero.state, gate, seconds)
        if self._technique is None:
            plain, skilled = (
                (OnFoot, AimedWebs) if hero.tuning._needs_crosshair else (Technique, Moves)
            )
            self._technique = skilled() if self._uses_moves else plain()
        return self._technique.decide(hero, gate, self._gaze, seconds)

    def _goal(self, state: State, gate: Gate) -> Vec3:
        """A point some way ahead, on the line from gate to gate."""
        here, index, gates = state.position, len(self.card.splits), self.card.gates
        before = gates[index - 1].centre if index else self._start
        way = unit(flatten(gate.centre - before))
        onward = unit(flatten(gates[index + 1].centre - gate.centre)) if gates[index + 1 :] else way
        ahead = clamp(TURN_SECONDS * norm(flatten(state.velocity)), NEAREST_TURN, FURTHEST_TURN)
        left = dot(gate.centre - here, way)
        if gate.move != "swing":
            # In open air there is no street to keep to.
            ahead, left = min(ahead, gate.half_width), math.dist(gate.centre[:2], here[:2])
            if gate.move == "dive" and dot(gate.centre - here, way) < ahead:
                return here + flatten(gate.facing)
            return gate.centre + onward * max(ahead - left, 0.0)
        if left > ahead:
            return gate.centre - way * max(left - FURTHEST_TURN, 0.0)
        return gate.centre + onward * (ahead - max(left, 0.0))

    def _turn(self, state: State, gate: Gate, seconds: float) -> None:
        heading, pitch, yaw_error, pitch_error = self._gaze
        wanted = unit(flatten(self._goal(state, gate) - state.position))
        if dot(wanted, heading) < 0.0:
            # A half turn goes by one side.
            wanted = right_of(heading) * math.copysign(1.0, dot(wanted, right_of(heading)))
        share = seconds / (seconds + (SHAKY_LAG if self._dice else LAG))
        if wanted != ZERO:
            heading = unit(heading + (wanted - heading) * share)
        offset = gate.centre - state.position
        slope = offset.z / max(norm(flatten(offset)), NEAREST_PITCH)
        pitch += (clamp(math.degrees(slope), -STEEPEST_PITCH, STEEPEST_PITCH) - pitch) * share
        if self._dice:
            kept = WANDER_SECONDS / (WANDER_SECONDS + seconds)
            # An even draw from this range keeps the error's spread at `WANDER`.
            fresh = WANDER * math.sqrt(12.0 * (1.0 - kept * kept))
            yaw_error = yaw_error * kept + fresh * (self._dice.random() - 0.5)
            pitch_error = pitch_error * kept + fresh * (self._dice.random() - 0.5)
        self._gaze = Gaze(heading, pitch, yaw_error, pitch_error)
