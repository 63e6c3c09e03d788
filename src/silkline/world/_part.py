"""`Part`: a piece of a world that comes, goes and moves as one."""

import math
from typing import TYPE_CHECKING, Any

import numpy as np

from silkline._core.collision.orders import OrderKind
from silkline._core.collision.poses import AT_REST, Pose
from silkline._core.maths.quaternion import rotate
from silkline._core.maths.vector import EAST, NORTH, UP
from silkline._core.roster import FullBody
from silkline.errors import BadValueError
from silkline.spatial import checks
from silkline.spatial.checks import Floats, VectorLike
from silkline.spatial.values import LARGEST, Quat, Vec3
from silkline.world._facts import Facts, checked_rotation, frozen
from silkline.world._scene import Scene, pack_order

if TYPE_CHECKING:
    from silkline.state import State

_KEEP_ROTATION = (0.0, 0.0, 0.0, 0.0)
_MOVE_TO = int(OrderKind.MOVE_TO)
# In degrees a second, and in m/s.
MOST_SPIN, MOST_SPEED = 36_000.0, 1e5


def _plain_numbers(value: Any, name: str, count: int) -> Any:
    """`checks.numbers`, but quick for a tuple of floats, as a game may move hundreds of parts."""
    try:
        if isinstance(value, tuple) and len(value) == count and math.hypot(*value) <= LARGEST:
            return value
    except (TypeError, OverflowError):
        pass
    return checks.numbers(value, name, count)


class Part:
    """Triangles, a zone or a grapple point. `World.add` and its kin make one.

    `owner` is any object of the game's own.
    """

    __slots__ = ("__weakref__", "_facts", "_last_pose", "_number", "_scene", "owner")

    def __init__(self, number: int, facts: Facts, scene: Scene | None, owner: Any = None) -> None:
        self._number, self._facts, self._scene, self.owner = number, facts, scene, owner
        # Where it was, once it is in no world.
        self._last_pose = facts.pose or AT_REST

    @property
    def triangles(self) -> Floats:
        """The corners where they are now in the world, as a read-only `(n, 3, 3)` array."""
        corners, pose = self._facts.shape.corners, self._pose()
        if pose == AT_REST:
            return frozen(corners)
        axes = np.array([rotate(pose.rotation, axis) for axis in (EAST, NORTH, UP)])
        # Spelt out, because a matrix product's last digit depends on the processor.
        x, y, z = (corners[..., axis, None] * axes[axis] for axis in range(3))
        return frozen(x + y + z + np.array(pose.position))

    @property
    def takes_web(self) -> bool:
        return self._facts.takes_web

    @property
    def wall_run(self) -> bool:
        return self._facts.wall_run

    @property
    def friction(self) -> float:
        return self._facts.friction

    @property
    def bounce(self) -> float:
        return self._facts.bounce

    @property
    def position(self) -> Vec3:
        """Where the origin of its own frame is, at `world.time`."""
        return self._pose().position

    @property
    def rotation(self) -> Quat:
        return self._pose().rotation

    def pose_at(self, state: "State") -> Pose:
        """The position and the rotation to draw beside a state that `advance` gave."""
        if not isinstance(getattr(state, "_data", None), bytes):
            raise BadValueError("state must be a silkline.State, such as hero.advance(...) gives.")
        return self._pose(FullBody(state._data).frame.time)

    def _pose(self, time: float | None = None) -> Pose:
        return self._last_pose if self._scene is None else self._scene.pose_of(self._number, time)

    def move_to(
        self, position: VectorLike, rotation: VectorLike | None = None, seconds: float | None = None
    ) -> None:
        """Travel there, carrying and pushing what is in the way. No `rotation` keeps it.

        By default it takes as long as it has been since the last call, so call it every frame.
        """
        x, y, z = _plain_numbers(position, "position", 3)
        turn = _KEEP_ROTATION if rotation is None else self._rotation(rotation)
        if seconds is None:
            seconds = 0.0
        elif not (seconds.__class__ is float and 0.0 <= seconds <= LARGEST):
            seconds = checks.number(seconds, "seconds", least=0.0)
        (self._scene or self._refuse()).order(
            self._number, pack_order(_MOVE_TO, self._number, x, y, z, *turn, seconds)
        )

    def set_motion(
        self, velocity: VectorLike = (0.0, 0.0, 0.0), spin: VectorLike = (0.0, 0.0, 0.0)
    ) -> None:
        """Go on like this until told otherwise.

        `spin` is an axis through its position, by the right hand, in degrees a second.
        """
        motion, turning = checks.vector(velocity, "velocity"), checks.vector(spin, "spin")
        checks.number(math.hypot(*motion), "velocity", most=MOST_SPEED, unit="m/s")
        checks.number(math.hypot(*turning), "spin", most=MOST_SPIN, unit="degrees a second")
        self._order(OrderKind.SET_MOTION, *motion, 0.0, *map(math.radians, turning))

    def teleport(self, position: VectorLike, rotation: VectorLike | None = None) -> None:
        """Be there at once. It carries nobody and gives nobody speed. `set_motion` goes on."""
        place = checks.vector(position, "position")
        turn = _KEEP_ROTATION if rotation is None else self._rotation(rotation)
        self._order(OrderKind.TELEPORT, *place, *turn)

    @staticmethod
    def _rotation(given: Any) -> Any:
        """The kernel makes it a unit one."""
        turn = _plain_numbers(given, "rotation", 4)
        return turn if math.hypot(*turn) > 1e-6 else checked_rotation(turn)

    def _order(self, kind: OrderKind, *numbers: float) -> None:
        order = pack_order(kind, self._number, *numbers, 0.0)
        (self._scene or self._refuse()).order(self._number, order)

    def _refuse(self) -> Scene:
        raise BadValueError(f"{self!r} is in no world, so it cannot move. Add a new part.")

    def _leave(self) -> None:
        self._last_pose, self._scene = self._pose(), None

    def __repr__(self) -> str:
        facts = self._facts
        what = f"{len(facts.shape.corners)} triangles" if facts.kind == "solid" else facts.kind
        return f"<Part {self._number}: {what}>"

    # A world's twin has parts of its own, which are equal to the original's.
    def __eq__(self, other: object) -> bool:
        return isinstance(other, Part) and self._facts is other._facts

    def __hash__(self) -> int:
        return self._number

    def __reduce__(self) -> tuple[Any, ...]:
        # Its world, if that is pickled too, takes it back in.
        late = {"owner": self.owner, "_last_pose": self._pose()}
        return Part, (self._number, self._facts, None), (None, late)

    def __copy__(self) -> "Part":
        return self

    def __deepcopy__(self, memo: dict[Any, Any]) -> "Part":
        """Alone it is another name for the same part. Copied with its world, it is the twin's."""
        twin = Part(self._number, self._facts, self._scene, memo.get(id(self.owner), self.owner))
        twin._last_pose = self._last_pose
        return twin
