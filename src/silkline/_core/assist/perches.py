"""Whether an edge is a ledge, where a body perches on it, and by what way it gets there."""

from typing import NamedTuple

from silkline._core.collision.geometry import NO_PART, Geometry
from silkline._core.collision.queries import RAY, cast, nearest
from silkline._core.collision.slide import shift
from silkline._core.maths.vector import DOWN, UP, ZERO, capped, dot, is_longer, norm
from silkline._core.model.body import capsule_of
from silkline._core.model.knobs import Knobs
from silkline._core.motion.contact import feel_for_floor
from silkline._core.runtime.doors import kernel
from silkline.spatial.values import Vec3

# In radii: how far in from the edge a perch is, where there is room, on narrower ledges, and behind
# a fence.
PERCH_INSETS = (0.6, 0.25, 0.05, 1.2)
# In radii: how far out from the edge the body comes up, and how far above the perch it passes.
BESIDE, LIFT = 1.2, 0.3
# In metres: the floor is sounded from this far above an edge, and first this far outside it.
ABOVE_EDGE, OUTSIDE_EDGE = 0.15, 0.05
# Tried in turn, in metres: how much wider the body comes up, to clear a cornice lower down.
BERTHS = (0.0, 0.8, 1.6)
# Tried in turn, in metres: how high the body goes to clear a fence.
FENCE_HEIGHTS = (0.6, 1.2, 1.8)
# A way that brushes something is followed in steps of this many metres, up to this many. Each
# must gain this share of its length.
BRUSH_STEP, MOST_BRUSHES, LEAST_GAIN = 0.5, 40, 0.3


class Route(NamedTuple):
    """The two points that a body passes on its way to a perch. `clear` may be where it is."""

    found: bool
    clear: Vec3
    beside: Vec3


class Ledge(NamedTuple):
    found: bool
    edge: Vec3
    part: int
    perch: Vec3
    route: Route


@kernel
def no_ledge() -> Ledge:
    return Ledge(False, ZERO, NO_PART, ZERO, Route(False, ZERO, ZERO))


@kernel
def drops_away(world: Geometry, tuning: Knobs, edge: Vec3, out: Vec3) -> bool:
    """Whether the floor ends here, at more than a step or a kerb."""
    above, sounding = edge + UP * ABOVE_EDGE, ABOVE_EDGE + tuning.body.height / 2.0
    near = cast(world, RAY, above + out * OUTSIDE_EDGE, DOWN * sounding)
    if not near.found:
        return True
    # A cornice just below, and too narrow to stand on, is no floor.
    is_lower = near.measure * sounding > ABOVE_EDGE + 2.0 * OUTSIDE_EDGE
    further = above + out * (BESIDE * tuning.body.reach)
    return is_lower and not cast(world, RAY, further, DOWN * sounding).found


@kernel
def _gets_to(world: Geometry, tuning: Knobs, start: Vec3, goal: Vec3) -> bool:
    """Whether a pull toward `goal` brings the body there, sliding past what it brushes."""
    shape, position = capsule_of(tuning), start
    for _ in range(MOST_BRUSHES):
        hit = cast(world, shape, position, goal - position)
        if not hit.found:
            return True
        position += (goal - position) * hit.measure
        step, before = capped(goal - position, BRUSH_STEP), norm(goal - position)
        position = shift(world, shape, position, step)
        if before - norm(goal - position) <= LEAST_GAIN * norm(step):
            return False
    return False


@kernel
def _route_by(world: Geometry, tuning: Knobs, start: Vec3, beside: Vec3, out: Vec3) -> Route:
    """Straight there, or first out from under an overhang, or first up over what is between."""
    if _gets_to(world, tuning, start, beside):
        return Route(True, start, beside)
    shape, way = capsule_of(tuning), beside - start
    for first in (out * max(dot(way, out), 0.0), UP * max(way.z + shape.radius, 0.0)):
        clear = shift(world, shape, start, first)
        if is_longer(clear - start, 0.0) and _gets_to(world, tuning, clear, beside):
            return Route(True, clear, beside)
    return Route(False, start, start)


@kernel
def _route_over_fence(world: Geometry, tuning: Knobs, start: Vec3, perch: Vec3, out: Vec3) -> Route:
    """To a perch behind a parapet that has no top to stand on."""
    shape = capsule_of(tuning)
    outward = out * ((PERCH_INSETS[-1] + BESIDE) * shape.radius)
    for height in FENCE_HEIGHTS:
        over = perch + UP * height
        if cast(world, shape, perch, over - perch).found:
            break
        if not cast(world, shape, over, outward).found:
            return Route(_gets_to(world, tuning, start, over + outward), over + outward, over)
    return Route(False, start, start)


@kernel
def route_to(world: Geometry, tuning: Knobs, start: Vec3, perch: Vec3, out: Vec3) -> Route:
    shape, route = capsule_of(tuning), Route(False, start, start)
    over = perch + UP * shape.radius
    if start.z > over.z and dot(start - perch, out) < 0.0:
        is_open = not cast(world, shape, perch, over - perch).found
        return Route(is_open and _gets_to(world, tuning, start, over), start, over)
    for berth in BERTHS:
        outward = out * ((PERCH_INSETS[0] + BESIDE) * shape.radius + berth)
        if cast(world, shape, perch, outward).found:
            return _route_over_fence(world, tuning, start, perch, out) if berth == 0.0 else route
        route = _route_by(world, tuning, start, perch + outward, out)
        if route.found:
            break
    return route


@kernel
def perch_by(
    world: Geometry, tuning: Knobs, start: Vec3, edge: Vec3, out: Vec3, part: int
) -> Ledge:
    """The ledge at an edge, if a body fits on it and can get there from `start`."""
    shape = capsule_of(tuning)
    for inset in PERCH_INSETS:
        depth = inset * shape.radius
        # Enough for a roof that slopes either way, and too little for one behind a parapet.
        spare = ABOVE_EDGE + depth
        top = cast(world, RAY, edge - out * depth + UP * spare, DOWN * (2.0 * spare))
        if not (top.found and top.normal.z >= tuning.run.floor_cosine):
            continue
        # A round foot stands higher on a slope.
        perch = top.point + UP * (shape.half_spine + shape.radius * (1.0 / top.normal.z + LIFT))
        is_roomy = not nearest(world, perch, shape.half_spine, shape.radius).found
        if is_roomy and feel_for_floor(world, tuning, perch, tuning.body.radius).found:
            route = route_to(world, tuning, start, perch, out)
            return Ledge(route.found, edge, part, perch, route)
    return no_ledge()
