"""What `SwingRig` and `SwingController` share: the hook, the clock, the unit and the events."""

import inspect
from collections.abc import Callable, Mapping
from dataclasses import astuple, fields
from typing import Any

from silkline._core.model.body import HANDS
from silkline._core.model.modes import lift_off
from silkline._core.model.names import Reason, is_grounded
from silkline._core.roster import FullBody
from silkline.engines._following import Followers
from silkline.errors import BadValueError
from silkline.input import Input
from silkline.spatial import checks
from silkline.spatial.axes import Axes
from silkline.spatial.values import Vec3
from silkline.state import Event, State, with_part
from silkline.swinger import Swinger
from silkline.swinger._frames import LONGEST_FRAME

_FIELDS = tuple(field.name for field in fields(Event))


class PlayerEvent(Event):
    """An event that says whose it is. It is equal to the plain one, and is pickled as that."""

    __slots__ = ("player",)
    player: Any

    @classmethod
    def of(cls, event: Event, player: Any) -> "PlayerEvent":
        own = cls(**{name: getattr(event, name) for name in _FIELDS})
        object.__setattr__(own, "player", player)
        with_part(own, event.part)
        return own

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Event) and astuple(self) == astuple(other)

    __hash__ = Event.__hash__

    def __reduce__(self) -> tuple[Any, ...]:
        return object.__new__, (Event,), [getattr(self, name) for name in _FIELDS]


def checked_unit(unit: float) -> float:
    return checks.number(unit, "unit", least=1e-4, most=1e4, unit="metres")


def takes(function: Any, count: int) -> bool:
    """Whether it can be called with so many arguments."""
    try:
        inspect.signature(function).bind(*range(count))
    except TypeError:
        return False
    except ValueError:
        # Some functions written in C have no signature.
        return True
    return True


class Player:
    """A `Swinger` that an engine's frames drive."""

    # While this is true the hero stays as it is, and the player's input is dropped.
    paused = False
    show_figure = True
    show_webs = True
    _on_input: Callable[[Input], Input | None] | None = None
    _time_scale = 1.0

    def _drive(self, hero: Swinger, axes: Axes, followers: Followers | None) -> None:
        self.hero, self._axes, self._followers = hero, axes, followers
        self._drawn, self._drawn_from = hero.state, hero._now
        self._followed_to: float | None = None
        self._last_lift = self._lift
        self.state = hero.state.in_axes(axes)

    @property
    def on_input(self) -> Callable[[Input], Input | None] | None:
        """Given each frame's `Input`. It may return another to use instead."""
        return self._on_input

    @on_input.setter
    def on_input(self, hook: Callable[[Input], Input | None] | None) -> None:
        if hook is not None and not takes(hook, 1):
            raise BadValueError(f"on_input must be a function that takes an Input, not {hook!r}.")
        self._on_input = hook

    @property
    def time_scale(self) -> float:
        """The hero's seconds in each of the engine's."""
        return self._time_scale

    @time_scale.setter
    def time_scale(self, scale: float) -> None:
        self._time_scale = checks.number(scale, "time_scale", least=0.0)

    def save(self) -> dict[str, Any]:
        """As `hero.save`."""
        return self.hero.save()

    def load(self, data: Mapping[str, Any]) -> None:
        """As `hero.load`, and the view turns the way that it faced."""
        self._catch_up_with_scenery()
        self.hero.load(data)
        self._last_lift, self.state = self._lift, self.hero.state.in_axes(self._axes)
        self._show_loaded(self.hero._body.intent.heading)

    def _catch_up_with_scenery(self) -> None:
        """A lift that the game has just put back would otherwise jump from under its rider."""
        if self._followers:
            self._followers.place_all()

    def _show_loaded(self, heading: Vec3) -> None:
        raise NotImplementedError

    @property
    def _pace(self) -> float:
        return 0.0 if self.paused else self._time_scale

    @property
    def _lift(self) -> float:
        """From the feet to the capsule's centre, in metres."""
        return self.hero.tuning.body.half_spine + self.hero.tuning.body.reach

    def _own_seconds(self, seconds: float) -> float:
        return min(checks.number(seconds, "seconds", least=0.0) * self._pace, LONGEST_FRAME)

    def _advance(self, seconds: float, input: Input) -> State:
        """Run a frame of the hero's own `seconds`. Returns the state to draw, in our axes."""
        hero = self.hero
        if self._pace and self.on_input and (chosen := self.on_input(input)) is not None:
            checks.expect(chosen, Input, "What on_input returns", "input.replace(jump=False)")
            input = chosen
        self._keep_feet_down()
        if self._pace:
            state = hero.advance(seconds, input)
            if self._followers:
                state = self._followers.as_drawn(state, 1.0 / hero.tuning.tick_rate)
        else:
            # A teleport or a loaded game is shown even in a pause.
            data = self._drawn._data if hero._now is self._drawn_from else hero._now
            state = State(data, hero.world._parts, ())
        self._drawn, self._drawn_from = state, hero._now
        self.state = state.in_axes(self._axes)
        return state

    def _own_events(self) -> list[PlayerEvent]:
        return [PlayerEvent.of(event, self) for event in self.state.events]

    def _keep_feet_down(self) -> None:
        """A capsule grows about its centre, but a body that stands grows from its feet."""
        growth, self._last_lift = self._lift - self._last_lift, self._lift
        if growth and is_grounded(self.hero._body.mode):
            self._nudge(Vec3(0.0, 0.0, growth))

    def _nudge(self, shift: Vec3) -> None:
        """Move the hero a short way. Unlike a teleport, this keeps its speed, mode and webs."""
        hero, body = self.hero, self.hero._body
        earlier = FullBody(bytearray(hero._earlier))
        earlier.position += shift
        body.position += shift
        if shift.z > 0.0 and not hero.tuning.body.gravity and is_grounded(body.mode):
            # The feet would find the floor again, though nothing pulls them to it.
            lift_off(body, Reason.TELEPORT)
        # What it knew of the room round it no longer holds.
        body.clearance_revision, body.senses.next_look = 0, 0.0
        for hand in range(HANDS):
            body.ropes[hand].is_clear = False
        hero._earlier, hero._now = bytes(earlier.memory), bytes(body.memory)
        if hero._recorders:
            hero.restore(hero.snapshot())
