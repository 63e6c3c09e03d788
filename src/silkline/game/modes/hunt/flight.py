"""How a drone flies: it steers, turns and sidesteps, never enters a wall, and in the end falls."""

import math

from silkline._core.maths.vector import UP, ZERO, capped, cross, dot, norm, reject, unit
from silkline.spatial import Arc
from silkline.spatial.values import Vec3
from silkline.world import World

RADIUS = 1.2
# The fight moves in steps of this many seconds at any tick rate, and a drone thinks every third.
STEP, STEPS_A_THOUGHT = 1.0 / 30.0, 3
THINK_INTERVAL = STEP * STEPS_A_THOUGHT
ACCELERATION = 16.0
# In degrees a second: a hero who swings close by comes round faster than this.
TURN_RATE = 80.0
# In m/s and seconds.
SIDESTEP_SPEED, SIDESTEP_SECONDS = 20.0, 0.3
LONGEST_FALL = 10.0


def turned_toward(way: Vec3, wanted: Vec3, most_degrees: float) -> Vec3:
    """Both directions have length 1."""
    most = math.radians(most_degrees)
    if dot(way, wanted) >= math.cos(most):
        return wanted
    aside = reject(wanted, way)
    if norm(aside) < 1e-6:
        aside = cross(way, UP if abs(way.z) < 0.9 else Vec3(1.0, 0.0, 0.0))
    return unit(way * math.cos(most) + unit(aside) * math.sin(most))


class Flyer:
    def __init__(self, position: Vec3, forward: Vec3) -> None:
        self.position, self.forward = position, forward
        # The course is the velocity without the sidestep.
        self.velocity = self.course = self._sidestep = ZERO
        self.dodging_for = 0.0
        # Once it is down: its fall, how long that has lasted, and how long it will.
        self.fall: Arc | None = None
        self.fallen_for = self.fall_seconds = 0.0

    def steer(self, world: World, wanted: Vec3, gaze: Vec3) -> None:
        """Set the velocity until the next thought."""
        if norm(gaze) > 0.0:
            self.forward = turned_toward(self.forward, unit(gaze), TURN_RATE * THINK_INTERVAL)
        self.dodging_for = max(self.dodging_for - THINK_INTERVAL, 0.0)
        course = self.course + capped(wanted - self.course, ACCELERATION * THINK_INTERVAL)
        self.velocity = self.course = self._off_walls(world, course)
        if self.dodging_for:
            self.velocity = self._off_walls(world, self.course + self._sidestep)

    def sidestep(self, world: World, danger: Vec3) -> None:
        """Dart out of the way of what flies in the direction `danger`, if there is room."""
        aside = unit(cross(danger, UP))
        if not norm(aside):
            aside = Vec3(1.0, 0.0, 0.0)
        # Left and right by turns, so that a stream of webs cannot drive it off.
        aside = -aside if dot(aside, self._sidestep) > 0.0 else aside
        for way in (aside, -aside, unit(reject(UP, danger))):
            reach = SIDESTEP_SPEED * SIDESTEP_SECONDS
            if norm(way) and not world.spherecast(self.position, way, reach, RADIUS):
                self._sidestep, self.dodging_for = way * SIDESTEP_SPEED, SIDESTEP_SECONDS
                self.velocity = self._off_walls(world, self.course + self._sidestep)
                return

    def _off_walls(self, world: World, velocity: Vec3) -> Vec3:
        """A velocity that is clear for twice as long as it will be held."""
        for _ in range(3):
            reach = 2.0 * norm(velocity) * THINK_INTERVAL
            hit = world.spherecast(self.position, velocity, reach, RADIUS) if reach else None
            if hit is None:
                return velocity
            # Up the wall, as one way round most buildings is over them.
            velocity = reject(velocity + UP, hit.normal) + hit.normal * 0.1
        return ZERO

    def move(self, seconds: float) -> None:
        if self.fall is None:
            self.position += self.velocity * seconds
        elif self.fallen_for < self.fall_seconds:
            self.fallen_for = min(self.fallen_for + seconds, self.fall_seconds)
            self.position = self.fall.at(self.fallen_for)
            self.velocity = self.fall.velocity + self.fall.gravity * self.fallen_for
        else:
            self.velocity = ZERO

    def go_down(self, world: World) -> None:
        self.fall = Arc(self.position, self.velocity)
        hit = world.trace(self.fall, RADIUS / 3.0, LONGEST_FALL)
        self.fall_seconds = hit.time or 0.0 if hit else LONGEST_FALL
