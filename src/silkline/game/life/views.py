"""Draws the living city. All the moving copies of one model take one draw call."""

import math
from typing import Any

import numpy as np
from panda3d import core

from silkline._core.roster import FullBody
from silkline.engines.panda3d import meshes
from silkline.game.life import machines
from silkline.game.life.models import Model
from silkline.game.life.sites import sites_in
from silkline.game.life.traffic import REACH
from silkline.game.life.vehicles import BUS, CAR, VAN
from silkline.spatial import rotations
from silkline.spatial.checks import Floats
from silkline.state import State
from silkline.world import Part, World

# As in surface.vert.
MOST_COPIES = 64
# A vehicle shrinks away over the last so many metres of the traffic's reach, and so never pops.
FADE = 30.0
_VEHICLES = (CAR.model, VAN.model, BUS.model)
_MOVING = (*_VEHICLES, machines.ENGINE, machines.COACH, machines.CRANE, machines.AIRSHIP)


def _node_of(model: Model) -> Any:
    """Alpha 0 marks what takes a copy's own paint."""
    colours = np.column_stack([model.colours, model.colours[:, 0] >= 0.0])[:, None]
    normals = meshes.face_normals(model.drawn)
    return meshes.soup("life", model.drawn, shares_corners=True, normal=normals, color=colours)


class _Batch:
    def __init__(self, parent: Any, model: Model) -> None:
        self._node = _node_of(model)
        self._node.reparent_to(parent)
        meshes.never_cull(self._node)
        self._copies = core.PTA_LVecBase4f.empty_array(2 * MOST_COPIES)
        self._rows = np.asarray(memoryview(self._copies)).reshape(MOST_COPIES, 8)
        self._node.set_shader_input("copies", self._copies)
        self._node.hide()
        self._count = 0

    def show(self, rows: Floats) -> None:
        count = min(len(rows), MOST_COPIES)
        self._rows[:count] = rows[:count]
        if count != self._count:
            self._count = count
            self._node.set_instance_count(count)
            self._node.show() if count else self._node.hide()


class LifeViews:
    """It knows a part by its shape, since the parts of a replay have no owners."""

    def __init__(self, camera: Any, moving: Any, fixed: Any, world: World) -> None:
        self._camera, self._fixed, self._world = camera, fixed, world
        self._batches = [_Batch(moving, model) for model in _MOVING]
        self._kinds = {model.solid.tobytes(): kind for kind, model in enumerate(_MOVING)}
        sites = sites_in(world)
        self._works = {
            model.solid.tobytes(): model for model in ((sites.track, sites.mast) if sites else ())
        }
        self._longest = max(map(len, (*self._kinds, *self._works)))
        self.take(())

    def take(self, parts: tuple[Part, ...]) -> set[Part]:
        """Draw from now on those of a world's parts that are the city's life, and return them."""
        self._fixed.node().remove_all_children()
        taken, kinds, rows, paints = set(), [], [], []
        for part in parts:
            corners, row = (
                part._facts.shape.corners,
                self._world._scene.mover_rows.get(part._number),
            )
            key = corners.tobytes() if corners.nbytes <= self._longest else b""
            if key in self._works:
                _node_of(self._works[key]).reparent_to(self._fixed)
            elif key in self._kinds and row:
                choices = _MOVING[self._kinds[key]].paints
                kinds.append(self._kinds[key])
                rows.append(row)
                paints.append(choices[kinds.count(kinds[-1]) % len(choices)])
            else:
                continue
            taken.add(part)
        hosts = {part._number for part in taken}
        order = np.argsort(kinds, kind="stable")
        own = np.array(kinds, np.intp)[order]
        self._rows, self._is_vehicle = np.array(rows, np.intp)[order], own < len(_VEHICLES)
        self._firsts = np.searchsorted(own, np.arange(len(_MOVING) + 1))
        self._radii = np.array([np.linalg.norm(each.drawn, axis=-1).max() for each in _MOVING])[own]
        # Three bytes of colour fit in a float exactly.
        self._paints = np.round(np.reshape(paints, (-1, 3))[order] * 255.0) @ (1.0, 256.0, 65536.0)
        for batch in self._batches:
            batch.show(np.empty((0, 8)))
        return taken | {part for part in parts if part._facts.host in hosts}

    def update(self, state: State) -> None:
        """Place them as `Part.pose_at` would, but all at once, and only those in view."""
        if not len(self._rows):
            return
        motions = self._world._scene.latest_motions(self._rows)
        starts, time = motions["starts_at"], FullBody(state._data).frame.time
        seconds = (np.minimum(time, motions["ends_at"]) - starts).clip(0.0)[:, None]
        places = motions["position"] + motions["velocity"] * seconds
        gaps = np.hypot(places[:, 0] - state.position.x, places[:, 1] - state.position.y)
        sizes = np.where(self._is_vehicle, (REACH - gaps) / FADE, 1.0).clip(max=1.0)
        seen = np.flatnonzero(self._is_in_view(places) & (sizes > 0.0))
        turns = motions["spin"][seen] * (seconds[seen] / 2.0)
        angles = np.sqrt(np.square(turns).sum(axis=1, keepdims=True)) + 1e-30
        since = np.hstack([np.cos(angles), turns * (np.sin(angles) / angles)])
        # A quaternion's length scales what it turns by its square.
        rotation = rotations.multiply(since, motions["rotation"][seen]) * np.sqrt(sizes[seen, None])
        rows = np.hstack([places[seen], self._paints[seen, None], rotation])
        ends = np.searchsorted(seen, self._firsts).tolist()
        for index, batch in enumerate(self._batches):
            batch.show(rows[ends[index] : ends[index + 1]])

    def _is_in_view(self, places: Floats) -> Any:
        lens, placing = self._camera.node().get_lens(), self._camera.get_net_transform().get_mat()
        frame = np.array([(row.x, row.y, row.z) for row in map(placing.get_row3, range(4))])
        right, ahead, up = frame[:3] @ (places - frame[3]).T
        across, above = (math.tan(math.radians(each) / 2.0) for each in lens.get_fov())
        reach = ahead + self._radii
        return (
            (np.abs(right) < reach * across + self._radii)
            & (np.abs(up) < reach * above + self._radii)
            & (ahead < lens.get_far() + self._radii)
        )
