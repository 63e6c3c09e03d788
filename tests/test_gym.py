"""The race for agents."""

import copy
import pickle

import gymnasium
import numpy as np
import pytest
from gymnasium.utils.env_checker import check_env
from pytest import approx
from scenes import ARCADE, ROOT, python

import silkline as sl
import silkline.gym
from silkline._core.collision.volleys import MOST_RAYS
from silkline._core.riders.race import RAYS

NAME = "Silkline/Swing-v0"
HOLD = np.array([0, 1, 0, 0, 1, -1], np.float32)


@pytest.mark.filterwarnings("error")
def test_check_env_passes():
    check_env(gymnasium.make(NAME, render_mode="rgb_array").unwrapped)
    assert silkline.gym.__all__ == ["SwingEnv", "SwingVectorEnv"]


def test_the_vector_environment_matches_lone_ones_through_their_resets(city):
    options = {"world": city, "max_episode_steps": 80}
    ours = gymnasium.make_vec(NAME, 4, threads=2, **options)
    theirs = gymnasium.make_vec(NAME, 4, "sync", **options)
    assert isinstance(ours, silkline.gym.SwingVectorEnv)
    assert ours.metadata["autoreset_mode"] == theirs.metadata["autoreset_mode"]
    assert (ours.reset(seed=5)[0] == theirs.reset(seed=5)[0]).all()
    ours.action_space.seed(0)
    endings = np.zeros(2)
    for _ in range(400):
        actions = ours.action_space.sample()
        *got, facts = ours.step(actions)
        *expected, expected_facts = theirs.step(actions)
        assert [each.tolist() for each in got] == [each.tolist() for each in expected]
        assert facts["distance"].tolist() == expected_facts["distance"].tolist()
        assert got[0] in ours.observation_space
        endings += np.sum(got[2:], axis=1)
    assert endings.all()


def test_a_row_sees_the_same_among_more_racers_than_one_volley_holds(city):
    count = MOST_RAYS // len(RAYS) + 9
    many = gymnasium.make_vec(NAME, count, world=city, threads=1).reset(seed=0)[0]
    last = gymnasium.make_vec(NAME, 20, world=city).reset(seed=count - 20)[0]
    assert many[-20:].tolist() == last.tolist()


@pytest.mark.parametrize("twin_of", [copy.deepcopy, lambda env: pickle.loads(pickle.dumps(env))])
def test_a_copied_environment_goes_on_as_its_original_does(city, twin_of):
    original, endings = gymnasium.make_vec(NAME, 2, world=city), 0
    original.reset(seed=0)
    twin = twin_of(original)
    for _ in range(100):
        ours, theirs = (each.step(np.zeros((2, 6)))[:4] for each in (twin, original))
        assert [each.tolist() for each in ours] == [each.tolist() for each in theirs]
        endings += ours[2].sum()
    assert endings > 0


def test_an_observation_is_the_rays_and_the_bearing_that_the_library_gives(city):
    env = gymnasium.make(NAME, world=city).unwrapped
    env.reset(seed=1)
    for _ in range(20):
        seen, *_ = env.step([1, 1, 0.4, 0.5, 1, -1])
    state, goal = env._races.crowd.state(0), env._races.racers["goal"][0]
    way = sl.bearing(state.position, state.velocity, goal)
    assert np.degrees(np.arctan2(seen[20], seen[21])) == approx(way.angle, abs=1e-4)
    assert seen[5] * 100 == approx(city.raycast(state.position, (0, 0, -1)).distance)
    assert seen[11] * 50 == approx(np.hypot(*state.velocity[:2]))
    assert seen[13] == len(state.ropes) == 1


def test_the_reward_is_the_way_made_less_the_time_and_one_for_the_ending(city):
    for tuning, action, ending in ((ARCADE, HOLD, 1), (None, -HOLD, -1)):
        env = gymnasium.make(NAME, world=city, tuning=tuning, distance=120)
        start, rewards, has_ended = env.reset(seed=2)[1]["distance"], [], False
        while not has_ended:
            _, reward, has_ended, truncated, facts = env.step(action)
            rewards.append(reward)
            assert not truncated
        assert facts["is_success"] == (ending == 1)
        made, seconds = start - facts["distance"], len(rewards) / 30
        assert sum(rewards) == approx(made / 100 - seconds / 50 + ending)


@pytest.mark.parametrize("preset", ["arcade", "classic"])
def test_a_race_goes_the_same_whether_or_not_it_is_drawn(city, preset):
    # `classic` steers by the lean, which is otherwise worked out only for a picture.
    options = {"world": city, "tuning": sl.Tuning.preset(preset)}
    plain, drawn = (
        gymnasium.make_vec(NAME, 20, render_mode=mode, **options) for mode in (None, "rgb_array")
    )
    plain.action_space.seed(0)
    np.testing.assert_equal(plain.reset(seed=0), drawn.reset(seed=0))
    for _ in range(90):
        actions = np.maximum(plain.action_space.sample(), (-1, -1, -1, 0.3, 0.1, -1))
        np.testing.assert_equal(plain.step(actions), drawn.step(actions))
    assert min(drawn._races.crowd.state(row).up.z for row in range(20)) < 0.9


def test_a_picture_shows_the_body_in_front_of_the_street(city):
    env = gymnasium.make_vec(NAME, 2, world=city, render_mode="rgb_array")
    env.reset(seed=0)
    one, other = env.render()
    assert one.shape == (192, 320, 3)
    assert (one != other).any()
    assert (one[96:, 150:170] == (0, 128, 128)).all(axis=-1).any()


@pytest.mark.parametrize("action", [[0] * 5, [np.nan] * 6, "swing"])
def test_a_bad_action_is_refused_and_changes_nothing(city, action):
    env, twin = (silkline.gym.SwingEnv(world=city) for _ in range(2))
    with pytest.raises(gymnasium.error.ResetNeeded):
        env.step(HOLD)
    env.reset(seed=0), twin.reset(seed=0)
    with pytest.raises(sl.SilklineError, match="action"):
        env.step(action)
    assert (env.step(HOLD)[0] == twin.step(HOLD)[0]).all()


@pytest.mark.slow
def test_a_few_generations_of_the_example_beat_chance():
    script = """
import itertools, runpy, sys, numpy as np
example = runpy.run_path(sys.argv[1])
*_, (_, mean) = itertools.islice(example["learn"](1e9), 14)
exam, weights = example["races"](100, 1), np.broadcast_to(mean, (100, *mean.shape))
exam.action_space.seed(0)
for policy in (lambda seen: example["act"](weights, seen), lambda _: exam.action_space.sample()):
    print(example["first_race"](exam, policy, 0, 450)[0].mean())
"""
    result = python("-c", script, ROOT / "examples" / "learn_to_swing.py")
    learnt, chance = map(float, result.stdout.split())
    assert learnt > chance + 0.2


def test_a_missing_extra_gives_the_command_to_install_it():
    script = "import sys; sys.modules['gymnasium'] = None; import silkline.gym"
    assert 'pip install ".[rl]"' in python("-c", script).stderr
