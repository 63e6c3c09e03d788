"""What the hunt's rules cost in a frame of its largest wave, beside the rest of the session."""

import sys
import time

import numpy as np

import silkline as sl
from silkline.game.modes.hunt import WAVES, DroneHunt
from silkline.game.session import Session

FRAME, SECONDS = 1.0 / 60.0, 20.0


class TimedHunt(DroneHunt):
    spent = 0.0

    def before_tick(self, hero, input):
        start = time.process_time()
        super().before_tick(hero, input)
        self.spent += time.process_time() - start

    def throw(self, hero, look):
        start = time.process_time()
        super().throw(hero, look)
        self.spent += time.process_time() - start


def main():
    world = sl.World.load(sys.argv[1], detail=True) if sys.argv[1:] else sl.World.city(detail=True)
    session = Session(world, sl.Tuning.preset("arcade"), autopilot=True)
    hunt = TimedHunt(world, is_autopilot=True)
    hunt.waves = WAVES[-1:]
    session.start_mode(hunt)
    frames, start = [], time.process_time()
    while hunt.seconds < SECONDS and not hunt.outcome:
        hunt.spent = 0.0
        session.advance(FRAME, sl.Input())
        frames.append(hunt.spent * 1000.0)
    share = sum(frames) / 1000.0 / (time.process_time() - start)
    print(
        f"{np.mean(frames):.2f} ms a frame, {np.percentile(frames, 99):.2f} at the 99th percentile "
        f"and {max(frames):.1f} at most: {share:.0%} of the session's time."
    )


if __name__ == "__main__":
    main()
