"""The same input gives the same bits, on any machine."""

import json
import math

import numpy as np
import pinned_rides
import pytest
from scenes import python, silkline

import silkline as sl
from silkline._core.maths import elementary

PINS = json.loads(pinned_rides.PINS.read_text())
# With these, glibc picks other versions of its sines and exponentials.
OLD_PROCESSOR = {"GLIBC_TUNABLES": "glibc.cpu.hwcaps=-FMA,-AVX2,-FMA4,-AVX512F"}
# Of each city's corners to the centimetre, as the first release built it.
RELEASED_CITIES = {
    0: "28ae3519d869d1e68ffdbaf8",
    1: "3f27656f86a621f83cb6fee0",
    7: "63db76c5a48595bbf7fa8bd3",
    23: "3f5339c838f7c48179aea3a8",
    39: "04837595e3bf1286fcd3f2ec",
}


@pytest.mark.parametrize("name", PINS)
def test_the_pinned_hashes_hold(name):
    assert pinned_rides.hash_of(name) == PINS[name]


@pytest.mark.parametrize("env", [OLD_PROCESSOR, {"SILKLINE_PLAIN_PYTHON": "1"}], ids=str)
def test_they_hold_with_another_maths_library_and_as_plain_python(env):
    done = python(pinned_rides.__file__, env=env)
    assert (done.stdout.count("as pinned"), done.stderr) == (len(PINS), "")


@pytest.mark.slow
def test_a_map_is_the_same_to_a_body_with_another_maths_library(manhattan_file, tmp_path):
    script = """
import hashlib, sys, silkline as sl
print(hashlib.sha256(sl.World.load(sys.argv[1])._scene.view.triangles.memory).hexdigest())
"""
    here, there = (python("-c", script, manhattan_file, env=env) for env in ({}, OLD_PROCESSOR))
    assert here.stdout == there.stdout != ""
    silkline("simulate", manhattan_file, "--record", "run.silk", cwd=tmp_path)
    verdict = silkline("replay", "run.silk", "--verify", cwd=tmp_path, env=OLD_PROCESSOR)
    assert "Verified" in verdict.stderr


@pytest.mark.parametrize("switch", ["SILKLINE_PLAIN_PYTHON", "NUMBA_DISABLE_JIT"])
def test_a_debugger_can_step_into_the_kernels(switch):
    script = """
import sys, silkline as sl
hero, seen = sl.Swinger(sl.World.empty()), set()
sys.settrace(lambda frame, *_: seen.add(frame.f_code.co_name))
hero.step()
print("plan_move" in seen)
"""
    assert [python("-c", script, env={switch: on}).stdout for on in "10"] == ["True\n", "False\n"]


@pytest.mark.parametrize("preset", pinned_rides.PRESETS)
def test_the_pinned_rides_cover_every_mode_that_a_preset_has(preset):
    states = list(pinned_rides.ride(preset))
    has_moves = preset in ("arcade", "nimble")
    assert {s.mode for s in states} == (set(sl.Mode) if has_moves else {"ground", "air", "swing"})
    kinds = {event.kind for state in states for event in state.events}
    assert not has_moves or {"wrap", "reel", "slingshot", "vault", "zip_end"} <= kinds


@pytest.mark.parametrize("seed", RELEASED_CITIES)
def test_a_city_is_as_it_was_released(seed):
    assert sl.World.city(seed)._identity()["digest"] == RELEASED_CITIES[seed]


@pytest.mark.parametrize(
    ("seed", "digest"), [(0, "f499a7b2c1523869272b41ae"), (1, "0c1c6d6504856463900e067a")]
)
def test_a_city_with_detail_is_the_one_that_replays_and_ghosts_name(seed, digest):
    assert sl.World.city(seed, detail=True)._identity()["digest"] == digest


def units_off(ours, right):
    return abs(ours - right) / math.ulp(right)


@pytest.mark.parametrize(
    ("name", "low", "high"),
    [
        *(("sin", -7, 7), ("sin", -1e6, 1e6), ("cos", -7, 7), ("cos", -1e6, 1e6)),
        *(("tan", -1.5, 1.5), ("acos", -1, 1), ("acos", 1 - 1e-9, 1), ("exp", -700, 700)),
        *(("exp", -1, 1), ("sin", -1e-9, 1e-9)),
    ],
)
def test_our_functions_are_within_four_units_in_the_last_place(name, low, high):
    values = np.random.default_rng(0).uniform(low, high, 2000).tolist() + [low, high]
    ours, right = getattr(elementary, name), getattr(math, name)
    assert max(units_off(ours(x), right(x)) for x in values) <= 4


def test_an_angle_is_right_in_every_quadrant_and_at_every_scale():
    dice = np.random.default_rng(1)
    points = (dice.normal(size=(4000, 2)) * 10.0 ** dice.integers(-9, 9, (4000, 1))).tolist()
    points += [(y, x) for y in (-1.0, 0.0, 1.0) for x in (-1.0, 0.0, 1.0)]
    assert max(units_off(elementary.atan2(*p), math.atan2(*p)) for p in points) <= 4
    assert elementary.atan2(-0.0, -0.0) == 0.0


def test_the_far_ends_of_the_exponential():
    assert [elementary.exp(x) for x in (-math.inf, -1e9, 0.0, 1e9)] == [0.0, 0.0, 1.0, math.inf]


def test_the_short_way_is_the_same_turn_within_half_a_circle():
    for turn in [*np.random.default_rng(2).uniform(-50, 50, 500).tolist(), math.pi, -math.pi]:
        short = elementary.short_way(turn)
        assert -math.pi < short <= math.pi
        assert math.remainder(turn - short, math.tau) == pytest.approx(0, abs=1e-13)
