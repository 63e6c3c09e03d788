"""The colours that the built-in hero can wear."""

from typing import Any

import numpy as np

from silkline.engines.panda3d import costume

_USUAL = (costume.JACKET, costume.PANEL, costume.GOLD)
# The jacket, its panels, and the scarf and trim. Each stands out against brick and against glass.
COSTUMES = {
    "teal": _USUAL,
    "violet": ((0.58, 0.3, 0.95), (0.24, 0.1, 0.48), (0.45, 1.0, 0.75)),
    "lime": ((0.6, 0.9, 0.1), (0.15, 0.38, 0.1), (1.0, 0.35, 0.7)),
    "rose": ((1.0, 0.42, 0.68), (0.5, 0.1, 0.32), (1.0, 0.95, 0.75)),
    "night": ((0.13, 0.14, 0.2), (0.32, 0.34, 0.42), (0.3, 0.9, 1.0)),
}


def dress(figure_root: Any, name: str) -> None:
    """For a built-in figure in its usual colours."""
    data = figure_root.find("**/+GeomNode").node().modify_geom(0).modify_vertex_data()
    colours = np.asarray(memoryview(data.modify_array(1)).cast("B").cast("f")).reshape(-1, 4)[:, :3]
    worn = [np.isclose(colours, usual).all(axis=1) for usual in _USUAL]
    for where, colour in zip(worn, COSTUMES[name], strict=True):
        colours[where] = colour
