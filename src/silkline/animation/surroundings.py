"""The surfaces near a body. Places are from its centre, for a body of the standard height."""

import math

from silkline._core.collision.geometry import SKIN, Geometry
from silkline._core.entries import cast_sphere, nearest_surface
from silkline._core.maths.vector import UP, ZERO, dot, flatten, is_longer, unit
from silkline._core.model.names import Mode, is_grounded
from silkline._core.roster import FullBody
from silkline.animation.frames import Frame, mix, moved
from silkline.animation.skeleton import HEIGHT, SOLE, Bulk
from silkline.spatial.values import Vec3
from silkline.state import State
from silkline.world import World

# No part of a posed body is further than this from its centre.
FURTHEST = 1.7
# A state does not say how wide its capsule is. Where there is no world to ask, it is the usual.
USUAL_RADIUS = 0.4
# In m/s. A floor or a wall that moves faster may be drawn where the world does not have it yet.
MOVING = 0.2
FLOOR_COSINE = 0.6
# A part that is in a surface by less than this is left there.
GRAZE = 1e-3
# The space round a body on a wall is measured from these distances out, and from the second only
# above this speed, in m/s.
WALL_ROOM, STREET_ROOM, PASSING = 0.9, 6.0, 5.0


def _geometry(state: State, world: World | None) -> Geometry | None:
    if world is not None:
        return world._scene.view
    part = next(iter(state._parts.values()), None)
    return part._scene.view if part and part._scene else None


class Surroundings:
    """It asks the world if it can, and else takes the floor or the wall for a plane."""

    def __init__(self, state: State, world: World | None, scale: float) -> None:
        body = FullBody(state._data)
        self._centre, self._scale, self._world = body.position, scale, _geometry(state, world)
        # The world, if it is near enough to ask; or else a normal, and the distance to its plane.
        self._near: Geometry | None = None
        self._plane: tuple[Vec3, float] | None = None
        # Balls with no surface in them. Most of the body is inside one, and needs no query.
        self._rooms: list[tuple[Vec3, float]] = []
        self.wall: Vec3 | None = None
        self.wall_distance = reach = USUAL_RADIUS + SKIN / scale
        nearest = self._world and nearest_surface(self._world, self._centre, 0.0, FURTHEST * scale)
        if (mode := body.mode) == Mode.WALL:
            # A replay does not store the normal, but the body leans out along it.
            if not any(wall := body.wall.normal):
                lean = Frame.of(body.rotation)
                wall = unit(flatten(nearest.normal if nearest and nearest.found else lean.up))
                wall = wall if any(wall) else -lean.ahead
            self.wall, self._plane = wall, None if body.wall.is_curving else (wall, reach)
        elif is_grounded(mode):
            normal = body.footing.normal if any(body.footing.normal) else UP
            self._plane = normal, reach + (HEIGHT / 2.0 - USUAL_RADIUS) * normal.z
        if nearest and not (self._plane and is_longer(body.frame.velocity, MOVING)):
            self._near, self._plane = self._world if nearest.found else None, None
            self._rooms.append((ZERO, nearest.measure / scale))
            if self._near and self.wall and dot(nearest.normal, self.wall) > 0.9:
                self._survey_wall(self._near, self.wall, is_longer(body.velocity, PASSING))
        self._is_footed = mode == Mode.WALL or is_grounded(mode)
        self.is_open = self._near is None and self._plane is None

    def _survey_wall(self, world: Geometry, wall: Vec3, is_passing: bool) -> None:
        def room_at(out: float) -> float:
            place, scale = moved(self._centre, wall, out * self._scale), self._scale
            return nearest_surface(world, place, 0.0, (out + FURTHEST) * scale).measure / scale

        distance = self._rooms[0][1]
        self.wall_distance = min(distance, -SOLE)
        # A large ball that touches only the wall leaves no space beside the body for much else.
        if is_passing and abs(room_at(STREET_ROOM) - STREET_ROOM - distance) < GRAZE:
            self._near, self._plane = None, (wall, distance)
        # If two balls do not meet, there may be another wall between them.
        elif (room := room_at(WALL_ROOM)) + distance > WALL_ROOM:
            self._rooms.insert(0, (wall * WALL_ROOM, room))

    def _cast(
        self, world: Geometry, start: Vec3, move: Vec3, radius: float
    ) -> tuple[Vec3, Vec3] | None:
        scale = self._scale
        hit = cast_sphere(world, radius * scale, moved(self._centre, start, scale), move * scale)
        return (
            (mix(hit.point, 1.0 / scale, self._centre, -1.0 / scale), hit.normal)
            if hit.found
            else None
        )

    def _is_in_the_open(self, point: Vec3, radius: float) -> bool:
        for centre, room in self._rooms:  # noqa: SIM110, since a generator costs more than the sum
            if math.dist(point, centre) + radius < room:
                return True
        return False

    def way_out(self, point: Vec3, radius: float) -> Vec3:
        """The move that takes a ball out of any surface that is between it and the centre."""
        if self._near is None:
            if self._plane is None:
                return ZERO
            normal, distance = self._plane
            depth = radius - distance - dot(point, normal)
            return normal * depth if depth > 0.0 else ZERO
        total = ZERO
        if self._is_in_the_open(point, radius):
            return ZERO
        # One round for each face of a corner.
        for _ in range(3):
            hit = self._cast(self._near, ZERO, point, radius)
            depth = radius - dot(point - hit[0], hit[1]) if hit else 0.0
            if hit is None or depth < GRAZE:
                break
            # A little further than is needed, or the next round would find the same face.
            point, total = moved(point, hit[1], depth + 5e-4), moved(total, hit[1], depth + 5e-4)
            if depth < 5.0 * GRAZE:
                break
        return total

    def way_out_of(self, bulk: Bulk, frame: Frame, centre: Vec3) -> Vec3:
        """The same for a part of the trunk, which may be too wide to be cast from the centre."""
        if self._near is not None:
            if self._is_in_the_open(centre, bulk.reach):
                return ZERO
            total = self.way_out(centre, min(bulk.radius, 0.1))
            place = moved(self._centre, centre + total, self._scale)
            hit = nearest_surface(self._near, place, 0.0, bulk.reach * self._scale)
            if not hit.found:
                return total
            normal, distance = hit.normal, hit.measure / self._scale
        elif self._plane is not None:
            total, normal = ZERO, self._plane[0]
            if (distance := self._plane[1] + dot(centre, normal)) > bulk.reach:
                return ZERO
        else:
            return ZERO
        depth = bulk.extent(frame.into(-normal)) - distance
        return moved(total, normal, depth) if depth > 0.0 else total

    def floor(self, point: Vec3, up: Vec3, within: float) -> tuple[float, Vec3] | None:
        """How far above `point` a surface that faces `up` is, and its normal. None in the air."""
        if not self._is_footed:
            return None
        if self._near is not None:
            hit = self._cast(self._near, moved(point, up, within), up * (-2.0 * within), 0.0)
            if hit and dot(hit[1], up) > FLOOR_COSINE:
                return dot(hit[0] - point, up), hit[1]
        elif self._plane is not None and (slope := dot(self._plane[0], up)) > FLOOR_COSINE:
            height = -(self._plane[1] + dot(point, self._plane[0])) / slope
            return (height, self._plane[0]) if abs(height) <= within else None
        return None

    def lands_in(self, velocity: Vec3, within: float) -> float:
        """The seconds until the feet meet a floor at this velocity, or infinity."""
        if self._world is None or velocity.z >= 0.0:
            return math.inf
        move = moved(velocity * within, UP, SOLE * self._scale)
        hit = cast_sphere(self._world, 0.0, self._centre, move)
        return hit.measure * within if hit.found and hit.normal.z > FLOOR_COSINE else math.inf
