"""The game's name, with a swing's arc under it."""

from typing import Any

import numpy as np

from silkline.engines.panda3d import widgets
from silkline.game.ui import paint

# In widths of the logo.
HEIGHT = 0.36


def draw_logo(parent: Any, left: float, top: float, width: float) -> None:
    root = parent.attach_new_node("logo")
    root.set_pos(left, 0.0, top)
    root.set_scale(width)
    along = np.linspace(0.0, 1.0, 41)
    x, y = along, -0.235 - 0.3 * along * (1.0 - along) + 0.2 * along**6
    # It thickens toward the swinger, as a trail does.
    half = 0.001 + 0.009 * np.sin(np.pi * along**1.6)
    lower, upper = np.column_stack([x, y - half]), np.column_stack([x, y + half])
    paint.flat(root, np.stack([lower[:-1], lower[1:], upper[1:], upper[:-1]], 1), widgets.TEAL)
    thread = [(x[-1] - 0.002, y[-1]), (x[-1] + 0.002, y[-1]), (0.602, 0.5), (0.598, 0.5)]
    paint.flat(root, [thread], paint.faded(widgets.WHITE, 0.8))
    diamond = np.array([(-1, 0), (0, -1), (1, 0), (0, 1)]) * 0.024 + (x[-1], y[-1])
    paint.flat(root, [diamond], widgets.GOLD)
    paint.heading(root, 0.0, -0.19, 0.3, "SILKLINE", 0.86)
