"""The arguments that several commands share."""

import os
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from silkline._system.files import writable
from silkline.cli import level_options, output
from silkline.errors import BadValueError, needs_readers

if TYPE_CHECKING:
    from silkline.tuning import Tuning
    from silkline.world import World

Level = Annotated[
    Path | None,
    typer.Argument(metavar="[LEVEL]", help="A map or a mesh. Without it, the built-in city."),
]
Seed = Annotated[int, typer.Option(min=0, metavar="N", help="Which built-in city.")]
Preset = Annotated[
    str | None,
    typer.Option(metavar="NAME", help="arcade (the default), nimble, physical or classic."),
]
TuningFile = Annotated[Path | None, typer.Option("--tuning", metavar="FILE", help="A tuning file.")]
Plot = Annotated[Path | None, typer.Option(metavar="PNG", help="Write a picture.")]
Record = Annotated[Path | None, typer.Option(metavar="SILK", help="Write a replay.")]
RouteName = Annotated[
    str | None,
    typer.Option(
        metavar="NAME_OR_FILE", help="A street, GeoJSON lines or a CSV. By default the best."
    ),
]
Json = Annotated[bool, typer.Option("--json", help="Print only a JSON object.")]


def chosen_tuning(preset: str | None, file: Path | None) -> "Tuning":
    from silkline.tuning import Tuning

    if preset is not None and file is not None:
        raise BadValueError("Give --preset or --tuning, not both. A tuning file names its preset.")
    return Tuning.load(file) if file else Tuning.preset("arcade" if preset is None else preset)


def chosen_world(
    level: Path | None, seed: int, *, quietly: bool = False, detail: bool = False
) -> "World":
    """`detail` holds where a command is run with no flags parsed, as bare `silkline` does."""
    from silkline.world import World

    reading = level_options.current.get({"detail": detail})
    with output.reading("Building the level"):
        world = (
            World.load(level, **reading)
            if level
            else World.city(seed, detail=reading.get("detail", False))
        )
    if not quietly and any(what.startswith("skipped") for what in world._level.tally):
        output.say(f"Some of {level} was skipped. `silkline inspect` says what.")
    return world


def without_detail(world: "World", level: Path | None, seed: int) -> "World":
    """The chosen world as `--no-detail` would have made it."""
    reading = level_options.current.get()
    if not reading["detail"]:
        return world
    plain: dict[str, Any] = reading | {"detail": False}
    with output.reading("Building the level without detail"):
        return world.load(level, **plain) if level else world.city(seed)


def check_outputs(
    plot: Path | None, *others: Path | None, inputs: tuple[Path | str | None, ...] = ()
) -> None:
    """Fail before the work, not after it, and never write over what was read."""
    if plot:
        from silkline.lab.drawing import check_picture

        check_picture(plot)
    inputs = (*inputs, level_options.current.get({}).get("terrain"))
    taken = {os.path.realpath(each) for each in inputs if each}
    for path in filter(None, (plot, *others)):
        if os.path.realpath(writable(path)) in taken:
            raise BadValueError(f"{path} is named twice, and would be overwritten. Use a new name.")
        if path.is_file():
            _check_replaceable(path, inputs)
        taken.add(os.path.realpath(path))


def _check_replaceable(file: Path, inputs: tuple[Path | str | None, ...]) -> None:
    with needs_readers():
        from silkline.levels.load import is_level

    # On a Mac or on Windows, names that differ in case are one file.
    if any(each and os.path.isfile(each) and file.samefile(each) for each in inputs):  # noqa: PTH113
        raise BadValueError(f"{file} is named twice, and would be overwritten. Use a new name.")
    # As in `silkline play --record town.osm`, where the option's own value was left out.
    if is_level(file):
        raise BadValueError(
            f"{file} is a level, and would be overwritten. Give the option a new file's name."
        )
