"""Builds rigged characters out of boxes, as different tools would save them."""

import io
import math

import numpy as np
from gltf_files import Gltf
from PIL import Image

from silkline.levels import shapes

PARTS = ["shoulder", "upper_arm", "lower_arm", "hand", "upper_leg", "lower_leg", "foot", "toe"]
# Each tool's names: the trunk's, a pattern for a limb's, its word for each side, and the parts.
NAMINGS = {
    "mixamo": ("mixamorig:{}", "Hips Spine Spine2 Neck Head", "mixamorig:{side}{}", "Left Right",
               "Shoulder Arm ForeArm Hand UpLeg Leg Foot ToeBase"),
    "three.js": ("mixamorig{}", "Hips Spine Spine2 Neck Head", "mixamorig{side}{}", "Left Right",
                 "Shoulder Arm ForeArm Hand UpLeg Leg Foot ToeBase"),
    "biped": ("Bip01 {}", "Pelvis Spine Spine1 Neck Head", "Bip01 {side} {}", "L R",
              "Clavicle UpperArm Forearm Hand Thigh Calf Foot Toe0"),
    "vroid": ("J_Bip_C_{}", "Hips Spine Chest Neck Head", "J_Bip_{side}_{}", "L R",
              "Shoulder UpperArm LowerArm Hand UpperLeg LowerLeg Foot ToeBase"),
    "daz": ("{}", "hip abdomen chest neck head", "{side}{}", "l r",
            "Collar Shldr ForeArm Hand Thigh Shin Foot Toe"),
    "smpl": ("{}", "pelvis spine1 spine3 neck head", "{side}_{}", "left right",
             "collar shoulder elbow wrist hip knee ankle foot"),
    "french": ("{}", "bassin dos torse cou tête", "{}.{side}", "G D",
               "épaule bras avant-bras main cuisse tibia pied orteil"),
    "numbered": ("Bone.{}", "001 002 003 004 005", "Bone.{side}{}", "1 2",
                 "01 02 03 04 05 06 07 08"),
}  # fmt: skip
TRUNK = {"hips": 0.98, "spine": 1.12, "chest": 1.3, "neck": 1.5, "head": 1.58}
RED = (255, 0, 0)


def names_of(naming):
    pattern, trunk, limb, sides, parts = NAMINGS[naming]
    names = {role: pattern.format(name) for role, name in zip(TRUNK, trunk.split(), strict=True)}
    for side, word in zip(("left", "right"), sides.split(), strict=True):
        for part, name in zip(PARTS, parts.split(), strict=True):
            names[f"{side}_{part}"] = limb.format(name, side=word)
    return names


def _bones(droop, has_loose_feet, has_twists):
    """The parent, start and end of each. Y is up, and it faces +Z, with its left at +X."""
    heights, bones = [*TRUNK.values(), 1.75], {"root": (None, (0, 0, 0), None)}
    for number, role in enumerate(TRUNK):
        bones[role] = list(bones)[-1], (0, heights[number], 0), (0, heights[number + 1], 0)
    for side, x in (("left", 1), ("right", -1)):
        way = np.array([x * math.cos(math.radians(droop)), -math.sin(math.radians(droop)), 0])
        arm = [(0.05 * x, 1.45, 0), *((0.19 * x, 1.45, 0) + way * n for n in (0, 0.28, 0.54, 0.7))]
        leg = [
            (0.1 * x, y, z) for y, z in ((0.92, 0), (0.5, 0), (0.09, 0), (0.05, 0.1), (0.05, 0.17))
        ]
        for parent, parts, points in (("chest", PARTS[:4], arm), ("hips", PARTS[4:], leg)):
            for number, part in enumerate(parts):
                start, end, role = *np.array(points[number : number + 2]), f"{side}_{part}"
                bones[role] = "root" if part == "foot" and has_loose_feet else parent, start, end
                parent = role
                if has_twists and part.startswith(("upper", "lower")):
                    bones[role] = bones[role][0], start, (start + end) / 2
                    bones[parent := f"{role}_twist"] = role, (start + end) / 2, end
    return bones


def puppet(
    naming="mixamo",
    *,
    turn=None,
    droop=0,
    has_loose_feet=False,
    has_twists=False,
    is_rigid=False,
    is_quantised=False,
    without=(),
):
    """It is 1.8 tall. `turn` is the matrix of its top node, and `droop` lowers its arms."""
    bones, names = _bones(droop, has_loose_feet, has_twists), names_of(naming)
    bones = {role: bone for role, bone in bones.items() if not any(w in role for w in without)}
    file, numbers = Gltf(scenes=[{"nodes": [0]}], textures=[{"source": 0}]), {}
    Image.new("RGB", (2, 2), RED).save(picture := io.BytesIO(), "PNG")
    file.add("images", bufferView=file.view(picture.getvalue()))
    file.add("materials", pbrMetallicRoughness={"baseColorTexture": {"index": 0}})
    matrix = np.eye(4)
    matrix[:3, :3] = np.eye(3) if turn is None else turn
    file.add("nodes", name="Armature", matrix=matrix.T.ravel().tolist(), children=[])
    nodes, boxes = file.tree["nodes"], {}
    for role, (parent, start, end) in bones.items():
        offset = np.subtract(start, bones[parent][1] if parent else 0).tolist()
        name = names.get(role, f"extra{len(nodes)}")
        numbers[role] = file.add("nodes", name=name, translation=offset, children=[])
        nodes[numbers.get(parent, 0)]["children"].append(numbers[role])
        if end is not None:
            low, high = np.minimum(start, end) - 0.05, np.maximum(start, end) + 0.05
            boxes[role] = shapes.boxes(low, high).reshape(-1, 3)

    def add_mesh(points, **attributes):
        places = file.accessor(points)
        if is_quantised:
            places = file.accessor(np.round(points * 32767 / 2), "int16", normalized=True)
        attributes |= {"POSITION": places, "TEXCOORD_0": file.accessor(points[:, :2] * 0)}
        return file.add("meshes", primitives=[{"attributes": attributes, "material": 0}])

    if is_rigid:
        for role, points in boxes.items():
            nodes[numbers[role]]["mesh"] = add_mesh(points - bones[role][1])
        return file
    # Two meshes, each with a skin of its own that lists the joints in its own order.
    for half, order in enumerate((list(bones), list(bones)[::-1])):
        binds = np.tile(np.diag([2.0, 2, 2, 1] if is_quantised else [1.0] * 4), (len(order), 1, 1))
        binds[:, 3, :3] = [np.negative(bones[role][1]) for role in order]
        joints = [numbers[role] for role in order]
        skin = file.add("skins", joints=joints, inverseBindMatrices=file.accessor(binds))
        mine = list(boxes)[half::2]
        slots = np.repeat([(order.index(role), 0, 0, 0) for role in mine], 36, axis=0)
        mesh = add_mesh(
            np.concatenate([boxes[role] for role in mine]),
            JOINTS_0=file.accessor(slots, "uint8"),
            WEIGHTS_0=file.accessor([(255, 0, 0, 0)] * len(slots), "uint8", normalized=True),
        )
        # A skinned mesh's own node does not move it.
        nodes[0]["children"].append(file.add("nodes", mesh=mesh, skin=skin, translation=[5, 5, 5]))
    if is_quantised:
        file.tree["extensionsRequired"] = ["KHR_mesh_quantization"]
    return file
