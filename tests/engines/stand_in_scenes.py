"""One script for `FirstPersonController` and for `SwingController`."""

from functools import partial

from ursina import BoxCollider, Entity, camera, curve, held_keys, mouse, raycast, scene, time
from ursina.prefabs.first_person_controller import FirstPersonController
from ursina_stage import app, block, frames, ground, run

from silkline.engines.ursina import SwingController


def stands(controller):
    ground()
    player = controller(y=1)
    frames(0.6)
    names = ("y", "grounded", "gravity", "air_time", "jumping", "height", "direction")
    return [*(getattr(player, name) for name in names), camera.world_y, camera.fov]


def starts_inside_a_floor(controller):
    block((0, -1, 0), (50, 5, 50))
    player = controller()
    frames(0.2)
    return player.y


def walks_and_turns(controller):
    ground()
    player = controller(speed=6, rotation_y=90)
    held_keys["w"] = 1
    frames(0.3)
    start = player.position
    frames(0.5)
    walked, mouse.velocity = player.position - start, (0.05, 0.5, 0)
    frames(0.1)
    return [*walked, player.rotation_y, player.camera_pivot.rotation_x, player.direction.length()]


def is_conveyed_while_it_walks(controller):
    ground()
    player = controller(speed=5)
    held_keys["d"] = 1
    frames(0.3)
    start = player.position
    frames(0.5, lambda: setattr(player, "z", player.z + 2 * time.dt))
    return player.position - start


def floats(controller):
    player = controller(y=9, gravity=0, speed=5)
    held_keys["w"] = 1
    frames(0.3)
    start = player.z
    frames(0.5)
    walked, held_keys["w"] = player.z - start, 0
    frames(0.3)
    start = player.z
    frames(0.2)
    return [player.y, walked, player.z - start, player.gravity]


def is_flown_off_the_ground(controller):
    ground()
    player = controller(gravity=0)
    frames(0.1)
    frames(0.3, lambda: setattr(player, "y", player.y + 3 * time.dt))
    return player.y


def counts_its_time_in_the_air(controller):
    player = controller(y=90, gravity=0.5)
    frames(0.4)
    return [player.air_time, player.grounded]


def meets_only_its_target(controller):
    level = Entity()
    ground(parent=level)
    block((0, 1, 2), (9, 2, 1))
    door = block((0, 1, 4), (9, 2, 1), parent=level)
    player = controller(traverse_target=level, speed=8)
    player.ignore_list.append(door)
    held_keys["w"] = 1
    frames(1)
    return [player.z > 6, player.y]


def passes_a_doorway_as_high_as_its_eye(controller):
    ground()
    block((0, 2.55, 3), (9, 1, 1))
    player = controller(speed=8)
    held_keys["w"] = 1
    frames(0.8)
    return player.z > 5


def takes_its_camera_back(controller):
    ground()
    player = controller()
    camera.x = 0.5
    frames(0.1)
    player.enabled = False
    was_free = camera.parent is scene and not player.cursor.enabled and not mouse.locked
    camera.position, camera.rotation = (9, 9, 9), (30, 30, 0)
    frames(0.1)
    player.enabled = True
    frames(0.1)
    return [was_free, camera.parent is player.camera_pivot, *camera.world_position, *camera.forward]


def touches_triggers(controller):
    ground()
    gate, coin = block((0, 1, 3), (4, 2, 1)), block((0, 1, 6), 0.5)
    player = controller(model="cube", origin_y=-0.5, collider="box", speed=5)
    fitted = player.collider.center
    player.collider = BoxCollider(player, (0, 1, 0), (1, 2, 1))
    player.ignore_list.append(gate)
    held_keys["w"] = 1
    hits = frames(1.5, lambda: [player.intersects(gate).hit, coin.intersects(player).hit])
    ray = raycast(player.position + (0, 3, 0), (0, -1, 0), ignore=player.ignore_list)
    return [*map(any, zip(*hits, strict=True)), *fitted, ray.world_point.y]


def jumps_again_in_the_air(controller):
    class Counting(controller):
        landings = 0

        def land(self):
            self.landings += 1
            super().land()

    ground()
    player = Counting(jump_height=2)
    frames(0.1)
    before = player.landings
    app.input("space")
    app.input("space up")
    first = max(frames(0.35, lambda: player.y))
    player.grounded = True
    player.jump()
    second = max(frames(1.6, lambda: player.y))
    return [round(first), round(second), player.landings > before, player.y]


def is_animated(controller):
    ground()
    player = controller()
    frames(0.1)
    block((0, 4.5, 9), (3, 1, 3))
    player.animate_position((0, 5.2, 9), duration=0.5, curve=curve.linear)
    frames(1)
    return player.position


def differs(controller):
    ground()
    lift = block((30, 0.5, 0), (4, 1, 4))
    player = controller(y=20)
    found = {"start": player.y, "speed": player.speed, "jump_height": player.jump_height}
    player.position, player.height = (30, 1, 0), 1.5
    frames(0.1)
    frames(0.25, lambda: setattr(lift, "x", lift.x + 4 * time.dt))
    found |= {"carried": player.x - 30, "eye": player.camera_pivot.y}
    player.position = (0, 90, 0)
    frames(1)
    return found | {"fall": 90 - player.y}


SCENES = [
    stands,
    starts_inside_a_floor,
    walks_and_turns,
    is_conveyed_while_it_walks,
    floats,
    is_flown_off_the_ground,
    counts_its_time_in_the_air,
    meets_only_its_target,
    passes_a_doorway_as_high_as_its_eye,
    takes_its_camera_back,
    touches_triggers,
    jumps_again_in_the_air,
    is_animated,
    differs,
]
run(
    {
        f"{play.__name__} {controller.__name__}": partial(play, controller)
        for play in SCENES
        for controller in (FirstPersonController, SwingController)
    }
)
