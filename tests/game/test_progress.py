"""The file of progress, and the key that tells one level from another."""

import shutil
from pathlib import Path

import pytest

from silkline import World
from silkline.game.progress import MOST_RECENT, level_key, load_progress, remember
from silkline.game.stored import config_folder

DATA = Path(__file__).parents[1] / "data"


def box(height=9.0):
    return World.from_boxes([(0, 0, 0)], [(5, 5, height)])


@pytest.mark.parametrize("order", [1, -1])
def test_two_open_games_keep_both_their_finds_and_the_higher_scores(order):
    world, first, second = box(), load_progress(), load_progress()
    ours, theirs = first.value.level(world), second.value.level(world)
    ours.finds, ours.best_flow, ours.best_wave = [(1, 2), (3, 4)], 900, 2
    theirs.finds, theirs.best_flow, theirs.best_wave = [(3, 4), (5, 6)], 400, 5
    first.value.lessons.append("swing")
    second.value.lessons.append("zip")
    remember(first.value.places, Path("a.osm"))
    remember(second.value.places, Path("b.osm"))
    assert [game.save() for game in (first, second)[::order]] == ["", ""]
    saved = load_progress().value
    level = saved.level(world)
    assert (level.finds, level.best_flow, level.best_wave) == ([(1, 2), (3, 4), (5, 6)], 900, 5)
    assert sorted(saved.lessons) == ["swing", "zip"]
    assert {Path(each.file).name for each in saved.places} == {"a.osm", "b.osm"}
    assert first.value.level(world) is ours


def test_the_latest_files_come_first_and_each_only_once():
    stored = load_progress()
    for number in [*range(MOST_RECENT + 3), 5]:
        remember(stored.value.heroes, Path(f"{number}.glb"), {"scale": 2.0, "up": "z"})
        stored.save()
    heroes = load_progress().value.heroes
    assert [int(Path(each.file).stem) for each in heroes] == [5, 10, 9, 8, 7, 6, 4, 3]
    assert heroes[0].options == {"scale": 2.0, "up": "z"}


def test_the_first_version_opens_whole():
    config_folder().mkdir(parents=True, exist_ok=True)
    shutil.copy(DATA / "progress_v1.toml", config_folder() / "progress.toml")
    stored = load_progress()
    level = stored.value.level(World.load(DATA / "tower.obj"))
    assert not stored.problem
    assert level.finds == [(-40, 12), (3, 250)]
    assert (level.best_flow, level.best_wave, level.best_hunt_score) == (12400, 3, 5200)
    assert stored.value.lessons == ["swing", "zip"]
    assert stored.value.places[0].options == {"height_unit": "ft"}
    assert stored.value.heroes[0].file == "/heroes/fox.glb"


@pytest.mark.parametrize("text", ["version = 2\nmedals = 3\n", "[levels.a]\nbest_flow = -1\n"])
def test_a_newer_or_a_damaged_file_is_told_of_and_never_lost(text):
    config_folder().mkdir(parents=True, exist_ok=True)
    (config_folder() / "progress.toml").write_text(text)
    stored = load_progress()
    stored.value.level(box()).best_flow = 5
    stored.save()
    assert "progress.toml" in stored.problem
    assert text in [file.read_text() for file in config_folder().glob("progress*")]


def test_the_key_outlasts_a_move_of_the_file_and_added_traffic(tmp_path):
    moved = World.load(shutil.copy(DATA / "tower.obj", tmp_path / "renamed.obj"))
    busy = box()
    for world in (moved, busy):
        world.add_box((0, 0, 0), (4, 2, 1), position=(20, 0, 0)).set_motion((9, 0, 0))
    assert level_key(moved) == level_key(World.load(DATA / "tower.obj"))
    assert level_key(busy) == level_key(box())


def test_a_level_of_another_shape_has_another_key():
    worlds = [
        *(box(height) for height in (9.0, 10.0)),
        *(World.city(seed) for seed in (0, 1)),
        *(World.load(DATA / "tower.obj", scale=scale) for scale in (1.0, 2.0)),
        *(World.load(DATA / "block.osm", detail=detail) for detail in (False, True)),
    ]
    assert len({*map(level_key, worlds)}) == len(worlds)
