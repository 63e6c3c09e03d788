"""The adapter for Stable-Baselines3, which is too large to install here: its base is a stand-in."""

import importlib
import sys
from types import SimpleNamespace

import gymnasium
import numpy as np
import pytest

import silkline as sl


class VecEnv:
    """What the adapter uses of the real one."""

    def __init__(self, num_envs, observation_space, action_space):
        self.num_envs, self.metadata = num_envs, {}
        self.observation_space, self.action_space = observation_space, action_space
        self._reset_seeds()
        self.render_mode = self.get_attr("render_mode")[0]

    def _reset_seeds(self):
        self._seeds = [None] * self.num_envs

    def _reset_options(self):
        pass

    def _get_indices(self, indices):
        return range(self.num_envs) if indices is None else np.atleast_1d(indices).tolist()

    def seed(self, seed):
        self._seeds = list(range(seed, seed + self.num_envs))

    def step(self, actions):
        self.step_async(actions)
        return self.step_wait()


@pytest.fixture
def adapter(monkeypatch):
    base = SimpleNamespace(VecEnv=VecEnv)
    monkeypatch.setitem(sys.modules, "stable_baselines3.common.vec_env", base)
    yield importlib.import_module("silkline.sb3").SwingVecEnv
    del sys.modules["silkline.sb3"], sl.sb3


@pytest.fixture(scope="module")
def world():
    return sl.World.city()


def test_each_row_is_a_lone_environment_that_is_reset_as_it_ends(adapter, world):
    # A free fall from the start takes about 60 steps, so races end in both ways.
    options, count = {"world": world, "max_episode_steps": 62}, 4
    envs = adapter(count, **options)
    lone = [gymnasium.make("Silkline/Swing-v0", **options) for _ in range(count)]
    envs.seed(5)
    assert (envs.reset() == [env.reset(seed=5 + n)[0] for n, env in enumerate(lone)]).all()
    actions, endings = np.zeros((count, 6), np.float32), set()
    actions[::2] = (0.0, 1.0, 0.4, 0.5, 1.0, 0.0)
    for _ in range(200):
        seen, rewards, dones, infos = envs.step(actions)
        assert (seen.dtype, rewards.dtype, dones.dtype) == (np.float32, np.float32, bool)
        for row, env in enumerate(lone):
            own, reward, terminated, truncated, info = env.step(actions[row])
            assert (rewards[row], dones[row]) == (np.float32(reward), terminated or truncated)
            if dones[row]:
                assert (infos[row].pop("terminal_observation") == own).all()
                own, first_info = env.reset()
                assert envs.reset_infos[row] == first_info
                endings.add(terminated)
            assert infos[row] == info | {"TimeLimit.truncated": truncated and not terminated}
            assert (seen[row] == own).all()
    assert endings == {True, False}


def test_a_seed_serves_for_one_reset(adapter, world):
    envs = adapter(2, world=world)
    envs.seed(1)
    first, second = envs.reset(), envs.reset()
    envs.seed(1)
    assert (envs.reset() == first).all() and (first != second).any()


def test_the_rows_answer_as_separate_environments(adapter, world):
    envs = adapter(3, world=world)
    assert [space.shape for space in envs.get_attr("action_space", [0, 2])] == [(6,), (6,)]
    assert envs.env_is_wrapped(gymnasium.Wrapper) == [False] * 3
    envs.set_attr("note", 7)
    assert envs.get_attr("note", 1) == [7]
    with pytest.raises(AttributeError):
        envs.get_attr("missing")
    with pytest.raises(sl.SilklineError, match="for all"):
        envs.set_attr("note", 8, indices=0)
    with pytest.raises(sl.SilklineError, match="on the whole"):
        envs.env_method("reset", indices=0)
    with pytest.raises(sl.SilklineError, match="reset"):
        envs.step(np.zeros((3, 6)))


def test_without_the_package_the_error_gives_the_command(monkeypatch):
    monkeypatch.setitem(sys.modules, "stable_baselines3.common.vec_env", None)
    with pytest.raises(ImportError, match="pip install stable-baselines3"):
        importlib.import_module("silkline.sb3")
