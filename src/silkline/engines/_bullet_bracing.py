"""Lets a light body that is jointed or wedged bear a heavy hero.

Bullet does not say how firmly a body is held, and a gram that was given a hero's whole pull would
leave like a bullet if it came free. So the body is tugged only as hard as is safe, and what its
surroundings take back of one tug shows how much they will bear of the next.
"""

from typing import Any

from panda3d import core

from silkline._core.maths.vector import ZERO, dot, norm, unit
from silkline.engines._bullet_bodies import is_dynamic
from silkline.spatial.values import Vec3

# Surroundings are trusted with this many times the impulse that they bore on the last tick.
TRUST = 8.0
# In m/s: the most that a tug adds to a body's speed on that trust.
HARDEST_TUG = 4.0
# Up to this many times its weight, a body may be held by no more than a floor and its friction.
WEIGHTS = 3.0
# In m/s: ends that part more slowly than this are at rest.
AT_REST = 0.01


class _Support:
    """Whatever keeps one mass from following a pull."""

    def __init__(self) -> None:
        self._mass, self._velocity = 0.0, ZERO
        self._way, self._pull, self._tug = ZERO, 0.0, 0.0

    def feel(
        self, mass: float, velocity: Vec3, hero_velocity: Vec3, fall: float, swept: Vec3 = ZERO
    ) -> float:
        """The mass that it adds, going by what the last tug did.

        `swept` is the change of velocity that is only from a spinning body's having turned.
        """
        gained = dot(velocity - swept - self._velocity, self._way)
        self._mass, self._velocity = mass, velocity
        taken_back = self._tug - gained - WEIGHTS * fall
        # A body that mostly gave way is free, and was only knocked.
        if self._tug == 0.0 or taken_back <= max(gained, 0.0):
            return 0.0
        borne = self._pull * min(taken_back / self._tug, 1.0)
        return TRUST * borne / max(dot(hero_velocity - velocity, self._way), AT_REST)

    def tug(self, pull: Vec3, free_share: float) -> Vec3:
        """The part of a pull that is safe to give. A free mass would get `free_share` of it."""
        self._pull, self._tug = norm(pull), 0.0
        if self._pull == 0.0 or self._mass == 0.0:
            return ZERO
        share = min(max(free_share, self._mass * HARDEST_TUG / self._pull), 1.0)
        self._way, self._tug = unit(pull), self._pull * share / self._mass
        return pull * share


def _jointed_to(physics: Any, node: Any) -> list[Any]:
    """The dynamic bodies that joints lead to from this one."""
    neighbours: dict[Any, list[Any]] = {}
    for joint in physics.get_constraints():
        one, other = joint.get_rigid_body_a(), joint.get_rigid_body_b()
        if joint.enabled and all(each is not None and is_dynamic(each) for each in (one, other)):
            neighbours.setdefault(one, []).append(other)
            neighbours.setdefault(other, []).append(one)
    group = [node]
    for member in group:
        group += [each for each in dict.fromkeys(neighbours.pop(member, ())) if each not in group]
    return group[1:]


class Bracing:
    """What holds one web's body. As a handle does for a crate, it passes on what it cannot take."""

    def __init__(self, physics: Any, node: Any) -> None:
        self._physics, self._node = physics, node
        self._own, self._beyond = _Support(), _Support()
        self._others: list[Any] = []
        self._arm = core.Vec3()
        self._free_mass = self._others_mass = self._mass = 0.0

    @property
    def is_braced(self) -> bool:
        return self._mass > self._free_mass

    def feel(
        self, free_mass: float, arm: Any, velocity: Vec3, hero_velocity: Vec3, fall: float
    ) -> float:
        """The mass at the web, in kg. `fall` is the speed that gravity gives in a tick."""
        swept, self._arm = Vec3(*self._node.angular_velocity.cross(arm - self._arm)), arm
        added = self._own.feel(free_mass, velocity, hero_velocity, fall, swept)
        self._others = _jointed_to(self._physics, self._node) if added else []
        self._others_mass = mass = sum(each.mass for each in self._others)
        mean = sum(
            (Vec3(*each.linear_velocity) * (each.mass / mass) for each in self._others), ZERO
        )
        # All of the pull reaches the jointed bodies in the end, so they are felt as one with it.
        whole = mass + free_mass if self._others else 0.0
        beyond = self._beyond.feel(whole, mean, hero_velocity, fall)
        self._free_mass = free_mass
        self._mass = free_mass + (min(added, mass + beyond) if self._others else added)
        return self._mass

    def share_out(self, pull: Vec3, hero_mass: float) -> Vec3:
        """Give the jointed bodies their part of an impulse. Returns the web's own body's."""

        def share_of(mass: float) -> float:
            return (1.0 / hero_mass + 1.0 / self._mass) / (1.0 / hero_mass + 1.0 / mass)

        own = self._own.tug(pull, share_of(self._free_mass))
        whole = self._beyond.tug(pull, share_of(self._free_mass + self._others_mass))
        rest = whole - own
        for each in self._others:
            each.set_active(True)
            each.apply_central_impulse((rest * (each.mass / self._others_mass))[:])
        return own
