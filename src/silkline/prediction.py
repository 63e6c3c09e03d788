"""Where a body is going to go, if its input stays as it is."""

from dataclasses import dataclass

import numpy as np

from silkline._core.body import Body, Mode
from silkline._core.entries import step_one
from silkline._core.events import Kind
from silkline._core.record import table
from silkline.input import Input
from silkline.spatial.checks import Floats
from silkline.spatial.values import Vec3
from silkline.tuning import Tuning
from silkline.world import World

LONGEST_PREDICTION = 120.0


@dataclass(frozen=True, slots=True, kw_only=True, eq=False)
class Prediction:
    """`path` has the capsule's centre now and after each tick. `landing` is where the feet first
    come down, `landing_time` seconds from now; both are `None` if they do not."""

    path: Floats
    landing: Vec3 | None
    landing_time: float | None


def predict(world: World, tuning: Tuning, body: bytes, input: Input, seconds: float) -> Prediction:
    ticks = round(seconds * tuning.tick_rate)
    history = np.empty((ticks + 1, len(body)), np.uint8)
    trial = history[0] = np.frombuffer(body, np.uint8).copy()
    arguments = (*world._scene.buffers, tuning._packed, trial, input._packed)
    for tick in range(1, ticks + 1):
        step_one(*arguments)
        history[tick] = trial
    bodies = table(Body, history)[:, 0]
    path = np.array(bodies["position"])
    path.flags.writeable = False
    on_foot = bodies["mode"] == Mode.GROUND
    for arrival in np.flatnonzero(on_foot[1:] & ~on_foot[:-1]).tolist():
        log = Body(history[arrival + 1]).log
        for event in map(log.events.__getitem__, range(log.told)):
            if event.kind == Kind.LAND:
                time = (arrival + 1) / tuning.tick_rate
                return Prediction(path=path, landing=event.point, landing_time=time)
    return Prediction(path=path, landing=None, landing_time=None)
