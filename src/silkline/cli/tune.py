"""`silkline tune`"""

import math
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from silkline.cli import long_work, options, output, ride
from silkline.errors import BadValueError
from silkline.spatial import checks

if TYPE_CHECKING:
    from silkline.lab.suite import Summary

# The check at the end rides each route this many times as often as the search did.
CHECK_RUNS = 4
# With fewer, the search chases luck.
RIDES_A_TRIAL = 64


def _share(text: str | None, option: str) -> float | None:
    if text is None:
        return None
    try:
        number = float(text.strip().removesuffix("%"))
    except ValueError:
        number = 0.0
    if not 0.0 < number <= 100.0:
        raise BadValueError(f"{option} takes a percentage, such as 95, not {text!r}.")
    return number if number <= 1.0 and "%" not in text else number / 100.0


def _print_report(goals: dict[str, float], misses: dict[str, float], *summaries: "Summary") -> None:
    from silkline.lab.suite import FIGURES

    output.print_table(
        [
            (
                title,
                form.format(goals[name]) if name in goals else "",
                *(form.format(getattr(summary, name)) for summary in summaries),
                f"{misses[name]:+.1%}" if name in misses else "",
            )
            for name, (title, form) in FIGURES.items()
        ],
        header=("On routes not tuned on", "Goal", "Before", "After", "Off by"),
    )


def tune(
    level: options.Level = None,
    speed: Annotated[float | None, typer.Option(metavar="M/S", help="Goal: the pace.")] = None,
    swing_seconds: Annotated[
        float | None, typer.Option(metavar="S", help="Goal: how long a swing lasts.")
    ] = None,
    clean: Annotated[
        str | None, typer.Option(metavar="PERCENT", help="Goal: at least this many clean runs.")
    ] = None,
    real_swings: Annotated[
        str | None, typer.Option(metavar="PERCENT", help="Goal: at least this many real swings.")
    ] = None,
    roll: Annotated[float | None, typer.Option(metavar="DEGREES", help="Goal: the bank.")] = None,
    sway: Annotated[float | None, typer.Option(metavar="M", help="Goal: side to side.")] = None,
    out: Annotated[Path, typer.Option(metavar="TOML", help="The file to write.")] = Path(
        "tuned.toml"
    ),
    knobs: Annotated[
        list[str] | None,
        typer.Option(
            "--knob", metavar="KEY[=LOW:HIGH]", help="Turn only these. It may be repeated."
        ),
    ] = None,
    trials: Annotated[int, typer.Option(min=1, metavar="N", help="How many tunings to try.")] = 200,
    routes_file: ride.Routes = None,
    preset: options.Preset = None,
    tuning_file: options.TuningFile = None,
    seed: options.Seed = 0,
    cities: ride.Cities = 8,
    runs: Annotated[
        int | None,
        typer.Option(
            min=1, max=10_000, metavar="N", help="Each way on a route. By default, enough."
        ),
    ] = None,
    scheduler: long_work.Scheduler = None,
    as_json: options.Json = False,
) -> None:
    """Find a tuning that meets your goals, and check it on routes that it was not tuned on."""
    from silkline.lab import tuner
    from silkline.lab.bench import Test

    sizes = {"speed": speed, "swing_seconds": swing_seconds, "roll": roll, "sway": sway}
    shares = {
        "clean": _share(clean, "--clean"),
        "real_swings": _share(real_swings, "--real-swings"),
    }
    goals = {
        name: checks.positive(goal, f"--{name.replace('_', '-')}")
        for name, goal in (sizes | shares).items()
        if goal is not None
    }
    if not goals:
        raise BadValueError("There is no goal. Try: --speed 30 --swing-seconds 2.5 --clean 95")
    options.check_outputs(None, out, inputs=(level, routes_file, tuning_file))
    start = options.chosen_tuning(preset, tuning_file)
    space = tuner.parse_knobs(knobs or [], start)
    courses = ride.chosen_courses(level, routes_file, seed, cities)
    seen, unseen = tuner.split(courses)
    runs = runs or math.ceil(RIDES_A_TRIAL / (2 * len(seen)))
    task = ["tune", goals, space, start.as_dict(), runs]
    with long_work.measuring("Tuning", trials + 2, courses, scheduler, task) as (bench, tick):
        best = tuner.search(bench, Test(seen, runs, True), start, space, goals, trials, tick)
        before, after = bench.measure(Test(unseen, CHECK_RUNS * runs), [start, best], tick)
        best.save(out)
    output.say(f"Wrote {out}")

    misses = {name: tuner.miss(name, goal, after) for name, goal in goals.items()}
    changes = best._changes(start)
    if as_json:
        names = [
            [f"{c.world._level.name}: {c.route.name}" for c in each] for each in (seen, unseen)
        ]
        report = {
            "goals": goals,
            "off_by": misses,
            "before": before.as_dict(),
            "after": after.as_dict(),
        }
        output.print_json(
            report | {"changes": changes, "tuned_on": names[0], "checked_on": names[1]}
        )
    else:
        _print_report(goals, misses, before, after)
        print()
        rows = [(key, f"{start[key]:g}", f"{value:g}") for key, value in changes.items()]
        output.print_table(rows, header=("Changed", "Before", "After"))
    if max(map(abs, misses.values())) > tuner.TOLERANCE:
        output.say("A goal was missed by over 10%. Try more --trials, or other ranges with --knob.")
