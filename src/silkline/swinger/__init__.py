"""`Swinger`: one character."""

import copy
import math
from collections.abc import Callable, Mapping
from typing import Any

from silkline._core.collision.geometry import NO_PART
from silkline._core.collision.orders import INSTANT
from silkline._core.entries import part_at, step_one
from silkline._core.maths.vector import ZERO, norm
from silkline._core.model.body import HANDS, Rope
from silkline._core.model.names import Reason
from silkline._core.motion import lean, placing
from silkline._core.moves import zip
from silkline._core.ropes import grip, laws
from silkline._core.roster import FullBody
from silkline._core.runtime.quick import quick_door
from silkline._core.runtime.record import clone
from silkline.errors import BadValueError
from silkline.input import Input
from silkline.prediction import LONGEST_PREDICTION, Prediction, predict
from silkline.preview import AnchorPreview, ZipPreview, zip_preview
from silkline.spatial import checks
from silkline.spatial.checks import VectorLike, expect
from silkline.spatial.values import Vec3
from silkline.state import Event, State
from silkline.swinger import _load, _save, _snapshot
from silkline.swinger._checks import check_reach, hand_number, level_facing
from silkline.swinger._frames import LONGEST_FRAME, FrameClock, blend
from silkline.swinger._frames import NO_INPUT as NO_INPUT
from silkline.tuning import Tuning
from silkline.world import World

# An anchor moved faster than this, in m/s, has jumped: it draws the body in, and does not fling it.
FASTEST_ANCHOR = 200.0
LIGHTEST_ANCHOR = 1e-6

_new = object.__new__


def _step_one(*pointers: Any) -> bytes:
    """The first call loads the library, and puts the door itself in this function's place."""
    globals()["_step_one"] = quick_door(step_one)
    return _step_one(*pointers)


class Swinger:
    """A capsule that runs, jumps and swings through a `World`, one fixed tick at a time.

    `position` is the capsule's centre, and by default `world.spawn`.
    """

    def __init__(
        self,
        world: World,
        position: VectorLike | None = None,
        velocity: VectorLike = (0.0, 0.0, 0.0),
        facing: VectorLike = (0.0, 1.0, 0.0),
        tuning: Tuning | None = None,
    ) -> None:
        expect(world, World, "world", "World.city()")
        self._world = world
        self._body = FullBody.blank()
        frame = self._body.frame
        frame.time = frame.last_time = frame.level_at = world.time
        # The body as the last tick, and the one before it, left it.
        self._now = self._earlier = bytes(self._body.memory)
        self._clock = FrameClock()
        self._tuning = Tuning.preset("arcade") if tuning is None else tuning
        expect(self._tuning, Tuning, "tuning", 'Tuning.preset("arcade")')
        self._recorders: list[Any] = []
        place = world.spawn if position is None else position
        self.teleport(place, velocity, facing)
        self._birth = self._body.position, self._body.velocity, checks.vector(facing, "facing")

    @property
    def world(self) -> World:
        return self._world

    @property
    def state(self) -> State:
        """The state after the last whole tick."""
        return State(self._now, self._world._parts)

    @property
    def tuning(self) -> Tuning:
        return self._tuning

    @tuning.setter
    def tuning(self, tuning: Tuning) -> None:
        expect(tuning, Tuning, "tuning", 'Tuning.preset("arcade")')
        if tuning.lean.law != self._tuning.lean.law:
            lean.carry_rotation_over(self._body)
        # The same share of a tick stays owed, so the drawn body does not jump.
        self._clock.owed *= self._tuning.tick_rate / tuning.tick_rate
        before, self._tuning = self._tuning, tuning
        self._publish("tuning", tuning._changes(before) if self._recorders else None)

    @property
    def velocity(self) -> Vec3:
        return self._body.velocity

    @velocity.setter
    def velocity(self, velocity: VectorLike) -> None:
        self._body.velocity = checks.vector(velocity, "velocity")
        self._publish("velocity", self._body.velocity)

    @property
    def external_force(self) -> Vec3:
        """In newtons. It lasts until it is changed."""
        return self._body.external_force

    @external_force.setter
    def external_force(self, force: VectorLike) -> None:
        self._body.external_force = checks.vector(force, "external_force")
        self._publish("external_force", self._body.external_force)

    def add_impulse(self, impulse: VectorLike) -> None:
        """A blast, in newton seconds. It acts on the next tick."""
        blast = checks.vector(impulse, "impulse")
        self._body.impulse += blast
        self._publish("add_impulse", blast)

    def step(self, input: Input = NO_INPUT) -> State:
        """Exactly one tick."""
        if input.__class__ is not Input:
            expect(input, Input, "input", "Input(swing=True)")
        world, body, clock = self._world, self._body, self._clock
        if self._recorders:
            for recorder in self._recorders:
                recorder._stepping()
        knobs: Any = self._tuning._packed
        # Each call from Python is a twentieth of the step, so those of `view` are spared.
        view: Any = world._scene._view
        if view is None or world._scene._waiting:
            view = world._scene.view
        now = _step_one(view.pointer, knobs.pointer, body.pointer, input._packed.pointer)
        clock.last_input, clock.latest = input, None
        self._earlier, self._now = self._now, now
        if self._recorders:
            for recorder in self._recorders:
                recorder._stepped(input, now)
        # Without the call of `__init__`, which would be a tenth of the step.
        state = _new(State)
        state._data, state._parts, state._events = now, world._parts, None
        return state

    def advance(
        self,
        seconds: float,
        input: Input = NO_INPUT,
        before_tick: "Callable[[Swinger], Input | None] | None" = None,
    ) -> State:
        """Run the ticks that a frame makes due, 0.25 s of them at most.

        Returns a state interpolated for drawing, with the events of all those ticks.
        `before_tick(hero)` runs before each, and may return an `Input` to use for it.
        """
        if before_tick is not None and not callable(before_tick):
            raise BadValueError("before_tick must be a function that takes the hero, or None.")

        def tick(heard: Input) -> tuple[Event, ...]:
            chosen = before_tick(self) if before_tick else None
            if chosen is not None:
                expect(chosen, Input, "What before_tick returns", "Input(swing=True)")
            state = self.step(heard if chosen is None else chosen)
            for hand in loose:
                impulses[hand] += self._body.ropes[hand].tension / self._tuning.tick_rate
            return state.events if self._body.log.told else ()

        loose = [hand for hand in range(HANDS) if self._body.ropes[hand].anchor_mass]
        impulses = [0.0] * HANDS
        events = self._run_frame(seconds, input, tick)
        drawn = FullBody(
            bytearray(blend(self._earlier, self._now, self._clock.owed * self._tuning.tick_rate))
        )
        for hand in loose:
            # The game gives a loose thing this tension for the whole frame.
            drawn.ropes[hand].tension = impulses[hand] / seconds if seconds else 0.0
        return State(bytes(drawn.memory), self._world._parts, events)

    def _run_frame(
        self, seconds: float, input: Input, tick: Callable[[Input], tuple[Event, ...]]
    ) -> tuple[Event, ...]:
        scene = self._world._scene
        checks.expect(input, Input, "input", "Input(swing=True)")
        scene.begin_frame(min(checks.number(seconds, "seconds", least=0.0), LONGEST_FRAME))
        try:
            return self._clock.run_frame(seconds, input, lambda: self._tuning.tick_rate, tick)
        finally:
            scene.obey()
            scene.clock.frame_time = self._body.frame.time + self._clock.owed

    def preview_anchor(self, input: Input | None = None) -> AnchorPreview:
        """Where a press of `swing` would attach now, with this input or the last one."""
        return AnchorPreview(self._world, self._tuning, self._body, self._or_last(input))

    def preview_zip(self, input: Input | None = None) -> ZipPreview | None:
        """Where a zip at `aim_at`, or else along the look, would go. `None` is a miss."""
        return zip_preview(self._world, self._tuning, self._body, self._or_last(input))

    def predict(self, seconds: float, input: Input | None = None) -> Prediction:
        """The path and the landing that this input, or the last one, would give if held."""
        span = checks.number(seconds, "seconds", least=0.0, most=LONGEST_PREDICTION)
        return predict(self._world, self._tuning, self._now, self._or_last(input), span)

    def _or_last(self, input: Input | None) -> Input:
        if input is None:
            return self._clock.latest or self._clock.last_input
        expect(input, Input, "input", "Input(swing=True)")
        return input

    def attach(
        self,
        point: VectorLike,
        length: float | None = None,
        hand: str = "right",
        anchor_mass: float | None = None,
    ) -> None:
        """Hold a rope to any point, by default of the present distance.

        It stays until `release()`, or until `swing` goes from down to up. With an `anchor_mass`,
        in kg, the far end is a loose thing: give that the rope's tension, and call `move_anchor`.
        """
        anchor, index, mass = checks.vector(point, "point"), hand_number(hand), 0.0
        if anchor_mass is not None:
            mass = checks.number(anchor_mass, "anchor_mass", least=LIGHTEST_ANCHOR, unit="kg")
        distance = size = norm(anchor - self._body.position)
        if length is not None:
            size = checks.number(length, "length", least=laws.SHORTEST, unit="m")
        check_reach(distance, length is not None, self._tuning)
        part = part_at(self._world._scene.view, self._tuning._packed, self._body, anchor)
        placing.attach(self._body, index, anchor, part, size, mass)
        self._publish("attach", anchor, size, hand, *([mass] if mass else []))

    def move_anchor(
        self, point: VectorLike, hand: str = "right", velocity: VectorLike | None = None
    ) -> None:
        """Move a held rope's anchor, and tow the body.

        With a `velocity` the anchor is at `point` now, and goes on at that velocity. Without one
        it travels there, taking as long as it has been since the last call.
        """
        place, held = checks.vector(point, "point"), self._body.ropes[hand_number(hand)]
        motion = None if velocity is None else checks.vector(velocity, "velocity")
        if not held.held:
            raise BadValueError(f"The {hand} hand holds no rope. Check state.ropes, or attach one.")
        if held.anchor_mass:
            self._move_loose_anchor(held, place, motion)
            return self._publish("move_anchor", held.anchor, hand, held.anchor_velocity)
        tick = 1.0 / self._tuning.tick_rate
        interval = held.age - held.anchor_moved_at
        seconds = interval if tick < interval < LONGEST_FRAME else tick
        if motion is None and norm(place - held.anchor) <= FASTEST_ANCHOR * seconds:
            held.anchor_velocity, held.anchor_seconds = (place - held.anchor) / seconds, seconds
        else:
            held.is_drawing = held.is_drawing or norm(place - held.anchor) > laws.TAUT
            held.anchor, held.anchor_velocity = place, motion or ZERO
            held.anchor_seconds, held.is_clear = math.inf, False
        held.anchor_moved_at, held.part, held.assisted = held.age, NO_PART, False
        held.strongest_pull = math.inf
        self._publish("move_anchor", place, hand, motion)

    def _move_loose_anchor(self, held: Rope, place: Vec3, motion: Vec3 | None) -> None:
        """The game has moved it already, as far as the frames have got."""
        owed = self._clock.owed
        interval = held.age + owed - held.anchor_moved_at
        if motion is None:
            is_new = (
                interval > INSTANT and norm(place - held.anchor_told) <= FASTEST_ANCHOR * interval
            )
            motion = (place - held.anchor_told) / interval if is_new else held.anchor_velocity
        held.anchor, held.anchor_velocity = place - motion * owed, motion
        held.anchor_told, held.anchor_moved_at = place, held.age + owed

    def zip_to(self, point: VectorLike) -> None:
        """Zip to any point, from the next tick."""
        place = checks.vector(point, "point")
        if not self._tuning.zip.enabled:
            raise BadValueError('This tuning has no zip. Use replace({"zip.enabled": True}).')
        zip.ask(self._body, place)
        self._publish("zip_to", place)

    def release(self, hand: str | None = None) -> None:
        """Let go of one hand's rope, or of both."""
        for index in range(HANDS) if hand is None else [hand_number(hand)]:
            grip.untie(self._body, index, Reason.LET_GO)
        self._publish("release", hand)

    def teleport(
        self,
        position: VectorLike,
        velocity: VectorLike = (0.0, 0.0, 0.0),
        facing: VectorLike | None = None,
    ) -> None:
        """Appear elsewhere, upright and with no rope. No `facing` keeps the heading."""
        place, motion = checks.vector(position, "position"), checks.vector(velocity, "velocity")
        way = None if facing is None else level_facing(facing)
        placing.teleport(self._body, place, motion, way or ZERO)
        self._publish("teleport", place, motion, way)
        self._earlier = self._now

    def snapshot(self) -> bytes:
        """All the hero's memory, for rollback. The world and the tuning are not in it."""
        inputs = [self._clock.last_input, *self._clock.waiting]
        return _snapshot.encode(
            _snapshot.Snapshot(self._clock.owed, self._now, self._earlier, inputs), self._world
        )

    def restore(self, data: bytes) -> None:
        """Go back to a snapshot, from any process that runs the same release."""
        snapshot = _snapshot.decode(data, self._world)
        self._body.memory[:] = snapshot.body
        self._clock.owed, self._earlier = snapshot.owed, snapshot.earlier_body
        self._clock.last_input, *waiting = snapshot.inputs
        self._clock.latest = None
        self._clock.waiting.clear()
        self._clock.waiting.extend(waiting)
        self._publish("restore", bytes(data).hex() if self._recorders else None)

    def save(self) -> dict[str, Any]:
        """The hero in a saved game: a dict that JSON can hold, and that later releases open."""
        return _save.described(self._body, self._world).model_dump(mode="json")

    def load(self, data: Mapping[str, Any]) -> None:
        """Go on from what `save` gave. A held web is kept, until its button is next let go."""
        body = bytes(_load.loaded(data, self._body, self._world, self._tuning))
        self.restore(_snapshot.encode(_snapshot.Snapshot(0.0, body, body, [NO_INPUT]), self._world))

    def _publish(self, call: str, *arguments: Any) -> None:
        """After any change between ticks: show it in `state`, and tell the recorders."""
        self._now = bytes(self._body.memory)
        for recorder in self._recorders:
            recorder._called(call, *arguments)

    def __getstate__(self) -> dict[str, Any]:
        own = {"_body": clone(self._body), "_clock": copy.deepcopy(self._clock), "_recorders": []}
        return vars(self) | own

    def __deepcopy__(self, memo: dict[Any, Any]) -> "Swinger":
        twin = memo[id(self)] = object.__new__(type(self))
        fields = self.__getstate__()
        fields.pop("_world")._house(twin, memo)
        vars(twin).update(_tuning=fields.pop("_tuning"), **copy.deepcopy(fields, memo))
        return twin
