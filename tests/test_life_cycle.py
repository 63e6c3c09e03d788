"""Every move that starts ends once, with a reason, and every change of velocity is booked."""

import re
import shutil
from collections import Counter
from itertools import pairwise
from pathlib import Path

import numpy as np
import pytest
from pytest import approx
from random_play import place_on_a_street, random_call, random_input, zip_to_a_ledge
from scenes import ARCADE, DATA, FLOOR, HOLD, PRESETS, avenue, boxes, play, python, standing

import silkline as sl
from silkline._core.entries import nearest_surface
from silkline.replays import container

PACKAGE = Path(sl.__file__).parent
BOTH = {"swing_left": True, "swing_right": True}
# The event that starts each move, and its mode. The same name with `_end` ends it.
MOVES = {"zip": "zip", "perch": "perch", "wall_run": "wall", "dive": "dive", "glide": "glide"}


def unbooked(hero, before, after):
    """The acceleration that the forces do not account for, in m/s^2."""
    change = (after.velocity - before.velocity) * hero.tuning.tick_rate
    return np.linalg.norm(
        np.sum(list(after.forces.values()), axis=0) / hero.tuning.body.mass - change
    )


def is_in_the_open(hero, before, after):
    reach = hero.tuning.body.height + np.linalg.norm(after.position - before.position)
    return not nearest_surface(hero.world._scene.view, after.position, 0.0, reach).found


def random_ticks(world, tuning, seed):
    dice = np.random.default_rng(seed)
    hero = sl.Swinger(world, place_on_a_street(world, dice), tuning=tuning)
    for _ in range(500):
        if dice.random() < 0.06:
            for input in zip_to_a_ledge(hero, dice):
                yield hero, hero.state, hero.step(input)
        input = random_input(dice, hero)
        if dice.random() < 0.4:
            random_call(hero, dice)
        for _ in range(dice.integers(1, 0.6 * tuning.tick_rate)):
            yield hero, hero.state, hero.step(input)


@pytest.mark.parametrize("tuning", PRESETS, ids=repr)
def test_under_random_play_moves_end_once_and_forces_add_up(city, tuning):
    going, started, open_ticks = set(), Counter(), 0
    for hero, before, after in random_ticks(city, tuning, 3):
        for event in after.events:
            name = event.hand if event.kind in ("attach", "release") else event.kind
            if event.kind in (*MOVES, "attach"):
                assert name not in going
                going.add(name)
                started[event.kind] += 1
            elif event.kind == "release" or event.kind.endswith("_end"):
                assert event.reason is not None
                going.remove(name.removesuffix("_end"))
        hands = set() if after.mode == "zip" else {rope.hand for rope in after.ropes}
        assert going == hands | {name for name, mode in MOVES.items() if after.mode == mode}
        if is_in_the_open(hero, before, after):
            open_ticks += 1
            assert unbooked(hero, before, after) < 1e-6, (before, after, after.events)
    assert open_ticks > 2000
    assert set(started) == ({*MOVES, "attach"} if tuning.zip.enabled else {"attach"})


@pytest.mark.parametrize(
    ("interrupt", "reason"),
    [
        (lambda hero: hero.attach((0, 20, 30)), "let_go"),
        (lambda hero: hero.teleport((0, 0, 50)), "teleport"),
        (lambda hero: hero.step(sl.Input(jump=True)), "jump"),
        (lambda hero: hero.zip_to((9, 9, 60)), "zip"),
        (lambda hero: hero.world.remove(hero.world.parts[0]), "part_removed"),
    ],
)
def test_an_interrupted_zip_ends_once(interrupt, reason):
    hero = standing(boxes(FLOOR), tuning=ARCADE)
    hero.zip_to((0, 60, 0))
    assert play(hero, 0.3)[-1].mode == "zip"
    state = interrupt(hero)
    ends = [event for event in getattr(state, "events", ()) if event.kind == "zip_end"]
    assert [event.reason for event in ends + play(hero, 0.1).events("zip_end")] == [reason]


@pytest.mark.parametrize("distance", [3, 10, 60])
def test_a_zip_along_the_floor_lands_once(distance):
    hero = standing(boxes(FLOOR), tuning=ARCADE)
    hero.zip_to((0, distance, 0))
    run = play(hero, 4)
    assert [event.reason for event in run.events("zip_end")] == ["arrived"]
    assert (len(run.events("land")), run[-1].mode) == (1, "ground")
    assert len(run.events("hit")) <= 1


def drawn_slingshot():
    hero = standing(avenue(), tuning=ARCADE)
    play(hero, 0.1, sl.Input(**BOTH))
    assert play(hero, 1.5, sl.Input(move=(0, -1), **BOTH))[-1].slingshot == 1
    return hero


@pytest.mark.parametrize("hands", [BOTH, {}])
def test_a_zip_puts_a_drawn_slingshot_away(hands):
    run = play(drawn_slingshot(), 0.5, sl.Input(zip=True, aim_at=(13, 60, 20), **hands))
    assert (run[0].mode, run[0].slingshot, run.events("slingshot")) == ("zip", 0, [])


def test_a_slingshot_whose_anchors_vanish_does_not_fire():
    hero = drawn_slingshot()
    hero.world.remove(hero.world.parts[0])
    assert play(hero, 0.1, sl.Input(move=(0, -1), **BOTH)).events("slingshot") == []


def test_the_swing_after_a_dive_is_booked():
    hero = sl.Swinger(avenue(height=400), (0, 0, 300), (0, 15, 0))
    run = [hero.state, *play(hero, 2, sl.Input(move=(0, 1), dive=True)), *play(hero, 3, HOLD)]
    assert run[-1].time == approx(5) and {"dive", "swing"} <= {state.mode for state in run}
    assert max(unbooked(hero, *pair) for pair in pairwise(run)) < 1e-6


def test_states_that_differ_only_in_the_slingshot_or_the_footing_are_unequal():
    hero = standing(boxes(FLOOR))
    before = hero.state
    hero._body.slingshot.draw = 0.5
    hero.release()
    assert hero.state != before
    world = boxes(FLOOR)
    first = standing(world).state
    world.add(world.triangles)
    world.remove(world.parts[0])
    second = standing(world).state
    assert (first.position, first.velocity) == (second.position, second.velocity)
    assert first != second == standing(world).state


def test_one_function_changes_the_mode_and_shared_code_names_no_move():
    sources = {file: file.read_text() for file in (PACKAGE / "_core").rglob("*.py")}
    writes = re.compile(r"^[^=#\n]*\bbody\.mode\b[^=\n]* = ", re.MULTILINE)
    assert [file.name for file, text in sources.items() if writes.search(text)] == ["modes.py"]
    names = re.compile(r"\b(Mode\.(WALL|ZIP|PERCH|DIVE)|\w+\.(wall|zip|perch|dive|slingshot))\b")
    naming = {file for file, text in sources.items() if names.search(text)}
    shared = {
        file.name
        for file in naming
        if not {"moves", "riders"} & set(file.relative_to(PACKAGE).parts)
    }
    assert shared == {"roster.py", "names.py"}


def test_a_new_button_mode_and_event_need_one_line_each_and_break_no_replay(tmp_path):
    """It runs as plain Python, which spares a build."""
    shutil.copytree(PACKAGE, tmp_path / "silkline")
    for name, before, line in (
        ("buttons.py", "    jump:", '    hover: Annotated[bool, Binding("h", "lstick")]\n'),
        ("names.py", "    AIR =", '    HOVER = "hover"\n'),
        ("names.py", "    MISS =", '    HOVER = "hover"\n'),
    ):
        file = tmp_path / "silkline" / "_core" / "model" / name
        file.write_text(file.read_text().replace(before, line + before, 1))
    script = """
import sys, silkline as sl
from silkline.engines.panda3d.controls import KEYS
for path in sys.argv[1:]:
    replay = sl.Replay(path)
    print(replay.input_at(1).swing, replay.input_at(1).hover, replay.state_at(0.2).mode)
hero, crowd = sl.Swinger(sl.World.empty()), sl.Crowd(sl.World.empty(), [(0, 0, 0)])
crowd.hover = True
with sl.Recorder(hero, "later.silk"):
    hero.step(sl.Input(hover=True, dive=True))
print(sl.Replay("later.silk").input_at(0).hover, crowd.hover[0], KEYS["hover"])
"""
    samples = DATA / "replay_v1.silk", DATA / "replay_v2.silk"
    done = python("-c", script, *samples, cwd=tmp_path, env={"SILKLINE_PLAIN_PYTHON": "1"})
    assert done.stdout.splitlines() == ["True False swing"] * 2 + ["True True h"], done.stderr
    later = sl.Replay(tmp_path / "later.silk")
    assert (later.input_at(0), later.state_at(1).mode) == (sl.Input(dive=True), "dive")


def test_a_replay_with_a_mode_an_event_and_a_knob_from_a_later_release_plays(tmp_path):
    sample = DATA / "replay_v2.silk"
    header, first, *rest = container.decode(sample.read_bytes(), sample)
    modes = header.facts["layout"]["modes"]
    modes[modes.index("swing")], header.facts["tuning"][1]["hover.lift"] = "hover", 9.0
    first.facts["events"][0][1] = "hover"
    chunks = (container.encode(*chunk) for chunk in (header, first, *rest))
    (tmp_path / "a.silk").write_bytes(container.opening() + b"".join(chunks))
    later, known = (
        sl.Replay(path).state_at(0.2, since=0) for path in (tmp_path / "a.silk", sample)
    )
    assert (later.mode, later.position, later.events) == ("air", known.position, known.events[1:])


def test_the_first_format_keeps_its_perches_dives_and_zips():
    replay = sl.Replay(DATA / "replay_moves_v1.silk")
    states = [replay.state_at(tick / 120) for tick in range(replay.ticks)]
    assert {"zip", "perch", "dive"} <= {state.mode for state in states}
    assert all(s.ropes[0].anchor == (0, 60, 98.5) for s in states if s.mode == "zip")


def test_a_misspelt_button_is_named():
    with pytest.raises(TypeError, match="did you mean 'swing'"):
        sl.Input(swign=True)
