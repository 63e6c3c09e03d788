"""`silkline play`"""

import math
import re
from contextlib import closing
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from silkline.cli import hero_options, level_options, options, output
from silkline.errors import BadValueError, suggest

if TYPE_CHECKING:
    from silkline.game.shell import Shell

Size = Annotated[str, typer.Option(metavar="WxH", help="The window, in pixels.")]
Quality = Annotated[
    str | None, typer.Option(metavar="NAME", help="low, medium or high. By default, as saved.")
]
# How long a screenshot waits, if nothing else says.
SCREENSHOT_SECONDS = 1.0


def parse_size(text: str) -> tuple[int, int]:
    match = re.fullmatch(r"(\d{1,5})[xX](\d{1,5})", text.strip())
    if not match or not all(64 <= int(side) <= 8192 for side in match.groups()):
        raise BadValueError(f"--size takes 64 to 8192 pixels each way, as 1280x720, not {text!r}.")
    return int(match[1]), int(match[2])


def check_quality(name: str | None) -> None:
    from silkline.game.quality import QUALITIES

    if name is not None and name not in QUALITIES:
        raise BadValueError(f"Unknown quality {name!r}: {suggest(name, QUALITIES)}")


def _keep_recent(
    shell: "Shell",
    level: Path | None,
    reading: dict[str, Any],
    hero: Path | None,
    bones: list[str] | None,
) -> None:
    """The title offers them next time, to be read with the same options."""
    from silkline.game.ui.title_pages import keep_recent

    if level:
        shell.game.hud.notify(keep_recent("places", level, reading))
    if hero:
        shell.game.hud.notify(keep_recent("heroes", hero, hero_options.named_bones(bones)))


def play(
    level: options.Level = None,
    preset: options.Preset = None,
    tuning_file: options.TuningFile = None,
    seed: options.Seed = 0,
    mode: Annotated[
        str | None, typer.Option(metavar="NAME", help="free, course, trial, hunt or lessons.")
    ] = None,
    course: Annotated[
        str | None, typer.Option(metavar="NAME", help="Race corners, roofs, dive or glide.")
    ] = None,
    route: options.RouteName = None,
    record: options.Record = None,
    size: Annotated[
        str | None, typer.Option(metavar="WxH", help="The window, in pixels. By default 1280x720.")
    ] = None,
    quality: Quality = None,
    seconds: Annotated[
        float | None, typer.Option(metavar="N", help="Quit after this much play.")
    ] = None,
    autopilot: Annotated[bool, typer.Option("--autopilot", help="Watch the rider play.")] = False,
    screenshot: Annotated[
        Path | None, typer.Option(metavar="PNG", help="Save the last frame.")
    ] = None,
    as_json: options.Json = False,
    hero: hero_options.Hero = None,
    bones: hero_options.Bones = None,
) -> None:
    """Play the game. With --seconds or --screenshot, it also runs with no display.

    It opens on the title, unless it is given one of those, a level, --mode, --course or
    --autopilot.
    """
    from silkline.game import screen, window
    from silkline.game.courses import check_course
    from silkline.game.progress import load_progress
    from silkline.game.session import Session, check_mode
    from silkline.game.shell import Shell
    from silkline.spatial import checks

    pixels, offscreen = parse_size("1280x720" if size is None else size), not window.has_display()
    check_quality(quality)
    if course is not None:
        check_course(course)
        if mode not in (None, "course"):
            raise BadValueError(f"--course does not go with --mode {mode}. Leave out one of them.")
        mode = "course"
    has_title = not (level or autopilot or screenshot) and mode is None and seconds is None
    mode = "free" if mode is None else mode
    check_mode(mode)
    options.check_outputs(None, screenshot, record, inputs=(level, tuning_file, route, hero))
    if screenshot and screenshot.suffix.lower() not in (".png", ".jpg"):
        raise BadValueError(f"Cannot tell what kind of picture {screenshot} is. End it in .png.")
    if seconds is not None:
        checks.number(seconds, "--seconds", least=0.0)
    elif screenshot:
        seconds = SCREENSHOT_SECONDS
    elif offscreen:
        raise window.NoWindowError(
            "There is no display to play on. Set DISPLAY, or try: silkline play --autopilot "
            "--seconds 5 --screenshot game.png"
        )
    tuning = options.chosen_tuning(preset, tuning_file)
    model = hero_options.chosen_hero(hero, bones)
    if model and model.skipped:
        output.say(f"Some of {hero} was skipped. `silkline inspect --hero` says what.")
    world = options.chosen_world(level, seed, detail=True)
    # Only the first to open a damaged file hears that it was set aside.
    lost_progress = load_progress().problem
    if lost_progress:
        output.say(lost_progress)
    with output.reading("Starting the game"):
        session = Session(world, tuning, autopilot=autopilot, route=route)
        if has_title:
            session.show_off()
        else:
            session.start_mode(mode if course is None else session.courses.race(course))
        reading = level_options.current.get({"detail": True})
        shell = Shell(
            session,
            screen.Options(pixels, offscreen, quality, tuning_file, model),
            record=record,
            hero_file=hero,
            detail=reading["detail"],
        )
    del world, session
    with closing(shell):
        shell.game.hud.notify(lost_progress)
        shell.show_title() if has_title else shell.start_recording()
        if size is None and screenshot is None:
            shell.apply_full_screen()
        if not offscreen:
            _keep_recent(shell, level, reading, hero, bones)
        shell.draw_first_frame()
        if not offscreen:
            output.say("Playing. Escape opens the menu.")
        shell.run(seconds)
        if screenshot:
            shell.game.screenshot(screenshot)
            output.say(f"Wrote {screenshot}")
    if shell.unwritten_record:
        output.say(f"Nothing was played, so {record} was not written.")
    swings, look = shell.swings, shell.session.camera.look
    if as_json:
        heading = math.degrees(math.atan2(look.x, look.y))
        output.print_json(
            {
                "seconds": shell.played,
                "swings": swings,
                "distance": shell.distance,
                "heading": heading,
            }
        )
    else:
        print(f"{swings} swings and {shell.distance:.0f} m in {shell.played:.0f} s.")
