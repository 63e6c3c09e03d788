"""Hold W and the left mouse button. F1 tunes, and Escape frees the mouse."""

from direct.showbase.ShowBase import ShowBase

from silkline.engines.panda3d import SwingRig, world_from

base = ShowBase()
base.set_background_color(0.68, 0.83, 0.96)
level = base.render.attach_new_node("level")
towers = [((x, y, 0), (35, 35, 80)) for x in (-48, 13) for y in range(0, 1200, 50)]
for row, (position, size) in enumerate([((-500, -500, -1), (1000, 2000, 1)), *towers]):
    box = base.loader.load_model("models/box")
    box.set_pos_hpr_scale(position, (0, 0, 0), size)
    box.set_texture_off(1)
    box.set_color(0.45 + row % 3 * 0.2, 0.45 + row % 4 * 0.08, 0.5 + row % 2 * 0.15, 1)
    box.reparent_to(level)
rig = SwingRig(base, world_from(level), position=(0, 0, 1), panel=True)
base.accept("silkline-attach", lambda event: print("web at", event.point))
base.run()
