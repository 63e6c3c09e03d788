"""Parts that move: they carry the body, push it, and never pass through it."""

import copy
import math
import pickle

import numpy as np
import pytest
from naive import Auditor
from pytest import approx
from scenes import (
    ARCADE,
    FLOOR,
    FORWARD,
    HOLD,
    IDLE,
    PHYSICAL,
    REACH,
    STANDING,
    G,
    Run,
    boxes,
    hang,
    play,
    quad,
    standing,
)

import silkline as sl

JUMP = sl.Input(jump=True)
DECK = ((-12, -12, -1), (12, 12, 0))


def about_z(degrees):
    return math.cos(math.radians(degrees) / 2), 0, 0, math.sin(math.radians(degrees) / 2)


class Stage:
    """A world whose parts are driven by `set_motion`, or by `move_to` before each tick."""

    def __init__(self, way, rate):
        self.way, self.rate, self.world, self.motions = way, rate, sl.World.empty(), {}
        self.tuning = PHYSICAL.replace({"tick_rate": rate})

    def standing(self, x=0.0, y=0.0, floor=0.0):
        return standing(self.world, x, y, floor, self.tuning)

    def drive(self, part, velocity=(0, 0, 0), turning=0):
        if self.way == "set_motion":
            part.set_motion(velocity, (0, 0, turning))
        else:
            self.motions[part] = sl.Vec3(*velocity), turning

    def play(self, hero, seconds, input=IDLE):
        def move_parts(state):
            for part, (velocity, turning) in self.motions.items():
                w, _, _, z = part.rotation
                degrees = math.degrees(2 * math.atan2(z, w)) + turning / self.rate
                part.move_to(part.position + velocity / self.rate, about_z(degrees))
            return input(state) if callable(input) else input

        return play(hero, seconds, move_parts)


@pytest.fixture(
    params=[(way, rate) for way in ("set_motion", "move_to") for rate in (30, 60, 120)], ids=str
)
def stage(request):
    return Stage(*request.param)


def test_a_spinning_disc_keeps_a_body_at_its_radius(stage):
    disc, hero = stage.world.add_box(*DECK), stage.standing(9)
    stage.drive(disc, turning=360)
    run = stage.play(hero, 10)
    assert np.hypot(*run.positions[:, :2].T) == approx(9, abs=1e-6)
    assert run[-1].position == approx((9, 0, STANDING), abs=1e-6)
    assert run.velocities[1:] == approx(np.diff(run.positions, axis=0) * stage.rate, abs=1e-6)


@pytest.mark.parametrize("lean", ["frame", "euler"])
def test_the_facing_turns_with_the_deck(stage, lean):
    stage.tuning = stage.tuning.replace({"lean.law": lean})
    deck, hero = stage.world.add_box(*DECK), stage.standing(3)
    stage.drive(deck, turning=90)
    assert stage.play(hero, 1)[-1].forward == approx((-1, 0, 0), abs=1e-6)


@pytest.mark.parametrize("velocity", [(4, 0, 0), (0, 0, 3), (60, 0, -40)])
def test_a_floor_that_reverses_never_loses_the_feet(stage, velocity):
    deck, hero, run = stage.world.add_box(*DECK), stage.standing(2), Run()
    for way in (1, -1, 1, 0):
        stage.drive(deck, np.multiply(velocity, way))
        run += stage.play(hero, 0.5)
        assert run[-1].position - deck.position == approx((2, 0, STANDING), abs=1e-6)
        assert run[-1].velocity == approx(np.multiply(velocity, way), abs=1e-6)
    assert run.modes == {"ground"} and not any(state.events for state in run)


@pytest.mark.parametrize("preset", ["physical", "arcade"])
def test_a_jump_on_a_deck_comes_down_on_the_same_spot(stage, preset):
    stage.tuning = sl.Tuning.preset(preset).replace({"tick_rate": stage.rate})
    deck, hero = stage.world.add_box(*DECK), stage.standing()
    stage.drive(deck, (10, 0, 0))
    stage.play(hero, 0.2)
    run = Run(stage.play(hero, 0.1, JUMP) + stage.play(hero, 3))
    assert run.velocities[:, 0] == approx(10)
    assert run[-1].position - deck.position == approx((0, 0, STANDING), abs=1e-6)
    assert [event.part for event in run.events("land")] == [deck]


@pytest.mark.parametrize("rise", [-3, 3])
def test_a_jump_gains_a_lifts_rise_but_loses_none_of_its_fall(stage, rise):
    lift, hero = stage.world.add_box(*DECK), stage.standing()
    stage.drive(lift, (0, 0, rise))
    stage.play(hero, 0.2)
    speed = stage.play(hero, 1 / stage.rate, JUMP)[0].velocity.z + G / stage.rate
    assert speed == approx(PHYSICAL.jump.speed + max(rise, 0))


def test_a_fast_lift_catches_a_falling_body(stage):
    lift = stage.world.add(quad((-9, -9, 0), (9, -9, 0), (9, 9, 0), (-9, 9, 0)))
    hero = sl.Swinger(stage.world, (0, 0, 20), (0, 0, -20), tuning=stage.tuning)
    stage.drive(lift, (0, 0, 30))
    run = stage.play(hero, 2)
    (landing,) = run.events("land")
    assert landing.speed == approx(50 + G * landing.time, abs=G / stage.rate + 1e-6)
    assert (run[-1].footing, run[-1].velocity) == (lift, approx((0, 0, 30)))
    assert run[-1].position.z == approx(60 + STANDING)


@pytest.mark.parametrize("has_floor", [True, False])
@pytest.mark.parametrize("speed", [2, 20, 200])
def test_a_thin_wall_pushes_an_idle_body_at_its_own_speed(stage, speed, has_floor):
    stage.world.add_box((-9, -9, -1 - 99 * (not has_floor)), (999, 9, -99 * (not has_floor)))
    wall = stage.world.add(quad((0, -9, -99), (0, 9, -99), (0, 9, 9), (0, -9, 9)))
    hero = sl.Swinger(stage.world, (1.03, 0, STANDING), tuning=stage.tuning)
    stage.drive(wall, (speed, 0, 0))
    run = stage.play(hero, 2)
    gaps = run.positions[:, 0] - speed * run.column("time")
    assert gaps.min() > REACH - 1e-6 and gaps[stage.rate // 2 :] == approx(REACH, abs=1e-6)
    assert run.velocities[stage.rate // 2 :, 0] == approx(speed)
    assert [(event.part, event.speed) for event in run.events("hit")] == [(wall, approx(speed))]


@pytest.mark.parametrize("turning", [90, 2000])
def test_a_swinging_door_pushes_the_body_round(stage, turning):
    stage.world.add_box(*FLOOR)
    door = stage.world.add(quad((0, 0, 0), (50, 0, 0), (50, 0, 9), (0, 0, 9)))
    hero = stage.standing(3, 1)
    stage.drive(door, turning=turning)
    run = stage.play(hero, 60 / turning)
    bearings = np.degrees(np.arctan2(run.positions[:, 1], run.positions[:, 0]))
    assert (bearings > turning * (run.column("time") - 1 / stage.rate)).all()
    assert len(run.events("hit")) == 1


@pytest.mark.parametrize("speed", [0.5, 30])
@pytest.mark.parametrize("gap", [1.7, 1.0, 0.3, 0.1, 0, -0.5])
@pytest.mark.parametrize("from_below", [False, True])
def test_a_press_crushes_once_and_lets_go(stage, from_below, gap, speed):
    floor, press = stage.world.add_box(*DECK), stage.world.add_box((-3, -3, 2), (3, 3, 6))
    hero, run, seconds = stage.standing(), Run(), math.ceil((2 - gap) / speed * 30) / 30
    mover, closing = (floor, 1) if from_below else (press, -1)
    for way in (closing, 0, -closing, 0):
        stage.drive(mover, (0, 0, way * (2 - gap) / seconds))
        run += stage.play(hero, seconds if way else 0.5)
        x, y, z = run[-1].position
        is_beside = max(abs(x), abs(y)) > 3
        assert floor.position.z < z and (z < press.position.z + 2 or is_beside)
    assert [event.part for event in run.events("crush")] == [mover]
    # With no gap left at all, it has been squeezed out at the side.
    assert is_beside == (gap <= 0) and (is_beside or (x, y) == approx((0, 0), abs=1e-6))
    assert stage.play(hero, 2)[-1].position.z == approx(STANDING)
    assert stage.play(hero, 0.5, FORWARD)[-1].position.y > y + 2


def test_a_press_that_leaves_no_way_out_goes_through_the_body_and_still_lets_go(stage):
    stage.world.add_box((-2, -2, 0), (2, 2, 30))
    press, hero = stage.world.add_box((-3, -3, 2), (3, 3, 6)), stage.standing()
    press.move_to((0, 0, -2.5), seconds=0.5)
    run = play(hero, 1)
    press.move_to((0, 0, 0), seconds=0.5)
    run = Run(run + play(hero, 1))
    assert len(run.events("crush")) == 1 and run.positions[:, 2].min() > 0
    assert run[-1].position == approx((0, 0, STANDING))
    assert play(hero, 1, JUMP).events("hit")[0].part == press


def test_a_teleport_on_the_spot_does_not_shut_the_body_into_a_press(stage):
    stage.world.add_box((-2, -2, 0), (2, 2, 30))
    press, hero = stage.world.add_box((-3, -3, 2), (3, 3, 6)), stage.standing()
    press.move_to((0, 0, -3), seconds=0.5)
    hero.teleport(play(hero, 1)[-1].position)
    press.move_to((0, 0, 0), seconds=0.5)
    assert play(hero, 2)[-1].position == approx((0, 0, STANDING))


@pytest.mark.parametrize("seed", range(40))
def test_a_body_that_is_put_into_a_closing_gap_stays_between_its_sides(seed):
    dice, world = np.random.default_rng(seed), sl.World.empty()
    tilt = dice.choice([0, math.pi / 2, dice.uniform(0, math.pi)])
    turn = math.cos(tilt / 2), math.sin(tilt / 2), 0, 0
    across = np.array([0, -math.sin(tilt), math.cos(tilt)])
    under, over = dice.uniform(0.02, 0.4), dice.uniform(0.02, 0.07)
    bed = world.add_box((-30, -30, -2), (30, 30, 0), position=-across * under, rotation=turn)
    press = world.add_box((-30, -30, 0), (30, 30, 2), position=across * over, rotation=turn)
    # One tick closes the gap to 4 cm, which still has room for a crushed body.
    press.set_motion(-across * (under + over - 0.04) * ARCADE.tick_rate)
    height = np.dot(sl.Swinger(world, (0, 0, 0)).step().position, across)
    assert np.dot(bed.position, across) < height < np.dot(press.position, across)


def test_a_press_that_stops_at_the_bodys_height_does_not_crush_and_a_crushed_body_can_crawl(stage):
    stage.world.add_box(*DECK)
    press, hero = stage.world.add_box((-2, -2, 2), (2, 2, 6)), stage.standing()
    press.move_to((0, 0, -0.195), seconds=0.2)
    assert not play(hero, 0.5).events("crush")
    press.move_to((0, 0, -1.4), seconds=0.2)
    run = play(hero, 2.5, lambda state: FORWARD if state.time > 0.8 else IDLE)
    assert len(run.events("crush")) == 1
    assert run[-1].position.y > 2 + REACH and run[-1].position.z == approx(STANDING)


@pytest.mark.parametrize("preset", ["physical", "arcade", "classic"])
def test_a_swing_from_an_airship_is_a_swing_from_a_still_one(stage, preset):
    tuning, velocity = sl.Tuning.preset(preset).replace({"tick_rate": stage.rate}), sl.Vec3(8, 3, 1)
    ship = stage.world.add_box((-5, -5, 0), (5, 5, 3))
    stage.drive(ship, velocity)
    carried = hang(20, 50, velocity, tuning, world=stage.world)
    expected = play(hang(20, 50, tuning=tuning, world=boxes(((-5, -5, 0), (5, 5, 3)))), 6, FORWARD)
    run = stage.play(carried, 6, FORWARD)
    assert run.positions - np.outer(run.column("time"), velocity) == approx(
        expected.positions, abs=1e-6
    )
    assert (run[-1].ropes[0].anchor, run[-1].ropes[0].part) == (approx(ship.position), ship)


def on_a_train(stage, speed, start, velocity, scene):
    """The run as the train sees it."""
    world = stage.world = sl.World.empty()
    stage.motions.clear()
    train = world.add_box((0, -60, -9), (4, 60, 30))
    stage.drive(train, (0, speed, 0))
    hero = sl.Swinger(world, start, velocity, tuning=ARCADE.replace({"tick_rate": stage.rate}))
    hero._body.frame.velocity, hero.velocity = (0, speed, 0), np.add(velocity, (0, speed, 0))
    run = scene(hero, train)
    return run, run.positions - np.outer(run.column("time"), (0, speed, 0)), train


@pytest.mark.parametrize("move", ["wall", "perch", "wrap"])
def test_each_move_goes_on_a_train_as_on_a_building(stage, move):
    def scene(hero, train):
        if move == "wall":
            return stage.play(hero, 1.5, sl.Input(move=(0.3, 1), look=(1, 0, 0)))
        hero.zip_to((0, 5, 29)) if move == "perch" else hero.attach((2, 0, 30), length=14)
        return stage.play(hero, 4)

    start = (-3, 0, 31.5) if move == "wrap" else (-3, 0, 10)
    velocity = (12, 0, 3) if move == "wall" else (0, 0, 0)
    _, expected, _ = on_a_train(stage, 0, start, velocity, scene)
    run, seen, train = on_a_train(stage, 25, start, velocity, scene)
    assert seen == approx(expected, abs=1e-4)
    assert run.events({"wall": "wall_run"}.get(move, move))[0].part == train
    assert {state.wall for state in run if state.mode == "wall"} == (
        {train} if move == "wall" else set()
    )


@pytest.mark.parametrize("speed", [3, 60])
def test_a_moving_beam_bends_a_still_rope(stage, speed):
    beam = stage.world.add_box((-9, -1.2, -10.1), (9, -1, -10))
    hero = hang(30, tuning=stage.tuning, world=stage.world)
    stage.drive(beam, (0, speed, 0))
    run = stage.play(hero, 6 / speed)
    (rope,) = run[-1].ropes
    assert run.events("wrap")[0].part == beam and rope.points[1].y == approx(5, abs=0.02)
    assert np.linalg.norm(np.diff(rope.points, axis=0), axis=1).sum() == approx(
        30, abs=0.02 * speed
    )


def test_a_rope_that_a_part_tears_from_a_held_body_is_let_go(stage):
    stage.world.add_box((-9, -9, -15), (9, 9, -14))
    ship = stage.world.add_box((-1, -1, 0), (1, 1, 1))
    hero = hang(20, tuning=stage.tuning, world=stage.world)
    stage.drive(ship, (0, 0, 5))
    run = stage.play(hero, 3)
    assert [event.reason for event in run.events("release")] == ["overstretched"]
    assert run.positions[:, 2].max() < -15


def lift_and_riders():
    world = boxes(FLOOR)
    lift = world.add_box((-4, -4, 0), (4, 4, 1))
    lift.set_motion((1, 0, 2), (0, 0, 40))
    places = [(x, 0, 1 + STANDING) for x in (-2, 2, 3)]
    return world, [
        sl.Swinger(world, places[0]),
        sl.Swinger(world, places[1]),
        sl.Crowd(world, places[2:]),
    ]


def ride_for(rider, first, ticks):
    for tick in range(first, first + ticks):
        buttons = {"move": (0, 0.2), "jump": tick % 150 < 5}
        if isinstance(rider, sl.Crowd):
            rider.move, rider.jump = buttons.values()
            rider.step()
        else:
            rider.step(sl.Input(**buttons))
    return rider.state(0) if isinstance(rider, sl.Crowd) else rider.state


@pytest.mark.parametrize("seed", range(4))
def test_riders_see_one_motion_in_whatever_order_they_are_stepped(seed):
    dice, (world, riders), done = np.random.default_rng(seed), lift_and_riders(), 0
    while done < 500:
        ticks = int(dice.choice([1, 2, 7, 30, 110]))
        together = {index: ride_for(riders[index], done, ticks) for index in dice.permutation(3)}
        done += ticks
    assert world.time == approx(done / 120)
    assert together == {index: ride_for(lift_and_riders()[1][index], 0, done) for index in range(3)}


@pytest.mark.parametrize("paused", [0.4, 5])
def test_a_rider_that_is_left_behind_rejoins_on_its_lift(paused):
    world, (one, other, _) = lift_and_riders()
    lift = world.parts[1]
    one.step(), other.step()
    play(one, paused)
    for _ in range(150):
        one.step(), other.step()
    assert other.state.footing == lift
    assert math.dist(other.state.position, lift.position + (0, 0, 1 + STANDING)) == approx(
        2, abs=0.02
    )
    assert world.time == approx(one.state.time, abs=0.01)


@pytest.mark.parametrize("fps", [24, 50, 90, 144, 500])
def test_a_part_moved_every_frame_has_a_steady_speed(fps):
    world = sl.World.empty()
    deck, hero = world.add_box(*DECK), standing(world)
    for frame in range(1, fps + 1):
        deck.move_to((7 * frame / fps, 0, 0))
        state = hero.advance(1 / fps)
        if frame > fps // 4:
            assert state.velocity == approx((7, 0, 0))
            assert state.position - deck.pose_at(state).position == approx((0, 0, STANDING))


@pytest.mark.parametrize("seed", range(4))
def test_uneven_frames_do_not_shake_a_deck_or_its_camera_or_its_prediction(seed):
    dice, world, time = np.random.default_rng(seed), sl.World.empty(), 0.0
    deck, hero, camera = world.add_box(*DECK), standing(world), sl.ChaseCamera(world)
    for seconds in dice.choice([0.002, 0.015, 0.017, 0.02, 0.1], 150):
        time += seconds
        deck.move_to((30 * time, 0, 0))
        assert deck.position.x <= 30 * time
        state = hero.advance(seconds)
        view = camera.update(state, seconds)
        assert time < 0.3 or state.velocity == approx((30, 0, 0))
    assert (view.look.x, view.fov) == approx((0, camera.fov), abs=0.01)
    saved, foreseen = world.snapshot(), hero.predict(3, JUMP)
    assert foreseen.landing.x == approx(hero.state.position.x + 30 * foreseen.landing_time)
    assert world.snapshot() == saved


@pytest.mark.parametrize("speed", [2, 30])
@pytest.mark.parametrize("height", [0.05, 0.2, 0.3, 0.6])
def test_a_low_part_pushes_or_passes_under_the_feet_and_never_throws(stage, height, speed):
    stage.world.add_box(*FLOOR)
    bar, hero = stage.world.add_box((-9, -9, 0), (-1, 9, height)), stage.standing()
    stage.drive(bar, (speed, 0, 0))
    run = stage.play(hero, 3)
    assert run.velocities[:, 0].max() <= speed + 1e-6 and len(run.events("hit")) <= 1
    assert np.diff(run.positions[:, 0]).max() * stage.rate <= 1.04 * speed


@pytest.mark.parametrize("degrees", [3, 10])
def test_a_closing_wedge_crushes_once(stage, degrees):
    stage.world.add_box(*FLOOR), stage.world.add_box((1, -99, 0), (2, 99, 99))
    wall = stage.world.add_box(
        (-1, -99, 0), (0, 99, 99), position=(-1, 0, 0), rotation=about_z(degrees)
    )
    hero = stage.standing()
    stage.drive(wall, (2, 0, 0))
    assert len(stage.play(hero, 4).events("crush")) == 1


def test_a_slack_rope_to_a_passing_part_drags_nobody():
    def fall(speed):
        world = sl.World.empty()
        world.add_box((-1, -1, 9), (1, 1, 10)).set_motion((speed, 0, 0))
        hero = sl.Swinger(world, (0, 0, 0))
        hero.attach((0, 0, 9), length=100)
        return play(hero, 1).positions

    assert fall(60) == approx(fall(0))


@pytest.mark.parametrize("floor_first", [True, False])
def test_a_turntable_flush_with_the_floor_carries(stage, floor_first):
    parts = [stage.world.add_box(*box) for box in (FLOOR, DECK)[:: 1 if floor_first else -1]]
    hero = stage.standing(5)
    stage.drive(parts[floor_first], turning=90)
    run = stage.play(hero, 3)
    assert run[-1].footing == parts[floor_first] and run.speeds[-1] == approx(
        5 * math.pi / 2, rel=0.05
    )


def test_move_to_takes_its_seconds_and_then_rests():
    world = sl.World.empty()
    deck, hero = world.add_box(*DECK), standing(world)
    deck.move_to((0, 0, 6), about_z(90), seconds=2)
    play(hero, 1)
    assert (deck.position, deck.rotation) == (approx((0, 0, 3)), approx(about_z(45)))
    assert play(hero, 3)[-1].position == approx((0, 0, 6 + STANDING))
    assert deck.triangles[..., 2].max() == world.triangles[..., 2].max() == approx(6)


def test_a_teleport_gives_nobody_speed():
    world = boxes(((-99, -99, -3), (99, 99, -2)))
    deck, ship = world.add_box(*DECK), world.add_box((-1, -1, 30), (1, 1, 31))
    walker, hanger = standing(world), hang(9, anchor=(0, 0, 30), world=world)
    walker.step(), hanger.step()
    deck.teleport((50, 0, 0), about_z(30))
    ship.teleport((0, 0, 10))
    for _ in range(300):
        assert walker.step().velocity[:2] == (0, 0) and math.hypot(*hanger.step().velocity) < 1e-6
    assert walker.state.position.z == approx(STANDING - 2)
    assert hanger.state.position == approx((0, 0, 31))


def test_casts_the_search_and_predictions_see_a_part_where_it_is():
    world = sl.World.empty()
    ship = world.add_box((-5, -5, 0), (5, 5, 4), position=(0, 300, 30), owner="airship")
    hero = sl.Swinger(world, (0, 0, 0), tuning=ARCADE.replace({"body.gravity": 0}))
    assert hero.preview_anchor(HOLD).chosen is None
    ship.move_to((0, 25, 30), about_z(45), seconds=0.5)
    play(hero, 0.5)
    hit = world.raycast((0, 0, 31), (0, 1, 0))
    assert (hit.distance, hit.part.owner) == (approx(25 - 5 * math.sqrt(2)), "airship")
    assert world.trace(sl.Arc((0, 25, 50), (0, 0, 0))).point == approx((0, 25, 34))
    assert hero.preview_anchor(HOLD).chosen.anchor.z >= 30 - 1e-9

    ship.set_motion((0, -10, 0))
    hero.tuning = PHYSICAL
    hero.teleport((0, 5, 34 + STANDING + G * 2**2 / 2))
    foreseen = hero.predict(3)
    assert world.time == approx(0.5) and foreseen.landing_time == approx(2, abs=0.01)
    assert (foreseen.path[1:] == play(hero, 3).positions).all()


@pytest.mark.parametrize("seed", range(5))
def test_a_posed_copy_is_met_as_its_triangles_would_be(seed):
    dice, world = np.random.default_rng(seed), sl.World.empty()
    first = world.add(dice.normal(size=(30, 3, 3)) * 3, position=dice.normal(size=3))
    for _ in range(40):
        world.add_copy(first, position=dice.normal(size=3) * 20, rotation=dice.normal(size=4))
    world.remove(first)
    baked = sl.World.empty()
    baked.add(world.triangles)
    for start, way, radius in zip(*dice.normal(size=(2, 300, 3)) * 15, [0, 0.5] * 150, strict=True):
        hits = [each.spherecast(start, way, 80, radius) for each in (world, baked)]
        assert (hits[0] and hits[0].distance) == approx(hits[1] and hits[1].distance, abs=1e-6)
    assert world._scene._triangles.end == 30


@pytest.mark.parametrize("twin_of", [copy.deepcopy, lambda game: pickle.loads(pickle.dumps(game))])
def test_a_twin_of_a_moving_world_moves_apart_from_it(twin_of):
    world, (hero, *_) = lift_and_riders()
    play(hero, 0.5)
    lift, other_hero, other_world = twin_of((world.parts[1], hero, world))
    assert lift is other_world.parts[1]
    assert play(other_hero, 1, FORWARD) == play(hero, 1, FORWARD)
    lift.teleport((0, 0, 99))
    assert (lift.position.z, world.parts[1].position.z) == (99, approx(3))


@pytest.mark.parametrize(
    "call",
    [
        lambda part: part.move_to((0, 0)),
        lambda part: part.move_to((0, 0, math.nan)),
        lambda part: part.move_to("up!"),
        lambda part: part.move_to((0, 0, 1), (0, 0, 0, 0)),
        lambda part: part.move_to((0, 0, 1), seconds=-1.0),
        lambda part: part.set_motion(spin=90),
        lambda part: part.teleport((0, 0, 1), (0, 0, 1)),
        lambda part: part.pose_at(3),
    ],
)
def test_a_bad_order_is_refused_and_changes_nothing(call):
    world = boxes(DECK)
    before = world.snapshot()
    with pytest.raises(sl.SilklineError):
        call(world.parts[0])
    assert world.snapshot() == before


def test_a_pose_reads_the_same_just_after_another_part_is_added():
    world = sl.World.empty()
    part = world.add_box((0, 0, 0), (1, 1, 1), position=(1, 2, 3))
    part.set_motion((1, 0, 0), (10, 20, 30))
    sl.Swinger(world, (50, 0, 0)).advance(0.2)
    before = part.position, part.rotation
    twin = world.add_copy(part)
    assert (part.position, part.rotation) == before
    assert twin.position == before[0] and twin.rotation == approx(before[1])


@pytest.mark.parametrize("seed", range(8))
def test_a_body_thrown_from_a_fast_deck_into_a_still_wedge_stops_in_it(seed):
    dice, world = np.random.default_rng(seed), sl.World.empty()
    mouth, length, speed = dice.uniform(1, 3), dice.uniform(15, 60), dice.uniform(60, 100)
    for side in (-1, 1):
        a, b, top = np.array([(side * mouth, 32, -40), (0, 32 + length, -40), (0, 0, 80)])
        world.add([(a, b, b + top), (a, b + top, a + top)])
    deck = world.add_box((-1, -1, -1), (1, 1, 0), position=(0, 0, 2))
    tuning = PHYSICAL.replace({"tick_rate": 30})
    hero = sl.Swinger(world, (dice.uniform(-0.5, 0.5), 0, 2.91), tuning=tuning)
    play(hero, 0.1)
    deck.set_motion((0, speed, 0))
    play(hero, 0.1)
    hero.step(sl.Input(jump=True))
    deck.teleport((50, 0, 0))
    run = play(hero, 1.2)
    places = np.array([state.position for state in run])
    # It gets as far as where the gap is the body's width, and sinks in by no more than its skin.
    assert places[:, 1].max() == approx(32 + length * (1 - REACH / mouth), abs=1)
    assert Auditor(world.triangles).deepest_overlap(places) < 0.011
    assert not run.events("crush")
