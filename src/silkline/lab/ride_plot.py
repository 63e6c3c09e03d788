"""The picture of a ride: from above, from the side, and over time."""

from collections.abc import Iterable
from dataclasses import replace

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection
from matplotlib.figure import Figure

from silkline._core.model.names import Mode, is_falling
from silkline._core.runtime.record import code_of
from silkline.lab import drawing
from silkline.lab.metrics import Figures, Swing, figures_of, roll_degrees, side_offsets, swings_of
from silkline.levels.polylines import stations
from silkline.riders.rider import Ride, Track
from silkline.spatial.checks import Floats
from silkline.state import FORCE_NAMES
from silkline.world import World

MARGIN = 55.0
WIDTH = 13.0
# A longer ride is drawn from about this many samples, which is still many to a pixel.
MOST_SAMPLES = 20_000
# With more swings than this, their labels would only hide each other.
MOST_LABELS = 60


def thinned(stretches: Iterable[Ride], seconds: float) -> Ride:
    """A ride of so many seconds, with few enough samples to draw. Webs and hits are all kept."""
    pieces: list[Track] = []
    for stretch in stretches:
        track = stretch.track
        stride = max(int(seconds * stretch.tuning.tick_rate) // MOST_SAMPLES, 1)
        is_news = track["attached"] | (track["impact"] > 2.0)
        is_news[1:] |= np.diff(track["hand"]) != 0
        is_kept = is_news | np.append(is_news[1:], True) | (np.arange(len(track)) % stride == 0)
        is_kept[0] = not pieces
        pieces.append(track[is_kept])
    return replace(stretch, track=np.concatenate(pieces))


def _draw_path(axes: Axes, ride: Ride, points: Floats) -> None:
    modes = ride.track["mode"]
    on_rope, in_air = (
        modes == code_of(Mode.SWING),
        np.isin(modes, [code_of(each) for each in Mode if is_falling(each)]),
    )
    for shown, colour, label in (
        (on_rope, drawing.ROPE, "on the rope"),
        (in_air, drawing.AIR, "in the air"),
        (~on_rope & ~in_air, drawing.GROUND, "on foot, on a wall or zipping"),
    ):
        if shown.any():
            joined = shown | np.append(shown[1:], False)
            axes.plot(*np.where(joined[:, None], points, np.nan).T, color=colour, lw=2, label=label)
    if (hits := ride.track["impact"] > 2.0).any():
        axes.plot(*points[hits].T, "kx", label="hit")


def _draw_webs(axes: Axes, swings: list[Swing], path: Floats, anchors: Floats) -> None:
    webs = [
        np.array([path[swing.first], anchor, path[swing.last]])
        for swing, anchor in zip(swings, anchors, strict=True)
    ]
    axes.add_collection(LineCollection(webs, colors=drawing.WEB, linewidths=0.6, alpha=0.6))
    axes.plot(*anchors.T, "o", color=drawing.WEB, ms=4, label="anchor")


def _turn_to_page(line: Floats) -> Floats:
    """The rotation that lays a route from left to right."""
    east, north = line[np.linalg.norm(line - line[0], axis=1).argmax()] - line[0]
    angle = np.arctan2(north, east)
    return np.array([[np.cos(angle), -np.sin(angle)], [np.sin(angle), np.cos(angle)]])


def _draw_map(axes: Axes, world: World | None, ride: Ride, swings: list[Swing]) -> float:
    """Returns the height of the map over its width."""
    origin, turn = ride.route.points[0], _turn_to_page(ride.route.points)
    route = (ride.route.points - origin) @ turn
    path = (ride.track["position"][:, :2] - origin) @ turn
    both = np.concatenate([route, path])
    low, high = both.min(axis=0) - MARGIN, both.max(axis=0) + MARGIN
    triangles = drawing.above_ground(world) if world else np.empty((0, 3, 3))
    triangles = triangles[np.abs(triangles[..., 2]).max(axis=1) > 0.0]
    triangles[..., :2] = (triangles[..., :2] - origin) @ turn
    drawing.draw_roofs(axes, triangles, low, high)
    if world:
        drawing.draw_contours(axes, world, lambda plan: (plan - origin) @ turn)
    axes.plot(*route.T, ":", color="k", lw=0.7, label="route")
    _draw_path(axes, ride, path)
    anchors = ride.track["anchor"][[swing.first for swing in swings], :2]
    _draw_webs(axes, swings, path, (anchors - origin) @ turn)
    axes.annotate(
        "N", (0.985, 0.88), -turn[1] * 28.0, "axes fraction", "offset points", {"arrowstyle": "->"}
    )
    axes.set_ylabel("from above, m")
    axes.legend(loc="lower left", ncols=6, fontsize=8)
    if world and world._level.credit:
        axes.text(
            0.995,
            0.02,
            drawing.label(world._level.credit),
            transform=axes.transAxes,
            ha="right",
            size=8,
            backgroundcolor="w",
            parse_math=False,
        )
    return float((high - low)[1] / (high - low)[0])


def _draw_side(axes: Axes, ride: Ride, swings: list[Swing]) -> None:
    position = ride.track["position"]
    path = np.column_stack([stations(position[:, :2]), position[:, 2]])
    _draw_path(axes, ride, path)
    anchors = np.zeros((len(swings), 2))
    for index, swing in enumerate(swings):
        first = ride.track[swing.first]
        web, way = (first["anchor"] - first["position"])[:2], first["velocity"][:2]
        ahead = web @ way / max(float(np.linalg.norm(way)), 1e-9)
        anchors[index] = path[swing.first, 0] + ahead, first["anchor"][2]
        if len(swings) > MOST_LABELS:
            continue
        axes.annotate(
            f"{swing.seconds:.1f} s",
            tuple(anchors[index]),
            (0, 4),
            textcoords="offset points",
            ha="center",
            size=7,
        )
    _draw_webs(axes, swings, path, anchors)
    if ride.terrain:
        axes.plot(path[:, 0], ride.street_heights, color="k", lw=1)
    else:
        axes.axhline(ride.street_height, color="k", lw=1)
    axes.margins(x=0.03, y=0.15)
    axes.set(ylabel="height, m", xlabel="distance over the ground, m")
    axes.set_aspect("equal", adjustable="datalim")


def _draw_over_time(speed: Axes, lean: Axes, forces: Axes, ride: Ride) -> None:
    track, time = ride.track, ride.track["time"]
    speed.plot(time, np.linalg.norm(track["velocity"], axis=1), color="k", lw=1.2)
    speed.set(ylabel="speed, m/s", ylim=(0, None))
    lean.plot(time, roll_degrees(track), lw=1, label="roll, degrees")
    lean.plot(time, side_offsets(ride), lw=1, label="off the route, m")
    lean.set_ylabel("to the right")
    for name in FORCE_NAMES:
        size = np.linalg.norm(track["forces"][name][1:], axis=1) / 1000.0
        forces.plot(time[1:], size, lw=1, label=name)
    forces.set(ylabel="force, kN", xlabel="time, s")
    for axes in (speed, lean, forces):
        on_rope, span = track["mode"] == code_of(Mode.SWING), axes.get_xaxis_transform()
        axes.fill_between(
            time, 0, 1, where=on_rope, color=drawing.ROPE, alpha=0.07, lw=0, transform=span
        )
        axes.margins(x=0)
    for axes in (lean, forces):
        axes.legend(
            loc="lower right",
            bbox_to_anchor=(1, 1),
            ncols=10,
            fontsize=8,
            frameon=False,
            borderaxespad=0,
        )


def plot_ride(world: World | None, ride: Ride, figures: Figures | None = None) -> Figure:
    """A thinned ride needs the `figures` of the whole one."""
    swings, figures = swings_of(ride), figures or figures_of(ride)
    figure = drawing.new_figure(WIDTH, 10.0)
    above, side, speed, lean, forces = figure.subplots(5, 1)
    heights = [min(_draw_map(above, world, ride, swings) * WIDTH * 0.93, 7.0), 1.6, 1.1, 1.1, 1.7]
    above.get_gridspec().set_height_ratios(heights)
    figure.set_figheight(sum(heights) + 2.6)
    _draw_side(side, ride, swings)
    _draw_over_time(speed, lean, forces, ride)
    figure.suptitle(
        f"{drawing.label(ride.route.name)}: {figures.distance:.0f} m at {figures.speed:.1f} m/s, "
        f"{figures.swings} swings, {figures.hits} hard hits"
        + ("" if ride.finished else ", not finished"),
        parse_math=False,
    )
    return figure
