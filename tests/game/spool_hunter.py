"""A script that gets to spools with a player's own inputs, by trying moves and keeping the best."""

import heapq
import itertools
import math
import random

from silkline import Input, Swinger, Vec3
from silkline.game.modes.free import PICK_UP
from silkline.game.shore import Shore

MOST_MOVES = 1500
# Each move that is tried from a place makes it seem this many metres further from the spool.
BOREDOM = 6.0


def zip_at(hero, aim, goal):
    yield Input()
    yield Input(zip=True, aim_at=aim, look=aim - hero.state.position)
    while hero.state.mode == "zip":
        yield Input()
    if hero.state.mode != "perch":
        yield from climb(hero, aim - hero.state.position, 1.0)


def climb(hero, way, seconds):
    """Runs, swings, and goes up any wall that is in the way to its top."""
    onward = Input(move=(0, 1), look=(way.x, way.y + 1e-6, 0.0), swing=True)
    yield from [onward] * round(seconds * hero.tuning.tick_rate)
    while hero.state.mode == "wall" and hero.state.velocity.z > 1.0:
        yield onward


def jump_at(hero, way):
    yield Input()
    yield from [Input(move=(0, 1), look=(way.x, way.y + 1e-6, 0.0), jump=True)] * 90


def moves(hero, goal, dice):
    """The plainest first, and then any number of others."""
    place = hero.state.position
    way, far = goal - place, math.dist(goal, place)
    yield zip_at(hero, goal - (0.0, 0.0, 1.2), goal)
    yield climb(hero, way, min(far / 20.0 + 0.2, 5.0))
    while True:
        spread = dice.choice([0.05, 0.3, 1.0]) * max(far, 15.0)
        aside = Vec3(*(dice.gauss(0.0, spread) for _ in range(3)))
        choice = dice.random()
        if choice < 0.6:
            yield zip_at(hero, goal + aside, goal)
        elif choice < 0.9:
            yield climb(hero, way + aside, dice.uniform(0.3, 3.0))
        else:
            yield jump_at(hero, way + aside)


def way_to(hero, goal, shore, floor):
    """The inputs that take the hero there, where it is left; or `None`."""
    dice, order, seen = random.Random(0), itertools.count(), set()
    terrain = hero.world._level.terrain
    wet_below = math.inf if terrain else 2.0
    waiting = [(0.0, next(order), hero.snapshot(), (), moves(hero, goal, dice))]
    for _ in range(MOST_MOVES):
        cost, _, snapshot, before, options = heapq.heappop(waiting)
        hero.restore(snapshot)
        cost = max(cost, math.dist(hero.state.position, goal)) + BOREDOM
        heapq.heappush(waiting, (cost, next(order), snapshot, before, options))
        inputs = []
        for input in itertools.islice(next(options), 5000):
            inputs.append(input)
            place = hero.step(input).position
            if place.z < floor or (shore and place.z < wet_below and shore.has_fallen_in(hero)):
                break
            if math.dist(place, goal) < PICK_UP:
                return [*itertools.chain(*before), *inputs]
        else:
            if (cell := tuple(each // 4.0 for each in place)) not in seen:
                seen.add(cell)
                node = hero.snapshot(), (*before, inputs), moves(hero, goal, dice)
                heapq.heappush(waiting, (math.dist(place, goal), next(order), *node))
    return None


def tour(world, finds):
    """Inputs that go from the spawn to every one, always to the nearest next."""
    hero = Swinger(world, world.spawn, facing=world.spawn_facing)
    shore = Shore(world) if len(world._level.water) else None
    left, inputs, floor = list(finds), [], world.triangles[..., 2].min() - 10.0
    while left:
        left.remove(goal := min(left, key=lambda each: math.dist(each, hero.state.position)))
        way = way_to(hero, goal, shore, floor)
        assert way is not None, f"no way to {goal}"
        inputs += way
    return inputs
