"""Puts Panda3D's camera where a `ChaseCamera` says."""

import math
from typing import Any

from silkline.camera import CameraView
from silkline.engines.panda3d._viewport import set_view_angle
from silkline.spatial import checks

# In metres: small enough that the near plane's corners always stay within the camera's radius.
NEAR = 0.12


def aim_node(node: Any, render: Any, view: CameraView, unit: float = 1.0) -> None:
    x, y, z = view.look
    heading, pitch = math.atan2(-x, y), math.atan2(z, math.hypot(x, y))
    angles = math.degrees(heading), math.degrees(pitch), view.roll
    node.set_pos_hpr(render, (view.position / unit)[:], angles)


def place_camera(base: Any, view: CameraView, unit: float = 1.0) -> None:
    """Set the position, the rotation and the field of view of a `ShowBase`'s camera.

    `unit` is the metres in one of the scene's units.
    """
    checks.expect(view, CameraView, "view", "camera.update(state, dt)")
    aim_node(base.camera, base.render, view, unit)
    if base.camLens is not None:
        set_view_angle(base.camLens, view.fov, base.get_aspect_ratio())
        base.camLens.set_near(NEAR / unit)
