"""How a level's file is to be read."""

from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

from silkline.errors import BadValueError, suggest
from silkline.spatial import checks

UNITS = {"m": 1.0, "ft": 0.3048, "cm": 0.01}
_FOR_MESHES = ("up", "scale")


@dataclass
class LoadOptions:
    """`None` leaves it to the reader."""

    up: str | None = None
    scale: float | None = None
    height_property: str | None = None
    height_unit: str | None = None
    default_height: float | None = None
    lat: float | None = None
    lon: float | None = None
    detail: bool | None = None
    terrain: Path | None = None

    def given(self) -> dict[str, Any]:
        return {name: value for name, value in asdict(self).items() if value is not None}

    def check(self, *, is_mesh: bool) -> None:
        # A mesh has all its detail already. Off is not stored, so that it has one spelling.
        self.detail = (self.detail and not is_mesh) or None
        for name in self.given():
            if (name in _FOR_MESHES) != is_mesh:
                this, other = ("mesh", "map") if is_mesh else ("map", "mesh")
                raise BadValueError(
                    f"{name} is for a {other}, and this level is a {this}. Leave it out."
                )
        if self.up is not None:
            self.up = str(self.up).lower().removeprefix("+")
            if self.up not in ("y", "z"):
                raise BadValueError(f'up must be "y" or "z", not {self.up!r}.')
        if self.height_unit is not None and str(self.height_unit) not in UNITS:
            raise BadValueError(
                f"Unknown height_unit {self.height_unit!r}: {suggest(self.height_unit, UNITS)}"
            )
        if (self.lat is None) != (self.lon is None):
            raise BadValueError("A place to start needs both lat and lon.")
        for name, least, most in (
            ("scale", 1e-9, 1e9),
            ("default_height", 0.1, 2000.0),
            ("lat", -90.0, 90.0),
            ("lon", -180.0, 180.0),
        ):
            if getattr(self, name) is not None:
                setattr(
                    self, name, checks.number(getattr(self, name), name, least=least, most=most)
                )
