"""What counts as the street: the ground, its water, and the decks of bridges."""

import numpy as np

from silkline._core.maths.vector import DOWN
from silkline.game.life.still import still_world
from silkline.levels.level import Kind
from silkline.levels.spawn import HEADINGS
from silkline.spatial.values import Vec3
from silkline.swinger import Swinger
from silkline.world import Hit, World

# Feet this near a floor, in metres, touch it. A floor's normal points up by this much.
TOUCH, LEAST_UPWARD = 0.15, 0.5
# In a mesh, a roof has a drop of these metres on two opposite sides, within one of these distances.
ROOF_DROP, ROOF_RADII = 2.5, (4.0, 20.0, 70.0)
# A hill falls away on both sides too, by up to this many metres in each.
HILL_SLOPE = 0.1


class Street:
    def __init__(self, world: World) -> None:
        self._world, self._still, level = world, still_world(world), world._level
        self._ground = world._level_parts[-1] if level.has_ground else None
        bridges = level.triangles[level.kinds == Kind.BRIDGE] if len(level.kinds) else None
        self._bridges = np.empty((0, 3, 3)) if bridges is None else bridges
        self._lows, self._highs = self._bridges.min(axis=1), self._bridges.max(axis=1)

    def floor_under(self, hero: Swinger) -> Hit | None:
        body = hero.tuning.body
        hit = self._world.spherecast(
            hero.state.position, DOWN, body.half_spine + TOUCH, body.radius
        )
        return hit if hit and hit.normal.z > LEAST_UPWARD else None

    def has(self, floor: Hit) -> bool:
        """Whether a floor is street. A car's roof is not, nor is anything else that moves."""
        if floor.part._facts.pose:
            return False
        if self._ground is None:
            return not self._is_raised(floor.point)
        return floor.part is self._ground or self._is_on_a_bridge(floor.point)

    def _is_on_a_bridge(self, point: Vec3) -> bool:
        place = np.array(point)
        is_near = ((self._lows - TOUCH <= place) & (place <= self._highs + TOUCH)).all(axis=1)
        plan = self._bridges[is_near, :, :2] - place[:2]
        following = np.roll(plan, -1, axis=1)
        sides = plan[..., 0] * following[..., 1] - plan[..., 1] * following[..., 0]
        return bool(((sides >= 0.0).all(axis=1) | (sides <= 0.0).all(axis=1)).any())

    def _is_raised(self, point: Vec3) -> bool:
        """A mesh does not say what is ground."""
        half = len(HEADINGS) // 2
        return any(
            self._drops(point, one) and self._drops(point, other)
            for one, other in zip(HEADINGS[:half], HEADINGS[half:], strict=True)
        )

    def _drops(self, point: Vec3, way: Vec3) -> bool:
        for radius in ROOF_RADII:
            below = self._still.raycast(point + way * radius + (0.0, 0.0, 1.0), DOWN)
            if below and point.z - below.point.z > ROOF_DROP + HILL_SLOPE * radius:
                return True
        return False
