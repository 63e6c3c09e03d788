"""Small maps, drawn in metres and written in each form that is published."""

import json

import numpy as np
import osmium
import pyproj

import silkline as sl

TO_METRES = pyproj.Proj(proj="aeqd", lon_0=10, lat_0=50, ellps="WGS84")


def degrees(points):
    return [[round(each, 7) for each in TO_METRES(x, y, inverse=True)] for x, y in points]


def square(x, y, side):
    return degrees([(x, y), (x + side, y), (x + side, y + side), (x, y + side), (x, y)])


def feature(ring, **properties):
    geometry = {"type": "Polygon", "coordinates": [ring]}
    return {"type": "Feature", "properties": properties, "geometry": geometry}


def collection(*features, **members):
    return {"type": "FeatureCollection", **members, "features": features}


def xml_tags(tags):
    return "".join(f'<tag k="{key}" v="{value}"/>' for key, value in tags.items())


def pbf(folder, text, kinds=(osmium.osm.NODE, osmium.osm.WAY, osmium.osm.RELATION), form="pbf"):
    file, source = folder / "made.pbf", osmium.io.FileBuffer(text.encode(), "osm")
    with osmium.SimpleWriter(osmium.io.File(str(file), form)) as writer:
        for kind in kinds:
            reader = osmium.FileProcessor(source)
            reader = reader.with_locations() if "locations" in form else reader
            for item in reader.with_filter(osmium.filter.EntityFilter(kind)):
                writer.add(item)
    return file.read_bytes()


def load(folder, name, content, **options):
    data = content if isinstance(content, str | bytes) else json.dumps(content)
    (folder / name).write_bytes(data.encode() if isinstance(data, str) else data)
    return sl.World.load(folder / name, **options)


def top_at(world, east, north):
    x, y = world.locate(lon=10, lat=50)
    return round(world.raycast((x + east, y + north, 900), (0, 0, -1)).point.z, 6)


def skipped(world):
    return {what: count for what, count in world._level.tally.items() if "skipped" in what}


def volume(world):
    """Negative if the faces look inwards. A floor at height 0 adds nothing, so it may be absent."""
    return np.linalg.det(world._level.triangles).sum() / 6
