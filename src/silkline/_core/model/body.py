"""All that a body remembers between ticks, and what it is told on each."""

from typing import Annotated

from silkline._core.collision.geometry import Capsule, EdgeNumber, PartNumber
from silkline._core.maths.vector import ZERO
from silkline._core.model.buttons import Buttons
from silkline._core.model.events import EventLog
from silkline._core.model.knobs import Knobs
from silkline._core.model.names import Mode, Reason
from silkline._core.runtime.doors import kernel
from silkline._core.runtime.record import CACHE_LINE, Float32, Record, Rows
from silkline.spatial.values import Quat, Vec3

LEFT, RIGHT = 0, 1
HANDS = 2
MOST_BENDS = 24
MOST_ZONES = 8

# Stands for "not since the start" in the timers below.
LONG_AGO = 1e6
# Of the world, in which something was found. None is 0.
Revision = Annotated[int, range(1 << 62)]


class ButtonFlags(Record, Buttons):
    padded_to = 8


class Command(Record, Buttons):
    move_right: float
    move_forward: float
    look: Vec3
    aim_at: Vec3
    reel: float
    has_aim: bool


class Bend(Record):
    point: Vec3
    # What holds the rope here.
    edge: EdgeNumber
    part: PartNumber


class Lag(Record):
    """Within a tick, the parts move before the body does. The rope law sees them on their way."""

    # The tether's, in the body's frame; and how fast the rest of the rope draws the free end in.
    velocity: Vec3
    draw_speed: float
    # What those have yet to do in this tick.
    move: Vec3
    draw: float


class Leeway(Record):
    """Where a straight rope once lay, with no edge of a fixed part within `room` of it."""

    revision: Revision
    room: float
    anchor: Vec3
    end: Vec3


class Rope(Record):
    padded_to, cold_from = CACHE_LINE, "bends"
    held: bool
    # The assists chose it, so they may reel it, soften it and let it go.
    assisted: bool
    # The player fired it. Otherwise the game tied it.
    is_fired: bool
    is_button_down: bool
    is_wound: bool
    # The game made it too short on purpose, so it draws the body in.
    is_drawing: bool
    # Its free stretch touched nothing when its end was at `last_end`.
    is_clear: bool
    # The last move was too sharp a turn for the usual law: see `ropes/sharp_turns.py`.
    is_sharp: bool
    is_firm: bool
    is_seated: bool
    part: PartNumber
    tension: float
    length: float
    reel_speed: float
    # In m/s^2. Where the body needs more than this, the rope pays out.
    strongest_pull: float
    age: float
    driven_for: float
    blocked_for: float
    # How much longer the anchor moves.
    anchor_seconds: float
    anchor_velocity: Vec3
    pivot_offset: Vec3
    lag: Lag
    leeway: Leeway
    last_end: Vec3
    # The length from the anchor to the last bend.
    wrapped: float
    # It lies where the point of a bend before the first would: see `tether_of`.
    anchor: Vec3
    bend_count: Annotated[int, range(MOST_BENDS + 1)]
    bends: Annotated[Rows[Bend], MOST_BENDS]
    released_for: Reason
    # The age at which a game last moved the anchor.
    anchor_moved_at: float
    # In kg, for a loose thing. Zero is a fixed one, whose rope `is_firm` while it is held.
    anchor_mass: float
    # Where the game last said that a loose thing was.
    anchor_told: Vec3
    # The anchor in its part's own frame, once `is_seated`.
    local_anchor: Vec3


class Forces(Record):
    """In newtons, over the last tick."""

    gravity: Vec3
    tension: Vec3
    push: Vec3
    boost: Vec3
    steering: Vec3
    external: Vec3
    drag: Vec3
    assist: Vec3
    control: Vec3


class Footing(Record):
    """The floor that the body stands on, or last stood on."""

    cold_from = "bumped_rise"
    # What steps and bumps added to the velocity in the last tick, and the upward speed that gave.
    bump: Vec3
    bumped_rise: float
    normal: Vec3
    height: float
    part: PartNumber


class Senses(Record):
    """What the assists last saw. They look less often than every tick."""

    street_height: float
    # The height that several of the last search's anchors reached.
    skyline: float
    wall_push: Vec3
    # To the nearest wall that lies ahead, or 0 if that is not known.
    room_ahead: float
    next_look: float


class Intent(Record):
    """The player's input, digested."""

    heading: Vec3
    # Where the assists take the body: the heading, turned by the stick.
    course: Vec3
    # How far the stick is held, forward or sideways, from 0 to 1.
    effort: float
    # From -1, looking down to shed height, to 1.
    climb: float
    down: ButtonFlags
    pressed: ButtonFlags
    released: ButtonFlags
    is_moving: bool
    is_dead_ahead: bool
    # The stick is pulled back to turn round, so `course` is against `heading`.
    is_reversed: bool
    since_jump_press: float


class Modifiers(Record):
    """How the moves want shared code to act. It is worked out afresh before each use."""

    # In m/s^2, in flight with no rope.
    acceleration: Vec3
    # The share of the tuning's drag that acts.
    drag: float
    # In m/s, or 0 for no cap.
    fastest_fall: float
    # An assisted rope reels this many times as fast, and bears the square of it.
    firmness: float
    # An assisted rope is reeled in to this free length, in metres.
    reel_to: float
    # The cap stops a fall from growing, but does not slow one that is already faster.
    keeps_fall: bool
    skips_brake: bool
    # The rope turns the body, but its catch costs no energy and its reel gives none.
    keeps_energy: bool
    # The chain does not let go.
    keeps_web: bool
    wants_flat_web: bool
    # Neither the stick nor the assists steer: a move does.
    steers_itself: bool
    # An assisted rope is not reeled, and bears its whole load at once.
    holds_length: bool
    # Wall avoidance gives way to a player who aims squarely at a wall.
    seeks_walls: bool
    # The body holds on to a part, as feet hold a floor, and goes where that goes.
    clings_to: PartNumber


class Towline(Record):
    """A web that a move pulls the body along. It is drawn, but no rope law acts on it."""

    is_out: bool
    anchor: Vec3
    part: PartNumber
    tension: float


class Touch(Record):
    """Whether the last move was blocked by a surface, and if so, how it met it."""

    is_blocked: bool
    part: PartNumber
    normal: Vec3
    velocity: Vec3


class LoneFace(Record):
    """A fixed triangle's plane. No edge, and no other triangle, is within `room` of `centre`."""

    revision: Revision
    room: float
    centre: Vec3
    corner: Vec3
    normal: Vec3
    part: PartNumber


class Frame(Record):
    """What the body rides or hangs from. Within a tick, `Body.velocity` is relative to this."""

    cold_from = "part"
    velocity: Vec3
    # The world's time as this body has it, at the end and at the start of the last tick; and the
    # world's own time when this body was last level with it.
    time: float
    last_time: float
    level_at: float
    knows_carrier: bool
    is_crushed: bool
    is_pushed: bool
    was_pushed: bool
    # A part that has closed right through the body, and is not solid to it until they are apart.
    ghost: PartNumber
    part: PartNumber
    carrier: PartNumber
    # The part of the body's velocity that a pushing surface has already turned into a move.
    shove: Vec3
    # The point of `carrier` that last carried the body, in the world and in that part's own frame.
    point: Vec3
    local_point: Vec3
    # How long the body has held on to nothing.
    adrift_for: float
    # What last crushed the body, and how long the body has had room since.
    crusher: PartNumber
    free_for: float


class Inside(Record):
    zone: PartNumber


class Zones(Record):
    """Those that the body is in."""

    force: Vec3
    count: Annotated[int, range(MOST_ZONES + 1)]
    each: Annotated[Rows[Inside], MOST_ZONES]


class Outline(Record):
    """What a crowd shows as arrays, and so never packs."""

    position: Vec3
    velocity: Vec3
    rotation: Quat
    mode: Mode
    impulse: Vec3


class Body(Outline):
    """What every body has. `roster.FullBody` adds the memory of each move."""

    cold = ("towline", "face")
    time: float
    forces: Forces
    intent: Intent
    modifiers: Modifiers
    senses: Senses
    touch: Touch
    external_force: Vec3
    # The `frame` lean's last forward, and the `euler` lean's (pitch, yaw, roll).
    facing: Vec3
    euler: Vec3
    # With no rope, the drawn body's up is the world's plus this.
    tilt: Vec3
    # In J/kg: the kinetic and potential energy that this tick's forces gave, before any rope acted.
    unroped_energy: float
    since_footing: float
    since_rope: float
    since_touch: float
    last_hand: Annotated[int, range(HANDS)]
    # In m/s: how far the speed cap is lifted, and a speed that it is about to be lifted to.
    surge: float
    earned_speed: float
    # 1 after a swing that was cut short, and fading. It holds back the push.
    stumble: float
    # Just placed, and not yet sure whether it stands.
    is_new: bool
    # Another engine does the colliding, so the step passes through everything.
    is_carried: bool
    # From when a tick's forces are gathered: see `ropes/rigid.py`.
    has_plain_rope: bool
    # About what the clearance was when it was last measured. It falls as the body travels.
    clearance_found: Float32
    # No surface is within this distance of the spine, in that revision of the world, and a capsule
    # of that size overlaps none.
    clearance: float
    clearance_revision: Revision
    cleared_radius: float
    cleared_spine: float
    # These come last, as most ticks read little of them. `packing.py` relies on their order.
    zones: Zones
    footing: Footing
    frame: Frame
    towline: Towline
    face: LoneFace
    log: EventLog
    ropes: Annotated[Rows[Rope], HANDS]


@kernel
def capsule_of(tuning: Knobs) -> Capsule:
    return Capsule(tuning.body.reach, tuning.body.half_spine)


@kernel
def is_roped(body: Body) -> bool:
    return body.ropes[LEFT].held or body.ropes[RIGHT].held


@kernel
def has_lone_rope(body: Body) -> bool:
    return body.ropes[LEFT].held != body.ropes[RIGHT].held


@kernel
def lone_rope(body: Body) -> Rope:
    """The rope that is held, where only one is."""
    return body.ropes[LEFT if body.ropes[LEFT].held else RIGHT]


@kernel
def tether_of(rope: Rope) -> Vec3:
    """Where the free stretch of the web that is seen begins: the last bend, or the anchor."""
    return rope.bends[rope.bend_count - 1].point


@kernel
def tether_part(rope: Rope) -> int:
    return rope.bends[rope.bend_count - 1].part if rope.bend_count > 0 else rope.part


@kernel
def pivot_velocity(rope: Rope) -> Vec3:
    return (ZERO if rope.bend_count > 0 else rope.anchor_velocity) + rope.lag.velocity


@kernel
def pivot_of(rope: Rope) -> Vec3:
    return tether_of(rope) + (rope.pivot_offset - rope.lag.move)


@kernel
def free_length(rope: Rope) -> float:
    return rope.length - rope.wrapped + rope.lag.draw


@kernel
def set_velocity(tuning: Knobs, body: Body, velocity: Vec3) -> Vec3:
    """Returns the force that does this in one tick, which the caller books in `body.forces`."""
    force = (velocity - body.velocity) * (tuning.body.mass * tuning.tick_rate)
    body.velocity = velocity
    return force
