"""Writes a video through ffmpeg, whole or not at all."""

import contextlib
import subprocess
import tempfile
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import NamedTuple

from silkline._system.files import replacing
from silkline._system.tidying import tidied
from silkline.errors import SilklineError, needs_extra


class Kind(NamedTuple):
    rate: int
    filters: str
    options: str


VIDEOS = {
    # H.264 needs an even width and height.
    ".mp4": Kind(30, "scale=2*ceil(iw/2):2*ceil(ih/2)", "-c:v libx264 -pix_fmt yuv420p -crf 15"),
    # A palette for each frame, or the small hero loses his colours to the walls.
    ".gif": Kind(
        15,
        "split[a][b];[a]palettegen=256:stats_mode=single[p];[b][p]paletteuse=dither=none:new=1",
        "-c:v gif -pix_fmt pal8",
    ),
}


def ffmpeg() -> str:
    with needs_extra("video"):
        import imageio_ffmpeg
    try:
        return str(imageio_ffmpeg.get_ffmpeg_exe())
    except RuntimeError:
        raise SilklineError("There is no ffmpeg here. Install it, on the PATH.") from None


def _stop(process: "subprocess.Popen[bytes]") -> None:
    process.kill()
    process.wait()


@contextlib.contextmanager
def writing(path: Path, size: tuple[int, int]) -> Iterator[Callable[[bytes], object]]:
    """Gives a function to call with each frame, as RGB from the bottom row up.

    imageio-ffmpeg's own writer ignores ffmpeg's failure, and on Ctrl+C waits for it to finish.
    """
    kind = VIDEOS[path.suffix.lower()]
    arguments = (
        f"-y -v error -xerror -f rawvideo -pix_fmt rgb24 -s {size[0]}x{size[1]} -r {kind.rate} "
        f"-i - -vf vflip,{kind.filters} {kind.options}"
    )
    with replacing(path) as scratch, tempfile.TemporaryFile() as log:
        command = [ffmpeg(), *arguments.split(), f"file:{scratch}"]
        process = subprocess.Popen(command, stdin=subprocess.PIPE, stderr=log)
        assert process.stdin is not None
        try:
            with tidied(lambda: _stop(process)):
                # If ffmpeg has stopped, its log says why.
                with contextlib.suppress(OSError):
                    yield process.stdin.write
                with contextlib.suppress(OSError):
                    process.stdin.close()
                process.wait()
        finally:
            with contextlib.suppress(OSError):
                process.stdin.close()
        log.seek(0)
        complaint = log.readline(300).decode(errors="replace").strip()
        if process.returncode or complaint:
            raise SilklineError(
                f"ffmpeg could not write {path} ({complaint or 'it was stopped'}). Check that the "
                "disk has room, or try a smaller --size."
            )
