"""Opens a window, or a surface to draw on where there is no display."""

import os
import sys
from pathlib import Path
from typing import Any

from direct.showbase.ShowBase import ShowBase
from panda3d import core

from silkline._system.files import PathLike, replacing
from silkline.errors import SilklineError

IS_LINUX = sys.platform.startswith("linux")


class NoWindowError(SilklineError):
    """There is no display, or it cannot do OpenGL 3.2."""


def has_display() -> bool:
    return not IS_LINUX or bool(os.environ.get("DISPLAY"))


def _has_sound_device() -> bool:
    """Asked beforehand, because OpenAL prints pages of errors on finding none."""
    if not IS_LINUX or {"ALSOFT_DRIVERS", "PULSE_SERVER"} & os.environ.keys():
        return True
    runtime = Path(os.environ.get("XDG_RUNTIME_DIR", "/run"))
    servers = runtime / "pulse" / "native", runtime / "pipewire-0"
    return any(Path("/dev/snd").glob("pcm*")) or any(server.exists() for server in servers)


def open_window(size: tuple[int, int], offscreen: bool, multisamples: int) -> Any:
    has_sound = _has_sound_device() and (not offscreen or "ALSOFT_DRIVERS" in os.environ)
    settings = {
        "window-title": "Silkline",
        "win-size": f"{size[0]} {size[1]}",
        "gl-version": "3 2",
        "depth-bits": 24,
        "stencil-bits": 8,
        "framebuffer-multisample": int(multisamples > 0),
        "multisamples": multisamples,
        "textures-power-2": "none",
        "audio-library-name": "p3openal_audio" if has_sound else "null",
        "print-pipe-types": 0,
        "notify-level": "error",
        **{f"notify-level-{name}": "fatal" for name in ("audio", "device", "display", "text")},
        "default-directnotify-level": "error",
    }
    if offscreen and IS_LINUX and not has_display():
        settings["load-display"] = "p3headlessgl"
    core.load_prc_file_data("", "\n".join(f"{key} {value}" for key, value in settings.items()))
    remedy = "Update the graphics driver; on Debian, install libgl1, libegl1 and libgl1-mesa-dri."
    try:
        base = ShowBase(windowType="offscreen" if offscreen else "onscreen")
    except Exception as error:  # Panda3D raises nothing narrower.
        raise NoWindowError(f"Could not open a window with OpenGL 3.2. {remedy}") from error
    if not base.win.get_gsg().supports_glsl:
        base.destroy()
        raise NoWindowError(f"This display has no OpenGL shaders. {remedy}")
    base.disable_mouse()
    return base


def fill_screen(base: Any, fills: bool, window_size: tuple[int, int]) -> None:
    """At the desktop's own size, so that the monitor need not change its mode."""
    if isinstance(base.win, core.GraphicsWindow) and base.win.is_fullscreen() != fills:
        desktop = base.pipe.get_display_width(), base.pipe.get_display_height()
        size = desktop if fills and all(desktop) else window_size
        base.win.request_properties(core.WindowProperties(fullscreen=fills, size=size))


def save_screenshot(base: Any, path: PathLike) -> None:
    picture = core.PNMImage()
    base.win.get_screenshot(picture)
    picture.remove_alpha()
    # Panda3D cannot name every file that Python can, and does not notice a full disk.
    stream = core.StringStream()
    with replacing(path) as scratch:
        if not picture.write(stream, scratch.name):
            raise OSError("the picture could not be saved")
        scratch.write_bytes(stream.data)
