"""The law of a rope whose far end is a loose thing, such as a crate.

One pull a tick is shared by the two masses, so that neither overshoots, whatever their ratio. The
game gives the thing that same pull, from the rope's tension.
"""

from silkline._core.collision.geometry import SKIN
from silkline._core.maths.vector import dot, norm, reject, unit
from silkline._core.model.body import Body, Rope, free_length, pivot_of, pivot_velocity
from silkline._core.model.knobs import Knobs
from silkline._core.ropes.laws import (
    LEAST_GIVE,
    TAKE_UP_SPEED,
    is_elastic,
    shortening,
    softness_of,
)
from silkline._core.runtime.doors import kernel
from silkline.spatial.values import Vec3

# The share of what the rope is too long by that one tick takes up.
RECOVERY = 0.25


@kernel
def yielding(tuning: Knobs, rope: Rope) -> float:
    """How far the anchor moves under a pull, for each metre that the body does."""
    return tuning.body.mass / rope.anchor_mass if rope.anchor_mass > 0.0 else 0.0


@kernel
def pull(
    tuning: Knobs, body: Body, rope: Rope, velocity: Vec3, floor_normal: Vec3, seconds: float
) -> Vec3:
    from_pivot, allowed = body.position - pivot_of(rope), free_length(rope)
    softness = softness_of(tuning, seconds) / 2.0 if is_elastic(tuning, rope) else 0.0
    if softness == 0.0:
        over = max(norm(from_pivot) - allowed, 0.0)
        allowed += over - min(RECOVERY * over, TAKE_UP_SPEED * seconds)
        rope.is_drawing = rope.is_drawing and over > SKIN
    end = from_pivot + (velocity - pivot_velocity(rope)) * seconds
    stretch, outward = norm(end) - allowed + shortening(rope) * seconds, unit(end)
    if stretch <= 0.0:
        return velocity
    give = reject(outward, floor_normal)
    change = (
        stretch / (max(dot(give, give), LEAST_GIVE) + yielding(tuning, rope) + softness) / seconds
    )
    rope.tension = tuning.body.mass * change / seconds
    body.forces.tension -= outward * rope.tension
    toward = unit(rope.bends[0].point - rope.anchor) if rope.bend_count > 0 else outward
    rope.anchor_velocity += toward * (change * yielding(tuning, rope))
    return velocity - give * change
