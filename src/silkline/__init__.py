"""Web-swinging movement for Python games."""

import importlib
from typing import TYPE_CHECKING, Any

from silkline._version import __version__ as __version__

if TYPE_CHECKING:
    from silkline.camera import ChaseCamera
    from silkline.crowd import Crowd
    from silkline.errors import SilklineError
    from silkline.input import Input
    from silkline.replays.recorder import Recorder
    from silkline.replays.replay import Replay
    from silkline.spatial import (
        Arc,
        Axes,
        Bearing,
        Vec3,
        aim,
        aim_in_time,
        aim_least_speed,
        aim_with_apex,
        bearing,
        facing,
    )
    from silkline.state import Event, EventKind, Mode, Rope, State
    from silkline.swinger import Swinger
    from silkline.tuning import Tuning
    from silkline.world import Hit, Part, World

__all__ = [
    "Arc",
    "Axes",
    "Bearing",
    "ChaseCamera",
    "Crowd",
    "Event",
    "EventKind",
    "Hit",
    "Input",
    "Mode",
    "Part",
    "Recorder",
    "Replay",
    "Rope",
    "SilklineError",
    "State",
    "Swinger",
    "Tuning",
    "Vec3",
    "World",
    "aim",
    "aim_in_time",
    "aim_least_speed",
    "aim_with_apex",
    "bearing",
    "facing",
]

# Loaded on first use, so that a program that wants only a bearing never waits for Numba.
_HOMES = {
    "camera": ("ChaseCamera",),
    "crowd": ("Crowd",),
    "errors": ("SilklineError",),
    "input": ("Input",),
    "replays.recorder": ("Recorder",),
    "replays.replay": ("Replay",),
    "spatial": (
        "Arc",
        "Axes",
        "Bearing",
        "Vec3",
        "aim",
        "aim_in_time",
        "aim_least_speed",
        "aim_with_apex",
        "bearing",
        "facing",
    ),
    "state": ("Event", "EventKind", "Mode", "Rope", "State"),
    "swinger": ("Swinger",),
    "tuning": ("Tuning",),
    "world": ("Hit", "Part", "World"),
}

if not TYPE_CHECKING:

    def __getattr__(name: str) -> Any:
        for home, names in _HOMES.items():
            if name in names:
                globals()[name] = getattr(importlib.import_module(f"silkline.{home}"), name)
                return globals()[name]
        raise AttributeError(f"module 'silkline' has no attribute {name!r}")


def __dir__() -> list[str]:
    return [*__all__, "__version__"]
