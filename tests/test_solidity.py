"""Nothing tunnels, as judged by geometry that is not ours."""

import numpy as np
import pytest
from naive import Auditor
from scenes import FLOOR, PHYSICAL, boxes, hang, play, standing
from soak import records, soak
from soak_laws import crossings, is_clear, is_stuck, unexplained_energy
from soak_moving import is_through

import silkline as sl


def test_the_auditor_sees_a_crossing_and_an_overlap():
    auditor = Auditor(boxes(((0, 0, 0), (5, 5, 5))).triangles)
    path = np.array([(-2, 2, 1.0), (-0.3, 2, 1), (1, 2, 1)])
    assert auditor.crossings(path[:-1], path[1:]).tolist() == [1]
    assert abs(auditor.deepest_overlap(path[:2]) - 0.1) < 1e-9


def test_a_short_soak():
    assert soak(40)[1] == []


def test_a_short_soak_among_parts_that_move():
    # Far enough for about 20 crushes. Of under ten, a single one would be over a tenth.
    totals, faults = soak(70, is_moving=True)
    assert faults == [] and totals["with no way out"] < totals["crushes"] / 10


def test_the_soak_sees_a_move_through_a_sheet_but_not_one_round_its_rim():
    starts, half = np.array([(0, 0, 1.0), (4.5, 0, 1)]), np.array([5, 5, 0.01])
    assert is_through(starts, starts * (1, 1, -1), half).tolist() == [True, False]


def test_the_soak_allows_a_chord_through_a_pier_only_with_the_speed_to_go_round_it():
    auditor, way_round = Auditor(boxes(((-1, -2, -50), (1, 50, 50))).triangles), 2 + 2 * 5**0.5

    def is_flagged(metres):
        speed = (metres - PHYSICAL.body.radius) * PHYSICAL.tick_rate
        ends = [sl.Swinger(sl.World.empty(), (x, 0, 0), (speed, 0, 0)).state for x in (-2, 2)]
        return crossings(auditor, PHYSICAL, *(records([each._data]) for each in ends)) == [0]

    assert is_flagged(0.99 * way_round) and not is_flagged(1.05 * way_round)


@pytest.mark.parametrize("stiffness", [0, 5e6])
def test_a_rope_that_scrapes_a_ceiling_gives_no_energy(stiffness):
    dice, scrapes = np.random.default_rng(0), 0
    world = boxes(((-99, -99, 30), (99, 99, 31)))
    for _ in range(60):
        tuning = PHYSICAL.replace({"tick_rate": dice.uniform(20, 60), "rope.stiffness": stiffness})
        radius = dice.uniform(3, 25)
        velocity = (dice.uniform(0.1, 0.4) * radius * tuning.tick_rate, 0, dice.uniform(0, 20))
        hero = sl.Swinger(world, (0, 0, 29), velocity, tuning=tuning)
        hero.attach((0, radius, 29.9), radius * dice.uniform(0.8, 1))
        hero.move_anchor((0, radius, 29.9), velocity=(*dice.normal(size=2), 0))
        bodies = records([hero.state._data] + [hero.step()._data for _ in range(30)])
        scrapes += bodies["touch"]["is_blocked"].sum()
        assert not len(unexplained_energy(tuning, bodies[:-1], bodies[1:]))
    assert scrapes > 100


def test_the_soak_sees_energy_from_nowhere():
    hero = hang(20, 60)
    before, after = (records([state._data]) for state in play(hero, 1)[-2:])
    assert not len(unexplained_energy(PHYSICAL, before, after))
    after = after.copy()
    after["velocity"] *= 1.001
    assert len(unexplained_energy(PHYSICAL, before, after))


def test_the_soak_sees_a_body_that_cannot_reach_the_room_beside_it():
    cage = boxes(((-0.5, -0.5, 0), (0.5, 0.5, 2.0)))
    hero = standing(cage)
    assert is_stuck(Auditor(boxes(FLOOR).triangles), hero)
    assert not is_stuck(Auditor(cage.triangles), hero)


def test_a_wall_run_keeps_its_gap_under_sloping_mouldings():
    dice = np.random.default_rng(0)
    for _ in range(25):
        world = sl.World.empty()
        world.add_box((0, -200, -99), (9, 200, 99), rotation=(1, 0, dice.uniform(-0.17, 0), 0))
        for y in range(4, 60, 4):
            tilt = dice.normal(size=3) * 0.2
            size, turn = dice.uniform((0.5, 0.5, 0.1), (3, 3, 1)), (1, *tilt)
            world.add_box(-size, size, position=(0, y, dice.uniform(-2, 2)), rotation=turn)
        hero = sl.Swinger(world, (-1, 0, 0), (6, 12, 0))
        run = play(hero, 2, sl.Input(move=(0, 1), look=(0.8, 1, 0), swing=True))
        assert run.events("wall_run")
        places = np.array([state.position for state in run])
        assert is_clear(Auditor(world.triangles), hero.tuning.body, places).all()
