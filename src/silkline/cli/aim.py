"""`silkline aim`"""

from pathlib import Path
from typing import Annotated, Any

import typer

from silkline.cli import options, output, vectors
from silkline.errors import BadValueError

FIELDS = ("angle", "speed", "flight_time", "velocity", "apex")


def aim(
    target: Annotated[str, typer.Option(metavar="X,Y,Z", help="Where the target is now.")],
    origin: Annotated[str, typer.Option(metavar="X,Y,Z", help="Where the launch is.")] = "0,0,0",
    speed: Annotated[float | None, typer.Option(help="Launch at this speed.")] = None,
    apex: Annotated[float | None, typer.Option(help="Or peak at this height.")] = None,
    time: Annotated[float | None, typer.Option(help="Or arrive after these seconds.")] = None,
    target_velocity: Annotated[str, typer.Option(metavar="X,Y,Z", help="If it moves.")] = "0,0,0",
    gravity: Annotated[float | None, typer.Option(help="By default 9.8 m/s^2.")] = None,
    axes: vectors.AxesName = "panda3d",
    level: Annotated[Path | None, typer.Option(metavar="FILE", help="Say which are clear.")] = None,
    plot: options.Plot = None,
    as_json: options.Json = False,
) -> None:
    """Find the launches that hit a target. With no speed, apex or time, the gentlest."""
    from silkline import spatial

    options.check_outputs(plot, inputs=(level,))
    ends = vectors.parse(origin, "--origin"), vectors.parse(target, "--target")
    drift = vectors.parse(target_velocity, "--target-velocity")
    ways = ((spatial.aim, speed), (spatial.aim_with_apex, apex), (spatial.aim_in_time, time))
    asked = [(solve, value) for solve, value in ways if value is not None]
    if len(asked) > 1:
        raise BadValueError("Give only one of --speed, --apex and --time.")
    gentlest = spatial.aim_least_speed(*ends, drift, gravity, axes)
    arcs = asked[0][0](*ends, asked[0][1], drift, gravity, axes) if asked else gentlest
    results: list[dict[str, Any]] = [{name: getattr(arc, name) for name in FIELDS} for arc in arcs]
    if level:
        world = options.chosen_world(level, 0)
        for arc, result in zip(arcs, results, strict=True):
            result["clear"] = world.is_clear(arc)
    if plot:
        from silkline.lab import aim_plot, drawing

        drawing.save(aim_plot.plot_arcs(arcs, *ends, drift, spatial.Axes.named(axes)), plot)
        output.say(f"Wrote {plot}")
    if as_json:
        output.print_json({"arcs": results})
    elif arcs:
        output.print_table(
            [
                (
                    *(f"{result[name]:.2f}" for name in FIELDS[:3]),
                    vectors.show(result["velocity"]),
                    {None: "", True: "clear", False: "blocked"}[result.get("clear")],
                )
                for result in results
            ],
            header=("Degrees", "Speed", "Seconds", "Velocity", ""),
        )
    elif not asked:
        print("No launch is the gentlest here. Give --speed or --time.")
    else:
        print(
            "Out of reach." + "".join(f" The least speed is {arc.speed:.2f}." for arc in gentlest)
        )
