"""Runs scenes one after another in one Ursina with no window, and prints what each returns."""

import json
import traceback
from types import SimpleNamespace

from panda3d.core import load_prc_file_data
from ursina import Entity, Ursina, application, camera, destroy, held_keys, mouse, scene, time

FRAME = 1 / 60

load_prc_file_data("", "audio-library-name null")
app = Ursina(window_type="none")
application.calculate_dt, time.dt, time.dt_unscaled = False, FRAME, FRAME
mouse.update = lambda: None
# `FirstPersonController` locks the mouse without asking if there is a window.
type(mouse).locked = False


def frames(seconds, each=lambda: None):
    seen = []
    for _ in range(round(seconds / FRAME)):
        app.step()
        seen.append(each())
    return seen


def block(position, scale, **options):
    return Entity(model="cube", position=position, scale=scale, collider="box", **options)


def ground(**options):
    return block((0, -0.5, 0), (400, 1, 400), **options)


def _plain(value):
    return vars(value) if isinstance(value, SimpleNamespace) else list(value)


def run(scenes):
    """`scenes` maps names to functions. One that raises gives its traceback."""
    results, furniture = {}, set(map(id, scene.entities))
    for name, play in scenes.items():
        try:
            results[name] = json.loads(json.dumps(play(), default=_plain))
        except Exception:
            results[name] = traceback.format_exc()
        held_keys.clear()
        camera.world_parent, mouse.velocity = scene, (0, 0, 0)
        made = [each for each in scene.entities if id(each) not in furniture]
        # `FirstPersonController` cannot be destroyed after its cursor.
        for entity in sorted(made, key=lambda each: not hasattr(each, "cursor")):
            if entity:
                destroy(entity)
        frames(FRAME)
    print(json.dumps(results))
