"""OBJ and PLY as exporters save them."""

import struct

import numpy as np
import pytest
import shapely
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image
from pytest import approx
from scenes import real_data

import silkline as sl
from silkline.levels import counting
from silkline.levels.load import load_level
from silkline.levels.meshes import polygons
from silkline.levels.options import LoadOptions

# A triangle, a quad, and a U of 700 square metres.
U = [(0, 0), (30, 0), (30, 30), (20, 30), (20, 10), (10, 10), (10, 30), (0, 30)]
POINTS = [(x, y, 40) for x, y in U] + [(0, 0, 0), (2, 0, 0), (2, 3, 0), (0, 3, 0)]
FACES, AREA = [(8, 9, 10), (8, 9, 10, 11), tuple(range(8))], 3 + 6 + 700
VERTICES = "".join(f"v {x} {y} {z}\n" for x, y, z in POINTS)
FORMS = ("ascii", "binary_little_endian", "binary_big_endian")


@pytest.fixture
def read(tmp_path, monkeypatch):
    # So that these files are read across the ends of blocks, as large ones are.
    monkeypatch.setattr(counting, "BLOCK_BYTES", 61)

    def read(name, content):
        (tmp_path / name).write_bytes(content.encode() if isinstance(content, str) else content)
        return load_level(tmp_path / name, LoadOptions(up="z"))

    return read


def facings(triangles):
    return np.cross(triangles[:, 1] - triangles[:, 0], triangles[:, 2] - triangles[:, 0]) / 2


def areas(triangles):
    return np.linalg.norm(facings(triangles), axis=1)


def ply(form, *elements, comment=""):
    """An element is its name, its properties, and rows of a struct's format with its values."""
    header, body = f"ply\nformat {form} 1.0\n{comment}", b""
    for name, properties, rows in elements:
        header += f"element {name} {len(rows)}\n" + "".join(f"property {p}\n" for p in properties)
        for kinds, *values in rows:
            if form == "ascii":
                body += " ".join(map(str, values)).encode() + b"\r\n"
            else:
                body += struct.pack("<>"["big" in form] + kinds, *values)
    return f"{header}end_header\n".encode() + body


def ply_of(form, faces, **more):
    return ply(
        form,
        ("vertex", [f"float {axis}" for axis in "xyz"], [("3f", *point) for point in POINTS]),
        ("face", ["list uchar int vertex_indices"], [(f"B{len(f)}i", len(f), *f) for f in faces]),
        **more,
    )


@given(seed=st.integers(0, 10_000), size=st.integers(4, 30))
def test_triangles_cover_a_face_exactly_and_face_its_way(seed, size):
    dice = np.random.default_rng(seed)
    turns = (np.arange(size) + dice.uniform(0, 0.9, size)) * 2 * np.pi / size
    flat = np.column_stack([np.cos(turns), np.sin(turns)]) * dice.uniform(9, 90, (size, 1))
    axes = np.linalg.qr(dice.normal(size=(3, 3)))[0]
    cut = polygons.cut(flat @ axes[:2] + 1000, np.arange(size), np.array([size]))
    face, pieces = shapely.Polygon(flat), shapely.polygons(flat[cut.corners])
    assert shapely.union_all(pieces).symmetric_difference(face).area < 1e-4 * face.area
    assert facings(np.pad(flat, ((0, 0), (0, 1)))[cut.corners])[:, 2].sum() == approx(face.area)
    assert shapely.area(pieces).sum() == approx(face.area, rel=1e-4)


def test_a_window_joined_to_its_wall_by_a_seam_stays_open(read):
    corners = [(0, 0), (9, 0), (9, 9), (0, 9), (3, 3), (3, 6), (6, 6), (6, 3)]
    text = "".join(f"v {x} 0 {z}\n" for x, z in corners) + "f 1 2 3 4 1 5 6 7 8 5\n"
    assert areas(read("a.obj", text).triangles).sum() == approx(81 - 9)


@pytest.mark.parametrize("corner", ["{}", "{}/1", "{}//1", "{}/1/1", "{}/", "{}//", "{}/-1/-1"])
@pytest.mark.parametrize("first", [1, -len(POINTS)])
def test_every_way_to_write_a_corner(read, corner, first):
    faces = ("f " + " ".join(corner.format(each + first) for each in face) for face in FACES)
    text = f"# C:\\levels\\\n{VERTICES}vt 0 -1.#IND\nvn nan 0 0\n" + "\n".join(faces)
    assert areas(read("a.obj", text + "\nv 5 5 5 1\n").triangles).sum() == approx(AREA)


def test_faces_with_as_many_numbers_but_not_as_many_corners(read):
    text = f"{VERTICES}f 9/1 10/1 11/1 12/1\nf 1 2 3 4 \\\n 5 6 7 8\n"
    assert areas(read("a.obj", text).triangles).sum() == approx(706)


def test_triangles_keep_the_order_that_the_first_release_gave_them(read):
    def corners(level):
        return [[POINTS.index(tuple(point)) for point in each] for each in level.triangles]

    quad, other = "f 9 10 11 12\n", "f 1 2 3 8\n"
    text = f"{VERTICES}usemtl a #1\n{quad}usemtl b\n{quad}f 1 2 3\nusemtl a #2\n{other}"
    halves = [[8, 9, 10], [0, 1, 2], [10, 11, 8], [2, 7, 0]]
    assert corners(read("a.obj", text)) == [[8, 9, 10], [10, 11, 8], [0, 1, 2], *halves]
    mixed = ply_of("ascii", [(8, 9, 10, 11), (3, 4, 5), (0, 1, 2, 7)])
    assert corners(read("a.ply", mixed)) == [[3, 4, 5], *halves]


def test_materials_as_exporters_name_them(read, tmp_path):
    (tmp_path / "paint").mkdir()
    Image.new("RGB", (1, 1), "blue").save(tmp_path / "paint" / "old brick.png")
    (tmp_path / "my town.mtl").write_text("newmtl Material #1\nKd 1 0 0\nnewmtl Material #2\nKd .5")
    (tmp_path / "paint/b.mtl").write_text("newmtl wall\n\tmap_Kd -s 4 2 1 -clamp off old brick.png")
    text = f"mtllib my town.mtl paint\\b.mtl\n{VERTICES}vt 1 1\n"
    text += "".join(f"usemtl {n}\nf 1/1 2/1 3/1\n" for n in ("Material #1", "Material #2", "wall"))
    wall, grey, red = read("a.obj", text).surfaces
    assert (red.colours.tolist(), grey.colours.tolist()) == ([1, 0, 0, 1], [0.5, 0.5, 0.5, 1])
    assert (wall.picture.getpixel((0, 0)), wall.uv[0, 0].tolist()) == ((0, 0, 255), [4, 2])


def test_only_some_vertices_need_have_colours(read):
    (surface,) = read("a.obj", f"{VERTICES}v 1 2 3 0 1 0\nf 1 2 -1\n").surfaces
    assert surface.colours[0, :, 0].tolist() == [0.72, 0.72, 0]


def test_what_makes_no_faces_is_named(read):
    level = read("a.obj", f"{VERTICES}f 1 2\nsurf 0 1 0 1 1 2 3 4\nf 1 2 3\n")
    assert sum("NURBS" in each or "lines" in each for each in level.tally) == 2
    with pytest.raises(sl.SilklineError, match=r"NURBS.*not supported"):
        read("a.obj", f"{VERTICES}surf 0 1 0 1 1 2 3 4\n")


@pytest.mark.parametrize(
    ("face", "complaint"),
    [
        ("0 1 2", "line 13"),
        ("1 2 /3", "line 13"),
        ("1 2 3.5", "line 13"),
        ("1 2 13", "not among its 12"),
        ("1 2 -13", "not among its 12"),
    ],
)
def test_a_corner_that_is_no_vertex_is_refused(read, face, complaint):
    with pytest.raises(sl.SilklineError, match=complaint):
        read("a.obj", f"{VERTICES}f {face}\n")


@pytest.mark.parametrize("form", FORMS)
def test_a_ply_of_mixed_faces_is_read_whole_or_refused(read, form):
    data = ply_of(form, FACES)
    assert areas(read("a.ply", data).triangles).sum() == approx(AREA)
    for end in range(3, len(data) - 2, 7):
        with pytest.raises(sl.SilklineError, match="cut short"):
            read("a.ply", data[:end])
    with pytest.raises(sl.SilklineError, match="more than its header says"):
        read("a.ply", data.replace(b"face 3", b"face 2"))


@pytest.mark.parametrize("form", FORMS)
def test_a_ply_with_other_elements_and_lists_keeps_each_faces_paint(read, form, tmp_path):
    properties = ["uchar red", "list ushort uint vertex_index", "list uchar float texcoord"]
    properties += ["uchar green", "uchar blue", "int texnumber"]
    rows = [
        (f"BH{n}IB{2 * n}fBBi", 51 * row, n, *face, 2 * n, *[row] * 2 * n, 0, 0, row - 2)
        for row, face in enumerate(FACES)
        for n in [len(face)]
    ]
    Image.new("RGB", (1, 1)).save(tmp_path / "A b.png")
    data = ply(
        form,
        ("notes", ["list uchar short words"], [("Bh", 1, 7), ("B", 0)]),
        ("face", properties, rows),
        ("vertex", [f"double {axis}" for axis in "zxy"], [("3d", z, x, y) for x, y, z in POINTS]),
        comment="comment TextureFile A b.png\n",
    )
    triangle, quad, roof = read("a.ply", data).surfaces
    assert [areas(each.triangles).sum() for each in (triangle, quad, roof)] == approx([3, 6, 700])
    assert quad.colours[:, 0].tolist() == [[0.2, 0, 0, 1]] * 2
    assert (roof.picture.size, set(roof.uv.flat)) == ((1, 1), {2})


@pytest.mark.parametrize("form", FORMS)
def test_the_strips_of_a_ply_all_face_one_way(read, form):
    data = ply_of(form, [(8, 9, 11, 10, -1, 8, 9, 10)]).replace(b"face", b"tristrips")
    assert facings(read("a.ply", data).triangles)[:, 2].tolist() == [3, 3, 3]


def test_real_files_that_are_easy_to_misread():
    def areas_in(name):
        return areas(load_level(real_data(f"misread/{name}"), LoadOptions()).triangles)

    assert areas_in("concave.ply").sum() == approx(700)
    assert areas_in("negative.obj") == approx([50, 800])
    assert len(areas_in("mixed.ply")) == 3
