"""What importing promises."""

from scenes import DATA, python

import silkline as sl
from silkline import spatial

PUBLIC = """ChaseCamera Crowd Event EventKind Hit Hits Input Mode Part Recorder Replay Rope
SilklineError State Swinger Tuning World"""
SPATIAL = "Arc Axes Bearing Vec3 aim aim_in_time aim_least_speed aim_with_apex bearing facing"


def test_the_public_names_are_these():
    assert sorted(sl.__all__) == sorted(PUBLIC.split() + SPATIAL.split())
    assert sorted(spatial.__all__) == sorted(SPATIAL.split())
    assert all(getattr(sl, name).__doc__ for name in sl.__all__)


def test_a_tick_loads_no_engine_reader_or_compiler():
    script = """
import sys
from silkline import *
Swinger(World.city()).step()
heavy = {"panda3d", "matplotlib", "osmium", "shapely", "trimesh", "pyproj", "numba", "llvmlite"}
print(heavy & set(sys.modules))
"""
    assert python("-c", script).stdout == "set()\n"


def test_bearings_and_arcs_need_only_numpy():
    script = """
import sys, silkline as sl
sl.bearing((0, 0, 0), sl.facing(euler_degrees=(9, 0, 0)), sl.aim((0, 0, 0), (0, 9, 0), 20)[0].apex)
print({"numba", "pydantic", "panda3d", "matplotlib"} & set(sys.modules))
"""
    assert python("-c", script).stdout == "set()\n"


def test_every_import_path_of_the_first_release_works():
    script = """
import importlib, sys
for name in open(sys.argv[1]).read().split():
    assert importlib.import_module(name).__doc__
from silkline.lab import rider
from silkline.lab.routes import Route
import silkline.levels.osm, silkline.riders.rider
print(rider is silkline.riders.rider, rider.Route is Route, silkline.levels.osm.__spec__.name)
"""
    done = python("-c", script, DATA / "modules_v1.txt")
    assert done.stdout.endswith("True True silkline.levels.maps.osm\n"), done.stderr


def test_the_adapters_public_names_are_these():
    script = """
from silkline import animation
from silkline.engines import bullet, panda3d, plain, pygame, ursina
for module in (animation, bullet, panda3d, plain, pygame, ursina):
    print(*module.__all__)
"""
    assert python("-c", script).stdout.splitlines()[-6:] == [
        "Animator ArmAim Pose WebArms",
        "BulletSwing",
        "Controls Figure RopeDrawer SwingRig TuningPanel place_camera world_from",
        "lean rope_step swing_forces",
        "TUNING Controls Level Piece SwingSprite View",
        "SwingController",
    ]
