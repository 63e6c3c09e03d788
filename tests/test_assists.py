"""The assists help, and the player stays in charge."""

import json
import math

import numpy as np
import pytest
from naive import Auditor, distances
from pytest import approx
from random_play import place_on_a_street, random_input
from scenes import (
    ARCADE,
    DATA,
    FORWARD,
    HOLD,
    IDLE,
    avenue,
    boxes,
    hang,
    play,
    silkline,
    solid_triangles,
    standing,
)

import silkline as sl
from silkline._core.assist.assists import MOST_JOLT
from silkline.lab import suite
from silkline.riders import routes
from silkline.tuning._knob_table import KNOBS

SWITCHES = [key for key, knob in KNOBS.items() if key.startswith("assist.") and knob.kind is bool]
# The least that each figure may be: those of docs/assists.md, less room for another draw of rides.
KEYS = ("finished", "clean", "clean_shaky", "speed", "speed_timed", "real_swings")
TARGETS = {
    "Straight": (0.995, 0.995, 0.99, 26.5, 33.5, 0.98),
    "Two corners": (0.995, 0.99, 0.96, 27, 33, 0.96),
    "lower_manhattan.osm.pbf": (0.99, 0.98, 0.96, 26.5, 33.5, 0.93),
    "South Street": (0.97, 0.9, 0.75, 26.5, 33.5, 0.9),
    "Untuned": (0.99, 0.98, 0.97, 26.8, 33.2, 0.925),
}


def flying(world, tuning=ARCADE, height=40):
    return sl.Swinger(world, (0, 0, height), (0, 20, 0), tuning=tuning)


def assert_meets_targets(columns):
    for name, figures in columns.items():
        for key, least in zip(KEYS, TARGETS[name], strict=True):
            assert figures[key] >= least, (name, key)
        assert figures["top_speed"] <= 48
        assert figures["top_acceleration"] <= MOST_JOLT + 0.01
        assert figures["top_turn_rate"] == approx(ARCADE.lean.max_turn_rate, abs=0.01)
        assert figures["standing_start"] >= 0.97


@pytest.mark.parametrize("cities", [3, pytest.param(10, marks=pytest.mark.slow)])
def test_the_ride_test_in_built_in_cities(cities):
    columns = json.loads(silkline("ride", "--cities", cities, "--json").stdout)["columns"]
    assert list(columns) == ["Straight", "Two corners"]
    assert_meets_targets(columns)
    straight = columns["Straight"]
    assert straight["roll"] == approx(16.6, abs=1)
    assert straight["sway"] == approx(3.6, abs=0.3)
    assert straight["speed_timed"] >= 1.25 * straight["speed"]


def test_the_ride_test_in_manhattan(manhattan):
    tuned = routes.read_routes(manhattan, DATA / "routes.geojson")
    untuned = routes.read_routes(manhattan, DATA / "untuned_routes.geojson")
    courses = list(suite.level_courses(manhattan, tuned))
    courses += [suite.Course("Untuned", manhattan, route) for route in untuned]
    columns = suite.by_column(courses, suite.ride_all(courses, ARCADE, runs=20))
    assert [each.runs for each in columns.values()] == [120, 40, 320]
    assert_meets_targets({name: each.as_dict() for name, each in columns.items()})


def test_the_ride_test_can_fail():
    table = silkline("ride", "--preset", "physical", "--cities", 1, "--runs", 1).stdout
    assert ["Clean", "0.0%", "0.0%"] in [line.split() for line in table.splitlines()]


def test_a_press_takes_the_previewed_anchor_which_is_real_in_sight_and_in_range(manhattan):
    dice, auditor, found = np.random.default_rng(0), Auditor(solid_triangles(manhattan)), 0
    for _ in range(60):
        position, look = np.array(place_on_a_street(manhattan, dice)), random_input(dice).look
        hero = sl.Swinger(manhattan, position, dice.normal(size=3) * 10)
        input, before = sl.Input(move=(0, 1), look=look, swing=True), hero.snapshot()
        preview = hero.preview_anchor(input)
        assert hero.snapshot() == before
        ropes = hero.step(input).ropes
        chosen = [each for each in preview.candidates if each.refusal is None]
        assert [(each.anchor, each.hand) for each in chosen] == [(r.anchor, r.hand) for r in ropes]
        if preview.chosen:
            found += 1
            web = np.array(preview.chosen.anchor) - position
            assert np.linalg.norm(web) <= ARCADE.rope.range
            assert distances(position + web, auditor.triangles).min() < 1e-9
            assert len(auditor.crossings(position[None], (position + 0.999 * web)[None])) == 0
            assert (preview.chosen.hand == "left") == (np.cross(look, web)[2] > 0)
    assert found > 30


@pytest.mark.parametrize(("side", "hand"), [(-1, "left"), (1, "right")])
def test_the_anchors_side_takes_the_hand_the_path_and_the_roll(side, hand):
    world = sl.World.empty()
    wall = boxes(((13, -99, 0), (40, 999, 90))).triangles
    world.add(wall * (side, 1, 1))
    glass = world.add(wall * (-side, 1, 1), takes_web=False)
    hero = flying(world)
    assert "takes_no_web" in {each.refusal for each in hero.preview_anchor(HOLD).candidates}
    run = play(hero, 1.3, HOLD)
    assert (run[-1].ropes[0].hand, run[-1].ropes[0].part is glass) == (hand, False)
    assert run[-1].position.x * side > 1
    assert run[-1].up.x * side > math.sin(math.radians(15))


@pytest.mark.parametrize("side", [-1, 1])
@pytest.mark.parametrize("overlap", [0.3, 1.2, 2.2])
def test_a_corner_that_juts_into_the_course_is_dodged(side, overlap):
    world = sl.World.empty()
    world.add(boxes(((-overlap, 45, -200), (40, 70, 200))).triangles * (side, 1, 1), False)
    run = play(sl.Swinger(world, (0, 0, 40), (0, 27, 8)), 3, HOLD)
    assert not run.events("wall_run") and not run.events("hit")
    assert run[-1].position.y > 70


def test_the_middle_of_a_narrow_tower_is_not_dodged():
    world = sl.World.empty()
    world.add_box((-4, 45, -200), (4, 70, 200), takes_web=False)
    run = play(sl.Swinger(world, (0, 0, 40), (0, 27, 8)), 2, HOLD)
    assert len(run.events("wall_run")) == 1 and run[-1].position.x == approx(0)


def test_a_wall_at_a_slant_turns_the_body_and_does_not_brake_it():
    world, tuning = sl.World.empty(), ARCADE.replace({"assist.steering": False})
    world.add_box((12, -99, -200), (40, 999, 200), takes_web=False)
    hero = sl.Swinger(world, (0, 0, 40), (10, 22, 0), tuning=tuning)
    run = play(hero, 1, sl.Input(move=(0, 1), look=(10, 22, 0), swing=True))
    pushes = np.array([state.forces["assist"] for state in run])
    ways = np.array([state.velocity for state in run]) * (1, 1, 0)
    along = (pushes * ways).sum(axis=1) / np.linalg.norm(ways, axis=1)
    assert pushes[:, 0].min() < -3 * tuning.body.mass
    assert np.abs(along).max() < 0.1 * np.linalg.norm(pushes, axis=1).max()


def test_a_thin_mast_between_the_rays_is_found():
    assert flying(boxes(((6, 30, 0), (6.3, 30.3, 75)))).step(HOLD).ropes


def test_with_nothing_to_hold_there_is_no_lift():
    run = play(flying(sl.World.empty(), ARCADE.replace({"body.drag": 0})), 2, HOLD)
    assert run[-1].position == approx((0, 40, 40 - ARCADE.body.gravity * 2))
    assert len(run.events("miss")) == 1


def test_letting_go_and_pressing_again_act_at_once():
    hero = flying(avenue())
    assert [hero.step(each).mode for each in (HOLD, FORWARD, HOLD)] == ["swing", "air", "swing"]


@pytest.mark.parametrize("side", [-1, 1])
def test_the_stick_steers(side):
    def drift(stick):
        return play(flying(avenue(70)), 2, sl.Input(move=(stick, 1), swing=True))[-1].position.x

    assert (drift(side) - drift(0)) * side > 17


def test_looking_up_gains_height_and_looking_down_sheds_it():
    def height(pitch):
        input = sl.Input(move=(0, 1), look=(0, 1, math.tan(math.radians(pitch))), swing=True)
        run = play(flying(avenue(height=250), height=60), 15, input)
        assert "ground" not in run.modes
        return run.positions[600:, 2].mean()

    assert height(-35) + 5 < height(0) < height(35) - 20


def boost_from_jumping(when):
    hero = flying(avenue())
    while not when(state := hero.step(HOLD)):
        pass
    (jump,) = [
        e
        for e in hero.step(sl.Input(move=(0, 1), swing=True, jump=True)).events
        if e.kind == "jump"
    ]
    assert (state.mode, hero.state.mode) == ("swing", "air")
    return jump.speed


def test_a_jump_off_the_rope_is_best_when_well_timed():
    rising = boost_from_jumping(lambda state: state.velocity.z > 0.5 * state.velocity.y)
    bottom = boost_from_jumping(lambda state: state.time > 0.5 and state.velocity.z > 0)
    assert rising == approx(ARCADE.jump.rope_boost, rel=0.01)
    assert bottom < rising / 20
    assert boost_from_jumping(lambda state: state.time > 0.3) == 0


@pytest.mark.parametrize("period", [2, 12, 40, 90])
@pytest.mark.parametrize("with_swing", [False, True])
def test_tapping_is_no_faster_than_holding(period, with_swing):
    def tap(state):
        tick = round(state.time * 120) % period
        return sl.Input(move=(0, 1), swing=tick > 0 or not with_swing, jump=tick == period - 1)

    held, tapped = (play(flying(avenue()), 30, each)[-1].position.y for each in (HOLD, tap))
    # One rhythm ties with holding, so allow for where in a swing each run ends.
    assert tapped < 1.01 * held


def test_with_no_stick_the_body_comes_to_hang_still_under_its_anchor():
    hero = flying(avenue())
    play(hero, 0.8, HOLD)
    run = play(hero, 25, sl.Input(swing=True))
    assert run.modes == {"swing"}
    assert {state.forces["push"] + state.forces["boost"] for state in run} == {(0, 0, 0)}
    assert run.speeds[-240:].max() < 0.005
    assert run[-1].ropes[0].pivot == run[-1].ropes[0].anchor


def test_a_rope_that_the_game_tied_is_not_let_go_or_reeled():
    run = play(hang(30, 40, tuning=ARCADE, anchor=(0, 0, 35), world=avenue()), 8, HOLD)
    assert {round(state.ropes[0].length, 9) for state in run} == {30}


def test_holding_swing_in_the_street_leaps_into_a_chain():
    run = play(standing(avenue(), tuning=ARCADE), 8, HOLD)
    assert [event.reason for event in run.events("jump")] == ["leap"]
    assert len(run.events("attach")) >= 3


def test_no_strength_is_the_bare_forces_about_the_true_anchor():
    aimed = sl.Input(move=(0, 1), look=(0.4, 1, 1), swing=True)
    none, all_off = (
        ARCADE.replace({"assist.strength": 0}),
        ARCADE.replace(dict.fromkeys(SWITCHES, False)),
    )
    run = play(flying(avenue(), none), 2, aimed)
    assert run[0].ropes[0].anchor == approx((13, 32.5, 72.5))
    assert {(s.ropes[0].pivot, s.ropes[0].length, s.forces["assist"]) for s in run} == {
        (run[0].ropes[0].anchor, run[0].ropes[0].length, (0, 0, 0))
    }
    assert play(flying(avenue(), all_off), 2, aimed) == run


def test_strength_scales_the_help():
    def help_at(strength):
        hero = flying(
            avenue(), ARCADE.replace({"assist.strength": strength, "assist.search": False})
        )
        state = hero.step(sl.Input(move=(0, 1), look=(0.8, 1, 2), swing=True))
        return np.array([state.forces["assist"], state.ropes[0].pivot - state.ropes[0].anchor])

    assert np.abs(help_at(1)[0]).max() > 2000
    assert help_at(0.25) == approx(help_at(1) / 4)


@pytest.mark.parametrize("switch", SWITCHES)
def test_each_assist_can_be_turned_off_alone(city, switch):
    def journey(tuning):
        hero = standing(city, 0, -400, tuning=tuning)
        run = play(hero, 12, sl.Input(move=(0, 1), look=(0.2, 1, 0), swing=True))
        hero.add_impulse((0, 2500, 0))
        for input in (IDLE, HOLD, sl.Input(move=(0, -1), swing=True), sl.Input(swing=True)):
            run += play(hero, 0.1 if input is IDLE else 3, input)
        return run.positions

    assert np.abs(journey(ARCADE.replace({switch: False})) - journey(ARCADE)).max() > 1
