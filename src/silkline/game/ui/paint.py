"""Flat shapes and measured text, for the menus and the prompts."""

import bisect
from functools import cache
from typing import Any

import numpy as np
from numpy.typing import ArrayLike
from panda3d import core

from silkline.engines.panda3d import meshes, widgets
from silkline.engines.panda3d.widgets import Colour, Label
from silkline.levels.shapes import split_quads

INK: Colour = (0.02, 0.04, 0.09, 1.0)
ELLIPSIS = "\N{HORIZONTAL ELLIPSIS}"
# Lines of text are this many times their size apart.
LEADING = 1.25


def faded(colour: Colour, alpha: float) -> Colour:
    return (colour[0], colour[1], colour[2], alpha)


def flat(parent: Any, quads: ArrayLike, colours: ArrayLike) -> Any:
    """From `(n, 4, 2)` corners, and one colour or one for each of a quad's corners."""
    corners = np.insert(np.asarray(quads, float), 1, 0.0, axis=-1)
    paint = np.broadcast_to(np.asarray(colours, float), (*corners.shape[:2], 4))
    path = meshes.soup("flat", split_quads(corners), color=split_quads(paint))
    meshes.make_plain(path)
    path.set_transparency(True)
    path.reparent_to(parent)
    return path


def box(
    parent: Any,
    across: tuple[float, float],
    up: tuple[float, float],
    colour: Colour,
    right_colour: Colour | None = None,
    slant: float = 0.0,
) -> Any:
    """`slant` moves the top of the right side further right."""
    (left, right), (bottom, top), far = across, up, right_colour or colour
    corners = [(left, bottom), (right, bottom), (right + slant, top), (left, top)]
    return flat(parent, [corners], [colour, far, far, colour])


@cache
def _ruler() -> Any:
    node = core.TextNode("ruler")
    node.font = widgets.font()
    return node


def width_of(text: str, size: float) -> float:
    return float(_ruler().calc_width(widgets.printable(text))) * size


def shortened(text: str, size: float, width: float) -> str:
    """On one line. It is the middle that is left out, since a file's name ends in its kind."""
    text = text.replace("\n", " ")
    if width_of(text, size) <= width:
        return text

    def keeping(count: int) -> str:
        return text[: count - count // 2] + ELLIPSIS + text[len(text) - count // 2 :]

    fitting = bisect.bisect(range(len(text)), width, key=lambda n: width_of(keeping(n), size))
    return keeping(max(fitting - 1, 0))


def heading(parent: Any, x: float, y: float, size: float, text: str, width: float) -> Label:
    """It shrinks to the width."""
    label = Label(parent, x, y, size, text)
    label.path.node().font = widgets.display_font()
    label.path.set_scale(size * min(width / max(label.width, 1e-6), 1.0))
    return label
