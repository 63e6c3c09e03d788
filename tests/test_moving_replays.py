"""Replays of worlds that move."""

import copy
import math
from contextlib import suppress

import numpy as np
import pytest
from PIL import Image
from pytest import approx
from random_play import random_call, random_change, random_input
from scenes import ARCADE, DATA, FLOOR, boxes, play, python
from typer.testing import CliRunner

import silkline as sl
from silkline.cli import app
from silkline.replays import container, playhead, recorder

SAMPLE = DATA / "replay_parts_v2.silk"


@pytest.fixture
def file(tmp_path):
    return tmp_path / "a.silk"


def poses(world, state=None):
    """By each part's number: as the world has them, or as they are beside a state."""
    found = (
        part.pose_at(state) if state else (part.position, part.rotation) for part in world.parts
    )
    return {part._number: (*at, *turn) for part, (at, turn) in zip(world.parts, found, strict=True)}


class BusyGame:
    """It does everything that a game can do to a world, with the hero on a deck that moves."""

    def __init__(self, seed):
        self.dice = dice = np.random.default_rng(seed)
        self.world = world = sl.World.load(DATA / "tower.obj") if seed % 3 == 0 else boxes(FLOOR)
        surface = {"friction": dice.uniform(0.1, 2), "bounce": dice.random(), "wall_run": seed % 2}
        self.deck = world.add_box(
            (-30, -30, 0),
            (30, 30, 1),
            seed % 4,
            position=(0, 0, 99),
            rotation=(9, 0, 0, 1),
            **surface,
        )
        world.add_grapple_point((0, 9, 120), on=self.deck)
        world.parts[0].set_motion((1, 0, 0))
        self.hero = sl.Swinger(world, (0, 0, 101))
        self.other = sl.Swinger(world, (5, 0, 101), tuning=ARCADE.replace({"tick_rate": 90}))
        self.crowd = sl.Crowd(world, [(0, 5, 101)])
        self.saves, self.seen = [], []

    def move_the_deck(self, hero=None):
        if self.deck in self.world.parts and self.dice.random() < 0.6:
            self.deck.move_to(self.deck.position + self.dice.normal(size=3) * 0.05)

    def tow(self):
        for rope in self.hero.state.ropes if self.hero.state.mode != "zip" else ():
            self.hero.move_anchor(rope.anchor + self.dice.normal(size=3) * 0.05, rope.hand)

    def roll_back(self):
        if self.saves:
            world, hero = self.saves[self.dice.integers(len(self.saves))]
            self.world.restore(world), self.hero.restore(hero)

    def _stepped(self, input, body):
        self.seen.append(poses(self.world, self.hero.state))

    def _stepping(self, *call):
        pass

    _called = _stepping

    def live(self, rounds):
        world, hero, dice = self.world, self.hero, self.dice
        deeds = [
            *[lambda: random_change(world, hero.state.position, dice)] * 3,
            lambda: random_call(hero, dice),
            lambda: hero.attach(hero.state.position + (0, -3, 1), 2, anchor_mass=50),
            lambda: self.saves.append((world.snapshot(), hero.snapshot())),
            self.roll_back,
            lambda: self.other.advance(dice.uniform(0, 0.1)),
            lambda: self.crowd.step(int(dice.choice([1, 9, 130]))),
            lambda: hero.step(random_input(dice)),
        ]
        for _ in range(rounds):
            deeds[dice.integers(len(deeds))]()
            self.move_the_deck(), self.tow()
            before_tick = self.move_the_deck if dice.random() < 0.2 else None
            hero.advance(dice.uniform(0, 0.04), random_input(dice), before_tick)


def check_a_busy_game(file, seed):
    game = BusyGame(seed)
    game.live(15)
    start = game.world.time, poses(game.world), bytes(game.world.snapshot())
    # It listens as a recorder does, to see the parts after every tick.
    game.hero._recorders.append(game)
    with sl.Recorder(game.hero, file):
        game.live(50)
    replay = sl.Replay(file)
    assert replay.verify() is None
    world = replay.world()
    assert (world.time, poses(world), world.snapshot()) == start
    for tick in game.dice.permutation(replay.ticks)[:25]:
        assert poses(replay.world_at((tick + 1) / 120)) == game.seen[tick]


@pytest.mark.parametrize("seed", range(6))
def test_any_play_in_a_moving_world_repeats_and_shows_its_parts_in_any_order(
    file, seed, monkeypatch
):
    monkeypatch.setattr(playhead, "BOOKMARK_SPACING", 7)
    monkeypatch.setattr(recorder, "MOST_CALLS", (2000, 3)[seed % 2])
    check_a_busy_game(file, seed)


def test_a_hero_that_is_left_behind_rejoins_in_its_replay_too(file):
    world = boxes(FLOOR)
    world.parts[0].set_motion((5, 0, 0))
    hero, crowd = sl.Swinger(world, (0, 0, 0.91)), sl.Crowd(world, [(0, 5, 0.91)])
    with sl.Recorder(hero, file):
        play(hero, 0.1)
        crowd.step(240)
        hero.step()
    replay = sl.Replay(file)
    assert replay.verify() is None
    assert replay.world_at(replay.seconds).parts[0].position.x == approx(5 * 241 / 120)


def test_many_copies_that_move_and_roll_back_on_every_frame_take_little_room(file):
    world, dice = boxes(FLOOR), np.random.default_rng(0)
    rock = world.add(dice.normal(size=(100, 3, 3)), position=(0, 0, 50))
    hero, frames = sl.Swinger(world, (0, 0, 1)), 20
    with sl.Recorder(hero, file):
        rocks = [world.add_copy(rock, position=(9 * each, 0, 50)) for each in range(500)]
        for frame in range(frames):
            saved = world.snapshot()
            for place, each in enumerate(rocks):
                each.move_to((9.0 * place, math.sin(frame / 60 + place), 50.0))
            hero.advance(1 / 60)
            if frame % 2:
                world.restore(saved)
    assert file.stat().st_size < 500 * frames * 12
    assert sl.Replay(file).verify() is None


def test_the_sample_shows_its_lift_between_ticks_and_whatever_was_done_to_its_world():
    replay = sl.Replay(SAMPLE)
    for seconds in (0.7, 0.304, 0.304, 0.31):
        world = replay.world_at(seconds)
        lift = world.parts[1]
        assert lift.position == approx((0, 0, 1 + 2 * seconds))
        assert lift.pose_at(replay.state_at(seconds)).position == approx(lift.position)
        assert replay.state_at(seconds).position.z - lift.position.z == approx(1.21, abs=0.01)
        lift.teleport((9, 9, 9)) if seconds < 0.31 else world.remove(lift)
    assert [len(replay.world_at(seconds).parts) for seconds in (2, 0, 0.8)] == [5, 5, 6]
    sl.Swinger(world := replay.world(), (9, 9, 1)).advance(0.25)
    assert world.parts[1].position.z == approx(1.5)


def test_parts_that_came_and_went_in_the_first_format_are_shown(file):
    header, (facts, numbers), *rest = container.read(DATA / "replay_moves_v1.silk")
    corners = [[[900, 0, 0], [901, 0, 0], [900, 1, 0]]]
    facts["calls"] = [[5, "add", corners, False], [9, "remove", 2]]
    chunks = (container.encode(*each) for each in (header, (facts, numbers), *rest))
    file.write_bytes(container.SIGNATURE + b"\1\0\0\0" + b"".join(chunks))
    replay = sl.Replay(file)
    shown = [[part.takes_web for part in replay.world_at(n / 120).parts] for n in (4, 7, 12)]
    assert shown == [[True], [True, False], [True]]


def places_in(value, way=()):
    if isinstance(value, dict | list):
        for key, each in value.items() if isinstance(value, dict) else enumerate(value):
            yield from places_in(each, (*way, key))
    else:
        yield way


def test_any_field_or_number_of_a_moving_replay_is_refused_or_harmless(file):
    chunks, dice, outcomes = container.read(SAMPLE), np.random.default_rng(0), []
    keys = ("calls", "parts", "shapes", "tables", "part_count", "world_times")
    places = [(n, way) for n in range(3) for way in places_in(chunks[n].facts) if way[0] in keys]
    for trial in range(60):
        index, way = places[dice.integers(len(places))]
        facts, numbers = copy.deepcopy(chunks[index].facts), bytearray(chunks[index].numbers)
        holder = facts
        for key in way[:-1]:
            holder = holder[key]
        if trial % 4:
            holder[way[-1]] = [-1, 0, 1, 3, 10**30, math.nan, None, "a"][dice.integers(8)]
        else:
            numbers[dice.integers(min(len(numbers), 3000))] ^= 0xFF
        forged = [*chunks[:index], (facts, bytes(numbers)), *chunks[index + 1 :]]
        file.write_bytes(container.opening() + b"".join(container.encode(*each) for each in forged))
        outcomes.append("refused")
        with suppress(sl.SilklineError):
            replay = sl.Replay(file)
            play(sl.Swinger(replay.world_at(2), (0, 0, 6)), 0.02)
            outcomes[-1] = "played"
    assert min(map(outcomes.count, ("refused", "played"))) > 5


def test_the_game_is_closed_even_if_its_recording_fails(file):
    script = """
from silkline import cli
from silkline.game import app, shell
from silkline.replays import container
shell.Shell.run = lambda *_: setattr(container, "MOST_BYTES", 0)
app.Game.close = lambda _: print("closed")
cli.main()
"""
    words = ["play", DATA / "tower.obj", "--record", file, "--seconds", 0, "--size", "64x64"]
    done = python("-c", script, *words)
    assert (done.returncode, done.stdout) == (1, "closed\n")
    assert "as long as" in done.stderr


def test_a_video_shows_a_part_only_while_it_is_there_and_where_it_is(file):
    world = boxes(FLOOR)
    hero = sl.Swinger(world, (0, 0, 0.91))
    with sl.Recorder(hero, file):
        play(hero, 0.05)
        crate = world.add_box((-1, 0, 0), (1, 1, 3), position=(-3, 4, 0))
        crate.set_motion((40, 0, 0))
        play(hero, 0.18)
        world.remove(crate)
        play(hero, 0.1)
    gif = file.with_suffix(".gif")
    words = ["replay", str(file), "--video", str(gif), "--size", "96x64", "--quality", "low"]
    CliRunner().invoke(app, words, catch_exceptions=False)
    sides = []
    with Image.open(gif) as film:
        for frame in (0, 1, 3, 4):
            film.seek(frame)
            pixels = np.asarray(film.convert("RGB"), int)
            red, green, blue = pixels.transpose(2, 0, 1)
            columns = np.nonzero((red > 1.15 * green) & (green > 1.3 * blue))[1]
            sides.append(np.sign(columns.mean() - 48) if len(columns) > 60 else None)
    assert sides == [None, -1, 1, None]
