"""The immutable types in which vectors and rotations are returned."""

from typing import NamedTuple

Triple = tuple[float, float, float]

# Far beyond any level or speed, and small enough that products of such numbers stay finite.
LARGEST = 1e12


class Vec3(NamedTuple):
    """Three floats. It indexes, unpacks, converts with `np.asarray`, and does vector arithmetic."""

    x: float
    y: float
    z: float

    def __add__(self, other: Triple) -> "Vec3":  # type: ignore[override]
        if other.__class__ is not Vec3 and getattr(other, "ndim", 1) > 1:
            # NumPy does it for each row. Three rows would otherwise pass for three numbers.
            return NotImplemented
        x, y, z = other
        return Vec3(self.x + x, self.y + y, self.z + z)

    def __radd__(self, other: Triple) -> "Vec3":
        return self + other

    def __sub__(self, other: Triple) -> "Vec3":
        if other.__class__ is not Vec3 and getattr(other, "ndim", 1) > 1:
            return NotImplemented
        x, y, z = other
        return Vec3(self.x - x, self.y - y, self.z - z)

    def __rsub__(self, other: Triple) -> "Vec3":
        return -self + other

    def __mul__(self, scale: float) -> "Vec3":  # type: ignore[override]
        return Vec3(self.x * scale, self.y * scale, self.z * scale)

    def __rmul__(self, scale: float) -> "Vec3":  # type: ignore[override]
        return self * scale

    def __truediv__(self, divisor: float) -> "Vec3":
        return Vec3(self.x / divisor, self.y / divisor, self.z / divisor)

    def __neg__(self) -> "Vec3":
        return Vec3(-self.x, -self.y, -self.z)


# This priority makes `np.float64(2) * vector` a `Vec3`, not an array. Opting out of ufuncs would
# do that too, but would break `np.isfinite(vector)` and `array - vector`.
Vec3.__array_priority__ = -1.0  # type: ignore[attr-defined]


class Quat(NamedTuple):
    """A rotation as a unit quaternion, scalar first."""

    w: float
    x: float
    y: float
    z: float


class QuatXYZW(NamedTuple):
    """A rotation as a unit quaternion, scalar last."""

    x: float
    y: float
    z: float
    w: float
