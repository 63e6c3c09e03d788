"""Where the built-in city's train, crane and airship go: near the spawn, and clear of all else."""

import copy
import math
from itertools import pairwise, product
from typing import NamedTuple
from weakref import WeakKeyDictionary

import numpy as np

from silkline.game.life import machines
from silkline.game.life.circuits import Circuit
from silkline.game.life.models import Model
from silkline.game.life.still import still_world
from silkline.levels.city.grid import HALL_STREET, INNER_STREETS, Axis, plan_city
from silkline.levels.level import Level
from silkline.spatial.checks import Floats
from silkline.spatial.values import Vec3
from silkline.world import World

# In metres. The train's roof stays under the swings that leave the spawn, and its bends fit the
# narrowest crossroads. The track and the crane's mast keep this far from any route.
TRACK_HEIGHT, TRACK_RADIUS, ROUTE_ROOM = 9.5, 20.0, 40.0
# In metres: between pillars at most, and from a pillar to a crossing street.
LONGEST_SPAN, PILLAR_SETBACK = 36.0, 11.0
# In metres: how far up the avenue the crane may stand, and from the kerb; the room under its hook.
CRANE_DISTANCES, CRANE_INSETS, HOOK_ROOM = range(70, 170, 7), (4.0, 10.0), 3.0
# In metres: the room under the gondola, and the circles that the airship chooses from.
AIRSHIP_ROOM, AIRSHIP_RADII, AIRSHIP_DISTANCES = 7.0, (110.0, 150.0), (250.0, 290.0, 330.0, 370.0)
# Half the width of its way, in metres. Its fins reach out, and its tail swings wide of the circle.
AIRWAY_HALF = 15.0
# No triangle that begins further from the spawn than this, in metres, is in the way of the crane,
# or of the airship.
SURVEYED = (310.0, 490.0)


class Sites(NamedTuple):
    railway: Circuit
    track: Model
    mast: Model
    # The middle of the top of the jib.
    crane: Vec3
    airway: Circuit


_FOUND: WeakKeyDictionary[World, Sites] = WeakKeyDictionary()


class _Skyline:
    def __init__(self, triangles: Floats) -> None:
        lows, highs = triangles.min(axis=1), triangles.max(axis=1)
        self._lows, self._highs, self._tops = (
            lows[:, :2].T.copy(),
            highs[:, :2].T.copy(),
            highs[:, 2],
        )

    def top(self, x: float, y: float, outer: float, inner: float = 0.0) -> float:
        """Of all that may reach into a ring round a place."""
        below, above = self._lows - [[x], [y]], [[x], [y]] - self._highs
        nearest = np.square(np.maximum(below, above).clip(0.0)).sum(axis=0)
        furthest = np.square(np.minimum(below, above)).sum(axis=0)
        return float(self._tops[(nearest <= outer**2) & (furthest >= inner**2)].max(initial=0.0))


def _pillars_along(axis: Axis, first: int, last: int) -> list[float]:
    """On the middle line of a street, and never in a crossing, where traffic turns."""
    places: list[float] = []
    for one, other in pairwise(range(first, last + 1)):
        start, end = np.add(axis.between(one, other), (PILLAR_SETBACK, -PILLAR_SETBACK))
        places += np.linspace(start, end, int(np.ceil((end - start) / LONGEST_SPAN)) + 1).tolist()
    return places


def _railway(clear: float, xs: Axis, ys: Axis) -> tuple[Circuit, Model]:
    """Round the row of blocks in front of the spawn, if that lies south of y = `clear`."""
    north = HALL_STREET + (ys.middles[HALL_STREET + 1] < clear)
    columns, rows = (-INNER_STREETS, INNER_STREETS), (north - 1, north)
    across, along = [xs.middles[each] for each in columns], [ys.middles[each] for each in rows]
    low, high = np.column_stack([across, along])
    circuit = Circuit(low, high, TRACK_RADIUS, TRACK_HEIGHT)
    pillars = [
        *product(_pillars_along(xs, *columns), along),
        *product(across, _pillars_along(ys, *rows)),
    ]
    return circuit, machines.track(circuit.line, np.array(pillars))


def _crane(skyline: _Skyline, spawn: Vec3, kerb: float, clear: float) -> tuple[Vec3, float]:
    """The foot of its mast, on a roof by the avenue, and the least height that its jib can have."""
    choices = []
    for side, inset, distance in product((1, -1), CRANE_INSETS, CRANE_DISTANCES):
        x, y = side * (kerb + inset), spawn.y + distance
        roof = skyline.top(x, y, 3.2)
        corners = [
            skyline.top(x + east, y + north, 0.0) for east, north in product((-2.2, 2.2), repeat=2)
        ]
        is_fit = roof > 0.0 and min(corners) == roof and y < clear
        height = skyline.top(x, y, machines.JIB + 1.0) + machines.HOOK_DROP + HOOK_ROOM
        # The lower it looks from the spawn, the more of it is on the screen.
        choices.append(
            (not is_fit, (height - spawn.z) / distance, Vec3(x, y, min(corners)), height)
        )
    return min(choices)[2:]


def _airway(skyline: _Skyline, spawn: Vec3, crane: Vec3) -> Circuit:
    """A circle that crosses the avenue, as low in the spawn's view as it can be."""
    choices = []
    for radius, distance, x in product(AIRSHIP_RADII, AIRSHIP_DISTANCES, (-50.0, 0.0, 50.0)):
        y = spawn.y + distance - radius
        top = skyline.top(x, y, radius + AIRWAY_HALF, radius - AIRWAY_HALF)
        if abs(math.dist((x, y), crane[:2]) - radius) < AIRWAY_HALF + machines.JIB:
            top = max(top, crane.z + machines.CRANE_PEAK)
        height = top + AIRSHIP_ROOM + machines.GONDOLA_DROP
        choices.append(((height - spawn.z) / distance, height, x, y, radius))
    _, height, x, y, radius = min(choices)
    # All but a circle. A circuit needs four sides.
    centre, half = np.array([x, y]), radius + 0.05
    return Circuit(centre - half, centre + half, radius, height)


def sites_in(world: World) -> Sites | None:
    """Only the built-in city has any, and only with its detail."""
    source = world._level.source
    if world not in _FOUND and "seed" in source and source.get("detail"):
        _FOUND[world] = _survey(world._level)
    return _FOUND.get(world)


def with_works(world: World) -> World:
    """The still world with the track and the crane's mast, for courses to be laid round."""
    sites = sites_in(world)
    if sites is None:
        return still_world(world)
    twin = copy.copy(still_world(world))
    for model in (sites.track, sites.mast):
        twin.add(model.solid)
    return twin


def _survey(level: Level) -> Sites:
    plan, spawn = plan_city(level.source["seed"]), level.spawns[0].position
    gaps = np.abs(level.triangles[:, 0, :2] - spawn[:2]).max(axis=1)
    near, far = (_Skyline(level.triangles[gaps < reach]) for reach in SURVEYED)
    clear = min(float(route[:, 1].min()) for route in level.routes.values()) - ROUTE_ROOM
    foot, height = _crane(near, spawn, plan.xs.widths[0] / 2.0, clear)
    crane = Vec3(foot.x, foot.y, height)
    return Sites(
        *_railway(clear, plan.xs, plan.ys),
        machines.mast(foot, height - foot.z - 1.0),
        crane,
        _airway(far, spawn, crane),
    )
