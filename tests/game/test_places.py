"""The game's water, its hills, and its times from before detail."""

import numpy as np
import pytest
from pytest import approx
from scenes import ARCADE, HOLD, IDLE, play

import silkline as sl
from silkline.game.draping import draped
from silkline.game.modes import best_times
from silkline.game.session import Session
from silkline.levels import shapes
from silkline.levels.level import Level
from silkline.levels.spawn import Spawn
from silkline.levels.terrain.ground import Terrain


@pytest.fixture(scope="module")
def island():
    return sl.World.city(7, detail=True)


def riverside(height=0.0):
    """A river from x = 0 to 40, a bridge at y = 50, and a warehouse on the west bank at y = -50."""
    lows, highs = np.array([[(-5, 45, 3), (-20, -60, 0)], [(45, 55, 4), (0, -40, 9)]], float)
    lines = np.array([-500.0, 500.0])
    level = Level(
        triangles=shapes.boxes(lows, highs) + (0, 0, height),
        has_ground=True,
        terrain=Terrain(lines, lines, np.full((2, 2), height)) if height else None,
        spawns=[Spawn(sl.Vec3(-50.0, 0.0, height + 1), sl.Vec3(0.0, 1.0, 0.0))],
        water=shapes.split_quads(np.array([[0.0, -99], [0, 99], [40, 99], [40, -99]])),
    )
    return sl.World._from_level(level)


def dropped(session, place):
    session.hero.teleport(place)
    for _ in range(20):
        session.advance(0.1, IDLE)
    return session.state.position


@pytest.mark.parametrize("height", [0.0, 70.0])
def test_a_hero_who_falls_in_stands_on_the_nearest_open_bank(height):
    session = Session(riverside(height), ARCADE)
    for x, bank in ((12, -4), (30, 44)):
        assert dropped(session, (x, 0, height + 9)) == approx((bank, 0, height + 0.9), abs=0.05)
    assert session.camera.look.x > 0.9
    assert len(session.mode.messages) == 2
    beside_the_warehouse = dropped(session, (3, -48, height + 9))
    assert beside_the_warehouse.x == approx(-4)
    assert -40 < beside_the_warehouse.y < -33


def test_a_bridge_and_the_bank_are_dry():
    session = Session(riverside(), ARCADE)
    assert dropped(session, (20, 50, 9)) == approx((20, 50, 4.9), abs=0.05)
    assert dropped(session, (-0.5, 0, 9)) == approx((-0.5, 0, 0.9), abs=0.05)
    assert session.mode.messages == []


def test_a_recorded_fall_in_the_sea_verifies_in_the_city_with_detail(island, tmp_path):
    session = Session(island, ARCADE)
    with sl.Recorder(session.hero, tmp_path / "swim.silk"):
        ashore = dropped(session, (0, 2000, 5))
    assert 850 < ashore.y < 1150
    assert sl.Replay(tmp_path / "swim.silk").verify() is None


def test_a_time_and_a_ghost_from_the_plain_city_are_seen_with_detail(city, island):
    plain = Session(city, ARCADE)
    plain.start_mode("trial")
    with sl.Recorder(plain.hero, recording := best_times.new_scratch_file()):
        play(plain.hero, 0.2, HOLD)
    route = plain.mode.route
    run = best_times.Best(level="city 7", route=route.name, seconds=41.25, splits=[])
    key = best_times.key_of(city, route, ARCADE)
    best_times.offer(best_times.load_best_times(), key, run, recording)
    rich = Session(island, ARCADE)
    rich.start_mode("trial")
    assert "earlier 41.25" in rich.mode.status
    assert rich.mode.ghost.seconds == approx(0.2, abs=0.02)
    plain.respawn()
    assert "best 41.25" in plain.mode.status


def areas(triangles):
    (ax, ay), (bx, by) = (triangles[:, 1:, :2] - triangles[:, :1, :2]).transpose(1, 2, 0)
    return (ax * by - ay * bx) / 2


@pytest.mark.parametrize("seed", range(4))
def test_draped_triangles_keep_their_area_and_their_chart_and_lie_on_the_ground(seed):
    dice = np.random.default_rng(seed)
    xs, ys = (np.cumsum(dice.integers(2, 20, count)).astype(float) for count in (9, 13))
    terrain = Terrain(xs, ys, dice.uniform(0, 30, (13, 9)))
    loose = dice.uniform((xs[0], ys[0]), (xs[-1], ys[-1]), (30, 3, 2))
    on_creases = np.dstack([dice.choice(xs, (30, 3)), dice.choice(ys, (30, 3))])
    plan = np.concatenate([loose, on_creases])
    pieces, sources = draped(terrain, np.dstack([plan, plan @ (2.0, -3.0)]))
    assert np.bincount(sources, areas(pieces), len(plan)) == approx(areas(plan), abs=1e-6)
    assert pieces[..., 2] == approx(pieces[..., :2] @ (2.0, -3.0))
    heights = terrain.height_at(pieces[..., :2])
    assert np.allclose(terrain.height_at(pieces[..., :2].mean(axis=1)), heights.mean(axis=1))
