"""A ball that Bullet moves. Hold W and the left mouse button, and let go to bowl the crates."""

from direct.showbase.ShowBase import ShowBase
from panda3d import bullet, core

import silkline as sl
from silkline.engines.bullet import BulletSwing
from silkline.engines.panda3d import Controls, RopeDrawer, place_camera

base, physics = ShowBase(), bullet.BulletWorld()
base.disable_mouse()
base.set_background_color(0.68, 0.83, 0.96)
physics.gravity = (0, 0, -20)


def rigid(shape, position, mass):
    path = base.render.attach_new_node(bullet.BulletRigidBodyNode("body"))
    path.node().add_shape(shape)
    path.node().mass = mass
    path.set_pos(position)
    physics.attach(path.node())
    return path


def box(position, size, colour, mass=0):
    half, model = core.Vec3(size) / 2, base.loader.load_model("models/box")
    model.set_pos_hpr_scale(-half, (0, 0, 0), half * 2)
    model.set_texture_off(1)
    model.set_color(*colour, 1)
    model.reparent_to(rigid(bullet.BulletBoxShape(half), position, mass))


for row, y in enumerate(range(0, 900, 50)):
    box((0, y, -1), (400, 50, 2), [0.45 + 0.06 * (row % 2)] * 3)
    for x in (-30, 30):
        box((x, y, 40), (35, 35, 80), (0.9, 0.74 - 0.1 * (row % 3), 0.58))
for x, z in ((-2, 1), (0, 1), (2, 1), (-1, 3), (1, 3), (0, 5)):
    box((x * 1.1, 45, z), 2, (0.15, 0.4 + z / 15, 0.95), mass=5)
sun, sky = core.DirectionalLight("sun"), core.AmbientLight("sky")
sun.direction, sun.color, sky.color = (-0.4, 0.5, -1), (0.6, 0.55, 0.45, 1), (0.6, 0.6, 0.65, 1)
for light in (sun, sky):
    base.render.set_light(base.render.attach_new_node(light))

body = rigid(bullet.BulletSphereShape(0.9), (0, 0, 0.9), 70)
ball = base.loader.load_model("models/smiley")
ball.set_scale(0.9)
ball.reparent_to(body)
swing = BulletSwing(physics, body)
controls, camera = Controls(base), sl.ChaseCamera(swing.world, distance=8)
webs = RopeDrawer(base.render, base.cam)


def frame(task):
    seconds = base.clock.dt
    camera.turn(*controls.turn(seconds))
    state = swing.advance(seconds, controls.read(camera.look))
    place_camera(base, camera.update(state, seconds))
    webs.update(state, seconds)
    return task.cont


base.task_mgr.add(frame)
base.accept("escape", base.userExit)
base.run()
