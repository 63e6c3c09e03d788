"""The knobs that shared code reads. Each move defines its own. The defaults are `arcade`.

The checks, the sliders, the reference page and the record that kernels read all come from these.
Properties are worked out once, when a tuning is packed for the kernels.
"""

import math
from typing import Any, Literal

from pydantic import BaseModel, ConfigDict, Field

from silkline._core.collision.geometry import SKIN
from silkline._core.maths.elementary import cos, exp

USUAL_SWING_TIME, USUAL_ANCHOR_HEIGHT = 1.9, 33.0


def knob(default: float, *, unit: str, low: float, high: float, doc: str) -> Any:
    return Field(default, ge=low, le=high, description=doc, json_schema_extra={"unit": unit})


def option(default: bool | str, doc: str) -> Any:
    return Field(default, description=doc)


class Group(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid", strict=True, allow_inf_nan=False)


# fmt: off
class BodyKnobs(Group):
    """The capsule, and how it falls."""

    radius: float = knob(0.4, unit="m", low=0.05, high=5,
        doc="Too small and it drops into gaps; too large and it misses doors.")
    height: float = knob(1.8, unit="m", low=0.1, high=20,
        doc="From feet to head. At least twice the radius.")
    mass: float = knob(100.0, unit="kg", low=0.1, high=10_000,
        doc="Every force and impulse is divided by it. Gravity, running and the assists are not.")
    gravity: float = knob(20.0, unit="m/s^2", low=0, high=100,
        doc="Earth's 9.8 feels floaty among towers; too high and swings are short and harsh.")
    drag: float = knob(0.001, unit="1/m", low=0, high=0.05,
        doc="Slows by this times speed squared. Too high and swings die. 0 turns it off.")
    max_fall_speed: float = knob(45.0, unit="m/s", low=0, high=1000,
        doc="Too low and falls feel like a parachute. 0 turns the cap off.")
    side_on: bool = option(False,
        "For a flat game: keep the body at its Y, and seek anchors only in that plane. It turns "
        "off whips and `assist.fit`.")

    @property
    def reach(self) -> float:
        return self.radius + SKIN

    @property
    def half_spine(self) -> float:
        return self.height / 2.0 - self.radius


class RunKnobs(Group):
    """Moving on foot."""

    speed: float = knob(9.0, unit="m/s", low=0, high=50,
        doc="At full stick. Too low and the street is a chore; too high and nobody swings.")
    acceleration: float = knob(50.0, unit="m/s^2", low=0, high=500,
        doc="Too low and the ground is ice; too high and turns snap.")
    max_slope: float = knob(50.0, unit="degrees", low=0, high=85,
        doc="Anything steeper is a wall.")
    step_height: float = knob(0.4, unit="m", low=0, high=5,
        doc="Ledges up to this are walked over. Too low and stairs block; too high and tables "
            "do not.")
    air_control: float = knob(10.0, unit="m/s^2", low=0, high=100,
        doc="How hard the stick acts in flight, up to running speed. 0 leaves a pure parabola.")

    @property
    def floor_cosine(self) -> float:
        return cos(math.radians(self.max_slope)) - 1e-9


class JumpKnobs(Group):
    """Leaving the ground, or a rope."""

    speed: float = knob(10.0, unit="m/s", low=0, high=60,
        doc="Upward, at take-off. The jump's height is this squared over twice the gravity.")
    coyote_time: float = knob(0.12, unit="s", low=0, high=1,
        doc="A jump still works this long after a ledge. Too long and it looks like flying.")
    buffer_time: float = knob(0.15, unit="s", low=0, high=1,
        doc="A press this long before landing still counts. Too long and jumps come unasked.")
    rope_boost: float = knob(6.0, unit="m/s", low=0, high=30,
        doc="What a perfectly timed jump off a rope adds. At 0, jump does nothing on a rope.")


class RopeKnobs(Group):
    """The web."""

    law: Literal["taut", "damper"] = option("taut",
        "`taut` keeps its length and only pulls. `damper` resists speed along the rope.")
    range: float = knob(110.0, unit="m", low=1, high=1000,
        doc="How far a web flies. Too short and wide streets have no anchors.")
    damping: float = knob(100.0, unit="kg/(m s)", low=0, high=10_000,
        doc="For the `damper` law. Too low and the rope stretches; too high and long ropes are "
            "refused as unstable.")
    stiffness: float = knob(0.0, unit="N/m", low=0, high=1e9,
        doc="Makes a `taut` rope elastic. 500 is a bungee, and 50,000 nearly rigid. 0 is rigid.")
    reel_speed: float = knob(6.0, unit="m/s", low=0, high=40,
        doc="For the player's own reel. Too high and it feels like a winch. 0 turns it off.")
    wrap: bool = option(True, "Bend round edges. Chained webs do so only with less than full help.")
    two_hands: bool = option(True, "Let each hand fire a rope of its own.")

    @property
    def is_damper(self) -> bool:
        return self.law == "damper"


class SwingKnobs(Group):
    """The forces that drive a swing."""

    enabled: bool = option(True,
        "Off, the web buttons do nothing, and fired webs are let go. Zips, and ropes that the "
        "game ties, go on.")
    push: float = knob(900.0, unit="N", low=0, high=50_000,
        doc="Toward where the camera looks. Too low and swings fade; too high and it is a motor.")
    push_when: Literal["stick", "attached"] = option("stick",
        "`stick`: push and boost need a taut rope and the stick forward. `attached`: they are "
        "always on.")
    boost: float = knob(900.0, unit="N", low=0, high=50_000,
        doc="Along the velocity, for part of the arc. Too high and the bottom kicks.")
    boost_when: Literal["bottom", "descent"] = option("bottom",
        "Boost while the rope is near vertical, or while the body is heading down.")
    boost_cosine: float = knob(0.866, unit="cosine", low=-1, high=1,
        doc="How near to vertical that must be. 0.866 is within 30 degrees; 1 is never.")
    steering: float = knob(900.0, unit="N", low=0, high=50_000,
        doc="Sideways, at full stick. Too low and corners are missed; too high and it skids.")
    steering_axis: Literal["look", "body"] = option("look",
        "Steer to the right of the camera, or of the leaning body.")

    @property
    def needs_stick(self) -> bool:
        return self.push_when == "stick"

    @property
    def boosts_descent(self) -> bool:
        return self.boost_when == "descent"

    @property
    def steers_by_body(self) -> bool:
        return self.steering_axis == "body"


class LeanKnobs(Group):
    """How the drawn body turns."""

    law: Literal["frame", "euler"] = option("frame",
        "`frame` turns the whole body the short way. `euler` eases three angles apart.")
    rate: float = knob(20.0, unit="1/s", low=0, high=200,
        doc="Too low and the body lags its rope; too high and it twitches.")
    max_turn_rate: float = knob(420.0, unit="degrees/s", low=1, high=10_000,
        doc="For the `frame` law. Too low and it lags; too high and it snaps at attach.")

    @property
    def is_euler(self) -> bool:
        return self.law == "euler"


class AssistKnobs(Group):
    """The help that turns swings into a journey."""

    strength: float = knob(1.0, unit="share", low=0, high=1,
        doc="1 is all the help. 0 is the bare forces, about the point that you aim at.")
    search: bool = option(True, "Find an anchor. Off, the web goes where you look.")
    rehearsal: bool = option(True, "Fly the best anchors' arcs before choosing one.")
    pivot_offset: bool = option(True, "Swing about a point nearer the middle of the street.")
    steering: bool = option(True, "Turn the path toward the look.")
    wall_avoidance: bool = option(True, "Push away from walls ahead.")
    speed_cap: bool = option(True, "Fade the push, and brake, at `flow.top_speed`.")
    soft_catch: bool = option(True, "Let a fired web give, where it would jolt.")
    reel: bool = option(True, "Take up slack, and shorten the web to clear the street.")
    chain: bool = option(True, "Let go and fire again while swing is held.")
    leap: bool = option(True, "Leap when swing is held on the ground.")
    fit: bool = option(True, "Among low buildings, take shorter and lower arcs.")
    turn_round: bool = option(True, "Turn round when the stick is pulled back while swinging.")
    settle: bool = option(True, "Come to hang still when the stick is let go.")


class FlowKnobs(Group):
    """The kind of swing that the assists aim for."""

    top_speed: float = knob(30.0, unit="m/s", low=5, high=100,
        doc="Level speed where the push ends and the brake starts. Too high and corners fail.")
    clearance: float = knob(12.0, unit="m", low=0, high=100,
        doc="How far arcs stay above the street. Too high and low districts give no swing.")
    anchor_height: float = knob(USUAL_ANCHOR_HEIGHT, unit="m", low=3, high=200,
        doc="How far above the body anchors are sought. Higher gives longer, slower swings.")
    swing_time: float = knob(USUAL_SWING_TIME, unit="s", low=0.6, high=5,
        doc="How long a swing should last. The anchors' height and the gravity must allow it.")
    release_angle: float = knob(42.0, unit="degrees", low=10, high=80,
        doc="The climb at which a chained swing ends. Low is fast and flat; high is lofty.")
    sway: float = knob(0.5, unit="share", low=0, high=1,
        doc="How much an anchor pulls to its side. 0 runs on rails; 1 brushes the walls.")

    @property
    def leisure(self) -> float:
        """The assists' times and reaches are for the usual swing, and grow by this."""
        return self.swing_time / USUAL_SWING_TIME


class Knobs(Group):
    tick_rate: float = knob(120.0, unit="Hz", low=10, high=2000,
        doc="Steps a second. Too low and input lags; the cost grows in step with it.")
    body: BodyKnobs = BodyKnobs()
    run: RunKnobs = RunKnobs()
    jump: JumpKnobs = JumpKnobs()
    rope: RopeKnobs = RopeKnobs()
    swing: SwingKnobs = SwingKnobs()
    lean: LeanKnobs = LeanKnobs()
    assist: AssistKnobs = AssistKnobs()
    flow: FlowKnobs = FlowKnobs()

    @property
    def tick(self) -> float:
        return 1.0 / self.tick_rate

    @property
    def scale(self) -> float:
        """The assists' distances are for a city. A side-on level is smaller, and they with it."""
        return self.flow.anchor_height / USUAL_ANCHOR_HEIGHT if self.body.side_on else 1.0

    @property
    def lean_share(self) -> float:
        return 1.0 - exp(-self.lean.rate * self.tick)
# fmt: on
