"""A sentence in which buttons are drawn as keycaps."""

import re
from typing import Any

from silkline.engines.panda3d import widgets
from silkline.engines.panda3d.widgets import Label
from silkline.game.ui import paint

Pieces = list[tuple[str, bool]]
# In sizes of the text.
CAP_MARGIN, PITCH = 0.35, 1.6


def _width(text: str, is_button: bool) -> float:
    return paint.width_of(text, 1.0) + 2.0 * CAP_MARGIN * is_button


def _lines(pieces: Pieces, width: float) -> list[Pieces]:
    lines: list[Pieces] = [[]]
    for text, is_button in pieces:
        for word in [text] if is_button else re.findall(r"\n|[^\s]+ *| +", text):
            line = lines[-1]
            used = sum(_width(*each) for each in line)
            # A comma stays with its keycap.
            can_break = line and (is_button or word[0].isalnum())
            if word == "\n" or (can_break and used + _width(word, is_button) > width):
                lines.append(line := [])
            if line and not (is_button or line[-1][1]):
                line[-1] = (line[-1][0] + word, False)
            elif word != "\n":
                line.append((word, is_button))
    return lines


def draw_prompt(
    parent: Any, pieces: Pieces, size: float, width: float, *, is_banner: bool = False
) -> Any:
    """It stands on its origin. A banner is centred there, on a dark card."""
    root = parent.attach_new_node("prompt")
    root.set_scale(size)
    lines = _lines(pieces, width / size - 2.0 * is_banner)
    widths = [sum(_width(*each) for each in line) for line in lines]
    if is_banner:
        half = max(widths) / 2.0 + 0.8
        paint.box(
            root, (-half, half), (-0.2, PITCH * len(lines) + 0.2), paint.faded(paint.INK, 0.7)
        )
    for row, (line, whole) in enumerate(zip(lines, widths, strict=True)):
        x, y = -whole / 2.0 * is_banner, PITCH * (len(lines) - 1 - row) + 0.5
        for text, is_button in line:
            right = x + _width(text, is_button)
            if is_button:
                paint.box(root, (x, right), (y - 0.35, y + 0.95), widgets.WHITE)
                Label(root, x + CAP_MARGIN, y, 1.0, text, colour=paint.INK, shadowed=False)
            else:
                Label(root, x, y, 1.0, text)
            x = right
    return root
