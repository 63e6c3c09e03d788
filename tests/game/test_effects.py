"""The effects of speed: their laws with no window, and then their pixels."""

import json
import os
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pytest
from panda3d.core import NodePath
from pytest import approx
from scenes import ARCADE, FLOOR, IDLE, ROOT, avenue, boxes, python
from test_flow import timed
from test_places import riverside

from silkline.game import effects
from silkline.game.effects import bursts, streaks
from silkline.game.session import Session
from silkline.game.settings import Settings


class Shown:
    """A session and its effects, as the game joins them."""

    def __init__(self, world, **settings):
        self.session, self.splashes = Session(world, ARCADE), []
        self.hero, self.view = self.session.hero, self.session.view
        base = SimpleNamespace(render=NodePath("render"))
        self.effects = effects.Effects(base, world, Settings(**settings), self.splashes.append)

    def run(self, seconds, rate=60, input=IDLE):
        for _ in range(max(round(seconds * rate), 1)):
            self.session.advance(min(seconds, 1 / rate), input)
            state = self.session.state
            self.view = self.effects.follow(state, self.session.view)
            self.effects.draw(state, self.view, dict.fromkeys(("left", "right"), state.position))
        return self

    def drawn(self):
        """What each shader that would run is given."""
        shown = self.effects
        sprites = shown.streaks._sprites, shown.trails._sprites, *sum(shown.bursts._places, ())
        return {
            each.path.name: np.array(memoryview(each._given))
            for each in sprites
            if not each.path.is_hidden()
        }


def flying(velocity, **settings):
    shown = Shown(boxes(FLOOR), **settings)
    shown.hero.teleport((0, 0, 400), velocity)
    return shown.run(0)


def dropped(height, world=None, east=0.0):
    shown = Shown(world or boxes(FLOOR))
    shown.hero.teleport((east, 0, 0.9 + height))
    while not shown.session.tally["land"] and not shown.session.mode.messages:
        shown.run(1 / 60)
    return shown


def test_streaks_lie_along_the_motion_and_grow_with_speed():
    assert flying((0, 5, 0)).run(0.3).drawn() == {}
    rushes = []
    for speed in (20, 28, 36):
        shown = flying((speed, 0, 0)).run(0.4)
        *smear, rush = shown.drawn()["streak"][1]
        assert smear == approx(np.array(shown.session.state.velocity) * streaks.EXPOSURE, abs=1e-5)
        rushes.append(rush)
    assert (np.diff(rushes) > 0.1).all()


def test_they_are_the_same_at_any_frame_rate_and_stand_still_while_time_does():
    slow, fast = (flying((0, 40, 5)).run(0).run(0.5, rate) for rate in (20, 240))
    drawn = fast.drawn()
    assert slow.drawn()["streak"][1] == approx(drawn["streak"][1], abs=0.02)
    assert slow.drawn()["trail"] == approx(drawn["trail"], abs=0.03)
    assert all((each == drawn[name]).all() for name, each in fast.run(0).drawn().items())


def test_dust_grows_with_the_impact_and_settles():
    assert dropped(0.1).drawn() == {}
    strengths = [dropped(height).drawn()["dust"][0, 3] for height in (2, 8, 25)]
    assert (np.diff(strengths) > 0.1).all()
    assert "dust" not in dropped(25).run(bursts.LIFETIME + 0.05).drawn()


def test_a_respawn_leaves_nothing():
    shown = dropped(40, east=30)
    assert shown.drawn().keys() == {"dust", "streak", "trail"}
    shown.session.respawn()
    assert shown.run(1 / 60).drawn() == {}


def test_a_fall_in_the_water_splashes_and_is_watched_but_one_on_the_bank_is_dusty():
    shown = dropped(15, riverside(), east=20)
    assert shown.drawn().keys() == {"spray"} and shown.splashes
    assert shown.drawn()["spray"][0, :3] == approx((20, 0, 0), abs=0.01)
    assert abs(shown.run(effects.SPLASH_HOLD - 0.05).view.position.x - 20) < 5
    assert shown.run(0.1).view == shown.session.view
    dry = dropped(15, riverside(), east=-20)
    assert "dust" in dry.drawn() and not dry.splashes


@pytest.mark.parametrize("is_on", [True, False])
def test_a_good_release_kicks_the_view_and_not_the_aim(is_on):
    shown, kicks = Shown(avenue(), kick=is_on), []
    shown.hero.teleport((0, 0, 40), (0, 27, 0))
    while not shown.session.tally["good_release"]:
        assert shown.view == shown.session.view and shown.hero.state.time < 10
        shown.run(1 / 60, input=timed(shown.hero.state))
    for _ in range(90):
        view, plain = shown.run(1 / 60).view, shown.session.view
        assert (view.position, view.look) == (plain.position, plain.look)
        kicks.append(view.fov - plain.fov)
    assert max(kicks) == approx(effects.KICK_DEGREES * is_on, abs=0.05)
    assert kicks[-1] == 0


def test_the_pictures(tmp_path, monkeypatch):
    monkeypatch.setenv("PYTHONPATH", str(ROOT / "tests"), prepend=os.pathsep)
    done = python(Path(__file__).with_name("effect_scenes.py"), cwd=tmp_path)
    assert (done.returncode, done.stderr) == (0, "")
    shares = json.loads(done.stdout)
    assert min(shares[name] for name in ("streaks", "wind_trails", "dust")) > 0.0005, shares
    assert shares["skyline"] > 0.02, shares
    # From above, the specks and the far streets that `low` leaves out can be seen to be gone.
    in_the_street, from_above = shares["sifting"]
    assert in_the_street < 0.0005 and from_above < 0.006, shares
