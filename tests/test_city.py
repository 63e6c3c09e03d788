"""The built-in city."""

import numpy as np
import pytest
from pytest import approx
from scenes import HOLD, play

import silkline as sl
from silkline.levels.city import build_city
from silkline.levels.city.rooftops import _cornice
from silkline.levels.level import Kind


def test_a_seed_gives_one_city(city):
    assert np.array_equal(sl.World.city(7).triangles, city.triangles)
    assert not np.array_equal(sl.World.city(8).triangles[:50], city.triangles[:50])


@pytest.mark.parametrize("seed", [0, 1, 2, 99])
def test_it_is_wide_with_a_downtown_and_clear_routes_of_a_kilometre(seed):
    world = sl.World.city(seed)
    corners = world.parts[0].triangles.reshape(-1, 3)
    assert np.ptp(corners[:, :2], axis=0).min() >= 1500
    from_middle = np.linalg.norm(corners[:, :2], axis=1)
    assert corners[from_middle < 250, 2].mean() > 2 * corners[from_middle > 800, 2].mean()
    assert sorted(len(route) - 2 for route in world.routes.values()) == [0, 0, 2, 2]
    for route in world.routes.values():
        legs = np.diff(route, axis=0)
        assert np.linalg.norm(legs, axis=1).sum() == approx(1000)
        for start, leg in zip(route, legs, strict=False):
            assert not world.spherecast((*start, 11), (*leg, 0), np.linalg.norm(leg), 9.99)


def test_streets_and_blocks_have_their_sizes(city):
    row = city.routes["straight-east"][0, 1] + 22
    xs = np.arange(-330, 330, 0.25)
    built = np.array([city.raycast((x, row, 900), (0, 0, -1)).point.z > 1 for x in xs])
    edges = np.flatnonzero(np.diff(built))
    sizes, is_block = np.diff(xs[edges]), built[edges[1:]]
    assert ((sizes[is_block] >= 59.75) & (sizes[is_block] <= 90.25)).all()
    assert ((sizes[~is_block] >= 19.75) & (sizes[~is_block] <= 30.25)).all()


def test_holding_swing_from_the_spawn_goes_down_the_avenue(city):
    run = play(sl.Swinger(city, position=city.spawn), 20, HOLD)
    assert len(run.events("attach")) >= 5
    assert run[-1].position.y - city.spawn.y > 490


def covers(triangles, points):
    """Whether each of some points lies in any of some flat triangles."""
    edges, to_point = np.roll(triangles, -1, axis=1) - triangles, points[:, None, None] - triangles
    sides = edges[..., 0] * to_point[..., 1] - edges[..., 1] * to_point[..., 0]
    return (sides >= 0).all(axis=2).any(axis=1)


@pytest.fixture(scope="module", params=[0, 99])
def levels(request):
    return build_city(request.param), build_city(request.param, detail=True)


def test_detail_only_adds_and_leaves_the_routes_clear(levels):
    plain, rich = levels
    assert np.array_equal(rich.triangles[: len(plain.triangles)], plain.triangles)
    assert len(rich.triangles) == len(rich.owners) == len(rich.kinds) == len(rich.colours)
    assert set(rich.kinds[len(plain.triangles) :]) == {Kind.FIXTURE, Kind.TREE}
    added = sl.World.empty()
    added.add(rich.triangles[len(plain.triangles) :])
    for name, route in rich.routes.items():
        assert np.array_equal(route, plain.routes[name])
        for start, leg in zip(route, np.diff(route, axis=0), strict=False):
            for height in range(10, 61, 10):
                assert not added.spherecast((*start, height), (*leg, 0), np.linalg.norm(leg), 9.0)


def test_trees_stand_on_dry_grass_and_no_road_crosses_it(levels):
    _, rich = levels
    corners = rich.triangles[rich.kinds == Kind.TREE].reshape(-1, 3)
    feet = np.unique(corners[corners[:, 2] == 0.0, :2], axis=0)
    assert len(feet) > 600
    assert covers(rich.parks, feet).all()
    assert not covers(rich.water, feet).any()
    middles = np.concatenate([(points[1:] + points[:-1]) / 2 for points, _ in rich.streets])
    assert not covers(np.concatenate([rich.parks, rich.water]), middles).any()


def test_the_sea_begins_near_the_last_building_all_round(levels):
    plain, rich = levels
    low, high = plain.triangles[..., :2].min(axis=(0, 1)), plain.triangles[..., :2].max(axis=(0, 1))
    ways = np.random.default_rng(0).uniform(-1, 1, (200, 2))
    ways /= np.abs(ways).max(axis=1, keepdims=True)
    for beyond, is_wet in ((0, False), (130, True), (4900, True)):
        points = (low + high) / 2 + ways * ((high - low) / 2 + beyond)
        assert (covers(rich.water, points) == is_wet).all()


def test_a_run_up_a_wall_carries_on_over_its_cornice():
    tier = (-15, 0, 0), (15, 200, 25)
    world = sl.World.from_boxes([(-99, -99, -1), tier[0]], [(99, 99, 0), tier[1]])
    world.add(_cornice(tier))
    run = play(sl.Swinger(world, position=(0, -8, 1)), 4, HOLD)
    assert run[-1].position.y > 5
    assert run[-1].position.z > 25
