"""Silkline against Bullet, Jolt and MuJoCo, on one core:

    uv run --python 3.12 --group peers python benchmarks/peers.py

All take turns, a few ticks at a time, so that a busy machine slows them alike. Each peer is run in
several ways, and counts at its fastest of those that swing as far as ours do.
"""

import importlib.util
import os
import statistics

import numpy as np
from common import MANHATTAN, ROUTES, seconds, show
from fleets import Riders, Silkline, Streets, grid_city
from peer_engines import Bullet, InGroups, Jolt, MuJoCo

import silkline as sl
from silkline.riders import rider, routes

COUNT, ROUNDS, TICKS_A_ROUND = 4096, 50, 12
# A way of running a peer counts if its median body ends this near to ours, in metres.
AGREEMENT = 3.0
# With fewer iterations Bullet's ropes stretch. Jolt's binding holds 256 constraints a world.
BULLET_WAYS = [(64, {"iterations": 4}), (256, {"iterations": 4})]
PEERS = {
    "Bullet": ("panda3d", Bullet, BULLET_WAYS),
    "Jolt": ("culverin", Jolt, [(128, {}), (256, {})]),
    "MuJoCo": ("mujoco", MuJoCo, [(128, {}), (256, {})]),
}


class LoneRider:
    """One `Swinger`, stepped as often as there are bodies, along rides worked out before."""

    def __init__(self, world, route):
        autopilot = rider.Autopilot(route)
        self.hero = sl.Swinger(world, *rider.flying_start(world, autopilot), autopilot.heading)
        self.start, self.inputs = self.hero.snapshot(), []
        for _ in range(COUNT):
            self.inputs.append(autopilot(self.hero))
            self.hero.step(self.inputs[-1])

    def step(self):
        self.hero.restore(self.start)
        for input in self.inputs:
            self.hero.step(input)


def in_turns(runners):
    """For each, the microseconds of a body's tick in each round but the first, which warms up."""
    times = {name: [] for name in runners}
    for _ in range(ROUNDS):
        for name, runner in runners.items():
            taken = seconds(lambda: [runner.step() for _ in range(TICKS_A_ROUND)])  # noqa: B023
            times[name].append(taken / TICKS_A_ROUND / COUNT * 1e6)
    return {name: statistics.fmean(each[1:]) for name, each in times.items()}


def race(ours, scene, peers):
    """Returns the costs of `ours`, and of each peer at its best."""
    runners, reference = dict(ours), Silkline(scene)
    for name in peers:
        module, engine, ways = PEERS[name]
        if importlib.util.find_spec(module) is None:
            print(f"{name} is left out: {module} is not installed.")
            continue
        for size, options in ways:
            runners[name, size, *options.values()] = InGroups(engine, scene, size, **options)
    costs, best = in_turns(runners), {}
    reference.crowd.step(ROUNDS * TICKS_A_ROUND)
    for way in sorted(runners.keys() - ours.keys()):
        gap = np.median(np.linalg.norm(runners[way].positions - reference.positions, axis=1))
        print(f"  {way}: {costs[way]:.2f} us, and ends {gap:.2f} m from ours")
        if gap < AGREEMENT:
            best[way[0]] = min(costs[way], best.get(way[0], np.inf))
    for name in ours:
        for peer, cost in best.items():
            show(f"{peer}, a body's tick", cost, "us", name, costs[name])


if __name__ == "__main__":
    os.sched_setaffinity(0, {min(os.sched_getaffinity(0))})
    print("Roped bodies in a grid city, 15% of them against a wall")
    grid = grid_city(COUNT)
    race({"ours": Silkline(grid)}, grid, PEERS)

    print("Manhattan: our riders with every assist, against bare roped capsules")
    manhattan = sl.World.load(MANHATTAN)
    ways = routes.read_routes(manhattan, ROUTES)
    streets = Streets(manhattan, ways, COUNT)
    riders = Riders(streets, streets.rehearse(ROUNDS * TICKS_A_ROUND))
    ours = {"a rider in a Crowd": riders, "Swinger.step": LoneRider(manhattan, ways[0])}
    race(ours, streets.hanging(), ["Bullet"])
