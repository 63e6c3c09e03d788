"""A crushed body. Only a small ball at its centre is solid, and it can crawl until it has room."""

from silkline._core.collision.geometry import EVERY_PART, GRAZING, NO_PART, Geometry
from silkline._core.collision.poses import is_mover
from silkline._core.collision.queries import RAY, cast, nearest
from silkline._core.collision.slide import shift
from silkline._core.collision.squeeze import squeeze_out
from silkline._core.maths.vector import DOWN, EAST, NORTH, UP, ZERO, flatten, is_longer
from silkline._core.model.body import Body, capsule_of
from silkline._core.model.knobs import Knobs
from silkline._core.model.modes import fall
from silkline._core.model.names import Reason, is_grounded
from silkline._core.motion.contact import place
from silkline._core.motion.push import core_of
from silkline._core.runtime.doors import rare
from silkline.spatial.values import Vec3

# In m/s.
CRAWL_SPEED = 1.5
# Further than any part is wide, in metres.
ACROSS_A_PART = 1e5


@rare
def crawl(world: Geometry, tuning: Knobs, body: Body, stick: Vec3) -> None:
    """The centre keeps its height above the floor, as far as what is overhead allows."""
    shape, start = capsule_of(tuning), body.position
    standing = shape.radius + shape.half_spine
    floor = cast(world, RAY, start, DOWN * (2.0 * standing))
    rise = max(standing * (1.0 - 2.0 * floor.measure), -CRAWL_SPEED * tuning.tick)
    place(
        body, shift(world, core_of(tuning), start, stick * (CRAWL_SPEED * tuning.tick) + UP * rise)
    )
    body.velocity, body.frame.shove = flatten(body.position - start) * tuning.tick_rate, ZERO
    body.touch.is_blocked = False
    if not floor.found and is_grounded(body.mode):
        fall(body, Reason.NO_SURFACE)
    freed = squeeze_out(world, shape, body.position, NO_PART, 0.0)
    is_near = not cast(world, RAY, body.position, freed.position - body.position).found
    is_near = is_near and not is_longer(freed.position - body.position, shape.radius + standing)
    if freed.depth < GRAZING and is_near:
        place(body, freed.position)
        body.frame.is_crushed = False


@rare
def forget_ghost(world: Geometry, tuning: Knobs, body: Body) -> None:
    """A part that closed through the body is solid again when it neither touches nor holds it."""
    clock, shape, ghost = world.clock, capsule_of(tuning), body.frame.ghost
    if is_mover(world, ghost):
        clock.only, is_enclosed = ghost, True
        for way in (UP, DOWN, EAST, -EAST, NORTH, -NORTH):
            is_enclosed = is_enclosed and cast(world, RAY, body.position, way * ACROSS_A_PART).found
        is_touched = nearest(world, body.position, shape.half_spine, shape.radius - GRAZING).found
        clock.only = EVERY_PART
        if is_enclosed or is_touched:
            return
    body.frame.ghost = clock.skipped = NO_PART
    body.clearance_revision = 0
