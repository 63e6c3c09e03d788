"""How the built-in city's train, crane and airship are shaped. Sizes are in metres."""

from collections.abc import Iterator
from itertools import pairwise

import numpy as np

from silkline.game.life.models import (
    GLASS,
    LAMP,
    RED,
    STEEL,
    WHITE,
    Model,
    Piece,
    bar,
    end_panels,
    hull,
    model_of,
    side_panels,
)
from silkline.levels import shapes
from silkline.levels.furniture import turned
from silkline.spatial.checks import Floats
from silkline.spatial.values import Triple

TEAL, AMBER, CONCRETE = (0.05, 0.6, 0.62), (1.0, 0.66, 0.1), (0.78, 0.77, 0.73)
# A carriage straddles its beam, whose top is at the carriage's z = 0.
CARRIAGE, CARRIAGE_HALF, CARRIAGE_ROOF = 12.0, 1.6, 2.7
BEAM_HALF, BEAM_DEPTH, PILLAR_HALF = 0.5, 1.3, 0.42
# The jib's top is at the crane's z = 0, and its hook hangs so far below that.
JIB, COUNTER_JIB, HOOK_DROP, MAST_HALF, CRANE_PEAK = 38.0, 13.0, 6.5, 1.1, 9.0
# The airship's z = 0 is on its axis, and its gondola reaches so far below that.
AIRSHIP_LENGTH, AIRSHIP_RADIUS, GONDOLA_DROP = 60.0, 8.5, 11.5


def _carriage(nose: float) -> Model:
    """Its front slopes back by `nose`."""
    end, half = CARRIAGE / 2.0, CARRIAGE_HALF
    body = hull(
        (-0.8, half - 0.25, -end, end - 0.2 * nose, STEEL),
        (-0.1, half, -end, end, TEAL),
        (0.7, half, -end, end, WHITE),
        (1.15, half, -end, end - 0.12 * nose, GLASS),
        (2.15, half, -end, end - 0.65 * nose, WHITE),
        (CARRIAGE_ROOF, half - 0.3, -end, end - nose, CONCRETE),
    )
    trim = [(side_panels(half + 0.03, y - 0.2, y + 0.2, 1.15, 2.15), WHITE) for y in (-5.8, 0, 3.8)]
    trim += [(side_panels(half + 0.04, y, y + 1.2, 0.0, 2.15), AMBER) for y in (-3.6, 1.3)]
    trim.append((shapes.boxes((-1.2, -end - 0.4, 0.0), (1.2, -end, 2.4)), STEEL))
    if nose:
        trim.append((end_panels(end + 0.03, 0.7, 1.35, 0.15, 0.5), LAMP))
    return model_of(body, trim)


def track(line: Floats, pillars: Floats) -> Model:
    """A beam whose top follows a closed `(n, 3)` line, on pillars at `(m, 2)` places."""
    ways = np.diff(line, axis=0)
    ways /= np.linalg.norm(ways, axis=1, keepdims=True)
    mean = (ways + np.roll(ways, 1, axis=0))[[*range(len(ways)), 0]] / 2.0
    side, down = mean[:, [1, 0, 2]] * (BEAM_HALF, -BEAM_HALF, 0.0), (0.0, 0.0, BEAM_DEPTH)
    ring = np.array([line + side, line - side, line - side - down, line + side - down, line + side])
    pieces: list[Piece] = [(shapes.sheet(ring[:2]), STEEL), (shapes.sheet(ring[1:]), CONCRETE)]
    top, wide = float(line[0, 2]) - BEAM_DEPTH, PILLAR_HALF
    levels = ((0.0, wide, AMBER), (1.2, wide, CONCRETE), (top - 1.5, wide, TEAL), (top, 0.8, TEAL))
    pillar = list(hull(*((z, half, -half, half, colour) for z, half, colour in levels)))[1:]
    pieces += [(each + (x, y, 0.0), colour) for x, y in pillars for each, colour in pillar]
    return model_of(pieces)


def mast(foot: Triple, height: float) -> Model:
    """Solid, so that it can be run up, and painted as a lattice."""
    half, rungs = MAST_HALF, np.linspace(0.0, height, round(height / 3.0) + 1).tolist()
    core = shapes.boxes((0.1 - half, 0.1 - half, 0.0), (half - 0.1, half - 0.1, height))
    slab = shapes.boxes((-2.2, -2.2, 0.0), (2.2, 2.2, 0.5))
    corners = [(-half, -half), (half, -half), (half, half), (-half, half), (-half, -half)]
    trim: list[Piece] = []
    for one, other in pairwise(corners):
        trim.append((bar((*one, 0.0), (*one, height), 0.16), RED))
        for index, (low, high) in enumerate(pairwise(rungs)):
            start, end = (one, other) if index % 2 else (other, one)
            trim.append((bar((*start, low), (*end, high), 0.1), WHITE))
    solid = [(core + foot, STEEL), (slab + foot, CONCRETE)]
    return model_of(solid, [(corners + foot, colour) for corners, colour in trim])


def _jib() -> Iterator[Piece]:
    """A walkway, with its truss below, where that is in nobody's way."""
    bays = np.linspace(0.0, JIB, 9).tolist()
    yield shapes.boxes((-1.1, -COUNTER_JIB, -0.5), (1.1, 0.0, 0.0)), RED
    for index, (start, end) in enumerate(pairwise(bays)):
        colour, middle = RED if index % 2 else WHITE, (start + end) / 2.0
        yield shapes.boxes((-0.9, start, -0.5), (0.9, end, 0.0)), colour
        for y in (start, end):
            yield bar((0.0, y, -0.4), (0.0, middle, -2.4), 0.15), colour
    yield bar((0.0, bays[1] / 2.0, -2.4), (0.0, JIB - bays[1] / 2.0, -2.4), 0.2), RED
    yield shapes.boxes((-1.5, -COUNTER_JIB, -3.6), (1.5, 4.0 - COUNTER_JIB, -0.5)), CONCRETE
    cab = (
        (-3.2, 1.5, -1.5, 2.4, WHITE),
        (-2.2, 1.5, -1.5, 2.9, GLASS),
        (-1.0, 1.5, -1.5, 2.7, RED),
    )
    yield from hull(*cab, (-0.5, 1.5, -1.5, 2.4, RED))
    yield turned([(0.7, 0.0), (0.0, CRANE_PEAK)], 4), RED
    y = JIB - 2.75
    yield bar((0.0, y, -2.4), (0.0, y, 1.4 - HOOK_DROP), 0.07), STEEL
    hook = turned([(0.0, -HOOK_DROP), (0.7, 0.9 - HOOK_DROP), (0.0, 1.6 - HOOK_DROP)], 6)
    yield hook + (0.0, y, 0.0), AMBER


def _crane() -> Model:
    stays = (bar((0, 0, CRANE_PEAK - 0.3), (0, y, 0), 0.07) for y in (0.7 * JIB, 1.0 - COUNTER_JIB))
    return model_of(_jib(), [(each, STEEL) for each in stays])


def _airship() -> Iterator[Piece]:
    half, radius = AIRSHIP_LENGTH / 2.0, AIRSHIP_RADIUS
    shares = (-1.0, -0.85, -0.6, -0.3, 0.0, 0.3, 0.55, 0.75, 0.9, 0.975, 1.0)
    girths = (0.0, 0.36, 0.7, 0.93, 1.0, 1.0, 0.9, 0.72, 0.46, 0.2, 0.0)
    profile = [(radius * girth, half * share) for girth, share in zip(girths, shares, strict=True)]
    # Laid along +Y.
    skin = turned(profile, 16)[..., [1, 2, 0]]
    middles = skin.mean(axis=1)
    is_nose = middles[:, 1] > 0.9 * half
    is_stripe = (np.abs(middles[:, 2]) < 0.4 * np.abs(middles[:, 0])) & ~is_nose
    yield skin[is_nose], AMBER
    yield skin[is_stripe], RED
    yield skin[~is_nose & ~is_stripe], WHITE
    fin = hull(
        (2.0, 0.4, -27.0, -15.0, RED), (8.0, 0.2, -28.0, -21.5, AMBER), (10, 0.1, -28.4, -24, RED)
    )
    for corners, colour in fin:
        aside = corners[..., ::-1] * (1.0, 1.0, -1.0)
        for each in (corners, aside):
            yield np.concatenate([each, each * (-1.0, 1.0, -1.0)]), colour
    yield from hull(
        (-GONDOLA_DROP, 1.5, -3.0, 8.0, TEAL),
        (1.1 - GONDOLA_DROP, 2.0, -4.5, 9.5, GLASS),
        (2.3 - GONDOLA_DROP, 2.1, -5.0, 9.3, WHITE),
        (1.0 - radius, 2.1, -5.5, 9.0, WHITE),
    )
    engine = turned([(0.0, -2.2), (0.8, -1.0), (0.8, 1.0), (0.0, 1.5)], 6)[..., [1, 2, 0]]
    for x in (-4.6, 4.6):
        yield engine + (x, -2.0, -9.3), AMBER
        yield bar((0.0, -2.0, -8.8), (x, -2.0, -9.3), 0.2), STEEL
    # A deck to stand on.
    yield from hull(
        (radius - 1.5, 2.6, -5.0, 12.0, TEAL), (radius + 0.1, 2.6, -4.0, 11.0, CONCRETE)
    )


ENGINE, COACH, CRANE, AIRSHIP = _carriage(2.2), _carriage(0.0), _crane(), model_of(_airship())
