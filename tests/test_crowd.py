"""A crowd's row is a lone Swinger, however the crowd is run."""

import copy
import threading

import numpy as np
import pytest
from random_play import place_on_a_street, random_input
from scenes import ARCADE, CLASSIC, PHYSICAL, python

import silkline as sl
from silkline.input import BUTTONS

TUNINGS = [
    ARCADE,
    PHYSICAL,
    ARCADE.replace({"assist.strength": 0.5, "rope.stiffness": 4000}),
    CLASSIC.replace({"tick_rate": 120}),
]


def riders(city, count):
    dice = np.random.default_rng(0)
    crowd = sl.Crowd(city, [place_on_a_street(city, dice) for _ in range(count)])
    crowd.move, crowd.swing = (0, 1), True
    return crowd


@pytest.mark.parametrize(("count", "threads"), [(1, 1), (7, 3), (24, 2), (5, 50)])
def test_each_row_matches_a_lone_swinger_bit_for_bit(city, count, threads):
    dice = np.random.default_rng(count)
    places = [place_on_a_street(city, dice) for _ in range(count)]
    speeds, facings = dice.normal(size=(2, count, 3)) * 10
    tunings = [TUNINGS[row % len(TUNINGS)] for row in range(count)]
    crowd = sl.Crowd(city, places, speeds, tunings, facings)
    heroes = [
        sl.Swinger(city, *each) for each in zip(places, speeds, facings, tunings, strict=True)
    ]
    for turn in range(25):
        ticks, inputs = int(dice.integers(1, 90)), []
        for row, hero in enumerate(heroes):
            fields = random_input(dice)._fields() | {"look": dice.normal(size=3)}
            fields["aim_at"] = hero.state.position + dice.normal(size=3) if turn % 5 == 0 else None
            for name in ("move", "look", "reel", *BUTTONS):
                getattr(crowd, name)[row] = fields[name]
            crowd.aim_at[row], crowd.aiming[row] = fields["aim_at"] or np.nan, turn % 5 == 0
            hero.external_force = crowd.external_forces[row] = dice.normal(size=3) * 200
            inputs.append(sl.Input(**fields))
        row, blast = turn % count, dice.normal(size=3) * 900
        anchor = heroes[row].state.position + (1, 2, 9)
        call, arguments = [
            ("add_impulse", [blast]),
            ("attach", [anchor]),
            ("release", []),
            ("teleport", [places[row], blast / 100]),
        ][turn % 4]
        getattr(crowd, call)(*arguments, rows=row)
        getattr(heroes[row], call)(*arguments)

        crowd.step(ticks, threads)
        runs = [
            [h.step(each) for _ in range(ticks)] for h, each in zip(heroes, inputs, strict=True)
        ]
        assert [crowd.state(row) for row in range(count)] == [run[-1] for run in runs]
        assert crowd.positions.tolist() == [list(run[-1].position) for run in runs]
        assert crowd.rotations.tolist() == [list(run[-1].rotation) for run in runs]
        assert crowd.modes.tolist() == [run[-1].mode for run in runs]
        attached = [any(e.kind == "attach" for s in run for e in s.events) for run in runs]
        assert crowd.happened("attach").tolist() == attached


def test_calls_from_two_threads_add_up(city):
    shared = riders(city, 60)
    alone = copy.copy(shared)
    callers = [
        threading.Thread(target=lambda: [shared.step(3, 2) for _ in range(50)]) for _ in range(2)
    ]
    for caller in callers:
        caller.start()
    for caller in callers:
        caller.join()
    alone.step(300, 1)
    assert (shared.positions == alone.positions).all()


def test_it_survives_a_fork_even_in_the_middle_of_a_step():
    script = """
import os, signal, threading, numpy as np, silkline as sl
crowd = sl.Crowd(sl.World.empty(), np.zeros((999, 3)))
crowd.step(threads=2)
busy = threading.Thread(target=lambda: [crowd.step(20, 2) for _ in range(20)])
busy.start()
if os.fork() == 0:
    signal.alarm(60)
    crowd.step(5, 2)
    os._exit(len(np.unique(crowd.positions, axis=0)))
print(os.waitstatus_to_exitcode(os.wait()[1]))
"""
    assert python("-c", script).stdout == "1\n"


def nan_in_a_row(crowd):
    crowd.look[2] = np.nan
    crowd.step()


@pytest.mark.parametrize(
    ("mistake", "words"),
    [
        (nan_in_a_row, r"look\[2\]"),
        (lambda crowd: setattr(crowd, "move", [[0, 1]] * 2), r"\(3, 2\)"),
        (lambda crowd: setattr(crowd, "tuning", [ARCADE, ARCADE, CLASSIC]), "one tick rate"),
        (lambda crowd: setattr(crowd, "tuning", [ARCADE]), "1 tunings for 3"),
        (lambda crowd: crowd.step(-1), "ticks"),
        (lambda crowd: crowd.step(threads=0), "threads"),
        (lambda crowd: crowd.teleport((0, 0, 0), rows=[3]), "under 3"),
        (lambda crowd: crowd.attach(crowd.positions + [[0, 0, 9], [0, 0, 9], [0, 0, 0]]), "row 2"),
        (lambda crowd: crowd.happened("lnad"), "did you mean 'land'"),
    ],
)
def test_a_mistake_is_named_and_changes_no_row(city, mistake, words):
    crowd = riders(city, 3)
    before = [crowd.state(row) for row in range(3)]
    with pytest.raises(sl.SilklineError, match=words):
        mistake(crowd)
    assert [crowd.state(row) for row in range(3)] == before
    assert crowd.tuning == ARCADE


def test_a_crowd_may_be_empty(city):
    crowd = sl.Crowd(city, np.empty((0, 3)))
    crowd.step()
    assert crowd.positions.shape == (0, 3)
