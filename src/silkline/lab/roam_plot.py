"""The picture of the roam test: every trip over the map."""

from collections.abc import Sequence

import numpy as np
from matplotlib.collections import LineCollection
from matplotlib.colors import Normalize
from matplotlib.figure import Figure

from silkline.lab import drawing
from silkline.lab.roaming import FIGURES, FRAME, STALL_SPEED, Journey, figures_of
from silkline.world import World

MARGIN = 40.0
# The top of the scale, in m/s. It is fixed, so that two pictures can be compared.
FASTEST = 35.0
# A path is drawn from one frame in this many.
STRIDE = 6
# A stall's ring has this area, in square points, and this much more for each second.
RING, RING_A_SECOND = 12.0, 90.0


def _stalls(journey: Journey) -> list[tuple[float, float, float]]:
    """Where each began, and its seconds. Getting going at the start is not marked."""
    edges = np.flatnonzero(np.diff(journey.speeds < STALL_SPEED, prepend=False, append=False))
    return [
        (journey.path[first, 0], journey.path[first, 1], (end - first) * FRAME)
        for first, end in edges.reshape(-1, 2)
        if first > 0 or end * FRAME > 1.0
    ]


def plot_journeys(world: World, journeys: Sequence[Journey]) -> Figure:
    ends = np.array([(each.trip.start, each.trip.goal) for each in journeys])
    points = np.concatenate([*ends, *(each.path for each in journeys)])
    low, high = points.min(axis=0) - MARGIN, points.max(axis=0) + MARGIN
    across, along = high - low
    figure = drawing.new_figure(12.0, float(np.clip(10.5 * along / across, 4.0, 13.0)) + 1.0)
    axes = figure.subplots()
    drawing.draw_roofs(axes, drawing.above_ground(world), low, high).set_alpha(0.55)
    drawing.draw_contours(axes, world)
    scale = Normalize(0.0, FASTEST)
    for journey in journeys:
        path, speeds = journey.path[::STRIDE], journey.speeds[::STRIDE]
        steps = list(np.stack([path[:-1], path[1:]], axis=1))
        line = LineCollection(steps, array=speeds[1:], norm=scale, linewidths=2.2, capstyle="round")
        axes.add_collection(line)
    figure.colorbar(line, ax=axes, label="speed, m/s", shrink=0.6, extend="max")
    axes.plot(*ends[:, 0].T, "ks", ms=4, label="start")
    axes.plot(*ends[:, 1].T, "k+", label="goal")
    x, y, seconds = np.reshape([row for each in journeys for row in _stalls(each)], (-1, 3)).T
    sizes = RING + RING_A_SECOND * seconds
    axes.scatter(x, y, sizes, facecolors="none", edgecolors=drawing.WEB, zorder=3)
    axes.plot([], [], "o", mfc="none", color=drawing.WEB, label="stall, larger if longer")
    if lost := [each.path[-1] for each in journeys if not each.has_arrived]:
        axes.plot(*np.transpose(lost), "X", color=drawing.WEB, ms=9, label="never arrived")
    figures = figures_of(journeys)
    told = (f"{label}: {form.format(figures[key])}" for key, (label, form) in FIGURES.items())
    axes.set(xlabel="east, m", ylabel="north, m")
    figure.suptitle("    ".join(told), fontsize=10)
    figure.legend(loc="outside lower center", ncols=4, frameon=False)
    return figure
