"""The reader of glTF documents."""

import io

import DracoPy
import numpy as np
import pytest
from gltf_files import Gltf
from PIL import Image
from pytest import approx
from scenes import real_data

import silkline as sl
from silkline._gltf.accessors import read_accessor
from silkline._gltf.document import Limits, reading
from silkline._gltf.materials import read_material, read_picture
from silkline._gltf.meshes import check_triangles, read_mesh
from silkline._gltf.scene import read_scene

LIMITS = Limits(bytes=10_000_000, triangles=100_000)
SQUARE = [(0, 0, 0), (1, 0, 0), (0, 1, 0), (1, 1, 0)]


def square(**primitive):
    file = Gltf(nodes=[{"mesh": 0}], scenes=[{"nodes": [0]}])
    attributes = {"POSITION": file.accessor(SQUARE)}
    file.add("meshes", primitives=[{"attributes": attributes, "mode": 5, **primitive}])
    return file


def triangles(path, limits=LIMITS):
    with reading(path, limits) as document:
        scene = read_scene(document)
        check_triangles(document, scene.shown)
        placed = [
            (each.attributes["POSITION"] @ matrix[:3, :3].T + matrix[:3, 3])[each.faces]
            for index in scene.shown
            if "mesh" in (node := document.item("nodes", index))
            for matrix in [scene.matrices[index]]
            for each in read_mesh(document, node)
        ]
    return np.concatenate(placed)


def area_facing_z(corners):
    return np.cross(corners[:, 1] - corners[:, 0], corners[:, 2] - corners[:, 0])[:, 2].sum() / 2


@pytest.mark.parametrize(
    ("name", "uri"), [("a.glb", None), ("a.gltf", None), ("a.gltf", "b c.bin")]
)
@pytest.mark.parametrize(
    ("mode", "corners"), [(4, [0, 1, 2, 2, 1, 3]), (5, [0, 1, 2, 3]), (6, [0, 1, 3, 2])]
)
def test_every_container_and_mode_gives_the_same_square(tmp_path, name, uri, mode, corners):
    file = square(mode=mode, indices=1)
    file.accessor(corners, "uint8")
    assert area_facing_z(triangles(file.save(tmp_path / name, uri))) == 1


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_file_saved_by_a_windows_editor_reads_the_same(tmp_path, encoding):
    path = square().save(tmp_path / "a.gltf")
    path.write_text(path.read_text(), encoding=encoding)
    assert area_facing_z(triangles(path)) == 1


def test_strided_normalised_sparse_and_padded_accessors(tmp_path):
    file = Gltf()
    view = file.view(np.array([[9, 127, -128, 9], [9, 0, -127, 9]], "i1").tobytes(), byteStride=4)
    pairs = {"componentType": 5120, "count": 2, "type": "VEC2"}
    file.add("accessors", bufferView=view, byteOffset=1, normalized=True, **pairs)
    where = {"bufferView": file.view(b"\1"), "componentType": 5121}
    sparse = {"count": 1, "indices": where, "values": {"bufferView": file.view(b"\5\6")}}
    file.add("accessors", sparse=sparse, **pairs)
    padded = file.view(b"\1\2\0\0\3\4\0\0")
    file.add("accessors", bufferView=padded, componentType=5121, count=1, type="MAT2")
    with reading(file.save(tmp_path / "a.glb"), LIMITS) as document:
        read = [read_accessor(document, index).tolist() for index in range(3)]
    assert read == [[[1, -1], [0, -1]], [[0, 0], [5, 6]], [[1, 2, 3, 4]]]


def test_nodes_scale_then_turn_then_move_and_morphs_take_their_default(tmp_path):
    file = square(targets=[{"POSITION": 1}])
    file.accessor([(0, 0, 2)] * 4)
    half = 0.5**0.5
    file.tree["nodes"] = [
        {"matrix": [1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 10, 0, 0, 1], "children": [1]},
        {"mesh": 0, "weights": [0.5], "scale": [2, 1, 1], "rotation": [0, 0, half, half]},
        {"mesh": 0, "name": "in no scene"},
    ]
    corners = triangles(file.save(tmp_path / "a.glb"))
    assert len(corners) == 2
    assert corners[0] == approx(np.array([(10, 0, 1), (10, 2, 1), (9, 0, 1)]))


def test_draco_gives_its_extra_attributes_too(tmp_path):
    file, joints = square(mode=4, indices=1), np.arange(16, dtype="u1").reshape(4, 4)
    file.add("accessors", count=6, componentType=5121, type="SCALAR")
    packed = DracoPy.encode(
        np.array(SQUARE, float), np.array([[0, 1, 2], [2, 1, 3]]), generic_attributes={7: joints}
    )
    place = DracoPy.decode(packed).get_attribute_by_type(0)["unique_id"]
    primitive = file.tree["meshes"][0]["primitives"][0]
    primitive["attributes"]["JOINTS_0"] = file.add("accessors", count=4, componentType=5121)
    packing = {"bufferView": file.view(packed), "attributes": {"POSITION": place, "JOINTS_0": 7}}
    primitive["extensions"] = {"KHR_draco_mesh_compression": packing}
    with reading(file.save(tmp_path / "a.glb"), LIMITS) as document:
        (read,) = read_mesh(document, {"mesh": 0})
    assert read.attributes["JOINTS_0"][:, 0] == approx(read.attributes["POSITION"] @ (4, 8, 0))
    file.data = file.data[:-40] + bytes(40)
    file.data = file.data.replace(b"DRACO", b"DRAKE")
    with pytest.raises(sl.SilklineError, match="Draco"):
        triangles(file.save(tmp_path / "a.glb"))


def test_a_material_gives_its_picture_and_where_it_lies(tmp_path):
    file, stream = (
        Gltf(textures=[{"extensions": {"EXT_texture_webp": {"source": 0}}}]),
        io.BytesIO(),
    )
    Image.new("RGB", (2, 1), (255, 0, 0)).save(stream, "WEBP", lossless=True)
    file.add("images", bufferView=file.view(stream.getvalue()))
    file.add("images", bufferView=file.view(b"\xabKTX 20"), mimeType="image/ktx2")
    change = {"offset": [0, 1], "rotation": np.pi / 2, "scale": [0.5, 0.5], "texCoord": 1}
    use = {"index": 0, "extensions": {"KHR_texture_transform": change}}
    file.add("materials", pbrMetallicRoughness={"baseColorTexture": use})
    with reading(file.save(tmp_path / "a.glb"), LIMITS) as document:
        material = read_material(document, 0)
        assert read_picture(document, material.image).tolist() == [[[255, 0, 0, 255]] * 2]
        with pytest.raises(sl.SilklineError, match="ktx2"):
            read_picture(document, 1)
    assert material.chart == "TEXCOORD_1"
    assert (1, 0, 1) @ material.chart_transform == approx((0, 0.5))


@pytest.mark.parametrize(
    ("change", "complaint"),
    [
        ({"extensionsRequired": ["ACME_new"]}, "needs ACME_new"),
        ({"asset": {"version": "1.0"}}, "glTF 1.0"),
        ({"nodes": [{"children": [1]}, {"children": [0]}]}, "loop"),
        ({"nodes": [{"children": [n + 1]} for n in range(200)] + [{}]}, "200 deep"),
        ({"nodes": [{"mesh": -1}]}, "damaged"),
        ({"nodes": [{"mesh": 0, "scale": [float("nan"), 1, 1]}]}, "not finite"),
        ({"nodes": [{"mesh": 0}] * 51, "scenes": []}, "102 triangles"),
        ({"accessors": [{"count": 10**9}]}, "over the limit"),
        ({"bufferViews": [{"buffer": 0, "byteLength": 47}]}, "does not fit"),
        ({"meshes": 5}, "damaged"),
    ],
)
def test_a_bad_document_is_refused_by_name(tmp_path, change, complaint):
    file = square()
    file.tree |= change
    with pytest.raises(sl.SilklineError, match=rf"a\.glb.*{complaint}"):
        triangles(file.save(tmp_path / "a.glb"), LIMITS._replace(triangles=100))


def test_a_file_cut_anywhere_is_refused(tmp_path):
    path = square().save(tmp_path / "a.glb")
    data = path.read_bytes()
    for size in range(0, len(data), 7):
        path.write_bytes(data[:size])
        with pytest.raises(sl.SilklineError):
            triangles(path)


def test_only_files_in_the_documents_folder_are_read(tmp_path):
    (tmp_path / "model").mkdir()
    with pytest.raises(sl.SilklineError, match="outside its folder"):
        triangles(square().save(tmp_path / "model" / "a.gltf", "../b.bin"))
    path = square().save(tmp_path / "a.gltf", "b.bin")
    (tmp_path / "b.bin").unlink()
    with pytest.raises(sl.SilklineError, match=r"b\.bin is missing"):
        triangles(path)


@pytest.mark.parametrize(
    ("name", "count"),
    [("ecctrl_testMap_draco.glb", 12_090), ("truck_town/town_model.gltf", 30_477)],
)
def test_real_levels_have_their_triangles(name, count):
    assert len(triangles(real_data(f"levels/{name}"))) == count
