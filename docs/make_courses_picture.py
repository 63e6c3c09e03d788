"""Draws courses.png: the built-in city's courses, with the paths of the scripted riders."""

from pathlib import Path

import matplotlib.pyplot as plt
import numpy as np
from matplotlib.collections import PolyCollection

import silkline as sl
from silkline.game.courses import KINDS, Catalogue
from silkline.levels.polylines import points_at, stations
from silkline.riders.gates import LEEWAY, Scorecard
from silkline.riders.racer import Racer

RIDERS = (("Steering", False, "tab:blue", "--"), ("Moves", True, "tab:red", "-"))


def path_of(world, layout, uses_moves):
    """Each row is a position, and the number of rings behind it."""
    card, rows = Scorecard(layout.gates), []
    racer = Racer(card, layout.start, uses_moves=uses_moves)
    hero = sl.Swinger(world, layout.start_for(sl.Tuning()), facing=layout.facing)
    while card.next_gate and hero.state.time < 120.0:
        before = hero.state.position
        rows.append((*before, len(card.splits)))
        card.follow(before, hero.step(racer(hero)).position, hero.state.time)
    return np.array(rows)


def draw(world, course, above, side):
    layout = course.layout
    places = np.array([layout.start, *(gate.centre for gate in layout.gates)])[:, :2]
    along, low, high = stations(places), places.min(axis=0) - 60, places.max(axis=0) + 60
    roofs = world.triangles[(np.ptp(world.triangles[..., 2], axis=1) == 0.0)]
    roofs = roofs[np.argsort(roofs[:, 0, 2])]
    above.add_collection(PolyCollection(roofs[..., :2], array=roofs[:, 0, 2], cmap="Greys"))
    above.set(xlim=(low[0], high[0]), ylim=(low[1], high[1]), aspect=1, xticks=[], yticks=[])
    above.plot(*places[0], "ko")
    steps = np.arange(0.0, along[-1], 2.0)
    tops = [world.raycast((*at, 999), (0, 0, -1)).point.z for at in points_at(places, steps)]
    side.fill_between(steps, tops, color="0.82")
    for gate, at in zip(layout.gates, along[1:], strict=True):
        across = gate.across * (gate.half_width - LEEWAY)
        up = gate.upward * (gate.half_height - LEEWAY)
        above.plot(*np.array([gate.centre - across, gate.centre + across]).T[:2], "g", lw=2)
        lean, height = np.hypot(up.x, up.y), gate.centre.z
        side.plot([at - lean, at + lean], [height - up.z, height + up.z], "g", lw=3)
    for name, uses_moves, colour, style in RIDERS:
        path = path_of(world, layout, uses_moves)
        legs = path[:, 3].astype(int)
        ways = np.diff(places, axis=0)[legs] / np.diff(along)[legs, None]
        reached = along[legs] + ((path[:, :2] - places[legs]) * ways).sum(axis=1)
        above.plot(path[:, 0], path[:, 1], style, color=colour, lw=0.8)
        side.plot(reached, path[:, 2], style, color=colour, lw=1.0, label=name)
    side.set(title=course.title, ylabel="m", ylim=(0, None))


def main():
    world = sl.World.city(0, detail=True)
    catalogue = Catalogue(world, sl.Tuning())
    figure, axes = plt.subplots(4, 2, figsize=(11, 8.5), width_ratios=(1, 3), layout="constrained")
    for name, (above, side) in zip(KINDS, axes, strict=True):
        draw(world, catalogue.course(name), above, side)
    axes[-1, 1].set_xlabel("m along the course")
    axes[-1, 1].legend()
    figure.savefig(Path(__file__).with_name("courses.png"), dpi=90)


if __name__ == "__main__":
    main()
