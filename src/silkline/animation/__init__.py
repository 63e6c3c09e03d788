"""Poses for any humanoid, with no engine."""

from silkline.animation.animator import Animator
from silkline.animation.arms import ArmAim, WebArms
from silkline.animation.pose import Pose

__all__ = ["Animator", "ArmAim", "Pose", "WebArms"]
