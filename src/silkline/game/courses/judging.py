"""Rides a layout with the scripted riders, and sets its medals by their times."""

import math
from collections.abc import Callable
from statistics import median

from silkline.game.courses.course import Layout, Work
from silkline.game.courses.site import Site
from silkline.game.modes.race import Medal
from silkline.input import Input
from silkline.riders.gates import Scorecard
from silkline.riders.racer import FORWARD, Racer
from silkline.swinger import Swinger

# Each rider rides with each of these: its seed of shakiness, and its decisions a second.
RUNS = ((None, 30.0), (1, 20.0), (2, 24.0))
# In seconds: the least for the quickest run, and the most for the slowest.
SHORTEST, LONGEST = 30.0, 90.0
# Steering's best time is at least this many times the moves' worst.
LEAST_GAP = 1.1
# Gold lies this share of the way from the one to the other.
GOLD_SHARE = 0.5
# Silver allows this many times steering's middle run, and bronze this many times its worst.
SILVER, BRONZE = 1.02, 1.3
# A rider who passes no ring for this many seconds is lost.
PATIENCE = 20.0
# Work pauses after this many decisions.
BURST = 10

Rider = Callable[[Swinger, float], Input]


def ride(
    site: Site, layout: Layout, card: Scorecard, rider: Rider, rate: float, limit: float
) -> Work[float]:
    """The time, with its penalties. It is infinite for a rider who is lost, wet or over `limit`."""
    tuning = site.tuning
    hero = Swinger(site.world, layout.start_for(tuning), facing=layout.facing, tuning=tuning)
    ticks = max(round(tuning.tick_rate / rate), 1)
    frame, state, passed_at = ticks / tuning.tick_rate, hero.state, 0.0
    for count in range(1, math.ceil(limit / frame)):
        if count % BURST == 0:
            yield
        input, before, seconds = rider(hero, frame), state.position, count * frame
        for _ in range(ticks):
            state = hero.step(input)
        if card.follow(before, state.position, seconds):
            passed_at = seconds
            if card.next_gate is None:
                return card.splits[-1] if card.splits[-1] <= limit else math.inf
        is_wet = site.shore and state.mode == "ground" and site.shore.has_fallen_in(hero)
        if is_wet or seconds - passed_at > PATIENCE:
            break
    return math.inf


def judge(site: Site, layout: Layout) -> Work[tuple[Medal, ...] | None]:
    """There are no medals unless the moves beat steering, and steering beats held buttons."""
    moves: list[float] = []
    steering: list[float] = []
    for shake, rate in RUNS:
        for times in (moves, steering):
            card = Scorecard(layout.gates)
            racer = Racer(card, layout.start, uses_moves=times is moves, shake=shake)
            times.append((yield from ride(site, layout, card, racer.decide, rate, LONGEST)))
            is_ranked = max(moves) * LEAST_GAP <= min(steering, default=math.inf)
            if not (is_ranked and SHORTEST <= times[-1] <= LONGEST):
                return None
            # The course must be one that can be ridden clean.
            if times is moves and card.misses > (shake is not None):
                return None
    gold = max(moves) + GOLD_SHARE * (min(steering) - max(moves))
    silver, bronze = SILVER * median(steering), BRONZE * max(steering)
    held = Input(move=FORWARD, look=layout.facing, swing=True)
    card = Scorecard(layout.gates)
    if (yield from ride(site, layout, card, lambda *_: held, RUNS[0][1], bronze)) <= bronze:
        return None
    limits = {"Gold": gold, "Silver": silver, "Bronze": bronze}
    return tuple(Medal(name, round(seconds, 1)) for name, seconds in limits.items())
