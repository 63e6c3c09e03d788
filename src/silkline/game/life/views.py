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
from silkline.spatial.values import Triple
from silkline.state import State
from silkline.world import Part, World

# As in surface.vert.
MOST_COPIES = 64
# A vehicle shrinks away over the last so many metres of the traffic's reach, and so never pops.
FADE = 25.0
# What is in view is listed with room to spare, in metres and in degrees. The list holds for so
# many seconds, unless the camera uses up half of that room.
SPARE_METRES, SPARE_DEGREES, LIST_SECONDS = 10.0, 5.0, 0.25
_VEHICLES = (CAR.model, VAN.model, BUS.model)
_MOVING = (*_VEHICLES, machines.ENGINE, machines.COACH, machines.CRANE, machines.AIRSHIP)
# In metres. From further off, the trains are specks among the buildings, and are left out. So is
# the track, which is measured from its middle.
TRAIN_RANGE, TRACK_RANGE = 420.0, 620.0


def _node_of(model: Model) -> Any:
    """Alpha 0 marks what takes a copy's own paint."""
    colours = np.column_stack([model.colours, model.colours[:, 0] >= 0.0])[:, None]
    normals = meshes.face_normals(model.drawn)
    return meshes.soup("life", model.drawn, shares_corners=True, normal=normals, color=colours)


class _Batch:
    def __init__(self, parent: Any, model: Model) -> None:
        self.radius = float(np.linalg.norm(model.drawn, axis=-1).max())
        self.range = TRAIN_RANGE if self.radius < machines.CARRIAGE else math.inf
        self._fades = any(model is each for each in _VEHICLES)
        # Three bytes of colour fit in a float exactly.
        self.paints = (np.round(np.multiply(model.paints, 255.0)) @ (1, 256, 65536)).tolist()
        self._node = _node_of(model)
        self._node.reparent_to(parent)
        meshes.never_cull(self._node)
        self._copies = core.PTA_LVecBase4f.empty_array(2 * MOST_COPIES)
        self._numbers = np.asarray(memoryview(self._copies)).reshape(-1)
        self._node.set_shader_input("copies", self._copies)
        self._node.hide()
        self.shown: list[tuple[Part, float]] = []

    def show(self, painted: list[tuple[Part, float]]) -> None:
        count = min(len(painted), MOST_COPIES)
        if count != len(self.shown):
            self._node.set_instance_count(count)
            self._node.show() if count else self._node.hide()
        self.shown = painted[:count]

    def place(self, hero: Triple, time: float) -> None:
        numbers: list[float] = []
        east, north, _ = hero
        for part, paint in self.shown:
            (x, y, z), turn = part._pose(time)
            size = (REACH - math.hypot(x - east, y - north)) / FADE if self._fades else 1.0
            numbers += x, y, z, paint
            # A quaternion scales what it turns by the square of its length.
            numbers += turn if size >= 1.0 else [each * max(size, 0.0) ** 0.5 for each in turn]
        self._numbers[: len(numbers)] = numbers


class LifeViews:
    """It knows a part by its shape, since the parts of a replay have no owners."""

    def __init__(self, camera: Any, moving: Any, fixed: Any, world: World) -> None:
        self._camera, self._fixed, self._world = camera, fixed, world
        self._batches = {model.solid.tobytes(): _Batch(moving, model) for model in _MOVING}
        self._works: dict[bytes, Any] = {}
        if sites := sites_in(world):
            track = core.NodePath(core.LODNode("track"))
            track.node().add_switch(TRACK_RANGE, 0.0)
            track.node().center = tuple(sites.railway.line.mean(axis=0))
            _node_of(sites.track).reparent_to(track)
            self._works[sites.track.solid.tobytes()] = track
            self._works[sites.mast.solid.tobytes()] = _node_of(sites.mast)
        self._longest = max(map(len, (*self._batches, *self._works)))
        self._movers: list[tuple[_Batch, Part, float]] = []
        self._listed_at, self._listed_from = -math.inf, camera.get_net_transform()

    def take(self, parts: tuple[Part, ...]) -> set[Part]:
        """Draw from now on those of a world's parts that are the city's life, and return them."""
        self._fixed.node().remove_all_children()
        taken: set[Part] = set()
        rows, self._movers = self._world._scene.mover_rows, []
        for part in parts:
            corners = part._facts.shape.corners
            key = corners.tobytes() if corners.nbytes <= self._longest else b""
            if key in self._works:
                self._works[key].instance_to(self._fixed)
                taken.add(part)
            elif part._number in rows and (batch := self._batches.get(key)):
                self._movers.append((batch, part, batch.paints[part._number % len(batch.paints)]))
                taken.add(part)
        self._rows = np.array([rows[part._number] for _, part, _ in self._movers], np.intp)
        self._radii = np.array([batch.radius for batch, *_ in self._movers])
        self._ranges = np.array([batch.range for batch, *_ in self._movers])
        self._listed_at, hosts = -math.inf, {part._number for part in taken}
        return taken | {part for part in parts if part._facts.host in hosts}

    def update(self, state: State) -> None:
        now, before = self._camera.get_net_transform(), self._listed_from
        # Two rotations that are an angle apart have the cosine of half of it as their product.
        likeness = abs(now.get_norm_quat().dot(before.get_norm_quat()))
        if (
            abs(self._world.time - self._listed_at) > LIST_SECONDS
            or (now.get_pos() - before.get_pos()).length() > SPARE_METRES / 2.0
            or likeness < math.cos(math.radians(SPARE_DEGREES / 4.0))
        ):
            self._listed_at, self._listed_from = self._world.time, now
            seen = [self._movers[index] for index in self._in_view(now.get_mat())]
            for batch in self._batches.values():
                batch.show([(part, paint) for own, part, paint in seen if own is batch])
        # The time that `Part.pose_at` would find again for each part.
        hero, time = state.position, FullBody(state._data).frame.time
        for batch in self._batches.values():
            if batch.shown:
                batch.place(hero, time)

    def _in_view(self, placing: Any) -> list[int]:
        if not self._movers:
            return []
        motions = self._world._scene.latest_motions(self._rows)
        seconds = np.minimum(self._world.time, motions["ends_at"]) - motions["starts_at"]
        places = motions["position"] + motions["velocity"] * seconds[:, None]
        frame = np.array([(row.x, row.y, row.z) for row in map(placing.get_row3, range(4))])
        right, ahead, up = frame[:3] @ (places - frame[3]).T
        is_seen = np.sqrt(right * right + ahead * ahead + up * up) < self._ranges
        for aside, span in zip((right, up), self._camera.node().get_lens().get_fov(), strict=True):
            half = math.radians(span / 2.0 + SPARE_DEGREES)
            outside = np.abs(aside) * math.cos(half) - ahead * math.sin(half)
            is_seen &= outside < self._radii + SPARE_METRES
        return list(np.flatnonzero(is_seen))
