"""Where a vehicle is, given where its two axles are."""

import math

from silkline._core.collision.poses import Pose
from silkline.spatial.values import Quat, Triple, Vec3

# Poses are whole numbers of these steps, in metres and of a quaternion, which a replay packs well.
PLACE_GRAIN, TURN_GRAIN = 1.0 / 256.0, 1.0 / 4096.0


def pose_between(back: Triple, front: Triple, bank: float = 0.0) -> Pose:
    """It faces +Y in its own frame. `bank` is the floor's rise for each metre to the right.

    It is spelt out in numbers, because vectors would double the cost of the traffic.
    """
    east, north, rise = front[0] - back[0], front[1] - back[1], front[2] - back[2]
    yaw, pitch = math.atan2(-east, north) / 2.0, math.atan2(rise, math.hypot(east, north)) / 2.0
    roll = -math.atan(bank * math.cos(2.0 * pitch)) / 2.0
    cos_yaw, sin_yaw = math.cos(yaw) / TURN_GRAIN, math.sin(yaw) / TURN_GRAIN
    cos_pitch, sin_pitch = math.cos(pitch), math.sin(pitch)
    cos_roll, sin_roll = math.cos(roll), math.sin(roll)
    w, x = cos_pitch * cos_roll, sin_pitch * cos_roll
    y, z = cos_pitch * sin_roll, sin_pitch * sin_roll
    return Pose(
        Vec3(
            round((back[0] + east / 2.0) / PLACE_GRAIN) * PLACE_GRAIN,
            round((back[1] + north / 2.0) / PLACE_GRAIN) * PLACE_GRAIN,
            round((back[2] + rise / 2.0) / PLACE_GRAIN) * PLACE_GRAIN,
        ),
        Quat(
            round(cos_yaw * w - sin_yaw * z) * TURN_GRAIN,
            round(cos_yaw * x - sin_yaw * y) * TURN_GRAIN,
            round(cos_yaw * y + sin_yaw * x) * TURN_GRAIN,
            round(cos_yaw * z + sin_yaw * w) * TURN_GRAIN,
        ),
    )
