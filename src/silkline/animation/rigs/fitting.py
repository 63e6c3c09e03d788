"""Stands a model upright at the standard height, and measures it."""

import math
from typing import Any

import numpy as np
from numpy.typing import NDArray

from silkline.animation.rigs.armature import Armature
from silkline.animation.rigs.roles import GIVEN, LIMB_ROLES, TABLE, Casting, how_to_name
from silkline.animation.skeleton import ARM, HEIGHT, LEG, ROLES, SIDES, SOLE, Bulk, Skeleton
from silkline.errors import BadValueError
from silkline.spatial.checks import Floats
from silkline.spatial.values import Vec3

# A model's way up, or its right, is an axis of its file if it is within this cosine of one.
NEARLY_UP, NEARLY_RIGHT = 0.9, 0.98
# A bone shorter than this, at the standard height, cannot be aimed.
SHORTEST_BONE = 0.02
# The web starts at most this far past the wrist.
GRIP = 0.06
# In degrees: how far each joint of a finger closes.
FIST = 62.0
# The outline of a part is its furthest point in each of these directions.
_BEARINGS = np.array(list(np.ndindex(5, 5, 5)), float) - 2.0


def _snapped(vector: NDArray[Any], cosine: float) -> Floats:
    way = vector / max(float(np.linalg.norm(vector)), 1e-300)
    return np.asarray(np.round(way) if np.abs(way).max() > cosine else way)


def _middle(armature: Armature, roles: dict[str, int], part: str) -> Floats:
    return np.asarray(armature.places[[roles[f"{side}_{part}"] for side in SIDES]].mean(axis=0))


def _axes(armature: Armature, roles: dict[str, int]) -> Floats:
    """Its right, forward and up, as rows."""
    shoulders, hips, knees = (
        _middle(armature, roles, part) for part in ("upper_arm", "upper_leg", "lower_leg")
    )
    up = _snapped(shoulders - knees, NEARLY_UP)
    spread = sum(
        armature.places[roles[f"{side}_upper_{limb}"]] * sign
        for side, sign in SIDES.items()
        for limb in ("arm", "leg")
    )
    right = _snapped(spread - up * (spread @ up), NEARLY_RIGHT)
    ahead = _snapped(np.cross(up, right), 1.0)
    trunk, thighs = _snapped(shoulders - hips, 1.0), _snapped(hips - knees, 1.0)
    if not ahead.any() or trunk @ thighs < 0.3:
        raise BadValueError(
            "it is not a humanoid: its arms are not above its legs. Save it standing, in a T or "
            f"an A pose. Name a bone that was guessed wrongly, as in {how_to_name(LIMB_ROLES[0])}."
        )
    return np.array([np.cross(ahead, up), ahead, up])


def _faces_backward(armature: Armature, roles: dict[str, int], ahead: Floats) -> bool:
    feet = [roles[role] for role in ("left_foot", "right_foot") if role in roles]
    reaches = [(armature.points_of(armature.below(n)) - armature.places[n]) @ ahead for n in feet]
    return bool(feet) and all(len(each) and -each.min() > 1.7 * each.max() for each in reaches)


def stand_up(armature: Armature, casting: Casting) -> float:
    """Moves everything in `armature`, and returns how tall it was in its file's unit."""
    axes = _axes(armature, casting.roles)
    is_guessed = not {GIVEN, TABLE} & {casting.reasons[role] for role in LIMB_ROLES}
    if is_guessed and _faces_backward(armature, casting.roles, axes[1]):
        # It was mirrored after its bones were named.
        casting.swap_sides()
        axes = _axes(armature, casting.roles)
    heights = armature.points[armature.is_body] @ axes[2]
    if (tall := float(np.ptp(heights))) <= 0.0:
        raise BadValueError("its mesh has no height. Export it again.")
    x, y, _ = axes @ _middle(armature, casting.roles, "upper_leg")
    scale = HEIGHT / tall
    shift = (0.0, 0.0, SOLE) - np.array([x, y, heights.min()]) * scale
    armature.places = armature.places @ axes.T * scale + shift
    armature.points = armature.points @ axes.T * scale + shift
    for skin in armature.skins:
        skin.points, skin.normals = skin.points @ axes.T * scale + shift, skin.normals @ axes.T
    return tall


def close_fists(armature: Armature, roles: dict[str, int]) -> None:
    """Fingers are not posed, and a fist suits most of what a swinger does."""
    matrices = np.tile(np.eye(4), (len(armature.names), 1, 1))
    for side, sign in SIDES.items():
        if (hand := roles.get(f"{side}_hand")) is None:
            continue
        places, bones = armature.places, set(armature.bones)
        way = _snapped(places[hand] - places[roles[f"{side}_lower_arm"]], 1.0)
        # In a T or an A pose the palm faces down, or toward the thigh.
        axis = _snapped(np.cross(way, (-sign, 0.0, -1.0)), 1.0)
        roots = [n for n in armature.children[hand] if n in bones and armature.children[n]]
        if len(roots) < 3:
            continue
        knuckles = {root: places[armature.below(root)[:3]].mean(axis=0) for root in roots}
        thumb = max(roots, key=lambda root: (knuckles[root] - places[hand]) @ ((0, 1, 0) - way))
        for root in roots:
            reach = max((places[node] - places[hand]) @ way for node in armature.below(root))
            for node in armature.below(root):
                # A bone that starts by the wrist lies inside the palm.
                is_finger = (places[node] - places[hand]) @ way > 0.36 * reach and root != thumb
                turn = _turn_about(places[node], axis, FIST) if is_finger else np.eye(4)
                matrices[node] = matrices[armature.parents[node]] @ turn
    if (matrices != np.eye(4)).any():
        for skin in armature.skins:
            skin.deform(matrices)
        armature.points = np.concatenate([skin.points for skin in armature.skins])


def _turn_about(point: Floats, axis: Floats, degrees: float) -> Floats:
    matrix, crossing, angle = np.eye(4), np.cross(np.eye(3), axis), math.radians(degrees)
    matrix[:3, :3] += math.sin(angle) * crossing + (1.0 - math.cos(angle)) * crossing @ crossing
    matrix[:3, 3] = point - matrix[:3, :3] @ point
    return matrix


def followed_roles(armature: Armature, roles: dict[str, int]) -> NDArray[np.int64]:
    """For each node, the number in `ROLES` of the bone that carries it."""
    numbers = {node: ROLES.index(role) for role, node in roles.items()}
    # A garment with a skeleton of its own has the same names.
    by_name = {armature.names[node]: number for node, number in numbers.items()}
    spans = [
        (numbers[roles[start]], armature.places[[roles[start], roles.get(end, roles[start])]])
        for start, end in _SPANS
        if start in roles
    ]
    followed = np.zeros(len(armature.names), np.int64)
    for node in np.flatnonzero(armature.loads).tolist():
        line = armature.lineage(node)
        found = [numbers[n] for n in line if n in numbers] or [
            by_name[armature.names[n]] for n in line if armature.names[n] in by_name
        ]
        if not found:
            owned = armature.points[armature.owners == node]
            centre = owned.mean(axis=0) if len(owned) else armature.places[node]
            found = [min(spans, key=lambda span: _distance(centre, *span[1]))[0]]
        followed[node] = found[0]
    return followed


# Each bone, and the joint at which it ends.
_SPANS = [
    *(("hips", "spine"), ("spine", "chest"), ("chest", "neck"), ("head", "")),
    *(
        (f"{side}_{start}", f"{side}_{end}")
        for side in SIDES
        for limb in (ARM, LEG)
        for start, end in zip(limb, (*limb[1:], ""), strict=True)
    ),
]


def _distance(point: Floats, start: Floats, end: Floats) -> float:
    way = end - start
    share = np.clip((point - start) @ way / max(float(way @ way), 1e-12), 0.0, 1.0)
    return math.dist(point, start + way * share)


def measure(armature: Armature, roles: dict[str, int], followed: NDArray[np.int64]) -> Skeleton:
    owners = followed[armature.owners]

    def flesh(*parts: str) -> Floats:
        wanted = np.isin(owners, [ROLES.index(part) for part in parts])
        return np.asarray(armature.points[wanted & armature.is_body])

    def girth(points: Floats, centre: Floats) -> float:
        distances = np.linalg.norm(points - centre, axis=1)
        return max(float(np.percentile(distances, 92)), 0.03) if len(points) else 0.03

    joints = {role: armature.places[node] for role, node in roles.items()}
    hips, shoulders = (_middle(armature, roles, part) for part in ("upper_leg", "upper_arm"))
    joints["hips"] = hips
    for role, share in (("spine", 0.3), ("chest", 0.6), ("head", 1.15)):
        joints.setdefault(role, hips + (shoulders - hips) * share)
    joints.setdefault("neck", joints["head"])
    for side in SIDES:
        joints.setdefault(f"{side}_shoulder", joints[f"{side}_upper_arm"])
        (root, elbow, hand), (_, knee, foot) = (
            [f"{side}_{p}" for p in limb] for limb in (ARM, LEG)
        )
        way = _snapped(joints.get(hand, 2.0 * joints[elbow] - joints[root]) - joints[elbow], 1.0)
        tip = ((flesh(elbow, hand) - joints[elbow]) @ way).max(initial=0.0)
        wrist = (joints[hand] - joints[elbow]) @ way if hand in joints else 0.75 * tip
        joints[hand] = joints[elbow] + way * (wrist + np.clip(0.55 * (tip - wrist), 0.0, GRIP))
        joints.setdefault(foot, np.array([*joints[knee][:2], SOLE + 0.06]))
        for start, end in ((root, elbow), (elbow, hand), (f"{side}_upper_leg", knee), (knee, foot)):
            if math.dist(joints[start], joints[end]) < SHORTEST_BONE:
                raise BadValueError(
                    f"its {start} and its {end} are at one place. Name the right bone, as in "
                    f"{how_to_name(end)}."
                )

    def bulk(role: str, lowest: float, *parts: str) -> Bulk:
        """Long hair and skirts would give way, so what hangs below `lowest` does not count."""
        # A hat is as solid as the head that it is on.
        points = (
            armature.points[owners == ROLES.index(role)] if role == "head" else flesh(role, *parts)
        )
        points = points[points[:, 2] > lowest] - joints[role]
        if not len(points):
            return Bulk(Vec3(0.0, 0.0, 0.0), 0.08)
        low, high = points.min(axis=0), points.max(axis=0)
        outermost = points[np.unique((_BEARINGS @ points.T).argmax(axis=1))]
        return Bulk(
            Vec3(*((low + high) / 2.0).tolist()), float((high - low).min() / 2.0), outermost
        )

    def round_joint(role: str, *parts: str) -> float:
        """How thick a limb is there."""
        points = flesh(role, *parts)
        distances = np.sort(np.linalg.norm(points - joints[role], axis=1))
        return float(np.clip(distances[len(points) // 8], 0.03, 0.15)) if len(points) else 0.05

    shoe = np.vstack([flesh("right_foot") - joints["right_foot"], (0.03, 0.03, 0.0), (0, -0.03, 0)])
    return Skeleton(
        joints={role: Vec3(*joints[role].tolist()) for role in ROLES},
        bulks={
            "hips": bulk("hips", hips[2] - 0.12),
            "chest": bulk("chest", hips[2], "spine"),
            "head": bulk("head", shoulders[2] - 0.05),
        },
        hand_radius=min(girth(flesh("right_hand"), joints["right_hand"]), 0.15),
        elbow_radius=round_joint("right_lower_arm", "right_upper_arm"),
        knee_radius=round_joint("right_lower_leg", "right_upper_leg"),
        heel=float(-shoe[:, 1].min()),
        toe=float(shoe[:, 1].max()),
        foot_radius=float(np.ptp(shoe[:, 0]) / 2.0),
    )
