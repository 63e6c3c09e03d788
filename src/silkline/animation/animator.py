"""`Animator`: from a body's states to a humanoid's poses."""

import math
from collections.abc import Mapping

import numpy as np

from silkline._core.maths.vector import clamp, dot, norm
from silkline._core.model.names import Mode, is_flying
from silkline._system.files import PathLike
from silkline.animation.arms import WebArms, axes_of
from silkline.animation.director import Director
from silkline.animation.frames import Frame, mix
from silkline.animation.gait import Gait
from silkline.animation.pose import Pose
from silkline.animation.rigs.model import Model, as_model
from silkline.animation.shapes import CHANNELS, Shape
from silkline.animation.skeleton import HEIGHT, STANDARD
from silkline.animation.solver import Solver
from silkline.animation.springs import Spring, Springs, ramp
from silkline.animation.stance import Stance
from silkline.animation.surroundings import Surroundings
from silkline.spatial import checks
from silkline.spatial.axes import OURS
from silkline.spatial.checks import Floats
from silkline.spatial.values import Vec3
from silkline.state import State
from silkline.world import World


def _by_channel(limbs: float, trunk: float) -> Floats:
    first_of_trunk = CHANNELS["left_palm"]
    return np.where(np.arange(len(CHANNELS)) < first_of_trunk, limbs, trunk)


# In 1/s. The limbs overshoot and settle, which is what shows their weight.
RATES, DAMPINGS = _by_channel(13.0, 13.0), _by_channel(0.68, 0.9)
# Against a surface, a change of shape is this many times as quick.
HASTE = 1.8
# Degrees of bank for each m/s^2 of turning, and the most.
BANKS = {Mode.GROUND: (0.7, 16.0), Mode.GLIDE: (2.0, 45.0)}
# In 1/s: the velocity is smoothed this much before a turn is read from it.
TURN_RATE = 8.0
_FLUTTERS = [
    CHANNELS[name] for name in ("left_hand_u", "right_hand_u", "left_forward", "right_forward")
]


class Animator:
    """Poses a humanoid of this `height`, in metres, with no engine.

    With `model`, the path of a glTF, GLB or VRM, the poses have its proportions. `bones` names the
    bone for any role that is guessed wrongly.
    """

    def __init__(
        self,
        height: float = HEIGHT,
        model: PathLike | Model | None = None,
        bones: Mapping[str, str] | None = None,
    ) -> None:
        self.height = checks.positive(height, "height")
        self._model = as_model(model, bones)
        skeleton = self._model.skeleton if self._model else STANDARD
        self._leg = min(leg.length for leg in skeleton.legs.values())
        self._director, self._solver = Director(self._leg), Solver(skeleton)
        self._arms, self._gait, self._stance = WebArms(), Gait(), Stance()
        self._springs, self._wind = Springs(RATES, DAMPINGS), Spring(6.0)
        self._recent_velocity: Vec3 | None = None
        self._clock = 0.0

    def update(self, state: State, seconds: float, world: World | None = None) -> Pose:
        """The pose `seconds` after the last. Give `world` if the state is a replay's."""
        axes, seconds = axes_of(state), checks.number(seconds, "seconds", least=0.0)
        scale = checks.positive(self.height, "height") / HEIGHT
        if world is not None:
            checks.expect(world, World, "world", "hero.world")
        state = state if axes is OURS else state.in_axes(OURS)
        mode, velocity, director = state.mode, state._own_velocity, self._director
        near = Surroundings(state, world, scale)
        # For what hangs on the body, such as a scarf.
        self._near, self._velocity = near, velocity
        frame, origin = self._stance.update(state.rotation, velocity, near, seconds)
        goal = director.choose(state, near, self._stance.skyward, scale, seconds)
        if turning := self._bank(mode, velocity, frame, seconds):
            goal = goal.copy()
            # A glider lies along its own up, so it banks by turning about that.
            goal[CHANNELS["turn" if mode == Mode.GLIDE else "sway"]] += turning
        is_free = is_flying(mode) or mode == Mode.ZIP
        numbers = self._springs.follow(goal, seconds * (1.0 if is_free else HASTE))
        pace = 0.0 if is_free or director.is_rolling else 1.0 / (self._leg * scale)
        across, along, _ = frame.into(velocity) * pace
        drop = float(numbers[CHANNELS["drop"]])
        numbers = numbers + self._gait.update(across, along, drop, seconds)
        self._flutter(numbers, norm(velocity) * is_free, seconds)
        aims, spin = self._arms.update(state, seconds), director.tricks.update(seconds)
        shape = Shape._make(numbers.tolist())
        bones = self._solver.solve(shape, spin, aims, (frame, origin), near, seconds)
        return Pose(bones, aims, state.position, scale, axes)

    def _bank(self, mode: Mode, velocity: Vec3, frame: Frame, seconds: float) -> float:
        kept, recent = math.exp(-TURN_RATE * seconds), self._recent_velocity or velocity
        self._recent_velocity = mix(recent, kept, velocity, 1.0 - kept)
        gain, most = BANKS.get(mode, (0.0, 0.0))
        acceleration = dot(velocity - self._recent_velocity, frame.right) * TURN_RATE
        return clamp(gain * acceleration, -most, most)

    def _flutter(self, numbers: Floats, airspeed: float, seconds: float) -> None:
        """The wind works at the limbs, so that no pose in flight is ever quite still."""
        self._clock += seconds
        size = 0.045 * self._wind.follow(ramp(airspeed, 8.0, 35.0), seconds)
        for number, channel in enumerate(_FLUTTERS):
            numbers[channel] += size * math.sin(self._clock * (7.0 + 1.3 * number) + 2.0 * number)
