"""What a game can do with a `SwingController`, beyond `FirstPersonController`'s ways."""

import json
import math
import os
import tempfile
from pathlib import Path
from types import SimpleNamespace

from ursina import Entity, Vec3, application, camera, destroy, held_keys, scene, time
from ursina_stage import app, block, frames, ground, run

import silkline as sl
from silkline.engines.ursina import SwingController

RIGS = Path(os.environ["SILKLINE_DATA"]) / "rigs"


def is_drawn(name):
    return any(not path.is_hidden() for path in scene.find_all_matches(f"**/{name}"))


def hanging(**options):
    block((0, 20, 0), (40, 1, 40))
    player = SwingController(y=5, third_person=True, **options)
    frames(0.05)
    player.hero.attach((3, 0, 19.5))
    frames(0.3)
    return player


def hook():
    ground()
    player = SwingController(on_input=lambda input: input.replace(move=(1, 0)), speed=4)
    held_keys["w"] = 1
    frames(0.3)
    hooked, player.on_input = player.velocity, lambda input: None
    frames(0.4)
    return [*hooked, *player.velocity]


def pause_and_time_scale():
    ground()
    player = SwingController(speed=4)
    held_keys["w"] = 1
    frames(0.3)
    gone = []
    for player.paused, player.time_scale in ((True, 1), (False, 0), (False, 0.25), (False, 2)):
        start = player.z
        if not gone:
            app.input("space")
            app.input("space up")
        highest = max(frames(0.25, lambda: player.y))
        gone += [player.z - start, highest]
    return gone


def keys():
    ground()
    player = SwingController()
    del player.keys["jump"], player.move_keys["forward"]
    held_keys["space"] = held_keys["w"] = 1
    frames(0.2)
    still = player.position
    player.jump()
    frames(0.1)
    return [*still, player.y > 0.5]


def own_camera():
    ground()
    camera.position, camera.rotation = (0, 30, 0), (90, 90, 0)
    player = SwingController(camera=False, speed=4)
    held_keys["w"] = 1
    frames(0.3)
    return [*player.velocity, *camera.world_position, is_drawn("figure"), player.cursor.enabled]


def switches():
    player, seen = hanging(), []
    for player.show_figure, player.show_webs in ((False, True), (True, False), (True, True)):
        frames(0.05)
        seen += [is_drawn("figure"), is_drawn("web")]
    return seen


def whose_events():
    ground()
    players, heard = [SwingController(x=x, y=x, camera=False) for x in (1, 3)], []
    for player in players:
        player.on_land = lambda event: heard.append([players.index(event.player), event.point.x])
    frames(0.7)
    return heard


def units():
    def ride(unit):
        size = 1 / unit
        lift = block((0, -0.5 * size, 0), Vec3(9, 1, 9) * size)
        lift.update = lambda: setattr(lift, "x", lift.x + 3 * size * time.dt)
        roof = block((0, 20 * size, 30 * size), Vec3(60, 1, 60) * size)
        player = SwingController(z=size, unit=unit, third_person=True, speed=6 * size)
        frames(0.1)
        held_keys["w"] = held_keys["left mouse"] = 1
        frames(1)
        points = player.position, player.velocity, camera.world_position, player.hands["right"]
        points += (Vec3(*player.state.ropes[0].anchor), Vec3(player.height, player.jump_height, 0))
        held_keys.clear()
        for each in (lift, roof, player):
            destroy(each)
        return [number * unit for point in points for number in point]

    return [ride(1), ride(0.01)]


def own_model():
    body = Entity()
    Entity(parent=body, model="cube", origin_y=-0.5)
    hand = Entity(parent=body, position=(0.6, 1.9, 0), name="RightHand")
    player = hanging(model=body)
    lean = math.dist(body.up.normalized(), player.state.up)
    found = [is_drawn("figure"), math.dist(player.hands["right"], hand.world_position), lean]
    ground()
    player.position = (0, 0, 0)
    frames(0.1)
    for height in (3, 0.6, 2):
        player.height = height
        found.append(max(frames(0.1, lambda: abs(body.world_y))))
    return [*found, player.hero.tuning.body.radius]


def rig():
    application.asset_folder, folder = RIGS, application.asset_folder
    player = hanging(model="cesium_man.glb")
    application.asset_folder = folder
    hand = Vec3(*player.hands["right"]) - Vec3(*player.state.position)
    return [len(scene.find_all_matches("**/figure")), player.figure.bones != {}, hand.y > 0.4]


def zone():
    ground()
    gate, heard = block((0, 1, 3), (4, 2, 0.2), zone=True, rotation_y=20), []
    player = SwingController()
    player.on_enter = player.on_leave = lambda event: heard.append(
        [event.kind, event.part.owner is gate]
    )
    held_keys["w"] = 1
    frames(0.8)
    return heard


def lifted_out():
    ground()
    for y in range(3):
        block((20, y + 0.5, 0), (3, 1, 3))
    Entity(model="plane", position=(0, 0, 2000), scale=3000, collider="box")
    block((-20, 0, 0), 20)
    player, heights = SwingController(), []
    for place in ((20, 0.2, 0), (0, 0, 2000), (-20, 0.1, 0)):
        player.position = place
        frames(0.2)
        heights.append(player.y)
    return heights


def nudged_on_a_web_and_recorded():
    player = hanging()
    with tempfile.TemporaryDirectory() as folder:
        with sl.Recorder(player.hero, path := Path(folder) / "run.silk"):
            frames(0.1, lambda: setattr(player, "z", player.z + 0.1))
        found = [player.z, len(player.state.ropes), sl.Replay(path).verify() is None]
    player.z += 5
    frames(0.02)
    return [*found, len(player.state.ropes)]


def mistakes():
    said, count = [], len(scene.entities)
    for options in (
        {"model": "missing.glb"},
        {"model": "cube", "bones": {"right_hand": "paw"}},
        {"unit": 0},
        {"gravity": -1},
        {"time_scale": -1},
        {"region": (0, 640, 0, 480)},
    ):
        try:
            SwingController(**options)
        except sl.SilklineError as error:
            said.append(str(error))
    frames(0.02)
    return [said, len(scene.entities) - count, camera.parent is scene, is_drawn("silkline")]


def loaded_before_the_first_frame():
    player = hanging(rotation_y=120)
    saved, place = json.dumps(player.save()), player.position
    seen = []
    for is_hero in (False, True):
        destroy(player)
        player = SwingController(paused=True)
        (player.hero if is_hero else player).load(json.loads(saved))
        frames(0.02)
        seen += [(player.position - place).length(), len(player.state.ropes), player.rotation_y]
    return seen


def loaded_on_a_lift():
    lift = block((0, 9.5, 0), (4, 1, 4))
    player = SwingController(y=10)
    frames(0.1)
    saved = player.save()
    lift.x = 50
    player.load(saved)
    frames(0.1)
    return player.position


def built_round_the_feet():
    ground()
    player, heights = SwingController(), []
    for size in (1, 30):
        player.position = 0, 0, 0
        frames(0.05)
        made = block((0, size / 2, 0), size)
        heights.append(frames(0.05, lambda: player.y)[-1])
        destroy(made)
    return heights


def alike_blocks():
    blocks = [block((x, -0.5, 0), 1) for x in (0, 3)] + [block((6, -0.5, 0), 1, friction=0.5)]
    world = SwingController().hero.world
    shapes = len({part._facts.shape for part in world.parts})
    destroy(blocks[0])
    frames(0.05)
    hits = [world.raycast((x, 0, -5), (0, 0, 1)) for x in (0, 3, 6)]
    return [shapes, hits[0], [hit.part.friction for hit in hits[1:]]]


def wrong_settings():
    ground()
    said = []
    for options in (
        {"keys": {"swng": "x"}},
        {"keys": {"swing": ["x", "y"]}},
        {"keys": {"shoot": "x", "swing": None}},
        {"move_keys": ["w"]},
        {"mouse_sensitivity": 40},
        {"ignore_list": None},
        {"traverse_target": None},
        {"on_input": lambda: None},
        {"position": (math.nan, 0, 0)},
        {"camera": camera},
    ):
        try:
            destroy(SwingController(**options))
        except sl.SilklineError as error:
            said.append(str(error))
    player = SwingController(on_land=5)
    for call in (
        lambda: player._tell(SimpleNamespace(kind="land")),
        lambda: player.keys.update(jumpp="x") or player.update(),
    ):
        try:
            call()
        except sl.SilklineError as error:
            said.append(str(error))
    return said


SCENES = [
    hook,
    pause_and_time_scale,
    keys,
    own_camera,
    switches,
    whose_events,
    units,
    own_model,
    rig,
    zone,
    lifted_out,
    nudged_on_a_web_and_recorded,
    mistakes,
    loaded_before_the_first_frame,
    loaded_on_a_lift,
    built_round_the_feet,
    alike_blocks,
    wrong_settings,
]
run({play.__name__: play for play in SCENES})
