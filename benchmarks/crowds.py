"""Threads, large worlds and memory: `uv run python benchmarks/crowds.py`."""

import numpy as np
from common import MANHATTAN, ROUTES, a_million_triangles, seconds, show
from fleets import Riders, Streets
from scenes import python

import silkline as sl
from silkline.levels import shapes
from silkline.riders import routes

COUNT, TICKS = 4096, 600
MEMORY = """
import re, numpy as np, silkline as sl
def size(name):
    return int(re.search(name + r":\\s*(\\d+)", open("/proc/self/status").read())[1]) * 1024e-6
world = sl.World.city()
sl.Crowd(world, [world.spawn]).step()
before = size("VmRSS")
crowd = sl.Crowd(world, np.tile(world.spawn, (100_000, 1)))
crowd.move, crowd.swing = (0, 1), True
crowd.look[:, 0] = np.linspace(-1, 1, len(crowd))
crowd.step(360)
print(size("VmHWM") - before, before)
"""


def in_turns(*runners, ticks=1):
    """The microseconds of a body's tick, for each. A turn is some calls of `step`."""

    def turn(runner):
        return sum(seconds(runner.step) for _ in range(ticks)) / ticks

    times = np.array([[turn(runner) for runner in runners] for _ in range(TICKS // ticks)])
    return times[1:].mean(axis=0) / COUNT * 1e6


def threads():
    world = sl.World.load(MANHATTAN)
    streets = Streets(world, routes.read_routes(world, ROUTES), COUNT)
    looks = streets.rehearse(TICKS)
    one, two = in_turns(Riders(streets, looks), Riders(streets, looks, threads=2))
    show("a rider's tick on one thread", one, "us", "on two", two)
    # As in a loop that steps one crowd, with nothing between its calls.
    one, two = in_turns(Riders(streets, looks), Riders(streets, looks, threads=2), ticks=24)
    show("the same, in turns of 24 calls", one, "us", "on two", two)


def triangles():
    """The same swings in one city, and spread over all the copies of it that make a million."""
    city = sl.World.city()
    small, large = Streets(city, routes.routes_of(city), COUNT), sl.World.empty()
    corners, size = a_million_triangles(city), len(city._level.triangles)
    large.add(corners)
    large.add(shapes.ground_under(corners))
    shifts = corners[: len(corners) // size * size : size, 0] - corners[0, 0]
    spread = Streets(large, routes.routes_of(city), COUNT)
    spread.positions += shifts[np.random.default_rng(0).integers(len(shifts), size=COUNT)]
    looks = small.rehearse(TICKS)
    few, many = in_turns(Riders(small, looks), Riders(spread, looks))
    show(f"a tick among {len(corners):,} triangles", many, "us", f"among {size:,}", few)


if __name__ == "__main__":
    threads()
    triangles()
    added, before = map(float, python("-c", MEMORY).stdout.split())
    show("100,000 riders, added at the peak of 3 s", added, "MB", "the process before", before)
