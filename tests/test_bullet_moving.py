"""Webs on Bullet's dynamic and kinematic bodies."""

import math

import numpy as np
import pytest
from panda3d import bullet, core
from pytest import approx
from scenes import ARCADE, PHYSICAL, G
from test_adapters import rigid

import silkline as sl
from silkline.engines._bullet_bracing import HARDEST_TUG
from silkline.engines.bullet import BulletSwing


def scene(gravity=0.0, tuning=PHYSICAL):
    physics = bullet.BulletWorld()
    physics.gravity = (0, 0, -gravity)
    body = rigid(physics, bullet.BulletSphereShape(0.4), (0, 0, 0), mass=70)
    return physics, body, BulletSwing(physics, body, tuning)


def crate_in(physics, position, mass):
    return rigid(physics, bullet.BulletBoxShape(core.Vec3(0.5)), position, mass)


@pytest.mark.parametrize("hands", [["swing"], ["swing_left", "swing_right"]])
@pytest.mark.parametrize("mass", [0.01, 5, 70, 1e5])
def test_a_web_fired_off_centre_keeps_momentum_and_makes_no_energy(mass, hands):
    physics, body, swing = scene(tuning=PHYSICAL.replace({"rope.two_hands": True}))
    crate = crate_in(physics, (0, 8, 6), mass)
    hero, thing = body.node(), crate.node()
    hero.linear_velocity = (0, -8, 0)
    input = sl.Input(aim_at=(0.4, 7.5, 6.3), **dict.fromkeys(hands, True))
    for _ in range(180):
        state = swing.advance(1 / 60, input)
        momentum = hero.linear_velocity * 70 + thing.linear_velocity * mass
        assert tuple(momentum) == approx((0, -560, 0), abs=3)
        energy = sum(each.mass * each.linear_velocity.length_squared() for each in (hero, thing))
        energy += thing.inertia.x * thing.angular_velocity.length_squared()
        assert energy < 70 * 64 * 1.01
        assert thing.linear_velocity.length() < 16
        assert [rope.part.owner for rope in state.ropes] == [crate] * len(hands)
        rope = state.ropes[0]
        assert tuple(crate.get_relative_point(core.NodePath(), rope.anchor[:])) == approx(
            (0.4, -0.5, 0.3), abs=0.02
        )
        assert math.dist(rope.anchor, state.position) < rope.length + 0.1
    assert thing.linear_velocity.y * mass < -0.3 * 8 * min(mass, 35)
    released = [event for event in swing.advance(1 / 60).events if event.kind == "release"]
    assert [event.part.owner for event in released] == [crate] * len(hands)


@pytest.mark.parametrize("by_hand", [False, True])
def test_a_light_crate_follows_a_walker_and_is_not_flung(by_hand):
    physics, body, swing = scene(G, ARCADE)
    rigid(physics, bullet.BulletBoxShape((99, 99, 1)), (0, 0, -1.4))
    crate = crate_in(physics, (0, -4, 0.1), 5)
    swing.advance(0.1)
    swing.hero.attach((0.3, -3.5, 0.3))
    for _ in range(480):
        body.node().linear_velocity = (0, 4, body.node().linear_velocity.z)
        if by_hand:
            swing.step()
            physics.do_physics(1 / 120, 0)
        else:
            swing.advance(1 / 120)
        assert crate.node().linear_velocity.length() < 6
    assert body.get_y() > 14
    assert body.get_distance(crate) < 4.5


def test_a_kinematic_airship_tows_the_body_until_it_is_removed():
    physics, body, swing = scene(G)
    airship = crate_in(physics, (0, 0, 10.5), 0)
    airship.node().set_kinematic(True)
    input, gaps = sl.Input(swing=True, aim_at=(0, 0, 10)), []
    for frame in range(300):
        airship.set_y(frame / 10)
        state = swing.advance(1 / 60, input)
        gaps.append(body.get_y() - airship.get_y())
    assert state.ropes[0].part.owner == airship
    assert np.abs(gaps).max() < 6.5
    physics.remove(airship.node())
    assert [event.reason for event in swing.advance(1 / 60, input).events][:1] == ["part_removed"]


def test_a_part_follows_a_falling_body_and_its_web_goes_when_it_does():
    physics, _, swing = scene(G)
    crate = crate_in(physics, (0, 8, 0), 5)
    crate.node().angular_velocity = (1, 2, 3)
    for _ in range(30):
        swing.advance(1 / 60)
    hit = swing.world.raycast((0.2, 0, crate.get_z()), (0, 1, 0))
    theirs = physics.ray_test_closest((0.2, 1, crate.get_z()), (0.2, 20, crate.get_z()))
    assert (hit.point, hit.part.owner) == (approx(tuple(theirs.hit_pos), abs=0.03), crate)
    swing.hero.attach(hit.point)
    assert swing.advance(1 / 60).ropes[0].part == hit.part
    physics.remove(crate.node())
    assert (swing.advance(1 / 60).ropes, swing.world.parts) == ((), ())


def hung_from(holding, mass):
    """A hero on a web to a crate that a joint, a chain of two, or two ledges hold up."""
    physics, body, swing = scene(G)
    crate = crate_in(physics, (0, 0, 10.5), mass)
    joint = bullet.BulletSphericalConstraint(crate.node(), (0, 0, 1))
    if holding == "chain":
        link = crate_in(physics, (0, 0, 12.5), mass).node()
        physics.attach(bullet.BulletSphericalConstraint(link, (0, 0, 0.5)))
        joint = bullet.BulletSphericalConstraint(crate.node(), link, (0, 0, 1), (0, 0, -1))
    if holding == "ledges":
        for x in (-1.3, 1.3):
            rigid(physics, bullet.BulletBoxShape((1, 9, 0.5)), (x, 0, 9.5))
    else:
        physics.attach(joint)
    swing.advance(1 / 60)
    swing.hero.attach((0, 0, 10.02))
    return physics, body, swing, crate, joint


@pytest.mark.parametrize("mass", [0.001, 0.5, 5])
@pytest.mark.parametrize(("holding", "speed"), [("joint", 8), ("chain", 8), ("ledges", 0)])
def test_a_light_body_that_is_held_bears_a_swing(holding, speed, mass):
    _, body, swing, _, _ = hung_from(holding, mass)
    body.node().linear_velocity = (0, speed, 0)
    for _ in range(100):
        state = swing.advance(1 / 60)
        (rope,) = state.ropes
        assert math.dist(rope.anchor, state.position) < rope.length + 0.06
        energy = body.node().linear_velocity.length_squared() / 2 + G * body.get_z()
        assert energy == approx(speed**2 / 2, abs=G * 0.1)


def test_a_gram_that_bore_the_hero_is_not_shot_off_when_its_joint_breaks():
    physics, _, swing, crate, joint = hung_from("joint", 0.001)
    swing.advance(0.25)
    physics.remove(joint)
    for frame in range(1, 30):
        swing.advance(1 / 60)
        assert crate.node().linear_velocity.length() < HARDEST_TUG + G * frame / 60 + 0.2


def test_a_light_handle_passes_the_pull_to_its_heavy_crate():
    physics, body, swing = scene()
    handle, crate = crate_in(physics, (0, 8, 0), 0.01), crate_in(physics, (0, 10, 0), 70)
    physics.attach(
        bullet.BulletSphericalConstraint(handle.node(), crate.node(), (0, 1, 0), (0, -1, 0))
    )
    swing.advance(1 / 60)
    swing.hero.attach((0, 7.5, 0))
    body.node().linear_velocity = (0, -6, 0)
    for _ in range(60):
        state = swing.advance(1 / 60)
    speeds = [each.node().linear_velocity.y for each in (body, crate)]
    assert sum(speeds) == approx(-6, abs=0.05)
    assert speeds == approx([-3, -3], abs=0.4)
    assert state.ropes
