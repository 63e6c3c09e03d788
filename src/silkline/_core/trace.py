"""Follows a parabola through the world, chord by chord."""

import math

from silkline._core.geometry import SKIN, Buffers, Capsule, Node, geometry_in
from silkline._core.jit import entry, kernel
from silkline._core.queries import cast
from silkline._core.vector import EAST, NORTH, UP, ZERO, dot, norm
from silkline.spatial.values import Triple, Vec3

# The most that a chord strays from the arc, in metres.
STRAY = SKIN / 100.0
# An arc that starts on a surface has left it by this time, or is going into it.
FIRST_MOMENT = 1e-7
MOST_CHORDS = 2_000_000


@kernel
def _is_gone(bounds: Node, radius: float, position: Vec3, velocity: Vec3, gravity: Vec3) -> bool:
    for way in (EAST, NORTH, UP, -EAST, -NORTH, -UP):
        is_beyond = dot(position, way) > max(dot(bounds.low, way), dot(bounds.high, way)) + radius
        if is_beyond and dot(velocity, way) >= 0.0 and dot(gravity, way) >= 0.0:
            return True
    return False


@entry
def trace_arc(
    buffers: Buffers, radius: float, start: Triple, launch: Triple, pull: Triple, seconds: float
) -> tuple[bool, float, float, Triple, Triple, int]:
    """Whether it hits; then when, after what distance, where, the normal, and the part."""
    world, shape = geometry_in(buffers), Capsule(radius, 0.0)
    origin, velocity, gravity = Vec3(*start), Vec3(*launch), Vec3(*pull)
    span = min(math.sqrt(8.0 * STRAY / max(norm(gravity), 1e-12)), 1.0)
    time, distance = FIRST_MOMENT, 0.0
    for _ in range(MOST_CHORDS):
        position = origin + (velocity + gravity * (time / 2.0)) * time
        if time >= seconds or _is_gone(
            world.nodes[0], radius, position, velocity + gravity * time, gravity
        ):
            break
        step = min(span, seconds - time)
        move = (velocity + gravity * (time + step / 2.0)) * step
        hit = cast(world, shape, position, move)
        distance += norm(move) * hit.measure
        time += step * hit.measure
        if hit.found:
            return True, time, distance, hit.point, hit.normal, hit.part
    return False, time, distance, ZERO, ZERO, 0
