"""A body's shape as a row of numbers, which can be blended and fits any proportions."""

import math
from typing import NamedTuple

import numpy as np

from silkline._core.maths.vector import DOWN, cross, norm, reject, unit
from silkline.animation.frames import Frame
from silkline.spatial.checks import Floats
from silkline.spatial.values import Triple, Vec3


class Sweep:
    """A limb's direction as two angles away from a direction in the middle of its range.

    Blending those takes the limb round the way that a real one goes, and never through its own
    root. The middle joint is carried along, so it cannot flip either. X is outward.
    """

    def __init__(self, middle: Vec3, joint_points: Vec3) -> None:
        way = self.middle = unit(middle)
        joint = unit(reject(joint_points, way))
        self._frame = Frame(joint, cross(way, joint), way)

    def angles(self, direction: Vec3) -> tuple[float, float]:
        x, y, z = self._frame.into(direction)
        across = math.hypot(x, y)
        scale = math.atan2(across, z) / across if across else 0.0
        return x * scale, y * scale

    def directions(self, first: float, second: float) -> tuple[Vec3, Vec3]:
        """Of the limb, and of its middle joint."""
        angle = math.hypot(first, second) or 1e-12
        x, y, sine, cosine = first / angle, second / angle, math.sin(angle), math.cos(angle)
        return (
            self._frame.out((x * sine, y * sine, cosine)),
            self._frame.out((1.0 + x * x * (cosine - 1.0), x * y * (cosine - 1.0), -x * sine)),
        )

    def joint_way(self, direction: Vec3, degrees: float) -> Vec3:
        """Where the middle joint points for a unit `direction`, if it is turned about the limb."""
        x, y, z = self._frame.into(direction)
        first, second = math.cos(math.radians(degrees)), math.sin(math.radians(degrees))
        along = first * x + second * y
        back = along / max(1.0 + z, 1e-9)
        return self._frame.out((first - back * x, second - back * y, -along))


ARM_SWEEP = Sweep(Vec3(0.3, 0.85, -0.4), DOWN + (0.4, -0.5, 0.0))
LEG_SWEEP = Sweep(Vec3(0.0, 0.5, -0.87), Vec3(0.0, 1.0, 0.0))


class Shape(NamedTuple):
    """The numbers, by name. Angles of the body are in degrees."""

    # A hand: its two angles in `ARM_SWEEP`, and its distance from the shoulder in arm's lengths.
    left_hand_u: float
    left_hand_v: float
    left_reach: float
    right_hand_u: float
    right_hand_v: float
    right_reach: float
    # A foot: how far outward, forward and up it is from where it stands, in leg's lengths.
    left_out: float
    left_forward: float
    left_lift: float
    right_out: float
    right_forward: float
    right_lift: float
    # From 0 to 1: how firmly each hand, and then the feet, are planted on the floor or the wall.
    left_palm: float = 0.0
    right_palm: float = 0.0
    footed: float = 0.0
    # How far the hips sink, in leg's lengths.
    drop: float = 0.0
    # The whole body, feet and all, turns forward, to the right, and about itself to the left.
    tilt: float = 0.0
    bank: float = 0.0
    turn: float = 0.0
    # The trunk turns at the hips: forward, and to the right.
    lean: float = 0.0
    sway: float = 0.0
    # The spine curves forward, to the right, and twists to the left.
    bend: float = 0.0
    side: float = 0.0
    twist: float = 0.0
    # The head looks down from the way ahead, the knees turn outward, and the toes point.
    nod: float = 0.0
    knees: float = 0.0
    toes: float = 0.0


CHANNELS = {name: index for index, name in enumerate(Shape._fields)}
_OPPOSITES = [
    CHANNELS[name.replace("left", "right") if "left" in name else name.replace("right", "left")]
    for name in CHANNELS
]
_SIGNS = np.array(
    [-1.0 if name in ("bank", "turn", "sway", "side", "twist") else 1.0 for name in CHANNELS]
)


def shape(hands: tuple[Triple, Triple], feet: tuple[Triple, Triple], **others: float) -> Floats:
    """Left, then right. A hand is outward, forward and up from its shoulder, in arm's lengths."""
    arms = [(*ARM_SWEEP.angles(Vec3(*hand)), min(norm(Vec3(*hand)), 1.0)) for hand in hands]
    return np.array(Shape(*arms[0], *arms[1], *feet[0], *feet[1], **others), float)


def both(outward: float, forward: float, up: float) -> tuple[Triple, Triple]:
    return (outward, forward, up), (outward, forward, up)


def mirrored(numbers: Floats) -> Floats:
    return np.asarray(numbers[_OPPOSITES] * _SIGNS)


def blend(start: Floats, end: Floats, share: float) -> Floats:
    return start if share <= 0.0 else end if share >= 1.0 else start + (end - start) * share
