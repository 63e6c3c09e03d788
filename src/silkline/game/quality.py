"""The levels of graphics quality."""

from typing import NamedTuple


class Quality(NamedTuple):
    shadow_pixels: int
    # The city's shadows cover a square this wide round the hero, in metres.
    shadow_span: float
    soft_shadows: bool
    # How far buildings are drawn, in metres.
    view_distance: float
    multisamples: int
    # Multiplies `tiles.SMALL_THINGS_RANGE`, the distance to which trees and fixtures are drawn.
    detail: float
    # Whether scenery that is out of sight is found on each frame. It pays in software rendering.
    sifts: bool = False


QUALITIES = {
    "low": Quality(2048, 1200.0, False, 4000.0, 0, 1.0, sifts=True),
    "medium": Quality(2048, 1200.0, True, 2500.0, 2, 4.0),
    "high": Quality(4096, 1600.0, True, 4000.0, 4, 8.0),
}
_SOFTWARE_RENDERERS = ("llvmpipe", "softpipe", "swiftshader", "software", "basic render", "gdi")


def quality_for(renderer: str) -> str:
    return "low" if any(name in renderer.lower() for name in _SOFTWARE_RENDERERS) else "high"
