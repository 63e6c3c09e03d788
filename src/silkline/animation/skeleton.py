"""A humanoid's proportions: all that posing needs to know of it.

Lengths are those of a body `HEIGHT` tall, which stands about the origin and faces +Y.
"""

import math
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from silkline._core.maths.vector import NORTH, cross, dot, norm, reject, unit
from silkline.animation.frames import UPRIGHT, Frame, bone_frame
from silkline.spatial.values import Vec3

HEIGHT = 1.8
SOLE = -HEIGHT / 2.0
SIDES = {"left": -1.0, "right": 1.0}
TRUNK = ("hips", "spine", "chest", "neck", "head")
ARM, LEG = ("upper_arm", "lower_arm", "hand"), ("upper_leg", "lower_leg", "foot")
ROLES = (*TRUNK, *(f"{side}_{part}" for side in SIDES for part in ("shoulder", *ARM, *LEG)))
# A limb that stands bent by more than this sine shows which way it bends.
CLEARLY_BENT = 0.5


class Bulk:
    """The flesh of a part: a ball, and points that stand out of it. All are from its joint."""

    def __init__(self, centre: Vec3, radius: float, points: ArrayLike = ()) -> None:
        self.centre, self.radius = centre, radius
        self._points = np.reshape(points, (-1, 3)) - np.array(centre)
        self.reach = float(np.linalg.norm(self._points, axis=1).max(initial=radius))

    def extent(self, way: Vec3) -> float:
        """How far it goes from its centre along a unit vector."""
        return float((self._points @ way).max(initial=self.radius))


class Limb(NamedTuple):
    roles: tuple[str, str, str]
    upper: float
    lower: float
    # 1 if the middle joint points forward, as a knee does, and -1 if it points back.
    bends: float
    length: float


@dataclass
class Skeleton:
    """`joints` has a place for every role. A hand's is the middle of its fist."""

    joints: dict[str, Vec3]
    # For the hips, the chest and the head.
    bulks: dict[str, Bulk]
    hand_radius: float
    elbow_radius: float
    knee_radius: float
    # How far a foot reaches behind its ankle, ahead of it, and to each side.
    heel: float
    toe: float
    foot_radius: float
    arms: dict[str, Limb] = field(init=False)
    legs: dict[str, Limb] = field(init=False)
    # How each bone is turned in the stance that it was built in.
    frames: dict[str, Frame] = field(init=False)
    # From the joint before, for the bones that keep their place on it.
    offsets: dict[str, Vec3] = field(init=False)

    def __post_init__(self) -> None:
        self.frames = dict.fromkeys(ROLES, UPRIGHT)
        self.arms = {side: self._limb(side, ARM, -1.0) for side in SIDES}
        self.legs = {side: self._limb(side, LEG, 1.0) for side in SIDES}
        parents = dict(zip(TRUNK[1:], TRUNK, strict=False))
        for side in SIDES:
            self.frames[f"{side}_hand"] = self.frames[f"{side}_lower_arm"]
            parents[f"{side}_shoulder"], parents[f"{side}_upper_leg"] = "chest", "hips"
            parents[f"{side}_upper_arm"] = f"{side}_shoulder"
        self.offsets = {role: self.joints[role] - self.joints[up] for role, up in parents.items()}

    def _limb(self, side: str, parts: tuple[str, str, str], bends: float) -> Limb:
        upper, lower, last = (f"{side}_{part}" for part in parts)
        root, middle, end = (self.joints[role] for role in (upper, lower, last))
        way = unit(end - root)
        hinge = cross(unit(middle - root), unit(end - middle)) * -bends
        if norm(hinge) < CLEARLY_BENT:
            # An arm that is held straight out in front has its elbow below it.
            front = NORTH if abs(dot(way, NORTH)) < 0.9 else Vec3(0.0, 0.0, 1.0)
            hinge = cross(way, reject(front, way))
        self.frames[upper] = bone_frame(root, middle, hinge)
        self.frames[lower] = bone_frame(middle, end, hinge)
        first, second = math.dist(root, middle), math.dist(middle, end)
        return Limb((upper, lower, last), first, second, bends, first + second)


# Silkline's own hero.
STANDARD = Skeleton(
    joints={
        **{
            role: Vec3(0.0, 0.0, z)
            for role, z in zip(TRUNK, (0.02, 0.15, 0.3, 0.56, 0.64), strict=True)
        },
        **{
            f"{side}_{part}": Vec3(sign * x, 0.0, z)
            for side, sign in SIDES.items()
            for part, x, z in (
                ("shoulder", 0.06, 0.49),
                ("upper_arm", 0.2, 0.49),
                ("lower_arm", 0.2, 0.2),
                ("hand", 0.2, -0.11),
                ("upper_leg", 0.092, 0.02),
                ("lower_leg", 0.092, -0.41),
                ("foot", 0.092, -0.82),
            )
        },
    },
    bulks={
        "hips": Bulk(Vec3(0.0, 0.0, 0.0), 0.16),
        # With the spool and the antennae.
        "chest": Bulk(Vec3(0.0, 0.0, 0.1), 0.2, [(0.0, -0.2, -0.04), (0.0, -0.2, 0.16)]),
        "head": Bulk(Vec3(0.0, 0.01, 0.115), 0.13, [(-0.16, -0.13, 0.33), (0.16, -0.13, 0.33)]),
    },
    hand_radius=0.055,
    elbow_radius=0.055,
    knee_radius=0.07,
    heel=0.075,
    toe=0.195,
    foot_radius=0.052,
)
