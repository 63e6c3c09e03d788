"""The side-on hero, in pixels with Y down."""

import json
import math
from collections import Counter

import flat_levels
import numpy as np
import pygame
import pytest
from pygame import Rect, Vector2
from scenes import PHYSICAL, PRESETS, python

import silkline as sl
from silkline.engines.pygame import TUNING, Controls, Level, SwingSprite, View
from silkline.engines.pygame._shapes import holds
from silkline.input import BUTTONS

FRAME, FLOOR = 1 / 60, Rect(-2000, 0, 4000, 200)


def play(hero, seconds, **asked):
    events = []
    for _ in range(round(seconds / FRAME)):
        hero.update(FRAME, **asked)
        events += hero.events
    return events


def kinds(events):
    return Counter(event.kind for event in events)


def star(dice, centre, size):
    """Concave, and wound either way."""
    turns = np.sort(dice.uniform(0, 360, dice.integers(3, 10)))[:: dice.choice([-1, 1])]
    return [Vector2(*centre) + Vector2(size * dice.uniform(0.3, 1), 0).rotate(t) for t in turns]


def cluttered_room(dice):
    walls = [FLOOR, (-600, -700, 1200, 20), (-620, -700, 20, 700), (600, -700, 20, 700)]
    level = Level([*walls, (380, -200, 220, 16), (-600, -260, 20, 16)])
    for _ in range(7):
        level.add(star(dice, dice.uniform((-550, -650), (550, -170)), 110))
    level.add_platform((-300, -330, 200, 12)).set_motion(spin=dice.uniform(-120, 120))
    level.add_grapple_point(dice.uniform((-500, -600), (500, -300)))
    return level, level.add_platform((-500, -120, 380, 30))


@pytest.mark.parametrize("tuning", [TUNING, *PRESETS], ids=lambda tuning: tuning._preset)
def test_under_random_play_he_stays_exactly_in_his_plane_and_out_of_the_walls(tuning):
    seen = Counter()
    for seed in range(2):
        dice = np.random.default_rng(seed)
        level, press = cluttered_room(dice)
        hero, fixed = SwingSprite(level, (280, 0), tuning=tuning), level.pieces[:13]

        play(hero, 1, zip=True, aim_at=(380, -190))
        seen[hero.mode] += 1
        for turn in range(50):
            press.move_to((-310, -105 + 90 * (turn % 4 < 2)), seconds=0.5)
            held = {name: dice.random() < (0.6 if name == "swing" else 0.13) for name in BUTTONS}
            aim = hero.position + dice.normal(size=2) * 200 if dice.random() < 0.4 else None
            asked = {"move": dice.choice([-1, 0, 1]), "reel": dice.choice([-1, 0, 0, 0, 1])}
            for _ in range(dice.integers(2, 30)):
                hero.update(1 / 30, aim_at=aim, **asked, **held)
                assert (hero.state.position.y, hero.state.velocity.y) == (0, 0)
                seen.update([hero.mode, *(event.kind for event in hero.events)])
            assert not any(holds(np.array(each.points), np.array(hero.position)) for each in fixed)
            assert Rect(-600, -680, 1200, 680).collidepoint(hero.position)
    moves = {*sl.Mode, "wrap"} if tuning.wall.enabled else {"ground", "air", "swing"}
    assert moves <= seen.keys()


@pytest.mark.parametrize("squeeze", [0.002, 0.01, 0.018, 0.5])
def test_squeezed_and_pushed_sideways_he_stays_in_his_plane(squeeze):
    """The diagonal of a face crosses the plane at its middle, and is met only when pressed on."""
    level, gap = Level([Rect(-100, 0, 200, 12)]), (1.82 - squeeze) * 24
    press, hero = level.add_platform(Rect(-100, -72, 200, 12)), SwingSprite(level, (0, 0))
    hero.swinger.external_force = (0, 9000, 0)
    for frame in range(240):
        press.move_to((0, -6 - gap - max(math.sin(frame / 3), 0)))
        hero.update(FRAME, move=0.2 * math.cos(frame / 10))
        assert hero.state.position.y == 0


@pytest.mark.parametrize("has_floor", [True, False])
@pytest.mark.parametrize("kind", flat_levels.KINDS)
def test_one_button_swings_through_a_level(kind, has_floor):
    for seed in (100, 101):
        hero, told = SwingSprite(kind(np.random.default_rng(seed), has_floor), (0, 0)), []
        while hero.position.x < flat_levels.LENGTH and hero.state.time < 20:
            hero.update(0.1, move=1, swing=True)
            told += hero.events
            assert hero.position.y < 250
        assert hero.position.x / 24 / hero.state.time > 0.65 * TUNING.flow.top_speed
        assert kinds(told)["hit"] + kinds(told)["land"] <= 2


@pytest.mark.parametrize("scale", [8, 25, 100])
def test_he_stands_on_the_pixel_and_runs_and_jumps_by_the_scale(scale):
    level = Level([Rect(-5000, 300, 10_000, 50)], pixels_per_metre=scale)
    hero = SwingSprite(level, (41, 300), size=(scale, 2 * scale))
    play(hero, 0.2)
    assert (hero.rect.midbottom, hero.rect.size) == ((41, 300), (scale, 2 * scale))
    assert (hero.mode, hero.footing, hero.angle) == ("ground", level.pieces[0], 0)
    play(hero, 1, move=-1)
    assert (hero.facing, hero.velocity) == (-1, Vector2(-TUNING.run.speed * scale, 0))
    top = 300
    for _ in range(50):
        hero.update(FRAME, jump=True)
        top = min(top, hero.rect.bottom)
    # Drag takes a little.
    height = TUNING.jump.speed**2 / 2 / TUNING.body.gravity * scale
    assert 300 - top == pytest.approx(height, rel=0.01, abs=1)


@pytest.mark.parametrize("winding", [1, -1])
def test_he_falls_into_the_hollow_of_a_concave_polygon(winding):
    cup = [(0, 0), (50, 0), (50, 200), (150, 200), (150, 0), (200, 0), (200, 250), (0, 250), (0, 0)]
    level = Level([cup[::winding]])
    hero = SwingSprite(level, (100, -50))
    (landing,) = play(hero, 2)
    assert (landing.kind, landing.piece, landing.point) == ("land", *level.pieces, (100, 200))
    with pytest.raises(sl.SilklineError, match="inside"):
        hero.teleport((25, 100))


@pytest.mark.parametrize("way", [1, -1])
def test_he_runs_over_tiles_and_up_a_wall_of_them(way):
    floor = [Rect(x, 0, 32, 32) for x in range(-640, 640, 32)]
    wall = [Rect(way * x - 16, y, 32, 32) for x in range(320, 640, 32) for y in range(-256, 0, 32)]
    hero = SwingSprite(Level(floor + wall), (0, 0))
    assert play(hero, 1.1, move=way) == []
    told = play(hero, 0.6, move=way, jump=True)
    assert (hero.mode, math.copysign(1, hero.angle)) == ("wall", way)
    told += play(hero, 1.5, move=way)
    assert [kinds(told)[kind] for kind in ("wall_run", "vault")] == [1, 1]
    assert hero.rect.bottom == -256


def test_joined_tiles_cover_just_what_the_tiles_did():
    dice = np.random.default_rng(0)
    is_tiled = dice.random((12, 9)) < 0.7
    level = Level()
    level.add_tiles(
        Rect(16 * x, 16 * y, 16, 16) for x, y in dice.permutation(np.argwhere(is_tiled)).tolist()
    )
    cover = np.zeros(is_tiled.shape)
    for rect in (piece.rect for piece in level.pieces):
        cover[rect.left // 16 : rect.right // 16, rect.top // 16 : rect.bottom // 16] += 1
    assert (cover == is_tiled).all()
    assert len(level.add_tiles((x, y, 1, 1) for x in range(30) for y in range(30))) == 1


def test_an_overhang_too_deep_to_climb_round_drops_him():
    hero = SwingSprite(Level([FLOOR, (200, -400, 50, 400), (0, -300, 200, 20)], 24), (150, -100))
    hero.tuning = TUNING.replace({"rope.range": 1})
    hero.velocity.x = 300
    ends = [e.reason for e in play(hero, 1.5, move=1, swing=True) if e.kind == "wall_run_end"]
    assert ends[0] == "blocked"


def test_an_aimed_web_sticks_where_it_is_aimed_and_wraps_round_a_corner():
    level = Level([(-50, -420, 100, 20), (20, -260, 40, 40)])
    hero = SwingSprite(level, (-250, -180), tuning=PHYSICAL)
    assert hero.preview_anchor(aim_at=(0, -400)) == (0, -400)
    play(hero, 0.1, swing=True, aim_at=(0, -400))
    assert hero.angle < 0
    while not kinds(play(hero, FRAME, swing=True))["wrap"]:
        assert hero.state.time < 4
    ((anchor, bend, end),) = hero.ropes
    assert (anchor, end) == ((0, -400), hero.position)
    assert bend.distance_to((20, -220)) < 0.5


@pytest.mark.parametrize("fps", [30, 144])
def test_a_platform_carries_him_and_is_drawn_under_his_feet(fps):
    level = Level()
    lift = level.add_platform(Rect(-60, 0, 120, 20))
    hook = level.add_grapple_point((0, -200), on=lift)
    hero = SwingSprite(level, (30, 0))
    for frame in range(2 * fps):
        lift.move_to((100 * frame / fps, 10 - 70 * frame / fps))
        hero.update(1 / fps)
        assert (hero.position - lift.position).distance_to((30, -10 - 0.91 * 24)) < 0.01
    assert lift.position.distance_to((200, -130)) < 6
    assert hero.own_speed < 1e-6
    assert hook.position - lift.position == (0, -210)


def test_a_platform_turns_anticlockwise_about_its_pivot():
    level = Level([FLOOR])
    arm, hero = (
        level.add_platform((500, -310, 100, 20), pivot=(500, -300)),
        SwingSprite(level, (0, 0)),
    )
    arm.set_motion(spin=90)
    play(hero, 1)
    assert arm.angle == pytest.approx(90, abs=1)
    assert arm.rect.midtop == pytest.approx((500, -400), abs=2)
    arm.teleport((500, -300), angle=-90)
    assert arm.rect == (490, -300, 20, 100)
    assert level.raycast((500, -100), (500, -500)) == ((500, -200), (0, 1), arm)


def test_a_zone_tells_whose_it_is_and_pushes():
    level, coin = Level([FLOOR]), pygame.sprite.Sprite()
    coin.rect = Rect(100, -40, 20, 20)
    level.add_zone(coin)
    level.add_zone((200, -500, 500, 500), force=(0, -4000))
    hero = SwingSprite(level, (0, 0))
    told = [(event.kind, event.piece.owner) for event in play(hero, 1.5, move=1)]
    assert told == [("enter", coin), ("leave", coin), ("enter", None)]
    assert hero.velocity.y < 0


def test_a_game_may_change_his_velocity_position_and_rect():
    hero = SwingSprite(Level([FLOOR, (900, -300, 100, 20)]), (0, 0))
    play(hero, 1, move=1)
    start = hero.position.x
    for _ in range(60):
        hero.position.x += 1
        hero.update(FRAME, move=1)
    assert (hero.mode, hero.position.x - start) == ("ground", pytest.approx(60 + 9 * 24, abs=2))
    hero.velocity.y = -300
    hero.update(FRAME, move=1)
    assert hero.velocity.distance_to((9 * 24, -300)) < 10
    hero.rect.midbottom, hero.velocity = (950, -300), (0, 0)
    play(hero, 0.2)
    assert (hero.mode, hero.rect.midbottom) == ("ground", (950, -300))


def test_walking_back_from_two_webs_draws_the_slingshot():
    hero = SwingSprite(Level([FLOOR, (200, -200, 20, 20)]), (0, 0))
    play(hero, 1, swing_left=True, swing_right=True, aim_at=(205, -185), move=-1)
    assert kinds(play(hero, 0.1))["slingshot"] == 1
    assert hero.velocity.x > 300


def test_a_saved_swing_goes_on_in_a_new_level():
    heroes = [SwingSprite(Level([(-2000, -300, 4000, 20)]), (0, 0)) for _ in range(2)]
    play(heroes[0], 0.5, move=-1, swing=True)
    heroes[1].load(json.loads(json.dumps(heroes[0].save())))
    assert (heroes[1].facing, heroes[1].ropes) == (-1, heroes[0].ropes)


def test_an_image_is_flipped_and_leant_as_he_is():
    image, hero = pygame.Surface((20, 60)), SwingSprite(Level(), (0, 0))
    image.fill("red", (10, 0, 10, 10))
    hero.attach(hero.position + (-2000, 0))
    play(hero, 0.3, move=-1)
    turned, place = hero.turned(image)
    # His head is toward the anchor on the left, and so his face is down.
    face = hero.position + (-25, 5) - place.topleft
    assert turned.get_at((int(face.x), int(face.y))) == pygame.Color("red")


def test_the_view_keeps_him_on_the_screen_and_within_its_bounds():
    hero = SwingSprite(flat_levels.ceiling(np.random.default_rng(0), True), (0, 0))
    bounds = Rect(-100, -500, 2600, 560)
    view = View((480, 270), bounds)
    while hero.position.x < 2450:
        hero.update(FRAME, move=1, swing=True)
        view.follow(hero, FRAME)
        assert bounds.contains(view.rect) and view.rect.contains(hero.rect)
    assert view.to_level(view.to_screen(hero.position)) == hero.position
    assert view.to_screen([hero.rect.topleft]) == [view.to_screen(hero.rect).topleft]


def test_controls_hear_a_tap_between_frames_and_aim_only_for_the_mouse(monkeypatch):
    monkeypatch.setenv("SDL_VIDEODRIVER", "dummy")
    pygame.display.init()
    try:
        controls, view = Controls(keys={"swing": pygame.K_q, "left": ()}), View((100, 100))
        view.rect.topleft = 500, -20
        taps = [pygame.event.Event(pygame.KEYDOWN, key=key) for key in (pygame.K_q, pygame.K_a)]
        asked = controls.read(taps, view)
        assert {name for name in asked if asked[name]} == {"swing"}
        asked = controls.read([pygame.event.Event(pygame.MOUSEBUTTONDOWN, button=3)], view)
        assert (asked["zip"], asked["aim_at"] - pygame.mouse.get_pos()) == (True, (500, -20))
    finally:
        pygame.display.quit()


@pytest.mark.parametrize(
    ("mistake", "words"),
    [
        (lambda hero: hero.update(16), "1000"),
        (lambda hero: hero.update(FRAME, swnig=True), "'swing'"),
        (lambda hero: hero.update(FRAME, aim_at=(1, 2, 3)), "aim_at"),
        (lambda hero: hero.level.add([(0, 0), (1, math.nan), (2, 2)]), "finite"),
        (lambda hero: hero.level.add(Rect(5, 5, 0, 0)), "no size"),
        (lambda hero: hero.level.add(FLOOR, bouncy=1), "'bounce'"),
        (lambda hero: hero.level.add_zone([(0, 0), (9, 0), (0, 9)]), "rectangle"),
        (lambda hero: hero.level.pieces[0].move_to((0, 0)), "add_platform"),
        (lambda hero: Level().remove(hero.level.pieces[0]), "no piece of this level"),
        (lambda hero: SwingSprite(hero.level, (0, 0), size=(40, 20)), "as tall"),
        (lambda hero: Controls(keys={"jump": "space"}), "pygame.K_w"),
    ],
)
def test_a_mistake_is_named_and_changes_nothing(mistake, words):
    hero = SwingSprite(Level([FLOOR]), (0, 0))
    before = hero.swinger.snapshot()
    with pytest.raises(sl.SilklineError, match=words):
        mistake(hero)
    assert (hero.swinger.snapshot(), len(hero.level.pieces)) == (before, 1)


def test_it_imports_no_other_engine():
    script = """
import sys, silkline.engines.pygame as flat
flat.SwingSprite(flat.Level([(0, 0, 9, 9)]), (0, 0)).update(0.1)
print(*flat.__all__, {"panda3d", "ursina", "shapely", "trimesh", "numba"} & set(sys.modules))
"""
    last_line = python("-c", script).stdout.splitlines()[-1]
    assert last_line == "TUNING Controls Level Piece SwingSprite View set()"


@pytest.mark.parametrize(
    ("mistake", "remedy"),
    [
        (lambda hero: Controls(keys=[pygame.K_z]), "dict"),
        (lambda hero: Controls().read(View((9, 9))), "pygame.event.get"),
        (lambda hero: Controls().read([], (9, 9)), "View"),
        (lambda hero: View((9, 9)).follow(hero.rect, FRAME), "SwingSprite"),
        (lambda hero: View((9, 9)).to_screen(hero), "hero.rect"),
        (lambda hero: hero.turned("hero.png"), "pygame.image.load"),
        (lambda hero: setattr(hero.level.pieces[0], "position", (0, 0)), "move_to"),
    ],
)
def test_a_wrong_kind_of_thing_is_told_its_remedy(mistake, remedy):
    with pytest.raises(sl.SilklineError, match=remedy):
        mistake(SwingSprite(Level([FLOOR]), (0, 0)))
