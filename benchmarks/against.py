"""This checkout against an older commit: `uv run python benchmarks/against.py fd3b4ab`.

Each version runs in a process of its own, and they take turns. The older one may need a minute
to compile.
"""

import os
import statistics
import subprocess
import sys
import tempfile
from functools import partial
from pathlib import Path

from common import MANHATTAN, ROUTES, seconds, show

ROOT = Path(__file__).parent.parent
ROUNDS, RIDERS, CROWD_TICKS, ENVIRONMENTS, STEPS = 15, 512, 240, 1024, 30
WORK = {
    "alone": "A tick in Manhattan, alone",
    "crowd": "A tick in Manhattan, in a Crowd",
    "search": "A tick with an anchor search, median",
    "environment": "A step of the vector environment",
}


def workloads():
    """Each returns the microseconds that one piece of its work took."""
    import gymnasium
    import numpy as np

    import silkline as sl
    import silkline.gym
    from silkline.lab import rider, routes

    world, rides = sl.World.load(MANHATTAN), []
    streets = [way for r in routes.read_routes(world, ROUTES) for way in (r, r.reversed())]
    for street in streets:
        pilot = rider.Autopilot(street)
        hero = sl.Swinger(world, *rider.flying_start(world, pilot), pilot.heading)
        start, inputs = hero.snapshot(), []
        while not pilot.pilot.finished and len(inputs) < 3000:
            inputs.append(pilot(hero))
            hero.step(inputs[-1])
        rides.append((hero, start, inputs))

    def ride_alone():
        for hero, start, inputs in rides:
            hero.restore(start)
            for each in inputs:
                hero.step(each)

    def search():
        taken = []
        for hero, start, inputs in rides:
            hero.restore(start)
            for each in inputs:
                cost = seconds(partial(hero.step, each))
                if any(event.kind == "attach" for event in hero.state.events):
                    taken.append(cost)
        return statistics.median(taken) * 1e6

    env = gymnasium.make_vec("Silkline/Swing-v0", ENVIRONMENTS, threads=1)
    env.reset(seed=0)
    env.action_space.seed(0)

    def environment():
        actions = [env.action_space.sample() for _ in range(STEPS)]
        return seconds(lambda: [env.step(each) for each in actions]) / STEPS / ENVIRONMENTS * 1e6

    stations = np.linspace(0.0, 0.8, RIDERS // len(streets))
    pilots = [rider.Autopilot(r, progress=r.length * s) for r in streets for s in stations]
    places, speeds = zip(*(rider.flying_start(world, each) for each in pilots), strict=True)
    headings = [each.heading for each in pilots]

    def in_a_crowd():
        crowd = sl.Crowd(world, places, speeds, facings=headings)
        crowd.move, crowd.look, crowd.swing = (0, 1), headings, True
        taken = seconds(lambda: [crowd.step(threads=1) for _ in range(CROWD_TICKS)])
        return taken / (len(crowd) * CROWD_TICKS) * 1e6

    ticks = sum(len(inputs) for *_, inputs in rides)
    return {
        "alone": lambda: seconds(ride_alone) / ticks * 1e6,
        "crowd": in_a_crowd,
        "search": search,
        "environment": environment,
    }


def serve():
    work = workloads()
    for line in sys.stdin:
        print(work[line.strip()](), flush=True)


def start(script, source, *arguments):
    command, env = [sys.executable, script, "--serve", *arguments], {"PYTHONPATH": str(source)}
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    return subprocess.Popen(command, env=os.environ | env, **pipes)


def ask(worker, name):
    print(name, file=worker.stdin, flush=True)
    return float(worker.stdout.readline())


def compare(older_source, commit):
    with start(__file__, ROOT / "src") as now, start(__file__, older_source) as then:
        for name, title in WORK.items():
            pairs = [(ask(now, name), ask(then, name)) for _ in range(ROUNDS)]
            ratio = statistics.median(new / old for new, old in pairs)
            old = statistics.median(old for _, old in pairs)
            show(f"{title}, at {Path(commit).name}", old, "us", "now", old * ratio)


def with_older_source(compare, commit):
    if Path(commit, "src").is_dir():
        return compare(Path(commit, "src"), commit)
    with tempfile.TemporaryDirectory() as folder:
        tar = subprocess.run(["git", "archive", commit, "src"], cwd=ROOT, capture_output=True)
        if tar.returncode:
            sys.exit(f"{commit} is neither a commit nor another checkout.")
        subprocess.run(["tar", "-x", "-C", folder], input=tar.stdout, check=True)
        return compare(Path(folder, "src"), commit)


if __name__ == "__main__":
    if sys.argv[1:] == ["--serve"]:
        serve()
    else:
        with_older_source(compare, *sys.argv[1:] or ["fd3b4ab"])
