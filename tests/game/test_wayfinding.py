"""The chart, and where the maps and the compass put marks."""

import math
from pathlib import Path

import numpy as np
import pytest

from silkline import Vec3, World
from silkline.game.modes.mode import Mark
from silkline.game.wayfinding.chart import draw_chart
from silkline.game.wayfinding.sightings import (
    LEVEL,
    MOST_POINTED_TO,
    north_of,
    on_a_dial,
    sightings,
)

DATA = Path(__file__).parents[1] / "data"
HERE, EAST = Vec3(10.0, 20.0, 50.0), Vec3(0.8, 0.0, -0.6)


def brightness(chart, x, y):
    return sum(chart.picture.getpixel(tuple(chart.pixels(np.array([x, y])).astype(int).tolist())))


@pytest.mark.parametrize("name", ["block.osm", None])
def test_on_the_chart_whatever_is_higher_is_lighter(name):
    lows = [(-90, -90, -1), (0, 30, 0), (40, -60, 0)]
    highs = [(90, 90, 0), (30, 70, 20), (70, -20, 60)]
    world = World.load(DATA / name) if name else World.from_boxes(lows, highs)
    chart, shades = draw_chart(world), {}
    for x, y in np.random.default_rng(0).uniform(-65, 65, (150, 2)).tolist():
        around = [(x + east, y + north, 500) for east in (-2, 2) for north in (-2, 2)]
        heights = {round(world.raycast(each, (0, 0, -1)).point.z) for each in around}
        if len(heights) == 1:
            shades.setdefault(heights.pop(), []).append(brightness(chart, x, y))
    ranges = [limit(shades[height]) for height in sorted(shades) for limit in (min, max)]
    assert len(shades) >= 3
    assert ranges == sorted(ranges)
    assert len(set(ranges)) >= len(shades)


def test_an_empty_level_has_a_blank_chart_round_the_spawn():
    chart = draw_chart(World.empty())
    assert len(chart.picture.getcolors()) == 1
    assert chart.shares(np.zeros(2)) == pytest.approx([0.5, 0.5])


def test_to_one_who_looks_east_north_is_left_whatever_the_pitch():
    marks = [Mark("goal", HERE + (0, 100, LEVEL + 1)), Mark("threat", HERE + (30, -30, -LEVEL - 1))]
    marks.append(Mark("find", HERE + (-200, 0, LEVEL - 1)))
    threat, goal, find = sightings(marks, HERE, EAST)
    assert north_of(EAST) == pytest.approx(-90.0)
    assert (goal.angle, goal.range, goal.rise) == pytest.approx((-90.0, 100.0, 1))
    assert (threat.angle, threat.range, threat.rise) == pytest.approx((45.0, 30 * math.sqrt(2), -1))
    assert (abs(find.angle), find.rise) == pytest.approx((180.0, 0))


def test_the_minimap_shows_all_in_range_and_pins_only_the_nearest_to_its_rim():
    seen = sightings([Mark("find", HERE + (50 * n, 0, 0)) for n in range(9, 0, -1)], HERE, EAST)
    assert [y for _, _, y in on_a_dial(seen, 260.0, 260.0)] == pytest.approx(
        [50, 100, 150, 200, 250]
    )
    assert [y for _, _, y in on_a_dial(seen, 10.0, 1.0)] == [1.0] * MOST_POINTED_TO["find"]
