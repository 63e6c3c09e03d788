"""No move is silent, and no two sound alike."""

from itertools import combinations
from types import SimpleNamespace

import numpy as np
import pytest
from scenes import ARCADE, FLOOR, FORWARD, avenue, boxes, hang, play, standing

import silkline as sl
from silkline.game import synth
from silkline.game.settings import Settings
from silkline.game.sound import VOICES, Sound
from silkline.state import EventKind

SOUNDS = synth.MOVES | synth.LOOPS


class Speaker:
    """Stands in for Panda3D's manager, and notes what is played."""

    def __init__(self, **settings):
        self.heard, self.playing = set(), set()
        self.sound = Sound(SimpleNamespace(sfxManagerList=[self]))
        self.sound.switch(Settings(**settings))

    def set_volume(self, *_):
        pass

    def get_sound(self, path, _):
        name = path.split("/")[-1].removesuffix(".wav")
        setters = ("set_loop", "set_volume", "set_play_rate", "set_3d_attributes")
        return SimpleNamespace(
            play=lambda: (self.heard.add(name), self.playing.add(name)),
            stop=lambda: self.playing.remove(name),
            **dict.fromkeys(setters, self.set_volume),
        )

    def hear(self, run):
        for state in run:
            self.sound.update(state, False)
        return self.heard


def test_each_kind_of_event_has_a_sound_of_its_own_unless_it_is_no_move():
    no_moves = {"limit", "enter", "leave"} | {each for each in EventKind if each.endswith("_end")}
    assert VOICES.keys() == set(EventKind) - no_moves
    assert sorted(voice.sound for voice in VOICES.values()) == sorted(
        synth.MOVES.keys() - {"splash"}
    )


def test_no_sound_clicks_and_no_two_are_alike():
    prints = {}
    for name, make in SOUNDS.items():
        samples = make() / np.abs(make()).max()
        steps = np.abs(np.diff(samples))
        assert np.abs(samples[-1] - samples[0]) <= steps.max() and samples.std() > 0.05, name
        assert name in synth.LOOPS or np.abs(samples[[0, -1]]).max() < 0.01, name
        frames = np.pad(samples, (0, 20_480))[:20_480].reshape(20, -1) * np.hanning(1024)
        bands = np.unique(np.geomspace(1, 500, 20).astype(int))
        heard = np.sqrt(np.add.reduceat(np.abs(np.fft.rfft(frames)) ** 2, bands, axis=1))
        prints[name] = heard / np.linalg.norm(heard)
    likeness = {pair: np.vdot(*map(prints.get, pair)) for pair in combinations(prints, 2)}
    assert max(likeness.values()) < 0.9, max(likeness, key=likeness.get)


def slingshot():
    hero, both = standing(avenue(), tuning=ARCADE), sl.Input(swing_left=True, swing_right=True)
    return play(hero, 0.1, both) + play(hero, 1.2, both.replace(move=(0, -1))) + play(hero, 0.1)


def haul():
    hero = sl.Swinger(boxes(((-9, 0, -30), (9, 20, 0))), (0, -6, 3))
    hero.attach((0, 3, 0.02))
    return play(hero, 2) + play(hero, 3, sl.Input(reel=1))


def glide():
    hero = sl.Swinger(sl.World.empty(), (0, 0, 0), (0, 15, 0))
    return play(hero, 0.5, sl.Input(dive=True)) + play(hero, 0.5, sl.Input(glide=True))


def wall():
    hero = sl.Swinger(boxes(FLOOR, ((-20, 10, 0), (20, 90, 30))), (0, 0, 20), (0, 25, 0))
    return play(hero, 1.5, FORWARD)


@pytest.mark.parametrize(
    ("run", "sounds"),
    [
        (slingshot, {"web", "creak", "slingshot", "release"}),
        (haul, {"wrap", "reel", "ratchet", "haul"}),
        (glide, {"wind", "dive", "glide", "flutter"}),
        (wall, {"wall_run", "steps", "vault"}),
    ],
)
def test_a_move_is_heard_unless_its_switch_is_off(run, sounds):
    states = run()
    assert Speaker().hear(states) >= sounds
    assert Speaker(move_sounds=False).hear(states) <= {"wind"}
    assert Speaker(wind_sound=False).hear(states) == Speaker().hear(states) - {"wind"}


def test_a_pause_and_a_respawn_are_silent():
    speaker, states = Speaker(), glide()
    speaker.hear(states)
    speaker.sound.update(states[-1], True)
    assert not speaker.playing & synth.LOOPS.keys()
    hero = hang(10)
    hero.step()
    hero.teleport((0, 0, 50))
    assert Speaker().hear(play(hero, 0.1)) == set()
