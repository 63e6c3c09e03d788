"""The built-in city. It takes nothing from a maths library, so every machine builds the same."""

from dataclasses import replace

import numpy as np

from silkline.levels.city import outdoors
from silkline.levels.city.grid import Dice, plan_city
from silkline.levels.city.rooftops import rooftops
from silkline.levels.level import Kind, Level


def build_city(seed: int, detail: bool = False) -> Level:
    plan = plan_city(seed)
    plain = plan.level
    if not detail:
        return plain
    # Dice of its own leave the buildings and the routes as they are without detail.
    dice = Dice(2 * seed + 1)
    pieces = list(rooftops(dice, plan.buildings))
    grounds = outdoors.lay_out(dice, plan)
    counts = [len(piece.triangles) for piece in pieces]
    triangles = [plain.triangles, *(piece.triangles for piece in pieces)]
    owners = [plain.owners, np.repeat([piece.owner for piece in pieces], counts)]
    kinds = [
        np.full(len(plain.owners), Kind.BUILDING),
        np.repeat([piece.kind for piece in pieces], counts),
    ]
    colours = [
        np.full((len(plain.owners), 3), np.nan),
        np.repeat([piece.colour for piece in pieces], counts, axis=0),
    ]
    first_owner = int(plain.owners.max()) + 1
    for kind, copies in ((Kind.TREE, grounds.trees), (Kind.FIXTURE, grounds.lamps)):
        count, each = copies.triangles.shape[:2]
        triangles.append(copies.triangles.reshape(-1, 3, 3))
        owners.append(np.repeat(first_owner + np.arange(count), each))
        kinds.append(np.full(count * each, kind))
        colours.append(copies.colours.reshape(-1, 3))
        first_owner += count
    return replace(
        plain,
        source={"seed": seed, "detail": True},
        triangles=np.concatenate(triangles),
        owners=np.concatenate(owners),
        kinds=np.concatenate(kinds).astype(np.int8),
        colours=np.concatenate(colours),
        streets=grounds.streets,
        parks=grounds.parks,
        water=grounds.water,
    )
