"""Footprints as Overture, Microsoft and cities publish them: GeoJSON, Shapefile and GeoPackage."""

import gzip
import json
import sys

import numpy as np
import pyogrio.raw
import pyproj
import pytest
import shapely
from map_files import collection, degrees, feature, load, skipped, square, top_at, volume
from pytest import approx
from scenes import real_data

import silkline as sl
from silkline.levels import counting
from silkline.levels.maps.features import UNCLOSED
from silkline.levels.maps.geojson import ONE_PAGE
from silkline.levels.maps.heights import DEFAULT_HEIGHT, FOOT, USUAL_STOREY

PAIR = [feature(square(0, 0, 20), height=20), feature(square(30, 0, 20), height=35)]
LINES = [json.dumps(each) for each in PAIR]


def tops(world):
    return [top_at(world, 5, 5), top_at(world, 35, 5)]


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.geojsonl", "\n".join(LINES)),
        ("a.json", "\ufeff" + "\r\n\r\n".join(LINES) + "\r\n"),
        ("a.geojsons", "".join(f"\x1e{line}\n" for line in LINES)),
        ("a.ndjson", "\n".join(json.dumps(collection(each)) for each in PAIR)),
        ("a.csv.gz", gzip.compress("\n".join(LINES).encode())),
    ],
    ids=lambda each: each if len(each) < 20 else "",
)
def test_geojson_by_lines_is_the_same_map(tmp_path, name, content):
    whole = load(tmp_path, "whole.geojson", collection(*PAIR))
    assert np.array_equal(load(tmp_path, name, content).triangles, whole.triangles)


def test_a_line_that_is_cut_is_named(tmp_path):
    with pytest.raises(ValueError, match=r"cut short.*line 2"):
        load(tmp_path, "a.geojsonl", "\n".join(LINES)[:-9])


@pytest.mark.parametrize(
    ("properties", "height"),
    [
        ({"height": -1.0, "confidence": 0.9}, DEFAULT_HEIGHT),
        ({"height": 50, "landuse": "commercial"}, 50),
        ({"height": 50, "landuse": "grass", "highway": "A1", "natural": "no"}, 50),
        ({"landuse": "commercial"}, DEFAULT_HEIGHT),
        ({"floors": 4, "leisure": "gym"}, 4 * USUAL_STOREY),
        ({"HEIGHT_MSL": 130, "MAX_HEIGHT": 40}, 40),
        ({"maxheight": 40}, 40),
        ({"hgt_cells50cm": 900, "hgt_maxcm": 4000}, 40),
        ({"no_stories_below": 1, "stories": 6}, 6 * USUAL_STOREY),
        ({"height_above_ground": 40, "ground_height": 3}, 40),
        ({"osm_id": "1", "building": "yes", "other_tags": '"a"=>"\\"","height"=>"40"'}, 40),
        ({"has_parts": False, "roof_height": 3, "num_floors": 6}, 6 * USUAL_STOREY),
    ],
    ids=str,
)
def test_a_publishers_columns_give_the_height(tmp_path, properties, height):
    world = load(tmp_path, "a.geojson", collection(feature(square(0, 0, 20), **properties)))
    assert (top_at(world, 5, 5), skipped(world)) == (height, {})


@pytest.mark.parametrize(
    "land",
    [
        {"landuse": "residential"},
        {"leisure": "park"},
        {"natural": "water"},
        {"@id": "way/1", "amenity": "parking"},
        {"@id": "way/1", "natural": "wood", "height": 20},
        {"theme": "base", "type": "water", "version": 1, "sources": []},
    ],
    ids=str,
)
def test_land_is_no_building(tmp_path, land):
    field = feature(square(100, 0, 200), **land)
    assert top_at(load(tmp_path, "a.geojson", collection(*PAIR, field)), 150, 50) == 0
    with pytest.raises(ValueError, match="no buildings"):
        load(tmp_path, "a.geojson", collection(field))


@pytest.mark.parametrize(("storey", "unit"), [(4, 1), (7.9, 1), (11, FOOT)])
def test_feet_are_told_by_the_height_of_a_storey(tmp_path, storey, unit):
    rows = [feature(square(30 * n, 0, 20), height=5 * storey, floors=5) for n in range(10)]
    world = load(tmp_path, "a.geojson", collection(*rows))
    assert top_at(world, 5, 5) == approx(5 * storey * unit)
    assert ("guessed: heights are height, in ft" in world._level.tally) == (unit == FOOT)
    told = load(tmp_path, "a.geojson", collection(*rows), height_unit="m")
    assert top_at(told, 5, 5) == 5 * storey


@pytest.mark.parametrize("kind", [{"type": "building_part"}, {"version": 1, "sources": []}])
def test_overture_has_parts_basements_and_streets(tmp_path, kind):
    part = kind | {"building_id": "a"}
    street = {
        "properties": {"subtype": "road", "class": "primary", "names": {"primary": "High"}},
        "geometry": {"type": "LineString", "coordinates": degrees([(0, -9), (200, -9)])},
    }
    content = collection(
        feature(square(0, 0, 60), id="a", has_parts=True, height=100),
        feature(square(0, 0, 60), **part, height=20),
        feature(square(20, 20, 20), **part, height=100),
        feature(square(100, 0, 20), **part, min_floor=4, num_floors=6),
        feature(square(130, 0, 20), **part, min_height=30, height=5),
        feature(square(160, 0, 20), has_parts=False, is_underground=True),
        street,
    )
    world = load(tmp_path, "a.geojson", content)
    places = [(5, 5), (30, 30), (105, 5), (135, 5), (165, 5)]
    assert [top_at(world, *place) for place in places] == [20, 100, 6 * USUAL_STOREY, 35, 0]
    x, y = world.locate(lon=10, lat=50)
    assert world.raycast((x + 105, y + 5, 1), (0, 0, 1)).point.z == approx(4 * USUAL_STOREY)
    assert list(world.routes) == ["High"]


@pytest.mark.parametrize("wrap", [360, 0])
@pytest.mark.parametrize("spans", [[(-50, -30), (20, 40)], [(-10, 10)]])
def test_a_town_on_the_180th_meridian_is_in_one_piece(tmp_path, spans, wrap):
    def ring(west, east):
        corners = [(west, 0), (east, 0), (east, 20), (west, 20), (west, 0)]
        return [[180 + x / 111_319.5 - wrap * (x > 0), y / 110_574] for x, y in corners]

    world = load(tmp_path, "a.geojson", collection(*(feature(ring(*span)) for span in spans)))
    size = np.ptp(world._level.triangles.reshape(-1, 3), axis=0)
    assert size == approx((np.ptp(spans), 20, DEFAULT_HEIGHT), abs=0.01)


@pytest.mark.parametrize("extra", [[7.5], [None], [0, None], [7.5, 3]])
def test_elevations_and_measures_do_not_change_a_footprint(tmp_path, extra):
    ring = [place + extra for place in square(0, 0, 20)]
    assert top_at(load(tmp_path, "a.geojson", feature(ring, height=20)), 5, 5) == 20


def test_what_a_server_left_out_is_said(tmp_path):
    cut = feature(square(60, 0, 20), tainted=True)
    world = load(tmp_path, "a.geojson", collection(*PAIR, cut, exceededTransferLimit=True))
    assert skipped(world) == {ONE_PAGE: 1, UNCLOSED: 1}


def pyramid():
    """20 m square and 30 m tall, on ground that is 100 m up."""
    base, apex = [[*place, 100] for place in square(0, 0, 20)], [*degrees([(0, 0)])[0], 130]
    sides = [[base[n], base[n + 1], apex, base[n]] for n in range(4)]
    return shapely.MultiPolygon([shapely.Polygon(ring) for ring in [base[::-1], *sides]])


def write(file, shapes, crs="EPSG:4326", layer=None, options=None, **columns):
    conversion = pyproj.Transformer.from_crs(4326, crs, always_xy=True)

    def moved(places):
        return np.column_stack([*conversion.transform(*places.T[:2]), places[:, 2:]])

    pyogrio.raw.write(
        file,
        shapely.to_wkb(shapely.transform(shapes, moved, include_z=shapes[0].has_z)),
        [np.array(column) for column in columns.values()],
        list(columns),
        layer=layer,
        crs=crs,
        geometry_type=shapes[0].geom_type + " Z" * shapes[0].has_z,
        layer_options=options,
    )
    return file


BOXES = [shapely.Polygon(square(x, 0, 20)) for x in (0, 30)]


def test_a_building_given_by_its_faces_keeps_them(tmp_path):
    worlds = [
        load(tmp_path, "a.geojson", shapely.to_geojson(pyramid())),
        sl.World.load(write(tmp_path / "a.gpkg", [pyramid()], "EPSG:32632")),
        sl.World.load(write(tmp_path / "a.shp", [pyramid()], options={"SHPT": "MULTIPATCH"})),
    ]
    assert [volume(world) for world in worlds] == approx([20 * 20 * 30 / 3] * 3, rel=2e-3)


@pytest.mark.parametrize("name", ["Zürich.shp", "Zürich.gpkg"])
@pytest.mark.parametrize("crs", ["EPSG:4326", "EPSG:3857", "EPSG:31467"])
def test_a_gis_file_is_read_in_its_own_system(tmp_path, name, crs):
    file = write(tmp_path / name, BOXES, crs, HEIGHT=[20.0, np.nan])
    world = sl.World.load(file)
    assert (tops(world), skipped(world)) == ([20, DEFAULT_HEIGHT], {})
    assert volume(world) == approx(400 * (20 + DEFAULT_HEIGHT), rel=2e-3)


def test_the_layer_of_buildings_is_found_or_asked_for(tmp_path, monkeypatch):
    file = write(tmp_path / "a.gpkg", BOXES[:1], layer="plots")
    write(file, BOXES[:1], layer="blocks")
    with pytest.raises(ValueError, match="layers plots, blocks may be the buildings"):
        sl.World.load(file)
    write(file, BOXES[1:], layer="Gebäude_2020")
    write(
        file,
        [shapely.LineString(degrees([(0, -9), (99, -9)]))],
        layer="roads",
        name=np.array(["A"], object),
    )
    world = sl.World.load(file)
    assert (tops(world), list(world.routes)) == ([0, DEFAULT_HEIGHT], ["A"])
    assert skipped(world) == {"skipped: the layer plots": 1, "skipped: the layer blocks": 1}
    monkeypatch.setattr(counting, "MOST_BUILDINGS", 0)
    with pytest.raises(ValueError, match="1 buildings or more"):
        sl.World.load(file)


@pytest.mark.parametrize("ending", [".shp", ".shx", ".dbf", ".prj"])
def test_a_shapefile_with_a_part_cut_or_missing_is_refused(tmp_path, ending):
    file = write(tmp_path / "a.shp", BOXES, "EPSG:3857", HEIGHT=[20, 35])
    part = file.with_suffix(ending)
    part.write_bytes(part.read_bytes()[:-9])
    with pytest.raises(ValueError, match=rf"a\{ending} is cut short|its \.prj|GDAL cannot"):
        sl.World.load(file)
    part.unlink()
    with pytest.raises(sl.SilklineError, match=rf"\{ending}( is missing| does not exist|\))"):
        sl.World.load(file)


def test_without_the_extra_a_gis_file_says_what_to_install(tmp_path, monkeypatch):
    file = write(tmp_path / "a.gpkg", BOXES)
    monkeypatch.delitem(sys.modules, "silkline.levels.maps.gis", raising=False)
    monkeypatch.setitem(sys.modules, "pyogrio", None)
    with pytest.raises(sl.SilklineError, match=r'pip install "\.\[gis\]"'):
        sl.World.load(file)


@pytest.mark.parametrize(
    ("name", "buildings"),
    [
        ("West-Oakland.osm.bz2", 23),
        ("bubenec.gpkg", 144),
        ("buildings.shp", 84),
        ("rotterdam_subset.json", 16),
        ("DH_01_subs.city.json", 4),
    ],
)
def test_each_real_file_has_its_buildings(name, buildings):
    world = sl.World.load(real_data(f"formats/{name}"))
    assert len(set(world._level.owners)) == buildings
    assert world._level.triangles[..., 2].min() == 0
