"""Whatever a public call is given, it works or raises a `SilklineError` and changes nothing."""

import pickle
from functools import partial
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pytest
from scenes import ARCADE, DATA, FLOOR, HOLD, boxes, play

import silkline as sl
from silkline.engines import plain

JUNK = [
    *(None, True, -1, 0, 10**400, 1e300, float("nan"), float("inf"), 1j, object()),
    *("", "word", "a" * 300, "a\0b", "\ud800", b"bytes", Path("no/such/place")),
    *([], [None], [[1], [1, 2]], ["a", "b", "c"], (0, 0, 0), (1, 2, 10**400), (1j, 0, 0)),
    *({}, {1: 2}, {"word": []}, {1, 2, 3}, slice("a"), iter(())),
    *(np.array(1.0), np.zeros(0), np.ones(3), np.ones((3, 3)), np.array(["a", "b"])),
]
HERE, THERE, NORTH, STILL = (0, 0, 5), (0, 20, 10), (0, 1, 0), (0, 0, 0)
AIMING = {"origin": HERE, "target": THERE, "target_velocity": STILL, "gravity": 9, "axes": "ursina"}
BODY = {"position": HERE, "velocity": NORTH, "anchor": THERE, "tuning": ARCADE}


def setter(target, name):
    return lambda value: setattr(target, name, value)


def good_calls(world, hero, crowd, camera, replay):
    """Each public call by name, with arguments that it takes."""
    arc, axes = sl.aim(HERE, THERE, 30)[0], sl.Axes.named("panda3d")
    view, seen = camera.update(hero.state, 0.1), sl.bearing(HERE, NORTH, THERE)
    ray = {"origin": HERE, "direction": NORTH, "max_distance": 9}
    calls = [
        (sl.World.city, {"seed": 1}),
        (sl.World.from_boxes, {"lows": [HERE], "highs": [(1, 1, 9)]}),
        (sl.World.from_triangles, {"vertices": np.eye(3), "faces": [(0, 1, 2)]}),
        (sl.World.load, {"path": DATA / "tower.obj", "up": "z", "scale": 1}),
        (
            partial(sl.World.load, DATA / "block.osm"),
            {"height_property": "height", "height_unit": "m", "default_height": 9, "lat": None},
        ),
        (world.add, {"triangles": [np.eye(3)], "takes_web": True}),
        (world.remove, {"part": world.add([np.eye(3)])}),
        (world.raycast, ray),
        (world.spherecast, ray | {"radius": 1}),
        (world.trace, {"arc": arc, "radius": 0, "seconds": 1}),
        (world.is_clear, {"arc": arc, "radius": 0}),
        (sl.Input, {"move": (0, 1), "look": NORTH, "aim_at": THERE, "reel": 0, "swing": True}),
        (sl.Swinger, {"world": world, "position": HERE, "velocity": STILL, "facing": NORTH}),
        (sl.Swinger, {"world": world, "position": HERE, "tuning": ARCADE}),
        (hero.step, {"input": HOLD}),
        (hero.advance, {"seconds": 0.01, "input": HOLD, "before_tick": None}),
        (hero.attach, {"point": THERE, "length": 30, "hand": "left"}),
        (hero.move_anchor, {"point": THERE, "hand": "right", "velocity": STILL}),
        (hero.release, {"hand": "left"}),
        (hero.zip_to, {"point": THERE}),
        (hero.add_impulse, {"impulse": NORTH}),
        (hero.teleport, {"position": HERE, "velocity": STILL, "facing": NORTH}),
        (hero.predict, {"seconds": 0.1, "input": HOLD}),
        (hero.preview_anchor, {"input": HOLD}),
        (hero.restore, {"data": hero.snapshot()}),
        (hero.state.in_axes, {"axes": "ursina"}),
        (sl.Crowd, {"world": world, "positions": [HERE], "velocities": STILL, "tuning": ARCADE}),
        (sl.Crowd, {"world": world, "positions": [HERE], "facings": NORTH}),
        (crowd.step, {"ticks": 1, "threads": 1}),
        (crowd.happened, {"kind": "land"}),
        (crowd.state, {"row": 0}),
        (crowd.teleport, {"positions": HERE, "velocities": STILL, "facings": NORTH, "rows": 0}),
        (crowd.attach, {"points": THERE, "lengths": 30, "hand": "left", "rows": 0}),
        (crowd.release, {"hand": "left", "rows": 0}),
        (crowd.add_impulse, {"impulses": NORTH, "rows": 0}),
        (sl.ChaseCamera, {"world": world, "facing": NORTH, "distance": 5, "fov": 60, "lag": 0}),
        (camera.face, {"direction": NORTH}),
        (camera.turn, {"right": 1, "up": 1}),
        (camera.update, {"state": hero.state, "seconds": 0.1}),
        (camera.aim_point, {"view": view, "max_distance": 9}),
        (sl.Tuning.preset, {"name": "arcade"}),
        (sl.Tuning.load, {"path": DATA / "tuning_v1.toml"}),
        (ARCADE.save, {"path": "feel.toml"}),
        (ARCADE.replace, {"changes": {}}),
        (ARCADE.__getitem__, {"key": "body.gravity"}),
        (sl.Recorder, {"hero": hero, "path": "b.silk", "notes": None}),
        (sl.Replay, {"path": "a.silk"}),
        (replay.state_at, {"seconds": 0.1, "since": 0}),
        (replay.input_at, {"seconds": 0.1}),
        (replay.world_at, {"seconds": 0.1, "level": None}),
        (replay.verify, {"level": None}),
        (sl.aim, AIMING | {"speed": 30}),
        (sl.aim_in_time, AIMING | {"seconds": 1}),
        (sl.aim_with_apex, AIMING | {"height": 30}),
        (sl.aim_least_speed, AIMING),
        (sl.Arc, {"origin": HERE, "velocity": NORTH, "gravity": 9, "axes": "panda3d"}),
        (sl.Arc.from_angle, {"speed": 9, "degrees": 9, "origin": HERE, "heading": NORTH}),
        (arc.at, {"t": 1}),
        (arc.velocity_at, {"t": 1}),
        (arc.time_to_height, {"height": 1, "descending": True}),
        (arc.range, {"height": 1}),
        (arc.samples, {"count": 3, "seconds": 1}),
        (arc.in_axes, {"axes": "ursina"}),
        (axes.convert_point, {"point": HERE, "to": "ursina"}),
        (axes.convert_direction, {"direction": HERE, "to": "ursina"}),
        (axes.convert_quaternion, {"quaternion": (1, 0, 0, 0), "to": "ursina"}),
        (axes.convert_euler, {"degrees": HERE, "to": "ursina"}),
        (sl.facing, {"euler_degrees": HERE, "axes": "ursina"}),
        (sl.facing, {"quaternion": (1, 0, 0, 0)}),
        (sl.bearing, {"position": HERE, "forward": NORTH, "target": THERE, "axes": "panda3d"}),
        (
            lambda **options: sl.bearing(HERE, NORTH, THERE, **options).sector,
            {"sectors": 8, "ignore_height": False, "up": (0, 0, 1)},
        ),
        (seen.in_view, {"field_of_view": 90, "max_distance": 9}),
        (plain.swing_forces, BODY | {"input": HOLD}),
        (plain.rope_step, BODY | {"length": 9, "seconds": 0.01, "force": STILL}),
        (plain.lean, BODY | {"rotation": (1, 0, 0, 0), "seconds": 0.01}),
    ]
    calls += [
        (lambda value, key=key: ARCADE.replace({key: value}), {"value": ARCADE[key]})
        for key in ("body.gravity", "zip.enabled", "rope.law", "tick_rate")
    ]
    return calls + [
        (setter(target, name), {"value": getattr(target, name)})
        for target, names in (
            (hero, ("tuning", "velocity", "external_force")),
            (crowd, ("tuning", "velocities", "move", "swing", "external_forces")),
            (camera, ("world", "distance", "radius")),
        )
        for name in names
    ]


@pytest.fixture
def game(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    world = boxes(FLOOR)
    hero = sl.Swinger(world, HERE)
    with sl.Recorder(hero, "a.silk"):
        play(hero, 0.2)
    crowd, camera = sl.Crowd(world, [HERE] * 3), sl.ChaseCamera(world)
    replay = sl.Replay("a.silk")
    return SimpleNamespace(world=world, hero=hero, crowd=crowd, camera=camera, replay=replay)


def all_there_is(game):
    rows = game.crowd._store.__getstate__(), game.crowd._members.memory.tobytes()
    things = bytes(game.hero._body), game.hero.tuning, game.crowd.tuning, game.world.parts
    return *things, rows, dict(vars(game.camera)), sorted(Path().iterdir())


def test_every_argument_is_used_or_refused_and_a_refusal_changes_nothing(game):
    faults = []
    for call, good in good_calls(**vars(game)):
        game.hero.attach(THERE)
        call(**good)
        for name in good:
            before = None
            for junk in JUNK:
                before = before or all_there_is(game)
                try:
                    call(**good | {name: junk})
                    before = None
                except sl.SilklineError as error:
                    assert str(pickle.loads(pickle.dumps(error))) == str(error)
                    if all_there_is(game) != before:
                        faults.append(f"{call!r:.60}({name}={junk!r:.30}) changed something")
                except Exception as error:
                    faults.append(f"{call!r:.60}({name}={junk!r:.30}): {error!r:.90}")
    assert not faults, "\n".join(faults)


@pytest.mark.parametrize("value", [HOLD, ARCADE, sl.Arc(HERE, NORTH), sl.Axes.named("ursina")])
def test_changing_what_is_immutable_is_both_kinds_of_error(value):
    with pytest.raises(sl.SilklineError, match="immutable") as caught:
        value.reel = 1
    assert isinstance(caught.value, AttributeError)


@pytest.mark.parametrize("call", [sl.Tuning.load, sl.World.load, sl.Replay, ARCADE.save])
@pytest.mark.parametrize("name", ["a" * 300 + ".obj", "loop/a.obj", "file/a.obj", "folder.obj"])
def test_a_path_that_the_system_refuses_gives_an_os_error_of_ours(call, name, tmp_path):
    (tmp_path / "loop").symlink_to("loop")
    (tmp_path / "file").touch()
    (tmp_path / "folder.obj").mkdir()
    with pytest.raises(sl.SilklineError) as caught:
        call(tmp_path / name)
    assert isinstance(caught.value, OSError)
