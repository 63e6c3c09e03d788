from panda3d import bullet, core

import silkline as sl
from silkline.engines.bullet import BulletSwing

physics, scene = bullet.BulletWorld(), core.NodePath("scene")
physics.gravity = (0, 0, -20)
for x, mass, half_size in ((-30, 0, (17, 900, 90)), (30, 0, (17, 900, 90)), (0, 70, 0.4)):
    body = scene.attach_new_node(bullet.BulletRigidBodyNode("box"))
    body.node().add_shape(bullet.BulletBoxShape(core.Vec3(half_size)))
    body.node().mass = mass
    body.set_x(x)
    physics.attach(body.node())

swing = BulletSwing(physics, body)
for _ in range(600):
    for event in swing.advance(1 / 60, sl.Input(move=(0, 1), swing=True)).events:
        print(event.kind, "with the body at", body.get_pos())
