"""Keeps parts where the nodes of a Panda3D scene graph are."""

import hashlib
import math
import weakref
from collections.abc import Callable
from typing import Any

from panda3d.core import Mat3, Mat4, NodePath, Quat

from silkline._core.collision.poses import AT_REST, Pose, to_local, to_world
from silkline._core.model.body import HANDS
from silkline._core.roster import FullBody
from silkline.engines._watching import Watch
from silkline.spatial import checks, values
from silkline.spatial.checks import Floats
from silkline.state import State
from silkline.swinger._frames import LONGEST_FRAME
from silkline.world import Part, World, _shape_of
from silkline.world._facts import Shape, checked_pose, solid_facts

# In m/s. A node has jumped if it is faster than the first, or this much faster than twice its
# last speed. So one that really does set off so fast is carrying riders by its second frame.
FASTEST, SUDDEN = 200.0, 40.0
# Moves this close together, in seconds, are one movement, as when a game's logic runs at 20 Hz.
LONGEST_GAP = 0.07
# Panda3D's transforms are in single precision, so a scale is the same within this share.
SAME_SCALE = 1e-4
_AXES = range(3)
# By the digest of their corners.
_SHAPES: weakref.WeakValueDictionary[bytes, Shape] = weakref.WeakValueDictionary()


def _split(matrix: Any) -> tuple[Pose, Any]:
    """A pose, and the scale, shear and mirroring that come before it, as a `Mat4`."""
    x, y, z = map(matrix.get_row3, _AXES)
    # A node may be flattened along one axis, which the other two then give.
    x = x if x.length_squared() else y.cross(z)
    y = y if y.length_squared() else z.cross(x)
    x, turn, rotation = x.normalized(), Mat3(Mat3.ident_mat()), Quat()
    z = x.cross(y)
    if z.normalize():
        for axis, row in enumerate((x, z.cross(x), z)):
            turn.set_row(axis, row)
    rotation.set_from_matrix(turn)
    turn.transpose_in_place()
    pose = Pose(values.Vec3(*matrix.get_row3(3)), values.Quat(*rotation))
    return pose, Mat4(matrix.get_upper_3() * turn)


def _is_same_stretch(one: Any, other: Any) -> bool:
    return one == other or all(
        (one.get_row3(axis) - other.get_row3(axis)).length()
        <= SAME_SCALE * one.get_row3(axis).length()
        for axis in _AXES
    )


def _add_solid(
    world: World,
    corners: Floats,
    pose: Pose,
    owner: Any,
    takes_web: bool = True,
    friction: float = 1.0,
    bounce: float = 0.0,
    wall_run: bool = True,
) -> Part:
    """As `World.add`, but parts that are alike share one shape, whose tree is built once."""
    key = hashlib.sha256(corners.tobytes()).digest()
    shape = _SHAPES.get(key) or _SHAPES.setdefault(key, _shape_of(corners))
    facts = solid_facts(shape, checked_pose(*pose, AT_REST), takes_web, friction, bounce, wall_run)
    return world._add(facts, owner)


class Follower:
    """One node's part. `shape` gives its triangles under a stretch.

    `options` are `World.add`'s. With `zone=True` among them, it is a zone round the triangles.
    """

    def __init__(self, path: Any, shape: Callable[[Any], Floats], **options: Any) -> None:
        # A copy, because `remove_node` empties the game's own.
        self.path, self.options, self._shape = NodePath(path), options, shape
        self.part: Part | None = None
        self.pose: Pose = AT_REST
        self._moved_at, self._speed = -math.inf, 0.0

    def leave(self, world: World) -> None:
        # A part that the game has removed stays removed.
        if self.part is not None and self.part._scene is not None:
            world.remove(self.part)
            self.part = None

    def follow(self, world: World, matrix: Any, now: float, seconds: float, pace: float) -> None:
        """Travel there in a frame of `seconds` that ends `now`, or with none, be there at once.

        The world's time goes at `pace` times the engine's.
        """
        pose, stretch = _split(matrix)
        start = pose
        if self.part is not None and not _is_same_stretch(stretch, self._stretch):
            self.leave(world)
            # The new part sets off from where the old one was, so that it carries the same riders.
            start = self.pose if seconds > 0.0 else pose
        if self.part is None:
            corners, self.pose = self._shape(stretch), start
            self.part = self._add(world, corners, start)
            self._stretch: Any = stretch
            self.radius = math.sqrt((corners * corners).sum(axis=-1).max(initial=0.0))
        if self.part._scene is not None and pose != self.pose:
            gap = now - self._moved_at
            is_going_on = seconds > 0.0 and gap <= max(seconds * 1.001, LONGEST_GAP)
            span = max(gap, seconds) if is_going_on else seconds
            if self._travels(pose, span, self._speed if is_going_on else 0.0):
                self.part.move_to(*pose, seconds=min(span * pace, LONGEST_FRAME))
            else:
                self.part.teleport(*pose)
            self._moved_at = now
        self.pose = pose

    def _add(self, world: World, corners: Floats, pose: Pose) -> Part:
        if not self.options.get("zone"):
            return _add_solid(world, corners, pose, **self.options)
        low, high = corners.min(axis=(0, 1)), corners.max(axis=(0, 1))
        zone = world.add_zone(low, high, owner=self.options["owner"])
        zone.teleport(*pose)
        return zone

    def _travels(self, pose: Pose, seconds: float, last_speed: float) -> bool:
        if seconds <= 0.0:
            self._speed = 0.0
            return False
        old, new = self.pose.rotation, pose.rotation
        # Twice the chord between two rotations is about the angle between them.
        angle = 2.0 * min(math.dist(old, new), math.dist(old, [-each for each in new]))
        speed = math.dist(pose.position, self.pose.position) / seconds
        self._speed = speed + angle * self.radius / seconds
        return speed <= FASTEST and self._speed <= SUDDEN + 2.0 * last_speed


class Followers:
    """The followers of one world.

    A node that is stashed, or is no longer in the graph of `scene`, has no part meanwhile. Poses
    are relative to `space`. `axes` is a matrix that is its own inverse, from the nodes' to ours.
    `unit` is the metres in one of theirs.
    """

    def __init__(
        self,
        world: World,
        scene: Any = None,
        space: Any = None,
        axes: Any = None,
        *,
        has_still_ends: bool = False,
        unit: float = 1.0,
    ) -> None:
        # Weak, so that a table of worlds and their followers keeps no world alive.
        self._world: World = weakref.proxy(world)
        self._scene, self._space, self._axes = scene, space or NodePath(), axes
        self._to_metres, self._pace = None if unit == 1.0 else Mat4.scale_mat(unit), 1.0
        self._followers: dict[Follower, None] = {}
        self._watch = Watch[Follower](has_still_ends)
        self._by_part: weakref.WeakValueDictionary[int, Follower] = weakref.WeakValueDictionary()
        self._space_was, self._now = self._space.get_net_transform(), 0.0

    def add(self, follower: Follower) -> None:
        self.place(follower)
        self._followers[follower] = None
        self._watch.add(follower, follower.path)

    def remove(self, follower: Follower) -> None:
        del self._followers[follower]
        self._watch.remove(follower)
        follower.leave(self._world)

    def of_part(self, number: int) -> Follower | None:
        follower = self._by_part.get(number)
        return follower if follower and follower.part and follower.part._number == number else None

    def update(self, seconds: float, pace: float = 1.0, since: float | None = None) -> float:
        """Call it before the hero advances by `pace` times `seconds`.

        Each of several heroes gives what its last call returned as `since`, so that their frame
        is counted once.
        """
        start = self._now if since is None else since
        self._now = max(self._now - checks.number(seconds, "seconds", least=0.0), start)
        for follower in self.changed(seconds, pace):
            self.place(follower, seconds)
        return self._now

    def changed(self, seconds: float, pace: float = 1.0) -> list[Follower]:
        """Begin a frame. Returns those whose nodes have changed, for the caller to `place`."""
        self._now, self._pace = self._now + checks.number(seconds, "seconds", least=0.0), pace
        changed = self._watch.changed()
        space_was, self._space_was = self._space_was, self._space.get_net_transform()
        return changed if space_was == self._space_was else list(self._followers)

    def place(self, follower: Follower, seconds: float = 0.0) -> None:
        path, scene, axes = follower.path, self._scene, self._axes
        if scene is not None and (path.is_stashed() or not scene.is_same_graph(path)):
            return follower.leave(self._world)
        matrix, part = path.get_transform(self._space).get_mat(), follower.part
        matrix = matrix if axes is None else axes * matrix * axes
        matrix = matrix if self._to_metres is None else matrix * self._to_metres
        follower.follow(self._world, matrix, self._now, seconds, self._pace)
        if follower.part is not None and follower.part is not part:
            self._by_part[follower.part._number] = follower

    def place_all(self) -> None:
        for follower in self._followers:
            self.place(follower)

    def as_drawn(self, state: State, tick: float) -> State:
        """A state from `advance` is a tick behind the nodes. This one is level with them."""
        body = FullBody(bytearray(state._data))
        frame = body.frame

        def shift(number: int, point: values.Vec3) -> values.Vec3 | None:
            follower = self.of_part(number)
            if follower is None or follower.part is None or follower._moved_at == -math.inf:
                return None
            then = follower.part._pose(frame.time)
            return to_world(follower.pose, to_local(then, point)) - point

        lead = shift(frame.carrier, frame.point if state.ropes else body.position)
        body.position += frame.velocity * tick if lead is None else lead
        for rope in (body.ropes[hand] for hand in range(HANDS)):
            if rope.held:
                rope.anchor += shift(rope.part, rope.anchor) or (0.0, 0.0, 0.0)
                for bend in (rope.bends[index] for index in range(rope.bend_count)):
                    bend.point += shift(bend.part, bend.point) or (0.0, 0.0, 0.0)
        return State(bytes(body.memory), self._world._parts, state.events)


# The worlds that `world_from` has given parts that follow nodes.
FOLLOWED: weakref.WeakKeyDictionary[World, Followers] = weakref.WeakKeyDictionary()
