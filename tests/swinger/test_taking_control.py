"""What a game uses for stamina and cutscenes: `Input.replace` and `swing.enabled`."""

import numpy as np
import pytest
from scenes import ARCADE, FORWARD, HOLD, PRESETS, avenue, boxes, play

import silkline as sl
from silkline.input import BUTTONS

OFF = ARCADE.replace({"swing.enabled": False})


def test_replace_changes_only_what_it_is_given():
    for look in np.random.default_rng(0).normal(size=(50, 3)):
        first = sl.Input(move=(0.5, 1), look=look, aim_at=(1, 2, 3), swing=True, reel=0.5)
        second = first.replace(swing=False, aim_at=None, jump=True)
        assert (first.swing, second.swing, second.aim_at, second.jump) == (True, False, None, True)
        again = second.replace(swing=True, aim_at=(1, 2, 3), jump=False)
        assert (again, bytes(again._packed)) == (first, bytes(first._packed))
    assert first.replace(look=(0, 0, 2)).look == (0, 0, 1)
    with pytest.raises(sl.SilklineError, match="did you mean 'swing'"):
        first.replace(swnig=False)


def test_turned_off_it_drops_the_web_and_turned_on_the_held_button_fires():
    hero = sl.Swinger(avenue(), (0, 0, 40), (0, 25, 0))
    assert play(hero, 0.3, HOLD)[-1].ropes
    hero.tuning = OFF
    assert (hero.preview_anchor().chosen, hero.preview_anchor().candidates) == (None, ())
    told = [(each.kind, each.reason) for state in play(hero, 1, HOLD) for each in state.events]
    assert told == [("release", "let_go")]
    hero.tuning = ARCADE
    assert hero.preview_anchor().chosen.anchor == hero.step(HOLD).ropes[0].anchor


@pytest.mark.parametrize("tuning", PRESETS)
def test_turned_off_he_moves_as_if_the_web_buttons_were_up(city, tuning):
    dice = np.random.default_rng(2)
    tired = sl.Swinger(city, tuning=tuning.replace({"swing.enabled": False}))
    idle = sl.Swinger(city, tuning=tuning)
    for _ in range(40):
        held = {name: dice.random() < 0.4 for name in BUTTONS}
        asked = sl.Input(move=dice.uniform(-1, 2, 2), look=dice.normal(size=3), **held)
        without = asked.replace(swing=False, swing_left=False, swing_right=False)
        assert play(tired, 0.3, asked)[-1] == play(idle, 0.3, without)[-1]


def test_a_sharp_turn_whips_only_while_it_is_on():
    def whips(tuning):
        hero = sl.Swinger(
            boxes(((15, -60, 0), (60, 15, 120))), (0, 0, 60), (0, 25, 0), tuning=tuning
        )
        play(hero, 0.2, FORWARD)
        return play(hero, 0.5, HOLD.replace(look=(1, 0, 0))).events("whip")

    assert whips(ARCADE)
    assert not whips(OFF)


def test_a_drawn_slingshot_is_not_fired():
    hero, both = sl.Swinger(avenue(), (0, 0, 0.91)), sl.Input(swing_left=True, swing_right=True)
    assert play(hero, 1, both.replace(move=(0, -1)))[-1].slingshot > 0.5
    hero.tuning = OFF
    run = play(hero, 0.5, both)
    assert (len(run.events("release")), run.events("slingshot"), run.modes) == (2, [], {"ground"})


def test_a_rope_that_the_game_tied_stays_until_its_part_goes():
    world = sl.World.empty()
    hook = world.add_box((-1, -1, 10), (1, 1, 11))
    hero = sl.Swinger(world, (0, 0, 0), tuning=OFF)
    hero.attach((0, 0, 10))
    assert all(hero.step(asked).ropes for asked in (HOLD, FORWARD, HOLD, FORWARD))
    world.remove(hook)
    assert [event.reason for event in hero.step().events] == ["part_removed"]


def test_each_of_a_crowd_has_its_own():
    crowd = sl.Crowd(avenue(), [(0, 0, 40)] * 2, tuning=[ARCADE, OFF])
    crowd.swing[:] = True
    crowd.step()
    assert [len(crowd.state(index).ropes) for index in range(2)] == [1, 0]
