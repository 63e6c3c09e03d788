"""The list of commands, and what `silkline` does with none."""

from pathlib import Path
from typing import Annotated

import typer

from silkline._version import __version__
from silkline.cli import (
    aim,
    bearing,
    compare,
    fetch,
    inspect,
    output,
    play,
    replay,
    ride,
    roam,
    simulate,
    sweep,
    tune,
)
from silkline.cli.level_options import with_level_options

app = typer.Typer(add_completion=False, pretty_exceptions_enable=False, rich_markup_mode=None)
for command in (
    play.play,
    simulate.simulate,
    ride.ride,
    roam.roam,
    sweep.sweep,
    tune.tune,
    inspect.inspect,
    aim.aim,
):
    app.command()(with_level_options(command))
for plain_command in (replay.replay, compare.compare, bearing.bearing):
    app.command()(plain_command)
# A latitude in the south begins with a minus sign, as an option does.
app.command(context_settings={"ignore_unknown_options": True})(fetch.fetch)


@app.callback(invoke_without_command=True)
def start(
    context: typer.Context,
    version: Annotated[bool, typer.Option("--version", help="Print the version.")] = False,
) -> None:
    """Web-swinging movement for Python games. With no command, play."""
    if version:
        print(f"silkline {__version__}")
        raise typer.Exit
    if context.invoked_subcommand is None:
        from silkline.game.window import NoWindowError, has_display

        try:
            if not has_display():
                raise NoWindowError("There is no display.")
            play.play()
        except NoWindowError as error:
            output.say(f"{error} Riding without a window instead.")
            simulate.simulate(plot=Path("ride.png"))
