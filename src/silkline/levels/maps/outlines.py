"""The area inside OpenStreetMap's ways, which may be in pieces, touch, or cross themselves."""

from collections import Counter
from typing import Any

import numpy as np
import shapely

from silkline.spatial.checks import Floats


def _is_inside(point: Any, edges: Floats) -> bool:
    """Whether a ray to the east crosses an odd number of the `(n, 2, 2)` edges."""
    start, end = (edges - (point.x, point.y)).transpose(1, 2, 0)
    passes = (start[1] > 0.0) != (end[1] > 0.0)
    is_east = (start[0] * end[1] > end[0] * start[1]) == (end[1] > start[1])
    return bool(np.count_nonzero(passes & is_east) % 2)


def enclosed(lines: list[Floats]) -> Any:
    """Empty if a ring does not close, since the rest might be a wing or a filled courtyard."""
    # A relation may list a way twice.
    lines = list({line.tobytes(): line for line in lines}.values())
    ends = Counter(tuple(line[end]) for line in lines for end in (0, -1))
    if not lines or (len(lines) > 1 and any(count % 2 for count in ends.values())):
        return shapely.Polygon()
    noded = shapely.union_all([shapely.LineString(line) for line in lines])
    area = shapely.build_area(noded)
    if len(lines) == 1:
        return area
    # `build_area` fills in courtyards that share a wall.
    edges = np.concatenate([np.stack([line[:-1], line[1:]], axis=1) for line in lines])
    faces = shapely.get_parts(shapely.polygonize([noded]))
    inside = shapely.union_all([f for f in faces if _is_inside(f.point_on_surface(), edges)])
    return area if inside.equals(area) else inside
