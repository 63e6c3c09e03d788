"""The one place where a body moves."""

import math

from silkline._core import forces, lean, rope
from silkline._core.body import Body, Command, Mode, capsule_of, is_roped, leave_ground
from silkline._core.contact import keep_clear, place, try_to_stand
from silkline._core.events import forget_told
from silkline._core.geometry import SKIN, Geometry
from silkline._core.jit import kernel
from silkline._core.knobs import Knobs
from silkline._core.moves.fly import fly
from silkline._core.moves.jump import jump_if_asked
from silkline._core.moves.run import lift_if_pulled, run
from silkline._core.senses import look_around
from silkline._core.slide import shift
from silkline._core.vector import ZERO, flatten, norm, right_of, saturate, unit
from silkline._core.web import work_the_web
from silkline.spatial.values import Vec3

# A full stick to the side turns the course by the angle with this tangent.
STICK_TURN = 0.5
# The sines of the pitch at which a look starts to ask for height, and asks for all it can.
LEVEL_LOOK, STEEP_LOOK = 0.17, 0.64


@kernel
def read_command(body: Body, command: Command) -> None:
    intent = body.intent
    if norm(flatten(command.look)) > 1e-9:
        intent.heading = unit(flatten(command.look))
    turn = right_of(intent.heading) * (STICK_TURN * command.move_right)
    intent.course = unit(intent.heading + turn)
    intent.effort = min(norm(Vec3(command.move_right, max(command.move_forward, 0.0), 0.0)), 1.0)
    pitch = command.look.z
    intent.climb = math.copysign(
        saturate((abs(pitch) - LEVEL_LOOK) / (STEEP_LOOK - LEVEL_LOOK)), pitch
    )
    intent.swing_pressed = command.swing and not intent.swing
    intent.swing_released = intent.swing and not command.swing
    if command.jump and not intent.jump:
        intent.since_jump_press = 0.0
    intent.swing, intent.jump = command.swing, command.jump


@kernel
def sense(world: Geometry, tuning: Knobs, body: Body) -> None:
    keep_clear(world, tuning, body)
    lost_footing = body.mode == Mode.GROUND and not world.parts[body.footing.part].present
    if (body.is_new or lost_footing) and not try_to_stand(world, tuning, body, SKIN):
        leave_ground(body)
    body.is_new = False
    look_around(world, tuning, body)


@kernel
def _hold_ropes(world: Geometry, tuning: Knobs, body: Body) -> None:
    on_foot = body.mode == Mode.GROUND
    rope.hold(tuning, body, body.footing.normal if on_foot else ZERO, tuning.tick)
    move = ZERO if tuning.rope.is_damper else rope.excess(body, tuning.tick)
    if norm(move) == 0.0:
        return
    if on_foot and move.z > norm(flatten(move)):
        leave_ground(body)
    elif on_foot:
        move = flatten(move)
    place(body, shift(world, capsule_of(tuning), body.position, move))


@kernel
def _pass_time(tuning: Knobs, body: Body) -> None:
    body.time += tuning.tick
    body.intent.since_jump_press += tuning.tick
    body.since_rope = 0.0 if is_roped(body) else body.since_rope + tuning.tick
    body.log.told = body.log.count


@kernel
def step(world: Geometry, tuning: Knobs, body: Body, command: Command) -> None:
    forget_told(body.log)
    read_command(body, command)
    body.velocity += body.impulse / tuning.body.mass
    sense(world, tuning, body)
    jump_if_asked(tuning, body)
    work_the_web(world, tuning, body, command)
    euler_target = lean.euler_target(body) if tuning.lean.is_euler else ZERO

    kick = forces.add_up(tuning, body, command, tuning.tick)
    body.forces.external += body.impulse * tuning.tick_rate
    body.impulse = ZERO
    body.since_footing += tuning.tick
    if body.mode == Mode.GROUND:
        lift_if_pulled(tuning, body, kick)
    if body.mode == Mode.GROUND:
        run(world, tuning, body, command, kick)
    else:
        fly(world, tuning, body, kick)
    if is_roped(body):
        _hold_ropes(world, tuning, body)

    if tuning.lean.is_euler:
        lean.lean_by_euler(tuning, body, euler_target)
    else:
        lean.lean_by_frame(tuning, body)
    _pass_time(tuning, body)
