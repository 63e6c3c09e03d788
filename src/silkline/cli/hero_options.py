"""The options that name a hero's model and its bones."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from silkline.cli import output
from silkline.errors import BadValueError

if TYPE_CHECKING:
    from silkline.animation.rigs.model import Model

Hero = Annotated[
    Path | None, typer.Option(metavar="FILE", help="A rigged character: glTF, GLB or VRM.")
]
Bones = Annotated[
    list[str] | None,
    typer.Option(
        "--bone", metavar="ROLE=NAME", help="The hero's bone for a role. Give it for each."
    ),
]


def named_bones(bones: list[str] | None) -> dict[str, str]:
    named: dict[str, str] = {}
    for pair in bones or ():
        role, _, name = pair.partition("=")
        if not name:
            raise BadValueError(f"--bone takes ROLE=NAME, as in --bone head=Skull, not {pair!r}.")
        if named.setdefault(role.strip(), name) != name:
            raise BadValueError(f"--bone names two bones for {role}. Leave one out.")
    return named


def chosen_hero(file: Path | None, bones: list[str] | None) -> "Model | None":
    named = named_bones(bones)
    if file is None:
        if named:
            raise BadValueError("--bone is for a hero's file, and none is named. Give --hero FILE.")
        return None
    from silkline.animation.rigs.model import load_model

    with output.reading("Reading the hero"):
        return load_model(file, named)
