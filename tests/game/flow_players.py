"""Scripted players for the flow score. Each steers along a route, and differs in its buttons."""

import math
import random
from collections import Counter

from silkline import Input, Swinger
from silkline.game.modes.free import FreeSwing
from silkline.riders import rider


def holding(**buttons):
    return lambda state, look: Input(move=(0, 1), look=look, swing=True, **buttons)


def mashing(seed=0):
    dice, down = random.Random(seed), {}

    def play(state, look):
        if dice.random() < 0.1:
            name = dice.choice(["swing", "jump", "zip", "dive", "glide"])
            down[name] = not down.get(name)
        return Input(move=(0, 1), look=look, **down)

    return play


class Timing:
    """Jumps off each web as it rises. With `flair`, it then flips, glides, or dives, by turns."""

    def __init__(self, *, flair=False):
        self.flair, self.jumps, self.webbed_at, self.jumped_at = flair, 0, 0.0, -math.inf

    def __call__(self, state, look):
        buttons, since = {"swing": True}, state.time - self.jumped_at
        climb = math.degrees(math.atan2(state.velocity.z, math.hypot(*state.velocity[:2])))
        if state.mode != "swing":
            self.webbed_at = state.time
        elif state.time - self.webbed_at > 1.1 and climb > 20.0:
            self.jumps, self.jumped_at, buttons["jump"] = self.jumps + 1, state.time, True
        if self.flair and state.mode != "swing":
            if since < 0.8:
                buttons = {}
            elif self.jumps % 2 and since < 2.6:
                buttons = {"glide": True}
            elif since < 3.5 and state.position.z > 30.0:
                buttons = {"dive": True}
        return Input(move=(0, 1), look=look, **buttons)


def ride(world, route, player, seconds, mode=None):
    """The points that it earns in all, over however many runs, and its count of each popup."""
    mode, pilot = mode or FreeSwing(world, earns=False), rider.Autopilot(route)
    hero = Swinger(world, *rider.flying_start(world, pilot), pilot.heading)
    points, told = 0, Counter()
    for _ in range(round(seconds * hero.tuning.tick_rate)):
        if pilot.pilot.finished:
            pilot = rider.Autopilot(pilot.route.reversed())
        input, flow = player(hero.state, pilot(hero).look), mode.flow
        points -= flow.total
        mode.before_tick(hero, input)
        points += flow.total
        hero.step(input)
        while mode.popups:
            told[mode.popups.pop().text.split("  ")[0]] += 1
    return points, told
