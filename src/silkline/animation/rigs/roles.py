"""Settles which bone has which role: as the user says, by a VRM's table, by name, by shape."""

import math
from collections.abc import Mapping
from typing import Any

import numpy as np

from silkline.animation.rigs.armature import Armature, bone_name
from silkline.animation.rigs.names import from_names
from silkline.animation.rigs.outline import SHORTEST_LOWER, from_outline
from silkline.animation.skeleton import ARM, LEG, ROLES, SIDES
from silkline.errors import BadValueError, suggest

LIMB_ROLES = tuple(f"{side}_{part}" for side in SIDES for part in (*ARM[:2], *LEG[:2]))
GIVEN, TABLE, NAME, SHAPE = "given", "VRM table", "name", "shape"


def how_to_name(role: str) -> str:
    return f'bones={{"{role}": "NAME"}}, or on the command line --bone {role}=NAME'


def check_bones(bones: Any) -> dict[str, str]:
    if bones is None:
        return {}
    if not isinstance(bones, Mapping):
        raise BadValueError(f"bones must map roles to names, as in {how_to_name('head')}.")
    for role, name in bones.items():
        if role not in ROLES:
            raise BadValueError(f"Unknown role {role!r}: {suggest(role, ROLES)}")
        if not isinstance(name, str):
            raise BadValueError(f"The bone for {role} must be given by its name, not {name!r}.")
    return {role: bone_name(name) for role, name in bones.items()}


def _given(armature: Armature, bones: Mapping[str, str]) -> dict[str, int]:
    # A mesh is often named as its bone is, and then the bone is meant.
    order = [*range(len(armature.names)), *reversed(armature.bones)]
    numbers = {armature.names[node]: node for node in order}
    roles: dict[str, int] = {}
    for role, name in bones.items():
        if name not in numbers:
            known = [armature.names[bone] for bone in armature.bones]
            raise BadValueError(f"it has no bone {name!r} for {role}: {suggest(name, known)}")
        if numbers[name] in roles.values():
            raise BadValueError(f"{name!r} is given two roles. Give each its own bone.")
        roles[role] = numbers[name]
    return roles


class Casting:
    """`roles` gives each role's node, and `reasons` how it was found."""

    def __init__(self, armature: Armature, table: dict[str, int], bones: Mapping[str, str]) -> None:
        self._armature = armature
        self.roles: dict[str, int] = {}
        self.reasons: dict[str, str] = {}
        self._take(_given(armature, bones), GIVEN)
        self._take(table, TABLE)
        self._take(from_names(armature, self.roles), NAME)
        self._complete_limbs()
        if missing := [role for role in LIMB_ROLES if role not in self.roles]:
            raise BadValueError(self._complaint(missing))
        self._find_trunk()
        self.roles = {role: self.roles[role] for role in ROLES if role in self.roles}

    def swap_sides(self) -> None:
        for table in (self.roles, self.reasons):
            swapped = {_opposite(role): value for role, value in table.items()}
            table.clear()
            table.update({role: swapped[role] for role in ROLES if role in swapped})  # type: ignore[misc]

    def _take(self, found: Mapping[str, int | None], reason: str) -> None:
        for role, node in found.items():
            if node is not None and role not in self.roles and node not in self.roles.values():
                self.roles[role], self.reasons[role] = node, reason

    def _complete_limbs(self) -> None:
        armature, roles = self._armature, self.roles
        limbs = [[f"{side}_{part}" for part in parts] for side in SIDES for parts in (ARM, LEG)]
        if any(role not in roles for role in LIMB_ROLES) and (outline := from_outline(armature)):
            if any(outline.get(_opposite(role)) == roles.get(role, -1) for role in LIMB_ROLES):
                outline = {_opposite(role): node for role, node in outline.items()}
            # Half a limb found by name is more likely a name that was misunderstood.
            for limb in limbs:
                others = {node for role, node in roles.items() if role not in limb}
                if {*limb[:2]} <= roles.keys() or others & {outline[role] for role in limb[:2]}:
                    continue
                for role in limb:
                    if self.reasons.get(role) == NAME:
                        del roles[role], self.reasons[role]
                self._take({role: outline.get(role) for role in limb}, SHAPE)
        for upper, lower, end in limbs:
            if upper in roles and lower in roles and end not in roles:
                self._take({end: self._end_of(roles[upper], roles[lower])}, SHAPE)

    def _end_of(self, upper: int, lower: int) -> int | None:
        armature, places = self._armature, self._armature.places
        length, bones = math.dist(places[upper], places[lower]), set(armature.bones)
        for node in armature.below(lower):
            if node in bones and math.dist(places[node], places[lower]) > SHORTEST_LOWER * length:
                return node
        # If it is not a child of its limb, it is still about where the limb ends.
        misses = {
            node: math.dist(places[node], 2.0 * places[lower] - places[upper])
            for node in np.flatnonzero(armature.loads).tolist()
            if node not in self.roles.values()
        }
        near = [node for node, miss in misses.items() if miss < 0.6 * length]
        return min(near, key=lambda node: (len(armature.lineage(node)), misses[node]), default=None)

    def _find_trunk(self) -> None:
        armature, roles, places = self._armature, self.roles, self._armature.places
        arms, legs = ([roles[f"{side}_upper_{limb}"] for side in SIDES] for limb in ("arm", "leg"))
        low, high = places[legs].mean(axis=0), places[arms].mean(axis=0)
        length = max(math.dist(low, high), 1e-30)
        # For each node: how far it is up the trunk, and how far off it, in trunk's lengths.
        heights = (places - low) @ (high - low) / length**2
        offsets = np.linalg.norm(places - low - np.outer(heights, high - low), axis=1) / length
        limbs = {node for root in (*arms, *legs) for node in armature.below(root)}
        # A collar bone starts near the middle too.
        limbs |= {*armature.lineage(arms[0])} ^ {*armature.lineage(arms[1])}
        central = [n for n in armature.bones if offsets[n] < 0.3 and n not in limbs]
        carrying = [node for node in central if armature.loads[node] > 0.0]

        def nearest(nodes: list[int], height: float, within: float) -> int | None:
            free = [
                n for n in nodes if abs(heights[n] - height) < within and n not in roles.values()
            ]
            return min(free, key=lambda node: abs(heights[node] - height), default=None)

        for role, fork, height in (
            ("hips", armature.fork(*legs), 0.1),
            ("chest", armature.fork(*arms), 0.75),
        ):
            self._take({role: nearest([n for n in carrying if n == fork], height, 0.45)}, SHAPE)
            self._take({role: nearest(carrying, height, 0.4)}, SHAPE)
        self._take({"spine": nearest(carrying, 0.3, 0.3)}, SHAPE)
        above = [node for node in carrying if heights[node] > 0.95 and node not in roles.values()]
        if "head" not in roles:
            self._take({"head": max(above, key=self._volume, default=None)}, SHAPE)
        if "head" in roles and armature.parents[roles["head"]] in above:
            self._take({"neck": armature.parents[roles["head"]]}, SHAPE)
        for side, arm in zip(SIDES, arms, strict=True):
            if (parent := armature.parents[arm]) in armature.bones and parent != armature.fork(
                *arms
            ):
                self._take({f"{side}_shoulder": parent}, SHAPE)

    def _volume(self, node: int) -> float:
        points = self._armature.points[self._armature.owners == node]
        return float(np.ptp(points, axis=0).prod()) if len(points) else 0.0

    def _complaint(self, missing: list[str]) -> str:
        armature = self._armature
        if all(skin.is_rigid for skin in armature.skins) and len(missing) == len(LIMB_ROLES):
            lack = "it has no skin, and no bones were found for"
            advice = "Rig it and export it with its armature, or name each piece"
        else:
            lack, advice = "no bones were found for", "If it has them, name each"
        names = [armature.names[bone][:40] for bone in armature.bones]
        return (
            f"it is not a humanoid: {lack} {', '.join(missing)}. {advice}, as in "
            f"{how_to_name(missing[0])}. It has: {', '.join(names[:60])}"
            f"{', ...' if len(names) > 60 else '.'}"
        )


def _opposite(role: str) -> str:
    return role.replace("left", "right") if "left" in role else role.replace("right", "left")
