"""Motes that hang still in the air, and are smeared along the motion as by a slow shutter."""

from typing import Any

import numpy as np

from silkline.camera import CameraView
from silkline.game.effects.sprites import Sprites
from silkline.spatial.values import Vec3

# The motes fill a cube this wide, in metres, which repeats. The one just before the eye is drawn.
MOTES, CUBE = 420, 22.0
# In seconds.
EXPOSURE = 0.1
FAINTEST = 0.02


class Streaks:
    def __init__(self, parent: Any) -> None:
        self.root = parent.attach_new_node("streaks")
        self._sprites = Sprites(self.root, "streak", np.random.default_rng(0).random((MOTES, 4)), 2)

    def update(self, view: CameraView, velocity: Vec3, rush: float) -> None:
        if rush < FAINTEST:
            self._sprites.hide()
        else:
            middle = view.position + view.look * (0.4 * CUBE)
            self._sprites.show([(*middle, CUBE), (*(velocity * EXPOSURE), rush)])
