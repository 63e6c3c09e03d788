"""What must hold on every tick of the soak test. Each check gives the ticks on which it does not.

`before` and `after` are the body's records either side of each tick, as structured arrays.
"""

import math

import numpy as np

import silkline as sl
from silkline._core.model.names import EventKind, Mode
from silkline._core.moves.wall import HOP_SPEED
from silkline._core.runtime.record import code_of

DRIVING_FORCES = ("push", "boost", "steering", "external", "assist", "control")
ON_FOOT = [code_of(mode) for mode in (Mode.GROUND, Mode.PERCH, Mode.WALL)]
# The docs' speed for drawing in a rope that a game has made too short.
TAKE_UP_SPEED = 6.0
# In metres. A body keeps 1 cm from every surface, and must keep half of that.
LEAST_GAP = 0.005
WAYS = [(math.cos(turn), math.sin(turn), 0) for turn in np.arange(8) * math.tau / 8]


def size(vectors):
    return np.linalg.norm(vectors, axis=-1)


def not_numbers(after):
    values = [after[name] for name in ("position", "velocity", "rotation")]
    values += [after["forces"][name] for name in after["forces"].dtype.names]
    return np.flatnonzero(~np.isfinite(np.hstack(values)).all(axis=1))


def _pace(bodies):
    """The speed without what a step or a bump added, unless the game has set another since."""
    footing = bodies["footing"]
    is_bumped = bodies["velocity"][:, 2] == footing["bumped_rise"]
    return size(bodies["velocity"] - footing["bump"] * is_bumped[:, None])


def _stretches(bodies):
    ropes = bodies["ropes"]
    last = np.maximum(ropes["bend_count"] - 1, 0)[..., None, None]
    bend = np.take_along_axis(ropes["bends"]["point"], last, axis=2)[:, :, 0]
    tether = np.where(ropes["bend_count"][..., None] > 0, bend, ropes["anchor"])
    free = size(bodies["position"][:, None] - tether - ropes["pivot_offset"])
    return np.maximum(free + ropes["wrapped"] - ropes["length"], 0) * ropes["held"], free


def has_event(bodies, kind):
    log = bodies["log"]
    is_logged = np.arange(log["events"].shape[1]) < log["count"][:, None]
    return (is_logged & (log["events"]["kind"] == code_of(kind))).any(axis=1)


def unexplained_energy(tuning, before, after):
    """Energy comes from the booked forces, the legs, a reel or an anchor. A rope gives none."""
    mass, gravity, tick = tuning.body.mass, tuning.body.gravity, 1 / tuning.tick_rate
    speeds = _pace(before), _pace(after)
    (stretch, _), (new_stretch, free) = _stretches(before), _stretches(after)
    spring = tuning.rope.stiffness * (tuning.rope.law == "taut") / mass
    stored = spring * stretch**2 / 2 * ~before["ropes"]["is_drawing"]
    rise = after["position"][:, 2] - before["position"][:, 2]
    gain = (speeds[1] ** 2 - speeds[0] ** 2) / 2 + gravity * rise

    # These moves are motors, and book their pull as tension. So does the damper law's explicit one.
    is_motor = has_event(after, EventKind.SLINGSHOT) | has_event(after, EventKind.ZIP_END)
    # A tick with too many events may have lost the slingshot's.
    is_motor |= has_event(after, EventKind.LIMIT) & (before["slingshot"]["draw"] > 0)
    for each in (before, after):
        is_motor |= each["towline"]["is_out"] | each["haul"]["is_on"]
    is_motor |= tuning.rope.law == "damper"
    forces, ropes = after["forces"], after["ropes"]
    driving = sum(size(forces[name]) for name in DRIVING_FORCES)
    kick = (driving + is_motor * size(forces["tension"])) * tick / mass
    fastest = np.maximum(*speeds) + gravity * tick
    allowed = kick * (fastest + kick)
    is_on_foot = np.isin(before["mode"], ON_FOOT) | np.isin(after["mode"], ON_FOOT)
    allowed += gravity * np.maximum(rise, 0) * (is_on_foot | is_motor)
    # On a wall the legs push off what blocks them, and the two bookings may cancel.
    allowed += (after["mode"] == code_of(Mode.WALL)) * HOP_SPEED**2 / 2

    hauled = (np.maximum(ropes["reel_speed"], 0) + size(ropes["anchor_velocity"])) * tick
    pull = np.maximum(ropes["tension"], size(forces["tension"])[:, None]) / mass
    allowed += (pull * hauled).sum(axis=1)
    is_drawing = (ropes["is_drawing"] | before["ropes"]["is_drawing"]).any(axis=1)
    allowed += is_drawing * gravity * TAKE_UP_SPEED * tick
    # An elastic rope may give back what it had stored.
    allowed += np.maximum(stored - spring * new_stretch**2 / 2, 0).sum(axis=1)
    allowed += (pull * np.maximum(stretch - new_stretch, 0)).sum(axis=1) * (spring > 0) / 2

    # The integrator's energy ripples with the angle that the rope turns through in a tick.
    turn = np.minimum(fastest[:, None] * tick / np.maximum(free, 0.1), 1)
    turn *= ropes["held"] | (ropes["tension"] > 0) & before["ropes"]["held"]
    # In flight the two halves of a rope's pull all but cancel that. A bumpy floor spoils it.
    left_over = np.where(is_on_foot, 0.5, 0.01) * fastest**2
    ripple = (turn * (gravity * fastest * tick + left_over * turn.T).T).sum(axis=1)
    return np.flatnonzero(gain > allowed + ripple + (gravity * tick) ** 2 + 1e-3)


def _turning_points(auditor, start, end, length, dice):
    """Places within a path's reach: just off the edges near its chord, and anywhere."""
    middle, count = (start + end) / 2, 20_000
    is_near = ((auditor.lows < middle + length / 2) & (auditor.highs > middle - length / 2)).all(1)
    triangles = auditor.triangles[dice.choice(np.flatnonzero(is_near), count)]
    side, rows = dice.integers(3, size=count), np.arange(count)
    first, edges = triangles[rows, side], triangles[rows, side - 1] - triangles[rows, side]
    on_chord = start + (end - start) * dice.random((count, 1))
    along = ((on_chord - first) * edges).sum(1) / np.maximum((edges * edges).sum(1), 1e-12)
    beside = first + edges * np.clip(along, 0, 1)[:, None] + dice.normal(size=(count, 3)) * 0.1
    anywhere = on_chord + dice.normal(size=(count, 3)) * length / 4 * dice.random((count, 1)) ** 2
    return [
        each[size(each - start) + size(each - end) <= length][:120] for each in (beside, anywhere)
    ]


def _has_a_way_round(auditor, start, end, length):
    """Whether some path, with any corners and no longer than this, passes through nothing."""
    dice = np.random.default_rng(0)
    points = np.vstack([start, end, *_turning_points(auditor, start, end, length, dice)])
    # Dijkstra's search, with the straight way to the end as its guide.
    reached, left = np.full(len(points), np.inf), size(points - end)
    reached[0], is_open = 0, np.ones(len(points), bool)
    while (hope := np.where(is_open, reached + left, np.inf)).min() <= length:
        here = hope.argmin()
        if here == 1:
            return True
        is_open[here], through = False, reached[here] + size(points - points[here])
        through[auditor.crossings(np.broadcast_to(points[here], points.shape), points)] = np.inf
        reached = np.minimum(reached, through)
    return False


def crossings(auditor, tuning, before, after):
    """A long tick may slide round a corner, so that its chord cuts a surface and its path none."""
    starts, ends = before["position"], after["position"]
    speeds = np.maximum(
        size(before["velocity"] + before["impulse"] / tuning.body.mass),
        size(after["touch"]["velocity"]),
    )
    lengths = np.maximum(speeds, size(after["velocity"])) / tuning.tick_rate + tuning.body.radius
    lengths += 2 * tuning.run.step_height * np.isin(before["mode"], ON_FOOT)
    cut = auditor.crossings(starts, ends)
    return [n for n in cut if not _has_a_way_round(auditor, starts[n], ends[n], lengths[n])]


def is_clear(auditor, body, centres, gap=LEAST_GAP):
    return auditor.overlaps(centres, body.radius, body.height, gap) <= -gap


def overlaps(auditor, tuning, after):
    return np.flatnonzero(~is_clear(auditor, tuning.body, after["position"]))


def _has_room(auditor, tuning, position):
    """Whether a capsule could be carried up by half a jump, and then two radii to one side."""
    body, shares = tuning.body, np.linspace(0, 1, 12)[:, None]
    lift = np.array([0, 0, min(tuning.jump.speed**2 / (4 * body.gravity), body.height)])
    for way in WAYS:
        path = np.vstack([lift * shares, lift + np.multiply(way, 2 * body.radius) * shares])
        if is_clear(auditor, body, position + path).all():
            return True
    return False


def is_stuck(auditor, hero):
    """Whether the body has room beside it, yet no way of running and jumping takes it there."""
    tuning, start, saved = hero.tuning, hero.state.position, hero.snapshot()
    if min(tuning.run.speed, tuning.run.acceleration / 5, tuning.body.gravity) < 1:
        return False
    # Under a very low cap on falling, three seconds of free fall is less than a radius.
    fall = min(tuning.body.radius, 2 * tuning.body.max_fall_speed or math.inf)
    for jumps in (False, True):
        for way in WAYS:
            hero.restore(saved)
            hero.release()
            hero.external_force = (0, 0, 0)
            for tick in range(round(3 * tuning.tick_rate)):
                is_jumping = jumps and tick / tuning.tick_rate % 0.5 < 0.2
                here = hero.step(sl.Input(move=(0, 1), look=way, jump=is_jumping)).position
                if math.dist(here[:2], start[:2]) > tuning.body.radius or start.z - here.z > fall:
                    return False
    return _has_room(auditor, tuning, np.array(start))
