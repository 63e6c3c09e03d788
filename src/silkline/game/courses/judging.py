"""Rides a layout with the scripted riders, and sets its medals by their times."""

import math
from collections.abc import Callable
from statistics import median
from typing import NamedTuple

from silkline.game.courses.course import Layout, Work
from silkline.game.courses.site import Site
from silkline.game.modes.race import Medal
from silkline.input import Input
from silkline.riders.gates import Scorecard
from silkline.riders.racer import Racer
from silkline.riders.techniques import FORWARD
from silkline.swinger import Swinger


class Run(NamedTuple):
    """A rider's seed of shakiness, and its decisions a second."""

    shake: int | None
    rate: float


# Both riders make these runs. Within this ratio of their times, the moves must make these too.
RUNS = (Run(None, 30.0), Run(1, 20.0), Run(2, 24.0))
CLOSE_GAP, CLOSE_RUNS = 1.22, (Run(3, 15.0), Run(4, 40.0))
# In seconds: the least for the moves' middle run, and the most for any, less its penalties.
SHORTEST, LONGEST = 30.0, 90.0
# Steering's best time is at least this many times the moves' worst.
LEAST_GAP = 1.1
# Gold lies this share of the way from the one to the other.
GOLD_SHARE = 0.55
# Silver allows this many times steering's middle run, and bronze this many times its worst.
SILVER, BRONZE = 1.02, 1.3
# With no help the moves are rough, and twice as fast as running. They may miss this many rings.
UNAIDED_MISSES = 2
# A rider who passes no ring for this many seconds is lost.
PATIENCE = 25.0
# Work pauses after this many decisions.
BURST = 10

Rider = Callable[[Swinger, float], Input]


def ride(
    site: Site, layout: Layout, card: Scorecard, rider: Rider, rate: float, limit: float
) -> Work[float]:
    """The time, with its penalties. It is infinite for one who is lost, wet or out at `limit`."""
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
                return card.splits[-1]
        is_wet = site.shore and state.mode == "ground" and site.shore.has_fallen_in(hero)
        if is_wet or seconds - passed_at > PATIENCE:
            break
    return math.inf


def _time_of(site: Site, layout: Layout, run: Run, *, uses_moves: bool) -> Work[float]:
    """It is infinite for a run that no medal should rest on."""
    card = Scorecard(layout.gates)
    racer = Racer(card, layout.start, uses_moves=uses_moves, shake=run.shake)
    seconds = yield from ride(site, layout, card, racer.decide, run.rate, LONGEST)
    # A course must be one that can be ridden clean, and nearly so with a shaky hand.
    most_misses = UNAIDED_MISSES if site.tuning._needs_crosshair else int(run.shake is not None)
    return math.inf if uses_moves and card.misses > most_misses else seconds


def judge(site: Site, layout: Layout) -> Work[tuple[Medal, ...] | None]:
    """There are no medals unless the moves beat steering, and steering beats held buttons."""
    moves: list[float] = []
    steering: list[float] = []
    for run in (*RUNS, *CLOSE_RUNS):
        if run in CLOSE_RUNS and min(steering) > CLOSE_GAP * max(moves):
            break
        moves.append((yield from _time_of(site, layout, run, uses_moves=True)))
        if run in RUNS and moves[-1] < math.inf:
            steering.append((yield from _time_of(site, layout, run, uses_moves=False)))
        if math.inf in (*moves, *steering) or min(steering) < LEAST_GAP * max(moves):
            return None
    if median(moves) < SHORTEST:
        return None
    gold = max(moves) + GOLD_SHARE * (min(steering) - max(moves))
    # A lucky run of steering can beat the best of these few by several percent.
    gold = min(gold, min(steering) / LEAST_GAP)
    silver, bronze = SILVER * median(steering), BRONZE * max(steering)
    held = Input(move=FORWARD, look=layout.facing, swing=True)
    card = Scorecard(layout.gates)
    if (yield from ride(site, layout, card, lambda *_: held, RUNS[0].rate, bronze)) <= bronze:
        return None
    limits = {"Gold": gold, "Silver": silver, "Bronze": bronze}
    return tuple(Medal(name, round(seconds, 1)) for name, seconds in limits.items())
