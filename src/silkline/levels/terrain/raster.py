"""Heights as a file holds them."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import pyproj
from numpy.typing import NDArray

from silkline.levels.maps.features import transformed
from silkline.spatial.checks import Floats

# What files hold for a void, whether or not they say so.
USUAL_VOIDS = (-9999.0, -32767.0, -32768.0, -99999.0, -999999.0)
VAST = 1e30


@dataclass(frozen=True, eq=False)
class Raster:
    samples: NDArray[Any]
    system: pyproj.CRS
    # The place of the sample in the first row and column, and as rows, the steps from it to the
    # next column and to the next row.
    origin: Floats
    steps: Floats
    no_data: float = np.nan
    # False where there is no data.
    mask: NDArray[Any] | None = None
    # From a sample to metres.
    scale: float = 1.0
    offset: float = 0.0
    # What had to be guessed, in the words of a level's tally.
    guess: str = ""

    @cached_property
    def _from_degrees(self) -> pyproj.Transformer:
        return pyproj.Transformer.from_crs(4326, self.system, always_xy=True)

    def indices(self, degrees: Floats) -> Floats:
        """The column and the row of `(n, 2)` places. They are whole at a sample."""
        places = transformed(self._from_degrees.transform, degrees)
        places = np.nan_to_num(places, nan=VAST, posinf=VAST, neginf=-VAST)
        x, y = (places - self.origin).T
        (a, b), (c, d) = self.steps
        if self.system.is_geographic:
            middle = a * self.samples.shape[1] / 2.0
            x = x - 360.0 * np.round((x - middle) / 360.0)
        indices: Floats = np.column_stack([x * d - y * c, y * a - x * b]) / (a * d - b * c)
        return indices

    def samples_outside(self, indices: Floats) -> Floats:
        """How many columns, and how many rows, each is from the nearest sample."""
        return np.abs(indices - self._within(indices))

    def _within(self, indices: Floats) -> Floats:
        within: Floats = indices.clip(0.0, np.array(self.samples.shape[::-1]) - 1.0)
        return within

    def heights(self, indices: Floats, floor: float = -np.inf) -> Floats:
        """Blended from those of the four nearest samples that have data, or else NaN.

        Past the edge, the edge goes on. A sample below `floor` counts as on it.
        """
        inside = self._within(indices)
        first = np.floor(inside)
        total, weights = np.zeros((2, len(indices)))
        for step in ((0, 0), (1, 0), (0, 1), (1, 1)):
            columns, rows = self._within(first + step).astype(np.intp).T
            values = self.samples[rows, columns].astype(float)
            is_known = (np.abs(values) < VAST) & ~np.isin(values, (self.no_data, *USUAL_VOIDS))
            if self.mask is not None:
                is_known &= self.mask[rows, columns] != 0
            weight = (1.0 - np.abs(first + step - inside)).prod(axis=1) * is_known
            metres = np.where(is_known, values, 0.0) * self.scale + self.offset
            total += weight * np.maximum(metres, floor)
            weights += weight
        blended: Floats = total / np.where(weights > 1e-6, weights, np.nan)
        return blended
