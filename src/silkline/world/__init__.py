"""`World`: the triangles that bodies collide with and swing from."""

import copy
import hashlib
import math
import weakref
from collections import deque
from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from types import MappingProxyType
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from silkline._core.collision.geometry import NO_PART
from silkline._core.collision.poses import AT_REST, Pose, to_local
from silkline._core.collision.trace import FIRST_MOMENT, MOST_CHORDS, STRAY, ArcEnd, trace_arc
from silkline._core.entries import cast_sphere
from silkline._core.maths.vector import ZERO
from silkline._core.runtime.library import kernels_digest
from silkline._system.files import PathLike, as_path
from silkline.errors import BadValueError, needs_readers
from silkline.levels import shapes
from silkline.levels.level import Level
from silkline.levels.options import LoadOptions
from silkline.levels.spawn import Spawn, find_spawn, is_safe
from silkline.spatial import checks
from silkline.spatial.arc import Arc, crossing_times, dot
from silkline.spatial.axes import OURS
from silkline.spatial.checks import Floats, VectorLike
from silkline.spatial.values import Vec3
from silkline.world import _envelope, _snapshot
from silkline.world._facts import Facts, Shape, checked_pose, frozen, solid_facts
from silkline.world._holdings import MANY_TRIANGLES
from silkline.world._moment import CLOCK_FIELDS, Moment, set_moment
from silkline.world._part import Part as Part
from silkline.world._rays import Hits as Hits
from silkline.world._rays import cast_many
from silkline.world._scene import Scene

# As far as a cast goes when no limit is given. Longer would cost precision.
FURTHEST_CAST = 1e7
LONGEST_FLIGHT = 3600.0
# An arc is followed this many chords at a time, so that Ctrl+C is heard in between.
CHORDS_A_CALL = 256
# The last parts to be removed are kept, for a snapshot that has come back as plain bytes.
KEPT_PARTS = 256


def _reach_of(max_distance: float) -> float:
    if isinstance(max_distance, float) and max_distance > FURTHEST_CAST:
        return FURTHEST_CAST
    return min(checks.number(max_distance, "max_distance", least=0.0), FURTHEST_CAST)


def _shape_of(triangles: ArrayLike, is_rounded: bool = False) -> Shape:
    return Shape(frozen(np.array(checks.rows(triangles, "triangles", 3, 3))), is_rounded)


class _Parts(dict[int, Part]):
    """A world's parts by number, which its states look into.

    It is pickled empty, and its world fills it again. So a state alone stays small, and one that
    is pickled with its world finds its parts there.
    """

    def __reduce__(self) -> tuple[Any, ...]:
        return _Parts, ()

    def __deepcopy__(self, memo: dict[Any, Any]) -> "_Parts":
        return _Parts(self)


@dataclass(frozen=True, slots=True)
class Hit:
    """Where a cast met the world. `distance` is how far it went; `normal` faces it."""

    point: Vec3
    normal: Vec3
    distance: float
    part: Part
    # Seconds from the launch, for an arc.
    time: float | None = None


class World:
    """A set of `Part`s, in metres, with +Z up. Triangles are solid from both sides."""

    def __init__(self) -> None:
        self._scene = Scene()
        self._parts = _Parts()
        self._level = Level()
        self._level_parts: tuple[Part, ...] = ()
        # Each is told of every part that is added or removed.
        self._watchers: list[Callable[[Part, bool], None]] = []
        # Recordings, which are told of every snapshot and every restore.
        self._logs: list[Any] = []
        self._all_triangles: Floats | None = None
        self._spawn: Spawn | None = None
        self._forget_removed()

    def _forget_removed(self) -> None:
        self._removed: weakref.WeakValueDictionary[Any, Part] = weakref.WeakValueDictionary()
        self._kept: deque[Part] = deque(maxlen=KEPT_PARTS)
        self._has_snapshots = False

    @classmethod
    def empty(cls) -> "World":
        """Nothing at all, not even a ground."""
        return cls()

    @classmethod
    def from_triangles(cls, vertices: ArrayLike, faces: ArrayLike) -> "World":
        """From `(n, 3)` points, and `(m, 3)` indices into them."""
        world = cls()
        world.add(shapes.indexed(vertices, faces))
        return world

    @classmethod
    def from_boxes(cls, lows: ArrayLike, highs: ArrayLike) -> "World":
        """From the least and the greatest corners of boxes, each `(n, 3)`."""
        world = cls()
        world.add(shapes.boxes(lows, highs))
        return world

    @classmethod
    def city(cls, seed: int = 0, *, detail: bool = False) -> "World":
        """The built-in city. The same seed gives the same city.

        `detail` adds tanks, masts, cranes, cornices, trees, lamps and a shore.
        """
        from silkline.levels.city import build_city

        level = build_city(checks.whole_number(seed, "seed"), checks.flag(detail, "detail"))
        return cls._from_level(level)

    @classmethod
    def load(
        cls,
        path: PathLike,
        *,
        up: str | None = None,
        scale: float | None = None,
        height_property: str | None = None,
        height_unit: str | None = None,
        default_height: float | None = None,
        lat: float | None = None,
        lon: float | None = None,
        detail: bool = False,
        terrain: PathLike | None = None,
    ) -> "World":
        """Read a mesh (glTF, GLB, OBJ, STL, PLY) or a map.

        A map is OpenStreetMap's XML or PBF, Overpass JSON, GeoJSON (whole or by lines), CityJSON,
        a Shapefile or a GeoPackage. Those that are text may be packed as `.gz` or `.bz2`.

        `up` and `scale` are for meshes. The rest are for maps: `lat` and `lon` place the spawn.
        `detail` adds a map's roofs, colours, bridges, trees, lamps and water, and leaves a mesh as
        it is. `terrain` is a `.hgt`, a `.hgt.zip` or a GeoTIFF of heights for a map to stand on.
        """
        with needs_readers():
            from silkline.levels.load import load_level

        if not isinstance(height_property, str | None):
            raise BadValueError('height_property must be the name of a property, such as "height".')
        options = LoadOptions(up, scale, height_property, height_unit, default_height, lat, lon)
        options.detail = checks.flag(detail, "detail")
        options.terrain = None if terrain is None else as_path(terrain)
        return cls._from_level(load_level(path, options))

    @classmethod
    def _from_level(cls, level: Level) -> "World":
        world = cls()
        world._level = level
        world._add(Facts(_shape_of(level.triangles, level.is_rounded)))
        if level.terrain:
            world._add(Facts(_shape_of(level.terrain.triangles)))
        elif level.has_ground:
            world._add(Facts(_shape_of(shapes.ground_under(level.triangles), level.is_rounded)))
        world._level_parts = world.parts
        return world

    def _identity(self) -> dict[str, Any]:
        """How to make the level again, and a digest of its shape to the centimetre."""
        digest, triangles = hashlib.sha256(), self._level.triangles
        for first in range(0, len(triangles), MANY_TRIANGLES):
            piece = triangles[first : first + MANY_TRIANGLES]
            digest.update(np.round(piece * 100.0).astype("<i8").tobytes())
        if terrain := self._level.terrain:
            digest.update(np.round(terrain.grid * 100.0).astype("<i8").tobytes())
        return {**self._level.source, "digest": digest.hexdigest()[:24]}

    def add(
        self,
        triangles: ArrayLike,
        takes_web: bool = True,
        *,
        position: VectorLike | None = None,
        rotation: VectorLike | None = None,
        owner: Any = None,
        friction: float = 1.0,
        bounce: float = 0.0,
        wall_run: bool = True,
    ) -> Part:
        """Add an `(n, 3, 3)` array of corners as a new part. Call it between ticks.

        The corners are in the part's own frame, which lies at `position`, turned by `rotation`
        (w, x, y, z). `friction` scales the feet's grip, and `bounce` is from 0 to 1.
        """
        is_fixed = position is None and rotation is None
        pose = None if is_fixed else checked_pose(position, rotation, AT_REST)
        facts = solid_facts(_shape_of(triangles), pose, takes_web, friction, bounce, wall_run)
        return self._add(facts, owner)

    def add_box(
        self, low: VectorLike, high: VectorLike, takes_web: bool = True, **options: Any
    ) -> Part:
        """From its least and its greatest corner. The options are those of `add`."""
        corners = shapes.boxes(checks.vector(low, "low"), checks.vector(high, "high"))
        return self.add(corners, takes_web, **options)

    def add_copy(
        self,
        part: Part,
        takes_web: bool | None = None,
        *,
        position: VectorLike | None = None,
        rotation: VectorLike | None = None,
        owner: Any = None,
        friction: float | None = None,
        bounce: float | None = None,
        wall_run: bool | None = None,
    ) -> Part:
        """A part that shares another's triangles and tree. Options left out are the original's."""
        original = self._own(part)
        old = original._facts
        given = {
            "takes_web": takes_web,
            "friction": friction,
            "bounce": bounce,
            "wall_run": wall_run,
        }
        surface = {
            name: getattr(old, name) if each is None else each for name, each in given.items()
        }
        facts = solid_facts(
            old.shape, checked_pose(position, rotation, original._pose()), **surface
        )
        return self._add(replace(facts, kind=old.kind, force=old.force), owner)

    def add_zone(
        self, low: VectorLike, high: VectorLike, force: VectorLike = ZERO, owner: Any = None
    ) -> Part:
        """A box that is not solid. It gives `enter` and `leave`, and pushes with `force`, in N."""
        box = checks.vector(low, "low"), checks.vector(high, "high")
        shape = Shape(frozen(shapes.boxes(*box)[:0]), box=box)
        facts = Facts(shape, "zone", AT_REST, takes_web=False, force=checks.vector(force, "force"))
        return self._add(facts, owner)

    def add_grapple_point(self, point: VectorLike, on: Part | None = None) -> Part:
        """A place in the world that is a candidate anchor whenever it is in range and in sight.

        It needs no surface. It rides on the part `on`, and a web tied to it then holds that part.
        """
        place, host = checks.vector(point, "point"), NO_PART
        if on is not None:
            carrier = self._own(on)
            if carrier._facts.host != NO_PART:
                raise BadValueError(f"{on!r} itself rides on a part. Give that part as `on`.")
            place, host = to_local(carrier._pose(), place), carrier._number
        pose = Pose(place, AT_REST.rotation)
        return self._add(Facts(_shape_of([]), "grapple point", pose, host=host))

    def _add(self, facts: Facts, owner: Any = None) -> Part:
        self._scene.obey()
        return self._admit(Part(self._scene.add(facts), facts, self._scene, owner))

    def _admit(self, part: Part) -> Part:
        self._parts[part._number] = part
        self._changed(part, is_added=True)
        return part

    def _own(self, part: Part) -> Part:
        if not isinstance(part, Part) or self._parts.get(part._number) != part:
            raise BadValueError(
                f"{part!r} is not in this world. Pass a Part that its add() gave, and only once."
            )
        return self._parts[part._number]

    def remove(self, part: Part) -> None:
        """Take a part away, with its grapple points. Ropes and feet on it are freed next tick."""
        part = self._own(part)
        for point in self._scene.grapples_on(part._number):
            self.remove(self._parts[point])
        part._leave()
        self._scene.remove(part._number)
        del self._parts[part._number]
        self._removed[part._number, part._facts.digest] = part
        if self._has_snapshots:
            self._kept.append(part)
        self._changed(part, is_added=False)

    @property
    def time(self) -> float:
        """The furthest that any of its characters has been stepped, in seconds."""
        return self._scene.clock.time

    def snapshot(self) -> bytes:
        """The time, which parts are present, and their motion, for rollback."""
        self._has_snapshots = True
        snapshot = _snapshot.encode(self._scene, self.parts)
        for log in self._logs:
            log.saved(snapshot)
        return snapshot

    def restore(self, data: bytes) -> None:
        """Go back to a snapshot of this world, or of one that was built in the same order."""
        snapshot = _snapshot.decode(data)
        wanted = {number: self._listed(number, digest) for number, digest, _ in snapshot.listed}
        for number, _, is_free in snapshot.listed:
            if wanted[number]._facts.pose and not is_free:
                raise _envelope.damaged()
        self._has_snapshots = True
        clock = dict(zip(CLOCK_FIELDS, snapshot.clock, strict=True))
        movers = [number for number, _, is_free in snapshot.listed if is_free]
        moment = Moment(clock, snapshot.part_count, movers, snapshot.paths)
        self._go_back(tuple(wanted.values()), moment)
        for log in self._logs:
            log.restored(bytes(data))

    def _go_back(self, parts: tuple[Part, ...], moment: Moment) -> None:
        wanted = {part._number: part for part in parts}
        for part in self.parts:
            if wanted.get(part._number) is not part and part._number in self._parts:
                self.remove(part)
        self._scene.obey()
        for part in parts:
            if part._number not in self._parts:
                self._put_back(part)
        self._set_moment(moment)

    def _put_back(self, part: Part) -> None:
        """Add a part under the number that it has already."""
        self._scene.skip_to_part(part._number + 1)
        self._scene.add(part._facts, part._number)
        part._scene = self._scene
        self._admit(part)

    def _set_moment(self, moment: Moment) -> None:
        set_moment(self._scene, moment)
        in_order = sorted(self._parts.items())
        self._parts.clear()
        self._parts.update(in_order)
        self._all_triangles = None

    def _listed(self, number: int, digest: int) -> Part:
        part = self._parts.get(number)
        if part is None or part._facts.digest != digest:
            part = self._removed.get((number, digest))
        if part is None:
            raise BadValueError(
                f"This snapshot has a part {number} that this world does not. Restore it into a "
                "world that was built in the same order, and keep any Part that you remove."
            )
        return part

    def _changed(self, part: Part, *, is_added: bool) -> None:
        self._all_triangles = self._spawn = None
        for watcher in self._watchers:
            watcher(part, is_added)

    @property
    def parts(self) -> tuple[Part, ...]:
        return tuple(self._parts.values())

    @property
    def triangles(self) -> Floats:
        """Every part's corners, as a read-only `(n, 3, 3)` array."""
        if self._all_triangles is None or self._scene.mover_rows:
            each = [np.empty((0, 3, 3)), *(part.triangles for part in self._parts.values())]
            self._all_triangles = frozen(np.concatenate(each))
        return self._all_triangles

    @property
    def routes(self) -> Mapping[str, Floats]:
        """Named streets as `(n, 2)` polylines, the best to swing along first."""
        return MappingProxyType({name: frozen(line) for name, line in self._level.routes.items()})

    @property
    def spawn(self) -> Vec3:
        """A safe place outdoors for the capsule's centre, good to start a swing from."""
        return self._chosen_spawn().position

    @property
    def spawn_facing(self) -> Vec3:
        return self._chosen_spawn().facing

    def _chosen_spawn(self) -> Spawn:
        if self._spawn is None:
            view = self._scene.view
            safe = (each for each in self._level.spawns if is_safe(view, each.position))
            self._spawn = next(safe, None) or find_spawn(view, self.triangles)
        return self._spawn

    def locate(self, *, lon: float, lat: float) -> tuple[float, float]:
        """The (x, y) of a place in a loaded map."""
        if self._level.projection is None:
            raise BadValueError("Only a loaded map has longitudes and latitudes. Use World.load.")
        longitude = checks.number(lon, "lon", least=-180.0, most=180.0, unit="degrees")
        latitude = checks.number(lat, "lat", least=-90.0, most=90.0, unit="degrees")
        x, y = self._level.projection(np.array([[longitude, latitude]]))[0]
        return float(x), float(y)

    def raycast(
        self, origin: VectorLike, direction: VectorLike, max_distance: float = FURTHEST_CAST
    ) -> Hit | None:
        """The first surface along a ray."""
        return self.spherecast(origin, direction, max_distance, 0.0)

    def raycast_many(
        self, origins: ArrayLike, directions: ArrayLike, max_distance: float = FURTHEST_CAST
    ) -> Hits:
        """What `raycast` finds, for `(n, 3)` origins and directions. Either may be one for all."""
        return cast_many(
            self._scene.view, self._parts, origins, directions, _reach_of(max_distance)
        )

    def spherecast(
        self, origin: VectorLike, direction: VectorLike, max_distance: float, radius: float
    ) -> Hit | None:
        """The first surface that a moving sphere touches.

        A surface that it overlaps at the start counts only if it moves deeper.
        """
        start, way = checks.vector(origin, "origin"), checks.direction(direction, "direction")
        reach = _reach_of(max_distance)
        size = checks.number(radius, "radius", least=0.0)
        hit = cast_sphere(self._scene.view, size, start, way * reach)
        if not hit.found:
            return None
        return Hit(hit.point, hit.normal, hit.measure * reach, self._parts[hit.part])

    def trace(self, arc: Arc, radius: float = 0.0, seconds: float | None = None) -> Hit | None:
        """The first surface that a point or a sphere meets along an arc, within `seconds`.

        The arc may be in any axes. The radius and the hit are in the world's.
        """
        if not isinstance(arc, Arc):
            raise BadValueError(f"arc must be a silkline.Arc, not {type(arc).__name__}.")
        flight, size = arc.in_axes(OURS), checks.number(radius, "radius", least=0.0)
        limit = LONGEST_FLIGHT if seconds is None else checks.number(seconds, "seconds", least=0.0)
        origin, velocity, gravity = flight.origin, flight.velocity, flight.gravity
        found, time, distance, point, normal, part = self._follow(
            size, origin, velocity, gravity, limit
        )
        if not found:
            return None
        # The kernel follows chords. Find where the arc itself meets the same plane.
        gap = dot(point - origin, normal) + size
        for exact in crossing_times(gap, dot(velocity, normal), dot(gravity, normal)):
            shift = flight.at(exact) - normal * size - point
            if dot(shift, shift) < (10.0 * STRAY) ** 2:
                time, point = exact, point + shift
                break
        return Hit(point, normal, distance, self._parts[part], time)

    def _follow(
        self, radius: float, origin: Vec3, velocity: Vec3, gravity: Vec3, seconds: float
    ) -> ArcEnd:
        # A fixed number of chords, and not a time on the clock, so that the bits never vary.
        chord = min(math.sqrt(8.0 * STRAY / max(math.sqrt(dot(gravity, gravity)), 1e-12)), 1.0)
        view, start, distance = self._scene.view, 0.0, 0.0
        for _ in range(MOST_CHORDS // CHORDS_A_CALL):
            span = min(CHORDS_A_CALL * chord, seconds - start)
            place = origin + (velocity + gravity * (start / 2.0)) * start
            end = trace_arc(view, radius, place, velocity + gravity * start, gravity, span)
            distance += end.distance
            if end.found or end.time < span or span == seconds - start:
                break
            # The kernel skips an arc's first moment, which must leave no gap to slip through.
            start += end.time - FIRST_MOMENT
        return end._replace(time=start + end.time, distance=distance)

    def is_clear(self, arc: Arc, radius: float = 0.0) -> bool:
        """Whether an aimed arc reaches its target. The surface that the target is on is no bar."""
        if not isinstance(arc, Arc) or arc.flight_time is None:
            raise BadValueError("is_clear takes an Arc that aim gave. For any other, use trace.")
        radius = checks.number(radius, "radius", least=0.0)
        hit, flight = self.trace(arc, radius, arc.flight_time), arc.in_axes(OURS)
        if hit is None:
            return True
        return math.dist(hit.point, flight.at(arc.flight_time or 0.0)) <= radius + 20.0 * STRAY

    def __getstate__(self) -> tuple[dict[str, Any], tuple[Part, ...]]:
        fields: dict[str, Any] = vars(self) | {"_watchers": [], "_logs": [], "_all_triangles": None}
        return fields | {"_removed": list(self._removed.values())}, self.parts

    def __setstate__(self, state: tuple[dict[str, Any], tuple[Part, ...]]) -> None:
        fields, parts = state
        keyed = (((part._number, part._facts.digest), part) for part in fields["_removed"])
        vars(self).update(fields, _removed=weakref.WeakValueDictionary(keyed))
        for part in parts:
            self._parts[part._number], part._scene = part, self._scene

    def __reduce__(self) -> tuple[Any, ...]:
        return _unpickled, (type(self), kernels_digest()), self.__getstate__()

    def __copy__(self) -> "World":
        return self._twin({}, is_deep=False)

    def __deepcopy__(self, memo: dict[Any, Any]) -> "World":
        return self._twin(memo, is_deep=True)

    def _twin(self, memo: dict[Any, Any], is_deep: bool) -> "World":
        twin = memo[id(self)] = object.__new__(type(self))
        fields, parts = self.__getstate__()
        # The level never changes, and so is shared.
        scene, level = fields.pop("_scene"), fields.pop("_level")
        ours = ("_parts", "_level_parts", "_removed", "_kept")
        fields |= copy.deepcopy(
            {name: fields[name] for name in (fields if is_deep else ours)}, memo
        )
        twin.__setstate__(
            (fields | {"_scene": scene.twin(), "_level": level}, copy.deepcopy(parts, memo))
        )
        for guest in memo.pop((World, id(self)), ()):
            guest._world = twin
        return twin

    def _house(self, guest: Any, memo: dict[Any, Any]) -> None:
        """Give the deep copy of a hero or a crowd its world.

        That is this one, unless the same call copies it too, whether before or after.
        """
        guest._world = memo.get(id(self), self)
        if guest._world is self:
            memo.setdefault((World, id(self)), []).append(guest)

    def __repr__(self) -> str:
        count = sum(len(part._facts.shape.corners) for part in self._parts.values())
        return f"<World: {len(self._parts)} parts, {count} triangles>"


def _unpickled(kind: type[World], digest: str) -> World:
    """Kernels trust their memory. A hero or a crowd is pickled with its world, and checked here."""
    if digest != kernels_digest():
        raise BadValueError(
            "This pickle is from another release of Silkline. Use the same release in both "
            "processes; to save a game, keep the position and the velocity."
        )
    return object.__new__(kind)
