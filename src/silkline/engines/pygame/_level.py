"""`Level`: a world of flat shapes, in pixels with Y down."""

import math
from collections.abc import Iterable
from typing import Any, NamedTuple

import numpy as np
from pygame import Rect, Vector2

from silkline.engines.pygame._shapes import DEPTH, box_of, holds, joined, outline_of, prism
from silkline.errors import BadValueError, suggest
from silkline.spatial import checks
from silkline.spatial.checks import Floats, VectorLike
from silkline.spatial.values import Vec3
from silkline.state import State
from silkline.world import Part, World

_SURFACE = ("takes_web", "wall_run", "friction", "bounce")


def _rotation(degrees: float) -> tuple[float, float, float, float]:
    """Anticlockwise on the screen, which is seen from -Y."""
    half = math.radians(checks.number(degrees, "angle")) / 2.0
    return math.cos(half), 0.0, -math.sin(half), 0.0


class Piece:
    """A solid, a platform, a zone or a grapple point, as a `Level` gave it.

    `owner` is any object of the game's own, and `part` is the piece in the level's `world`.
    """

    def __init__(
        self, level: "Level", part: Part, outline: Floats, pivot: Floats | None, owner: Any
    ) -> None:
        self.part, self.owner, part.owner = part, owner, self
        self._level, self._outline, self._pivot = level, outline, pivot

    def _pose(self) -> tuple[Vector2, float]:
        level, part = self._level, self.part
        if self._pivot is None:
            return Vector2(*(self._outline.min(axis=0) + self._outline.max(axis=0)) / 2.0), 0.0
        position, turn = part.pose_at(level._drawn) if level._drawn else part._pose()
        degrees = math.degrees(-2.0 * math.atan2(turn.y, turn.w))
        return level.to_pixels(position), math.remainder(degrees, 360.0)

    @property
    def position(self) -> Vector2:
        """Of its pivot, which by default is its centre. It keeps pace with the drawn hero."""
        return self._pose()[0]

    @property
    def angle(self) -> float:
        """In degrees anticlockwise, as `pygame.transform.rotate` takes it."""
        return self._pose()[1]

    @property
    def points(self) -> list[Vector2]:
        """Its outline now, as `pygame.draw.polygon` takes it."""
        if self._pivot is None:
            return [Vector2(each) for each in self._outline.tolist()]
        position, angle = self._pose()
        own = (self._outline - self._pivot).tolist()
        return [position + Vector2(each).rotate(-angle) for each in own]

    @property
    def rect(self) -> Rect:
        """Round its outline now."""
        across, down = zip(*self.points, strict=True)
        size = round(max(across) - min(across)), round(max(down) - min(down))
        return Rect((round(min(across)), round(min(down))), size)

    def __setattr__(self, name: str, value: Any) -> None:
        if name in ("position", "angle", "points", "rect"):
            raise BadValueError(
                f"A piece's {name} is only to read. "
                "Move a platform by move_to, set_motion or teleport."
            )
        super().__setattr__(name, value)

    def _moving(self) -> Part:
        if self._pivot is None:
            raise BadValueError("This piece is fixed. To move one, make it with add_platform.")
        return self.part

    def move_to(
        self, position: VectorLike, angle: float | None = None, seconds: float | None = None
    ) -> None:
        """Travel there, carrying and pushing the hero. With no `seconds`, call it every frame."""
        turn = None if angle is None else _rotation(angle)
        self._moving().move_to(self._level.to_metres(position, "position"), turn, seconds)

    def set_motion(self, velocity: VectorLike = (0.0, 0.0), spin: float = 0.0) -> None:
        """Go on by itself, in pixels a second, and in degrees a second anticlockwise."""
        axis = (0.0, -checks.number(spin, "spin"), 0.0)
        self._moving().set_motion(self._level.to_metres(velocity, "velocity"), axis)

    def teleport(self, position: VectorLike, angle: float | None = None) -> None:
        """Be there at once, and carry nobody."""
        turn = None if angle is None else _rotation(angle)
        self._moving().teleport(self._level.to_metres(position, "position"), turn)
        self._level._drawn = None

    def __repr__(self) -> str:
        return f"<Piece at {tuple(self.rect)}>"


class Hit(NamedTuple):
    point: Vector2
    normal: Vector2
    piece: Piece | None


def piece_of(part: Part | None) -> Piece | None:
    return part.owner if part and isinstance(part.owner, Piece) else None


class Level:
    """What a `SwingSprite` runs on and swings from.

    A shape is a `Rect`, a sprite that has one, or the points of any polygon. `world` is the
    `World` behind it, in metres, with the screen's right along +X and its up along +Z.
    """

    def __init__(self, shapes: Iterable[Any] = (), pixels_per_metre: float = 24.0) -> None:
        self._scale = checks.number(pixels_per_metre, "pixels_per_metre", least=1e-3)
        self.world = World.empty()
        # The state that a hero was last drawn in, which is up to a tick behind the world.
        self._drawn: State | None = None
        if not isinstance(shapes, Iterable):
            raise BadValueError("Level takes a list of shapes, and then pixels_per_metre.")
        for shape in shapes:
            self.add(shape)

    @property
    def pixels_per_metre(self) -> float:
        return self._scale

    @property
    def pieces(self) -> list[Piece]:
        """In the order that they were added."""
        return [piece for piece in map(piece_of, self.world.parts) if piece]

    def to_metres(self, pixels: VectorLike, name: str = "pixels") -> Vec3:
        """A point or a velocity, as the world has it."""
        x, y = checks.numbers(pixels, name, 2)
        return Vec3(x / self._scale, 0.0, -y / self._scale)

    def to_pixels(self, metres: VectorLike) -> Vector2:
        x, _, z = checks.numbers(metres, "metres", 3)
        return Vector2(x * self._scale, -z * self._scale)

    def _prism(self, outline: Floats) -> Floats:
        return prism(outline * (1.0, -1.0) / self._scale)

    def add(self, shape: Any, *, owner: Any = None, **surface: Any) -> Piece:
        """A fixed solid. `surface` may give `takes_web`, `wall_run`, `friction` and `bounce`."""
        outline = outline_of(shape)
        part = self.world.add(self._prism(outline), **_checked(surface))
        return Piece(self, part, outline, None, _owner(shape, owner))

    def add_tiles(self, rects: Iterable[Any], *, owner: Any = None, **surface: Any) -> list[Piece]:
        """Fixed rectangles, joined into as few pieces as is easy. Far quicker than one by one."""
        if not isinstance(rects, Iterable):
            raise BadValueError("add_tiles takes a list of Rects, or a group of sprites.")
        return [
            self.add((left, top, right - left, bottom - top), owner=owner, **surface)
            for left, top, right, bottom in joined([box_of(rect, "A tile") for rect in rects])
        ]

    def add_platform(
        self, shape: Any, pivot: VectorLike | None = None, *, owner: Any = None, **surface: Any
    ) -> Piece:
        """A solid that can move, and turn about `pivot`. That is its centre unless given."""
        outline = outline_of(shape)
        middle = (outline.min(axis=0) + outline.max(axis=0)) / 2.0
        centre = middle if pivot is None else np.array(checks.numbers(pivot, "pivot", 2))
        triangles, position = self._prism(outline - centre), self.to_metres(centre)
        part = self.world.add(triangles, position=position, **_checked(surface))
        return Piece(self, part, outline, centre, _owner(shape, owner))

    def add_zone(self, rect: Any, force: VectorLike = (0.0, 0.0), *, owner: Any = None) -> Piece:
        """Not solid. It gives `enter` and `leave`, and pushes with `force`, in newtons, Y down."""
        left, top, far, bottom = box_of(rect, "A zone")
        right, down = checks.numbers(force, "force", 2)
        outline = outline_of((left, top, far - left, bottom - top))
        across = Vec3(0.0, DEPTH, 0.0)
        box = self.to_metres((left, bottom)) - across, self.to_metres((far, top)) + across
        part = self.world.add_zone(*box, force=(right, 0.0, -down))
        return Piece(self, part, outline, None, _owner(rect, owner))

    def add_grapple_point(
        self, point: VectorLike, on: Piece | None = None, *, owner: Any = None
    ) -> Piece:
        """An anchor that needs no surface. It rides on the platform `on`."""
        place = np.array(checks.numbers(point, "point", 2))
        host = None if on is None else self._own(on).part
        part = self.world.add_grapple_point(self.to_metres(place), host)
        return Piece(self, part, place[None], place, owner)

    def remove(self, piece: Piece) -> None:
        """Webs and feet on it are freed at the next update."""
        self.world.remove(self._own(piece).part)

    def raycast(self, start: VectorLike, end: VectorLike) -> Hit | None:
        """The `point`, `normal` and `piece` of the first solid on the way, or `None`."""
        origin = self.to_metres(start, "start")
        way = self.to_metres(end, "end") - origin
        hit = self.world.raycast(origin, way, math.hypot(*way)) if any(way) else None
        if hit is None:
            return None
        normal = Vector2(hit.normal.x, -hit.normal.z)
        return Hit(self.to_pixels(hit.point), normal, piece_of(hit.part))

    def _own(self, piece: Piece) -> Piece:
        if not isinstance(piece, Piece) or piece._level is not self:
            raise BadValueError(f"{piece!r} is no piece of this level. Pass what its add() gave.")
        return piece

    def _solid_at(self, point: Vector2) -> Piece | None:
        for piece in self.pieces:
            if piece.part._facts.kind == "solid":
                outline = piece._outline if piece._pivot is None else np.array(piece.points)
                if holds(outline, np.array(point)):
                    return piece
        return None


def _checked(surface: dict[str, Any]) -> dict[str, Any]:
    for name in surface.keys() - _SURFACE:
        raise BadValueError(f"A solid has no {name!r}: {suggest(name, _SURFACE)}")
    return surface


def _owner(shape: Any, owner: Any) -> Any:
    """A sprite owns the piece that is made from it."""
    return shape if owner is None and hasattr(shape, "rect") else owner
