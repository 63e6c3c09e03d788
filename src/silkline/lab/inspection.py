"""What a level or a hero's model holds, and what looks wrong with it."""

from typing import Any

import numpy as np
from matplotlib.figure import Figure

from silkline.animation.rigs.model import Model
from silkline.animation.skeleton import ROLES
from silkline.lab import drawing
from silkline.levels.level import Level
from silkline.world import World

# In metres.
SMALLEST_LEVEL, LARGEST_LEVEL = 15.0, 20_000.0
LARGEST_USUAL_EDGE, LOWEST_SWING = 150.0, 15.0


def _warnings(world: World, size: Any, above_spawn: float) -> list[str]:
    level, found = world._level, []
    edge = np.median(np.linalg.norm(level.triangles[:, 1] - level.triangles[:, 0], axis=1))
    if level.surfaces and size.max() < SMALLEST_LEVEL:
        found.append(
            f"The scale looks wrong: it is only {size.max():.2g} m across. Try a --scale above 1."
        )
    elif level.surfaces and (size.max() > LARGEST_LEVEL or edge > LARGEST_USUAL_EDGE):
        found.append(
            f"The scale looks wrong: it is {size.max():,.0f} m across. If it is in centimetres, "
            "try --scale 0.01."
        )
    if level.surfaces and size[2] > 3.0 * size[:2].min():
        found.append(
            "It is far taller than it is deep, so it may be on its side. Try the other --up."
        )
    if above_spawn < LOWEST_SWING:
        remedy = "--scale" if level.surfaces else "--default-height or --height-property"
        found.append(
            f"Nothing is tall enough to swing from: the top is {above_spawn:z.1f} m above the "
            f"spawn. See {remedy}."
        )
    guessed = level.tally["guessed: default height"]
    if guessed > (level.tally["read: buildings"] + level.tally["read: building parts"]) / 2:
        found.append(
            f"{guessed} buildings have no height. See --height-property and --default-height."
        )
    return found


def _terrain_of(level: Level) -> dict[str, Any] | None:
    """Its lowest and highest are under the buildings, since it reaches far beyond them."""
    if level.terrain is None:
        return None
    xs, ys = level.terrain.xs, level.terrain.ys
    heights = level.terrain.height_at(level.triangles[..., :2])
    return {
        "triangles": 2 * (len(xs) - 1) * (len(ys) - 1),
        "cell": float(np.diff(xs).min()),
        "lowest": float(heights.min()),
        "highest": float(heights.max()),
    }


def inspect(world: World) -> dict[str, Any]:
    level = world._level
    corners = level.triangles.reshape(-1, 3)
    size, top = np.ptp(corners, axis=0), float(corners[:, 2].max())
    floor = 0.0 if level.has_ground else world.spawn.z - 0.9
    tallest = top - floor
    if level.terrain:
        tallest = float((corners[:, 2] - level.terrain.height_at(corners[:, :2])).max())
    terrain = _terrain_of(level)
    groups: dict[str, dict[str, int]] = {"read": {}, "guessed": {}, "skipped": {}}
    for entry, count in level.tally.items():
        group, _, what = entry.partition(": ")
        groups[group][what] = count
    return {
        "level": level.name,
        "triangles": len(level.triangles) + (terrain["triangles"] if terrain else 0),
        "terrain": terrain,
        "size": size.tolist(),
        "top": top,
        "spawn": world.spawn,
        "routes": list(world.routes),
        **groups,
        "warnings": _warnings(world, size, tallest),
    }


def inspect_hero(model: Model) -> dict[str, Any]:
    return {
        "triangles": sum(len(piece.faces) for piece in model.pieces),
        "pictures": len(model.pictures),
        "height": model.height,
        "bone_count": model.bone_count,
        "bones": {role: model.bones.get(role) for role in ROLES},
        "found_by": {role: model.reasons[role] for role in model.bones},
        "skipped": dict(model.skipped),
    }


def plot_level(world: World) -> Figure:
    triangles, figure = world._level.triangles, drawing.new_figure(10.0, 9.0)
    # Framed on where the triangles are, and not on a ground that may be vast.
    low, high = np.percentile(triangles[..., :2].reshape(-1, 2), [0.2, 99.8], axis=0)
    margin, axes = 0.08 * (high - low).max(), figure.subplots()
    if world._level.terrain:
        triangles = drawing.above_ground(world)
    roofs = drawing.draw_roofs(axes, triangles, low - margin, high + margin)
    drawing.draw_contours(axes, world)
    figure.colorbar(roofs, label="height, m", shrink=0.6)
    for route in world.routes.values():
        axes.plot(*route.T, color=drawing.ROPE, lw=0.7)
    (x, y, _), (east, north, _) = world.spawn, world.spawn_facing
    axes.quiver(x, y, east, north, color=drawing.WEB, label="spawn")
    # Left to itself, matplotlib seeks a free corner among every roof, which takes seconds.
    axes.legend(loc="upper right")
    axes.set_title(
        "   ".join(map(drawing.label, (world._level.name, world._level.credit))), parse_math=False
    )
    axes.set(xlabel="east, m", ylabel="north, m")
    return figure
