"""`SwingController`, by scripts that each run in one Ursina of their own."""

import json
from pathlib import Path

import numpy as np
from pytest import approx
from scenes import REAL_DATA, python, real_data


def played(script):
    result = python(Path(__file__).with_name(script), env={"SILKLINE_DATA": str(REAL_DATA)})
    assert result.returncode == 0, result.stderr
    results = json.loads(result.stdout.splitlines()[-1])
    assert not [each for each in results.values() if isinstance(each, str)]
    return results


def flat(result):
    return np.hstack(result if isinstance(result, list) else [result]).astype(float)


def test_one_script_gives_the_same_with_first_person_controller_but_for_what_the_docs_list():
    results = played("stand_in_scenes.py")
    theirs, ours = (
        {name.split()[0]: result for name, result in results.items() if name.endswith(kind)}
        for kind in ("FirstPersonController", "SwingController")
    )
    assert theirs.pop("differs") == approx(
        {"start": 0, "speed": 5, "jump_height": 2, "carried": 0, "eye": 2, "fall": 25 / 2}, abs=0.3
    )
    assert ours.pop("differs") == approx(
        {"start": 20, "speed": 9, "jump_height": 2.5, "carried": 1, "eye": 1.5, "fall": 20 / 2},
        abs=0.3,
    )
    for name, result in theirs.items():
        assert flat(ours[name]) == approx(flat(result), abs=0.005), name
    # Two controllers that both did nothing would agree too.
    assert ours["starts_inside_a_floor"] == approx(1.5)
    assert ours["is_conveyed_while_it_walks"] == approx([2.5, 0, 1], abs=0.005)
    assert ours["touches_triggers"][:2] == [True, True]
    assert ours["jumps_again_in_the_air"][:3] == [2, 4, True]


def test_a_game_takes_control_of_its_controller():
    real_data("rigs/cesium_man.glb")
    seen = played("controller_scenes.py")
    assert seen["hook"] == approx([4, 0, 0, 0, 0, 4], abs=1e-4)
    # A quarter of a second at 4 m/s, and no jump from the press that was made in the pause.
    assert seen["pause_and_time_scale"] == approx([0, 0, 0, 0, 0.25, 0, 2, 0], abs=1e-3)
    assert seen["keys"] == approx([0, 0, 0, True], abs=1e-5)
    assert seen["own_camera"][:6] == approx([4, 0, 0, 0, 30, 0], abs=1e-3)
    assert seen["own_camera"][6:] == [True, False]
    assert seen["switches"] == [False, True, True, False, True, True]
    assert seen["whose_events"] == [[0, 1], [1, 3]]
    metres, centimetres = seen["units"]
    assert centimetres == approx(metres, abs=0.005)
    has_figure, *gaps, radius = seen["own_model"]
    assert (has_figure, gaps, radius) == (False, approx([0] * 5, abs=1e-3), 0.4)
    assert seen["rig"] == [1, True, True]
    assert seen["zone"] == [["enter", True], ["leave", True]]
    assert seen["lifted_out"] == approx([3, 3, 0], abs=1e-3)
    assert seen["nudged_on_a_web_and_recorded"] == [approx(0.6, abs=0.01), 1, True, 0]
    said, *left_behind = seen["mistakes"]
    causes = ["missing.glb", "'paw'", "unit", "gravity", "time_scale", "region"]
    assert [cause in words for cause, words in zip(causes, said, strict=True)] == [True] * 6
    assert left_behind == [0, True, False]
    # What is drawn is up to a tick behind what is saved. Only the player's own load turns it.
    assert seen["loaded_before_the_first_frame"] == approx([0, 1, 120, 0, 1, 0], abs=0.05)
    assert seen["loaded_on_a_lift"] == approx([50, 10, 0], abs=1e-3)
    # It steps up onto a block, but not onto the roof of a hall.
    assert seen["built_round_the_feet"] == approx([1, 0], abs=1e-3)
    assert seen["alike_blocks"] == [1, None, [1, 0.5]]
    causes = ["mean 'swing'", "one button", "move_keys", "Vec2(", "ignore_list", "traverse_target"]
    causes += ["on_input", "position", "camera", "on_land", "mean 'jump'"]
    for cause, words in zip(causes, seen["wrong_settings"], strict=True):
        assert cause in words
