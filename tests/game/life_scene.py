"""Traffic on the screen. `test_living_city.py` runs it as a program, for a window of its own."""

import math

import numpy as np
from panda3d.core import Point2, Point3
from pytest import approx
from scenes import ARCADE, STANDING
from test_traffic import UP, driving, fastest, slip_to, town, wait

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
for frame in range(60):
    session.camera.turn(6.0 * (frame % 3), 0.0)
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

# The roof at the hero's feet is the bus's white, and with the setting off it is the dark street.
feet = session.state.position - UP * STANDING
toward_camera = (session.view.position - feet)._replace(z=0.0)
x, y = on_screen(feet + toward_camera * (0.7 / math.hypot(*toward_camera)))
pixel = round((y + 1) / 2 * HEIGHT), round((x + 1) / 2 * WIDTH)
with_bus = picture()[pixel].sum()
game._stored.value.living_city = False
game.apply_settings()
game.frame(0.0)
assert with_bus > 1.3 * picture()[pixel].sum()
