"""CityJSON's buildings keep their roofs, stand on the ground and face outwards."""

import json

import numpy as np
import pytest
import shapely
from hypothesis import given
from hypothesis import strategies as st
from map_files import load, skipped, volume
from pytest import approx

from silkline.levels import counting
from silkline.levels.maps import models
from silkline.levels.maps.features import NO_GEOMETRY, Model

# 10 m by 20 m, with eaves at 6 m and a ridge at 10 m.
GABLE = [(0, 0), (10, 0), (10, 6), (5, 10), (0, 6)]
CORNERS = [(x, y, z) for y in (0, 20) for x, z in GABLE]
FACES = [[[0, 1, 2, 3, 4]], [[9, 8, 7, 6, 5]]] + [
    [[n, n + 5, (n + 1) % 5 + 5, (n + 1) % 5]] for n in range(5)
]
VOLUME = 20 * 10 * (6 + 4 / 2)
SOLID = {"type": "Solid", "lod": "2.2", "boundaries": [FACES]}
FOOTPRINT = {"type": "MultiSurface", "lod": "0", "boundaries": [[[0, 1, 6, 5]]]}


def house(*geometry, kind="Building", **members):
    return {"type": kind, "geometry": geometry, **members}


def city(objects, translate=(90_000, 435_000, 40), **members):
    return {
        "type": "CityJSON",
        "version": "2.0",
        "transform": {"scale": [0.001] * 3, "translate": translate},
        "CityObjects": objects,
        "vertices": (np.array(CORNERS) * 1000).tolist(),
        **members,
    }


@pytest.mark.parametrize(
    "objects",
    [
        {"a": house(SOLID)},
        {"a": house(json.loads(json.dumps(SOLID), parse_int=float))},
        {"a": house({"type": "CompositeSurface", "lod": 2, "boundaries": FACES})},
        {"a": house({"type": "MultiSolid", "lod": "2", "boundaries": [[FACES, FACES[:3]]]})},
        {"a": house(FOOTPRINT, SOLID | {"lod": "1.2"}, SOLID)},
        {
            "a": house(FOOTPRINT, SOLID | {"lod": "1"}, children=["b"]),
            "b": house(SOLID, kind="BuildingPart", parents=["a"]),
            "c": house(SOLID, kind="BuildingRoom", parents=["a"]),
        },
    ],
)
def test_a_house_is_read_once_in_its_finest_form(tmp_path, objects):
    world = load(tmp_path, "a.city.json", city(objects))
    assert (volume(world), len(world._level.triangles)) == (approx(VOLUME), 16)
    assert world.raycast((2.5, 5, 99), (0, 0, -1)).point.z == approx(8)


def test_features_by_lines_have_their_own_vertices(tmp_path):
    whole = city({"a": house(SOLID)})
    lines = [whole | {"CityObjects": {}, "vertices": []}] + [
        {"type": "CityJSONFeature", "CityObjects": whole["CityObjects"], "vertices": vertices}
        for vertices in (whole["vertices"], np.add(whole["vertices"], 30_000).tolist())
    ]
    world = load(tmp_path, "a.city.jsonl", "\n".join(map(json.dumps, lines)))
    assert np.ptp(world._level.triangles.reshape(-1, 3), axis=0) == approx((40, 50, 10))


@pytest.mark.parametrize("stretch", [2, -2])
def test_a_template_is_placed_by_its_matrix(tmp_path, monkeypatch, stretch):
    matrix = np.diag([stretch, 1, 1, 1]).ravel().tolist()
    copy = {"type": "GeometryInstance", "template": 0, "transformationMatrix": matrix}
    objects = {name: house(copy | {"boundaries": [at]}) for name, at in (("a", 0), ("b", 5))}
    templates = {"geometry-templates": {"templates": [SOLID], "vertices-templates": CORNERS}}
    world = load(tmp_path, "a.json", city(objects, **templates))
    assert volume(world) == approx(4 * VOLUME)
    assert np.ptp(world._level.triangles[..., 1]) == approx(40)
    monkeypatch.setattr(counting, "MOST_TRIANGLES", 31)
    with pytest.raises(ValueError, match="32 triangles"):
        load(tmp_path, "a.json", city(objects, **templates))


@pytest.mark.parametrize(
    ("system", "origin", "place", "unit"),
    [
        ("https://www.opengis.net/def/crs/EPSG/0/7415", (155_000, 463_000), (5.3872, 52.1552), 1),
        ("urn:ogc:def:crs:EPSG::2263", (984_250, 194_500), (-74.0, 40.7005), 0.3048),
    ],
)
def test_a_named_system_gives_the_place_and_the_unit(tmp_path, system, origin, place, unit):
    content = city({"a": house(SOLID)}, (*origin, 9), metadata={"referenceSystem": system})
    world = load(tmp_path, "a.json", content)
    assert volume(world) == approx(VOLUME * unit**3, rel=1e-3)
    assert world.locate(lon=place[0], lat=place[1]) == approx((0, 0), abs=15)


def test_with_no_system_there_are_no_latitudes(tmp_path):
    with pytest.raises(ValueError, match="names no coordinate system"):
        load(tmp_path, "a.json", city({"a": house(SOLID)}), lat=52, lon=4)


def test_a_footprint_is_raised_and_the_rest_is_counted(tmp_path):
    objects = {
        "a": house(FOOTPRINT, attributes={"measuredHeight": 30}),
        "b": house(SOLID, kind="TINRelief"),
        "c": house(SOLID | {"boundaries": [[[[0, 1, -1]]]]}),
    }
    world = load(tmp_path, "a.json", city(objects))
    assert volume(world) == approx(200 * 30)
    assert skipped(world) == {"skipped: TINRelief objects": 1, NO_GEOMETRY: 1}


@given(st.integers(0, 10**6))
def test_a_concave_face_with_a_hole_keeps_its_area_and_its_side_however_it_is_turned(seed):
    dice = np.random.default_rng(seed)
    turns, reach = np.arange(9) * 2 * np.pi / 9, dice.uniform(3, 9, (9, 1))
    outline = np.column_stack([np.cos(turns), np.sin(turns)]) * reach
    hole = [(1, 1), (1, -1), (-1, 0)]
    turn = np.linalg.qr(dice.normal(size=(3, 3)))[0]
    corners = np.concatenate([outline, hole]) @ turn[:2] + 500
    made = models.triangles(Model(corners, [[list(range(9)), [9, 10, 11]]]))
    areas = np.cross(made[:, 1] - made[:, 0], made[:, 2] - made[:, 0]) @ np.cross(*turn[:2]) / 2
    assert (areas > 0).all()
    assert areas.sum() == approx(shapely.Polygon(outline, [hole]).area)
