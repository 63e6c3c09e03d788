"""Heights as people write them."""

import math
import re
import statistics
from collections import Counter
from collections.abc import Iterable
from typing import Any

from silkline.levels.features import Tags

FOOT = 0.3048
USUAL_STOREY = 3.5
DEFAULT_HEIGHT = 12.0
# Above this, in metres, a height is a slip of the keys.
TALLEST = 2000.0
CANOPY_THICKNESS = 1.0

_NUMBER = r"(\d+(?:[.,]\d*)?|[.,]\d+)"
_METRES = re.compile(rf"{_NUMBER}\s*(?:m\.?|met(?:er|re)s?)?")
_FEET = re.compile(
    rf"{_NUMBER}\s*(?:'|\u2032|\u2019|ft\.?|feet|foot)\s*(?:{_NUMBER}\s*(?:\"|''|\u2033|\u201d|in)?)?"
)


def _number(text: str) -> float:
    # "1,250" has a thousands mark; "12,5" has a decimal one.
    return float(text.replace(",", "" if re.fullmatch(r"[1-9],\d{3}", text) else "."))


def parse_length(value: Any) -> float | None:
    """Metres from `12`, `12 m`, `12,5`, `40 ft` or `7'4"`. Of `237;16`, the greatest."""
    lengths = []
    for text in str(value).lower().split(";"):
        if metres := _METRES.fullmatch(text.strip()):
            lengths.append(_number(metres[1]))
        elif feet := _FEET.fullmatch(text.strip()):
            lengths.append((_number(feet[1]) + _number(feet[2] or "0") / 12.0) * FOOT)
    return max((each for each in lengths if math.isfinite(each) and each <= TALLEST), default=None)


def storey_height(all_tags: Iterable[Tags]) -> float:
    """What a storey measures in this map, from the buildings that give both figures."""
    pairs = (
        (parse_length(tags["height"]), parse_length(tags["building:levels"]))
        for tags in all_tags
        if "height" in tags and "building:levels" in tags
    )
    ratios = [height / levels for height, levels in pairs if height and levels]
    return statistics.median(ratios) if len(ratios) >= 10 else USUAL_STOREY


def span(tags: Tags, storey: float, tally: Counter[str]) -> tuple[float, float]:
    """The base and the top of a building, both from the ground."""

    def read(key: str) -> float:
        return parse_length(tags[key]) or 0.0 if key in tags else 0.0

    base = read("min_height") or read("building:min_level") * storey
    top = read("height") or read("building:height")
    if not top and read("building:levels"):
        top = min(read("building:levels") * storey, TALLEST)
        tally["guessed: height from storeys"] += 1
    elif not top:
        top = base + (storey if base else DEFAULT_HEIGHT)
        tally["guessed: default height"] += 1
    if not base and "roof" in (tags.get("building"), tags.get("building:part")):
        base = max(top - CANOPY_THICKNESS, 0.0)
    return base, top
