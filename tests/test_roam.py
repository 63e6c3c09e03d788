"""The roam test, and its command."""

import json
import math

import numpy as np
import pytest
from pytest import approx
from scenes import DATA, FLOOR, boxes, silkline

import silkline as sl
from silkline.lab import roaming


def test_a_seed_gives_the_same_trips_and_each_crosses_buildings(city):
    trips = roaming.plan_trips(city, 3, 6)
    assert trips[:2] == roaming.plan_trips(city, 3, 2) != roaming.plan_trips(city, 4, 2)
    for trip in trips:
        line = np.linspace(trip.start, trip.goal, 41)
        tops = np.array([city.raycast((x, y, 900), (0, 0, -1)).point.z for x, y in line])
        assert math.dist(trip.start, trip.goal) == approx(400)
        assert tops[0] < 3 < tops[-5:].max()
        assert (tops > 3).mean() >= 0.25


def test_the_figures_are_as_defined():
    def journey(frames, gained, slow, roped, booms):
        path = np.linspace((0, 0), (0, gained), frames)
        counted = np.arange(frames)
        speeds, ropes = np.where(counted < slow, 4.9, 5.1), 2.0 * (counted < roped)
        lengths = np.pad(booms, (0, frames - len(booms)), "edge")
        return roaming.Journey(roaming.Trip((0, 0), (0, 1)), path, speeds, ropes, lengths)

    journeys = [
        journey(1200, 380, 60, 600, [1.42, 0.91, 0.89, 1.38]),
        journey(2400, 380, 0, 1200, [4.0]),
        journey(3600, 60, 300, 0, [0.2, 3.0]),
    ]
    assert roaming.figures_of(journeys) == approx(
        {
            "arrived": 2 / 3,
            "speed": 380 / 40,
            "stalled_seconds": 6 / 3,
            "on_a_rope": 1800 / 7200,
            "hero_hidden": 2 / 7200,
            "pops_a_minute": 2 / 2,
        }
    )


@pytest.mark.parametrize(
    "world", [sl.World.empty(), boxes(FLOOR), boxes(FLOOR, ((0, 0, 0), (20, 20, 30)))]
)
def test_a_level_with_no_trips_is_refused(world, monkeypatch):
    monkeypatch.setattr(roaming, "MOST_DRAWS", 50)
    with pytest.raises(sl.SilklineError, match=r"too few trips.*Use a larger"):
        roaming.plan_trips(world, 1, 1)


def test_the_command_prints_and_plots(tmp_path):
    done = silkline("roam", "--trips", 1, "--json", "--plot", "a.png", cwd=tmp_path)
    result = json.loads(done.stdout)
    (trip,) = result.pop("trips")
    assert result.keys() == roaming.FIGURES.keys()
    assert result["speed"] * trip["seconds"] == approx(400 - 25, abs=1)
    assert (tmp_path / "a.png").read_bytes().startswith(b"\x89PNG")


def test_the_command_refuses_a_small_level_and_writes_nothing(run, tmp_path):
    code, output, messages = run("roam", DATA / "tower.obj", "--plot", "a.png")
    assert (code, output, list(tmp_path.iterdir())) == (1, "", [])
    assert messages.startswith("Error: This level has too few trips")


def test_detail_keeps_the_trips_but_for_those_whose_start_it_blocks(city, run):
    first, second = roaming.plan_trips(city, 1, 2)
    tree = boxes(((*np.subtract(first.start, 1), 4), (*np.add(first.start, 1), 9)))
    assert roaming.plan_trips(city, 1, 1, tree) == [second]
    trips = json.loads(run("roam", "--detail", "--city", 7, "--trips", 1, "--json")[1])["trips"]
    assert tuple(trips[0]["start"]) in (first.start, second.start)
