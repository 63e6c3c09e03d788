"""Roped capsules in other engines. The bodies ignore each other, and nothing has friction.

Each is stepped by one native call for many bodies. All are faster as many small worlds than as one.
"""

from functools import cache, partial

import numpy as np
from fleets import GRAVITY, HEIGHT, MASS, RADIUS, TICK

SPINE = HEIGHT - 2 * RADIUS


def centres_and_halves(boxes):
    lows, highs = boxes
    return zip(((lows + highs) / 2).tolist(), ((highs - lows) / 2).tolist(), strict=True)


class InGroups:
    def __init__(self, engine, scene, size, **options):
        starts = range(0, len(scene.positions), size)
        self.groups = [engine(scene.rows(slice(n, n + size)), **options) for n in starts]

    def step(self):
        for group in self.groups:
            group.step()

    @property
    def positions(self):
        return np.concatenate([group.positions for group in self.groups])


@cache
def bullet_mesh(world):
    from panda3d import bullet

    mesh = bullet.BulletTriangleMesh()
    for corners in world.triangles.tolist():
        mesh.add_triangle(*map(tuple, corners))
    return bullet.BulletTriangleMeshShape(mesh, False)


class Bullet:
    """It has no rope, so each body hangs from a ball joint, which is a rod."""

    def __init__(self, scene, iterations):
        from panda3d import bullet, core

        settings = "bullet-filter-algorithm groups-mask", "transform-cache 0"
        core.load_prc_file_data(
            "", "\n".join([*settings, f"bullet-solver-iterations {iterations}"])
        )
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
        if scene.boxes:
            for centre, half in centres_and_halves(scene.boxes):
                self.world.attach(add(bullet.BulletBoxShape(core.Vec3(*half)), centre, 0))
        else:
            self.world.attach(add(bullet_mesh(scene.world), (0, 0, 0), 0))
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

    def __init__(self, scene):
        import culverin as jolt

        count = len(scene.positions)
        self.world = world = jolt.PhysicsWorld(
            {
                "gravity": (0, 0, -GRAVITY),
                "max_bodies": 2 * count + 999,
                "num_threads": 1,
                "temp_allocator_size": 1 << 23,
                "max_pairs": 2048,
                "max_contact_constraints": 2048,
            }
        )
        static = {"motion": jolt.MOTION_STATIC, "friction": 0.0}
        for centre, half in centres_and_halves(scene.boxes):
            world.create_body(pos=centre, size=half, category=1, mask=2, **static)
        self.bodies, upright, hooks = [], (0.5**0.5, 0, 0, 0.5**0.5), []
        for anchor in scene.anchors.tolist():
            hooks.append(
                world.create_body(pos=anchor, size=(0.06,) * 3, category=4, mask=0, **static)
            )
            self.bodies.append(
                world.create_body(
                    pos=anchor,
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
        # Both ends of a constraint start at one point, so each body is tied there and then moved.
        for hook, body, position, velocity, anchor in zip(
            hooks, self.bodies, *scene[2:], strict=True
        ):
            length, point = float(np.linalg.norm(anchor - position)), tuple(anchor)
            world.create_constraint(
                jolt.CONSTRAINT_DISTANCE, hook, body, (point, point, 0.0, length)
            )
            world.set_position(body, *position)
            world.set_linear_velocity(body, *velocity)
        world.step(0.0)

    def step(self):
        self.world.step(TICK)

    @property
    def positions(self):
        return np.array([self.world.get_position(body) for body in self.bodies])


class MuJoCo:
    """A limited tendon, on a capsule with three slides."""

    def __init__(self, scene):
        import mujoco

        def text(vector):
            return " ".join(map(str, vector))

        city = "".join(
            f'<geom type="box" pos="{text(centre)}" size="{text(half)}" conaffinity="0"/>'
            for centre, half in centres_and_halves(scene.boxes)
        )
        slides = "".join(f'<joint type="slide" axis="{text(axis)}"/>' for axis in np.eye(3))
        capsule = f'<geom type="capsule" size="{RADIUS} {SPINE / 2}" mass="{MASS}" contype="0"/>'
        bodies = tendons = ""
        for n, (position, anchor) in enumerate(zip(scene.positions, scene.anchors, strict=True)):
            bodies += f'<site name="a{n}" pos="{text(anchor)}"/><body pos="{text(position)}">'
            bodies += f'{slides}{capsule}<site name="b{n}"/></body>'
            tendons += f'<spatial range="0 {np.linalg.norm(anchor - position)}">'
            tendons += f'<site site="a{n}"/><site site="b{n}"/></spatial>'
        model = mujoco.MjModel.from_xml_string(
            f'<mujoco><option timestep="{TICK}" gravity="0 0 {-GRAVITY}" jacobian="sparse"/>'
            f'<size memory="8M"/><default><geom condim="1"/></default>'
            f"<worldbody>{city}{bodies}</worldbody><tendon>{tendons}</tendon></mujoco>"
        )
        self.start, self.data = scene.positions, mujoco.MjData(model)
        self.data.qvel[:] = scene.velocities.ravel()
        self.step = partial(mujoco.mj_step, model, self.data)

    @property
    def positions(self):
        return self.start + self.data.qpos.reshape(-1, 3)
