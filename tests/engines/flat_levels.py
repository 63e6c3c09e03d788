"""Seeded side-on levels, in pixels at 24 to the metre. The floor, if there is one, is at Y = 0."""

import numpy as np
from pygame import Rect

from silkline.engines.pygame import Level

LENGTH = 6000


def _start(has_floor):
    return Level([Rect(-400, 0, LENGTH + 2000 if has_floor else 500, 600)])


def _places(dice, least, most):
    places = 220 + np.cumsum([0, *dice.uniform(least, most, 60)])
    return places[places < LENGTH + 800]


def ceiling(dice, has_floor):
    level = _start(has_floor)
    level.add(Rect(-400, -dice.uniform(240, 400) - 50, LENGTH + 2000, 50))
    return level


def beams(dice, has_floor):
    level = _start(has_floor)
    for x in _places(dice, 240, 400):
        level.add(Rect(x, -dice.uniform(260, 380), dice.uniform(12, 120), 12))
    return level


def hooks(dice, has_floor):
    level = _start(has_floor)
    for x in _places(dice, 260, 400):
        level.add_grapple_point((x, -dice.uniform(250, 360)))
    return level


def cave(dice, has_floor):
    """One concave polygon for a roof, and rocks to clear."""
    level, places = _start(has_floor), [-400, *_places(dice, 60, 200)]
    roof = [(x, -dice.uniform(270, 440)) for x in places]
    level.add([*roof, (places[-1], -700), (-400, -700)])
    for x in _places(dice, 500, 900)[1:] if has_floor else ():
        level.add([(x - 90, 0), (x, -dice.uniform(30, 90)), (x + 90, 0)])
    return level


KINDS = (ceiling, beams, hooks, cave)
