"""Unpacks a file of heights, and hands it to its reader."""

import zipfile
import zlib
from pathlib import Path, PurePosixPath

from silkline.errors import BadValueError
from silkline.levels.level import MOST_BYTES
from silkline.levels.packed import unpacked_size, unpacking
from silkline.levels.terrain.hgt import is_tile_sized, read_hgt
from silkline.levels.terrain.raster import Raster

# Either byte order, of TIFF and of BigTIFF.
TIFF_MARKS = (b"II*\0", b"MM\0*", b"II+\0", b"MM\0+")
ZIP_MARKS = (b"PK\3\4", b"PK\5\6")


def _holds_heights(name: str) -> bool:
    path = PurePosixPath(name)
    # A Mac zips a hidden twin of each file.
    return path.suffix.lower() in (".hgt", ".tif", ".tiff") and not path.name.startswith("._")


def _unzipped(file: Path) -> tuple[bytes, str]:
    try:
        with zipfile.ZipFile(file) as archive:
            members = [each for each in archive.infolist() if _holds_heights(each.filename)]
            if len(members) != 1:
                raise BadValueError(
                    f"it holds {len(members)} .hgt or .tif files, and not one. Unzip it, and name "
                    "the one that covers the map."
                )
            if members[0].file_size > MOST_BYTES:
                raise BadValueError(
                    f"it unpacks to over the limit of {MOST_BYTES / 1e6:,.0f} MB. Cut it down to "
                    "the map."
                )
            with archive.open(members[0]) as stream:
                return stream.read(MOST_BYTES), PurePosixPath(members[0].filename).name
    except BadValueError:
        raise
    except RuntimeError:
        raise BadValueError(
            "a zip with a password, or packed in this way, is not supported. Unzip it first."
        ) from None
    except (zipfile.BadZipFile, EOFError, OSError, ValueError, zlib.error) as error:
        raise BadValueError(f"it is cut short or damaged ({error}). Download it again.") from None


def read_raster(file: Path) -> Raster:
    """Told by content, since browsers unpack a download and keep its name."""
    with file.open("rb") as stream:
        is_zip = stream.read(4) in ZIP_MARKS
    if is_zip:
        data, name = _unzipped(file)
    else:
        unpacked_size(unpacking(file), most_bytes=MOST_BYTES)
        data, name = unpacking(file).read_bytes(), file.name
    if data.startswith(TIFF_MARKS):
        from silkline.levels.terrain.geotiff import read_geotiff

        return read_geotiff(data)
    if ".hgt" in name.lower() or (is_tile_sized(len(data)) and not data.isascii()):
        return read_hgt(data, name)
    raise BadValueError(
        "it is not a .hgt, a .hgt.zip or a GeoTIFF. Convert it with: gdal_translate OLD NEW.tif"
    )
