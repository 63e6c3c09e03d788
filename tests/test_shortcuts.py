"""Each way round some of a tick's work gives what the long way does."""

import math

import naive
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scenes import ARCADE, FLOOR, PHYSICAL, boxes, soup

import silkline as sl
from silkline._core import stepping
from silkline._core.collision import bvh, outlook, volleys
from silkline._core.collision.geometry import Capsule
from silkline._core.collision.queries import cast, nearest
from silkline._core.collision.room import room_at
from silkline._core.collision.slide import FLYING, slide
from silkline._core.maths import quaternion
from silkline._core.model.body import capsule_of
from silkline._core.motion import rubbing, stages
from silkline._core.motion.fly import plan_move
from silkline._core.ropes import solving
from silkline._core.roster import FullBody
from silkline.crowd import _turns

SEEDS = st.integers(0, 2**32)


def vector(values):
    return sl.Vec3(*np.asarray(values, float).tolist())


@given(SEEDS, st.sampled_from([0, 1, 3, 40, 300]), st.sampled_from([0.5, 30.0]))
def test_a_cast_from_an_outlook_meets_what_it_would_from_the_root(seed, count, size):
    # Large triangles overlap so much that more boxes hold the point than an outlook can open.
    dice = np.random.default_rng(seed)
    triangles = dice.uniform(-9, 9, (count, 1, 3)) + dice.normal(size=(count, 3, 3)) * size
    view = (soup(triangles) if count else sl.World.empty())._scene.view
    point = dice.uniform(-9, 9, 3)
    near = outlook.looking_from(view, vector(point), dice.uniform(1, 9), outlook.new_outlooks()[0])
    for shape in (Capsule(0.0, 0.0), Capsule(0.4, 0.5)) * 2:
        start, end = point + dice.uniform(-4, 4, (2, 3))
        way = shape, vector(start), vector(end - start)
        assert cast(near, *way) == cast(view, *way)


LONE_FACES = {
    "wall": [(12, -200, 0), (12, 200, 0), (12, 200, 90), (12, -200, 90)],
    "roof": [(-200, -200, 60), (200, -200, 60), (200, 200, 60), (-200, 200, 60)],
    "floor": [(-200, -200, 0), (200, -200, 0), (200, 200, 0), (-200, 200, 0)],
}


@pytest.mark.parametrize("count", [1, 2])
@pytest.mark.parametrize("face", LONE_FACES)
def test_a_world_of_one_face_rides_as_it_does_with_another_far_away(face, count):
    # Alone, the face is the whole tree: a leaf, with no branch over it.
    triangles = np.array(LONE_FACES[face], float)[[[0, 1, 2], [0, 2, 3]][:count]]
    worlds = soup(triangles), soup(triangles, np.eye(3)[None] + 5000)
    alone, other = (sl.Swinger(world, (0, -60, 30), (0, 15, 0)) for world in worlds)
    wish, modes = sl.Input(move=(0, 1), swing=True), set()
    for _ in range(400):
        state = alone.step(wish)
        assert state.position == other.step(wish).position
        assert bytes(alone._body.senses) == bytes(other._body.senses)
        modes.add(state.mode)
    assert ("ground" if face == "floor" else "swing") in modes


@given(SEEDS, st.sampled_from([0.0, 0.5]), st.sampled_from([0.4, 3.0]))
def test_the_room_at_a_place_is_never_overstated_and_is_exact_when_small(seed, half_spine, exact):
    dice = np.random.default_rng(seed)
    view = soup(dice.uniform(-9, 9, (30, 1, 3)) + dice.normal(size=(30, 3, 3)) * 2)._scene.view
    for place in map(vector, dice.uniform(-9, 9, (9, 3))):
        true = nearest(view, place, half_spine, 6.0).measure
        assert (
            min(true, exact) - 1e-9 <= room_at(view, place, half_spine, exact, 6.0) <= true + 1e-9
        )


def test_a_town_and_its_ground_share_a_root_and_are_still_met_as_parts_come_and_go():
    dice, world = np.random.default_rng(0), sl.World.empty()
    town = world.add(dice.uniform(-30, 30, (bvh.TOWN_SIZE, 1, 3)) + dice.normal(size=(1, 3, 3)) * 3)
    origins, ways = dice.uniform(-20, 20, (40, 3)), dice.normal(size=(40, 3))

    def assert_all_are_met():
        moves, triangles = ways / np.linalg.norm(ways, axis=1, keepdims=True) * 99, world.triangles
        shares = [
            naive.ray_fractions(*ray, triangles).min() for ray in zip(origins, moves, strict=True)
        ]
        assert world.raycast_many(origins, ways, 99).distances / 99 == pytest.approx(shares)

    world.add_box((-99, -99, -32), (99, 99, -31))
    view = world._scene.view
    assert all(view.branches[view.root].children[slot].number for slot in range(4))
    assert_all_are_met()
    wall = world.add_box((25, -50, -50), (26, 50, 50))
    for part in (wall, town):
        assert_all_are_met()
        world.remove(part)
    assert_all_are_met()


def assert_each_meets_what_it_would_alone(world, origins, ways, rows):
    hits = world.raycast_many(origins, ways)
    distances, parts = hits.distances, hits.parts
    for row in rows:
        hit = world.raycast(origins[row], ways[row])
        assert (distances[row], parts[row]) == (
            (hit.distance, hit.part) if hit else (math.inf, None)
        )


@given(SEEDS, st.integers(0, 3), st.sampled_from([0.0, 1e6]))
def test_a_volley_settles_ties_and_grazes_as_lone_rays_do(seed, count, offset):
    # On a grid, rays run along faces and through edges, and parts share faces.
    dice, world = np.random.default_rng(seed), sl.World.empty()
    for low in dice.integers(-2, 2, (count * 4, 3)) + offset:
        world.add_box(low, low + dice.integers(1, 3, 3))
    origins, ways = dice.integers(-4, 5, (60, 3)) + offset, dice.integers(-2, 3, (60, 3)) * 1.0
    ways[~ways.any(axis=1)] = -0.0, 0.0, -1.0
    assert_each_meets_what_it_would_alone(world, origins, ways, range(60))


@given(SEEDS, st.sampled_from([0.0, 1e5]), st.sampled_from([1.0, 1e-4]))
def test_a_volley_judges_rays_that_all_but_touch_an_edge_as_lone_rays_do(seed, offset, width):
    dice = np.random.default_rng(seed)
    a, along, across = dice.normal(size=(3, 3)) * 20
    corners = np.array([a, a + along, a + along * dice.normal() + across * width]) + offset
    edges, shares = dice.integers(3, size=60), dice.choice([0, 0.3, 1], (60, 1))
    goals = corners[edges] * shares + corners[edges - 1] * (1 - shares)
    goals += dice.normal(size=(60, 3)) * 10.0 ** dice.uniform(-12, -6, (60, 1))
    origins = goals + dice.normal(size=(60, 3)) * 50
    assert_each_meets_what_it_would_alone(soup([corners]), origins, goals - origins, range(60))


def test_volleys_whose_lists_outgrow_their_room_lose_no_ray():
    # Every ray is in one octant and meets every box, and they fill more than one volley.
    dice, count = np.random.default_rng(0), volleys.MOST_RAYS + 99
    world = soup(dice.normal(size=(300, 3, 3)) * 30)
    origins, ways = dice.uniform(-1, 1, (count, 3)), dice.uniform(0.1, 1, (count, 3))
    assert_each_meets_what_it_would_alone(world, origins, ways, range(0, count, 7))


@given(SEEDS)
def test_a_body_that_rubs_on_a_face_slides_as_a_sweep_would_take_it(seed):
    dice, knobs = np.random.default_rng(seed), PHYSICAL._packed
    across, along, normal = np.linalg.qr(dice.normal(size=(3, 3)))[0]
    wall = np.array([-across - along, across - along, along]) * 9
    clutter = dice.uniform(-9, 9, (6, 1, 3)) + dice.normal(size=(6, 3, 3))
    view, body = soup(np.vstack([[wall], clutter]))._scene.view, FullBody.blank()
    shape = capsule_of(knobs)
    body.position = vector(normal * (shape.radius + shape.half_spine * abs(normal[2])))
    body.touch.is_blocked, body.touch.normal = True, vector(normal)
    drift = (across * dice.normal() + along * dice.normal()) * 0.4
    for _ in range(25):
        move, velocity = vector(drift - normal * dice.uniform(0, 0.2)), vector(dice.normal(size=3))
        slid = rubbing.fly_through(view, knobs, body, move, velocity)
        assert slid == slide(view, shape, body.position, move, velocity, FLYING)
        body.position = slid.position


@pytest.mark.parametrize("seed", range(6))
def test_a_body_that_forgets_its_room_on_every_tick_goes_the_same_way(city, seed):
    dice, tuning = np.random.default_rng(seed), ARCADE.replace({"assist.strength": seed % 2})
    start = city.spawn + sl.Vec3(0, 0, 40)
    knowing, forgetful = (sl.Swinger(city, start, (0, 15, 0), tuning=tuning) for _ in range(2))
    for _ in range(60):
        look = (*dice.normal(size=2), 0.7)
        wish = sl.Input(move=(dice.uniform(-1, 1), 1), look=look, swing=dice.random() < 0.7)
        for _ in range(12):
            body = forgetful._body
            body.clearance_revision = body.ropes[0].leeway.revision = 0
            body.ropes[1].leeway.revision = body.face.revision = 0
            assert knowing.step(wish).position == forgetful.step(wish).position


@pytest.mark.parametrize("ticks", [1, 40])
def test_a_crowd_that_is_stepped_by_neighbours_gives_each_row_its_own_ride(
    city, ticks, monkeypatch
):
    monkeypatch.setattr(sl.crowd, "BLOCK", 5000 if ticks == 1 else 100)
    dice, count = np.random.default_rng(0), _turns.FEWEST
    starts, looks = city.spawn + dice.uniform(-99, 99, (count, 3)) * (0.05, 1, 0), np.eye(3)[1]
    starts[:, 2], looks = 40, looks + dice.normal(size=(count, 3)) * 0.2
    whole, part = sl.Crowd(city, starts), sl.Crowd(city, starts[::9])
    whole.look, part.look = looks, looks[::9]
    whole.move = part.move = 0, 1
    whole.swing = part.swing = True
    for _ in range(160 // ticks):
        whole.step(ticks, threads=2)
        part.step(ticks)
        assert (whole.happened("attach")[::9] == part.happened("attach")).all()
    assert (np.diff(whole._turns.rows(0, count)) != 1).any()
    assert (whole.positions[::9] == part.positions).all()
    assert (whole.rotations[::9] == part.rotations).all()


def test_a_post_that_is_added_beside_a_rubbing_body_still_stops_it():
    world = boxes(FLOOR, ((-9, -90, 0), (0, 30, 200)))
    hero = sl.Swinger(world, (0.41, 0, 20), (0, 6, 0), tuning=PHYSICAL)
    hero.attach((0.05, 0, 40))
    for _ in range(5):
        hero.step()
    assert hero._body.face.room > 4
    world.add_box((0, 1.5, 18), (2, 2, 20.5))
    assert max(hero.step().position.y for _ in range(60)) < 1.5 - 0.4


@given(SEEDS, st.sampled_from([ARCADE, PHYSICAL]), st.booleans())
def test_a_plain_rope_obeys_the_law_of_any_rope(seed, tuning, is_assisted):
    dice, knobs = np.random.default_rng(seed), tuning._packed
    hero = sl.Swinger(sl.World.empty(), (0, 0, 0), dice.normal(size=3) * 20, tuning=tuning)
    hero.attach(dice.normal(size=3) * 5 + (0, 0, 25))
    rope, command = hero._body.ropes[1], sl.Input(move=(0, 1), reel=dice.integers(-1, 2))._packed
    rope.assisted, rope.length = is_assisted, rope.length + dice.choice([-0.1, 0, 0.01, 1])

    def stepped(is_plain):
        body = FullBody.copy_of(bytes(hero._body))
        kick = stages.gather_forces(knobs, body, command, knobs.tick)
        assert body.has_plain_rope
        body.has_plain_rope = is_plain
        body.position += plan_move(knobs, body, kick, knobs.tick)
        excess, held = solving.hold(knobs, body, knobs.tick), body.ropes[1]
        return body.position, body.velocity, excess, held.length, held.tension, body.forces.tension

    assert stepped(True) == stepped(False)


@given(SEEDS, st.floats(0, math.pi), st.floats(0, 1), st.sampled_from([0.06, 1.0, math.inf]))
def test_a_turn_is_its_share_of_the_angle_up_to_the_limit(seed, angle, share, most):
    dice = np.random.default_rng(seed)
    start, axis = quaternion.from_turn(vector(dice.normal(size=3))), dice.normal(size=3)

    def turned(radians):
        turn = quaternion.from_turn(vector(axis * radians / np.linalg.norm(axis)))
        return quaternion.product(turn, start)

    angle *= dice.choice([0.15, 0.99])
    result = quaternion.turn_toward(start, turned(angle), share, most)
    assert result == pytest.approx(turned(min(angle * share, most)), abs=1e-5)
    assert np.linalg.norm(result) == pytest.approx(1, abs=1e-15)


@given(SEEDS)
def test_an_inputs_look_is_normalised_once_and_for_all(seed):
    dice = np.random.default_rng(seed)
    look = sl.Input(look=dice.normal(size=3) * 10 ** dice.uniform(-200, 9)).look
    assert np.linalg.norm(look) == pytest.approx(1, abs=3e-15)
    assert sl.Input(look=look).look == look


@pytest.mark.parametrize("column", ["move", "look", "aim_at", "reel", "external_forces"])
def test_input_that_is_spoilt_after_its_check_leaves_the_bodies_finite(monkeypatch, column):
    crowd, step_rows = sl.Crowd(boxes(FLOOR), [(0, 0, 9)] * 3), stepping.step_rows
    crowd.aiming = crowd.swing = True
    # With a moving part, the check is a call of its own.
    crowd.world.add_box((9, 9, 9), (10, 10, 10)).set_motion((1, 0, 0))

    def spoil_and_step(*memory):
        getattr(crowd, column)[1] = math.nan
        step_rows(*memory)

    monkeypatch.setattr(stepping, "step_rows", spoil_and_step)
    crowd.step(5)
    assert np.isfinite(np.hstack([crowd.positions, crowd.velocities, crowd.rotations])).all()
