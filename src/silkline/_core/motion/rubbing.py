"""Spares a body its sweeps while it rubs along the middle of one triangle, as of a plain wall.

It gives the same bits as the sweeps would, so nothing depends on what the body remembers.
"""

from silkline._core.collision.branches import (
    NOTHING,
    around,
    begin_walk,
    new_waiting,
    next_leaf_near,
    still_box,
    triangles_of,
)
from silkline._core.collision.geometry import SKIN, TOUCHING, Geometry
from silkline._core.collision.queries import RAY, cast
from silkline._core.collision.slide import FLYING, Slid, clip_to_one, slide
from silkline._core.collision.triangle import PARALLEL, from_edges, from_plane, separation
from silkline._core.maths.vector import dot, greater, is_longer, lesser, norm, reject
from silkline._core.model.body import Body, capsule_of
from silkline._core.model.knobs import Knobs
from silkline._core.runtime.doors import inlined, kernel, rare
from silkline.spatial.values import Vec3

# In metres: the most room that is sought, and how far a body with little goes before it asks again.
MOST_ROOM, RETRY = 8.0, 0.7


@kernel
def _extent(tuning: Knobs) -> float:
    """The whole capsule is well within this of its centre."""
    return tuning.body.half_spine + tuning.body.reach + SKIN


@kernel
def _room_beside(world: Geometry, index: int, centre: Vec3, least: float) -> float:
    """To a triangle's edges, or to any other triangle. It gives up once that is under `least`."""
    room = lesser(norm(from_edges(world.triangles[index], centre, 0.0)[1]), least + MOST_ROOM)
    box, waiting = still_box(centre, centre), new_waiting()
    depth = begin_walk(waiting, world.root)
    while room > least:
        leaf, depth = next_leaf_near(world, box, room, waiting, depth)
        if leaf == NOTHING:
            return room
        for other in range(*triangles_of(leaf)):
            if other != index:
                room = lesser(room, separation(world.triangles[other], centre, 0.0).distance)
    return 0.0


@rare
def _find_face(world: Geometry, tuning: Knobs, body: Body) -> None:
    face, extent = body.face, _extent(tuning)
    face.revision, face.centre, face.room = world.clock.revision, body.position, 0.0
    hit = cast(world, RAY, body.position, body.touch.normal * -extent)
    if hit.found:
        triangle = world.triangles[hit.triangle]
        face.corner, face.normal, face.part = triangle.a, triangle.normal, hit.part
        face.room = _room_beside(world, hit.triangle, body.position, extent)


@inlined
def _has_room(world: Geometry, tuning: Knobs, body: Body, move: Vec3) -> bool:
    """Whether the body's face is all that this move can touch."""
    if not body.touch.is_blocked or world.clock.mover_count > 0:
        return False
    face = body.face
    left = face.room - _extent(tuning) - norm(move)
    stray = body.position - face.centre
    if face.revision == world.clock.revision and not is_longer(stray, greater(left, RETRY)):
        return left > 0.0 and not is_longer(stray, left)
    _find_face(world, tuning, body)
    return face.room > _extent(tuning) + norm(move)


@kernel
def fly_through(world: Geometry, tuning: Knobs, body: Body, move: Vec3, velocity: Vec3) -> Slid:
    """`slide`, for a body in flight. It does not move the body."""
    shape, position, face = capsule_of(tuning), body.position, body.face
    if _has_room(world, tuning, body, move):
        distance, point, normal = from_plane(face.corner, face.normal, position, shape.half_spine)
        if abs(distance - shape.radius) <= TOUCHING / 2.0 and dot(normal, move) < -2.0 * PARALLEL:
            rest = reject(move, normal)
            return Slid(
                position + rest if is_longer(rest, TOUCHING) else position,
                clip_to_one(velocity, normal),
                normal.z > 0.0,
                True,
                normal.z < -0.01,
                point,
                0.0,
                normal,
                # The sum widens it to 64 bits.
                face.part + 0,
                False,
            )
    nearby = around(world, position, norm(move) + _extent(tuning))
    return slide(nearby, shape, position, move, velocity, FLYING)
