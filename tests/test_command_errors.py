"""No command ends in a traceback: not for a name, a console, a disk or Ctrl+C."""

import json
import os
import shutil
import signal
import subprocess
import sys
from pathlib import Path
from xml.etree import ElementTree

import pytest
from scenes import DATA, FLOOR, boxes, python

import silkline as sl
from silkline import SilklineError, cli
from silkline.game import video
from silkline.lab import compare

# Another script, half a character, a terminal's escape, markup, mathematics, and no character.
NAME = "早稲田\ud800\x1b[31m\x07[/b]$x^{$<&\uffff"
SHOWN = "早稲田\ufffd [31m [/b]$x^{$<&\ufffd"


@pytest.fixture
def town(tmp_path):
    """Its file's name is not UTF-8."""
    content = json.loads((DATA / "block.geojson").read_text("utf-8")) | {"copyright": NAME}
    lon, lat = content["features"][0]["geometry"]["coordinates"][0][0]
    line = {"type": "LineString", "coordinates": [[lon - 1e-4, lat], [lon - 1e-4, lat + 0.003]]}
    tags = {"highway": "primary", "name": NAME}
    content["features"].append({"type": "Feature", "properties": tags, "geometry": line})
    file = tmp_path / "caf\udce9$^{$.geojson"
    file.write_text(json.dumps(content))
    return file


@pytest.mark.parametrize("encoding", ["ascii", "cp1252", "cp932", "utf-8"])
@pytest.mark.parametrize("command", ["inspect", "simulate"])
def test_a_name_is_printed_as_well_as_the_console_allows(run, town, command, encoding):
    code, output, _ = run(command, town, encoding=encoding)
    assert code == 0
    assert SHOWN.encode(encoding, "backslashreplace").decode(encoding) in output


@pytest.mark.parametrize("command", ["inspect", "simulate"])
def test_a_name_is_text_in_a_picture(run, town, command):
    assert run(command, town, "--plot", "a.svg")[0] == 0
    ElementTree.parse("a.svg")
    # Matplotlib draws a text as shapes, and keeps it in a comment.
    assert "早稲田" in Path("a.svg").read_text("utf-8")


def test_a_street_is_found_and_recorded_by_its_odd_name(run, town):
    assert run("simulate", town, "--route", SHOWN, "--record", "a.silk")[0] == 0
    assert json.loads(run("replay", "a.silk", "--json")[1])["route"] == SHOWN


@pytest.mark.parametrize("name", [f"{NAME[:3]}\udce9\x1b.osm", "a" * 5000])
@pytest.mark.parametrize("option", [(), ("--route",), ("--tuning",), ("--out", "a", "--plot")])
def test_a_bad_path_gets_one_line(run, name, option):
    code, output, messages = run("simulate", *option, name, encoding="ascii")
    assert (code, output) == (1, "")
    assert messages.startswith("Error: ")
    assert messages[:-1].isprintable()
    assert "Silkline failed" not in messages


@pytest.mark.parametrize("name", ["block.osm", "block.json", "block.geojson", "tower.obj"])
@pytest.mark.parametrize("command", ["simulate --record", "simulate --out", "tune --speed 9 --out"])
def test_a_level_that_is_taken_for_an_options_value_is_not_overwritten(run, command, name):
    shutil.copy(DATA / name, name)
    code, _, messages = run(*command.split(), name)
    assert (code, "is a level" in messages) == (1, True)
    assert Path(name).read_bytes() == (DATA / name).read_bytes()


def test_an_input_is_not_overwritten_under_another_name_but_an_old_output_is(run):
    Path("route.csv").write_text("0,0\n0,50")
    os.link("route.csv", "same.csv")
    assert "named twice" in run("simulate", "--route", "route.csv", "--out", "same.csv")[2]
    assert [run("simulate", "--route", "route.csv", "--out", "a.json")[0] for _ in "12"] == [0, 0]


@pytest.mark.parametrize(
    "command", ["simulate", "ride", "roam", "aim --target 0,9,0", "sweep --knob swing.push=1"]
)
def test_an_option_for_a_level_is_refused_without_one(run, command):
    code, _, messages = run(*command.split(), "--default-height", 9)
    assert (code, messages[:24]) == (1, "Error: --default-height:")


def test_a_videos_name_is_checked_before_any_work(run):
    code, output, messages = run("replay", DATA / "replay_v2.silk", "--json", "--video", "a.avi")
    assert (code, output, "End it in .mp4" in messages) == (1, "", True)


def test_with_no_gravity_a_target_is_not_said_to_be_out_of_reach(run):
    assert "Give --speed" in run("aim", "--target", "0,30,5", "--gravity", 0)[1]


@pytest.mark.parametrize(
    ("error", "words"), [(MemoryError(), "too little memory"), (KeyError("a"), "report it")]
)
def test_an_unforeseen_failure_gets_one_line(run, monkeypatch, error, words):
    def fail():
        raise error

    monkeypatch.setattr(compare, "curves", fail)
    code, _, messages = run("compare")
    assert (code, words in messages, messages.count("\n")) == (1, True, 1)


def test_output_that_cannot_be_written_is_told_of():
    command = [sys.executable, "-m", "silkline", "--version"]
    with Path(os.devnull).open() as read_only:
        done = subprocess.run(command, stdout=read_only, stderr=subprocess.PIPE, text=True)
    assert (done.returncode, done.stderr[:18], done.stderr.count("\n")) == (
        1,
        "Error: The output:",
        1,
    )


def test_a_video_that_ffmpeg_cannot_write_leaves_no_file(tmp_path):
    with (
        pytest.raises(SilklineError, match="ffmpeg could not write"),
        video.writing(tmp_path / "a.mp4", (0, 0)) as write,
    ):
        write(bytes(1_000_000))
    assert not list(tmp_path.iterdir())


def test_the_first_releases_app_is_still_there():
    assert "ride" in [command.callback.__name__ for command in cli.app.registered_commands]


# Ctrl+C comes to the whole group of processes, as from a terminal, once `function` has returned.
INTERRUPTING = """
import os, pkgutil, signal, sys
from silkline.cli import main
signal.signal(signal.SIGINT, signal.default_int_handler)
home, name = pkgutil.resolve_name(sys.argv.pop(1)), sys.argv.pop(1)
real = getattr(home, name)
def interrupted(*arguments, **options):
    setattr(home, name, real)
    result = real(*arguments, **options)
    os.killpg(0, signal.SIGINT)
    return result
setattr(home, name, interrupted)
main()
"""
HOURS = "--cities 1 --runs 10000"


@pytest.mark.parametrize(
    ("function", "command", "code"),
    [
        ("silkline.riders.rider ride_route", f"ride {HOURS}", 130),
        ("silkline.lab.workers:_Pool submit", f"sweep --knob swing.push=1,2 {HOURS}", 130),
        ("silkline.lab.export _columns", "simulate --out a.csv", 130),
        # The system ends it, since a parser would not let Python hear.
        ("silkline.levels.load _kind_of", "simulate ../tower.obj", -signal.SIGINT),
    ],
    ids=["ride", "sweep", "writing", "loading"],
)
def test_ctrl_c_ends_the_work_in_silence_and_leaves_no_file(function, command, code, tmp_path):
    (tmp_path / "tower.obj").write_bytes((DATA / "tower.obj").read_bytes())
    (folder := tmp_path / "work").mkdir()
    line = [*function.split(), *command.split()]
    # This returns only when the workers too have let go of the pipes.
    done = python("-c", INTERRUPTING, *line, cwd=folder, start_new_session=True)
    assert (done.returncode, done.stdout, [*folder.iterdir()]) == (code, "", [])
    assert done.stderr in ("", "Interrupted. The same command goes on from here.\n")


# The frame stands in for the renderer: a compiled call that frees the GIL and hears no signal.
ENDLESS_FRAME = """
import ctypes, os, signal
from silkline.cli import main
from silkline.game import video, viewer
def film(self, path, *_):
    with video.writing(path, (64, 64)) as write:
        while not os.listdir():
            write(bytes(64 * 64 * 3))
        signal.pthread_sigmask(signal.SIG_BLOCK, {signal.SIGINT})
        # Python's handler would run if the signal came before the frame had begun.
        signal.signal(signal.SIGINT, lambda *_: None)
        os.kill(os.getpid(), signal.SIGINT)
        ctypes.CDLL(None).sleep(60)
        print("The frame was waited for.")
signal.signal(signal.SIGINT, signal.default_int_handler)
viewer.Viewer.film = film
main()
"""


def test_ctrl_c_does_not_wait_for_a_frame_of_a_video_and_leaves_no_file(tmp_path):
    with sl.Recorder(hero := sl.Swinger(boxes(FLOOR)), tmp_path / "a.silk"):
        hero.step()
    (folder := tmp_path / "work").mkdir()
    command = ["replay", "../a.silk", "--video", "a.mp4", "--size", "64x64", "--quality", "low"]
    done = python("-c", ENDLESS_FRAME, *command, cwd=folder)
    assert (done.returncode, done.stdout, done.stderr, [*folder.iterdir()]) == (130, "", "", [])
