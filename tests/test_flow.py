"""Away from the avenue: low towns, corners, walls, gliding, ledges, and what skill earns."""

import math

import numpy as np
import pytest
from pytest import approx
from scenes import (
    ARCADE,
    CLASSIC,
    FLOOR,
    FORWARD,
    HOLD,
    PHYSICAL,
    STANDING,
    avenue,
    boxes,
    play,
    quad,
    soup,
    standing,
)

import silkline as sl

GLIDE = sl.Input(glide=True)
GROUND = ((-900, -900, -1), (900, 3000, 0))
TOWER = ((-20, 60, 0), (20, 100, 100))


def toward(degrees, **buttons):
    look = math.sin(math.radians(degrees)), math.cos(math.radians(degrees)), 0
    return sl.Input(move=(0, 1), look=look, **buttons)


def flying(world, position=(0, 0, 40), velocity=(0, 27, 0), **changes):
    return sl.Swinger(world, position, velocity, tuning=ARCADE.replace(changes))


@pytest.mark.parametrize("height", [8, 12])
def test_a_low_street_is_swung_down_at_twice_a_run(height):
    houses = [((x, y, 0), (x + 10, y + 12, height)) for x in (-20, 10) for y in range(0, 900, 22)]
    run = play(standing(boxes(GROUND, *houses), tuning=ARCADE), 25, HOLD)
    assert run[-1].position.y > 25 * 2 * ARCADE.run.speed
    assert run.velocities[240:, 1].min() > 0 and (run.column("mode") == "swing").mean() > 0.3


def test_with_nothing_to_web_a_leap_is_all_the_speed_there_is():
    assert play(standing(boxes(GROUND), tuning=ARCADE), 30, HOLD)[-1].position.y < 30 * 13


def crossroads(width):
    half = width / 2
    spans = ((-400, -half), (half, 400))
    return boxes(GROUND, *(((x, y, 0), (x2, y2, 80)) for x, x2 in spans for y, y2 in spans))


def turn_at(world, start, before, degrees, **changes):
    hero = flying(world, (0, -start, 35), **changes)
    while hero.state.position.y < -before:
        hero.step(HOLD)
    return play(hero, 3, toward(degrees, swing=True))


def is_clean(run):
    return "wall" not in run.modes and all(event.speed < 8 for event in run.events("hit"))


@pytest.mark.parametrize("width", [22, 30])
def test_a_sharp_turn_of_the_look_whips_round_a_corner_on_a_web_to_that_side(width):
    world, dice, clean = crossroads(width), np.random.default_rng(width), 0
    for _ in range(20):
        side = dice.choice([-1, 1])
        run = turn_at(world, dice.uniform(100, 200), dice.uniform(12, 28), 90 * side)
        clean += is_clean(run) and run[-1].position.x * side > 40
        for whip in run.events("whip")[:1]:
            (web,) = next(state for state in run if state.time == whip.time).ropes
            assert web.hand == ("right" if side > 0 else "left")
    assert clean >= 18


def test_pulling_back_turns_round():
    hero = flying(avenue(40))
    play(hero, 4, HOLD)
    assert play(hero, 4, sl.Input(move=(0, -1), swing=True))[-1].velocity.y < -15


@pytest.mark.parametrize("degrees", [0, 25, 45])
def test_a_wall_is_curved_onto_with_all_the_speed(degrees):
    way = toward(degrees)
    hero = flying(
        boxes(((-99, 20, 0), (99, 30, 200))), (0, 10, 50), way.look * 30, **{"body.drag": 0}
    )
    run = play(hero, 1.2, way)
    on_wall = run.column("mode") == "wall"
    # At the touch, the turn would change the velocity by 30 m/s or more in one tick.
    assert np.linalg.norm(np.diff(run.velocities, axis=0), axis=1).max() < 5
    assert run.speeds[on_wall][:40].min() > 29 and not run.events("hit")


@pytest.mark.parametrize("tick_rate", [30, 120])
@pytest.mark.parametrize("depth", [0.1, 0.3, 0.8, 1.5, 2.5])
@pytest.mark.parametrize("thickness", [0.2, 6])
def test_a_cornice_is_climbed_round_if_it_is_shallow(thickness, depth, tick_rate):
    cornice = ((-20, 60 - depth, 40), (20, 60, 40 + thickness))
    run = play(flying(boxes(TOWER, cornice), (0, 55, 20), tick_rate=tick_rate), 3, FORWARD)
    assert (run.positions[:, 2].max() > 55) == (depth <= 1.5)


def cornices(dice, kind):
    """Each one's depth, bottom and top."""
    depths = np.sort(dice.uniform(0.1, 1.5, 4))
    depths = {"stacked": dice.permutation(depths), "stepped in": depths[::-1]}.get(kind, depths)
    thicknesses = dice.choice([0.15, 0.5, 1.2, 2.5], 4)
    tops = np.cumsum(thicknesses + dice.uniform(0.1, 3, 4) * (kind == "stacked"))
    tops += 100 - tops[-1] if kind == "crowning" else 78
    return zip(depths, tops - thicknesses, tops, strict=True)


@pytest.mark.parametrize("vault", [True, False])
@pytest.mark.parametrize("kind", ["stacked", "stepped out", "stepped in", "crowning"])
def test_one_run_passes_any_shallow_cornices_to_the_top_with_swing_not_held(kind, vault):
    dice = np.random.default_rng(0)
    for tick_rate in (30, 30, 60, 60, 120):
        ledges = [((-20, 60 - out, low), (20, 60, high)) for out, low, high in cornices(dice, kind)]
        changes = {"wall.vault": vault, "tick_rate": tick_rate}
        run = play(flying(boxes(TOWER, *ledges), (0, 57, 70), **changes), 3, FORWARD)
        (end,) = run.events("wall_run_end")
        assert end.point.z > 100 and end.reason == ("vault" if vault else "no_surface")


@pytest.mark.parametrize("degrees", [-20, 0, 10])
@pytest.mark.parametrize("depth", [2.5, 8])
def test_a_deep_canopy_right_round_a_house_does_not_hold_a_swinger(depth, degrees):
    canopy = ((-20 - depth, 60 - depth, 11), (20 + depth, 100 + depth, 12))
    hero = flying(boxes(GROUND, ((-20, 60, 0), (20, 100, 11)), canopy), (0, 58, 4), (0, 15, 0))
    assert play(hero, 7, toward(degrees, swing=True))[-1].position.y > 100


@pytest.mark.parametrize("x", [-9.5, 0, 9.5])
@pytest.mark.parametrize(("depth", "swing"), [(0.5, False), (1.5, False), (2, True), (4, True)])
def test_a_yard_with_eaves_on_every_side_is_climbed_out_of(depth, swing, x):
    def ring(half, low):
        sides = [(-30, -half), (half, 30)]
        east_and_west = [((near, -30, low), (far, 30, 12)) for near, far in sides]
        return east_and_west + [((-30, near, low), (30, far, 12)) for near, far in sides]

    hero = flying(boxes(GROUND, *ring(10, 0), *ring(10 - depth, 11.5)), (x, 8, 4), (0, 15, 0))
    assert play(hero, 6, toward(x, swing=swing))[-1].position.y > 15


def test_a_run_along_a_wall_keeps_to_it_with_the_head_against_a_ceiling():
    walls = ((-35, 60, 0), (35, 80, 11.6)), ((7, 30, 0), (35, 60, 11.6))
    hero = flying(boxes(GROUND, *walls, ((-35, 40, 6.6), (7, 60, 7.6))), (3, 57, 3.8), (0, 17, -6))
    assert not play(hero, 1, toward(2, swing=True)).events("wall_run_end")


@pytest.mark.parametrize("half_angle", [5, 10, 20])
def test_a_narrow_wedge_is_climbed_out_of(half_angle):
    mouth = 30 * math.tan(math.radians(half_angle))
    sides = [quad((x, 30, 0), (0, 60, 0), (0, 60, 30), (x, 30, 30)) for x in (-mouth, mouth)]
    hero = flying(soup(boxes(GROUND).triangles, *sides), (0, 50, 5), (0, 15, 0))
    assert play(hero, 5, HOLD)[-1].position.y > 60


@pytest.mark.parametrize(("depth", "drop"), [(0.5, 0.3), (1, 1), (1.4, 0.5)])
def test_an_eave_that_slopes_down_is_climbed_round(depth, drop):
    world = boxes(TOWER)
    world.add(
        quad((-20, 60, 40), (20, 60, 40), (20, 60 - depth, 40 - drop), (-20, 60 - depth, 40 - drop))
    )
    assert play(flying(world, (0, 55, 20)), 4, HOLD).positions[:, 2].max() > 55


@pytest.mark.parametrize("height", [35, 40, 45, 50])
def test_a_street_is_as_fast_from_among_its_roofs(height):
    run = play(flying(avenue(30, height), velocity=(0, 15, 0)), 20, HOLD)
    assert run[-1].position.y > 20 * 22


@pytest.mark.parametrize("degrees", [20, 45, 70])
@pytest.mark.parametrize("width", [0.9, 3, 30])
def test_no_inside_corner_or_slot_holds_a_run(width, degrees):
    wings = ((-60, 20, 0), (-width, 60, 100)), ((0, 20, 0), (60, 60, 100))
    hero = flying(boxes(((-60, 60, 0), (60, 70, 100)), *wings), (-0.45, 55, 20), (0, 15, 0))
    run = play(hero, 6, toward(degrees, swing=True))
    assert run.positions[:, 2].max() > 100 and (run.speeds < 5).mean() < 0.05


def test_a_vault_throws_the_body_forward_with_the_runs_speed():
    run = play(flying(boxes(TOWER), (0, 55, 70)), 2.5, FORWARD)
    (vault,) = run.events("vault")
    thrown = next(state for state in run if state.time > vault.time + 0.1).velocity
    assert thrown.y > 0.8 * ARCADE.wall.speed > thrown.z > 0


@pytest.mark.parametrize("cling", [True, False])
def test_with_swing_held_and_no_stick_the_body_clings(cling):
    hero = flying(boxes(TOWER), (0, 55, 20), **{"wall.cling": cling})
    play(hero, 0.5, FORWARD)
    hero.step(sl.Input(move=(0, 1), look=(0, 1, -9), swing=True))
    end = play(hero, 3, sl.Input(swing=True))[-1]
    assert (end.mode == "wall" and end.velocity == (0, 0, 0)) == cling


@pytest.mark.parametrize(("lift", "drag", "gravity"), [(0.025, 0.005, 20), (0.00393, 0.00157, 9.8)])
def test_a_steady_glide_matches_its_closed_form(lift, drag, gravity):
    changes = {"glide.lift": lift, "glide.drag": drag, "body.gravity": gravity}
    _, ahead, up = play(flying(sl.World.empty(), **changes), 90, GLIDE)[-1].velocity
    assert ahead / -up == approx(lift / drag, rel=0.01)
    assert math.hypot(ahead, up) == approx(math.sqrt(gravity / math.hypot(lift, drag)), rel=0.005)


@pytest.mark.parametrize("tick_rate", [20, 120])
@pytest.mark.parametrize("seed", range(4))
def test_a_glide_never_gains_energy_however_it_is_flown(seed, tick_rate):
    dice = np.random.default_rng(seed)
    hero = flying(sl.World.empty(), velocity=dice.normal(size=3) * 30, tick_rate=tick_rate)
    for _ in range(12):
        run = play(
            hero, 1, sl.Input(glide=True, move=dice.uniform(-1, 1, 2), look=dice.normal(size=3))
        )
        assert np.diff(run.energies(ARCADE.body.gravity)).max() <= 1e-9


def test_a_glide_turns_a_dives_speed_into_distance_and_follows_the_look():
    hero = flying(sl.World.empty(), velocity=(0, 10, 0))
    play(hero, 2, sl.Input(dive=True))
    run = play(hero, 2, GLIDE)
    assert run.velocities[:, 1].max() > 0.7 * ARCADE.dive.speed and run.velocities[:, 2].max() < 0
    east, north, _ = play(hero, 4, toward(90, glide=True))[-1].velocity
    assert abs(north) < 0.01 * east


@pytest.mark.parametrize("tuning", [PHYSICAL, CLASSIC])
def test_the_plain_presets_do_not_glide(tuning):
    assert play(sl.Swinger(sl.World.empty(), tuning=tuning), 0.5, GLIDE).modes == {"air"}


def slab(near, far, low, high):
    return boxes(((-20, near, low), (20, far, high))).triangles


def sheet(near, low, far, high):
    return quad((-20, near, low), (20, near, low), (20, far, high), (-20, far, high))


# What is added to the top of the tower, and the y and z of the edge that is aimed at.
ROOFS = {
    "plain": ([], 60, 100),
    "thin cornice": ([slab(59.2, 60, 99.9, 100)], 59.2, 100),
    "cornice lower down": ([slab(59.6, 60, 99.2, 99.4)], 60, 100),
    "parapet": ([slab(60, 60.15, 100, 101.1)], 60, 101.1),
    "parapet with no thickness": ([sheet(60, 100, 60, 101)], 60, 101),
    "pitched, with eaves": ([sheet(59.4, 99.6, 69, 106)], 59.4, 99.6),
}


def zip_until_it_ends(hero, aim):
    press = sl.Input(zip=True, aim_at=aim)
    preview, state = hero.preview_zip(press), hero.step(press)
    stuck_at = [event.point for event in state.events if event.kind == "zip"]
    assert stuck_at == ([preview.point] if preview else [])
    while state.mode == "zip":
        state = hero.advance(0.1, press)
    assert (state.mode == "perch") == bool(preview and preview.is_ledge)
    return state


@pytest.mark.parametrize("roof", ROOFS)
def test_a_zip_aimed_two_degrees_off_a_ledge_perches_where_its_preview_says(roof):
    (pieces, y, z), dice, perched = ROOFS[roof], np.random.default_rng(0), 0
    world = soup(boxes(FLOOR, TOWER).triangles, *pieces)
    for _ in range(100):
        start = dice.uniform((-30, -30, 5), (30, 40, 90))
        way = np.subtract((dice.uniform(-12, 12), y, z), start)
        aim = start + way + dice.normal(size=3) * np.linalg.norm(way) * math.radians(2)
        end = zip_until_it_ends(sl.Swinger(world, start), aim)
        perched += end.mode == "perch" and math.dist(end.position[1:], (y, z + STANDING)) < 1.5
    assert perched >= 95


@pytest.mark.parametrize(("share", "y"), [(0.55, 30), (1, 120)])
def test_of_two_ledges_in_line_an_aim_between_them_takes_the_closer(share, y):
    hero = sl.Swinger(boxes(((-9, 30, 0), (9, 40, 50)), ((-9, 120, 0), (9, 130, 56))), (0, 0, 50))
    assert hero.preview_zip(sl.Input(aim_at=(0, 120, 50 + 6 * share))).point.y == approx(y)


def test_a_roof_too_steep_to_stand_on_has_no_ledge():
    hero = sl.Swinger(soup(boxes(TOWER).triangles, sheet(60, 100, 66, 112)), (0, 20, 80))
    assert zip_until_it_ends(hero, (0, 60, 99.5)).mode != "perch"


def test_a_zip_that_its_momentum_carries_behind_a_wall_finds_its_ledge_again():
    hero = sl.Swinger(boxes(TOWER, ((-20, 12, 0), (20, 13, 97))), (0, 8, 100), (0, 0, -35))
    assert zip_until_it_ends(hero, (0, 60, 100)).mode == "perch"


def test_a_zip_at_the_middle_of_a_wall_goes_there():
    preview = sl.Swinger(boxes(TOWER), (0, 0, STANDING)).preview_zip(sl.Input(aim_at=(0, 60, 50)))
    assert (preview.point, preview.is_ledge) == (approx((0, 60, 50)), False)


def speed_down_the_avenue(input, seconds=30):
    hero = flying(avenue(), velocity=(0, 20, 0))
    return play(hero, seconds, input)[-1].position.y / seconds


def timed(state):
    _, ahead, up = state.velocity
    return sl.Input(move=(0, 1), swing=True, jump=state.mode == "swing" and up > 0.53 * ahead)


def test_timed_full_arcs_beat_holding_every_rhythm_and_zips():
    def rhythm(period, down, jumps):
        def tap(state):
            phase = state.time % period
            is_down = phase < down * period
            return sl.Input(move=(0, 1), swing=is_down or jumps, jump=jumps and not is_down)

        return tap

    def zips(reach):
        def aim(state):
            point = (13 if state.position.x < 0 else -13, state.position.y + reach, 45)
            return sl.Input(
                move=(0, 1), zip=state.mode != "zip" and round(state.time * 120) % 2, aim_at=point
            )

        return aim

    best = speed_down_the_avenue(timed)
    assert best > 1.25 * speed_down_the_avenue(HOLD)
    periods = (0.6, 1.1, 1.3, 1.45, 1.6, 2, 2.4)
    rhythms = [rhythm(period, 0.9, jumps) for period in periods for jumps in (False, True)]
    rhythms.append(lambda state: sl.Input(move=(0, 1), swing=True, zip=state.time % 0.3 < 0.1))
    assert best > max(map(speed_down_the_avenue, rhythms))
    assert max(speed_down_the_avenue(zips(reach)) for reach in (40, 120)) < speed_down_the_avenue(
        HOLD
    )


def test_a_good_release_and_a_stumble_are_told():
    run = play(flying(avenue()), 10, timed)
    assert len(run.events("good_release")) >= 3 and not run.events("stumble")
    hero = flying(avenue())
    play(hero, 0.4, HOLD)
    assert [event.kind for event in hero.step(FORWARD).events] == ["stumble", "release"]
