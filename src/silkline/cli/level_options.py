"""Gives every command that takes a level the options for reading one."""

import functools
import inspect
from collections.abc import Callable
from contextvars import ContextVar
from pathlib import Path
from typing import Annotated, Any

import typer

from silkline.cli import vectors
from silkline.errors import BadValueError

_OPTIONS = {
    "up": (str, "Y|Z", "Meshes: which axis is up. By default Y, but Z for STL and PLY."),
    "scale": (float, "N", "Meshes: metres to a unit."),
    "height_property": (str, "NAME", "Maps: the property that holds heights."),
    "height_unit": (str, "m|ft|cm", "Maps: the unit of heights that name none."),
    "default_height": (float, "M", "Maps: for buildings with no height. By default 12."),
    "terrain": (Path, "FILE", "Maps: the ground's heights, as .hgt, .hgt.zip or GeoTIFF."),
    "at": (str, "LAT,LON", "Maps: where to start."),
}

# The arguments for `World.load`, while a command runs.
current: ContextVar[dict[str, Any]] = ContextVar("level_options")


def with_level_options(command: Callable[..., None]) -> Callable[..., None]:
    is_game = command.__name__ == "play"

    @functools.wraps(command)
    def run(**arguments: Any) -> None:
        given = {name: value for name in _OPTIONS if (value := arguments.pop(name)) is not None}
        if given and arguments["level"] is None:
            names = ", ".join(f"--{name.replace('_', '-')}" for name in given)
            raise BadValueError(f"{names}: that is for a level's file, and none is named.")
        if "at" in given:
            given["lat"], given["lon"] = vectors.parse(given.pop("at"), "--at", 2)
        current.set(given | {"detail": arguments.pop("detail")})
        command(**arguments)

    added = [
        inspect.Parameter(
            name,
            inspect.Parameter.KEYWORD_ONLY,
            default=None,
            annotation=Annotated[kind | None, typer.Option(metavar=metavar, help=about)],
        )
        for name, (kind, metavar, about) in _OPTIONS.items()
    ]
    about_detail = "Roofs, colours, bridges, trees, lamps and water."
    added.append(
        inspect.Parameter(
            "detail",
            inspect.Parameter.KEYWORD_ONLY,
            default=is_game,
            annotation=Annotated[bool, typer.Option("--detail/--no-detail", help=about_detail)],
        )
    )
    signature = inspect.signature(command)
    run.__signature__ = signature.replace(parameters=[*signature.parameters.values(), *added])  # type: ignore[attr-defined]
    run.__annotations__ = command.__annotations__ | {each.name: each.annotation for each in added}
    return run
