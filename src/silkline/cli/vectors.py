"""Vectors on the command line, written x,y,z."""

import re
from typing import Annotated

import typer

from silkline.errors import BadValueError

AxesName = Annotated[
    str, typer.Option("--axes", metavar="NAME", help="panda3d, unity, unreal, godot, ursina, ...")
]


def parse(text: str, option: str, count: int = 3) -> tuple[float, ...]:
    try:
        values = tuple(map(float, re.split(r"[,\s]+", text.strip("()[] "))))
    except ValueError:
        values = ()
    if len(values) != count:
        example = ",".join(["0", "30", "5.5", "1"][:count])
        raise BadValueError(f"{option} takes {count} numbers, such as {example}, not {text!r}.")
    return values


def show(vector: tuple[float, ...]) -> str:
    return ", ".join(f"{round(each, 3) + 0.0:g}" for each in vector)
