"""Posing and skinning a hero, against the figure of an older checkout.

    uv run python benchmarks/heroes.py OLD_CHECKOUT

Both play the same input in the same city, in processes of their own that take turns. The figures
are CPU time for a frame: `Figure.update`, and the skinning that Panda3D does before it draws.
"""

import json
import os
import statistics
import subprocess
import sys
import time
from pathlib import Path

ROUNDS = 5
# The input, and the frames that it is held for.
RIDES = {"swinging": ({"move": (0, 1), "swing": True}, 360), "running": ({"move": (0, 1)}, 120)}


def measure(models):
    from panda3d.core import ClockObject, NodePath, Thread

    import silkline as sl
    from silkline.engines.panda3d import Figure

    world, thread, rides = sl.World.city(seed=7), Thread.get_current_thread(), {}
    for name, (input, frames) in RIDES.items():
        hero = sl.Swinger(world)
        rides[name] = [hero.advance(1 / 60, sl.Input(**input)) for _ in range(frames)]
    figures = {"": Figure(NodePath("scene"))}
    figures |= {Path(model).stem: Figure(NodePath("scene"), model=model) for model in models}
    for _ in sys.stdin:
        times = {}
        for model, figure in figures.items():
            data = figure.root.find("**/+GeomNode").node().get_geom(0).get_vertex_data()
            for name, states in rides.items():
                start = time.process_time()
                for state in states:
                    figure.update(state, 1 / 60)
                    ClockObject.get_global_clock().tick()
                    data.animate_vertices(True, thread)
                spent = time.process_time() - start
                times[f"{name}, {model[:24] or 'our own hero'}"] = spent / len(states) * 1e3
        print(json.dumps(times), flush=True)


def main(old):
    from common import REAL_DATA, show

    models = sorted(
        p for p in (REAL_DATA / "rigs").rglob("*") if p.suffix in (".glb", ".gltf", ".vrm")
    )
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    command, path = [sys.executable, __file__, "--measure"], {"PYTHONPATH": str(Path(old, "src"))}
    with (
        subprocess.Popen(command, env=os.environ | path, **pipes) as before,
        subprocess.Popen([*command, *models], **pipes) as now,
    ):

        def ask(process):
            print(file=process.stdin, flush=True)
            return json.loads(process.stdout.readline())

        rounds = [(ask(before), ask(now)) for _ in range(ROUNDS)]
    for name in rounds[0][1]:
        baseline = f"{name.partition(',')[0]}, our own hero"
        theirs = statistics.median(each[baseline] for each, _ in rounds)
        show(
            name,
            statistics.median(each[name] for _, each in rounds),
            "ms",
            "the old figure",
            theirs,
        )


if __name__ == "__main__":
    if len(sys.argv) < 2:
        sys.exit(__doc__)
    measure(sys.argv[2:]) if sys.argv[1] == "--measure" else main(sys.argv[1])
