"""What a game can do with a `SwingRig`. The split screen is played in `test_examples`."""

import math
import pickle
from types import SimpleNamespace
from unittest.mock import Mock

import numpy as np
import pytest
from direct.actor.Actor import Actor
from direct.task.Task import TaskManager
from panda3d import core
from panda3d.bullet import BulletWorld
from pytest import approx
from scenes import real_data
from test_adapters_following import slab
from test_gamepad import Base, Pad

import silkline as sl
from silkline.engines.bullet import BulletSwing
from silkline.engines.panda3d import Controls, SwingRig, TuningPanel, place_camera, world_from
from silkline.engines.panda3d.pointer import Pointer

RUN = sl.Input(move=(0, 1))


class Stage:
    """As much of a `ShowBase` as a rig needs, with a floor and a roof in units of `unit` metres."""

    win = None

    def __init__(self, unit=1.0):
        self.render, self.task_mgr, self.sent, self.rigs = (
            core.NodePath("render"),
            TaskManager(),
            [],
            [],
        )
        self.camera = self.render.attach_new_node("camera")
        self.cam = self.camera.attach_new_node(core.Camera("cam"))
        self.camNode, self.camLens = self.cam.node(), self.cam.node().get_lens()
        self.messenger = SimpleNamespace(send=lambda name, sent: self.sent.append((name, *sent)))
        self.get_aspect_ratio, self.disable_mouse = lambda: 2.0, lambda: None
        level = self.render.attach_new_node("level")
        level.set_scale(1 / unit)
        self.floor = slab(level, "floor", (-50, -50, -1), (50, 50, 0))
        slab(level, "roof", (-50, -50, 20), (50, 90, 21))
        self.world = world_from(level, parts=[self.floor], unit=unit)

    def rig(self, position=(0, 0, 0.91), **options):
        self.rigs.append(SwingRig(self, self.world, position=position, controls=False, **options))
        return self.rigs[-1]

    def play(self, seconds, floor_speed=0.0):
        for _ in range(round(seconds * 60)):
            self.floor.set_x(self.floor.get_x() + floor_speed / 60)
            for rig in self.rigs:
                rig.update(1 / 60)

    def drawn(self, name, cam=None):
        mask = (cam or self.cam).node().camera_mask
        return [p for p in self.render.find_all_matches(f"**/{name}") if not p.is_hidden(mask)]


@pytest.fixture
def stage_of():
    made = []
    yield lambda *unit: made.append(Stage(*unit)) or made[-1]
    for rig in (rig for stage in made for rig in stage.rigs):
        rig.destroy()


@pytest.fixture
def stage(stage_of):
    return stage_of()


def hang(stage, **options):
    rig = stage.rig((0, 0, 5), **options)
    rig.hero.attach((4, 2, 20))
    stage.play(0.25)
    return rig


def web_start(stage):
    (web,) = stage.drawn("web")
    reader = core.GeomVertexReader(web.node().get_geom(0).get_vertex_data(), "vertex")
    across = [stage.render.get_relative_point(web, reader.get_data3()) for _ in range(4)]
    return np.mean(across, axis=0)


def test_the_hook_changes_what_the_hero_hears_and_not_what_the_game_gave(stage):
    rig = stage.rig()
    rig.input, rig.on_input = RUN, lambda input: input.replace(move=(input.move[1], 0))
    stage.play(0.3)
    assert (rig.state.velocity, rig.input) == (approx((9, 0, 0), abs=1e-6), RUN)
    with pytest.raises(sl.SilklineError, match="on_input must be a function"):
        rig.on_input = RUN
    rig.on_input = lambda input: True
    with pytest.raises(sl.SilklineError, match="on_input returns"):
        stage.play(0.1)


def test_a_pause_keeps_the_hero_drops_presses_and_shows_a_teleport(stage):
    rig = stage.rig()
    stage.play(0.1)
    before, rig.paused, rig.input = rig.hero.snapshot(), True, sl.Input(jump=True)
    stage.play(0.1)
    assert rig.hero.snapshot() == before
    rig.teleport((5, 0, 0.91))
    stage.play(0.02)
    assert rig.node.get_x() == 5
    rig.paused, rig.input = False, sl.Input()
    stage.play(0.1)
    assert rig.state.mode == "ground"


@pytest.mark.parametrize("scale", [0.02, 0.5, 3])
def test_a_time_scale_slows_the_hero_and_a_node_still_carries_it(stage, scale):
    rig = stage.rig()
    stage.play(0.1)
    start, rig.time_scale = rig.state.time, scale
    stage.play(1, floor_speed=5)
    assert rig.state.time - start == approx(scale, abs=1e-6)
    assert rig.node.get_x() == approx(5, abs=0.1)


def test_two_rigs_ride_one_floor_and_say_whose_each_event_is(stage):
    rigs = [stage.rig((x, 0, 0.91), name=name, camera=False) for x, name in enumerate("ab")]
    stage.play(0.1)
    stage.play(0.5, floor_speed=8)
    assert [rig.node.get_x(stage.floor) for rig in rigs] == approx([0, 1], abs=0.002)
    rigs[1].input, stage.sent[:] = sl.Input(jump=True), []
    stage.play(1 / 60)
    event = stage.sent[0][1]
    assert stage.sent == [("silkline-jump", event), ("b-jump", event)]
    assert (event.player, event) == (rigs[1], rigs[1].state.events[0])
    assert pickle.loads(pickle.dumps(event)) == event


def test_each_camera_is_shown_one_ribbon_for_a_web(stage):
    cam = stage.camera.attach_new_node(core.Camera("mine"))
    mask = core.BitMask32(cam.node().camera_mask)
    rig = hang(stage, cam=cam)
    assert math.dist(cam.get_pos(stage.render), rig.state.position) < 5
    assert stage.camera.get_pos() == (0, 0, 0)
    (mine,), (main,) = stage.drawn("web", cam), stage.drawn("web")
    assert mine != main
    stage.rigs.pop().destroy()
    assert cam.node().camera_mask == stage.camNode.camera_mask == mask


def test_a_cutscene_borrows_the_camera(stage):
    rig = stage.rig()
    chase, rig.camera = rig.camera, None
    stage.camera.set_pos(9, 9, 9)
    stage.play(0.05)
    assert stage.camera.get_pos() == (9, 9, 9)
    rig.camera = chase
    stage.play(0.05)
    assert math.dist(stage.camera.get_pos(), rig.state.position) < 5


def test_the_figure_and_the_webs_have_a_switch_each(stage):
    rig = hang(stage)
    for rig.show_figure, rig.show_webs in np.ndindex(2, 2):
        stage.play(0.02)
        drawn = len(stage.drawn("figure")), len(stage.drawn("web"))
        assert drawn == (rig.show_figure, rig.show_webs)


@pytest.mark.parametrize("unit", [0.01, 4])
def test_a_scene_in_another_unit_gives_the_same_ride(stage_of, unit):
    def ride(unit):
        stage = stage_of(unit)
        rig = stage.rig((0, 0, 0.91 / unit))
        stage.play(0.1, floor_speed=3)
        rig.input = RUN.replace(swing=True)
        stage.play(0.8, floor_speed=3)
        points = rig.state.position, rig.node.get_pos(), stage.camera.get_pos(), web_start(stage)
        return np.array([*points, rig.hands["right"], stage.sent[-1][1].point]) * unit

    assert ride(unit) == approx(ride(1), abs=0.005)


def actor():
    """A character of one joint, and the node that moves it."""
    character = core.Character("hero")
    bundle, rest = character.get_bundle(0), core.Mat4.translate_mat(0.5, 0, 1)
    skeleton = core.PartGroup(bundle, "<skeleton>")
    core.CharacterJoint(character, bundle, skeleton, "mixamorig:RightHand", rest)
    model = Actor(core.NodePath(character))
    return model, model.control_joint(None, "modelRoot", "mixamorig:RightHand")


def nodes(name):
    model = core.NodePath("model")
    return model, model.attach_new_node(name)


@pytest.mark.parametrize(
    ("make", "bones"),
    [(actor, None), (lambda: nodes("hand.R"), None), (lambda: nodes("paw"), {"right_hand": "paw"})],
)
def test_a_games_model_replaces_the_figure_and_the_web_leaves_its_hand(stage, make, bones):
    model, hand = make()
    rig = hang(stage, model=model, bones=bones)
    hand.set_pos(0.4, 0.2, 2)
    core.ClockObject.get_global_clock().tick()
    stage.play(0.02)
    assert (stage.drawn("figure"), rig.figure) == ([], None)
    assert web_start(stage) == approx(tuple(hand.get_pos(stage.render)), abs=1e-3)


def test_a_rigs_file_replaces_the_figure_and_the_web_leaves_its_hand(stage):
    rig = hang(stage, model=real_data("rigs/cesium_man.glb"))
    assert (len(stage.drawn("figure")), "right_hand" in rig.figure.bones) == (1, True)
    assert web_start(stage) == approx(rig.figure.pose.joints["right_hand"], abs=1e-3)


def test_a_model_stays_on_the_ground_as_the_bodys_height_changes(stage):
    model = core.NodePath("model")
    rig = stage.rig(model=model)
    rig.input = RUN
    stage.play(0.3)
    for height in (3, 0.9, 1.8):
        rig.hero.tuning = rig.hero.tuning.replace({"body.height": height})
        for _ in range(5):
            stage.play(1 / 60)
            assert (model.get_z(stage.render), rig.state.velocity.y) == approx((0, 9), abs=1e-3)


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({"model": 3}, "model must be"),
        ({"model": "missing.glb"}, "missing.glb"),
        ({"model": nodes("paw")[0], "bones": {"right_hand": "pew"}}, "'paw'"),
        ({"unit": 2}, "world_from made this world with unit=1"),
        ({"region": (0.5, 0, 0, 1)}, "left, right, bottom, top"),
        ({"region": (0, 1, 0, 1)}, "no window"),
        ({"cam": core.NodePath("pivot")}, "Camera's NodePath"),
        ({"camera": "mine"}, "cam="),
    ],
)
def test_a_mistake_is_named_and_leaves_nothing_in_the_scene(stage, options, words):
    before = stage.render.count_num_descendants()
    with pytest.raises(sl.SilklineError, match=words):
        stage.rig(**options)
    assert stage.render.count_num_descendants() == before


def test_a_guest_takes_a_pad_that_nobody_has_and_no_default_key():
    pads = [Pad(), Pad()]
    players = [Controls(Base(pads), guest=guest) for guest in (False, True, True)]
    pads[1].set("face_a", True)
    for controls in players:
        controls.turn(0.01)
    jumps = [controls.read((0, 1, 0)).jump for controls in players]
    keys = set(players[1].keys.values())
    for controls in players:
        controls.destroy()
    assert (jumps, keys) == ([False, True, False], {""})


def test_a_loaded_game_faces_as_it_did_and_rides_a_floor_that_was_just_put_back(stage_of):
    old, new = stage_of(0.01), stage_of(0.01)
    rig = old.rig((0, 0, 91))
    rig.input = sl.Input(look=(-1, 0, 0))
    old.play(0.1)
    loaded = new.rig((900, 0, 91))
    new.floor.set_x(300)
    loaded.load(rig.save())
    new.play(0.1)
    assert loaded.state.position == approx((30_000, 0, 91), abs=0.1)
    assert loaded.camera.look.x < -0.9


@pytest.mark.parametrize(
    ("mistake", "remedy"),
    [
        (lambda stage: SwingRig(None, stage.world), "ShowBase"),
        (lambda stage: SwingRig(stage, stage.world, controls="wasd"), "Controls"),
        (lambda stage: setattr(stage.rig(), "camera", stage.cam) or stage.play(0.1), "cam="),
        (lambda stage: Controls(None), "ShowBase"),
        (lambda stage: Controls(Base([]), keys=["x"]), "dict"),
        (lambda stage: Controls(Base([]), pad={"swing": 5}), "name of one button"),
        (lambda stage: place_camera(stage, None), "camera.update"),
        (lambda stage: TuningPanel(stage, stage.rig()), "rig.hero"),
        (lambda stage: BulletSwing(stage.world, None), "BulletWorld"),
        (lambda stage: BulletSwing(BulletWorld(), None), "BulletRigidBodyNode"),
    ],
)
def test_a_wrong_argument_is_told_its_remedy(stage, mistake, remedy):
    with pytest.raises(sl.SilklineError, match=remedy):
        mistake(stage)


def test_a_key_that_cannot_be_pressed_is_logged(caplog):
    keys = {"swing": "left mouse", "jump": "J", "zip": "arrow_up", "dive": ""}
    Controls(Base([]), keys=keys).destroy()
    assert sorted(record.args[0] for record in caplog.records) == ["J", "left mouse"]


class XWindow:
    """A move of the pointer waits until X is next asked something."""

    def __init__(self):
        self.x, self.waiting = 50, None
        self.get_x_size = self.get_y_size = lambda: 100
        self.request_properties, self.get_properties = Mock(), Mock()

    def move_pointer(self, device, x, y):
        self.waiting = x
        return True

    def get_pointer(self, device):
        self.x, self.waiting = self.waiting or self.x, None
        return SimpleNamespace(x=self.x, y=50, in_window=True)


def test_no_mouse_motion_is_lost_while_a_frame_is_drawn():
    pointer, turned = Pointer(window := XWindow()), 0
    pointer.hold(True)
    pointer.movement()
    for _ in range(6):
        window.x += 20
        turned += pointer.movement()[0]
    assert turned == 6 * 20
