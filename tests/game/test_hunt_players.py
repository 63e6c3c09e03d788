"""Whole hunts, played through the session: who wins, and who loses."""

import math
from functools import cache

import pytest
from hunt_players import holder, idler, masher, play_hunt, runner, sharpshooter
from scenes import ARCADE, FLOOR, IDLE, boxes, real_data

import silkline as sl
from silkline.game.life.still import still_world
from silkline.game.modes.hunt import HEALTH, WAVES, DroneHunt
from silkline.game.modes.hunt.airways import is_visible
from silkline.game.modes.hunt.hunter import Hunter
from silkline.game.session import Session

FILES = {
    "manhattan": "cities/lower_manhattan.osm.pbf",
    "berlin": "cities/berlin_miraustrasse.osm.pbf",
    "monaco": "cities/monaco.osm.pbf",
    "mesh": "levels/truck_town/town_model.gltf",
}
LEVELS = [3, *FILES]


@cache
def level(name):
    if name not in FILES:
        return sl.World.city(name, detail=True)
    terrain = real_data("cities/N43E007.hgt.zip") if name == "monaco" else None
    return sl.World.load(real_data(FILES[name]), detail=True, terrain=terrain)


def played(world, player, seed, **options):
    """It also checks that no drone passes through anything."""
    last, still = {}, still_world(world)

    def watch(session):
        for drone in session.mode.flying:
            assert is_visible(still, last.get(drone, drone.position), drone.position)
            last[drone] = drone.position

    hunt = play_hunt(world, ARCADE, player, seed, frame=0.1, watch=watch, **options)
    print(player.__name__, hunt.status, hunt.outcome)
    return hunt


def check_win(hunt):
    assert hunt.outcome and hunt.health > 0
    assert hunt.tally.downed == sum(wave.drones for wave in WAVES)
    assert hunt.tally.from_behind > 0 and hunt.tally.at_speed > hunt.tally.downed / 2


def test_standing_and_mashing_loses_even_with_a_perfect_aim():
    assert played(sl.World.city(7), sharpshooter, 0, traffic=False).health == 0


def test_swinging_and_flanking_wins():
    check_win(played(sl.World.city(7), Hunter, 0, traffic=False))


@pytest.mark.slow
@pytest.mark.parametrize("seed", [10, 11, 12])
@pytest.mark.parametrize("name", LEVELS)
def test_the_script_wins_in_every_level(name, seed):
    check_win(played(level(name), Hunter, seed))


@pytest.mark.slow
@pytest.mark.parametrize("seed", [10, 11])
@pytest.mark.parametrize("player", [masher, sharpshooter, runner])
@pytest.mark.parametrize("name", LEVELS)
def test_mashers_lose_in_every_level(name, player, seed):
    assert played(level(name), player, seed).health == 0


@pytest.mark.slow
def test_holding_the_buttons_does_not_win():
    hunt = played(level(3), holder, 10, seconds=200)
    assert hunt.wave < len(WAVES)


def hidden_for(seconds, world, place, player):
    session = Session(world, ARCADE)
    session.start_mode(hunt := DroneHunt(world, seed=0))
    session.hero.teleport(place)
    while not hunt.outcome and hunt.seconds < seconds:
        session.advance(0.25, player(session, 0.25))
    return session, hunt


@pytest.mark.slow
@pytest.mark.parametrize("player", [idler, sharpshooter])
def test_the_drones_find_a_hero_on_a_tall_roof(player):
    world = boxes(FLOOR, ((-60, -60, 0), (60, 60, 400)))
    session, hunt = hidden_for(300, world, (0, 0, 401), player)
    assert (hunt.health, session.state.position.z > 400) == (0, True)


@pytest.mark.slow
def test_hiding_indoors_wins_nothing_and_the_hunt_can_be_won_afterwards():
    world = sl.World.city(7)
    room = world.spawn + (0.0, 0.0, 3.0)
    walls = world.add_box(room - (3.0, 3.0, 2.0), room + (3.0, 3.0, 2.0))
    session, hunt = hidden_for(120, world, room, sharpshooter)
    assert (hunt.outcome, hunt.health, hunt.tally.score) == (None, HEALTH, 0)
    assert min(math.dist(drone.position, room) for drone in hunt.flying) < 150
    world.remove(walls)
    session.autopilot = True
    while not hunt.outcome and hunt.seconds < 700:
        session.advance(0.1, IDLE)
    check_win(hunt)
