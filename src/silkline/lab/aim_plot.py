"""The picture of an aiming problem."""

import numpy as np
from matplotlib.figure import Figure

from silkline.lab import drawing
from silkline.spatial import Arc, Axes
from silkline.spatial.checks import Floats

Vector = tuple[float, ...]


def plot_arcs(arcs: list[Arc], origin: Vector, target: Vector, drift: Vector, axes: Axes) -> Figure:
    basis = np.array([axes.right, axes.forward, axes.up])

    def place(points: Floats) -> tuple[Floats, Floats, Floats, Floats]:
        """Right, forward, level distance from the launch, and height."""
        right, forward, _ = ((points - origin) @ basis.T).T
        return right, forward, np.hypot(right, forward), points @ basis[2]

    figure = drawing.new_figure(11.0, 4.5)
    side, above = figure.subplots(1, 2, width_ratios=(2, 1))

    def draw(points: Floats, style: str, label: str, marked: list[int]) -> None:
        right, forward, distance, height = place(points)
        side.plot(distance, height, style, label=label, markevery=marked)
        above.plot(right, forward, style, markevery=marked)

    for arc in arcs:
        label = f"{arc.angle:.1f}\N{DEGREE SIGN} at {arc.speed:.1f}, {arc.flight_time:.2f} s"
        draw(arc.samples(200), "-o", label, [-1])
    times = np.linspace(0.0, max((arc.flight_time or 0.0 for arc in arcs), default=1.0), 50)
    draw(np.asarray(target) + times[:, None] * drift, "k:X", "target", [0])
    draw(np.array([origin]), "ks", "launch", [0])
    side.set(
        xlabel="level distance", ylabel="height", title="From the side" if arcs else "Out of reach"
    )
    above.set(xlabel="right", ylabel="forward", title="From above")
    side.legend(fontsize=8)
    for panel in (side, above):
        panel.set_aspect("equal", adjustable="datalim")
    return figure
