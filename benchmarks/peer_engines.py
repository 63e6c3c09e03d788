"""Roped capsules in other engines. The bodies ignore each other, and nothing has friction.

Each is stepped by one native call for all its bodies, on one thread, with no Python in between.
"""

import numpy as np
from fleets import GRAVITY, HEIGHT, MASS, RADIUS, TICK

SPINE = HEIGHT - 2 * RADIUS


def centres_and_halves(boxes):
    lows, highs = boxes
    return zip(((lows + highs) / 2).tolist(), ((highs - lows) / 2).tolist(), strict=True)


class Bullet:
    """It has no rope, so each body hangs from a ball joint, which is a rod."""

    def __init__(self, scene, as_mesh=False):
        from panda3d import bullet, core

        self.world = bullet.BulletWorld()
        self.world.set_gravity((0, 0, -GRAVITY))
        self.world.set_force_update_all_aabbs(False)
        root = core.NodePath("root")

        def add(shape, position, mask):
            node = bullet.BulletRigidBodyNode("body")
            node.add_shape(shape)
            node.set_friction(0)
            path = root.attach_new_node(node)
            path.set_pos(*position)
            node.set_into_collide_mask(core.BitMask32.bit(mask))
            return node

        self.world.set_group_collision_flag(0, 1, True)
        self.world.set_group_collision_flag(0, 0, False)
        self.world.set_group_collision_flag(1, 1, False)
        if scene.boxes and not as_mesh:
            for centre, half in centres_and_halves(scene.boxes):
                self.world.attach(add(bullet.BulletBoxShape(core.Vec3(*half)), centre, 0))
        else:
            mesh = bullet.BulletTriangleMesh()
            for corners in scene.world.triangles.tolist():
                mesh.add_triangle(*map(tuple, corners))
            self.world.attach(add(bullet.BulletTriangleMeshShape(mesh, False), (0, 0, 0), 0))
        capsule, self.bodies = bullet.BulletCapsuleShape(RADIUS, SPINE), []
        for position, velocity, anchor in zip(*scene[2:], strict=True):
            node, rope = add(capsule, position, 1), anchor - position
            node.set_mass(MASS)
            node.set_deactivation_enabled(False)
            node.set_linear_velocity(core.Vec3(*velocity))
            node.set_angular_velocity(core.Vec3(*np.cross(velocity, rope) / (rope @ rope)))
            self.world.attach(node)
            self.world.attach(bullet.BulletSphericalConstraint(node, core.Point3(*rope)))
            self.bodies.append(node)

    def step(self):
        self.world.do_physics(TICK, 0)

    @property
    def positions(self):
        return np.array([node.get_transform().get_pos() for node in self.bodies])


class Jolt:
    """A distance constraint from 0 to the length, on a capsule that cannot turn."""

    def __init__(self, scene, as_mesh=False):
        import culverin as jolt

        count = len(scene.positions)
        self.world = world = jolt.PhysicsWorld(
            {"gravity": (0, 0, -GRAVITY), "max_bodies": 2 * count + 999, "num_threads": 1}
        )
        static = {"motion": jolt.MOTION_STATIC, "friction": 0.0}
        for centre, half in centres_and_halves(scene.boxes):
            world.create_body(pos=centre, size=half, category=1, mask=2, **static)
        self.bodies, upright, hooks = [], (0.5**0.5, 0, 0, 0.5**0.5), []
        for position, anchor in zip(scene.positions.tolist(), scene.anchors.tolist(), strict=True):
            hooks.append(
                world.create_body(pos=anchor, size=(0.06,) * 3, category=4, mask=0, **static)
            )
            self.bodies.append(
                world.create_body(
                    pos=position,
                    rot=upright,
                    size=(SPINE / 2, RADIUS),
                    shape=jolt.SHAPE_CAPSULE,
                    mass=MASS,
                    category=2,
                    mask=1,
                    friction=0.0,
                    allowed_dofs=7,
                )
            )
        world.step(0.0)
        lengths = np.linalg.norm(scene.anchors - scene.positions, axis=1).tolist()
        for hook, body, length, velocity in zip(
            hooks, self.bodies, lengths, scene.velocities, strict=True
        ):
            world.create_constraint(jolt.CONSTRAINT_DISTANCE, hook, body, (0.0, length))
            world.set_linear_velocity(body, *velocity)

    def step(self):
        self.world.step(TICK)

    @property
    def positions(self):
        return np.array([self.world.get_position(body) for body in self.bodies])


class MuJoCo:
    """A limited tendon, on a capsule with three slides. Small models step faster than one large."""

    def __init__(self, scene, bodies_a_model=64):
        import mujoco

        def text(vector):
            return " ".join(map(str, vector))

        city = "".join(
            f'<geom type="box" pos="{text(centre)}" size="{text(half)}" contype="1" conaffinity="0"/>'
            for centre, half in centres_and_halves(scene.boxes)
        )
        slides = "".join(f'<joint type="slide" axis="{text(axis)}"/>' for axis in np.eye(3))
        capsule = f'<geom type="capsule" size="{RADIUS} {SPINE / 2}" mass="{MASS}" contype="0"/>'
        self.start, self.models, self.step_model = scene.positions, [], mujoco.mj_step
        for first in range(0, len(scene.positions), bodies_a_model):
            rows, bodies, tendons = slice(first, first + bodies_a_model), "", ""
            for n, (position, anchor) in enumerate(
                zip(scene.positions[rows], scene.anchors[rows], strict=True)
            ):
                bodies += f'<site name="a{n}" pos="{text(anchor)}"/><body pos="{text(position)}">'
                bodies += f'{slides}{capsule}<site name="b{n}"/></body>'
                tendons += f'<spatial range="0 {np.linalg.norm(anchor - position)}">'
                tendons += f'<site site="a{n}"/><site site="b{n}"/></spatial>'
            model = mujoco.MjModel.from_xml_string(
                f'<mujoco><option timestep="{TICK}" gravity="0 0 {-GRAVITY}" jacobian="sparse"/>'
                f'<size memory="4M"/><default><geom condim="1"/></default>'
                f"<worldbody>{city}{bodies}</worldbody><tendon>{tendons}</tendon></mujoco>"
            )
            data = mujoco.MjData(model)
            data.qvel[:] = scene.velocities[rows].ravel()
            self.models.append((model, data))

    def step(self):
        for model, data in self.models:
            self.step_model(model, data)

    @property
    def positions(self):
        return self.start + np.concatenate([data.qpos for _, data in self.models]).reshape(-1, 3)
