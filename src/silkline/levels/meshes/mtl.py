"""The colours and pictures of an OBJ file's materials."""

import re
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from silkline._system.files import read_text
from silkline.errors import SilklineError
from silkline.levels.level import MOST_BYTES
from silkline.levels.meshes.reading import PLAIN, Reading, rgba

# Options stand before a picture's name.
_OPTION = re.compile(r"-([a-zA-Z]+)((?: (?:on|off|[rgbmlz]|[-+]?[\d.]+(?:e[-+]?\d+)?)(?= )){1,3}) ")


@dataclass
class Material:
    # That of its library.
    folder: Path
    colour: tuple[float, ...] = PLAIN
    picture: str = ""
    scale: tuple[float, ...] = (1.0, 1.0)
    offset: tuple[float, ...] = (0.0, 0.0)


def without_comment(name: str) -> str:
    return name.partition("#")[0].strip()


def _set_picture(material: Material, rest: str) -> None:
    while option := _OPTION.match(rest):
        if option[1] == "s":
            material.scale = (*map(float, option[2].split()), 1.0)[:2]
        elif option[1] == "o":
            material.offset = (*map(float, option[2].split()), 0.0)[:2]
        rest = rest[option.end() :]
    material.picture = rest.partition(" #")[0].strip('"')


def _read_library(file: Path) -> dict[str, Material]:
    materials, material = {}, Material(file.parent)
    for line in read_text(file, most_bytes=MOST_BYTES).split("\n"):
        keyword, _, rest = " ".join(line.split()).partition(" ")
        # A colour may also be a spectrum's file, which leaves the material plain.
        with suppress(ValueError):
            if keyword.lower() == "newmtl":
                material = materials[rest] = Material(file.parent)
            elif keyword.lower() == "kd" and (values := without_comment(rest).split()):
                material.colour = tuple(rgba(np.resize(np.array(values, float), (1, 3)))[0])
            elif keyword.lower() == "map_kd":
                _set_picture(material, rest)
    return {without_comment(name): each for name, each in materials.items()} | materials


def read_materials(reading: Reading, libraries: list[str]) -> dict[str, Material]:
    materials: dict[str, Material] = {}
    for line in dict.fromkeys(libraries):
        # A line names several libraries, or one whose name has spaces.
        for name in re.split(r'(?i)(?<=\.mtl)"? ', line.partition(" #")[0]):
            try:
                materials = _read_library(reading.find(name.strip('"'))) | materials
            except (SilklineError, OSError, ValueError) as error:
                reading.skip(error)
    return materials
