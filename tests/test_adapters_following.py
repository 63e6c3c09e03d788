"""The adapters follow a game's own nodes and entities."""

import json
import random
from types import SimpleNamespace

import numpy as np
import pytest
from direct.task.Task import TaskManager
from panda3d import core
from pytest import approx
from scenes import python

import silkline as sl
from silkline.engines._watching import Watch
from silkline.engines.panda3d import SwingRig, meshes, world_from
from silkline.levels import shapes


def slab(parent, name, low=(-3, -3, -1), high=(3, 3, 0)):
    node = parent.attach_new_node(core.ModelRoot(name))
    meshes.soup("mesh", shapes.boxes(low, high)).reparent_to(node)
    return node


def rig_on(level, position=(0, 0, 0.91), **options):
    top = level.get_top()
    messenger = SimpleNamespace(send=lambda *_: None)
    base = SimpleNamespace(render=top, cam=top, task_mgr=TaskManager(), messenger=messenger)
    world, model = world_from(level, **options), core.NodePath("model")
    rig = SwingRig(base, world, position=position, model=model, camera=False, controls=False)
    rig._task.remove()
    for _ in range(6):
        rig.update(1 / 60)
    return rig


@pytest.mark.parametrize("listed", [False, True])
def test_a_door_is_a_part_that_its_node_owns_and_that_follows_it(listed):
    level = core.NodePath("level")
    slab(level, "floor")
    hinge = level.attach_new_node("hinge")
    hinge.set_pos_hpr_scale((0, 9, 0), (0, 0, 0), (-2, 1, 3))
    door = slab(hinge, "door", (-1, 0, 0), (1, 1, 1))
    assert len(world_from(level).parts) == 1
    rig = rig_on(level, parts=[door] if listed else True)

    def seen():
        rig.update(0.1)
        rig.update(0.1)
        hit = rig.hero.world.raycast((0.1, 0, 1), (0, 1, 0))
        return hit and (round(hit.distance, 3), hit.part.owner)

    assert seen() == (9, door)
    for change, expected in (
        (lambda: hinge.set_h(-90), (7, door)),
        (lambda: hinge.set_sx(4), (5, door)),
        (hinge.stash, None),
        (hinge.unstash, (5, door)),
        (lambda: door.reparent_to(level), (0, door)),
        (lambda: door.set_y(4), (4, door)),
        (door.remove_node, None),
    ):
        change()
        assert seen() == expected


def test_two_nodes_that_take_turns_are_each_seen_at_once_among_many():
    level = core.NodePath("level")
    nodes = [slab(level, "step", (-1, -1, -index - 1), (1, 1, -index)) for index in range(60)]
    nodes[1].stash()
    rig = rig_on(level, (9, 9, 9), parts=True)
    nodes[2].stash()
    rig.update(1 / 60)
    for shown, hidden in ((2, 0), (0, 2)):
        nodes[shown].unstash()
        nodes[hidden].stash()
        rig.update(1 / 60)
        assert rig.hero.world.raycast((0, 0, 1), (0, 0, -1)).part.owner == nodes[shown]


@pytest.mark.parametrize("seed", range(4))
def test_each_change_to_a_graph_is_seen_in_its_frame_however_the_nodes_are_recoloured(seed):
    dice, nodes = random.Random(seed), [core.NodePath("root")]
    for index in range(40):
        nodes.append(dice.choice(nodes).attach_new_node(str(index)))
    watch, root = Watch(), nodes.pop(0)
    for index, node in enumerate(nodes):
        watch.add(index, node)

    def looks():
        return [(n.get_pos(root), n.is_stashed(), n.get_top() == root) for n in nodes]

    def regraft(node):
        parent = dice.choice([root, *nodes])
        if not node.is_ancestor_of(parent) and parent.get_num_nodes() != node.get_num_nodes() - 1:
            node.reparent_to(parent)

    changes = [
        lambda node: node.set_x(dice.randrange(99)),
        lambda node: node.has_parent() and node.stash(),
        lambda node: node.has_parent() and node.unstash(),
        core.NodePath.detach_node,
        *[regraft] * 3,
    ]
    for _ in range(100):
        before = looks()
        dice.choice(changes)(dice.choice(nodes))
        dice.choice(nodes).set_color(dice.random(), 0, 0, 1)
        changed = {index for index, look in enumerate(looks()) if look != before[index]}
        assert changed <= set(watch.changed())
        assert watch.changed() == []


@pytest.mark.parametrize("parts", ["door", 3, [core.NodePath("elsewhere")], [None]])
def test_parts_must_be_nodes_of_the_level(parts):
    with pytest.raises(sl.SilklineError, match=r"parts .*NodePaths"):
        world_from(core.NodePath("level"), parts=parts)


@pytest.mark.parametrize("fps", [30, 60, 90, 144])
def test_a_rider_is_drawn_still_on_a_platform_through_uneven_frames(fps):
    level = core.NodePath("level")
    platform = slab(level, "platform")
    rig, time, places = rig_on(level, (2, 0, 0.91), parts=True), 0.0, []
    for seconds in np.random.default_rng(0).uniform(0.6, 1.4, 2 * fps) / fps:
        time += seconds
        platform.set_pos_hpr((0, 20 * time, 2 * np.sin(3 * time)), (50 * time, 0, 0))
        rig.update(float(seconds))
        places.append(tuple(rig.node.get_pos(platform)))
    assert np.ptp(places, axis=0).max() < 0.002


def test_a_platform_that_jumps_leaves_its_rider_and_a_web_stays_on_one_that_travels():
    level = core.NodePath("level")
    platform, airship = slab(level, "platform"), slab(level, "airship", (-3, -3, 9), (3, 3, 10))
    rig = rig_on(level, parts=True)
    platform.set_x(9)
    rig.hero.attach((1, 0, 9))
    rig.update(1 / 60)
    assert (rig.state.footing, rig.state.position.x) == (None, approx(0, abs=0.01))
    for frame in range(60):
        airship.set_y(frame / 4)
        rig.update(1 / 60)
        assert rig.state.ropes[0].anchor == approx((1, frame / 4, 9), abs=1e-4)


URSINA = """
import json, ursina
from ursina import Entity, destroy
from silkline.engines.ursina import SwingController
app, out = ursina.Ursina(window_type="none"), {}
ursina.application.calculate_dt = False
ursina.mouse.update = lambda: None
for index in range(400):
    Entity(position=(30 + index, 0, 0), collider="box")
player = SwingController(position=(2, 0, 0))
out["at once"] = len(player.hero.world.parts)
# Made after the player, so Ursina would update it after the player too.
carrier = Entity()
lift = Entity(parent=carrier, y=-0.5, scale=(8, 1, 6), collider="box")
def frames(count, fps=60):
    for frame in range(count):
        ursina.time.dt = (0.7, 1.3, 1.0)[frame % 3] / fps
        app.step()
        yield list(player.get_pos(carrier))
def rise():
    carrier.y += 4 * ursina.time.dt
    carrier.rotation_y += 40 * ursina.time.dt
def under():
    list(frames(2))
    hit = player.hero.world.raycast((0, 0, 900), (0, 0, -1))
    return hit and round(hit.point.z - carrier.y, 3)
list(frames(6))
carrier.update = rise
list(frames(6))
out["rides"] = [list(frames(fps // 2, fps)) for fps in (30, 60, 90, 144)]
out["owned"] = player.state.footing.owner is lift
carrier.update = lambda: (rise(), player.refresh_colliders())
out["rides"].append(list(frames(30)))
player.world_parent, carrier.update = carrier, rise
out["rides"].append(list(frames(30)))
player.world_parent = ursina.scene
carrier.update = lambda: setattr(lift, "scale_x", lift.scale_x + 0.01) or rise()
out["stretching"] = list(frames(30))
carrier.update = None
out["tops"] = tops = []
lift.scale_y = 0.5
tops.append(under())
carrier.enabled = False
tops.append(under())
carrier.enabled = True
tops.append(under())
player.ignore_list.append(lift)
tops.append(under())
player.ignore_list.clear()
lift.collider = ursina.BoxCollider(lift, size=(1, 4, 1))
tops.append(under())
lift.y, lift.takes_web, lift.bounce = -3, False, 0.5
player.refresh_colliders()
hit = player.hero.world.raycast((0, 0, 900), (0, 0, -1))
out["refreshed"] = [round(hit.point.z - carrier.y, 3), hit.part.takes_web]
player.position = (0, carrier.y + 3, 0)
out["bounced"] = max(player.velocity.y for _ in frames(60))
destroy(lift)
tops.append(under())
try:
    Entity(name="ice", collider="box", friction=-1)
    player.update()
except ValueError as error:
    out["error"] = str(error)
print(json.dumps(out))
"""


def test_ursinas_entities_are_followed_every_frame_among_hundreds():
    result = python("-c", URSINA)
    assert result.returncode == 0, result.stderr
    out = json.loads(result.stdout.splitlines()[-1])
    for ride in out["rides"]:
        assert np.abs(np.array(ride) - (2, 0, 0)).max() < 0.003
    # A part that is made again may slip its rider by one frame's travel.
    assert np.abs(np.array(out["stretching"]) - (2, 0, 0)).max() < 2 * np.radians(40) * 1.3 / 60
    assert out["owned"]
    assert out["at once"] == 400
    assert out["tops"] == [-0.25, None, -0.25, None, 0.5, None]
    assert out["refreshed"] == [-2, False]
    assert out["bounced"] > 3
    assert "'ice': friction" in out["error"]
