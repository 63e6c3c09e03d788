"""`Figure`: a hero's body, posed from a `State`."""

from collections.abc import Mapping
from itertools import chain
from typing import Any

import numpy as np
from panda3d import core
from panda3d.core import Mat4, Quat

from silkline._system.files import PathLike
from silkline.animation import Animator, Pose
from silkline.animation.frames import UPRIGHT, Frame
from silkline.animation.rigs.model import Model, as_model
from silkline.animation.scarf import LINKS, Scarf
from silkline.animation.skeleton import HEIGHT, ROLES, SIDES, STANDARD
from silkline.animation.surroundings import FURTHEST
from silkline.engines.panda3d import costume
from silkline.engines.panda3d.skinning import skinned
from silkline.spatial import checks
from silkline.spatial.axes import OURS
from silkline.spatial.values import Triple, Vec3
from silkline.state import State
from silkline.world import World

BUILT_HEIGHT = HEIGHT


def _matrix(frame: Frame, joint: Vec3) -> Any:
    (a, b, c), (d, e, f), (g, h, i) = frame
    return Mat4(a, b, c, 0.0, d, e, f, 0.0, g, h, i, 0.0, *joint, 1.0)


class Figure:
    """A hero under `parent`, whose space must be that of the states it is given.

    It is Silkline's own, unless `model` is the path of a rigged glTF, GLB or VRM. `bones` names the
    bone for any role that is guessed wrongly. It has normals and needs no shader.
    """

    def __init__(
        self,
        parent: Any,
        height: float = BUILT_HEIGHT,
        model: PathLike | Model | None = None,
        bones: Mapping[str, str] | None = None,
    ) -> None:
        self.height = checks.positive(height, "height")
        worn = as_model(model, bones)
        # The name of the model's bone for each role.
        self.bones: dict[str, str] = dict(worn.bones) if worn else {}
        # Where each web starts, in the parent's space, for `RopeDrawer.update`.
        self.hands: dict[str, Triple] = dict.fromkeys(SIDES, (0.0, 0.0, 0.0))
        # The last one that `update` made.
        self.pose: Pose | None = None
        self._animator = Animator(height, worn)
        skeleton, pieces = (worn.skeleton, worn.pieces) if worn else (STANDARD, [costume.piece()])
        rests = {role: (skeleton.frames[role], skeleton.joints[role]) for role in ROLES}
        if worn is None:
            rests |= {link: (UPRIGHT, joint) for link, joint in LINKS.items()}
        transforms = [core.UserVertexTransform(name) for name in rests]
        used = set(chain.from_iterable(np.unique(piece.bones).tolist() for piece in pieces))
        self._bones = [
            (name, transforms[number], core.invert(_matrix(*rest)))
            for number, (name, rest) in enumerate(rests.items())
            if number in used
        ]
        self.root = parent.attach_new_node("figure")
        self._skin = skinned(pieces, worn.pictures if worn else {}, transforms)
        self._skin.reparent_to(self.root)
        furthest = max(float(np.linalg.norm(piece.points, axis=1).max()) for piece in pieces)
        self._skin.node().set_bounds(core.BoundingSphere((0, 0, 0), FURTHEST + furthest))
        self._skin.node().set_final(True)
        self._scarf = Scarf() if worn is None else None

    def update(self, state: State, seconds: float, world: World | None = None) -> None:
        """Give `world` if the state is a replay's, so that hands and feet find its surfaces."""
        self._animator.height = self.height
        pose = self.pose = self._animator.update(state, seconds, world)
        self.hands = dict(pose.hands)
        bones, axes, scale = pose._bones, pose._axes, self.height / BUILT_HEIGHT
        if axes is OURS:
            w, x, y, z = state.rotation
            self.root.set_pos_quat_scale(state.position[:], Quat(w, x, y, z), scale)
            # The bones are in the world's axes already.
            self._skin.set_quat(Quat(w, -x, -y, -z))
        else:
            size = scale / axes.unit
            frame = Frame(axes.right * size, axes.forward * size, axes.up * size)
            self.root.set_mat(_matrix(frame, state.position))
            self._skin.clear_transform()
            # A change of hand turns every triangle over.
            self._skin.set_two_sided(True)
        if self._scarf:
            velocity, near = state.in_axes(OURS)._own_velocity, self._animator._near
            bones = bones | self._scarf.update(*bones["chest"], velocity, near, seconds)
        for name, transform, from_rest in self._bones:
            transform.set_matrix(from_rest * _matrix(*bones[name]))

    def destroy(self) -> None:
        self.root.remove_node()
