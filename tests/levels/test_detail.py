"""What `detail` adds to a map: roofs, colours, trees, lamps, bridges and water."""

import math
from collections import Counter

import numpy as np
import pytest
import shapely
from map_files import collection, degrees, load, pbf, square, top_at, volume, xml_tags
from matplotlib.colors import same_color
from pytest import approx
from shapely import affinity

import silkline as sl
from silkline.lab import drawing
from silkline.lab.inspection import inspect, plot_level
from silkline.levels.level import Kind
from silkline.levels.maps import bridges, roofs
from silkline.levels.maps.buildings import Prism
from silkline.levels.maps.colours import parse_colour
from silkline.levels.maps.features import CUT_SCENERY, Area
from silkline.levels.maps.roof_shapes import POINTED, RIDGED, SKILLION, plan_areas
from silkline.levels.maps.water import FLOODED

TOWER = square(0, 0, 20), {"building": "yes", "height": "50", "building:colour": "#ff0000"}
PLOT = shapely.box(0, 0, 20, 10)


def open_edges(triangles):
    """Those off the ground that no face runs along the other way."""
    edges = Counter((tuple(t[n - 1]), tuple(t[n])) for t in triangles.tolist() for n in range(3))
    return [(a, b) for a, b in edges if edges[a, b] != edges[b, a] and (a[2] or b[2])]


def bulk(triangles):
    return np.linalg.det(triangles).sum() / 6


def house(outline, shape, base=0.0, **tags):
    tags = {f"roof:{key}": value for key, value in {"shape": shape, **tags}.items()}
    tally = Counter()
    (solid,) = roofs.roofed([Prism(outline, base, 12.0, 0, 0)], [Area(outline, tags)], tally)
    return solid, +tally


def as_xml(things):
    ids = {tuple(place): None for line, _ in things for place in line}
    ids = {place: number for number, place in enumerate(ids, 1)}
    tagged = {tuple(line[0]): xml_tags(tags) for line, tags in things if len(line) == 1}
    nodes = [
        f'<node id="{n}" lon="{x}" lat="{y}">{tagged.get((x, y), "")}</node>'
        for (x, y), n in ids.items()
    ]
    refs = ["".join(f'<nd ref="{ids[tuple(p)]}"/>' for p in line) for line, _ in things]
    ways = [
        f'<way id="{n + 1}">{refs[n]}{xml_tags(tags)}</way>'
        for n, (line, tags) in enumerate(things)
        if len(line) > 1
    ]
    return f'<osm version="0.6">{"".join(nodes + ways)}</osm>'


def as_overpass(things):
    def element(number, line, tags):
        places = [{"lon": x, "lat": y} for x, y in line]
        form = {"type": "way", "geometry": places} if line[1:] else {"type": "node", **places[0]}
        return {"id": number, "tags": tags, **form}

    return {"elements": [element(number, *thing) for number, thing in enumerate(things)]}


def as_geojson(things):
    def geometry(line):
        if len(line) == 1:
            return {"type": "Point", "coordinates": line[0]}
        if line[0] == line[-1]:
            return {"type": "Polygon", "coordinates": [line]}
        return {"type": "LineString", "coordinates": line}

    return collection(*({"geometry": geometry(line), "properties": tags} for line, tags in things))


def town(folder, *things, **options):
    return load(folder, "town.osm", as_xml([TOWER, *things]), detail=True, **options)


def is_wet(world, east, north):
    x, y = world.locate(lon=10, lat=50)
    point = shapely.Point(x + east, y + north)
    return shapely.intersects(shapely.polygons(world._level.water), point).any()


@pytest.mark.parametrize(
    ("shape", "share"),
    [
        ("gabled", 1 / 2),
        ("skillion", 1 / 2),
        ("pyramidal", 1 / 3),
        # A prism 10 m long, and the two halves of a pyramid.
        ("hipped", (1 / 2 + 1 / 3) / 2),
        ("double_saltbox", 3 / 4),
        ("round", 2 * math.sin(math.pi / 8)),
    ],
)
def test_a_roof_holds_its_share_of_the_box_round_it(shape, share):
    solid, _ = house(PLOT, shape, height="4")
    assert bulk(solid) == approx(200 * (8 + 4 * share), rel=1e-3)


@pytest.mark.parametrize("shape", [*RIDGED, *POINTED, SKILLION])
def test_any_roof_is_closed_covers_its_outline_and_has_the_tagged_height(shape):
    dice = np.random.default_rng(len(shape))
    for base, rise in (0.0, "4"), (3.0, "4"), (3.0, "30"), (0.0, None):
        turns = np.linspace(0, math.tau, 9)[:-1]
        corners = np.column_stack([2 * np.cos(turns), np.sin(turns)]) * dice.uniform(5, 8, (8, 1))
        outline = affinity.rotate(shapely.Polygon(corners + 300.0), dice.uniform(0, 360))
        solid, tally = house(outline, shape, base, height=rise)
        assert tally == {roofs.BUILT: 1}
        assert open_edges(solid) == []
        assert (solid[..., 2].min(), solid[..., 2].max()) == (base, 12.0)
        above = solid[(solid[..., 2] > base).any(axis=1)]
        assert plan_areas(above).sum() == approx(outline.area, rel=1e-3)


@pytest.mark.parametrize(
    ("shape", "tags", "highest"),
    [
        ("gabled", {}, {(0, 5), (20, 5)}),
        ("gabled", {"orientation": "across"}, {(10, 0), (10, 10)}),
        ("gabled", {"direction": "ENE"}, {(10, 0), (10, 10)}),
        ("skillion", {"direction": "90"}, {(0, 0), (0, 10)}),
        ("skillion", {"direction": "90°"}, {(0, 0), (0, 10)}),
        ("skillion", {"direction": "-90"}, {(20, 0), (20, 10)}),
        ("skillion", {"direction": "S"}, {(0, 10), (20, 10)}),
    ],
)
def test_a_roof_faces_the_way_that_it_is_tagged(shape, tags, highest):
    corners = house(PLOT, shape, **tags)[0].reshape(-1, 3)
    assert {(x, y) for x, y, z in corners.tolist() if z == 12.0} == highest


@pytest.mark.parametrize("angle", ["45", 45.0, "45°", "45,0 °", "45 deg", "45 Degrees"])
def test_a_roof_at_45_degrees_rises_by_half_its_width(angle):
    solid, _ = house(PLOT, "gabled", angle=angle)
    assert np.unique(solid[..., 2]) == approx([0, 12 - 5, 12])


def test_a_slip_in_a_roofs_angle_or_storeys_makes_no_tower():
    def top(**tags):
        tags = {f"roof:{key}": value for key, value in {"shape": "gabled", **tags}.items()}
        prism = Prism(PLOT, 0.0, 12.0, 0, 0, is_from_storeys=True)
        return roofs.roofed([prism], [Area(PLOT, tags)], Counter())[0][..., 2].max()

    assert top(angle="89") == top(levels="999") == top()
    assert top(angle="89", levels="2") == 12 + 2 * roofs.ATTIC
    assert top(angle="85") == approx(12 + 5 * math.tan(math.radians(85)))


def test_a_roof_that_cannot_be_built_is_flat_and_counted():
    hook = PLOT - shapely.box(1, 1, 20, 9)
    assert house(hook, "gabled") == house(hook, "dome") == (None, {roofs.UNFIT: 1})
    assert house(PLOT, "9.0") == (None, {roofs.UNKNOWN: 1})
    assert house(PLOT, "flat") == (None, {})


def test_storeys_leave_the_roof_out_and_a_part_has_its_buildings_colour(tmp_path):
    tags = {"building:part": "yes", "building:levels": "2", "roof:shape": "gabled"}
    world = town(tmp_path, (square(0, 0, 20), tags | {"roof:height": "4", "roof:colour": "blue"}))
    level = world._level
    assert top_at(world, 10, 10) == approx(2 * 3.5 + 4, abs=0.01)
    assert (level.colours[level.kinds == Kind.BUILDING] == (1, 0, 0)).all()
    assert np.unique(level.colours[level.kinds == Kind.ROOF], axis=0).tolist() == [[0, 0, 1]]
    assert inspect(world)["read"]["shaped roofs"] == 1


def test_colours_are_read_as_people_write_them():
    for text in "#d3d3d3", "D3D3D3", "lightgray", "light_gray", "Light Grey", "lightgrey;red":
        assert parse_colour(text) == (211 / 255,) * 3
    assert parse_colour("brick red") is None


def test_a_colour_with_no_known_name_is_counted_once(tmp_path):
    world = town(tmp_path, (square(50, 0, 20), {"building": "yes", "roof:colour": "blurple"}))
    assert inspect(world)["skipped"] == {"colours with no known name": 1}


SCENE = [
    TOWER,
    (degrees([(50, 0)]), {"natural": "tree", "height": "14"}),
    (degrees([(60, 0)]), {"highway": "street_lamp"}),
    (degrees([(0, 50), (27, 50)]), {"natural": "tree_row"}),
    (square(100, 0, 30), {"natural": "water"}),
    (degrees([(-200, -50), (0, -50), (200, -50)]), {"natural": "coastline"}),
    (degrees([(0, -40), (0, -90)]), {"man_made": "pier"}),
    (degrees([(0, 100), (200, 100)]), {"railway": "rail", "bridge": "yes"}),
]


@pytest.mark.parametrize("form", ["osm", "pbf", "json", "geojson"])
def test_every_format_gives_its_scenery_and_only_with_detail(tmp_path, form):
    write = {"json": as_overpass, "geojson": as_geojson}.get(form, as_xml)
    content = pbf(tmp_path, write(SCENE)) if form == "pbf" else write(SCENE)
    plain = load(tmp_path, f"town.{form}", content)
    assert volume(plain) == approx(400 * 50, rel=2e-3)
    assert len(plain._level.kinds) == len(plain._level.colours) == len(plain._level.water) == 0

    world = load(tmp_path, f"town.{form}", content, detail=True)
    level = world._level
    tops = [top_at(world, *place) for place in [(50, 0), (60, 0), (9, 50), (100, 100)]]
    assert tops == approx([14, 5, 10, bridges.LAYER], abs=0.05)
    owned = {kind: len(set(level.owners[level.kinds == kind])) for kind in Kind}
    assert [owned[kind] for kind in (Kind.TREE, Kind.FIXTURE, Kind.BRIDGE)] == [5, 1, 1]
    assert len(set(level.owners)) == 1 + 5 + 1 + 1
    assert np.isnan(level.colours[level.kinds == Kind.ROOF]).all()
    assert all(is_wet(world, *place) for place in [(110, 10), (5, -60), (0, -4000), (3000, -2000)])
    assert not any(is_wet(world, *place) for place in [(90, 10), (5, -45), (0, -60), (0, 4000)])
    assert inspect(world)["skipped"] == {}


def test_an_island_is_dry_and_a_coast_that_would_flood_the_town_is_refused(tmp_path):
    shore = square(-50, -50, 150)
    island = town(tmp_path, (shore, {"natural": "coastline"}))
    assert (is_wet(island, 50, 50), is_wet(island, 150, 50)) == (False, True)
    backwards = town(tmp_path, (shore[::-1], {"natural": "coastline"}))._level
    assert (len(backwards.water), backwards.tally[FLOODED]) == (0, 1)


def test_a_lake_that_lacks_a_node_is_counted_only_with_detail(tmp_path):
    text = as_xml([TOWER, (square(100, 0, 30), {"natural": "water"})])
    cut = text.replace('<node id="6"', '<node id="99"')
    for content, detail, count in (cut, True, 1), (cut, False, 0), (text, True, 0):
        assert load(tmp_path, "town.osm", content, detail=detail)._level.tally[CUT_SCENERY] == count


def test_streets_and_starts_are_clear_of_trees_and_water(tmp_path):
    street = degrees([(-200, 40), (200, 40)]), {"highway": "primary", "name": "Long Street"}
    wood, lake = (square(-150, 0, 100), {"natural": "wood"}), square(100, 0, 80)
    (lon, lat), *_ = degrees([(140, 10)])
    world = town(tmp_path, street, wood, (lake, {"natural": "water"}), lon=lon, lat=lat)
    level, origin = world._level, np.array(world.locate(lon=10, lat=50))
    trees = level.triangles[level.kinds == Kind.TREE]
    assert level.tally["read: trees"] > 20
    assert np.abs(trees[..., 1] - origin[1] - 40).min() >= 1.5
    assert [is_wet(world, 140, north) for north in (10, 40)] == [True, False]
    start = np.array(world.spawn)[:2] - origin
    assert not is_wet(world, *start)
    assert math.dist(start, (140, 10)) < 15


def test_a_bridge_is_closed_and_ramps_down_unless_a_street_is_in_the_way(tmp_path):
    span = degrees([(0, 100), (150, 100), (300, 130)]), {"highway": "primary", "bridge": "yes"}
    under = degrees([(20, 50), (20, 150)]), {"highway": "residential"}
    alone, over = town(tmp_path, span), town(tmp_path, span, under)
    assert top_at(alone, 20, 100) == approx(bridges.FOOT + 20 * bridges.GRADE, abs=0.01)
    assert top_at(over, 20, 100) == top_at(alone, 100, 100) == bridges.LAYER
    x, y = over.locate(lon=10, lat=50)
    assert over.raycast((x + 20, y + 50, 2), (0, 1, 0)) is None
    deck = bridges._deck(np.array([(0.0, 0, 5), (10, 0, 5), (20, 10, 5)]), 4.0)
    assert open_edges(deck) == []
    assert bulk(deck) == approx((10 + math.hypot(10, 10)) * 4 * bridges.THICKNESS)


@pytest.mark.parametrize("detail", [False, True])
def test_a_replay_plays_in_the_level_that_it_was_made_in(tmp_path, detail):
    world = load(tmp_path, "town.osm", as_xml(SCENE), detail=detail)
    hero = sl.Swinger(world)
    with sl.Recorder(hero, tmp_path / "run.silk"):
        hero.step(sl.Input())
    again = sl.Replay(tmp_path / "run.silk")._level_finder.world(None)
    assert np.array_equal(again._level.triangles, world._level.triangles)
    assert ("detail" in world._level.source["options"]) == detail


@pytest.mark.parametrize(
    ("north", "tags", "length"),
    [(110, {}, 200), (100.5, {}, 400), (110, {"min_height": "5"}, 400)],
    ids=["through", "grazing", "under an arch"],
)
def test_with_detail_a_route_stops_short_of_a_building_across_it(tmp_path, north, tags, length):
    line = degrees([(east, north) for east in (-220, -20, 40, 180)])
    block = square(0, 100, 20), {"building": "yes", "height": "20", **tags}
    content = as_xml([TOWER, block, (line, {"highway": "primary", "name": "Gate"})])
    for detail, expected in (True, length), (False, 400):
        route = load(tmp_path, "town.osm", content, detail=detail).routes["Gate"]
        assert np.ptp(route[:, 0]) == approx(expected, rel=0.01)


def test_the_plot_shows_a_lake(tmp_path):
    world = town(tmp_path, (square(100, 0, 30), {"natural": "water"}))
    drawn = plot_level(world).axes[0].collections
    (lake,) = (each for each in drawn if same_color(each.get_facecolor()[:1], [drawing.SEA]))
    assert sum(shapely.Polygon(path.vertices).area for path in lake.get_paths()) == approx(
        900, 0.01
    )
