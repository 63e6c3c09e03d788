"""A batch of rays in Manhattan, against Embree: `uv run --group peers python benchmarks/rays.py`.

The two take turns on one core. Embree works in 32 bits, and is given its rays in that form.
"""

import statistics

import numpy as np
from common import MANHATTAN, ROUTES, seconds, show
from embreex.mesh_construction import TriangleMesh
from embreex.rtcore_scene import EmbreeScene
from fleets import Streets

import silkline as sl
from silkline.riders import routes

COUNT, ROUNDS = 100_000, 15


def scattered_rays(world):
    """From 2 to 60 m above the streets, in every direction, and in no order."""
    streets = Streets(world, routes.read_routes(world, ROUTES), COUNT, room=0)
    origins, ways = streets.positions, streets.dice.normal(size=(COUNT, 3))
    origins[:, 2] = streets.dice.uniform(2, 60, COUNT)
    return origins, ways / np.linalg.norm(ways, axis=1, keepdims=True)


def compare(world):
    origins, ways = scattered_rays(world)
    scene, rounded = EmbreeScene(), (origins.astype(np.float32), ways.astype(np.float32))
    TriangleMesh(scene, world.triangles.astype(np.float32))
    # Like ours, the first gives each hit's distance, normal and owner.
    asks = {"whole hits": {"output": 1}, "distances alone": {"query": "DISTANCE"}}
    ours, theirs = world.raycast_many(origins, ways), scene.run(*rounded, output=1)
    distances = np.where(theirs["primID"] >= 0, theirs["tfar"], np.inf)
    print(f"{np.isclose(ours.distances, distances, atol=0.01).mean():.2%} agree to 1 cm")
    for name, options in asks.items():
        pairs = [
            (
                seconds(lambda: world.raycast_many(origins, ways)),
                seconds(lambda: scene.run(*rounded, **options)),  # noqa: B023
            )
            for _ in range(ROUNDS)
        ]
        own = statistics.median(own for own, _ in pairs) / COUNT * 1e9
        ratio = statistics.median(peer / own for own, peer in pairs)
        show(f"a ray in Embree, for {name}", own * ratio, "ns", "ours", own)


if __name__ == "__main__":
    compare(sl.World.load(MANHATTAN))
