"""Sends a software renderer only the scenery that can be seen, so that it can afford a skyline.

Such a renderer pays for each triangle, and for each pixel of it, even if it is hidden or faces
away. Finding those with NumPy, on every frame, costs far less.
"""

import math
from typing import Any

import numpy as np
from numpy.typing import NDArray
from panda3d import core

from silkline.engines.panda3d import meshes
from silkline.game.horizon import Horizon, runs
from silkline.game.lighting import VIEW
from silkline.game.tiles import range_of
from silkline.levels.level import Level
from silkline.spatial.checks import Floats

# Triangles are grouped by squares this wide, in metres. Groups are tested first.
SQUARE = 70.0
# In pixels: a far triangle is left out if a square of its area would be under the first wide, and
# its height under the second. Tall slivers make up round towers.
SPECK, SLIVER = 3.0, 20.0
# None is left out for its size within this many metres.
CLOSE = 120.0
# In pixels: the camera's focal length, for each pixel of the window's height.
FOCAL = 0.9
# A lower window, in pixels, shows as much as one of this height.
LEAST_HEIGHT = 360
# Panda3D's task that draws has the sort 50.
BEFORE_DRAWING = 49

Table = NDArray[np.float32]


def _merged(tiles: list[Any]) -> tuple[Table, NDArray[np.uint32]]:
    """The rows of their vertices, and their faces."""
    rows, faces, count = [], [], 0
    for geom in tiles:
        data = geom.get_vertex_data()
        rows.append(np.frombuffer(data.get_array(0), np.uint8).view(np.float32))
        corners = np.frombuffer(geom.get_primitive(0).get_vertices(), np.uint32)
        faces.append(corners + np.uint32(count))
        count += data.get_num_rows()
    return np.concatenate(rows).reshape(count, -1), np.concatenate(faces).reshape(-1, 3)


def _cylinders(lows: Floats, highs: Floats) -> Table:
    """Round some boxes, as `Horizon.hides` wants them."""
    radii = np.hypot(*(highs - lows)[:, :2].T) / 2.0 + 0.01
    return np.array([*(lows + highs)[:, :2].T / 2.0, radii, highs[:, 2]], np.float32)


def _smallness(sizes: Table) -> Floats:
    return np.asarray(0.5 / (1.0 + np.maximum(sizes, 0.0, dtype=float)))


class _Batch:
    """All the tiles under one root, as one mesh. Its triangles are sorted by group and size."""

    def __init__(self, root: Any, tiles: list[Any]) -> None:
        rows, faces = _merged(tiles)
        first, second, third = rows[:, :3][faces.T]
        lows = np.minimum(np.minimum(first, second), third)
        highs = np.maximum(np.maximum(first, second), third)
        cylinders = _cylinders(lows, highs)
        # A long triangle would make its group wide, so it goes with others of its length.
        breadths = np.ceil(np.log2(cylinders[2].clip(SQUARE) / SQUARE))
        squares = np.floor(cylinders[:2].T / SQUARE) @ (1.0, 1e5) + 1e11 * breadths.astype(float)
        normals = np.cross(second - first, third - first)
        sides = np.sqrt(np.linalg.norm(normals, axis=1) / 2.0)
        # In metres of distance, for each pixel of focal length.
        sizes = np.maximum(sides / SPECK, (highs - lows)[:, 2] / SLIVER)
        order = np.lexsort((-sizes, squares))
        _, self.firsts, self.counts = np.unique(
            squares[order], return_index=True, return_counts=True
        )
        self.lows = np.minimum.reduceat(lows[order], self.firsts)
        self.highs = np.maximum.reduceat(highs[order], self.firsts)
        self.seen, self._faces = range_of(root), faces[order]
        # Whole numbers tell the groups apart, and the fractions grow as the triangles shrink.
        self._keys = np.repeat(np.arange(len(self.counts)), self.counts) + _smallness(sizes[order])
        if self.seen.is_solid:
            planes = np.column_stack([normals, -(normals * first).sum(axis=1)])
            self._planes, self._cylinders = planes[order], cylinders.T[order].copy()

        data = core.GeomVertexData("sifted", tiles[0].get_vertex_data().format, core.Geom.UH_static)
        meshes.set_rows(data, rows)
        primitive = meshes.triangles_of(faces[:1])
        primitive.set_usage_hint(core.Geom.UH_stream)
        self.sifted, self.whole = meshes.node_of("sifted", data, primitive), core.NodePath("whole")
        # A bin draws from front to back by these bounds, and small things hide the least.
        centre = (0.0, 0.0, 0.0 if math.isinf(self.seen.furthest) else 1e6)
        self.sifted.node().modify_geom(0).set_bounds(core.BoundingSphere(centre, 1e7))
        meshes.never_cull(self.sifted)
        root.children.reparent_to(self.whole)
        for each in (self.whole, self.sifted):
            each.reparent_to(root)
        # The shadows are cast by the whole.
        self.sifted.hide(~VIEW)

    def in_sight(
        self, groups: NDArray[np.intp], least_sizes: Table, eye: Any, horizon: Horizon
    ) -> NDArray[np.intp]:
        """The triangles of these groups that show, the nearest first so that it hides the rest."""
        firsts = self.firsts.take(groups)
        if not self.seen.is_solid:
            return runs(firsts, self.counts.take(groups))
        chosen = runs(firsts, self._keys.searchsorted(groups + _smallness(least_sizes)) - firsts)
        place = np.array([*eye, 1.0], np.float32)
        chosen = chosen.compress(self._planes.take(chosen, axis=0) @ place > 0.0)
        cylinders = self._cylinders.take(chosen, axis=0).T
        shown = np.flatnonzero(~horizon.hides(cylinders))
        easts, norths = cylinders[0].take(shown) - eye.x, cylinders[1].take(shown) - eye.y
        # Maps have walls that coincide, which would flicker if ties changed places.
        metres = np.sqrt(easts * easts + norths * norths).astype(np.uint16)
        return np.asarray(chosen.take(shown.take(metres.argsort(kind="stable"))))

    def show(self, chosen: NDArray[np.intp]) -> None:
        primitive = self.sifted.node().modify_geom(0).modify_primitive(0)
        primitive.modify_vertices().modify_handle().copy_data_from(self._faces.take(chosen, axis=0))
        self.sifted.show(VIEW)


class Sifter:
    """For what `tiles.tiled` made under these layers, which never move. Buildings come first."""

    def __init__(self, base: Any, level: Level, layers: list[Any]) -> None:
        self._base, self._horizon, self._buildings = base, Horizon(level), layers[0]
        batches = self._batches = [
            _Batch(root, tiles)
            for layer in layers
            for root in layer.find_all_matches("**/tiles")
            if (tiles := [each.node().get_geom(0) for each in root.find_all_matches("**/tile")])
        ]
        lows = np.concatenate([batch.lows for batch in batches])
        highs = np.concatenate([batch.highs for batch in batches])
        ones = np.ones(len(lows), np.float32)
        self._boxes = np.vstack([(lows + highs).T / 2.0, ones, (highs - lows).T / 2.0])
        self._cylinders = _cylinders(lows, highs)
        sizes = [len(batch.counts) for batch in batches]
        self._ends, radii = np.cumsum([0, *sizes]), self._cylinders[2]
        self._nearest = np.repeat([batch.seen.nearest for batch in batches], sizes) - radii
        self._furthest = np.repeat([batch.seen.furthest for batch in batches], sizes) + radii

    def switch(self, is_on: bool) -> None:
        """It works just before each frame is drawn, so in a pause and after a resize too."""
        self._base.task_mgr.remove("sift")
        if is_on:
            self._base.task_mgr.add(self._sift, "sift", BEFORE_DRAWING)
        for batch in self._batches:
            batch.whole.hide(VIEW) if is_on else batch.whole.show(VIEW)
            batch.sifted.hide(VIEW)

    def _sift(self, task: Any) -> Any:
        base = self._base
        eye = base.cam.get_pos(base.render)
        # A replay may remove the buildings. With no look, no wall is ahead.
        is_standing = not self._buildings.is_stashed()
        self._horizon.look_from(eye, base.cam.get_quat(base.render).get_forward() * is_standing)
        groups, distances = self._groups_in_sight(eye)
        ends = groups.searchsorted(self._ends).tolist()
        least_sizes = (distances - CLOSE) / (FOCAL * max(base.win.size[1], LEAST_HEIGHT))
        for batch, first, start, end in zip(
            self._batches, self._ends, ends, ends[1:], strict=False
        ):
            chosen = groups[start:end] - first
            if len(chosen):
                chosen = batch.in_sight(chosen, least_sizes[start:end], eye, self._horizon)
            batch.show(chosen) if len(chosen) else batch.sifted.hide(VIEW)
        return task.cont

    def _groups_in_sight(self, eye: Any) -> tuple[NDArray[np.intp], Table]:
        base = self._base
        matrix = base.render.get_mat(base.cam) * base.camLens.get_projection_mat()
        to_clip = np.array(matrix, np.float32).T
        sides = to_clip[3] + np.vstack([to_clip[:2], -to_clip[:2]])
        is_in_view = (np.hstack([sides, np.abs(sides[:, :3])]) @ self._boxes).min(axis=0) > 0.0
        easts, norths = self._cylinders[0] - eye.x, self._cylinders[1] - eye.y
        distances = np.sqrt(easts * easts + norths * norths)
        groups = np.flatnonzero(
            is_in_view & (distances < self._furthest) & (distances > self._nearest)
        )
        groups = groups.compress(~self._horizon.hides(self._cylinders.take(groups, axis=1)))
        return groups, distances.take(groups)
