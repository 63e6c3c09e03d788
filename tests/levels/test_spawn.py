"""The search for a spawn skips only what could not have won."""

import numpy as np
import pytest

import silkline as sl
from silkline.levels import spawn
from silkline.spatial.values import Vec3


@pytest.mark.parametrize("towers", [0, 1, 9])
def test_the_best_spawn_is_the_first_with_the_most_promise(towers):
    dice = np.random.default_rng(towers)
    lows = dice.uniform(-80, 80, (towers, 3)) * (1, 1, 0)
    world = sl.World.from_boxes([(-99, -99, -1), *lows], [(99, 99, 0), *lows + (9, 9, 40)])
    places = [Vec3(x, y, spawn.STANDING) for x, y in dice.uniform(-99, 99, (12, 2)).tolist()]
    options = [spawn.Spawn(place, heading) for place in places for heading in spawn.HEADINGS]
    promises = [spawn._promise(world._scene.view, each) for each in options]
    assert (promises <= spawn._most_promise(world.triangles, options)).all()
    assert spawn._best(world._scene.view, world.triangles, options) == options[np.argmax(promises)]
