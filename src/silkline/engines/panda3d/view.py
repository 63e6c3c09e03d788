"""Puts Panda3D's camera where a `ChaseCamera` says."""

import math
from typing import Any

from silkline.camera import CameraView

# Small enough that the near plane's corners stay within the camera's radius, at any view.
NEAR = 0.12


def place_camera(base: Any, view: CameraView) -> None:
    """Set the position, the rotation and the field of view of a `ShowBase`'s camera."""
    x, y, z = view.look
    heading, pitch = math.atan2(-x, y), math.atan2(z, math.hypot(x, y))
    angles = math.degrees(heading), math.degrees(pitch), view.roll
    base.camera.set_pos_hpr(base.render, view.position[:], angles)
    if base.camLens is not None:
        half_width = math.tan(math.radians(view.fov) / 2.0) * base.get_aspect_ratio()
        base.camLens.set_fov(2.0 * math.degrees(math.atan(half_width)), view.fov)
        base.camLens.set_near(NEAR)
