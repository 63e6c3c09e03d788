"""A wall run's knobs and memory, and its hold on the wall."""

from __future__ import annotations

from typing import TYPE_CHECKING

from silkline._core.assist.assists import HELD
from silkline._core.collision.geometry import Geometry, PartNumber
from silkline._core.collision.poses import shift_of
from silkline._core.maths.quaternion import rotate
from silkline._core.maths.vector import UP, dot, flatten, norm, reject, saturate, unit
from silkline._core.model.body import set_velocity
from silkline._core.model.knobs import Group, knob, option
from silkline._core.model.names import Mode
from silkline._core.runtime.doors import kernel
from silkline._core.runtime.record import Record
from silkline.spatial.values import Vec3

if TYPE_CHECKING:
    from silkline._core.roster import FullBody, FullKnobs

# A wall's normal is within this sine of the level. Two within the second lean alike.
UPRIGHT, SAME_LEAN = 0.35, 0.05
# The stick points into a wall beyond the first cosine, and pulls off it beyond the second.
INTO, AWAY = 0.25, 0.5
# In m/s: a hop must be this fast to start a run, and an overhang is passed no more slowly.
HOP_SPEED = 6.0
# The body leans out from the wall by this tangent, which puts its feet on the wall.
LEAN = 0.5
# In metres: the deepest recess that the feet follow.
FOOT_REACH = 0.7
# A skim starts to climb as the stick points into the wall beyond the first cosine, and does so
# fully over the second.
SKIM_FROM, SKIM_RANGE = 0.6, 0.3


# fmt: off
class WallKnobs(Group):
    """Running on walls."""

    enabled: bool = option(True, "Off, a wall only stops the body.")
    speed: float = knob(15.0, unit="m/s", low=1, high=60,
        doc="The pace that a run settles to. Too low and towers take an age.")
    rush: float = knob(30.0, unit="m/s", low=1, high=60,
        doc="The pace while swing is held, if that is more. Too low and walls break the flow.")
    jump_speed: float = knob(11.0, unit="m/s", low=0, high=60,
        doc="Away from the wall. Too low and the next web pulls straight back into it.")
    skim: bool = option(True, "While swinging, run along a wall that is met at a slant, not up.")
    curve: bool = option(True, "Curve onto a wall. Off, the velocity turns at the touch.")
    overhangs: bool = option(True, "Climb round a cornice up to 1.5 m deep. Off, it ends the run.")
    cling: bool = option(True, "With swing held and the stick let go, stay on the wall.")
    corners: bool = option(True, "Run round a corner when the stick points into the wall.")
    vault: bool = option(True, "Spring over the top. Off, the run just ends there.")
# fmt: on


class WallRun(Record):
    part: PartNumber
    normal: Vec3
    # The last flat face's normal. Round an edge, `normal` turns away from it.
    face: Vec3
    carried_for: float
    # The way along the wall that an inside corner bars, for this much longer.
    barred: Vec3
    barred_for: float
    # How much longer it runs level, to get out from under an overhang that is too deep.
    escaping_for: float
    # Whether it has lately had to, and which way it went, as seen from the wall.
    has_escaped: bool
    escapes_right: bool
    is_at_rim: bool
    # Above a cornice, with the wall further off than the feet follow.
    is_spanning: bool
    is_curving: bool
    # Where it is turning to: the run's first velocity, or the way out from under an overhang.
    onto: Vec3
    # In metres, round an overhang: still to go outward, and then with no wall underfoot.
    outward: float
    unfooted: float
    not_before: float


@kernel
def steer(tuning: FullKnobs, body: FullBody, velocity: Vec3) -> None:
    body.forces.control += set_velocity(tuning, body, velocity)


@kernel
def wanted_way(tuning: FullKnobs, body: FullBody, normal: Vec3, stick: Vec3) -> Vec3:
    """Along the wall as the stick is, and up it as the stick points into it."""
    up = max(-dot(stick, normal), 0.0)
    if tuning.wall.skim and body.intent.down.swing:
        up *= saturate((up / max(norm(stick), HELD) - SKIM_FROM) / SKIM_RANGE)
    return unit(reject(reject(stick, normal) + UP * up, normal))


@kernel
def turned_onto(normal: Vec3, velocity: Vec3, wanted: Vec3) -> Vec3:
    """Speed into the wall becomes speed the wanted way. A fall is caught, and adds little."""
    closing = max(-dot(velocity, normal), 0.0)
    along = flatten(reject(velocity, normal)) + wanted * closing
    way = unit(reject(flatten(along) + UP * max(velocity.z + along.z, 0.3 * along.z), normal))
    return way * norm(flatten(velocity) + UP * max(velocity.z, -closing))


@kernel
def take_wall(body: FullBody, normal: Vec3) -> None:
    body.wall.normal, body.wall.face, body.tilt = normal, normal, normal * LEAN


@kernel
def modify(tuning: FullKnobs, body: FullBody) -> None:
    body.modifiers.seeks_walls = tuning.wall.enabled
    if body.mode == Mode.WALL:
        body.modifiers.clings_to = body.wall.part


@kernel
def carry(world: Geometry, body: FullBody) -> None:
    if body.mode == Mode.WALL:
        wall, turn = body.wall, shift_of(world, body.wall.part).rotation
        wall.normal, wall.face = rotate(turn, wall.normal), rotate(turn, wall.face)
        wall.onto, wall.barred = rotate(turn, wall.onto), rotate(turn, wall.barred)
