"""What `detail` adds to a map round its buildings, and the kind and colour of each triangle."""

from collections import Counter
from typing import Any, NamedTuple

import numpy as np
import shapely

from silkline.levels import furniture
from silkline.levels.level import Kind, Level
from silkline.levels.maps import bridges, planting, streets
from silkline.levels.maps.buildings import Prism, flat_triangles
from silkline.levels.maps.colours import colour_of
from silkline.levels.maps.features import Area, Road, Tags, is_bridge
from silkline.levels.maps.water import water_of
from silkline.levels.shapes import GROUND_MARGIN
from silkline.spatial.checks import Floats

# In metres: how far from the buildings solid things are built, and the room beside a route.
OUTSKIRTS, ROUTE_ROOM = 500.0, 1.5
DECK, CONCRETE = (0.3, 0.3, 0.32), (0.62, 0.61, 0.58)
# A face is a roof if its normal points up by this much.
LEAST_UPWARD = 0.05


class Surroundings(NamedTuple):
    water: Any
    seas: list[Any]
    bridges: list[bridges.Bridge]
    # Rows of x, y and height.
    trees: Floats
    lamps: Floats

    def obstacles(self) -> list[Any]:
        """In plan, where no one should start."""
        crowns = furniture.CROWN_RADIUS * self.trees[:, 2]
        return [
            *shapely.get_parts(self.water),
            *(bridge.plan for bridge in self.bridges),
            *shapely.buffer(shapely.points(self.trees[:, :2]), crowns, quad_segs=2),
            *shapely.points(self.lamps[:, :2]),
        ]


def _box_round(bounds: Floats, margin: float) -> Any:
    return shapely.box(*(bounds[:2] - margin), *(bounds[2:] + margin))


def _with_room(
    things: Floats, radii: Floats, lines: shapely.STRtree, taken: list[Any], bounds: Any
) -> Floats:
    """Those that are in bounds, clear of the `lines`, and stand on nothing that is `taken`."""
    points = shapely.points(things[:, :2])
    is_kept = shapely.contains_xy(bounds, *things[:, :2].T)
    is_kept[lines.query(points, "dwithin", distance=radii + ROUTE_ROOM)[0]] = False
    is_kept[shapely.STRtree(points).query(np.array(taken, object), "intersects")[1]] = False
    return things.compress(is_kept, axis=0)


def surroundings(
    scenery: list[Area], roads: list[Road], prisms: list[Prism], tally: Counter[str]
) -> Surroundings:
    """From shapes in metres. `roads` are of every kind."""
    plans = [prism.shape for prism in prisms]
    extent = shapely.total_bounds(plans)
    town = _box_round(extent, OUTSKIRTS)
    on_land = [road for road in roads if not is_bridge(road.tags)]
    open_streets = streets.drawn_streets([*filter(streets.is_street, on_land)])
    lines = shapely.STRtree([shapely.LineString(street.points) for street in open_streets])
    # Only the middle of a street stays dry, since its width is a guess.
    dry = shapely.buffer(lines.geometries, 2.0 * ROUTE_ROOM, quad_segs=1)
    ground = _box_round(extent, GROUND_MARGIN + OUTSKIRTS)
    water, seas = water_of(scenery, ground, shapely.centroid(plans), dry, tally)
    shapely.prepare(water)

    spans = [road for road in roads if is_bridge(road.tags)] + [
        Road(shapely.get_coordinates(shape), tags)
        for shape, tags in scenery
        if is_bridge(tags) and shape.geom_type == "LineString"
    ]
    near = [
        span
        for span in spans
        if np.ptp(span.points, axis=0).any() and shapely.contains_xy(town, *span.points.T).any()
    ]
    decks = bridges.bridges_of(near, on_land, lines, water)

    taken = [water, *(deck.plan for deck in decks), *plans]
    all_trees, all_lamps = planting.trees_of(scenery, town, tally), planting.lamps_of(scenery)
    trees = _with_room(all_trees, furniture.CROWN_RADIUS * all_trees[:, 2], lines, taken, town)
    lamps = _with_room(all_lamps, np.zeros(len(all_lamps)), lines, taken, town)
    for name, kept, found in (
        ("bridges", len(near), len(spans)),
        ("trees", len(trees), len(all_trees)),
        ("lamps", len(lamps), len(all_lamps)),
    ):
        tally[f"read: {name}"] += kept
        tally[f"skipped: {name} that have no room, or are far from any building"] += found - kept
    return Surroundings(water, seas, decks, trees, lamps)


def _faces_up(triangles: Floats) -> Any:
    normals = np.cross(triangles[:, 1] - triangles[:, 0], triangles[:, 2] - triangles[:, 0])
    return normals[:, 2] > LEAST_UPWARD * np.linalg.norm(normals, axis=1)


def paint(level: Level, prisms: list[Prism], counts: list[int], areas: list[Area]) -> None:
    """The level holds only the prisms so far, with `counts` triangles each."""

    def tags(number: int | None) -> Tags:
        return areas[number].tags if number is not None and number < len(areas) else {}

    walls, roofs = (
        np.repeat(
            [colour_of(thing, tags(each.area), tags(each.owner), level.tally) for each in prisms],
            counts,
            axis=0,
        )
        for thing in ("building", "roof")
    )
    is_roof = _faces_up(level.triangles)
    level.kinds = np.where(is_roof, Kind.ROOF, Kind.BUILDING).astype(np.int8)
    level.colours = np.where(is_roof[:, None], roofs, walls)


def furnish(level: Level, around: Surroundings) -> None:
    """Each bridge, tree and lamp gets the next number in `owners`."""
    groups = [
        (Kind.BRIDGE, deck[None], np.where(_faces_up(deck)[:, None], DECK, CONCRETE)[None])
        for deck, *_ in around.bridges
    ]
    groups.append((Kind.TREE, *furniture.trees(around.trees[:, :2], around.trees[:, 2])))
    groups.append((Kind.FIXTURE, *furniture.lamps(around.lamps[:, :2], around.lamps[:, 2])))
    triangles, colours, kinds = [level.triangles], [level.colours], [level.kinds]
    owners, first = [level.owners], int(level.owners.max()) + 1
    level.carriageways = (level.carriageways or []) + [
        way
        for owner, bridge in enumerate(around.bridges, first)
        for way in streets.carriageway(bridge.way, bridge.width, owner)
    ]
    for kind, corners, shades in groups:
        count, each = corners.shape[:2]
        triangles.append(corners.reshape(-1, 3, 3))
        colours.append(shades.reshape(-1, 3))
        kinds.append(np.full(count * each, kind, np.int8))
        owners.append(np.repeat(np.arange(first, first + count), each))
        first += count
    level.triangles, level.colours = np.concatenate(triangles), np.concatenate(colours)
    level.kinds, level.owners = np.concatenate(kinds), np.concatenate(owners)
    plan = level.triangles[..., :2]
    extent = np.concatenate([plan.min(axis=(0, 1)), plan.max(axis=(0, 1))])
    ground = _box_round(extent, GROUND_MARGIN)
    level.water = flat_triangles(around.water & ground)
    level.sea = flat_triangles(shapely.union_all(around.seas) & ground)
