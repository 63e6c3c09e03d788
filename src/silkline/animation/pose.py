"""`Pose`: where every joint of a humanoid is, at one moment."""

from collections.abc import Mapping
from typing import Any

from silkline.animation.arms import ArmAim
from silkline.animation.frames import moved
from silkline.animation.skeleton import ROLES, SIDES
from silkline.animation.solver import Bones
from silkline.spatial.axes import OURS, Axes
from silkline.spatial.values import Vec3


class Pose:
    """In the world, in the axes and the unit of the state that it was made from."""

    def __init__(
        self, bones: Bones, aims: Mapping[str, ArmAim], centre: Vec3, scale: float, axes: Axes
    ) -> None:
        self._bones, self._aims = bones, aims
        self._centre, self._scale, self._axes = centre, scale, axes

    @property
    def joints(self) -> dict[str, Vec3]:
        """By role: where each bone starts. A hand's is the middle of its fist."""
        return {role: self._joint(role) for role in ROLES}

    @property
    def rotations(self) -> dict[str, Any]:
        """By role: each bone's turn from standing upright, facing forward, with its arms down."""
        return {
            role: OURS.convert_quaternion(self._bones[role][0].rotation, self._axes)
            for role in ROLES
        }

    @property
    def hands(self) -> dict[str, Vec3]:
        """Where the `left` and `right` webs start."""
        return {side: self._joint(f"{side}_hand") for side in SIDES}

    @property
    def aims(self) -> dict[str, ArmAim]:
        """What `WebArms` gives."""
        return {
            side: ArmAim(OURS.convert_direction(aim.direction, self._axes), aim.weight)
            for side, aim in self._aims.items()
        }

    def _joint(self, role: str) -> Vec3:
        point = moved(self._centre, self._bones[role][1], self._scale)
        return point if self._axes is OURS else Vec3(*OURS.convert_point(point, self._axes))
