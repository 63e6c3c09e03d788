"""Builds a level from a map's features, whatever file they came from."""

from functools import partial
from pathlib import Path

import numpy as np
import pyproj
import shapely

from silkline.errors import BadValueError
from silkline.levels import buildings, streets
from silkline.levels.features import Area, Features
from silkline.levels.level import Level, Projection
from silkline.spatial.checks import Floats


def _project(projection: pyproj.Proj, places: Floats) -> Floats:
    return np.column_stack(projection(places[:, 0], places[:, 1]))


def _local_projection(areas: list[Area]) -> Projection:
    """Metres east and north of the middle of the buildings."""
    lon, lat = np.median(shapely.bounds([area.shape for area in areas])[:, :2], axis=0)
    return partial(_project, pyproj.Proj(proj="aeqd", lon_0=lon, lat_0=lat, ellps="WGS84"))


def _in_metres(areas: list[Area], projection: Projection) -> list[Area]:
    shapes = np.array([area.shape for area in areas], dtype=object)
    valid = shapely.make_valid(shapely.transform(shapes, projection), method="structure")
    return [area._replace(shape=shape) for area, shape in zip(areas, valid, strict=True)]


def build_map(features: Features, source: Path) -> Level:
    prisms, tally = [], features.tally
    if features.buildings:
        projection = _local_projection(features.buildings)
        prisms = buildings.prisms_of(_in_metres(features.buildings, projection), tally)
    if not prisms:
        skipped = "".join(f" ({count} {what})" for what, count in (+tally).items())
        raise BadValueError(
            f"{source} has no buildings to swing from{skipped}. Export an area that has some, "
            "with their nodes."
        )
    solids = [buildings.extrude(prism) for prism in prisms]
    roads = [
        road._replace(points=projection(road.points))
        for road in features.roads
        if streets.is_street(road)
    ]
    routes, spawns = streets.ranked_routes(roads, prisms)
    parks = [park.shape for park in _in_metres(features.parks, projection)]
    return Level(
        name=source.name,
        triangles=np.concatenate(solids),
        owners=np.repeat([prism.owner for prism in prisms], [len(solid) for solid in solids]),
        has_ground=True,
        routes=routes,
        spawns=spawns,
        streets=streets.drawn_streets(roads),
        parks=buildings.flat_triangles(parks),
        projection=projection,
        credit=features.credit,
        tally=+tally,
    )
