"""Keeps the old paths of modules that have moved working. Each gives the very same module."""

import importlib
import sys
from importlib.machinery import ModuleSpec
from types import ModuleType
from typing import Any

_MAP_READERS = ("buildings", "features", "geojson", "heights", "osm", "overpass", "streets")
_RIDERS = ("races", "ray_picture", "rider", "routes")
MOVED = {
    **{f"silkline.levels.{name}": f"silkline.levels.maps.{name}" for name in _MAP_READERS},
    **{f"silkline.lab.{name}": f"silkline.riders.{name}" for name in _RIDERS},
    "silkline.engines.panda3d.poses": "silkline.animation.poses",
    "silkline.game.modes.drone": "silkline.game.modes.hunt.drone",
    "silkline.game.mode_views": "silkline.game.views",
}


class Forwarder:
    """An import hook, which is both the finder and the loader."""

    def find_spec(self, name: str, path: Any, target: Any = None) -> ModuleSpec | None:
        return ModuleSpec(name, self) if name in MOVED else None  # type: ignore[arg-type]

    def create_module(self, spec: ModuleSpec) -> None:
        return None

    def exec_module(self, module: ModuleType) -> None:
        sys.modules[module.__name__] = importlib.import_module(MOVED[module.__name__])
