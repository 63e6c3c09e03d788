"""What flies between the hero and the drones."""

from dataclasses import dataclass

from silkline._core.maths.vector import ZERO, dot, norm, saturate, unit
from silkline.game.modes.hunt.airways import is_visible
from silkline.game.modes.hunt.drone import Drone
from silkline.game.modes.hunt.flight import STEP, turned_toward
from silkline.spatial import Arc, aim, bearing
from silkline.spatial.values import Vec3
from silkline.world import World

# A shot is slower than a good swing.
SHOT_SPEED, SHOT_RADIUS, SHOT_SECONDS = 26.0, 1.2, 3.0
# It turns after the hero at this many degrees a second, and at the second once the hero is fast.
LOCKED_TURN_RATE, LOOSE_TURN_RATE = 150.0, 25.0
# A web has the hero's own speed on top of this.
WEB_SPEED, WEB_RADIUS, WEB_SECONDS = 55.0, 2.4, 1.6
# A drone starts to dodge this many seconds after the throw.
REACTION = 0.15


@dataclass(eq=False)
class Missile:
    position: Vec3
    velocity: Vec3
    # Until it meets a wall, or is spent.
    lifetime: float
    age: float = 0.0

    @property
    def is_web(self) -> bool:
        return isinstance(self, Web)

    def strikes(self, world: World, radius: float, centre: Vec3, velocity: Vec3) -> bool:
        """Whether it comes so near to a moving thing in this step, with no wall between."""
        gap = centre - self.position
        way = (self.velocity - velocity) * min(STEP, self.lifetime - self.age)
        along = saturate(dot(gap, way) / max(dot(way, way), 1e-12))
        return norm(gap - way * along) < radius and is_visible(world, self.position, centre)


@dataclass(eq=False)
class Shot(Missile):
    has_lock: bool = True

    @classmethod
    def fired(cls, drone: Drone, hero: Vec3, hero_velocity: Vec3) -> "Shot":
        """To meet a hero who keeps straight on, if it can."""
        arcs = aim(drone.position, hero, SHOT_SPEED, hero_velocity, gravity=0.0)
        way = unit(arcs[0].velocity) if arcs else ZERO
        return cls(drone.position, (way if norm(way) else drone.forward) * SHOT_SPEED, SHOT_SECONDS)

    def steer(self, world: World, hero: Vec3, hero_velocity: Vec3, is_hero_fast: bool) -> None:
        """It hunts down a slow hero. It meets a fast one only by being in the way."""
        self.has_lock = self.has_lock and not is_hero_fast
        gap = hero - self.position
        closing = max(dot(self.velocity - hero_velocity, unit(gap)), SHOT_SPEED)
        if norm(wanted := unit(gap + hero_velocity * (norm(gap) / closing))):
            turn = (LOCKED_TURN_RATE if self.has_lock else LOOSE_TURN_RATE) * STEP
            self.velocity = turned_toward(unit(self.velocity), wanted, turn) * SHOT_SPEED
        if wall := world.raycast(self.position, self.velocity, SHOT_SPEED * STEP):
            self.lifetime = self.age + wall.distance / SHOT_SPEED

    def move(self) -> None:
        self.position += self.velocity * min(STEP, self.lifetime - self.age)
        self.age += STEP


@dataclass(eq=False, kw_only=True)
class Web(Missile):
    arc: Arc
    target: Drone | None
    is_fast: bool

    @classmethod
    def thrown(
        cls, world: World, origin: Vec3, look: Vec3, run_up: float, target: Drone | None
    ) -> "Web":
        """At the target if it can be reached. `run_up` is the speed of a fast hero, or else 0."""
        speed = WEB_SPEED + run_up
        arcs = aim(origin, target.position, speed, target.course) if target else []
        arc = arcs[0] if arcs else Arc(origin, look * speed)
        wall = world.trace(arc, seconds=WEB_SECONDS)
        lifetime = wall.time or 0.0 if wall else WEB_SECONDS
        return cls(origin, arc.velocity, lifetime, arc=arc, target=target, is_fast=run_up > 0.0)

    def warn(self, world: World) -> bool:
        """Returns whether its target dodges now."""
        drone = self.target
        if drone is None or self.age < REACTION:
            return False
        self.target = None
        if not drone.can_dodge(self.arc.origin):
            return False
        drone.alarm()
        drone.sidestep(world, unit(self.velocity))
        return True

    def move(self) -> None:
        self.age = min(self.age + STEP, self.lifetime)
        self.position = self.arc.at(self.age)
        self.velocity = self.arc.velocity + self.arc.gravity * self.age


def is_behind(drone: Drone, origin: Vec3) -> bool:
    return bool(bearing(drone.position, drone.forward, origin, ignore_height=False).behind)


def damage(drone: Drone, origin: Vec3, is_fast: bool) -> int:
    """Speed doubles it, and so does a hit from behind. From behind, a patrol is taken unawares."""
    if not is_behind(drone, origin):
        return 2 if is_fast else 1
    return 4 if is_fast or (drone.mood == "patrol" and not drone.is_ridden) else 2
