"""`silkline ride`"""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from silkline.cli import level_options, options, output

if TYPE_CHECKING:
    from silkline.lab.suite import Course


Routes = Annotated[
    Path | None,
    typer.Option(
        "--routes", metavar="FILE", help="GeoJSON lines or a CSV. By default the level's own."
    ),
]
Cities = Annotated[
    int, typer.Option(min=1, max=200, metavar="N", help="How many built-in cities, from --seed on.")
]
Runs = Annotated[
    int, typer.Option(min=1, max=10_000, metavar="N", help="Runs each way on a route.")
]


def chosen_courses(level: Path | None, file: Path | None, seed: int, cities: int) -> "list[Course]":
    from silkline.lab import suite
    from silkline.riders import routes

    if level is None and file is None:
        detail = level_options.current.get({}).get("detail", False)
        with output.working("Building the cities"):
            return list(suite.city_courses(range(seed, seed + cities), detail=detail))
    world = options.chosen_world(level, seed)
    chosen = routes.read_routes(world, file) if file else routes.best_routes(world)
    return list(suite.level_courses(world, chosen))


def ride(
    level: options.Level = None,
    routes_file: Routes = None,
    preset: options.Preset = None,
    tuning_file: options.TuningFile = None,
    seed: options.Seed = 0,
    cities: Cities = 10,
    runs: Runs = 20,
    as_json: options.Json = False,
) -> None:
    """Run the ride test: how well a rider who holds one button gets along."""
    from silkline.lab import suite

    tuning = options.chosen_tuning(preset, tuning_file)
    courses = chosen_courses(level, routes_file, seed, cities)
    with output.progress("Riding routes") as report:
        tallies = suite.ride_all(courses, tuning, runs, report)
    columns = {name: each.as_dict() for name, each in suite.by_column(courses, tallies).items()}
    if as_json:
        routes = [
            {"level": course.world._level.name, "route": course.route.name, "column": course.column}
            | suite.summarise(tally).as_dict()
            for course, tally in zip(courses, tallies, strict=True)
        ]
        output.print_json({"columns": columns, "routes": routes})
        return
    output.print_table(
        [
            (label, *(form.format(column[key]) for column in columns.values()))
            for key, (label, form) in suite.FIGURES.items()
        ],
        header=("", *columns),
    )
