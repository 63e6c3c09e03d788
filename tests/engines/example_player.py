"""Plays an example in its window by the keys alone, and prints a report.

Run it with the example, a folder for screenshots, and then any arguments of the example's own.
"""

import json
import runpy
import sys
from pathlib import Path

from direct.showbase.ShowBase import ShowBase
from panda3d import core

# In seconds. Waiting goes in longer frames, which is quicker.
FRAME, IDLE_FRAME = 1 / 30, 1 / 10
example, folder = Path(sys.argv[1]), Path(sys.argv[2])
report = {}


class Hands:
    def __init__(self, base, names):
        self.base, self.names, self.down = base, names, set()
        self.keys = base.win.get_input_device(0)
        self.players = [names[n] for n in ("rig", "player", "swing", "left", "right") if n in names]
        # Drawing is most of the cost, so only the screenshots are drawn.
        base.win.set_active(False)

    def feet(self, number=0):
        return self.players[number].hero.state.position - (0, 0, 0.91)

    def drawn_floor(self):
        """The height of what is drawn under a point that is a step ahead of the hero's knees."""
        up, (x, y, z) = core.Vec3.up(), self.feet() + (0, 1.5, 0.5)
        start = core.Vec3.right() * x + core.Vec3.forward() * y + up * z
        ray, hits = core.CollisionNode("ray"), core.CollisionHandlerQueue()
        ray.add_solid(core.CollisionRay(core.Point3(start), -up))
        ray.from_collide_mask, ray.into_collide_mask = core.GeomNode.default_collide_mask, 0
        traverser, render = core.CollisionTraverser(), self.base.render
        traverser.add_collider(render.attach_new_node(ray), hits)
        traverser.traverse(render)
        return max(hit.get_surface_point(render).dot(up) for hit in hits.entries)

    def hold(self, keys, seconds=15, until=lambda: False):
        for name in self.down ^ (wanted := set(keys.split())):
            button = core.ButtonRegistry.ptr().find_button(name)
            way = "button_down" if name in wanted else "button_up"
            getattr(self.keys, way)(button)
            if name != "mouse1":
                getattr(self.keys, f"raw_{way}")(button)
        self.down = wanted
        frame = self.base.clock.dt = FRAME if wanted else IDLE_FRAME
        for _ in range(round(seconds / frame)):
            self.base.task_mgr.step()
            for player in self.players:
                for event in player.state.events:
                    report.setdefault("events", []).append(event.kind)
            if until():
                break

    def look(self, name):
        """Note where everyone's feet are, and take a picture."""
        report[name] = [self.feet(number) for number in range(len(self.players))]
        self.base.win.set_active(True)
        for _ in range(2):
            self.base.graphicsEngine.render_frame()
        self.base.win.save_screenshot(core.Filename.from_os_specific(str(folder / f"{name}.png")))
        self.base.win.set_active(False)


class RunningScript:
    def __getattr__(self, name):
        return getattr(sys.modules["__main__"], name)


def street(hands):
    hands.hold("w mouse1", until=lambda: report.get("events", []).count("attach") == 2)
    hands.hold("w mouse1", 0.6)


def split_screen(hands):
    left, right = hands.players
    hands.hold("w", 0.5)
    report["left runs"] = [hands.feet(0), hands.feet(1)]
    hands.hold("arrow_right", 0.2)
    report["right turns"] = [left.camera.look.x, right.camera.look.x]
    hands.hold("arrow_left", 0.2)
    hands.hold("w mouse1 arrow_up rshift", 1.5)
    hands.look("race")
    right.teleport((0, 395, 1))
    hands.hold("arrow_up", until=lambda: hands.feet(1).y > 402)
    report["sign"] = hands.names["sign"].text
    report["aspects"] = [each.cam.node().get_lens().aspect_ratio for each in hands.players]
    report["window"] = hands.base.get_aspect_ratio()


def obstacle_course(hands):
    rig, lift, train, door = (hands.names[name] for name in ("rig", "lift", "train", "door"))
    # Posing it through the waits would double the time.
    rig.show_figure = False
    for keys, is_done in (
        ("w", lambda: hands.feet().y > 10),
        ("", lambda: lift.get_z() > 11.99),
        ("w", lambda: hands.feet().y > 22),
        ("", lambda: train.get_y() > 50),
        ("", lambda: train.get_y() < 26.01),
        ("w", lambda: hands.feet().y > 34),
        ("", lambda: train.get_y() > 55.99),
        ("w", lambda: hands.feet().y > 78),
        ("", lambda: door.get_x() < 1),
        ("", lambda: door.get_x() > 4),
        ("w", lambda: hands.feet().y > 96),
        ("w mouse1", lambda: rig.state.ropes),
        ("w mouse1", lambda: hands.feet().y > 146),
        ("", lambda: rig.state.footing),
    ):
        hands.hold(keys, until=is_done)
        floor, ropes = rig.state.footing, rig.state.ropes
        met = [hands.names["sign"].text, floor and floor.owner and floor.owner.name]
        met += ["grapple point" for rope in ropes if "grapple point" in repr(rope.part)]
        report["met"] = list(dict.fromkeys(filter(None, report.get("met", []) + met)))
    rig.show_figure = True
    hands.hold("", 0.5)


def small_game(hands):
    player, lift, sign = (hands.names[name] for name in ("player", "lift", "sign"))

    def ride_the_lift():
        hands.hold("", until=lambda: lift.y > -0.5)
        hands.hold("", until=lambda: lift.y == -0.5)
        hands.hold("w", until=lambda: player.z > 10)
        hands.hold("", until=lambda: lift.y == 9.5)
        report["lift"] = player.state.footing.owner is lift, player.y
        hands.hold("w", until=lambda: player.z > 24.5)

    def jump(times):
        highest = []
        for _ in range(times):
            hands.hold("w space", 0.1, lambda: highest.append(player.y))
            hands.hold("w", 0.35, lambda: highest.append(player.y))
        return max(highest) - 10

    ride_the_lift()
    report["one jump"] = jump(1)
    hands.hold("", until=lambda: player.z < 1)
    report["first respawn"] = list(player.position)
    ride_the_lift()
    report["three presses"] = jump(3)
    hands.hold("w", until=lambda: player.z > 43)
    report["checkpoint"] = sign.text
    hands.hold("d", until=lambda: player.y < 0)
    hands.hold("", until=lambda: player.y > 0)
    report["second respawn"] = list(player.position)
    hands.hold("w", until=lambda: player.z > 45)
    hands.hold("w mouse1", 0.9)
    hands.look("swing")
    hands.hold("w mouse1", until=lambda: player.z > 152)
    hands.hold("", until=lambda: player.grounded)
    hands.hold("", 0.3)
    report["sign"], report["is rigged"] = sign.text, player.figure is not None


def run(base, *_, **__):
    base.clock.mode = core.ClockObject.M_non_real_time
    hands = Hands(base, vars(sys.modules["__main__"]))
    # A window's first events release every button.
    hands.hold("", 0.5)
    hands.look("start")
    report["drawn floor"] = hands.drawn_floor()
    globals().get(example.stem, street)(hands)
    hands.look("end")
    print(json.dumps(report))


if __name__ == "__main__":
    core.load_prc_file_data("", "audio-library-name null\nwin-size 640 360")
    ShowBase.run, sys.argv = run, [str(example), *sys.argv[3:]]
    if "ursina" in example.read_text():
        import ursina

        type(ursina.Ursina(size=(640, 360), editor_ui_enabled=False)).run = run
        # Ursina calls the `update` and `input` of the module that it was started from.
        ursina.main.__main__ = RunningScript()
    runpy.run_path(str(example), run_name="__main__")
