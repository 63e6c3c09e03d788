"""Silkline in other people's games."""

import json
import math

import numpy as np
import pytest
from panda3d import bullet, core
from pytest import approx
from scenes import ARCADE, CLASSIC, PHYSICAL, G, hang, play, python

import silkline as sl
from silkline.engines import plain
from silkline.engines.bullet import BulletSwing
from silkline.engines.panda3d import meshes, world_from

URSINA = """
import json, ursina
from ursina import Entity, destroy, held_keys
from silkline.engines.ursina import SwingController
app, out = ursina.Ursina(window_type="none"), {}
Entity(scale=(900, 1, 3000), y=-0.5, collider="box")
street = Entity(scale=2, rotation_y=180)
for z in range(-500, 50, 25):
    for x in (-15, 15):
        Entity(parent=street, position=(x, 20, z), scale=(17, 40, 17), collider="box")
player = SwingController(position=(0, 0, 0), speed=7)
def frames(seconds, fps=60):
    ursina.time.dt, path = 1 / fps, []
    for _ in range(round(seconds * fps)):
        player.update()
        path.append(list(player.position))
    return path
frames(0.2)
out["standing"] = [player.grounded, player.y]
events = []
player.on_attach = lambda event: events.append(event.point.y)
player.on_land = lambda: events.append("land")
for fps in (30, 144):
    player.position = (0, 0, 0)
    held_keys["w"] = held_keys["left mouse"] = 1
    out[fps] = frames(20, fps)
    held_keys["w"] = held_keys["left mouse"] = 0
    frames(0.1)
out["events"] = events
def drop_on():
    player.position = (200, 9, 0)
    return frames(1.5)[-1][1]
ball = Entity(position=(200, 0, 0), scale=6, collider="sphere")
out["added"] = drop_on()
ball.y = 1
out["moved"] = drop_on()
ball.enabled = False
out["disabled"] = drop_on()
model = ursina.Mesh(vertices=[(-9, 0, -9), (9, 0, -9), (0, 0, 9)])
mesh = Entity(model=model, position=(200, 2, 0), collider="mesh")
out["mesh"] = drop_on()
destroy(mesh)
out["destroyed"] = drop_on()
player.rotation_y, held_keys["w"] = 90, 1
frames(1)
out["velocity"] = list(player.velocity)
print(json.dumps(out))
"""


def test_the_ursina_controller():
    result = python("-c", URSINA)
    assert result.returncode == 0, result.stderr
    out = json.loads(result.stdout.splitlines()[-1])
    assert out["standing"] == [True, approx(0, abs=1e-5)]
    for fps in ("30", "144"):
        x, y, z = np.array(out[fps]).T
        assert z[-1] > 490
        assert not (
            (np.abs(x) > 13 - 0.39)
            & (np.abs(x) < 47)
            & (y < 80)
            & (np.abs((z + 25) % 50 - 25) < 17)
        ).any()
    assert min(each for each in out["events"] if each != "land") > 28
    assert "land" in out["events"]
    heights = [out[name] for name in ("added", "moved", "disabled", "mesh", "destroyed")]
    assert heights == approx([3, 4, 0, 2, 0], abs=0.02)
    assert out["velocity"] == approx([7, 0, 0], abs=1e-4)


def test_a_world_from_a_scene_graph_follows_transforms_and_tags():
    scene = core.NodePath("scene")
    group = scene.attach_new_node("group")
    group.set_pos_hpr_scale((0, 10, 0), (90, 0, 0), (2, 2, 2))
    for tag, z in (("", 0), ("no-web", 10), ("ignore", 20)):
        holder = group.attach_new_node(tag)
        holder.set_tag("silkline", tag)
        meshes.soup("wall", [[(1, -9, z - 1), (1, 9, z - 1), (1, 0, z + 2)]]).reparent_to(holder)
    hits = [world_from(scene).raycast((0, 0, z), (0, 1, 0)) for z in (0, 20, 40)]
    assert [(round(hit.distance, 4), hit.part.takes_web) if hit else None for hit in hits] == [
        (12, True),
        (12, False),
        None,
    ]


def rigid(physics, shape, position, mass=0.0, hpr=(0, 0, 0), scale=1):
    path = core.NodePath(bullet.BulletRigidBodyNode("body"))
    path.node().add_shape(shape)
    path.node().mass = mass
    path.set_pos_hpr_scale(position, hpr, core.Vec3(scale))
    physics.attach(path.node())
    return path


def test_a_bullet_body_on_a_rope_keeps_its_energy_at_any_frame_rate():
    def swing(fps):
        physics = bullet.BulletWorld()
        physics.gravity = (0, 0, -G)
        body = rigid(physics, bullet.BulletSphereShape(0.4), (0, -math.sqrt(300), -10), mass=60)
        swinger, energies = BulletSwing(physics, body, PHYSICAL), []
        swinger.hero.attach((0, 0, 0))
        for _ in range(30 * fps):
            state = swinger.advance(1 / fps)
            energies.append(
                body.node().linear_velocity.length_squared() / 2 + G * (body.get_z() + 20)
            )
        assert energies == approx([G * 10] * len(energies), rel=0.02)
        assert np.dot(state.up, -state.position) / 20 == approx(1, abs=0.01)
        return tuple(body.get_pos())

    assert swing(30) == swing(144)


@pytest.mark.parametrize("kind", ["box", "sphere", "capsule", "hull", "mesh", "plane", "terrain"])
def test_bullets_static_shapes_are_copied(kind):
    mesh, hull, image = (
        bullet.BulletTriangleMesh(),
        bullet.BulletConvexHullShape(),
        core.PNMImage(9, 9),
    )
    mesh.add_triangle((-5, -5, 1), (5, -5, 2), (0, 5, 1))
    for corner in np.ndindex(2, 2, 2):
        hull.add_point(core.Point3(*corner) * 4 - core.Vec3(2))
    image.fill(0.8)
    shape = {
        "box": bullet.BulletBoxShape((2, 3, 1)),
        "sphere": bullet.BulletSphereShape(2),
        "capsule": bullet.BulletCapsuleShape(1, 2, bullet.ZUp),
        "hull": hull,
        "mesh": bullet.BulletTriangleMeshShape(mesh, dynamic=False),
        "plane": bullet.BulletPlaneShape((0, 0, 1), 0),
        "terrain": bullet.BulletHeightfieldShape(image, 4, bullet.ZUp),
    }[kind]
    physics = bullet.BulletWorld()
    rigid(physics, shape, (3, 4, 5), hpr=(20, 10, 0), scale=2)
    world = BulletSwing(
        physics, rigid(physics, bullet.BulletSphereShape(1), (90, 0, 90), mass=1)
    ).world
    theirs = physics.ray_test_closest((3.3, 4.2, 50), (3.3, 4.2, -50)).hit_pos
    assert world.raycast((3.3, 4.2, 50), (0, 0, -1)).point == approx(tuple(theirs), abs=0.1)


def test_bullet_does_the_colliding():
    physics = bullet.BulletWorld()
    physics.gravity = (0, 0, -G)
    rigid(physics, bullet.BulletBoxShape((50, 50, 1)), (0, 0, -1))
    body = rigid(physics, bullet.BulletSphereShape(0.2), (0, 0, 3), mass=5)
    swinger = BulletSwing(physics, body)
    for _ in range(200):
        swinger.advance(1 / 60)
    assert tuple(body.get_pos()) == approx((0, 0, 0.2), abs=0.02)


@pytest.mark.parametrize(
    "tuning",
    [PHYSICAL, ARCADE.replace({"assist.strength": 0}), CLASSIC.replace({"swing.steering": 0})],
)
def test_the_plain_functions_are_the_step(tuning):
    hero, input, tick = (
        hang(20, 50, (3, 0, 0), tuning),
        sl.Input(move=(0.3, 1)),
        1 / tuning.tick_rate,
    )
    position, velocity, rotation = hero.state.position, hero.velocity, hero.state.rotation
    for state in play(hero, 1, input):
        force = np.sum(
            list(plain.swing_forces(position, velocity, (0, 0, 0), input, tuning).values()), axis=0
        )
        move, velocity, tension = plain.rope_step(
            position, velocity, (0, 0, 0), 20, tick, tuning, force
        )
        position += move
        rotation = plain.lean(rotation, position, velocity, (0, 0, 0), tick, tuning)
        assert (*position, tension) == approx((*state.position, state.ropes[0].tension))
    assert abs(np.dot(rotation, state.rotation)) == approx(1, abs=1e-3)
