"""A character that is ready to pose and draw."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from silkline._gltf.document import Document, Limits, reading
from silkline._gltf.materials import Material, read_picture
from silkline._system.files import PathLike
from silkline.animation.rigs import fitting
from silkline.animation.rigs.armature import Armature, Skin
from silkline.animation.rigs.names import from_vrm
from silkline.animation.rigs.roles import Casting, check_bones
from silkline.animation.skeleton import ROLES, Skeleton
from silkline.errors import BadValueError, SilklineError
from silkline.levels.level import MOST_BYTES, MOST_TRIANGLES
from silkline.spatial.checks import Floats

LIMITS = Limits(MOST_BYTES, MOST_TRIANGLES)
# What these add, such as swaying hair and toon shading, is left out, and the model is still whole.
VRM_EXTENSIONS = (
    "VRM",
    "VRMC_vrm",
    "VRMC_springBone",
    "VRMC_node_constraint",
    "VRMC_materials_mtoon",
    "VRMC_materials_hdr_emissiveMultiplier",
)
# All of a model's pictures together, which is 32 of the largest.
MOST_PIXELS = 1 << 29
GAMMA = 2.2


class Piece(NamedTuple):
    """Triangles of one material, at the standard height. Colours are as a screen shows them."""

    points: Floats
    normals: Floats
    colours: Floats
    faces: NDArray[np.int64]
    # For each vertex, a few bones by number, and the share of each.
    bones: NDArray[np.int64]
    weights: Floats
    material: Material | None = None
    chart: Floats | None = None


@dataclass(frozen=True)
class Model:
    skeleton: Skeleton
    pieces: list[Piece]
    # RGBA from the top row down, by a material's `image`.
    pictures: dict[int, NDArray[np.uint8]]
    # For each role that has a bone: its name, and how it was found.
    bones: dict[str, str]
    reasons: dict[str, str]
    # In its file's unit.
    height: float
    bone_count: int
    skipped: Counter[str]


def _piece(skin: Skin, followed: NDArray[np.int64]) -> Piece:
    colours = np.column_stack([skin.colours[:, :3] ** (1.0 / GAMMA), skin.colours[:, 3]])
    if skin.material.alpha_mode == "OPAQUE":
        colours[:, 3] = 1.0
    # A hand is posed in line with its forearm, so one matrix does for both.
    posed = np.array([ROLES.index(role.replace("hand", "lower_arm")) for role in ROLES])
    bones = posed[followed[skin.nodes]]
    return Piece(
        skin.points,
        skin.normals,
        colours,
        skin.faces,
        bones,
        skin.weights,
        skin.material,
        skin.chart,
    )


def _pictures(document: Document, armature: Armature) -> dict[int, NDArray[np.uint8]]:
    """A picture that cannot be had leaves its part plain, as it does in a level."""
    pictures, room = {}, MOST_PIXELS
    for image in dict.fromkeys(s.material.image for s in armature.skins if s.chart is not None):
        assert image is not None
        try:
            if room < 0:
                raise BadValueError("pictures beyond the limit for one model")
            pictures[image] = read_picture(document, image)
            room -= pictures[image].size // 4
        except SilklineError as error:
            armature.skipped[str(error).split(". ")[0]] += 1
    return pictures


def load_model(path: PathLike, bones: Mapping[str, str] | None = None) -> Model:
    given = check_bones(bones)
    # Numbers too large to work with are then a complaint, and not a warning and a mangled model.
    with (
        reading(path, LIMITS, VRM_EXTENSIONS) as document,
        np.errstate(all="raise", under="ignore"),
    ):
        armature = Armature(document)
        casting = Casting(armature, from_vrm(document), given)
        height = fitting.stand_up(armature, casting)
        fitting.close_fists(armature, casting.roles)
        followed = fitting.followed_roles(armature, casting.roles)
        return Model(
            skeleton=fitting.measure(armature, casting.roles, followed),
            pieces=[_piece(skin, followed) for skin in armature.skins],
            pictures=_pictures(document, armature),
            bones={role: armature.names[node] for role, node in casting.roles.items()},
            reasons=casting.reasons,
            height=height,
            bone_count=len(armature.bones),
            skipped=armature.skipped,
        )


def is_skinned(path: PathLike) -> bool:
    """Whether it is a glTF with a skin. A file that cannot be read is not."""
    try:
        with reading(path, LIMITS, VRM_EXTENSIONS) as document:
            return bool(document.all("skins"))
    except SilklineError:
        return False


def as_model(model: PathLike | Model | None, bones: Mapping[str, str] | None) -> Model | None:
    if model is not None and not isinstance(model, Model):
        return load_model(model, bones)
    if bones:
        raise BadValueError("bones is for a model's file, and none is named. Give model too.")
    return model
