"""Conversions between engines' conventions."""

import itertools
import json

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from panda3d.core import NodePath
from pytest import approx
from scenes import hang, play, python

import silkline as sl
from silkline.spatial.axes import NAMED

ODD = sl.Axes(
    up="-x", forward="+z", right="-y", unit=0.3048, euler_order="xzy", euler_angles=("-z", "x", "y")
)
ALL = [*NAMED.values(), ODD]
ANGLES = st.tuples(
    *[st.floats(-360, 360) | st.sampled_from([-90.0, 0.0, 90.0, 180.0, 89.9999999])] * 3
)
VECTORS = st.tuples(*[st.floats(-1e4, 1e4)] * 3)


def matrix(axis, degrees):
    c, s = np.cos(np.radians(degrees)), np.sin(np.radians(degrees))
    turn = np.array([[1, 0, 0], [0, c, -s], [0, s, c]])
    return np.roll(turn, "xyz".index(axis), axis=(0, 1))


MATRICES = {
    "panda3d": lambda h, p, r: matrix("z", h) @ matrix("x", p) @ matrix("y", r),
    "blender": lambda x, y, z: matrix("z", z) @ matrix("y", y) @ matrix("x", x),
    "unreal": lambda p, y, r: matrix("z", y) @ matrix("y", -p) @ matrix("x", -r),
    "ursina": lambda x, y, z: matrix("y", y) @ matrix("x", x) @ matrix("z", -z),
} | dict.fromkeys(
    ["unity", "directx", "godot", "opengl", "vulkan", "gltf"],
    lambda x, y, z: matrix("y", y) @ matrix("x", x) @ matrix("z", z),
)


def same_rotation(a, b):
    return min(np.abs(np.subtract(a, b)).max(), np.abs(np.add(a, b)).max()) < 1e-9


@given(VECTORS, ANGLES)
def test_every_pair_of_axes_round_trips(point, angles):
    for a, b in itertools.combinations(ALL, 2):
        assert b.convert_point(a.convert_point(point, b), a) == approx(point)
        assert b.convert_direction(a.convert_direction(point, b), a) == point
        q = a.quaternion_from_euler(angles)
        assert same_rotation(b.convert_quaternion(a.convert_quaternion(q, b), a), q)
        assert same_rotation(
            a.quaternion_from_euler(b.convert_euler(a.convert_euler(angles, b), a)), q
        )


@given(ANGLES, st.sampled_from(sorted(NAMED)), st.sampled_from(sorted(NAMED)))
def test_a_converted_rotation_turns_the_body_the_same_way(angles, one, other):
    a, b = NAMED[one], NAMED[other]
    before, after = MATRICES[one](*angles), MATRICES[other](*a.convert_euler(angles, b))
    assert sl.facing(euler_degrees=angles, axes=one) == approx(before @ a.forward, abs=1e-9)
    for name in ("right", "forward", "up"):
        turned = a.convert_direction(before @ getattr(a, name), b)
        assert turned == approx(after @ getattr(b, name), abs=1e-9)


def test_points_change_their_unit_and_directions_do_not():
    assert NAMED["panda3d"].convert_point((1, 2, 3), "unreal") == (200, 100, 300)
    assert NAMED["panda3d"].convert_direction((1, 2, 3), "unreal") == (2, 1, 3)
    assert NAMED["godot"].convert_point([(1, 2, 3)] * 2, "panda3d").tolist() == [[1, -3, 2]] * 2
    left_handed = {name for name, axes in NAMED.items() if not axes.is_right_handed}
    assert left_handed == {"unreal", "unity", "directx", "ursina"}


def test_the_scalar_goes_where_each_engine_puts_it():
    assert NAMED["panda3d"].convert_quaternion((1, 0, 0, 0), "unity") == (0, 0, 0, 1)
    assert sl.facing(quaternion=(0, 1, 0, 1), axes="unity") == approx((1, 0, 0))


@given(ANGLES)
def test_panda3d_agrees(angles):
    node = NodePath("body")
    node.set_hpr(*angles)
    assert sl.facing(euler_degrees=angles) == approx(tuple(node.get_quat().get_forward()), abs=1e-5)
    assert abs(np.dot(NAMED["panda3d"].quaternion_from_euler(angles), node.get_quat())) == approx(1)


def test_ursina_agrees():
    angles = np.random.default_rng(0).uniform(-180, 180, (200, 3))
    script = f"""
import json, ursina
app, entity = ursina.Ursina(window_type="none"), ursina.Entity()
rows = []
for entity.rotation in {angles.tolist()}:
    rows.append([*entity.forward, *entity.quaternion])
print(json.dumps(rows))
"""
    theirs = np.array(json.loads(python("-c", script).stdout.splitlines()[-1]))
    assert sl.facing(euler_degrees=angles, axes="ursina") == approx(theirs[:, :3], abs=1e-5)
    ours = NAMED["ursina"].quaternion_from_euler(angles)
    assert np.abs((ours * theirs[:, 3:]).sum(axis=1)) == approx(1, abs=1e-5)


@pytest.mark.parametrize("axes", ALL, ids=lambda axes: axes.name)
def test_a_state_is_consistent_in_any_axes(axes):
    ours = play(hang(20, 40, (5, 0, 0), anchor=(1, 2, 3)), 1)[-1]
    state = ours.in_axes(axes)
    assert np.dot(state.position, axes.up) * axes.unit == approx(ours.position.z)
    assert np.dot(state.velocity, axes.right) * axes.unit == approx(ours.velocity.x)
    assert sl.facing(quaternion=list(state.rotation), axes=axes) == approx(state.forward)
    assert np.linalg.norm(state.ropes[0].anchor - state.position) == approx(state.ropes[0].length)
    assert np.linalg.norm(state.forces["tension"]) == approx(state.ropes[0].tension, rel=1e-3)
    assert state.in_axes("panda3d") == ours


@pytest.mark.parametrize(
    ("call", "complaint"),
    [
        (lambda: sl.Axes.named("untiy"), "did you mean 'unity'"),
        (lambda: sl.Axes(up="+y", forward="-y", right="+x"), "each of x, y and z once"),
        (lambda: sl.Axes(up="north", forward="y", right="x"), "such as"),
        (lambda: sl.facing(), "exactly one"),
        (lambda: sl.facing(quaternion=(0, 0, 0, 0)), "zero"),
        (lambda: sl.facing(euler_degrees=(0, 0)), "3 numbers"),
    ],
)
def test_bad_input_names_its_cause(call, complaint):
    with pytest.raises(sl.SilklineError, match=complaint):
        call()


@pytest.mark.parametrize("count", [0, 2, 3])
def test_a_vector_and_rows_add_up_row_by_row(count):
    vector, rows = sl.Vec3(1, 2, 3), np.arange(3.0 * count).reshape(count, 3)
    assert np.array_equal(vector + rows, rows + (1, 2, 3))
    assert np.array_equal(vector - rows, -(rows - (1, 2, 3)))
