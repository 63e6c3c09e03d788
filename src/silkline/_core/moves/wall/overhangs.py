"""Getting a wall run past cornices, eaves and canopies."""

from __future__ import annotations

from typing import TYPE_CHECKING

from silkline._core.collision.geometry import SKIN, Geometry
from silkline._core.collision.queries import cast, face_of
from silkline._core.collision.slide import shift
from silkline._core.collision.triangle import is_face_on
from silkline._core.maths.vector import UP, dot, flatten, is_longer, norm, right_of, unit
from silkline._core.model.body import capsule_of
from silkline._core.motion.contact import place
from silkline._core.moves.wall.footing import HOP_SPEED, SAME_LEAN, UPRIGHT, steer
from silkline._core.runtime.doors import kernel
from silkline.spatial.values import Vec3

if TYPE_CHECKING:
    from silkline._core.roster import FullBody, FullKnobs

# In metres: the deepest overhang that is climbed round, and the steps that its depth is felt in.
DEEPEST_OVERHANG, OVERHANG_STEP = 1.5, 0.25
MOST_STEPS_A_METRE = 16.0
# Under a deeper one, a swinger runs level for this long, in seconds, and then tries again. From
# then on it climbs round one of up to this many metres, as it may run right round the building.
ESCAPE_SECONDS, DEEPEST_CANOPY = 1.0, 12.0
# Above a cornice the wall is sought this far off, in metres, facing the same way by this cosine.
SPAN_REACH, SAME_WAY = DEEPEST_OVERHANG + 2.0 * OVERHANG_STEP, 0.7
# The body closes on that wall at this share of its speed, unless it would meet another cornice
# within this many seconds.
CLOSING_SHARE, NEXT_CORNICE_SECONDS = 0.5, 0.3


@kernel
def _try_way_out(world: Geometry, tuning: FullKnobs, body: FullBody, step: Vec3) -> bool:
    wall, shape = body.wall, capsule_of(tuning)
    is_second_try = wall.has_escaped and body.intent.down.swing
    out, deepest = body.position, DEEPEST_CANOPY if is_second_try else DEEPEST_OVERHANG
    # An eave that slopes down turns each step aside, so it takes more of them.
    for steps in range(1, int(MOST_STEPS_A_METRE * deepest)):
        last, out = out, shift(world, shape, out, step)
        depth, drop = dot(out - body.position, wall.face), body.position.z - out.z
        if depth > deepest + OVERHANG_STEP + SKIN or not is_longer(out - last, SKIN):
            break
        if not cast(world, shape, out, UP * (tuning.body.height + depth + drop)).found:
            wall.onto, wall.outward = unit(step), steps * norm(step)
            wall.unfooted = tuning.body.height + depth + drop
            return True
    return False


@kernel
def find_way_round(world: Geometry, tuning: FullKnobs, body: FullBody) -> bool:
    """Whether the overhang overhead is shallow enough to pass. If so, the body starts outward."""
    if not tuning.wall.overhangs:
        return False
    out = flatten(body.wall.face) * OVERHANG_STEP
    # In an inside corner the next wall may overhang too, and the way out is a slant from both.
    for aside in (0.0, 1.0, -1.0):
        if _try_way_out(world, tuning, body, out + right_of(out) * aside):
            return True
    return False


@kernel
def go_outward(world: Geometry, tuning: FullKnobs, body: FullBody) -> None:
    """Under an overhang, at the run's own speed, which goes up again from its edge."""
    wall, speed = body.wall, max(norm(body.velocity), HOP_SPEED)
    distance = min(speed * tuning.tick, wall.outward)
    place(body, shift(world, capsule_of(tuning), body.position, wall.onto * distance))
    wall.outward -= distance
    steer(tuning, body, (wall.onto if wall.outward > 0.0 else UP) * speed)


@kernel
def escape(tuning: FullKnobs, body: FullBody, speed: float) -> None:
    """Run level, and the same way each time: to follow the stick would be to go to and fro."""
    wall = body.wall
    right = right_of(unit(flatten(wall.normal)))
    barred = dot(right, wall.barred) if wall.barred_for > 0.0 else 0.0
    if abs(barred) > SAME_WAY:
        wall.escapes_right = barred < 0.0
    elif not wall.has_escaped:
        wall.escapes_right = dot(right, body.velocity + body.intent.course) >= 0.0
    wall.escaping_for, wall.barred_for, wall.has_escaped = ESCAPE_SECONDS, 0.0, True
    steer(tuning, body, (right if wall.escapes_right else -right) * max(speed, HOP_SPEED))


@kernel
def span(world: Geometry, tuning: FullKnobs, body: FullBody, seconds: float) -> bool:
    """Run on from a cornice to the wall above it. Returns whether the body is between the two."""
    wall, shape, speed = body.wall, capsule_of(tuning), max(norm(body.velocity), HOP_SPEED)
    inward, step = -unit(flatten(wall.face)), CLOSING_SHARE * speed * seconds
    hit = cast(world, shape, body.position, inward * SPAN_REACH)
    is_face = hit.found and is_face_on(face_of(world, hit), hit.normal)
    is_roof = is_face and hit.normal.z > UPRIGHT
    is_ahead = hit.found and dot(unit(flatten(hit.normal)), inward) < -SAME_WAY
    wall.unfooted -= speed * seconds
    if is_roof or not (is_ahead and world.parts[hit.part].wall_run):
        wall.is_spanning = wall.unfooted > 0.0
        return wall.is_spanning
    # A climb goes straight on past the edges of cornices, and closes only on a wall.
    is_wall = abs(hit.normal.z - wall.face.z) < SAME_LEAN or (is_face and hit.normal.z > -UPRIGHT)
    is_closing = is_wall or body.velocity.z <= 0.0
    if is_closing and hit.measure * SPAN_REACH <= step:
        wall.is_spanning, wall.unfooted = False, 0.0
        return False
    wall.is_spanning, wall.is_at_rim = True, hit.normal.z > UPRIGHT and body.velocity.z > 0.0
    if is_closing:
        nearer, rise = body.position + inward * step, max(body.velocity.z, 0.0)
        if not cast(world, shape, nearer, UP * (rise * NEXT_CORNICE_SECONDS)).found:
            place(body, nearer)
    return True
