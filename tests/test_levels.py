"""Meshes, GeoJSON and Overpass JSON: read rightly, or refused with the reason."""

import json

import numpy as np
import pyproj
import pytest
import trimesh
from hypothesis import given
from hypothesis import strategies as st
from naive import Auditor
from pytest import approx
from random_play import audit
from scenes import DATA, ROOT, play, real_data, silkline

import silkline as sl
from silkline.lab import inspection
from silkline.lab.inspection import inspect

GEOJSON, OBJ = (DATA / "block.geojson").read_text(), (DATA / "tower.obj").read_text()
BOX = trimesh.creation.box((20, 30, 40))


def load(tmp_path, name, content, **options):
    data = json.dumps(content) if isinstance(content, dict) else content
    (tmp_path / name).write_bytes(data.encode() if isinstance(data, str) else data)
    return sl.World.load(tmp_path / name, **options)


def height_at(world, east, north):
    x, y = world.locate(lon=10, lat=50)
    return world.raycast((x + east, y + north, 900), (0, 0, -1)).point.z


@pytest.mark.parametrize(
    ("name", "buildings", "triangles", "top"),
    [
        ("cities/lower_manhattan.osm.pbf", 824, None, 541),
        ("cities/flatiron_overpass.json", 37, None, 86),
        ("cities/queens_overpass_turbo.geojson", 15, None, 11.7),
        ("cities/vancouver_ubc.geojson", 443, None, 70),
        ("levels/ecctrl_testMap_draco.glb", None, 12_090, 111),
        ("levels/truck_town/town_model.gltf", None, 30_477, None),
        ("levels/nav_test.obj", None, 1612, None),
    ],
)
def test_each_real_level_loads_has_a_safe_spawn_and_holds(name, buildings, triangles, top):
    world = sl.World.load(real_data(name))
    facts, dice, auditor = inspect(world), np.random.default_rng(0), Auditor(world.triangles)
    assert facts["read"].get("buildings") == buildings
    assert triangles in (None, facts["triangles"])
    assert top is None or facts["size"][2] == approx(top, abs=0.6)
    assert play(sl.Swinger(world), 1)[-1].position == approx(tuple(world.spawn), abs=1e-6)
    for _ in range(6):
        audit(auditor, sl.Swinger(world), dice, 12)


@pytest.mark.parametrize(
    ("kind", "size"),
    [("glb", (20, 40, 30)), ("obj", (20, 40, 30)), ("stl", (20, 30, 40)), ("ply", (20, 30, 40))],
)
def test_each_kind_of_mesh_has_its_usual_up_and_is_refused_when_cut(tmp_path, kind, size):
    data = BOX.export(file_type=kind)
    assert inspect(load(tmp_path, f"a.{kind}", data))["size"] == approx(size)
    assert inspect(load(tmp_path, f"a.{kind}", data, up="z", scale=2))["size"] == approx(
        (40, 60, 80)
    )
    with pytest.raises(ValueError, match="cut short"):
        load(tmp_path, f"a.{kind}", data[: len(data) - 21] if kind != "obj" else data.rstrip()[:-2])


@pytest.mark.parametrize("ending", ["\r", "\r\n"])
def test_a_text_stl_may_have_any_line_ending(tmp_path, ending):
    text = BOX.export(file_type="stl_ascii").replace("\n", ending)
    assert load(tmp_path, "a.stl", text).triangles == approx(BOX.triangles)


def test_y_up_turns_as_in_blender(tmp_path):
    untidy = "\ufeff" + OBJ.replace("\n", "  # note\r\n\t").replace("v ", "v\t")
    assert load(tmp_path, "a.obj", untidy).raycast((0, 0, 40), (0, 1, 0)).point == approx(
        (0, 20, 40)
    )


@pytest.mark.parametrize("name", ["block.geojson", "block.json"])
def test_json_maps_have_heights_and_courtyards(name):
    world = sl.World.load(DATA / name)
    assert [height_at(world, x, 20) for x in (15, 30, -30)] == approx([50, 0, 30.5])


def test_heights_are_found_under_other_names_and_units(tmp_path):
    renamed = GEOJSON.replace('"height"', '"BLDG_HEIGHT"').replace('"building": "yes"', '"z": 7')
    assert height_at(load(tmp_path, "a.geojson", renamed), 15, 20) == approx(50)
    assert height_at(load(tmp_path, "a.geojson", renamed, height_unit="ft"), 15, 20) == approx(
        15.24
    )
    assert height_at(load(tmp_path, "a.geojson", renamed, height_property="z"), 15, 20) == approx(7)
    bare = load(tmp_path, "a.geojson", GEOJSON.replace("height", "x"), default_height=9)
    assert height_at(bare, 15, 20) == approx(9)
    assert len(inspect(bare)["warnings"]) == 2


def test_projected_coordinates_are_converted_if_named_and_else_refused(tmp_path):
    content, to_utm = json.loads(GEOJSON), pyproj.Transformer.from_crs(4326, 32632, always_xy=True)
    for feature in content["features"]:
        rings = feature["geometry"]["coordinates"]
        rings[:] = [[to_utm.transform(*point) for point in ring] for ring in rings]
    with pytest.raises(ValueError, match="not longitude"):
        load(tmp_path, "a.geojson", content)
    content["crs"] = {"type": "name", "properties": {"name": "urn:ogc:def:crs:EPSG::32632"}}
    assert height_at(load(tmp_path, "a.geojson", content), 15, 20) == approx(50)


@pytest.mark.filterwarnings("error")
def test_one_place_is_projected_without_a_warning():
    world = sl.World.load(DATA / "block.osm", lat=50, lon=10)
    several = world._level.projection(np.array([[10.0, 50.0], [10.001, 50.0]]))
    assert world.locate(lon=10, lat=50) == tuple(several[0])


def test_a_start_inside_a_building_moves_to_the_street_beside_it():
    world = sl.World.load(DATA / "block.osm", lat=50.00018, lon=9.99983)
    assert np.linalg.norm(np.subtract(world.spawn[:2], world.locate(lon=9.99983, lat=50.00018))) < 5
    assert world.spawn.z == approx(0.91)


def gltf(**changes):
    tree = json.loads(trimesh.exchange.gltf.export_gltf(BOX, embed_buffers=True)["model.gltf"])
    return tree | changes


@pytest.mark.parametrize(
    ("name", "content", "options", "complaint"),
    [
        ("a.obj", GEOJSON, {}, "misnamed: it holds GeoJSON"),
        ("a.osm", "<!DOCTYPE html><p>busy", {}, "web page"),
        ("a.glb", b"PK\x03\x04", {}, "archive"),
        ("a.txt", "words", {}, "Cannot tell"),
        ("a.geojson", "", {}, "empty"),
        ("a.geojson", GEOJSON[:-9], {}, "cut short"),
        ("a.geojson", "[" * 100_000, {}, "nests"),
        ("a.json", {"elements": [], "remark": "runtime error: timed out"}, {}, "did not finish"),
        ("a.geojson", GEOJSON, {"height_property": "heigth"}, "did you mean 'height'"),
        ("a.geojson", GEOJSON, {"scale": 2}, "for a mesh"),
        ("a.geojson", GEOJSON, {"lat": 10, "lon": 50}, "swapped"),
        ("a.obj", OBJ.replace("10.5", "10,5"), {}, "line 6"),
        ("a.obj", OBJ, {"up": "x"}, '"y" or "z"'),
        ("a.gltf", gltf(buffers=[{"uri": "../secret.bin", "byteLength": 1}]), {}, "outside"),
        (
            "a.gltf",
            gltf(buffers=[{"uri": "http://127.0.0.1/a.bin", "byteLength": 1}]),
            {},
            "outside",
        ),
        ("a.gltf", gltf(buffers=[{"uri": "a.bin", "byteLength": 1}]), {}, "a.bin is missing"),
        ("a.gltf", gltf(nodes=[{"children": [0]}]), {}, "loop"),
        ("a.gltf", gltf(accessors=[{"count": 10**12}]), {}, "limit"),
    ],
    ids=lambda value: value if isinstance(value, str) and len(value) < 40 else "",
)
def test_a_bad_level_is_refused_with_its_cause(tmp_path, name, content, options, complaint):
    with pytest.raises(sl.SilklineError, match=complaint):
        load(tmp_path, name, content, **options)


def test_a_material_outside_the_folder_is_not_read_and_that_is_said(tmp_path):
    (tmp_path / "level").mkdir()
    (tmp_path / "a.mtl").write_text("newmtl red\nKd 1 0 0\n")
    world = load(tmp_path, "level/a.obj", "mtllib ../a.mtl\nusemtl red\n" + OBJ)
    assert list(inspect(world)["skipped"]) == ["../a.mtl is outside the level's folder"]
    assert load(tmp_path, "a.obj", "mtllib a.mtl\nusemtl red\n" + OBJ)._level.surfaces[
        0
    ].colours.tolist() == [1, 0, 0, 1]


@given(name=st.sampled_from(["block.geojson", "block.json", "tower.obj"]), data=st.data())
def test_a_slip_anywhere_loads_or_is_refused_but_never_crashes(tmp_path_factory, name, data):
    text = (DATA / name).read_text()
    where = data.draw(st.integers(0, len(text)))
    slipped = (
        text[:where]
        + data.draw(st.sampled_from(["", "9", "-", '"', "null", "e99"]))
        + text[where + 1 :]
    )
    try:
        assert np.isfinite(load(tmp_path_factory.mktemp("slip"), name, slipped).triangles).all()
    except sl.SilklineError as error:
        assert name in str(error)


def test_a_spawn_on_the_very_top_has_no_negative_height_above_it(tmp_path):
    floor = tmp_path / "floor.obj"
    floor.write_text("v 0 0 0\nv 0 0 90\nv 90 0 90\nv 90 0 0\nf 1 2 3 4\n")
    (*_, warning) = inspection.inspect(sl.World.load(floor))["warnings"]
    assert "the top is 0.0 m above" in warning


def test_inspect_warns_of_a_wrong_scale_and_plots(tmp_path):
    result = silkline("inspect", DATA / "tower.obj", "--scale", 0.01, "--plot", tmp_path / "a.png")
    assert "scale looks wrong" in result.stdout
    assert "tall enough" in result.stdout
    assert (tmp_path / "a.png").exists()


def test_the_game_shows_a_levels_own_textures(tmp_path):
    from matplotlib.image import imread

    level = real_data("levels/truck_town/town_model.gltf")
    silkline("play", level, "--screenshot", tmp_path / "a.png", "--size", "320x180", cwd=ROOT)
    red, green, blue = np.moveaxis(imread(tmp_path / "a.png")[..., :3], -1, 0)
    assert ((green > 1.1 * red) & (green > 1.3 * blue)).mean() > 0.02


def test_a_member_of_a_relation_is_never_dropped_in_silence(tmp_path):
    text, file = (DATA / "block.json").read_text(), tmp_path / "a.json"
    file.write_text(text.replace('"way"', '"Way "'))
    assert len(sl.World.load(file).triangles) == len(sl.World.load(DATA / "block.json").triangles)
    file.write_text(text.replace('"way"', "null", 1))
    assert sl.World.load(file)._level.tally["skipped: no usable geometry"] == 1


def _as_overpass(nodes, ways):
    elements = [{"type": "node", "id": n, "lon": x, "lat": y} for n, (x, y) in nodes.items()]
    elements += [
        {"type": "way", "id": n, "nodes": refs, "tags": tags} for n, (refs, tags) in enumerate(ways)
    ]
    return json.dumps({"elements": elements})


def _as_osm(nodes, ways):
    items = [f'<node id="{n}" lon="{x}" lat="{y}"/>' for n, (x, y) in nodes.items()]
    for number, (refs, tags) in enumerate(ways, 1):
        inside = [f'<nd ref="{ref}"/>' for ref in refs]
        inside += [f'<tag k="{key}" v="{value}"/>' for key, value in tags.items()]
        items.append(f'<way id="{number}">{"".join(inside)}</way>')
    return f'<osm version="0.6">{"".join(items)}</osm>'


@pytest.mark.parametrize(("name", "write"), [("a.json", _as_overpass), ("a.osm", _as_osm)])
def test_ways_with_missing_nodes_are_reported_and_no_corner_is_cut(tmp_path, name, write):
    corners = [(0, 0), (1, 0), (1, 1), (0, 1), (2, 0), (3, 0), (3, 1), (0, -1), (3, -1)]
    nodes = {n: (10 + x / 4000, 50 + y / 4000) for n, (x, y) in enumerate(corners, 1)}
    house, street, missing = {"building": "yes"}, {"highway": "primary", "name": "High"}, 99
    ways = [
        ([1, 2, 3, 4, 1], house),
        ([5, 6, 7, missing, 5], house),
        ([8, 9, missing], street),
        ([8, missing], street),
    ]
    facts = inspect(load(tmp_path, name, write(nodes, ways)))
    assert facts["read"] == {"buildings": 1, "streets": 1}
    assert facts["skipped"] == {
        "outline not closed, or members missing": 1,
        "stretches of street whose nodes are missing": 2,
    }
