"""A short performance of each move, for the tests of animation."""

from scenes import ARCADE, FLOOR, FORWARD, HOLD, IDLE, avenue, boxes, quad, soup

import silkline as sl

WALL = ((-200, 20, 0), (200, 50, 30))
CLING = sl.Input(swing=True)


def _on_stairs():
    steps = [((-5, 3 + 0.3 * n, 0), (5, 30, 0.17 * (n + 1))) for n in range(20)]
    return sl.Swinger(boxes(FLOOR, *steps), (0, 0, 0.91))


def _on_a_slope():
    ramp = quad((-20, -20, -11.5), (20, -20, -11.5), (20, 40, 23), (-20, 40, 23))
    return sl.Swinger(soup(ramp), (0, 0, 1.0))


def _between_two_webs():
    world = boxes(FLOOR, ((-9, 10, 0), (-6, 13, 20)), ((6, 10, 0), (9, 13, 20)))
    hero = sl.Swinger(world, (0, 0, 0.91))
    hero.attach((-6, 10, 8), hand="left")
    hero.attach((6, 10, 8), hand="right")
    return hero


def _hanging():
    hero = sl.Swinger(boxes(FLOOR), (0, 0, 20), tuning=ARCADE)
    hero.attach((0, 0, 40))
    return hero


def _flying(position, velocity, *more):
    return lambda: sl.Swinger(boxes(FLOOR, *more), position, velocity)


_DRAW = {"swing_left": True, "swing_right": True}
# The hero, and then each input with its seconds.
PERFORMANCES = {
    "swing": (lambda: sl.Swinger(avenue(), (0, 0, 40), (0, 22, 0)), (HOLD, 6.5)),
    "run": (_flying((0, 0, 0.91), (0, 0, 0)), (IDLE, 0.2), (FORWARD, 1.2), (IDLE, 0.6)),
    "walk": (_flying((0, 0, 0.91), (0, 0, 0)), (sl.Input(move=(0, 0.2)), 2.0)),
    "jump": (_flying((0, 0, 0.91), (0, 9, 0)), (sl.Input(move=(0, 1), jump=True), 1.4)),
    "stairs": (_on_stairs, (sl.Input(move=(0, 0.5)), 1.5), (IDLE, 0.5)),
    "slope": (_on_a_slope, (FORWARD, 0.8), (IDLE, 0.6), (sl.Input(move=(1, 0)), 0.6)),
    "roll": (_flying((0, 0, 6), (0, 20, -8)), (FORWARD, 1.4)),
    "land": (_flying((0, 0, 8), (0, 0, -12)), (IDLE, 1.4)),
    "climb": (_flying((0, 14, 8), (0, 20, 2), WALL), (FORWARD, 2.6)),
    "skim": (
        _flying((-90, 17, 14), (20, 9, 2), WALL),
        (sl.Input(move=(0.9, 0.4), swing=True), 1.6),
    ),
    "cling": (
        _flying((0, 17, 8), (0, 14, 0), WALL),
        (FORWARD, 0.4),
        (CLING, 1.2),
        (sl.Input(jump=True), 0.7),
    ),
    "dive": (_flying((0, 0, 70), (0, 15, 2)), (sl.Input(dive=True), 2.6)),
    "glide": (
        _flying((0, 0, 90), (0, 25, 0)),
        (sl.Input(glide=True), 0.8),
        (sl.Input(glide=True, look=(1, 0.2, 0)), 1.0),
    ),
    "zip": (
        _flying((0, 0, 12), (0, 5, 0), WALL),
        (sl.Input(zip=True, aim_at=(0, 20, 29.5)), 0.1),
        (IDLE, 1.9),
    ),
    "slingshot": (_between_two_webs, (sl.Input(move=(0, -1), **_DRAW), 1.3), (IDLE, 1.0)),
    "reel": (_hanging, (IDLE, 0.5), (sl.Input(reel=1), 1.0)),
}


def perform(name, rate=60):
    """The hero's world, and its state on each frame."""
    make, *inputs = PERFORMANCES[name]
    hero = make()
    frames = (input for input, seconds in inputs for _ in range(round(seconds * rate)))
    return hero.world, [hero.advance(1 / rate, input) for input in frames]
