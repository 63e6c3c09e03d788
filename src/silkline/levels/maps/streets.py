"""From a map's roads to named routes, ranked by the buildings beside them."""

import heapq
import math
from collections import defaultdict
from collections.abc import Iterator
from itertools import pairwise

import numpy as np
import shapely

from silkline._core.maths.vector import unit
from silkline.levels.level import Carriageway, Street
from silkline.levels.maps.buildings import Prism
from silkline.levels.maps.features import Road, says
from silkline.levels.polylines import points_at, stations
from silkline.levels.spawn import STANDING, Spawn
from silkline.levels.text import plain_text
from silkline.spatial.checks import Floats
from silkline.spatial.values import Vec3

WIDTHS = {
    "motorway": 16.0,
    "trunk": 18.0,
    "primary": 18.0,
    "secondary": 16.0,
    "tertiary": 14.0,
    "residential": 12.0,
    "unclassified": 12.0,
    "living_street": 9.0,
    "pedestrian": 8.0,
}
SHORTEST_ROUTE = 60.0
SAMPLE_SPACING = 20.0
# A stretch can be swung along if a building this tall stands this near it, in metres.
TALL_ENOUGH, NEAR_ENOUGH = 30.0, 30.0
# A stretch is straight if it stays this near its chord, in metres.
STRAIGHT_ENOUGH = 3.0
# In metres: a street goes under what is this high, and may be drawn this far into a wall.
ARCH_HEIGHT, OVERLAP = 2.5, 1.0

Point = tuple[float, float]
Network = dict[Point, list[Point]]


def drawn_streets(roads: list[Road]) -> list[Street]:
    return [Street(road.points, WIDTHS[road.tags["highway"]]) for road in roads]


def carriageway(road: Road, width: float, deck: int | None = None) -> list[Carriageway]:
    """One, or none if cars may not use the road."""
    tags = road.tags
    if not is_street(road) or tags["highway"] == "pedestrian" or tags.get("motor_vehicle") == "no":
        return []
    is_one_way = says(tags, "oneway") or tags.get("junction") == "roundabout"
    points = road.points[::-1] if str(tags.get("oneway")) == "-1" else road.points
    return [Carriageway(points, width, is_one_way, deck)]


def carriageways(roads: list[Road]) -> list[Carriageway]:
    return [way for road in roads for way in carriageway(road, WIDTHS[road.tags["highway"]])]


def is_street(road: Road) -> bool:
    tags = road.tags
    return tags.get("highway") in WIDTHS and not says(tags, "tunnel") and not says(tags, "area")


def unblocked(roads: list[Road], prisms: list[Prism]) -> list[Road]:
    """In pieces, without those that go through a building. Maps leave many passages untagged."""
    steps = [Road(np.array(ends), road.tags) for road in roads for ends in pairwise(road.points)]
    lines = shapely.linestrings(np.reshape([step.points for step in steps], (-1, 2, 2)))
    plans = np.array([prism.shape for prism in prisms if prism.base < ARCH_HEIGHT], object)
    step, plan = shapely.STRtree(plans).query(lines, predicate="intersects")
    inside = shapely.buffer(plans[plan], -OVERLAP, quad_segs=1)
    blocked = set(step[shapely.intersects(lines[step], inside)].tolist())
    return [each for number, each in enumerate(steps) if number not in blocked]


def _furthest(network: Network, start: Point) -> list[Point]:
    """The shortest way from `start` to the point that is furthest from it by road."""
    came_from: dict[Point, Point] = {}
    frontier = [(0.0, start, start)]
    last = start
    while frontier:
        distance, point, before = heapq.heappop(frontier)
        if point not in came_from:
            came_from[point], last = before, point
            for other in network[point]:
                heapq.heappush(frontier, (distance + math.dist(point, other), other, point))
    path = [last]
    while path[-1] != start:
        path.append(came_from[path[-1]])
    return path[::-1]


def _longest_run(lines: list[Floats]) -> Floats:
    """One line from end to end of a street that is mapped in pieces, with forks and gaps."""
    network: Network = defaultdict(list)
    for line in lines:
        for one, other in pairwise((x, y) for x, y in line.tolist()):
            network[one].append(other)
            network[other].append(one)
    best, seen = np.zeros((1, 2)), set[Point]()
    for start in [(x, y) for line in lines for x, y in line[:1].tolist()]:
        if start not in seen:
            run = _furthest(network, _furthest(network, start)[-1])
            seen.update(run)
            best = max(best, np.array(run), key=lambda line: stations(line)[-1])
    return best


def _samples(route: Floats) -> Floats:
    return points_at(route, np.arange(0.0, stations(route)[-1], SAMPLE_SPACING))


def _flanked(towers: shapely.STRtree, route: Floats) -> Floats:
    """1 for each sample of a route with a tall building near, and else 0."""
    points = shapely.points(_samples(route))
    near = towers.query(points, predicate="dwithin", distance=NEAR_ENOUGH)[0]
    return np.isin(np.arange(len(points)), near).astype(float)


def _starts(route: Floats, flanked: Floats) -> Iterator[tuple[int, Spawn]]:
    """Places to begin, each with how far a player can swing from it without turning."""
    samples = _samples(route)
    for first in range(len(samples) - 2):
        reach, way = 2, samples[first + 2] - samples[first]
        while first + reach + 1 < len(samples) and flanked[first : first + reach + 1].all():
            stretch = samples[first : first + reach + 2] - samples[first]
            east, north = stretch[-1]
            if np.abs(stretch @ (north, -east)).max() > STRAIGHT_ENOUGH * math.hypot(east, north):
                break
            reach, way = reach + 1, stretch[-1]
        (x, y), (east, north) = samples[first].tolist(), way.tolist()
        yield reach, Spawn(Vec3(x, y, STANDING), unit(Vec3(east, north, 0.0)))


def ranked_routes(roads: list[Road], prisms: list[Prism]) -> tuple[dict[str, Floats], list[Spawn]]:
    """The named streets, best first, and places to stand at the start of the best stretches."""
    pieces = defaultdict(list)
    for road in roads:
        if road.tags.get("name"):
            pieces[plain_text(road.tags["name"])].append(road.points)
    runs = {name: _longest_run(lines) for name, lines in sorted(pieces.items())}
    routes = {name: run for name, run in runs.items() if stations(run)[-1] >= SHORTEST_ROUTE}
    tall_enough = min(TALL_ENOUGH, max(prism.top for prism in prisms) / 2.0)
    towers = shapely.STRtree([prism.shape for prism in prisms if prism.top >= tall_enough])
    flanked = {name: _flanked(towers, route) for name, route in routes.items()}
    # A gap in the buildings costs far more than a flanked stretch is worth.
    order = sorted(
        routes, key=lambda name: -(flanked[name].sum() - 3.0 * (1 - flanked[name]).sum())
    )

    starts = [start for name in order[:10] for start in _starts(routes[name], flanked[name])]
    best_starts = sorted(starts, key=lambda start: -start[0])[:20]
    return {name: routes[name] for name in order}, [spawn for _, spawn in best_starts]
