"""`BulletSwing`: swinging for a rigid body that Bullet moves."""

from typing import Any

from panda3d.bullet import BulletRigidBodyNode, BulletWorld
from panda3d.core import NodePath

from silkline.engines._bullet_bodies import Bodies
from silkline.engines._bullet_ropes import LooseRopes
from silkline.engines._following import FOLLOWED, Followers
from silkline.errors import BadValueError
from silkline.input import Input
from silkline.spatial.checks import expect
from silkline.spatial.values import Vec3
from silkline.state import Event, State
from silkline.swinger import NO_INPUT, Swinger
from silkline.tuning import Tuning
from silkline.tuning._knob_table import KNOBS
from silkline.world import World

__all__ = ["BulletSwing"]

# These are turned off: the moves need Silkline's own collisions, and the game does the walking.
_LEFT_TO_THE_GAME = {"wall.enabled": False, "zip.enabled": False, "run.air_control": 0.0}


def _fitted(tuning: Tuning, mass: float, gravity: float) -> Tuning:
    """The tuning with this mass and gravity, and forces scaled to keep their accelerations."""
    ratio = mass / tuning.body.mass
    keys = ("swing.push", "swing.boost", "swing.steering", "rope.damping", "rope.stiffness")
    forces = {key: min(float(tuning[key]) * ratio, KNOBS[key].high) for key in keys}
    return tuning.replace(
        {"body.mass": mass, "body.gravity": gravity, **forces, **_LEFT_TO_THE_GAME}
    )


class BulletSwing:
    """Finds anchors among Bullet's bodies, swings `body` by impulses, and pulls dynamic ones.

    Bullet does the colliding, and its gravity and the body's mass replace the tuning's. `hero`
    is there for `attach`, `release` and `preview_anchor`; `state.rotation` is the lean.
    """

    def __init__(
        self,
        bullet_world: Any,
        body: Any,
        tuning: Tuning | None = None,
        *,
        world: World | None = None,
    ) -> None:
        self._physics = bullet_world
        if not isinstance(bullet_world, BulletWorld):
            raise BadValueError(f"bullet_world must be a BulletWorld, not {bullet_world!r}.")
        self._node: Any = body.node() if isinstance(body, NodePath) and body else body
        if not isinstance(self._node, BulletRigidBodyNode) or self._node.mass <= 0.0:
            raise BadValueError("body must be a BulletRigidBodyNode with a mass, or its NodePath.")
        self._path = body if isinstance(body, NodePath) else NodePath.any_path(body)
        x, y, z = bullet_world.gravity
        if x or y or z > 0.0:
            raise BadValueError(f"Bullet's gravity must point along -Z, not {(x, y, z)}.")
        tuning = Tuning() if tuning is None else tuning
        expect(tuning, Tuning, "tuning", 'Tuning.preset("arcade")')
        chosen = _fitted(tuning, self._node.mass, -z)
        self._bodies: Bodies | None = None
        if world is None:
            self._bodies = Bodies(bullet_world, self._node)
            world = self._bodies.world
        expect(world, World, "world", "world_from(level)")
        self.world, self._scenery = world, self._bodies or FOLLOWED.get(world)
        # Another `BulletSwing`'s world has this body in it, where it would hide every anchor.
        for part in world.parts:
            if isinstance(part.owner, NodePath) and part.owner == self._path:
                world.remove(part)
        self.hero = Swinger(self.world, self._position(), self._node.linear_velocity, tuning=chosen)
        self.hero._body.is_carried = True
        followers = self._bodies.followers if self._bodies else Followers(world)
        self._ropes = LooseRopes(self.hero, followers, bullet_world)
        self.state = self.hero.state
        self._expected = self.hero.velocity

    def step(self, input: Input = NO_INPUT) -> State:
        """Apply one tick's impulse. Follow it with `do_physics(1 / tick_rate, 0)`."""
        expect(input, Input, "input", "Input(swing=True)")
        if self._scenery:
            self._scenery.update(1.0 / self.hero.tuning.tick_rate)
        return self._step(input)

    def _step(self, input: Input) -> State:
        hero, node = self.hero, self._node
        tick, start, actual = (
            1.0 / hero.tuning.tick_rate,
            self._position(),
            Vec3(*node.linear_velocity),
        )
        # Bullet's velocity is the mean over a tick, and ours is the velocity at the tick's end. So
        # keep ours, and add only what Bullet's contacts and the game's forces changed.
        hero._body.position = start
        hero.velocity += actual - self._expected
        self._ropes.step(input)
        self.state = hero.state
        self._expected = (self.state.position - start) / tick
        falling = Vec3(*node.gravity) * tick
        node.set_active(True)
        node.apply_central_impulse(((self._expected - actual - falling) * node.mass)[:])
        return self.state

    def advance(self, seconds: float, input: Input = NO_INPUT) -> State:
        """Run this and Bullet for a frame, in place of `do_physics`, which would lose time."""

        def tick(heard: Input) -> tuple[Event, ...]:
            state = self._step(heard)
            self._physics.do_physics(1.0 / self.hero.tuning.tick_rate, 0)
            if self._bodies:
                self._bodies.catch_up()
            return state.events

        if self._scenery:
            self._scenery.update(seconds)
        events = self.hero._run_frame(seconds, input, tick)
        self.hero._body.position = self._position()
        self._ropes.move_anchors()
        self.state = State(bytes(self.hero._body), self.world._parts, events)
        return self.state

    def _position(self) -> Vec3:
        return Vec3(*self._path.get_net_transform().get_pos())
