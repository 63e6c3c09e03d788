"""Rings over the roofs, each just behind a ledge to zip to and launch from."""

import math

from silkline._core.maths.vector import NORTH, UP, flatten, norm, unit
from silkline._core.riders.pilot import turned
from silkline.game.courses.course import Layout, NoCourseError, Work
from silkline.game.courses.descents import glide_ratio
from silkline.game.courses.site import Site, pick, raised
from silkline.game.courses.ways import Ways
from silkline.levels.city.grid import Dice
from silkline.riders.gates import LEEWAY, Gate
from silkline.spatial.values import Vec3

# In metres: the least height and depth of a roof that is raced over.
LOWEST, SHALLOWEST = 6.0, 7.0
# A roof under this height, in metres, is soon climbed, and needs no ledge.
LOW_ROOF = 30.0
# A ring is this far behind its ledge and this far above its roof, in metres, and this large.
BEHIND, ABOVE, RADIUS = 12.0, 9.5, 8.5
# From one roof to the next: the metres across, the most up and down, and the most turn in degrees.
NEAREST, FURTHEST, MOST_RISE, MOST_DROP, MOST_TURN = 80.0, 140.0, 32.0, 40.0, 65.0
# The way from ring to ring has this much room, and keeps this far from earlier rings, in metres.
ROOM, APART = 2.0, 70.0
# This many places are looked at for each ring, and a sketch backs up no more than this often.
LOOKS, MOST_RETREATS = 40, 6
# A start is on one of this share of the level's roofs, the highest.
HIGH_SHARE = 0.5


def gate_over(site: Site, roof: Vec3, seen_from: Vec3, *, needs_sight: bool = True) -> Gate | None:
    """Behind the edge of this roof that faces `seen_from`."""
    way = unit(flatten(roof - seen_from))
    edge = site.edge(roof, -way)
    inside, under = (site.top(edge + way * at) if edge else None for at in (SHALLOWEST, BEHIND))
    if edge is None or inside is None or under is None or inside.z < edge.z - 2.0:
        return None
    if under.z > edge.z + ABOVE / 2.0:
        return None
    centre = raised(under, max(edge.z, under.z) + ABOVE)
    if needs_sight and not site.is_clear(seen_from, centre):
        return None
    gate = Gate(centre, way, RADIUS + LEEWAY + 1.5, RADIUS + LEEWAY)
    if ledge := site.ledge_at(edge, seen_from):
        gate = gate._replace(move="zip", ledge=ledge)
    return site.fit(gate)


def _next_gate(site: Site, dice: Dice, places: list[Vec3], heading: Vec3 | None) -> Gate | None:
    """Of the roofs ahead, one that stands out from its neighbours. One with a ledge is best."""
    here, roofs = places[-1], []
    for _ in range(LOOKS):
        turn = dice.between(-MOST_TURN, MOST_TURN) if heading else dice.between(0.0, 360.0)
        roof = site.top(
            here + turned(heading or NORTH, turn, 0.0) * dice.between(NEAREST, FURTHEST)
        )
        if roof is None or not -MOST_DROP < roof.z + ABOVE - here.z < MOST_RISE:
            continue
        height = roof.z - site.ground(roof)
        if height > LOWEST and all(math.dist(roof[:2], each[:2]) > APART for each in places):
            roofs.append((height * dice.between(1.0, 1.4), roof))
    plain, ratio = None, glide_ratio(site.tuning)
    for _, roof in sorted(roofs, reverse=True):
        gate = gate_over(site, roof, here)
        if gate and norm(gate.centre - here) > APART and site.is_clear(here, gate.centre, ROOM):
            offset = gate.centre - here
            if heading and ratio and -offset.z * ratio > 0.7 * norm(offset):
                return gate._replace(move="glide", ledge=None)
            if gate.ledge:
                return gate
            if roof.z - site.ground(roof) < LOW_ROOF or not site.tuning.zip.enabled:
                plain = plain or gate
    return plain


def sketch(site: Site, ways: Ways, dice: Dice) -> Work[Layout | None]:
    if site.tuning._needs_crosshair:
        raise NoCourseError("This tuning has no help to carry a swing from roof to roof.")
    roofs = [roof for roof, height in site.roofs if height > LOWEST]
    if not roofs:
        raise NoCourseError(f"This level has no flat roof {LOWEST:g} m up.")
    start = pick(dice, roofs[: math.ceil(HIGH_SHARE * len(roofs))])
    if not site.can_stand(start):
        return None
    gates: list[Gate] = []
    retreats = 0
    while not gates or Layout(start, tuple(gates)).length < 0.9 * site.length:
        yield
        places = [start + UP * (ROOM + 0.5), *(gate.centre for gate in gates)]
        if gate := _next_gate(site, dice, places, gates[-1].facing if gates else None):
            gates.append(gate)
        elif gates and retreats < MOST_RETREATS:
            retreats += 1
            del gates[-1 - retreats // 3 :]
        else:
            return None
    return Layout(start, tuple(gates))
