"""What every reader of meshes is given, and what it gives back."""

import io
import warnings
from collections import Counter
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple
from urllib.parse import unquote

import numpy as np
from PIL import Image

from silkline._system.files import real_path
from silkline.errors import BadValueError
from silkline.levels.level import MOST_BYTES, Surface
from silkline.levels.text import plain_text
from silkline.spatial import checks
from silkline.spatial.checks import Floats

PLAIN = (0.72, 0.7, 0.66, 1.0)
POINTS_OR_LINES = "skipped: sets of points or lines"


class Mesh(NamedTuple):
    """`surfaces` has the same triangles, sorted by their paint."""

    triangles: Floats
    surfaces: list[Surface]


def joined(surfaces: list[Surface]) -> Mesh:
    parts = (surface.triangles for surface in surfaces)
    return Mesh(np.concatenate([np.empty((0, 3, 3)), *parts]), surfaces)


def rgba(colours: Floats) -> Floats:
    """From rows of three or four fractions."""
    whole = np.ones((len(colours), 4))
    whole[:, : colours.shape[1]] = np.nan_to_num(colours).clip(0.0, 1.0)
    return whole


@dataclass
class Reading:
    file: Path
    # Turns and scales a row of the file's space into the world's.
    to_world: Floats
    tally: Counter[str] = field(default_factory=Counter)

    def placed(self, points: Any) -> Floats:
        return checks.floats(checks.floats(points, "its vertices") @ self.to_world, "its vertices")

    def skip(self, error: Exception) -> None:
        """Report what the level can do without."""
        self.tally[f"skipped: {plain_text(error).split('. ')[0]}"] = 1

    def find(self, name: str, *folders: Path) -> Path:
        """A file that the level names, in `folders` or beside it. It may not leave its folder."""
        home = real_path(self.file).parent
        for folder in (*folders, home):
            for spelling in (name, unquote(name)):
                path = real_path(folder / spelling.strip().replace("\\", "/"))
                if "://" in name or not path.is_relative_to(home):
                    raise BadValueError(f"{name} is outside the level's folder. Move it in.")
                if path.is_file() and path.stat().st_size <= MOST_BYTES:
                    return path
        raise BadValueError(f"{name} is missing. Put it beside the level.")

    def picture(self, name: str, *folders: Path) -> Any:
        """`None`, and a report, if it cannot be had."""
        try:
            return open_picture(self.find(name, *folders).read_bytes(), name)
        except (OSError, ValueError) as error:
            self.skip(error)
            return None


def open_picture(data: bytes | memoryview, name: str) -> Any:
    """Its pixels are decoded only if it is drawn."""
    try:
        with warnings.catch_warnings(action="ignore", category=Image.DecompressionBombWarning):
            return Image.open(io.BytesIO(data))
    except Image.DecompressionBombError:
        raise BadValueError(f"{name} is too large. Shrink it.") from None
    except (OSError, ValueError, SyntaxError):
        raise BadValueError(f"{name} is not a kind of picture that is supported.") from None
