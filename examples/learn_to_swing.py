"""Learns to swing with no assists, by an evolution strategy. Needs the [rl] extra.

python examples/learn_to_swing.py [SECONDS] [CURVE.png]
"""

import sys
import time
from functools import partial

import gymnasium
import numpy as np
from matplotlib.figure import Figure

import silkline as sl
import silkline.gym

PAIRS, STEPS, SPREAD, LEARNING_RATE = 256, 200, 0.3, 1.0
# Columns of the observation.
CLIMB, AHEAD, ROPED, HELD, GOAL_RIGHT, GOAL_AHEAD = 12, 11, 13, 19, 20, 21
# A policy is two linear maps from observation to action: one for on the rope, and one for off it.
SHAPE = (2, 24, 6)


def races(count, city):
    world = sl.World.city(city)
    return gymnasium.make_vec(
        "Silkline/Swing-v0", count, world=world, ticks=8, max_episode_steps=450
    )


def act(weights, seen):
    """`weights` has a policy for each row."""
    maps = weights[np.arange(len(seen)), seen[:, ROPED].astype(int)]
    return np.tanh(
        np.einsum("ni,nij->nj", 2 * seen - (np.arange(23) < 10), maps[:, :-1]) + maps[:, -1]
    )


def one_button(seen):
    """Holds forward and swing, and looks at the goal, up where the anchors are."""
    to_goal = np.degrees(np.arctan2(seen[:, GOAL_RIGHT], seen[:, GOAL_AHEAD]))
    actions = np.tile([0.0, 1.0, 0.0, 45 / 80, 1.0, -1.0], (len(seen), 1))
    actions[:, 2] = (
        to_goal + np.where(seen[:, ROPED], 0, np.where(seen[:, 8] < seen[:, 9], -35, 35))
    ) / 90
    return actions


def scripted(seen):
    """The same, but lets go when climbing at 35 degrees, and fires again at the top."""
    actions, climb = one_button(seen), np.degrees(np.arctan2(seen[:, CLIMB], seen[:, AHEAD]))
    actions[:, 4] = np.where(seen[:, ROPED], climb < 35, (climb <= 0) & (seen[:, HELD] == 0)) - 0.5
    return actions


def first_race(env, policy, seeds, steps):
    """Each row's reward in its first race, and whether it arrived."""
    seen, _ = env.reset(seed=seeds)
    rewards, arrived, is_racing = np.zeros(len(seen)), np.zeros(len(seen), bool), True
    for _ in range(steps):
        seen, reward, terminated, truncated, facts = env.step(policy(seen))
        rewards += reward * is_racing
        arrived |= facts["is_success"] & is_racing
        is_racing = is_racing & ~(terminated | truncated)
        if not is_racing.any():
            break
    return rewards, arrived


def learn(seconds):
    """Yields the time, and the best guess at a policy, after each generation."""
    env, dice = races(2 * PAIRS, city=0), np.random.default_rng(0)
    mean, drift, start = np.zeros(SHAPE), 0.0, time.monotonic()
    while (taken := time.monotonic() - start) < seconds:
        yield taken, mean
        # Each nudge is tried both ways in the same race, so that luck cancels.
        nudges, seeds = dice.normal(size=(PAIRS, *SHAPE)), dice.integers(1 << 30, size=PAIRS)
        weights = mean + SPREAD * np.concatenate([nudges, -nudges])
        rewards, _ = first_race(env, partial(act, weights), seeds.tolist() * 2, STEPS)
        gains = rewards[:PAIRS] - rewards[PAIRS:]
        drift = 0.5 * drift + 0.5 * np.tensordot(gains / gains.std(), nudges, 1) / PAIRS
        mean = mean + LEARNING_RATE * drift
    yield taken, mean


if __name__ == "__main__":
    seconds, picture = float([*sys.argv, 180][1]), [*sys.argv[2:], "learning.png"][0]
    exam = races(200, city=1)
    exam.action_space.seed(0)
    rivals = {
        "random": lambda _: exam.action_space.sample(),
        "one button": one_button,
        "scripted": scripted,
    }
    axes = Figure(figsize=(7, 4), layout="constrained").subplots()

    def grade(name, policy):
        rewards, arrived = first_race(exam, policy, 0, 450)
        print(f"{name:>12}: reward {rewards.mean():5.2f}, {arrived.mean():4.0%} arrive", flush=True)
        return rewards.mean()

    for (name, policy), style in zip(rivals.items(), (":", "--", "-."), strict=True):
        axes.axhline(grade(name, policy), color="grey", ls=style, label=name)
    curve, due = [], 0.0
    for taken, mean in learn(seconds):
        if taken >= min(due, seconds):
            weights, due = np.broadcast_to(mean, (exam.num_envs, *SHAPE)), taken + seconds / 18
            curve.append((taken, grade(f"after {taken:.0f} s", partial(act, weights))))
    axes.plot(*np.transpose(curve), "o-", label="learnt")
    axes.set(xlabel="seconds of learning", ylabel="mean reward, in a city it never saw")
    axes.legend()
    axes.figure.savefig(picture)
