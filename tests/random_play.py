"""A player who mashes the controls, in a world that keeps exploding."""

import numpy as np

import silkline as sl
from silkline.input import BUTTONS


def random_input(dice):
    look = dice.normal(size=3) * (1, 1, 0.5) + (0, 0, 0.2)
    move = (0, 1) if dice.random() < 0.5 else dice.uniform(-1, 1, 2)
    buttons = {name: dice.random() < (0.6 if name == "swing" else 0.2) for name in BUTTONS}
    return sl.Input(move=move, look=look, reel=dice.choice([0, 0, 0, 0, 1, -1]), **buttons)


def random_play(hero, dice, seconds, blasts=True):
    """Yields each tick's state."""
    end = hero.state.time + seconds
    while hero.state.time < end:
        input = random_input(dice)
        if blasts and dice.random() < 0.25:
            speed = dice.choice([10, 30, 90], p=[0.5, 0.4, 0.1])
            hero.add_impulse(dice.normal(size=3) * speed / 1.7 * hero.tuning.body.mass)
        for _ in range(dice.integers(1, 1.5 * hero.tuning.tick_rate)):
            yield hero.step(input)


def place_on_a_street(world, dice):
    """Somewhere above a street, in the open."""
    routes = list(world.routes.values())
    while True:
        route = routes[dice.integers(len(routes))]
        x, y = route[dice.integers(len(route))]
        hit = world.spherecast((x, y, 700), (0, 0, -1), 800, 1.0)
        if hit.point.z < 0.1:
            return x, y, dice.uniform(2, 60)


def audit(auditor, hero, dice, seconds):
    """Returns the distance covered."""
    states = [hero.state, *random_play(hero, dice, seconds)]
    path = np.array([state.position for state in states])
    assert np.isfinite(path).all()
    assert np.isfinite([*states[-1].velocity, *states[-1].rotation]).all()
    assert len(auditor.crossings(path[:-1], path[1:])) == 0
    assert auditor.deepest_overlap(path) < 0.005
    return np.linalg.norm(np.diff(path, axis=0), axis=1).sum()
