"""From a flat shape to the triangles of a prism, whose middle is the plane that the body keeps."""

import reprlib
from operator import itemgetter
from typing import Any

import numpy as np

from silkline.errors import BadValueError
from silkline.levels import shapes
from silkline.spatial import checks
from silkline.spatial.checks import Floats

# In metres to either side. A crushed body seeks a way out within 100 m, and must find none there.
DEPTH = 128.0

# Left, top, right and bottom.
Box = tuple[float, float, float, float]


def outline_of(shape: Any) -> Floats:
    """The `(n, 2)` corners of whatever pygame takes for a rectangle, or of a polygon."""
    given = getattr(shape, "rect", shape)
    try:
        numbers = checks.floats(list(given), "shape")
    except (TypeError, BadValueError):
        numbers = np.empty(0)
    if numbers.shape in ((4,), (2, 2)):
        x, y, width, height = numbers.ravel()
        numbers = np.array([(x, y), (x + width, y), (x + width, y + height), (x, y + height)])
    if numbers.ndim != 2 or numbers.shape[1] != 2 or len(numbers) < 3:
        raise BadValueError(
            "A shape is a Rect, a sprite that has one, or three or more (x, y) points, all finite, "
            f"not {reprlib.repr(shape)}."
        )
    outline: Floats = numbers[(numbers != np.roll(numbers, -1, axis=0)).any(axis=1)]
    if not len(outline):
        raise BadValueError(f"The shape {reprlib.repr(shape)} has no size. Give it a width.")
    return outline


def box_of(shape: Any, what: str) -> Box:
    corners = outline_of(shape).tolist()
    across, down = (sorted(set(each)) for each in zip(*corners, strict=True))
    if len(across) > 2 or len(down) > 2 or len(corners) == 3:
        raise BadValueError(f"{what} is an upright rectangle, not {reprlib.repr(shape)}.")
    return across[0], down[0], across[-1], down[-1]


def joined(boxes: list[Box]) -> list[Box]:
    """The same area in fewer boxes: neighbours are joined along rows, and then down columns."""
    for _pass in range(2):
        rows: list[Box] = []
        for left, top, right, bottom in sorted(boxes, key=itemgetter(1, 3, 0)):
            if rows and rows[-1][1::2] == (top, bottom) and left <= rows[-1][2]:
                left, _, reached, _ = rows.pop()
                right = max(right, reached)
            rows.append((left, top, right, bottom))
        boxes = [(top, left, bottom, right) for left, top, right, bottom in rows]
    return boxes


def prism(outline: Floats) -> Floats:
    """From (x, z) corners. Triangles are solid from both sides, so any outline will do."""
    near, far = (np.insert(outline, 1, y, axis=1) for y in (-DEPTH, DEPTH))
    next_near, next_far = np.roll(near, -1, axis=0), np.roll(far, -1, axis=0)
    sides = np.stack([near, next_near, next_far, near, next_far, far], axis=1).reshape(-1, 3, 3)
    # The ends are met only by the rays that ask whether a body is inside, so a box's will do.
    box = shapes.boxes(near.min(axis=0), far.max(axis=0))
    return np.concatenate([sides, box[np.ptp(box[:, :, 1], axis=1) == 0.0]])


def holds(outline: Floats, point: Floats) -> bool:
    """Whether a level ray from the point crosses the outline an odd number of times."""
    one, other = outline - point, np.roll(outline, -1, axis=0) - point
    is_across = (one[:, 1] > 0.0) != (other[:, 1] > 0.0)
    turn = one[:, 0] * other[:, 1] - one[:, 1] * other[:, 0]
    return bool(np.count_nonzero(is_across & (turn * (other[:, 1] - one[:, 1]) > 0.0)) % 2)
