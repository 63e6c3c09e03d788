"""Fits a swing to its place. Under a low anchor it is short and flat, and keeps its speed."""

from silkline._core.maths.vector import greater, lesser, saturate
from silkline._core.model.body import Body
from silkline._core.model.knobs import Knobs
from silkline._core.runtime.doors import kernel

# In metres above the street: a place is low up to the first, and less so over the second.
LOW_TOWN, LOW_RANGE = 20.0, 20.0
# Likewise above the body, for one that is up among the roofs of a high place.
ROOF_LEVEL, ROOF_RANGE = 9.0, 6.0


@kernel
def lowness(tuning: Knobs, body: Body, anchor_height: float) -> float:
    """From 0, where the anchor or the skyline leaves room for a full arc, to 1."""
    if not tuning.assist.fit:
        return 0.0
    top = greater(anchor_height, body.senses.skyline)
    room = top - body.senses.street_height
    # Every tick of a swing asks this several times, and a product is far quicker than a quotient.
    height = lesser(
        (room - LOW_TOWN) * (1.0 / LOW_RANGE),
        (top - body.position.z - ROOF_LEVEL) * (1.0 / ROOF_RANGE),
    )
    return (1.0 - saturate(height)) * tuning.assist.strength


@kernel
def fitted(usual: float, when_low: float, low: float) -> float:
    return usual + (when_low - usual) * low
