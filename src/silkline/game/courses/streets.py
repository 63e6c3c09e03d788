"""Rings down the streets, with one in each corner."""

import math
from itertools import pairwise
from statistics import fmean

import shapely

from silkline._core.maths.vector import UP, clamp, dot, flatten, norm, right_of, unit
from silkline.game.courses.course import Layout, NoCourseError, Work
from silkline.game.courses.site import EYE, RUN_UP, Site, facing_between, raised
from silkline.game.courses.ways import CORNER, Ways, lining
from silkline.levels.city.grid import Dice
from silkline.riders.gates import LEEWAY, Gate
from silkline.spatial.values import Vec3

# In metres: how far a street may stray from the line between rings, and their least and most gap.
STRAY, NEAREST, FURTHEST = 5.0, 35.0, 120.0
# A ring hangs at this share of the skyline, within these metres, or one of these higher if it must.
HEIGHT_SHARE, LOWEST, HIGHEST, LIFTS = 0.55, 9.0, 24.0, (0.0, 3.0, 6.0, 10.0)
# Riders come down slowly, so a ring is at most this many metres lower than the one before.
MOST_SINK = 4.0
# The largest ring that is drawn, in metres.
HALF_WIDTH, HALF_HEIGHT = 11.0, 14.0
# A sketch is the best of this many walks, each from the best of this many places.
WALKS, STARTS = 4, 6
FEWEST_CORNERS, ENOUGH_CORNERS = 3, 5
# Below this mean `lining`, a way is run and not swung.
LEAST_LINING = 0.25
# A roof to start on is sought this far aside and within these heights, in metres. The way from it
# to the first ring has this much room.
ROOFS_ASIDE, LOWEST_START, HIGHEST_START = (-26.0, -18.0, -12.0, 12.0, 18.0, 26.0), 6.0, 55.0
START_ROOM = 1.5
# With none, the start is this far from a wall that is within this, or else this far from the middle
# of the street, in metres.
PAVEMENT, WIDEST, KERB = 3.0, 18.0, 12.0


def _bends(path: list[Vec3]) -> list[Vec3]:
    """The ends of a way, and the points at which it turns."""
    line = shapely.LineString([place[:2] for place in path]).simplify(STRAY)
    first, *middle, last = (Vec3(x, y, 0.0) for x, y in line.coords)
    bends = [first]
    for place in middle:
        if norm(place - bends[-1]) >= NEAREST:
            bends.append(place)
        elif len(bends) > 1:
            bends[-1] = (bends[-1] + place) / 2.0
    return bends if norm(last - bends[-1]) < NEAREST else [*bends, last]


def count_corners(places: list[Vec3]) -> int:
    ways = [unit(flatten(end - start)) for start, end in pairwise(places)]
    return sum(dot(one, other) < CORNER for one, other in pairwise(ways))


def ring_height(site: Site, place: Vec3, facing: Vec3) -> float:
    """Above the ground: about where those swing who arrive this way."""
    skylines = [site.skyline(place - facing * back) for back in (0.0, 25.0, 50.0)]
    # With no help, height is hard won, so every ring reaches down to the street.
    highest = HALF_HEIGHT if site.tuning._needs_crosshair else HIGHEST
    return clamp(HEIGHT_SHARE * fmean(skylines), LOWEST, highest)


def _hang(site: Site, place: Vec3, facing: Vec3, seen_from: Vec3) -> Gate | None:
    before = min(seen_from.z - site.ground(seen_from), HIGHEST)
    height, side = max(ring_height(site, place, facing), before - MOST_SINK), right_of(facing)
    for lift in LIFTS:
        centre = raised(place, site.ground(place) + height + lift)
        right, left = (site.room(centre, way, HALF_WIDTH) for way in (side, -side))
        centre += side * ((right - left) / 2.0)
        half_height = min(height - 1.0, HALF_HEIGHT) + LEEWAY
        gate = Gate(centre, facing, HALF_WIDTH + LEEWAY, half_height)
        if site.is_clear(seen_from, centre) and (fitted := site.fit(gate, keeps_height=True)):
            return fitted
    return None


def gates_along(site: Site, path: list[Vec3], seen_from: Vec3) -> Work[list[Gate] | None]:
    """For all of a way but its first point. Each is in sight of the one before."""
    places = [path[0]]
    for start, end in pairwise(_bends(path)):
        count = math.ceil(norm(end - start) / FURTHEST)
        places += [start + (end - start) * (step / count) for step in range(1, count + 1)]
    gates = []
    for before, here, after in zip(places, places[1:], [*places[2:], None], strict=False):
        yield
        gate = _hang(site, here, facing_between(before, here, after), seen_from)
        if gate is None or not site.is_dry(here):
            return None
        gates.append(gate)
        seen_from = gate.centre
    return gates or None


def merit(site: Site, path: list[Vec3] | None) -> float:
    """It is 0 for a way that is not worth riding."""
    if path is None or (lined := fmean(lining(site, place) for place in path)) < LEAST_LINING:
        return 0.0
    return lined * (1.0 + min(count_corners(_bends(path)), ENOUGH_CORNERS))


def _start_of(site: Site, path: list[Vec3], first: Gate) -> Vec3 | None:
    """On a roof by the street, above the traffic and with height for a first swing."""
    side, ground = right_of(unit(path[1] - path[0])), site.ground(path[0])
    tops = (site.top(place + side * aside) for place in path[:3] for aside in ROOFS_ASIDE)
    roofs = [top for top in tops if top and LOWEST_START < top.z - ground < HIGHEST_START]
    # With no help, a first swing from a roof ends against the next building.
    for roof in () if site.tuning._needs_crosshair else sorted(roofs, key=lambda roof: -roof.z):
        way = unit(flatten(first.centre - roof))
        feet = site.brink(roof, way)
        if feet is None or norm(flatten(first.centre - feet)) < 1.5 * NEAREST:
            continue
        if site.is_clear(feet + way * RUN_UP + UP * EYE, first.centre, START_ROOM):
            return feet
    # Beside a wall, there is a pavement.
    above = [raised(place, site.ground(place) + EYE) for place in path[:3]]
    walls = [(site.room(at, way, WIDEST), at, way) for at in above for way in (side, -side)]
    for room, at, way in sorted(walls):
        feet = site.top(at + way * max(min(room - PAVEMENT, KERB), 0.0))
        if feet is None or feet.z > at.z - 1.0 or not site.can_stand(feet):
            continue
        if norm(first.centre - feet) > NEAREST and site.is_clear(feet + UP * EYE, first.centre):
            return feet
    return None


def sketch(site: Site, ways: Ways, dice: Dice) -> Work[Layout | None]:
    if not site.tuning.swing.enabled:
        raise NoCourseError("This tuning has no webs.")
    walks = []
    for _ in range(WALKS):
        yield
        start = max((ways.somewhere(dice) for _ in range(STARTS)), key=lambda at: lining(site, at))
        path = ways.walk(dice, start, None, site.length, straight=FURTHEST)
        if path and count_corners(_bends(path)) >= FEWEST_CORNERS and merit(site, path):
            walks.append(path)
    for path in sorted(walks, key=lambda path: -merit(site, path)):
        above = raised(
            path[0], site.ground(path[0]) + ring_height(site, path[0], unit(path[1] - path[0]))
        )
        gates = yield from gates_along(site, path, above)
        if gates and (feet := _start_of(site, path, gates[0])):
            return Layout(feet, tuple(gates))
    return None
