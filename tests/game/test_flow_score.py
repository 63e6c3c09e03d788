"""What earns flow, what cannot farm it, and what ends it."""

import itertools
from dataclasses import replace

import numpy as np
import pytest
from flow_players import Timing, holding, mashing, ride

from silkline import Input, Swinger, Tuning, Vec3, World
from silkline.game.modes.free import FreeSwing, feats, flow
from silkline.game.modes.free.flow import Flow
from silkline.game.progress import load_progress
from silkline.game.session import Session
from silkline.levels import shapes
from silkline.levels.level import Kind, Level
from silkline.levels.spawn import Spawn
from silkline.levels.terrain.ground import Terrain
from silkline.riders.routes import routes_of

BUILDING, DECK = ((0, 0, 0), (40, 40, 30)), ((100, 0, 7), (110, 80, 8))


def town(**changes):
    triangles = shapes.boxes(*zip(BUILDING, DECK, strict=True))
    kinds = np.repeat([Kind.BUILDING, Kind.BRIDGE], len(triangles) // 2).astype(np.int8)
    level = Level(triangles=triangles, kinds=kinds, has_ground=True)
    level.spawns = [Spawn(Vec3(-20.0, 0.0, 0.91), Vec3(0.0, 1.0, 0.0))]
    return World._from_level(replace(level, **changes))


def hillside():
    lines = np.array([-300.0, 300.0])
    return town(terrain=Terrain(lines, lines, np.array([[-30.0, -30.0], [30.0, 30.0]])))


def mesh():
    return World.from_boxes(*zip(BUILDING, ((-300, -300, -5), (300, 300, 0)), strict=True))


def with_a_car():
    world = town()
    world.add_box((-2, -2, 0), (2, 2, 1.5), position=(-50, 0, 0)).set_motion((0, 1, 0))
    return world


def run(mode, hero, seconds, input=lambda tick: Input()):
    """The names of what scored."""
    told = []
    for tick in range(round(seconds * hero.tuning.tick_rate)):
        mode.before_tick(hero, input(tick))
        hero.step(input(tick))
        told += [popup.text.split("  ")[0] for popup in mode.popups]
        mode.popups.clear()
    return told


def along(run, each, *, is_meant=True):
    return [
        run.score(feat, Vec3(100.0 * number, 0.0, 0.0), is_meant=is_meant)
        for number, feat in enumerate(each)
    ]


def test_each_new_feat_raises_the_multiplier_and_each_repeat_is_worth_half():
    scores = along(Flow(), [feats.LOOP, feats.LOOP, feats.LOOP, feats.GLIDE, feats.DIVE])
    assert [each.points for each in scores] == [300, 150 * 2, 75 * 2, 80 * 2, 80 * 3]


def test_feats_that_happen_by_themselves_dry_up_until_the_player_does_something():
    run, unmeant = Flow(), [feats.NEAR_MISS, feats.WHIP, feats.AIR_TRICK, feats.DIVE]
    assert not any(along(run, unmeant * 20, is_meant=False)[16:])
    run.score(feats.TIMED_RELEASE, Vec3(0, 500, 0), is_meant=True)
    assert run.score(feats.NEAR_MISS, Vec3(0, 600, 0), is_meant=False)


def test_going_round_and_round_one_place_pays_only_once():
    run, lap = Flow(), [feats.DIVE, feats.GLIDE, feats.PERCH, feats.LAUNCH]
    assert all(along(run, lap))
    assert not any(along(run, lap))


def test_the_multiplier_fades_with_time_and_is_halved_by_a_stumble():
    run = Flow()
    along(run, [feats.DIVE, feats.GLIDE, feats.PERCH, feats.LAUNCH, feats.LOOP])
    seen = []
    for seconds in (flow.PATIENCE - 0.01, 0.02, flow.FADING):
        run.wait(seconds)
        seen.append(run.multiplier)
    run.stumble()
    assert [*seen, run.multiplier] == [6, 5, 4, 2]


@pytest.mark.parametrize(
    ("make", "place", "is_street"),
    [
        (town, (-50, 0, 2), True),
        (town, (20, 20, 32), False),
        (town, (105, 40, 10), True),
        (hillside, (-50, 200, 22), True),
        (hillside, (20, 20, 32), False),
        (mesh, (-50, 0, 2), True),
        (mesh, (20, 20, 32), False),
        (with_a_car, (-50, 0, 3), False),
    ],
)
def test_a_touch_of_the_street_ends_a_run_and_saves_it_and_a_roof_does_not(make, place, is_street):
    world = make()
    mode, hero = FreeSwing(world), Swinger(world, place)
    mode.hidden = []
    along(mode.flow, [feats.LOOP])
    run(mode, hero, 1.0)
    assert hero.state.mode == "ground"
    assert (mode.flow.total == 0) == is_street
    assert load_progress().value.level(world).best_flow == 300 * is_street


def test_a_fall_in_the_water_ends_a_run():
    pond = np.array([[(-90, -30), (-30, -30), (-60, 30)]], float)
    session = Session(town(water=pond), Tuning())
    session.start_mode("free")
    along(session.mode.flow, [feats.LOOP])
    session.hero.teleport((-60, 0, 2))
    for _ in range(4):
        session.advance(0.25, Input())
    assert "Splash" in session.mode.messages[0]
    assert (session.mode.flow.total, session.mode.best) == (0, 300)


def test_a_run_counts_when_the_game_is_left_and_a_lower_one_does_not_replace_it():
    for feat in (feats.LOOP, feats.DIVE):
        mode = FreeSwing(town())
        along(mode.flow, [feat])
        mode.close()
    assert FreeSwing(town()).best == feats.LOOP.points


@pytest.mark.parametrize(
    ("gap", "speed", "told"),
    [(feats.NEAR - 0.3, 40.0, ["Near miss"]), (feats.NEAR + 0.3, 40.0, []), (1.0, 8.0, [])],
)
def test_a_near_miss_is_close_and_fast(gap, speed, told):
    world = World.from_boxes((0, 0, -2), (10, 1, 2))
    hero = Swinger(world, (-gap - Tuning().body.radius, -5, 0), (0, speed, 0))
    hero.external_force = (0, 0, hero.tuning.body.mass * hero.tuning.body.gravity)
    assert run(FreeSwing(world), hero, 1.3) == told


def test_a_crash_is_no_near_miss():
    world = World.from_boxes((-50, 0, -100), (50, 1, 100))
    world.add_box((-50, -1, -100), (50, 0, 100), bounce=1.0, wall_run=False)
    hero = Swinger(world, (0, -9, 0), (0, 40, 0))
    assert run(FreeSwing(world), hero, 1.0) == []
    assert hero.state.position.y < -9.0


@pytest.mark.parametrize("button", ["jump", "dive", "glide"])
def test_bouncing_on_a_roof_earns_nothing(button):
    mode, hero = FreeSwing(world := town()), Swinger(world, (20, 20, 31))
    mode.hidden = []
    inputs = Input(jump=True), Input(**{button: True}), Input()
    assert run(mode, hero, 4.0, lambda tick: inputs[tick // 30 % 3]) == []


def test_timed_releases_beat_held_buttons():
    world = World.city(0)
    held, timed = (ride(world, routes_of(world)[0], each, 20.0) for each in (holding(), Timing()))
    assert 2 * held[0] < timed[0]
    assert "Timed release" in timed[1].keys() - held[1].keys()


def test_four_feats_by_turns_are_worth_five_times_one_feat_repeated():
    varied, plain = Flow(), Flow()
    along(varied, [feats.TIMED_RELEASE, feats.DIVE, feats.GLIDE, feats.LAUNCH] * 5)
    along(plain, [feats.TIMED_RELEASE] * 20)
    assert varied.total > 5 * plain.total


@pytest.mark.slow
@pytest.mark.parametrize("seed", [0, 1])
def test_no_held_or_mashed_buttons_earn_a_fifth_of_varied_play(seed):
    world = World.city(seed, detail=True)

    def best(player):
        mode = FreeSwing(world)
        mode._level.best_flow, mode._save = 0, str
        ride(world, routes_of(world)[0], player, 90.0, mode)
        mode.close()
        return mode.best

    held = (holding(**{button: True}) for button in ("jump", "dive", "glide"))
    lazy = [best(player) for player in itertools.chain(held, [holding(), mashing(seed)])]
    varied = best(Timing(flair=True))
    assert max(lazy) < varied / 5
