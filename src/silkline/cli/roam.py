"""`silkline roam`"""

from typing import Annotated

import typer

from silkline.cli import options, output


def roam(
    level: options.Level = None,
    preset: options.Preset = None,
    tuning_file: options.TuningFile = None,
    seed: Annotated[int, typer.Option(min=0, metavar="N", help="Which trips.")] = 1,
    trips: Annotated[int, typer.Option(min=1, max=1000, metavar="N", help="How many.")] = 30,
    city: options.Seed = 0,
    plot: options.Plot = None,
    as_json: options.Json = False,
) -> None:
    """Run the roam test: head straight across a level, whatever is in the way."""
    from silkline.lab import roaming

    options.check_outputs(plot, inputs=(level, tuning_file))
    tuning = options.chosen_tuning(preset, tuning_file)
    world = options.chosen_world(level, city)
    # Trees are not buildings, and trips that differed could not be compared.
    plain = options.without_detail(world, level, city)
    with output.working("Choosing the trips"):
        planned = roaming.plan_trips(plain, seed, trips, world)
    journeys = []
    with output.progress("Roaming") as report:
        for trip in planned:
            journeys.append(roaming.travel(world, trip, tuning))
            report(len(journeys), trips)
    if plot:
        from silkline.lab import drawing, roam_plot

        drawing.save(roam_plot.plot_journeys(world, journeys), plot)
        output.say(f"Wrote {plot}")
    figures = roaming.figures_of(journeys)
    if as_json:
        each_trip = [
            {"start": each.trip.start, "goal": each.trip.goal, "seconds": each.seconds}
            | roaming.figures_of([each])
            for each in journeys
        ]
        output.print_json(figures | {"trips": each_trip})
        return
    rows = [(label, form.format(figures[key])) for key, (label, form) in roaming.FIGURES.items()]
    output.print_table([("Trips", str(trips)), *rows])
