"""The forces, the rope and the lean as plain functions, for an engine that moves its own bodies.

They are the compiled step's own code, run as Python. Axes and units are Silkline's.
"""

from typing import NamedTuple

from silkline._core.collision.geometry import NO_PART
from silkline._core.maths.vector import NORTH, ZERO
from silkline._core.model.body import RIGHT, Command
from silkline._core.model.modes import fall
from silkline._core.model.names import Reason
from silkline._core.motion import lean as leaning
from silkline._core.motion import stages
from silkline._core.motion.fly import plan_move
from silkline._core.motion.intent import read_buttons, read_sticks
from silkline._core.ropes import solving
from silkline._core.ropes.grip import tie
from silkline._core.roster import FullBody, FullKnobs
from silkline.input import Input
from silkline.spatial import checks
from silkline.spatial.checks import VectorLike, expect
from silkline.spatial.values import Quat, Vec3
from silkline.tuning import Tuning
from silkline.world._facts import checked_rotation

__all__ = ["lean", "rope_step", "swing_forces"]


class RopeStep(NamedTuple):
    move: Vec3
    velocity: Vec3
    tension: float


def _body(position: VectorLike, velocity: VectorLike, anchor: VectorLike | None) -> FullBody:
    body = FullBody.blank()
    body.position, body.velocity = (
        checks.vector(position, "position"),
        checks.vector(velocity, "velocity"),
    )
    body.rotation, body.intent.heading = Quat(1.0, 0.0, 0.0, 0.0), NORTH
    fall(body, Reason.NONE)
    if anchor is not None:
        point = checks.vector(anchor, "anchor")
        tie(body, RIGHT, point, point, NO_PART, False)
    return body


def _knobs(tuning: Tuning) -> FullKnobs:
    expect(tuning, Tuning, "tuning", 'Tuning.preset("arcade")')
    return tuning._knobs


def swing_forces(
    position: VectorLike, velocity: VectorLike, anchor: VectorLike, input: Input, tuning: Tuning
) -> dict[str, Vec3]:
    """`push`, `boost`, `steering` and `drag` in newtons, for a body on a taut rope."""
    expect(input, Input, "input", "Input(move=(0, 1))")
    body, command, knobs = _body(position, velocity, anchor), input._packed, _knobs(tuning)
    read_sticks(knobs, body, command)
    read_buttons(body.intent, command)
    stages.gather_forces(knobs, body, command, knobs.tick)
    return {name: getattr(body.forces, name) for name in ("push", "boost", "steering", "drag")}


def rope_step(
    position: VectorLike,
    velocity: VectorLike,
    anchor: VectorLike,
    length: float,
    seconds: float,
    tuning: Tuning,
    force: VectorLike = ZERO,
) -> RopeStep:
    """One step under gravity, `force` and the rope: the move to sweep, and the new velocity."""
    body, knobs, step = (
        _body(position, velocity, anchor),
        _knobs(tuning),
        checks.positive(seconds, "seconds"),
    )
    held, total = body.ropes[RIGHT], checks.vector(force, "force")
    held.length, held.is_drawing = checks.positive(length, "length"), knobs.rope.stiffness == 0.0
    stages.gather_forces(knobs, body, Command.blank(), step)
    # The caller's `force` lacks the `damper` law's tension, so add it here.
    move = plan_move(knobs, body, (total + body.forces.tension) * (step / knobs.body.mass), step)
    body.position += move
    move += solving.hold(knobs, body, step)
    return RopeStep(move, body.velocity, held.tension)


def lean(
    rotation: VectorLike,
    position: VectorLike,
    velocity: VectorLike,
    anchor: VectorLike | None,
    seconds: float,
    tuning: Tuning,
) -> Quat:
    """The next (w, x, y, z) of the drawn body. With no anchor it comes upright."""
    body = _body(position, velocity, anchor)
    body.rotation = checked_rotation(rotation)
    leaning.carry_rotation_over(body)
    body.intent.heading = body.facing
    knobs = _knobs(tuning).model_copy(
        update={"tick_rate": 1.0 / checks.positive(seconds, "seconds")}
    )
    turning = leaning.Turning.blank()
    leaning.aim(knobs, body, leaning.goal_before_moving(knobs, body), turning)
    leaning.finish(body, turning)
    return body.rotation
