"""The soak test: every button, call and preset, under random tunings, in cities and messy meshes.

As a script it plays for as far as it is told, and prints each fault with the seed that repeats it:

    python tests/soak.py --km 20000
    python tests/soak.py --km 2000 --moving
    python tests/soak.py --km 2000 --detail
    python tests/soak.py --only 1234
"""

import argparse
import itertools
import sys
from collections import Counter
from functools import cache
from typing import NamedTuple

import numpy as np
import soak_laws as laws
from naive import Auditor
from random_play import random_call, random_input
from scenes import PRESETS, REAL_DATA, boxes, solid_triangles, soup
from soak_moving import Yard

import silkline as sl
from silkline import EventKind
from silkline._core.roster import FullBody
from silkline.tuning._knob_table import KNOBS

MOST_TICKS = 2400
REAL_LEVELS = (
    "cities/lower_manhattan.osm.pbf",
    "cities/berlin_miraustrasse.osm.pbf",
    "levels/nav_test.obj",
    "levels/ecctrl_testMap_draco.glb",
)


class Episode(NamedTuple):
    metres: float
    ticks: int
    # The first tick on which each law was broken.
    faults: dict
    hero: sl.Swinger
    before: np.ndarray
    after: np.ndarray


def walled_in(*parts, half=30):
    return soup(*parts, boxes(((-half, -half, -8), (half, half, 40))).triangles)


def shards(dice):
    corners = dice.uniform(-25, 25, (500, 1, 3)) + dice.normal(size=(500, 3, 3)) * 2.5
    return walled_in(corners)


def rubble(dice):
    """Ground that is rough at the size of a foot in some places, and of a body in others."""
    x, y = np.meshgrid(*[np.linspace(-30, 30, 61)] * 2)
    roughness = np.kron(dice.choice([0.05, 0.2, 0.6, 2], (7, 7)), np.ones((9, 9)))[:61, :61]
    grid = np.stack([x, y, dice.normal(size=x.shape) * roughness], axis=-1)
    a, b, c, d = grid[:-1, :-1], grid[1:, :-1], grid[1:, 1:], grid[:-1, 1:]
    return walled_in(np.stack([a, b, c, a, c, d], axis=2).reshape(-1, 3, 3))


def heap(dice):
    """Planks and crates at every angle, which pass through each other."""
    crates = []
    for _ in range(150):
        half, turn = dice.uniform(0.05, 1, 3) ** 2 * 6, np.linalg.qr(dice.normal(size=(3, 3)))[0]
        centre = dice.uniform((-25, -25, -8), (25, 25, 10))
        crates.append(boxes((-half, half)).triangles @ turn + centre)
    return walled_in(*crates)


def level_names(detail=False):
    real = [name for name in REAL_LEVELS if (REAL_DATA / name).exists()]
    if detail:
        return ["city", *(name for name in real if name.startswith("cities/"))]
    return [*["city"] * 4, shards, rubble, heap, *real, *real[:2] * 2]


@cache
def level(name, detail=False):
    if name == "city":
        world = sl.World.city(detail=detail)
    elif isinstance(name, str):
        world = sl.World.load(REAL_DATA / name, detail=detail)
    else:
        world = name(np.random.default_rng(0))
    return world, Auditor(solid_triangles(world))


def random_value(knob, usual, dice):
    if knob.kind is not float:
        return dice.choice(knob.choices or (False, True)).item()
    if dice.random() < 0.15:
        return float(dice.choice([knob.low, knob.high]))
    value = usual * 4 ** dice.uniform(-1, 1) if usual else knob.high * 1e-7 ** dice.random()
    return float(np.clip(value, knob.low, knob.high))


def random_tuning(dice):
    preset = PRESETS[dice.integers(len(PRESETS))]
    if dice.random() < 0.8:
        # Long ticks are the hard ones, and cover the most ground.
        preset = preset.replace({"tick_rate": 10 * 5 ** dice.random()})
    while dice.random() < 0.7:
        likelier = {"tick_rate": 0.15, "rope.stiffness": 0.4}
        keys = [key for key in KNOBS if dice.random() < likelier.get(key, 0.12)]
        try:
            return preset.replace(
                {key: random_value(KNOBS[key], preset[key], dice) for key in keys}
            )
        except sl.SilklineError:
            continue
    return preset


def open_place(auditor, body, dice):
    """Near the level's triangles, so that the play is among them."""
    while True:
        corner = auditor.triangles[dice.integers(len(auditor.triangles))].mean(axis=0)
        place = corner + dice.normal(size=3) * 2 * body.height + (0, 0, body.height)
        is_clear = laws.is_clear(auditor, body, place[None], 0.02)[0]
        if is_clear and place[2] > auditor.lows[:, 2].min():
            return place


def play_at_random(hero, dice, yard=None):
    """Yields the body's record before and after each tick."""
    tuning, ticks, blasts = hero.tuning, 0, dice.choice([0.1, 1, 1])
    home = hero.state.position
    while ticks < MOST_TICKS and hero.state.position.z > -100:
        input = random_input(dice, hero)
        while dice.random() < 0.4:
            random_call(hero, dice)
        if dice.random() < blasts:
            # Toward the start, on the whole, so that the body stays in the level.
            homeward = np.clip(np.subtract(home, hero.state.position) / 300, -2, 2)
            way = dice.normal(size=3) * (1, 1, 0.4) + homeward
            hero.add_impulse(way * dice.choice([5, 20, 60, 120]) * tuning.body.mass)
        for _ in range(dice.integers(1, min(3 * tuning.tick_rate, 400))):
            ticks += 1
            if yard:
                if is_stirred := dice.random() < 6 / tuning.tick_rate:
                    yard.stir(hero)
                yard.watch(is_as_before=not is_stirred)
            yield hero._now, hero.step(input)._data
            if yard:
                yard.watch()


def records(bodies):
    return np.frombuffer(b"".join(bodies), FullBody.dtype)


def moving_episode(seed):
    dice = np.random.default_rng(seed)
    yard, tuning = Yard(dice), random_tuning(dice)
    place = (*dice.uniform(-30, 30, 2), 50)
    hero = sl.Swinger(yard.world, place, (0, 0, -30), tuning=tuning)
    before, after = map(records, zip(*play_at_random(hero, dice, yard), strict=True))
    found = {"not a number": laws.not_numbers(after)}
    if not len(found["not a number"]):
        found = yard.faults(tuning, before, after)
        for part in yard.parts[5:]:
            part.set_motion()
        is_stuck = laws.is_stuck(Auditor(yard.world.triangles), hero)
        found["stuck"] = [len(after) - 1] if is_stuck else []
    return summed_up(found, hero, before, after)


def episode(seed, detail=False):
    dice, names = np.random.default_rng(seed), level_names(detail)
    world, auditor = level(names[seed % len(names)], detail)
    tuning = random_tuning(dice)
    hero = sl.Swinger(world, open_place(auditor, tuning.body, dice), tuning=tuning)
    before, after = map(records, zip(*play_at_random(hero, dice), strict=True))
    found = {"not a number": laws.not_numbers(after)}
    if not len(found["not a number"]):
        found = {
            "crossing": laws.crossings(auditor, tuning, before, after),
            "overlap": laws.overlaps(auditor, tuning, after),
            "energy": laws.unexplained_energy(tuning, before, after),
            "stuck": [len(after) - 1] if laws.is_stuck(auditor, hero) else [],
        }
    return summed_up(found, hero, before, after)


def summed_up(found, hero, before, after):
    faults = {law: int(ticks[0]) for law, ticks in found.items() if len(ticks)}
    metres = laws.size(after["position"] - before["position"]).sum()
    return Episode(metres, len(after), faults, hero, before, after)


def soak(kilometres, first_seed=0, is_moving=False, detail=False):
    """Returns the totals, and a line for each fault."""
    totals, faults = Counter(), []
    for seed in itertools.count(first_seed):
        each = moving_episode(seed) if is_moving else episode(seed, detail)
        totals.update(km=each.metres / 1000, ticks=each.ticks, episodes=1)
        totals["crushes"] += laws.has_event(each.after, EventKind.CRUSH).sum()
        ghosts = [bodies["frame"]["ghost"] for bodies in (each.before, each.after)]
        totals["with no way out"] += ((ghosts[0] != ghosts[1]) & (ghosts[1] != 0)).sum()
        for law, tick in each.faults.items():
            faults.append(f"seed {seed}, tick {tick}: {law}")
            print(faults[-1], flush=True)
        if totals["km"] >= kilometres:
            return totals, faults


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--km", type=float, default=1000)
    parser.add_argument("--seed", type=int, default=0, help="of the first episode")
    parser.add_argument("--only", type=int, help="play just this episode")
    parser.add_argument("--moving", action="store_true", help="among parts that move")
    parser.add_argument("--detail", action="store_true", help="in cities with their detail")
    asked = parser.parse_args()
    span = (asked.km, asked.seed) if asked.only is None else (0, asked.only)
    totals, faults = soak(*span, asked.moving, asked.detail)
    print(", ".join(f"{count:,.0f} {name}" for name, count in totals.items()), end=", ")
    print(f"{len(faults)} faults")
    sys.exit(bool(faults))
