"""Builds a level from a map's features, whatever file they came from."""

from functools import partial
from pathlib import Path

import numpy as np
import pyproj
import shapely

from silkline.errors import BadValueError
from silkline.levels.level import MOST_BUILDINGS, MOST_TRIANGLES, Level, Projection
from silkline.levels.maps import buildings, streets
from silkline.levels.maps.features import Area, Features, transformed
from silkline.levels.options import LoadOptions
from silkline.levels.spawn import STANDING, Spawn
from silkline.spatial.checks import Floats
from silkline.spatial.values import Vec3

# In degrees, and in metres.
WIDEST_BUILDING, FURTHEST_START = 0.05, 2000.0


def _local_projection(areas: list[Area]) -> Projection:
    """Metres east and north of the middle of the buildings."""
    lon, lat = np.median(shapely.bounds([area.shape for area in areas])[:, :2], axis=0)
    return partial(transformed, pyproj.Proj(proj="aeqd", lon_0=lon, lat_0=lat, ellps="WGS84"))


def _check_degrees(areas: list[Area], source: Path) -> None:
    if len(areas) > MOST_BUILDINGS:
        raise BadValueError(
            f"{source} has {len(areas):,} buildings, and the limit is {MOST_BUILDINGS:,}. Export a "
            "smaller area."
        )
    bounds = shapely.bounds([area.shape for area in areas])
    is_off_the_globe = not (np.abs(bounds) <= (180.0, 90.0, 180.0, 90.0)).all()
    if is_off_the_globe or np.median(bounds[:, 2:] - bounds[:, :2]) > WIDEST_BUILDING:
        x, y = bounds[np.abs(bounds).max(axis=1).argmax(), :2]
        raise BadValueError(
            f"The coordinates in {source}, such as ({x:g}, {y:g}), are not longitude and then "
            'latitude, and it names no other system. Export it in EPSG:4326, or give it a "crs".'
        )


def _spawns_near(place: Floats, prisms: list[buildings.Prism]) -> list[Spawn]:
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


def build_map(features: Features, source: Path, options: LoadOptions) -> Level:
    prisms, tally = [], features.tally
    if features.buildings:
        _check_degrees(features.buildings, source)
        projection = _local_projection(features.buildings)
        prisms = buildings.prisms_of(_in_metres(features.buildings, projection), options, tally)
    if not prisms:
        skipped = "".join(f" ({count} {what})" for what, count in (+tally).items())
        raise BadValueError(
            f"{source} has no buildings to swing from{skipped}. Export an area that has some, "
            "with their nodes."
        )
    # A corner makes two triangles of wall and one of roof, and a ring repeats its first.
    corners = shapely.get_num_coordinates([prism.shape for prism in prisms])
    if (count := int((3 * corners - 5).sum())) > MOST_TRIANGLES:
        raise BadValueError(
            f"{source} would make about {count:,} triangles, and the limit is {MOST_TRIANGLES:,}. "
            "Export a smaller area."
        )
    solids = [buildings.extrude(prism) for prism in prisms]
    roads = [
        road._replace(points=projection(road.points))
        for road in features.roads
        if streets.is_street(road)
    ]
    routes, spawns = streets.ranked_routes(roads, prisms)
    if options.lat is not None:
        spawns = (
            _spawns_near(projection(np.array([[options.lon, options.lat]]))[0], prisms) + spawns
        )
    tally["read: streets"] += len(roads)
    tally["skipped: paths, tunnels and service roads"] += len(features.roads) - len(roads)
    parks = [park.shape for park in _in_metres(features.parks, projection)]
    return Level(
        name=source.name,
        triangles=np.concatenate(solids),
        owners=np.repeat([prism.owner for prism in prisms], [len(solid) for solid in solids]),
        has_ground=True,
        is_rounded=True,
        routes=routes,
        spawns=spawns,
        streets=streets.drawn_streets(roads),
        parks=buildings.flat_triangles(parks),
        projection=projection,
        credit=features.credit,
        tally=+tally,
    )
