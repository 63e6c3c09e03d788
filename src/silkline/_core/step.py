"""The one place where a body moves."""

from silkline._core import roster
from silkline._core.assist.senses import look_around
from silkline._core.collision.geometry import NO_PART, SKIN, Geometry, with_clock
from silkline._core.maths.vector import ZERO, flatten, is_zero, norm
from silkline._core.model.body import HANDS, Command, is_roped, set_velocity
from silkline._core.model.events import forget_told
from silkline._core.model.frames import has_frames
from silkline._core.model.modes import fall
from silkline._core.model.names import Reason, is_grounded
from silkline._core.motion import forces, lean, stages
from silkline._core.motion.carry import carry_along, enter_frame, leave_frame
from silkline._core.motion.contact import keep_clear, place, try_to_stand
from silkline._core.motion.crushed import crawl, forget_ghost
from silkline._core.motion.intent import read_buttons, read_sticks
from silkline._core.motion.plane import keep_to_plane
from silkline._core.motion.rubbing import fly_through
from silkline._core.motion.run import check_footing, show_bumps, smooth_bumps
from silkline._core.motion.timing import join_in, keep_time, seen_by
from silkline._core.motion.zones import cross_zones, has_zones
from silkline._core.ropes import energy, solving, wrap
from silkline._core.ropes.carried import seat
from silkline._core.roster import FullBody, FullKnobs
from silkline._core.runtime.doors import inlined, kernel, rare
from silkline._core.runtime.record import clone, prefetch, scratch_maker
from silkline.spatial.values import Vec3

# A processor fetches about ten lines at a time, and waits if it is asked for more. So a body is
# fetched in pieces, and the first of a rope's says whether it is held.
PIECES, ROPE_PIECES = 6, 5

_new_turnings = scratch_maker(lean.Turning, 1)


@kernel
def _take_impulse(tuning: FullKnobs, body: FullBody) -> None:
    if not is_zero(body.impulse):
        blasted = body.velocity + body.impulse / tuning.body.mass
        body.forces.external += set_velocity(tuning, body, blasted)
        body.impulse = ZERO


@inlined
def _find_footing(world: Geometry, tuning: FullKnobs, body: FullBody) -> None:
    keep_clear(world, tuning, body)
    has_lost_floor = is_grounded(body.mode) and not world.parts[body.footing.part].present
    if (body.is_new or has_lost_floor) and not try_to_stand(world, tuning, body, SKIN):
        fall(body, Reason.PART_REMOVED)
    body.is_new = False


@rare
def _read_without_swing(body: FullBody, command: Command) -> None:
    """So no move or assist sees the button, and it counts as pressed when swinging comes back."""
    heard = clone(command)
    heard.swing = False
    read_buttons(body.intent, heard)


@inlined
def sense(world: Geometry, tuning: FullKnobs, body: FullBody, command: Command) -> None:
    """Take in the buttons, what the game has done since the last tick, and the surroundings."""
    forget_told(body.log)
    forces.clear(body.forces)
    if tuning.swing.enabled:
        read_buttons(body.intent, command)
    else:
        _read_without_swing(body, command)
    smooth_bumps(body)
    if has_zones(world, body):
        cross_zones(world, tuning, body, body.position, world.clock.time)
    if has_frames(world, body):
        enter_frame(world, body)
    if body.frame.ghost != NO_PART:
        forget_ghost(world, tuning, body)
    _take_impulse(tuning, body)
    if not (body.is_carried or body.frame.is_crushed):
        _find_footing(world, tuning, body)
    stages.update_modifiers(tuning, body)
    look_around(world, tuning, body)


@rare
def _take_up_excess(world: Geometry, tuning: FullKnobs, body: FullBody, move: Vec3) -> None:
    if is_grounded(body.mode) and move.z > norm(flatten(move)):
        fall(body, Reason.THROWN)
    elif is_grounded(body.mode):
        move = flatten(move)
    start = body.position
    end = fly_through(world, tuning, body, move, ZERO).position
    share = energy.affordable_share(tuning, body, end.z - start.z)
    if share < 1.0 and not is_grounded(body.mode):
        end = fly_through(world, tuning, body, move * share, ZERO).position
    place(body, end)
    energy.pay_for_lift(tuning, body, body.position.z - start.z)


@inlined
def _settle_ropes(world: Geometry, tuning: FullKnobs, body: FullBody) -> None:
    if is_roped(body):
        excess = solving.hold(tuning, body, tuning.tick)
        if not is_zero(excess):
            _take_up_excess(world, tuning, body, excess)
        wrap.wrap_ropes(world, tuning, body)


@kernel
def pass_time(tuning: FullKnobs, body: FullBody) -> None:
    body.time += tuning.tick
    body.frame.last_time = body.frame.time
    body.frame.time += tuning.tick
    body.intent.since_jump_press += tuning.tick
    body.since_touch += tuning.tick
    body.since_rope = 0.0 if is_roped(body) else body.since_rope + tuning.tick
    body.log.told = body.log.count


@kernel
def _move_parts(world: Geometry, tuning: FullKnobs, body: FullBody) -> None:
    for hand in range(HANDS):
        seat(world, body.ropes[hand])
    if has_frames(world, body):
        carry_along(world, tuning, body)
    world.clock.time = world.clock.until


@inlined
def _move_body(
    world: Geometry, tuning: FullKnobs, body: FullBody, command: Command, later: FullBody
) -> None:
    kick = stages.gather_forces(tuning, body, command, tuning.tick)
    _fetch(later, 2)
    check_footing(tuning, body, kick)
    roster.travel(world, tuning, body, command, kick)
    _fetch(later, 3)
    _settle_ropes(world, tuning, body)
    roster.react(world, tuning, body, command)


@inlined
def _fetch(later: FullBody, piece: int) -> None:
    prefetch(later, piece, PIECES)
    if piece == PIECES - 1 and later.touch.is_blocked:
        prefetch(later.face, 0, 1)
    for hand in range(HANDS):
        rope = later.ropes[hand]
        if piece == 1:
            prefetch(rope, 0, ROPE_PIECES)
        elif piece == PIECES - 1 and rope.held:
            for rest in range(1, ROPE_PIECES):
                prefetch(rope, rest, ROPE_PIECES)


@kernel
def advance(
    own: Geometry,
    tuning: FullKnobs,
    body: FullBody,
    command: Command,
    turning: lean.Turning,
    later: FullBody,
) -> None:
    """The middle of a step. It sets the clock of the world that it is given, which is a copy.

    A crowd outgrows the cache, so a body that comes `later` is fetched between the stages.
    """
    _fetch(later, 0)
    world, start = seen_by(own, own.clock, tuning, body), body.position
    sense(world, tuning, body, command)
    _fetch(later, 1)
    if not body.frame.is_crushed:
        roster.act(world, tuning, body, command)
    wrap.check_ropes(world, tuning, body)
    _move_parts(world, tuning, body)
    lean_goal = lean.goal_before_moving(tuning, body)
    if body.frame.is_crushed:
        crawl(world, tuning, body, forces.stick_direction(body, command))
    else:
        _move_body(world, tuning, body, command, later)
    _fetch(later, 4)
    if turning.is_wanted:
        lean.aim(tuning, body, lean_goal, turning)
    _fetch(later, 5)
    if has_frames(world, body):
        leave_frame(world, tuning, body)
    else:
        body.frame.knows_carrier = False
    show_bumps(body)
    if tuning.body.side_on:
        keep_to_plane(world, tuning, body, start.y)
    if has_zones(world, body):
        cross_zones(world, tuning, body, start, world.clock.since)
    pass_time(tuning, body)


@kernel
def step(shared: Geometry, tuning: FullKnobs, body: FullBody, command: Command) -> None:
    turning = _new_turnings()[0]
    turning.is_wanted = True
    read_sticks(tuning, body, command)
    advance(with_clock(shared, clone(shared.clock)), tuning, body, command, turning, body)
    lean.finish(body, turning)


@kernel
def step_in_time(shared: Geometry, tuning: FullKnobs, body: FullBody, command: Command) -> None:
    """A step that the world's time goes on with. Only one thread may be in such a step."""
    join_in(shared, tuning, body)
    step(shared, tuning, body, command)
    keep_time(shared, tuning, body)
