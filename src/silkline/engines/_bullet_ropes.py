"""Webs on Bullet's dynamic bodies, which are loose ropes to the core."""

import math
from dataclasses import dataclass
from typing import Any

from panda3d import core

from silkline._core.collision.geometry import NO_PART
from silkline._core.collision.poses import to_local
from silkline._core.maths.vector import ZERO, norm
from silkline._core.model.body import HANDS, Rope
from silkline._core.model.names import EventKind
from silkline._core.ropes.grip import stop_lagging
from silkline._core.ropes.laws import SHORTEST
from silkline._core.ropes.loose import RECOVERY
from silkline.engines._bullet_bodies import is_dynamic
from silkline.engines._bullet_bracing import Bracing
from silkline.engines._following import Followers
from silkline.input import Input
from silkline.spatial.values import Vec3
from silkline.swinger import Swinger
from silkline.tuning import Tuning

# In kg: the mass of a body that is locked against the pull.
IMMOVABLE = 1e12
# In m/s. A web stretches until its body is found to be braced. To take that up faster than this
# would throw the hero.
TAKE_UP_SPEED = 0.3


@dataclass
class _Hold:
    """Where on a body a web is stuck, and what the core was last told of that point."""

    path: Any
    part: int
    local: Vec3
    bracing: Bracing
    velocity: Vec3 = ZERO
    mass: float = 1.0
    # In metres: the length that the rope has been lent for this tick.
    lent: float = 0.0

    def arm(self) -> Any:
        return self.path.get_net_transform().get_norm_quat().xform(core.Vec3(*self.local))

    def point(self) -> Vec3:
        return Vec3(*self.path.get_net_transform().get_pos()) + Vec3(*self.arm())

    def feel(self, hand: Vec3) -> None:
        """A pull off the centre turns the body too, so the point gives as a lighter thing would."""
        node, arm = self.path.node(), self.arm()
        way = core.Vec3(*(hand - self.point())).normalized()
        push, twist = core.Vec3(way), arm.cross(way)
        push.componentwise_mult(node.linear_factor)
        turn = core.Vec3(twist)
        turn.componentwise_mult(node.angular_factor)
        give = way.dot(push) / node.mass + twist.dot(node.inv_inertia_tensor_world.xform(turn))
        self.mass = 1.0 / max(give, 1.0 / IMMOVABLE)
        self.velocity = Vec3(*(node.linear_velocity + node.angular_velocity.cross(arm)))


class LooseRopes:
    """Between ticks such a rope names its part. Within one it has none, or that would carry it."""

    def __init__(self, hero: Swinger, followers: Followers, physics: Any) -> None:
        self._hero, self._followers, self._physics = hero, followers, physics
        self._holds: dict[int, _Hold] = {}
        self._unwrapped: tuple[Tuning, Tuning] | None = None

    def step(self, input: Input) -> None:
        """One tick of the hero, with each body given the opposite of its rope's pull."""
        hero, body = self._hero, self._hero._body
        start, velocity, tuning = body.position, body.velocity, hero.tuning
        tick = 1.0 / tuning.tick_rate
        self._catch()
        self._tell()
        if self._holds and not any(body.ropes[hand].is_firm for hand in range(HANDS)):
            hero._tuning = self._without_wrapping(tuning)
        try:
            hero.step(input)
        finally:
            hero._tuning = tuning
        self._pull()
        if self._catch():
            # The web was fired within the tick, and has held as if the body were a wall.
            body.velocity -= body.forces.tension * (tick / tuning.body.mass)
            body.position = start + (velocity + body.velocity) * (tick / 2.0)
            body.forces.tension = ZERO
        hero._now = bytes(body.memory)

    def move_anchors(self) -> None:
        """To where Bullet has taken them."""
        for hand, hold in self._holds.items():
            self._hero._body.ropes[hand].anchor = hold.point()

    def _without_wrapping(self, tuning: Tuning) -> Tuning:
        """The body's own edges would snag its web each time it turned."""
        if self._unwrapped is None or self._unwrapped[0] is not tuning:
            self._unwrapped = tuning, tuning.replace({"rope.wrap": False})
        return self._unwrapped[1]

    def _catch(self) -> bool:
        """Loosen each firm rope that is on a dynamic body. Returns whether there was one."""
        has_caught = False
        for hand in range(HANDS):
            rope = self._hero._body.ropes[hand]
            follower = self._followers.of_part(rope.part) if rope.is_firm else None
            if follower is not None and is_dynamic(follower.path.node()):
                local = to_local(follower.pose, rope.anchor)
                local = rope.local_anchor if rope.is_seated else local
                bracing = Bracing(self._physics, follower.path.node())
                self._holds[hand], has_caught = (
                    _Hold(follower.path, rope.part, local, bracing),
                    True,
                )
                self._loosen(rope)
        return has_caught

    def _loosen(self, rope: Rope) -> None:
        if rope.assisted or rope.bend_count or rope.pivot_offset != ZERO:
            rope.length = max(norm(self._hero._body.position - rope.anchor), SHORTEST)
        rope.is_firm, rope.assisted, rope.pivot_offset = False, False, ZERO
        rope.anchor_mass, rope.anchor_seconds, rope.strongest_pull = 1.0, math.inf, math.inf
        rope.reel_speed = rope.tension = 0.0
        stop_lagging(rope)

    def _tell(self) -> None:
        body, tuning = self._hero._body, self._hero.tuning
        for hand, hold in list(self._holds.items()):
            rope = body.ropes[hand]
            if not rope.held or rope.is_firm or rope.part != hold.part:
                del self._holds[hand]
            elif self._followers.of_part(hold.part) is None or not is_dynamic(hold.path.node()):
                # The core lets go of a part that has gone, and holds on to one that is now fixed.
                rope.is_firm, rope.is_seated, rope.local_anchor = True, True, hold.local
                rope.anchor_mass, rope.anchor_velocity = 0.0, ZERO
                del self._holds[hand]
        for hand, hold in self._holds.items():
            hold.feel(body.position)
            # Two webs on one body would each take up all of its give.
            hold.mass /= sum(other.part == hold.part for other in self._holds.values())
            fall = tuning.body.gravity / tuning.tick_rate
            hold.mass = hold.bracing.feel(hold.mass, hold.arm(), hold.velocity, body.velocity, fall)
            rope = body.ropes[hand]
            rope.anchor, rope.anchor_velocity = hold.point(), hold.velocity
            rope.anchor_mass, rope.part, rope.tension = hold.mass, NO_PART, 0.0
            rope.bend_count, rope.wrapped, hold.lent = 0, 0.0, 0.0
            if hold.bracing.is_braced and tuning.rope.stiffness == 0.0:
                over = norm(body.position - rope.anchor) - rope.length
                hold.lent = max(over - TAKE_UP_SPEED / tuning.tick_rate / RECOVERY, 0.0)
                rope.length += hold.lent

    def _pull(self) -> None:
        body = self._hero._body
        for hand, hold in list(self._holds.items()):
            rope = body.ropes[hand]
            for event in (body.log.events[index] for index in range(body.log.count)):
                if (event.kind, event.hand, event.part) == (EventKind.RELEASE, hand, NO_PART):
                    event.part = hold.part
            if rope.is_firm:
                del self._holds[hand]
                continue
            rope.length = max(rope.length - hold.lent, min(rope.length, SHORTEST))
            pull = (rope.anchor_velocity - hold.velocity) * hold.mass
            impulse = hold.bracing.share_out(pull, self._hero.tuning.body.mass)
            if impulse != ZERO:
                hold.path.node().set_active(True)
                hold.path.node().apply_impulse(core.Vec3(*impulse), core.Point3(hold.arm()))
            rope.part = hold.part
