"""Sweeps and tuning: the same results wherever they run, and however they are interrupted."""

import csv
import json
import signal
import socket
import subprocess
import sys
from contextlib import ExitStack, contextmanager

import distributed
import pytest
from scenes import ARCADE, silkline

import silkline as sl
from silkline.lab import suite, sweep, tuner

SWEEP = ("sweep", "--knob", "flow.top_speed=20:35:6", "--knob", "assist.rehearsal")
SMALL = ("--cities", 1, "--runs", 1, "--json")


def heed_interrupts():
    # A shell's background job ignores Ctrl+C, and its children inherit that.
    signal.signal(signal.SIGINT, signal.SIG_DFL)


@contextmanager
def running(*arguments):
    command = [sys.executable, "-m", *map(str, arguments)]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    with subprocess.Popen(command, preexec_fn=heed_interrupts, **pipes) as process:
        try:
            yield process
        finally:
            process.kill()


def wait_for(process, words):
    while words not in (line := process.stderr.readline()):
        assert line, "it ended first"


def free_address():
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return f"127.0.0.1:{probe.getsockname()[1]}"


@pytest.fixture(scope="module")
def expected():
    courses, points = list(suite.city_courses([0])), []
    for speed in (20.0, 23.0, 26.0, 29.0, 32.0, 35.0):
        for rehearses in (False, True):
            point, total = {"flow.top_speed": speed, "assist.rehearsal": rehearses}, suite.Tally()
            for course in courses:
                total.add(suite.ride_course(course, ARCADE.replace(point), 1))
            points.append(point | suite.summarise(total).as_dict())
    return points


def test_a_sweep_resumes_and_gives_the_ride_tests_figures(expected, tmp_path):
    command = (*SWEEP, *SMALL, "--plot", tmp_path / "a.png", "--out", tmp_path / "a.csv")
    with running("silkline", *command) as first:
        wait_for(first, "Sweeping: ")
        first.send_signal(signal.SIGINT)
        _, errors = first.communicate(timeout=100)
    assert (first.returncode, "Traceback" in errors, [*tmp_path.iterdir()]) == (130, False, [])
    second = silkline(*command)
    assert "Resuming" in second.stderr
    assert json.loads(second.stdout)["points"] == expected
    rows = csv.DictReader((tmp_path / "a.csv").read_text().splitlines())
    assert [float(row["speed"]) for row in rows] == [point["speed"] for point in expected]
    assert (tmp_path / "a.png").read_bytes().startswith(b"\x89PNG")


@pytest.mark.slow
def test_a_cluster_that_loses_a_worker_gives_the_same_results(expected):
    address = free_address()
    quiet = ("--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0")
    worker = ("dask", "worker", address, "--no-nanny", "--nthreads", 1, *quiet)
    with ExitStack() as stack:
        stack.enter_context(running("dask", "scheduler", "--port", address.split(":")[1], *quiet))
        doomed, _ = (stack.enter_context(running(*worker)) for _ in range(2))
        client = stack.enter_context(distributed.Client(address, timeout=60))
        client.wait_for_workers(2, timeout=60)
        with running("silkline", *SWEEP, *SMALL, "--scheduler", address) as work:
            wait_for(work, "Sweeping: ")
            doomed.kill()
            assert work.poll() is None
            out, errors = work.communicate(timeout=200)
        assert len(client.nthreads()) == 1
    assert "Traceback" not in errors
    assert json.loads(out)["points"] == expected


def test_tune_resumes_and_meets_its_goals_on_other_routes(tmp_path):
    goals = ("--speed", 20, "--clean", "90%", "--knob", "flow.top_speed", "--trials", 21)
    command = ("tune", *goals, "--cities", 2, "--runs", 1, "--json", "--out", tmp_path / "a.toml")
    with running("silkline", *command) as first:
        wait_for(first, "Tuning: ")
    result = silkline(*command)
    report = json.loads(result.stdout)
    assert "Resuming" in result.stderr
    assert report["before"]["speed"] > 24
    assert report["after"]["speed"] == pytest.approx(20, rel=0.1)
    assert report["off_by"]["clean"] == 0
    assert set(report["tuned_on"]).isdisjoint(report["checked_on"])
    assert sl.Tuning.load(tmp_path / "a.toml") == ARCADE.replace(report["changes"])


def test_a_lone_route_is_tuned_on_one_half_and_checked_on_the_other():
    course = next(suite.city_courses([0]))
    (seen,), (unseen,) = tuner.split([course])
    assert seen.route.length == unseen.route.length == pytest.approx(course.route.length / 2)
    assert (seen.route.points[-1] == unseen.route.points[0]).all()


def test_a_plot_of_one_knob_shows_all_its_points(expected):
    along = sweep.parse_range("flow.top_speed=20:35:6")
    summaries = [suite.Summary(*list(point.values())[2:]) for point in expected[::2]]
    axes = sweep.plot_sweep([along], summaries, ARCADE).axes[0]
    assert axes.get_xlim() == pytest.approx((20, 35), abs=1)
    assert axes.lines[0].get_ydata().tolist() == [each.speed for each in summaries]


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (["sweep", "--knob", "flow.top_sped=1:2"], "did you mean 'flow.top_speed'"),
        (["sweep", "--knob", "body.gravity"], "LOW:HIGH"),
        (["sweep", "--knob", "body.gravity=5:500"], "0 to 100"),
        (["tune"], "no goal"),
        (["tune", "--clean", "most"], "percentage"),
        (["tune", "--speed", "30", "--knob", "rope.wrap"], "no number"),
    ],
)
def test_a_mistake_is_named_before_any_work(arguments, words, run):
    code, _, messages = run(*arguments)
    assert (code, words in messages) == (1, True), messages
    assert "Traceback" not in messages


def test_nimble_meets_the_goals_that_it_was_tuned_for_in_another_city():
    total = suite.Tally()
    for course in suite.city_courses([50]):
        total.add(suite.ride_course(course, sl.Tuning.preset("nimble"), 3, steady_only=True))
    goals = {"speed": 19, "swing_seconds": 1.4, "clean": 0.98, "real_swings": 0.9}
    summary = suite.summarise(total)
    assert max(abs(tuner.miss(name, goal, summary)) for name, goal in goals.items()) < 0.1
