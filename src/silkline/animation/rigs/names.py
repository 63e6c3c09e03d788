"""Finds roles from a VRM's table, and from what bones are called."""

import re
from typing import Any

from silkline._gltf.document import Document
from silkline.animation.rigs.armature import Armature
from silkline.animation.skeleton import ROLES, SIDES

_SIDE_WORDS = {
    "l": "left",
    "left": "left",
    "lft": "left",
    "r": "right",
    "right": "right",
    "rgt": "right",
}
# What tools put round a bone's own name.
_FILLER = re.compile(
    "mixamorig|def|deform|bip|j|c|cc|base|valve|biped|b|bn|bone|jnt|joint|jt|bind|skin|skeleton|"
    "armature|rig|character|m|sk|org|stretch|fk|x|g"
)
# The names of each part, with the likeliest first. Those on the second line are taken only after
# all those on the first, since `leg` is a thigh to some tools and a shin to others.
_CLEAR = {
    "upper_arm": "upperarm uparm armupper bicep humerus shldr shldrbend",
    "lower_arm": "lowerarm forearm loarm lowarm armlower forearmbend elbow",
    "hand": "hand wrist palm",
    "upper_leg": "upperleg upleg legupper thigh thighbend femur",
    "lower_leg": "lowerleg loleg lowleg leglower shin calf knee foreleg",
    "foot": "ankle foot feet",
}
_VAGUE = {
    "upper_arm": "arm shoulder",
    "upper_leg": "hip leg",
    "lower_leg": "leg",
    "shoulder": "clavicle collar shoulder",
    # Some rigs hang the skin of a foot or a hand on the target that the limb reaches for.
    "foot": "footik ikfoot",
    "hand": "handik ikhand",
}
_CENTRAL = {"hips": "hips pelvis hip", "head": "head", "neck": "neck"}


def from_vrm(document: Document) -> dict[str, int]:
    extensions: Any = document.tree.get("extensions", {})
    table = extensions.get("VRMC_vrm", {}).get("humanoid", {}).get("humanBones") or {
        each.get("bone"): each
        for each in extensions.get("VRM", {}).get("humanoid", {}).get("humanBones", ())
    }
    roles = {}
    for role in ROLES:
        node = table.get(re.sub("_(.)", lambda match: match[1].upper(), role), {}).get("node", -1)
        # VRM 0 marks a bone that the model lacks with -1.
        if node != -1 and document.item("nodes", node) is not None:
            roles[role] = int(node)
    return roles


def parse(name: str) -> tuple[str | None, str]:
    """The side, and what is left without it, numbers or filler: `("left", "forearm")`."""
    own = re.split("[:|]", name)[-1]
    words = [word.lower() for word in re.findall("[A-Z]+(?![a-z])|[A-Z]?[a-z]+", own)]
    if words and (joined := re.fullmatch("(left|right)(.+)", words[0])):
        words[:1] = joined.groups()
    side = next((_SIDE_WORDS[word] for word in words if word in _SIDE_WORDS), None)
    return side, "".join(
        word for word in words if word not in _SIDE_WORDS and not _FILLER.fullmatch(word)
    )


def from_names(armature: Armature, known: dict[str, int]) -> dict[str, int]:
    """The roles that `known` lacks."""
    called: dict[tuple[str | None, str], list[int]] = {}
    for bone in armature.bones:
        called.setdefault(parse(armature.names[bone]), []).append(bone)
    roles = dict(known)

    def take(role: str, side: str | None, names: str, must_carry: bool) -> None:
        fitting = [
            (rank, len(armature.lineage(bone)), bone)
            for rank, name in enumerate(names.split())
            for bone in called.get((side, name), ())
            if bone not in roles.values() and (armature.loads[bone] > 0.0 or not must_carry)
        ]
        if fitting and role not in roles:
            roles[role] = min(fitting)[2]

    # A bone that moves the skin comes before a handle for animators that has the same name.
    for role, names in _CENTRAL.items():
        take(role, None, names, must_carry=True)
        take(role, None, names, must_carry=False)
    for side in SIDES:
        for table, must_carry in ((_CLEAR, True), (_VAGUE, True), (_CLEAR, False)):
            for part, names in table.items():
                take(f"{side}_{part}", side, names, must_carry)
    return {role: bone for role, bone in roles.items() if role not in known}
