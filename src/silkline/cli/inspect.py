"""`silkline inspect`"""

from pathlib import Path
from typing import Any

from silkline.cli import hero_options, options, output, vectors
from silkline.errors import BadValueError

TERRAIN = (
    "{triangles:,} of the triangles, in cells of {cell:g} m; from {lowest:,.0f} to "
    "{highest:,.0f} m under the map"
)


def inspect(
    level: options.Level = None,
    seed: options.Seed = 0,
    plot: options.Plot = None,
    as_json: options.Json = False,
    hero: hero_options.Hero = None,
    bones: hero_options.Bones = None,
) -> None:
    """Say what was read, guessed and skipped in a level, or which bone of a hero got which role."""
    from silkline.animation.rigs.armature import UNCARRIED
    from silkline.lab import drawing, inspection

    if level and not hero and (bones or level.suffix.lower() == ".vrm"):
        level, hero = None, level
    if hero and (level or plot):
        raise BadValueError("A hero is inspected alone. Leave out the level and --plot.")
    if model := hero_options.chosen_hero(hero, bones):
        worn = inspection.inspect_hero(model)
        output.print_json({"hero": worn}) if as_json else _print_hero(worn)
        return
    options.check_outputs(plot, inputs=(level,))
    world = options.chosen_world(level, seed, quietly=True)
    facts = inspection.inspect(world) | _as_a_hero(level)
    if plot:
        drawing.save(inspection.plot_level(world), plot)
        output.say(f"Wrote {plot}")
    if as_json:
        output.print_json(facts)
        return
    if "hero" in facts and UNCARRIED not in facts["hero"]["skipped"]:
        # The file is a character and nothing else, so it is no use to say how it fails as a level.
        _print_hero(facts["hero"])
        return
    routes = facts["routes"]
    output.print_table(
        [
            ("Triangles", f"{facts['triangles']:,}"),
            *([("Terrain", TERRAIN.format(**facts["terrain"]))] if facts["terrain"] else []),
            ("Size", "{:,.1f} x {:,.1f} m, {:,.1f} m high".format(*facts["size"])),
            ("Spawn", vectors.show(facts["spawn"])),
            ("Routes", f"{len(routes)}  {', '.join(routes[:4])}"),
            *(
                (group.title(), f"{what}: {count:,}")
                for group in ("read", "guessed", "skipped")
                for what, count in facts[group].items()
            ),
            *(("Warning", warning) for warning in facts["warnings"]),
            *([("As a hero", facts["no_hero"])] if "no_hero" in facts else []),
        ]
    )


def _as_a_hero(file: Path | None) -> dict[str, Any]:
    """What a level's file would make as a hero, if it has a skin."""
    from silkline.animation.rigs.model import is_skinned, load_model
    from silkline.lab import inspection

    if file is None or file.suffix.lower() not in (".glb", ".gltf", "") or not is_skinned(file):
        return {}
    try:
        return {"hero": inspection.inspect_hero(load_model(file))}
    except BadValueError as error:
        return {"no_hero": str(error)}


def _print_hero(facts: dict[str, Any]) -> None:
    output.print_table(
        [
            ("Triangles", f"{facts['triangles']:,}"),
            ("Pictures", str(facts["pictures"])),
            ("Height", f"{facts['height']:.3g} in its file's unit; it is scaled to the body"),
            ("Bones", str(facts["bone_count"])),
            *(("Skipped", f"{what}: {count:,}") for what, count in facts["skipped"].items()),
        ]
    )
    print()
    output.print_table(
        [
            (role, name or "(none)", facts["found_by"].get(role, ""))
            for role, name in facts["bones"].items()
        ],
        ("Role", "Bone", "Found by"),
    )
