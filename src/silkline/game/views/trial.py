"""Draws a race: its rings and its ghost."""

import math
from typing import Any

from silkline.engines.panda3d import Figure, RopeDrawer, widgets
from silkline.game import hud
from silkline.game.modes.trial import RING_RADIUS, TimeTrial
from silkline.game.session import Session
from silkline.game.views.props import solid, torus
from silkline.game.views.view import ModeView


class TrialView(ModeView):
    def __init__(self, base: Any, actors: Any, trial: TimeTrial) -> None:
        super().__init__(base, actors)
        self._trial, self._ghost_time = trial, 0.0
        self._rings = [
            solid(self._root, torus(RING_RADIUS * 0.8, 0.4), widgets.WHITE) for _ in trial.rings
        ]
        for path, ring in zip(self._rings, trial.rings, strict=True):
            path.set_pos(ring.centre[:])
            path.look_at((ring.centre + ring.facing)[:])
        self._marker = hud.ring(self._screen, 0.012, 0.02, widgets.GOLD, sides=3)
        self._haunt = self._root.attach_new_node("ghost")
        self._haunt.set_color_scale(0.7, 1.6, 2.4, 1.0)
        self._ghost, self._ghost_webs = (
            Figure(self._haunt),
            RopeDrawer(self._haunt, base.cam, thickness=0.6),
        )

    def update(self, session: Session, seconds: float) -> None:
        trial = self._trial
        for index, path in enumerate(self._rings, -len(trial.splits)):
            path.show() if 0 <= index < 3 else path.hide()
            path.set_color_scale(*((1.6, 1.15, 0.1, 1.0) if index == 0 else (0.2, 1.2, 1.2, 1.0)))
        hud.pin(
            self._base,
            self._marker,
            None if trial.is_finished else trial.rings[len(trial.splits)].centre,
        )
        if (
            trial.ghost is None
            or not 0.0 < trial.running_for < trial.ghost.seconds
            or trial.is_finished
        ):
            self._haunt.hide()
            return
        # The hero is drawn up to a tick behind, so the ghost is delayed by as much.
        time = max(trial.running_for - (session.hero.state.time - session.state.time), 0.0)
        state = trial.ghost.state_at(time, since=min(self._ghost_time, time))
        self._ghost_time = time
        self._haunt.show() if math.dist(
            state.position, session.view.position
        ) > 2.0 else self._haunt.hide()
        self._ghost.update(state, seconds)
        self._ghost_webs.update(state, seconds, self._ghost.hands)
