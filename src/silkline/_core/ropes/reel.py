"""The player shortens or lengthens a rope. The rope law turns that into speed."""

from silkline._core.maths.vector import clamp, norm
from silkline._core.model.body import Body, Command, free_length, pivot_of
from silkline._core.model.events import note
from silkline._core.model.knobs import Knobs
from silkline._core.model.names import EventKind, Reason
from silkline._core.ropes.laws import TAUT, most_stretch
from silkline._core.runtime.doors import rare

# The reel starts and stops at this rate, in m/s^2, so that stopping does not toss the body.
REEL_ACCELERATION = 12.0
# It slows over its last metres at this rate, in 1/s, and stops at this free length.
EASING = 2.0
SHORTEST_WOUND = 1.0


@rare
def reel_if_asked(tuning: Knobs, body: Body, command: Command, hand: int, seconds: float) -> None:
    rope = body.ropes[hand]
    wanted = 0.0 if tuning.rope.is_damper else command.reel * tuning.rope.reel_speed
    if wanted == 0.0 and rope.reel_speed == 0.0:
        return
    if rope.assisted:
        # The player has taken the rope over from the assists.
        rope.assisted, rope.reel_speed, rope.strongest_pull = False, 0.0, float("inf")
    if wanted != 0.0 and not rope.is_wound:
        note(body.log, EventKind.REEL, Reason.NONE, hand, rope.anchor, wanted, rope.part)
    rope.is_wound = wanted != 0.0
    # While something holds the body back, the reel slips, and slows to what it has really taken in.
    owed = norm(body.position - pivot_of(rope)) - free_length(rope) - most_stretch(tuning, rope)
    if rope.reel_speed > 0.0 and not rope.is_drawing and owed > TAUT:
        slip = min(owed, rope.reel_speed * seconds)
        rope.length += slip
        rope.reel_speed -= slip / seconds if body.touch.is_blocked else 0.0
    change = REEL_ACCELERATION * seconds
    rope.reel_speed = clamp(
        clamp(wanted, rope.reel_speed - change, rope.reel_speed + change),
        min(rope.length - tuning.rope.range, 0.0) * EASING,
        max(free_length(rope) - SHORTEST_WOUND, 0.0) * EASING,
    )
