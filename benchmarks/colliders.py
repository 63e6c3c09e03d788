"""What following 3,000 still colliders adds to a frame, against Ursina's own pass over them."""

import statistics
import time

import ursina
from common import show

from silkline.engines.ursina import SwingController

COLLIDERS, FRAMES = 3000, 40


def cpu_milliseconds(work):
    start = time.process_time()
    work()
    return (time.process_time() - start) * 1e3


app = ursina.Ursina(window_type="none")
ursina.mouse.update = lambda: None
for index in range(COLLIDERS):
    ursina.Entity(position=(index % 60 * 2, -0.5, index // 60 * 2), collider="box")
player = SwingController(ignore=True)
theirs, ours = [], []
for _ in range(FRAMES):
    # Ursina 8 tells every entity where the camera is, which makes each look changed.
    ursina.camera.x += 1
    theirs.append(cpu_milliseconds(app.step))
    ours.append(cpu_milliseconds(lambda: player._colliders.update(1 / 60)))
show("Following them", statistics.median(ours), "ms", "Ursina's", statistics.median(theirs))
