"""A glTF or GLB file: its JSON, and the bytes that the JSON points to."""

import base64
import json
import struct
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, NamedTuple
from urllib.parse import unquote, unquote_to_bytes

from silkline._gltf.packed_views import MESHOPT, unpack
from silkline._system.files import PathLike, explained, read_text, readable, real_path
from silkline.errors import BadValueError, SilklineError

# A file may require these. The rest of a material is not drawn, so its extensions do no harm.
SUPPORTED = (
    *MESHOPT,
    "KHR_draco_mesh_compression",
    "KHR_mesh_quantization",
    "KHR_texture_transform",
    "KHR_texture_basisu",
    "EXT_texture_webp",
    "EXT_texture_avif",
    "KHR_lights_punctual",
)
_HARMLESS_PREFIX = "KHR_materials_"
_OTHER_FILES = {
    b"Kaydara FBX": "an FBX file",
    b"; FBX": "an FBX file",
    b"BLENDER": "a Blender file",
    b"PK\x03\x04": "a compressed archive",
    b"version https://git-lfs": "a Git LFS pointer",
    b"<": "a web page or XML",
}


class Limits(NamedTuple):
    """`bytes` holds for each file."""

    bytes: int
    triangles: int
    nodes: int = 200_000
    depth: int = 200


def whole(value: Any, what: str) -> int:
    """A count, an offset or an index. A negative one would silently count from the end."""
    if isinstance(value, bool) or not isinstance(value, int | float) or value < 0 or value % 1:
        raise ValueError(f"{what} is {repr(value)[:20]}")
    return int(value)


def _number(text: str) -> float:
    """glTF allows an index to be written as 1.0 or 1e0."""
    value = float(text)
    return int(value) if value.is_integer() and abs(value) < 2**53 else value


def _chunks(data: bytes) -> dict[bytes, memoryview]:
    version, size = struct.unpack_from("<II", data.ljust(12, b"\xff"), 4)
    if len(data) < size:
        raise BadValueError(f"it is cut short, at {len(data):,} bytes. Copy it again.")
    if version != 2:
        raise BadValueError(f"it is glTF {version}, which is not supported. Export it as glTF 2.0.")
    chunks: dict[bytes, memoryview] = {}
    start = 12
    # Only the first two have a meaning.
    while start + 8 <= size and len(chunks) < 2:
        length, kind = struct.unpack_from("<I4s", data, start)
        if kind in chunks or start + 8 + length > size:
            raise ValueError("a chunk does not fit")
        chunks[kind] = memoryview(data)[start + 8 : start + 8 + length]
        start += 8 + length
    return chunks


class Document:
    def __init__(self, file: Path, limits: Limits, extensions: Collection[str] = ()) -> None:
        self.file, self.limits = file, limits
        self._buffers: dict[int, memoryview] = {}
        self._binary: memoryview | None = None
        self._unpacked: dict[int, memoryview] = {}
        self._unpacked_bytes = 0
        # Ctrl+C is heard only in Python code, which the hook is.
        self.tree: Any = json.loads(
            self._text(), strict=False, object_hook=lambda each: each, parse_float=_number
        )
        if not isinstance(self.tree, dict) or "asset" not in self.tree:
            raise BadValueError("it is JSON, but not glTF. Export it as glTF 2.0 or GLB.")
        if not (version := str(self.tree["asset"].get("version", "2.0"))).startswith("2"):
            raise BadValueError(
                f"it is glTF {version[:10]}, which is not supported. Export it as glTF 2.0."
            )
        for name in self.tree.get("extensionsRequired", ()):
            if name not in (*SUPPORTED, *extensions) and not name.startswith(_HARMLESS_PREFIX):
                raise BadValueError(
                    f"it needs {name[:60]}, which is not supported. Export it without that."
                )
        numbers = sum(whole(each["count"], "a count") for each in self.all("accessors"))
        if len(self.all("nodes")) > limits.nodes or numbers > 15 * limits.triangles:
            raise BadValueError(
                f"it is over the limit of {limits.nodes:,} nodes or {limits.triangles:,} "
                "triangles. Export less."
            )

    def all(self, kind: str) -> list[Any]:
        return list(self.tree.get(kind, ()))

    def item(self, kind: str, index: Any) -> Any:
        items = self.tree.get(kind, ())
        if whole(index, f"an index into {kind}") >= len(items):
            raise ValueError(f"there is no number {index} among its {kind}")
        return items[int(index)]

    def view(self, index: Any) -> memoryview:
        view = self.item("bufferViews", index)
        # Where the compression is not required, the plain bytes are there too.
        required = self.tree.get("extensionsRequired", ())
        names = [
            name for name in view.get("extensions", ()) if name in MESHOPT and name in required
        ]
        if not names:
            return self._range(view)
        if index not in self._unpacked:
            packing = view["extensions"][names[0]]
            count, stride = (whole(packing[name], name) for name in ("count", "byteStride"))
            self._unpacked_bytes += count * stride
            if self._unpacked_bytes > self.limits.bytes:
                raise BadValueError(
                    f"it unpacks to over the limit of {self.limits.bytes:,} bytes. Export less."
                )
            self._unpacked[index] = unpack(packing, self._range(packing))
        return self._unpacked[index]

    def _range(self, view: Any) -> memoryview:
        start, size = whole(view.get("byteOffset", 0), "an offset"), view["byteLength"]
        data = self._buffer(view["buffer"])[start : start + whole(size, "a length")]
        if len(data) < size:
            raise ValueError("a view runs past the end of its buffer")
        return data

    def fetch(self, uri: str) -> bytes:
        """What a data URI holds, or a file in the document's own folder. Nothing else is read."""
        if uri.startswith("data:"):
            head, _, body = uri.partition(",")
            data = unquote_to_bytes(body)
            return base64.b64decode(data + b"==") if head.endswith(";base64") else data
        folder = real_path(self.file).parent
        for spelling in (unquote(uri), uri):
            path = real_path(folder / spelling.strip().replace("\\", "/"))
            if "://" in uri or not path.is_relative_to(folder):
                raise BadValueError(f"{uri} is outside its folder. Move it in, and export again.")
            if path.is_file():
                return readable(path, most_bytes=self.limits.bytes).read_bytes()
        raise BadValueError(f"{uri} is missing. Put it beside {self.file.name}.")

    def _text(self) -> str:
        with self.file.open("rb") as stream:
            head = stream.read(64)
        if head.startswith(b"glTF"):
            chunks = _chunks(self.file.read_bytes())
            self._binary = chunks.get(b"BIN\0")
            return str(chunks[b"JSON"], "utf-8-sig").rstrip("\0")
        for sign, kind in _OTHER_FILES.items():
            if head.lstrip().startswith(sign):
                raise BadValueError(f"it is {kind}, not glTF. Export or download it as GLB.")
        return read_text(self.file, most_bytes=self.limits.bytes)

    def _buffer(self, index: Any) -> memoryview:
        buffer = self.item("buffers", index)
        if index not in self._buffers:
            uri = buffer.get("uri")
            data = self._binary if uri is None else memoryview(self.fetch(uri))
            if data is None or len(data) < buffer["byteLength"]:
                name = "a buffer" if uri is None or uri.startswith("data:") else uri
                raise BadValueError(f"{name} is cut short. Copy it again.")
            self._buffers[index] = data
        return self._buffers[index]


@contextmanager
def reading(path: PathLike, limits: Limits, extensions: Collection[str] = ()) -> Iterator[Document]:
    """`extensions` are those that the caller supports itself."""
    file = readable(path, most_bytes=limits.bytes)
    try:
        with explained("read", file):
            yield Document(file, limits, extensions)
    except BadValueError as error:
        is_named = str(error).startswith(str(file))
        raise (error if is_named else BadValueError(f"{file}: {error}")) from None
    except SilklineError:
        raise
    except MemoryError:
        raise SilklineError(
            f"There is too little memory to read {file}. Close other programs, or export less."
        ) from None
    # JSON of the wrong shape trips whatever reads it.
    except (
        LookupError,
        TypeError,
        ValueError,
        AttributeError,
        ArithmeticError,
        RecursionError,
    ) as error:
        cause = f"{error} is missing" if isinstance(error, KeyError) else str(error)[:120]
        raise BadValueError(
            f"{file} is cut short, damaged or not glTF ({cause}). Export it again."
        ) from None
