"""Makes the README's picture and GIF: `python docs/make_readme_pictures.py`. It needs no display.

The player holds forward and swing from the built-in city's spawn, and the HUD is hidden.
"""

import os
import tempfile
from pathlib import Path

from PIL import Image

import silkline as sl
from silkline.game import video
from silkline.game.screen import Options
from silkline.game.session import Session
from silkline.game.shell import Shell

DOCS = Path(__file__).parent
FRAME, PICTURE_AT, GIF_SECONDS = 1 / 15, 1.15, 5.0
PICTURE_SIZE, GIF_SIZE = (2560, 1440), (400, 225)


def frames(size, seconds):
    """Yields the game after each frame."""
    session = Session(sl.World.city(detail=True), sl.Tuning())
    shell = Shell(session, Options(size, offscreen=True, quality="high"))
    shell.base.aspect2d.hide()
    session.camera.turn(0, 12)
    session.camera.distance *= 0.8
    for key in ("w", "mouse1"):
        shell.controls._change("keys", key, True)
    for _ in range(round(seconds / FRAME)):
        # A hand on the mouse keeps the view from drifting.
        session.camera.turn(1e-9, 0)
        shell.game.frame(FRAME)
        yield shell.game
    shell.close()


def seen(game):
    for _ in range(2):
        game.base.graphics_engine.render_frame()
    return bytes(game.base.win.get_screenshot().get_ram_image_as("RGB"))


with tempfile.TemporaryDirectory() as config:
    os.environ["XDG_CONFIG_HOME"] = config
    for game in frames(PICTURE_SIZE, PICTURE_AT):
        if game.played > PICTURE_AT - FRAME:
            picture = Image.frombytes("RGB", PICTURE_SIZE, seen(game), "raw", "RGB", 0, -1)
            # Drawn large and made smaller, since a software renderer does not smooth edges.
            picture.reduce(2).save(DOCS / "game.jpg", quality=88)
    with video.writing(DOCS / "swing.gif", GIF_SIZE) as write:
        for game in frames(GIF_SIZE, GIF_SECONDS):
            write(seen(game))
