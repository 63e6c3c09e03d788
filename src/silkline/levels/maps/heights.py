"""Heights as people write them."""

import math
import re
import statistics
from collections import Counter
from functools import cache
from typing import Any

from silkline.errors import BadValueError, suggest
from silkline.levels.maps.features import Tags, is_building
from silkline.levels.options import UNITS, LoadOptions

FOOT = 0.3048
USUAL_STOREY = 3.5
DEFAULT_HEIGHT = 12.0
# Above this, in metres, a height is a slip of the keys.
TALLEST = 2000.0
CANOPY_THICKNESS = 1.0

_HEIGHT_NAMES = r"height|hgt|h(oe|\xf6)he|hauteur|hoogte|altura|altezza"
_LEVEL_NAMES = r"levels|floors|stor(ie|ey)s"
_NOT_THE_TOP = (
    r"min|(?<!above)(?<!above_)ground|base|roof:|source|floor_?h|sea|below|msl|absolut|clearance"
    r"|ceiling|door|accura|confiden|error|std|range|variety|cells|date(?![a-z])"
)
# In OpenStreetMap, `maxheight` is a clearance for vehicles, and `parking:levels` may be below.
_OF_SOMETHING_ELSE = re.compile(
    r"maxheight|(parking|capacity|seamark|wall|fence|barrier|light|antenna|step|kerb|window):"
)
# New York's footprints give `heightroof` in feet, and do not say so.
_IN_FEET = r"feet|(^|[^a-z])ft($|[^a-z])|height_?roof"
_IN_CENTIMETRES = r"cm\W*$"
# No town's storeys are this tall in metres, and none are lower in feet.
LOWEST_STOREY_IN_FEET = 8.0
# Microsoft's footprints, and many a database, write these for a height that is not known.
_UNKNOWN = re.compile(r"-(1|9{2,})(\.0*)?")

_NUMBER = r"\+?(\d+(?:[.,]\d*)?(?:e[-+]?\d+)?|[.,]\d+)"
_METRES = re.compile(rf"{_NUMBER}\s*(m\.?|met(?:er|re)s?)?")
_FEET = re.compile(
    rf"{_NUMBER}\s*(?:'|\u2032|\u2019|ft\.?|feet|foot)\s*(?:{_NUMBER}\s*(?:\"|''|\u2033|\u201d|in)?)?"
)


def _number(text: str) -> float:
    # "1,250" has a thousands mark; "12,5" has a decimal one.
    return float(text.replace(",", "" if re.fullmatch(r"[1-9],\d{3}", text) else "."))


def parse_length(value: Any, unit: float = 1.0) -> float | None:
    """Metres from `12`, `12 m`, `12,5`, `40 ft` or `7'4"`. Of `237;16`, the greatest."""
    lengths = []
    for text in str(value).lower().split(";"):
        if metres := _METRES.fullmatch(text.strip()):
            lengths.append(_number(metres[1]) * (1.0 if metres[2] else unit))
        elif feet := _FEET.fullmatch(text.strip()):
            lengths.append((_number(feet[1]) + _number(feet[2] or "0") / 12.0) * FOOT)
    return max((each for each in lengths if math.isfinite(each) and each <= TALLEST), default=None)


def _best_key(all_tags: list[Tags], pattern: str) -> str | None:
    """Of the properties named like this, the one that most buildings have a figure for."""
    counts = Counter(
        key
        for tags in all_tags
        for key, value in tags.items()
        if _is_named(pattern, key)
        and parse_length(value, UNITS[_unit_named(key) or "m"])
        and not (is_building(tags) and _OF_SOMETHING_ELSE.match(key))
    )
    return max(sorted(counts), key=counts.__getitem__, default=None)


@cache
def _is_named(pattern: str, key: str) -> bool:
    return bool(re.search(pattern, key, re.I)) and not re.search(_NOT_THE_TOP, key, re.I)


def has_height(tags: Tags) -> bool:
    """Or a number of storeys, by any name."""
    return any(
        _is_named(f"{_HEIGHT_NAMES}|{_LEVEL_NAMES}", key) and parse_length(value)
        for key, value in tags.items()
    )


@cache
def _unit_named(key: str) -> str | None:
    if re.search(_IN_FEET, key, re.I):
        return "ft"
    return "cm" if re.search(_IN_CENTIMETRES, key, re.I) else None


class HeightReader:
    """Reads one map's heights, by the names and the storey that this map uses."""

    def __init__(self, all_tags: list[Tags], options: LoadOptions, tally: Counter[str]) -> None:
        self._tally, self._default = tally, options.default_height or DEFAULT_HEIGHT
        keys = sorted({key for tags in all_tags for key in tags})
        asked = options.height_property
        if asked is not None and asked not in keys:
            raise BadValueError(f"No building has the property {asked!r}: {suggest(asked, keys)}")
        self._key = (
            asked
            or ("height" if "height" in keys else _best_key(all_tags, _HEIGHT_NAMES))
            or "height"
        )
        self._levels = (
            "building:levels"
            if "building:levels" in keys
            else _best_key(all_tags, _LEVEL_NAMES) or ""
        )
        unit = options.height_unit or _unit_named(self._key) or self._unit_by_storeys(all_tags)
        self._unit = UNITS[unit]
        if (asked is None and self._key != "height") or (
            unit != "m" and not options.height_unit and not _unit_named(self._key)
        ):
            tally[f"guessed: heights are {self._key}, in {unit}"] = sum(
                self._key in tags for tags in all_tags
            )
        pairs = (
            (self._read(tags, self._key, self._unit), self._read(tags, self._levels))
            for tags in all_tags
        )
        ratios = [height / levels for height, levels in pairs if height and levels]
        self._storey = statistics.median(ratios) if len(ratios) >= 10 else USUAL_STOREY

    def _unit_by_storeys(self, all_tags: list[Tags]) -> str:
        """American cities often give feet and do not say so. A hall may have one tall storey."""
        ratios = [
            height / levels
            for tags in all_tags
            if not is_building(tags)
            and (levels := self._read(tags, self._levels)) >= 2.0
            and (height := self._read(tags, self._key))
        ]
        is_feet = len(ratios) >= 10 and statistics.median(ratios) >= LOWEST_STOREY_IN_FEET
        return "ft" if is_feet else "m"

    @staticmethod
    def _read(tags: Tags, key: str, unit: float = 1.0) -> float:
        return parse_length(tags[key], unit) or 0.0 if key in tags else 0.0

    def is_from_storeys(self, tags: Tags) -> bool:
        has_height = self._read(tags, self._key, self._unit) or self._read(tags, "building:height")
        return not has_height and self._read(tags, self._levels) > 0.0

    def span(self, tags: Tags) -> tuple[float, float]:
        """The base and the top of a building, both from the ground."""
        base = (
            self._read(tags, "min_height", self._unit)
            or self._read(tags, "building:min_level") * self._storey
        )
        top = self._read(tags, self._key, self._unit) or self._read(
            tags, "building:height", self._unit
        )
        written = str(tags.get(self._key, 0))
        if not top and parse_length(written) is None and not _UNKNOWN.fullmatch(written):
            self._tally[f"skipped: heights that are no length, such as {written[:20]!r}"] += 1
        if not top and self._read(tags, self._levels):
            top = min(self._read(tags, self._levels) * self._storey, TALLEST)
            self._tally["guessed: height from storeys"] += 1
        elif not top:
            top = base + (self._storey if base else self._default)
            self._tally["guessed: default height"] += 1
        if not base and "roof" in (tags.get("building"), tags.get("building:part")):
            base = max(top - CANOPY_THICKNESS, 0.0)
        return base, top
