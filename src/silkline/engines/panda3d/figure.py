"""`Figure`: a hero's body, posed from a `State`."""

from collections.abc import Mapping
from typing import Any

from panda3d.core import Mat4, Quat

from silkline._system.files import PathLike
from silkline.animation import Animator, Pose
from silkline.animation.frames import UPRIGHT
from silkline.animation.rigs.model import Model, as_model
from silkline.animation.scarf import LINKS, Scarf
from silkline.animation.skeleton import HEIGHT, ROLES, SIDES, STANDARD
from silkline.animation.surroundings import FURTHEST
from silkline.engines.panda3d import costume
from silkline.engines.panda3d._nodes import check_alive, check_node
from silkline.engines.panda3d.skin import Skin
from silkline.spatial import checks
from silkline.spatial.axes import OURS
from silkline.spatial.values import Triple
from silkline.state import State
from silkline.world import World

BUILT_HEIGHT = HEIGHT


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
        check_node(parent, "parent", "base.render")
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
        self._names = list(rests)
        self._skin = Skin(pieces, worn.pictures if worn else {}, list(rests.values()), FURTHEST)
        self.root = parent.attach_new_node("figure")
        self._skin.path.reparent_to(self.root)
        self._scarf = Scarf() if worn is None else None

    def update(self, state: State, seconds: float, world: World | None = None) -> None:
        """Give `world` if the state is a replay's, so that hands and feet find its surfaces."""
        check_alive(self.root, "Figure")
        self._animator.height = self.height
        pose = self.pose = self._animator.update(state, seconds, world)
        self.hands = dict(pose.hands)
        bones, axes, scale = pose._bones, pose._axes, self.height / BUILT_HEIGHT
        if axes is OURS:
            w, x, y, z = state.rotation
            self.root.set_pos_quat_scale(state.position[:], Quat(w, x, y, z), scale)
            # The bones are in the world's axes already.
            self._skin.path.set_quat(Quat(w, -x, -y, -z))
        else:
            size = scale / axes.unit
            right, ahead, up = axes.right * size, axes.forward * size, axes.up * size
            self.root.set_mat(Mat4(*right, 0, *ahead, 0, *up, 0, *state.position, 1))
            self._skin.path.clear_transform()
            # A change of hand turns every triangle over.
            self._skin.path.set_two_sided(True)
        if self._scarf:
            velocity, near = self._animator._velocity, self._animator._near
            bones = bones | self._scarf.update(*bones["chest"], velocity, near, seconds)
        self._skin.update([bones[name] for name in self._names])

    def destroy(self) -> None:
        self.root.remove_node()
