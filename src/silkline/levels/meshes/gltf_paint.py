"""A glTF primitive's colours and picture, as the game draws them."""

from dataclasses import dataclass
from functools import cache
from typing import Any, NamedTuple

import numpy as np
from PIL import Image

from silkline._gltf.document import Document
from silkline._gltf.materials import Material, read_material
from silkline._gltf.meshes import Primitive
from silkline.errors import SilklineError
from silkline.levels.meshes.reading import PLAIN, Reading, open_picture, rgba
from silkline.spatial.checks import Floats

# The game leaves out what is less opaque than this, and draws the rest solid.
DRAWN_FROM = 0.5
# glTF's colours are linear, and the game's are as a screen shows them.
_TO_SCREEN = np.array([1.0 / 2.2] * 3 + [1.0])


class Paint(NamedTuple):
    """The fields of a `Surface` that every copy of a primitive shares."""

    colours: Floats
    uv: Floats | None
    picture: Any


@dataclass
class Retouched:
    """Stands for a Pillow image whose material changes it. The work waits until it is drawn."""

    image: Any
    cutoff: float
    # Across and down. A mirrored picture is doubled that way, and then repeats like any other.
    is_mirrored: tuple[bool, bool]

    def convert(self, mode: str) -> Any:
        pixels = np.array(self.image.convert("RGBA"))
        pixels[..., 3] = np.where(pixels[..., 3] >= 255.0 * self.cutoff, 255, 0)
        for axis, is_mirrored in zip((1, 0), self.is_mirrored, strict=True):
            if is_mirrored:
                pixels = np.concatenate([pixels, np.flip(pixels, axis)], axis)
        return Image.fromarray(pixels).convert(mode)


def _cutoff(material: Material) -> float:
    if material.alpha_mode == "MASK":
        return material.alpha_cutoff / max(float(material.colour[3]), 1e-9)
    return DRAWN_FROM if material.alpha_mode == "BLEND" else 0.0


class Painter:
    """Reads each material and each picture once."""

    def __init__(self, document: Document, reading: Reading) -> None:
        self._document, self._reading = document, reading
        self.material = cache(self._read_material)
        self._image, self._picture = cache(self._open), cache(self._retouch)

    def paint(self, primitive: Primitive) -> Paint:
        material, attributes = self.material(primitive.material), primitive.attributes
        colours = material.colour.copy()
        if "COLOR_0" in attributes:
            colours = rgba(attributes["COLOR_0"]) * colours
        if material.alpha_mode == "OPAQUE":
            colours[..., 3] = 1.0
        colours **= _TO_SCREEN
        if "COLOR_0" in attributes:
            colours = colours[primitive.faces]
        elif primitive.material is None:
            colours = np.array(PLAIN)
        if material.image is None or not self._image(material.image):
            return Paint(colours, None, None)
        if material.chart not in attributes:
            return Paint(colours, None, None)
        uv = attributes[material.chart] @ material.chart_transform[:2] + material.chart_transform[2]
        wraps = np.array(material.wraps)
        is_outside = np.abs(uv - 0.5).max(axis=0) > 0.51
        if (is_outside & (wraps == "clamp")).any():
            self._reading.tally["guessed: pictures that repeat, as clamping is not supported"] += 1
        is_mirrored = is_outside & (wraps == "mirror")
        uv = uv / (1.0 + is_mirrored) * (1.0, -1.0) + (0.0, 1.0)
        picture = self._picture(material.image, _cutoff(material), *is_mirrored.tolist())
        return Paint(colours, uv[primitive.faces], picture)

    def _read_material(self, index: int | None) -> Material:
        try:
            return read_material(self._document, index)
        except (LookupError, TypeError, ValueError, AttributeError):
            self._reading.tally["skipped: materials that are faulty"] += 1
            return read_material(self._document, None)

    def _open(self, index: int) -> Any:
        document = self._document
        try:
            image = document.item("images", index)
            uri, kind = image.get("uri"), str(image.get("mimeType", ""))[:30]
            name = uri if uri and not uri.startswith("data:") else f"picture {index} {kind}".strip()
            return open_picture(
                document.fetch(uri) if uri else document.view(image["bufferView"]), name
            )
        except (SilklineError, OSError, ValueError, LookupError) as error:
            self._reading.skip(error)
            return None

    def _retouch(self, index: int, cutoff: float, across: bool, down: bool) -> Any:
        image = self._image(index)
        if across or down or (image.has_transparency_data and cutoff != DRAWN_FROM):
            return Retouched(image, cutoff, (across, down))
        return image
