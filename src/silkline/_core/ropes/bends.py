"""A rope's bends: making them, sliding them along their edges, and slipping them off.

The rope has no mass and no friction, so each bend seeks the shortest way over its edge. Every
change is swept, so a stretch never passes through a surface.
"""

from silkline._core.collision.edges import AT_THE_APEX, Snag, crossing, ends_of, first_snag
from silkline._core.collision.geometry import SKIN, Geometry
from silkline._core.collision.queries import RAY, cast
from silkline._core.collision.triangle import NEVER
from silkline._core.maths.vector import ZERO, clamp, cross, dot, is_longer, norm, reject, unit
from silkline._core.model.body import MOST_BENDS, Bend, Rope
from silkline._core.runtime.doors import kernel, rare
from silkline._core.runtime.record import copy_record
from silkline.spatial.values import Vec3

# A bend stands off its edge by the first of these, in metres, that leaves both stretches clear.
STAND_OFFS = (SKIN / 2.0, SKIN / 20.0)
# In metres: a slide that is not worth its sweeps, and how far past its edge's end a bend is tried.
LEAST_SLIDE, PAST_THE_END = 0.001, 2.0 * SKIN
# A bend further than this from its edge, in metres, stands for several.
SEATED = 2.0 * SKIN
# Two bends can be made one if together they turn the rope by less than the angle with this cosine.
JOINABLE = 0.4
# Bends are parted again only while this many places are free, so that the two cannot take turns.
SPARE_BENDS = 4


@kernel
def is_clear(world: Geometry, start: Vec3, end: Vec3) -> bool:
    """`start` may be on a surface."""
    return not cast(world, RAY, end, start - end - unit(start - end) * (SKIN / 100.0)).found


@kernel
def point_before(rope: Rope, index: int) -> Vec3:
    return rope.bends[index - 1].point if index > 0 else rope.anchor


@kernel
def _point_after(rope: Rope, index: int, end: Vec3) -> Vec3:
    return rope.bends[index + 1].point if index + 1 < rope.bend_count else end


@kernel
def measure(rope: Rope) -> None:
    rope.wrapped = 0.0
    for index in range(rope.bend_count):
        rope.wrapped += norm(rope.bends[index].point - point_before(rope, index))


@kernel
def _put(bend: Bend, point: Vec3, snag: Snag) -> None:
    bend.point, bend.part, bend.edge = point, snag.part, snag.edge


@kernel
def insert(rope: Rope, index: int, point: Vec3, snag: Snag) -> None:
    """The caller has made sure that there is room."""
    for later in range(rope.bend_count, index, -1):
        copy_record(rope.bends[later], rope.bends[later - 1])
    rope.bend_count += 1
    _put(rope.bends[index], point, snag)


@kernel
def _remove(rope: Rope, index: int) -> None:
    rope.bend_count -= 1
    for later in range(index, rope.bend_count):
        copy_record(rope.bends[later], rope.bends[later + 1])


@rare
def stand_off(world: Geometry, snag: Snag, apex: Vec3, end: Vec3, sweep: Vec3) -> tuple[bool, Vec3]:
    """A place beside a snag, on the side that the rope came from, in sight of both neighbours."""
    along = unit(snag.along)
    onward = unit(reject(snag.point - apex, along))
    back = cross(along, onward)
    back = -back if dot(back, sweep) > 0.0 else back
    for distance in STAND_OFFS:
        # Onward as well as back, so that the same bend serves all the way round a corner.
        point = snag.point + (back + onward) * distance
        if is_clear(world, apex, point) and is_clear(world, end, point):
            return True, point
    return False, snag.point


@rare
def make_room(world: Geometry, rope: Rope) -> bool:
    """Join the two gentlest bends into one, where the stretches on either side of them meet."""
    chosen, straightest, meeting = -1, JOINABLE, ZERO
    for index in range(rope.bend_count - 2):
        one, other = rope.bends[index].point, rope.bends[index + 1].point
        before, after = point_before(rope, index), rope.bends[index + 2].point
        entering, leaving = unit(one - before), unit(after - other)
        if dot(entering, leaving) > straightest:
            across = reject(entering, leaving)
            reach = dot(other - one, across) / max(dot(across, across), 1e-12)
            point = one + entering * clamp(reach, 0.0, norm(other - one))
            if is_clear(world, before, point) and is_clear(world, point, after):
                chosen, straightest, meeting = index, dot(entering, leaving), point
    if chosen >= 0:
        rope.bends[chosen].point = meeting
        _remove(rope, chosen + 1)
    return chosen >= 0


@kernel
def _meets_nothing(snag: Snag, end: Vec3) -> bool:
    """An anchor may lie on an edge, and that one is no obstacle."""
    return snag.share == NEVER or not is_longer(snag.point - end, AT_THE_APEX)


@kernel
def _pull_tight(world: Geometry, rope: Rope, index: int, end: Vec3) -> None:
    """Draw a bend toward the straight way past it, until an edge holds it."""
    bend, before, after = (
        rope.bends[index],
        point_before(rope, index),
        _point_after(rope, index, end),
    )
    start = bend.point
    snag = first_snag(world, after, start, before)
    if _meets_nothing(snag, before):
        if is_clear(world, before, after):
            _remove(rope, index)
        return
    corner = start + (before - start) * max(snag.share - SKIN / norm(before - start), 0.0)
    is_placed, seat = stand_off(world, snag, after, corner, before - start)
    if is_placed and norm(seat - before) + norm(seat - after) < _length_by(rope, index, end):
        other = first_snag(world, seat, corner, before)
        if _meets_nothing(other, before) and is_clear(world, before, seat):
            _put(bend, seat, snag)
            return
        if other.share != NEVER and rope.bend_count < MOST_BENDS - SPARE_BENDS:
            _put(bend, corner, other)
            insert(rope, index + 1, seat, snag)
            return
    is_shorter = norm(corner - before) + norm(corner - after) <= _length_by(rope, index, end)
    if is_shorter and is_clear(world, corner, after):
        _put(bend, corner, snag)


@kernel
def _length_by(rope: Rope, index: int, end: Vec3) -> float:
    """Of the two stretches that meet at a bend, with a margin for its stand-off."""
    point = rope.bends[index].point
    return (
        norm(point - point_before(rope, index))
        + norm(point - _point_after(rope, index, end))
        + 1e-4
    )


@kernel
def _shortest_way(point: Vec3, along: Vec3, before: Vec3, after: Vec3) -> float:
    """How far along its edge a bend would be, if the two stretches were unfolded into one line."""
    near, far = norm(reject(before - point, along)), norm(reject(after - point, along))
    return (dot(before - point, along) * far + dot(after - point, along) * near) / max(
        near + far, 1e-9
    )


@kernel
def _slide(world: Geometry, rope: Rope, index: int, move: Vec3, end: Vec3) -> bool:
    """Returns whether it went all the way. A stretch that meets an edge gets a bend there."""
    bend, before, after = (
        rope.bends[index],
        point_before(rope, index),
        _point_after(rope, index, end),
    )
    start = bend.point
    wall = cast(world, RAY, start, move + unit(move) * SKIN)
    if wall.found:
        move = unit(move) * max((norm(move) + SKIN) * wall.measure - SKIN, 0.0)
    if not is_longer(move, LEAST_SLIDE / 2.0):
        return False
    behind = first_snag(world, before, start, start + move)
    ahead = first_snag(world, after, start, start + move)
    snag, apex = (behind, before) if behind.share < ahead.share else (ahead, after)
    share = 1.0 if snag.share == NEVER else max(snag.share - LEAST_SLIDE / norm(move), 0.0)
    point = start + move * share
    if not (is_clear(world, before, point) and is_clear(world, point, after)):
        return False
    bend.point = point
    if snag.share != NEVER and rope.bend_count < MOST_BENDS:
        is_placed, seat = stand_off(world, snag, apex, point, move)
        if is_placed and is_longer(seat - point, SKIN):
            insert(rope, index if behind.share < ahead.share else index + 1, seat, snag)
        elif not is_longer(snag.point - point, SEATED):
            # The two edges meet here, and the rope passes from one to the other.
            _put(bend, point, snag)
    return snag.share == NEVER and not wall.found


@rare
def settle(world: Geometry, rope: Rope, index: int, end: Vec3) -> None:
    """Let one bend slide, or come off. The rope's last stretch runs to `end`."""
    bend, before, after = (
        rope.bends[index],
        point_before(rope, index),
        _point_after(rope, index, end),
    )
    one, other = ends_of(world, bend.part, bend.edge)
    along, point = unit(other - one), bend.point
    is_held = crossing(one, other, before, point, after)[0] != NEVER
    has_room = rope.bend_count < MOST_BENDS - SPARE_BENDS
    if not is_held or (has_room and is_longer(reject(point - one, along), SEATED)):
        count = rope.bend_count
        _pull_tight(world, rope, index, end)
        if rope.bend_count != count or is_longer(bend.point - point, 0.0):
            return
        one, other = ends_of(world, bend.part, bend.edge)
        along = unit(other - one)
    wanted = _shortest_way(point, along, before, after)
    least, most = dot(one - point, along) - PAST_THE_END, dot(other - point, along) + PAST_THE_END
    distance = clamp(wanted, min(least, 0.0), max(most, 0.0))
    has_slid = abs(distance) > LEAST_SLIDE and _slide(world, rope, index, along * distance, end)
    if has_slid and distance != wanted:
        _pull_tight(world, rope, index, end)
