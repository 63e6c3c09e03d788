"""Front, behind, left and right."""

import json
import math

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from pytest import approx
from scenes import silkline

import silkline as sl
from silkline.spatial.axes import NAMED, OURS

HERE, NORTH = (0, 0, 0), (0, 1, 0)
FIELDS = ("angle", "in_front", "behind", "left", "right", "sector", "elevation", "distance")
AWKWARD = st.tuples(
    *[st.sampled_from([0.0, -0.0, 1.0, -1.0, 1e-200, 1e9]) | st.floats(-99, 99)] * 3
)


def sides(found):
    return {name for name in FIELDS[1:5] if getattr(found, name)}


def toward(degrees):
    return math.sin(math.radians(degrees)), math.cos(math.radians(degrees)), 0


def test_height_does_not_count():
    found = sl.bearing(HERE, (0, 0, 1), (10, 30, 10), axes="unity")
    assert (found.angle, found.distance) == approx((45, math.sqrt(1100)))
    assert found.elevation == approx(math.degrees(math.atan2(30, math.sqrt(200))))


@pytest.mark.parametrize("ignore_height", [True, False])
def test_a_target_along_a_skew_forward_is_dead_ahead(ignore_height):
    found = sl.bearing(HERE, (-1, -1, 1), (-1, -1, 1), ignore_height=ignore_height)
    assert (found.angle, sides(found)) == (0, {"in_front"})


def test_right_depends_on_the_engines_hand():
    assert sides(sl.bearing(HERE, (0, 0, 1), (1, 0, 0), "unity")) == {"right"}
    assert sides(sl.bearing(HERE, (0, 0, 1), (1, 0, 0), "opengl")) == {"left"}
    assert sides(sl.bearing(HERE, (1, 0, 0), (0, 1, 0), "unreal")) == {"right"}


@given(
    st.floats(-180, 180), st.floats(-179, 179), st.floats(-50, 50), st.sampled_from(sorted(NAMED))
)
def test_the_angle_is_the_turn_to_the_right_in_any_axes(heading, turn, height, axes):
    position = np.array([3.0, -7.0, 2.0])
    target = position + 20 * np.array(toward(heading + turn)) + (0, 0, height)
    vectors = OURS.convert_point([position, np.add(toward(heading), (0, 0, 0.5)), target], axes)
    assert sl.bearing(*vectors, axes).angle == approx(turn, abs=1e-9)


@pytest.mark.parametrize(
    ("forward", "target", "angle", "expected"),
    [
        (NORTH, (0, -5, 0), 180, {"behind"}),
        (NORTH, (-0.0, -5, 0), 180, {"behind"}),
        (toward(90), (0, -5, 0), 90, {"right"}),
        (NORTH, (0, 0, 5), 0, set()),
        (toward(200), HERE, 0, set()),
        ((0, 0, -1), (-5, 5, 0), -45, {"in_front", "left"}),
        (HERE, (5, 5, 0), 45, {"in_front", "right"}),
    ],
)
def test_each_degenerate_case_has_its_answer(forward, target, angle, expected):
    found = sl.bearing(HERE, forward, target)
    assert (found.angle, sides(found)) == (approx(angle), expected)


@given(st.lists(st.tuples(AWKWARD, AWKWARD, AWKWARD), min_size=1, max_size=4), st.booleans())
def test_many_at_once_is_one_at_a_time_and_never_nan(rows, ignore_height):
    options = {"sectors": 8, "ignore_height": ignore_height}
    many = sl.bearing(*np.array(rows).transpose(1, 0, 2), **options)
    for index, row in enumerate(rows):
        one = sl.bearing(*row, **options)
        assert -180 < one.angle <= 180
        assert [getattr(many, name)[index] for name in FIELDS] == approx(
            [getattr(one, name) for name in FIELDS]
        )
        assert one.distance == approx(math.dist(row[0], row[2]))


@given(AWKWARD, AWKWARD, AWKWARD, st.sampled_from(sorted(NAMED)))
def test_plain_numbers_give_what_numpy_vectors_do(position, forward, target, axes):
    plain = sl.bearing(position, forward, target, axes)
    general = sl.bearing(np.array(position), forward, target, axes)
    for name in FIELDS:
        assert type(getattr(plain, name)) is type(getattr(general, name))
        assert getattr(plain, name) == approx(getattr(general, name))


@pytest.mark.parametrize(
    "shapes", [((), (), (50,)), ((50,), (50,), (50,)), ((9, 1), (6,), (1, 6)), ((50,), (), (1,))]
)
def test_blocks_change_nothing_and_keep_no_hold_on_the_input(shapes, monkeypatch):
    dice = np.random.default_rng(0)
    # Small whole numbers put many targets dead ahead or abeam.
    vectors = [dice.integers(-3, 4, (*shape, 3)) * 0.1 for shape in shapes]
    whole = sl.bearing(*vectors, "godot")
    expected = {name: getattr(whole, name) for name in FIELDS}
    monkeypatch.setattr("silkline.spatial.bearings.BLOCK", 4)
    in_blocks = sl.bearing(*vectors, "godot")
    for each in vectors:
        each[...] = 7.0
    for name in FIELDS:
        np.testing.assert_array_equal(getattr(in_blocks, name), expected[name], strict=True)


@pytest.mark.parametrize("bad", [math.nan, math.inf, 1e13, "1", None, 1j, 10**400])
def test_a_bad_number_is_refused_in_any_place(bad):
    for place in range(9):
        numbers = [1.0, 2.0, 3.0, 0.5, 1.0, 0.0, 9.0, 7.0, 5.0]
        numbers[place] = bad
        with pytest.raises(sl.SilklineError, match=("position", "forward", "target")[place // 3]):
            sl.bearing(numbers[:3], numbers[3:6], numbers[6:])


@pytest.mark.parametrize(
    ("degrees", "of_four", "of_eight"),
    [
        (22, "front", "front"), (23, "front", "front_right"), (45, "front", "front_right"),
        (46, "right", "front_right"), (-45, "front", "front_left"), (-100, "left", "left"),
        (136, "behind", "behind_right"), (-150, "behind", "behind_left"), (180, "behind", "behind"),
    ],
)  # fmt: skip
def test_sectors(degrees, of_four, of_eight):
    assert sl.bearing(HERE, NORTH, toward(degrees)).sector == of_four
    assert sl.bearing(HERE, NORTH, toward(degrees), sectors=8).sector == of_eight


def test_in_3d_the_frame_pitches_and_rolls():
    assert sl.bearing(HERE, (0, 1, -9), (0, 1, 5)).in_front
    assert sl.bearing(HERE, (0, 1, -9), (0, 1, 5), ignore_height=False).behind
    assert sl.bearing(HERE, NORTH, (1, 1, 0), ignore_height=False, up=(0, 0, -1)).angle == approx(
        -45
    )


def test_the_view_cone():
    found = sl.bearing(HERE, NORTH, [toward(30), toward(-31), (0, 1, 9), (0, 11, 0)])
    assert found.in_view(60, max_distance=10).tolist() == [True, False, True, False]
    assert not sl.bearing(HERE, NORTH, (0, 1, 9), ignore_height=False).in_view(60)


@pytest.mark.parametrize(
    ("target", "complaint"),
    [
        ((0, math.nan, 0), "finite"),
        ((1, 2), "3 numbers"),
        (np.ones((4, 3)), "one length"),
        ("abc", "numbers"),
    ],
)
def test_bad_input_names_its_cause(target, complaint):
    with pytest.raises(sl.SilklineError, match=complaint):
        sl.bearing(np.zeros((2, 3)), NORTH, target)


def test_from_the_shell(run):
    result = silkline(
        "bearing", "--target", "-10,30,10", "--axes", "unity", "--euler", "0,-90,0", "--json"
    )
    assert json.loads(result.stdout)["angle"] == approx(45)
    assert "takes 3 numbers" in run("bearing", "--target", "1,2")[2]
