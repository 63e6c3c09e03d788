"""The colours of walls and roofs, as people write them."""

import math
import re
from collections import Counter

from PIL import ImageColor

from silkline.levels.maps.features import Tags

Colour = tuple[float, ...]
NO_COLOUR = (math.nan,) * 3

_MATERIALS = {
    "brick": "#9c5a44",
    "copper": "#6fa891",
    "glass": "#8fb0c4",
    "grass": "#6b8f4e",
    "marble": "#e6e2d8",
    "roof_tiles": "#a8563c",
    "sandstone": "#cdb48c",
    "slate": "#565b63",
    "stone": "#b5ad9e",
    "tar_paper": "#4a4a4c",
    "thatch": "#a08a5a",
    "wood": "#8f6f4c",
}


def parse_colour(value: object) -> Colour | None:
    """From `#c0ffee`, `c0ffee`, `#cfe`, `lightgray` or `Light Grey`. Of several, the first."""
    text = re.sub(r"[-_\s]", "", str(value).split(";")[0].lower())
    try:
        colour = ImageColor.getrgb(f"#{text}" if re.fullmatch("[0-9a-f]{6}", text) else text)
    except ValueError:
        return None
    return tuple(min(each / 255.0, 1.0) for each in colour[:3])


def colour_of(thing: str, own: Tags, whole: Tags, tally: Counter[str]) -> Colour:
    """Of the `building` or the `roof`. A part that says nothing is like the whole."""
    for tags in (own,) if own is whole else (own, whole):
        if written := tags.get(f"{thing}:colour") or tags.get(f"{thing}:color"):
            if colour := parse_colour(written):
                return colour
            tally["skipped: colours with no known name"] += 1
        if usual := _MATERIALS.get(str(tags.get(f"{thing}:material"))):
            return parse_colour(usual) or NO_COLOUR
    return NO_COLOUR
