"""A map as its reader found it: shapes in longitude and latitude, with their tags."""

from collections import Counter
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import numpy as np

from silkline.errors import BadValueError
from silkline.spatial.checks import Floats

Tags = Mapping[str, Any]

UNCLOSED = "skipped: outline not closed, or members missing"
CUT_STREET = "skipped: stretches of street whose nodes are missing"
NO_GEOMETRY = "skipped: no usable geometry"
# OpenStreetMap's kinds of element, each made of those before it.
ELEMENTS = ("node", "way", "relation")
OSM_CREDIT = "© OpenStreetMap contributors"


class Area(NamedTuple):
    """A shapely polygon or multipolygon."""

    shape: Any
    tags: Tags


class Road(NamedTuple):
    points: Floats
    tags: Tags


class Model(NamedTuple):
    """A building that the file gives in three dimensions. Its heights are in metres."""

    corners: Floats
    # Each face is its outline and then its holes, as rows of `corners`.
    faces: list[list[list[int]]]


@dataclass
class Features:
    buildings: list[Area] = field(default_factory=list)
    models: list[Model] = field(default_factory=list)
    # If not, places are in metres from an unknown origin.
    is_in_degrees: bool = True
    roads: list[Road] = field(default_factory=list)
    parks: list[Area] = field(default_factory=list)
    credit: str = ""
    tally: Counter[str] = field(default_factory=Counter)


def transformed(conversion: Callable[[Any, Any], Any], places: Floats) -> Floats:
    """`(n, 2)` places, through one of pyproj's conversions."""
    # Pyproj takes an array of one number for that number, which NumPy warns of.
    x, y = places[0] if len(places) == 1 else places.T
    return np.column_stack(conversion(x, y))


def check_finished(remark: str) -> None:
    """A server that gives up still closes its reply properly, and says so only in a remark."""
    if "error" in remark.lower():
        raise BadValueError(
            f"the query did not finish ({remark.strip()[:200]}). Ask for a smaller area."
        )


def says(tags: Tags, key: str) -> bool:
    """Whether a tag is there, and does not say no."""
    return str(tags.get(key) or "no").strip().lower() not in ("no", "false", "0")


def is_building(tags: Tags) -> bool:
    return says(tags, "building") or says(tags, "building:part")


def is_park(tags: Tags) -> bool:
    return tags.get("leisure") in ("park", "garden") or tags.get("landuse") == "grass"
