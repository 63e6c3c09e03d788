"""A level at the limit is read, and one over it is refused before its reader is called."""

import json
import struct

import numpy as np
import osmium
import pytest
import trimesh

import silkline as sl
from silkline.levels import counting, load, maps, mesh
from silkline.levels.meshes import gltf

BOX = trimesh.creation.box((10, 10, 10))
HEXAGON = [(np.cos(turn), np.sin(turn), 0.0) for turn in np.arange(6) * np.pi / 3]
CORNERS = "".join(f"v {x:.3f} {y:.3f} {z}\n" for x, y, z in HEXAGON)
BUILDINGS = 5


def ply_of_quads(form):
    header = (
        f"ply\nformat {form} 1.0\nelement vertex 6\nproperty float x\nproperty float y\n"
        "property float z\nelement face 6\nproperty list uchar int vertex_indices\nend_header\n"
    )
    if form == "ascii":
        return header + CORNERS.replace("v ", "") + "4 0 1 2 3\n" * 6
    faces = struct.pack("<B4i", 4, 0, 1, 2, 3) * 6
    return header.encode() + np.array(HEXAGON, "<f4").tobytes() + faces


def instanced():
    scene = trimesh.Scene({"quad": trimesh.Trimesh(HEXAGON, [(0, 1, 2), (0, 2, 3)])})
    for index in range(5):
        scene.graph.update(f"copy {index}", geometry="quad", translation=(index, 0, 0))
    return scene


# Each has as many triangles as the box.
MESHES = {
    "box.obj": lambda: BOX.export(file_type="obj"),
    "hexagons.obj": lambda: CORNERS + "# f 1 2 3\r\n" + " f\t1 2 3 4 5 6 # roof\r\n" * 3,
    "wide.obj": lambda: BOX.export(file_type="obj").encode("utf-16"),
    "binary.stl": lambda: BOX.export(file_type="stl"),
    "text.stl": lambda: BOX.export(file_type="stl_ascii"),
    "box.ply": lambda: BOX.export(file_type="ply"),
    "text_quads.ply": lambda: ply_of_quads("ascii"),
    "binary_quads.ply": lambda: ply_of_quads("binary_little_endian"),
    "box.glb": lambda: BOX.export(file_type="glb"),
    "instances.glb": lambda: instanced().export(file_type="glb"),
    "box.gltf": lambda: trimesh.exchange.gltf.export_gltf(BOX, embed_buffers=True)["model.gltf"],
}


def rings():
    square = np.array([[0, 0], [1, 0], [1, 1], [0, 1], [0, 0]])
    return [((square + (2 * index, 0)) * 2e-4).tolist() for index in range(BUILDINGS)]


def geojson(tags):
    features = [
        {"type": "Feature", "properties": tags, "geometry": {"type": "Polygon", "coordinates": [r]}}
        for r in rings()
    ]
    return json.dumps({"type": "FeatureCollection", "features": features})


def overpass():
    outlines = [[{"lon": lon, "lat": lat} for lon, lat in ring] for ring in rings()]
    ways = [
        {"type": "way", "id": index, "tags": {"building": "yes"}, "geometry": outline}
        for index, outline in enumerate(outlines)
    ]
    return json.dumps({"elements": ways})


def osm():
    places = [place for ring in rings() for place in ring[:4]]
    lines = [f'<node id="{n}" lon="{x:f}" lat="{y:f}"/>' for n, (x, y) in enumerate(places, 1)]
    for index, answer in enumerate(["yes"] * BUILDINGS + ["no"]):
        nodes = "".join(f'<nd ref="{4 * (index % BUILDINGS) + n}"/>' for n in (1, 2, 3, 4, 1))
        lines.append(f'<way id="{index + 1}">{nodes}<tag k="building" v="{answer}"/></way>')
    return f'<osm version="0.6">{"".join(lines)}</osm>'


MAPS = {
    "tagged.geojson": lambda: geojson({"building": "yes", "building:part": "yes"}),
    "footprints.geojson": lambda: geojson({}),
    "overpass.json": overpass,
    "town.osm": osm,
    "town.pbf": osm,
}


def written(file, content):
    if file.suffix == ".pbf":
        with osmium.SimpleWriter(str(file)) as writer:
            for item in osmium.FileProcessor(osmium.io.FileBuffer(content.encode(), "osm")):
                writer.add(item)
    else:
        file.write_bytes(content.encode() if isinstance(content, str) else content)
    return file


def unwanted(*arguments, **options):
    pytest.fail("the file was read")


@pytest.fixture(autouse=True)
def small_blocks(monkeypatch):
    """So that these files are counted across the ends of blocks, as large ones are."""
    monkeypatch.setattr(counting, "BLOCK_BYTES", 97)


@pytest.mark.parametrize("name", MESHES)
def test_one_triangle_too_many(name, tmp_path, monkeypatch):
    file, count = written(tmp_path / name, MESHES[name]()), len(BOX.faces)
    monkeypatch.setattr(counting, "MOST_TRIANGLES", count)
    assert len(sl.World.load(file).triangles) == count
    monkeypatch.setattr(counting, "MOST_TRIANGLES", count - 1)
    for kind in ("OBJ", "PLY", "STL"):
        monkeypatch.setitem(mesh.READERS, kind, unwanted)
    monkeypatch.setattr(gltf, "read_primitive", unwanted)
    with pytest.raises(sl.SilklineError, match=f"{name}: it has {count} triangles.*Decimate"):
        sl.World.load(file)


@pytest.mark.parametrize("name", MAPS)
def test_one_building_too_many(name, tmp_path, monkeypatch):
    file = written(tmp_path / name, MAPS[name]())
    monkeypatch.setattr(counting, "MOST_BUILDINGS", BUILDINGS)
    assert len(set(sl.World.load(file)._level.owners)) == BUILDINGS
    monkeypatch.setattr(counting, "MOST_BUILDINGS", BUILDINGS - 1)
    monkeypatch.setattr(load, "_read_map", unwanted)
    with pytest.raises(sl.SilklineError, match=f"{name}: it has {BUILDINGS} buildings.*smaller"):
        sl.World.load(file)


def test_a_map_of_too_many_triangles_is_refused_before_they_are_made(tmp_path, monkeypatch):
    file = written(tmp_path / "a.geojson", geojson({}))
    # Four walls and a roof.
    count = BUILDINGS * 5 * 2
    monkeypatch.setattr(maps, "MOST_TRIANGLES", count)
    assert len(sl.World.load(file)._level.triangles) == count
    monkeypatch.setattr(maps, "MOST_TRIANGLES", count - 1)
    monkeypatch.setattr(maps.buildings, "extrude", unwanted)
    with pytest.raises(sl.SilklineError, match=f"{count} triangles"):
        sl.World.load(file)


@pytest.mark.parametrize("name", ["a.obj", "a.glb", "a.pbf", "a.geojson"])
def test_one_byte_too_many(name, tmp_path, monkeypatch):
    (tmp_path / name).write_bytes(bytes(1001))
    monkeypatch.setattr(load, "MOST_BYTES", 1000)
    monkeypatch.setattr(load, "_kind_of", unwanted)
    with pytest.raises(sl.SilklineError, match="over the limit"):
        sl.World.load(tmp_path / name)
