"""Chooses where a web goes: where the player aims, or where the swing will be best."""

import math

from silkline._core.assist import side_on
from silkline._core.assist.assists import help_from, wanted_clearance
from silkline._core.assist.fit import fitted, lowness
from silkline._core.assist.grapples import aimed_at, grapple_point, grapple_rows
from silkline._core.assist.rehearsal import rehearse
from silkline._core.assist.senses import is_in_sight, street_height
from silkline._core.collision.geometry import NO_PART, SKIN, Geometry
from silkline._core.collision.outlook import looking_from, new_outlooks
from silkline._core.collision.queries import (
    RAY,
    cast,
    nearest_of_kind,
    new_triangles,
    triangle_of,
)
from silkline._core.maths.elementary import sin_cos, tan
from silkline._core.maths.vector import (
    UP,
    capped,
    dot,
    greater,
    is_longer,
    lesser,
    norm,
    right_of,
    unit,
)
from silkline._core.model.body import LEFT, RIGHT, Body, Command
from silkline._core.model.knobs import Knobs
from silkline._core.model.names import Reason, is_grounded
from silkline._core.ropes.laws import SHORTEST, longest_rope
from silkline._core.runtime.doors import kernel
from silkline._core.runtime.record import Record, Rows, copy_record, scratch_maker
from silkline.spatial.values import Vec3

# A fan of rays finds facades, in degrees above the level and to each side of the course.
ELEVATIONS = (18.0, 30.0, 42.0, 54.0)
AZIMUTHS = (8.0, 17.0, 30.0, 50.0)
_AZIMUTH_WAYS = tuple(sin_cos(math.radians(degrees)) for degrees in AZIMUTHS)
_ELEVATION_RISES = tuple(tan(math.radians(degrees)) for degrees in ELEVATIONS)
# Rays leave gaps of metres, and pass over low roofs. So the surfaces nearest to a few good
# places are tried too, as shares of the ideal reach ahead, to the side, and up.
PROBES = ((1.0, 0.4, 1.0), (1.4, 0.5, 0.8), (0.6, 0.5, 0.8), (1.1, 1.1, 0.7))
FOUND_CANDIDATES = 2 * (len(ELEVATIONS) * len(AZIMUTHS) + len(PROBES))
# And the grapple points that are nearest to the ideal place.
MOST_CANDIDATES = FOUND_CANDIDATES + 12
# The most arcs that are rehearsed. Once one is clear, the rest are expected to cost at least this
# share of the best arc so far, which spares many of them.
REHEARSED, HOPED_SHARE = 8, 0.5

# In metres.
NEAREST_ANCHOR = 8.0
LOWEST_ANCHOR = 2.0
WIDEST_PIVOT = 26.0
LONGEST_OFFSET = 26.0
# At full sway this share of an anchor's distance to the side is left in the pivot.
SIDE_LEFT_BY_SWAY = 0.75
# A pivot is brought back to no further ahead than this many times its height.
FLATTEST_WEB = 1.25
# In a low place: the lowest anchor and the flattest web, and what height and reeling count for.
LOW_ANCHOR, LOW_FLATTEST, LOW_SHARE = 1.0, 3.0, 0.3

IDEAL_REACH = 8.5
IDEAL_REACH_SECONDS = 0.85
CLIMB_ANCHOR_HEIGHT = 0.4
# In metres: the nearly level web that is sought from the ground, or when a move asks for one.
FLAT_REACH, FLAT_HEIGHT = 24.0, 9.0

# What each fault costs, per metre, second or m/s of it.
COST_OF_REACH = 0.05
COST_OF_HEIGHT = 0.05
COST_OF_WIDTH = 0.11
COST_OF_REELING = 0.18
COST_OF_SAME_HAND = 0.5
COST_OF_WALL = 4.0
# A grapple point's faults of place cost this share of another anchor's.
GRAPPLE_SHARE = 0.5


class Candidate(Record):
    anchor: Vec3
    pivot: Vec3
    part: int
    hand: int
    cost: float
    # NONE for the one that is chosen.
    refusal: Reason
    # A ray from the body ended there, so nothing is in the way.
    is_shot: bool


new_candidates = scratch_maker(Candidate, MOST_CANDIDATES)


@kernel
def is_searching(tuning: Knobs, command: Command) -> bool:
    return help_from(tuning, tuning.assist.search) > 0.0 and not command.has_aim


@kernel
def _shoot(world: Geometry, tuning: Knobs, body: Body, way: Vec3, candidate: Candidate) -> None:
    hit = cast(world, RAY, body.position, unit(way) * tuning.rope.range)
    end = hit.point if hit.found else body.position + unit(way) * tuning.rope.range
    _propose(tuning, body, end, hit.part, candidate)
    candidate.is_shot = True
    if not hit.found:
        candidate.refusal = Reason.OUT_OF_RANGE
    elif not world.parts[hit.part].takes_web:
        candidate.refusal = Reason.TAKES_NO_WEB


@kernel
def _propose(tuning: Knobs, body: Body, end: Vec3, part: int, candidate: Candidate) -> None:
    candidate.anchor = candidate.pivot = end
    candidate.part, candidate.cost, candidate.is_shot = part, math.inf, False
    is_left = dot(end - body.position, right_of(body.intent.heading)) < -1e-6
    candidate.hand = LEFT if is_left else RIGHT
    distance = norm(end - body.position)
    if distance < SHORTEST:
        candidate.refusal = Reason.TOO_CLOSE
    elif distance > longest_rope(tuning):
        candidate.refusal = Reason.TOO_LONG
    else:
        candidate.refusal = Reason.NONE


@kernel
def _ideal_pivot(tuning: Knobs, body: Body) -> tuple[float, float]:
    """How far ahead, and how far up."""
    if body.modifiers.wants_flat_web or is_grounded(body.mode):
        return FLAT_REACH * tuning.scale, FLAT_HEIGHT * tuning.scale
    return (
        IDEAL_REACH * tuning.scale
        + IDEAL_REACH_SECONDS * tuning.flow.leisure * norm(body.velocity),
        tuning.flow.anchor_height * (1.0 + CLIMB_ANCHOR_HEIGHT * body.intent.climb),
    )


@kernel
def _to_an_anchor(candidates: Rows[Candidate], count: int, place: Vec3) -> float:
    """A little more than the distance to the nearest so far. No surface need be sought further."""
    least = math.inf
    for index in range(count):
        offset = candidates[index].anchor - place
        if candidates[index].refusal == Reason.NONE:
            least = lesser(least, dot(offset, offset))
    return math.sqrt(least) + SKIN


@kernel
def _gather(world: Geometry, tuning: Knobs, body: Body, candidates: Rows[Candidate]) -> None:
    course, count = body.intent.course, 0
    reach, height = _ideal_pivot(tuning, body)
    if tuning.body.side_on:
        for index in range(FOUND_CANDIDATES):
            way = side_on.way_to_try(world, tuning, body, (reach, height), index, FOUND_CANDIDATES)
            _shoot(world, tuning, body, way, candidates[index])
        return
    for side in (right_of(course), -right_of(course)):
        for sine, cosine in _AZIMUTH_WAYS:
            level = course * cosine + side * sine
            for rise in _ELEVATION_RISES:
                _shoot(world, tuning, body, level + UP * rise, candidates[count])
                count += 1
        for ahead, across, up in PROBES:
            way = course * (ahead * reach) + (side * across + UP * up) * height
            place = body.position + way
            within = lesser(_to_an_anchor(candidates, count, place), tuning.rope.range / 2.0)
            near = nearest_of_kind(world, place, 0.0, within, True)
            if near.found:
                # Aim a little inside the triangle: its nearest point is often on its very edge.
                triangle = triangle_of(world, near.part, near.triangle, new_triangles()[0])
                inward = (triangle.a + triangle.b + triangle.c) / 3.0 - near.point
                way = near.point + capped(inward, 0.3) - body.position
            _shoot(world, tuning, body, way, candidates[count])
            count += 1


@kernel
def _gather_grapples(
    world: Geometry, tuning: Knobs, body: Body, candidates: Rows[Candidate]
) -> int:
    """After those that `_gather` found, the best placed first. Returns how many in all."""
    reach, height = _ideal_pivot(tuning, body)
    ideal, count = body.position + body.intent.course * reach + UP * height, FOUND_CANDIDATES
    for row in range(grapple_rows(world)):
        part, point = grapple_point(world, row)
        if part == NO_PART or is_longer(point - body.position, tuning.rope.range):
            continue
        index, rank = count, (norm(point - ideal), part)
        while index > FOUND_CANDIDATES and rank < (
            norm(candidates[index - 1].anchor - ideal),
            candidates[index - 1].part,
        ):
            index -= 1
        if index < MOST_CANDIDATES and is_in_sight(world, body.position, point):
            count = min(count + 1, MOST_CANDIDATES)
            for later in range(count - 1, index, -1):
                copy_record(candidates[later], candidates[later - 1])
            _propose(tuning, body, point, part, candidates[index])
    return count


@kernel
def _pivot_for(tuning: Knobs, body: Body, anchor: Vec3) -> Vec3:
    """Nearer the middle of the street than the anchor, and not so far ahead as to be flat."""
    course, side, web = body.intent.course, right_of(body.intent.course), anchor - body.position
    low = lowness(tuning, body, anchor.z)
    if web.z < fitted(LOWEST_ANCHOR, LOW_ANCHOR, low):
        return anchor
    offset = side * (dot(web, side) * (1.0 - SIDE_LEFT_BY_SWAY * tuning.flow.sway))
    offset += course * max(dot(web, course) - fitted(FLATTEST_WEB, LOW_FLATTEST, low) * web.z, 0.0)
    return anchor - capped(offset, LONGEST_OFFSET) * help_from(tuning, tuning.assist.pivot_offset)


@kernel
def _judge_place(tuning: Knobs, body: Body, street: float, candidate: Candidate) -> None:
    """Set a candidate's pivot, and cost or refuse it by where that lies."""
    course, side = body.intent.course, right_of(body.intent.course)
    candidate.pivot = _pivot_for(tuning, body, candidate.anchor)
    web, rope = candidate.anchor - body.position, candidate.pivot - body.position
    low = lowness(tuning, body, candidate.anchor.z)
    if min(norm(web), 2.0 * norm(rope)) < NEAREST_ANCHOR * tuning.scale:
        candidate.refusal = Reason.TOO_CLOSE
    elif web.z < fitted(LOWEST_ANCHOR, LOW_ANCHOR, low) * min(2.0 * tuning.scale, 1.0):
        candidate.refusal = Reason.TOO_LOW
    elif dot(web, course) < 0.0:
        candidate.refusal = Reason.BEHIND
    elif abs(dot(rope, side)) > WIDEST_PIVOT:
        candidate.refusal = Reason.TOO_WIDE
    else:
        reach, height = _ideal_pivot(tuning, body)
        clears = candidate.pivot.z - street - wanted_clearance(tuning, body, candidate.pivot.z)
        candidate.refusal = Reason.OUTSCORED
        candidate.cost = (
            COST_OF_REACH * abs(dot(rope, course) - reach)
            + COST_OF_HEIGHT * fitted(1.0, LOW_SHARE, low) * abs(rope.z - height)
            + COST_OF_WIDTH * abs(dot(rope, side))
            + COST_OF_REELING * fitted(1.0, LOW_SHARE, low) * max(norm(rope) - clears, 0.0)
            + (COST_OF_SAME_HAND if candidate.hand == body.last_hand else 0.0)
        ) / tuning.scale


@kernel
def _cheapest_after(candidates: Rows[Candidate], count: int, least: float) -> int:
    """The cheapest candidate that costs more than `least`, or -1."""
    best, best_cost = -1, math.inf
    for index in range(count):
        if least < candidates[index].cost < best_cost:
            best, best_cost = index, candidates[index].cost
    return best


@kernel
def _skyline(candidates: Rows[Candidate], count: int, street: float) -> float:
    """One tower does not make a city, so the three highest anchors are passed over."""
    first = second = third = fourth = street
    for index in range(count):
        height = candidates[index].anchor.z
        if candidates[index].refusal == Reason.NONE and height not in (first, second, third):
            fourth = greater(fourth, lesser(third, height))
            third = greater(third, lesser(second, height))
            second = greater(second, lesser(first, height))
            first = greater(first, height)
    return fourth


@kernel
def _search(
    world: Geometry,
    tuning: Knobs,
    body: Body,
    command: Command,
    candidates: Rows[Candidate],
    hand: int,
) -> tuple[int, int]:
    street = body.senses.street_height = street_height(world, tuning, body)
    _gather(world, tuning, body, candidates)
    count, nearest_miss = _gather_grapples(world, tuning, body, candidates), 0
    body.senses.skyline = _skyline(candidates, count, street)
    if tuning.body.side_on:
        # The roof that matters is beyond the swing, and is not seen from here.
        body.senses.skyline = side_on.open_sky(tuning, body)
    for index in range(count):
        if candidates[index].refusal == Reason.NONE and hand == 1 - candidates[index].hand:
            candidates[index].refusal = Reason.WRONG_SIDE
        if candidates[index].refusal == Reason.NONE:
            _judge_place(tuning, body, street, candidates[index])
            candidates[index].cost *= 1.0 if index < FOUND_CANDIDATES else GRAPPLE_SHARE
            if tuning.body.side_on and side_on.is_walled_in(world, body, candidates[index].anchor):
                candidates[index].cost += COST_OF_WALL
        if candidates[nearest_miss].refusal == Reason.OUT_OF_RANGE:
            nearest_miss = index
    best = index = _cheapest_after(candidates, count, -1.0)
    if best < 0:
        return nearest_miss, count

    best_cost = best_arc = math.inf
    for _ in range(REHEARSED if tuning.assist.rehearsal else 0):
        candidate = candidates[index]
        # An arc that is dearer than this cannot win.
        limit = best_cost - candidate.cost
        arc = rehearse(world, tuning, body, command, candidate.anchor, candidate.pivot, limit)
        if arc.impact > 0.0:
            candidate.refusal = Reason.ARC_HITS
        elif arc.seconds_blocked > 0.0:
            candidate.refusal = Reason.BLOCKED
        if candidate.cost + arc.cost < best_cost:
            best, best_cost, best_arc = index, candidate.cost + arc.cost, arc.cost
        hoped = HOPED_SHARE * best_arc if candidates[best].refusal == Reason.OUTSCORED else 0.0
        index = _cheapest_after(candidates, count, candidate.cost)
        if index < 0 or candidates[index].cost + hoped >= best_cost:
            break
    candidates[best].refusal = Reason.NONE
    return best, count


@kernel
def choose(
    world: Geometry,
    tuning: Knobs,
    body: Body,
    command: Command,
    candidates: Rows[Candidate],
    hand: int,
) -> tuple[int, int]:
    """The index of the chosen candidate, or of one that explains the miss; and their number."""
    if is_searching(tuning, command):
        world = looking_from(world, body.position, tuning.rope.range, new_outlooks()[0])
        return _search(world, tuning, body, command, candidates, hand)
    way = command.aim_at - body.position if command.has_aim else command.look
    part, point = aimed_at(world, body.position, unit(way), tuning.rope.range)
    if part == NO_PART:
        _shoot(world, tuning, body, way, candidates[0])
    else:
        _propose(tuning, body, point, part, candidates[0])
    if not command.has_aim:
        candidates[0].pivot = _pivot_for(tuning, body, candidates[0].anchor)
    return 0, 1
