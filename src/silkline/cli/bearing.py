"""`silkline bearing`"""

from typing import Annotated

import typer

from silkline.cli import options, output, vectors
from silkline.errors import BadValueError


def bearing(
    target: Annotated[str, typer.Option(metavar="X,Y,Z", help="Where the target is.")],
    position: Annotated[str, typer.Option(metavar="X,Y,Z", help="Where you are.")] = "0,0,0",
    forward: Annotated[
        str | None, typer.Option(metavar="X,Y,Z", help="Your facing. By default the axes' forward.")
    ] = None,
    euler: Annotated[
        str | None, typer.Option(metavar="A,B,C", help="Or your rotation, in the axes' degrees.")
    ] = None,
    axes: vectors.AxesName = "panda3d",
    sectors: Annotated[int, typer.Option(metavar="4|8", help="How many sectors.")] = 4,
    full_3d: Annotated[bool, typer.Option("--3d", help="Let height count.")] = False,
    as_json: options.Json = False,
) -> None:
    """Say whether a target is in front, behind, left or right."""
    from silkline import spatial

    if forward is not None and euler is not None:
        raise BadValueError("Give --forward or --euler, not both.")
    turned = spatial.facing(euler_degrees=vectors.parse(euler or "0,0,0", "--euler"), axes=axes)
    found = spatial.bearing(
        vectors.parse(position, "--position"),
        turned if forward is None else vectors.parse(forward, "--forward"),
        vectors.parse(target, "--target"),
        axes,
        sectors=sectors,
        ignore_height=not full_3d,
    )
    sides = ("in_front", "behind", "left", "right")
    if as_json:
        names = ("angle", *sides, "sector", "elevation", "distance")
        output.print_json({name: getattr(found, name) for name in names})
        return
    where = " and ".join(name.replace("_", " ") for name in sides if getattr(found, name))
    output.print_table(
        [
            ("Target", where or "on no side"),
            ("Sector", found.sector),
            ("Angle", f"{found.angle:.2f} degrees (right is positive)"),
            ("Elevation", f"{found.elevation:.2f} degrees"),
            ("Distance", f"{found.distance:.2f}"),
        ]
    )
