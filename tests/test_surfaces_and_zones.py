"""Surfaces, zones, grapple points and loose things."""

import math

import numpy as np
import pytest
from pytest import approx
from scenes import ARCADE, FLOOR, FORWARD, HOLD, PHYSICAL, STANDING, G, boxes, play, standing

import silkline as sl

WEIGHTLESS = PHYSICAL.replace({"body.gravity": 0})


def with_box(corners, **options):
    world = sl.World.empty()
    world.add_box(*corners, **options)
    return world


@pytest.mark.parametrize("friction", [0.05, 0.5, 2])
def test_friction_scales_the_feets_grip(friction):
    hero = standing(with_box(FLOOR, friction=friction))
    hero.velocity = (0, 6, 0)
    braking = friction * PHYSICAL.run.acceleration
    assert play(hero, 4)[-1].position.y == approx(6**2 / (2 * braking), abs=6 / 120)


def test_ice_slides_from_under_a_body_and_lets_it_slide_downhill():
    world = with_box(FLOOR, friction=0)
    hero = standing(world)
    world.parts[0].set_motion((5, 0, 0))
    assert play(hero, 1)[-1].position == approx((0, 0, STANDING))
    half = math.radians(20) / 2
    slope = with_box(FLOOR, friction=0, rotation=(math.cos(half), math.sin(half), 0, 0))
    speeds = play(sl.Swinger(slope, (0, 0, 1), tuning=PHYSICAL), 3).speeds
    assert speeds[-1] - speeds[-121] == approx(G * math.sin(2 * half))


@pytest.mark.parametrize("tick_rate", [30, 120])
@pytest.mark.parametrize("bounce", [0.5, 0.9, 1])
def test_a_bounce_returns_its_share_of_the_speed(bounce, tick_rate):
    world, tuning = with_box(FLOOR, bounce=bounce), PHYSICAL.replace({"tick_rate": tick_rate})
    run = play(sl.Swinger(world, (0, 0, 10 + STANDING), tuning=tuning), 4)
    assert run.positions[round(1.5 * tick_rate) :, 2].max() - STANDING == approx(
        10 * bounce**2, rel=0.01
    )
    assert run.events("hit")[0].part == world.parts[0]


@pytest.mark.parametrize("wall_run", [True, False])
def test_a_surface_may_refuse_wall_runs(wall_run):
    hero = sl.Swinger(
        with_box(((-9, 3, -50), (9, 9, 90)), wall_run=wall_run), (0, 0, 0), (0, 15, 0)
    )
    assert ("wall" in play(hero, 1, FORWARD).modes) == wall_run


@pytest.mark.parametrize("tick_rate", [30, 60, 120])
@pytest.mark.parametrize("zone_speed", [0, -100])
def test_a_thin_zone_is_entered_and_left_once_at_any_speed(zone_speed, tick_rate):
    world = sl.World.empty()
    zones = [world.add_zone((-5, y, -5), (5, y + 0.5, 5), owner=y) for y in (41, 40)]
    for zone in zones:
        zone.set_motion((0, zone_speed, 0))
    tuning = WEIGHTLESS.replace({"tick_rate": tick_rate})
    run = play(sl.Swinger(world, (0, 0, 0), (0, 100 + zone_speed, 0), tuning=tuning), 1)
    assert [event.part.owner for event in run.events("enter")] == [40, 41]
    assert sorted(event.part.owner for event in run.events("leave")) == [40, 41]
    assert world.raycast((0, 0, 0), (0, 1, 0)) is None and len(world.triangles) == 0


def test_a_zone_is_left_by_a_teleport_or_by_its_removal():
    world = boxes(FLOOR)
    zone, hero = world.add_zone((-1, -1, 0), (1, 1, 0.2)), sl.Swinger(world, (0, 0, STANDING))
    told = [hero.step().events]
    for change in (
        lambda: hero.teleport((5, 0, 1)),
        lambda: hero.teleport((0, 0, 1)),
        lambda: world.remove(zone),
    ):
        change()
        told.append(hero.step().events)
    assert [[event.kind for event in events] for events in told] == [["enter"], ["leave"]] * 2


def test_wind_is_a_booked_force_and_moves_a_standing_body():
    world = boxes(FLOOR)
    for force in ((300, 0, 0), (0, 400, 0)):
        world.add_zone((-99, -99, 0), (99, 99, 999), force)
    flown = play(sl.Swinger(world, (0, 0, 500), tuning=PHYSICAL), 1)[-1]
    assert (flown.forces["external"], flown.velocity[:2]) == ((300, 400, 0), approx((3, 4)))
    # The legs give way by a quarter of a second's worth.
    assert play(standing(world), 1)[-1].velocity == approx((3 / 4, 4 / 4, 0))


@pytest.mark.parametrize("kind", ["cubes", "points", "points in cubes"])
def test_one_button_swings_down_a_street_of_grapples(kind):
    world = boxes(((-500, -500, -1), (500, 3000, 0)))
    for x in (-45, 15):
        world.add_box((x, -100, 0), (x + 30, 3000, 80), takes_web=False)
    for y in range(30, 1000, 45):
        if "cubes" in kind:
            world.add_box((-1, y - 1, 54), (1, y + 1, 56))
        if "points" in kind:
            world.add_grapple_point((0, y, 55))
    run = play(sl.Swinger(world, (0, 0, 30), (0, 15, 0)), 25, HOLD)
    assert not run.events("land") and run[-1].position.y > 25 * 20


def test_a_grapple_point_needs_range_and_sight_and_rides_on_its_part():
    world = sl.World.empty()
    crane = world.add_box((-1, -1, 0), (1, 1, 1), False, position=(0, 60, 40))
    point, hero = world.add_grapple_point((5, 25, 30), on=crane), sl.Swinger(world, (0, 0, 0))
    assert hero.preview_anchor(HOLD).chosen.anchor == (5, 25, 30)
    screen = world.add_box((-9, 10, 0), (9, 11, 30), False)
    assert hero.preview_anchor(HOLD).chosen is None
    world.remove(screen)
    crane.set_motion((2, 0, 0))
    rope = play(hero, 1, sl.Input(swing=True, aim_at=(5.3, 25, 30)))[-1].ropes[0]
    assert (rope.anchor, point.position, rope.part) == (
        approx((7, 25, 30)),
        approx((7, 25, 30)),
        crane,
    )
    hero.teleport((7, 25, 29 - ARCADE.rope.range))
    assert hero.preview_anchor(HOLD).chosen is None
    world.remove(crane)
    assert world.parts == ()


def tow(hero, mass, place, seconds, input, fps=120, tells_velocity=True, braking=0.0):
    """A game's own crate, which slides level. Returns its speeds and the rope's reach."""
    place, velocity, seen = np.array(place, float), np.zeros(3), []
    hero.attach(place, anchor_mass=mass)
    for _ in range(seconds * fps):
        state = hero.advance(1 / fps, input)
        (rope,) = state.ropes
        pull = np.subtract(hero.state.position, place)
        velocity += pull / np.linalg.norm(pull) * rope.tension / mass / fps
        velocity *= max(1 - braking / fps / max(np.linalg.norm(velocity), 1e-9), 0)
        place += velocity / fps
        hero.move_anchor(place, velocity=velocity if tells_velocity else None)
        seen.append((*velocity, math.dist(state.position, place)))
    return np.array(seen)


@pytest.mark.parametrize("tells_velocity", [True, False])
@pytest.mark.parametrize("fps", [30, 50, 120, 200])
@pytest.mark.parametrize("mass", [0.01, 5, 200])
def test_a_crate_follows_a_walker(mass, fps, tells_velocity):
    hero = standing(boxes(FLOOR))
    seen = tow(hero, mass, (0, -4, STANDING), 4, FORWARD, fps, tells_velocity, braking=5)
    assert seen[:, 1].max() < 1.15 * PHYSICAL.run.speed
    assert seen[-fps:, 1].mean() == approx(PHYSICAL.run.speed, rel=0.02)
    assert seen[-fps:, 3] == approx(4, abs=0.2)


@pytest.mark.parametrize("mass", [1e-3, 5, 100, 1e6])
def test_a_loose_rope_keeps_momentum_at_any_ratio_of_masses(mass):
    hero = sl.Swinger(sl.World.empty(), (0, 0, 0), (0, 10, 0), tuning=WEIGHTLESS)
    seen = tow(hero, mass, (0, -4, 0), 2, sl.Input())
    shared = 10 * 100 / (100 + mass)
    assert (hero.state.velocity.y, seen[-1, 1]) == (approx(shared), approx(shared))


def test_a_part_and_its_copy_tell_their_surface():
    world = sl.World.empty()
    ice = world.add_box((0, 0, 0), (1, 1, 1), friction=0.1, bounce=0.5, wall_run=False)
    copy = world.add_copy(ice, friction=2)
    surfaces = [(part.friction, part.bounce, part.wall_run) for part in (ice, copy)]
    assert surfaces == [(0.1, 0.5, False), (2, 0.5, False)]
