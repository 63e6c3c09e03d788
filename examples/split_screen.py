"""Two players race down a street.

Left: WASD, the mouse, and its left button to swing. Right: a gamepad, or the arrows to run and
turn, right Shift to swing and right Ctrl to jump.
"""

from direct.gui.DirectFrame import DirectFrame
from direct.gui.OnscreenText import OnscreenText
from direct.showbase.ShowBase import ShowBase
from panda3d import core

from silkline.engines.panda3d import Controls, SwingRig, world_from

SKY, FINISH = (0.68, 0.83, 0.96, 1), 400
ARROWS = {"forward": "arrow_up", "back": "arrow_down", "swing": "rshift", "jump": "rcontrol"}
ARROWS |= {"turn_left": "arrow_left", "turn_right": "arrow_right"}

base = ShowBase()
base.set_background_color(SKY)
level = base.render.attach_new_node("level")


def box(corner, size, colour):
    model = base.loader.load_model("models/box")
    model.set_pos_hpr_scale(corner, (0, 0, 0), size)
    model.set_texture_off(1)
    model.set_color(*colour, 1)
    model.reparent_to(level)


for row, y in enumerate(range(-50, FINISH + 100, 50)):
    shade = 0.45 + 0.06 * (row % 2)
    box((-200, y, -1), (400, 50, 1), (1, 0.78, 0.15) if y == FINISH else (shade, shade, shade))
    box((-48, y, 0), (35, 35, 70 + row * 37 % 30), (0.9, 0.74 - 0.1 * (row % 3), 0.58))
    box((13, y, 0), (35, 35, 70 + row * 23 % 30), (0.5, 0.6 + 0.1 * (row % 3), 0.85))
sun, sky = core.DirectionalLight("sun"), core.AmbientLight("sky")
sun.direction, sun.color, sky.color = (-0.4, 0.5, -1), (0.6, 0.55, 0.45, 1), (0.6, 0.6, 0.65, 1)
for light in (sun, sky):
    base.render.set_light(base.render.attach_new_node(light))

world = world_from(level)
world.add_zone((-200, FINISH, 0), (200, FINISH + 50, 200))
host, guest = Controls(base, use_pad=False), Controls(base, keys=ARROWS, guest=True)
left = SwingRig(base, world, position=(-3, 0, 1), region=(0, 0.5, 0, 1), controls=host, name="Left")
right = SwingRig(
    base, world, position=(3, 0, 1), region=(0.5, 1, 0, 1), controls=guest, name="Right"
)
right.figure.root.set_color_scale(1.6, 0.9, 0.5, 1)
divider = DirectFrame(frameSize=(-0.01, 0.01, -1, 1), frameColor=(0, 0, 0, 1))
sign = OnscreenText("Race to the gold", pos=(0, 0.85), scale=0.08, fg=(1, 1, 1, 1), bg=(0, 0, 0, 1))
base.accept_once("silkline-enter", lambda event: sign.setText(f"{event.player.name} wins"))
base.run()
