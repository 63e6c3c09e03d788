"""Reads Wavefront OBJ."""

from functools import cache

import numpy as np

from silkline._system.files import read_text
from silkline.errors import BadValueError
from silkline.levels.level import MOST_BYTES, Surface
from silkline.levels.meshes import mtl, polygons
from silkline.levels.meshes.obj_text import NO_UV, Statements, read_statements
from silkline.levels.meshes.reading import PLAIN, POINTS_OR_LINES, Mesh, Reading, rgba
from silkline.levels.meshes.words import Indices
from silkline.spatial.checks import Floats


def _order(found: Statements, cut: polygons.Cut) -> Indices:
    """By material, the last to appear coming first, and then as in the file.

    Where a material has only quads, all written alike, every first half comes before any second.
    """
    names = [mtl.without_comment(name) for name in found.materials]
    groups = np.unique(names, return_inverse=True)[1][found.paints]
    _, firsts, groups = np.unique(groups, return_index=True, return_inverse=True)
    is_odd = (found.sizes != 4) | (found.widths != found.widths[firsts][groups])
    is_halved = np.bincount(groups, is_odd) == 0
    group = groups[cut.faces]
    return np.argsort(cut.ranks * is_halved[group] - 2 * firsts[group], kind="stable")


def _surfaces(
    reading: Reading, found: Statements, cut: polygons.Cut, triangles: Floats
) -> list[Surface]:
    materials, picture_of = mtl.read_materials(reading, found.libraries), cache(reading.picture)
    # Some scanners count a colour to 255.
    colours = found.colours / (255.0 if (found.colours > 2.0).any() else 1.0)
    has_colour, colours = ~np.isnan(colours[:, 0]), rgba(colours)
    paints, surfaces = found.paints[cut.faces], []
    by_paint = np.argsort(-paints, kind="stable")
    for rows in np.split(by_paint, np.flatnonzero(np.diff(paints[by_paint])) + 1):
        name, corners = found.materials[paints[rows[0]]], cut.corners[rows]
        material = materials.get(name) or materials.get(mtl.without_comment(name))
        colour, uv, picture = np.array(material.colour if material else PLAIN), None, None
        if material and material.picture:
            picture = picture_of(material.picture, material.folder)
        if material and picture and (found.uv_rows[corners] != NO_UV).any():
            uv = found.uv[found.uv_rows[corners]] * material.scale + material.offset
            colour = np.ones(4)
        elif len(colours):
            vertices = found.vertices[corners]
            colour = np.where(has_colour[vertices, None], colours[vertices], colour)
        surfaces.append(Surface(triangles[rows], colour, uv, None if uv is None else picture))
    return surfaces


def read_obj(reading: Reading) -> Mesh:
    found = read_statements(read_text(reading.file, most_bytes=MOST_BYTES))
    others, tally = found.others, reading.tally
    tally[POINTS_OR_LINES] += bool(
        others["p"] or others["l"] or others["curv"] or (found.sizes < 3).any()
    )
    tally["skipped: free-form (NURBS) surfaces, which are not supported"] += others["surf"]
    tally["skipped: files joined by call, which is not supported"] += others["call"]
    (strays,) = np.nonzero((found.vertices < 0) | (found.vertices >= len(found.points)))
    if len(strays):
        face = np.searchsorted(np.cumsum(found.sizes), strays[0], side="right") + 1
        raise BadValueError(
            f"face {face:,} has a corner that is not among its {len(found.points):,} vertices, so "
            "it may be cut short. Export it again."
        )
    points = reading.placed(found.points)
    cut = polygons.cut(points, found.vertices, found.sizes)
    if not len(cut.faces):
        return Mesh(np.empty((0, 3, 3)), [])
    cut = cut.only(_order(found, cut))
    triangles = points.take(found.vertices[cut.corners], axis=0)
    return Mesh(triangles, _surfaces(reading, found, cut, triangles))
