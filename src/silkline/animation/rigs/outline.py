"""Finds the limbs from the shape of the tree alone, for bones whose names say nothing."""

import itertools
import math

import numpy as np

from silkline.animation.rigs.armature import Armature
from silkline.animation.skeleton import ARM, LEG, SIDES
from silkline.spatial.checks import Floats

# glTF's own way up comes first, and then those that exporters leave in by mistake.
_UPS = ((0, 1, 0), (0, 0, 1), (0, 0, -1), (0, -1, 0), (1, 0, 0), (-1, 0, 0))
# As shares of the height: a joint this near the middle is no limb's, and a foot is this low.
CENTRAL, FOOT_HEIGHT = 0.015, 0.16
# Where a shoulder, an elbow and a wrist are, along the way from the spine to the fingertips.
ARM_SHARES = (0.2, 0.5, 0.78)
# A shin or a forearm is at least this share of the bone above it. A nearer joint only twists.
SHORTEST_LOWER = 0.58
# The longest chain that is searched for a limb's three joints.
LONGEST_CHAIN = 16


def _weighted_chains(armature: Armature) -> list[list[int]]:
    """From a root to each bone that moves the skin, and has none below it that does."""
    bones, carriers = set(armature.bones), np.flatnonzero(armature.loads).tolist()
    inner = {node for bone in carriers for node in armature.lineage(bone)[1:]}
    return [
        [node for node in reversed(armature.lineage(bone)) if node in bones]
        for bone in carriers
        if bone not in inner
    ]


def _leg(chains: list[list[int]], places: Floats, loads: Floats) -> list[int] | None:
    """`chains` are all on one side."""
    chain = max(chains, key=lambda each: places[each[0], 2] - places[each[-1], 2])
    # Some rigs have a bone from the spine out to the hip.
    while len(chain) > 2 and abs(places[chain[0], 0]) < 0.4 * abs(places[chain[1], 0]):
        chain = chain[1:]
    top = places[chain[0], 2]
    if len(chain) < 2 or top < FOOT_HEIGHT:
        return None
    knee = min(chain[1:], key=lambda bone: abs(places[bone, 2] - 0.54 * top))
    rest = chain[chain.index(knee) + 1 :]
    # A foot that is not a child of its leg is the head of a chain of its own.
    rest = rest or [each[0] for each in chains if each[0] != chain[0] and loads[each].any()]
    least = SHORTEST_LOWER * math.dist(places[chain[0]], places[knee])
    feet = [
        bone
        for bone in rest
        if places[bone, 2] < FOOT_HEIGHT and places[knee, 2] - places[bone, 2] > least
    ]
    return [chain[0], knee, *feet[:1]]


def _arm(chains: list[list[int]], places: Floats, armature: Armature, points: Floats) -> list[int]:
    def length(chain: list[int]) -> float:
        return sum(math.dist(*pair) for pair in itertools.pairwise(places[chain]))

    chain = max(chains, key=lambda each: length(each) + abs(places[each[-1], 0]))
    tip = points[(armature.owners == chain[-1]) & armature.is_body]
    steps = np.linalg.norm(np.diff(places[chain], axis=0), axis=1)
    along = abs(places[chain[0], 0]) + np.concatenate([[0.0], steps.cumsum()])
    whole = along[-1] + np.linalg.norm(tip - places[chain[-1]], axis=1).max(initial=0.0)
    best = min(
        itertools.combinations(range(len(chain)), min(len(chain), 3)),
        key=lambda picks: sum(
            (along[pick] / whole - share) ** 2
            for pick, share in zip(picks, ARM_SHARES, strict=False)
        ),
    )
    return [chain[pick] for pick in best]


def _standing(armature: Armature, all_chains: list[list[int]], up: Floats) -> dict[str, int]:
    """The limbs of a biped that stands this way up, or nothing if it is none."""
    body = armature.points[armature.is_body]
    level = armature.places[np.flatnonzero(armature.loads)]
    level = level - np.outer(level @ up, up)
    # A biped's bones spread further from side to side than from front to back.
    across = np.linalg.svd(level - level.mean(axis=0), full_matrices=False)[2][0]
    axes = np.array([across, np.cross(up, across), up])
    low, high = (body @ up).min(), (body @ up).max()
    if high <= low:
        return {}
    origin = np.array([np.median(level @ across), 0.0, low])
    places, points = (
        (each @ axes.T - origin) / (high - low) for each in (armature.places, armature.points)
    )
    limbs: dict[float, tuple[list[int], list[int]]] = {}
    for sign in SIDES.values():
        is_outward = places[:, 0] * sign > CENTRAL
        chains = [
            list(itertools.takewhile(is_outward.__getitem__, reversed(chain)))[::-1][:LONGEST_CHAIN]
            for chain in all_chains
        ]
        chains = [chain for chain in chains if chain]
        standing = [chain for chain in chains if places[chain[0], 2] < 0.66]
        leg = _leg(standing, places, armature.loads) if standing else None
        if leg is None:
            return {}
        hip = places[leg[0], 2]
        above = [chain for chain in chains if len(chain) > 1 and places[chain[0], 2] > hip + 0.1]
        if not above:
            return {}
        limbs[sign] = leg, _arm(above, places, armature, points)
    for one, other in zip(*limbs.values(), strict=True):
        if abs(places[one[0], 2] - places[other[0], 2]) > 0.05:
            return {}
    legs = [leg for leg, _ in limbs.values()]
    shins = points[np.isin(armature.owners, [n for leg in legs for n in armature.below(leg[-1])])]
    soles = shins[shins[:, 2] < 0.05]
    if not len(soles):
        return {}
    # Feet reach further ahead of the legs than behind. If they do not say, glTF faces +Z.
    toes = (soles[:, 1].min() + soles[:, 1].max()) / 2.0 - places[
        [leg[-1] for leg in legs], 1
    ].mean()
    facing = math.copysign(1.0, toes if abs(toes) > 0.005 else axes[1] @ (0.0, -0.5, 1.0))
    return {
        f"{side}_{part}": bone
        for side, sign in SIDES.items()
        for parts, chain in zip((LEG, ARM), limbs[sign * facing], strict=True)
        for part, bone in zip(parts, chain, strict=False)
    }


def from_outline(armature: Armature) -> dict[str, int]:
    chains = _weighted_chains(armature)
    if len(chains) < 4:
        return {}
    guesses = (_standing(armature, chains, np.array(up, float)) for up in _UPS)
    return next(filter(None, guesses), {})
