"""The game on `low`, beside an older commit's: `uv run python benchmarks/game.py fd3b4ab`.

Each version runs its own `silkline play` at 640x360, in a process of its own, and they take turns.
They draw off screen, so with no graphics card this measures software rendering. The older one may
need a minute to compile. `--rates` or `--memory` measures only that.
"""

import os
import statistics
import sys
import tempfile
import time

from against import ROOT, ask, start, with_older_source
from common import MANHATTAN, megabytes, show

FRAME = 1 / 60
PLAY = ("play", "--mode", "free", "--quality", "low", "--size", "640x360", "--seconds", "1")
LEVELS = {"the built-in city": (), "Manhattan": (str(MANHATTAN),)}
# Turns of a second of play each, and turns of a whole look round.
SWINGING_TURNS, GAZING_TURNS, FRAMES_A_TURN = 60, 24, 2
# The gaze is from this far above the spawn, in metres.
ABOVE = 120.0


def draw(game):
    game.base.task_mgr.step()
    # Reading the picture back makes the driver finish it.
    game.base.win.get_screenshot()


def workloads(game):
    """Each plays on a little, and returns a figure."""
    import silkline as sl

    session = game.session

    def timed_frame(seconds):
        began = time.process_time()
        game.frame(seconds)
        draw(game)
        return time.process_time() - began

    def frame_seconds():
        """The mean CPU time of a second's frames, on all threads, from a few of them.

        The first does what is done only now and then, such as the shadows, and counts once.
        """
        first, *others = (timed_frame(each) for each in (0.1, *[FRAME] * FRAMES_A_TURN))
        return first * FRAME + statistics.mean(others) * (1.0 - FRAME)

    def swinging():
        for _ in range(9):
            session.advance(0.1, sl.Input())
        return frame_seconds()

    def gazing():
        session.hero.teleport(session.world.spawn + (0.0, 0.0, ABOVE))
        session.camera.turn(360.0 / GAZING_TURNS, 0.0)
        return frame_seconds()

    def memory():
        """After another minute."""
        for frame in range(round(60.0 / FRAME)):
            game.frame(FRAME)
            if frame % 30 == 0:
                draw(game)
        return megabytes()

    return {"swinging": swinging, "gazing": gazing, "memory": memory}


def serve(arguments):
    """The command opens the game as it ships, and this takes the place of its loop."""
    from silkline import cli
    from silkline.game import screen

    def answer(game, _seconds):
        work = workloads(game)
        for line in sys.stdin:
            print(work[line.strip()](), file=sys.__stdout__, flush=True)

    getattr(screen, "Loop", screen.Screen).run = answer
    os.environ.pop("DISPLAY", None)
    with tempfile.TemporaryDirectory() as config, tempfile.TemporaryFile("w") as sys.stdout:
        os.environ["XDG_CONFIG_HOME"] = config
        sys.argv = ["silkline", *PLAY, *arguments]
        try:
            cli.main()
        finally:
            sys.stdout = sys.__stdout__


def compare(older_source, commit):
    for title, work, turns, flags in (
        ("swinging", "swinging", SWINGING_TURNS, ["--autopilot"]),
        ("over the roofs", "gazing", GAZING_TURNS, []),
    ):
        for name, level in LEVELS.items():
            with (
                start(__file__, ROOT / "src", *level, *flags) as now,
                start(__file__, older_source, *level, *flags) as then,
            ):
                # The first turn compiles shaders.
                pairs = [(ask(now, work), ask(then, work)) for _ in range(1 + turns)][1:]
            new, old = (turns / sum(each) for each in zip(*pairs, strict=True))
            show(f"Frames a CPU second, {title}, {name}", new, "fps", commit, old)


def memory():
    with start(__file__, ROOT / "src", "--autopilot") as game:
        sizes = [ask(game, "memory") for _ in range(10)]
    show("Memory after 10 minutes of autopilot", sizes[-1], "MB", "after 1", sizes[0])
    print("Each minute:", *(f"{size:.1f}" for size in sizes))


if __name__ == "__main__":
    if sys.argv[1:2] == ["--serve"]:
        serve(sys.argv[2:])
    else:
        if "--memory" not in sys.argv:
            commits = [each for each in sys.argv[1:] if not each.startswith("--")]
            with_older_source(compare, *commits or ["fd3b4ab"])
        if "--rates" not in sys.argv:
            memory()
