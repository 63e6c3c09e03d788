"""Spares a swinging rope its search for edges, while it stays near where it had room all round."""

from silkline._core.collision.edges import no_snag, room_round, snag_of_movers
from silkline._core.collision.geometry import SKIN, Geometry
from silkline._core.collision.triangle import NEVER
from silkline._core.maths.vector import dot, greater, lesser
from silkline._core.model.body import Rope
from silkline._core.runtime.doors import inlined, kernel, rare
from silkline.spatial.values import Vec3

# In metres: the most room that is sought, and how far a rope with none goes before it asks again.
MOST_ROOM, RETRY = 3.0, 0.5
# A new web may soon be dropped, and less room is quicker to find. It seeks this much, and more
# at this many metres a second.
FIRST_ROOM, GROWTH = 1.5, 10.0


@kernel
def _squared_stray(rope: Rope, end: Vec3) -> float:
    """No point that the rope has swept in this tick is further than this from where it lay."""
    leeway = rope.leeway
    top, first, last = rope.anchor - leeway.anchor, rope.last_end - leeway.end, end - leeway.end
    return greater(dot(top, top), greater(dot(first, first), dot(last, last)))


@inlined
def _is_within(world: Geometry, rope: Rope, end: Vec3) -> bool:
    room = rope.leeway.room
    return rope.leeway.revision == world.clock.revision and _squared_stray(rope, end) < room * room


@rare
def _is_within_a_new_one(world: Geometry, rope: Rope, end: Vec3) -> bool:
    leeway, reach = rope.leeway, greater(rope.leeway.room, RETRY)
    if leeway.revision != world.clock.revision or _squared_stray(rope, end) >= reach * reach:
        leeway.anchor, leeway.end, leeway.revision = rope.anchor, end, world.clock.revision
        most = lesser(FIRST_ROOM + GROWTH * rope.age, MOST_ROOM)
        leeway.room = greater(room_round(world, rope.anchor, end, most) - SKIN, 0.0)
    return _is_within(world, rope, end)


@inlined
def has_leeway(world: Geometry, rope: Rope, end: Vec3) -> bool:
    """Whether a rope with no bends is sure to have met no edge, on its way from `last_end`."""
    if _is_within(world, rope, end) or _is_within_a_new_one(world, rope, end):
        return (
            world.clock.mover_count == 0
            or snag_of_movers(world, rope.anchor, rope.last_end, end, no_snag()).share == NEVER
        )
    return False
