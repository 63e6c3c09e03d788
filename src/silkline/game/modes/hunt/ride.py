"""Picking out a drone, and hanging from one."""

import math

from silkline._core.maths.vector import UP, dot, unit
from silkline.game.modes.hunt.airways import is_visible
from silkline.game.modes.hunt.drone import Drone
from silkline.input import Input
from silkline.spatial import bearing
from silkline.spatial.values import Vec3
from silkline.swinger import Swinger
from silkline.world import World

# How wide a cone about the look, in degrees, and how far, a drone can be swung from.
GRAB_CONE, GRAB_RANGE = 50.0, 45.0
# A rope that ends further than this from the drone, in metres, is another one.
SLIPPED = 3.0


def drone_in_view(
    world: World, drones: list[Drone], origin: Vec3, look: Vec3, cone: float, reach: float
) -> Drone | None:
    """The one in plain sight that is nearest to the middle of the view."""
    near = [drone for drone in drones if math.dist(origin, drone.position) <= reach]
    for drone in sorted(near, key=lambda drone: -dot(unit(drone.position - origin), look)):
        if not bearing(origin, look, drone.position, ignore_height=False).in_view(cone):
            break
        if is_visible(world, origin, drone.position):
            return drone
    return None


class Ride:
    """A web fired up at a drone holds on to it."""

    def __init__(self) -> None:
        self.drone: Drone | None = None
        self._was_swinging = False

    def grab(self, hero: Swinger, input: Input, drones: list[Drone]) -> None:
        """Call it on every tick, so that no press is missed."""
        is_pressed, self._was_swinging = input.swing and not self._was_swinging, input.swing
        if not is_pressed or hero.state.ropes:
            return
        origin, look = hero.state.position, unit(input.look + UP * 0.3)
        flying = [drone for drone in drones if drone.fall is None]
        reach = min(GRAB_RANGE, hero.tuning.rope.range)
        drone = drone_in_view(hero.world, flying, origin, look, GRAB_CONE, reach)
        if drone is not None and drone.position.z > origin.z + 2.0:
            self._end()
            hero.attach(drone.position)
            self.drone = drone
            drone.carry()

    def tow(self, hero: Swinger, lateness: float) -> None:
        """The drone was where it is `lateness` seconds ago."""
        if (drone := self.drone) is None:
            return
        place = drone.position + drone.velocity * lateness
        held = [rope for rope in hero.state.ropes if rope.hand == "right"]
        if not held or math.dist(held[0].anchor, place) > SLIPPED:
            self._end()
        elif drone.fall is not None:
            hero.release("right")
            self._end()
        else:
            hero.move_anchor(place, velocity=drone.velocity)

    def _end(self) -> None:
        if self.drone is not None:
            self.drone.is_ridden = False
            self.drone.alarm()
            self.drone = None
