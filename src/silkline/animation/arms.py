"""Where each arm points while it holds a web."""

import math
from dataclasses import dataclass

from silkline._core.maths.quaternion import from_turn, rotate
from silkline._core.maths.vector import EAST, UP, cross, dot, norm, saturate, unit
from silkline.animation.springs import Spring
from silkline.spatial import checks
from silkline.spatial.axes import OURS, Axes
from silkline.spatial.checks import VectorLike
from silkline.spatial.values import Vec3
from silkline.state import HAND_NAMES, State

# In 1/s: how soon an arm takes up a web, lets one go, and turns from one to another.
GRAB_RATE, RELEASE_RATE, TURN_RATE = 22.0, 16.0, 30.0


def axes_of(state: State) -> Axes:
    checks.expect(state, State, "state", "hero.state")
    return getattr(state, "_axes", OURS)


@dataclass(frozen=True, slots=True)
class ArmAim:
    """Turn an arm toward the unit vector `direction`, by `weight`, which eases from 0 to 1."""

    direction: Vec3
    weight: float

    def web_start(self, shoulder: VectorLike, arm_length: float) -> Vec3:
        """Where the hand of a straight arm is."""
        length = checks.positive(arm_length, "arm_length")
        return checks.vector(shoulder, "shoulder") + self.direction * length


def _toward(start: Vec3, goal: Vec3, share: float) -> Vec3:
    axis = cross(start, goal)
    angle = math.atan2(norm(axis), dot(start, goal))
    if angle > 3.1:
        axis = cross(start, UP if abs(start.z) < 0.9 else EAST)
    return unit(rotate(from_turn(unit(axis) * (angle * share)), start))


class WebArms:
    """Only the arms, for a game that plays its own clips."""

    def __init__(self) -> None:
        self._weights = {hand: Spring(GRAB_RATE) for hand in HAND_NAMES}
        self._directions = dict.fromkeys(HAND_NAMES, UP)

    def update(self, state: State, seconds: float) -> dict[str, ArmAim]:
        """The aim of the `left` and `right` arms, in the state's axes."""
        axes, seconds = axes_of(state), checks.number(seconds, "seconds", least=0.0)
        ropes = (state if axes is OURS else state.in_axes(OURS)).ropes
        webs = {rope.hand: unit(rope.points[-2] - rope.points[-1]) for rope in ropes}
        aims = {}
        for hand, weight in self._weights.items():
            way = self._directions[hand]
            if hand in webs and any(webs[hand]):
                share = -math.expm1(-TURN_RATE * seconds) if weight.value > 1e-3 else 1.0
                way = self._directions[hand] = _toward(way, webs[hand], share)
            weight.rate = GRAB_RATE if hand in webs else RELEASE_RATE
            aims[hand] = ArmAim(
                way if axes is OURS else OURS.convert_direction(way, axes),
                saturate(weight.follow(float(hand in webs), seconds)),
            )
        return aims
