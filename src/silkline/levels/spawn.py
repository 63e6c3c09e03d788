"""Finds a safe place to start in any set of triangles."""

import math
from functools import cache, partial
from typing import NamedTuple

import numpy as np

from silkline._core.collision.geometry import SKIN, Geometry
from silkline._core.entries import cast_sphere, nearest_surface
from silkline._core.maths.elementary import sin_cos
from silkline._core.maths.vector import DOWN, NORTH, UP
from silkline._core.model.knobs import BodyKnobs
from silkline._system.threads import interruptibly
from silkline.spatial.checks import Floats
from silkline.spatial.values import Vec3

_BODY = BodyKnobs()
STANDING = _BODY.height / 2.0 + SKIN
LEVEL_ENOUGH = 0.9
GRID = 14
BESIDE_A_WALL = 10.0
# In metres: the most of the way ahead that counts, and where along it anchors are sought.
RUNWAY, STATIONS = 100.0, (0.0, 25.0, 50.0, 75.0)
ANCHOR_RANGE, CAMERA_ROOM = 60.0, 4.0
# A clear runway, room behind and a floor ahead are each worth this many anchors.
OPENNESS = 4.0
# Rays are first tried against this many boxes, which stand this far off their triangles.
BOXES, BOX_ROOM = 12, 0.1
HEADINGS = [Vec3(*sin_cos(turn * math.tau / 8), 0.0) for turn in range(8)]


class Spawn(NamedTuple):
    position: Vec3
    facing: Vec3


def _free_share(world: Geometry, start: Vec3, move: Vec3) -> float:
    return cast_sphere(world, 0.0, start, move).measure


def is_safe(world: Geometry, position: Vec3) -> bool:
    """Standing on something, clear of all else, and under the open sky."""
    return (
        not nearest_surface(world, position, _BODY.half_spine, _BODY.radius).found
        and _free_share(world, position, DOWN * (STANDING + 0.5)) < 1.0
        and _free_share(world, position, UP * 1e5) == 1.0
    )


@cache
def _ways_to_anchors(ahead: Vec3) -> list[Vec3]:
    side = Vec3(ahead.y, -ahead.x, 0.0)
    ways = (ahead + side * sign + UP * rise for sign in (-0.8, 0.8) for rise in (0.1, 1.0))
    return [way * (ANCHOR_RANGE / 1.7) for way in ways]


def _anchors_beside(world: Geometry, place: Vec3, ahead: Vec3) -> int:
    return sum(0.1 < _free_share(world, place, way) < 1.0 for way in _ways_to_anchors(ahead))


def _promise(world: Geometry, spawn: Spawn) -> float:
    """A way ahead that is open, and lined with things to swing from, and room for a camera."""
    start, ahead = spawn
    runway = RUNWAY * _free_share(world, start, ahead * RUNWAY)
    lining = sum(
        _anchors_beside(world, start + ahead * along, ahead) for along in STATIONS if along < runway
    )
    has_floor_ahead = _free_share(world, start + ahead * 3.0, DOWN * 5.0) < 1.0
    room_behind = cast_sphere(world, _BODY.radius, start, ahead * -CAMERA_ROOM).measure
    return lining + OPENNESS * (runway / RUNWAY + room_behind + has_floor_ahead)


def _most_promise(triangles: Floats, options: list[Spawn]) -> Floats:
    """What `_promise` cannot exceed: a ray meets no triangle if it meets no box round them."""
    places, aheads = np.array(options).transpose(1, 0, 2)
    starts = places[:, None, None] + aheads[:, None, None] * np.array(STATIONS)[:, None, None]
    ways = np.array([_ways_to_anchors(each.facing) for each in options])[:, None]
    ways[ways == 0.0] = 1e-12
    may_hit = np.zeros((len(options), len(STATIONS), ways.shape[2]), bool)
    for group in np.array_split(triangles, min(len(triangles), BOXES)):
        low, high = group.min(axis=(0, 1)) - BOX_ROOM, group.max(axis=(0, 1)) + BOX_ROOM
        shares = (low - starts) / ways, (high - starts) / ways
        enters, leaves = np.minimum(*shares).max(axis=-1), np.maximum(*shares).min(axis=-1)
        may_hit |= enters.clip(min=0.0) <= leaves.clip(max=1.0)
    most: Floats = may_hit.sum(axis=(1, 2)) + 3.0 * OPENNESS
    return most


def _best(world: Geometry, triangles: Floats, options: list[Spawn]) -> Spawn:
    """The first of those with the most promise. Those that cannot win are not tried."""
    most = interruptibly(partial(_most_promise, triangles, options)).tolist()
    # Ranks are a promise and a negated index, so that of equals the earlier wins.
    best = (-math.inf, 0)
    for bound, rank in sorted(zip(most, range(0, -len(most), -1), strict=True), reverse=True):
        if (bound, rank) < best:
            break
        best = max(best, (_promise(world, options[-rank]), rank))
    return options[-best[1]]


def _places_to_try(triangles: Floats) -> Floats:
    """Where the triangles are thickest, since bounds are often those of a vast ground."""
    centres = triangles.mean(axis=1)[:, :2]
    low, high = np.percentile(centres, [5, 95], axis=0)
    margin = 0.1 * (high - low) + 10.0
    grid = np.stack(np.meshgrid(*np.linspace(low - margin, high + margin, GRID).T), axis=-1)
    # And on and beside a sample of the triangles, since a grid can miss every street.
    sample = triangles[:: max(len(triangles) // 40, 1)]
    normals = np.cross(sample[:, 1] - sample[:, 0], sample[:, 2] - sample[:, 0])
    aside = BESIDE_A_WALL * normals / np.linalg.norm(normals, axis=1, keepdims=True).clip(1e-12)
    beside = [(sample.mean(axis=1) + sign * aside)[:, :2] for sign in (-1.0, 1.0)]
    places: Floats = np.concatenate([grid.reshape(-1, 2), *beside])
    from_middle = np.linalg.norm(places - np.median(centres, axis=0), axis=1)
    return places[np.argsort(from_middle, kind="stable")]


def find_spawn(world: Geometry, triangles: Floats) -> Spawn:
    if len(triangles) == 0:
        return Spawn(UP * STANDING, NORTH)
    top, bottom = float(triangles[..., 2].max()) + 1.0, float(triangles[..., 2].min()) - 1.0
    places = interruptibly(partial(_places_to_try, triangles)).tolist()
    options = []
    for x, y in places:
        hit = cast_sphere(world, 0.0, Vec3(x, y, top), DOWN * (top - bottom))
        if hit.found and hit.normal.z > LEVEL_ENOUGH:
            position = hit.point + UP * (_BODY.half_spine + _BODY.reach / hit.normal.z)
            if is_safe(world, position):
                options += [Spawn(position, heading) for heading in HEADINGS]
    in_the_air = Spawn(Vec3(places[0][0], places[0][1], top + STANDING), NORTH)
    return _best(world, triangles, options) if options else in_the_air
