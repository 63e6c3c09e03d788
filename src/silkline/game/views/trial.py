"""Draws a race: its rings, the way to the next, and its ghost."""

import math
from typing import Any

import numpy as np
from panda3d.core import Point3

from silkline._core.maths.vector import dot, unit
from silkline.engines.panda3d import Figure, RopeDrawer, widgets
from silkline.game import hud
from silkline.game.modes.race import Race
from silkline.game.session import Session
from silkline.game.views.props import solid, torus
from silkline.game.views.view import ModeView
from silkline.riders.gates import LEEWAY, Gate
from silkline.spatial.checks import Floats
from silkline.spatial.values import Vec3

RINGS_SHOWN = 3
NEXT_COLOUR, LATER_COLOUR = (1.0, 0.78, 0.1, 1.0), (0.25, 0.95, 0.95, 1.0)
# In metres: the rims of the next ring and of later ones, and the size of a chevron.
THICK, THIN, CHEVRON = 0.5, 0.22, 1.7
# A ring has chevrons if the way on from it leaves its axis by more than this sine.
TURNS = 0.3
# The pointer to a ring that is out of view goes round this share of the screen.
POINTER_ORBIT = 0.62


def _rim(gate: Gate, thickness: float, inset: float = 0.0) -> Floats:
    """An oval about the Y axis."""
    width, height = gate.half_width - LEEWAY, gate.half_height - LEEWAY
    corners = torus(width - inset, thickness)
    from_axis = np.hypot(corners[..., 0], corners[..., 2])
    corners[..., 2] += (height - width) * corners[..., 2] / from_axis
    return corners


def _chevrons(gate: Gate, onward: Vec3) -> Floats:
    """In the ring's own plane, they point to the ring after it."""
    aside, above = dot(onward, gate.across), dot(onward, gate.upward)
    lean = math.hypot(aside, above)
    if lean < TURNS:
        return np.empty((0, 3, 3))
    half = np.array([[(0.5, 0), (-0.5, 1), (0, 0)], [(0, 0), (-0.5, 1), (-1, 1)]])
    one = np.concatenate([half, half * (1, -1)])
    both = np.concatenate([one + (shift, 0) for shift in (-0.3, 0.8)]) * (CHEVRON / lean)
    turned: Floats = both @ np.array([(aside, 0.0, above), (-above, 0.0, aside)])
    return turned


class TrialView(ModeView):
    """The next ring is thick and the later ones are thin. The last has two rims."""

    def __init__(self, base: Any, actors: Any, trial: Race) -> None:
        super().__init__(base, actors)
        self._trial, self._ghost_time = trial, 0.0
        self._rings = [
            (self._ring(gate, after, is_next=True), self._ring(gate, after, is_next=False))
            for gate, after in zip(trial.gates, [*trial.gates[1:], None], strict=True)
        ]
        self._marker = hud.ring(self._screen, 0.012, 0.02, widgets.GOLD, sides=3)
        self._pointer = hud.ring(self._screen, 0.075, 0.105, widgets.GOLD, sides=2, degrees=150.0)
        self._ledge = hud.ring(self._screen, 0.045, 0.055, widgets.WHITE, sides=6)
        self._haunt = self._root.attach_new_node("ghost")
        self._haunt.set_color_scale(0.7, 1.6, 2.4, 1.0)
        self._ghost, self._ghost_webs = (
            Figure(self._haunt),
            RopeDrawer(self._haunt, base.cam, thickness=0.6),
        )

    def _ring(self, gate: Gate, after: Gate | None, *, is_next: bool) -> Any:
        thickness = THICK if is_next else THIN
        pieces = [_rim(gate, thickness)]
        if after is None:
            pieces.append(_rim(gate, thickness, inset=3.0 * THICK))
        elif is_next:
            pieces.append(_chevrons(gate, unit(after.centre - gate.centre)))
        colour = NEXT_COLOUR if is_next else LATER_COLOUR
        path = solid(self._root, np.concatenate(pieces), colour, glows=True)
        path.set_pos(gate.centre[:])
        path.look_at((gate.centre + gate.facing)[:])
        return path

    def update(self, session: Session, seconds: float) -> None:
        for index, (as_next, as_later) in enumerate(self._rings, -len(self._trial.splits)):
            as_next.show() if index == 0 else as_next.hide()
            as_later.show() if 0 < index < RINGS_SHOWN else as_later.hide()
        gate = self._trial.card.next_gate
        hud.pin(self._base, self._marker, gate.centre if gate else None)
        hud.pin(self._base, self._ledge, gate.ledge if gate else None)
        self._point_to(gate if self._marker.is_hidden() else None)
        self._draw_ghost(session, seconds)

    def _point_to(self, gate: Gate | None) -> None:
        if gate is None:
            self._pointer.hide()
            return
        base = self._base
        seen = base.cam.get_relative_point(base.render, Point3(*gate.centre))
        turn = math.atan2(seen.x, seen.z)
        right, up = math.sin(turn) * base.a2dRight, math.cos(turn) * base.a2dTop
        self._pointer.set_pos(POINTER_ORBIT * right, 0.0, POINTER_ORBIT * up)
        self._pointer.set_r(math.degrees(turn))
        self._pointer.show()

    def _draw_ghost(self, session: Session, seconds: float) -> None:
        trial = self._trial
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
