import atexit
import gc
import io
import os
import sys
import tempfile

import pytest
from hypothesis import settings
from scenes import real_data

import silkline as sl
from silkline import cli

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=60, database=None)
settings.load_profile("seeded")


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport():
    report = yield
    if report.skipped and os.environ.get("CI") == "true":
        report.outcome, report.longrepr = "failed", f"No test may skip in CI: {report.longrepr}"
    return report


def pytest_collection_finish():
    # Or else every full collection of garbage would go through all the libraries' objects.
    gc.freeze()


@pytest.fixture(scope="session")
def shared_home(tmp_path_factory):
    """One for all the workers, so that fonts are listed and shaders compiled only once."""
    base = tmp_path_factory.getbasetemp()
    folder = (base.parent if "PYTEST_XDIST_WORKER" in os.environ else base) / "home"
    folder.mkdir(exist_ok=True)
    return folder


@pytest.fixture(autouse=True)
def away_from_home(shared_home, monkeypatch):
    """No test opens a window on the real display, or touches the real settings."""
    monkeypatch.delenv("DISPLAY", raising=False)
    monkeypatch.setenv("XDG_CONFIG_HOME", tempfile.mkdtemp(dir=shared_home))
    monkeypatch.setenv("XDG_CACHE_HOME", str(shared_home / "cache"))


@pytest.fixture
def run(monkeypatch, tmp_path):
    """Runs a command in this process, and gives its exit code, its output and its messages."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(atexit, "register", lambda *arguments: None)

    def run(*arguments, encoding="utf-8"):
        streams = [io.TextIOWrapper(io.BytesIO(), encoding) for _ in range(2)]
        with monkeypatch.context() as patch, pytest.raises(SystemExit) as ending:
            patch.setattr(sys, "argv", ["silkline", *map(str, arguments)])
            patch.setattr(sys, "stdout", streams[0])
            patch.setattr(sys, "stderr", streams[1])
            cli.main()
        return ending.value.code, *(each.buffer.getvalue().decode(encoding) for each in streams)

    return run


@pytest.fixture(scope="session")
def city():
    return sl.World.city(seed=7)


@pytest.fixture(scope="session")
def manhattan_file():
    return real_data("cities/lower_manhattan.osm.pbf")


@pytest.fixture(scope="session")
def manhattan(manhattan_file):
    return sl.World.load(manhattan_file)
