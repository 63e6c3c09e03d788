"""What glTF says of a level's shape and colour."""

import io
import json

import meshopt
import numpy as np
import pytest
from gltf_files import Gltf
from PIL import Image
from pytest import approx
from scenes import real_data

import silkline as sl
from silkline.levels import counting
from silkline.levels.load import load_level
from silkline.levels.options import LoadOptions

CORNERS = np.array([(1, 0, 0), (0, 2, 0), (0, 0, 3)])
QUARTER_TURN = [0, 0, 0.5**0.5, 0.5**0.5]
TURNED = np.array([(0, 1, 0), (-2, 0, 0), (0, 0, 3)])
INSTANCING = "EXT_mesh_gpu_instancing"


@pytest.fixture
def read(tmp_path):
    return lambda file: load_level(file.save(tmp_path / "a.glb"), LoadOptions(up="z"))


def triangle(node=(), **attributes):
    file = Gltf(nodes=[{"mesh": 0, **dict(node)}], scenes=[{"nodes": [0]}])
    columns = {name: file.accessor(rows) for name, rows in attributes.items()}
    file.add("meshes", primitives=[{"attributes": {"POSITION": file.accessor(CORNERS), **columns}}])
    return file


def primitive(file):
    return file.tree["meshes"][0]["primitives"][0]


def textured(use=(), sampler=(), **material):
    file, picture = triangle(TEXCOORD_1=[(0, 0), (1, 0), (0, 2)]), io.BytesIO()
    Image.fromarray(np.array([[(9, 9, 9, 60), (9, 9, 9, 200)]], np.uint8)).save(picture, "PNG")
    image = file.add("images", bufferView=file.view(picture.getvalue()))
    texture = file.add("textures", source=image, sampler=file.add("samplers", **dict(sampler)))
    paint = {"baseColorTexture": {"index": texture, "texCoord": 1, **dict(use)}}
    primitive(file)["material"] = file.add("materials", pbrMetallicRoughness=paint, **material)
    return file


def test_only_the_default_scenes_visible_nodes_are_solid_and_in_the_first_releases_order(read):
    file = triangle({"children": [1, 2, 3], "camera": 0, "scale": [-1, 1, 1]})
    hidden = {"KHR_node_visibility": {"visible": False}}
    for shift, more in ((10, {}), (20, {}), (30, {"extensions": hidden}), (40, {})):
        file.add("nodes", mesh=0, translation=[shift, 0, 0], **more)
    file.tree |= {"scenes": [{"nodes": [4]}, {"nodes": [0]}], "scene": 1}
    assert read(file).triangles[:, 0, 0].tolist() == [-1, -21, -11]


@pytest.mark.parametrize(
    ("name", "digest"),
    [
        ("ecctrl_testMap_draco.glb", "c0978fad12d15a9f73c3d8d2"),
        ("truck_town/town_model.gltf", "aebc3070228d323198d582ee"),
    ],
)
def test_real_levels_have_the_triangles_that_the_first_release_gave_them(name, digest):
    assert sl.World.load(real_data(f"levels/{name}"))._identity()["digest"] == digest


def test_whole_numbers_may_be_written_with_a_point(read):
    file = textured()
    file.tree["nodes"] = [{"children": [1]}, {"mesh": 0, "rotation": [0, 0, 1, 0]}]
    file.tree = json.loads(json.dumps(file.tree), parse_int=float)
    (surface,) = read(file).surfaces
    assert (surface.triangles[0], surface.picture is None) == (approx(CORNERS * (-1, -1, 1)), False)


def test_a_nodes_weights_overrule_its_meshs(read):
    file = triangle()
    primitive(file)["targets"] = [{"POSITION": file.accessor(CORNERS)}]
    file.tree["meshes"][0]["weights"] = [1.0]
    file.tree["scenes"][0]["nodes"].append(file.add("nodes", mesh=0, weights=[0.5]))
    assert read(file).triangles == approx(np.array([1.5 * CORNERS, 2 * CORNERS]))


def test_a_skin_places_a_mesh_and_its_own_node_does_not(read):
    halves, none = [(0.5, 0, 0, 0)] * 3, [(0, 0, 0, 0)] * 3
    file = triangle({"skin": 0, "translation": [99, 0, 0]}, WEIGHTS_0=halves, WEIGHTS_1=halves)
    primitive(file)["attributes"] |= {
        "JOINTS_0": file.accessor(none, "uint8"),
        "JOINTS_1": file.accessor([(1, 9, 9, 9)] * 3, "uint8"),
    }
    joints = [file.add("nodes", rotation=QUARTER_TURN), file.add("nodes", translation=[0, 0, 8])]
    file.add("skins", joints=joints)
    assert read(file).triangles[0] == approx((TURNED + CORNERS + (0, 0, 8)) / 2)


def test_instances_are_scaled_turned_and_moved_within_their_node_and_all_count(read, monkeypatch):
    file = triangle({"scale": [1, 1, 10]}, COLOR_0=np.eye(3))
    turns = np.array([(0, 0, 0, 1), QUARTER_TURN]) * 32767
    columns = {
        "SCALE": file.accessor([(1, 1, 1), (2, 1, 1)]),
        "ROTATION": file.accessor(turns, "int16", normalized=True),
        "TRANSLATION": file.accessor([(0, 0, 0), (5, 0, 1)]),
    }
    file.tree["nodes"][0]["extensions"] = {INSTANCING: {"attributes": columns}}
    file.tree["extensionsRequired"] = [INSTANCING]
    level, expected = read(file), np.array([CORNERS, TURNED * (1, 2, 1) + (5, 0, 1)])
    assert level.triangles == approx(expected * (1, 1, 10), abs=1e-6)
    assert level.surfaces[0].colours[..., :3].tolist() == [np.eye(3).tolist()] * 2
    monkeypatch.setattr(counting, "MOST_TRIANGLES", 1)
    with pytest.raises(sl.SilklineError, match="it has 2 triangles"):
        read(file)


@pytest.mark.parametrize("name", ["EXT_meshopt_compression", "KHR_meshopt_compression"])
def test_quantised_and_packed_corners(read, name):
    file = triangle({"scale": [3, 3, 3]})
    rows = np.pad(CORNERS * 65535 // 3, ((0, 0), (0, 1))).astype("<u2")
    data = meshopt.encode_gltf_buffer(rows, "ATTRIBUTES", version=int(name.startswith("KHR")))
    packing = file.tree["bufferViews"][file.view(data)] | {"count": 3, "byteStride": 8}
    packing["mode"] = "ATTRIBUTES"
    view = file.add(
        "bufferViews", buffer=1, byteLength=24, byteStride=8, extensions={name: packing}
    )
    file.tree["accessors"][0] |= {"bufferView": view, "componentType": 5123, "normalized": True}
    file.tree["extensionsRequired"] = [name, "KHR_mesh_quantization"]
    assert read(file).triangles[0] == approx(CORNERS)
    packing["byteLength"] -= 9
    with pytest.raises(sl.SilklineError, match="meshopt data does not decode"):
        read(file)
    packing["count"] = 10**9
    with pytest.raises(sl.SilklineError, match="unpacks to over the limit"):
        read(file)


def test_an_unknown_extension_is_refused_by_name_only_if_it_is_required(read):
    file = triangle()
    file.tree["extensionsUsed"] = ["ACME_bend"]
    assert read(file).triangles[0] == approx(CORNERS)
    file.tree["extensionsRequired"] = ["ACME_bend"]
    with pytest.raises(sl.SilklineError, match="ACME_bend, which is not supported"):
        read(file)


@pytest.mark.parametrize("name", ["NORMAL", "COLOR_0"])
def test_a_fault_that_is_not_in_the_shape_does_not_stop_the_level(read, name):
    file = triangle(**{name: np.full((3, 3), np.nan)})
    primitive(file)["material"] = 7
    level = read(file)
    assert level.triangles[0] == approx(CORNERS)
    assert sum("faulty" in each for each in level.tally) == 1 + (name == "COLOR_0")


def test_vertex_colours_multiply_the_materials_in_linear_light(read):
    file = triangle(COLOR_0=[(0.5, 1, 0, 0)] * 3)
    paint = {"baseColorFactor": [0.5, 0.5, 1, 1]}
    primitive(file)["material"] = file.add("materials", pbrMetallicRoughness=paint)
    assert read(file).surfaces[0].colours[0, 0] ** 2.2 == approx([0.25, 0.5, 0, 1])


def test_a_texture_is_scaled_then_turned_then_moved(read):
    change = {"scale": [2, 3], "rotation": np.pi / 2, "offset": [10, 20]}
    (surface,) = read(textured({"extensions": {"KHR_texture_transform": change}})).surfaces
    # In glTF v runs down the picture, and in the game it runs up.
    assert surface.uv[0] * (1, -1) + (0, 1) == approx(np.array([(10, 20), (10, 18), (16, 20)]))


@pytest.mark.parametrize(
    ("material", "drawn"),
    [
        ({}, [True, True]),
        ({"alphaMode": "BLEND"}, [False, True]),
        ({"alphaMode": "MASK", "alphaCutoff": 0.2}, [True, True]),
        ({"alphaMode": "MASK", "alphaCutoff": 0.9}, [False, False]),
    ],
)
def test_a_material_says_what_its_pictures_alpha_cuts_out(read, material, drawn):
    picture = read(textured(**material)).surfaces[0].picture
    assert (np.array(picture.convert("RGBA"))[0, :, 3] > 127).tolist() == drawn


def test_a_mirrored_picture_is_doubled_and_a_clamped_one_is_reported(read):
    (surface,) = read(textured(sampler={"wrapT": 33648})).surfaces
    assert (surface.picture.convert("RGBA").size, np.ptp(surface.uv[..., 1])) == ((2, 2), 1)
    assert any("clamping" in each for each in read(textured(sampler={"wrapT": 33071})).tally)


def test_a_missing_picture_is_reported(read):
    file = textured()
    file.tree["images"] = [{"uri": "wall.png"}]
    level = read(file)
    assert (level.surfaces[0].picture, level.tally["skipped: wall.png is missing"]) == (None, 1)


def test_real_files_that_are_easy_to_misread():
    def level(name):
        return load_level(real_data(name), LoadOptions())

    assert level("misread/morph.gltf").triangles[..., 2].max() == 80
    assert set(level("misread/under_camera.gltf").triangles[..., 0].flat) == {100, 110}
    assert (level("misread/colour_with_material.gltf").surfaces[0].colours == (1, 0, 0, 1)).all()
    assert np.ptp(level("misread/texture_transform.gltf").surfaces[0].uv[..., 0]) == 20
    box = level("formats/BoxMeshopt.glb").triangles
    assert (len(box), np.ptp(box, axis=(0, 1))) == (12, approx([1, 1, 1], abs=1e-3))
