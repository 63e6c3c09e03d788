"""Arcs, aiming, tracing and prediction."""

import json
import math

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from pytest import approx
from scenes import FLOOR, HOLD, PHYSICAL, STANDING, G, boxes, play, silkline

import silkline as sl
from silkline.spatial.axes import NAMED, OURS

HERE = (0, 0, 0)
VECTORS = st.tuples(*[st.floats(-60, 60).map(lambda x: round(x, 3))] * 3)


def miss(arc, target, drift=HERE):
    return math.dist(arc.at(arc.flight_time), np.add(target, np.multiply(drift, arc.flight_time)))


@pytest.mark.parametrize("axes", NAMED.values(), ids=lambda axes: axes.name)
def test_the_textbook_figures_hold_in_any_axes(axes):
    arc = sl.Arc.from_angle(20 / axes.unit, 30, axes=axes)
    assert arc.range() * axes.unit == approx(400 * math.sin(math.radians(60)) / G)
    assert axes.convert_point(arc.apex, OURS) == approx(
        (0, arc.range() * axes.unit / 2, 100 / (2 * G))
    )
    assert arc.samples(3) == approx(
        np.array([HERE, arc.apex, axes.forward * arc.range()]), abs=1e-9
    )
    assert np.dot(arc.velocity_at(arc.apex_time), axes.up) == approx(0, abs=1e-9)


def test_a_height_is_reached_going_up_coming_down_or_never():
    arc = sl.Arc((0, 0, 1), (0, 5, G))
    assert arc.time_to_height(1 + 0.375 * G) == approx(0.5)
    assert arc.time_to_height(1 + 0.375 * G, descending=True) == approx(1.5)
    assert arc.time_to_height(arc.apex.z, descending=True) == approx(1)
    assert arc.time_to_height(1 - 1.5 * G) == approx(3)
    assert arc.time_to_height(1 + 0.51 * G) is None
    assert sl.Arc(HERE, (0, 0, 1), gravity=0).apex is None


@pytest.mark.parametrize(("distance", "height"), [(30, 5), (30, 0), (41, 0)])
def test_the_low_and_the_high_arc(distance, height):
    discriminant = 20**4 - G * (G * distance**2 + 2 * height * 20**2)
    roots = [-math.sqrt(discriminant), math.sqrt(discriminant)] if discriminant > 0 else []
    expected = [math.degrees(math.atan((20**2 + root) / (G * distance))) for root in roots]
    assert [arc.angle for arc in sl.aim(HERE, (0, distance, height), 20)] == approx(expected)


def test_a_moving_target():
    arcs = sl.aim(HERE, (0, 30, 0), 25, target_velocity=(0, 5, 2))
    assert [arc.flight_time for arc in arcs] == approx([1.6856, 4.0132], abs=1e-4)
    assert [arc.speed for arc in arcs] == approx([25, 25], abs=1e-12)


def test_overhead_and_with_no_gravity():
    assert [arc.angle for arc in sl.aim(HERE, (0, 0, 10), 20)] == [90, 90]
    assert [arc.flight_time for arc in sl.aim(HERE, (0, 30, 40), 25, gravity=0)] == approx([2])
    assert [arc.flight_time for arc in sl.aim(HERE, HERE, G)] == approx([2])
    assert sl.aim(HERE, (0, 30, 0), 25, (0, 25, 0), gravity=0) == []


@given(st.floats(0.1, 500))
def test_the_greatest_range_is_reached_once_and_no_further(speed):
    assert [arc.angle for arc in sl.aim(HERE, (0, speed**2 / G, 0), speed)] == approx([45])
    assert sl.aim(HERE, (0, speed**2 / G * (1 + 1e-9), 0), speed) == []


def test_aim_finds_all_that_a_dense_scan_finds():
    dice, times, counts = np.random.default_rng(0), np.geomspace(1e-3, 200, 2500)[:, None], set()
    for _ in range(10_000):
        target = dice.normal(size=3) * dice.choice([3, 40])
        drift = dice.normal(size=3) * dice.choice([0, 5, 40])
        speed, gravity = dice.uniform(1, 60), dice.choice([0, 1.6, G, 30])
        needed = target / times + drift + (0, 0, gravity / 2) * times
        crossings = np.flatnonzero(np.diff(np.einsum("ij,ij->i", needed, needed) > speed**2))
        arcs = sl.aim(HERE, target, speed, drift, gravity)
        found = [arc.flight_time for arc in arcs]
        assert found == sorted(found)
        assert all(any(times[i] <= time <= times[i + 1] for time in found) for i in crossings)
        assert all(
            miss(arc, target, drift) < 1e-6 and abs(arc.speed - speed) < 1e-9 for arc in arcs
        )
        counts.add(len(arcs))
    assert counts >= {0, 1, 2, 4}


@given(VECTORS, VECTORS)
def test_the_other_ways_to_aim_hit_as_asked(target, drift):
    (timed,) = sl.aim_in_time(HERE, target, 1.5, drift)
    assert timed.flight_time == 1.5
    lobs, gentlest = (
        sl.aim_with_apex(HERE, target, 70, drift),
        sl.aim_least_speed(HERE, target, drift),
    )
    assert all(arc.apex.z == approx(70) for arc in lobs)
    assert lobs or drift[2] > 0
    assert all(miss(arc, target, drift) < 1e-6 for arc in [timed, *lobs, *gentlest])
    if any(target):
        assert sl.aim(HERE, target, gentlest[0].speed + 1e-6, drift)
        assert gentlest[0].speed < 1e-3 or not sl.aim(
            HERE, target, gentlest[0].speed * 0.999, drift
        )


def test_an_apex_below_either_end_is_out_of_reach():
    assert sl.aim_with_apex(HERE, (0, 9, 5), 4) == sl.aim_with_apex(HERE, (0, 9, -5), -1) == []
    assert len(sl.aim_with_apex(HERE, (0, 9, 5), 5)) == 1


@pytest.mark.parametrize("radius", [0, 0.5])
@pytest.mark.parametrize("axes", ["panda3d", "unreal"])
def test_a_traced_arc_lands_where_the_formula_says(axes, radius):
    arc = sl.Arc((0, 0, radius), (3, 10, G))
    hit = boxes(FLOOR).trace(arc.in_axes(axes), radius)
    assert (hit.time, *hit.point, *hit.normal) == approx((2, 6, 20, 0, 0, 0, 1), abs=1e-9)
    assert hit.distance == approx(
        np.linalg.norm(np.diff(arc.samples(9999), axis=0), axis=1).sum(), abs=1e-3
    )
    assert boxes(FLOOR).trace(arc, radius, seconds=1.9) is None


@pytest.mark.parametrize(("gap", "hits"), [(0.001, False), (-0.001, True)])
def test_a_trace_sees_a_ceiling_that_only_the_apex_touches(gap, hits):
    world = boxes(((-9, -99, G / 2 + gap), (9, 99, 9)))
    assert bool(world.trace(sl.Arc(HERE, (0, 10, G)))) == hits


def test_a_world_tells_which_arcs_are_clear():
    world = boxes(FLOOR, ((-9, 14, 0), (9, 15, 8)))
    assert [world.is_clear(arc) for arc in sl.aim(HERE, (0, 30, 0), 20)] == [False, True]


def test_a_physical_body_stays_on_its_arc():
    arc = sl.Arc((1, 2, 3), (7, -11, 30))
    run = play(sl.Swinger(sl.World.empty(), arc.origin, arc.velocity, tuning=PHYSICAL), 10)
    assert np.abs(run.positions - arc.at(run.column("time"))).max() < 1e-9


@pytest.mark.parametrize("input", [HOLD, sl.Input(move=(0.2, 1))])
def test_a_prediction_is_what_then_happens(city, input):
    hero = sl.Swinger(city, (0, -400, 40), (0, 20, 0))
    hero.advance(0.001, input)
    before, prediction = hero.snapshot(), hero.predict(5)
    assert hero.snapshot() == before
    run = play(hero, 5, input)
    assert np.array_equal(prediction.path[1:], run.positions)
    landings = [(event.point, approx(event.time)) for event in run.events("land")]
    assert (prediction.landing, prediction.landing_time) == (landings or [(None, None)])[0]
    assert bool(landings) == (not input.swing)


def test_the_landing_point_is_on_the_floor():
    hero = sl.Swinger(boxes(FLOOR), (0, 0, STANDING + 2 * G), (0, 10, 0), tuning=PHYSICAL)
    assert hero.predict(3).landing == approx((0, 20, 0), abs=1e-6)


def test_from_the_shell(run, tmp_path):
    result = silkline(
        "aim", "--target", "0,30,5", "--speed", 20, "--json", "--plot", tmp_path / "a.png"
    )
    assert [arc["angle"] for arc in json.loads(result.stdout)["arcs"]] == approx(
        [36.13, 63.33], abs=0.01
    )
    assert (tmp_path / "a.png").exists()
    assert "least speed is 20.04" in run("aim", "--target", "0,41,0", "--speed", 20)[1]
    assert "only one of" in run("aim", "--target", "0,9,0", "--speed", 9, "--time", 1)[2]
