"""Hold W and the left mouse button. Needs the [ursina] extra."""

from ursina import Entity, Sky, Ursina, color

from silkline.engines.ursina import SwingController

app = Ursina()
solid = {"model": "cube", "collider": "box", "texture": "white_cube"}
Entity(y=-0.5, scale=(3000, 1, 3000), texture_scale=(500, 500), color=color.gray, **solid)
for z in range(0, 1200, 50):
    for x in (-30, 30):
        tint = color.hsv((z + x) * 7 % 360, 0.25, 0.9)
        Entity(position=(x, 40, z), scale=(35, 80, 35), texture_scale=(7, 20), color=tint, **solid)
Sky()
player = SwingController(position=(0, 0, 0), third_person=True)
player.on_attach = lambda event: print("web at", event.point)
app.run()
