"""GeoTIFF: `tifffile` decodes the samples, and this finds where they lie and what they mean."""

import io
import logging
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any
from xml.etree import ElementTree

import imagecodecs
import numpy as np
import pyproj
import tifffile
from numpy.typing import NDArray

from silkline._system.files import keyword
from silkline.errors import BadValueError
from silkline.levels.level import MOST_BYTES
from silkline.levels.terrain.raster import Raster
from silkline.spatial.checks import Floats

FOOT, SURVEY_FOOT = 0.3048, 1200.0 / 3937.0
# In metres, by EPSG's code, or by the name that GDAL keeps.
UNITS = {
    **dict.fromkeys(("9001", "m", "metre", "metres", "meter", "meters"), 1.0),
    **dict.fromkeys(("9002", "ft", "foot", "feet", "international foot"), FOOT),
    **dict.fromkeys(("9003", "us survey foot", "us-ft", "ftus", "foot_us"), SURVEY_FOOT),
    **dict.fromkeys(("1033", "cm", "centimetre", "centimeter"), 0.01),
    **dict.fromkeys(("1025", "mm", "millimetre", "millimeter"), 0.001),
}
# Values of GeoTIFF's keys.
PROJECTED, GEOGRAPHIC, PIXEL_IS_POINT, USER_DEFINED = 1, 2, 2, 32767
WARP = "Convert it with: gdalwarp -t_srs EPSG:4326 OLD.tif NEW.tif"

Keys = dict[str, Any]


def _code(keys: Keys, name: str) -> int | None:
    code = int(keys.get(name, 0))
    return code if 0 < code < USER_DEFINED else None


def _system(keys: Keys) -> pyproj.CRS:
    model = keys.get("GTModelTypeGeoKey")
    is_projected = model == PROJECTED or (model != GEOGRAPHIC and "ProjectedCSTypeGeoKey" in keys)
    code = _code(keys, "ProjectedCSTypeGeoKey" if is_projected else "GeographicTypeGeoKey")
    if code is None:
        raise BadValueError(f"a coordinate system with no EPSG code is not supported. {WARP}")
    try:
        system = pyproj.CRS.from_epsg(code)
    except pyproj.exceptions.ProjError:
        raise BadValueError(f"its coordinate system, EPSG:{code}, is unknown. {WARP}") from None
    if not (system.is_projected or system.is_geographic):
        raise BadValueError(f"its coordinate system, {system.name}, is not supported. {WARP}")
    return system


def _unit(name: object) -> float:
    if keyword(name) not in UNITS:
        raise BadValueError(f"its unit, {str(name)[:40]!r}, is not supported. Export it in metres.")
    return UNITS[keyword(name)]


def _placing(keys: Keys, system: pyproj.CRS) -> tuple[Floats, Floats]:
    """A `Raster`'s origin and steps."""
    ties = np.reshape(keys.get("ModelTiepoint", []), (-1, 6))
    if "ModelPixelScale" in keys and len(ties):
        across, down = keys["ModelPixelScale"][:2]
        steps = np.diag([across, -down])
        origin = ties[0, 3:5] - ties[0, :2] * (across, -down)
    elif "ModelTransformation" in keys:
        matrix = np.array(keys["ModelTransformation"])
        origin, steps = matrix[:2, 3], matrix[:2, :2].T
    else:
        raise BadValueError(
            f"it has no size of pixel, and control points alone are not supported. {WARP}"
        )
    if not (np.isfinite([origin, *steps]).all() and np.linalg.det(steps) != 0.0):
        raise BadValueError("its pixels have no size or no place. Export it again.")
    if keys.get("GTRasterTypeGeoKey") != PIXEL_IS_POINT:
        origin = origin + steps.sum(axis=0) / 2.0
    # A file may keep a system's code, and measure it in another unit.
    own = _code(keys, "ProjLinearUnitsGeoKey")
    if system.is_projected and str(own) in UNITS:
        ratio = _unit(own) / system.axis_info[0].unit_conversion_factor
        return origin * ratio, steps * ratio
    return origin, steps


def _band_facts(page: Any) -> dict[str, str]:
    """The first band's scale, offset and unit, which GDAL keeps in a tag of its own."""
    items = ElementTree.fromstring(page.tags.valueof("GDAL_METADATA") or "<none/>").iter("Item")
    return {
        item.attrib["role"]: item.text
        for item in items
        if item.get("sample") == "0" and item.get("role") and item.text
    }


def _height_unit(keys: Keys, band: dict[str, str], system: pyproj.CRS) -> tuple[float, str]:
    """In metres, and what to tell if it is a guess."""
    if named := _code(keys, "VerticalUnitsGeoKey") or band.get("unittype"):
        return _unit(named), ""
    if code := _code(keys, "VerticalCSTypeGeoKey"):
        try:
            return pyproj.CRS.from_epsg(code).axis_info[-1].unit_conversion_factor, ""
        except pyproj.exceptions.CRSError:
            # GeoTIFF 1.0 has codes of its own, which say nothing of the unit.
            pass
    axis = system.axis_info[0]
    if system.is_projected and axis.unit_conversion_factor != 1.0:
        return axis.unit_conversion_factor, f"guessed: the terrain's unit is the {axis.unit_name}"
    return 1.0, ""


def _check_page(page: Any) -> None:
    has_alpha = page.samplesperpixel == 2 and tuple(page.extrasamples) in ((1,), (2,))
    if page.photometric > tifffile.PHOTOMETRIC.MINISBLACK:
        raise BadValueError("it is a picture in colour. Use a file with one band, of heights.")
    if page.samplesperpixel > 1 and not has_alpha:
        raise BadValueError(
            f"it has {page.samplesperpixel} bands, and only one, of heights, is supported. Pick it "
            "with: gdal_translate -b 1 OLD.tif NEW.tif"
        )
    if page.dtype is None or page.dtype.kind not in "iuf" or page.imagedepth > 1:
        raise BadValueError("its kind of sample is not supported. Export it as 32-bit floats.")
    if page.compression not in tifffile.TIFF.DECOMPRESSORS:
        name = getattr(page.compression, "name", page.compression)
        raise BadValueError(f"its compression, {name}, is not supported. Export it with DEFLATE.")
    if max(page.size, int(np.prod(page.chunks))) * page.dtype.itemsize > MOST_BYTES:
        raise BadValueError(
            f"its {page.imagewidth:,} by {page.imagelength:,} samples are over the limit of "
            f"{MOST_BYTES / 1e6:,.0f} MB. Cut it down to the map."
        )


def _clear_lercs_voids(page: Any, samples: NDArray[Any]) -> None:
    """LERC keeps its voids in a mask of its own, and `tifffile` gives them as 0."""
    (high, wide), across = page.chunks, page.chunked[1]
    for data, index in page.parent.filehandle.read_segments(page.dataoffsets, page.databytecounts):
        is_known = imagecodecs.lerc_decode(data, masks=True)[1] if data else None
        if is_known is not None:
            piece = samples[index // across * high :, index % across * wide :][:high, :wide]
            piece[~is_known[: piece.shape[0], : piece.shape[1]]] = np.nan


def _bands(page: Any) -> NDArray[Any]:
    ends = np.add(page.dataoffsets, page.databytecounts)
    if len(ends) < np.prod(page.chunked) or ends.max() > page.parent.filehandle.size:
        raise ValueError("some samples are missing")
    planes = page.asarray(squeeze=False, maxworkers=1)[:, 0]
    is_lerc = page.compression == tifffile.COMPRESSION.LERC
    if is_lerc and page.dtype.kind == "f" and page.samplesperpixel == 1:
        _clear_lercs_voids(page, planes[0, ..., 0])
    return np.moveaxis(planes, -1, 1).reshape(-1, page.imagelength, page.imagewidth)


def _raster(tiff: Any) -> Raster:
    page = tiff.pages.first
    _check_page(page)
    bands, keys = _bands(page), page.geotiff_tags
    if not keys:
        raise BadValueError(
            "it is a plain TIFF, which does not say where it lies, and a .tfw beside it is not "
            "read. Export it as a GeoTIFF."
        )
    system, band = _system(keys), _band_facts(page)
    unit, guess = _height_unit(keys, band, system)
    no_data = float(str(page.tags.valueof("GDAL_NODATA") or "nan").replace(",", "."))
    if bands.dtype.kind == "f":
        no_data = float(bands.dtype.type(no_data))
    masks = (each for each in tiff.pages[1:2] if each.is_mask and each.shape == bands.shape[1:])
    stretch = keys.get("ModelPixelScale", [0.0])[-1] if "VerticalCSTypeGeoKey" in keys else 0.0
    return Raster(
        bands[0],
        system,
        *_placing(keys, system),
        no_data=no_data,
        mask=bands[1] if len(bands) > 1 else next((_bands(each)[0] for each in masks), None),
        scale=float(band.get("scale", stretch or 1.0)) * unit,
        offset=float(band.get("offset", 0.0)) * unit,
        guess=guess,
    )


@contextmanager
def _unlogged() -> Iterator[None]:
    """The library logs what it finds odd, such as a no-data value that no sample can have."""
    log = logging.getLogger("tifffile")
    was_disabled, log.disabled = log.disabled, True
    try:
        yield
    finally:
        log.disabled = was_disabled


def read_geotiff(data: bytes) -> Raster:
    try:
        with _unlogged(), np.errstate(all="ignore"), tifffile.TiffFile(io.BytesIO(data)) as tiff:
            return _raster(tiff)
    except (BadValueError, MemoryError):
        raise
    except (NotImplementedError, ImportError) as error:
        raise BadValueError(
            f"its encoding is not supported ({error}). Export it with DEFLATE."
        ) from None
    except Exception as error:
        # Each codec has errors of its own, with no base but this.
        raise BadValueError(f"it is cut short or damaged ({error}). Download it again.") from None
