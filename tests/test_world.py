"""Parts, casts and spawns."""

import math
import pickle

import naive
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from panda3d import bullet
from panda3d.core import Point3, TransformState
from pytest import approx
from scenes import FLOOR, HOLD, PHYSICAL, REACH, avenue, boxes, hang, play, soup, standing

import silkline as sl

SEEDS = st.integers(0, 2**32)
CUBE = boxes(((0, 0, 0), (1, 1, 1))).triangles


def shards(dice, count):
    return dice.uniform(-10, 10, (count, 1, 3)) + dice.normal(size=(count, 3, 3)) * 2


def random_ray(dice):
    origin = dice.uniform(-14, 14, 3)
    way = dice.uniform(-5, 5, 3) - origin
    return origin, way / np.linalg.norm(way)


def assert_rays_agree(world, dice):
    for _ in range(15):
        origin, way = random_ray(dice)
        expected = 30 * naive.ray_fractions(origin, way * 30, world.triangles).min(initial=np.inf)
        hit = world.raycast(origin, way, 30)
        assert (hit.distance if hit else np.inf) == approx(expected)
        if hit:
            assert np.dot(hit.normal, way) < 0
            assert naive.distances(np.array(hit.point), hit.part.triangles).min() < 1e-9


@given(SEEDS)
def test_rays_agree_with_brute_force_as_parts_come_and_go(seed):
    dice, world = np.random.default_rng(seed), sl.World.empty()
    for _ in range(30):
        if world.parts and dice.random() < 0.4:
            world.remove(world.parts[dice.integers(len(world.parts))])
        else:
            world.add(shards(dice, dice.integers(0, 30)))
    assert_rays_agree(world, dice)


@given(SEEDS, st.integers(0, 9), st.integers(-3, 3))
def test_the_trees_32_bits_lose_no_hit_far_from_the_origin(seed, power, scale):
    """Each ray is aimed just inside a corner, which is where a box is tightest."""
    dice = np.random.default_rng(seed)
    triangles = shards(dice, 40) * 10.0**scale + dice.normal(size=3) * 10.0 ** min(power, scale + 7)
    targets = np.einsum("c,ncx->nx", (0.998, 0.001, 0.001), triangles)
    along_an_axis = np.eye(3)[dice.integers(3, size=40)] * dice.choice((-1, 1), (40, 1))
    for ways in (dice.normal(size=(40, 3)), along_an_axis):
        ways = ways / np.linalg.norm(ways, axis=1, keepdims=True)
        reach = 10.0 ** (scale + 2)
        hits = soup(triangles).raycast_many(targets - ways * reach, ways, reach * (1 + 1e-6))
        assert hits.found.all()


@given(SEEDS)
def test_many_rays_find_what_each_finds_alone(seed):
    dice, world = np.random.default_rng(seed), sl.World.empty()
    world.add(shards(dice, 30))
    world.add(shards(dice, 30), rotation=(0.6, 0, 0.8, 0)).set_motion((1, 0, 0))
    origins, ways = np.transpose([random_ray(dice) for _ in range(20)], (1, 0, 2))
    for starts, directions in (
        (origins, ways * 3),
        (origins[0], ways),
        (origins, ways[0].tolist()),
    ):
        hits = world.raycast_many(starts, directions, 20)
        rows = zip(hits.found, hits.points, hits.normals, hits.distances, hits.parts, strict=True)
        rays = zip(*np.broadcast_arrays(starts, directions), strict=True)
        for (found, point, normal, distance, part), ray in zip(rows, rays, strict=True):
            if hit := world.raycast(*ray, 20):
                assert found and hit == sl.Hit(tuple(point), tuple(normal), distance, part)
            else:
                assert (found, distance, part, *normal) == (False, math.inf, None, 0, 0, 0)
                assert math.dist(point, ray[0]) == approx(20)


@pytest.mark.parametrize(
    ("origins", "directions", "words"),
    [
        (np.zeros((2, 3)), np.ones((3, 3)), "2 origins for 3 directions"),
        ((0, 0, 0), [(1, 0, 0), (0, 0, 0)], "ray 1 is zero"),
        ([(0, 0, np.nan)], (1, 0, 0), "origins must hold finite"),
        ((0, 0, 0), np.ones((2, 2, 3)), "reshape"),
    ],
)
def test_bad_rays_are_named(origins, directions, words):
    with pytest.raises(sl.SilklineError, match=words):
        boxes(FLOOR).raycast_many(origins, directions)


def test_pickled_hits_stay_read_only_and_bring_only_the_parts_that_were_met():
    world = sl.World.empty()
    world.add_box(*FLOOR, owner="floor")
    world.add_box((5, 5, 5), (6, 6, 6), owner="crate")
    data = pickle.dumps(world.raycast_many((0, 0, 2), [(0, 0, -1), (0, 0, 1)]))
    hits = pickle.loads(data)
    assert [part and part.owner for part in hits.parts] == ["floor", None]
    assert hits.distances.tolist() == [approx(2), math.inf]
    assert not hits.points.flags.writeable
    assert b"crate" not in data


def test_no_rays_and_one_ray_give_as_many_rows():
    world = boxes(FLOOR)
    assert world.raycast_many((0, 0, 1), []).parts.shape == (0,)
    assert world.raycast_many((0, 0, 2), (0, 0, -1)).distances.tolist() == [approx(2)]


@given(SEEDS, st.floats(0.01, 2))
def test_a_sphere_stops_at_its_first_touch(seed, radius):
    dice = np.random.default_rng(seed)
    world = soup(shards(dice, 60))
    origin, way = random_ray(dice)
    origin -= 25 * way
    hit = world.spherecast(origin, way, 60, radius)
    path = origin + np.linspace(0, hit.distance if hit else 60, 300)[:, None] * way
    gaps = naive.distances(path[:, None], world.triangles).min(axis=1)
    assert gaps.min() > radius - 3e-4
    if hit:
        assert gaps[-1] == approx(radius, abs=1e-7)
        assert hit.point + hit.normal * radius == approx(path[-1], abs=1e-7)


def test_casts_agree_with_bullet():
    dice = np.random.default_rng(3)
    triangles = shards(dice, 150)
    mesh, node, theirs = (
        bullet.BulletTriangleMesh(),
        bullet.BulletRigidBodyNode(),
        bullet.BulletWorld(),
    )
    for corners in triangles:
        mesh.add_triangle(*(Point3(*corner) for corner in corners))
    shape = bullet.BulletTriangleMeshShape(mesh, dynamic=False)
    shape.margin = 0.0
    node.add_shape(shape)
    theirs.attach(node)
    world, ball = soup(triangles), bullet.BulletSphereShape(0.5)
    for _ in range(200):
        origin, way = random_ray(dice)
        ends = Point3(*(origin - 25 * way)), Point3(*(origin + 25 * way))
        ray = theirs.ray_test_closest(*ends)
        sweep = theirs.sweep_test_closest(ball, *map(TransformState.make_pos, ends))
        for result, radius in ((ray, 0), (sweep, 0.5)):
            hit = world.spherecast(ends[0], way, 50, radius)
            stop = origin + way * (50 * result.hit_fraction - 25)
            # Bullet widens its triangles, and so counts some near misses as hits.
            if not 1e-4 < naive.distances(stop, triangles).min() - radius < 1e-3 or radius:
                assert (hit.distance if hit else 50) == approx(50 * result.hit_fraction, abs=0.01)


def test_no_ray_slips_between_two_triangles():
    world = soup(CUBE)
    for along in np.linspace(0, 1, 101):
        assert world.raycast((along, along, 3), (0, 0, -1)).distance == approx(2)


def test_a_long_row_of_parts_stays_quick_to_search():
    world = sl.World.empty()
    parts = [world.add(CUBE + np.array([2 * n, 0, 0])) for n in range(600)]
    assert max(world._scene._tree._heights.values()) <= 1.44 * math.log2(600)
    assert [world.raycast((2 * n + 0.5, 0.5, 9), (0, 0, -1)).part for n in range(600)] == parts


def test_adding_and_removing_a_part_for_ever_uses_no_more_room():
    world = boxes(FLOOR)
    sizes = []
    for _ in range(200):
        world.remove(world.add(CUBE))
        sizes.append(len(world._scene.view.nodes) + len(world._scene.view.triangles))
    assert sizes[-1] == sizes[1]


def test_degenerate_and_repeated_triangles_are_harmless():
    flat = [[(0, 0, 0)] * 3, [(0, 0, 0), (1, 1, 1), (2, 2, 2)]]
    world = soup(flat, np.tile(CUBE[:1], (3000, 1, 1)))
    assert world.raycast((0.2, 0.7, 5), (0, 0, -1)).normal == (0, 0, 1)


def test_removing_a_part_frees_the_ropes_and_the_feet_on_it():
    world = boxes(FLOOR)
    beam = world.add(CUBE + np.array([0, 0, 20]))
    walker, hanger = standing(world), hang(10, anchor=(0.5, 0.5, 20), world=world)
    assert hanger.step().ropes[0].part is beam
    assert walker.state.footing is world.parts[0]
    world.remove(beam)
    world.remove(world.parts[0])
    assert [event.reason for event in hanger.step().events] == ["part_removed"]
    assert walker.step().mode == "air"
    with pytest.raises(ValueError, match="not in this world"):
        world.remove(beam)


def test_a_part_added_in_the_way_is_solid_at_once():
    world = sl.World.empty()
    hero = sl.Swinger(world, (0.5, -1, 0.5), (0, 10, 0), tuning=PHYSICAL)
    hero.step()
    world.add(CUBE)
    assert play(hero, 0.2)[-1].position.y == approx(-REACH)


def test_a_part_may_take_no_web():
    world = sl.World.empty()
    world.add(CUBE * 9 + (-4, 10, -4), takes_web=False)
    state = sl.Swinger(world, (0, 0, 0), tuning=PHYSICAL).step(HOLD)
    assert [event.reason for event in state.events] == ["takes_no_web"]


def test_the_world_keeps_its_own_copy():
    corners = CUBE.copy()
    world = soup(corners)
    corners += 5
    assert (world.triangles == CUBE).all()
    with pytest.raises(ValueError, match="read-only"):
        world.triangles[0] = 0


def test_spawn_is_outdoors_on_something():
    world = avenue()
    assert play(sl.Swinger(world), 1)[-1].position == approx(world.spawn)
    assert world.raycast(world.spawn, (0, 0, 1)) is None
    assert world.raycast(world.spawn, world.spawn_facing, 30) is None


@pytest.mark.parametrize(
    ("make", "complaint"),
    [
        (lambda: sl.World.from_boxes([(0, 0, 0)], [(1, -1, 1)]), "Swap"),
        (lambda: sl.World.from_boxes([(0, 0, 0)] * 2, [(1, 1, 1)]), "2 lows but 1 highs"),
        (lambda: sl.World.from_triangles(np.eye(3), [(1, 2, 3)]), "subtract 1"),
        (lambda: sl.World.from_triangles(np.eye(3), [(0, 1, 2, 0)]), r"\(n, 3\)"),
        (lambda: sl.World.from_triangles(np.eye(3) * np.nan, [(0, 1, 2)]), "finite"),
        (lambda: sl.World.empty().add([[(0, 0, 0), (1, 1)]]), "regular array"),
        (lambda: sl.World.empty().raycast((0, 0, 0), (0, 0, 0), 1), "zero"),
        (lambda: sl.World.empty().raycast((0, 0, 0), (0, 0, 1), math.nan), "finite"),
        (lambda: sl.World.empty().spherecast((0, 0, 0), (0, 0, 1), 1, -1), "at least 0"),
        (lambda: sl.World.empty().locate(lon=0, lat=0), "loaded map"),
        (lambda: sl.World.city(seed=1.5), "whole number"),
    ],
)
def test_bad_input_names_its_cause(make, complaint):
    with pytest.raises(sl.SilklineError, match=complaint):
        make()
