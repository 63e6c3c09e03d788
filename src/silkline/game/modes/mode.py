"""What a session asks of a mode.

The hero's world has traffic in it. A mode lays things out and tries riders in `still_world` of it.
"""

from typing import Literal, NamedTuple

from silkline.game.life.still import still_world
from silkline.input import Input
from silkline.replays.recorder import Recorder
from silkline.spatial.values import Vec3
from silkline.state import State
from silkline.swinger import Swinger


class Cue(NamedTuple):
    sound: str
    loudness: float = 0.7
    degrees_right: float = 0.0


class Mark(NamedTuple):
    """A place for the map and the compass to show. Each kind has a shape of its own."""

    kind: Literal["goal", "find", "threat"]
    position: Vec3


class Outcome(NamedTuple):
    """How a mode ended, for the screen that offers another go."""

    title: str
    lines: tuple[str, ...] = ()


class Mode:
    def __init__(self) -> None:
        # For the player. Whoever shows or plays them empties the lists.
        self.messages: list[str] = []
        self.cues: list[Cue] = []
        # The mode's own, whose failure it tells of itself.
        self.recorder: Recorder | None = None
        # Set when the mode is won or lost, and cleared by `start`.
        self.outcome: Outcome | None = None
        # Set to have the session call `start`, and turn the view as that says.
        self.wants_restart = False

    @property
    def status(self) -> str:
        return ""

    @property
    def prompt(self) -> str:
        """What to do now. An action in braces, as in "Hold {swing}", shows as its button."""
        return ""

    @property
    def marks(self) -> list[Mark]:
        return []

    def start(self, hero: Swinger) -> Vec3:
        """Begin, or begin again; returns the way that the hero faces."""
        world = still_world(hero.world)
        spare_height = max(hero.tuning.body.height / 2.0 - 0.9, 0.0)
        hero.teleport(world.spawn + (0.0, 0.0, spare_height), facing=world.spawn_facing)
        return world.spawn_facing

    def before_tick(self, hero: Swinger, input: Input) -> None:
        pass

    def after_frame(self, hero: Swinger, state: State) -> None:
        """The state has the events of all the frame's ticks."""

    def throw(self, hero: Swinger, look: Vec3) -> None:
        pass

    def close(self) -> None:
        pass
