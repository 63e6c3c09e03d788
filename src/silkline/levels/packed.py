"""Files that gzip or bzip2 has packed. They are unpacked as they are read, and never to disk."""

import bz2
import gzip
import zlib
from pathlib import Path
from typing import Any

from silkline.errors import BadValueError
from silkline.levels.counting import BLOCK_BYTES

PACKED_ENDINGS = (".gz", ".bz2")
_OPENERS: dict[bytes, Any] = {b"\x1f\x8b\x08": gzip.open, b"BZh": bz2.open}


def _opener(file: Path) -> Any:
    with Path(file).open("rb") as stream:
        return _OPENERS.get(stream.read(3))


class Packed(type(Path())):  # type: ignore[misc]
    """A path that opens as what it holds, so that counters and readers need know no more."""

    def open(self, *_: Any, **__: Any) -> Any:
        return _opener(self)(Path(self), "rb")


def unpacking(file: Path) -> Path:
    """Told by content, because browsers unpack a download and keep its name, or the reverse."""
    return Packed(file) if _opener(file) else file


def unpacked_size(file: Path, *, most_bytes: int) -> int:
    """Found by unpacking, since a header may say anything, and no further than the limit."""
    if not isinstance(file, Packed):
        return file.stat().st_size
    size = 0
    try:
        with file.open() as stream:
            while size <= most_bytes and (block := stream.read(BLOCK_BYTES)):
                size += len(block)
    except (EOFError, OSError, zlib.error) as error:
        raise BadValueError(
            f"{file} is cut short or damaged ({error}). Download it again."
        ) from None
    if size > most_bytes:
        raise BadValueError(
            f"{file} unpacks to over the limit of {most_bytes / 1e6:,.0f} MB. Export a smaller "
            "area."
        )
    if size == 0:
        raise BadValueError(f"{file} is empty once it is unpacked. Download it again.")
    return size
