"""Any library can draw a Swinger: all it needs is in the State."""

import matplotlib.pyplot as plt
import numpy as np

import silkline as sl

hero = sl.Swinger(sl.World.city())
(body,), (web,) = plt.plot([], [], lw=5), plt.plot([], [], "k", lw=1)
for _ in range(200):
    state = hero.advance(1 / 30, sl.Input(move=(0, 1), swing=True))
    body.set_data(np.array([state.position - state.up, state.position + state.up]).T[1:])
    web.set_data(np.reshape([rope.points for rope in state.ropes], (-1, 3)).T[1:])
    plt.axis((state.position.y - 60, state.position.y + 60, 0, 90))
    plt.pause(1 / 60)
print("swung to", state.position)
