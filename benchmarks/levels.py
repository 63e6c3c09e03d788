"""How loading grows with the level: `uv run python benchmarks/levels.py`."""

import tempfile
from pathlib import Path

import numpy as np
import osmium
import trimesh
from common import MANHATTAN, a_million_triangles, show, typical
from scenes import DATA, python

import silkline as sl

# In a fresh process, after a tiny level of the same kind has paid for the imports.
LOAD = """
import re, sys, time, silkline as sl
def peak():
    return int(re.search(r"VmHWM:\\s*(\\d+)", open("/proc/self/status").read())[1]) / 1e3
detail = sys.argv[3] == "True"
sl.World.load(sys.argv[1], detail=detail).spawn
before, start = peak(), time.perf_counter()
sl.World.load(sys.argv[2], detail=detail).spawn
print(time.perf_counter() - start, peak() - before)
"""
IDS_A_COPY, DEGREES_A_COPY = 10**11, 0.03


def copy_of(item, number):
    shift, tags = number * IDS_A_COPY, dict(item.tags)
    if "name" in tags:
        tags["name"] += f" {number}"
    if item.is_node():
        east, north = DEGREES_A_COPY * np.array(divmod(number, 3))
        parts = {"location": (item.lon + east, item.lat + north)}
    elif item.is_way():
        parts = {"nodes": [node.ref + shift for node in item.nodes]}
    else:
        parts = {"members": [(each.type, each.ref + shift, each.role) for each in item.members]}
    return item.replace(id=item.id + shift, tags=tags, **parts)


def write_copies(path, count):
    with osmium.SimpleWriter(path) as writer:
        for kind in (osmium.osm.NODE, osmium.osm.WAY, osmium.osm.RELATION):
            for number in range(count):
                for item in osmium.FileProcessor(MANHATTAN, kind):
                    writer.add(copy_of(item, number))


def load(tiny, path, *, detail=False):
    runs = [python("-c", LOAD, DATA / tiny, path, str(detail)).stdout.split() for _ in range(3)]
    return np.median(np.array(runs, float), axis=0)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        large, mesh = Path(folder) / "ten.osm.pbf", Path(folder) / "million.glb"
        write_copies(large, 10)
        one, ten = load("block.osm", MANHATTAN), load("block.osm", large)
        show("ten Manhattans, time", ten[0], "s", "one", one[0])
        show("ten Manhattans, memory added at the peak", ten[1], "MB", "one", one[1])
        rich, ten = (load("block.osm", path, detail=True) for path in (MANHATTAN, large))
        show("Manhattan with detail", rich[0], "s", "without", one[0])
        show("ten with detail, time", ten[0], "s", "one", rich[0])
        show("ten with detail, memory added at the peak", ten[1], "MB", "one", rich[1])

        corners = a_million_triangles(sl.World.load(MANHATTAN)).reshape(-1, 3)
        faces = np.arange(len(corners)).reshape(-1, 3)
        building = typical(lambda: sl.World.from_triangles(corners, faces), 3)
        sorting = typical(lambda: np.argsort(corners, axis=0), 3)
        show(f"{len(faces):,} triangles, from arrays", building, "s", "sorting them", sorting)
        trimesh.Trimesh(corners[:, [0, 2, 1]] * (1, 1, -1), faces, process=False).export(mesh)
        show(
            "the same from a GLB, with a spawn", load("tower.obj", mesh)[0], "s", "arrays", building
        )
