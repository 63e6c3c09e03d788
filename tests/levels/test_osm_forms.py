"""One building gives one shape, in every form in which OpenStreetMap is handed out."""

import bz2
import gzip
import json

import numpy as np
import osmium
import pytest
import shapely
from hypothesis import given
from hypothesis import strategies as st
from map_files import degrees, load, pbf, skipped, square, top_at, volume, xml_tags
from pytest import approx
from scenes import DATA

import silkline as sl
from silkline.levels import counting
from silkline.levels import load as loading
from silkline.levels.maps.features import UNCLOSED
from silkline.levels.maps.heights import USUAL_STOREY
from silkline.levels.maps.outlines import enclosed

BLOCK = (DATA / "block.osm").read_bytes()
TOWER = {"building": "yes", "height": "50"}


def shapes(buildings, way, relation):
    """A building of one line is a way, and one of several is a relation."""
    for number, (lines, tags) in enumerate(buildings, 1):
        numbered = dict(enumerate(lines, 100 * number))
        if len(lines) == 1:
            yield way(number, lines[0], tags)
        else:
            yield relation(number, numbered, tags | {"type": "multipolygon"})


def plain_xml(buildings, sign=1):
    places = sorted({tuple(p) for lines, _ in buildings for line in lines for p in line})
    ids = {place: sign * number for number, place in enumerate(places, 1)}

    def way(number, line, tags):
        refs = "".join(f'<nd ref="{ids[tuple(place)]}"/>' for place in line)
        return f'<way id="{number}">{refs}{xml_tags(tags)}</way>'

    def relation(number, lines, tags):
        members = "".join(f'<member type="way" ref="{ref}" role=""/>' for ref in lines)
        ways = "".join(way(ref, line, {}) for ref, line in lines.items())
        return f'{ways}<relation id="{number}">{members}{xml_tags(tags)}</relation>'

    nodes = "".join(f'<node id="{n}" lon="{x}" lat="{y}"/>' for (x, y), n in ids.items())
    return f'<osm version="0.6">{nodes}{"".join(shapes(buildings, way, relation))}</osm>'


def geom_xml(buildings):
    def corners(line):
        return "".join(f'<nd lon="{x}" lat="{y}"/>' for x, y in line)

    def way(number, line, tags):
        return f'<way id="{number}">{corners(line)}{xml_tags(tags)}</way>'

    def relation(number, lines, tags):
        members = "".join(
            f'<member type="way" ref="{ref}" role="">{corners(line)}</member>'
            for ref, line in lines.items()
        )
        box = '<bounds minlat="0" minlon="0" maxlat="1" maxlon="1"/>'
        return f'<relation id="{number}">{box}{members}{xml_tags(tags)}</relation>'

    head = '<osm version="0.6"><note>ODbL</note><meta osm_base="2024-01-01T00:00:00Z"/>'
    return f"{head}{''.join(shapes(buildings, way, relation))}</osm>"


def geom_json(buildings):
    def way(number, line, tags):
        geometry = [{"lon": x, "lat": y} for x, y in line]
        return {"type": "way", "id": number, "ref": number, "geometry": geometry, "tags": tags}

    def relation(number, lines, tags):
        members = [way(ref, line, {}) for ref, line in lines.items()]
        return {"type": "relation", "id": number, "members": members, "tags": tags}

    return json.dumps({"elements": list(shapes(buildings, way, relation))})


BACKWARDS = (osmium.osm.RELATION, osmium.osm.WAY, osmium.osm.NODE)
FORMS = {
    "plain.osm": lambda _, made: plain_xml(made),
    "josm.osm": lambda _, made: plain_xml(made, -1),
    "geom.osm": lambda _, made: geom_xml(made),
    "geom.json": lambda _, made: geom_json(made),
    "plain.pbf": lambda at, made: pbf(at, plain_xml(made)),
    "josm.pbf": lambda at, made: pbf(at, plain_xml(made, -1)),
    "unsorted.pbf": lambda at, made: pbf(at, plain_xml(made), BACKWARDS),
    "located.pbf": lambda at, made: pbf(
        at, plain_xml(made), BACKWARDS[1::-1], "pbf,locations_on_ways=true"
    ),
}


@pytest.mark.parametrize("name", FORMS)
def test_awkward_outlines_have_their_shape_and_open_ones_are_left_out(tmp_path, name):
    outer = square(0, 0, 50)
    twisted = [(60, 0), (100, 0), (100, 40), (79, 40), (81, 42), (79, 42), (81, 40.5), (60, 40)]
    buildings = [
        # In two halves, round two courtyards that share a wall.
        ([outer[:3], outer[2:], square(10, 10, 10), square(20, 10, 10)], TOWER),
        ([degrees([*twisted, twisted[0]])], TOWER | {"height": "80"}),
        ([square(0, 100, 50), square(10, 110, 10)[:-1]], TOWER),
        ([square(60, 100, 20)[:-1]], TOWER),
    ]
    world = load(tmp_path, name, FORMS[name](tmp_path, buildings))
    places = [(5, 5), (15, 15), (25, 15), (70, 20), (5, 105), (75, 105)]
    assert [top_at(world, *place) for place in places] == [50, 0, 0, 80, 0, 0]
    assert volume(world) == approx(50 * (2500 - 200) + 80 * 1600, rel=2e-3)
    assert skipped(world) == {UNCLOSED: 2}


@pytest.mark.parametrize("write", [plain_xml, geom_json])
def test_a_site_is_not_a_building(tmp_path, write):
    text = write([([square(0, 0, 50), square(60, 0, 9)], TOWER), ([square(90, 0, 9)], TOWER)])
    world = load(tmp_path, "map", text.replace("multipolygon", "site"))
    assert (top_at(world, 5, 5), top_at(world, 95, 5)) == (0, 50)


@given(st.sets(st.tuples(st.integers(1, 4), st.integers(1, 4)), min_size=1))
def test_any_courtyards_take_their_area_from_the_outline(cells):
    boxes = [shapely.box(0, 0, 6, 6), *(shapely.box(x, y, x + 1, y + 1) for x, y in cells)]
    assert enclosed([shapely.get_coordinates(box) for box in boxes]).area == 36 - len(cells)


@pytest.mark.parametrize(
    "other", ["maxheight", "maxheight:physical", "wall:height", "parking:levels"]
)
def test_a_clearance_or_a_basement_is_not_a_height(tmp_path, other):
    garage = {"building": "parking", "building:floors": "8", other: "2"}
    world = load(tmp_path, "a.osm", plain_xml([([square(0, 0, 20)], garage)]))
    assert top_at(world, 5, 5) == 8 * USUAL_STOREY


@pytest.mark.parametrize(
    ("ending", "complaint"),
    [
        ("<remark> runtime error: Query timed out </remark>", "did not finish .runtime error"),
        ("<error>The database went away</error>", "did not finish"),
        ('<action type="create"/>', "list of changes, which is not supported"),
    ],
)
def test_a_reply_that_is_not_the_whole_map_is_refused(tmp_path, ending, complaint):
    with pytest.raises(ValueError, match=rf"a\.osm: .*{complaint}"):
        load(tmp_path, "a.osm", BLOCK.replace(b"</osm>", f"{ending}</osm>".encode()))


def test_a_cropped_way_is_left_out_and_a_remark_that_is_no_error_is_passed_over(tmp_path):
    text = geom_xml([([square(0, 0, 20)], TOWER), ([square(30, 0, 20)], TOWER)])
    text = text.replace('<nd lon="10.0" lat="50.0"/>', "<nd/>", 1)
    world = load(tmp_path, "a.osm", text.replace("</osm>", "<remark>Timeout is 9</remark></osm>"))
    assert (top_at(world, 5, 5), top_at(world, 35, 5), skipped(world)) == (0, 50, {UNCLOSED: 1})


def test_tags_and_nodes_listed_apart_are_joined_and_the_latest_version_counts(tmp_path):
    text = plain_xml([([square(0, 0, 20)], {})])
    apart = f'<way id="1"><center lat="50" lon="10"/>{xml_tags(TOWER)}</way></osm>'
    assert top_at(load(tmp_path, "a.osm", text.replace("</osm>", apart)), 5, 5) == 50
    two = plain_xml([([square(0, 0, 20)], TOWER), ([square(30, 0, 20)], TOWER)])
    gone = two.replace("</osm>", '<way id="1" version="2" visible="false"/></osm>')
    assert top_at(load(tmp_path, "a.osm", gone), 5, 5) == 0


@pytest.mark.parametrize(
    ("name", "pack"), [("a.osm.gz", gzip), ("a.osm.bz2", bz2), ("a.bz2", bz2), ("a.osm", gzip)]
)
def test_a_packed_map_is_the_same_map_and_is_refused_when_cut(tmp_path, name, pack):
    # Parallel packers write several streams in a row.
    data = pack.compress(BLOCK[:999]) + pack.compress(BLOCK[999:])
    world = load(tmp_path, name, data)
    assert np.array_equal(world.triangles, sl.World.load(DATA / "block.osm").triangles)
    assert world._level.source["file"] == str((tmp_path / name).resolve())
    assert loading.is_level(tmp_path / name)
    with pytest.raises(ValueError, match="cut short"):
        load(tmp_path, name, data[:-9])


def test_a_file_that_unpacks_large_is_read_in_another_process(tmp_path, monkeypatch):
    monkeypatch.setattr(loading, "LARGE_BYTES", len(BLOCK))
    monkeypatch.setattr(loading, "_read", lambda *_: pytest.fail("It was read here."))
    assert top_at(load(tmp_path, "a.osm.gz", gzip.compress(BLOCK)), 15, 20) == 50


@pytest.mark.parametrize("pack", [gzip, bz2])
def test_the_limits_hold_for_what_a_file_unpacks_to(tmp_path, monkeypatch, pack):
    monkeypatch.setattr(loading, "MOST_BYTES", len(BLOCK))
    load(tmp_path, "a.osm.gz", pack.compress(BLOCK))
    with pytest.raises(ValueError, match="unpacks to over the limit"):
        load(tmp_path, "a.osm.gz", pack.compress(BLOCK + b" "))
    monkeypatch.setattr(counting, "MOST_BUILDINGS", 2)
    with pytest.raises(ValueError, match="buildings or more"):
        load(tmp_path, "a.osm.gz", pack.compress(BLOCK))


@pytest.mark.parametrize(
    ("name", "content", "complaint"),
    [
        ("a.osm", '<?xml version="1.0"?><osmChange version="0.6">', "changes.*not supported"),
        ("a.xml", '<?xml version="1.0"?>\n<core:CityModel xmlns="a">', "CityGML, which is not"),
        ("a.parquet", "PAR1", "Parquet, which is not supported"),
        ("a.csv", 'id,geometry\n1,"POLYGON((0 0', "WKT, which is not supported"),
        ("a.json", '{"type": "Topology", "objects": {}}', "TopoJSON, which is not supported"),
        ("a.json", '{"features": [{"attributes": {}, "geometry": {"rings": []}}]}', "Esri JSON"),
        ("N43E007.hgt", bytes(8), "as its --terrain"),
        ("N43E007.hgt.zip", b"PK\3\4", "as its --terrain"),
        ("hills.TIF.gz", gzip.compress(b"II*\0"), "as its --terrain"),
        ("a.obj.gz", gzip.compress(b"v 0 0 0\n"), "Unpack it"),
        ("a.osm.gz", gzip.compress(b""), "empty"),
        ("a.dbf", "table", "Load the .shp"),
        ("a.gpkg", "words", "does not begin as a GeoPackage"),
    ],
    ids=lambda each: each if isinstance(each, str) and each.startswith("a.") else "",
)
def test_a_form_that_is_not_read_is_named(tmp_path, name, content, complaint):
    with pytest.raises(ValueError, match=complaint):
        load(tmp_path, name, content)
