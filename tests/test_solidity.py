"""Nothing tunnels, as judged by geometry that is not ours."""

import numpy as np
from naive import Auditor
from random_play import audit, place_on_a_street
from scenes import ARCADE, CLASSIC, PHYSICAL, boxes, soup

import silkline as sl


def test_the_auditor_sees_a_crossing_and_an_overlap():
    auditor = Auditor(boxes(((0, 0, 0), (5, 5, 5))).triangles)
    path = np.array([(-2, 2, 1.0), (-0.3, 2, 1), (1, 2, 1)])
    assert auditor.crossings(path[:-1], path[1:]).tolist() == [1]
    assert abs(auditor.deepest_overlap(path[:2]) - 0.1) < 1e-9


def test_200_km_of_random_play_in_manhattan(manhattan):
    auditor, dice, distance = Auditor(manhattan.triangles), np.random.default_rng(1), 0.0
    while distance < 200_000:
        for tuning in (ARCADE, ARCADE, PHYSICAL, CLASSIC):
            hero = sl.Swinger(manhattan, place_on_a_street(manhattan, dice), tuning=tuning)
            distance += audit(auditor, hero, dice, 25)


def test_random_play_in_a_closed_room_full_of_shards():
    dice = np.random.default_rng(2)
    for tuning in (ARCADE, PHYSICAL, CLASSIC) * 3:
        shards = dice.uniform(-10, 10, (150, 1, 3)) + dice.normal(size=(150, 3, 3)) * 2
        shards = shards[shards[..., 2].max(axis=1) < 9]
        world = soup(shards, boxes(((-12, -12, -8), (12, 12, 13))).triangles)
        audit(Auditor(world.triangles), sl.Swinger(world, (0, 0, 11), tuning=tuning), dice, 40)
