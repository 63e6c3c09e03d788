"""One swing, scripted in two ways and simulated in two, to show why Silkline adds up forces."""

import math
from typing import NamedTuple

import numpy as np
from matplotlib.figure import Figure

from silkline.lab import drawing
from silkline.spatial.checks import Floats
from silkline.swinger import Swinger
from silkline.tuning import Tuning
from silkline.world import World

LENGTH, START_ANGLE, GRAVITY = 20.0, math.radians(60.0), 9.8
SECONDS, TICK_RATE = 10.0, 60.0
BLAST_TIME, BLAST_SPEED = 2.0, 8.0
TIMES = np.arange(round(SECONDS * TICK_RATE) + 1) / TICK_RATE


class Curve(NamedTuple):
    label: str
    colour: str
    style: str
    positions: Floats
    velocities: Floats

    @property
    def lengths(self) -> Floats:
        return np.asarray(np.linalg.norm(self.positions, axis=1))

    @property
    def energies(self) -> Floats:
        """In joules a kilogram, above hanging still on the first length."""
        return np.asarray(
            (self.velocities**2).sum(axis=1) / 2 + GRAVITY * (self.positions[:, 2] + LENGTH)
        )


def _on_circle(angles: Floats, rates: Floats) -> tuple[Floats, Floats]:
    zero, sines, cosines = np.zeros_like(angles), np.sin(angles), np.cos(angles)
    tangents = np.column_stack([zero, cosines, sines])
    return LENGTH * np.column_stack([zero, sines, -cosines]), LENGTH * rates[:, None] * tangents


def _gravity_circle() -> tuple[Floats, Floats]:
    substeps = 50
    angle, rate, step = -START_ANGLE, 0.0, 1.0 / (TICK_RATE * substeps)
    history = []
    for _ in range(len(TIMES) * substeps):
        history.append((angle, rate))
        rate -= GRAVITY / LENGTH * math.sin(angle) * step / 2
        angle += rate * step
        rate -= GRAVITY / LENGTH * math.sin(angle) * step / 2
    angles, rates = np.array(history)[::substeps].T
    return _on_circle(angles, rates)


def _uniform_circle() -> tuple[Floats, Floats]:
    """To and fro at one speed, in the pendulum's time."""
    period = math.tau * math.sqrt(LENGTH / GRAVITY) * (1 + START_ANGLE**2 / 16)
    phase = TIMES / period % 1.0
    angles = START_ANGLE * (1.0 - 4.0 * np.abs(phase - 0.5))
    return _on_circle(angles, np.where(phase < 0.5, 4.0, -4.0) * START_ANGLE / period)


def _simulated(law: str, blast: float) -> tuple[Floats, Floats]:
    tuning = Tuning.preset("physical").replace({"rope.law": law, "tick_rate": TICK_RATE})
    start = (0.0, -LENGTH * math.sin(START_ANGLE), -LENGTH * math.cos(START_ANGLE))
    hero = Swinger(World.empty(), start, tuning=tuning)
    hero.attach((0.0, 0.0, 0.0))
    states = [hero.state]
    for tick in range(len(TIMES) - 1):
        if tick == round(BLAST_TIME * TICK_RATE):
            hero.add_impulse((blast * tuning.body.mass, 0.0, 0.0))
        states.append(hero.step())
    return np.array([s.position for s in states]), np.array([s.velocity for s in states])


def curves() -> list[Curve]:
    return [
        Curve("uniform circle", "#9ca3af", "-", *_uniform_circle()),
        Curve("gravity-driven circle", drawing.AIR, "-", *_gravity_circle()),
        Curve("taut rope", drawing.ROPE, "-", *_simulated("taut", 0.0)),
        Curve("damper rope", drawing.WEB, "-", *_simulated("damper", 0.0)),
        Curve("taut rope, blasted", drawing.ROPE, "--", *_simulated("taut", BLAST_SPEED)),
        Curve("damper rope, blasted", drawing.WEB, "--", *_simulated("damper", BLAST_SPEED)),
    ]


def plot_comparison(all_curves: list[Curve]) -> Figure:
    figure = drawing.new_figure(12.0, 8.0)
    (side, above), (length, energy) = figure.subplots(2, 2)
    # The first three share one circle, so each is drawn narrower than the last.
    for curve, width in zip(all_curves, (8.0, 4.5, 1.5, 1.5, 1.5, 1.5), strict=True):
        x, y, z = curve.positions.T
        pen = {"color": curve.colour, "ls": curve.style, "lw": width}
        if curve.style == "-":
            side.plot(y, z, **pen)
        above.plot(y, x, label=curve.label, **pen)
        length.plot(TIMES, curve.lengths, **pen)
        energy.plot(TIMES, curve.energies, **pen)
    for axes in (side, above):
        axes.plot(0, 0, "ko")
        axes.set_aspect("equal", adjustable="datalim")
    for axes in (length, energy):
        axes.axvline(BLAST_TIME, color="k", lw=0.6, ls=":")
    side.set(title="From the side", xlabel="forward, m", ylabel="up, m")
    above.set(
        title=f"From above, with a sideways blast of {BLAST_SPEED:g} m/s at {BLAST_TIME:g} s",
        xlabel="forward, m",
        ylabel="sideways, m",
    )
    length.set(title="Distance from the anchor", xlabel="time, s", ylabel="m")
    energy.set(title="Energy", xlabel="time, s", ylabel="J/kg")
    figure.legend(loc="outside lower center", ncols=6, frameon=False)
    figure.suptitle(
        f"One swing on {LENGTH:g} m, from rest at {math.degrees(START_ANGLE):.0f} degrees"
    )
    return figure
