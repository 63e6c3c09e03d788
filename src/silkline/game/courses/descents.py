"""Rings on the way down from a height: where a dive would fall, and where a glide would fly."""

import math
from itertools import pairwise

from silkline._core.maths.vector import DOWN, UP, flatten, norm, unit
from silkline._core.riders.pilot import turned
from silkline.game.courses.site import Site
from silkline.levels.city.grid import Dice
from silkline.riders.gates import LEEWAY, Gate
from silkline.spatial.values import Vec3
from silkline.tuning import Tuning

# A dive is followed in steps of this many seconds, for this many, with these metres of room.
DIVE_STEP, DIVE_STEPS, DIVE_ROOM = 0.2, 60, 1.5
# Its last ring leaves this share of the height to pull out in, within these metres.
PULL_OUT_SHARE, LEAST_PULL_OUT, MOST_PULL_OUT = 0.45, 22.0, 55.0
# In metres: the drop from ring to ring, their size, and the least drop to the first.
DIVE_SPACING, DIVE_RADIUS, LEAST_DIVE = 55.0, 9.0, 18.0
# A ring slopes by no more than this tangent, so that one who stays high still gets past it.
STEEPEST_RING = 1.2
# A launch from a ledge, in shares of `zip.launch_speed`, as it passes the ring behind the ledge.
LAUNCH_ONWARD, LAUNCH_UPWARD = 1.3, 0.4

# A glide is laid at this share of the best ratio of distance to drop, which must lie within these.
EASE, LEAST_RATIO, MOST_RATIO = 0.82, 2.5, 7.0
# In metres: from ring to ring, the room on the way, a ring's size, and the least height of one.
GLIDE_LEG, GLIDE_ROOM, GLIDE_RADIUS, LOWEST_GLIDE = 95.0, 6.0, 9.0, 14.0
# At each ring a glide turns by up to this, in degrees. This many turns are tried.
MOST_TURN, TURNS = 50.0, 10


def _ring(site: Site, gate: Gate) -> Gate | None:
    return site.fit(gate) if site.is_dry(gate.centre) else None


def dive_from(site: Site, dice: Dice, place: Vec3, heading: Vec3, is_launched: bool) -> list[Gate]:
    """The rings lie where one falls who holds dive as soon as the roof is behind."""
    tuning = site.tuning
    onward, upward = tuning.run.speed * 1.15, tuning.jump.speed / 2.0
    if is_launched:
        onward, upward = (tuning.zip.launch_speed * each for each in (LAUNCH_ONWARD, LAUNCH_UPWARD))
    floor = site.ground(place)
    lowest = floor + min(max(PULL_OUT_SHARE * (place.z - floor), LEAST_PULL_OUT), MOST_PULL_OUT)
    path = [place]
    while path[-1].z > lowest:
        top = site.top(path[-1])
        is_over_roof = is_launched and top is not None and top.z > place.z - LEAST_DIVE
        pull = tuning.body.gravity + (0.0 if is_over_roof else tuning.dive.acceleration)
        before, upward = upward, max(upward - pull * DIVE_STEP, -tuning.dive.speed)
        path.append(path[-1] + (heading * onward + UP * ((before + upward) / 2.0)) * DIVE_STEP)
        room = DIVE_ROOM if path[-2].z > place.z - LEAST_DIVE else 2.0 * DIVE_ROOM
        if len(path) > DIVE_STEPS or not site.is_clear(path[-2], path[-1], room):
            return []
    gates: list[Gate] = []
    height = lowest
    for start, end in reversed(list(pairwise(path))):
        if end.z <= height < min(start.z, place.z - LEAST_DIVE):
            centre = start + (end - start) * ((start.z - height) / (start.z - end.z))
            slope = min((start.z - end.z) / max(norm(flatten(end - start)), 1e-6), STEEPEST_RING)
            size = DIVE_RADIUS + LEEWAY
            gate = _ring(site, Gate(centre, unit(heading + DOWN * slope), size, size, "dive"))
            if gate is None or gate.half_width < LEEWAY + DIVE_RADIUS / 2.0:
                return []
            gates.insert(0, gate)
            height += DIVE_SPACING
    if gates and site.room(gates[-1].centre, DOWN, LEAST_PULL_OUT) < 0.8 * LEAST_PULL_OUT:
        return []
    return gates


def glide_ratio(tuning: Tuning) -> float | None:
    """The metres that a course's glide goes for each that it falls."""
    glide = tuning.glide
    if not glide.enabled or glide.lift <= LEAST_RATIO * glide.drag:
        return None
    return EASE * (MOST_RATIO if glide.lift > MOST_RATIO * glide.drag else glide.lift / glide.drag)


def glide_from(site: Site, dice: Dice, place: Vec3, heading: Vec3, is_launched: bool) -> list[Gate]:
    """It weaves, and prefers to pass among buildings."""
    glide, ratio = site.tuning.glide, glide_ratio(site.tuning) or LEAST_RATIO
    # From standing, a glider falls this far to gain its speed.
    first_drop = (
        0.0 if is_launched else 0.5 / math.sqrt(glide.lift * glide.lift + glide.drag * glide.drag)
    )
    sink = DOWN * (GLIDE_LEG / ratio)
    here = place + heading * GLIDE_LEG + sink + DOWN * first_drop
    # The first metres are beside the roof itself.
    clear_of_roof = place + (here - place) * 0.2
    if not (site.is_clear(place, here) and _is_airy(site, clear_of_roof, here)):
        return []
    gates: list[Gate] = []
    while len(gates) * GLIDE_LEG < site.length:
        size = GLIDE_RADIUS + LEEWAY
        gate = _ring(site, Gate(here, heading, size, size, "glide"))
        if gate is None:
            break
        gates.append(gate)
        ways = [turned(heading, dice.between(-MOST_TURN, MOST_TURN), 0.0) for _ in range(TURNS)]
        legs = [(way, here + way * GLIDE_LEG + sink) for way in ways]
        legs.sort(key=lambda leg: -_thrill(site, leg[1]))
        legs += [(way, end + sink) for way, end in legs]
        leg = next((leg for leg in legs if _is_airy(site, here, leg[1])), None)
        if leg is None:
            break
        heading, here = leg
    return gates


def _is_airy(site: Site, start: Vec3, end: Vec3) -> bool:
    below = site.top(end)
    return bool(below and end.z - below.z > LOWEST_GLIDE and site.is_clear(start, end, GLIDE_ROOM))


def _thrill(site: Site, place: Vec3) -> float:
    """It is best where the roofs beside a place are a little below it, and the way on is open."""
    above_roofs = place.z - site.ground(place) - site.skyline(place)
    return -abs(above_roofs - 2.0 * LOWEST_GLIDE)
