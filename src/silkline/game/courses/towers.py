"""Courses that come down from a tower, go on through the streets, and climb another."""

from collections.abc import Callable

from silkline._core.maths.vector import NORTH, UP, dot, flatten, norm, unit
from silkline._core.riders.pilot import turned
from silkline.game.courses import roofs, streets
from silkline.game.courses.course import Layout, NoCourseError, Work
from silkline.game.courses.descents import dive_from, glide_from, glide_ratio
from silkline.game.courses.site import EYE, RUN_UP, Site, pick, raised
from silkline.game.courses.ways import Ways, lining
from silkline.levels.city.grid import Dice
from silkline.riders.gates import Gate
from silkline.spatial.values import Vec3

# The rings of a way down from a place, along a heading, after a launch or else from standing.
Descent = Callable[[Site, Dice, Vec3, Vec3, bool], list[Gate]]

# A tower is at least this tall, in metres, and a start is on one of this many, the highest.
LEAST_TOWER, TOWERS = 40.0, 12
# This many ways off a tower are tried. The best few are taken on, each to a few places in a street.
HEADINGS, MOST_STARTS, MOST_JOINS = 24, 6, 8
# A way down joins a street this many metres on, within this cosine, and with this much room.
NEAREST_JOIN, FURTHEST_JOIN, JOIN_COSINE, JOIN_ROOM = 60.0, 130.0, 0.8, 3.0
# The way to that street falls by no more than this tangent.
STEEPEST_JOIN = 0.55
# The speed of a descent needs this many metres of street with no corner, within this cosine.
STRAIGHT, IN_LINE = 110.0, 0.92
# A second tower is sought after this many rings of street, this many metres off, within this turn.
RINGS_BETWEEN, NEAREST_TOWER, FURTHEST_TOWER, MOST_TURN = 2, 55.0, 100.0, 40.0
# A course within this many metres of its length is long enough.
NEARLY = 120.0


def _goes_straight_on(path: list[Vec3], way: Vec3) -> bool:
    ahead = next((place for place in path if norm(place - path[0]) > STRAIGHT / 2.0), path[-1])
    return dot(unit(ahead - path[0]), way) > IN_LINE


def _run_out(
    site: Site, ways: Ways, dice: Dice, last: Gate, length: float
) -> Work[list[Gate] | None]:
    """From the foot of a descent, on through the streets."""
    heading, foot = unit(flatten(last.facing)), last.centre
    joins = [
        (cosine, place)
        for place in ways.near(foot, NEAREST_JOIN, FURTHEST_JOIN)
        if (cosine := dot(unit(flatten(place - foot)), heading)) > JOIN_COSINE
    ]
    for _, place in sorted(joins, reverse=True)[:MOST_JOINS]:
        above = raised(place, site.ground(place) + streets.ring_height(site, place, heading))
        way = unit(flatten(place - foot))
        is_gentle = foot.z - above.z < STEEPEST_JOIN * norm(flatten(above - foot))
        is_lined = lining(site, place + way * STRAIGHT) > 0.0
        if not (is_gentle and is_lined and site.is_clear(foot, above, JOIN_ROOM)):
            continue
        yield
        rest = max(length - norm(above - foot), STRAIGHT)
        path = ways.walk(dice, place, way, rest, STRAIGHT)
        if path and _goes_straight_on(path, way) and streets.merit(site, path):
            gates = yield from streets.gates_along(site, [flatten(foot), *path], foot)
            if gates and site.tuning.glide.enabled:
                # A web would turn all that speed into a loop.
                gates[0] = gates[0]._replace(move="glide")
            return gates
    return None


def _second_descent(site: Site, dice: Dice, last: Gate, way: Vec3, descend: Descent) -> list[Gate]:
    """Up a tower that is in sight from a ring in the street, and down its far side."""
    tops = (
        site.top(
            last.centre
            + turned(way, dice.between(-MOST_TURN, MOST_TURN), 0.0)
            * dice.between(NEAREST_TOWER, FURTHEST_TOWER)
        )
        for _ in range(roofs.LOOKS)
    )
    towers = [top for top in tops if top and top.z - site.ground(top) > LEAST_TOWER]
    for top in sorted(towers, key=lambda top: -top.z):
        climb = roofs.gate_over(site, top, last.centre, needs_sight=False)
        if (
            climb
            and climb.ledge
            and (down := descend(site, dice, climb.centre, climb.facing, True))
        ):
            return [climb, *down]
    return []


def _go_on(
    site: Site, ways: Ways, dice: Dice, layout: Layout, least_kept: int
) -> Work[Layout | None]:
    """Make up a course's length. A descent may lose its last rings, to meet a street."""
    if layout.length > site.length - NEARLY:
        return layout
    for kept in range(len(layout.gates), least_kept - 1, -1):
        head = layout._replace(gates=layout.gates[:kept])
        tail = yield from _run_out(site, ways, dice, head.gates[-1], site.length - head.length)
        if tail:
            return head._replace(gates=(*head.gates, *tail))
    return None


def _sketch(
    site: Site, ways: Ways, dice: Dice, towers: list[Vec3], descend: Descent
) -> Work[Layout | None]:
    top, first_turn, starts = pick(dice, towers[:TOWERS]), dice.between(0.0, 360.0), []
    for step in range(HEADINGS):
        yield
        heading = turned(NORTH, first_turn + 360.0 * step / HEADINGS, 0.0)
        feet = site.brink(top, heading)
        if feet and (
            gates := descend(site, dice, feet + heading * RUN_UP + UP * EYE, heading, False)
        ):
            starts.append(Layout(feet, tuple(gates)))
    for start in sorted(starts, key=lambda layout: -layout.length)[:MOST_STARTS]:
        whole = yield from _go_on(site, ways, dice, start, (len(start.gates) + 1) // 2)
        if whole:
            return (yield from _with_second_tower(site, ways, dice, whole, descend))
    return None


def _with_second_tower(
    site: Site, ways: Ways, dice: Dice, layout: Layout, descend: Descent
) -> Work[Layout]:
    """Or as it is, if its streets pass none that will do."""
    gates = layout.gates
    in_streets = [index for index, gate in enumerate(gates) if gate.move == "swing"]
    for index in in_streets[RINGS_BETWEEN - 1 : -1]:
        yield
        way = unit(flatten(gates[index].centre - gates[index - 1].centre))
        if down := _second_descent(site, dice, gates[index], way, descend):
            head = layout._replace(gates=(*gates[: index + 1], *down))
            whole = yield from _go_on(site, ways, dice, head, len(head.gates))
            if whole and whole.length < site.length + NEARLY:
                return whole
    return layout


def _towers(site: Site) -> list[Vec3]:
    tall = [roof for roof, height in site.roofs if height >= LEAST_TOWER][: 5 * TOWERS]
    towers = [roof for roof in tall if roof.z - site.ground(roof) >= LEAST_TOWER]
    if not towers:
        raise NoCourseError(f"This level is too low: it has no flat roof {LEAST_TOWER:g} m up.")
    return towers


def sketch_dive(site: Site, ways: Ways, dice: Dice) -> Work[Layout | None]:
    if not site.tuning.dive.enabled:
        raise NoCourseError("This tuning has no dive.")
    return (yield from _sketch(site, ways, dice, _towers(site), dive_from))


def sketch_glide(site: Site, ways: Ways, dice: Dice) -> Work[Layout | None]:
    ratio = glide_ratio(site.tuning)
    if ratio is None:
        raise NoCourseError("This tuning has no glide, or too steep a one.")
    # On a hill, the highest roof is not the tallest.
    # From too high a one, the course would end in the sky.
    too_high = site.length / ratio
    towers = sorted(_towers(site), key=lambda top: (top.z - site.ground(top) > too_high, -top.z))
    return (yield from _sketch(site, ways, dice, towers, glide_from))
