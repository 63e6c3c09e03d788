"""Measuring along routes."""

import numpy as np

from silkline.spatial.checks import Floats


def stations(line: Floats) -> Floats:
    """The distance along a polyline to each of its points."""
    return np.concatenate([[0.0], np.cumsum(np.linalg.norm(np.diff(line, axis=0), axis=1))])


def points_at(line: Floats, distances: Floats) -> Floats:
    along = stations(line)
    return np.stack([np.interp(distances, along, column) for column in line.T], axis=-1)


def without_repeats(line: Floats) -> Floats:
    return line.compress(np.diff(stations(line), prepend=-1.0) > 1e-6, axis=0)
