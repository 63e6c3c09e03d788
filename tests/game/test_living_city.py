"""The built-in city's train, crane and airship, and what a living city must leave as it was."""

import math
import os
from itertools import pairwise
from pathlib import Path

import numpy as np
import pytest
from pytest import approx
from scenes import ARCADE, HOLD, ROOT, STANDING, python
from test_traffic import UP, living, slip_to, town, wait

import silkline as sl
from silkline._core.collision.poses import to_local, to_world
from silkline.game.courses.site import Site
from silkline.game.life import machines
from silkline.game.life.sites import sites_in
from silkline.game.life.still import still_world
from silkline.game.modes import best_times
from silkline.game.modes.trial import RING_RADIUS, lay_rings
from silkline.game.session import Session
from silkline.riders.routes import routes_of


@pytest.fixture(scope="module")
def island():
    return sl.World.city(3, detail=True)


def without_traffic(world):
    session = living(world)
    session.life.traffic.arrive = lambda *arguments: None
    return session


def machine(session, name):
    return session.life.trains[0][1] if name == "train" else getattr(session.life, name)


@pytest.mark.parametrize(
    ("name", "place", "seconds"),
    [
        # Far enough to take in a bend.
        ("train", (0.0, 0.0, machines.CARRIAGE_ROOF), 26),
        ("crane", (0.0, 30.0, 0.0), 5),
        ("airship", (0.0, 3.0, machines.AIRSHIP_RADIUS + 0.1), 5),
    ],
)
def test_each_can_be_ridden(island, name, place, seconds):
    session = without_traffic(island)
    slip_to(session, part := machine(session, name), np.add(place, (0, 0, STANDING)))
    start = part.rotation
    wait(session, seconds)
    state = session.hero.state
    assert state.footing == part
    assert to_local(part._pose(), state.position) == approx(place + UP * STANDING, abs=0.1)
    assert part.rotation != start


@pytest.mark.parametrize(
    ("name", "start", "aim"),
    [
        ("train", (5.0, -2.0, 0.0), (machines.CARRIAGE_HALF, 2.0, 1.5)),
        ("crane", (8.0, 25.0, -4.0), (0.0, 25.0, -0.3)),
        ("airship", (9.0, 0.0, -14.0), (0.0, 2.0, -machines.GONDOLA_DROP)),
    ],
)
def test_each_can_be_swung_from(island, name, start, aim):
    session = without_traffic(island)
    slip_to(session, part := machine(session, name), start)
    first, target = session.hero.state.position, to_world(part._pose(), sl.Vec3(*aim))
    events = wait(session, 5, sl.Input(swing=True, aim_at=target, look=target - first))
    state = session.hero.state
    assert [event.part for event in events if event.kind == "attach"] == [part]
    assert state.mode == "swing"
    assert math.dist(state.ropes[0].anchor, to_world(part._pose(), sl.Vec3(*aim))) < 1.5
    assert math.dist(state.position[:2], first[:2]) > 8


@pytest.mark.parametrize(
    "seed", [3, *(pytest.param(n, marks=pytest.mark.slow) for n in range(4, 24))]
)
def test_they_run_clear_of_buildings_and_of_the_trials(island, seed):
    world = island if seed == 3 else sl.World.city(seed, detail=True)
    still, sites = still_world(world), sites_in(world)

    def is_clear(points, radius):
        legs = pairwise(np.array(points))
        return not any(still.spherecast(a, b - a, math.dist(a, b), radius) for a, b in legs)

    # In a bend, a carriage's corners are up to half a metre further out.
    assert is_clear(sites.railway.line + (0, 0, 1), math.hypot(machines.CARRIAGE_HALF + 0.5, 1.8))
    assert is_clear(sites.airway.line, machines.GONDOLA_DROP + 3)
    turns = np.linspace(0, 2 * np.pi, 40)
    ring = np.column_stack([np.cos(turns), np.sin(turns), 0 * turns])
    for radius in np.arange(5, machines.JIB, 3.0):
        assert is_clear(ring * radius + sites.crane - (0, 0, machines.HOOK_DROP - 1), 2)
    foot = sites.mast.solid.min(axis=(0, 1))
    assert still.raycast(foot + (0.01, 0.01, 1), -UP).distance == approx(1, abs=0.01)
    for route in routes_of(world):
        assert route.points[:, 1].min() > sites.railway.line[:, 1].max() + RING_RADIUS
        assert route.points[:, 1].min() > sites.crane.y + machines.JIB
    for point in (sites.crane, sites.airway.at(0.0)):
        assert math.dist(point, still.spawn) < 420


def test_life_leaves_the_level_its_keys_and_its_rings_as_they_were(island):
    def facts(session):
        session.start_mode("trial")
        key = best_times.key_of(island, session.mode.route, ARCADE)
        return key, session.mode.rings, session.hero.state.position

    plain = Session(island, ARCADE)
    before, triangles = facts(plain), island.triangles
    assert before[1] == lay_rings(island, plain.mode.route)
    living(island)
    wait(session := living(island), 0.25)
    assert len({part.owner for part in island.parts}) == 2
    assert facts(session) == before
    assert np.array_equal(still_world(island).triangles, triangles)
    session.set_living(False)
    assert np.array_equal(island.triangles, triangles)


def test_courses_are_laid_round_the_track_and_never_round_the_traffic(island):
    wait(living(island), 0.25)
    planned, sites = Site(island, ARCADE).world, sites_in(island)
    assert len(planned.parts) == len(still_world(island).parts) + 2
    assert planned.raycast(sites.railway.at(50.0) + UP, -UP).distance == approx(1)


def test_without_detail_there_is_only_traffic():
    life = living(sl.World.city(3)).life
    assert life.traffic.parts
    assert (life.trains, life.crane, life.airship) == ([], None, None)


def test_turning_it_off_drops_a_rider_and_on_brings_the_traffic_back():
    session = living(town())
    wait(session, 0.25)
    slip_to(session, session.life.traffic.parts[0], (0.0, -0.4, 1.42 + STANDING))
    session.set_living(False)
    wait(session, 1.5)
    assert session.hero.state.position.z == approx(STANDING, abs=0.01)
    session.set_living(True)
    wait(session, 0.25)
    assert abs(session.life.traffic.parts[0].position.z) < 0.1


def test_a_recording_verifies_and_has_the_parts_where_they_were(island, tmp_path):
    session = living(island)
    with sl.Recorder(session.hero, file := tmp_path / "life.silk"):
        wait(session, 2, HOLD)
        session.respawn()
        wait(session, 1)
    replay = sl.Replay(file)
    assert replay.verify() is None
    shown = replay.world_at(replay.seconds).parts
    assert np.allclose([p.position for p in shown], [p.position for p in island.parts], atol=1e-6)


def test_the_game_draws_the_parts_where_they_are_and_leaves_the_shadows_alone(monkeypatch):
    monkeypatch.setenv("PYTHONPATH", str(ROOT / "tests"), prepend=os.pathsep)
    done = python(Path(__file__).with_name("life_scene.py"))
    assert done.returncode == 0, done.stderr
