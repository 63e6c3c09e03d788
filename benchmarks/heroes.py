"""A hero now, against one at an older commit: `uv run python benchmarks/heroes.py fd3b4ab`.

Both play the same input, in processes of their own that take turns. A figure is the CPU time of
`Figure.update`, and of any skinning that Panda3D then does before it draws.
"""

import json
import statistics
import sys
import time
from pathlib import Path

from against import ROOT, ask, start, with_older_source
from common import REAL_DATA, show

ROUNDS = 9
# The input, and the frames that it is held for.
RIDES = {
    "swinging": ({"move": (0, 1), "swing": True}, 360),
    "running": ({"move": (0, 1)}, 120),
    "wall-running": ({"move": (0, 1)}, 60),
}


def serve(models):
    from panda3d.core import ClockObject, NodePath, Thread

    import silkline as sl
    from silkline.engines.panda3d import Figure

    world, thread, rides = sl.World.city(seed=7), Thread.get_current_thread(), {}
    for name, (input, frames) in RIDES.items():
        hero = sl.Swinger(world)
        if name == "wall-running":
            hero = sl.Swinger(
                sl.World.from_boxes([(-9, 3, 0)], [(9, 9, 90)]), (0, 2, 9), (0, 20, 0)
            )
        rides[name] = [hero.advance(1 / 60, sl.Input(**input)) for _ in range(frames)]
    figures = {"": Figure(NodePath("scene"))}
    figures |= {Path(model).stem: Figure(NodePath("scene"), model=model) for model in models}
    for line in sys.stdin:
        name, model = json.loads(line)
        figure = figures[model]
        node, began = figure.root.find("**/+GeomNode").node(), time.process_time()
        for state in rides[name]:
            figure.update(state, 1 / 60)
            ClockObject.get_global_clock().tick()
            node.get_geom(0).get_vertex_data().animate_vertices(True, thread)
        print((time.process_time() - began) / len(rides[name]) * 1e3, flush=True)


def compare(older_source, commit):
    files = sorted((REAL_DATA / "rigs").rglob("*"))
    models = [file for file in files if file.suffix in (".glb", ".gltf", ".vrm")]
    with start(__file__, older_source) as then, start(__file__, ROOT / "src", *models) as now:
        for model in ("", *(each.stem for each in models)):
            for ride in RIDES:
                questions = (now, json.dumps([ride, model])), (then, json.dumps([ride, ""]))
                pairs = [[ask(*each) for each in questions] for _ in range(ROUNDS)]
                ratio = statistics.median(new / old for new, old in pairs)
                old = statistics.median(old for _, old in pairs)
                show(f"{model[:26] or 'Our own hero'}, {ride}", old * ratio, "ms", commit, old)


if __name__ == "__main__":
    if sys.argv[1:2] == ["--serve"]:
        serve(sys.argv[2:])
    else:
        with_older_source(compare, *sys.argv[1:] or ["fd3b4ab"])
