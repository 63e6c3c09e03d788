"""Decks for the ways that are bridges, with ramps and piers."""

import heapq
import math
from collections import defaultdict
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np
import shapely

from silkline.levels import shapes
from silkline.levels.maps.features import Road, Tags
from silkline.levels.maps.heights import parse_length
from silkline.levels.maps.streets import WIDTHS, Point
from silkline.spatial.checks import Floats

# In metres: a deck's height for each `layer`, and its other sizes.
LAYER, THICKNESS, LONGEST_PIECE, PIER_SPACING, PIER_RADIUS = 6.5, 0.8, 12.0, 24.0, 0.6
LANE, TRACK, PATH, SLIP_ROAD = 3.5, 4.5, 3.0, 6.0
# A ramp's foot is just above the ground, so that the two are not drawn through each other.
FOOT, GRADE, HIGHEST_LAYER = 0.05, 0.12, 5.0


class Bridge(NamedTuple):
    triangles: Floats
    plan: Any
    way: Road
    width: float


def _width(tags: Tags) -> float:
    kind = str(tags.get("highway"))
    usual = TRACK if "railway" in tags else SLIP_ROAD if kind.endswith("_link") else PATH
    lanes = parse_length(tags.get("lanes")) or 0.0
    return min(parse_length(tags.get("width")) or lanes * LANE or WIDTHS.get(kind, usual), 60.0)


def _points(line: Any) -> list[Point]:
    return [(x, y) for x, y in shapely.get_coordinates(line).tolist()]


def _heights(
    lines: list[Any], ways: list[Road], roads: list[Road], streets: shapely.STRtree, water: Any
) -> dict[Point, float]:
    """A deck is as high as its layer, but for ramps down to the roads that it joins."""
    network: dict[Point, list[Point]] = defaultdict(list)
    frontier = []
    for line, way in zip(lines, ways, strict=True):
        layer = min(max(parse_length(way.tags.get("layer")) or 1.0, 1.0), HIGHEST_LAYER)
        frontier += [(layer * LAYER, point) for point in _points(line)]
        for one, other in pairwise(_points(line)):
            network[one].append(other)
            network[other].append(one)
    on_land = {(x, y) for road in roads for x, y in road.points.tolist()}
    decks = shapely.STRtree(lines)
    # A ramp must not come down across a street.
    deck, street = streets.query(lines, predicate="crosses")
    crossings = shapely.STRtree(
        shapely.intersection(decks.geometries[deck], streets.geometries[street])
    )
    for point, neighbours in network.items():
        place = shapely.Point(point)
        is_end = point in on_land or (len(neighbours) == 1 and not water.intersects(place))
        if is_end and not len(crossings.query(place, "dwithin", distance=LAYER / GRADE)):
            frontier.append((FOOT, point))
    heapq.heapify(frontier)
    heights: dict[Point, float] = {}
    while frontier:
        height, point = heapq.heappop(frontier)
        if point not in heights:
            heights[point] = height
            for other in network[point]:
                heapq.heappush(frontier, (height + GRADE * math.dist(point, other), other))
    return heights


def _deck(middle: Floats, width: float) -> Floats:
    """A closed slab under an `(n, 3)` line."""
    steps = np.diff(middle[:, :2], axis=0)
    steps /= np.hypot(*steps.T)[:, None]
    ways = np.concatenate([steps[:1], (steps[:-1] + steps[1:]) / 2.0, steps[-1:]])
    # A bend is mitred, but a hairpin's mitre would reach far out.
    ways /= np.maximum((ways**2).sum(axis=1), 0.5)[:, None]
    left = np.column_stack([-ways[:, 1], ways[:, 0], np.zeros(len(ways))]) * width / 2.0
    down = (0.0, 0.0, THICKNESS)
    ring = [middle + left, middle - left, middle - left - down, middle + left - down]
    sections = np.stack([*ring, ring[0]])
    sections[..., 2] = sections[..., 2].clip(0.0)
    ends = np.stack([sections[:4, 0], sections[3::-1, -1]])
    return np.concatenate([shapes.sheet(sections)[:, ::-1], shapes.split_quads(ends)[:, ::-1]])


def _piers(middle: Floats, streets: shapely.STRtree) -> Floats:
    along = np.concatenate([[0.0], np.cumsum(np.hypot(*np.diff(middle[:, :2], axis=0).T))])
    inset = min(2.0 * PIER_RADIUS, along[-1] / 2.0)
    stations = np.linspace(inset, along[-1] - inset, math.ceil(along[-1] / PIER_SPACING) + 1)
    tops = np.column_stack([np.interp(stations, along, column) for column in middle.T])
    in_the_way = streets.query(shapely.points(tops[:, :2]), "dwithin", distance=LANE + 1.0)[0]
    tops = np.delete(tops, in_the_way, axis=0)
    tops = tops[tops[:, 2] > 2.0 * THICKNESS] - (0.0, 0.0, THICKNESS / 2.0)
    spread = (PIER_RADIUS, PIER_RADIUS, 0.0)
    return shapes.boxes(tops * (1.0, 1.0, 0.0) - spread, tops + spread)


def bridges_of(
    ways: list[Road], roads: list[Road], streets: shapely.STRtree, water: Any
) -> list[Bridge]:
    """`roads` are the other ways, and `streets` the lines of those that must stay open."""
    if not ways:
        return []
    plain = shapely.remove_repeated_points([shapely.LineString(way.points) for way in ways])
    lines = list(shapely.segmentize(plain, LONGEST_PIECE))
    heights = _heights(lines, ways, roads, streets, water)
    bridges = []
    for line, way in zip(lines, ways, strict=True):
        middle = np.array([(*point, heights[point]) for point in _points(line)])
        width = _width(way.tags)
        solid = np.concatenate([_deck(middle, width), _piers(middle, streets)])
        bridges.append(Bridge(solid, line.buffer(width / 2.0, quad_segs=2), way, width))
    return bridges
