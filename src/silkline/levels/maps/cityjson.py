"""Reads CityJSON's buildings, from a whole file or from a feature on each line."""

import itertools
from collections.abc import Iterator
from typing import Any

import numpy as np
import shapely

from silkline.errors import BadValueError
from silkline.levels import counting
from silkline.levels.maps import models
from silkline.levels.maps.features import NO_GEOMETRY, Area, Features, Model
from silkline.levels.maps.systems import named_system
from silkline.spatial.checks import Floats

# Rooms, storeys and furniture are inside, where no one swings.
_OUTSIDE = ("Building", "BuildingPart", "BuildingInstallation", "BuildingConstructiveElement")
_MALFORMED = (LookupError, TypeError, ValueError, AttributeError, OverflowError)


def _faces(geometry: Any) -> list[Any]:
    """A solid's first shell is its outside, and any others are hollows."""
    boundaries = geometry["boundaries"]
    match geometry["type"]:
        case "MultiSurface" | "CompositeSurface":
            return list(boundaries)
        case "Solid":
            return list(boundaries[0])
        case "MultiSolid" | "CompositeSolid":
            return [face for solid in boundaries for face in solid[0]]
        case "MultiPoint" | "MultiLineString":
            return []
    raise ValueError


def _rows(table: Any, numbers: list[Any]) -> Any:
    """Python would count a negative number from the end."""
    if not all(number == int(number) >= 0 for number in numbers):
        raise ValueError
    return [table[int(number)] for number in numbers]


def _joined(pieces: list[Model]) -> Model:
    starts = itertools.accumulate((len(piece.corners) for piece in pieces), initial=0)
    faces = [
        [[start + row for row in ring] for ring in face]
        for start, piece in zip(starts, pieces, strict=False)
        for face in piece.faces
    ]
    return Model(np.concatenate([piece.corners for piece in pieces]), faces)


def _families(objects: dict[str, Any]) -> Iterator[list[Any]]:
    """Each building with its parts, which must be lowered to the ground together."""
    outside = {name: each for name, each in objects.items() if each["type"] in _OUTSIDE}
    families: dict[str, list[Any]] = {}
    parents = {child: name for name, each in outside.items() for child in each.get("children", ())}
    parents |= {
        name: parent
        for name, each in outside.items()
        for parent in each.get("parents", ())
        if parent in outside
    }
    for name, each in outside.items():
        line = {name}
        while name in parents and parents[name] not in line:
            line.add(name := parents[name])
        families.setdefault(name, []).append(each)
    yield from families.values()


class _Reader:
    def __init__(self, header: Any) -> None:
        metadata = header.get("metadata") or {}
        name = metadata.get("referenceSystem") or metadata.get("crs")
        self._system = named_system(name) if name else None
        transform = header.get("transform") or {"scale": (1, 1, 1), "translate": (0, 0, 0)}
        self._scale, self._shift = np.array([transform["scale"], transform["translate"]], float)
        if not np.isfinite([self._scale, self._shift]).all():
            raise ValueError("its transform is not all numbers")
        self._templates = header.get("geometry-templates")
        self._triangles = 0
        self.features = Features(is_in_degrees=bool(name))

    def _shown(self, geometry: Any) -> Any:
        if geometry["type"] != "GeometryInstance":
            return geometry
        return _rows(self._templates["templates"], [geometry["template"]])[0]

    def _detail(self, geometry: Any) -> float:
        return float(self._shown(geometry).get("lod", 1))

    def _places(self, vertices: Any, numbers: list[Any]) -> Floats:
        places: Floats = np.array(_rows(vertices, numbers), float) * self._scale + self._shift
        return places

    def _piece(self, geometry: Any, vertices: Any) -> Model:
        faces = [
            [ring for ring in face if len(ring) >= 3]
            for face in _faces(self._shown(geometry))
            if len(face[0]) >= 3
        ]
        used = sorted({number for face in faces for ring in face for number in ring})
        if geometry["type"] == "GeometryInstance":
            matrix = np.array(geometry["transformationMatrix"], float).reshape(4, 4)
            corners = np.array(_rows(self._templates["vertices-templates"], used), float)
            corners = corners @ matrix[:3, :3].T + matrix[:3, 3]
            corners += self._places(vertices, geometry["boundaries"][:1])
            if np.linalg.det(matrix[:3, :3]) < 0.0:
                faces = [[ring[::-1] for ring in face] for face in faces]
        else:
            corners = self._places(vertices, used)
        if self._system:
            corners = self._system.converted(corners)
        if not np.isfinite(corners).all():
            raise ValueError
        row = {number: index for index, number in enumerate(used)}
        piece = Model(corners, [[[row[each] for each in ring] for ring in face] for face in faces])
        # Templates let a small file ask for any number.
        self._triangles += models.triangle_count(piece)
        counting.check_triangles(self._triangles)
        return piece

    def _finest(self, member: Any) -> list[Any]:
        surfaces = [each for each in member.get("geometry") or () if _faces(self._shown(each))]
        best = max(map(self._detail, surfaces), default=0.0)
        return [each for each in surfaces if self._detail(each) == best]

    def _take(self, family: list[Any], vertices: Any) -> None:
        chosen = [(member, each) for member in family for each in self._finest(member)]
        best = max(int(self._detail(each)) for _, each in chosen)
        of_parts = [int(self._detail(each)) for at, each in chosen if at["type"] == "BuildingPart"]
        # A building may be given as a footprint or a block, and again as finer parts.
        least = {"Building": max(of_parts, default=0)}
        pieces = [
            (member, self._piece(each, vertices))
            for member, each in chosen
            if self._detail(each) >= max(least.get(member["type"], 0), min(best, 1))
        ]
        if best > 0:
            self.features.models.append(_joined([piece for _, piece in pieces]))
            return
        for member, (corners, faces) in pieces:
            plans = [
                shapely.Polygon(corners[face[0], :2], [corners[hole, :2] for hole in face[1:]])
                for face in faces
            ]
            given = (member.get("attributes") or {}).items()
            tags = {key: value for key, value in given if isinstance(value, str | int | float)}
            self.features.buildings.append(Area(shapely.MultiPolygon(plans), tags))

    def read(self, content: Any) -> None:
        objects, vertices = content["CityObjects"], content["vertices"]
        for each in objects.values():
            if each["type"] not in _OUTSIDE and each.get("geometry"):
                self.features.tally[f"skipped: {str(each['type'])[:40]} objects"] += 1
        for family in _families(objects):
            try:
                self._take(family, vertices)
            except BadValueError:
                raise
            except _MALFORMED:
                self.features.tally[NO_GEOMETRY] += 1


def read_cityjson(values: list[Any]) -> Features:
    if values[0].get("type") == "CityJSONFeature":
        raise BadValueError(
            "its CityJSON features lack the first line, which gives their scale. Export it again."
        )
    if any(isinstance(each, dict) and each.get("type") == "CityJSON" for each in values[1:]):
        raise BadValueError("it holds several CityJSON files. Merge them with cjio.")
    try:
        reader = _Reader(values[0])
        for content in values:
            reader.read(content)
    except BadValueError:
        raise
    except _MALFORMED as error:
        raise BadValueError(
            f"it does not follow CityJSON's rules ({type(error).__name__}: {error}). Export it "
            "again."
        ) from None
    if not reader.features.is_in_degrees:
        reader.features.tally["guessed: coordinates are metres"] += 1
    return reader.features
