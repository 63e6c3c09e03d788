"""A map as its reader found it: shapes in longitude and latitude, with their tags."""

from collections import Counter
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from itertools import groupby
from typing import Any, NamedTuple

import numpy as np
import shapely

from silkline.errors import BadValueError
from silkline.spatial.checks import Floats

Tags = Mapping[str, Any]

UNCLOSED = "skipped: outline not closed, or members missing"
CUT_STREET = "skipped: stretches of street whose nodes are missing"
CUT_SCENERY = "skipped: water, woods and the like that lack nodes or members"
NO_GEOMETRY = "skipped: no usable geometry"
# OpenStreetMap's kinds of element, each made of those before it.
ELEMENTS = ("node", "way", "relation")
OSM_CREDIT = "© OpenStreetMap contributors"


class Area(NamedTuple):
    """A shapely polygon or multipolygon. Scenery may be a point or a line too."""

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
    # For `detail`: points, lines and areas for which `is_scenery` holds.
    scenery: list[Area] = field(default_factory=list)
    # What joins the tally without `detail`, and with it.
    plain_tally: Counter[str] = field(default_factory=Counter)
    detail_tally: Counter[str] = field(default_factory=Counter)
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


def is_water(tags: Tags) -> bool:
    return (
        tags.get("natural") == "water"
        or tags.get("waterway") in ("riverbank", "dock")
        or tags.get("landuse") == "reservoir"
    )


def is_wood(tags: Tags) -> bool:
    return tags.get("natural") == "wood" or tags.get("landuse") == "forest"


def is_bridge(tags: Tags) -> bool:
    """Whether it is a way over a bridge. A boardwalk lies on the ground."""
    is_way = "highway" in tags or "railway" in tags
    return is_way and says(tags, "bridge") and tags.get("bridge") != "boardwalk"


def is_scenery(tags: Tags, dimensions: int) -> bool:
    """Whether `detail` has a use for a point (0), a line (1) or an area (2) with these tags."""
    natural, is_pier = tags.get("natural"), tags.get("man_made") == "pier"
    if dimensions == 0:
        return natural == "tree" or tags.get("highway") == "street_lamp"
    if dimensions == 2:
        return is_pier or is_water(tags) or is_wood(tags)
    return (
        is_pier
        or natural in ("coastline", "tree_row")
        or tags.get("waterway") in ("river", "canal")
        or ("highway" not in tags and is_bridge(tags))
    )


def take_line(places: list[tuple[float, float] | None], tags: Tags, features: Features) -> None:
    """Each stretch of scenery between the nodes that are missing, which are `None`."""
    features.detail_tally[CUT_SCENERY] += None in places
    for is_known, group in groupby(places, key=bool):
        if is_known and len(stretch := list(group)) >= 2:
            features.scenery.append(Area(shapely.LineString(stretch), tags))
