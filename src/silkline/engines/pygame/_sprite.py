"""`SwingSprite`: a side-on hero."""

import math
from collections.abc import Mapping
from typing import Any, NamedTuple

import pygame
from pygame import Rect, Surface, Vector2

from silkline._core.collision.geometry import SKIN
from silkline.engines.pygame._level import Level, Piece, piece_of
from silkline.errors import BadValueError
from silkline.input import Input
from silkline.spatial import checks
from silkline.spatial.checks import VectorLike, expect
from silkline.spatial.values import Vec3
from silkline.state import EventKind, Mode, State
from silkline.swinger import Swinger
from silkline.tuning import Tuning

# `arcade`, shrunk to fit a screen. The whole arc is seen, so the body swings about the true anchor.
TUNING = Tuning.preset("arcade").replace(
    {
        "body.side_on": True,
        "body.gravity": 24.0,
        "body.max_fall_speed": 30.0,
        "run.acceleration": 70.0,
        "run.air_control": 22.0,
        "jump.speed": 11.5,
        "jump.rope_boost": 4.0,
        "rope.range": 22.0,
        "lean.max_turn_rate": 720.0,
        "assist.pivot_offset": False,
        "assist.wall_avoidance": False,
        "flow.top_speed": 21.0,
        "flow.clearance": 2.5,
        "flow.anchor_height": 10.0,
        "flow.swing_time": 0.9,
        "slingshot.speed": 28.0,
        "zip.speed": 28.0,
        "zip.range": 26.0,
        "zip.dash": 7.0,
        "zip.launch_speed": 14.0,
        "wall.speed": 9.0,
        "wall.rush": 12.0,
        "wall.jump_speed": 9.0,
        "dive.speed": 36.0,
        "glide.lift": 0.1,
        "glide.drag": 0.018,
    }
)
# With no search and no aim, a web is fired this far up for each metre ahead.
UNAIMED_RISE = 1.2


class Event(NamedTuple):
    kind: EventKind
    point: Vector2
    speed: float
    hand: str | None
    reason: str | None
    piece: Piece | None


class SwingSprite(pygame.sprite.Sprite):
    """A hero who runs, jumps, climbs and swings in a `Level`, starting with his feet at `feet`.

    `size` is his (width, height) in pixels. `position`, `velocity` and `rect` may be changed as any
    sprite's are, and the next `update` goes on from there. `swinger` is the `Swinger` behind him.
    """

    rect: Rect

    def __init__(
        self,
        level: Level,
        feet: VectorLike,
        size: VectorLike | None = None,
        tuning: Tuning = TUNING,
    ) -> None:
        super().__init__()
        if not isinstance(level, Level):
            raise BadValueError("level must be a silkline.engines.pygame.Level, such as Level().")
        self.level, self._always = level, {"body.side_on": True} | _sized(size, level)
        # 1 is right, and -1 left.
        self.facing = 1
        self.swinger = Swinger(level.world, (0.0, 0.0, 0.0), facing=(1.0, 0.0, 0.0))
        self.tuning = tuning
        self.teleport(feet)

    @property
    def tuning(self) -> Tuning:
        """In metres. Any may be set: he stays side-on, and keeps a `size` that he was given."""
        return self.swinger.tuning

    @tuning.setter
    def tuning(self, tuning: Tuning) -> None:
        expect(tuning, Tuning, "tuning", 'Tuning.preset("physical")')
        is_fit = all(tuning[key] == value for key, value in self._always.items())
        self.swinger.tuning = tuning if is_fit else tuning.replace(self._always)

    def update(
        self,
        seconds: float,
        move: float = 0.0,
        aim_at: VectorLike | None = None,
        **held: Any,
    ) -> None:
        """Play one frame. `move` is from -1, left, to 1. `aim_at` is a pixel of the level.

        The rest are `reel` and the buttons of `Input`, such as `swing=True`.
        """
        if checks.number(seconds, "seconds", least=0.0) and type(seconds) is int and seconds > 1:
            raise BadValueError("update takes seconds. Divide what clock.tick gives by 1000.")
        facing, asked = self._input(move, aim_at, held)
        self._take_changes()
        self.facing = facing
        self._show(self.swinger.advance(seconds, asked))
        self.level._drawn = self.state

    def _input(self, move: float, aim_at: VectorLike | None, held: Any) -> tuple[int, Input]:
        if "look" in held:
            raise BadValueError("A side-on hero has no look. Give move, or aim_at.")
        stick, facing, ropes = checks.number(move, "move"), self.facing, self.state.ropes
        if len(ropes) == 2:
            # He faces his two webs, so that walking away from them draws the slingshot.
            stick_for_facing = sum(rope.anchor.x - self.state.position.x for rope in ropes)
        else:
            stick_for_facing = stick
        facing = int(math.copysign(1.0, stick_for_facing or facing))
        look = Vec3(float(facing), 0.0, 0.0)
        asked = Input(move=(0.0, stick * facing), look=look, **held)
        if aim_at is not None:
            return facing, asked.replace(aim_at=self.level.to_metres(aim_at, "aim_at"))
        if self.tuning._needs_crosshair:
            ahead = (look + (0.0, 0.0, UNAIMED_RISE)) * self.tuning.rope.range
            return facing, asked.replace(aim_at=self.state.position + ahead)
        return facing, asked

    def _show(self, state: State) -> None:
        level, body = self.level, self.tuning.body
        self.state = state
        self.position, self.velocity = map(level.to_pixels, (state.position, state.velocity))
        width, height = (
            round(each * level.pixels_per_metre) for each in (2 * body.radius, body.height)
        )
        feet = level.to_pixels(state.position - (0.0, 0.0, self._standing))
        self.rect = Rect(round(feet.x) - width // 2, round(feet.y) - height, width, height)
        self._shown = Vector2(self.position), Vector2(self.velocity), self.rect.copy()

    @property
    def _standing(self) -> float:
        """From his centre to the floor, in metres."""
        return self.tuning.body.height / 2.0 + SKIN

    def _take_changes(self) -> None:
        """What the game has done to `position`, `velocity` and `rect` since the last frame."""
        (position, velocity, rect), level, swinger = self._shown, self.level, self.swinger
        given, shown = level.to_metres(self.velocity, "velocity"), level.to_metres(velocity)
        motion = Vec3(
            *(
                new if new != old else now
                for new, old, now in zip(given, shown, swinger.velocity, strict=True)
            )
        )
        shift = level.to_metres(self.position, "position") - level.to_metres(position)
        if self.rect != rect:
            feet = self.state.position - (0.0, 0.0, self._standing)
            moved = level.to_metres(Vector2(self.rect.midbottom) - rect.midbottom)
            # Across, it is a step. Up or down, the feet go exactly to the pixel, such as a floor's.
            rise = level.to_metres(self.rect.midbottom).z - feet.z if moved.z else 0.0
            shift = Vec3(moved.x, 0.0, rise)
        if any(shift):
            # What is drawn lags by up to a tick, which a nudge on every frame must not lose.
            is_nudge = math.hypot(*shift) < self.tuning.body.radius
            start = swinger.state.position if is_nudge else self.state.position
            swinger.teleport(start + shift, motion)
        elif given != shown:
            swinger.velocity = motion

    @property
    def mode(self) -> Mode:
        return self.state.mode

    @property
    def angle(self) -> float:
        """His lean, in degrees anticlockwise, as `pygame.transform.rotate` takes it."""
        up = self.state.up
        return math.degrees(math.atan2(-up.x, up.z))

    @property
    def own_speed(self) -> float:
        """In pixels a second, less that of whatever he rides or hangs from. It paces his legs."""
        return math.hypot(*self.state._own_velocity) * self.level.pixels_per_metre

    @property
    def ropes(self) -> list[list[Vector2]]:
        """For each web, the points from its anchor round its bends to his centre."""
        return [[*map(self.level.to_pixels, rope.points)] for rope in self.state.ropes]

    @property
    def footing(self) -> Piece | None:
        """What he stands on."""
        return piece_of(self.state.footing)

    @property
    def events(self) -> list[Event]:
        """Of the last frame. Each has `kind`, `point`, `speed`, `hand`, `reason` and `piece`."""
        pixels, scale = self.level.to_pixels, self.level.pixels_per_metre
        return [
            Event(e.kind, pixels(e.point), e.speed * scale, e.hand, e.reason, piece_of(e.part))
            for e in self.state.events
        ]

    def turned(self, image: Surface) -> tuple[Surface, Rect]:
        """An upright image that faces right, flipped and leant as he is, and where it goes."""
        if not isinstance(image, Surface):
            raise BadValueError(f"image must be a Surface, from pygame.image.load, not {image!r}.")
        # With no alpha, the corners that turning adds would be filled in.
        upright = Surface(image.get_size(), pygame.SRCALPHA)
        upright.blit(image, (0, 0))
        flipped = pygame.transform.flip(upright, self.facing < 0, False)
        result = pygame.transform.rotate(flipped, self.angle)
        return result, result.get_rect(center=self.rect.center)

    def preview_anchor(self, aim_at: VectorLike | None = None) -> Vector2 | None:
        """Where a press of swing would stick, or `None`."""
        chosen = self.swinger.preview_anchor(self._input(self.facing, aim_at, {})[1]).chosen
        return self.level.to_pixels(chosen.anchor) if chosen else None

    def attach(self, point: VectorLike, length: float | None = None) -> None:
        """Hold a rope to any point, until `release()` or until swing is let go."""
        anchor, scale = self.level.to_metres(point, "point"), self.level.pixels_per_metre
        metres = None if length is None else checks.positive(length, "length") / scale
        self._take_changes()
        self.swinger.attach(anchor, metres)
        self._catch_up()

    def release(self) -> None:
        self._take_changes()
        self.swinger.release()
        self._catch_up()

    def teleport(self, feet: VectorLike, velocity: VectorLike = (0.0, 0.0)) -> None:
        """Appear with his feet there, and with no web."""
        level = self.level
        centre = level.to_metres(feet, "feet") + (0.0, 0.0, self._standing)
        if solid := level._solid_at(level.to_pixels(centre)):
            raise BadValueError(
                f"With his feet at {tuple(feet)} the hero would be inside {solid!r}. "
                "Y is down, so a floor is at its rect's top."
            )
        self.swinger.teleport(centre, level.to_metres(velocity, "velocity"), (self.facing, 0, 0))
        self._catch_up()

    def save(self) -> dict[str, Any]:
        """As `Swinger.save`."""
        self._take_changes()
        self._catch_up()
        return self.swinger.save()

    def load(self, data: Mapping[str, Any]) -> None:
        self.swinger.load(data)
        self.facing = -1 if data["heading"][0] < 0.0 else 1
        self._catch_up()

    def _catch_up(self) -> None:
        """Show a change between frames. The last frame's events stay, and are not told twice."""
        now, events = self.swinger.state, self.state.events if hasattr(self, "state") else ()
        self._show(State(now._data, now._parts, events))
        self.level._drawn = self.state


def _sized(size: VectorLike | None, level: Level) -> dict[str, Any]:
    if size is None:
        return {}
    width, height = (each / level.pixels_per_metre for each in checks.numbers(size, "size", 2))
    if not 0.1 <= width <= min(height, 10.0) or height > 20.0:
        raise BadValueError(
            f"A size of {tuple(size)} is {width:g} by {height:g} m. He must be 0.1 to 10 m wide, "
            "and at least as tall, up to 20 m. Change size, or the level's pixels_per_metre."
        )
    return {"body.radius": width / 2.0, "body.height": height}
