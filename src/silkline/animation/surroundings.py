"""The surfaces near a body. Places are from its centre, for a body of the standard height."""

import math

from silkline._core.collision.geometry import SKIN, Geometry
from silkline._core.entries import cast_sphere, nearest_surface
from silkline._core.maths.vector import UP, ZERO, dot, flatten, is_longer, unit
from silkline._core.model.names import Mode, is_grounded
from silkline._core.roster import FullBody
from silkline.animation.frames import Frame, moved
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


def _geometry(state: State, world: World | None) -> Geometry | None:
    if world is not None:
        return world._scene.view
    part = next(iter(state._parts.values()), None)
    return part._scene.view if part and part._scene else None


class Surroundings:
    """It asks the world if it can, and else takes the floor or the wall for a plane."""

    def __init__(self, state: State, world: World | None, scale: float) -> None:
        body = FullBody(state._data)
        mode, self._centre, self._scale = body.mode, body.position, scale
        self._world = self._near = _geometry(state, world)
        nearest = self._world and nearest_surface(self._world, self._centre, 0.0, FURTHEST * scale)
        # A normal, and how far the centre is from the plane.
        self._plane: tuple[Vec3, float] | None = None
        self.wall: Vec3 | None = None
        reach = USUAL_RADIUS + SKIN / scale
        if mode == Mode.WALL:
            # A replay does not store the normal, but the body leans out along it.
            guess = nearest.normal if nearest and nearest.found else Frame.of(body.rotation).up
            self.wall = body.wall.normal if any(body.wall.normal) else unit(flatten(guess))
            if not any(self.wall):
                self.wall = -Frame.of(body.rotation).ahead
            self._plane = None if body.wall.is_curving else (self.wall, reach)
        elif is_grounded(mode):
            normal = body.footing.normal if any(body.footing.normal) else UP
            self._plane = normal, reach + (HEIGHT / 2.0 - USUAL_RADIUS) * normal.z
        is_riding = self._plane is not None and is_longer(body.frame.velocity, MOVING)
        if self._world is not None and not is_riding:
            self._plane = None
        if is_riding or not (nearest and nearest.found):
            self._near = None
        self.is_open = self._near is None and self._plane is None

    def _cast(
        self, world: Geometry, start: Vec3, move: Vec3, radius: float
    ) -> tuple[Vec3, Vec3] | None:
        scale = self._scale
        hit = cast_sphere(world, radius * scale, moved(self._centre, start, scale), move * scale)
        return ((hit.point - self._centre) / scale, hit.normal) if hit.found else None

    def way_out(self, point: Vec3, radius: float) -> Vec3:
        """The move that takes a ball out of any surface that is between it and the centre."""
        if self._near is None:
            if self._plane is None:
                return ZERO
            normal, distance = self._plane
            depth = radius - distance - dot(point, normal)
            return normal * depth if depth > 0.0 else ZERO
        total = ZERO
        # One round for each face of a corner.
        for _ in range(3):
            hit = self._cast(self._near, ZERO, point, radius)
            depth = radius - dot(point - hit[0], hit[1]) if hit else 0.0
            if hit is None or depth < 1e-4:
                break
            # A little further than is needed, or the next round would find the same face.
            point, total = moved(point, hit[1], depth + 5e-4), moved(total, hit[1], depth + 5e-4)
        return total

    def way_out_of(self, bulk: Bulk, frame: Frame, centre: Vec3) -> Vec3:
        """The same for a part of the trunk, which may be too wide to be cast from the centre."""
        if self._near is not None:
            total = self.way_out(centre, min(bulk.radius, 0.1))
            place = moved(self._centre, centre + total, self._scale)
            hit = nearest_surface(self._near, place, 0.0, bulk.reach * self._scale)
            if not hit.found:
                return total
            normal, distance = hit.normal, hit.measure / self._scale
        elif self._plane is not None:
            total, normal = ZERO, self._plane[0]
            distance = self._plane[1] + dot(centre, normal)
        else:
            return ZERO
        depth = bulk.extent(frame.into(-normal)) - distance
        return moved(total, normal, depth) if depth > 0.0 else total

    def floor(self, point: Vec3, up: Vec3, within: float) -> tuple[float, Vec3] | None:
        """How far above `point` a surface that faces `up` is, and its normal."""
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
