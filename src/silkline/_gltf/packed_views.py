"""Buffer views that meshoptimizer has compressed, as gltfpack and glTF-Transform write them."""

from typing import Any

MESHOPT = ("EXT_meshopt_compression", "KHR_meshopt_compression")


def unpack(packing: Any, data: memoryview) -> memoryview:
    import meshopt

    layout = int(packing["count"]), int(packing["byteStride"]), packing["mode"]
    try:
        rows = meshopt.decode_gltf_buffer(bytes(data), *layout, packing.get("filter"))
    except (ValueError, RuntimeError) as error:
        raise ValueError("its meshopt data does not decode") from error
    return memoryview(rows.tobytes())
