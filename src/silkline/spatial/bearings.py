"""Where a target is, relative to the way that a body faces.

The arithmetic is on components, and runs on floats or on arrays alike. The commonest call, a level
bearing of one target, has a short cut.
"""

import math
from math import atan2, hypot
from types import SimpleNamespace
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from silkline.errors import BadValueError
from silkline.spatial import checks
from silkline.spatial.axes import Axes
from silkline.spatial.values import LARGEST, Vec3

SECTORS = {
    4: ("front", "right", "behind", "left"),
    8: (
        "front",
        "front_right",
        "right",
        "behind_right",
        "behind",
        "behind_left",
        "left",
        "front_left",
    ),
}
# A direction within this many radians of an axis counts as on it, which absorbs rounding.
EXACT = 1e-12
# Shorter vectors than this must be scaled before they are divided by their length.
TINY = 1e-200
DEGREES_A_RADIAN = 180.0 / math.pi
# Long arrays are worked in blocks of about this many targets, which stay in the processor's cache.
BLOCK = 16_000

_SCALAR_MATHS: Any = SimpleNamespace(
    arctan2=math.atan2, sqrt=math.sqrt, ceil=math.ceil, copysign=math.copysign
)

_PLAIN_SEQUENCES = (tuple, list)
_VECTORS = (tuple, Vec3, list)
_new = object.__new__

Components = tuple[Any, Any, Any]


class Bearing:
    """What `bearing` found. Each field is one value, or an array with one for each target."""

    __slots__ = ("_above", "_ahead", "_aside", "_counts_height", "_maths", "_sectors")

    def __init__(self, components: Components, sectors: int, counts_height: bool) -> None:
        self._aside, self._ahead, self._above = components
        self._sectors, self._counts_height = sectors, counts_height
        self._maths = np if isinstance(self._ahead, np.ndarray) else _SCALAR_MATHS

    @property
    def angle(self) -> Any:
        """Degrees in (-180, 180]. Right is positive, in all axes."""
        arctan2 = np.arctan2 if self._maths is np else atan2
        return arctan2(self._aside, self._ahead) * DEGREES_A_RADIAN

    @property
    def in_front(self) -> Any:
        return self._ahead > 0.0

    @property
    def behind(self) -> Any:
        return self._ahead < 0.0

    @property
    def right(self) -> Any:
        return self._aside > 0.0

    @property
    def left(self) -> Any:
        return self._aside < 0.0

    @property
    def sector(self) -> Any:
        """`front`, `right`, `behind` or `left`; of eight, also `front_right` and so on."""
        maths, angle, names = self._maths, self.angle, SECTORS[self._sectors]
        steps = maths.copysign(maths.ceil(abs(angle) * self._sectors / 360.0 - 0.5 - EXACT), angle)
        return (
            names[int(steps)] if maths is _SCALAR_MATHS else np.array(names)[steps.astype(np.intp)]
        )

    @property
    def elevation(self) -> Any:
        """Degrees above the horizontal, or with `ignore_height=False` the body's own plane."""
        across = self._maths.sqrt(self._aside**2 + self._ahead**2)
        return self._maths.arctan2(self._above, across) * DEGREES_A_RADIAN

    @property
    def distance(self) -> Any:
        """The straight-line distance, height included."""
        return self._maths.sqrt(self._aside**2 + self._ahead**2 + self._above**2)

    def in_view(self, field_of_view: float, max_distance: float | None = None) -> Any:
        """Whether the target is in a cone this many degrees wide. Its edge is inside."""
        width = checks.number(field_of_view, "field_of_view", least=0.0, most=360.0, unit="degrees")
        off_axis = self._maths.sqrt(self._aside**2 + self._above**2 * self._counts_height)
        is_inside = self._maths.arctan2(off_axis, self._ahead) <= math.radians(width) / 2.0 + EXACT
        if max_distance is None or (np.isscalar(max_distance) and max_distance == math.inf):
            return is_inside
        return is_inside & (self.distance <= checks.number(max_distance, "max_distance", least=0.0))

    def __repr__(self) -> str:
        if self._maths is np:
            return f"<Bearing of {self._ahead.size} targets>"
        return f"<Bearing {self.sector}: {self.angle:.1f} degrees, {self.distance:.1f} away>"


def _components(value: Any, name: str) -> Any:
    try:
        is_plain = isinstance(value, _PLAIN_SEQUENCES) and len(value) == 3
        if is_plain and type(value[0]) in (float, int) and math.hypot(*value) <= checks.LARGEST:
            return value
    except (TypeError, ValueError, OverflowError):
        pass
    array = checks.one_or_many(value, name)
    return array.tolist() if array.ndim == 1 else np.moveaxis(array, -1, 0)


def _in_our_axes(vector: Any, system: Axes) -> Components:
    (i, right), (j, forward), (k, up) = system._picks
    # Choosing the sign spares a multiplication of the whole array.
    return (
        vector[i] if right > 0 else -vector[i],
        vector[j] if forward > 0 else -vector[j],
        vector[k] if up > 0 else -vector[k],
    )


def _unit(x: Any, y: Any, z: Any) -> Components:
    """Normalise, leaving zero as it is. Scaling first keeps tiny squares from underflowing."""
    size = abs(x) + abs(y) + abs(z)
    size = size + (size == 0.0)
    x, y, z = x / size, y / size, z / size
    size = (x * x + y * y + z * z) ** 0.5
    size = size + (size == 0.0)
    return x / size, y / size, z / size


def _dot(a: Components, b: Components) -> Any:
    return a[0] * b[0] + a[1] * b[1] + a[2] * b[2]


def _cross(a: Components, b: Components) -> Components:
    return a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]


def _heading(x: Any, y: Any, z: Any) -> tuple[Any, Any]:
    """The unit heading as (east, north). A vertical or zero vector gives the axes' forward."""
    size = abs(x) + abs(y)
    has_none = size <= EXACT * abs(z)
    scale = (1 - has_none) / (size + has_none + 1e-300)
    east, north = x * scale, y * scale + has_none
    size = (east * east + north * north) ** 0.5
    return east / size, north / size


def _in_body_frame(offset: Components, forward: Components, up: Components | None) -> Components:
    east, north = _heading(*forward)
    x, y, z = _unit(*forward)
    ahead, right = (x, y + (x * x + y * y + z * z == 0.0), z), (north, -east, 0.0)
    if up is not None:
        rolled = _cross(ahead, _unit(*up))
        is_usable = _dot(rolled, rolled) > EXACT
        right = _unit(
            *(
                r * is_usable + level * (1 - is_usable)
                for r, level in zip(rolled, right, strict=True)
            )
        )
    return _dot(offset, right), _dot(offset, ahead), _dot(offset, _cross(right, ahead))


def _is_long(vectors: Any) -> bool:
    return isinstance(vectors, np.ndarray) and vectors.size > 3 * BLOCK


def _offset(here: Any, there: Any, system: Axes) -> Components:
    return _in_our_axes((there[0] - here[0], there[1] - here[1], there[2] - here[2]), system)


def _without_noise(aside: Any, along: Any, above: Any) -> Components:
    across, far = abs(aside), abs(along)
    noise = EXACT * (across + far + abs(above))
    # Adding zero clears the sign of a negative zero, which would make dead astern -180.
    return aside * (across > noise) + 0.0, along * (far > noise) + 0.0, above


def _level_in_blocks(here: Any, there: Any, ahead: Components, system: Axes) -> Components:
    """For many targets, with no array as long as they are but the three that are returned."""
    given = (*here, *there, *_heading(*ahead))
    shape = np.broadcast_shapes(*map(np.shape, given))
    spread = [np.broadcast_to(each, shape) if np.ndim(each) else None for each in given]
    found, step = np.empty((3, *shape)), max(BLOCK // max(math.prod(shape[1:]), 1), 1)
    for first in range(0, shape[0], step):
        rows = slice(first, first + step)
        *places, east, north = (
            one if many is None else many[rows] for one, many in zip(given, spread, strict=True)
        )
        x, y, z = _offset(places[:3], places[3:], system)
        aside, along, above = block = found[:, rows]
        np.multiply(x, north, out=aside)
        aside -= y * east
        np.multiply(x, east, out=along)
        along += y * north
        np.add(z, 0.0, out=above)
        # Rarely is any target dead ahead or abeam, and a block's extremes tell that at less cost.
        sizes = np.abs(block)
        if sizes[:2].min(initial=math.inf) <= 4.0 * EXACT * sizes.max(initial=0.0):
            aside[:], along[:], _ = _without_noise(aside, along, above)
    return found[0], found[1], found[2]


def _any_bearing(
    position: Any, forward: Any, target: Any, axes: Any, sectors: Any, ignore_height: Any, up: Any
) -> Bearing:
    system, is_level = Axes.named(axes), checks.flag(ignore_height, "ignore_height")
    if not np.isscalar(sectors) or sectors not in (4, 8):
        raise BadValueError(f"sectors must be 4 or 8, not {sectors!r}.")
    if up is not None and is_level:
        raise BadValueError("up rolls the body's frame, so it needs ignore_height=False.")
    here, there = _components(position, "position"), _components(target, "target")
    ahead = _in_our_axes(_components(forward, "forward"), system)
    roll = None if up is None else _in_our_axes(_components(up, "up"), system)
    try:
        if not is_level:
            found = _without_noise(*_in_body_frame(_offset(here, there, system), ahead, roll))
        elif _is_long(here) or _is_long(there):
            found = _level_in_blocks(here, there, ahead, system)
        else:
            (x, y, z), (east, north) = _offset(here, there, system), _heading(*ahead)
            found = _without_noise(x * north - y * east, x * east + y * north, z + 0.0)
    except ValueError:
        shapes = ", ".join(str(np.shape(each)) for each in (position, forward, target))
        raise BadValueError(
            f"position, forward and target have the shapes {shapes}. Give each as one vector, "
            "or as arrays of one length."
        ) from None
    return Bearing(found, 4 if sectors == 4 else 8, not is_level)


def bearing(
    position: ArrayLike,
    forward: ArrayLike,
    target: ArrayLike,
    axes: str | Axes = "panda3d",
    *,
    sectors: int = 4,
    ignore_height: bool = True,
    up: ArrayLike | None = None,
) -> Bearing:
    """Where `target` is, for a body at `position` that faces `forward`.

    Any of the vectors may be an `(n, 3)` array. With `ignore_height=False` the answer is in the
    body's own frame, pitched as `forward` is, and rolled by `up` if that is given.
    """
    # The short cut is in one piece, since a call costs as much as several lines. It takes only
    # what is plainly good, and leaves the rest, and every complaint, to `_any_bearing`.
    here: Any = position
    ahead: Any = forward
    there: Any = target
    try:
        if (
            up is None
            and ignore_height is True
            and type(sectors) is int
            and (sectors == 4 or sectors == 8)
            and type(here) in _VECTORS
            and type(ahead) in _VECTORS
            and type(there) in _VECTORS
        ):
            px, py, pz = here
            fx, fy, fz = ahead
            tx, ty, tz = there
            if (
                (type(px) is float or type(px) is int)
                and (type(fx) is float or type(fx) is int)
                and (type(tx) is float or type(tx) is int)
                and hypot(px, py, pz, fx, fy, fz, tx, ty, tz) < LARGEST
            ):
                x, y, z = tx - px, ty - py, tz - pz
                if axes != "panda3d":
                    system = Axes.named(axes)
                    x, y, z = _in_our_axes((x, y, z), system)
                    fx, fy, fz = _in_our_axes(ahead, system)
                size = hypot(fx, fy)
                if size > EXACT * abs(fz) + TINY:
                    east, north = fx / size, fy / size
                    aside, along = x * north - y * east, x * east + y * north
                    # Only near an axis can either be noise.
                    if not abs(aside * along) > 4.0 * EXACT * (x * x + y * y + z * z):
                        aside, along, _ = _without_noise(aside, along, z)
                    found = _new(Bearing)
                    found._aside, found._ahead, found._above = aside, along, z + 0.0
                    found._sectors, found._counts_height = sectors, False
                    found._maths = _SCALAR_MATHS
                    return found
    except (TypeError, ValueError, OverflowError):
        pass
    return _any_bearing(position, forward, target, axes, sectors, ignore_height, up)
