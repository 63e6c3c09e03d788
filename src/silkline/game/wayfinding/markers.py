"""The shapes that stand for marks, on the maps and the compass alike."""

from collections import defaultdict
from collections.abc import Iterable
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from silkline.engines.panda3d import meshes, widgets
from silkline.engines.panda3d.widgets import Colour
from silkline.game.wayfinding.sightings import Sighting
from silkline.levels.shapes import split_quads
from silkline.spatial.checks import Floats

# As a share of a marker's radius.
OUTLINE = 0.22
# Nothing else in a city has this colour.
VIOLET = (0.93, 0.45, 1.0, 1.0)


def round_about(radii: ArrayLike) -> Floats:
    """Points evenly round the middle, clockwise from the top, each at its own distance."""
    reach = np.asarray(radii, float)
    turns = np.linspace(0.0, 2.0 * np.pi, len(reach), endpoint=False)
    return np.column_stack([np.sin(turns) * reach, np.cos(turns) * reach])


def fan(outline: ArrayLike) -> Floats:
    """Fills an outline that can all be seen from (0, 0)."""
    rim = np.asarray(outline, float)
    return np.stack([0.0 * rim, rim, np.roll(rim, -1, axis=0)], axis=1)


def band(inner: float, outer: float, sides: int) -> Floats:
    near, far = (np.insert(round_about([each] * sides), 2, 0.0, axis=1) for each in (inner, outer))
    quads = np.stack([near, far, np.roll(far, -1, axis=0), np.roll(near, -1, axis=0)], axis=1)
    return split_quads(quads)[..., :2]


def card(left: float, right: float, bottom: float, top: float) -> Floats:
    corners = np.array([(left, bottom), (right, bottom), (right, top), (left, top)])
    return corners[[(0, 1, 2), (0, 2, 3)],]


def flat(parent: Any, *layers: tuple[Floats, Colour]) -> Any:
    """Triangles on the screen, as `(n, 3, 2)`, each layer over the one before."""
    corners = np.insert(np.concatenate([each for each, _ in layers]), 1, 0.0, axis=2)
    colours = np.concatenate([np.tile(colour, (len(each), 1, 1)) for each, colour in layers])
    path = meshes.soup("flat", corners, color=colours)
    meshes.make_plain(path)
    path.set_transparency(True)
    path.reparent_to(parent)
    return path


def outlined(parent: Any, *layers: tuple[Floats, Colour]) -> Any:
    ways = round_about([OUTLINE] * 6)
    shadow = np.concatenate([shape + way for shape, _ in layers for way in ways])
    return flat(parent, (shadow, (0.0, 0.0, 0.0, 1.0)), *layers)


_ARROW = fan([(0.0, 1.1), (0.8, -0.85), (0.0, -0.4), (-0.8, -0.85)])
_CROSS = fan(round_about([0.4, 1.05, 1.05] * 4))
_CARET = np.array([[(-0.85, 1.4), (0.85, 1.4), (0.0, 2.3)]])
SHAPES = {
    "goal": (band(0.55, 0.95, 16), widgets.TEAL),
    "find": (fan(round_about([1.15, 0.5] * 5)), VIOLET),
    "threat": (_CROSS, widgets.RED),
}


def marker(parent: Any, kind: str, rise: int = 0) -> Any:
    """Of radius 1, with a caret over it or under it if it is above or below."""
    carets = [(_CARET * rise, widgets.WHITE)] if rise else []
    return outlined(parent, SHAPES[kind], *carets)


def hero_arrow(parent: Any, size: float) -> Any:
    arrow = outlined(parent, (_ARROW, widgets.WHITE))
    arrow.set_scale(size)
    return arrow


class Markers:
    """As many as are asked for, kept for the next frame."""

    def __init__(self, parent: Any, size: float) -> None:
        self._root, self._size = parent.attach_new_node("markers"), size
        self._pools: defaultdict[tuple[str, int], list[Any]] = defaultdict(list)

    def show(self, placed: Iterable[tuple[Sighting, float, float]]) -> None:
        used = dict.fromkeys(self._pools, 0)
        for sighting, x, y in placed:
            look: tuple[str, int] = sighting.mark.kind, sighting.rise
            pool, number = self._pools[look], used.get(look, 0)
            if number == len(pool):
                pool.append(marker(self._root, *look))
                pool[-1].set_scale(self._size)
            pool[number].set_pos(x, 0.0, y)
            pool[number].show()
            used[look] = number + 1
        for look, count in used.items():
            for spare in self._pools[look][count:]:
                spare.hide()
