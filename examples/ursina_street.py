"""Hold W and the left mouse button. Needs the [ursina] extra."""

from ursina import Entity, Sky, Ursina, color

from silkline.engines.ursina import SwingController

app = Ursina()
Entity(model="plane", scale=3000, color=color.gray, collider="box")
for z in range(0, 1200, 50):
    for x in (-30, 30):
        Entity(
            model="cube", position=(x, 40, z), scale=(35, 80, 35), texture="brick", collider="box"
        )
Sky()
player = SwingController(position=(0, 0, 0), third_person=True)
player.on_attach = lambda event: print("web at", event.point)
app.run()
