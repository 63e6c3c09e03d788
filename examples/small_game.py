"""Get to the gold roof. WASD runs, Space jumps twice, and the left mouse button swings."""

import math
import sys

from ursina import Entity, Sky, Text, Ursina, clamp, color, time

from silkline.engines.ursina import SwingController

app = Ursina()
Sky()
CUBE = {"model": "cube", "texture": "white_cube"}


def block(x, top, z, size, tint):
    place = {"position": (x, top - size[1] / 2, z), "scale": size}
    place["texture_scale"] = size[0] / 3, max(size[1:]) / 6
    return Entity(color=tint, collider="box", wall_run=False, **place, **CUBE)


block(0, 0, 0, (12, 60, 16), color.light_gray)
player = SwingController(third_person=True)
if len(sys.argv) > 1:
    player.model = sys.argv[1]
else:
    robot = Entity()
    for name, position, scale, tint in [
        ("legs", (0, 0.35, 0), (0.4, 0.7, 0.3), color.dark_gray),
        ("body", (0, 1.05, 0), (0.6, 0.7, 0.4), color.orange),
        ("head", (0, 1.62, 0), 0.36, color.white),
        ("left_hand", (-0.48, 1.1, 0.1), 0.2, color.azure),
        ("right_hand", (0.48, 1.6, 0.1), 0.2, color.azure),
    ]:
        Entity(parent=robot, name=name, position=position, scale=scale, color=tint, **CUBE)
    player.model = robot

lift = block(0, 0, 11, (6, 1, 6), color.azure)
block(0, 10, 20, (12, 70, 12), color.salmon)
clock, respawn = 0, (0, 0, 0)


def update():
    global clock
    clock += time.dt
    lift.y = clamp(5 - 7 * math.cos(clock * 0.7), 0, 10) - 0.5
    if player.y < -25:
        player.position = respawn


block(0, 13.5, 38, (12, 70, 16), color.turquoise)
has_second_jump = False


def input(key):
    global has_second_jump
    if key == "space" and player.grounded:
        has_second_jump = True
    elif key == "space" and has_second_jump and player.state.mode == "air":
        has_second_jump, player.grounded = False, True
        player.jump()


for z in range(65, 150, 28):
    for x in (-20, 20):
        block(x, 60, z, (14, 120, 18), color.hsv(z * 5 % 360, 0.3, 0.95))
block(0, 0, 190, (60, 60, 80), color.gold)
gate = {"model": "cube", "collider": "box", "zone": True, "color": color.rgba(0, 1, 0.6, 0.3)}
Entity(name="Checkpoint", position=(0, 16.5, 42), scale=(12, 6, 0.3), **gate)
Entity(name="You made it!", position=(0, 0, 190), scale=(60, 1, 80), visible=False, **gate)
sign = Text("Get to the gold roof", origin=(0, 0), y=0.42, scale=2)


def on_enter(event):
    global respawn
    sign.text, respawn = event.part.owner.name, (0, 13.5, 40)


player.on_enter = on_enter
app.run()
