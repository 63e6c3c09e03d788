"""The player's size of text.

Whatever hangs from one of the window's edges, as from `base.a2dTopLeft`, follows it with no more
done. Anything else asks `text_scale`.
"""

from typing import Any

_EDGES = ("Top", "Bottom")
_ANCHORS = (
    *(f"a2d{edge}{side}" for edge in _EDGES for side in ("Left", "Center", "Right")),
    "a2dLeftCenter",
    "a2dRightCenter",
)


def anchors(base: Any) -> list[Any]:
    return [getattr(base, name) for name in _ANCHORS]


def text_scale(base: Any) -> float:
    return float(base.a2dTopLeft.get_sx())


def set_text_scale(base: Any, scale: float) -> None:
    for anchor in anchors(base):
        anchor.set_scale(scale)
