"""Where spools are hidden, that they can be got, and what is kept of that."""

import itertools
import math
from pathlib import Path

import pytest
import spool_hunter
from scenes import real_data

from silkline import Input, Tuning, World
from silkline.game.life.still import still_world
from silkline.game.modes.free import PICK_UP, FreeSwing
from silkline.game.modes.free.finds import LEAST_DROP, LEAST_SPACING, hide_finds
from silkline.game.progress import load_progress
from silkline.game.session import Session
from silkline.game.shore import Shore
from silkline.game.stored import config_folder

DATA = Path(__file__).parents[1] / "data"
GROUND = (-200, -200, -1), (200, 200, 0)


def block():
    return World.load(DATA / "block.osm", detail=True)


def playing(world, **options):
    session = Session(world, Tuning(), **options)
    session.start_mode("free")
    return session


def visit(session, place):
    session.hero.teleport(place)
    session.advance(0.02, Input())


def check_perches(world, finds):
    shore = Shore(world) if len(world._level.water) else None
    for find in finds:
        floor = world.raycast(find, (0, 0, -1), 1.5)
        assert world.raycast(find, (0, 0, 1)) is None
        if world._level.has_ground:
            street = world._level.terrain.height_at(find[:2]) if world._level.terrain else 0.0
            assert floor.part is not world._level_parts[-1]
            assert find.z - street >= LEAST_DROP
        assert not (shore and shore.is_water(*find[:2]) and find.z < 10.0)
    assert min(math.dist(*pair) for pair in itertools.combinations(finds, 2)) >= LEAST_SPACING


def collect_all(world):
    """From the spawn, by inputs alone, in the game's own session."""
    session = Session(world, Tuning())
    session.start_mode(mode := FreeSwing(world))
    for input in spool_hunter.tour(still_world(world), mode.finds):
        mode.before_tick(session.hero, input)
        session.hero.step(input)
    mode.before_tick(session.hero, Input())
    return mode


def test_the_city_has_spools_high_up_in_every_part_and_the_same_each_time():
    world = World.city(2, detail=True)
    finds = hide_finds(world)
    check_perches(world, finds)
    assert finds == hide_finds(world)
    assert len({(find.x // 600, find.y // 600) for find in finds}) >= 12
    roofs = world._level.triangles[..., 2].max(axis=1)
    assert max(find.z for find in finds) > 0.9 * roofs.max()
    assert min(find.z for find in finds) > 25.0


def test_a_script_collects_every_spool_with_the_moves_and_is_told_so():
    mode = collect_all(block())
    count = len(mode.finds)
    assert count >= 4
    assert mode.status == f"Spools {count} / {count}"
    assert "every spool" in mode.messages[-1]
    assert [cue.sound for cue in mode.cues].count("find") == count - 1
    assert FreeSwing(block()).marks == []


def test_a_narrow_post_is_chosen_over_a_wide_roof_that_is_a_little_higher():
    roof, post = ((60, 60, 0), (66, 80, 31)), ((69, 69, 0), (70, 70, 28))
    (find,) = hide_finds(World.from_boxes(*zip(GROUND, roof, post, strict=True)))
    assert math.dist(find, (69.5, 69.5, 29.0)) < 0.5


@pytest.mark.parametrize(("height", "count"), [(60.0, 1), (400.0, 0)])
def test_a_floating_island_has_one_only_if_a_zip_could_get_there(height, count):
    world = World.from_boxes(*GROUND)
    assert world.spawn.z < 1.0
    spawn = world._spawn
    world.add_box((100, 100, height), (104, 104, height + 1))
    world._spawn = spawn
    assert len(hide_finds(world)) == count


@pytest.mark.parametrize("make", [World.empty, lambda: World.from_boxes(*GROUND)])
def test_a_level_with_no_perch_has_no_spools_and_still_plays(make):
    session = playing(make())
    session.advance(0.1, Input(swing=True))
    assert (session.mode.marks, session.mode.status) == ([], "")


@pytest.mark.parametrize(("share", "count"), [(0.9, 1), (1.1, 0)])
def test_a_spool_is_picked_up_from_near_and_stays_found(share, count):
    session = playing(block())
    finds = session.mode.finds
    for _ in range(2):
        visit(session, finds[0] + (0, 0, share * PICK_UP))
    session.respawn()
    assert session.mode.hidden == FreeSwing(block()).hidden == finds[count:]


def test_two_open_games_keep_each_others_spools():
    first, second = playing(block()), playing(block())
    finds = first.mode.finds
    visit(first, finds[0])
    visit(second, finds[1])
    assert FreeSwing(block()).hidden == second.mode.hidden == finds[2:]


def test_a_spool_counts_though_it_cannot_be_saved_and_the_player_is_told():
    session = playing(block())
    (config_folder() / "progress.toml").mkdir(parents=True)
    visit(session, session.mode.finds[0])
    assert session.mode.hidden == session.mode.finds[1:]
    assert "Not saved" in session.mode.messages[-1]


def test_the_autopilot_earns_nothing():
    session = playing(World.city(0), autopilot=True)
    mode = session.mode
    for _ in range(60):
        session.advance(0.25, Input())
        if mode.flow.total:
            break
    assert mode.flow.total
    visit(session, mode.finds[0])
    mode.close()
    assert mode.hidden == mode.finds
    assert mode.best == 0
    assert load_progress().value.levels == {}


LEVELS = {
    "city": lambda: World.city(0, detail=True),
    "another seed": lambda: World.city(7, detail=True),
    "no detail": lambda: World.city(0),
    "Manhattan": lambda: World.load(real_data("cities/lower_manhattan.osm.pbf"), detail=True),
    "Berlin": lambda: World.load(real_data("cities/berlin_miraustrasse.osm.pbf"), detail=True),
    "Monaco": lambda: World.load(
        real_data("cities/monaco.osm.pbf"), detail=True, terrain=real_data("cities/N43E007.hgt.zip")
    ),
    "mesh": lambda: World.load(real_data("levels/truck_town/town_model.gltf")),
}


@pytest.mark.slow
@pytest.mark.parametrize("name", LEVELS)
def test_every_spool_of_a_real_level_can_be_got(name):
    world = LEVELS[name]()
    mode = collect_all(world)
    check_perches(still_world(world), mode.finds)
    assert len(mode.finds) >= 12
    assert mode.hidden == []
