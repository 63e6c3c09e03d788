"""The scenes that `peers.py` runs, and Silkline's way of running them."""

from typing import NamedTuple

import numpy as np

import silkline as sl
from silkline.levels.polylines import points_at

TICK = 1 / 120
RADIUS, HEIGHT, MASS, GRAVITY = 0.4, 1.8, 100.0, 9.8
BLOCK, STREET, BLOCKS = 70.0, 26.0, 16
AT_A_WALL = 0.15
# Riders look where they are going this often, in ticks.
LOOK_EVERY = 12


class Hanging(NamedTuple):
    """Roped bodies in a world. `boxes` is the same world as lows and highs, if it has that form."""

    world: sl.World
    boxes: tuple | None
    positions: np.ndarray
    velocities: np.ndarray
    anchors: np.ndarray

    def rows(self, chosen):
        return Hanging(self.world, self.boxes, *(column[chosen] for column in self[2:]))


def hanging_from(world, boxes, anchors, ways, dice):
    """Each body is at the bottom of a swing along its way."""
    positions = anchors - np.outer(dice.uniform(15, 30, len(anchors)), (0, 0, 1))
    return Hanging(world, boxes, positions, ways * dice.uniform(8, 14, (len(ways), 1)), anchors)


def grid_city(count):
    dice, pitch = np.random.default_rng(1), BLOCK + STREET
    corners = np.array([(x, y, 0) for x in range(BLOCKS) for y in range(BLOCKS)]) * pitch
    highs = corners + (BLOCK, BLOCK, 0) + np.outer(dice.uniform(70, 150, len(corners)), (0, 0, 1))
    boxes = np.vstack([corners, (-99, -99, -1)]), np.vstack([highs, (1700, 1700, 0)])
    at_a_wall = np.arange(count) % 100 < 100 * AT_A_WALL
    # An anchor nearer to the wall than the body's radius keeps the body rubbing along it.
    out = np.where(at_a_wall, 0.05, dice.uniform(2, STREET - 2, count))
    along, up = BLOCK / 2 + dice.uniform(-8, 8, count), dice.uniform(40, 65, count)
    anchors = dice.choice(corners, count) + np.column_stack([BLOCK + out, along, up])
    north = np.tile((0.0, 1.0, 0.0), (count, 1))
    scene = hanging_from(sl.World.from_boxes(*boxes), boxes, anchors, north, dice)
    scene.positions[at_a_wall, 0] += RADIUS - 0.04
    return scene


class Streets:
    """Riders spread over routes, both ways, with room ahead of each."""

    def __init__(self, world, routes, count, room=250):
        self.world, self.dice = world, np.random.default_rng(2)
        self.routes = [way for route in routes for way in (route, route.reversed())]
        self.route_of = np.arange(count) % len(self.routes)
        lengths = np.array([route.length for route in self.routes])[self.route_of]
        self.start = self.dice.uniform(0, np.maximum(lengths - room, 1))
        self.positions = self.at(self.start) + (0, 0, 40)
        self.ways = self.toward(self.positions, self.start)

    def at(self, progress):
        points = np.zeros((len(progress), 3))
        for number, route in enumerate(self.routes):
            rows = self.route_of == number
            points[rows, :2] = points_at(route.points, progress[rows])
        return points

    def toward(self, positions, progress):
        ways = (self.at(progress + 40) - positions) * (1, 1, 0)
        return ways / np.linalg.norm(ways, axis=1, keepdims=True)

    def hanging(self):
        return hanging_from(self.world, None, self.positions + (0, 0, 15), self.ways, self.dice)

    def crowd(self):
        crowd = sl.Crowd(self.world, self.positions, self.ways * 15, facings=self.ways)
        crowd.move, crowd.swing = (0, 1), True
        return crowd

    def rehearse(self, ticks):
        """The riders' looks, worked out ahead of time: choosing input is no engine's work."""
        crowd, progress, looks = self.crowd(), self.start.copy(), []
        for _ in range(0, ticks, LOOK_EVERY):
            along = self.at(progress + 1) - self.at(progress)
            progress += np.einsum("ij,ij->i", crowd.positions - self.at(progress), along)
            looks.append(self.toward(crowd.positions, progress))
            crowd.look = looks[-1]
            crowd.step(LOOK_EVERY)
        return looks


class Riders:
    """Every runner has `step()`, one tick for all, and `positions`."""

    def __init__(self, streets, looks, threads=1):
        self.crowd, self.looks, self.threads, self.ticks = streets.crowd(), looks, threads, 0

    def step(self):
        if self.ticks % LOOK_EVERY == 0:
            self.crowd.look = self.looks[self.ticks // LOOK_EVERY]
        self.crowd.step(threads=self.threads)
        self.ticks += 1

    @property
    def positions(self):
        return self.crowd.positions


class Silkline:
    def __init__(self, scene):
        tuning = sl.Tuning.preset("physical")
        self.crowd = sl.Crowd(scene.world, scene.positions, scene.velocities, tuning)
        self.crowd.attach(scene.anchors)

    def step(self):
        self.crowd.step(threads=1)

    @property
    def positions(self):
        return self.crowd.positions
