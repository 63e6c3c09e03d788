"""The compiled library: it is never stale, there is a way out, and its doors check."""

import ctypes
import shutil
import zipfile
from pathlib import Path

import numpy as np
import pytest
from pinned_rides import __file__ as pinned_rides
from scenes import ARCADE, FLOOR, IDLE, ROOT, boxes, python

import silkline as sl
from silkline._core import batch, stepping
from silkline._core.collision import bvh
from silkline._core.collision.geometry import Branch, Node, Triangle
from silkline._core.entries import cast_sphere, step_one
from silkline._core.model.body import Command
from silkline._core.riders import race
from silkline._core.roster import FullBody
from silkline._core.runtime import library
from silkline._core.runtime.record import Table
from silkline.crowd._store import Store

WITHOUT_COMPILER = "import sys; sys.modules['numba'] = sys.modules['llvmlite'] = None\n"
# Compiling every entry would take over a minute.
ONLY_THE_CAST = """
from silkline._core.runtime import doors
class Choosy(dict):
    def values(self): return [self["cast_sphere"]]
doors.ENTRIES = Choosy(doors.ENTRIES)
"""
CAST_IN_THE_VOID = """
import silkline as sl
from silkline._core.entries import cast_sphere
print(cast_sphere(sl.World.empty()._scene.view, 0.0, (0, 0, 0), (1, 1, 1)).measure)
"""


@pytest.fixture
def checkout(tmp_path):
    ignored = shutil.ignore_patterns("__pycache__")
    shutil.copytree(Path(sl.__file__).parent, tmp_path / "silkline", ignore=ignored)
    return tmp_path


def edit_a_kernel(checkout, old, new):
    (file,) = checkout.rglob("queries.py")
    assert old in file.read_text()
    file.write_text(file.read_text().replace(old, new))


def test_comments_docstrings_and_line_endings_leave_the_library_and_snapshots_good(checkout):
    edit_a_kernel(checkout, '"""The first surface', '# A note.\n    """The very first surface')
    edit_a_kernel(checkout, "\n", "\r\n")
    saved = sl.Swinger(sl.World.empty()).snapshot()
    script = f"{WITHOUT_COMPILER}{CAST_IN_THE_VOID}sl.Swinger(sl.World.empty()).restore({saved})"
    done = python("-c", script, cwd=checkout)
    assert (done.stdout, done.stderr) == ("1.0\n", "")


def test_a_changed_kernel_is_compiled_again_once(checkout):
    edit_a_kernel(checkout, "ZERO, NO_TRIANGLE, NO_PART)", "ZERO, NO_TRIANGLE - 1, NO_PART)")
    script = ONLY_THE_CAST + CAST_IN_THE_VOID.replace(".measure", ".triangle")
    env = {"XDG_CACHE_HOME": str(checkout / "cache"), "PYTHONPATH": str(checkout)}
    first, second = (python("-c", script, env=env) for _ in range(2))
    assert first.stdout == second.stdout == "-2\n"
    assert "Compiling" in first.stderr and second.stderr == ""


@pytest.mark.slow
def test_the_way_out_gives_the_pinned_bits(checkout):
    next(checkout.rglob(library.PATTERN)).unlink()
    env = {"XDG_CACHE_HOME": str(checkout / "cache"), "PYTHONPATH": str(checkout)}
    done = python(pinned_rides, env=env)
    assert "Compiling" in done.stderr and done.returncode == 0


@pytest.mark.parametrize("fault", ["sources have changed", "has none", "invalid ELF header"])
def test_with_no_usable_library_and_no_compiler_the_error_names_the_extra(checkout, fault):
    (built,) = checkout.rglob(library.PATTERN)
    if fault == "sources have changed":
        edit_a_kernel(checkout, "nothing_within(1.0)", "nothing_within(2.0)")
    elif fault == "has none":
        built.unlink()
    else:
        built.write_bytes(b"for another machine" * 99)
    done = python("-c", WITHOUT_COMPILER + CAST_IN_THE_VOID, cwd=checkout)
    last_line = done.stderr.splitlines()[-1]
    assert "MissingExtraError" in last_line and fault in last_line and '".[jit]"' in last_line


def test_a_wheel_carries_one_small_library_and_needs_no_compiler(tmp_path):
    built = python("-m", "hatchling", "build", "-t", "wheel", "-d", tmp_path, cwd=ROOT)
    assert built.returncode == 0, built.stderr
    (wheel,) = tmp_path.glob("*.whl")
    assert "-py3-none-" in wheel.name and "-any" not in wheel.name
    zipfile.ZipFile(wheel).extractall(tmp_path)
    (inside,) = tmp_path.rglob(library.PATTERN)
    assert inside.stat().st_size < 420_000
    (metadata,) = tmp_path.rglob("METADATA")
    needs = [line for line in metadata.read_text().splitlines() if "Requires-Dist: numba" in line]
    assert needs and all("extra == 'jit'" in line for line in needs)
    script = f"{WITHOUT_COMPILER}{CAST_IN_THE_VOID}print(sl.__file__)"
    assert python("-c", script, cwd=tmp_path).stdout.startswith(f"1.0\n{tmp_path}")


def test_a_door_refuses_the_wrong_kind_of_buffer():
    right = [boxes(FLOOR)._scene.view, ARCADE._packed, FullBody.blank(), IDLE._packed]
    step_one(*right)
    size = FullBody.dtype.itemsize
    wrong = [
        Command.blank(),
        Table(FullBody, 1),
        FullBody(bytes(size)),
        np.zeros(size, np.uint8),
        None,
        9,
    ]
    for place in range(3):
        for each in wrong:
            with pytest.raises((ctypes.ArgumentError, AttributeError)):
                step_one(*right[:place], each, *right[place + 1 :])
    with pytest.raises(ctypes.ArgumentError):
        bvh.build_tree(Table(Node, 9), Table(Branch, 9), Node.blank())
    with pytest.raises(ValueError, match="too small"):
        FullBody.copy_of(bytes(size - 1))
    with pytest.raises(TypeError, match="takes 4"):
        cast_sphere(right[0], 0.0, (0, 0, 0), (0, 0, 1), 0)


def test_a_door_refuses_a_table_that_is_too_short():
    with pytest.raises(IndexError):
        bvh.build_tree(Table(Triangle, 9), Table(Branch, 2), Node.blank())
    with pytest.raises(IndexError):
        race.take_actions(Table(race.Racer, 1), Table(stepping.Member, 0), Table(race.Action, 1))
    for row in (-1, 2):
        with pytest.raises(IndexError):
            batch.release_rows(*Store(2).tables, 0, Table.of(batch.Chosen, row=[row]))


def test_a_misspelt_field_is_an_error():
    with pytest.raises(AttributeError):
        FullBody.blank().velocty = (1, 0, 0)
    with pytest.raises(AttributeError):
        FullBody.blank().ropes[0].lenght = 1.0


def test_a_kernel_that_needs_a_maths_library_is_refused():
    from llvmlite import binding

    from silkline._compiler import back

    machine = back.target_machine("x86_64-linux-gnu")
    for line in ("call double @llvm.sin.f64(double %x)", "frem double %x, 3.0"):
        text = f"define double @f(double %x) {{\n %y = {line}\n ret double %y\n}}"
        text += "\ndeclare double @llvm.sin.f64(double)" * ("sin" in line)
        with pytest.raises(TypeError, match="differ between machines"):
            back.object_code(binding.parse_assembly(text).as_bitcode(), machine, stands_alone=True)
