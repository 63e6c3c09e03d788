"""What all the plots share. They use no pyplot, so they need no display and keep no state."""

import warnings
from collections.abc import Callable

import numpy as np
from matplotlib.axes import Axes
from matplotlib.backend_bases import FigureCanvasBase
from matplotlib.collections import PolyCollection
from matplotlib.colors import LinearSegmentedColormap, Normalize
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from silkline._system.files import PathLike, replacing, writable
from silkline.errors import BadValueError, SilklineError
from silkline.levels.text import plain_text
from silkline.spatial.checks import Floats
from silkline.world import World

ROPE, AIR, WEB, GROUND = "#1f4fd8", "#f59e0b", "#dc2626", "#15803d"
SEA, HILL = "#b9dbf5", "#a9825a"
LONGEST_LABEL = 120
_GREYS = LinearSegmentedColormap.from_list("roofs", ["#dcdfe4", "#3f4652"])


def check_picture(path: PathLike) -> None:
    """Refuse a path that no picture could be saved to, before the work of making one."""
    file = writable(path)
    if file.suffix[1:].lower() not in FigureCanvasBase.get_supported_filetypes():
        raise BadValueError(f"Cannot tell what kind of picture {file} is. End it in .png or .svg.")


def label(name: str) -> str:
    """A user's text, as any format can hold it. Draw it with `parse_math=False`."""
    text = plain_text(name)
    return text if len(text) <= LONGEST_LABEL else f"{text[: LONGEST_LABEL - 3]}..."


def new_figure(width: float, height: float) -> Figure:
    return Figure(figsize=(width, height), layout="constrained")


def save(figure: Figure, path: PathLike) -> None:
    check_picture(path)
    with replacing(path) as scratch, warnings.catch_warnings():
        # A street's name may be in a script that the font lacks; the picture is still good.
        warnings.filterwarnings("ignore", "Glyph")
        try:
            figure.savefig(scratch, dpi=110)
        except (RuntimeError, ValueError, OverflowError) as error:
            # Some formats need another program, such as LaTeX.
            raise SilklineError(f"Cannot draw {path} ({error}). Try a .png.") from error


def above_ground(world: World) -> Floats:
    """A world's triangles. Any terrain is left out, and heights are measured from it."""
    triangles, terrain = np.array(world.triangles), world._level.terrain
    if terrain is None:
        return triangles
    triangles[..., 2] -= terrain.height_at(triangles[..., :2])
    standing: Floats = triangles[triangles[..., 2].max(axis=1) > 1e-6]
    return standing


def _draw_water(axes: Axes, world: World, to_page: Callable[[Floats], Floats]) -> None:
    """Lakes, rivers and the sea, under all else. It leaves the window as it is."""
    triangles = list(to_page(world._level.water))
    water = PolyCollection(triangles, color=SEA, linewidths=0.0, antialiased=False, zorder=0.1)
    axes.add_collection(water, autolim=False)


def draw_contours(axes: Axes, world: World, to_page: Callable[[Floats], Floats] = np.array) -> None:
    """The water and the hills, within the window that the axes have already."""
    _draw_water(axes, world, to_page)
    if world._level.terrain is None:
        return
    grid, window = world._level.terrain.grid, {"xlim": axes.get_xlim(), "ylim": axes.get_ylim()}
    plan, heights = to_page(grid[..., :2]), grid[..., 2]
    low, high = np.transpose(list(window.values()))
    # Or else the labels would be put on the far ends of the lines.
    is_far = ((plan < low - 30.0) | (plan > high + 30.0)).any(axis=-1)
    seen, near = heights[~is_far], np.where(is_far, np.nan, heights)
    x, y = plan[..., 0], plan[..., 1]
    if not len(world._level.sea):
        # With no coastline to go by, the sea is what lies at 0.
        axes.contourf(x, y, np.abs(heights), [-1.0, 0.01], colors=[SEA], zorder=0)
    if len(seen) and np.ptp(seen) > 1.0:
        levels = MaxNLocator(12).tick_values(seen.min(), seen.max())
        lines = axes.contour(x, y, near, levels, colors=HILL, linewidths=0.5, zorder=0.5)
        axes.clabel(lines, fontsize=7, zorder=1.5)
    axes.set(**window)


def draw_roofs(axes: Axes, triangles: Floats, low: Floats, high: Floats) -> PolyCollection:
    """The level from above, within a window, darker where it is taller."""
    flat = triangles[..., :2]
    (ax, ay), (bx, by) = (flat[:, 1] - flat[:, 0]).T, (flat[:, 2] - flat[:, 0]).T
    in_view = (flat.max(axis=1) > low).all(axis=1) & (flat.min(axis=1) < high).all(axis=1)
    roofs = triangles[in_view & (np.abs(ax * by - ay * bx) > 1e-6)]
    roofs = roofs[np.argsort(roofs[..., 2].max(axis=1))]
    heights = roofs[..., 2].max(axis=1)
    scale = Normalize(heights.min(initial=0.0), np.percentile(heights, 97) if len(heights) else 1.0)
    collection = PolyCollection(
        list(roofs[..., :2]), array=heights, cmap=_GREYS, norm=scale, antialiased=False
    )
    axes.add_collection(collection)
    axes.set(xlim=(low[0], high[0]), ylim=(low[1], high[1]), aspect="equal")
    return collection
