"""Check that the ARM Linux and Windows wheels give the same bits as the x86-64 Linux one.

On x86-64 Debian, with micromamba on the PATH:

    apt-get install qemu-user wine wine64 binutils
    uv run --group wheels python tools/build_wheels.py
    uv run python tools/check_platforms.py

Each wheel is installed for a real Python of its platform, from conda-forge, which runs under
qemu-user or Wine. There, `tests/pinned_rides.py` must give the pinned hashes, a replay recorded on
this machine must verify, and a snapshot taken on it must restore and go on to the same bits. A
crowd must give the same bits on three threads as on one. The exit status is 1 if any check fails,
and 2 if the checks could not be set up.
"""

import argparse
import hashlib
import os
import platform
import shlex
import shutil
import subprocess
import sys
import sysconfig
import tempfile
import time
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    import silkline as sl

SCRIPT = Path(__file__).resolve()
ROOT = SCRIPT.parents[1]
PINNED_RIDES = ROOT / "tests" / "pinned_rides.py"

FOREIGN_VERSION = "3.12"
# What a ride imports. The engines and the map readers are left out.
DEPENDENCIES = ("numpy", "pydantic", "lazy_loader")
# For each platform, the programs that it needs and their Debian packages.
PROGRAMS = {
    "arm": {"qemu-aarch64": "qemu-user"},
    "windows": {"wine": "wine wine64", "ld": "binutils"},
}
# Either of these, left on in the shell, would run the kernels as Python and skip the library.
COMPILED = {"SILKLINE_PLAIN_PYTHON": "0", "NUMBA_DISABLE_JIT": "0"}
MOST_SECONDS = 900

CITY_SEED = 7
# Frames before the snapshot, and after it. They are out of step with the ticks, so that the
# snapshot holds some time that is owed.
FRAMES = 1000
FRAME_SECONDS = 1 / 50
REPLAY, SNAPSHOT, DIGEST = "ride.silk", "halfway.snapshot", "second-half.sha256"
RIDERS, CROWD_TICKS, LEAST_HELP = 2000, 400, 0.1


class SetupError(Exception):
    """The checks cannot run, which says nothing about the wheels."""


@dataclass(frozen=True)
class Python:
    """An interpreter, and how to start it on this machine."""

    name: str
    command: list[str | Path]
    version: str
    # As uv's `--python-platform` names it.
    target: str
    environment: Mapping[str, str] = field(default_factory=dict)


# The parts that run inside each platform's Python, in the folder that they share.


def ride(hero: "sl.Swinger", frames: range) -> str:
    """Swing and weave down the street. Returns a hash of the hero's memory at every frame."""
    import silkline as sl

    digest = hashlib.sha256()
    for frame in frames:
        held = sl.Input(
            move=((frame // 70 % 3 - 1) * 0.3, 1.0),
            look=hero.world.spawn_facing,
            swing=frame % 120 < 90,
            jump=frame % 240 == 0,
        )
        hero.advance(FRAME_SECONDS, held)
        digest.update(hero.snapshot())
    return digest.hexdigest()


def record() -> None:
    import silkline as sl

    hero = sl.Swinger(sl.World.city(CITY_SEED))
    with sl.Recorder(hero, REPLAY):
        ride(hero, range(FRAMES))
        Path(SNAPSHOT).write_bytes(hero.snapshot())
        Path(DIGEST).write_text(ride(hero, range(FRAMES, 2 * FRAMES)))


def describe() -> None:
    import numpy
    import pydantic

    import silkline as sl

    print(
        f"{sysconfig.get_platform()}, Python {platform.python_version()}, "
        f"NumPy {numpy.__version__}, pydantic {pydantic.VERSION}, Silkline {sl.__version__}"
    )


def verify_replay() -> None:
    import silkline as sl

    replay = sl.Replay(REPLAY)
    if (tick := replay.verify()) is not None:
        sys.exit(f"tick {tick} of {replay.ticks} differs")
    print(f"{replay.ticks} ticks verify")


def resume_snapshot() -> None:
    import silkline as sl

    hero = sl.Swinger(sl.World.city(CITY_SEED))
    hero.restore(Path(SNAPSHOT).read_bytes())
    digest, expected = ride(hero, range(FRAMES, 2 * FRAMES)), Path(DIGEST).read_text()
    if digest != expected:
        sys.exit(f"{FRAMES} more frames give {digest[:16]}, not {expected[:16]}")
    print(f"{FRAMES} more frames give {digest[:16]}")


def share_a_crowd() -> None:
    import silkline as sl

    world = sl.World.city(CITY_SEED)
    starts = [world.spawn + sl.Vec3(0.0, 0.1 * row, 40.0) for row in range(RIDERS)]
    alone, shared = sl.Crowd(world, starts), sl.Crowd(world, starts)
    for crowd, threads in ((alone, 1), (shared, 3)):
        crowd.move, crowd.swing = (0, 1), True
        before = time.process_time(), time.thread_time()
        for _ in range(CROWD_TICKS):
            crowd.step(threads=threads)
    # The caller would do all the rows itself, and as well, if no helper ever woke.
    helped = 1.0 - (time.thread_time() - before[1]) / (time.process_time() - before[0])
    if (alone.positions != shared.positions).any():
        sys.exit("three threads and one differ")
    if helped < LEAST_HELP:
        sys.exit(f"the helpers did only {helped:.0%} of the work")
    print(f"three threads give the bits of one, and the helpers did {helped:.0%} of the work")


PARTS = {
    part.__name__: part
    for part in (record, describe, verify_replay, resume_snapshot, share_a_crowd)
}


# Getting the Pythons.


def run(
    command: list[str | Path], folder: Path, environment: Mapping[str, str] | None = None
) -> tuple[bool, str]:
    """Whether the command succeeded, and all that it printed."""
    try:
        # Under Wine, Python can start on a pipe but not on a plain file.
        result = subprocess.run(
            command,
            cwd=folder,
            env={**os.environ, **(environment or {})},
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            errors="replace",
            timeout=MOST_SECONDS,
        )
    except subprocess.TimeoutExpired:
        return False, f"no end after {MOST_SECONDS} s"
    return result.returncode == 0, result.stdout.strip() or f"exit status {result.returncode}"


def prepare(
    command: list[str | Path], folder: Path, environment: Mapping[str, str] | None = None
) -> str:
    """Run a command that the checks depend on."""
    succeeded, output = run(command, folder, environment)
    if not succeeded:
        raise SetupError(f"{shlex.join(map(str, command))} failed:\n{output}")
    return output


def conda_python(cache: Path, subdir: str, *packages: str) -> Path:
    """The folder of a Python from conda-forge, which is fetched only once."""
    prefix = cache / f"python-{FOREIGN_VERSION}-{subdir}"
    finished = prefix / "finished"
    if not finished.exists():
        if not shutil.which("micromamba"):
            raise SetupError("Put micromamba on the PATH; Debian has no package of it.")
        shutil.rmtree(prefix, ignore_errors=True)
        create = ["micromamba", "create", "--yes", "--quiet", "--prefix", str(prefix)]
        source = ["--platform", subdir, "--override-channels", "--channel", "conda-forge"]
        wanted = [f"python={FOREIGN_VERSION}", *packages]
        prepare([*create, *source, *wanted], cache, {"CONDA_OVERRIDE_GLIBC": "2.28"})
        finished.touch()
    return prefix


def native_python() -> Python:
    version = f"{sys.version_info.major}.{sys.version_info.minor}"
    return Python("x86-64 Linux", [sys.executable], version, "x86_64-manylinux_2_28")


def arm_python(cache: Path) -> Python:
    prefix = conda_python(cache, "linux-aarch64", "sysroot_linux-aarch64=2.28")
    sysroot = prefix / "aarch64-conda-linux-gnu" / "sysroot"
    emulator = prepare(["qemu-aarch64", "--version"], cache).split(" (")[0]
    return Python(
        f"ARM Linux, under {emulator}",
        ["qemu-aarch64", "-L", sysroot, prefix / "bin" / "python"],
        FOREIGN_VERSION,
        "aarch64-manylinux_2_28",
    )


def windows_python(cache: Path) -> Python:
    prefix = conda_python(cache, "win-64", "ucrt")
    # pydantic's Rust core seeds its hash tables from a library that Wine 8 lacks. This one holds
    # no code, and forwards the call to the older function that does the same.
    exports = prefix / "bcryptprimitives.def"
    exports.write_text("EXPORTS\nProcessPrng = advapi32.SystemFunction036\n")
    library = exports.with_suffix(".dll")
    prepare(["ld", "-m", "i386pep", "--shared", "--entry", "0", exports, "-o", library], cache)
    overrides = [
        # Microsoft's own C library, as on Windows. Wine 8's lacks functions that NumPy calls.
        "ucrtbase=native,builtin",
        # Wine 8 aborts in the WMI queries of `platform`, which does without them if they fail.
        "wbemprox=",
        # No offers to download Mono and Gecko, no menu entries, and no debugger after a crash.
        "mscoree,mshtml,winemenubuilder.exe,winedbg.exe=",
    ]
    environment = {
        "WINEPREFIX": str(cache / "wine"),
        "WINEDEBUG": "-all",
        "WINEDLLOVERRIDES": ";".join(overrides),
    }
    emulator = prepare(["wine", "--version"], cache, environment).split(" (")[0]
    prepare(["wine", "wineboot"], cache, environment)
    return Python(
        f"x86-64 Windows, under {emulator}",
        ["wine", prefix / "python.exe"],
        FOREIGN_VERSION,
        "x86_64-pc-windows-msvc",
        environment,
    )


FOREIGN_PYTHONS = {"arm": arm_python, "windows": windows_python}


# The checks.


def require(platforms: list[str], wheels: Path) -> None:
    if (sys.platform, platform.machine()) != ("linux", "x86_64"):
        raise SetupError("Run this on x86-64 Linux.")
    missing = [
        package
        for name in platforms
        for program, package in PROGRAMS[name].items()
        if not shutil.which(program)
    ]
    if missing:
        raise SetupError(f"Install these Debian packages: apt-get install {' '.join(missing)}")
    if not shutil.which("uv"):
        raise SetupError("Put uv on the PATH: pip install uv")
    if not any(wheels.glob("silkline-*.whl")):
        raise SetupError(f"There are no wheels in {wheels}. Run tools/build_wheels.py first.")


def install(python: Python, wheels: Path, folder: Path) -> None:
    """Install the wheel whose tags suit `python`, and what it imports."""
    command = ["uv", "pip", "install", "--quiet", "--only-binary", ":all:"]
    command += ["--python", sys.executable, "--target", python.target]
    command += ["--python-platform", python.target, "--python-version", python.version]
    prepare([*command, *DEPENDENCIES], folder)
    only_ours = ["--no-deps", "--no-cache", "--no-index", "--find-links", str(wheels)]
    prepare([*command, *only_ours, "silkline"], folder)


def run_in(python: Python, folder: Path, *arguments: str | Path) -> tuple[bool, str]:
    # `-S` hides the interpreter's own packages, such as an editable Silkline. The path is relative
    # so that Windows can read it too.
    environment = {**python.environment, **COMPILED, "PYTHONPATH": python.target}
    return run([*python.command, "-S", *arguments], folder, environment)


def check(python: Python, folder: Path) -> bool:
    """Run and report every check on one platform."""
    checks: dict[str, list[str | Path]] = {
        "imports": [SCRIPT, "--part", "describe"],
        "pinned rides": [PINNED_RIDES],
        "replay": [SCRIPT, "--part", "verify_replay"],
        "snapshot": [SCRIPT, "--part", "resume_snapshot"],
        "threads": [SCRIPT, "--part", "share_a_crowd"],
    }
    print(python.name, flush=True)
    results = []
    for title, arguments in checks.items():
        passed, output = run_in(python, folder, *arguments)
        label = f"  {'ok' if passed else 'FAILED':<8}{title:<14}"
        print(label + output.replace("\n", "\n" + " " * len(label)), flush=True)
        results.append(passed)
    return all(results)


def check_all(platforms: list[str], wheels: Path, cache: Path) -> bool:
    require(platforms, wheels)
    cache.mkdir(mode=0o700, parents=True, exist_ok=True)
    if cache.stat().st_uid != os.getuid():
        raise SetupError(f"{cache} is another user's. Name a folder of your own with --cache.")
    native = native_python()
    pythons = [native, *(FOREIGN_PYTHONS[name](cache) for name in platforms)]
    with tempfile.TemporaryDirectory(dir=cache) as scratch:
        folder = Path(scratch)
        for python in pythons:
            install(python, wheels, folder)
        recorded, output = run_in(native, folder, SCRIPT, "--part", "record")
        if not recorded:
            print(f"Recording on {native.name} failed:\n{output}")
            return False
        results = [check(python, folder) for python in pythons]
    return all(results)


def main() -> int:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument(
        "--wheels", type=Path, default=ROOT / "dist", help="the wheels' folder (default: dist)"
    )
    parser.add_argument(
        "--cache",
        type=Path,
        default=Path(tempfile.gettempdir(), "silkline-platforms"),
        help="where the foreign Pythons are kept (default: %(default)s)",
    )
    parser.add_argument("--only", choices=FOREIGN_PYTHONS, help="check one foreign platform")
    parser.add_argument("--part", choices=PARTS, help=argparse.SUPPRESS)
    options = parser.parse_args()
    if options.part:
        PARTS[options.part]()
        return 0
    platforms = [options.only] if options.only else list(FOREIGN_PYTHONS)
    try:
        passed = check_all(platforms, options.wheels.resolve(), options.cache.resolve())
    except (SetupError, OSError) as error:
        print(error, file=sys.stderr)
        return 2
    print("Every platform gives the same bits." if passed else "Some checks FAILED.")
    return 0 if passed else 1


if __name__ == "__main__":
    sys.exit(main())
