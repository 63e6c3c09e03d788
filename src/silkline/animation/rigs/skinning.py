"""Moves a mesh's vertices with its bones, as a few products of matrices."""

import struct
from collections.abc import Sequence
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from silkline.animation.frames import Frame
from silkline.animation.rigs.model import Piece
from silkline.spatial.values import Vec3

Singles = NDArray[np.float32]
Place = tuple[Frame, Vec3]
# A bone with less than this share in a vertex is not worth its time.
LEAST_WEIGHT = 0.02
# No product has more vertices, so that NumPy's library does not wake its threads for one.
LARGEST_BATCH = 1500


def as_matrices(places: Sequence[Place]) -> Singles:
    """Four rows for each bone: its axes, and its joint."""
    numbers: list[float] = []
    for (right, ahead, up), joint in places:
        numbers += (*right, *ahead, *up, *joint)
    return np.frombuffer(struct.pack(f"{len(numbers)}f", *numbers), np.float32).reshape(-1, 4, 3)


class Skinner:
    """Joins pieces into one mesh. `rests` has the place of each bone when the pieces were made."""

    def __init__(self, pieces: Sequence[Piece], rests: Sequence[Place]) -> None:
        weights = np.concatenate([_by_bone(piece, len(rests)) for piece in pieces])
        weights[weights < LEAST_WEIGHT] = 0.0
        weights /= weights.sum(axis=1, keepdims=True)
        # Vertices go together by their main bone, and by whether they have any other.
        kinds = 2 * weights.argmax(axis=1) + (weights.max(axis=1) < 1.0)
        # For each row of `vertices`, its number among the pieces' own.
        self.order = np.argsort(kinds, kind="stable")
        # A row for each vertex: its place, and its normal.
        self.vertices = np.concatenate(
            [np.hstack([piece.points, piece.normals]) for piece in pieces], dtype=np.float32
        )[self.order]
        starts = np.cumsum([0, *(len(piece.points) for piece in pieces)])
        faces = [piece.faces + start for piece, start in zip(pieces, starts, strict=False)]
        self.faces = np.argsort(self.order)[np.concatenate(faces)]

        weights, matrices = weights[self.order], as_matrices(rests)
        cuts = sorted({*np.flatnonzero(np.diff(kinds[self.order])) + 1, 0, len(weights)})
        spans = [
            slice(start, min(start + LARGEST_BATCH, end))
            for first, end in pairwise(cuts)
            for start in range(first, end, LARGEST_BATCH)
        ]
        bones = [np.flatnonzero(weights[span].any(axis=0)) for span in spans]
        self._bones = np.concatenate(bones)
        self._matrices = matrices[self._bones]
        shares = np.split(self._matrices, np.cumsum([len(each) for each in bones]))
        self._products = [
            (
                _in_bones(self.vertices[span], weights[span][:, own], share),
                share.reshape(-1, 3),
                self.vertices[span].reshape(-1, 3),
            )
            for span, own, share in zip(spans, bones, shares, strict=False)
        ]

    def update(self, matrices: Singles) -> Singles:
        matrices.take(self._bones, axis=0, out=self._matrices)
        for rows, bones, vertices in self._products:
            rows.dot(bones, vertices)
        return self.vertices


def _by_bone(piece: Piece, bone_count: int) -> Singles:
    weights = np.zeros((len(piece.points), bone_count), np.float32)
    for bones, shares in zip(piece.bones.T, piece.weights.T, strict=True):
        weights[np.arange(len(weights)), bones] += shares
    return weights


def _in_bones(vertices: Singles, weights: Singles, rests: Singles) -> Singles:
    """A row for each place and each normal: that vector as every bone sees it, times its weight."""
    is_place = np.array([1.0, 0.0], np.float32)[:, None, None]
    offsets = vertices.reshape(-1, 2, 1, 3) - rests[:, 3] * is_place
    local = np.einsum("vkbx,bax->vkba", offsets, rests[:, :3])
    rows = np.concatenate([local, np.broadcast_to(is_place, (*local.shape[:3], 1))], axis=-1)
    return np.ascontiguousarray((rows * weights[:, None, :, None]).reshape(2 * len(vertices), -1))
