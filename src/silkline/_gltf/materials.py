"""The part of a material that Silkline draws: its base colour and picture."""

import io
import math
import warnings
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from silkline._gltf.document import Document
from silkline.errors import BadValueError
from silkline.spatial.checks import Floats

WRAPS = {10497: "repeat", 33071: "clamp", 33648: "mirror"}
_NEAREST = 9728
# A picture is shrunk to this many pixels each way, which any graphics card takes.
LARGEST_PICTURE = 4096


class Material(NamedTuple):
    # Linear RGBA.
    colour: Floats
    # An index into the document's images, and the attribute that places it.
    image: int | None
    chart: str
    # From (u, v, 1) to (u, v). The top of the picture is at v = 0.
    chart_transform: Floats
    wraps: tuple[str, str]
    is_pixelated: bool
    # OPAQUE, MASK or BLEND.
    alpha_mode: str
    alpha_cutoff: float
    is_two_sided: bool


def _chart_transform(change: Any) -> Floats:
    (left, top), (wide, high) = change.get("offset", (0, 0)), change.get("scale", (1, 1))
    sine, cosine = math.sin(change.get("rotation", 0)), math.cos(change.get("rotation", 0))
    return np.array(
        [[wide * cosine, -wide * sine], [high * sine, high * cosine], [left, top]], float
    )


def read_material(document: Document, index: int | None) -> Material:
    material = {} if index is None else document.item("materials", index)
    paint = material.get("pbrMetallicRoughness", {})
    colour, use = paint.get("baseColorFactor"), paint.get("baseColorTexture")
    if older := material.get("extensions", {}).get("KHR_materials_pbrSpecularGlossiness"):
        colour, use = older.get("diffuseFactor", colour), older.get("diffuseTexture", use)
    texture = document.item("textures", use["index"]) if use else {}
    sampler = document.item("samplers", texture["sampler"]) if "sampler" in texture else {}
    # A picture in a newer format is named by an extension, with or without a plain one beside it.
    sources = [each.get("source") for each in (texture, *texture.get("extensions", {}).values())]
    change = (use or {}).get("extensions", {}).get("KHR_texture_transform", {})
    across, down = (WRAPS.get(sampler.get(way, 0), "repeat") for way in ("wrapS", "wrapT"))
    return Material(
        colour=np.array(colour or (1, 1, 1, 1), float).reshape(4).clip(0.0, 1.0),
        image=next((source for source in sources if source is not None), None),
        chart=f"TEXCOORD_{change.get('texCoord', (use or {}).get('texCoord', 0))}",
        chart_transform=_chart_transform(change),
        wraps=(across, down),
        is_pixelated=sampler.get("magFilter") == _NEAREST,
        alpha_mode=str(material.get("alphaMode", "OPAQUE")),
        alpha_cutoff=float(material.get("alphaCutoff", 0.5)),
        is_two_sided=bool(material.get("doubleSided")),
    )


def read_picture(document: Document, index: int) -> NDArray[np.uint8]:
    """RGBA, from the top row down. It raises a `SilklineError` if the picture cannot be had."""
    from PIL import Image

    image = document.item("images", index)
    data = document.fetch(image["uri"]) if "uri" in image else document.view(image["bufferView"])
    try:
        with warnings.catch_warnings(action="error", category=Image.DecompressionBombWarning):
            picture = Image.open(io.BytesIO(data), formats=("PNG", "JPEG", "WEBP", "BMP", "GIF"))
        picture.thumbnail((LARGEST_PICTURE, LARGEST_PICTURE))
        return np.asarray(picture.convert("RGBA"))
    except (Image.DecompressionBombError, Image.DecompressionBombWarning):
        raise BadValueError(f"picture {index} is too large. Shrink it.") from None
    except (OSError, ValueError, SyntaxError):
        kind = str(image.get("mimeType", "of no known kind"))[:30]
        raise BadValueError(
            f"picture {index} ({kind}) is damaged or not supported. Save it as PNG or JPEG."
        ) from None
