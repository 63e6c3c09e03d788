"""What a shape takes for its floor: the body's own lean, or the wall that it runs on."""

import math

from silkline._core.maths.quaternion import inverse, normalised, product
from silkline._core.maths.vector import UP, ZERO, cross, is_longer, reject, unit
from silkline.animation.frames import Frame, mix
from silkline.animation.skeleton import SOLE
from silkline.animation.surroundings import Surroundings
from silkline.spatial.values import Quat, Vec3

# In 1/s, and radians a second.
RATE, FASTEST_TURN = 24.0, 14.0
# A climber that is slower than this, in m/s, faces up the wall.
CREEP = 2.0
# The two stages of easing are stepped no more coarsely than this, in seconds.
LONGEST_STEP, MOST_STEPS = 1.0 / 50.0, 8


def _nearer(start: Quat, goal: Quat, share: float, most_radians: float) -> Quat:
    """A straight blend. The core's slerp has its own sines, which are slow outside a kernel."""
    (a, b, c, d), (w, x, y, z) = start, goal
    cosine = a * w + b * x + c * y + d * z
    share = min(share, most_radians / (2.0 * math.acos(min(abs(cosine), 1.0)) or 1e-9))
    keep, take = 1.0 - share, math.copysign(share, cosine)
    return normalised(
        Quat(a * keep + w * take, b * keep + x * take, c * keep + y * take, d * keep + z * take)
    )


class Stance:
    """It eases in two stages, so that a turn starts as gently as it ends."""

    def __init__(self) -> None:
        self._rotations: tuple[Quat, Quat] | None = None
        self._origins = ZERO, ZERO
        self._lean = Quat(1.0, 0.0, 0.0, 0.0)
        self._settling_for = 0.0
        # From -1 to 1: how far the sky is to the right of a body on a wall.
        self.skyward = 0.0

    def update(
        self, lean: Quat, velocity: Vec3, near: Surroundings, seconds: float
    ) -> tuple[Frame, Vec3]:
        """The frame, and its origin, which is half a body's height above the floor."""
        goal, origin = lean, ZERO
        if wall := near.wall:
            way = reject(velocity + UP * CREEP, wall)
            ahead = unit(way if is_longer(way, 1e-3) else reject(UP, wall))
            frame = Frame(cross(ahead, wall), ahead, wall)
            goal, self.skyward = frame.rotation, frame.right.z
            origin = wall * (-SOLE - near.wall_distance)
            self._settling_for = 1.0
        elif self._settling_for <= 0.0:
            self._rotations, self._origins = (lean, lean), (ZERO, ZERO)
            return Frame.of(lean), ZERO
        if self._rotations is None:
            self._rotations, self._origins = (goal, goal), (origin, origin)
        first, second = self._rotations
        if not wall:
            # What is left of the wall's turn rides on the body's own.
            turn = product(lean, inverse(self._lean))
            first, second = normalised(product(turn, first)), normalised(product(turn, second))
            self._settling_for -= seconds
        steps = min(math.ceil(seconds / LONGEST_STEP), MOST_STEPS)
        for _ in range(steps):
            share, most = -math.expm1(-RATE * seconds / steps), FASTEST_TURN * seconds / steps
            first = _nearer(first, goal, share, most)
            second = _nearer(second, first, share, most)
            sooner = mix(self._origins[0], 1.0 - share, origin, share)
            self._origins = sooner, mix(self._origins[1], 1.0 - share, sooner, share)
        self._rotations, self._lean = (first, second), lean
        return Frame.of(second), self._origins[1]
