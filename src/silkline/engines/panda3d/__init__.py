"""Parts for a Panda3D game. None needs shaders or a particular version of OpenGL."""

from silkline.engines.panda3d.controls import Controls
from silkline.engines.panda3d.figure import Figure
from silkline.engines.panda3d.panel import TuningPanel
from silkline.engines.panda3d.rig import SwingRig
from silkline.engines.panda3d.ropes import RopeDrawer
from silkline.engines.panda3d.scenery import world_from
from silkline.engines.panda3d.view import place_camera

__all__ = [
    "Controls",
    "Figure",
    "RopeDrawer",
    "SwingRig",
    "TuningPanel",
    "place_camera",
    "world_from",
]
