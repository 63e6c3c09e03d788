"""Accessors as arrays."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from silkline._gltf.document import Document, whole

_COMPONENTS = {5120: "i1", 5121: "u1", 5122: "<i2", 5123: "<u2", 5125: "<u4", 5126: "<f4"}
# The columns of an element, and the numbers in each.
_SHAPES = {
    "SCALAR": (1, 1),
    **{f"VEC{size}": (1, size) for size in (2, 3, 4)},
    **{f"MAT{size}": (size, size) for size in (2, 3, 4)},
}


def _elements(
    document: Document, source: Any, count: int, component: int, shape: tuple[int, int]
) -> NDArray[Any]:
    kind, (columns, rows) = np.dtype(_COMPONENTS[component]), shape
    # Each column of a matrix starts on a multiple of four bytes.
    column = rows * kind.itemsize if columns == 1 else -(-rows * kind.itemsize // 4) * 4
    stride = document.item("bufferViews", source["bufferView"]).get("byteStride")
    stride = whole(stride or columns * column, "a stride")
    data = document.view(source["bufferView"])[whole(source.get("byteOffset", 0), "an offset") :]
    size = (columns - 1) * column + rows * kind.itemsize
    if stride < size or (count and (count - 1) * stride + size > len(data)):
        raise ValueError("an accessor does not fit its view")
    strides = stride, column, kind.itemsize
    return np.ndarray((count, columns, rows), kind, data, 0, strides).reshape(count, columns * rows)


def as_declared(values: NDArray[Any], accessor: Any) -> NDArray[Any]:
    """Stored numbers as they are meant: normalised integers become fractions."""
    if values.dtype.kind == "f":
        if not np.isfinite(values).all():
            raise ValueError("it holds a number that is not finite")
    elif accessor.get("normalized"):
        most = np.iinfo(np.dtype(_COMPONENTS[accessor["componentType"]])).max
        return np.asarray(np.maximum(values / np.float32(most), -1.0))
    return values


def read_accessor(document: Document, index: Any) -> NDArray[Any]:
    """A row for each element, which may be read-only. A matrix's row lists its columns in turn."""
    accessor = document.item("accessors", index)
    count, shape = int(accessor["count"]), _SHAPES[accessor["type"]]
    component, width = accessor["componentType"], shape[0] * shape[1]
    if "bufferView" in accessor:
        values = _elements(document, accessor, count, component, shape)
    elif count * width * 4 > document.limits.bytes:
        raise ValueError("an accessor with no data is larger than any file")
    else:
        values = np.zeros((count, width), _COMPONENTS[component])
    if sparse := accessor.get("sparse"):
        changed, where = whole(sparse["count"], "a count"), sparse["indices"]
        rows = _elements(document, where, changed, where["componentType"], (1, 1))[:, 0]
        values = values.copy()
        values[rows] = _elements(document, sparse["values"], changed, component, shape)
    return as_declared(values, accessor)
