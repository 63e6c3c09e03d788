"""`silkline replay`"""

import math
from contextlib import closing
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from silkline.cli import options, output, play, simulate
from silkline.errors import BadValueError, SilklineError

if TYPE_CHECKING:
    from silkline.replays.replay import Replay


def _verify(recording: "Replay", level: Path | None) -> None:
    from silkline._version import __version__

    with output.reading("Running it again"):
        tick = recording.verify(level)
    if tick is not None:
        raise SilklineError(
            f"It first differs at tick {tick} of {recording.ticks}. It was recorded by Silkline "
            f"{recording.release}, and this is {__version__}. It still plays, from its stored path."
        )
    output.say(f"Verified: all {recording.ticks} ticks match, bit for bit.")


def _report(recording: "Replay", level: Path | None, plot: Path | None, as_json: bool) -> None:
    from silkline.lab import replayed

    with output.reading("Reading the ride"):
        try:
            rebuilder = recording._rebuilder(level)
        except SilklineError as error:
            output.say(f"{error} Going by the stored path alone.")
            rebuilder = None
        ride = replayed.ride_of(recording, rebuilder)
    # Running it again may have added, moved or removed parts, so the plot needs a fresh world.
    fresh = recording.world(level) if rebuilder and plot else None
    simulate.report(fresh, lambda: [ride], plot, as_json)


def _check_video(file: Path) -> None:
    from silkline.game.video import VIDEOS, ffmpeg

    if file.suffix.lower() not in VIDEOS:
        raise BadValueError(f"Cannot tell what kind of video {file} is. End it in .mp4 or .gif.")
    ffmpeg()


def replay(
    file: Annotated[Path, typer.Argument(metavar="FILE", help="A .silk file, from --record.")],
    level: Annotated[Path | None, typer.Option(metavar="FILE", help="Its level, if moved.")] = None,
    verify: Annotated[bool, typer.Option("--verify", help="Run it again, and compare.")] = False,
    plot: options.Plot = None,
    as_json: options.Json = False,
    video: Annotated[Path | None, typer.Option(metavar="MP4|GIF", help="Write a video.")] = None,
    start: Annotated[float, typer.Option(min=0, metavar="N", help="Begin at this second.")] = 0.0,
    seconds: Annotated[
        float | None, typer.Option(min=0, metavar="N", help="Show this much.")
    ] = None,
    size: play.Size = "1280x720",
    quality: play.Quality = None,
) -> None:
    """Watch a recording. --verify, --plot, --json and --video need no display."""
    from silkline.replays.replay import Replay

    options.check_outputs(plot, video, inputs=(file, level))
    pixels = play.parse_size(size)
    play.check_quality(quality)
    if video:
        _check_video(video)
    recording = Replay(file)
    if not recording.is_complete:
        output.say(f"{file} is cut short. It plays up to the cut, at {recording.seconds:.1f} s.")
    if start > recording.seconds:
        raise BadValueError(
            f"--start is {start:g} s, and {file} lasts {recording.seconds:.1f} s. Begin earlier."
        )
    if verify:
        _verify(recording, level)
    if plot or as_json:
        _report(recording, level, plot, as_json)
    if (verify or plot or as_json) and not video:
        return

    from silkline.game import screen, viewer, window

    if not video and not window.has_display():
        raise window.NoWindowError(
            "There is no display to watch on. Try --video, --plot or --json."
        )
    with output.reading("Building the level"):
        chosen = screen.Options(pixels, video is not None, quality or ("high" if video else None))
        shown = viewer.Viewer(recording, level, chosen, start)
    with output.drawing(), closing(shown):
        shown.draw_first_frame()
        if video:
            with output.progress("Filming") as report:
                shown.film(video, math.inf if seconds is None else seconds, report)
            output.say(f"Wrote {video}")
        else:
            output.say("Playing. Escape quits.")
            shown.run(seconds)
            print(f"Stopped at {shown.time:.1f} s of {recording.seconds:.1f}.")
