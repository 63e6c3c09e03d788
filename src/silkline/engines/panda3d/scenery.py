"""A `World` from a scene graph."""

import weakref
from collections.abc import Iterable, Iterator
from functools import lru_cache, partial
from typing import Any

import numpy as np
from panda3d import core

from silkline.engines._following import FOLLOWED, Follower, Followers
from silkline.engines._player import checked_unit
from silkline.errors import BadValueError
from silkline.levels import shapes
from silkline.spatial.checks import Floats
from silkline.world import World
from silkline.world._facts import frozen

TAG = "silkline"
# How far an endless plane is made to reach, in metres.
PLANE_REACH = 5000.0
_NONE = np.empty((0, 3, 3))
# The metres in a unit of the scene that `world_from` made each world from.
UNITS: weakref.WeakKeyDictionary[World, float] = weakref.WeakKeyDictionary()


def transformed(triangles: Floats, matrix: Any) -> Floats:
    rows = np.array(matrix)
    return np.asarray(triangles @ rows[:3, :3] + rows[3, :3])


def plane_triangles(normal: Any, point: Any) -> Floats:
    across = np.cross(normal, np.eye(3)[np.abs(normal).argmin()])
    across *= PLANE_REACH / np.linalg.norm(across)
    along = np.cross(normal, across)
    return shapes.split_quads(np.array([across, along, -across, -along]) + np.array(point))


@lru_cache(maxsize=64)
def _box(low: tuple[float, ...], high: tuple[float, ...]) -> Floats:
    """Most of a scene's boxes are one box, which their nodes stretch."""
    return frozen(shapes.boxes(low, high))


def solid_triangles(solid: Any) -> Floats:
    """A collision solid's triangles, in its node's space. Rays and segments have none."""
    if isinstance(solid, core.CollisionBox):
        return _box(tuple(solid.min), tuple(solid.max))
    if isinstance(solid, core.CollisionPolygon):
        points = np.array([*solid.points], float).reshape(-1, 3)
        return np.array([points[[0, n, n + 1]] for n in range(1, len(points) - 1)]).reshape(
            -1, 3, 3
        )
    if isinstance(solid, core.CollisionPlane):
        return plane_triangles(solid.normal, solid.plane.get_point())
    if isinstance(solid, core.CollisionSphere):
        return np.asarray(shapes.ball() * solid.radius + np.array(solid.center))
    if isinstance(solid, core.CollisionCapsule):
        ball, a, b = shapes.ball() * solid.radius, np.array(solid.point_a), np.array(solid.point_b)
        return np.asarray(ball + np.where((ball @ (b - a) > 0.0)[..., None], b, a))
    return _NONE


def _geom_triangles(geom: Any) -> Iterator[Floats]:
    if geom.primitive_type != core.Geom.PT_polygons:
        return
    data = geom.get_vertex_data().convert_to(core.GeomVertexFormat.get_v3())
    points = np.frombuffer(data.get_array(0).get_handle().get_data(), np.float32).reshape(-1, 3)
    for primitive in geom.decompose().primitives:
        yield points[list(primitive.get_vertex_list())].astype(float).reshape(-1, 3, 3)


def _checked_parts(root: Any, parts: Any) -> bool | set[Any]:
    if isinstance(parts, bool):
        return parts
    if isinstance(parts, str) or not isinstance(parts, Iterable | core.NodePathCollection):
        raise BadValueError(f"parts must be True, or a list of NodePaths, not {parts!r}.")
    listed = list(parts)
    for path in listed:
        if not isinstance(path, core.NodePath) or path.is_empty() or not root.is_ancestor_of(path):
            raise BadValueError(f"parts has {path!r}. List only NodePaths that are below {root}.")
    return set(listed)


def _owner_of(path: Any, root: Any, parts: bool | set[Any]) -> Any:
    """The node that a game knows this geometry by, or None if it is to have no part of its own."""
    if not isinstance(parts, bool):
        return next((each for each in path.ancestors if each in parts), None)
    if not parts:
        return None
    # A loaded model is known by its root, if this is all that there is in it.
    above = path
    while above != root and above.parent.get_num_children() == 1:
        above = above.parent
        if isinstance(above.node(), core.ModelRoot):
            return above
    return core.NodePath(path)


def world_from(
    root: Any,
    *,
    relative_to: Any = None,
    colliders: bool = False,
    parts: bool | Iterable[Any] = False,
    unit: float = 1.0,
) -> World:
    """The visible geometry at and below a `NodePath`, or with `colliders` its collision solids.

    A node tagged `silkline` as `no-web` takes no web, and one tagged `ignore` is left out, each
    with all below it. Coordinates are those of the scene's top, or of `relative_to`, in metres:
    `unit` is the metres in one of the scene's units.

    The nodes listed in `parts`, or with True all, have parts that they own. A `SwingRig` keeps
    those where the nodes are.
    """
    if not isinstance(root, core.NodePath) or root.is_empty():
        raise BadValueError(f"world_from takes a NodePath, such as render, not {root!r}.")
    kind = core.CollisionNode if colliders else core.GeomNode
    groups: dict[str, list[Floats]] = {"": [], "no-web": [], "ignore": []}
    world, chosen, followed = World.empty(), _checked_parts(root, parts), []
    unit = UNITS[world] = checked_unit(unit)
    for path in (root, *root.find_all_matches(f"**/+{kind.__name__}")):
        node, tag = path.node(), path.get_net_tag(TAG)
        if tag not in groups:
            raise BadValueError(
                f'The {TAG} tag of {path} must be "no-web" or "ignore", not {tag!r}.'
            )
        if isinstance(node, kind) and (path is root or path != root):
            pieces = (
                map(solid_triangles, node.solids)
                if colliders
                else (each for geom in node.get_geoms() for each in _geom_triangles(geom))
            )
            owner = _owner_of(path, root, chosen)
            if owner is None:
                matrix = path.get_mat(relative_to or core.NodePath())
                groups[tag] += [transformed(piece, matrix) for piece in pieces]
            elif tag != "ignore" and len(corners := np.concatenate([_NONE, *pieces])):
                shape = partial(transformed, corners)
                followed.append(Follower(path, shape, owner=owner, takes_web=not tag))
    for tag in ("", "no-web"):
        if groups[tag]:
            world.add(np.concatenate(groups[tag]) * unit, takes_web=not tag)
    if followed:
        followers = FOLLOWED[world] = Followers(world, core.NodePath(root), relative_to, unit=unit)
        for follower in followed:
            followers.add(follower)
    return world
