"""Traffic: where it drives, and what it does to the hero."""

import math
from itertools import product

import numpy as np
import pytest
import shapely
from pytest import approx
from scenes import ARCADE, CLASSIC, IDLE, STANDING, avenue, real_data

import silkline as sl
from silkline._core.collision.poses import to_local, to_world
from silkline._core.maths.quaternion import rotate
from silkline.game.life import traffic
from silkline.game.life.still import still_world
from silkline.game.session import Session
from silkline.levels import shapes
from silkline.levels.level import Carriageway, Level, Street
from silkline.levels.spawn import Spawn
from silkline.levels.terrain.ground import Terrain

NORTH, UP = sl.Vec3(0.0, 1.0, 0.0), sl.Vec3(0.0, 0.0, 1.0)
STREETS = (-70.0, 0.0, 70.0)
LOOKOUT = sl.Vec3(35.0, 35.0, 40.0 + STANDING)


def town(*boxes, width=12.0, slope=0.0, one_way=False):
    """Three streets each way, and a tower to watch from."""
    lines = [np.array([(x, y) for y in STREETS]) for x in STREETS]
    lines += [line[:, ::-1] for line in lines]
    edges = np.array([-500.0, 500.0])
    lows, highs = zip(((25, 25, -30), (45, 45, 40)), *boxes, strict=True)
    level = Level(
        triangles=shapes.boxes(lows, highs),
        owners=np.arange(len(lows)).repeat(12),
        has_ground=True,
        terrain=Terrain(edges, edges, np.tile(edges * slope, (2, 1))) if slope else None,
        spawns=[Spawn(LOOKOUT, NORTH)],
        streets=[Street(line, width) for line in lines],
        carriageways=[Carriageway(line, width, one_way and not line[1].any()) for line in lines],
    )
    return sl.World._from_level(level)


def living(world, tuning=ARCADE, **options):
    session = Session(world, tuning, **options)
    session.set_living(True)
    return session


def wait(session, seconds, input=IDLE):
    """Gives the events. It leaves out the camera, which costs more than all the rest."""
    frames = range(round(seconds * 4))
    return [
        e for _ in frames for e in session.hero.advance(0.25, input, session._before_tick).events
    ]


def driving(session):
    return [part for part in session.life.traffic.parts if part.position.z > -1000]


def watch(session, seconds):
    """Every half second, each vehicle's number, pose and floor."""
    for _ in range(2 * seconds):
        wait(session, 0.5)
        yield [(part._number, part._pose(), part.triangles[:2]) for part in driving(session)]


def check_the_rules(session, seconds):
    """No vehicle meets another or a wall, or leaves the road. Returns all their poses."""
    still, poses = still_world(session.world), []
    for vehicles in watch(session, seconds):
        plans = [shapely.MultiPoint(floor.reshape(-1, 3)).convex_hull for *_, floor in vehicles]
        for one, other in shapely.STRtree(plans).query(plans, "intersects").T:
            gap = vehicles[one][1].position.z - vehicles[other][1].position.z
            assert one == other or abs(gap) > 3
        for number, pose, floor in vehicles:
            middle = pose.position + UP
            assert still.raycast(middle, -UP).distance == approx(1, abs=0.35)
            for corner in floor.reshape(-1, 3)[[0, 1, 2, 5]] + (0, 0, 0.8):
                assert not still.raycast(middle, corner - middle, math.dist(corner, middle))
            poses.append((number, pose))
    return poses


def test_vehicles_keep_right_obey_one_way_streets_turn_and_pass_no_building():
    across_a_street = ((-10, -45, 0), (10, -25, 20))
    poses = check_the_rules(living(town(across_a_street, width=18.0, one_way=True)), 14)
    lane, on_a_straight, headings = 0.75 * 0.72 * 18 / 2, 0, {}
    for number, (place, rotation) in poses:
        east, north, _ = rotate(rotation, NORTH)
        if min(abs(east), abs(north)) < 1e-3:
            on_a_straight += 1
            middle = place - sl.Vec3(north, -east, 0.0) * lane
            street = middle.x if abs(north) > 0.5 else middle.y
            assert min(abs(street - each) for each in STREETS) < 0.02
            headings.setdefault(number, set()).add((round(east), round(north)))
            if abs(street) < 1 and abs(east) > 0.5:
                assert east > 0
    assert on_a_straight > len(poses) / 2
    assert len(headings) == math.ceil(12 * 72 / traffic.METRES_A_VEHICLE)
    assert sum(len(each) > 1 for each in headings.values()) > len(headings) / 2


def test_vehicles_lie_on_a_slope():
    normal = np.array([-0.2, 0.0, 1.0]) / math.hypot(0.2, 1.0)
    poses = check_the_rules(living(town(slope=0.2)), 3)
    assert len(poses) > 100
    for _, pose in poses:
        assert rotate(pose.rotation, UP) @ normal > math.cos(math.radians(3))


def test_traffic_crosses_a_bridge_and_keeps_off_a_pedestrian_street(tmp_path):
    places = [(0, 0), (0, 6), (0, 20), (0, 26), (8, 0), (8, 26), (3, 3), (4, 3), (4, 4)]
    nodes = [f'<node id="{n}" lon="{x}e-4" lat="{y}e-4"/>' for n, (x, y) in enumerate(places, 1)]
    ways = [
        ((1, 2), {"highway": "tertiary"}),
        ((2, 3), {"highway": "tertiary", "bridge": "yes"}),
        ((3, 4), {"highway": "tertiary"}),
        ((1, 5, 6, 4), {"highway": "pedestrian"}),
        ((7, 8, 9, 7), {"building": "yes"}),
    ]
    for number, (members, tags) in enumerate(ways, 1):
        inside = [f'<nd ref="{each}"/>' for each in members]
        inside += [f'<tag k="{key}" v="{value}"/>' for key, value in tags.items()]
        nodes.append(f'<way id="{number}">{"".join(inside)}</way>')
    (file := tmp_path / "bridge.osm").write_text(f'<osm version="0.6">{"".join(nodes)}</osm>')
    world = sl.World.load(file, detail=True)
    session, (x, y) = living(world), world.locate(lon=0.0, lat=13e-4)
    session.hero.teleport((x + 20, y, 1))
    heights = {}
    for number, pose in check_the_rules(session, 14):
        assert abs(pose.position.x - x) < 14 / 2
        heights.setdefault(number, []).append(pose.position.z)
    assert any(min(each) == 0 and max(each) > 6 for each in heights.values())


def fastest(session, length):
    life = session.life.traffic
    fleet = zip(life.parts, life._drivers, traffic.FLEET, strict=True)
    own = [(d.speed, d._room(), p) for p, d, kind in fleet if kind.length == length and d._points]
    return max(own, key=lambda each: each[:2])[2]


def slip_to(session, part, place):
    """As if the hero had got there by playing, which clears no street."""
    session.life._last_place = to_world(part._pose(), sl.Vec3(*place))
    session.hero.teleport(session.life._last_place)


@pytest.mark.parametrize(
    ("length", "roof"), [(4.4, 1.42), pytest.param(10.0, 3.0, marks=pytest.mark.slow)]
)
def test_a_rider_stays_put_round_corners(length, roof):
    session = living(town(width=18.0), ARCADE.replace({"tick_rate": 50.0}))
    wait(session, 0.5)
    slip_to(session, part := fastest(session, length), (0.0, -0.4, roof + STANDING))
    rotations = set()
    while len(rotations) < 4:
        assert session.world.time < 60
        wait(session, 1)
        place = to_local(part._pose(), session.hero.state.position)
        assert place == approx((0, -0.4, roof + STANDING), abs=0.1)
        rotations.add(part.rotation)


def test_a_hero_who_drops_onto_a_passing_van_stays_on_it():
    session = living(town(width=18.0))
    wait(session, 0.5)
    slip_to(session, van := fastest(session, 5.4), (0.0, 1.0, 2.4 + STANDING))
    assert [event.part for event in wait(session, 2) if event.kind == "land"] == [van]
    assert session.hero.state.footing == van


def test_a_hero_in_the_way_is_thrown_clear():
    session = living(town(width=18.0))
    wait(session, 0.5)
    slip_to(session, bus := fastest(session, 10.0), (0.0, 6.5, STANDING))
    assert any(event.kind == "hit" and event.part == bus for event in wait(session, 1.5))
    assert to_local(bus._pose(), session.hero.state.position).x > 1.25 + 0.4


def test_nobody_drives_into_a_hero_who_has_just_appeared():
    session = living(town())
    wait(session, 0.5)
    session.hero.teleport(place := fastest(session, 4.4).position + UP * STANDING)
    wait(session, 8)
    assert session.hero.state.position == approx(place, abs=0.02)


def test_a_hero_who_is_crushed_is_lifted_onto_the_vehicle():
    session = living(town(((5.0, -60, 0), (9, -10, 9))))
    wait(session, 0.5)
    # A van that has broken down slides sideways to the wall, and stays there.
    van, session.life.traffic._agenda = fastest(session, 5.4), []
    van.teleport((2.5, -30, 0), (1, 0, 0, 0))
    slip_to(session, van, (2.0, -0.5, STANDING))
    van.move_to((3.8, -30, 0), seconds=0.5)
    assert "crush" in [event.kind for event in wait(session, 1.75)]
    assert session.hero.state.footing == van


def test_only_a_vehicle_that_is_far_and_unheld_is_taken_away():
    session = living(town(), CLASSIC)
    wait(session, 0.5)
    life, car = session.life.traffic, fastest(session, 4.4)
    slip_to(session, car, (0.0, 0.0, 4.0))
    session.hero.attach(car.position + UP * 1.42)
    number, state = life.parts.index(car), session.hero.state
    assert state.ropes[0].part == car
    for gap, other in product((traffic.REACH - 1, traffic.REACH + 1), (number, number - 1)):
        life._places[other] = state.position + NORTH * gap
        is_spare = life._is_spare(other, state, session.world.time)
        assert is_spare == (gap > traffic.REACH and other != number)


def test_traffic_goes_by_ticks_and_not_by_frames():
    places = []
    for frame, count in ((1 / 4, 8), (1 / 40, 80)):
        session = living(town())
        for _ in range(count):
            session.hero.advance(frame, IDLE, session._before_tick)
        places.append([part.position for part in driving(session)])
    assert places[0] == places[1] != []


def test_a_level_with_no_streets_gains_no_parts():
    session = living(world := avenue())
    wait(session, 0.25)
    assert world.parts == still_world(world).parts


@pytest.mark.slow
@pytest.mark.parametrize("name", ["lower_manhattan", "berlin_miraustrasse", "monaco"])
def test_the_rules_hold_round_the_autopilot_in_real_maps(name):
    terrain = real_data("cities/N43E007.hgt.zip") if name == "monaco" else None
    world = sl.World.load(real_data(f"cities/{name}.osm.pbf"), detail=True, terrain=terrain)
    assert len(check_the_rules(living(world, autopilot=True), 60)) > 120 * len(traffic.FLEET) / 2
