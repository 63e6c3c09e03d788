"""`silkline inspect`"""

from silkline.cli import options, output, vectors


def inspect(
    level: options.Level = None,
    seed: options.Seed = 0,
    plot: options.Plot = None,
    as_json: options.Json = False,
) -> None:
    """Say what was read, guessed and skipped in a level, and what looks wrong."""
    from silkline.lab import drawing, inspection

    options.check_outputs(plot, inputs=(level,))
    world = options.chosen_world(level, seed, quietly=True)
    facts = inspection.inspect(world)
    if plot:
        drawing.save(inspection.plot_level(world), plot)
        output.say(f"Wrote {plot}")
    if as_json:
        output.print_json(facts)
        return
    routes = facts["routes"]
    output.print_table(
        [
            ("Triangles", f"{facts['triangles']:,}"),
            ("Size", "{:,.1f} x {:,.1f} m, {:,.1f} m high".format(*facts["size"])),
            ("Spawn", vectors.show(facts["spawn"])),
            ("Routes", f"{len(routes)}  {', '.join(routes[:4])}"),
            *(
                (group.title(), f"{what}: {count:,}")
                for group in ("read", "guessed", "skipped")
                for what, count in facts[group].items()
            ),
            *(("Warning", warning) for warning in facts["warnings"]),
        ]
    )
