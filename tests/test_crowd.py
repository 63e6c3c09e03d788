"""A crowd's row is a lone Swinger, however the crowd is run."""

import copy
import pickle
import threading

import numpy as np
import pytest
from random_play import place_on_a_street, random_input
from scenes import ARCADE, CLASSIC, PHYSICAL, python

import silkline as sl
from silkline._core import batch
from silkline._core.model.body import MOST_BENDS
from silkline._core.model.events import MOST_EVENTS
from silkline._core.roster import FullBody
from silkline._core.runtime.record import Table
from silkline.crowd import _store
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


@pytest.mark.parametrize(
    ("count", "threads", "most_whole"), [(1, 1, 1), (7, 3, 7), (24, 2, 0), (5, 50, 5)]
)
def test_each_row_matches_a_lone_swinger_bit_for_bit(city, count, threads, most_whole, monkeypatch):
    monkeypatch.setattr(_store, "MOST_WHOLE", most_whole)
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


def test_a_packed_body_comes_back_the_same_whether_or_not_it_fits(monkeypatch):
    monkeypatch.setattr(_store, "MOST_WHOLE", 0)
    dice, store, bodies = np.random.default_rng(0), _store.Store(60), []
    for row, share in enumerate(np.linspace(0, 1, 60)):
        words = dice.integers(-(2**63), 2**63, FullBody.dtype.itemsize // 8)
        (body,) = (words * (dice.random(len(words)) < share)).view(FullBody.dtype)
        lists = [(body["log"], "count", "events", MOST_EVENTS)]
        lists += [(rope, "bend_count", "bends", MOST_BENDS) for rope in body["ropes"]]
        for record, count, rows, most in lists:
            record[count] = dice.integers(most + 1)
            record[rows][record[count] :].view(np.uint8)[:] = 0
        bodies.append(body.base.tobytes())
        batch.renew_rows(
            *store.tables, FullBody.copy_of(bodies[-1]), Table.of(batch.Chosen, row=[row])
        )
    assert 10 < store._whole_rows().sum() < 50
    for each in (store, pickle.loads(pickle.dumps(store))):
        assert [bytes(each.body(row)) for row in range(60)] == bodies


def test_a_packed_crowd_rides_moving_parts_and_is_copied_as_a_whole_one_is(monkeypatch):
    def ridden(most_whole):
        monkeypatch.setattr(_store, "MOST_WHOLE", most_whole)
        world = sl.World.empty()
        world.add_box((-9, -9, -1), (9, 9, 0)).set_motion((3, 0, 1), (0, 0, 40))
        crowd = sl.Crowd(world, [(x, 0, 1) for x in range(5)])
        crowd.step(50)
        crowd = pickle.loads(pickle.dumps(crowd))
        crowd.velocities, crowd.tuning = crowd.velocities + (0, 0, 4), CLASSIC
        crowd.step(50)
        return [crowd.state(row) for row in range(5)]

    assert ridden(0) == ridden(5)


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
