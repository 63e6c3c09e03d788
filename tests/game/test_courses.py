"""Generated courses: their rings, their medals, and what is kept of them."""

import math
import shutil
from itertools import pairwise

import numpy as np
import pytest
from course_players import hold_buttons, race_with, watch_autopilot
from pytest import approx
from scenes import ARCADE, DATA, FLOOR, HOLD, boxes, real_data

import silkline as sl
from silkline.game.courses import KINDS, Catalogue, CourseRace, NoCourseError
from silkline.game.courses.records import load_course_times
from silkline.game.session import Session
from silkline.game.stored import config_folder
from silkline.riders.gates import LEEWAY, PENALTY, Gate, Scorecard

NORTH, V = sl.Vec3(0.0, 1.0, 0.0), sl.Vec3


@pytest.fixture(scope="module")
def catalogue(city):
    return Catalogue(city, ARCADE)


def session_of(catalogue, **options):
    """It shares the courses that are laid already."""
    session = Session(catalogue.world, catalogue.tuning, **options)
    session._courses = catalogue
    return session


def fly_through(race, hero, seconds_a_ring):
    """Be put before and beyond each ring in turn."""
    for gate in race.gates:
        for side in (-1.0, 1.0):
            hero.teleport(gate.centre + gate.facing * side)
            race.running_for += seconds_a_ring / 2.0
            race.before_tick(hero, HOLD)


@pytest.mark.parametrize(
    ("aside", "above", "is_lenient", "passed"),
    [
        (9.9, 0, True, "through"),
        (10.1, 0, True, "near"),
        (0, 19.9, True, "through"),
        (8, 16, True, "near"),
        (44, -300, True, "near"),
        (46, 0, True, None),
        (0, -44, False, "near"),
        (0, -46, False, None),
    ],
)
def test_a_ring_is_an_oval_and_a_near_miss_costs_time(aside, above, is_lenient, passed):
    card = Scorecard([Gate(V(0, 0, 0), NORTH, 10, 20, near_miss=45, is_lenient=is_lenient)])
    assert card.follow(V(aside, -1, above), V(aside, 1, above), 7.0) == passed
    assert card.splits == {"through": [7.0], "near": [7.0 + PENALTY], None: []}[passed]


def test_one_who_has_fallen_beneath_a_sloping_ring_need_not_climb_back():
    card = Scorecard([Gate(V(0, 0, 200), V(0, 0.6, -0.8), 10, 10, near_miss=45)])
    assert card.follow(V(0, -47, 0), V(0, -46, 0), 1.0) is None
    assert card.follow(V(0, -46, 0), V(0, -44, 0), 2.0) == "near"


def check_legible(world, layout):
    def is_clear(start, end):
        return world.raycast(start, end - start, math.dist(start, end)) is None

    assert world.raycast(layout.start + (0, 0, 1), (0, 0, -1)).distance == approx(1, abs=0.05)
    for gate in layout.gates:
        for turn in np.linspace(0, math.tau, 12, endpoint=False):
            aside = gate.across * (math.sin(turn) * (gate.half_width - LEEWAY))
            above = gate.upward * (math.cos(turn) * (gate.half_height - LEEWAY))
            assert is_clear(gate.centre, gate.centre + aside + above)
    for one, other in pairwise(layout.gates):
        # The ring of a tower may be hidden by the very ledge that leads to it.
        seen = other.ledge + (0, 0, 0.5) if other.ledge else other.centre
        is_over_a_ledge = one.ledge and other.move == "dive"
        assert is_clear(one.centre, other.centre) or is_clear(one.centre, seen) or is_over_a_ledge


@pytest.mark.parametrize("name", KINDS)
def test_each_course_is_legible_and_asks_for_its_move(catalogue, name):
    course = catalogue.course(name)
    check_legible(catalogue.world, course.layout)
    gold, silver, bronze = (medal.seconds for medal in course.medals)
    assert 30 < gold < min(silver, 90)
    assert silver < bronze
    places = np.array([gate.centre for gate in course.layout.gates])[:, :2]
    if name == "corners":
        ways = np.diff(places @ (1, 1j))
        assert (abs(np.angle(ways[1:] / ways[:-1], deg=True)) > 50).sum() >= 3
    elif name == "roofs":
        assert all(catalogue.world.raycast((*at, 999), (0, 0, -1)).point.z > 5 for at in places)
    else:
        assert course.layout.gates[0].move == name


def test_holding_wins_nothing_steering_a_lesser_medal_and_the_moves_gold(catalogue):
    session = session_of(catalogue)
    assert hold_buttons(session, "roofs", fps=4).medal is None
    steered = race_with(session, "roofs", uses_moves=False, shake=11, fps=15)
    assert steered.medal in ("Silver", "Bronze")
    again = watch_autopilot(session_of(catalogue, autopilot=True), "roofs")
    assert (again.medal, again.card.misses) == ("Gold", 0)
    assert again.ghost.seconds == approx(steered.running_for, abs=0.02)
    assert again.outcome.title == f"Gold: {again.seconds:.2f} s"
    assert (again.marks, again.prompt) == ([], "")
    # A menu finds the time before it has laid anything.
    entries = {entry.name: entry for entry in Catalogue(catalogue.world, ARCADE).entries()}
    assert entries["roofs"].record == f"Gold, best {again.seconds:.2f} s"
    assert (entries["roofs"].is_laid, entries["dive"].record) == (False, "")
    assert not (config_folder() / "best_times.toml").exists()


def test_a_course_is_the_same_wherever_the_traffic_is_and_however_it_is_laid(catalogue):
    session = Session(sl.World.city(seed=7), ARCADE)
    session.set_living(True)
    for _ in range(8):
        session.advance(0.25, HOLD)
    time = session.world.time
    while not session.courses.is_settled("roofs"):
        session.courses.work(0.0, "roofs")
    assert session.courses.course("roofs") == catalogue.course("roofs")
    assert session.world.time == time


def test_a_race_starts_facing_its_first_ring_and_prompts_for_the_move(catalogue):
    session = session_of(catalogue)
    session.start_mode(race := catalogue.race("glide"))
    first = race.gates[0].centre
    assert sl.bearing(session.hero.state.position, session.camera.look, first).angle == approx(0)
    assert race.marks == [("goal", first)]
    ahead = sl.Input(move=(0, 1), look=session.camera.look)
    for _ in range(4):
        session.advance(0.25, ahead.replace(jump=True))
    assert "{glide}" in race.prompt
    session.advance(0.1, ahead.replace(glide=True))
    assert race.prompt == ""
    race.close()


def test_a_time_stays_in_sight_when_the_course_is_laid_differently(catalogue):
    course, hero = catalogue.course("roofs"), sl.Swinger(catalogue.world)
    old = course._replace(layout=course.layout._replace(gates=course.layout.gates[:-1]))
    (before := CourseRace(catalogue.world, old)).start(hero)
    fly_through(before, hero, 2.0)
    (race := catalogue.race("roofs")).start(hero)
    assert race.status.endswith(f"/ {len(race.gates)}     earlier {before.seconds:.2f}")
    assert catalogue.entries()[1].record == f"Gold, earlier {before.seconds:.2f} s"
    fly_through(race, hero, 20.0)
    assert race.status.endswith(f"best {race.seconds:.2f}     earlier {before.seconds:.2f}")
    assert catalogue.entries()[1].record == f"No medal, best {race.seconds:.2f} s"


def test_no_time_is_kept_under_a_tuning_that_the_medals_are_not_for(catalogue):
    hero = sl.Swinger(catalogue.world, tuning=ARCADE.replace({"flow.top_speed": 60}))
    (race := catalogue.race("roofs")).start(hero)
    fly_through(race, hero, 1.0)
    assert race.outcome.title.startswith("No medal")
    assert "Not kept" in race.outcome.lines[0]
    assert load_course_times().value.runs == {}


def test_the_first_format_of_course_times_is_still_found():
    config_folder().mkdir()
    shutil.copy(DATA / "course_times_v1.toml", config_folder() / "course_times.toml")
    assert Catalogue(sl.World.city(0), ARCADE).entries()[1].record == "Silver, best 52.25 s"
    assert Catalogue(sl.World.city(1), ARCADE).entries()[1].record == ""


@pytest.mark.parametrize(
    ("world", "preset", "name", "why"),
    [
        (sl.World.empty(), "arcade", "corners", "is empty"),
        (boxes(FLOOR), "arcade", "corners", "no long enough way"),
        (boxes(FLOOR), "arcade", "roofs", "no flat roof"),
        (boxes(FLOOR, ((0, 0, 0), (20, 20, 39))), "arcade", "dive", "too low"),
        (boxes(FLOOR, ((0, 0, 0), (20, 20, 39))), "arcade", "roofs", "too few roofs"),
        pytest.param(
            boxes(FLOOR, ((0, 0, 0), (20, 20, 90))),
            "arcade",
            "dive",
            "No tower here",
            marks=pytest.mark.slow,
        ),
        (boxes(FLOOR), "classic", "glide", "has no glide"),
    ],
)
def test_a_course_that_cannot_be_laid_says_why(world, preset, name, why):
    catalogue = Catalogue(world, sl.Tuning.preset(preset))
    with pytest.raises(NoCourseError, match=why):
        catalogue.race(name)
    (entry,) = (each for each in catalogue.entries() if each.is_refused)
    assert (entry.name, why in entry.detail) == (name, True)


@pytest.mark.parametrize(
    ("flags", "told"),
    [(("--course", "roof"), "'roofs'"), (("--course", "dive", "--mode", "hunt"), "--mode hunt")],
)
def test_a_bad_course_is_refused_before_the_level_is_read(run, flags, told):
    code, _, messages = run("play", "missing.osm", "--seconds", 1, *flags)
    assert (code != 0, told in messages) == (True, True)


SHAKY_DIVE = pytest.mark.xfail(reason="On its dive, a shaky rider wins one gold in three runs.")
LEVELS = {
    "city": lambda: sl.World.city(0, detail=True),
    "manhattan": lambda: sl.World.load(real_data("cities/lower_manhattan.osm.pbf"), detail=True),
    "monaco": lambda: sl.World.load(
        real_data("cities/monaco.osm.pbf"), detail=True, terrain=real_data("cities/N43E007.hgt.zip")
    ),
    "berlin": lambda: sl.World.load(real_data("cities/berlin_miraustrasse.osm.pbf"), detail=True),
}


@pytest.mark.slow
@pytest.mark.parametrize(
    "level", ["city", "manhattan", "monaco", pytest.param("berlin", marks=SHAKY_DIVE)]
)
def test_the_three_riders_rank_on_every_course(level):
    """No shake or frame rate here set a medal, and the first run of the moves is in traffic.

    A rider who uses the moves with a shaky hand can crash, so it must win two runs of three.
    """
    session = Session(LEVELS[level](), ARCADE)
    runs = [{"shake": 21, "fps": 17}, {"shake": 22, "fps": 13}, {"shake": 23, "fps": 50}]
    for name in KINDS:
        check_legible(session.still, session.courses.course(name).layout)
        session.set_living(False)
        held = hold_buttons(session, name, fps=5).medal
        steered = [race_with(session, name, uses_moves=False, **run).medal for run in runs[:2]]
        moved = []
        for run in runs:
            if moved.count("Gold") < 2:
                session.set_living(run is runs[0])
                moved.append(race_with(session, name, uses_moves=True, **run).medal)
        print(level, name, held, steered, moved)
        assert held is None
        assert set(steered) <= {"Silver", "Bronze"}
        assert moved.count("Gold") == 2
