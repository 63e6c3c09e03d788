"""Traffic on the screen. `test_living_city.py` runs it as a program, for a window of its own."""

import numpy as np
from panda3d.core import Point2, Point3
from pytest import approx
from scenes import ARCADE, STANDING
from test_traffic import driving, fastest, slip_to, town, wait

from silkline import Vec3
from silkline._core.collision.poses import to_world
from silkline.game import app, screen
from silkline.game.life.traffic import FLEET
from silkline.game.session import Session

WIDTH, HEIGHT, FRAME = 160, 90, 1 / 70


def picture():
    game.base.task_mgr.step()
    pixels = game.base.win.get_screenshot().get_ram_image_as("RGB")
    return np.frombuffer(pixels, np.uint8).reshape(HEIGHT, WIDTH, 3).astype(int)


def on_screen(point):
    spot = Point2()
    seen = game.base.cam.get_relative_point(game.base.render, Point3(*point))
    return spot if game.base.camLens.project(seen, spot) else None


session = Session(town(width=18.0), ARCADE)
game = app.Game(session, screen.Options((WIDTH, HEIGHT), offscreen=True, quality="low"))
game.base.aspect2d.hide()
wait(session, 0.5)
slip_to(session, bus := fastest(session, FLEET[-1].length), (0.0, -2.0, 3.0 + STANDING))
game.draw_first_frame()
batches = game.stage._parts._life._batches.values()
for frame in range(30):
    session.camera.turn(12.0 * (frame % 3), 0.0)
    game.frame(FRAME)
    drawn = {
        part: batch._numbers[8 * index : 8 * index + 3]
        for batch in batches
        for index, (part, _) in enumerate(batch.shown)
    }
    for part in driving(session):
        place = part.pose_at(session.state).position
        if on_screen(place) is not None:
            assert drawn[part] == approx(place, abs=1e-3)
    assert frame < 2 or not game.stage._lighting._city.buffer.is_active()
assert len(drawn) < len(driving(session))

# The roof beside the hero is the bus's white, and with the setting off it is the dark street.
x, y = on_screen(to_world(bus.pose_at(session.state), Vec3(-0.9, -1.5, 3.0)))
pixel = round((y + 1) / 2 * HEIGHT), round((x + 1) / 2 * WIDTH)
with_bus = picture()[pixel].sum()
game._stored.value.living_city = False
game.apply_settings()
game.frame(0.0)
assert with_bus > 1.3 * picture()[pixel].sum()
