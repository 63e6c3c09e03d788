"""Builds a level from a map's features, whatever file they came from."""

from collections import Counter
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import pyproj
import shapely

from silkline.errors import BadValueError
from silkline.levels.level import MOST_BUILDINGS, MOST_TRIANGLES, Level, Projection
from silkline.levels.maps import buildings, detail, models, roofs, streets
from silkline.levels.maps.features import Area, Features, is_bridge, transformed
from silkline.levels.options import LoadOptions
from silkline.levels.spawn import STANDING, Spawn
from silkline.spatial.checks import Floats
from silkline.spatial.values import Vec3

# In degrees, and in metres.
WIDEST_BUILDING, FURTHEST_START = 0.05, 2000.0


def _shifted(origin: Floats, places: Floats) -> Floats:
    return places - origin


def _local_projection(shapes: list[Any], *, is_in_degrees: bool) -> Projection:
    """Metres east and north of the middle of the buildings."""
    corners = shapely.bounds(shapes)[:, :2]
    if not is_in_degrees:
        return partial(_shifted, np.median(corners, axis=0))
    # The middle of a town on both sides of the 180th meridian is not at Greenwich.
    if np.ptp(corners[:, 0]) > 270.0 and np.ptp(corners[:, 0] % 360.0) < 90.0:
        corners[:, 0] %= 360.0
    lon, lat = np.median(corners, axis=0)
    return partial(transformed, pyproj.Proj(proj="aeqd", lon_0=lon, lat_0=lat, ellps="WGS84"))


def _check_places(shapes: list[Any], source: Path, *, is_in_degrees: bool) -> None:
    if len(shapes) > MOST_BUILDINGS:
        raise BadValueError(
            f"{source} has {len(shapes):,} buildings, and the limit is {MOST_BUILDINGS:,}. Export "
            "a smaller area."
        )
    bounds = shapely.bounds(shapes)
    x, y = bounds[np.abs(bounds).max(axis=1).argmax(), :2]
    # Some files count longitudes on past 180.
    is_on_the_globe = (np.abs(bounds) <= (360.0, 90.0, 360.0, 90.0)).all()
    sizes = bounds[:, 2:] - bounds[:, :2] if is_on_the_globe else np.full(1, 180.0)
    look_like_degrees = np.median(np.minimum(sizes, np.abs(360.0 - sizes))) <= WIDEST_BUILDING
    if is_in_degrees and not look_like_degrees:
        raise BadValueError(
            f"The coordinates in {source}, such as ({x:g}, {y:g}), are not longitude and then "
            "latitude, and it names no other system. Export it in EPSG:4326, or give it a "
            '"crs" (for a Shapefile, its .prj).'
        )
    if look_like_degrees and not is_in_degrees:
        raise BadValueError(
            f"The coordinates in {source}, such as ({x:g}, {y:g}), are not metres, and it names "
            'no other system. Give it a "referenceSystem".'
        )


def _spawns_near(place: Floats, prisms: list[buildings.Prism], others: list[Any]) -> list[Spawn]:
    """Open ground at a place, or else as near to it as there is any."""
    tree = shapely.STRtree([prism.shape for prism in prisms])
    away = float(tree.query_nearest(shapely.Point(place), return_distance=True)[1][0])
    if away > FURTHEST_START:
        raise BadValueError(
            f"The place to start is {away / 1000:,.1f} km from the nearest building. Check that "
            "lat and lon are not swapped."
        )
    turns = np.linspace(0.0, 2.0 * np.pi, 16, endpoint=False)
    ways = np.column_stack([np.sin(turns), np.cos(turns)])
    spots = (place + np.arange(0.0, 300.0, 2.0)[:, None, None] * ways).reshape(-1, 2)
    taken = tree.query(shapely.points(spots), predicate="dwithin", distance=1.0)[0]
    if others:
        in_the_way = shapely.STRtree(others).query(shapely.points(spots), "dwithin", distance=1.0)
        taken = np.concatenate([taken, in_the_way[0]])
    spawns = []
    for x, y in np.delete(spots, taken, axis=0)[:1].tolist():
        blocks = [
            len(
                tree.query(
                    shapely.LineString([(x, y), way * 120.0 + (x, y)]), predicate="intersects"
                )
            )
            for way in ways
        ]
        east, north = ways[np.argmin(blocks)].tolist()
        spawns.append(Spawn(Vec3(x, y, STANDING), Vec3(east, north, 0.0)))
    return spawns


def _in_metres(areas: list[Area], projection: Projection) -> list[Area]:
    shapes = np.array([area.shape for area in areas], dtype=object)
    valid = shapely.make_valid(shapely.transform(shapes, projection), method="structure")
    return [area._replace(shape=shape) for area, shape in zip(areas, valid, strict=True)]


def _scenery_in_metres(scenery: list[Area], projection: Projection) -> list[Area]:
    shapes = shapely.transform(np.array([each.shape for each in scenery], object), projection)
    corners, owners = shapely.get_coordinates(shapes, return_index=True)
    shapes[owners[~np.isfinite(corners).all(axis=1)]] = None
    shapes = shapely.make_valid(shapes, method="structure", keep_collapsed=False)
    return [Area(shape, each.tags) for shape, each in zip(shapes, scenery, strict=True) if shape]


def _check_triangles(prisms: list[buildings.Prism], features: Features, source: Path) -> None:
    # A corner makes two triangles of wall and one of roof, and a ring repeats its first.
    corners = shapely.get_num_coordinates([prism.shape for prism in prisms])
    count = int((3 * corners - 5).sum()) + sum(map(models.triangle_count, features.models))
    _check_count(count, source)


def _check_count(count: int, source: Path) -> None:
    if count > MOST_TRIANGLES:
        raise BadValueError(
            f"{source} would make about {count:,} triangles, and the limit is {MOST_TRIANGLES:,}. "
            "Export a smaller area."
        )


def _no_buildings(source: Path, tally: Counter[str]) -> BadValueError:
    skipped = "".join(f" ({count} {what})" for what, count in (+tally).items())
    return BadValueError(
        f"{source} has no buildings to swing from{skipped}. Export an area that has some, "
        "with their nodes."
    )


def build_map(features: Features, source: Path, options: LoadOptions) -> Level:
    tally = features.tally
    shapes = [area.shape for area in features.buildings] + [*map(models.plan, features.models)]
    if not shapes:
        raise _no_buildings(source, tally)
    if options.lat is not None and not features.is_in_degrees:
        raise BadValueError(
            f"{source} names no coordinate system, so lat and lon cannot be found in it. Leave "
            "them out."
        )
    _check_places(shapes, source, is_in_degrees=features.is_in_degrees)
    projection = _local_projection(shapes, is_in_degrees=features.is_in_degrees)
    areas = _in_metres(features.buildings, projection)
    prisms = buildings.prisms_of(areas, options, tally)
    _check_triangles(prisms, features, source)
    shaped = roofs.roofed(prisms, areas, tally) if options.detail else [None] * len(prisms)
    solids = [
        buildings.extrude(prism) if solid is None else solid
        for prism, solid in zip(prisms, shaped, strict=True)
    ]
    for owner, model in enumerate(features.models, len(features.buildings)):
        placed = models.on_the_ground(model, projection)
        if len(solid := models.triangles(placed)):
            solids.append(solid)
            prisms.append(buildings.Prism(models.plan(placed), 0.0, solid[..., 2].max(), owner))
        tally["read: buildings" if len(solid) else "skipped: no volume"] += 1
    if not prisms:
        raise _no_buildings(source, tally)
    ways = [
        road._replace(points=points)
        for road in features.roads
        if (options.detail or streets.is_street(road))
        and np.isfinite(points := projection(road.points)).all()
    ]
    roads = [*filter(streets.is_street, ways)]
    tally["read: streets"] += len(roads)
    tally["skipped: paths, tunnels and service roads"] += len(features.roads) - len(roads)
    tally.update(features.detail_tally if options.detail else features.plain_tally)
    around = None
    if options.detail:
        scenery = _scenery_in_metres(features.scenery, projection)
        around = detail.surroundings(scenery, ways, prisms, tally)
        # Routes and drawn streets lie on the ground, and a bridge has left it.
        roads = [road for road in roads if not is_bridge(road.tags)]
    # A plain, flat map keeps the routes that stored times and ghosts were made on.
    ridden = streets.unblocked(roads, prisms) if options.detail or options.terrain else roads
    routes, spawns = streets.ranked_routes(ridden, prisms)
    if options.lat is not None:
        place = projection(np.array([[options.lon, options.lat]]))[0]
        spawns = _spawns_near(place, prisms, around.obstacles() if around else []) + spawns
    if around and not spawns and not around.water.is_empty:
        # A search among the triangles would take water for open ground.
        place = shapely.get_coordinates(max(prisms, key=lambda prism: prism.top).shape)[0]
        spawns = _spawns_near(place, prisms, around.obstacles())
    parks = [park.shape for park in _in_metres(features.parks, projection)]
    level = Level(
        name=source.name,
        triangles=np.concatenate(solids),
        owners=np.repeat([prism.owner for prism in prisms], [len(solid) for solid in solids]),
        has_ground=True,
        is_rounded=True,
        routes=routes,
        spawns=spawns,
        streets=streets.drawn_streets(roads),
        carriageways=streets.carriageways(roads),
        parks=buildings.flat_triangles(parks),
        projection=projection if features.is_in_degrees else None,
        credit=features.credit,
        tally=tally,
    )
    if around:
        detail.paint(level, prisms, [len(solid) for solid in solids], areas)
        detail.furnish(level, around)
        _check_count(len(level.triangles), source)
    level.tally = +tally
    return level
