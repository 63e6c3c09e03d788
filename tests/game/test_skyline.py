"""What `low` leaves out is what could not be seen."""

import numpy as np
import pytest

import silkline as sl
from silkline.game.horizon import Horizon
from silkline.levels import shapes
from silkline.levels.level import Level

NORTH = (0.0, 1.0, 0.0)


def horizon_of(low, high, eye):
    horizon = Horizon(Level(triangles=shapes.boxes(low, high), has_ground=True))
    horizon.look_from(eye, NORTH)
    return lambda *cylinder: bool(horizon.hides(np.array(cylinder, np.float32)[:, None])[0])


@pytest.mark.parametrize("height", [2.0, 45.0])
def test_a_wall_hides_what_is_under_the_line_over_its_top(height):
    hides = horizon_of((-30, 50, 0), (30, 60, 40), (0, 0, height))
    line = height + (40 - height) * 200 / 50
    assert hides(0, 200, 0.1, line - 1)
    assert not hides(0, 200, 0.1, line + 1)
    assert not hides(0, 45, 0.1, 1), "it is before the wall"
    assert not hides(0, 200, 120, 1), "it is wider than the wall"
    assert not hides(0, 0, 300, 1), "the eye is in it"


def test_a_wall_with_a_gap_under_it_hides_nothing():
    assert not horizon_of((-30, 50, 5), (30, 60, 40), (0, 0, 2))(0, 200, 0.1, 1)


def test_no_ray_reaches_what_the_horizon_hides_and_it_hides_most_from_a_street(city):
    dice, horizon, shares = np.random.default_rng(0), Horizon(city._level), []
    for street in city._level.streets[:12]:
        eye = sl.Vec3(*street.points.mean(axis=0), dice.uniform(2, 60))
        turns, ranges = dice.uniform(-1.2, 1.2, 150), dice.uniform(10, 700, 150)
        turns += (heading := dice.uniform(-np.pi, np.pi))
        points = (
            np.array([np.cos(turns), np.sin(turns), 0 * turns]) * ranges + np.array(eye)[:, None]
        )
        points[2] = dice.uniform(0, 120, 150)
        horizon.look_from(eye, (np.cos(heading), np.sin(heading), 0.0))
        is_hidden = horizon.hides(np.insert(points, 2, 0.01, axis=0).astype(np.float32))
        shares.append(is_hidden.mean())
        for way in points.T[is_hidden] - eye:
            assert city.raycast(eye, way, np.linalg.norm(way))
    assert np.mean(shares) > 0.5
