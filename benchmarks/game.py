"""A frame of the game in Manhattan, low quality at 640x360: `uv run python benchmarks/game.py`.

It draws off screen, so on a machine with no graphics card it measures software rendering.
`--quick` leaves out the ten minutes of the memory test, and `--detail` measures only what
detail costs.
"""

import sys
import time
from functools import partial

import numpy as np
from common import MANHATTAN, megabytes, seconds, show

import silkline as sl
from silkline.game import app, screen
from silkline.game.session import Session

FRAME = 1 / 60


def opened(session):
    return app.Game(session, screen.Options((640, 360), offscreen=True, quality="low"))


def draw(game):
    game.base.task_mgr.step()
    # Reading the picture back makes the driver finish it.
    game.base.win.get_screenshot()


def frame_rate(world):
    """By CPU time, from a frame every half second over a minute of autopilot."""
    game = opened(session := Session(world, sl.Tuning(), autopilot=True))
    game.draw_first_frame()
    spent = []
    for _ in range(120):
        for _ in range(5):
            session.advance(0.1, sl.Input())
        start = time.process_time()
        game.frame(FRAME)
        draw(game)
        spent.append(time.process_time() - start)
    game.close()
    return 1 / np.mean(spent[3:])


def cost_of_detail():
    for name, make in (
        ("Manhattan", partial(sl.World.load, MANHATTAN)),
        ("the city", sl.World.city),
    ):
        rich, plain = (frame_rate(make(detail=detail)) for detail in (True, False))
        show(f"frames a CPU second in {name}, with detail", rich, "fps", "without", plain)


def main():
    cost_of_detail()
    if "--detail" in sys.argv:
        return
    game = opened(Session(sl.World.load(MANHATTAN, detail=True), sl.Tuning(), autopilot=True))
    print("Renderer:", game.base.win.get_gsg().get_driver_renderer())
    times = [(seconds(lambda: game.frame(FRAME)), seconds(lambda: draw(game))) for _ in range(2400)]
    ours, drawing = np.array(times[10:]).T * 1e3
    show("our Python in a frame, mean", ours.mean(), "ms", "drawing", drawing.mean())
    rates = 1e3 / (ours + drawing)
    show(
        "frames a second, slowest 5%",
        np.percentile(rates, 5),
        "fps",
        "the median",
        np.median(rates),
    )

    if "--quick" in sys.argv:
        return
    sizes = []
    for _ in range(10):
        for frame in range(3600):
            game.frame(FRAME)
            if frame % 20 == 0:
                draw(game)
        sizes.append(megabytes())
    show("memory after 10 minutes of autopilot", sizes[-1], "MB", "after 1", sizes[0])


if __name__ == "__main__":
    main()
