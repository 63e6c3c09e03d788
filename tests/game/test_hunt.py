"""The drone hunt's rules, with no window."""

import cmath
import itertools
import math

import numpy as np
import pytest
from pytest import approx
from scenes import ARCADE, FLOOR, HOLD, IDLE, avenue, boxes, standing

import silkline as sl
from silkline.game.modes.hunt import (
    BREATHER,
    FAST,
    HEALING,
    HEALTH,
    KNOCK,
    MERCY,
    WAVES,
    DroneHunt,
)
from silkline.game.modes.hunt.drone import (
    AIMING_SECONDS,
    ALARM_SECONDS,
    ARMOUR,
    FLEE_SECONDS,
    PATROL_SPEED,
    Drone,
)
from silkline.game.modes.hunt.flight import THINK_INTERVAL
from silkline.game.modes.hunt.missiles import SHOT_SECONDS, SHOT_SPEED, Shot
from silkline.game.modes.hunt.squad import LOST_SECONDS, STAND_OFF
from silkline.game.progress import load_progress
from silkline.game.session import Session
from silkline.game.synth import MOVES, SOUNDS

NORTH = sl.Vec3(0.0, 1.0, 0.0)
# A coarse tick, for speed. The fight is the same at any.
COARSE = ARCADE.replace({"tick_rate": 30})
WEIGHTLESS = COARSE.replace({"body.gravity": 0})


def drone(start, end):
    return Drone([sl.Vec3(*map(float, start)), sl.Vec3(*map(float, end))])


def ticks(seconds, hunt, hero, input=IDLE):
    for _ in range(round(seconds * hero.tuning.tick_rate)):
        hunt.before_tick(hero, input)
        yield hero.step(input)


def hunt_for(seconds, hunt, hero, input=IDLE):
    return list(ticks(seconds, hunt, hero, input))


def in_the_open(*drones, tuning=COARSE):
    hero = standing(boxes(FLOOR), tuning=tuning)
    return DroneHunt(hero.world, list(drones)), hero


def throw_at(target, hunt, hero):
    way = target.position - hero.state.position
    hunt.throw(hero, way / math.hypot(*way))


def test_a_swinging_hero_downs_a_moving_drone():
    hero = sl.Swinger(avenue(), (0, 0, 40), (0, 20, 0))
    target = drone((-8, 130, 50), (8, 900, 50))
    hunt = DroneHunt(hero.world, [target])
    for state in ticks(14, hunt, hero, HOLD):
        if hunt.target(state.position, NORTH):
            hunt.throw(hero, NORTH)
    assert math.hypot(*target.fall.velocity) == approx(PATROL_SPEED)
    assert (hunt.flying, target.position.z < 1, hunt.tally.surprises) == ([], True, 1)


@pytest.mark.parametrize(
    ("x", "y", "sector"),
    [(-30, 5, "left"), (30, 5, "right"), (5, 30, "front"), (-5, -30, "behind")],
)
def test_a_drone_is_shown_and_heard_on_its_side(x, y, sector):
    hunt, hero = in_the_open(drone((x, y, 30), (9 * x, 9 * y, 30)))
    hunt.before_tick(hero, IDLE)
    assert [threat.sector for threat in hunt.threats(hero.state.position, NORTH)] == [sector]
    assert hunt.cues[0].degrees_right == approx(math.degrees(math.atan2(x, y)), abs=1e-6)
    assert hunt.marks == [("threat", (x, y, 30))]


@pytest.mark.parametrize(
    ("heading", "walled", "seen"), [(-1, False, True), (1, False, False), (-1, True, False)]
)
def test_a_drone_sees_and_shoots_only_what_is_ahead_and_in_the_open(heading, walled, seen):
    hero = standing(boxes(FLOOR, *[((-99, 10, 0), (99, 11, 99))] * walled), tuning=ARCADE)
    hunt = DroneHunt(hero.world, [drone((0, 50, 20), (0, 50 + 400 * heading, 20))])
    states = hunt_for(4, hunt, hero)
    assert (hunt.drones[0].mood != "patrol", hunt.health) == (seen, HEALTH - seen)
    assert max(math.hypot(*state.forces["external"]) for state in states) == approx(
        seen * KNOCK * 100 * 120
    )


@pytest.mark.parametrize("rate", [10, 47, 120, 500])
def test_a_shot_comes_after_its_warning_at_any_tick_rate(rate):
    hunt, hero = in_the_open(
        drone((0, 40, 10), (0, 0, 10)), tuning=ARCADE.replace({"tick_rate": rate})
    )
    heard = {}
    for _ in ticks(2, hunt, hero):
        heard = {cue.sound: hunt.seconds for cue in hunt.cues} | heard
    assert heard["aim"] - heard["alarm"] == approx(ALARM_SECONDS, abs=1.01 * THINK_INTERVAL)
    assert heard["shot"] - heard["aim"] == approx(AIMING_SECONDS, abs=1.01 / rate)


@pytest.mark.parametrize(
    ("velocity", "is_hit"),
    [((FAST - 3, 0, 0), True), ((30, 0, 0), False), ((0, -30, 0), False), ((0, 30, 0), True)],
)
def test_a_fast_hero_outruns_a_shot_unless_flying_into_it(velocity, is_hit):
    hero = sl.Swinger(sl.World.empty(), (0, 0, 0), velocity, tuning=WEIGHTLESS)
    gunner = drone((0, SHOT_SPEED, 0), (0, 900, 0))
    hunt = DroneHunt(hero.world, [drone((500, 500, 0), (900, 900, 0))])
    hunt.missiles.append(Shot.fired(gunner, hero.state.position, hero.velocity))
    for _ in ticks(SHOT_SECONDS + 0.2, hunt, hero):
        hero.velocity = velocity
    assert (hunt.hits_taken, hunt.missiles) == (is_hit, [])


def test_a_thin_wall_stops_webs_and_shots():
    hero = standing(boxes(FLOOR, ((-99, 0.5, 0), (99, 0.6, 99))), tuning=COARSE)
    hidden = drone((0, 2, 1.5), (90, 2, 1.5))
    hunt = DroneHunt(hero.world, [hidden])
    hunt.missiles.append(Shot.fired(drone((0, 9, 1), (0, 0, 1)), hero.state.position, (0, 0, 0)))
    hunt.throw(hero, NORTH)
    flown = list(hunt.missiles)
    hunt_for(1, hunt, hero)
    assert [each.position.y for each in flown] == approx([0.6, 0.5], abs=0.01)
    assert (hunt.health, hidden.armour) == (HEALTH, ARMOUR)


@pytest.mark.parametrize(
    ("heading", "is_alert", "speed", "damage"),
    [
        (-1, True, FAST - 1, 1),
        (-1, True, FAST + 1, 2),
        (1, True, 0, 2),
        (1, True, FAST + 1, 4),
        (1, False, 0, 4),
    ],
)
def test_speed_and_a_hit_from_behind_each_count_double(heading, is_alert, speed, damage):
    hero = sl.Swinger(sl.World.empty(), (0, 0, 0), (speed, 0, 0), tuning=WEIGHTLESS)
    target = drone((0, 8, 0), (0, 900 * heading, 0))
    hunt = DroneHunt(hero.world, [target])
    if is_alert:
        target.alarm()
    hunt.before_tick(hero, IDLE)
    throw_at(target, hunt, hero)
    hunt_for(0.3, hunt, hero)
    assert ARMOUR - target.armour == damage


@pytest.mark.parametrize(
    ("distance", "wait", "is_dodged"),
    [(35, 0.1, True), (8, 0.1, False), (35, ALARM_SECONDS + 0.3, False)],
)
def test_a_drone_dodges_unless_it_is_too_near_or_taking_aim(distance, wait, is_dodged):
    target = drone((0, distance, 3), (0, 0, 3))
    hunt, hero = in_the_open(target)
    hunt_for(wait, hunt, hero)
    throw_at(target, hunt, hero)
    hunt_for(1, hunt, hero)
    assert target.armour == ARMOUR - (not is_dodged)


def test_drones_that_come_from_one_side_surround_the_hero():
    hunt, hero = in_the_open(*(drone((x, 60, 15), (x, 0, 15)) for x in (-6, 0, 6)))
    for _ in ticks(16, hunt, hero):
        hunt.missiles.clear()
    places = [complex(*each.position[:2]) for each in hunt.drones]
    gaps = [abs(cmath.phase(a / b)) for a, b in itertools.combinations(places, 2)]
    assert gaps == approx([math.tau / 3] * 3, abs=0.2)
    assert list(map(abs, places)) == approx([STAND_OFF] * 3, abs=2)


def test_a_hurt_drone_flees_down_a_street_and_mends_only_once(city):
    street = max(city._level.streets, key=lambda street: street.width)
    start, end = (sl.Vec3(*street.points[index].tolist(), 25.0) for index in (0, -1))
    middle, along = (start + end) / 2.0, (end - start) / math.dist(start, end)
    hero = sl.Swinger(city, middle, tuning=WEIGHTLESS)
    runaway = Drone([middle + along * 8.0, middle])
    runaway.armour = ARMOUR // 2 + 1
    hunt = DroneHunt(city, [runaway])
    throw_at(runaway, hunt, hero)
    path = [runaway.position for _ in ticks(FLEE_SECONDS, hunt, hero)]
    assert (runaway.mood, runaway.armour) == ("flee", ARMOUR // 2)
    assert math.dist(path[-1], middle) > 80
    assert np.abs(np.cross(np.subtract(path, middle), along)[:, 2]).max() < street.width / 2
    hunt_for(0.5, hunt, hero)
    runaway.flee()
    assert (runaway.mood, runaway.armour) == ("patrol", ARMOUR)


def test_the_last_of_a_squad_fires_once_and_flees():
    last, other = drone((0, 40, 10), (0, 0, 10)), drone((9, 90, 10), (9, 0, 10))
    hunt, hero = in_the_open(last, other)
    other.go_down(hero.world)
    moods = [mood for mood, _ in itertools.groupby(last.mood for _ in ticks(4, hunt, hero))]
    assert (moods[-3:], hunt.hits_taken) == (["alert", "flank", "flee"], 1)


def test_the_hero_swings_from_a_drone_and_is_towed():
    hero = sl.Swinger(sl.World.empty(), (0, 0, 0))
    carrier = drone((0, 20, 10), (0, 900, 10))
    hunt = DroneHunt(hero.world, [carrier])
    state = hunt_for(10, hunt, hero, sl.Input(swing=True))[-1]
    assert state.ropes[0].anchor == approx(carrier.position + carrier.velocity * hunt.lateness)
    assert state.position.y > 90
    hunt_for(0.2, hunt, hero)
    assert (hero.state.ropes, carrier.mood) == ((), "alert")


def test_waves_grow_heal_and_end_in_a_win_that_is_kept():
    hero = standing(boxes(FLOOR), tuning=COARSE)
    hunt, sizes = DroneHunt(hero.world, seed=0), []
    hunt.health = 1
    while not hunt.outcome:
        hunt_for(BREATHER + 0.1 if sizes else 0.1, hunt, hero)
        sizes.append(len(hunt.flying))
        for target in hunt.flying:
            target.position, target.armour = hero.state.position + NORTH * 2.0, 1
            hunt.missiles.clear()
            hunt._threw_at = -math.inf
            throw_at(target, hunt, hero)
            hunt_for(0.1, hunt, hero)
    assert sizes == sorted({wave.drones for wave in WAVES})
    assert hunt.health == 1 + HEALING * (len(WAVES) - 1)
    assert "a new best" in hunt.outcome.lines[0]
    assert {cue.sound for cue in hunt.cues} <= set(SOUNDS | MOVES)
    kept = load_progress().value.level(hero.world)
    assert (kept.best_wave, kept.best_hunt_score) == (len(WAVES), hunt.tally.score)


def test_a_loss_ends_the_fight_until_a_respawn_starts_it_again():
    session = Session(boxes(FLOOR), COARSE)
    session.start_mode(hunt := DroneHunt(session.world, seed=1))
    hurts = {hunt.hurt_at for _ in ticks(60, hunt, session.hero)} - {-math.inf}
    assert (hunt.outcome.title, hunt.health, len(hurts)) == ("Beaten in wave 1 of 4", 0, HEALTH)
    assert min(np.diff(sorted(hurts))) >= MERCY
    assert {cue.sound for cue in hunt.cues} <= set(SOUNDS | MOVES)
    session.respawn()
    session.advance(0.1, IDLE)
    assert (hunt.outcome, hunt.health, len(hunt.flying)) == (None, HEALTH, WAVES[0].drones)


def test_falling_off_a_level_costs_a_heart_and_not_the_hunt():
    session = Session(boxes(((-3, -3, -1), (3, 3, 0))), COARSE)
    session.start_mode("hunt")
    session.hero.teleport((9, 0, -20), (0, 0, -20))
    for _ in range(10):
        session.advance(0.1, IDLE)
    assert (session.mode.health, session.state.mode) == (HEALTH - 1, "ground")


def test_a_drone_that_is_shut_in_is_replaced():
    cell = ((90, 90, 0), (110, 110, 20))
    hero = standing(boxes(FLOOR, cell), tuning=COARSE)
    prisoner = drone((100, 100, 10), (100, 0, 10))
    hunt = DroneHunt(hero.world, [prisoner])
    hunt_for(LOST_SECONDS + 10, hunt, hero)
    assert np.clip(prisoner.position, *cell) == approx(prisoner.position)
    assert [each.mood for each in hunt.flying] == ["flank"]


def test_the_autopilot_hunts_earns_nothing_and_tours_again_afterwards(city):
    session = Session(city, ARCADE, autopilot=True)
    session.start_mode("hunt")
    while session.mode.wave == 1:
        session.advance(0.1, IDLE)
        assert session.mode.seconds < 120
    assert load_progress().value.levels == {}
    session.start_mode("free")
    before = session.tally["attach"]
    for _ in range(20):
        session.advance(0.1, IDLE)
    assert session.tally["attach"] > before
