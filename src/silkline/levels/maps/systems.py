"""From the coordinate system that a file names to degrees, with heights in metres."""

import re
from typing import Any

import numpy as np
import pyproj

from silkline.errors import BadValueError
from silkline.levels.maps.features import transformed
from silkline.spatial.checks import Floats

_CODE = re.compile(r"(EPSG|ESRI)\D*(?:\d+\.[\d.]+\D+|0/)?(\d{4,6})", re.IGNORECASE)


class System:
    def __init__(self, definition: str) -> None:
        try:
            crs = pyproj.CRS(definition)
            self._to_degrees = pyproj.Transformer.from_crs(crs, 4326, always_xy=True)
        except pyproj.exceptions.ProjError:
            raise _unknown(definition) from None
        if crs.is_geocentric or not (crs.is_projected or crs.is_geographic):
            raise BadValueError(
                f"its coordinate system, {crs.name}, is not supported. Export it in EPSG:4326."
            )
        # With no vertical axis, heights are in the unit of the other two, or else in metres.
        has_length = crs.is_projected or len(crs.axis_info) > 2
        self.height_unit = crs.axis_info[-1].unit_conversion_factor if has_length else 1.0

    def converted(self, places: Floats) -> Floats:
        """`(n, 3)` places."""
        plan = transformed(self._to_degrees.transform, places[:, :2])
        return np.column_stack([plan, places[:, 2] * self.height_unit])


def _unknown(name: str) -> BadValueError:
    return BadValueError(
        f"its coordinate system, {name[:80]}, is not a known EPSG code. Export it in EPSG:4326."
    )


def named_system(name: Any) -> System:
    """Only codes are passed on: PROJ would follow a full definition to other files."""
    if "CRS84" in str(name):
        return System("OGC:CRS84")
    codes = [f"{authority.upper()}:{code}" for authority, code in _CODE.findall(str(name))]
    if not codes:
        raise _unknown(str(name))
    # A second code is that of the heights.
    return System("+".join(list(dict.fromkeys(codes))[:2]))
