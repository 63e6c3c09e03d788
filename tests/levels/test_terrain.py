"""Maps on real ground. Most tests use a plane, which every step should leave exactly as it is."""

import gzip
import io
import json
import pickle
import shutil
import zipfile

import imagecodecs
import numpy as np
import pyproj
import pytest
import tifffile
from map_files import TO_METRES, collection, degrees, feature, square
from pytest import approx
from scenes import real_data

import silkline as sl
from silkline.lab import inspection, metrics, roaming, workers
from silkline.levels import shapes
from silkline.levels.level import Kind
from silkline.levels.terrain.ground import Terrain
from silkline.levels.terrain.laying import laid_on
from silkline.riders import rider
from silkline.riders.races import Races
from silkline.riders.routes import Route
from silkline.spatial.values import Vec3

GRAIN, DOWN = 1 / 64, (0, 0, -1)
# The town is on the corner of four tiles, and lies in this one.
TILE, EAST, NORTH = "N50E010.hgt", 3000, 3000
STREET = np.array([[0.0, -20.0], [0.0, 560.0]])


def slope(east, north):
    return 900.0 + 0.1 * (east - EAST) + 0.2 * (north - NORTH)


def block(east, north, side=30, **tags):
    return feature(square(EAST + east, NORTH + north, side), **tags)


def write_town(folder, *features):
    rows = [block(x, y, height=70) for x in (-45, 15) for y in range(0, 560, 35)]
    line = {"type": "LineString", "coordinates": degrees(STREET + (EAST, NORTH))}
    street = {"type": "Feature", "properties": {"highway": "primary", "name": "Hill"}}
    town = collection(*(features or [*rows, street | {"geometry": line}]))
    (folder / "town.geojson").write_text(json.dumps(town))
    return folder / "town.geojson"


def place(world, east, north):
    ((lon, lat),) = degrees([(EAST + east, NORTH + north)])
    return world.locate(lon=lon, lat=lat)


def top(world, east, north):
    return world.raycast((*place(world, east, north), 9000), DOWN).point.z


def write_tiff(
    folder, code=4326, *, is_point=False, turn=0.0, ground=slope, change=None, keys=(), **options
):
    """Samples about 30 m apart. `change` makes what is stored from the heights."""
    system = pyproj.CRS(code)
    to_degrees = pyproj.Transformer.from_crs(system, 4326, always_xy=True).transform
    middle = to_degrees(*TO_METRES(EAST, NORTH + 250, inverse=True), direction="INVERSE")
    size = 0.0004 if system.is_geographic else 30 / system.axis_info[0].unit_conversion_factor
    steps = size * np.array([[np.cos(turn), np.sin(turn)], [np.sin(turn), -np.cos(turn)]])
    corner = middle - np.array([24, 20]) @ steps
    indices = np.stack(np.meshgrid(range(48), range(40)), axis=-1) + (0 if is_point else 0.5)
    heights = ground(*TO_METRES(*to_degrees(*np.moveaxis(corner + indices @ steps, -1, 0))))
    keys = {1024: 1 + system.is_geographic, 1025: 1 + is_point} | {
        2048 if system.is_geographic else 3072: code,
        **dict(keys),
    }
    directory = [1, 1, 0, len(keys), *(n for key in sorted(keys) for n in (key, 0, 1, keys[key]))]
    tags = [(34735, "H", len(directory), directory), *options.pop("tags", [])]
    if turn:
        matrix = np.eye(4)
        matrix[:2, :2], matrix[:2, 3] = steps.T, corner
        tags.append((34264, "d", 16, matrix.ravel()))
    else:
        tags += [(33550, "d", 3, (size, size, 0)), (33922, "d", 6, (0, 0, 0, *corner, 0))]
    samples = change(heights) if change else heights.astype("f4")
    tifffile.imwrite(folder / "ground.tif", samples, extratags=tags, **options)
    return folder / "ground.tif"


def tile_bytes(ground=slope):
    lon, lat = np.meshgrid(np.linspace(10, 11, 121), np.linspace(51, 50, 121))
    return ground(*TO_METRES(lon, lat)).clip(0, 8000).round().astype(">i2").tobytes()


def zipped(**members):
    with zipfile.ZipFile(data := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return data.getvalue()


def assert_on_the_slope(world, within):
    for east, north in [(0, 0), (3, 251), (-80, 500), (90, 77)]:
        assert top(world, east, north) == approx(slope(EAST + east, NORTH + north), abs=within)


@pytest.fixture(scope="module")
def town(tmp_path_factory):
    return write_town(tmp_path_factory.mktemp("town"))


@pytest.fixture(scope="module")
def hill(town):
    return sl.World.load(town, terrain=write_tiff(town.parent))


def test_height_at_is_the_solid_surface_and_bends_only_at_creases():
    dice, lines = np.random.default_rng(1), np.arange(9.0) * 7
    terrain = Terrain(lines, lines - 20, dice.uniform(0, 30, (9, 9)))
    world = sl.World.empty()
    world.add(terrain.triangles)
    starts, ends = dice.uniform((0, -20), (56, 36), (2, 40, 2))
    hits = [world.raycast((*each, 99), DOWN).point.z for each in starts]
    assert terrain.height_at(starts) == approx(hits)
    numbers, shares = terrain.creases(starts, ends)
    for number, (start, end) in enumerate(zip(starts, ends, strict=True)):
        knots, between = np.sort(shares[numbers == number]), dice.random(20)
        at_knots, exact = (
            terrain.height_at(start + (end - start) * each[:, None]) for each in (knots, between)
        )
        assert np.interp(between, knots, at_knots) == approx(exact)


def test_a_void_that_lerc_keeps_in_its_mask_is_no_pit(town, tmp_path):
    def holed(heights):
        heights[19:22, 23:26] = np.nan
        return heights.astype("f4")

    def pack(tile):
        return imagecodecs.lerc_encode(np.nan_to_num(tile), masks=~np.isnan(tile))

    heights = np.pad(tifffile.imread(write_tiff(tmp_path, change=holed)), ((0, 8), (0, 0)))
    tiles = map(pack, heights.reshape(3, 16, 3, 16).swapaxes(1, 2).reshape(9, 16, 16))
    options = {"shape": (40, 48), "dtype": "f4", "tile": (16, 16), "compression": "lerc"}
    file = write_tiff(tmp_path, change=lambda _: tiles, **options)
    assert_on_the_slope(sl.World.load(town, terrain=file), 2 * 45 * 0.2)


def gdal_band(**facts):
    items = (f'<Item sample="0" role="{role}">{value}</Item>' for role, value in facts.items())
    return [(42112, "s", 0, f"<GDALMetadata>{''.join(items)}</GDALMetadata>")]


TIFFS = {
    "area": {},
    "point": {"is_point": True},
    "projected": {"code": 32632},
    "northing first": {"code": 31467, "is_point": True},
    "turned": {"code": 3035, "turn": 0.5},
    "tiled": {"tile": (16, 16), "compression": "lzw", "predictor": 3},
    "big": {"bigtiff": True, "byteorder": ">", "compression": "zstd", "rowsperstrip": 7},
    "feet": {"keys": {4099: 9002}, "change": lambda heights: heights / 0.3048},
    "feet by datum": {"keys": {4096: 6360}, "change": lambda heights: heights * 3937 / 1200},
    "scaled": {
        "tags": gdal_band(scale=0.01, offset=700, unittype="m"),
        "change": lambda heights: ((heights - 700) * 100).round().astype("u2"),
        "compression": "deflate",
        "predictor": 2,
    },
}


@pytest.mark.parametrize("options", TIFFS.values(), ids=TIFFS)
def test_every_geotiff_gives_the_same_ground(town, tmp_path, options):
    assert_on_the_slope(sl.World.load(town, terrain=write_tiff(tmp_path, **options)), 2 * GRAIN)


@pytest.mark.parametrize(
    ("name", "pack"),
    [
        (TILE, bytes),
        ("n50e010.SRTMGL3 (1).HGT", bytes),
        (f"{TILE}.gz", gzip.compress),
        (f"{TILE}.zip", bytes),
        ("any.zip", lambda data: zipped(**{f"a/{TILE}": data, f"__MACOSX/._{TILE}": b"?"})),
    ],
)
def test_a_tile_is_read_however_it_is_packed(town, tmp_path, name, pack):
    (tmp_path / name).write_bytes(pack(tile_bytes()))
    assert_on_the_slope(sl.World.load(town, terrain=tmp_path / name), 0.5 + GRAIN)


@pytest.mark.parametrize(("void", "told"), [(np.nan, ""), (-9999, ""), (0.1, "0.1"), (0, "0")])
def test_a_void_is_filled_from_its_rim(town, tmp_path, void, told):
    def holed(heights):
        heights[19:22, 23:26] = void
        return heights.astype("f4")

    tags = [(42113, "s", 0, told)] if told else []
    world = sl.World.load(town, terrain=write_tiff(tmp_path, change=holed, tags=tags))
    # No further off than the ground rises over two samples.
    assert_on_the_slope(world, 2 * 45 * 0.2)
    assert top(world, 0, 0) == approx(slope(EAST, NORTH), abs=2 * GRAIN)


def test_the_sea_is_at_0_but_a_town_may_lie_below_it(town, tmp_path):
    coast = write_tiff(tmp_path, ground=lambda east, north: (north - NORTH - 100) * 0.2)
    world = sl.World.load(town, terrain=coast)
    assert (top(world, 0, -100), top(world, 0, 400)) == (approx(0), approx(60, abs=2 * GRAIN))
    rift = write_tiff(tmp_path, ground=lambda east, north: slope(east, north) - 1200)
    assert top(sl.World.load(town, terrain=rift), 0, 0) == approx(-300, abs=2 * GRAIN)


@pytest.mark.parametrize(
    ("name", "content", "words"),
    [
        ("monaco.hgt", tile_bytes(), "only its name says where"),
        ("N49E010.hgt", tile_bytes(), "does not cover the map.*N50E010.hgt"),
        (TILE, tile_bytes()[:-6], "cut short"),
        (TILE, b"\x80\x00" * 100, "no data under 32 of 32"),
        (TILE, b"\x7f\x00" * 100, "not heights of land"),
        ("a.zip", zipped(**{TILE: tile_bytes()})[:-40], "cut short"),
        ("a.zip", zipped(**{TILE: b"", "N51E010.hgt": b""}), "holds 2"),
        ("a.asc", b"ncols 4\n", "not a .hgt"),
        ("a.tif", b"II*\0\xff\xff", "damaged"),
    ],
    ids=range(9),
)
def test_a_bad_file_is_refused_with_its_cause(town, tmp_path, name, content, words):
    (tmp_path / name).write_bytes(content)
    with pytest.raises(sl.SilklineError, match=words):
        sl.World.load(town, terrain=tmp_path / name)


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({"code": 32632, "keys": {3072: 32767}}, "no EPSG code"),
        ({"keys": {2048: 1}}, "EPSG:1, is unknown"),
        ({"code": 32632, "keys": {3072: 32633}}, "does not cover"),
        ({"keys": {4099: 9014}}, "unit, '9014'"),
        ({"change": lambda heights: np.dstack([heights] * 3).astype("u1")}, "picture in colour"),
        ({"change": lambda heights: heights.astype("c8")}, "kind of sample"),
    ],
)
def test_a_geotiff_that_is_not_supported_says_why(town, tmp_path, options, words):
    with pytest.raises(sl.SilklineError, match=words):
        sl.World.load(town, terrain=write_tiff(tmp_path, **options))


def test_a_geotiff_is_held_to_its_length_and_to_the_limit(town, tmp_path, monkeypatch):
    file = write_tiff(tmp_path)
    file.write_bytes(file.read_bytes()[:-100])
    with pytest.raises(sl.SilklineError, match="cut short"):
        sl.World.load(town, terrain=file)
    monkeypatch.setattr("silkline.levels.terrain.geotiff.MOST_BYTES", 48 * 40 * 4 - 1)
    with pytest.raises(sl.SilklineError, match="over the limit"):
        sl.World.load(town, terrain=write_tiff(tmp_path))


def test_buildings_rise_as_one_and_reach_the_ground(tmp_path):
    part = {"building:part": "yes"}
    town = write_town(
        tmp_path,
        block(0, 0, 40, building="yes", height=20),
        block(25, 25, 10, height=50, **part),
        # Two parts with no outline, one on the other.
        block(100, 0, 40, height=20, **part),
        block(125, 25, 10, min_height=20, height=50, **part),
        block(0, 100, 100, building="yes", height=4),
    )
    world = sl.World.load(town, terrain=write_tiff(tmp_path))
    for east in (0, 100):
        assert top(world, east + 5, 5) == approx(slope(EAST + east + 20, NORTH + 20) + 20, abs=0.1)
        assert top(world, east + 30, 30) == approx(top(world, east + 5, 5) + 30)
    # The hill would bury this one.
    assert top(world, 50, 150) == approx(slope(EAST + 100, NORTH + 200) + 2.5, abs=0.1)
    flat, level = sl.World.load(town)._level, world._level
    feet = level.triangles[flat.triangles[..., 2] == 0]
    assert (feet[:, 2] <= level.terrain.height_at(feet[:, :2])).all()
    assert feet[:, 2].min() == approx(slope(EAST, NORTH), abs=0.1)
    assert flat.terrain is None


def test_a_bridge_spans_a_valley_and_wide_low_water_is_the_sea(town, tmp_path):
    def valley(east, north):
        return 1.0 + (np.abs(north - NORTH - 250) - 100).clip(0) * 0.2

    flat = sl.World.load(town)
    (x, y), level = place(flat, 0, 250), flat._level
    lows = [(x - 3, y + north, 6) for north in range(-200, 200, 10)] + [(x - 1, y - 1, 0)]
    highs = np.add(lows, (6, 10, 1))
    highs[-1] = x + 1, y + 1, 6
    bridge = shapes.boxes(lows, highs)
    level.kinds = np.repeat([Kind.BUILDING, Kind.BRIDGE], [len(level.owners), len(bridge)])
    level.owners = np.append(level.owners, [99] * len(bridge))
    level.triangles = np.concatenate([level.triangles, bridge])
    # A bay, and a river that runs down to it.
    west, east = [(x + 100, y - 80, 0), (x + 190, y, 0)], [(x + 300, y + 80, 0), (x + 210, 900, 0)]
    level.water = shapes.boxes(west, east)[np.r_[:2, 12:14], :, :2]
    world = sl.World._from_level(laid_on(write_tiff(tmp_path, ground=valley), level))
    assert [top(world, 0, north) for north in (51, 250, 449)] == approx([21 + 7] * 3, abs=0.3)
    assert world._level.triangles[-12:, :, 2].min() <= 1.0
    assert (top(world, 200, 250), top(world, 200, 450)) == (approx(0), approx(21, abs=0.1))


def test_the_sea_is_level_up_to_a_steep_coast_and_in_a_narrow_cove(town, tmp_path):
    def cliff(east, _):
        return (EAST + 200.0 - east).clip(0.0)

    flat = sl.World.load(town)
    (x, y), level = place(flat, 0, 250), flat._level
    # The open sea begins 30 m up the file's slope, and a cove 20 m wide goes on to 100 m up.
    west = [(x + 170, y - 300, 0), (x + 100, y, 0)]
    east = [(x + 500, y + 300, 0), (x + 180, y + 20, 0)]
    level.sea = level.water = shapes.boxes(west, east)[np.r_[:2, 12:14], :, :2]
    terrain = laid_on(write_tiff(tmp_path, ground=cliff), level).terrain
    wet = np.random.default_rng(0).dirichlet((0.3, 0.3, 0.3), 500) @ level.water
    assert terrain.height_at(wet).max() == approx(0.0, abs=0.05)
    assert terrain.height_at((x + 60, y)) == approx(140, abs=1)


def test_a_nanometre_in_the_projection_changes_no_solid_triangle(town, hill, monkeypatch):
    exact = pyproj.Proj.__call__

    def nudged(self, x, y, inverse=False):
        return np.add(exact(self, x, y, inverse=inverse), 1e-14 if inverse else 1e-9)

    monkeypatch.setattr(pyproj.Proj, "__call__", nudged)
    other = sl.World.load(town, terrain=town.parent / "ground.tif")
    assert not np.array_equal(other.triangles, hill.triangles)
    assert [each._facts.digest for each in other.parts] == [
        each._facts.digest for each in hill.parts
    ]


def test_a_hero_spawns_standing_on_the_slope(town, hill):
    ((lon, lat),) = degrees([(EAST, NORTH + 300)])
    world = sl.World.load(town, terrain=town.parent / "ground.tif", lat=lat, lon=lon)
    assert world.spawn == approx((*place(world, 0, 300), slope(EAST, NORTH + 300) + 0.9), abs=0.1)


def test_rides_start_above_the_slope_and_know_when_they_touch_it(hill):
    route = Route("up", np.array([place(hill, *each) for each in STREET]))
    for way in (route, route.reversed()):
        ride = rider.ride(hill, sl.Tuning(), way)
        assert ride.track["position"][0, 2] - ride.street_heights[0] == approx(rider.START_HEIGHT)
        assert metrics.figures_of(ride).clean
    # Far from any building, it can only come down, and higher up than it set out from.
    bare = rider.ride(hill, sl.Tuning(), Route("bare", route.points[:1] + [[400, 0], [400, 150]]))
    assert metrics.figures_of(bare).street_touches > 0
    sent = workers.Terrain(*(getattr(hill._level, name) for name in workers.Terrain._fields))
    theirs = workers.world_of("hill", pickle.loads(pickle.dumps(sent)))
    assert np.array_equal(theirs.triangles, hill.triangles)


def test_roaming_starts_on_the_slope(hill):
    (trip,) = roaming.plan_trips(hill, 0, 1)
    state, _ = next(roaming.frames_of(hill, trip, sl.Tuning()))
    assert state.position.z - hill._level.terrain.height_at(trip.start) == approx(0.95, abs=0.2)


def test_a_racer_falls_on_the_street_under_it_and_not_at_the_goals_height(hill):
    races, ground = Races(2, hill, None, 100.0, 4, 1), hill._level.terrain.height_at
    races.start(np.arange(2), [np.random.default_rng(0)] * 2)
    goals = races.racers["goal"]
    assert goals[:, 2] == approx(ground(goals[:, :2]))
    low, high = (Vec3(*place(hill, 0, y), ground(place(hill, 0, y))) for y in (0, 550))
    goals[:] = high, low
    races.crowd.teleport([low + (0, 0, 30), high + (0, 0, 1)])
    for _ in range(10):
        races.act(np.zeros((2, 6)), (2, 6))
        races.observe()
    assert races.racers["has_fallen"].tolist() == [False, True]


def test_a_replay_finds_its_terrain_and_notices_another(tmp_path):
    (first := tmp_path / "first" / "hills").mkdir(parents=True)
    hero = sl.Swinger(sl.World.load(write_town(first.parent), terrain=write_tiff(first)))
    with sl.Recorder(hero, first.parent / "run.silk"):
        for _ in range(60):
            hero.step(sl.Input(move=(0, 1), swing=True))
    moved = first.parent.rename(tmp_path / "moved")
    replay = sl.Replay(moved / "run.silk")
    assert replay._header["level"]["terrain"] == {"file": "hills/ground.tif"}
    assert str(tmp_path) not in json.dumps(replay._header)
    assert replay.verify() is None
    shutil.rmtree(moved / "hills")
    with pytest.raises(sl.SilklineError, match=r"made on the terrain hills/ground\.tif"):
        replay.verify()
    write_tiff(moved, change=lambda heights: heights + 1)
    with pytest.raises(sl.SilklineError, match="or its terrain, has changed"):
        replay.verify()


def test_the_command_takes_terrain_and_never_draws_over_it(run, town, hill):
    file = town.parent / "ground.tif"
    code, said, _ = run("inspect", town, "--terrain", file, "--json")
    assert (code, json.loads(said)["spawn"]) == (0, approx(hill.spawn, abs=0.01))
    facts, (buildings, ground) = json.loads(said), (len(each.triangles) for each in hill.parts)
    assert (facts["triangles"], facts["terrain"]["triangles"]) == (buildings + ground, ground)
    assert f"{ground:,} of the triangles" in run("inspect", town, "--terrain", file)[1]
    assert "overwritten" in run("inspect", town, "--terrain", file, "--plot", file)[2]
    assert "none is named" in run("ride", "--terrain", file)[2]


def test_a_hill_does_not_make_low_buildings_tall_enough_to_swing_from(tmp_path):
    world = sl.World.load(
        write_town(tmp_path, block(0, 0, 9, height=5)), terrain=write_tiff(tmp_path)
    )
    assert "Nothing is tall enough" in inspection.inspect(world)["warnings"][0]
    assert inspection.plot_level(world).axes[0].texts


def test_monacos_palace_stands_near_58_m():
    tile = real_data("cities/N43E007.hgt.zip")
    world = sl.World.load(real_data("cities/monaco.osm.pbf"), terrain=tile)
    palace, sea = world.locate(lon=7.4200, lat=43.7314), world.locate(lon=7.44, lat=43.73)
    assert world._level.terrain.height_at([palace, sea]) == approx([58, 0], abs=1)
