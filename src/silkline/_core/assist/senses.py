"""What the assists see: the street below and the walls ahead. Never the route."""

from silkline._core.assist import side_on
from silkline._core.assist.assists import HELD, is_chaining
from silkline._core.assist.whiskers import wall_push
from silkline._core.collision.geometry import Geometry
from silkline._core.collision.outlook import looking_from, new_outlooks
from silkline._core.collision.queries import NO_TRIANGLE, RAY, cast, first_on_ray
from silkline._core.maths.vector import DOWN, ZERO, unit
from silkline._core.model.body import HANDS, Body, tether_of
from silkline._core.model.knobs import Knobs
from silkline._core.model.names import is_grounded
from silkline._core.runtime.doors import inlined, kernel, rare
from silkline.spatial.values import Vec3

# In seconds. Looking is the dearest thing that an ordinary tick does.
LOOK_INTERVAL = 0.1
# In metres. Few of the rays go further than this to any side.
USUAL_REACH = 60.0
# The street is sought no further down than this, in metres.
DEEPEST_STREET = 150.0
# Over a side-on level's pit the body must not think itself high, and let itself fall. There the
# street is no further below the clearance than this share of `flow.anchor_height`.
DEEPEST_SIDE_ON = 0.7

# A web is in sight if nothing is further than this, in metres, in front of its anchor.
ANCHOR_MARGIN = 0.3


@kernel
def street_height(world: Geometry, tuning: Knobs, body: Body) -> float:
    """The higher of the floors straight below and 45 degrees ahead."""
    height = body.position.z - DEEPEST_STREET
    if tuning.body.side_on:
        height = (
            body.position.z - tuning.flow.clearance - DEEPEST_SIDE_ON * tuning.flow.anchor_height
        )
    for direction in (DOWN, DOWN + body.intent.course):
        hit = cast(world, RAY, body.position, direction * (body.position.z - height))
        if hit.found and hit.normal.z >= tuning.run.floor_cosine:
            height = hit.point.z
    return height


@kernel
def is_in_sight(world: Geometry, position: Vec3, anchor: Vec3) -> bool:
    web = anchor - position
    return first_on_ray(world, position, web - unit(web) * ANCHOR_MARGIN).triangle == NO_TRIANGLE


@inlined
def look_around(world: Geometry, tuning: Knobs, body: Body) -> None:
    senses = body.senses
    if tuning.assist.strength == 0.0 or not is_chaining(body):
        senses.next_look = senses.room_ahead = 0.0
        return
    senses.next_look -= tuning.tick
    if senses.next_look <= tuning.tick / 2.0:
        _look(world, tuning, body)


@rare
def _look(world: Geometry, tuning: Knobs, body: Body) -> None:
    senses, world = body.senses, looking_from(world, body.position, USUAL_REACH, new_outlooks()[0])
    senses.next_look, senses.room_ahead = LOOK_INTERVAL, 0.0
    senses.street_height = street_height(world, tuning, body)
    if tuning.body.side_on:
        senses.skyline = side_on.roof_ahead(world, tuning, body)
    avoids = (
        tuning.assist.wall_avoidance and not is_grounded(body.mode) and body.intent.effort > HELD
    )
    senses.wall_push = wall_push(world, tuning, body) if avoids else ZERO
    for hand in range(HANDS):
        rope = body.ropes[hand]
        if rope.held and rope.assisted:
            in_sight = is_in_sight(world, body.position, tether_of(rope))
            rope.blocked_for = 0.0 if in_sight else rope.blocked_for + LOOK_INTERVAL
